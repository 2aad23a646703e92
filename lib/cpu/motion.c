/* The kernels of motion.h, compiled for each instruction set. */
#define PO_PAIRS_IN_LANES

#include "motion.h"

#include "core/math/fours.h"

/* The axes of idle pairs are kept in single precision, so their length may be this much. */
#define AXIS_LENGTH (1 + 0x1p-20)

/* After so many radii, a travel starts again from 0: else it would swallow small steps. */
#define MAX_TRAVEL 1e5

/* Idle lanes repeat the last body, and write what it does. */
typedef struct lanes {
    const double *poses[PO_LANES], *shapes[PO_LANES], *last_balls[PO_LANES];
    double *tracks[PO_LANES], *balls[PO_LANES];
    int32_t slender[PO_LANES];
} lanes;

PO_INLINE po_vec splat_at(const double *xyz)
{
    return po_vec_splat(xyz[0], xyz[1], xyz[2]);
}

/* The lanes whose numbers are all safe to compute with, though the pose may still be out of range. */
PO_RARE int finite_lanes(const lanes *l)
{
    int finite = 0;
    for (int i = 0; i < PO_LANES; ++i) {
        const po_pose *pose = (const po_pose *)l->poses[i];
        finite |= (po_pose_status(pose) == PO_OK) << i;
    }
    return finite;
}

/* R c = c + 2 v x (v x c + w c) / |q|^2. */
PO_INLINE po_vec centre_of(const po_body *body, po_real per_square, po_vec own)
{
    const po_quaternion q = body->rotation;
    const po_vec turn = po_cross(q.v, po_add_scaled(po_cross(q.v, own), q.w, own));
    return po_add_scaled(body->position, body->size, po_add_scaled(own, per_square + per_square, turn));
}

/* A turn by t moves a point at distance r by 2 r sin(t / 2), and sin(t / 2) is the length of the vector part
 * of the relative unit quaternion. */
PO_INLINE po_real sine_of_turn(po_quaternion now, po_real per_square, po_rows last, po_real last_per_square)
{
    const po_quaternion before = {last.v.x, {last.v.y, last.v.z, last.w}};
    const po_vec turn = po_relative_rotation(now, before).v;
    return po_sqrt(po_dot(turn, turn) * per_square * last_per_square);
}

/* Whether the body has left its proxy. `bulk` is as po_bulk() gives it. */
PO_INLINE po_mask has_left(const po_motion *motion, const lanes *l, po_vec centre, po_real bulk)
{
    const po_rows anchor = po_gather_four((const double *const *)l->tracks, PO_TRACK_ANCHOR);
    if (motion->strain_norm > 0) {
        const po_matrix strain = {splat_at(motion->strain), splat_at(motion->strain + 3),
                                  splat_at(motion->strain + 6)};
        centre = po_add(centre, po_multiply(&strain, centre));
    }
    const po_vec drift = po_sub(centre, anchor.v);
    const po_real room = motion->share * (anchor.w - bulk);
    return (room < 0) | (po_dot(drift, drift) > room * room);
}

/* Takes a step's motion off each clearance, and returns the lanes that have none left. */
PO_INLINE int use_clearance(const po_motion *motion, const lanes *l, po_vec centre, po_vec last,
                            po_real growth)
{
    po_real clearance = po_norm1(po_sub(centre, last)) + growth + motion->slide +
                        motion->tilt * po_norm1(po_sub(centre, splat_at(motion->pivot)));
    PO_EACH_LANE (i)
        clearance[i] = l->tracks[i][PO_TRACK_CLEARANCE] - clearance[i];
    PO_EACH_LANE (i)
        l->tracks[i][PO_TRACK_CLEARANCE] = clearance[i];
    return po_bits(clearance <= 0);
}

PO_INLINE void follow_lanes(const po_motion *motion, const lanes *l, int32_t first, po_moving_bodies *bodies)
{
    const double *const *tracks = (const double *const *)l->tracks;
    const po_rows head = po_gather_four(l->poses, 0), tail = po_gather_four(l->poses, 4);
    po_body body = {head.v, {head.w, tail.v}, tail.w, tail.w};
    po_real lever, last_per_square, last_radius;
    po_gather(l->shapes, PO_SHAPE_LEVER, &lever, &body.radius);
    const int unusual = po_bits(po_not(po_is_ordinary(&body)));
    if (PO_UNLIKELY(unusual)) {
        po_sanitize(&body, po_mask_of(finite_lanes(l)));
        body.size = po_min(body.size, 2 * PO_MAX_RADIUS / body.radius); /* A half-space may have any scale. */
    }

    const po_quaternion q = body.rotation;
    const po_real per_square = 1 / po_dot_plus(q.v, q.v, q.w * q.w);
    const po_rows own = po_gather_four(l->shapes, 0), last = po_gather_four(l->last_balls, 0);
    const po_vec centre = centre_of(&body, per_square, own.v);
    po_gather(tracks, PO_TRACK_PER_SQUARE, &last_per_square, &last_radius);
    const po_real sine = sine_of_turn(q, per_square, po_gather_four(tracks, 0), last_per_square);
    const po_real radius = body.size * own.w;
    const po_real rounding =
        PO_CENTRE_ROUNDING * (po_norm1(body.position) + body.size * body.radius + last.w);
    const po_real growth = po_abs(radius - last_radius) + rounding;
    const po_real travel = last.w + AXIS_LENGTH * (2 * sine * body.size * lever + growth);
    const po_real bulk = radius * (1 + motion->strain_norm) + po_real_of(l->slender) * travel + rounding;

    bodies->unusual |= (uint64_t)unusual << first;
    bodies->renewed |= (uint64_t)po_bits(travel > MAX_TRAVEL * radius) << first;
    bodies->searched |= (uint64_t)po_bits(has_left(motion, l, centre, bulk)) << first;
    if (motion->has_planes)
        bodies->near_plane |= (uint64_t)use_clearance(motion, l, centre, last.v, growth) << first;
    po_scatter(l->tracks, 0, q.w, q.v.x);
    po_scatter(l->tracks, 2, q.v.y, q.v.z);
    po_scatter(l->tracks, PO_TRACK_PER_SQUARE, per_square, radius);
    po_scatter(l->balls, 0, centre.x, centre.y);
    po_scatter(l->balls, 2, centre.z, travel);
}

/* A word with its lowest `count` bits set, for a count from 1 to 64. */
PO_INLINE uint64_t lowest(int32_t count)
{
    return ~(uint64_t)0 >> (PO_MOTION_BATCH - count);
}

void PO_FOR_ISA(follow_bodies)(const po_motion *motion, po_moving_bodies *bodies)
{
    bodies->unusual = bodies->searched = bodies->near_plane = bodies->renewed = 0;
    for (int32_t first = 0; first < bodies->count; first += PO_LANES) {
        lanes l;
        PO_EACH_LANE (i) {
            const po_index k = po_min_int(first + i, bodies->count - 1);
            l.poses[i] = (const double *)&bodies->poses[k];
            l.shapes[i] = bodies->shapes[k];
            l.last_balls[i] = (const double *)bodies->last_balls[k];
            l.tracks[i] = bodies->tracks + (size_t)k * bodies->track_size;
            l.balls[i] = (double *)&bodies->balls[k];
            l.slender[i] = bodies->slender[k];
        }
        follow_lanes(motion, &l, first, bodies);
    }
    bodies->unusual &= lowest(bodies->count);
    bodies->searched &= lowest(bodies->count);
    bodies->near_plane &= lowest(bodies->count);
    bodies->renewed &= lowest(bodies->count);
}

PO_INLINE int due_lanes(const po_idle_pair *const pairs[PO_LANES], const po_row *balls, const double *change)
{
    const po_row *of_a[PO_LANES], *of_b[PO_LANES];
    po_single x = {0}, y = {0}, z = {0};
    po_real limit = po_splat(0);
    PO_EACH_LANE (i) {
        of_a[i] = &balls[pairs[i]->key.a];
        of_b[i] = &balls[pairs[i]->key.b];
        x[i] = pairs[i]->vector[0];
        y[i] = pairs[i]->vector[1];
        z[i] = pairs[i]->vector[2];
        limit[i] = pairs[i]->limit;
    }
    const po_rows a = po_gather_rows(of_a), b = po_gather_rows(of_b);
    po_vec offset = po_sub(b.v, a.v);
    for (po_index k = 0; change && k < 3; ++k) {
        int32_t counts[PO_LANES];
        PO_EACH_LANE (i)
            counts[i] = pairs[i]->key.image[k];
        offset = po_add_scaled(offset, po_real_of(counts), splat_at(change + 3 * k));
    }
    const po_vec vector = po_vec_of(po_double_of(x), po_double_of(y), po_double_of(z));
    return po_bits(po_dot(vector, offset) - (a.w + b.w) <= limit);
}

uint64_t PO_FOR_ISA(find_due_pairs)(const po_idle_pair *pairs, int32_t count, const po_row *balls,
                                    const double *change)
{
    const po_idle_pair *in_lanes[PO_LANES];
    uint64_t due = 0;
    int32_t first = 0;
    for (; first + PO_LANES <= count; first += PO_LANES) {
        PO_EACH_LANE (i)
            in_lanes[i] = pairs + first + i;
        due |= (uint64_t)due_lanes(in_lanes, balls, change) << first;
    }
    if (first < count) {
        PO_EACH_LANE (i)
            in_lanes[i] = pairs + po_min_int(first + i, count - 1);
        due |= (uint64_t)due_lanes(in_lanes, balls, change) << first;
    }
    return due & lowest(count);
}
