/* The core's code for spheres with pairs in the lanes, compiled for each instruction set. */
#define PO_PAIRS_IN_LANES

#include "core/cache/format.h"
#include "core/sphere/stages.h"
#include "spheres.h"

void PO_FOR_ISA(sum_arcs_in_lanes)(double *list, po_index count, double level, double *totals)
{
    po_sum_arcs_in_lanes(list, count, level, totals);
}

/* Jobs of one sort, with room to fill the last lanes. */
typedef struct job_list {
    const po_job *jobs[PO_CHUNK + PO_LANES];
    int32_t count;
} job_list;

/* Idle lanes repeat the last job. */
static void pad(job_list *list)
{
    for (int i = 0; list->count > 0 && i < PO_LANES; ++i)
        list->jobs[list->count + i] = list->jobs[list->count - 1];
}

PO_INLINE bool run_round(job_list *list, int kind, bool with_depth)
{
    int valid = PO_ALL_LANES;
    pad(list);
    for (int32_t first = 0; first < list->count; first += PO_LANES)
        valid &= po_stage_round(list->jobs + first, kind, with_depth);
    return valid == PO_ALL_LANES;
}

/* Pairs with a polyhedron, each with its hint: that in its cache, or else one of these. */
typedef struct hinted_list {
    const po_job *jobs[PO_CHUNK + PO_LANES];
    uint32_t *hints[PO_CHUNK + PO_LANES];
    int32_t count;
} hinted_list;

PO_INLINE void append(hinted_list *list, const po_job *job, uint32_t *hint)
{
    list->jobs[list->count] = job;
    list->hints[list->count++] = hint;
}

/* Runs the stage with this first key on a part of the list, and appends its misses. */
PO_INLINE void run_hinted(const hinted_list *list, int32_t first, int32_t end, int key, bool with_depth,
                          hinted_list *missed)
{
    for (; first < end; first += PO_LANES) {
        const int32_t filled = po_min_int(end - first, PO_LANES);
        const po_job *jobs[PO_LANES];
        uint32_t *hints[PO_LANES];
        PO_EACH_LANE (i) {
            jobs[i] = list->jobs[first + po_min_int(i, filled - 1)];
            hints[i] = list->hints[first + po_min_int(i, filled - 1)];
        }
        PO_EACH_LANE_OF (i, ~po_stage_hinted(jobs, hints, key, with_depth) & ((1 << filled) - 1))
            append(missed, jobs[i], hints[i]);
    }
}

/* Sorts the list by its keys, and leaves in it the pairs that their hints do not settle. */
PO_NOINLINE void try_hints(hinted_list *list, bool with_depth)
{
    int32_t ends[PO_SPHERE_KEYS] = {0};
    uint8_t keys[PO_CHUNK];
    for (int32_t i = 0; i < list->count; ++i)
        ++ends[keys[i] = (uint8_t)po_sphere_key(list->hints[i])];
    for (int key = 0, sum = 0; key < PO_SPHERE_KEYS; ++key) {
        const int with_key = ends[key];
        ends[key] = sum;
        sum += with_key;
    }
    hinted_list sorted;
    for (int32_t i = 0; i < list->count; ++i) {
        const int32_t place = ends[keys[i]]++;
        sorted.jobs[place] = list->jobs[i];
        sorted.hints[place] = list->hints[i];
    }
    list->count = 0;
    for (int32_t i = 0; i < ends[PO_SPHERE_UNKNOWN]; ++i)
        append(list, sorted.jobs[i], sorted.hints[i]);
    run_hinted(&sorted, ends[PO_SPHERE_UNKNOWN], ends[PO_SPHERE_AXIS], PO_SPHERE_AXIS, with_depth, list);
    run_hinted(&sorted, ends[PO_SPHERE_AXIS], ends[PO_SPHERE_CAP], PO_SPHERE_CAP, with_depth, list);
    run_hinted(&sorted, ends[PO_SPHERE_CAP], ends[PO_SPHERE_VERTEX - 1], PO_SPHERE_EDGE, with_depth, list);
    run_hinted(&sorted, ends[PO_SPHERE_VERTEX - 1], ends[PO_SPHERE_KEYS - 1], PO_SPHERE_VERTEX, with_depth,
               list);
}

/* Guesses hints afresh, and leaves in the list the pairs that may meet. */
static void guess_hints(hinted_list *list)
{
    const int32_t count = list->count;
    for (int i = 0; i < PO_LANES; ++i)
        list->jobs[count + i] = list->jobs[count - 1];
    list->count = 0;
    for (int32_t first = 0; first < count; first += PO_LANES) {
        po_pairs pairs;
        po_world world;
        po_load_pairs(list->jobs + first, &pairs, &world);
        const po_sphere s = po_sphere_of(&pairs);
        for (int32_t i = 0; i < po_min_int(count - first, PO_LANES); ++i) {
            const po_job *job = list->jobs[first + i];
            const double sphere[] = {s.centre.x[i], s.centre.y[i], s.centre.z[i], s.radius[i],
                                     s.tolerance[i]};
            if (world.valid[i] && PO_FOR_ISA(guess_sphere_hint)(job->b, sphere, list->hints[first + i]))
                po_report_nothing(job->contact, PO_OK);
            else
                append(list, job, list->hints[first + i]);
        }
    }
}

static bool run_general(const po_job *job, uint32_t *hint, bool with_depth)
{
    const bool valid = PO_FOR_ISA(solve_sphere)(job, with_depth, NULL) == PO_OK;
    if (valid)
        po_hint_general(hint);
    return valid;
}

PO_NOINLINE bool run_polyhedra(const job_list *all, bool with_depth)
{
    uint32_t own_hints[PO_CHUNK][3];
    hinted_list list;
    list.count = 0;
    const bool cached = all->jobs[0]->cache;
    bool valid = true;
    for (int32_t i = 0; i < all->count; ++i) {
        own_hints[i][0] = PO_SPHERE_UNKNOWN;
        uint32_t *hint = cached ? po_cache_hints(all->jobs[i]->cache) : own_hints[i];
        if (po_sphere_key(hint) == PO_SPHERE_GENERAL)
            valid &= run_general(all->jobs[i], hint, with_depth);
        else
            append(&list, all->jobs[i], hint);
    }
    if (cached)
        try_hints(&list, with_depth);
    if (list.count > 0)
        guess_hints(&list);
    if (list.count > 0)
        try_hints(&list, with_depth);
    for (int32_t i = 0; i < list.count; ++i)
        valid &= run_general(list.jobs[i], list.hints[i], with_depth);
    return valid;
}

bool PO_FOR_ISA(collide_spheres)(const po_job *jobs, int32_t count, bool with_depth)
{
    job_list lists[PO_SHAPE_KINDS];
    for (int kind = 0; kind < PO_SHAPE_KINDS; ++kind)
        lists[kind].count = 0;
    for (const po_job *job = jobs; job < jobs + count; ++job) {
        job_list *list = &lists[po_kind_of(job->b)];
        list->jobs[list->count] = job;
        list->count += po_is_sphere(job->a);
    }
    bool valid = run_round(&lists[PO_SHAPE_SPHERE], PO_SHAPE_SPHERE, with_depth);
    valid &= run_round(&lists[PO_SHAPE_HALF_SPACE], PO_SHAPE_HALF_SPACE, with_depth);
    if (lists[PO_SHAPE_POLYHEDRON].count > 0)
        valid &= run_polyhedra(&lists[PO_SHAPE_POLYHEDRON], with_depth);
    return valid;
}
