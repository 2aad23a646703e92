/* Step 3: duality. About an interior point p, the plane with normal n at distance h becomes the point n / h.
 * The hull of those points has a vertex for each face of the overlap, and a facet for each vertex v, which
 * lies in the plane (v - p).x = 1.
 *
 * Dual points differ in size by 1e12 in a thin overlap, so they are never stored: whether one is beyond a
 * facet is judged as a length in real space, the height of v above the plane, and they only rank planes. */
#ifndef PO_CORE_DUAL_H
#define PO_CORE_DUAL_H

#include "scan.h"

/* The plane with the longest dual point, which is a face of the overlap. */
PO_INLINE int32_t po_nearest_plane(po_shape_ref shape, po_row interior)
{
    const po_span span = po_planes_near(shape, interior);
    po_leader leader = po_no_leader();
    for (int32_t i = 0; i < span.count; i += PO_WIDE)
        leader =
            po_challenge(leader, po_block_heights(po_span_block(span, i), interior), po_block_positions(i));
    return po_span_row(span, po_winner(leader));
}

/* Scores each plane that the vertex is above by (v - p).n / h - 1, which is its height over h. */
PO_INLINE po_leader po_rank_dual_points(po_span span, po_row interior, po_row vertex, double tolerance)
{
    po_leader leader = po_no_leader();
    for (int32_t i = 0; i < span.count; i += PO_WIDE) {
        const po_block planes = po_span_block(span, i);
        const po_wide height = po_block_heights(planes, vertex);
        const po_wide distance = po_wide_max(-po_block_heights(planes, interior), po_wide_splat(tolerance));
        const po_wide score = po_wide_select(height > tolerance, height / distance, po_wide_splat(0));
        leader = po_challenge(leader, score, po_block_positions(i));
    }
    return leader;
}

/* For a vertex outside the shape, the dual point farthest beyond its facet. That is the first plane on the
 * way from the interior point to the vertex, so it is a face of the overlap and no cut is wasted.
 *
 * A cube map knows only the planes near one point. So look again where the way meets the best plane so far,
 * which is Newton's method on a convex function. */
PO_INLINE int32_t po_farthest_dual_point(po_shape_ref shape, po_row interior, po_row vertex, double tolerance)
{
    enum { LOOKS = 8 };
    po_row look_at = vertex;
    double best_score = -1;
    int32_t best = 0;
    for (int look = 0; look < LOOKS; ++look) {
        const po_span span = po_planes_near(shape, look_at);
        const po_leader leader = po_rank_dual_points(span, interior, vertex, tolerance);
        const double score = po_greatest(leader.score);
        if (score <= best_score)
            break;
        best = po_span_row(span, po_winner(leader));
        if (!span.listed)
            break;
        best_score = score;
        const double part = 1 / (1 + score);
        look_at.x = interior.x + part * (vertex.x - interior.x);
        look_at.y = interior.y + part * (vertex.y - interior.y);
        look_at.z = interior.z + part * (vertex.z - interior.z);
    }
    return best;
}

#endif
