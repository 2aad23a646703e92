/* The stage for a shallow contact in which all the planes that cut the sphere are those of one star. It
 * measures the overlap with those planes alone, and then proves that no other cuts it. */
#ifndef PO_CORE_SPHERE_STAR_STAGE_H
#define PO_CORE_SPHERE_STAR_STAGE_H

#include "core/sphere/star_arcs.h"

/* Whether the segment between two points, given from the centre, is clear of a ball. Along the edge e, the
 * nearest point is at t / e.e. */
PO_INLINE po_mask po_clears_ball(po_vec from, po_vec to, po_real squared_radius)
{
    const po_vec edge = po_sub(to, from);
    const po_real square = po_dot(edge, edge) + PO_TINY, slope = po_dot(from, edge),
                  start = po_dot(from, from);
    const po_real t = po_min(po_max(-slope, po_splat(0)), square);
    const po_real excess = po_fma(po_splat(-PO_UNIT_ERROR), start + square, start - squared_radius);
    return po_fma(excess, square, t * (slope + slope + t)) > 0;
}

/* The usual proof, which reads no other plane.
 * - The star's link joins the ends of its rays, by way of an edge's wings, and runs within its faces. If that
 *   is clear of the sphere, the overlap's flat faces are part of the shape's.
 * - Then a plane can only cut the curved surface, at the point that faces its way. Its normal n is then near
 *   the pole's z, with n.z > 1 - reach^2. But every plane clears the ball that is inscribed at the shape's
 *   centre, and along all such n that ball mostly reaches beyond the sphere. */
PO_INLINE po_mask po_is_clearly_whole(const po_pairs *pairs, const po_sphere *sphere, const po_star *star,
                                      bool is_edge, po_vec pole, po_real squared_reach)
{
    const po_vec offset = po_sub(sphere->centre, star->apex);
    const po_real r = sphere->radius + sphere->tolerance;
    po_mask whole = po_mask_of(PO_ALL_LANES);
    for (int k = 0; k < (is_edge ? 2 : star->most); ++k) {
        const po_vec from = po_sub(star->rays[k], offset), to = po_sub(star->rays[k + 1], offset);
        const po_vec between = is_edge ? po_sub(star->wings[k], offset) : to;
        whole &= po_clears_ball(from, between, r * r);
        if (is_edge)
            whole &= po_clears_ball(between, to, r * r);
    }
    PO_GLOBAL const po_row *centres[PO_LANES];
    PO_EACH_LANE (i)
        centres[i] = &pairs->b[i]->centre;
    const po_rows ball = po_gather_rows(centres);
    const po_vec inward = po_sub(ball.v, sphere->centre), aside = po_cross(pole, inward);
    const po_real ahead = po_dot(pole, inward), room = po_fma(1 - squared_reach, ahead, ball.w - r);
    return whole & (ahead > 0) & (room > 0) & (room * room > 2 * squared_reach * po_dot(aside, aside));
}

/* The proof by a scan, for thin shapes and narrow faces: returns the lanes of `hit` where only the star's own
 * planes cut the overlap. A plane that the cylinder round it does not rule out is highest on an arc, unless
 * it faces about the way of the pole. */
PO_INLINE po_mask po_is_whole_overlap(const po_pairs *pairs, const po_sphere *sphere, const po_star *star,
                                      const po_star_frame *frame, const po_star_sums *total,
                                      const po_vec *corners, po_mask hit)
{
    const po_real r = sphere->radius;
    po_real low = po_splat(0);
    for (int k = 0; k < total->corner_count; ++k)
        low = po_min(low, po_dot(frame->pole, corners[k]));
    const po_cylinder cylinder = {star->apex, frame->pole, r * r * total->squared_reach, r * low,
                                  r * frame->height};
    po_suspects suspects;
    po_find_suspects(pairs, &cylinder, sphere->tolerance, po_bits(hit), &suspects);
    const po_real counts = po_real_of(suspects.counts);
    hit &= (po_real_of(suspects.through) == star->count) & (counts <= (double)PO_MAX_SUSPECTS);
    for (int n = 0; po_any(hit & (counts > n)); ++n) {
        int32_t faces[PO_LANES];
        PO_EACH_LANE (i)
            faces[i] = n < suspects.counts[i] ? suspects.faces[i][n] : 0;
        const po_rows plane = po_gather_planes(pairs->b, faces);
        const po_real cosine = po_dot(frame->pole, plane.v);
        po_real top = po_keep(cosine > 1 - total->squared_reach, 1 - frame->level * cosine);
        for (int k = 0; k < total->corner_count; ++k)
            top = po_max(top, po_dot(plane.v, corners[k]));
        hit &= (counts <= n) | (po_fma(r, top, po_height(plane, star->apex)) < -sphere->tolerance);
    }
    return hit;
}

/* The depth as the sphere moves along `way`, and the lanes where it is proved.
 * With the centre's offset p from the nearest feature, and the part v of the way that is across that, it
 * solves |p + t v| = r. The sphere then rests on the star if the point where it touches is in all its planes,
 * and no ray rises towards the centre; and on the shape if that point is in the overlap. */
PO_INLINE po_mask po_star_depth(const po_star *star, bool is_edge, const po_sphere *sphere, po_vec way,
                                po_real *depth)
{
    const po_vec offset = po_sub(sphere->centre, star->apex), zero = po_vec_splat(0, 0, 0);
    po_vec edge = zero, normal = zero;
    po_real slope = zero.x, square = po_splat(1);
    po_mask on_face = po_mask_of(0);
    const int most = is_edge ? 2 : star->most;
    for (int k = 0; k < most; ++k) {
        const po_vec ray = star->rays[k], n = star->normals[k], inward = po_cross(n, offset);
        const po_real own_slope = po_max(po_dot(ray, offset), zero.x), own_square = po_dot(ray, ray);
        const po_mask steeper = own_slope * own_slope * square > slope * slope * own_square;
        const po_mask over = (star->count > k) & (po_dot(n, offset) > 0) & (po_dot(ray, inward) > 0) &
                             (po_dot(star->rays[k + 1], inward) < 0);
        edge = po_select_vec(steeper, ray, edge);
        slope = po_select(steeper, own_slope, slope);
        square = po_select(steeper, own_square, square);
        normal = po_select_vec(over, n, normal);
        on_face |= over;
    }
    if (is_edge)
        edge = star->rays[0];
    const po_vec dual = po_scale(-1 / (po_dot(edge, edge) + PO_TINY), edge);
    const po_vec p = po_select_vec(on_face, po_scale(po_dot(normal, offset), normal),
                                   po_add_scaled(offset, po_dot(edge, offset), dual));
    const po_vec v = po_select_vec(on_face, po_scale(po_dot(normal, way), normal),
                                   po_add_scaled(way, po_dot(edge, way), dual));
    const po_real r = sphere->radius, power = po_max(po_fma(r, r, -po_dot(p, p)), zero.x),
                  rate = po_dot(p, v);
    *depth = power / (po_sqrt(po_fma(rate, rate, power * po_dot(v, v))) + po_abs(rate) + r / PO_LARGE);
    const po_vec spoke = po_add_scaled(p, *depth, v),
                 touch = po_sub(po_add_scaled(offset, *depth, way), spoke);
    po_real above = zero.x, rise = zero.x;
    for (int k = 0; k < most; ++k) {
        above = po_max(above, po_dot(star->normals[k], touch));
        rise = po_max(rise, po_dot(star->rays[k], spoke));
    }
    const po_real slack = PO_GJK_CONTACT * sphere->tolerance;
    return (rate > 0) & (above <= slack) & (rise <= slack * r) &
           (*depth * po_dot(way, way) <= 2 * po_dot(spoke, way));
}

/* Keys that keep the lanes' arcs alike. An edge is hinted so that its longer arc comes first. */
PO_INLINE void po_hint_stars(PO_GLOBAL uint32_t *const hints[PO_LANES], const po_pairs *pairs,
                             const int32_t first[PO_LANES], po_real count, bool is_edge,
                             const po_real pieces[2], int lanes)
{
    const po_real longer = po_max(pieces[0], pieces[1] - pieces[0]);
    const po_real key =
        is_edge ? (double)PO_SPHERE_EDGE +
                      po_min(2 * (longer - 1) + po_min(pieces[1] - longer - 1, po_splat(1)), po_splat(15))
                : (double)PO_SPHERE_VERTEX + 4 * (count - 2) + po_min(pieces[1] - count, po_splat(3));
    int32_t keys[PO_LANES];
    PO_EACH_LANE (i)
        keys[i] = (int32_t)hints[i][0];
    const po_mask turns = po_mask_of(is_edge ? PO_ALL_LANES : 0) & (longer > pieces[0]);
    PO_EACH_LANE_OF (i, lanes & po_bits(turns | (key != po_real_of(keys)))) {
        hints[i][0] = (uint32_t)PO_LANE(key, i);
        hints[i][1] = (uint32_t)(PO_LANE(turns, i) ? po_half_edges_of(pairs->b[i])[first[i]].twin : first[i]);
    }
}

/* Drops the lanes whose apex is not in the sphere, or is too deep. Those get a harmless sphere. */
PO_INLINE po_star_frame po_star_frame_of(const po_sphere *sphere, po_vec apex, po_mask *hit)
{
    const po_vec offset = po_sub(sphere->centre, apex);
    const po_real r = sphere->radius, per_radius = 1 / r, square = po_dot(offset, offset),
                  most = po_max(r - sphere->tolerance, po_splat(0));
    *hit &= (square > (PO_DEEP_LEVEL * PO_DEEP_LEVEL) * r * r) & (square < most * most);
    po_star_frame frame;
    frame.centre = po_select_vec(*hit, po_scale(per_radius, offset), po_vec_splat(0, 0, 1));
    const po_real squared_level = po_dot(frame.centre, frame.centre);
    frame.power = 1 - squared_level;
    frame.level = po_sqrt(squared_level);
    frame.height = frame.power / (1 + frame.level);
    frame.per_level = 1 / frame.level;
    frame.pole = po_scale(-frame.per_level, frame.centre);
    frame.tolerance = sphere->tolerance * per_radius;
    return frame;
}

/* Returns the lanes where the contact is that with the hinted star, and is shallow and plain: the rest is for
 * the general stage. Were the point opposite the pole in the star, the volume would come out negative. */
PO_INLINE po_mask po_try_star(const po_pairs *pairs, const po_sphere *sphere,
                              PO_GLOBAL uint32_t *const hints[PO_LANES], po_mask hit, bool is_edge,
                              bool with_depth, po_sphere_contact *contact)
{
    int32_t first[PO_LANES];
    PO_EACH_LANE (i)
        first[i] = po_hinted_index(hints[i], pairs->b[i]->half_edge_count);
    po_star star;
    hit &= is_edge ? po_load_edge_star(pairs, sphere->centre, first, &star)
                   : po_load_vertex_star(pairs, first, &star);
    const po_star_frame frame = po_star_frame_of(sphere, star.apex, &hit);
    if (!po_any(hit))
        return hit;
    po_vec corners[2 * PO_MAX_STAR_PIECES];
    const po_star_sums total = po_sum_star(&star, is_edge, &frame, hit, corners);
    const po_arc_sums sums = po_sums_of_star(&total, &frame);
    contact->features = po_features_of_arcs(&sums, star.apex, frame.pole, frame.level, sphere);
    hit &= (contact->features.area > 0) & (total.squared_reach < PO_DEEP_LEVEL) &
           po_not(po_is_thin_sphere_overlap(&sums, sphere) | po_is_slender(&sums, frame.height));
    contact->depth = po_splat(0);
    if (with_depth)
        hit &= po_star_depth(&star, is_edge, sphere, po_negate(contact->features.normal), &contact->depth);
    const po_mask doubtful =
        hit & po_not(po_is_clearly_whole(pairs, sphere, &star, is_edge, frame.pole, total.squared_reach));
    if (PO_UNLIKELY(po_any(doubtful)))
        hit &=
            po_not(doubtful) | po_is_whole_overlap(pairs, sphere, &star, &frame, &total, corners, doubtful);
    po_hint_stars(hints, pairs, first, star.count, is_edge, total.pieces, po_bits(hit));
    return hit;
}

#endif
