/* From the user's poses to the frame that all geometry is done in, and back to the world.
 *
 * The frame is the coordinates of B's block, where the overlap lies within 1 of the origin whatever the
 * user's units. Positions are subtracted before anything else, so a pair far from the world's origin loses
 * no more digits. */
#ifndef PO_CORE_SHAPE_FRAME_H
#define PO_CORE_SHAPE_FRAME_H

#include "core/shape/job.h"
#include "core/shape/scan.h"

/* The numbers that geometry needs. Only po_real fields: a lane is copied out by stride. */
typedef struct po_frame {
    po_transform a_to_b; /* With the ratio of sizes in its matrix. */
    po_real ratio;       /* The length, in the frame, of 1 in A's block. */
    po_real radius;      /* Of the larger finite body. */
} po_frame;

/* A pair in each lane. */
typedef struct po_pairs {
    po_shape_ref a[PO_LANES], b[PO_LANES];
    po_frame frame;
    po_mask half_space; /* B is a half-space. Its origin is then put right under A's. */
} po_pairs;

typedef struct po_quaternion {
    po_real w;
    po_vec v;
} po_quaternion;

/* What takes a result back to the world. */
typedef struct po_world {
    po_matrix rotation; /* B's rotation. */
    po_vec position;    /* Of A, by the user's first body. */
    po_real unit;       /* The length of 1 in the frame. */
    po_real sign;       /* As the job's. */
    po_real sunk;       /* How much deeper in a half-space A is than the frame says. */
    po_mask valid;
    po_quaternion relative; /* Of a_to_b, of any length. */
} po_world;

typedef struct po_body {
    po_vec position;
    po_quaternion rotation;
    po_real size; /* The length of 1 in the shape's block. */
    po_real radius;
} po_body;

PO_INLINE po_real po_tolerance(const po_frame *frame)
{
    return PO_TOLERANCE * frame->radius;
}

/* An axis is a direction from A to B in which A - B is bounded: only such a one can separate the bodies, or
 * be their normal. Finite bodies have all, and a search picks one. A half-space leaves just the way into it.
 */
PO_INLINE po_mask po_has_one_axis(const po_pairs *pairs)
{
    return pairs->half_space;
}

PO_INLINE po_vec po_default_axis(void)
{
    return po_vec_splat(0, 0, -1);
}

/* The direction if it is an axis, or else the pair's only one. */
PO_INLINE po_vec po_admit_axis(const po_pairs *pairs, po_vec direction)
{
    return po_select_vec(po_has_one_axis(pairs), po_default_axis(), direction);
}

/* The radius of a ball round one body's origin that holds the overlap. A half-space has A's size. */
PO_INLINE po_real po_overlap_reach(const po_frame *frame)
{
    return po_min(frame->ratio, po_splat(1));
}

/* From the doubles of a po_pose, and the first two of a shape. */
PO_INLINE po_body po_gather_body(PO_GLOBAL const double *const poses[PO_LANES],
                                 PO_GLOBAL const double *const shapes[PO_LANES])
{
    const po_rows head = po_gather_four(poses, 0), tail = po_gather_four(poses, 4);
    po_body body = {head.v, {head.w, tail.v}, tail.w, tail.w};
    po_real unit;
    po_gather(shapes, 0, &unit, &body.radius);
    body.size *= unit;
    return body;
}

/* True for nearly all valid bodies, and for no invalid one: sums carry a NaN where a maximum might not. */
PO_INLINE po_mask po_is_ordinary(const po_body *body)
{
    const po_real eighth = po_splat(0.125), radius = body->size * body->radius;
    const po_real length =
        po_fma(eighth, po_abs(body->rotation.w), po_norm1(po_scale(eighth, body->rotation.v)));
    return (length > 1 / PO_LARGE) & (length < PO_LARGE) & (radius >= PO_MIN_RADIUS) &
           (radius <= PO_MAX_RADIUS) & (po_norm1(body->position) <= PO_MAX_POSITION);
}

/* Makes invalid lanes harmless, and brings an extreme quaternion near unit length. Any that po_is_ordinary
 * accepts stays as it is, so that a lane's result does not depend on its neighbours. */
PO_INLINE void po_sanitize(po_body *body, po_mask valid)
{
    const po_vec zero = po_vec_splat(0, 0, 0), v = po_select_vec(valid, body->rotation.v, zero);
    const po_real one = po_splat(1), w = po_select(valid, body->rotation.w, one);
    const po_real longest = po_max(po_abs(w), po_norm_inf(v));
    const po_real divisor =
        po_select((longest < 1 / (16 * PO_LARGE)) | (longest > 16 * PO_LARGE), longest, one);
    body->rotation.w = w / divisor;
    body->rotation.v = po_vec_of(v.x / divisor, v.y / divisor, v.z / divisor);
    body->position = po_select_vec(valid, body->position, zero);
    body->size = po_select(valid, body->size, one);
}

/* The rotation of a quaternion (w, v) of any length, times `size`:
 *     size (I + 2 (v v^T - |v|^2 I + w [v]x) / (w^2 + |v|^2)). */
PO_INLINE po_matrix po_rotation(po_quaternion q, po_real size)
{
    const po_vec v = q.v, k = po_scale((size + size) / po_dot_plus(v, v, q.w * q.w), v),
                 wk = po_scale(q.w, k);
    const po_real less_xx = po_fma(-k.x, v.x, size), less_yy = po_fma(-k.y, v.y, size);
    const po_matrix m = {{po_fma(-k.z, v.z, less_yy), po_fma(k.x, v.y, -wk.z), po_fma(k.z, v.x, wk.y)},
                         {po_fma(k.x, v.y, wk.z), po_fma(-k.z, v.z, less_xx), po_fma(k.y, v.z, -wk.x)},
                         {po_fma(k.z, v.x, -wk.y), po_fma(k.y, v.z, wk.x), po_fma(-k.y, v.y, less_xx)}};
    return m;
}

/* conj(b) a: the rotation from A's axes to B's. */
PO_INLINE po_quaternion po_relative_rotation(po_quaternion a, po_quaternion b)
{
    const po_quaternion q = {po_dot_plus(a.v, b.v, a.w * b.w),
                             po_add_scaled(po_add_scaled(po_cross(a.v, b.v), b.w, a.v), -a.w, b.v)};
    return q;
}

/* The rotated z axis. Parts of it that are mere rounding, as in cos(pi / 4) against sin(pi / 4), would
 * tilt the plane noticeably far away, so they go. */
PO_INLINE po_vec po_half_space_normal(const po_matrix *rotation)
{
    return po_vec_of(po_keep(po_abs(rotation->x.z) >= PO_ROTATION_ERROR, rotation->x.z),
                     po_keep(po_abs(rotation->y.z) >= PO_ROTATION_ERROR, rotation->y.z),
                     po_keep(po_abs(rotation->z.z) >= PO_ROTATION_ERROR, rotation->z.z));
}

/* A half-space is the same at any scale and anywhere along its surface, so its origin is put under A's.
 * A's radius is under 1, so beyond a height of 1.25 either way only the depth changes, and world->sunk
 * keeps that. */
PO_INLINE void po_recentre_half_space(po_pairs *pairs, po_world *world, po_vec offset)
{
    const po_real zero = po_splat(0);
    const po_vec up = po_half_space_normal(&world->rotation);
    const po_real height = po_dot(up, offset) / world->unit;
    const po_real near = po_min(po_max(height, po_splat(-1.25)), po_splat(1.25));
    pairs->frame.a_to_b.offset =
        po_select_vec(pairs->half_space, po_vec_of(zero, zero, near), pairs->frame.a_to_b.offset);
    world->sunk = po_select(pairs->half_space, near - height, zero);
}

/* Makes the frame. `offset` is from B to A, in the world. */
PO_INLINE void po_relate(po_body a, po_body b, po_vec offset, po_pairs *pairs, po_world *world)
{
    /* A body far below the tolerance may as well be a little larger, and one very far away a little nearer:
     * then no product of lengths overflows. */
    const po_real unit = po_max(b.size, PO_MIN_SIZE_RATIO * a.size), per_unit = 1 / unit;
    const po_real ratio = po_max(a.size * per_unit, po_splat(PO_MIN_SIZE_RATIO));
    const po_real shrink = po_min(per_unit, PO_LARGE / (po_norm_inf(offset) + PO_TINY));
    world->rotation = po_rotation(b.rotation, po_splat(1));
    world->unit = unit;
    world->sunk = po_splat(0);
    world->relative = po_relative_rotation(a.rotation, b.rotation);
    pairs->frame.a_to_b.rotation = po_rotation(world->relative, ratio);
    pairs->frame.a_to_b.offset = po_scale(shrink, po_multiply_transposed(&world->rotation, offset));
    pairs->frame.ratio = ratio;
    pairs->frame.radius = po_max(ratio * a.radius, b.radius);
    if (po_any(pairs->half_space))
        po_recentre_half_space(pairs, world, offset);
}

PO_INLINE po_vec po_gather_shifts(const po_job *const jobs[PO_LANES])
{
    po_vec shift = po_vec_splat(0, 0, 0);
    if (jobs[0]->shift) { /* All of a batch's pairs have one, or none. */
        PO_GLOBAL const double *from[PO_LANES];
        PO_EACH_LANE (i)
            from[i] = jobs[i]->shift;
        po_gather(from, 0, &shift.x, &shift.y);
        po_gather(from, 1, &shift.y, &shift.z);
    }
    return shift;
}

PO_RARE int po_valid_lanes(const po_job *const jobs[PO_LANES])
{
    int valid = 0;
    for (int i = 0; i < PO_LANES; ++i)
        valid |= (po_job_status(jobs[i]) == PO_OK) << i;
    return valid;
}

/* All of po_load_pairs but the frame. Returns the offset from B to A, in the world. */
PO_INLINE po_vec po_load_bodies(const po_job *const jobs[PO_LANES], po_pairs *pairs, po_world *world,
                                po_body *of_a, po_body *of_b)
{
    PO_GLOBAL const double *from[4][PO_LANES];
    po_real sign = po_splat(0);
    PO_EACH_LANE (i) {
        pairs->a[i] = jobs[i]->a;
        pairs->b[i] = jobs[i]->b;
        from[0][i] = (PO_GLOBAL const double *)jobs[i]->pose_a;
        from[1][i] = (PO_GLOBAL const double *)jobs[i]->a;
        from[2][i] = (PO_GLOBAL const double *)jobs[i]->pose_b;
        from[3][i] = (PO_GLOBAL const double *)jobs[i]->b;
        PO_LANE(sign, i) = jobs[i]->sign;
    }
    po_body a = po_gather_body(from[0], from[1]), b = po_gather_body(from[2], from[3]);
    po_vec shift = po_gather_shifts(jobs);
    pairs->half_space = b.radius == 0;
    po_mask valid = po_is_ordinary(&a) & (po_norm1(shift) <= PO_MAX_POSITION);
    /* A half-space has no radius to check, and takes A's size. */
    po_body checked = b;
    if (po_any(pairs->half_space)) {
        checked.radius = po_select(pairs->half_space, po_splat(1), b.radius);
        b.size = po_select(pairs->half_space, a.size, b.size);
    }
    valid &= po_is_ordinary(&checked);
    if (PO_UNLIKELY(po_any(po_not(valid)))) {
        valid = po_mask_of(po_valid_lanes(jobs));
        po_sanitize(&a, valid);
        po_sanitize(&b, valid);
        shift = po_select_vec(valid, shift, po_vec_splat(0, 0, 0));
    }
    world->valid = valid;
    world->sign = sign;
    world->position = po_add_scaled(a.position, po_max(-sign, po_splat(0)), shift);
    *of_a = a;
    *of_b = b;
    return po_add_scaled(po_sub(a.position, b.position), -sign, shift);
}

/* Each lane's frame, and the way back. An invalid lane gets a harmless pair, and is left out of
 * world->valid. */
PO_INLINE void po_load_pairs(const po_job *const jobs[PO_LANES], po_pairs *pairs, po_world *world)
{
    po_body a, b;
    const po_vec offset = po_load_bodies(jobs, pairs, world, &a, &b);
    po_relate(a, b, offset, pairs, world);
}

#if PO_LANES == 1
/* A pair that has its shapes, and no frame yet. */
PO_INLINE void po_set_shapes(const po_job *job, po_pairs *pair)
{
    pair->a[0] = job->a;
    pair->b[0] = job->b;
    pair->half_space = po_is_half_space(job->b);
}
#endif

/* The inverse of a_to_b. */
PO_INLINE po_transform po_b_to_a(const po_frame *frame)
{
    const po_real factor = 1 / (frame->ratio * frame->ratio);
    const po_matrix *m = &frame->a_to_b.rotation;
    po_transform back;
    back.rotation.x = po_scale(factor, po_vec_of(m->x.x, m->y.x, m->z.x));
    back.rotation.y = po_scale(factor, po_vec_of(m->x.y, m->y.y, m->z.y));
    back.rotation.z = po_scale(factor, po_vec_of(m->x.z, m->y.z, m->z.z));
    back.offset = po_negate(po_multiply(&back.rotation, frame->a_to_b.offset));
    return back;
}

/* From the frame to the coordinates of A's block. */
PO_INLINE po_vec po_point_in_a(const po_frame *frame, po_vec point)
{
    const po_vec turned =
        po_multiply_transposed(&frame->a_to_b.rotation, po_sub(point, frame->a_to_b.offset));
    return po_scale(1 / (frame->ratio * frame->ratio), turned);
}

/* Whether a point is in both bodies, within the tolerance. */
PO_STEP po_mask po_is_common_point(const po_pairs *pairs, po_vec point)
{
    const po_vec in_a = po_point_in_a(&pairs->frame, point);
    const po_real tolerance = po_tolerance(&pairs->frame), tolerance_in_a = tolerance / pairs->frame.ratio;
    po_real above_a = po_splat(0), above_b = above_a;
    PO_EACH_LANE (i) {
        PO_LANE(above_a, i) =
            po_sure_height_above(pairs->a[i], po_lane_of(in_a, i), PO_LANE(tolerance_in_a, i));
        PO_LANE(above_b, i) = po_sure_height_above(pairs->b[i], po_lane_of(point, i), PO_LANE(tolerance, i));
    }
    return po_max(above_a * pairs->frame.ratio, above_b) <= tolerance;
}

PO_INLINE po_vec po_point_in_world(const po_pairs *pairs, const po_world *world, po_vec point)
{
    const po_vec from_a = po_sub(point, pairs->frame.a_to_b.offset);
    return po_add_scaled(world->position, world->unit, po_multiply(&world->rotation, from_a));
}

#endif
