/* The one pass over all bodies that every step makes. */
#include "proxies.h"

enum {
    BODIES_A_TASK = 512,
    /* A skin is tuned at each search. So that one that was grown for a flow shrinks at rest, each body's is
     * looked at once in so many steps. */
    REVIEW_PERIOD = 256,
    /* Once in so many steps, the bodies that have used EARLY_SHARE of their skins are searched for early.
     * Searches then come in bursts, which find the trees in the processor's cache. */
    BURST_PERIOD = 8
};

#define EARLY_SHARE 0.85

typedef struct body_pass {
    po_step *step;
    po_motion motion;
    atomic_bool planes_changed; /* A half-space is new, or in another group. */
} body_pass;

/* NULL for a wrong index. */
static inline const po_scene_shape *checked_shape(const po_step *step, size_t body)
{
    if (PO_UNLIKELY(step->bodies.shapes[body] >= step->scene->shapes.count))
        return NULL;
    const po_scene_shape *shape = po_shape_of_body(step, body);
    return shape->serial ? shape : NULL;
}

/* False unless the body is a half-space with a valid pose. Leaves the quaternion fit to be squared. */
static bool read_plane(const po_step *step, size_t index, po_body *body)
{
    const po_scene_shape *shape = checked_shape(step, index);
    const po_pose *pose = &step->bodies.poses[index];
    if (!shape || shape->kind != PO_IS_HALF_SPACE || po_pose_status(pose) != PO_OK)
        return false;
    *body = (po_body){po_vec_at(pose->position), {pose->rotation[0], po_vec_at(pose->rotation + 1)}, 1, 1};
    po_sanitize(body, true);
    return true;
}

/* Renumbers the list of half-spaces, and bounds their motion. A point's height n . (x - p) changes by
 * (n - n0) . (x - pivot) + n . (pivot - p) - n0 . (pivot - p0). */
static void follow_planes(body_pass *pass)
{
    const po_step *step = pass->step;
    po_scene *scene = step->scene;
    po_motion *motion = &pass->motion;
    const size_t count = step->restart ? 0 : scene->plane_count;
    scene->plane_count = 0;
    for (size_t k = 0; k < count; ++k) {
        const uint32_t old = scene->planes.items[k],
                       now = step->renumbered ? scene->new_index.items[old] : old;
        po_body body;
        if (now == PO_NONE || !read_plane(step, now, &body))
            continue;
        if (scene->plane_count == 0)
            po_put_vec(motion->pivot, body.position);
        scene->planes.items[scene->plane_count++] = now;
        const po_vec normal = po_plane_normal(body.rotation);
        const po_vec turn = po_sub(normal, po_plane_normal(scene->tracks.items[now].rotation)),
                     last = scene->last_balls.items[old].centre;
        const po_vec shift = po_sub(body.position, last), arm = po_sub(po_vec_at(motion->pivot), last);
        const double slide = fabs(po_dot(turn, arm) - po_dot(normal, shift)) +
                             PO_CENTRE_ROUNDING * (po_norm1(shift) + po_norm1(turn) * po_norm1(arm));
        motion->slide = po_max(motion->slide, slide);
        motion->tilt = po_max(motion->tilt, po_length(turn));
    }
    motion->has_planes = scene->plane_count > 0;
}

/* The flags of a half-space. */
PO_NOINLINE unsigned follow_plane(body_pass *pass, size_t index, bool is_same)
{
    po_body body;
    if (!is_same || !read_plane(pass->step, index, &body)) {
        atomic_store(&pass->planes_changed, true);
        return PO_RENEWED | PO_SEARCHED;
    }
    const po_vec last = po_plane_normal(pass->step->scene->tracks.items[index].rotation);
    return po_norm1(po_sub(po_plane_normal(body.rotation), last)) > 0 ? PO_TILTED : 0;
}

/* The flags of a half-space, or of a body that is not as it was. One without a past gets a track of zeros. */
PO_NOINLINE unsigned note_change(body_pass *pass, size_t i, const po_scene_shape *shape, uint32_t old,
                                 uint32_t group)
{
    const po_step *step = pass->step;
    po_track *track = &step->scene->tracks.items[i];
    const bool is_reshaped = old != PO_NONE && track->serial != shape->serial;
    const bool is_fresh = old == PO_NONE || step->restart, is_same = !is_fresh && !is_reshaped;
    unsigned flags = is_same ? PO_SEARCHED : PO_RENEWED | PO_SEARCHED;
    if (shape->kind == PO_IS_HALF_SPACE)
        flags = follow_plane(pass, i, is_same && track->group == group);
    if (is_fresh)
        step->scene->proxies.items[i] = (po_proxy){.leaf = PO_NONE};
    if (!is_same)
        *track = (po_track){.serial = shape->serial};
    track->group = group;
    return flags | (is_reshaped ? PO_RESHAPED : 0);
}

/* Gives the bodies the flags that do not depend on their motion, and lists them for the kernel, up to one
 * with a wrong shape. Returns a bit for each whose motion tells nothing. */
static uint64_t list_bodies(body_pass *pass, size_t first, int32_t count, po_moving_bodies *moving)
{
    static const po_row no_ball = {0, 0, 0, 0};
    const po_step *step = pass->step;
    const po_scene *scene = step->scene;
    uint64_t unfollowed = 0;
    for (moving->count = 0; moving->count < count; ++moving->count) {
        const size_t k = (size_t)moving->count, i = first + k;
        const po_scene_shape *shape = checked_shape(step, i);
        if (PO_UNLIKELY(!shape))
            break;
        const uint32_t old = scene->stale ? PO_NONE : po_old_index(step, i);
        const uint32_t group = step->bodies.groups ? step->bodies.groups[i] : 0;
        const po_track *track = &scene->tracks.items[i];
        unsigned flags = shape->kind;
        if (PO_UNLIKELY(old == PO_NONE || step->restart || flags == PO_IS_HALF_SPACE ||
                        track->serial != shape->serial || track->group != group)) {
            flags |= note_change(pass, i, shape, old, group);
            unfollowed |= (uint64_t)((flags & (PO_RENEWED | PO_IS_HALF_SPACE)) != 0) << k;
        }
        moving->shapes[k] = &shape->centre.x;
        moving->last_balls[k] = flags & PO_RENEWED ? &no_ball : (const po_row *)&scene->last_balls.items[old];
        moving->slender[k] = shape->slender;
        scene->backend_shapes.items[i] = shape->index;
        scene->body_flags.items[i] = (uint8_t)flags;
        __builtin_prefetch(&step->bodies.poses[i]);
        __builtin_prefetch(track + (i + PO_MOTION_BATCH < step->bodies.count ? PO_MOTION_BATCH : 0));
    }
    return unfollowed;
}

static void add_flags(uint8_t *flags, uint64_t bodies, unsigned added)
{
    for (; bodies; bodies &= bodies - 1)
        flags[PO_LOWEST_BIT(bodies)] |= (uint8_t)added;
}

/* False, with the body blamed, if one is invalid. */
static bool track_batch(body_pass *pass, size_t first, int32_t count)
{
    po_step *step = pass->step;
    const po_scene *scene = step->scene;
    po_moving_bodies moving;
    moving.poses = step->bodies.poses + first;
    moving.tracks = (double *)(scene->tracks.items + first);
    moving.track_size = sizeof(po_track) / sizeof(double);
    moving.balls = (po_row *)(scene->balls.items + first);
    const uint64_t unfollowed = list_bodies(pass, first, count, &moving);
    if (moving.count < count)
        po_blame(step, first + (size_t)moving.count, PO_ERROR_SHAPE_INDEX);
    if (moving.count == 0)
        return false;
    scene->kernels->follow_bodies(&pass->motion, &moving);
    for (uint64_t left = moving.unusual; left; left &= left - 1) {
        const size_t i = first + (size_t)PO_LOWEST_BIT(left);
        const po_status status = po_body_status(po_shape_of_body(step, i)->convex, &step->bodies.poses[i]);
        if (status != PO_OK) {
            po_blame(step, i, status);
            return false;
        }
    }
    uint8_t *flags = scene->body_flags.items + first;
    add_flags(flags, moving.renewed & ~unfollowed, PO_RENEWED | PO_SEARCHED);
    add_flags(flags, moving.searched & ~unfollowed, PO_SEARCHED);
    add_flags(flags, moving.near_plane & ~unfollowed, PO_NEAR_PLANE);
    for (uint64_t left = moving.renewed | unfollowed; left; left &= left - 1)
        scene->balls.items[first + (size_t)PO_LOWEST_BIT(left)].travel = 0;
    return moving.count == count;
}

static void track_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    while (
        first < end &&
        track_batch(context, first, end - first < PO_MOTION_BATCH ? (int32_t)(end - first) : PO_MOTION_BATCH))
        first += PO_MOTION_BATCH;
}

/* Lists the half-spaces anew. Any body may be near a new one. */
static bool list_planes(const po_step *step)
{
    po_scene *scene = step->scene;
    uint8_t *flags = scene->body_flags.items;
    scene->plane_count = 0;
    for (size_t i = 0; i < step->bodies.count; ++i) {
        if (!(flags[i] & PO_IS_HALF_SPACE))
            flags[i] |= PO_NEAR_PLANE;
        else if (PO_RESERVE(scene->planes, scene->plane_count + 1))
            scene->planes.items[scene->plane_count++] = (uint32_t)i;
        else
            return false;
    }
    return true;
}

static void list_searched(const po_step *step)
{
    po_scene *scene = step->scene;
    uint8_t *flags = scene->body_flags.items;
    const size_t count = step->bodies.count;
    const bool is_burst = scene->step_number % BURST_PERIOD == 0;
    for (size_t i = scene->step_number % REVIEW_PERIOD / BURST_PERIOD; is_burst && i < count;
         i += REVIEW_PERIOD / BURST_PERIOD)
        if (!(flags[i] & (PO_SEARCHED | PO_IS_HALF_SPACE)) && po_skin_is_too_thick(step, i))
            flags[i] |= PO_SEARCHED;
    scene->searched_count = 0;
    PO_EACH_WITH (i, flags, PO_SEARCHED | PO_NEAR_PLANE, 0, count)
        scene->searched.items[scene->searched_count++] = (uint32_t)i;
}

po_status po_track_bodies(po_step *step)
{
    body_pass pass = {.step = step,
                      .motion = {.strain_norm = step->strain_norm,
                                 .share = step->scene->step_number % BURST_PERIOD == 0 ? EARLY_SHARE : 1}};
    memcpy(pass.motion.strain, &step->strain, sizeof pass.motion.strain);
    follow_planes(&pass);
    po_for(step, step->bodies.count, BODIES_A_TASK, track_range, &pass);
    if (po_fault_status(step) != PO_OK)
        return po_fault_status(step);
    if (atomic_load(&pass.planes_changed) && !list_planes(step))
        return PO_ERROR_MEMORY;
    list_searched(step);
    return PO_OK;
}
