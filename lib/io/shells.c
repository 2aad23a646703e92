/* Triangles are paired across edges in the file's order: the first two at an edge, then the next two. Files
 * list their solids one after another, so this keeps apart those that share edges and faces. */
#include "shells.h"

#include "core/math/vector.h"
#include "forest.h"
#include "hash.h"
#include "spatial/aabb.h"

enum { NONE = -1 };

/* A shell is flat if its tetrahedra have less than this part of its diagonal cubed. */
#define FLAT_VOLUME 1e-12

typedef struct edge_slot {
    uint64_t key;     /* 0 if the slot is free. */
    int32_t first;    /* The first triangle at the edge. */
    int32_t unpaired; /* The triangle that waits for its neighbour, or NONE. */
} edge_slot;

typedef struct shell {
    po_aabb box;
    int32_t first, end;             /* Its range in the sorted order. */
    double volume, unsigned_volume; /* Six times, of the tetrahedra from its first vertex. */
    bool is_open, is_solid;
} shell;

typedef struct finder {
    const double *xyz;
    const uint32_t *triangles;
    int32_t count;
    edge_slot *slots;
    size_t slot_count;
    int32_t *parents; /* Union-find over triangles. A set's root is its first. */
    int32_t *sets;    /* For each triangle, its set's number as of the last sort_sets(). */
    int32_t *order;   /* The triangles, set by set. */
    shell *shells;
    int32_t shell_count;
} finder;

static po_vec corner_of(const finder *f, int32_t triangle, int corner)
{
    return po_vec_at(f->xyz + 3 * (size_t)f->triangles[3 * (size_t)triangle + corner]);
}

static edge_slot *slot_of(const finder *f, int32_t triangle, int side)
{
    const uint32_t *corners = f->triangles + 3 * (size_t)triangle;
    const uint64_t key = mix(hash_point(f->xyz + 3 * (size_t)corners[side]) +
                             hash_point(f->xyz + 3 * (size_t)corners[(side + 1) % 3])) |
                         1;
    size_t at = (size_t)(key >> 1) % f->slot_count;
    while (f->slots[at].key && f->slots[at].key != key)
        at = at + 1 < f->slot_count ? at + 1 : 0;
    if (!f->slots[at].key)
        f->slots[at] = (edge_slot){key, triangle, NONE};
    return &f->slots[at];
}

static void join(finder *f, int32_t one, int32_t other)
{
    const int32_t a = po_root(f->parents, one), b = po_root(f->parents, other);
    f->parents[a < b ? b : a] = a < b ? a : b;
}

static void pair_triangles(finder *f)
{
    for (int32_t t = 0; t < f->count; ++t) {
        f->parents[t] = t;
        for (int side = 0; side < 3; ++side) {
            edge_slot *slot = slot_of(f, t, side);
            if (slot->unpaired != NONE)
                join(f, t, slot->unpaired);
            slot->unpaired = slot->unpaired == NONE ? t : NONE;
        }
    }
}

/* Makes a shell of each set, and sorts the triangles by counting. */
static bool sort_sets(finder *f)
{
    f->shell_count = 0;
    for (int32_t t = 0; t < f->count; ++t)
        f->sets[t] = f->parents[t] == t ? f->shell_count++ : f->sets[po_root(f->parents, t)];
    free(f->shells);
    f->shells = calloc((size_t)f->shell_count + 1, sizeof *f->shells);
    if (!f->shells)
        return false;
    for (int32_t t = 0; t < f->count; ++t)
        ++f->shells[f->sets[t] + 1].first;
    for (int32_t s = 1; s < f->shell_count; ++s)
        f->shells[s].end = f->shells[s].first += f->shells[s - 1].first;
    for (int32_t t = 0; t < f->count; ++t)
        f->order[f->shells[f->sets[t]].end++] = t;
    return true;
}

static void measure_shells(finder *f)
{
    for (size_t i = 0; i < f->slot_count; ++i)
        if (f->slots[i].key && f->slots[i].unpaired != NONE)
            f->shells[f->sets[f->slots[i].unpaired]].is_open = true;
    for (shell *s = f->shells; s < f->shells + f->shell_count; ++s) {
        const po_vec apex = corner_of(f, f->order[s->first], 0);
        s->box = po_aabb_empty();
        for (int32_t i = s->first; i < s->end; ++i) {
            po_vec arms[3];
            for (int k = 0; k < 3; ++k) {
                const po_vec corner = corner_of(f, f->order[i], k);
                s->box = po_aabb_union(s->box, (po_aabb){corner, corner});
                arms[k] = po_sub(corner, apex);
            }
            const double volume = po_dot(arms[0], po_cross(arms[1], arms[2]));
            s->volume += volume;
            s->unsigned_volume += fabs(volume);
        }
        const double size = po_length(po_sub(s->box.high, s->box.low));
        s->is_solid = !s->is_open && s->unsigned_volume > FLAT_VOLUME * size * size * size;
    }
}

/* Whether a shell's triangles, seen from a point, fill more than a half of all directions. Half of a
 * triangle's solid angle is given by van Oosterom and Strackee (1983). */
static bool surrounds(const finder *f, const shell *s, po_vec point)
{
    const double pi = acos(-1);
    double half_angles = 0;
    for (int32_t i = s->first; i < s->end; ++i) {
        po_vec u[3];
        for (int k = 0; k < 3; ++k)
            u[k] = po_normalize(po_sub(corner_of(f, f->order[i], k), point));
        half_angles += atan2(po_dot(u[0], po_cross(u[1], u[2])),
                             1 + po_dot(u[0], u[1]) + po_dot(u[1], u[2]) + po_dot(u[2], u[0]));
    }
    return fabs(half_angles) > pi;
}

/* A cavity looks inward, and belongs to the smallest shell round it that looks outward. */
static void join_cavity(finder *f, const shell *cavity)
{
    const int32_t t = f->order[cavity->first];
    const po_vec point =
        po_scale(1.0 / 3, po_add(corner_of(f, t, 0), po_add(corner_of(f, t, 1), corner_of(f, t, 2))));
    const shell *best = NULL;
    for (const shell *s = f->shells; s < f->shells + f->shell_count; ++s)
        if (s->volume > -cavity->volume && s->is_solid && (!best || s->volume < best->volume) &&
            po_aabb_contains(&s->box, &cavity->box) && surrounds(f, s, point))
            best = s;
    if (best)
        join(f, t, f->order[best->first]);
}

/* What is no solid, such as a repeated triangle or a fin, stays with a shell that it shares an edge with. */
static void join_scraps(finder *f)
{
    for (int32_t t = 0; t < f->count; ++t)
        for (int side = 0; side < 3 && !f->shells[f->sets[t]].is_solid; ++side)
            join(f, t, slot_of(f, t, side)->first);
    for (const shell *s = f->shells; s < f->shells + f->shell_count; ++s)
        if (s->is_solid)
            f->shells[f->sets[po_root(f->parents, f->order[s->first])]].is_solid = true;
    int32_t rest = NONE;
    for (int32_t t = 0; t < f->count; ++t) {
        if (f->parents[t] != t || f->shells[f->sets[t]].is_solid)
            continue;
        rest = rest == NONE ? t : rest;
        join(f, rest, t);
    }
}

static bool sort_by_solids(finder *f, po_list *triangles, po_list *ends)
{
    pair_triangles(f);
    if (!sort_sets(f))
        return false;
    if (f->shell_count == 1)
        return true;
    measure_shells(f);
    bool some_look_outward = false;
    for (const shell *s = f->shells; s < f->shells + f->shell_count; ++s)
        some_look_outward |= s->volume > 0;
    for (const shell *s = f->shells; some_look_outward && s < f->shells + f->shell_count; ++s)
        if (s->is_solid && s->volume < 0)
            join_cavity(f, s);
    join_scraps(f);
    po_list sorted = {.count = triangles->count};
    if (!sort_sets(f) || !po_list_reserve(&sorted, sorted.count, sizeof(uint32_t[3])))
        return false;
    for (size_t i = 0; i < triangles->count; ++i)
        memcpy((uint32_t *)sorted.items + 3 * i, f->triangles + 3 * (size_t)f->order[i], sizeof(uint32_t[3]));
    po_array_free(triangles->items);
    *triangles = sorted;
    for (const shell *s = f->shells; s < f->shells + f->shell_count; ++s) {
        size_t *end = po_list_add(ends, sizeof *end);
        if (!end)
            return false;
        *end = (size_t)s->end;
    }
    return true;
}

bool po_sort_by_shells(const double *xyz, po_list *triangles, po_list *ends)
{
    const size_t count = triangles->count;
    if (count == 0)
        return true;
    finder f = {.xyz = xyz,
                .triangles = triangles->items,
                .count = (int32_t)count,
                .slots = calloc(4 * count, sizeof(edge_slot)),
                .slot_count = 4 * count,
                .parents = calloc(3 * count, sizeof(int32_t))};
    bool good = f.slots && f.parents;
    if (good) {
        f.sets = f.parents + count;
        f.order = f.sets + count;
        good = sort_by_solids(&f, triangles, ends);
    }
    free(f.slots);
    free(f.parents);
    free(f.shells);
    return good;
}
