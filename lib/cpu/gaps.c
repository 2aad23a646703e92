/* Along any unit axis n, the gap between A and B is at least -h(n), where h is the support value of A - B.
 * The last axis mostly still serves. Where it does not, GJK looks for a good one: unlike the narrow phase's,
 * it goes on past the first axis that separates, until the bound is near the distance. */
#define PO_PAIRS_IN_LANES

#include "gaps.h"

#include "core/gjk/gjk.h"

/* A pair that is still undecided after so many steps is left to the narrow phase. */
enum { MAX_STEPS = 12 };

/* GJK ends once its lower bound is this part of its upper one. */
#define GOOD_ENOUGH 0.7

/* In tolerances. The narrow phase calls a pair separated beyond at most the root of 3. */
#define CLEARANCE 4

typedef struct lanes {
    po_gap_query *queries[PO_LANES];
    po_pairs pairs;
    po_world world;
    po_real round; /* The radii of spheres, whose centres are all that supports see. */
} lanes;

/* Idle lanes repeat the last query. */
PO_INLINE void load(lanes *l, po_gap_query *const *queries, int32_t left)
{
    const po_job *jobs[PO_LANES];
    PO_EACH_LANE (i) {
        l->queries[i] = queries[po_min_int((int32_t)i, left - 1)];
        jobs[i] = &l->queries[i]->job;
    }
    po_load_pairs(jobs, &l->pairs, &l->world);
    l->round = po_splat(0);
    PO_EACH_LANE (i) {
        if (PO_UNLIKELY(po_is_sphere(jobs[i]->a)))
            PO_LANE(l->round, i) = PO_LANE(l->pairs.frame.ratio, i) * jobs[i]->a->radius +
                                   (po_is_sphere(jobs[i]->b) ? jobs[i]->b->radius : 0);
    }
}

PO_INLINE po_vec unit_of(po_vec axis)
{
    return po_scale(1 / (po_length(axis) + PO_TINY), axis);
}

/* From a unit axis of the frame, and the bound along it. */
PO_INLINE void report(const lanes *l, po_vec axis, po_real bound)
{
    const po_vec in_world = po_scale(l->world.sign, po_multiply(&l->world.rotation, axis));
    const po_real gap = l->world.unit * (bound - CLEARANCE * po_tolerance(&l->pairs.frame));
    PO_EACH_LANE (i) {
        l->queries[i]->axis[0] = PO_LANE(in_world.x, i);
        l->queries[i]->axis[1] = PO_LANE(in_world.y, i);
        l->queries[i]->axis[2] = PO_LANE(in_world.z, i);
        l->queries[i]->gap = PO_LANE(gap, i);
    }
}

static void try_last_axis(po_gap_query *const *queries, int32_t left)
{
    lanes l;
    load(&l, queries, left);
    po_vec last = po_vec_splat(0, 0, 0);
    PO_EACH_LANE (i) {
        PO_LANE(last.x, i) = l.queries[i]->axis[0];
        PO_LANE(last.y, i) = l.queries[i]->axis[1];
        PO_LANE(last.z, i) = l.queries[i]->axis[2];
    }
    const po_vec in_frame = po_scale(l.world.sign, po_multiply_transposed(&l.world.rotation, last));
    const po_vec axis = po_admit_axis(&l.pairs, unit_of(in_frame));
    report(&l, axis, -po_minkowski_support_value(&l.pairs, axis) - l.round);
}

static void run_gjk(po_gap_query *const *queries, int32_t left)
{
    lanes l;
    load(&l, queries, left);
    po_vec best_axis = unit_of(po_first_axis(&l.pairs));
    po_simplex simplex;
    po_simplex_at(&simplex, po_minkowski_support(&l.pairs, best_axis, PO_ALL_LANES));
    po_real best = -po_dot(best_axis, simplex.vertex[0].point) - l.round;
    po_mask active = po_not(po_has_one_axis(&l.pairs));
    for (int step = 0; step < MAX_STEPS; ++step) {
        const po_vec axis = unit_of(simplex.axis);
        const po_real upper = -po_dot(axis, simplex.vertex[0].point) - l.round;
        active &= (simplex.count < 4) & (upper > po_tolerance(&l.pairs.frame)) & (best < GOOD_ENOUGH * upper);
        if (!po_any(active))
            break;
        const po_support_point added = po_minkowski_support(&l.pairs, axis, po_bits(active));
        const po_real lower = -po_dot(axis, added.point) - l.round;
        const po_mask better = active & (lower > best);
        best_axis = po_select_vec(better, axis, best_axis);
        best = po_select(better, lower, best);
        active &= best < GOOD_ENOUGH * upper;
        if (!po_any(active))
            break;
        po_simplex_add(&simplex, added, active);
    }
    report(&l, best_axis, best);
}

void PO_FOR_ISA(bound_gaps)(po_gap_query *queries, int32_t count)
{
    po_gap_query *warm[PO_MAX_GAP_QUERIES], *cold[PO_MAX_GAP_QUERIES];
    int32_t warm_count = 0, cold_count = 0;
    for (po_gap_query *query = queries; query < queries + count; ++query) {
        if (query->axis[0] != 0 || query->axis[1] != 0 || query->axis[2] != 0)
            warm[warm_count++] = query;
        else
            cold[cold_count++] = query;
    }
    for (int32_t first = 0; first < warm_count; first += PO_LANES)
        try_last_axis(warm + first, warm_count - first);
    for (int32_t i = 0; i < warm_count; ++i) {
        cold[cold_count] = warm[i];
        cold_count += warm[i]->gap <= 0;
    }
    for (int32_t first = 0; first < cold_count; first += PO_LANES)
        run_gjk(cold + first, cold_count - first);
}
