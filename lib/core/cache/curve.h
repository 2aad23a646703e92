/* Step 0 for an overlap too large to cache as triangles: validating a curve that curve_store.h wrote.
 *
 * The cache then holds the curve where the two surfaces intersect, with A's part of the overlap's surface
 * on its left, and the vertices of each body that are inside the other. They are checked as in surface.h.
 * By Stokes's theorem the area vector and the moment depend on the curve alone. Over its segments p q, and
 * about the origin,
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

/* The tetrahedra from `origin` to the segment p q and to each of two points: the first added, the second
 * taken away. */
PO_INLINE void po_add_wedge(po_totals *total, po_vec origin, po_vec p, po_vec q, po_vec plus, po_vec minus,
                            po_real weight)
{
    const po_vec across = po_scale(weight, po_cross(po_sub(p, origin), po_sub(q, origin)));
    const po_real added = po_dot(across, po_sub(plus, origin)), taken = po_dot(across, po_sub(minus, origin));
    total->volume += added - taken;
    total->centre = po_add_scaled(total->centre, added - taken, po_add(po_add(p, q), origin));
    total->centre = po_add_scaled(po_add_scaled(total->centre, added, plus), -taken, minus);
}

/* Where the walk along the curve stands, in the frame. */
typedef struct po_walk {
    po_shape_ref shapes[PO_LANES][3]; /* A, B, A: a body, and after it the other. */
    int32_t faces[PO_LANES][2];
    po_vec point, apex_a, apex_b; /* A face's apex is the foot of its body's origin. */
} po_walk;

/* From the last crossing to the next, over the current faces. */
PO_INLINE void po_add_segment(po_totals *total, const po_walk *walk, po_vec origin_a, po_vec point,
                              po_real weight)
{
    const po_vec across = po_scale(weight, po_cross(walk->point, point));
    po_add_wedge(total, origin_a, walk->point, point, walk->apex_a, origin_a, weight);
    po_add_wedge(total, po_vec_splat(0, 0, 0), walk->point, point, origin_a, walk->apex_b, weight);
    total->area = po_add(total->area, across);
    total->moment = po_add(total->moment, po_cross(po_add(walk->point, point), across));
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

/* Validates the next crossing, adds the segment up to it, and passes over its edge to the next face. */
PO_INLINE void po_take_step(po_validation *validation, const po_frame *frame, const uint32_t steps[PO_LANES],
                            po_walk *walk, po_totals *total)
{
    po_shape_ref own[PO_LANES], other[PO_LANES];
    po_vertex_run run;
    po_opponents opponents;
    int32_t beyond_faces[PO_LANES];
    int32_t bodies[PO_LANES], counted[PO_LANES];
    PO_EACH_LANE (i) {
        bodies[i] = (int32_t)(steps[i] / PO_STEP_FROM_B);
        own[i] = PO_EITHER(walk->shapes[i], bodies[i]);
        other[i] = PO_EITHER(walk->shapes[i] + 1, bodies[i]);
        PO_GLOBAL const po_half_edge *edge = po_clamped_half_edge(own[i], steps[i] % PO_STEP_UNCOUNTED);
        po_set_rows(&run, i, 0, own[i], (uint32_t)edge->from, (uint32_t)edge->to, other[i],
                    (uint32_t)walk->faces[i][!bodies[i]]);
        beyond_faces[i] = edge->neighbour;
        counted[i] = !(steps[i] & PO_STEP_UNCOUNTED);
    }
    const po_mask from_b = po_real_of(bodies) > 0;
    const po_real weight = po_real_of(counted);
    const po_transform to_other = po_to_other(&frame->a_to_b, &validation->b_to_a, from_b);
    po_oppose(&opponents, own, other);
    const po_vec from = po_gather_ends(&opponents, &run, 0, 0), to = po_gather_ends(&opponents, &run, 0, 1);
    const po_crossing c =
        po_find_crossing(from, to, po_pull_back(&to_other, po_gather_faces(&opponents, &run, 0)));
    run.points[0] = po_transform_point(&to_other, c.point);
    run.clearances[0] = po_end_clearance(&c);
    const po_vec point = po_select_vec(from_b, c.point, run.points[0]);
    const po_real tolerance = po_select(from_b, validation->tolerance_in_a, po_tolerance(frame));
    PO_EACH_LANE_OF (i, po_doubtful_lanes(validation, &run, 1, &opponents, run.clearances[0], tolerance) &
                            po_bits(weight > 0))
        po_examine_vertex(validation, &run, 0, i, other[i], PO_LANE(tolerance, i), true);
    po_add_segment(total, walk, frame->a_to_b.offset, point, weight);

    PO_GLOBAL const po_row *planes[PO_LANES];
    PO_EACH_LANE (i) {
        walk->faces[i][bodies[i]] = beyond_faces[i];
        planes[i] = po_planes_of(own[i]) + beyond_faces[i];
    }
    const po_rows beyond = po_gather_rows(planes);
    const po_vec own_apex = po_scale(beyond.w, beyond.v),
                 own_middle = po_scale(po_splat(0.5), po_add(from, to));
    const po_vec apex = po_select_vec(from_b, own_apex, po_transform_point(&frame->a_to_b, own_apex));
    /* The stars end at the middle of the edge. A's edge is inside ahead of the crossing, and B's behind. */
    po_add_wedge(total, po_select_vec(from_b, po_vec_splat(0, 0, 0), frame->a_to_b.offset), point,
                 po_select_vec(from_b, own_middle, po_transform_point(&frame->a_to_b, own_middle)),
                 po_select_vec(from_b, walk->apex_b, walk->apex_a), apex, po_select(from_b, -weight, weight));
    walk->point = point;
    walk->apex_a = po_select_vec(from_b, walk->apex_a, apex);
    walk->apex_b = po_select_vec(from_b, apex, walk->apex_b);
}

/* A lane that has run out takes uncounted steps. */
PO_INLINE void po_walk_curve(po_validation *validation, const po_job *const jobs[PO_LANES],
                             const po_frame *frame, po_totals *total)
{
    PO_GLOBAL const uint16_t *steps[PO_LANES];
    int32_t counts[PO_LANES], longest = 0;
    po_walk walk;
    PO_EACH_LANE (i) {
        const po_shape_ref a = jobs[i]->a, b = jobs[i]->b;
        counts[i] = po_cache_of(jobs[i])->head.header.vertex_count;
        if (!(validation->good >> i & 1) || !po_curve_fits(a, b, counts[i])) {
            validation->good &= ~(1 << i);
            counts[i] = 0;
        }
        steps[i] = po_cache_of(jobs[i])->body.halves + (counts[i] ? po_first_step(a, b) : 0);
        walk.shapes[i][0] = walk.shapes[i][2] = a;
        walk.shapes[i][1] = b;
        walk.faces[i][0] = walk.faces[i][1] = 0;
        longest = po_max_int(longest, counts[i]);
    }
    walk.point = walk.apex_a = walk.apex_b = po_vec_splat(0, 0, 0);
    for (int32_t k = 0; k < longest; ++k) {
        uint32_t step[PO_LANES];
        PO_EACH_LANE (i)
            step[i] = k < counts[i] ? steps[i][k] : PO_STEP_UNCOUNTED;
        po_take_step(validation, frame, step, &walk, total);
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

/* Checks one body's vertices that are inside the other, and returns the sum of their stars. */
PO_INLINE po_rows po_sum_stars(po_validation *validation, const po_job *const jobs[PO_LANES],
                               const po_pairs *pairs, int body)
{
    const po_shape_ref *own = body ? pairs->b : pairs->a;
    const po_transform *to_other = body ? &validation->b_to_a : &pairs->frame.a_to_b;
    po_rows sum = {po_vec_splat(0, 0, 0), po_splat(0)};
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
        po_real height = po_splat(-PO_HUGE);
        PO_EACH_LANE_OF (i, lanes)
            PO_LANE(height, i) = po_height_above(body ? pairs->a[i] : pairs->b[i], po_lane_of(point, i));
        validation->good &=
            po_bits(height < -(body ? validation->tolerance_in_a : po_tolerance(&pairs->frame)));
    }
}

/* Returns the lanes whose cached curve is the true one, with their sums. A flush lane fails, since the sums
 * cannot weigh a plane that the bodies share. */
PO_NOINLINE int po_validate_curve(const po_job *const jobs[PO_LANES], const po_pairs *pairs, po_sums *sums)
{
    const po_frame *frame = &pairs->frame;
    po_validation validation;
    po_totals total = sums->total;
    po_begin_validation(&validation, jobs, frame, false);
    po_walk_curve(&validation, jobs, frame, &total);
    const po_rows of_a = po_sum_stars(&validation, jobs, pairs, PO_FROM_A),
                  of_b = po_sum_stars(&validation, jobs, pairs, PO_FROM_B);
    const po_real cube = frame->ratio * frame->ratio * frame->ratio;
    const po_vec moved =
        po_add_scaled(po_multiply(&frame->a_to_b.rotation, of_a.v), 4 * of_a.w, frame->a_to_b.offset);
    /* A's stars are in its own coordinates: volumes scale by the cube, and moments move with its origin. */
    total.volume += po_fma(cube, of_a.w, of_b.w);
    total.centre = po_add_scaled(po_add(total.centre, of_b.v), cube, moved);
    /* Stand-ins for po_features_of's test for an enclosed body. */
    total.surface = 16 * frame->radius * frame->radius;
    sums->total = total;
    sums->low = sums->apex;
    sums->high = po_vec_of(frame->radius, sums->apex.y, sums->apex.z);
    return validation.good & ~validation.flush & po_bits(po_is_large(total.volume / 6, frame->radius));
}

#endif
