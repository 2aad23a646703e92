/* The gap between two bodies: GJK run to its end, and again finely if its answer does not prove itself; or
 * for bodies that overlap, the shortest way out. One pair at a time. */
#ifndef PO_CORE_DISTANCE_H
#define PO_CORE_DISTANCE_H

#include "depth.h"
#include "fine_gjk.h"
#include "way_out.h"

#if PO_LANES == 1

/* After so many steps GJK is more likely cycling than closing in. */
enum { PO_QUICK_GAP_STEPS = 32 };

typedef struct po_gap {
    double distance;
    po_vec normal, on_a;
} po_gap;

PO_INLINE po_vec po_simplex_point(const po_simplex *simplex, po_vec weights)
{
    const po_corner *c = simplex->corner;
    return po_add_scaled(po_between(c[0].point, c[1].point, weights.x), weights.y,
                         po_sub(c[2].point, c[0].point));
}

/* How far the line along a unit normal passes from the simplex's point with these weights. */
PO_INLINE double po_miss(const po_simplex *simplex, po_vec weights, po_vec normal)
{
    return po_longest(
        po_add_scaled(po_simplex_point(simplex, weights), -po_dot(normal, simplex->corner[0].point), normal));
}

/* As po_nearest_weights, given the unit normal. Rounding can put its foot beside a sliver, far from where the
 * weights are cut off; a side then has the better point. */
PO_STEP po_vec po_foot_weights(const po_simplex *simplex, po_vec normal, double tolerance)
{
    const po_corner *c = simplex->corner;
    po_vec best = po_nearest_weights(simplex);
    double least = po_miss(simplex, best, normal);
    for (int k = 0; k < 3 && simplex->count == 3 && least > 0x1p-6 * tolerance; ++k) {
        const po_simplex side = {{c[k], c[(k + 1) % 3], c[k], c[k]}, 2, normal};
        const double part = po_nearest_weights(&side).x;
        double of[3] = {0, 0, 0};
        of[k] = 1 - part;
        of[(k + 1) % 3] = part;
        const po_vec weights = po_vec_of(of[1], of[2], 0);
        const double miss = po_miss(simplex, weights, normal);
        if (miss < least) {
            least = miss;
            best = weights;
        }
    }
    return best;
}

/* The gap along a unit normal, from a point of a simplex of up to three corners. */
PO_INLINE po_gap po_gap_at(const po_pairs *pair, const po_simplex *simplex, po_vec weights, po_vec normal)
{
    const po_vec on_b = po_mix_on_b(pair, simplex, 1 - weights.x - weights.y, weights);
    const po_gap gap = {-po_dot(normal, simplex->corner[0].point), normal,
                        po_add(on_b, po_simplex_point(simplex, weights))};
    return gap;
}

/* Goes on from any simplex. False if the bodies meet: the gap then has only a point that they share. */
PO_RARE bool po_find_fine_gap(const po_pairs *pair, po_simplex *simplex, po_gap *gap)
{
    const double tolerance = po_tolerance(&pair->frame);
    po_fine_gjk(pair, simplex);
    if (simplex->count < 4) {
        *gap = po_gap_at(pair, simplex, po_foot_weights(simplex, simplex->axis, tolerance), simplex->axis);
        return gap->distance > 0.25 * tolerance;
    }
    const po_vec weights = po_inner_weights(simplex);
    gap->on_a = po_mix_on_b(pair, simplex, 1 - weights.x - weights.y - weights.z, weights);
    return false;
}

/* The last step's corners stand in for the first extreme points, if they make progress. */
PO_INLINE void po_resume_simplex(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex)
{
    po_simplex_at(simplex, po_hinted_corner(pair, &hints, 0));
    for (int k = 1; k < 3 && hints[k] != hints[0]; ++k) {
        const po_corner corner = po_hinted_corner(pair, &hints, k);
        const double gain = po_dot(simplex->axis, po_sub(corner.point, simplex->corner[0].point));
        if (gain > 0x1p-6 * po_tolerance(&pair->frame) * po_rough_length(simplex->axis))
            po_simplex_add(simplex, corner, true);
    }
}

/* Runs GJK to its end. Its answer stands if it proves itself: nothing reaches beyond the simplex along the
 * axis, and the axis meets the simplex. False if the bodies seem to meet. */
PO_INLINE bool po_close_in(const po_pairs *pair, po_simplex *simplex, po_gap *gap)
{
    const double tolerance = po_tolerance(&pair->frame);
    po_mask active = true, apart = false;
    int steps = 0;
    while (steps < PO_QUICK_GAP_STEPS && po_gjk_step(pair, simplex, &active, &apart, false))
        ++steps;
    if (steps < PO_QUICK_GAP_STEPS && !apart)
        return false;
    if (steps < PO_QUICK_GAP_STEPS && simplex->count < 4) {
        const po_vec weights = po_nearest_weights(simplex), normal = po_unit(simplex->axis);
        *gap = po_gap_at(pair, simplex, weights, normal);
        if (gap->distance > tolerance &&
            po_miss(simplex, weights, normal) <= 0x1p-4 * tolerance + 0x1p-51 * gap->distance)
            return true;
    }
    return po_find_fine_gap(pair, simplex, gap);
}

/* False if the bodies seem to meet, unless B is a half-space. `hints` may be null. */
PO_INLINE bool po_find_gap(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex, po_gap *gap)
{
    if (hints && (hints[0] | hints[1] | hints[2]) && !pair->wall)
        po_resume_simplex(pair, hints, simplex);
    else
        po_simplex_at(simplex, po_support_along(pair, po_first_axis(pair), PO_ALL_LANES));
    if (pair->wall) {
        *gap = po_gap_at(pair, simplex, po_vec_of(0, 0, 0), po_into_wall());
        return true;
    }
    if (!po_close_in(pair, simplex, gap))
        return false;
    for (int k = 0; hints && k < 3; ++k)
        hints[k] = po_hint_of(simplex->corner[k < simplex->count ? k : 0].name);
    return true;
}

/* For bodies that overlap, the deepest points are where a ray along the way out leaves A - B: mostly
 * in the facet where the search ended. */
PO_INLINE po_gap po_gap_along(const po_pairs *pair, const po_way_out *way, const po_corner facet[3])
{
    const double tolerance = po_tolerance(&pair->frame);
    const po_ray ray = po_ray_of(way->normal, tolerance);
    po_portal portal = po_first_portal(tolerance);
    po_corner c[3];
    for (int k = 0; k < 3; ++k)
        c[k] = po_portal_corner(&ray, facet[k]);
    po_try_portal(&portal, c[0], c[1], c[2], true, po_winding_noise(c, 3));
    if (portal.corner[0].point.z == 0 ||
        po_portal_distance(&portal, po_portal_normal(&portal)) < way->length - 0.25 * tolerance)
        po_cast(pair, &ray, &portal, true);
    po_simplex exit = {
        {portal.corner[0], portal.corner[1], portal.corner[2], portal.corner[0]}, 3, {0, 0, 0}};
    for (int k = 0; k < 3; ++k) /* Seen along the ray, its crossing is the point nearest to the origin. */
        exit.corner[k].point.z = 0;
    const po_vec weights = po_foot_weights(&exit, po_vec_of(0, 0, 1), tolerance);
    const po_vec on_b = po_mix_on_b(pair, &exit, 1 - weights.x - weights.y, weights);
    const po_gap gap = {-way->length, way->normal, po_add_scaled(on_b, way->length, way->normal)};
    return gap;
}

#endif
#endif
