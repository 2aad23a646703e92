/* Compiled twice, with and without PO_PAIRS_IN_LANES. Each step starts from the stored results of those
 * before it, and returns a sum by which it is checked. */
#include <string.h>

#include "core/pipeline.h"
#include "memory.h"

/* After the core, so that its local names shadow nothing. */
#include "require.h"
#include "steps.h"

typedef struct group {
    po_cold cold;
    po_simplex simplex;
    po_vec normal;
    po_mask overlapping;
    po_job jobs[PO_LANES];
    const po_job *lanes[PO_LANES];
    int kind; /* Of the caches, if all hold the same. */
} group;

typedef struct bench {
    group *groups;
    size_t count;
    po_row *scratch;
    int32_t capacity;
    double (*step)(const struct bench *b, group *g);
    double sum;
} bench;

static po_job job_of(trial *t, size_t i)
{
    po_job job = po_job_of(PAIR_OF(t->w, i));
    job.cache = &t->caches[i];
    job.contact = &t->contacts[i];
    return job;
}

static void prepare_group(trial *t, size_t first, group *g)
{
    po_vec normal = po_vec_splat(0, 0, 0);
    int overlapping = 0;
    PO_EACH_LANE (i) {
        const size_t pair = (first + i) % t->w->pair_count;
        g->jobs[i] = job_of(t, pair);
        g->lanes[i] = &g->jobs[i];
    }
    po_begin_cold(g->lanes, &g->cold);
    po_gjk(&g->cold.pairs, &g->simplex);
    PO_EACH_LANE (i) {
        const po_contact *contact = g->jobs[i].contact;
        po_collide(PAIR_OF(t->w, (first + i) % t->w->pair_count), g->jobs[i].cache, g->jobs[i].contact);
        overlapping |= (contact->volume > 0) << i;
        PO_LANE(normal.x, i) = contact->normal[0];
        PO_LANE(normal.y, i) = contact->normal[1];
        PO_LANE(normal.z, i) = contact->normal[2];
        g->kind =
            i == 0 || g->kind == po_cache_kind(g->lanes[i]) ? po_cache_kind(g->lanes[i]) : PO_CACHE_EMPTY;
    }
    g->overlapping = po_mask_of(overlapping);
    normal = po_multiply_transposed(&g->cold.world.rotation, po_scale(g->cold.world.sign, normal));
    g->normal = po_select_vec(g->overlapping, normal, po_default_axis());
}

static double sum_of(po_real x)
{
    double sum = 0;
    PO_EACH_LANE (i)
        sum += PO_LANE(x, i);
    return sum;
}

static double load(const bench *b, group *g)
{
    (void)b;
    po_load_pairs(g->lanes, &g->cold.pairs, &g->cold.world);
    return 0;
}

static double gjk(const bench *b, group *g)
{
    (void)b;
    return PO_LANES - PO_COUNT_BITS(po_bits(po_gjk(&g->cold.pairs, &g->simplex)));
}

static double interior(const bench *b, group *g)
{
    (void)b;
    if (g->cold.unsolved)
        g->cold.interior = po_interior_point(&g->cold.pairs, &g->simplex, po_mask_of(g->cold.unsolved));
    return 0;
}

static double depth(const bench *b, group *g)
{
    (void)b;
    return po_any(g->overlapping) ? sum_of(g->cold.world.unit * po_depth(&g->cold.pairs, &g->normal, 0,
                                                                         &g->cold.simplex, g->overlapping))
                                  : 0;
}

static double validate(const bench *b, group *g)
{
    (void)b;
    return po_stage_cached(g->lanes, g->kind, false);
}

static void run_step(trial *t, void *context)
{
    (void)t;
    bench *b = context;
    b->sum = 0;
    for (size_t i = 0; i < b->count; ++i)
        b->sum += b->step(b, &b->groups[i]);
}

/* `expected` is the sum that the step should give; NAN for a step whose output is only the next one's input.
 */
static result time_step(trial *t, bench *b, const char *name, double (*step)(const bench *, group *),
                        double expected)
{
    double times[5];
    b->step = step;
    for (size_t i = 0; i < sizeof times / sizeof *times; ++i) {
        const double start = cpu_clock();
        run_step(t, b);
        times[i] = (cpu_clock() - start) / (double)(b->count * PO_LANES);
    }
    const check c = {b->sum, fabs(b->sum - expected) / (expected + 1e-30), 1e-8};
    return (result){.workload = t->w->name,
                    .measure = name,
                    .backend = PO_LANES > 1 ? "native lanes" : "native single",
                    .count = b->count * PO_LANES,
                    .value = median(times, sizeof times / sizeof *times),
                    .check = isnan(expected) ? (check){0, 0, 0} : c};
}

#if PO_LANES == 1

static double solve_into(const bench *b, group *g, bool wants_hull, po_cache_data *cache)
{
    po_polytope p = po_polytope_in(b->scratch, b->capacity);
    po_trace mesh;
    const po_row point = po_lane_of(g->cold.interior, 0);
    if (g->cold.unsolved && (wants_hull || po_solve_by_tracing(&p, &g->cold.pairs, point, cache, &mesh,
                                                               &g->cold.features) != PO_SOLVED))
        po_solve(&p, &g->cold.pairs, point, cache, true, &g->cold.features, NULL);
    return g->cold.features.volume * g->cold.world.unit * g->cold.world.unit * g->cold.world.unit;
}

static double by_hull(const bench *b, group *g)
{
    return solve_into(b, g, true, NULL);
}

static double by_tracing(const bench *b, group *g)
{
    return solve_into(b, g, false, NULL);
}

static double by_tracing_into_cache(const bench *b, group *g)
{
    return solve_into(b, g, false, po_cache_of(g->lanes[0]));
}

/* The cache is made from the traced mesh in its scratch, so its time is a difference. */
static void report_surface_steps(trial *t, bench *b, double volume)
{
    b->capacity = PO_EPA_CAPACITY;
    for (size_t i = 0; i < b->count; ++i) {
        const po_job *job = b->groups[i].lanes[0];
        while (b->capacity < po_ample_capacity(job->a->planes.count, job->b->planes.count))
            b->capacity *= 2;
    }
    b->scratch = allocate(PO_SCRATCH_ROWS((size_t)b->capacity), sizeof(po_row));
    const result tracing = time_step(t, b, "tracing", by_tracing, volume);
    result fill = time_step(t, b, "fill cache", by_tracing_into_cache, volume);
    fill.value = fmax(fill.value - tracing.value, 0);
    report(tracing);
    report(time_step(t, b, "or quickhull", by_hull, volume));
    report(fill);
    free(b->scratch);
}

double measure_hit_rate(trial *t)
{
    size_t hits = 0;
    memset(t->caches, 0, t->w->pair_count * sizeof *t->caches);
    for (int step = 0; step <= t->steps; ++step) {
        workload_move(t->w, step);
        for (size_t i = 0; i < t->w->pair_count; ++i) {
            group g;
            g.jobs[0] = job_of(t, i);
            g.lanes[0] = g.jobs;
            g.kind = po_cache_kind(g.jobs);
            if (validate(NULL, &g) > 0)
                ++hits;
            else
                po_collide(PAIR_OF(t->w, i), &t->caches[i], &t->contacts[i]);
        }
    }
    return (double)hits / ((double)t->w->pair_count * t->steps);
}

#endif

/* For each pair that has a usable cache, if most do. */
static void report_validation(trial *t, bench *b)
{
    size_t tried = 0;
    for (size_t i = 0; i < b->count; ++i)
        tried += b->groups[i].kind != PO_CACHE_EMPTY;
    if (2 * tried <= b->count)
        return;
    result r = time_step(t, b, "cached stage", validate, NAN);
    r.value *= (double)b->count / (double)tried;
    report(r);
}

static void report_steps(trial *t)
{
    bench b = {.count = (t->w->pair_count + PO_LANES - 1) / PO_LANES};
    if (!(b.groups = po_allocate_aligned(64, b.count * sizeof *b.groups)))
        give_up("aligned_alloc", po_status_string(PO_ERROR_MEMORY));
    workload_move(t->w, t->steps);
    memset(t->caches, 0, t->w->pair_count * sizeof *t->caches);
    for (size_t i = 0; i < b.count; ++i)
        prepare_group(t, i * PO_LANES, &b.groups[i]);
    po_contact total = {0};
    for (size_t i = 0; i < b.count * PO_LANES; ++i) {
        const po_contact *right = &t->reference[i % t->w->pair_count];
        total.state += right->state != PO_SEPARATED;
        total.volume += right->volume;
        total.depth += right->depth;
    }
    report(time_step(t, &b, "poses", load, NAN));
    report(time_step(t, &b, "GJK", gjk, total.state));
    report(time_step(t, &b, "interior", interior, NAN));
#if PO_LANES == 1
    report_surface_steps(t, &b, total.volume);
#endif
    report(time_step(t, &b, "depth", depth, total.depth));
    report_validation(t, &b);
    po_free_aligned(b.groups);
}

#if PO_LANES == 1
void report_steps_single(trial *t)
#else
void report_steps_lanes(trial *t)
#endif
{
    report_steps(t);
}
