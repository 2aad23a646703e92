/* Step 3, for a pair in general position: tracing the curve where the two surfaces intersect. It makes
 * no vertex that it does not keep, and so needs little memory. One pair at a time.
 *
 * A vertex of the overlap is a crossing, where an edge of one body pierces a face of the other, or a
 * vertex of one body inside the other. The crossings lie on the curve.
 *
 * 1. A seed is a walk from a point of the overlap toward a body's vertex. It arrives there, or leaves the
 *    other body, on the curve.
 * 2. From a point of the curve, its whole loop is traced (trace_loop.h).
 * 3. From each vertex found, the bodies' edges that lead into the overlap are open edges: their far ends are
 *    not yet known (trace_mesh.h). Two that run along one edge close each other. Any other is the next seed.
 *
 * The proof is that of cache/surface.h. A body's vertex is inside the other body by more than the
 * tolerance. A crossing is that far within its edge and the planes round its face, and convexity does the
 * rest. po_join_open_edges shows that the surface is closed and has no edge twice, and the caller that its
 * volume is clearly positive. A pair with any closer call, such as a shared plane, is left to quickhull. */
#ifndef PO_CORE_OVERLAP_TRACE_H
#define PO_CORE_OVERLAP_TRACE_H

#include "core/overlap/duality.h"
#include "core/overlap/trace_loop.h"

#if PO_LANES == 1

/* Adds the origin of the half-edge `leaving`, with an open edge along each half-edge that leaves it. */
PO_INLINE bool po_add_body_vertex(po_trace *mesh, const po_body_view *own, int32_t body, int32_t leaving,
                                  po_vec point)
{
    const po_feature_id feature = {body, leaving, 0, -1};
    const int32_t here = po_add_vertex(mesh, point, feature);
    for (int32_t index = leaving; po_has_room(mesh);) {
        const int32_t face = own->half_edges[index].neighbour;
        index = po_next_in_face(own->face_starts, face, own->half_edges[index].twin);
        po_add_open_edge(mesh, body, face, index, own->half_edges[index].twin, here,
                         po_fan_apex(mesh, body, face, here));
        if (index == leaving)
            return true;
    }
    return false;
}

/* Where tracing starts: walk from `point` across `face` toward the origin of `half_edge`, until the path
 * leaves the other body. */
typedef struct po_seed {
    int32_t body, face, half_edge;
    po_vec point; /* In the frame. */
} po_seed;

/* Adds what a seed comes to: its vertex, or the loop where it leaves the other body. */
PO_INLINE bool po_follow_seed(po_trace *mesh, const po_pairs *pair, const po_body_view views[2], po_seed seed)
{
    const po_body_view view = PO_EITHER(views, seed.body), *own = &view;
    const po_shape_ref other = seed.body ? pair->a[0] : pair->b[0];
    const po_vec vertex = po_rows_of(own->vertices[own->half_edges[seed.half_edge].from]).v,
                 moved = po_transform_point(&own->to_other, vertex);
    const double height = po_height_above(other, po_lane_of(moved, 0));
    if (fabs(height) <= own->tolerance || !po_has_room(mesh))
        return false;
    if (height < 0)
        return po_add_body_vertex(mesh, own, seed.body, seed.half_edge,
                                  po_select_vec(seed.body, vertex, moved));
    const po_vec start = po_select_vec(seed.body, po_transform_point(&own->to_other, seed.point), seed.point);
    const int32_t face =
        po_farthest_dual_point(other, po_lane_of(start, 0), po_lane_of(moved, 0), own->tolerance);
    return po_trace_loop(mesh, views, seed.body ? face : seed.face, seed.body ? seed.face : face);
}

/* Toward the farther end of a face's first edge, which is the likelier to be outside the other body. */
PO_INLINE po_seed po_seed_on_face(const po_body_view *own, int32_t body, int32_t face, po_vec point,
                                  po_vec in_own)
{
    const int32_t first = own->face_starts[face];
    const po_vec from = po_sub(po_rows_of(own->vertices[own->half_edges[first].from]).v, in_own),
                 to = po_sub(po_rows_of(own->vertices[own->half_edges[first].to]).v, in_own);
    const po_seed seed = {body, face, first + (po_dot(to, to) > po_dot(from, from)), point};
    return seed;
}

/* Toward A's lowest vertex. */
PO_INLINE po_seed po_seed_in_half_space(const po_pairs *pair, const po_body_view *a)
{
    const int32_t lowest = po_support_vertex(pair->a[0], po_lane_of(po_negate(a->to_other.rotation.z), 0));
    const int32_t face = po_dual_facet(pair->a[0], lowest).corner[0];
    po_seed seed = {PO_FROM_A, face, a->face_starts[face], a->to_other.offset};
    while (a->half_edges[seed.half_edge].from != lowest)
        ++seed.half_edge;
    return seed;
}

/* From the interior point toward a vertex of A; or, where that path leaves B, on across B's face. */
PO_INLINE po_seed po_first_seed(const po_pairs *pair, const po_body_view views[2], po_row interior)
{
    const po_body_view *a = &views[PO_FROM_A], *b = &views[PO_FROM_B];
    if (PO_UNLIKELY(po_is_half_space(pair->b[0])))
        return po_seed_in_half_space(pair, a);
    const po_vec point = po_rows_of(interior).v;
    const po_seed seed = po_seed_on_face(a, PO_FROM_A, 0, point, po_transform_point(&b->to_other, point));
    const po_vec vertex =
        po_transform_point(&a->to_other, po_rows_of(a->vertices[a->half_edges[seed.half_edge].from]).v);
    const int32_t face = po_farthest_dual_point(pair->b[0], interior, po_lane_of(vertex, 0), a->tolerance);
    const double above = po_height(po_rows_of(b->planes[face]), vertex),
                 below = po_max(-po_height(po_rows_of(b->planes[face]), point), 0);
    if (above <= a->tolerance)
        return seed;
    const po_vec on_face = po_lerp(point, vertex, below / (below + above));
    return po_seed_on_face(b, PO_FROM_B, face, on_face, on_face);
}

/* Along an open edge, toward the vertex at its far end. */
PO_INLINE po_seed po_seed_along(const po_trace *mesh, const po_body_view views[2], po_open_edge open_edge)
{
    const int32_t body = po_plane_body(open_edge.plane),
                  back = PO_EITHER(views, body).half_edges[open_edge.half_edge].twin;
    const po_seed seed = {body, po_plane_face(open_edge.plane), back,
                          po_rows_of(mesh->points[open_edge.start]).v};
    return seed;
}

/* Follows seeds until every open edge has met another. One that its own seed left open is a failure. */
PO_INLINE bool po_follow_seeds(po_trace *mesh, const po_pairs *pair, po_row interior)
{
    const double tolerance = po_tolerance(&pair->frame);
    const po_body_view views[2] = {
        po_body_view_of(pair->a[0], pair->frame.a_to_b, tolerance),
        po_body_view_of(pair->b[0], po_b_to_a(&pair->frame), tolerance / pair->frame.ratio)};
    po_seed seed = po_first_seed(pair, views, interior);
    for (int32_t open = -1; po_follow_seed(mesh, pair, views, seed);) {
        if (open >= 0 && mesh->open_edges[open].partner == open)
            break;
        do {
            if (++open == mesh->open_edge_count)
                return true;
        } while (mesh->open_edges[open].partner != open);
        seed = po_seed_along(mesh, views, mesh->open_edges[open]);
    }
    return false;
}

/* False if the pair is not in general position, or if the room ran out, which sets mesh->is_full. */
PO_INLINE bool po_trace_overlap(po_trace *mesh, const po_pairs *pair, po_row interior)
{
    const bool explored =
        po_max_int(pair->a[0]->half_edge_count, pair->b[0]->half_edge_count) <= PO_MAX_TRACED_HALF_EDGES &&
        po_follow_seeds(mesh, pair, interior);
    /* The edges are joined after a failure too, so that a GPU's work-items fall into step. */
    return po_join_open_edges(mesh) & explored;
}

#endif
#endif
