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

PO_INLINE po_vec po_simplex_point(const po_simplex *simplex, po_vec weights)
{
    const po_corner *c = simplex->corner;
    return po_add_scaled(po_between(c[0].point, c[1].point, weights.x), weights.y,
                         po_sub(c[2].point, c[0].point));
}

/* The point of a simplex of up to three corners that is nearest to the origin, as a gap along the axis. */
PO_INLINE po_gap po_gap_at(const po_pairs *pair, const po_simplex *simplex)
{
    const po_vec weights = po_nearest_weights(simplex), normal = po_unit(simplex->axis);
    const po_vec nearest = po_simplex_point(simplex, weights);
    const po_gap gap = {-po_dot(normal, nearest), normal,
                        po_add(po_mix_on_b(pair, simplex, 1 - weights.x - weights.y, weights), nearest)};
    return gap;
}

/* A step within one face of A - B, where rounding decides, can leave a triangle that the axis misses. */
PO_RARE bool po_axis_meets(const po_simplex *simplex, double tolerance)
{
    const po_vec nearest = po_simplex_point(simplex, po_nearest_weights(simplex));
    return po_length(po_cross(nearest, po_unit(simplex->axis))) <= tolerance;
}

/* Adds a point that need not be extreme, if it makes progress and the simplex stays short of a tetrahedron.
 */
PO_APART void po_offer(po_simplex *simplex, po_corner corner, double tolerance)
{
    const double gain = po_dot(simplex->axis, po_sub(corner.point, simplex->corner[0].point));
    if (gain <= 0x1p-6 * tolerance * po_rough_length(simplex->axis))
        return;
    const po_simplex before = *simplex;
    po_simplex_add(simplex, corner, true, true);
    if (simplex->count == 4)
        *simplex = before;
}

/* The last step's corners stand in for the first extreme points. */
PO_INLINE void po_resume_simplex(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex)
{
    po_simplex_at(simplex, po_hinted_corner(pair, &hints, 0));
    for (int k = 1; k < 3 && hints[k] != hints[0]; ++k)
        po_offer(simplex, po_hinted_corner(pair, &hints, k), po_tolerance(&pair->frame));
}

/* Beside the sharp edge of a flat tetrahedron, rounding can put the origin inside it. */
PO_RARE void po_leave_tetrahedron(po_simplex *simplex, double tolerance)
{
    const po_simplex flat = *simplex;
    po_simplex_at(simplex, flat.corner[0]);
    for (int k = 0; k < 6; ++k)
        po_offer(simplex, flat.corner[1 + k % 3], tolerance);
}

/* Runs GJK to its end, and leaves the nearest simplex that it met. Returns whether the bodies are known to be
 * apart, as they may be from the start. `stalled` says that the last axis may not be the best. */
PO_APART bool po_converge(const po_pairs *pair, po_mask apart, po_simplex *simplex, po_simplex *nearest,
                          bool *stalled)
{
    const double tolerance = po_tolerance(&pair->frame);
    po_mask active = true;
    po_watch watch = {0x1p1000, 0};
    int iteration = 0;
    *nearest = *simplex;
    do {
        const double before = watch.nearest;
        if (PO_UNLIKELY(apart && simplex->count == 4))
            po_leave_tetrahedron(simplex, tolerance);
        if (simplex->count < 4 && po_watch_progress(&watch, simplex, &active) <= 0x1p-6 * tolerance &&
            (before - watch.nearest > tolerance || po_axis_meets(simplex, tolerance)))
            *nearest = *simplex;
        if (++iteration == PO_GJK_ITERATIONS) {
            PO_CAP_REACHED();
            break;
        }
    } while (po_gjk_step(pair, simplex, &active, &apart, false));
    *stalled =
        simplex->count < 4 && (watch.idle_steps > 0 || nearest->corner[0].name != simplex->corner[0].name);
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
    po_converge(&away, true, &simplex, &nearest, &stalled);
    const po_vec square = po_unit(nearest.axis);
    return po_reach_along(pair, square) < po_reach_along(pair, normal) ? square : normal;
}

/* Goes on from a simplex. True if the bodies are certainly apart; else the gap is only an upper bound. */
PO_INLINE bool po_close_in(const po_pairs *pair, bool apart, PO_GLOBAL uint32_t *hints, po_simplex *simplex,
                           po_gap *gap)
{
    po_simplex nearest;
    bool stalled;
    apart = po_converge(pair, apart, simplex, &nearest, &stalled);
    *gap = po_gap_at(pair, &nearest);
    if (PO_UNLIKELY(stalled) && gap->distance > po_tolerance(&pair->frame)) {
        gap->normal = po_square_up(pair, gap->normal);
        apart |= po_reach_along(pair, gap->normal) < -0.5 * po_tolerance(&pair->frame);
    }
    for (int k = 0; hints && apart && k < 3; ++k)
        hints[k] = po_hint_of(nearest.corner[k < nearest.count ? k : 0].name);
    return apart;
}

/* As po_close_in, from the start; against a half-space the gap is always complete. `hints` may be null. */
PO_INLINE bool po_find_gap(const po_pairs *pair, PO_GLOBAL uint32_t *hints, po_simplex *simplex, po_gap *gap)
{
    if (hints && (hints[0] | hints[1] | hints[2]) && !pair->wall)
        po_resume_simplex(pair, hints, simplex);
    else
        po_simplex_at(simplex, po_support_along(pair, po_first_axis(pair), PO_ALL_LANES));
    if (!pair->wall)
        return po_close_in(pair, false, hints, simplex, gap);
    simplex->axis = po_into_wall();
    *gap = po_gap_at(pair, simplex);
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
    const po_vec weights = po_nearest_weights(&exit);
    const po_vec on_b = po_mix_on_b(pair, &exit, 1 - weights.x - weights.y, weights);
    const po_gap gap = {-way->length, way->normal, po_add_scaled(on_b, way->length, way->normal)};
    return gap;
}

#endif
#endif
