/* The signed distance of two bodies, with its witness points, where plain GJK (gap.h) has not proved it. One
 * pair at a time.
 *
 * 1. If the bodies seem to be apart, the robust GJK redoes the search.
 * 2. If they seem to meet, EPA gives the penetration, and a ray cast along that the witness points. */
#ifndef PO_CORE_GJK_DISTANCE_H
#define PO_CORE_GJK_DISTANCE_H

#include "core/gjk/epa.h"
#include "core/gjk/gap.h"
#include "core/gjk/ray_cast.h"
#include "core/gjk/robust_gjk.h"

#if PO_LANES == 1

/* As po_nearest_weights, given the unit normal. Rounding can put its foot beside a sliver, far from where
 * the weights are cut off; an edge then has the better point. */
PO_STEP po_vec po_foot_weights(const po_simplex *simplex, po_vec normal, double tolerance)
{
    const po_support_point *c = simplex->vertex;
    po_vec best = po_nearest_weights(simplex);
    double least = po_axis_residual(simplex, best, normal);
    for (int k = 0; k < 3 && simplex->count == 3 && least > PO_MIN_PROGRESS * tolerance; ++k) {
        const po_simplex edge = {{c[k], c[(k + 1) % 3], c[k], c[k]}, 2, normal};
        const double part = po_nearest_weights(&edge).x;
        double of[3] = {0, 0, 0};
        of[k] = 1 - part;
        of[(k + 1) % 3] = part;
        const po_vec weights = po_vec_of(of[1], of[2], 0);
        const double miss = po_axis_residual(simplex, weights, normal);
        if (miss < least) {
            least = miss;
            best = weights;
        }
    }
    return best;
}

/* Goes on from any simplex. False if the bodies meet: the gap then has only a point that they share. */
PO_RARE bool po_robust_gap(const po_pairs *pair, po_simplex *simplex, po_gap *gap)
{
    const double tolerance = po_tolerance(&pair->frame);
    po_robust_gjk(pair, simplex);
    if (simplex->count < 4) {
        *gap = po_gap_at(pair, simplex, po_foot_weights(simplex, simplex->axis, tolerance), simplex->axis);
        return gap->distance > PO_GJK_CONTACT * tolerance;
    }
    const po_vec weights = po_inner_weights(simplex);
    gap->on_a = po_mix_on_b(pair, simplex, 1 - weights.x - weights.y - weights.z, weights);
    return false;
}

/* Both kinds of GJK, for a caller that needs no penetration. False if the bodies seem to meet, unless they
 * have only one axis. `hints` may be null. */
PO_INLINE bool po_find_gap(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex, po_gap *gap)
{
    const po_gap_outcome outcome = po_quick_gap(pair, hints ? &hints : 0, true, simplex, gap);
    return outcome.proved || (!outcome.meeting && po_robust_gap(pair, simplex, gap));
}

/* The witness points are where a ray along the penetration leaves A - B: mostly in the facet where EPA
 * ended. */
PO_INLINE po_gap po_gap_of_penetration(const po_pairs *pair, const po_penetration *penetration,
                                       const po_support_point facet[3])
{
    const double tolerance = po_tolerance(&pair->frame);
    const po_ray ray = po_ray_of(penetration->normal, tolerance);
    po_portal portal = po_first_portal(tolerance);
    po_support_point c[3];
    for (int k = 0; k < 3; ++k)
        c[k] = po_in_ray_axes(&ray, facet[k]);
    po_try_portal(&portal, c[0], c[1], c[2], true, po_winding_noise(c, 3));
    if (portal.vertex[0].point.z == 0 || po_portal_distance(&portal, po_portal_normal(&portal)) <
                                             penetration->length - PO_GJK_CONTACT * tolerance)
        po_ray_cast(pair, &ray, &portal, true);
    po_simplex exit = {
        {portal.vertex[0], portal.vertex[1], portal.vertex[2], portal.vertex[0]}, 3, {0, 0, 0}};
    for (int k = 0; k < 3; ++k) /* Seen along the ray, its crossing is the point nearest to the origin. */
        exit.vertex[k].point.z = 0;
    const po_vec weights = po_foot_weights(&exit, po_vec_of(0, 0, 1), tolerance);
    const po_vec on_b = po_mix_on_b(pair, &exit, 1 - weights.x - weights.y, weights);
    const po_gap gap = {-penetration->length, penetration->normal,
                        po_add_scaled(on_b, penetration->length, penetration->normal)};
    return gap;
}

/* From where po_quick_gap ended, in a lane that is `meeting` or not. `hints` may be null. False for lack of
 * room. */
PO_STEP bool po_settle_gap(po_polytope *p, const po_pairs *pair, PO_GLOBAL uint32_t *hints, bool meeting,
                           po_simplex *simplex, po_gap *gap)
{
    if (!meeting && po_robust_gap(pair, simplex, gap)) {
        po_store_simplex(simplex, &hints, hints != 0);
        return true;
    }
    const po_penetration found =
        po_epa(p, pair, simplex->count == 4 ? simplex->vertex : 0, (int32_t)p->capacity);
    if (!found.shortest)
        return false;
    if (found.length > po_tolerance(&pair->frame)) {
        po_support_point facet[3];
        po_epa_last_facet(p, facet);
        *gap = po_gap_of_penetration(pair, &found, facet);
    } else if (!po_robust_gap(pair, simplex, gap)) {
        gap->distance = -found.length;
        gap->normal = found.normal;
    }
    return true;
}

/* A - B has a face for each pair of edges at most; only contrived shapes come near that. */
PO_INLINE int32_t po_ample_epa_capacity(int32_t half_edges_of_a, int32_t half_edges_of_b)
{
    const int64_t faces = (int64_t)half_edges_of_a * half_edges_of_b;
    return faces < 1 << 23 ? (int32_t)faces + 512 : 1 << 23;
}

#endif
#endif
