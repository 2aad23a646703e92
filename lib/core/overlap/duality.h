/* Duality, for step 4 (quickhull.h). About an interior point p, the plane with normal n at distance h becomes
 * the point n / h. The hull of those points has a vertex for each face of the overlap, and a facet for each
 * vertex v, which lies in the plane (v - p).x = 1.
 *
 * Dual points differ in size by 1e12 in a thin overlap, so they are never stored, and only rank planes.
 * Whether one is beyond a facet is judged as a length in real space: the height of v above its plane. */
#ifndef PO_CORE_OVERLAP_DUALITY_H
#define PO_CORE_OVERLAP_DUALITY_H

#include "core/shape/scan.h"

/* argmax of the point's height above the planes. */
PO_INLINE int32_t po_scan_nearest(po_span span, po_row interior)
{
    po_wide positions = po_first_positions();
    po_argmax argmax = {po_block_heights(po_span_block(span, 0), interior), positions};
    for (po_index i = PO_WIDE; i < span.count; i += PO_WIDE) {
        positions += PO_WIDE;
        argmax = po_argmax_update(argmax, po_block_heights(po_span_block(span, i), interior), positions);
    }
    return po_span_row(span, po_argmax_index(argmax));
}

/* The plane with the longest dual point, which is a face of the overlap. */
PO_INLINE int32_t po_nearest_plane(po_shape_ref shape, po_row interior)
{
    if (po_is_mapped(&shape->planes))
        return po_scan_nearest(po_highest_span(shape, interior), interior);
    return po_scan_nearest(po_whole_span(shape, &shape->planes), interior);
}

/* Scores each plane that the vertex is above by (v - p).n / h - 1, which is its height over h. */
PO_INLINE po_argmax po_rank_dual_points(po_span span, po_row interior, po_row vertex, double tolerance)
{
    po_wide positions = po_first_positions();
    po_argmax argmax = {po_wide_splat(0), positions};
    for (po_index i = 0; i < span.count; i += PO_WIDE, positions += PO_WIDE) {
        const po_block planes = po_span_block(span, i);
        const po_wide height = po_block_heights(planes, vertex);
        const po_wide distance = po_wide_max(-po_block_heights(planes, interior), po_wide_splat(tolerance));
        argmax = po_argmax_update(argmax, po_wide_keep(height > tolerance, height / distance), positions);
    }
    return argmax;
}

/* Where the segment from the interior point to the vertex meets a plane with this score. */
PO_INLINE po_row po_meeting_point(po_row interior, po_row vertex, double score)
{
    const double part = 1 / (1 + score);
    const po_row met = {interior.x + part * (vertex.x - interior.x),
                        interior.y + part * (vertex.y - interior.y),
                        interior.z + part * (vertex.z - interior.z), 0};
    return met;
}

/* A plane beats the best so far only if it is below the point where the segment meets that one. So the search
 * is for planes below that point, which moves inward as it goes. */
PO_NOINLINE int32_t po_tree_farthest_dual_point(po_shape_ref shape, po_row interior, po_row vertex,
                                                double tolerance)
{
    po_obb_search search;
    po_begin_obb_search(&search, shape, &shape->planes, po_from_centre(shape, vertex));
    double best_score = 0;
    int32_t best = 0;
    for (po_span leaf; po_next_leaf(&search, tolerance, &leaf);) {
        const po_argmax ranked = po_rank_dual_points(leaf, interior, vertex, tolerance);
        if (po_reduce_max(ranked.score) > best_score) {
            best = po_span_row(leaf, po_argmax_index(ranked));
            best_score = po_reduce_max(ranked.score);
            search.direction = po_from_centre(shape, po_meeting_point(interior, vertex, best_score));
        }
    }
    return best;
}

/* A cube map knows only the planes near one point. So look again where the segment from p to v meets the
 * best plane so far, which is Newton's method on a convex function. */
PO_NOINLINE int32_t po_mapped_farthest_dual_point(po_shape_ref shape, po_row interior, po_row vertex,
                                                  double tolerance)
{
    enum { LOOKS = 8 };
    po_span span = po_planes_near(shape, vertex);
    double best_score = 0;
    int32_t best = 0;
    for (int look = 0; look < LOOKS; ++look) {
        if (po_is_crowded(span))
            return po_tree_farthest_dual_point(shape, interior, vertex, tolerance);
        const po_argmax argmax = po_rank_dual_points(span, interior, vertex, tolerance);
        const double score = po_reduce_max(argmax.score);
        if (score <= best_score)
            break;
        best = po_span_row(span, po_argmax_index(argmax));
        best_score = score;
        const po_span next = po_planes_near(shape, po_meeting_point(interior, vertex, score));
        if (next.list == span.list && next.count == span.count)
            break;
        span = next;
    }
    return best;
}

/* For a vertex outside the shape, the dual point farthest beyond its facet. That is the first plane on the
 * segment from the interior point to the vertex, so it is a face of the overlap and no cut is wasted. */
PO_INLINE int32_t po_farthest_dual_point(po_shape_ref shape, po_row interior, po_row vertex, double tolerance)
{
    if (po_is_mapped(&shape->planes))
        return po_mapped_farthest_dual_point(shape, interior, vertex, tolerance);
    /* For a vertex that is inside, all scores are 0, and the padding of a short table ties too. */
    const po_argmax argmax =
        po_rank_dual_points(po_whole_span(shape, &shape->planes), interior, vertex, tolerance);
    return po_min_int(po_argmax_index(argmax), shape->planes.count - 1);
}

/* The face through which a ray from the centre leaves: the first that it meets on the way to a point outside
 * the block's unit ball. Any face, if the direction is zero. */
PO_NOINLINE int32_t po_exit_face(po_shape_ref shape, po_row direction)
{
    const po_row centre = {shape->centre.x, shape->centre.y, shape->centre.z, 0};
    const double reach =
        4 /
        (sqrt(direction.x * direction.x + direction.y * direction.y + direction.z * direction.z) + PO_TINY);
    const po_row far = {centre.x + reach * direction.x, centre.y + reach * direction.y,
                        centre.z + reach * direction.z, 0};
    return po_farthest_dual_point(shape, centre, far, PO_FACE_TOLERANCE);
}

#endif
