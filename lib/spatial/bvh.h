/* A bounding volume hierarchy (BVH) over AABBs, which it knows as items 0 to count - 1.
 *
 * Only building allocates. Queries only read, so threads may share a BVH, and the order in which they
 * visit items depends on the boxes alone. */
#ifndef PO_SPATIAL_BVH_H
#define PO_SPATIAL_BVH_H

#include "aabb.h"

enum {
    PO_BVH_MAX_ITEMS = 1 << 30,
    PO_BVH_MAX_DEPTH = 96 /* Of any leaf, the root's being 0. */
};

typedef struct po_bvh_node {
    po_aabb box;
    int32_t count; /* Of the items under it: 1 for a leaf. */
    int32_t item;  /* A leaf's. Of any other node, its right child. */
} po_bvh_node;

/* Starts all zero, which is a BVH of no items. The 2 count - 1 nodes are in preorder: a left child follows
 * its parent, and the leaves come in an order in which neighbours in space are mostly close. */
typedef struct po_bvh {
    po_bvh_node *nodes;
    int32_t count, capacity; /* In items. */
} po_bvh;

static inline int32_t po_bvh_right_child(const po_bvh_node *nodes, int32_t parent)
{
    return nodes[parent].item;
}

/* Builds it anew over finite boxes, in time n log n, and in its old storage if that is large enough. After
 * PO_ERROR_MEMORY or PO_ERROR_LIMIT it is as it was. */
po_status po_bvh_build(po_bvh *bvh, const po_aabb *boxes, size_t count);

/* The same in two steps, which spare the array of boxes. The caller writes `count` leaves where the first
 * says, with any items, and the second arranges them. */
po_status po_bvh_start(po_bvh *bvh, size_t count, po_bvh_node **leaves);
void po_bvh_finish(po_bvh *bvh);

/* Gives the items new boxes, in time n. Queries stay exact, but slow down as the items mix. */
void po_bvh_refit(po_bvh *bvh, const po_aabb *boxes);

void po_bvh_release(po_bvh *bvh);

/* Visitors return false to end the query, which then returns false too. */
typedef bool po_item_visitor(void *context, int32_t item);
typedef bool po_pair_visitor(void *context, int32_t first, int32_t second);

/* Visits the items whose boxes meet `box`. Inline, so that the visitor can be inlined into it. */
static inline bool po_bvh_query_box(const po_bvh *bvh, const po_aabb *box, po_item_visitor *visit,
                                    void *context)
{
    for (int32_t k = 0; k < 2 * (int64_t)bvh->count - 1;) {
        const po_bvh_node *node = &bvh->nodes[k];
        const bool meets = po_aabbs_meet(&node->box, box);
        if (meets && node->count == 1 && !visit(context, node->item))
            return false;
        k += meets ? 1 : 2 * node->count - 1;
    }
    return true;
}

/* The same for the boxes that a segment meets, once they are grown by a margin. Besides the box's own axes,
 * those across both the segment and an axis may separate them. */
static inline bool po_bvh_query_segment(const po_bvh *bvh, po_vec from, po_vec to, double margin,
                                        po_item_visitor *visit, void *context)
{
    const po_aabb bounds = po_aabb_grown((po_aabb){po_min_vec(from, to), po_max_vec(from, to)}, margin);
    const po_vec way = po_sub(to, from), span = po_abs_vec(way);
    for (int32_t k = 0; k < 2 * (int64_t)bvh->count - 1;) {
        const po_bvh_node *node = &bvh->nodes[k];
        bool meets = po_aabbs_meet(&node->box, &bounds);
        if (meets) {
            const po_aabb box = po_aabb_grown(node->box, margin);
            const po_vec half = po_aabb_half(&box);
            const po_vec apart = po_abs_vec(po_cross(way, po_sub(po_aabb_centre(&box), from)));
            meets = (apart.x <= half.y * span.z + half.z * span.y) &
                    (apart.y <= half.z * span.x + half.x * span.z) &
                    (apart.z <= half.x * span.y + half.y * span.x);
        }
        if (meets && node->count == 1 && !visit(context, node->item))
            return false;
        k += meets ? 1 : 2 * node->count - 1;
    }
    return true;
}

enum { PO_BVH_MAX_COLLECTED = 256 };

/* Lists the same items in another order, and returns their number; or -1 if it would open more nodes than
 * the list is long. It goes breadth first and without branches, so the loads of a whole level overlap: for a
 * tree that is not in the processor's cache, that is several times as fast. */
int32_t po_bvh_collect(const po_bvh *bvh, const po_aabb *box, int32_t items[PO_BVH_MAX_COLLECTED]);

/* Visits the items whose boxes reach down to `plane`: to a height of 0 or less. */
bool po_bvh_query_half_space(const po_bvh *bvh, po_rows plane, po_item_visitor *visit, void *context);

/* Visits each pair of items whose boxes meet, once, with first < second. */
bool po_bvh_query_self(const po_bvh *bvh, po_pair_visitor *visit, void *context);

/* x -> scale R x + offset. */
typedef struct po_similarity {
    po_transform rigid;
    double scale;
} po_similarity;

static inline po_vec po_similarity_apply(const po_similarity *s, po_vec point)
{
    return po_transform_point(&s->rigid, po_scale(s->scale, point));
}

/* Visits the pairs of an item of each whose boxes come within `margin` along the axes of both, with `second`
 * taken into the frame of `first` by `transform`. */
bool po_bvh_query_pairs(const po_bvh *first, const po_bvh *second, const po_similarity *transform,
                        double margin, po_pair_visitor *visit, void *context);

/* The greatest support(context, item) over the items, by branch and bound. An item's value must not exceed
 * the greatest x . direction in its box. -INFINITY if there are none. */
double po_bvh_support(const po_bvh *bvh, po_vec direction, double (*support)(void *context, int32_t item),
                      void *context);

#endif
