/* Step 4: quickhull of the dual points. One pair at a time.
 *
 * A's own dual hull is known from its shape, so it is the start, and only B's points are added. In real
 * space each of them cuts a piece off the polytope, and a new vertex is interpolated along an edge, which
 * keeps it on its planes however nearly parallel they are.
 *
 * Whatever the rounding, the surface stays closed, each vertex stays within the tolerance of the planes of
 * its faces, and at the end each is within the tolerance inside all planes. So the surface lies between the
 * overlap with its faces moved in and the overlap with its faces moved out: that is the accuracy promised. */
#ifndef PO_CORE_QUICKHULL_H
#define PO_CORE_QUICKHULL_H

#include "dual.h"
#include "pair.h"
#include "polytope.h"

#if PO_LANES == 1

PO_INLINE void po_mark_unchecked(po_polytope *p, int32_t facet)
{
    p->unchecked[facet >> 6] |= (uint64_t)1 << (facet & 63);
}

PO_INLINE void po_mark_checked(po_polytope *p, int32_t facet)
{
    p->unchecked[facet >> 6] &= ~((uint64_t)1 << (facet & 63));
}

/* Makes the vertex where a plane meets the edge from a kept vertex, on the rim, to a lost one. A kept vertex
 * may be a little above the plane, and is then copied. */
PO_INLINE void po_cross_edge(po_polytope *p, int32_t on_rim, po_vec lost, double lost_height)
{
    const int32_t kept = po_edge_facet(p->rim[on_rim].edge), added = po_take_slot(p);
    const double below = po_max(-p->points[kept].w, 0);
    po_set_point(p, added, po_between(po_point_at(p, kept), lost, below / (below + lost_height)), 0);
    p->facets[added].mark = 0;
    p->rim[on_rim].facet = added;
    po_mark_unchecked(p, added);
}

/* The slot that holds a facet of A's dual hull; a new one if there is none yet. */
PO_INLINE int32_t po_slot_of(po_polytope *p, int32_t source, int32_t mask)
{
    int32_t bucket = source & mask;
    while (PO_UNLIKELY(p->buckets[bucket] >= 0 && p->facets[p->buckets[bucket]].tag != source))
        bucket = (bucket + 1) & mask;
    if (p->buckets[bucket] < 0) {
        p->facets[p->used].tag = source;
        p->buckets[bucket] = p->used++;
    }
    return p->buckets[bucket];
}

/* Copies the facets of A's dual hull whose vertices are below a plane, given in A's coordinates, spreading
 * from the lowest: the cost follows what is kept. An edge to a lost vertex goes on the rim, with that vertex
 * in place of a twin. Returns the rim's length, or -1 for lack of room. */
PO_INLINE int32_t po_copy_below(po_polytope *p, const po_pairs *pair, po_rows plane, int32_t lowest)
{
    PO_GLOBAL const po_facet *dual = PO_SHAPE_ARRAY(po_facet, pair->a[0], pair->a[0]->dual);
    PO_GLOBAL const po_row *vertices = po_vertices_of(pair->a[0]);
    const double tolerance = po_tolerance(&pair->frame);
    const int32_t buckets = po_least(pair->a[0]->dual_count, 2 * p->capacity);
    const int32_t mask = (2 << PO_HIGHEST_BIT((uint64_t)buckets - 1)) - 1;
    for (int32_t i = 0; i <= mask; ++i)
        p->buckets[i] = -1;
    po_slot_of(p, lowest, mask);
    int32_t rim_count = 0;
    for (int32_t slot = 0; slot < p->used; ++slot) {
        if (p->used + rim_count + 3 > p->capacity)
            return -1;
        PO_SCRATCH po_facet *facet = &p->facets[slot];
        PO_GLOBAL const po_facet *source = &dual[facet->tag];
        const po_vec vertex = po_rows_of(vertices[source->tag]).v;
        po_set_point(p, slot, po_place(&pair->frame.a_to_b, vertex), po_height(plane, vertex));
        po_mark_unchecked(p, slot);
        facet->mark = 0;
        for (int32_t side = 0; side < 3; ++side) {
            const int32_t twin = source->twin[side], beyond = dual[po_edge_facet(twin)].tag;
            facet->corner[side] = po_plane_name(source->corner[side], PO_FROM_A);
            if (po_height(plane, po_rows_of(vertices[beyond]).v) > tolerance) {
                facet->twin[side] = beyond;
                p->rim[rim_count++].edge = 4 * slot + side;
            } else {
                facet->twin[side] = 4 * po_slot_of(p, po_edge_facet(twin), mask) + po_edge_side(twin);
            }
        }
    }
    return rim_count;
}

/* Starts with the part of A below one of B's planes. False for lack of room. */
PO_INLINE bool po_start_from_a(po_polytope *p, const po_pairs *pair, int32_t face)
{
    const po_rows plane = po_pull_back(&pair->frame.a_to_b, po_rows_of(po_planes_of(pair->b[0])[face]));
    PO_GLOBAL const po_row *vertices = po_vertices_of(pair->a[0]);
    const int32_t lowest = po_farthest_vertex(pair->a[0], po_lane_of(po_negate(plane.v), 0));
    if (po_height(plane, po_rows_of(vertices[lowest]).v) > po_tolerance(&pair->frame))
        return true;
    const int32_t rim_count = po_copy_below(p, pair, plane, lowest);
    for (int32_t i = 0; i < rim_count; ++i) {
        const int32_t edge = p->rim[i].edge;
        const po_vec lost = po_rows_of(vertices[p->facets[po_edge_facet(edge)].twin[po_edge_side(edge)]]).v;
        po_cross_edge(p, i, po_place(&pair->frame.a_to_b, lost), po_height(plane, lost));
    }
    po_hull_cone(p->facets, p->rim, rim_count, po_plane_name(face, PO_FROM_B), p->buckets,
                 2 * p->capacity - 1);
    return rim_count >= 0;
}

/* Adds the dual point of one of B's planes: cuts off the vertex `first` and all that hang together with it
 * above the plane. The flood has no branch but its end. False for lack of room. */
PO_INLINE bool po_cut(po_polytope *p, po_rows plane, int32_t face, int32_t first, double tolerance)
{
    int32_t lost_count = 1, rim_count = 0;
    p->queue[0] = first;
    p->facets[first].mark = PO_DEAD;
    p->points[first].w = po_height(plane, po_point_at(p, first));
    for (int32_t i = 0; i < lost_count && rim_count < p->capacity; ++i) {
        PO_SCRATCH const po_facet *lost = &p->facets[p->queue[i]];
        for (int32_t side = 0; side < 3; ++side) {
            const int32_t edge = lost->twin[side], next = po_edge_facet(edge);
            const double height = po_height(plane, po_point_at(p, next));
            const int32_t above = height > tolerance;
            p->points[next].w = height;
            p->queue[lost_count] = next;
            lost_count += above & po_is_alive(p, next);
            p->facets[next].mark = -above & PO_DEAD;
            p->rim[rim_count].edge = edge;
            rim_count += !above;
        }
    }
    if (po_vertex_count(p) + rim_count >= p->capacity)
        return false;
    for (int32_t i = 0; i < rim_count; ++i) {
        const int32_t edge = p->rim[i].edge;
        const int32_t lost = po_edge_facet(p->facets[po_edge_facet(edge)].twin[po_edge_side(edge)]);
        po_cross_edge(p, i, po_point_at(p, lost), p->points[lost].w);
    }
    po_hull_cone(p->facets, p->rim, rim_count, po_plane_name(face, PO_FROM_B), p->buckets,
                 2 * p->capacity - 1);
    for (int32_t i = 0; i < lost_count; ++i) {
        po_mark_checked(p, p->queue[i]);
        p->spare[p->spare_count++] = p->queue[i];
    }
    return true;
}

/* A facet that is yet to be checked against B's planes, or -1. The search goes round from *word. */
PO_INLINE int32_t po_next_unchecked(const po_polytope *p, int32_t *word)
{
    const int32_t last = (p->used - 1) >> 6;
    for (int32_t left = last; !p->unchecked[*word]; --left) {
        if (left <= 0)
            return -1;
        *word = *word == last ? 0 : *word + 1;
    }
    return 64 * *word + PO_LOWEST_BIT(p->unchecked[*word]);
}

/* Builds the overlap, which is left without vertices if there is none. False for lack of room. */
PO_INLINE bool po_quickhull(po_polytope *p, const po_pairs *pair, po_row interior)
{
    const po_shape_ref b = pair->b[0];
    const double tolerance = po_tolerance(&pair->frame);
    for (int32_t i = 0; i <= (p->capacity - 1) >> 6; ++i)
        p->unchecked[i] = 0;
    if (!po_start_from_a(p, pair, po_nearest_plane(b, interior)))
        return false;
    /* A plane comes a second time only where rounding has left islands above it. */
    int32_t word = 0, cuts_left = 4 * b->planes.count + 64;
    for (int32_t facet = po_next_unchecked(p, &word); facet >= 0; facet = po_next_unchecked(p, &word)) {
        const po_row vertex = p->points[facet];
        const po_standing standing = po_stand(b, vertex, tolerance);
        if (standing.outside) {
            const int32_t face = po_farthest_dual_point(b, interior, vertex, tolerance);
            if (cuts_left-- == 0 || !po_cut(p, po_rows_of(po_planes_of(b)[face]), face, facet, tolerance))
                return false;
        } else {
            const int32_t own = po_corners_from_b(&p->facets[facet]);
            p->flush |= (own < 3) & (standing.near > own);
            po_mark_checked(p, facet);
        }
    }
    return true;
}

#endif
#endif
