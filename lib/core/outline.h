/* An outline is the surface of an overlap in general position: vertices that know what they are, and
 * triangles. explore.h finds its parts, in any order, and they are fitted together here. One pair at a time.
 *
 * Each vertex sends stubs along the bodies' edges: a crossing one, inward, and a body's vertex one along each
 * of its edges. When every stub has met another, the surface is closed. */
#ifndef PO_CORE_OUTLINE_H
#define PO_CORE_OUTLINE_H

#include "pair.h"
#include "polytope.h"

#if PO_LANES == 1

enum {
    PO_OUTLINE_VALUE_BITS = 14, /* A bucket holds a key, and the index of a vertex or a stub. */
    PO_MOST_OUTLINE_CAPACITY = 1 << (PO_OUTLINE_VALUE_BITS - 1),
    PO_MOST_OUTLINED_SIDES = 1 << (29 - PO_OUTLINE_VALUE_BITS) /* Of a shape. */
};

/* What a vertex of the overlap is. */
typedef struct po_landmark {
    int32_t body;
    int32_t side; /* That the curve passes over; or one that leaves the body's vertex. */
    int32_t face; /* Of the other body. */
    int32_t loop; /* The loop's first vertex; -1 for a body's vertex. */
} po_landmark;

typedef struct po_stub {
    int32_t side, plane; /* That it runs along, and the name of that side's face. */
    uint16_t start;      /* A vertex. */
    uint16_t hub;        /* Each face is a fan from the first of its vertices to be found. */
    int32_t partner;     /* The stub that it meets; itself until then. */
} po_stub;

typedef struct po_outline {
    PO_SCRATCH po_row *points; /* On the grid of po_snap. */
    PO_SCRATCH po_landmark *landmarks;
    PO_SCRATCH po_listed_triangle *triangles;
    PO_SCRATCH po_stub *stubs;
    PO_SCRATCH int32_t *buckets;
    int32_t vertex_count, triangle_count, stub_count;
    int32_t most_vertices; /* There is room for twice as many triangles and stubs. */
    int32_t mask, free_buckets;
    bool is_full;
} po_outline;

/* It borrows a polytope's scratch. */
PO_INLINE po_outline po_outline_in(const po_polytope *p, const po_pairs *pair)
{
    po_polytope room = *p;
    room.capacity = po_least((int32_t)p->capacity, PO_MOST_OUTLINE_CAPACITY);
    po_outline o;
    o.most_vertices = (int32_t)room.capacity / 4 * 3;
    o.points = p->points;
    o.landmarks = (PO_SCRATCH po_landmark *)(o.points + o.most_vertices);
    o.triangles = (PO_SCRATCH po_listed_triangle *)(o.landmarks + o.most_vertices);
    o.stubs = (PO_SCRATCH po_stub *)(o.triangles + 2 * o.most_vertices);
    o.buckets = p->buckets;
    o.vertex_count = o.triangle_count = o.stub_count = 0;
    o.mask = (int32_t)po_clear_buckets(&room, 4 * po_most(pair->a[0]->side_count, pair->b[0]->side_count));
    o.free_buckets = 2 * (int32_t)room.capacity;
    o.is_full = false;
    return o;
}

/* For one more vertex, with its triangles, a stub, and three keys. */
PO_INLINE bool po_has_room(po_outline *o)
{
    o->is_full = (o->vertex_count == o->most_vertices) | (o->stub_count == 2 * o->most_vertices) |
                 (o->free_buckets < 4);
    return !o->is_full;
}

/* The value that first came with this key. An odd factor scatters runs of keys, and small ones never collide.
 */
PO_INLINE int32_t po_first_value(po_outline *o, int32_t key, int32_t value)
{
    int32_t bucket = (key * 0x2f5) & o->mask, held = o->buckets[bucket];
    while (PO_UNLIKELY((held >= 0) & (held >> PO_OUTLINE_VALUE_BITS != key))) {
        bucket = (bucket + 1) & o->mask;
        held = o->buckets[bucket];
    }
    o->free_buckets -= held < 0;
    held = held < 0 ? key << PO_OUTLINE_VALUE_BITS | value : held;
    o->buckets[bucket] = held;
    return held & ((1 << PO_OUTLINE_VALUE_BITS) - 1);
}

PO_INLINE int32_t po_hub_of(po_outline *o, int32_t body, int32_t face, int32_t vertex)
{
    return po_first_value(o, 4 * face + body, vertex);
}

PO_INLINE int32_t po_add_vertex(po_outline *o, po_vec point, po_landmark landmark)
{
    o->points[o->vertex_count] = po_lane_of(po_snap(point, 1), 0);
    o->landmarks[o->vertex_count] = landmark;
    return o->vertex_count++;
}

PO_INLINE void po_add_stub(po_outline *o, int32_t body, int32_t face, int32_t side, int32_t twin,
                           int32_t start, int32_t hub)
{
    const int32_t index = o->stub_count++;
    const po_stub stub = {side, po_plane_name(face, body), (uint16_t)start, (uint16_t)hub,
                          po_first_value(o, 4 * po_least(side, twin) + 2 + body, index)};
    o->stubs[index] = stub;
    o->stubs[stub.partner].partner = index;
}

/* The triangle of a face's fan that stands on this edge, unless the edge ends at the hub. */
PO_INLINE void po_add_edge(po_outline *o, int32_t plane, int32_t hub, int32_t from, int32_t to)
{
    const po_listed_triangle triangle = {{hub, from, to}, plane};
    o->triangles[o->triangle_count] = triangle;
    o->triangle_count += (hub != from) & (hub != to);
}

/* Adds the triangles on the bodies' edges. False unless the stubs meet in twos, head on. */
PO_INLINE bool po_join_stubs(po_outline *o)
{
    bool closed = true;
    for (int32_t i = 0; i < o->stub_count && o->triangle_count < 2 * o->most_vertices; ++i) {
        const po_stub stub = o->stubs[i], partner = o->stubs[stub.partner];
        closed &= (partner.partner == i) & (partner.side != stub.side);
        po_add_edge(o, stub.plane, stub.hub, stub.start, partner.start);
    }
    return closed & (o->triangle_count == 2 * o->vertex_count - 4);
}

#endif
#endif
