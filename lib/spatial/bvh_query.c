/* Queries that descend one BVH, or two together. */
#include "bvh.h"

/* A descent of two BVHs stacks at most one pair of nodes for each level of either. */
enum { PAIR_STACK = 2 * PO_BVH_MAX_DEPTH + 1 };

typedef struct node_pair {
    int32_t a, b;
} node_pair;

/* The greatest x . direction in the box. */
static inline double box_support(const po_aabb *box, po_vec direction)
{
    return po_dot(direction, po_vec_of(direction.x > 0 ? box->high.x : box->low.x,
                                       direction.y > 0 ? box->high.y : box->low.y,
                                       direction.z > 0 ? box->high.z : box->low.z));
}

static inline double size_of(const po_bvh_node *node)
{
    const po_vec size = po_sub(node->box.high, node->box.low);
    return size.x + size.y + size.z;
}

typedef double two_doubles __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t two_masks __attribute__((vector_size(16)));

/* What a box's six numbers must be at most, at least, or one of each, two at a time, for it to meet another.
 */
typedef struct box_limits {
    two_doubles most, mixed, least;
} box_limits;

static inline box_limits limits_of(const po_aabb *box)
{
    return (box_limits){{box->high.x, box->high.y}, {box->high.z, -box->low.x}, {box->low.y, box->low.z}};
}

static inline uint64_t is_within(const po_aabb *box, const box_limits *limits)
{
    const two_doubles *twos = (const two_doubles *)box;
    const two_masks holds = (twos[0] <= limits->most) & (twos[1] * (two_doubles){1, -1} <= limits->mixed) &
                            (limits->least <= twos[2]);
    return (uint64_t)(holds[0] & holds[1] & 1);
}

int32_t po_bvh_collect(const po_bvh *bvh, const po_aabb *box, int32_t items[PO_BVH_MAX_COLLECTED])
{
    enum { GROUP = 32 };
    const po_bvh_node *nodes = bvh->nodes;
    const box_limits sought = limits_of(box);
    if (bvh->count == 0 || !is_within(&nodes[0].box, &sought))
        return 0;
    int32_t queue[PO_BVH_MAX_COLLECTED]; /* Of inner nodes that meet the box. */
    int32_t queued = bvh->count > 1, found = !queued;
    queue[0] = 0;
    items[0] = nodes[0].item;
    for (int32_t next = 0; next < queued;) {
        /* A group's tests go into masks first: a store whose address waits for a test would hold up all
         * later loads, on processors that may not bypass it. */
        int32_t children[2 * GROUP], count = 0;
        uint64_t meeting = 0, leaves = 0;
        for (const int32_t end = po_min_int(next + GROUP, queued); next < end; ++next, count += 2) {
            const int32_t left = children[count] = queue[next] + 1;
            const int32_t right = children[count + 1] = po_bvh_right_child(nodes, left - 1);
            meeting |= (is_within(&nodes[left].box, &sought) + 2 * is_within(&nodes[right].box, &sought))
                       << count;
            leaves |= (uint64_t)((nodes[left].count == 1) + 2 * (nodes[right].count == 1)) << count;
        }
        if (queued + count >= PO_BVH_MAX_COLLECTED) /* A tree has one more leaf than inner nodes. */
            return -1;
        for (uint64_t left = meeting & ~leaves; left; left &= left - 1)
            queue[queued++] = children[PO_LOWEST_BIT(left)];
        for (uint64_t left = meeting & leaves; left; left &= left - 1)
            items[found++] = nodes[children[PO_LOWEST_BIT(left)]].item;
    }
    return found;
}

bool po_bvh_query_half_space(const po_bvh *bvh, po_rows plane, po_item_visitor *visit, void *context)
{
    for (int32_t k = 0; k <= 2 * (bvh->count - 1);) {
        const po_bvh_node *node = &bvh->nodes[k];
        const bool meets = -box_support(&node->box, po_negate(plane.v)) <= plane.w;
        if (meets && node->count == 1 && !visit(context, node->item))
            return false;
        k += meets ? 1 : 2 * node->count - 1;
    }
    return true;
}

/* Stacks the two pairs that come of opening the larger node. One of the nodes is no leaf. */
static inline void open_larger(const po_bvh_node *first, const po_bvh_node *second, double scale,
                               node_pair pair, node_pair stacked[2])
{
    const po_bvh_node *a = &first[pair.a], *b = &second[pair.b];
    if (a->count > 1 && (b->count == 1 || size_of(a) > scale * size_of(b))) {
        stacked[0] = (node_pair){po_bvh_right_child(first, pair.a), pair.b};
        stacked[1] = (node_pair){pair.a + 1, pair.b};
    } else {
        stacked[0] = (node_pair){pair.a, po_bvh_right_child(second, pair.b)};
        stacked[1] = (node_pair){pair.a, pair.b + 1};
    }
}

/* Two leaves are found under their lowest common ancestor: one under each of its children. */
bool po_bvh_query_self(const po_bvh *bvh, po_pair_visitor *visit, void *context)
{
    const po_bvh_node *nodes = bvh->nodes;
    node_pair stack[PAIR_STACK];
    for (int32_t k = 0; k < 2 * (bvh->count - 1); ++k) {
        if (nodes[k].count == 1)
            continue;
        stack[0] = (node_pair){k + 1, po_bvh_right_child(nodes, k)};
        for (int height = 1; height > 0;) {
            const node_pair pair = stack[--height];
            const po_bvh_node *a = &nodes[pair.a], *b = &nodes[pair.b];
            if (!po_aabbs_meet(&a->box, &b->box))
                continue;
            if (a->count > 1 || b->count > 1) {
                open_larger(nodes, nodes, 1, pair, &stack[height]);
                height += 2;
            } else if (!visit(context, po_min_int(a->item, b->item), po_max_int(a->item, b->item))) {
                return false;
            }
        }
    }
    return true;
}

/* The greatest |distance| - radius over the three axes. */
static inline double separation(po_vec distance, po_vec radius)
{
    const po_vec gap = po_sub(po_abs_vec(distance), radius);
    return po_max(po_max(gap.x, gap.y), gap.z);
}

/* The separating axis test on the six face normals. `absolute` is |R|, entry by entry, so that |R| h is the
 * half diagonal of the AABB round a rotated box of half diagonal h. */
static inline bool are_apart(const po_aabb *a, const po_aabb *b, const po_similarity *transform,
                             const po_matrix *absolute, double margin)
{
    const po_vec half_a = po_aabb_half(a), half_b = po_scale(transform->scale, po_aabb_half(b));
    const po_vec between = po_sub(po_similarity_apply(transform, po_aabb_centre(b)), po_aabb_centre(a));
    return separation(between, po_add(half_a, po_multiply(absolute, half_b))) > margin ||
           separation(po_multiply_transposed(&transform->rigid.rotation, between),
                      po_add(half_b, po_multiply_transposed(absolute, half_a))) > margin;
}

bool po_bvh_query_pairs(const po_bvh *first, const po_bvh *second, const po_similarity *transform,
                        double margin, po_pair_visitor *visit, void *context)
{
    const po_matrix *r = &transform->rigid.rotation;
    const po_matrix absolute = {po_abs_vec(r->x), po_abs_vec(r->y), po_abs_vec(r->z)};
    node_pair stack[PAIR_STACK];
    stack[0] = (node_pair){0, 0};
    for (int height = first->count > 0 && second->count > 0; height > 0;) {
        const node_pair pair = stack[--height];
        const po_bvh_node *a = &first->nodes[pair.a], *b = &second->nodes[pair.b];
        if (are_apart(&a->box, &b->box, transform, &absolute, margin))
            continue;
        if (a->count > 1 || b->count > 1) {
            open_larger(first->nodes, second->nodes, transform->scale, pair, &stack[height]);
            height += 2;
        } else if (!visit(context, a->item, b->item)) {
            return false;
        }
    }
    return true;
}

/* The child with the higher bound goes first, so that most others need not be opened. */
double po_bvh_support(const po_bvh *bvh, po_vec direction, double (*support)(void *context, int32_t item),
                      void *context)
{
    const po_bvh_node *nodes = bvh->nodes;
    int32_t stack[PO_BVH_MAX_DEPTH + 1];
    double best = -INFINITY;
    stack[0] = 0;
    for (int height = bvh->count > 0; height > 0;) {
        const int32_t k = stack[--height];
        if (box_support(&nodes[k].box, direction) <= best)
            continue;
        if (nodes[k].count == 1) {
            best = po_max(best, support(context, nodes[k].item));
            continue;
        }
        const int32_t children[2] = {k + 1, po_bvh_right_child(nodes, k)};
        const int higher =
            box_support(&nodes[children[1]].box, direction) > box_support(&nodes[children[0]].box, direction);
        stack[height++] = children[!higher];
        stack[height++] = children[higher];
    }
    return best;
}
