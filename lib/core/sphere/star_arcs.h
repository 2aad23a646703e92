/* The sums of arcs.h for a shallow overlap with a star. With the apex on the star's vertex or edge, the cones
 * over the flat faces vanish, and there is one arc for each face. The pole's direction is only used in dot
 * and cross products, so the pair's axes serve, with the apex as the origin and the radius as the unit.
 *
 * Here w is small, and linear in the position. Only the highest power needs a division, since
 *
 *     2 w^k o / (2 - w) = w^k o + w^(k + 1) o / (2 - w),
 *
 * and o sums to twice the area vector's part along the pole. */
#ifndef PO_CORE_SPHERE_STAR_ARCS_H
#define PO_CORE_SPHERE_STAR_ARCS_H

#include "core/sphere/boundary.h"
#include "core/sphere/star.h"

enum { PO_MAX_STAR_PIECES = 8 * PO_MAX_STAR_EDGES }; /* A circle has 8. */

/* The sphere as the apex sees it. */
typedef struct po_star_frame {
    po_vec centre, pole;   /* The latter is the unit vector away from the centre. */
    po_real power;         /* 1 - H^2. */
    po_real level, height; /* H, and h = 1 - H. */
    po_real per_level;
    po_real tolerance;
} po_star_frame;

/* What is summed round a star. Its arcs lie in the hull of the corners. */
typedef struct po_star_sums {
    po_vec area, lever;    /* The flat faces' area vector, and the integral of (h w + H w^2 / 2) dp. */
    po_real first, second; /* Of w o, and of w^2 o / (2 - w). */
    po_real flat, rim;     /* The flat faces' area, and the length of the arcs, roughly. */
    po_real squared_reach; /* Of the corners from the apex. */
    po_real pieces[2];     /* In the first arc, and in all. */
    int corner_count;
} po_star_sums;

/* Where a ray from the apex leaves the sphere: t solves |t d|^2 - 2 t d.centre = 1 - H^2. */
PO_INLINE po_vec po_leave_sphere(const po_star_frame *frame, po_vec d)
{
    const po_real slope = -po_dot(frame->centre, d), square = po_dot(d, d);
    const po_real sum = po_sqrt(po_fma(slope, slope, frame->power * square)) + po_abs(slope);
    return po_scale(po_select(slope > 0, frame->power, sum) / (po_select(slope > 0, sum, square) + PO_TINY),
                    d);
}

/* At the nodes v and -v, w and o have an even part and an odd one. All sums are over half the arc.
 * The ends' w = (|p|^2 - h^2) / (2 H) has all its digits, which the lever needs: it cancels between arcs. */
PO_INLINE void po_add_star_piece(po_star_sums *total, const po_arc *arc, const po_arc_axes *axes,
                                 const po_star_frame *frame)
{
    const po_vec pole = frame->pole, chord = po_cross(axes->middle, axes->along);
    const po_real zero = po_splat(0), square = po_dot(axes->along, axes->along),
                  triangle = po_dot(axes->middle, axes->out), tilt = -po_dot(pole, arc->normal);
    const po_real skew = po_dot(axes->middle, axes->along), z_out = po_dot(pole, axes->out);
    const po_real w_middle =
                      0.5 * frame->per_level *
                      po_dot_plus(axes->middle, axes->middle, po_fma(-frame->height, frame->height, square)),
                  w_along = frame->per_level * skew;
    /* The apex is in the face's plane, so these cross products are along its normal. */
    const po_real middle_along = -tilt * triangle, middle_out = tilt * skew, along_out = tilt * square;
    po_real segment = zero, first = zero, second = zero, with_along = zero, with_out = zero;
    PO_UNROLL for (int pair = 0; pair < PO_ARC_NODE_PAIRS; ++pair)
    {
        const po_arc_node n = po_arc_node_at(arc->bulge, pair);
        const po_real strip = n.out * n.d_along, w = po_fma(-n.out, z_out, w_middle),
                      w_odd = n.along * w_along;
        const po_real o = po_fma(along_out, po_fms(n.along, n.d_out, strip), middle_along * n.d_along),
                      o_odd = middle_out * n.d_out;
        const po_real odd_squared = w_odd * w_odd, squared = po_fma(w, w, odd_squared), rest = 2 - w;
        /* w^2 / (2 - w) has these parts, over their common denominator. */
        const po_real even = po_fma(squared, rest, (w + w) * odd_squared),
                      odd = w_odd * po_fma(w + w, rest, squared);
        segment += strip;
        first = po_fma(w, o, po_fma(w_odd, o_odd, first));
        second +=
            po_fma(even, o, odd * o_odd) / po_max(po_fms(rest, rest, odd_squared), po_splat(1 / PO_LARGE));
        with_along = po_fma(po_fma(0.5 * frame->level, squared, frame->height * w), n.d_along, with_along);
        with_out = po_fma(po_fma(frame->level, w, frame->height) * w_odd, n.d_out, with_out);
    }
    const po_real area = 2 * square * segment;
    total->first += first;
    total->second += second;
    total->lever = po_add_scaled(po_add_scaled(total->lever, with_along, axes->along), with_out, axes->out);
    total->area = po_add_scaled(po_add(total->area, chord), area, arc->normal);
    total->flat += area + triangle;
    total->rim += po_norm1(axes->along);
}

/* Returns the number of the arc's pieces. A piece lies in the triangle of its chord and its tangents, which
 * meet at 2 b / (1 - b^2) times u from the chord. */
PO_INLINE po_real po_add_star_arc(po_star_sums *total, po_vec *corners, po_arc arc, po_vec hub,
                                  const po_star_frame *frame)
{
    const po_real longest = po_splat(PO_MAX_BULGE);
    const po_vec end = arc.to;
    for (po_real pieces = po_splat(1), rest = arc.bulge;;) {
        const po_mask more = rest > longest;
        arc.bulge = po_min(rest, longest);
        arc.to = po_any(more) ? po_select_vec(more, po_end_of_piece(&arc, hub, longest), end) : end;
        const po_arc_axes axes = po_axes_of_arc(&arc);
        const po_vec tip =
            po_add_scaled(axes.middle, 2 / (1 - PO_MAX_BULGE * PO_MAX_BULGE) * arc.bulge, axes.out);
        corners[total->corner_count++] = arc.to;
        corners[total->corner_count++] = tip;
        total->squared_reach = po_max(total->squared_reach, po_max(po_dot(arc.to, arc.to), po_dot(tip, tip)));
        po_add_star_piece(total, &arc, &axes, frame);
        if (!po_any(more))
            return pieces;
        rest = po_keep(more, po_bulge_of_rest(rest, longest));
        pieces += po_keep(more, po_splat(1));
        arc.from = arc.to;
    }
}

/* Sums the arcs in the `active` lanes. Their ends and bulges come first, in loops whose turns do not wait for
 * each other. `corners` has room for two a piece. */
PO_INLINE po_star_sums po_sum_star(const po_star *star, bool is_edge, const po_star_frame *frame,
                                   po_mask active, po_vec *corners)
{
    po_vec ends[PO_MAX_STAR_EDGES + 1], hubs[PO_MAX_STAR_EDGES];
    po_real bulges[PO_MAX_STAR_EDGES];
    const po_vec none = po_vec_splat(0, 0, 0);
    const po_real zero = none.x;
    const int most = is_edge ? 2 : star->most;
    if (is_edge) {
        const po_vec edge = po_sub(star->rays[0], star->rays[1]);
        ends[0] = po_scale(po_sqrt(frame->power / (po_dot(edge, edge) + PO_TINY)), edge);
        ends[1] = po_negate(ends[0]);
    }
    for (int k = 0; !is_edge && k < most; ++k)
        ends[k] = po_leave_sphere(frame, star->rays[k]);
    ends[most] = ends[0];
    for (int k = 0; k < most; ++k) {
        const po_arc arc = {ends[k + 1], ends[k], zero, zero, star->normals[k], zero};
        const po_vec across = po_cross(arc.normal, frame->centre);
        const po_mask holds_hub = (po_dot(arc.to, across) > 0) & (po_dot(arc.from, across) < 0);
        hubs[k] = po_add_scaled(frame->centre, -po_dot(frame->centre, arc.normal), arc.normal);
        bulges[k] = po_keep(active, po_bulge_of(&arc, hubs[k], holds_hub, frame->tolerance));
    }
    po_star_sums total = {none, none, zero, zero, zero, zero, zero, {zero, zero}, 0};
    for (int k = 0; k < most; ++k) {
        const po_arc arc = {ends[k + 1], ends[k], bulges[k], zero, star->normals[k], zero};
        total.pieces[1] += po_keep(star->count > k, po_add_star_arc(&total, corners, arc, hubs[k], frame));
        total.pieces[0] = k ? total.pieces[0] : total.pieces[1];
    }
    return total;
}

/* As po_add_arc would have summed them, but in the pair's axes. */
PO_INLINE po_arc_sums po_sums_of_star(const po_star_sums *total, const po_star_frame *frame)
{
    const po_real second = 2 * total->second, first = total->first + total->second,
                  zeroth = po_fma(po_splat(0.5), first, po_dot(frame->pole, total->area));
    const po_real volume = po_fma(0.5 * frame->level, first, frame->height * zeroth),
                  sag = po_fma((1.0 / 3) * frame->level, second, 0.5 * frame->height * first);
    const po_vec across = po_cross(frame->pole, po_scale(po_splat(2), total->lever));
    const po_arc_sums sums = {-volume,
                              po_add_scaled(across, po_fma(-frame->height, volume, sag), frame->pole),
                              total->area, total->flat - zeroth, total->rim};
    return sums;
}

#endif
