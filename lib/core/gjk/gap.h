/* The distance of bodies that are apart, where plain GJK finds it: the common case, with pairs in the lanes.
 * GJK starts from the last step's simplex, if there is one, and runs to its end. Its answer stands if it
 * proves itself: nothing reaches beyond the simplex along the axis, which bounds the distance from below,
 * and the axis meets the simplex, which bounds it from above. distance.h settles the other pairs. */
#ifndef PO_CORE_GJK_GAP_H
#define PO_CORE_GJK_GAP_H

#include "core/gjk/gjk.h"

/* After so many steps GJK is more likely cycling than closing in. */
enum { PO_QUICK_GAP_STEPS = 32 };

/* In the frame. The witness point on B is on_a + distance normal. */
typedef struct po_gap {
    po_real distance;
    po_vec normal, on_a;
} po_gap;

/* The point with these barycentric weights for vertices 1 and 2. */
PO_INLINE po_vec po_simplex_point(const po_simplex *simplex, po_vec weights)
{
    const po_support_point *c = simplex->vertex;
    return po_add_scaled(po_lerp(c[0].point, c[1].point, weights.x), weights.y,
                         po_sub(c[2].point, c[0].point));
}

/* How far the line along a unit normal passes from the simplex's point with these weights. */
PO_INLINE po_real po_axis_residual(const po_simplex *simplex, po_vec weights, po_vec normal)
{
    return po_norm_inf(
        po_add_scaled(po_simplex_point(simplex, weights), -po_dot(normal, simplex->vertex[0].point), normal));
}

/* The gap along a unit normal, from a point of a simplex of up to three vertices. */
PO_INLINE po_gap po_gap_at(const po_pairs *pairs, const po_simplex *simplex, po_vec weights, po_vec normal)
{
    const po_vec on_b = po_mix_on_b(pairs, simplex, 1 - weights.x - weights.y, weights);
    const po_gap gap = {-po_dot(normal, simplex->vertex[0].point), normal,
                        po_add(on_b, po_simplex_point(simplex, weights))};
    return gap;
}

/* The lanes whose hints at these two places differ. */
PO_INLINE int po_hints_differ(PO_GLOBAL uint32_t *const hints[PO_LANES], int first, int second)
{
    int lanes = 0;
    PO_EACH_LANE (i)
        lanes |= (hints[i][first] != hints[i][second]) << i;
    return lanes;
}

/* Adds the rest of the last step's simplex to its first vertex, in the `warm` lanes: its triangle if the
 * origin's foot is still in that, or else its first edge if that makes progress. */
PO_INLINE void po_resume_simplex(const po_pairs *pairs, PO_GLOBAL uint32_t *const hints[PO_LANES], int warm,
                                 po_simplex *simplex)
{
    const int edges = warm & po_hints_differ(hints, 0, 1), triangles = edges & po_hints_differ(hints, 0, 2);
    if (!edges)
        return;
    const po_support_point a = simplex->vertex[0], b = po_support_of_hint(pairs, hints, 1);
    const po_vec ab = po_sub(b.point, a.point);
    po_mask on_face = po_mask_of(0);
    if (triangles) {
        const po_support_point c = po_support_of_hint(pairs, hints, 2);
        const po_vec normal = po_cross(ab, po_sub(c.point, a.point));
        on_face = po_mask_of(triangles) &
                  po_is_in_face_region(a.point, normal, ab, po_sub(c.point, a.point)) &
                  (po_dot(po_cross(normal, b.point), po_sub(c.point, b.point)) > 0);
        simplex->vertex[1] = po_select_support(on_face, b, a);
        simplex->vertex[2] = po_select_support(on_face, c, a);
        simplex->count = po_select(on_face, po_splat(3), simplex->count);
        simplex->axis = po_select_vec(
            on_face, po_select_vec(po_dot(normal, a.point) > 0, po_negate(normal), normal), simplex->axis);
    }
    const po_mask gains =
        po_mask_of(edges) & po_not(on_face) &
        (-po_dot(a.point, ab) > PO_MIN_PROGRESS * po_tolerance(&pairs->frame) * po_norm1(a.point));
    if (po_any(gains))
        po_simplex_add(simplex, b, gains);
}

/* GJK's first simplex. Returns the lanes that had hints for it. */
PO_INLINE int po_start_simplex(const po_pairs *pairs, PO_GLOBAL uint32_t *const hints[PO_LANES],
                               po_simplex *simplex)
{
    int warm = 0;
    if (hints) {
        PO_EACH_LANE (i)
            warm |= ((hints[i][0] | hints[i][1] | hints[i][2]) != 0) << i;
        warm &= ~po_bits(po_has_one_axis(pairs));
    }
    po_support_point first = warm == PO_ALL_LANES
                                 ? po_support_of_hint(pairs, hints, 0)
                                 : po_minkowski_support(pairs, po_first_axis(pairs), PO_ALL_LANES & ~warm);
    if (warm && warm != PO_ALL_LANES)
        first = po_select_support(po_mask_of(warm), po_support_of_hint(pairs, hints, 0), first);
    po_simplex_at(simplex, first);
    if (warm)
        po_resume_simplex(pairs, hints, warm, simplex);
    return warm;
}

/* Keeps a simplex of up to three vertices for the next step, in the lanes whose bits are set. */
PO_INLINE void po_store_simplex(const po_simplex *simplex, PO_GLOBAL uint32_t *const hints[PO_LANES],
                                int lanes)
{
    PO_EACH_LANE_OF (i, lanes) {
        PO_UNROLL for (int k = 0; k < 3; ++k) hints[i][k] =
            po_hint_of(k < PO_LANE(simplex->count, i) ? PO_LANE(simplex->vertex[k].id, i)
                                                      : PO_LANE(simplex->vertex[0].id, i));
    }
}

/* What po_quick_gap found in each lane. Those that are in neither set need the robust GJK. */
typedef struct po_gap_outcome {
    int proved;  /* The gap holds. Along a pair's only axis it may be negative. */
    int meeting; /* The bodies seem to overlap or touch. */
} po_gap_outcome;

/* For the `wanted` lanes. `hints` is null, or each lane's three hints, which are read and then renewed. */
PO_INLINE po_gap_outcome po_quick_gap(const po_pairs *pairs, PO_GLOBAL uint32_t *const hints[PO_LANES],
                                      po_mask wanted, po_simplex *simplex, po_gap *gap)
{
    const po_real tolerance = po_tolerance(&pairs->frame);
    const po_mask searched = wanted & po_not(po_has_one_axis(pairs));
    int changed = ~po_start_simplex(pairs, hints, simplex);
    po_mask active = searched, apart = po_mask_of(0);
    for (int step = 0; step < PO_QUICK_GAP_STEPS && po_gjk_step(pairs, simplex, &active, &apart, false);
         ++step)
        changed |= po_bits(active);
    po_gap_outcome outcome = {0, po_bits(searched & po_not(active | apart))};
    if (outcome.meeting == po_bits(wanted))
        return outcome;
    const po_vec weights = po_nearest_weights(simplex),
                 normal = po_admit_axis(pairs, po_normalize(simplex->axis));
    *gap = po_gap_at(pairs, simplex, weights, normal);
    const po_mask proved = apart & po_not(active) & (simplex->count < 4) & (gap->distance > tolerance) &
                           (po_axis_residual(simplex, weights, normal) <=
                            PO_MAX_RESIDUAL * tolerance + PO_POSITION_ERROR * gap->distance);
    if (hints)
        po_store_simplex(simplex, hints, po_bits(proved) & changed);
    outcome.proved = po_bits(proved | (wanted & po_has_one_axis(pairs)));
    return outcome;
}

#endif
