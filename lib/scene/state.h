/* What a scene keeps, and the stages of its step, in their order.
 *
 * Each finite body has a proxy: its bounds, grown by a skin. While it stays inside, the pairs that were found
 * for it hold, as in a Verlet list; when it leaves, it alone is searched for again. Each pair whose proxies
 * meet is either
 * - idle: known to be apart, and left alone until the bodies' motion may have used its gap up; or
 * - active: in contact or about to be, and computed at every step.
 *
 * Everything about a body is stored under its index in the host's arrays.
 *
 * A step that fails puts the active pairs back as they were, and makes the next one restart: find all pairs
 * anew. So only those, the ids, the centres and the cell need to outlast a failure. */
#ifndef PO_SCENE_STATE_H
#define PO_SCENE_STATE_H

#include "backend.h"
#include "cell.h"
#include "cpu/motion.h"
#include "index_table.h"
#include "resident_set.h"
#include "shapes.h"
#include "slots.h"
#include "spatial/bvh.h"

/* A body's flags at one step, beside its shape's kind and those of cpu/motion.h. */
enum {
    PO_TILTED = 32,  /* A half-space whose normal has changed. */
    PO_RESHAPED = 64 /* It has another shape, so its caches are void too. Implies PO_RENEWED. */
};

/* A pair's mark at one step. */
enum {
    PO_RECALLED = 1, /* A body of it is searched for, and it is dropped unless that finds it. */
    PO_MEETS = 2,    /* An idle pair that may no longer be apart. */
    PO_DROPPED = 4
};

/* All that the scan of idle pairs reads of a body. */
typedef struct po_ball {
    po_vec centre; /* Of a half-space, its position. */
    double travel; /* A running bound on how far its surface has moved, relative to that centre. */
} po_ball;

/* The rest of what each step reads and writes of a body. */
typedef struct po_track {
    po_quaternion rotation; /* The last step's, and its inverse square length. */
    double per_square;
    double radius;
    po_vec anchor;    /* Its centre at the last search, in the reference cell but not wrapped. */
    double allowance; /* It is in its proxy while its distance from there plus po_bulk() is at most this. */
    double clearance; /* At most its distance from the half-spaces with which it has no pair. */
    uint32_t serial, group;
} po_track;

#define PO_IS_DOUBLE_AT(type, member, index) (offsetof(type, member) == (index) * sizeof(double))

_Static_assert(PO_IS_DOUBLE_AT(po_scene_shape, radius, PO_SHAPE_RADIUS) &&
                   PO_IS_DOUBLE_AT(po_scene_shape, lever, PO_SHAPE_LEVER) &&
                   PO_IS_DOUBLE_AT(po_scene_shape, extent, PO_SHAPE_LEVER + 1) &&
                   PO_IS_DOUBLE_AT(po_track, per_square, PO_TRACK_PER_SQUARE) &&
                   PO_IS_DOUBLE_AT(po_track, anchor, PO_TRACK_ANCHOR) &&
                   PO_IS_DOUBLE_AT(po_track, clearance, PO_TRACK_CLEARANCE) &&
                   sizeof(po_ball) == sizeof(po_row),
               "the kernels read these as plain doubles");

/* In the reference cell. */
typedef struct po_proxy {
    po_vec centre; /* The track's anchor, less `wrap` edges. */
    double reach;  /* The radius, with the skin. */
    int32_t wrap[3];
    bool slender;       /* Then it is also within its po_proxy_box. */
    uint8_t neighbours; /* As many as the last search saw, */
    uint8_t effort;     /* and how many times the usual number of leaves it tried for each. */
    uint8_t tree;
    uint32_t leaf; /* Its node in that tree, or PO_NONE. */
    uint32_t searched_at;
    double skin;
} po_proxy;

/* A slender proxy's oriented box, about its centre. Kept apart, so that other proxies fill one cache line. */
typedef struct po_proxy_box {
    po_quaternion frame;
    po_vec half;
} po_proxy_box;

typedef PO_ARRAY(uint8_t) po_bytes;
typedef PO_ARRAY(po_ball) po_balls;

typedef struct po_idle_set {
    PO_ARRAY(po_idle_pair) pairs;
    po_bytes marks;
    size_t count;
} po_idle_set;

/* The active pairs of convex bodies, or those with a compound. */
typedef struct po_active_set {
    PO_ARRAY(po_pair_key) keys;
    po_bytes marks;
    size_t count, kept;       /* The first `kept` are the last good step's. */
    PO_ARRAY(uint32_t) edits; /* This step's, as in po_resident_step, and the keys that they replaced. */
    PO_ARRAY(po_pair_key) replaced;
    atomic_size_t edit_count;
    PO_ARRAY(po_slot_move) moves; /* Those that closed the last step's gaps. */
    size_t move_count;
} po_active_set;

enum { PO_CONVEX_SET, PO_COMPOUND_SET, PO_ACTIVE_SETS };

typedef struct po_compound_slot {
    po_compound_pair pair;
    int32_t first_entry, last_entry; /* Where its contacts start in the list, and did in the one before. */
    double clearance;                /* Once it has ended. */
} po_compound_slot;

typedef struct po_tree {
    po_bvh bvh; /* A leaf's item is a body, or -1 once that has left. */
    PO_ARRAY(int32_t) parents;
    double wear; /* How far its leaves have moved, in their own sizes. */
} po_tree;

enum { PO_TREES = 10 };

/* The BVHs over the proxies. */
typedef struct po_forest {
    po_tree trees[PO_TREES];
    PO_ARRAY(uint32_t) members; /* While a tree is built. */
    double low[3], high[3];     /* All proxies lie within these fractional coordinates. */
} po_forest;

/* The new pairs that one task of the search has found. */
typedef struct po_finds {
    po_idle_set set;
    po_status status;
} po_finds;

enum { PO_SEARCH_TASKS = 256 };

typedef struct po_list_storage {
    PO_ARRAY(po_pair) pairs;
    PO_ARRAY(po_contact) contacts;
    PO_ARRAY(int32_t) previous;
    PO_ARRAY(double) group_volumes;
    PO_ARRAY(po_vec) shifts;
    /* From calloc(), and zero but for the last list's compounds: pages that are only read take no memory. */
    struct {
        po_pair *items;
        size_t capacity, first_set, end_set;
    } parts;
} po_list_storage;

struct po_scene {
    po_backend *backend, *own_backend;
    po_resident *resident;
    const po_kernels *kernels;
    uint64_t flags;
    size_t memory_limit;
    po_slots shapes; /* Of po_scene_shape. */
    uint32_t last_serial;

    /* The last good step. */
    uint32_t step_number;
    size_t body_count;
    bool had_ids, had_cell;
    PO_ARRAY(uint64_t) ids;
    po_balls last_balls;
    po_cell last_cell;
    bool stale; /* A step has failed since: the bodies' records and all caches are void. */
    size_t bad_body;

    /* Bodies. */
    po_balls balls;
    PO_ARRAY(po_track) tracks, moved_tracks;
    PO_ARRAY(po_proxy) proxies, moved_proxies;
    PO_ARRAY(po_proxy_box) boxes, moved_boxes;
    PO_ARRAY(uint32_t) backend_shapes, old_index, new_index, searched, planes;
    po_bytes body_flags;
    size_t searched_count, plane_count;

    /* The search. */
    po_cell reference;
    double typical_size, max_strain;
    po_forest forest;
    po_index_table table;
    po_finds finds[PO_SEARCH_TASKS];

    /* Pairs. */
    po_idle_set idle;
    po_active_set active[PO_ACTIVE_SETS];
    PO_ARRAY(po_compound_slot) compound_slots;
    size_t compound_slot_count; /* Those in use, and the spare ones after them. */
    po_list_storage storage;
    po_contact_list list;
};

/* One call. */
typedef struct po_step {
    po_scene *scene;
    po_bodies bodies;
    size_t threads;
    po_cell cell;
    po_matrix strain; /* M - I of cell.h, and its norm. */
    double strain_norm;
    bool restart;           /* Nothing is known but the active pairs. */
    bool new_cell;          /* Its edges are not the last step's. */
    bool new_ids;           /* Nor are the ids. */
    bool renumbered;        /* A body is gone or has another index: then old_index and new_index say how. */
    _Atomic uint64_t fault; /* The lowest bad body, over its status in the low byte; or all ones. */
    atomic_size_t recalled; /* How many pairs. */
} po_step;

/* identity.c: finds out who is who, and moves the bodies' records to their new indices. */
po_status po_match_bodies(po_step *step);
/* At the end of a good step. */
void po_keep_ids(const po_step *step);

/* bodies.c: checks the poses, updates the balls and tracks, and flags and lists the bodies to search for. */
po_status po_track_bodies(po_step *step);

/* proxies.c: gives those bodies new proxies. */
po_status po_renew_proxies(po_step *step);
/* forest.c: puts them in the trees. */
po_status po_update_forest(po_step *step);
void po_release_forest(po_forest *forest);

/* idle.c: marks the idle pairs that are recalled, or may meet. */
po_status po_scan_idle(po_step *step);
/* active.c: marks the active pairs that are recalled, and brings their keys up to date. */
po_status po_scan_active(po_step *step);
/* search.c: finds the pairs of the listed bodies. It clears the marks of known ones, and adds the others. */
po_status po_search(po_step *step);
/* idle.c: acts on the marks that are left. */
po_status po_settle_idle(po_step *step);
/* active.c: vacates the slots that are still recalled. */
po_status po_settle_active(po_step *step);

/* list.c: computes the active pairs, and makes the list. Once it has begun to close gaps it cannot fail. */
po_status po_make_list(po_step *step);

/* active.c: appends a pair to the set that its bodies belong in. */
bool po_activate(po_scene *scene, const po_pair_key *key);
/* Makes room for po_close_gaps(), once the marks say which pairs have ended; adds their number to `ended`. */
bool po_prepare_moves(po_active_set *set, size_t *ended);
/* Makes those idle, for which there must be room, and fills their slots from the end. */
void po_close_gaps(po_scene *scene, po_active_set *set);
void po_undo_active(po_active_set *set);

static inline void po_for(const po_step *step, size_t count, size_t grain, po_loop_body *body, void *context)
{
    po_parallel_for(&step->scene->backend->pool, step->threads, count, grain, body, context);
}

static inline void po_blame(po_step *step, size_t body, po_status status)
{
    const uint64_t fault = (uint64_t)body << 8 | (uint64_t)status;
    uint64_t held = atomic_load(&step->fault);
    while (fault < held && !atomic_compare_exchange_weak(&step->fault, &held, fault))
        continue;
}

static inline po_status po_fault_status(po_step *step)
{
    const uint64_t fault = atomic_load(&step->fault);
    return fault == UINT64_MAX ? PO_OK : (po_status)(fault & 0xff);
}

/* For a body whose index is known to be valid. */
static inline const po_scene_shape *po_shape_of_body(const po_step *step, size_t body)
{
    return (const po_scene_shape *)step->scene->shapes.items + step->bodies.shapes[body];
}

/* Of its ball. The pose is likelier to be in the processor's cache than the track. */
static inline double po_radius_of_body(const po_step *step, size_t body)
{
    return step->bodies.poses[body].scale * po_shape_of_body(step, body)->radius;
}

/* A body's index at the last good step, or PO_NONE. */
static inline uint32_t po_old_index(const po_step *step, size_t body)
{
    if (step->renumbered)
        return step->scene->old_index.items[body];
    return body < step->scene->body_count ? (uint32_t)body : PO_NONE;
}

/* Writes an entry's bodies and shift. */
static inline void po_write_entry(const po_step *step, size_t entry, const po_pair_key *key)
{
    const po_list_storage *list = &step->scene->storage;
    list->pairs.items[entry] = (po_pair){key->a, key->b};
    if (step->bodies.cell)
        list->shifts.items[entry] = po_lattice_vector(step->cell.edges, key->image);
}

/* What must fit a track's allowance, beside the drift of its centre. A ball does not mind turning. */
static inline double po_bulk(const po_step *step, double radius, bool slender, const po_ball *ball)
{
    return radius * (1 + step->strain_norm) + (slender ? ball->travel : 0);
}

static inline po_vec po_in_reference(const po_step *step, po_vec point)
{
    return po_add(point, po_multiply(&step->strain, point));
}

static inline po_vec po_plane_normal(po_quaternion rotation)
{
    const po_matrix matrix = po_rotation(rotation, 1);
    return po_half_space_normal(&matrix);
}

/* Whether a search will find the pair of bodies with these flags between them, if it is still near. */
static inline bool po_is_recalled(unsigned flags)
{
    return flags & PO_SEARCHED || (flags & PO_NEAR_PLANE && flags & PO_IS_HALF_SPACE);
}

/* The first index from `first` on whose byte has any of these bits, or `end`. */
static inline size_t po_next_with(const uint8_t *bytes, unsigned bits, size_t first, size_t end)
{
    for (uint64_t eight; first + 8 <= end; first += 8) {
        memcpy(&eight, bytes + first, 8);
        if (eight & bits * UINT64_C(0x0101010101010101))
            break;
    }
    while (first < end && !(bytes[first] & bits))
        ++first;
    return first;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared. */
#define PO_EACH_WITH(i, bytes, bits, first, end)                                                             \
    for (size_t i = po_next_with(bytes, bits, first, end); i < (end);                                        \
         i = po_next_with(bytes, bits, i + 1, end))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
