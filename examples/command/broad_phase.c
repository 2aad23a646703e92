/* Bodies are halved at the median along their longest spread, so the tree is balanced whatever their sizes.
 */
#include "broad_phase.h"

#include <math.h>

/* The nodes lie in depth-first order. One over n bodies takes 2 n - 1 places, with all below it. */
struct box_node {
    box bounds;
    uint32_t count; /* Of the bodies below. */
    uint32_t last;  /* The highest of their numbers. */
};

typedef struct keyed_body {
    double key;
    uint32_t number;
} keyed_body;

/* Wide enough for bodies that touch within the library's tolerance, and for the rounding of the bounds. */
static box with_margin(box bounds)
{
    double reach = 0;
    for (int axis = 0; axis < 3; ++axis)
        reach = fmax(reach, fmax(-bounds.low[axis], bounds.high[axis]));
    for (int axis = 0; axis < 3; ++axis) {
        bounds.low[axis] -= 1e-11 * reach;
        bounds.high[axis] += 1e-11 * reach;
    }
    return bounds;
}

static int compare_keys(const void *left, const void *right)
{
    const keyed_body *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static void sort_along_spread(const scene *bodies, keyed_body *order, size_t count)
{
    box middles = EMPTY_BOX;
    for (size_t i = 0; i < count; ++i) {
        box middle = bodies->bodies[order[i].number].bounds;
        for (int axis = 0; axis < 3; ++axis)
            middle.low[axis] = middle.high[axis] = middle.low[axis] + middle.high[axis];
        box_include(&middles, &middle);
    }
    int longest = 0;
    for (int axis = 1; axis < 3; ++axis)
        if (middles.high[axis] - middles.low[axis] > middles.high[longest] - middles.low[longest])
            longest = axis;
    for (size_t i = 0; i < count; ++i) {
        const box *bounds = &bodies->bodies[order[i].number].bounds;
        order[i].key = bounds->low[longest] + bounds->high[longest];
    }
    qsort(order, count, sizeof *order, compare_keys);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most 32. */
static void build(const scene *bodies, keyed_body *order, size_t count, box_node *node)
{
    if (count == 1) {
        *node = (box_node){with_margin(bodies->bodies[order->number].bounds), 1, order->number};
        return;
    }
    sort_along_spread(bodies, order, count);
    const size_t half = count / 2;
    box_node *left = node + 1, *right = node + 2 * half;
    build(bodies, order, half, left);
    build(bodies, order + half, count - half, right);
    *node = (box_node){left->bounds, (uint32_t)count, left->last > right->last ? left->last : right->last};
    box_include(&node->bounds, &right->bounds);
}

box_node *broad_phase_build(const scene *bodies)
{
    keyed_body *order = calloc(bodies->count, sizeof *order);
    box_node *tree = order ? calloc(2 * bodies->count, sizeof *tree) : NULL;
    if (tree) {
        for (size_t i = 0; i < bodies->count; ++i)
            order[i].number = (uint32_t)i;
        build(bodies, order, bodies->count, tree);
    }
    free(order);
    return tree;
}

static bool boxes_meet(const box *a, const box *b)
{
    bool meet = true;
    for (int axis = 0; axis < 3; ++axis)
        meet &= a->low[axis] <= b->high[axis] && b->low[axis] <= a->high[axis];
    return meet;
}

static int compare_partners(const void *left, const void *right)
{
    const po_pair *one = left, *other = right;
    return (one->b > other->b) - (one->b < other->b);
}

bool broad_phase_add_pairs(const box_node *tree, const scene *bodies, uint32_t a, list *pairs)
{
    const box bounds = with_margin(bodies->bodies[a].bounds);
    const size_t first = pairs->count;
    for (const box_node *node = tree; node < tree + 2 * bodies->count - 1;) {
        const bool near = node->last > a && boxes_meet(&node->bounds, &bounds);
        if (near && node->count == 1) {
            po_pair *pair = list_add(pairs, sizeof *pair);
            if (!pair)
                return false;
            *pair = (po_pair){a, node->last};
        }
        node += near ? 1 : 2 * (size_t)node->count - 1;
    }
    if (pairs->count > first)
        qsort((po_pair *)pairs->items + first, pairs->count - first, sizeof(po_pair), compare_partners);
    return true;
}
