/* Step 0 for an overlap too large to cache as triangles: validating a curve that curve_store.h wrote.
 *
 * The cache then holds the curve where the two surfaces intersect, with A's part of the overlap's surface
 * on its left, and the vertices of each body that are inside the other. The curve's crossings are checked as
 * in vertices.h, and those vertices by a scan. By Stokes's theorem the area vector and the moment depend on
 * the curve alone. Over its segments p q, and about the origin,
 *
 *     2 S = sum p x q,   6 G = sum (p + q) x (p x q).
 *
 * The volume is the cone from each body's origin to its part of the surface, and the tetrahedra from both
 * origins to the curve, which close the gap between the cones. Each cone is the sum of its vertices' stars
 * (shape/layout.h), corrected at each crossing.
 *
 * The terms are as large as the bodies, so this serves only where the overlap is not much smaller. */
#ifndef PO_CORE_CACHE_CURVE_H
#define PO_CORE_CACHE_CURVE_H

#include "core/cache/vertices.h"
#include "core/features/integrals.h"
#include "core/shape/support.h"

/* Whether a curve keeps the accuracy. A wide, thin overlap will not do. */
PO_INLINE po_mask po_is_large(po_real volume, po_real radius)
{
    return volume > PO_MIN_CURVE_VOLUME * radius * radius * radius;
}

/* Adds a tetrahedron to a body's cone, in that body's coordinates: v is 24 times the first moment, and w six
 * times the volume, as is `volume`. The corners are the origin, two points with this `sum`, and `third`. */
PO_INLINE void po_add_to_cone(po_rows *cone, po_real volume, po_vec sum, po_vec third)
{
    cone->v = po_add_scaled(cone->v, volume, po_add(sum, third));
    cone->w += volume;
}

/* Where the walk along the curve stands on one body, in its coordinates. */
typedef struct po_walker {
    po_vec point;
    po_vec apex; /* Of its face: the foot of the origin. */
    po_rows cone;
} po_walker;

typedef struct po_walk {
    po_walker on[2];
    po_vec area, moment; /* As in po_totals. */
} po_walk;

/* From the last crossing to the next, which is given in each body's coordinates. B's cone takes the
 * tetrahedron between the origins too. */
PO_INLINE void po_add_segment(po_walk *walk, po_vec origin_a, po_vec in_a, po_vec in_b, po_real weight)
{
    po_walker *a = &walk->on[PO_FROM_A], *b = &walk->on[PO_FROM_B];
    po_add_to_cone(&a->cone, weight * po_dot(po_cross(a->point, in_a), a->apex), po_add(a->point, in_a),
                   a->apex);
    const po_vec across = po_scale(weight, po_cross(b->point, in_b)), sum = po_add(b->point, in_b);
    po_add_to_cone(&b->cone, po_dot(across, origin_a), sum, origin_a);
    po_add_to_cone(&b->cone, -po_dot(across, b->apex), sum, b->apex);
    walk->area = po_add(walk->area, across);
    walk->moment = po_add(walk->moment, po_cross(sum, across));
    a->point = in_a;
    b->point = in_b;
}

/* Passes over an edge to the face with this plane. The stars end at the middle of the edge, so the part from
 * there to the crossing is added. A's edge is inside ahead of the crossing, and B's behind. */
PO_INLINE void po_pass_edge(po_walk *walk, po_mask from_b, po_vec crossing, po_vec middle, po_rows beyond,
                            po_real weight)
{
    po_walker *a = &walk->on[PO_FROM_A], *b = &walk->on[PO_FROM_B];
    const po_vec before = po_select_vec(from_b, b->apex, a->apex), after = po_scale(beyond.w, beyond.v);
    const po_vec across = po_cross(crossing, middle), sum = po_add(crossing, middle);
    const po_real added = po_dot(across, before), taken = po_dot(across, after);
    const po_vec moment =
        po_add_scaled(po_add_scaled(po_scale(added - taken, sum), added, before), -taken, after);
    const po_real of_b = po_keep(from_b, -weight), of_a = weight + of_b;
    a->cone.v = po_add_scaled(a->cone.v, of_a, moment);
    a->cone.w = po_fma(of_a, added - taken, a->cone.w);
    b->cone.v = po_add_scaled(b->cone.v, of_b, moment);
    b->cone.w = po_fma(of_b, added - taken, b->cone.w);
    a->apex = po_select_vec(from_b, a->apex, after);
    b->apex = po_select_vec(from_b, after, b->apex);
}

/* From the coordinates of each lane's edge to the other body's. */
PO_INLINE po_transform po_to_other(const po_transform *a_to_b, const po_transform *b_to_a, po_mask from_b)
{
    const po_transform either = {{po_select_vec(from_b, b_to_a->rotation.x, a_to_b->rotation.x),
                                  po_select_vec(from_b, b_to_a->rotation.y, a_to_b->rotation.y),
                                  po_select_vec(from_b, b_to_a->rotation.z, a_to_b->rotation.z)},
                                 po_select_vec(from_b, b_to_a->offset, a_to_b->offset)};
    return either;
}

/* Where each lane's step leads. */
typedef struct po_step_rows {
    PO_GLOBAL const po_row *from[PO_LANES], *to[PO_LANES], *face[PO_LANES], *beyond[PO_LANES];
    PO_GLOBAL const po_border *border[PO_LANES];
    po_shape_ref other[PO_LANES];
    int32_t weights[PO_LANES], bodies[PO_LANES];
} po_step_rows;

/* Any step is safe, as its half-edge and its face are clamped. `faces` holds the face that the walk is on in
 * each body: A's in its low half, and B's in its high half. */
PO_INLINE void po_resolve_step(uint32_t step, po_shape_ref a, po_shape_ref b, uint32_t *faces, po_index lane,
                               po_step_rows *rows)
{
    const po_index body = step / PO_STEP_FROM_B;
    const po_shape_ref own = PO_CHOOSE(po_shape_ref, body, b, a), other = PO_CHOOSE(po_shape_ref, body, a, b);
    PO_GLOBAL const po_half_edge *edge = po_clamped_half_edge(own, step % PO_STEP_UNCOUNTED);
    const uint32_t shift = PO_ID_OWN_BITS * (uint32_t)body,
                   face = (uint16_t)(*faces >> (shift ^ PO_ID_OWN_BITS)),
                   beyond = (uint32_t)po_min_int(edge->neighbour, own->last_face);
    rows->from[lane] = po_vertices_of(own) + (uint32_t)edge->from;
    rows->to[lane] = po_vertices_of(own) + (uint32_t)edge->to;
    rows->face[lane] = po_planes_of(other) + face;
    rows->beyond[lane] = po_planes_of(own) + beyond;
    rows->border[lane] = po_borders_of(other) + face;
    rows->other[lane] = other;
    rows->weights[lane] = !(step & PO_STEP_UNCOUNTED);
    rows->bodies[lane] = (int32_t)body;
    *faces = face << (shift ^ PO_ID_OWN_BITS) | (uint32_t)(uint16_t)beyond << shift;
}

/* Validates the next crossing, adds the segment up to it, and passes over its edge to the next face. */
PO_INLINE void po_take_step(po_validation *validation, const po_frame *frame, const po_step_rows *rows,
                            int32_t border_blocks, po_walk *walk)
{
    const po_mask from_b = po_real_of(rows->bodies) > 0;
    const po_real weight = po_real_of(rows->weights);
    const po_transform to_other = po_to_other(&frame->a_to_b, &validation->b_to_a, from_b);
    const po_vec from = po_gather_rows(rows->from).v, to = po_gather_rows(rows->to).v;
    const po_crossing c = po_find_crossing(from, to, po_pull_back(&to_other, po_gather_rows(rows->face)));
    const po_vec on_face = po_transform_point(&to_other, c.point);
    const po_real tolerance = po_select(from_b, validation->tolerance_in_a, po_tolerance(frame)),
                  clearance = po_end_clearance(&c);
    const int clear = po_bits(clearance > tolerance) &
                      po_point_within_borders(on_face, rows->other, rows->border, border_blocks);
    PO_EACH_LANE_OF (i, (~clear | validation->coarse) & validation->good & po_bits(weight > 0))
        po_examine_vertex(validation, i, rows->other[i], rows->border[i], po_lane_of(on_face, i),
                          PO_LANE(clearance, i), PO_LANE(tolerance, i), true);
    po_add_segment(walk, frame->a_to_b.offset, po_select_vec(from_b, on_face, c.point),
                   po_select_vec(from_b, c.point, on_face), weight);
    po_pass_edge(walk, from_b, c.point, po_scale(po_splat(0.5), po_add(from, to)),
                 po_gather_rows(rows->beyond), weight);
}

/* A lane that has run out takes uncounted steps. */
PO_INLINE void po_walk_curve(po_validation *validation, const po_job *const jobs[PO_LANES],
                             const po_frame *frame, po_walk *walk)
{
    PO_GLOBAL const uint16_t *steps[PO_LANES];
    uint32_t faces[PO_LANES];
    int32_t counts[PO_LANES], longest = 0, border_blocks = 0;
    PO_EACH_LANE (i) {
        const po_shape_ref a = jobs[i]->a, b = jobs[i]->b;
        counts[i] = po_cache_of(jobs[i])->head.header.vertex_count;
        if (!(validation->good >> i & 1) || !po_curve_fits(a, b, counts[i])) {
            validation->good &= ~(1 << i);
            counts[i] = 0;
        }
        steps[i] = po_cache_of(jobs[i])->body.halves + (counts[i] ? po_first_step(a, b) : 0);
        faces[i] = 0;
        longest = po_max_int(longest, counts[i]);
        border_blocks = po_max_int(border_blocks, po_max_int(a->border_blocks, b->border_blocks));
    }
    for (int32_t first = 0; first < longest; first += PO_VERTEX_RUN) {
        const int32_t count = po_run_length(longest - first);
        po_step_rows rows[PO_VERTEX_RUN];
        for (po_index i = 0; i < PO_LANES; ++i) {
            uint32_t on = faces[i];
            for (int32_t k = 0; k < count; ++k)
                po_resolve_step(first + k < counts[i] ? steps[i][first + k] : PO_STEP_UNCOUNTED, jobs[i]->a,
                                jobs[i]->b, &on, i, &rows[k]);
            faces[i] = on;
        }
        for (int32_t k = 0; k < count; ++k)
            po_take_step(validation, frame, &rows[k], border_blocks, walk);
    }
}

/* The first vertex from `from` on whose bit is set, or `count` if there is none. */
PO_INLINE int32_t po_next_inside(PO_GLOBAL const uint64_t *bits, int32_t from, int32_t count)
{
    for (; from < count; from = (from | 63) + 1) {
        const uint64_t rest = bits[from >> 6] >> (from & 63);
        if (rest)
            return po_min_int(from + PO_LOWEST_BIT(rest), count);
    }
    return count;
}

/* Checks one body's vertices that are inside the other, and adds their stars to its cone. Those in the
 * other's inscribed ball need no scan. */
PO_INLINE po_rows po_add_stars(po_validation *validation, const po_job *const jobs[PO_LANES],
                               const po_pairs *pairs, int body, po_rows sum)
{
    const po_shape_ref *own = body ? pairs->b : pairs->a;
    const po_transform *to_other = body ? &validation->b_to_a : &pairs->frame.a_to_b;
    const po_shape_ref *other = body ? pairs->a : pairs->b;
    const po_real tolerance = body ? validation->tolerance_in_a : po_tolerance(&pairs->frame);
    const po_rows ball = po_gather_inscribed_balls(other);
    int32_t vertices[PO_LANES];
    PO_EACH_LANE (i)
        vertices[i] = -1;
    for (int lanes = validation->good;;) {
        PO_EACH_LANE_OF (i, lanes) {
            PO_GLOBAL const uint64_t *bits =
                po_cache_of(jobs[i])->body.words + (body ? po_inside_words(pairs->a[i]) : 0);
            vertices[i] = po_next_inside(bits, vertices[i] + 1, own[i]->vertices.count);
            lanes &= ~((vertices[i] == own[i]->vertices.count) << i);
        }
        if (!lanes)
            return sum;
        PO_GLOBAL const po_row *stars[PO_LANES];
        int32_t indices[PO_LANES];
        PO_EACH_LANE (i) {
            indices[i] = vertices[i] & -(lanes >> i & 1);
            stars[i] = PO_SHAPE_ARRAY(po_row, own[i], own[i]->stars) + indices[i];
        }
        const po_rows star = po_gather_rows(stars);
        sum.v = po_add(sum.v, po_select_vec(po_mask_of(lanes), star.v, po_vec_splat(0, 0, 0)));
        sum.w += po_keep(po_mask_of(lanes), star.w);
        const po_vec point = po_transform_point(to_other, po_gather_vertices(own, indices).v);
        const int in_ball = po_bits(po_length(po_sub(point, ball.v)) < ball.w - 2 * tolerance);
        PO_EACH_LANE_OF (i, lanes & ~in_ball)
            validation->good &=
                ~((po_height_above(other[i], po_lane_of(point, i)) >= -PO_LANE(tolerance, i)) << i);
    }
}

/* Returns the lanes whose cached curve is the true one, with their sums. A flush lane fails, since the sums
 * cannot weigh a plane that the bodies share. */
PO_NOINLINE int po_validate_curve(const po_job *const jobs[PO_LANES], const po_pairs *pairs, po_sums *sums)
{
    const po_frame *frame = &pairs->frame;
    po_validation validation;
    const po_vec zero = po_vec_splat(0, 0, 0);
    const po_walker start = {zero, zero, {zero, zero.x}};
    po_walk walk;
    walk.on[PO_FROM_A] = walk.on[PO_FROM_B] = start;
    walk.area = walk.moment = zero;
    po_begin_validation(&validation, jobs, frame, false);
    po_walk_curve(&validation, jobs, frame, &walk);
    const po_rows of_a = po_add_stars(&validation, jobs, pairs, PO_FROM_A, walk.on[PO_FROM_A].cone),
                  of_b = po_add_stars(&validation, jobs, pairs, PO_FROM_B, walk.on[PO_FROM_B].cone);
    /* A's cone is in its own coordinates: volumes scale by the cube, and moments move with its origin. */
    const po_real cube = frame->ratio * frame->ratio * frame->ratio;
    const po_vec moved =
        po_add_scaled(po_multiply(&frame->a_to_b.rotation, of_a.v), 4 * of_a.w, frame->a_to_b.offset);
    /* The surface and the box are stand-ins for po_features_of's test for an enclosed body. */
    const po_totals total = {po_fma(cube, of_a.w, of_b.w), 16 * frame->radius * frame->radius,
                             po_add_scaled(of_b.v, cube, moved), walk.area, walk.moment};
    sums->total = total;
    sums->low = sums->apex;
    sums->high = po_vec_of(frame->radius, sums->apex.y, sums->apex.z);
    return validation.good & ~validation.flush & po_bits(po_is_large(total.volume / 6, frame->radius));
}

#endif
