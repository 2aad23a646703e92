/* The topology of a closed triangulated surface that grows by cones: what every quickhull here shares.
 * Geometry, and so the choice of the facets that a new point sees, is the caller's. */
#ifndef PO_CORE_HULL_H
#define PO_CORE_HULL_H

#include "portable.h"

/* Corners run anticlockwise as seen from outside. Half-edge 4 f + i of facet f runs from its corner i to
 * its corner i + 1, and its twin is the same edge of the neighbouring facet. */
typedef struct po_facet {
    int32_t twin[3];
    int32_t mark; /* The caller's. */
    int32_t corner[3];
    int32_t tag; /* The caller's. */
} po_facet;

/* An edge of the horizon. */
typedef struct po_rim {
    int32_t edge;  /* The half-edge of the facet that stays. */
    int32_t facet; /* The free slot for the facet that joins it to the apex. */
} po_rim;

PO_INLINE int32_t po_edge_facet(int32_t edge)
{
    return edge >> 2;
}

PO_INLINE int32_t po_edge_side(int32_t edge)
{
    return edge & 3;
}

/* (side + 1) mod 3 and (side + 2) mod 3, from tables of two-bit entries. */
PO_INLINE int32_t po_next_side(int32_t side)
{
    return (0x09 >> (2 * side)) & 3;
}

PO_INLINE int32_t po_previous_side(int32_t side)
{
    return (0x12 >> (2 * side)) & 3;
}

/* The next half-edge, anticlockwise, that leaves the same corner. */
PO_INLINE int32_t po_edge_around(PO_SCRATCH const po_facet *facets, int32_t edge)
{
    return facets[po_edge_facet(edge)].twin[po_previous_side(po_edge_side(edge))];
}

PO_INLINE void po_hull_join(PO_SCRATCH po_facet *facets, int32_t facet, int32_t side, int32_t other)
{
    facets[facet].twin[side] = other;
    facets[po_edge_facet(other)].twin[po_edge_side(other)] = 4 * facet + side;
}

/* Closes the hole inside a horizon with a cone: the facet on the edge a -> b gets the corners b, a, apex.
 *
 * The edges may come in any order. As many of them arrive at a corner as leave it, and any matching of those
 * closes the surface, so the topology stays valid even if rounding has pinched or split the horizon.
 * `buckets` is a hash table of mask + 1 entries (a power of two), which need not be initialised. */
PO_INLINE void po_hull_cone(PO_SCRATCH po_facet *facets, PO_SCRATCH const po_rim *rim, int32_t count,
                            int32_t apex, PO_SCRATCH int32_t *buckets, int32_t mask)
{
    for (int32_t i = 0; i < count; ++i) {
        PO_SCRATCH const po_facet *kept = &facets[po_edge_facet(rim[i].edge)];
        PO_SCRATCH po_facet *added = &facets[rim[i].facet];
        const int32_t side = po_edge_side(rim[i].edge), first = kept->corner[po_next_side(side)];
        added->corner[0] = first;
        added->corner[1] = kept->corner[side];
        added->corner[2] = apex;
        po_hull_join(facets, rim[i].facet, 0, rim[i].edge);
        buckets[first & mask] = -1;
    }
    for (int32_t i = 0; i < count; ++i) { /* Until it is joined, twin[2] chains a bucket's facets. */
        PO_SCRATCH po_facet *added = &facets[rim[i].facet];
        added->twin[2] = buckets[added->corner[0] & mask];
        buckets[added->corner[0] & mask] = rim[i].facet;
    }
    for (int32_t i = 0; i < count; ++i) {
        const int32_t corner = facets[rim[i].facet].corner[1];
        PO_SCRATCH int32_t *link = &buckets[corner & mask];
        while (PO_UNLIKELY(facets[*link].corner[0] != corner))
            link = &facets[*link].twin[2];
        const int32_t next = *link;
        *link = facets[next].twin[2];
        po_hull_join(facets, rim[i].facet, 1, 4 * next + 2);
    }
}

#endif
