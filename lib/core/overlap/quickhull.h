/* Step 4, for any pair: quickhull (Barber, Dobkin and Huhdanpaa, 1996) of the dual points (duality.h). One
 * pair at a time.
 *
 * 1. A's own dual hull is known from its shape. Copy the part of it below B's nearest plane.
 * 2. Find a vertex outside B, which is a facet with a dual point beyond it. Take the farthest such point.
 * 3. Add that point. In real space it cuts a piece off the polytope, and each new vertex is interpolated
 *    along an edge, which keeps it on its planes however nearly parallel they are. Repeat from 2.
 *
 * Whatever the rounding, the surface stays closed, each vertex stays within the tolerance of the planes of
 * its faces, and at the end each is within the tolerance inside all planes. So the surface lies between
 * the overlap with its faces moved in and the overlap with its faces moved out, as the accuracy promises. */
#ifndef PO_CORE_OVERLAP_QUICKHULL_H
#define PO_CORE_OVERLAP_QUICKHULL_H

#include "core/overlap/duality.h"
#include "core/overlap/polytope.h"
#include "core/shape/frame.h"

#if PO_LANES == 1

/* Notes that a vertex is yet to be classified against B, if `wanted` is 1. */
PO_INLINE void po_mark_unchecked(const po_polytope *p, po_index facet, uint64_t wanted)
{
    p->unchecked[facet >> 6] |= wanted << (facet & 63);
}

PO_INLINE void po_mark_checked(const po_polytope *p, po_index facet)
{
    p->unchecked[facet >> 6] &= ~((uint64_t)1 << (facet & 63));
}

/* Makes the vertex where a plane meets the horizon's i-th edge, which runs from a kept vertex to a lost one.
 * A kept vertex may be a little above the plane, and is then copied. */
PO_INLINE void po_cross_edge(const po_polytope *p, po_index i, po_quad lost, double lost_height,
                             int32_t plane)
{
    const po_index edge = p->horizon[i].edge, kept = edge >> 2, added = po_new_slot(p, i);
    const double below = po_max(-p->heights[kept], PO_TINY);
    const po_quad from = po_quad_load(&p->points[kept]);
    po_quad_store(&p->points[added], po_quad_snap(po_quad_add_scaled(from, below / (below + lost_height),
                                                                     po_quad_sub(lost, from))));
    p->facets[added].mark = 0;
    p->horizon[i].facet = (int32_t)added;
    po_mark_unchecked(p, added, 1);
    po_hull_add_cone_facet(p->facets, edge, added, plane, p->buckets, 2 * p->capacity - 1);
}

/* A's vertices, and what takes them to the frame: the columns of the matrix, and the offset. */
typedef struct po_vertex_source {
    PO_GLOBAL const po_row *vertices;
    po_quad x, y, z, offset;
} po_vertex_source;

PO_INLINE po_vertex_source po_source_of(const po_pairs *pair)
{
    const po_matrix *m = &pair->frame.a_to_b.rotation;
    const po_vec t = pair->frame.a_to_b.offset;
    const po_vertex_source source = {po_vertices_of(pair->a[0]), po_quad_of(m->x.x, m->y.x, m->z.x),
                                     po_quad_of(m->x.y, m->y.y, m->z.y), po_quad_of(m->x.z, m->y.z, m->z.z),
                                     po_quad_of(t.x, t.y, t.z)};
    return source;
}

PO_INLINE po_quad po_transformed_vertex(const po_vertex_source *source, po_index vertex)
{
    PO_GLOBAL const po_row *v = &source->vertices[vertex];
    return po_quad_add_scaled(
        po_quad_add_scaled(po_quad_add_scaled(source->offset, v->x, source->x), v->y, source->y), v->z,
        source->z);
}

/* Where p->buckets has the slot of the copy of one of A's dual facets. */
PO_INLINE po_index po_bucket_of_copy(const po_polytope *p, po_index mask, int32_t original)
{
    return po_may_collide(p, mask) ? po_bucket_of_tag(p->buckets, p->facets, mask, original)
                                   : original & mask;
}

/* Copies the facets of A's dual hull whose vertices are below a plane, given in A's coordinates, spreading
 * from the lowest: the cost follows what is kept. A copy's tag is its original, and p->buckets finds it by
 * that. An edge to a lost vertex goes on the horizon, with that vertex in place of the new facet. Of the
 * facets at one vertex, only one needs checking. Returns the horizon's length, or -1 for lack of room. */
PO_INLINE po_index po_copy_below(po_polytope *p, po_shape_ref a, const po_vertex_source *source,
                                 po_rows plane, int32_t lowest, double tolerance)
{
    PO_GLOBAL const uint8_t *dual = PO_SHAPE_ARRAY(uint8_t, a, a->dual);
    const bool is_narrow = po_has_narrow_dual(a);
    const po_index mask = po_clear_buckets(p, a->dual_count);
    po_index horizon_count = 0, used = 1;
    p->buckets[po_bucket_of_copy(p, mask, lowest)] = 0;
    p->facets[0].tag = lowest;
    for (po_index slot = 0; slot < used; ++slot) {
        if (used + horizon_count + 4 > p->capacity)
            return -1;
        PO_SCRATCH po_facet *facet = &p->facets[slot];
        const int32_t index = facet->tag;
        const po_facet original = po_read_facet(dual, is_narrow, index);
        po_quad_store(&p->points[slot], po_quad_snap(po_transformed_vertex(source, original.tag)));
        p->heights[slot] = po_height(plane, po_rows_of(source->vertices[original.tag]).v);
        po_mark_unchecked(p, slot, index == original.tag);
        *facet = original;
        facet->tag = index;
        PO_UNROLL for (int k = 0; k < 3; ++k)
        {
            const int32_t twin = original.twin[k], next = po_edge_facet(twin),
                          beyond = po_read_facet(dual, is_narrow, next).tag;
            const po_index above = po_height(plane, po_rows_of(source->vertices[beyond]).v) > tolerance;
            const po_index bucket = po_bucket_of_copy(p, mask, next);
            /* No branch: a neighbour that is below and not yet known (-1, so bit 31 is set) takes the next
             * slot, and one that is above adds an edge to the horizon. The stores of the other case are
             * overwritten later. */
            const uint32_t known = (uint32_t)p->buckets[bucket],
                           copy = known < (uint32_t)used ? known : (uint32_t)used;
            p->buckets[bucket] = (int32_t)copy | (int32_t)-above;
            p->facets[used].tag = next;
            used += (known >> 31) & ~above;
            facet->twin[k] = (int32_t)(4 * copy) + po_edge_corner(twin);
            p->horizon[horizon_count].edge = (int32_t)(4 * slot + k);
            p->horizon[horizon_count].facet = beyond;
            horizon_count += above;
        }
    }
    p->used = used;
    return horizon_count;
}

/* Starts with the part of A below one of B's planes. False for lack of room. */
PO_INLINE bool po_start_from_a(po_polytope *p, const po_pairs *pair, int32_t face)
{
    const po_rows plane = po_pull_back(&pair->frame.a_to_b, po_rows_of(po_planes_of(pair->b[0])[face]));
    const po_vertex_source source = po_source_of(pair);
    const double tolerance = po_tolerance(&pair->frame);
    const int32_t lowest = po_support_vertex(pair->a[0], po_lane_of(po_negate(plane.v), 0));
    if (po_height(plane, po_rows_of(source.vertices[lowest]).v) > tolerance)
        return true;
    const po_index horizon_count = po_copy_below(p, pair->a[0], &source, plane, lowest, tolerance);
    if (horizon_count < 0)
        return false;
    for (po_index i = 0; i < horizon_count; ++i) {
        const po_index lost = p->horizon[i].facet;
        po_cross_edge(p, i, po_transformed_vertex(&source, lost),
                      po_height(plane, po_rows_of(source.vertices[lost]).v), po_plane_id(face, PO_FROM_B));
    }
    po_take_slots(p, horizon_count);
    po_hull_close_cone(p->facets, p->horizon, horizon_count, p->buckets, 2 * p->capacity - 1);
    return true;
}

/* Adds the dual point of one of B's planes: cuts off the vertex `first` and all that hang together with it
 * above the plane. The flood has no branch but its end. False for lack of room. */
PO_INLINE bool po_cut(po_polytope *p, po_rows plane, int32_t face, po_index first, double tolerance)
{
    po_index lost_count = 1, horizon_count = 0;
    p->queue[0] = (int32_t)first;
    p->facets[first].mark = 1;
    p->heights[first] = po_height(plane, po_point_at(p, first));
    for (po_index i = 0; i < lost_count && horizon_count < p->capacity; ++i) {
        const int32_t lost = p->queue[i];
        po_mark_checked(p, lost);
        PO_UNROLL for (int k = 0; k < 3; ++k)
        {
            const po_index edge = p->facets[lost].twin[k], next = edge >> 2;
            const double height = po_height(plane, po_point_at(p, next));
            const po_index above = height > tolerance;
            p->heights[next] = height;
            /* Both lists are written, and one grows: the queue if the neighbour is above and not yet
             * marked, the horizon if it is below. */
            p->queue[lost_count] = (int32_t)next;
            lost_count += above - p->facets[next].mark;
            p->facets[next].mark = (int32_t)above;
            p->horizon[horizon_count].edge = (int32_t)edge;
            p->horizon[horizon_count].facet = lost;
            horizon_count += 1 - above;
        }
    }
    if (po_vertex_count(p) + horizon_count >= p->capacity)
        return false;
    for (po_index i = 0; i < horizon_count; ++i) {
        const po_index lost = p->horizon[i].facet;
        po_cross_edge(p, i, po_quad_load(&p->points[lost]), p->heights[lost], po_plane_id(face, PO_FROM_B));
    }
    po_take_slots(p, horizon_count);
    po_hull_close_cone(p->facets, p->horizon, horizon_count, p->buckets, 2 * p->capacity - 1);
    for (po_index i = 0; i < lost_count; ++i)
        p->spare[p->spare_count++] = p->queue[i];
    return true;
}

/* Checks vertices against B's planes until one is outside, and returns that; -1 if none is left. The search
 * goes round the words of p->unchecked from *word. */
PO_INLINE po_index po_find_outside(po_polytope *p, po_shape_ref b, double tolerance, po_index *word)
{
    const po_index last = (p->used - 1) >> 6;
    int32_t extra = 0;
    for (po_index left = last; left >= 0; --left) {
        for (uint64_t bits = p->unchecked[*word]; bits; bits &= bits - 1) {
            const po_index facet = 64 * *word + PO_LOWEST_BIT(bits);
            const int32_t planes_met = po_classify(b, p->points[facet], tolerance);
            if (planes_met == PO_OUTSIDE) {
                p->unchecked[*word] = bits;
                p->flush |= extra;
                return facet;
            }
            /* A vertex on more planes of B than made it hints at a plane that the bodies share. */
            const int32_t own = po_corners_from_b(&p->facets[facet]);
            extra |= (own < 3) & (planes_met > own);
        }
        p->unchecked[*word] = 0;
        *word = *word == last ? 0 : *word + 1;
    }
    p->flush |= extra;
    return -1;
}

/* For a B so thin that its cube map may have let a vertex pass: one that is outside it after all, with the
 * face that it is highest above; or -1. */
PO_RARE po_index po_find_missed(const po_polytope *p, po_shape_ref b, double tolerance, int32_t *face)
{
    for (po_index i = 0; i < p->used; ++i) {
        const po_row point = po_lane_of(po_point_at(p, i), 0);
        if (po_is_alive(p, i) && po_sure_height_above(b, point, tolerance) > 2 * tolerance) {
            *face = po_highest_of_all(b, point.x, point.y, point.z);
            return i;
        }
    }
    return -1;
}

/* Builds the overlap, which is left without vertices if there is none. False for lack of room. */
PO_INLINE bool po_quickhull(po_polytope *p, const po_pairs *pair, po_row interior)
{
    const po_shape_ref b = pair->b[0];
    const double tolerance = po_tolerance(&pair->frame);
    for (po_index i = 0; i <= (p->capacity - 1) >> 6; ++i)
        p->unchecked[i] = 0;
    if (!po_start_from_a(p, pair, po_nearest_plane(b, interior)))
        return false;
    /* A plane comes a second time only where rounding has left islands above it. */
    for (po_index word = 0, cuts_left = 4 * b->planes.count + 64; cuts_left > 0; --cuts_left) {
        po_index facet = po_find_outside(p, b, tolerance, &word);
        int32_t face = facet < 0 ? 0 : po_farthest_dual_point(b, interior, p->points[facet], tolerance);
        if (facet < 0 && po_map_may_miss(b, tolerance, b->centre.w, tolerance)) {
            const po_polytope copy = *p; /* So that p's address does not escape. */
            int32_t missed = 0;
            facet = po_find_missed(&copy, b, tolerance, &missed);
            face = missed;
        }
        if (facet < 0)
            return true;
        if (!po_cut(p, po_rows_of(po_planes_of(b)[face]), face, facet, tolerance))
            return false;
    }
    PO_CAP_REACHED();
    return false;
}

#endif
#endif
