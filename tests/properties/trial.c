#define _POSIX_C_SOURCE 200809L

#include "trial.h"

#include <fenv.h>
#include <inttypes.h>
#include <string.h>

enum { PRINTED_OF_A_KIND = 5, TRAPPED = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

/* What is in the cache when the scene is computed. */
typedef enum history { NO_CACHE, GARBAGE, OWN, NEARBY, NEARBY_AGAIN, DAMAGED, HISTORY_COUNT } history;

static const char *const history_names[HISTORY_COUNT] = {
    "no cache", "garbage cache", "own cache", "nearby cache", "another nearby cache", "damaged cache"};

/* Scenes of one cast, with all that is the same for each way of computing them. */
typedef struct sitting {
    trial *trial;
    const scene *scenes;
    int count;
    oracle oracles[SCENES_PER_CAST];
    po_pose poses[3][SCENES_PER_CAST][2]; /* The scenes', then two sets nearby. */
    po_cache caches[SCENES_PER_CAST];
    po_contact contacts[SCENES_PER_CAST];
    po_backend *backend; /* NULL for single calls. */
    uint32_t indices[2];
    po_shape *shapes[2];
    char where[128];
} sitting;

trial trial_create(void)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    trial t = {0};
    for (int i = 0; i < 3; ++i) {
        po_backend *backend;
        if (po_backend_create_cpu(&(po_cpu_options){sizeof(po_cpu_options), 1, names[i]}, &backend) != PO_OK)
            abort();
        if (strcmp(po_backend_name(backend), names[i]) == 0)
            trial_add_backend(&t, backend);
        else
            po_backend_destroy(backend);
    }
    t.isa_count = t.backend_count;
    return t;
}

void trial_add_backend(trial *t, po_backend *backend)
{
    t->backends[t->backend_count++] = backend;
}

void trial_release(trial *t)
{
    while (t->backend_count > 0)
        po_backend_destroy(t->backends[--t->backend_count]);
    po_overlap_release(&t->overlap);
}

bool trial_note(trial *t, const scene *s, const char *where, const char *way, const char *fault)
{
    if (!fault)
        return false;
    int kind = 0;
    while (kind < MOST_FAULT_KINDS - 1 && t->faults[kind].name && strcmp(t->faults[kind].name, fault) != 0)
        ++kind;
    uint64_t *seen = &t->faults[kind].seen[s->number % SCENES_PER_CAST];
    const bool is_new = *seen != s->number + 1;
    *seen = s->number + 1;
    t->faults[kind].name = fault;
    t->faults[kind].count += is_new;
    t->fault_count += is_new;
    if (t->verbose || (is_new && t->faults[kind].count <= PRINTED_OF_A_KIND))
        printf("scene %" PRIu64 " (%s %zu, %s %zu, %s; %s, %s): %s\n", s->number, s->cast->solids[0].family,
               s->cast->solids[0].count, s->cast->solids[1].family, s->cast->solids[1].count, s->kind, where,
               way, fault);
    return is_new;
}

static void note_exceptions(sitting *r, int index, const char *way)
{
    if (fetestexcept(TRAPPED))
        trial_note(r->trial, &r->scenes[index], r->where, way, "a floating-point exception");
}

/* Odd scenes go in with B first, and so do even ones if `swap` is set. */
static void compute(sitting *r, int poses, bool swap, po_cache *caches)
{
    uint32_t shapes[SCENES_PER_CAST][2];
    po_pair pairs[SCENES_PER_CAST];
    feclearexcept(TRAPPED);
    for (int i = 0; i < r->count && i < SCENES_PER_CAST; ++i) {
        const uint32_t first = (r->scenes[i].number + swap) % 2;
        const po_pose *pose = r->poses[poses][i];
        memcpy(shapes[i], r->indices, sizeof r->indices);
        pairs[i] = (po_pair){2 * (uint32_t)i + first, 2 * (uint32_t)i + !first};
        if (r->backend)
            continue;
        po_collide(r->shapes[first], &pose[first], r->shapes[!first], &pose[!first],
                   caches ? &caches[i] : NULL, &r->contacts[i]);
        note_exceptions(r, i, "po_collide");
        if (fetestexcept(TRAPPED))
            feclearexcept(TRAPPED);
    }
    if (!r->backend)
        return;
    const po_batch batch = {sizeof batch,
                            0,
                            2 * (size_t)r->count,
                            (const uint32_t *)shapes,
                            (const po_pose *)r->poses[poses],
                            (size_t)r->count,
                            pairs,
                            NULL,
                            caches,
                            r->contacts};
    if (po_backend_collide(r->backend, &batch) != PO_OK)
        trial_note(r->trial, r->scenes, r->where, "this or a later scene", "the batch failed");
    note_exceptions(r, 0, "this or a later scene");
}

static void prepare_caches(sitting *r, history h)
{
    if (h == NEARBY || h == NEARBY_AGAIN)
        compute(r, 1 + (h == NEARBY_AGAIN), false, r->caches);
    for (int i = 0; i < r->count && (h == GARBAGE || h == DAMAGED); ++i) {
        dice d = dice_for(r->scenes[i].number, 4);
        unsigned char *bytes = (unsigned char *)&r->caches[i];
        for (size_t k = 0; h == GARBAGE && k < sizeof(po_cache) / sizeof(uint64_t); ++k)
            r->caches[i].opaque[k] =
                draw_bits(&d) & (r->scenes[i].number % 4 ? 0x0303030303030303U : UINT64_MAX);
        const int place = draw_below(&d, 64);
        bytes[place] ^= 1 << draw_below(&d, 8);
    }
}

static void print_beside_oracle(oracle *o, const po_contact *c, real sign)
{
    const real square = o->unit * o->unit, cube = square * o->unit;
    const measure *m = oracle_measure(o, AS_GIVEN);
    const face_measure exact = oracle_gradient(o);
    const struct {
        const char *name;
        vec got, exact;
    } rows[] = {{"point", oracle_point(o, c->point), m->centroid},
                {"area", times(sign * c->area / square, vec_load(c->normal)), exact.area},
                {"moment", times(sign / cube, vec_load(c->moment)), exact.moment}};
    printf("  in units of the larger radius, %Lg; the radii are %Lg and %Lg\n", o->unit, o->bodies[0].radius,
           o->bodies[1].radius);
    printf("  state %d; the overlap's inscribed radius is %Lg, and its diameter up to %Lg\n", c->state,
           o->ball.radius, m->diameter);
    printf("  volume %.15Lg; exact %.15Lg, from %.15Lg to %.15Lg\n", c->volume / cube, m->volume,
           oracle_measure(o, BOTH_IN)->volume, oracle_measure(o, BOTH_OUT)->volume);
    for (int i = 0; i < 3; ++i)
        printf("  %s %.15Lg %.15Lg %.15Lg; exact %.15Lg %.15Lg %.15Lg\n", rows[i].name, rows[i].got.x,
               rows[i].got.y, rows[i].got.z, rows[i].exact.x, rows[i].exact.y, rows[i].exact.z);
    const vec normal = times(sign, vec_load(c->normal));
    if (o->bodies[0].point_count > 0)
        printf("  along the normal, the bodies' extents overlap by %Lg\n",
               body_reach(&o->bodies[0], normal) + body_reach(&o->bodies[1], times(-1, normal)));
    oracle_touch_after(o, times(c->depth / o->unit, normal));
    printf("  depth %.15Lg along %.15Lg %.15Lg %.15Lg, which leaves an inscribed radius of %Lg\n",
           c->depth / o->unit, normal.x, normal.y, normal.z, o->last_clearance);
}

static void try_histories(sitting *r)
{
    for (history h = NO_CACHE; h < HISTORY_COUNT; ++h) {
        const bool swap = h % 2;
        prepare_caches(r, h);
        memset(r->contacts, 0xff, sizeof r->contacts);
        compute(r, 0, swap, h == NO_CACHE ? NULL : r->caches);
        for (int i = 0; i < r->count; ++i) {
            const bool swapped = (r->scenes[i].number + swap) % 2;
            const char *fault = oracle_judge_contact(&r->oracles[i], &r->contacts[i], swapped);
            if (trial_note(r->trial, &r->scenes[i], r->where, history_names[h], fault) && r->trial->verbose)
                print_beside_oracle(&r->oracles[i], &r->contacts[i], swapped ? -1 : 1);
        }
        r->trial->result_count += (uint64_t)r->count;
    }
}

static void try_other_queries(sitting *r)
{
    trial *t = r->trial;
    for (int i = 0; i < r->count; ++i) {
        const scene *s = &r->scenes[i];
        const int first = (int)(s->number % 2);
        feclearexcept(TRAPPED);
        const po_status status = po_intersect(r->shapes[first], &s->poses[first], r->shapes[!first],
                                              &s->poses[!first], &t->overlap);
        note_exceptions(r, i, "po_intersect");
        trial_note(t, s, r->where, "po_intersect",
                   status ? "refused" : oracle_judge_overlap(&r->oracles[i], &t->overlap));
        ++t->result_count;
    }
}

/* Single calls run on the instruction set that the environment allowed when their shapes were made. */
static void try_single_calls(sitting *r, const char *isa)
{
    const char *cap = getenv("POLYOVERLAP_ISA");
    char former[16];
    snprintf(former, sizeof former, "%s", cap ? cap : "");
    setenv("POLYOVERLAP_ISA", isa, 1);
    for (int i = 0; i < 2; ++i)
        r->shapes[i] = shape_of_solid(&r->scenes->cast->solids[i]);
    setenv("POLYOVERLAP_ISA", former, 1);
    r->backend = NULL;
    snprintf(r->where, sizeof r->where, "single, %s", isa);
    try_histories(r);
    try_other_queries(r);
    for (int i = 0; i < 2; ++i)
        po_shape_destroy(r->shapes[i]);
}

static void try_batches(sitting *r, po_backend *backend)
{
    r->backend = backend;
    snprintf(r->where, sizeof r->where, "batch, %s", po_backend_name(backend));
    for (int i = 0; i < 2; ++i)
        if (po_backend_add_shape(backend, r->scenes->cast->shapes[i], &r->indices[i]) != PO_OK)
            abort();
    try_histories(r);
    for (int i = 0; i < 2; ++i)
        po_backend_remove_shape(backend, r->indices[i]);
}

void trial_run(trial *t, const scene *scenes, int count)
{
    sitting r = {.trial = t, .scenes = scenes, .count = count};
    for (int i = 0; i < count; ++i) {
        dice d = dice_for(scenes[i].number, 3);
        r.oracles[i] = scene_oracle(&scenes[i]);
        for (int set = 0; set < 3; ++set) {
            const scene s = set ? scene_nearby(&scenes[i], &d) : scenes[i];
            memcpy(r.poses[set][i], s.poses, sizeof s.poses);
        }
    }
    for (int i = 0; i < t->isa_count; ++i)
        try_single_calls(&r, po_backend_name(t->backends[i]));
    for (int i = 0; i < count; ++i)
        ++t->states[(uint32_t)r.contacts[i].state % (PO_INVALID + 1)];
    for (int i = 0; i < t->backend_count; ++i)
        try_batches(&r, t->backends[i]);
    for (int i = 0; i < count; ++i)
        oracle_release(&r.oracles[i]);
    t->scene_count += (uint64_t)count;
}

void trial_run_numbers(trial *t, uint64_t first, uint64_t count)
{
    for (uint64_t number = first; number < first + count;) {
        cast c;
        scene scenes[SCENES_PER_CAST];
        int filled = 0;
        cast_create(&c, number / SCENES_PER_CAST);
        for (; number < first + count && number / SCENES_PER_CAST == c.number; ++number)
            scenes[filled++] = scene_create(&c, (int)(number % SCENES_PER_CAST));
        if (t->verbose && count == 1)
            scene_print(scenes, stdout);
        trial_run(t, scenes, filled);
        cast_release(&c);
    }
}

void trial_print_summary(const trial *t)
{
    printf("%" PRIu64 " scenes (%" PRIu64 " separated, %" PRIu64 " touching, %" PRIu64
           " overlapping, %" PRIu64 " enclosed), %" PRIu64 " results judged, %" PRIu64 " faults\n",
           t->scene_count, t->states[PO_SEPARATED], t->states[PO_TOUCHING], t->states[PO_OVERLAPPING],
           t->states[PO_ENCLOSED], t->result_count, t->fault_count);
    for (int kind = 0; kind < MOST_FAULT_KINDS && t->faults[kind].name; ++kind)
        printf("%10" PRIu64 "  %s\n", t->faults[kind].count, t->faults[kind].name);
}
