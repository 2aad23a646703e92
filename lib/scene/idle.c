/* Idle pairs: the scan that every step makes of them, and the screening of those that are due. The test of
 * po_idle_pair looks only at relative motion, so bodies that fall or flow together stay idle. */
#include "idle.h"

#include "compounds.h"

enum { PAIRS_A_TASK = 1024, FETCHED_AHEAD = 128 };

/* Bounds the error of a unit axis in single precision. */
#define AXIS_ERROR 0x1p-22

/* Balls that are this part of the smaller radius apart need no closer look. */
#define WIDE_GAP 0.1

/* An offset is stored up to this length, in single precision. What is lost comes off the gap. */
#define MAX_STORED 1e38

static inline po_vec vector_of(const po_idle_pair *pair)
{
    return po_vec_of(pair->vector[0], pair->vector[1], pair->vector[2]);
}

static inline bool has_axis(unsigned flags)
{
    return !(flags & (PO_IS_HALF_SPACE | PO_IS_COMPOUND));
}

static inline unsigned flags_of(const po_scene *scene, const po_pair_key *key)
{
    return scene->body_flags.items[key->a] | scene->body_flags.items[key->b];
}

static inline po_vec offset_of(const po_scene *scene, const po_pair_key *key, po_vec shift)
{
    return po_add(po_sub(scene->balls.items[key->b].centre, scene->balls.items[key->a].centre), shift);
}

void po_set_gap(const po_step *step, po_idle_pair *pair, po_vec axis, double gap)
{
    const po_scene *scene = step->scene;
    const po_pair_key *key = &pair->key;
    const po_ball *a = &scene->balls.items[key->a], *b = &scene->balls.items[key->b];
    const po_vec shift = po_lattice_vector(step->cell.edges, key->image),
                 offset = offset_of(scene, key, shift);
    const double travel = a->travel + b->travel;
    gap -= PO_CENTRE_ROUNDING * (po_norm1(a->centre) + po_norm1(b->centre) + po_norm1(shift) + travel);
    const bool by_axis = has_axis(flags_of(scene, key));
    const po_vec most = po_vec_of(MAX_STORED, MAX_STORED, MAX_STORED);
    const po_vec stored = by_axis ? axis : po_max_vec(po_min_vec(offset, most), po_negate(most));
    pair->vector[0] = (float)stored.x;
    pair->vector[1] = (float)stored.y;
    pair->vector[2] = (float)stored.z;
    if (by_axis) {
        gap -= AXIS_ERROR *
               (po_norm1(offset) + po_radius_of_body(step, key->a) + po_radius_of_body(step, key->b));
        const po_vec folded = po_sub(offset, po_lattice_vector(scene->reference.edges, key->image));
        pair->limit = po_dot(vector_of(pair), folded) - travel - gap;
    } else {
        pair->limit = po_norm1(po_sub(offset, vector_of(pair))) - travel - gap;
    }
}

void po_screen_flush(po_screen *screen)
{
    screen->step->scene->kernels->bound_gaps(screen->queries, screen->count);
    for (int32_t k = 0; k < screen->count; ++k) {
        const po_gap_query *query = &screen->queries[k];
        if (query->gap > 0)
            po_set_gap(screen->step, &screen->set->pairs.items[screen->indices[k]], po_vec_at(query->axis),
                       query->gap);
        else
            screen->set->marks.items[screen->indices[k]] |= PO_MEETS;
    }
    screen->count = 0;
}

double po_ball_gap(const po_step *step, const po_pair_key *key, po_vec offset)
{
    const po_scene *scene = step->scene;
    const po_track *a = &scene->tracks.items[key->a], *b = &scene->tracks.items[key->b];
    double distance;
    if (scene->body_flags.items[key->a] & PO_IS_HALF_SPACE)
        distance = po_dot(po_plane_normal(a->rotation), offset);
    else if (scene->body_flags.items[key->b] & PO_IS_HALF_SPACE)
        distance = -po_dot(po_plane_normal(b->rotation), offset);
    else
        distance = po_length(offset);
    const double rounding =
        po_norm1(scene->balls.items[key->a].centre) + po_norm1(scene->balls.items[key->b].centre);
    return distance - po_radius_of_body(step, key->a) - po_radius_of_body(step, key->b) -
           PO_CENTRE_ROUNDING * rounding;
}

void po_screen_pair(po_screen *screen, size_t index)
{
    const po_step *step = screen->step;
    const po_scene *scene = step->scene;
    po_idle_pair *pair = &screen->set->pairs.items[index];
    const po_pair_key *key = &pair->key;
    const unsigned flags = flags_of(scene, key);
    const po_vec shift = po_lattice_vector(step->cell.edges, key->image),
                 offset = offset_of(scene, key, shift);
    double gap = po_ball_gap(step, key, offset);
    if (gap <= 0 && flags & PO_IS_COMPOUND)
        gap = po_compound_gap(step, key, offset);
    const double smaller = po_min(po_radius_of_body(step, key->a), po_radius_of_body(step, key->b));
    const po_scene_shape *a = po_shape_of_body(step, key->a), *b = po_shape_of_body(step, key->b);
    const bool are_balls = a->lever == 0 && b->lever == 0; /* Or a ball and a half-space. */
    if (gap > (has_axis(flags) && !are_balls ? WIDE_GAP * smaller : 0)) {
        po_set_gap(step, pair, has_axis(flags) ? po_normalize(offset) : offset, gap);
        return;
    }
    if (are_balls || flags & PO_IS_COMPOUND) {
        screen->set->marks.items[index] |= PO_MEETS;
        return;
    }
    const int32_t k = screen->count++;
    const po_pose *poses = step->bodies.poses;
    po_gap_query *query = &screen->queries[k];
    query->job = po_job_of(a->convex, &poses[key->a], b->convex, &poses[key->b]);
    query->job.shift = screen->shifts[k];
    po_put_vec(screen->shifts[k], shift);
    po_put_vec(query->axis, has_axis(flags) ? vector_of(pair) : po_vec_of(0, 0, 1));
    screen->indices[k] = index;
    if (screen->count == PO_MAX_GAP_QUERIES)
        po_screen_flush(screen);
}

static bool offset_holds(const po_step *step, const po_idle_pair *pair)
{
    const po_ball *balls = step->scene->balls.items;
    const po_vec offset =
        offset_of(step->scene, &pair->key, po_lattice_vector(step->cell.edges, pair->key.image));
    const double travel = balls[pair->key.a].travel + balls[pair->key.b].travel;
    return -po_length(po_sub(offset, vector_of(pair))) - travel > pair->limit;
}

/* Gives the pairs their bodies' new indices. Those that have lost a body are dropped. */
static void renumber(const po_scene *scene, size_t first, size_t end)
{
    for (size_t i = first; i < end; ++i) {
        po_pair_key *key = &scene->idle.pairs.items[i].key;
        const uint32_t a = scene->new_index.items[key->a], b = scene->new_index.items[key->b];
        const bool lost = a == PO_NONE || b == PO_NONE;
        key->a = lost ? 0 : a;
        key->b = lost ? 0 : b;
        scene->idle.pairs.items[i].limit = lost ? INFINITY : scene->idle.pairs.items[i].limit;
    }
}

/* A bit for each pair that has a body with a flag. It also fetches their balls, and later pairs. */
static uint64_t flagged_pairs(const po_scene *scene, size_t first, int32_t count)
{
    const po_idle_pair *pairs = scene->idle.pairs.items + first;
    const uint8_t *flags = scene->body_flags.items;
    const po_ball *balls = scene->balls.items;
    const ptrdiff_t ahead = first + PO_MOTION_BATCH + FETCHED_AHEAD < scene->idle.count ? FETCHED_AHEAD : 0;
    uint64_t flagged = 0;
    for (const po_idle_pair *pair = pairs + count; pair > pairs;) {
        --pair;
        flagged = 2 * flagged + ((flags[pair->key.a] | flags[pair->key.b]) != 0);
        __builtin_prefetch(pair + ahead);
        __builtin_prefetch(&balls[pair->key.a]);
        __builtin_prefetch(&balls[pair->key.b]);
    }
    return flagged;
}

/* `is_due` is what the kernel found. Returns whether the pair is recalled. */
static bool attend_to(po_screen *screen, size_t index, bool is_due)
{
    const po_scene *scene = screen->step->scene;
    const po_idle_pair *pair = &scene->idle.pairs.items[index];
    const unsigned flags = flags_of(scene, &pair->key);
    if (flags & PO_RENEWED || pair->key.a == pair->key.b) {
        scene->idle.marks.items[index] = PO_DROPPED;
        return false;
    }
    const bool recalled = po_is_recalled(flags);
    scene->idle.marks.items[index] = recalled ? PO_RECALLED : 0;
    if (has_axis(flags) ? is_due : flags & PO_TILTED || !offset_holds(screen->step, pair))
        po_screen_pair(screen, index);
    return recalled;
}

static void scan_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    po_step *step = context;
    po_scene *scene = step->scene;
    po_vec change[3];
    for (int k = 0; k < 3; ++k)
        change[k] = po_sub(step->cell.edges[k], scene->reference.edges[k]);
    po_screen screen;
    po_screen_start(&screen, step, &scene->idle);
    size_t recalled = 0;
    memset(scene->idle.marks.items + first, 0, end - first);
    for (; first < end; first += PO_MOTION_BATCH) {
        const int32_t count = end - first < PO_MOTION_BATCH ? (int32_t)(end - first) : PO_MOTION_BATCH;
        if (step->renumbered)
            renumber(scene, first, first + (size_t)count);
        const uint64_t flagged = flagged_pairs(scene, first, count);
        const uint64_t due = scene->kernels->find_due_pairs(scene->idle.pairs.items + first, count,
                                                            (const po_row *)scene->balls.items,
                                                            step->strain_norm > 0 ? &change->x : NULL);
        for (uint64_t left = flagged | due; left; left &= left - 1)
            recalled += attend_to(&screen, first + PO_LOWEST_BIT(left), due >> PO_LOWEST_BIT(left) & 1);
    }
    po_screen_flush(&screen);
    atomic_fetch_add(&step->recalled, recalled);
}

po_status po_scan_idle(po_step *step)
{
    if (step->restart || step->bodies.count == 0)
        step->scene->idle.count = 0;
    po_for(step, step->scene->idle.count, PAIRS_A_TASK, scan_range, step);
    return PO_OK;
}

po_status po_settle_idle(po_step *step)
{
    po_scene *scene = step->scene;
    po_idle_set *set = &scene->idle;
    uint8_t *marks = set->marks.items;
    for (size_t i = 0; (i = po_next_with(marks, 0xff, i, set->count)) < set->count;) {
        if (marks[i] == PO_MEETS && !po_activate(scene, &set->pairs.items[i].key))
            return PO_ERROR_MEMORY;
        set->pairs.items[i] = set->pairs.items[--set->count];
        marks[i] = marks[set->count];
    }
    return PO_OK;
}
