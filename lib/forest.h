/* Disjoint sets, as a forest: each item has a parent, and a set's root is its own. */
#ifndef PO_FOREST_H
#define PO_FOREST_H

#include <stdint.h>

/* Halves the path on the way. */
static inline int32_t po_root(int32_t *parents, int32_t item)
{
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

/* The lower root becomes that of both sets. */
static inline void po_unite(int32_t *parents, int32_t first, int32_t second)
{
    const int32_t a = po_root(parents, first), b = po_root(parents, second);
    parents[a < b ? b : a] = a < b ? a : b;
}

#endif
