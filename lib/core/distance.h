/* The gap between two bodies: GJK run to its end, or for bodies that overlap the shortest way out. One pair
 * at a time. */
#ifndef PO_CORE_DISTANCE_H
#define PO_CORE_DISTANCE_H

#include "depth.h"
#include "interior.h"
#include "way_out.h"

#if PO_LANES == 1

typedef struct po_gap {
    double distance;
    po_vec normal, on_a;
} po_gap;

/* The point of a simplex of up to three corners that is nearest to the origin, as a gap along the axis. */
PO_INLINE po_gap po_gap_at(const po_pairs *pair, const po_simplex *simplex)
{
    const po_corner *c = simplex->corner;
    const po_vec weights = po_nearest_weights(simplex), normal = po_unit(simplex->axis);
    const po_vec nearest = po_add_scaled(po_between(c[0].point, c[1].point, weights.x), weights.y,
                                         po_sub(c[2].point, c[0].point));
    const po_gap gap = {-po_dot(normal, nearest), normal,
                        po_add(po_mix_on_b(pair, simplex, 1 - weights.x - weights.y, weights), nearest)};
    return gap;
}

/* The last step's corners stand in for the first extreme points, where they still make progress. */
PO_INLINE void po_resume_simplex(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex)
{
    po_simplex_at(simplex, po_hinted_corner(pair, &hints, 0));
    for (int k = 1; k < 3 && hints[k] != hints[0]; ++k) {
        const po_corner hinted = po_hinted_corner(pair, &hints, k);
        const double gain = po_dot(simplex->axis, po_sub(hinted.point, simplex->corner[0].point));
        if (gain > po_tolerance(&pair->frame) * po_rough_length(simplex->axis))
            po_simplex_add(simplex, hinted, true, true);
    }
}

/* Runs GJK to its end, and leaves the nearest simplex that it met. Returns whether an axis separated. */
PO_APART bool po_converge(const po_pairs *pair, po_simplex *simplex, po_simplex *nearest, bool *stalled)
{
    po_mask active = true, apart = false;
    po_watch watch = {0x1p1000, 0};
    int iteration = 0;
    *nearest = *simplex;
    do {
        if (simplex->count < 4 &&
            po_watch_progress(&watch, simplex, &active) <= 0x1p-6 * po_tolerance(&pair->frame))
            *nearest = *simplex;
        if (++iteration == PO_GJK_ITERATIONS) {
            PO_CAP_REACHED();
            break;
        }
    } while (po_gjk_step(pair, simplex, &active, &apart, false));
    *stalled = watch.idle_steps > 0;
    return apart;
}

/* Across a narrow gap the direction between the closest points is off by rounding over the gap, which tilts
 * it into a parallel face. With B moved well away along it, GJK finds the nearest direction that is not. */
PO_RARE po_vec po_square_up(const po_pairs *pair, po_vec normal)
{
    po_pairs away = *pair;
    po_simplex simplex, nearest;
    bool stalled;
    away.frame.a_to_b.offset = po_add_scaled(pair->frame.a_to_b.offset, -0x1p-6 * pair->frame.radius, normal);
    po_simplex_at(&simplex, po_support_along(&away, normal, PO_ALL_LANES));
    po_converge(&away, &simplex, &nearest, &stalled);
    const po_vec square = po_unit(nearest.axis);
    return po_reach_along(pair, square) < po_reach_along(pair, normal) ? square : normal;
}

/* True if the bodies are certainly apart, or B is a half-space: then the gap is complete. Else it is only an
 * upper bound. `hints` may be null. */
PO_INLINE bool po_find_gap(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex, po_gap *gap)
{
    if (hints && (hints[0] | hints[1] | hints[2]) && !pair->wall)
        po_resume_simplex(pair, hints, simplex);
    else
        po_simplex_at(simplex, po_support_along(pair, po_first_axis(pair), PO_ALL_LANES));
    if (pair->wall) {
        simplex->axis = po_into_wall();
        *gap = po_gap_at(pair, simplex);
        return true;
    }
    po_simplex nearest;
    bool stalled;
    bool apart = po_converge(pair, simplex, &nearest, &stalled);
    *gap = po_gap_at(pair, &nearest);
    if (PO_UNLIKELY(stalled || (apart && simplex->count == 4)) &&
        gap->distance > po_tolerance(&pair->frame)) {
        gap->normal = po_square_up(pair, gap->normal);
        apart |= po_reach_along(pair, gap->normal) < -0.5 * po_tolerance(&pair->frame);
    }
    for (int k = 0; hints && apart && k < 3; ++k)
        hints[k] = po_hint_of(nearest.corner[k < nearest.count ? k : 0].name);
    return apart;
}

/* For bodies that overlap, the deepest points are where a ray along the way out leaves A - B. */
PO_INLINE po_gap po_gap_along(const po_pairs *pair, const po_way_out *way)
{
    const double tolerance = po_tolerance(&pair->frame);
    const po_ray ray = po_ray_of(way->normal, tolerance);
    po_portal portal = po_first_portal(tolerance);
    po_cast(pair, &ray, &portal, true);
    po_simplex exit = {
        {portal.corner[0], portal.corner[1], portal.corner[2], portal.corner[0]}, 3, {0, 0, 0}};
    for (int k = 0; k < 3; ++k) /* Seen along the ray, its crossing is the point nearest to the origin. */
        exit.corner[k].point.z = 0;
    const po_vec weights = po_nearest_weights(&exit);
    const po_vec on_b = po_mix_on_b(pair, &exit, 1 - weights.x - weights.y, weights);
    const po_gap gap = {-way->length, way->normal, po_add_scaled(on_b, way->length, way->normal)};
    return gap;
}

#endif
#endif
