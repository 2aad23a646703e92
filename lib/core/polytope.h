/* The scratch that a hull grows in, and walks round its faces. One pair at a time. */
#ifndef PO_CORE_POLYTOPE_H
#define PO_CORE_POLYTOPE_H

#include "vector.h"

/* A dual hull. Its facets are the polytope's vertices, and their corners the planes that meet there, each
 * named 2 face + body. A facet's mark has a bit for each side that the current walk has passed. */
typedef struct po_polytope {
    PO_SCRATCH po_row *points; /* Where each facet's vertex is; w is its height above the last plane. */
    PO_SCRATCH po_facet *facets;
    PO_SCRATCH po_rim *rim;
    PO_SCRATCH uint64_t *unchecked; /* A bit a facet. */
    PO_SCRATCH int32_t *queue, *spare, *buckets;
    int32_t capacity; /* A power of two. */
    int32_t used;     /* Slots, of which spare_count are dead. */
    int32_t spare_count;
    bool flush; /* Some vertex lies on more planes than made it, so the bodies may share a plane. */
} po_polytope;

enum { PO_FROM_A = 0, PO_FROM_B = 1, PO_ALL_SIDES = 7, PO_DEAD = 15 };

/* The scratch for a capacity, as a count of po_row. */
#define PO_SCRATCH_ROWS(capacity) (3 * (capacity))

/* No overlap has more vertices than twice the planes, and a cut may need as many again. */
PO_INLINE int32_t po_ample_capacity(int32_t faces_of_a, int32_t faces_of_b)
{
    return 4 * (faces_of_a + faces_of_b) + 64;
}

PO_INLINE po_polytope po_polytope_in(PO_SCRATCH po_row *scratch, int32_t capacity)
{
    const ptrdiff_t n = capacity;
    po_polytope p;
    p.points = scratch;
    p.facets = (PO_SCRATCH po_facet *)(scratch + n);
    p.unchecked = (PO_SCRATCH uint64_t *)(p.facets + n);
    p.rim = (PO_SCRATCH po_rim *)(p.unchecked + n / 64 + 1);
    p.queue = (PO_SCRATCH int32_t *)(p.rim + n + 3);
    p.spare = p.queue + n + 3;
    p.buckets = p.spare + n;
    p.capacity = capacity;
    p.used = p.spare_count = 0;
    p.flush = false;
    return p;
}

PO_INLINE int32_t po_plane_name(int32_t face, int32_t body)
{
    return 2 * face + body;
}

PO_INLINE int32_t po_plane_face(int32_t name)
{
    return name >> 1;
}

PO_INLINE int32_t po_plane_body(int32_t name)
{
    return name & 1;
}

PO_INLINE int32_t po_corners_from_b(PO_SCRATCH const po_facet *facet)
{
    return po_plane_body(facet->corner[0]) + po_plane_body(facet->corner[1]) +
           po_plane_body(facet->corner[2]);
}

PO_INLINE int32_t po_vertex_count(const po_polytope *p)
{
    return p->used - p->spare_count;
}

PO_INLINE bool po_is_alive(const po_polytope *p, int32_t facet)
{
    return p->facets[facet].mark != PO_DEAD;
}

PO_INLINE po_vec po_point_at(const po_polytope *p, int32_t facet)
{
    return po_vec_splat(p->points[facet].x, p->points[facet].y, p->points[facet].z);
}

PO_INLINE void po_set_point(po_polytope *p, int32_t facet, po_vec point, double w)
{
    po_row row = po_lane_of(point, 0);
    row.w = w;
    p->points[facet] = row;
}

/* A slot for a new facet. The caller has made sure of the room. */
PO_INLINE int32_t po_take_slot(po_polytope *p)
{
    const int32_t reuse = p->spare_count > 0;
    p->spare_count -= reuse;
    p->spare[p->spare_count] = reuse ? p->spare[p->spare_count] : p->used;
    p->used += !reuse;
    return p->spare[p->spare_count];
}

/* One face: p->queue holds its `count` vertices, anticlockwise. A walk starts all zero. */
typedef struct po_face_walk {
    int32_t facet, plane, count;
} po_face_walk;

/* Steps to the next face; false after the last. The marks are clear again by then. */
PO_INLINE bool po_next_face(po_polytope *p, po_face_walk *walk)
{
    for (; walk->facet < p->used; ++walk->facet) {
        PO_SCRATCH po_facet *facet = &p->facets[walk->facet];
        const int32_t open = ~facet->mark & PO_ALL_SIDES;
        if (!open) {
            facet->mark = facet->mark == PO_DEAD ? PO_DEAD : 0;
            continue;
        }
        const int32_t first = 4 * walk->facet + PO_LOWEST_BIT((uint64_t)open);
        int32_t edge = first, count = 0;
        do {
            p->facets[po_edge_facet(edge)].mark |= 1 << po_edge_side(edge);
            p->queue[po_least(count++, p->capacity)] = po_edge_facet(edge);
            edge = po_edge_around(p->facets, edge);
        } while (edge != first);
        walk->plane = facet->corner[po_edge_side(first)];
        walk->count = po_least(count, p->capacity);
        return true;
    }
    return false;
}

#endif
