/* The contact manifold (features/manifold.h) of a cached surface, just validated. One pair at a time. */
#ifndef PO_CORE_CACHE_SURFACE_MANIFOLD_H
#define PO_CORE_CACHE_SURFACE_MANIFOLD_H

#include "core/cache/surface.h"
#include "core/features/manifold.h"
#include "core/overlap/duality.h"

#if PO_LANES == 1 && !defined(__OPENCL_C_VERSION__)

/* A cached triangle knows only its body. Its face is the one whose plane is highest at its middle. */
PO_INLINE po_listed_triangle po_list_cached_triangle(const po_cached_surface *s, const po_pairs *pair,
                                                     uint32_t packed)
{
    const int32_t body = (int32_t)(packed >> PO_TRIANGLE_BODY_SHIFT);
    po_listed_triangle triangle;
    po_vec sum = po_vec_of(0, 0, 0);
    for (int k = 0; k < 3; ++k) {
        triangle.corner[k] = (int32_t)po_cached_corner(packed, k, 1, (uint32_t)s->count - 1);
        sum = po_add(sum, po_surface_point(s->points, triangle.corner[k]));
    }
    const po_vec middle = po_scale(1.0 / 3, sum);
    const po_row own = po_lane_of(body ? middle : po_transform_point(&s->validation.b_to_a, middle), 0);
    triangle.plane = po_plane_id(po_nearest_plane(body ? pair->b[0] : pair->a[0], own), body);
    return triangle;
}

PO_INLINE po_manifold po_manifold_of_surface(const po_cached_surface *s, const po_pairs *pair,
                                             const po_features *features)
{
    const int32_t count = s->caches[0]->head.header.vertex_count;
    po_row points[1 << PO_CORNER_BITS];
    int32_t alignments[2 << PO_CORNER_BITS];
    for (int32_t i = 0; i < count; ++i)
        points[i] = po_lane_of(po_surface_point(s->points, i), 0);
    po_manifold manifold = po_empty_manifold(features->normal);
    po_survey survey = po_begin_survey(points, count, alignments, pair, features);
    for (int32_t i = 0; i < 2 * count - 4; ++i) {
        const po_listed_triangle triangle =
            po_list_cached_triangle(s, pair, po_cached_triangles(s->caches[0])[i]);
        if (triangle.corner[1] != triangle.corner[2]) /* Else it is padding. */
            po_survey_triangle(&survey, pair, &manifold, s->validation.flush, triangle);
    }
    po_end_survey(&survey, pair, features, &manifold);
    return manifold;
}

#endif
#endif
