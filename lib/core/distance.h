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

/* True if the bodies are certainly apart, or B is a half-space: then the gap is complete. Else it is only an
 * upper bound, and po_settle_gap must follow. `hints` may be null. */
PO_INLINE bool po_find_gap(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex, po_gap *gap)
{
    if (hints && (hints[0] | hints[1] | hints[2]) && !pair->wall)
        po_resume_simplex(pair, hints, simplex);
    else
        po_simplex_at(simplex, po_support_along(pair, po_first_axis(pair), PO_ALL_LANES));
    po_mask active = !pair->wall, apart = pair->wall;
    po_simplex nearest = *simplex;
    po_watch watch = {0x1p1000, 0};
    int iteration = 0;
    do {
        if (po_watch_progress(&watch, simplex, &active))
            nearest = *simplex;
        if (++iteration == PO_GJK_ITERATIONS) {
            PO_CAP_REACHED();
            break;
        }
    } while (po_gjk_step(pair, simplex, &active, &apart, false));
    if (pair->wall)
        nearest.axis = po_into_wall();
    *gap = po_gap_at(pair, &nearest);
    for (int k = 0; hints && apart && k < 3; ++k)
        hints[k] = po_hint_of(nearest.corner[k < nearest.count ? k : 0].name);
    return apart;
}

/* For bodies that overlap, the deepest points are where a ray along the way out leaves A - B. */
PO_INLINE void po_settle_gap(const po_pairs *pair, const po_simplex *simplex, const po_way_out *way,
                             po_gap *gap)
{
    const double tolerance = po_tolerance(&pair->frame);
    if (way->length <= tolerance) {
        if (simplex->count < 4 && gap->distance > tolerance)
            return; /* Apart after all: rounding in the axis hid so narrow a gap. */
        const po_gap touching = {-way->length, way->normal, po_interior_point(pair, simplex, true)};
        *gap = touching;
        return;
    }
    const po_ray ray = po_ray_of(way->normal, tolerance);
    po_portal portal = po_first_portal(tolerance);
    po_cast(pair, &ray, &portal, true);
    const po_simplex exit = {
        {portal.corner[0], portal.corner[1], portal.corner[2], portal.corner[0]}, 3, {0, 0, 0}};
    const po_vec weights = po_nearest_weights(&exit);
    gap->distance = -way->length;
    gap->normal = way->normal;
    gap->on_a =
        po_add_scaled(po_mix_on_b(pair, &exit, 1 - weights.x - weights.y, weights), way->length, way->normal);
}

#endif
#endif
