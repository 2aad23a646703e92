/* A BVH finds the neighbours, unless the boxes are crowded. Those of n wedges round one edge or vertex all
 * meet, though each wedge has few neighbours. Such a set is first divided by the plane of one of its faces,
 * as in a binary space partition: shapes that only touch that plane in an edge or vertex stay on their side.
 */
#include "neighbours.h"

#include "array.h"
#include "polygon.h"

enum {
    /* Pairs of boxes a shape. A lattice has 13, and a mesh of tetrahedra about 40. */
    SPARSE = 14,
    CROWDED = 48,
    SAMPLED_SHAPES = 48,
    TRIED_SHAPES = 6,
    TRIED_FACES = 8
};
enum { BELOW = 1, ABOVE = 2 };

/* A plane is of use if neither half has more than the first part of the shapes, and no more than the second
 * are in both. That is for a crowded set; a sparser one allows less. */
#define MAX_HALF 0.85
#define MAX_IN_BOTH 0.4

typedef struct search {
    po_shape *const *shapes;
    double margin;
    po_keys *pairs;
} search;

typedef struct cell {
    const search *search;
    int32_t *members; /* In increasing order. */
    size_t count;
    size_t pair_count, pair_limit;
} cell;

static const po_shape *member(const cell *c, size_t index)
{
    return c->search->shapes[c->members[index]];
}

static bool has_face_in(const po_shape *shape, po_rows plane, double margin)
{
    for (int32_t face = 0; face < shape->planes.count; ++face) {
        if (fabs(po_dot(po_plane_of(shape, face).v, plane.v)) < PO_ROUGHLY_PARALLEL)
            continue;
        double heights = 0;
        for (int32_t i = po_face_starts_of(shape)[face]; i < po_face_starts_of(shape)[face + 1]; ++i)
            heights += po_height(plane, po_vertex_of(shape, po_half_edges_of(shape)[i].from));
        if (fabs(heights) <= margin * po_edge_count_of(shape, face))
            return true;
    }
    return false;
}

/* BELOW, ABOVE or both. A shape with a face in the plane goes to both, to meet its neighbours beyond it. */
static int halves_of(const po_shape *shape, po_rows plane, double margin)
{
    const double bottom = po_bottom_over(shape, plane), top = po_top_over(shape, plane);
    const int halves = (bottom < -margin ? BELOW : 0) | (top > margin ? ABOVE : 0);
    const bool is_near = bottom <= 2 * margin && top >= -2 * margin;
    return halves == 0 || (is_near && has_face_in(shape, plane, 2 * margin)) ? BELOW | ABOVE : halves;
}

/* The share of the fuller half among every `stride`-th shape; 1 if too many are in both. */
static double imbalance(const cell *c, po_rows plane, size_t stride)
{
    double below = 0, above = 0, count = 0;
    for (size_t i = 0; i < c->count; i += stride) {
        const int halves = halves_of(member(c, i), plane, c->search->margin);
        below += halves != ABOVE;
        above += halves != BELOW;
        ++count;
    }
    const double crowding = (double)c->pair_count / (double)c->pair_limit;
    return below + above > (1 + MAX_IN_BOTH * crowding * crowding) * count ? 1 : po_max(below, above) / count;
}

static bool choose_plane(const cell *c, po_rows *best)
{
    double least = 1;
    for (size_t k = 0; k < TRIED_SHAPES; ++k) {
        /* Steps of the golden ratio do not fall in with the rows of a lattice. */
        const po_shape *shape = member(c, (size_t)(fmod(0.5 + 0.618034 * (double)k, 1) * (double)c->count));
        for (int32_t face = 0; face < shape->planes.count; face += 1 + shape->planes.count / TRIED_FACES) {
            const double share = imbalance(c, po_plane_of(shape, face), c->count / SAMPLED_SHAPES | 1);
            *best = share < least ? po_plane_of(shape, face) : *best;
            least = po_min(least, share);
        }
    }
    return least < 1 && imbalance(c, *best, 1) <= MAX_HALF;
}

static bool count_pair(void *context, int32_t first, int32_t second)
{
    (void)first;
    (void)second;
    cell *c = context;
    return ++c->pair_count <= c->pair_limit;
}

static bool has_at_most(cell *c, const po_bvh *bvh, size_t pairs)
{
    c->pair_count = 0;
    c->pair_limit = pairs;
    return po_bvh_query_self(bvh, count_pair, c);
}

static bool append_pair(void *context, int32_t first, int32_t second)
{
    const cell *c = context;
    po_keys *pairs = c->search->pairs;
    pairs->items[pairs->count++] = po_key_of(c->members[first], c->members[second]);
    return true;
}

static po_status append_pairs(cell *c, const po_bvh *bvh)
{
    po_keys *pairs = c->search->pairs;
    if (!has_at_most(c, bvh, PO_MAX_KEYS - pairs->count))
        return PO_ERROR_LIMIT;
    if (!PO_RESERVE(*pairs, pairs->count + c->pair_count + 1))
        return PO_ERROR_MEMORY;
    po_bvh_query_self(bvh, append_pair, c);
    return PO_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level has at most MAX_HALF of the last one's shapes. */
static po_status search_cell(cell *c)
{
    po_bvh bvh = {0};
    po_aabb *boxes = malloc(c->count * sizeof *boxes);
    for (size_t i = 0; boxes && i < c->count; ++i)
        boxes[i] = po_aabb_grown(po_aabb_of(member(c, i)), c->search->margin / 2);
    po_status status = boxes ? po_bvh_build(&bvh, boxes, c->count) : PO_ERROR_MEMORY;
    free(boxes);
    po_rows plane = {0};
    const bool divide = status == PO_OK &&
                        (!has_at_most(c, &bvh, CROWDED * c->count) || c->pair_count > SPARSE * c->count) &&
                        choose_plane(c, &plane);
    if (status == PO_OK && !divide)
        status = append_pairs(c, &bvh);
    po_bvh_release(&bvh);
    for (int half = BELOW; divide && half <= ABOVE && status == PO_OK; ++half) {
        cell inner = {.search = c->search, .members = malloc(c->count * sizeof(int32_t))};
        for (size_t i = 0; inner.members && i < c->count; ++i)
            if (halves_of(member(c, i), plane, c->search->margin) & half)
                inner.members[inner.count++] = c->members[i];
        status = inner.count > 0 ? search_cell(&inner) : PO_ERROR_MEMORY;
        free(inner.members);
    }
    return status;
}

static int by_value(const void *left, const void *right)
{
    const po_key a = *(const po_key *)left, b = *(const po_key *)right;
    return (a > b) - (a < b);
}

po_status po_find_neighbours(po_shape *const *shapes, size_t count, double margin, po_keys *pairs)
{
    search s = {shapes, margin, pairs};
    for (size_t i = 0; i < count; ++i)
        s.margin = po_max(s.margin, margin + PO_FLUSH_TOLERANCE * po_radius_of(shapes[i]));
    cell all = {.search = &s, .members = malloc(count * sizeof(int32_t)), .count = count};
    for (size_t i = 0; all.members && i < count; ++i)
        all.members[i] = (int32_t)i;
    const po_status status = all.members ? search_cell(&all) : PO_ERROR_MEMORY;
    free(all.members);
    const size_t listed = status == PO_OK ? pairs->count : 0;
    if (listed > 0)
        qsort(pairs->items, listed, sizeof(po_key), by_value);
    pairs->count = 0;
    for (size_t i = 0; i < listed; ++i)
        if (i == 0 || pairs->items[i] != pairs->items[i - 1])
            pairs->items[pairs->count++] = pairs->items[i];
    return status;
}
