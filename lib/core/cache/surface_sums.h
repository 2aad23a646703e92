/* The integrals over a cached surface's triangles, once surface.h has recomputed its vertices. Lanes that
 * have the same triangles, as most have once they are sorted, need no gathers.
 *
 * The weights of features/integrals.h are moved so that the apex's body weighs nothing. The other's triangles
 * then weigh +1 (A) or -1 (B), and those in a plane of both bodies half of that. The sign is applied last. */
#ifndef PO_CORE_CACHE_SURFACE_SUMS_H
#define PO_CORE_CACHE_SURFACE_SUMS_H

#include "core/cache/format.h"
#include "core/features/integrals.h"

/* The vertices come in four lists (format.h), each as long as in the longest lane. */
enum { PO_SURFACE_POINTS = PO_LANES > 1 ? PO_VERTEX_LISTS *PO_CACHE_VERTICES : 1 << PO_CORNER_BITS };

typedef struct po_surface_points {
    po_real x[PO_SURFACE_POINTS], y[PO_SURFACE_POINTS], z[PO_SURFACE_POINTS];
} po_surface_points;

PO_INLINE po_vec po_surface_point(const po_surface_points *points, po_index index)
{
    return po_vec_of(points->x[index], points->y[index], points->z[index]);
}

PO_INLINE void po_set_surface_point(po_surface_points *points, po_index index, po_vec point)
{
    points->x[index] = point.x;
    points->y[index] = point.y;
    points->z[index] = point.z;
}

/* They follow the ids. */
PO_INLINE PO_GLOBAL const uint16_t *po_cached_triangles(PO_GLOBAL const po_cache_data *cache)
{
    return cache->body.halves + 2 * (po_index)cache->head.header.vertex_count;
}

/* A corner's index times `size`, a power of two. It is at most `last`, so that any bytes name a vertex. */
PO_INLINE uint32_t po_cached_corner(uint32_t triangle, int corner, uint32_t size, uint32_t last)
{
    return po_min_unsigned((triangle * size >> PO_CORNER_BITS * corner) & ((1U << PO_CORNER_BITS) - 1) * size,
                           last * size);
}

/* The same triangle in each lane, of a surface whose last vertex is its apex. */
PO_INLINE po_triangle po_triangle_of_all(const po_surface_points *points, po_vec apex, uint32_t last,
                                         uint32_t triangle)
{
    po_vec corners[3];
    PO_UNROLL for (int k = 0; k < 3; ++k)
    {
        const po_real *x =
            (const po_real *)((const char *)points + po_cached_corner(triangle, k, sizeof *x, last));
        corners[k] = po_vec_of(x[0], x[PO_SURFACE_POINTS], x[2 * (po_index)PO_SURFACE_POINTS]);
    }
    return po_triangle_of(apex, corners[0], corners[1], corners[2]);
}

/* `weighs` is whether the triangle is of the body that the apex is not from, and `sign` is that body's. */
PO_INLINE po_real po_flush_weight(const po_pairs *pairs, po_vec apex, const po_triangle *triangle,
                                  po_mask weighs, po_real sign, int flush)
{
    return po_select(po_is_shared(pairs, apex, triangle, flush, (sign > 0) ^ weighs), po_splat(0.5),
                     po_keep(weighs, po_splat(1)));
}

PO_INLINE void po_end_sums(po_vec apex, const po_totals *total, po_real sign, po_sums *sums)
{
    sums->apex = apex;
    sums->total.volume = total->volume;
    sums->total.centre = total->centre;
    sums->total.area = po_scale(sign, total->area);
    sums->total.moment = po_scale(sign, total->moment);
}

PO_LANE_LOOP void po_sum_same_triangles(PO_GLOBAL const po_cache_data *cache, const po_surface_points *points,
                                        po_sums *sums)
{
    const po_cache_header header = cache->head.header;
    PO_GLOBAL const uint16_t *triangles = po_cached_triangles(cache);
    const po_vec apex = po_surface_point(points, header.vertex_count - 1);
    po_totals total = po_no_sums().total;
    po_index k = 0;
    for (; k < header.weighted_count; ++k) {
        const po_triangle triangle = po_triangle_of_all(points, apex, header.vertex_count - 1U, triangles[k]);
        po_add_triangle(&total, &triangle, po_splat(1));
    }
    for (; k < header.needed_count; ++k) {
        const po_triangle triangle = po_triangle_of_all(points, apex, header.vertex_count - 1U, triangles[k]);
        po_add_volume_terms(&total, &triangle);
    }
    po_end_sums(apex, &total, po_splat(header.apex_body ? 1 : -1), sums);
}

/* The same where all lanes are flush. */
PO_NOINLINE void po_sum_flush_triangles(PO_GLOBAL const po_cache_data *cache, const po_surface_points *points,
                                        const po_pairs *pairs, po_sums *sums)
{
    const po_cache_header header = cache->head.header;
    const po_vec apex = po_surface_point(points, header.vertex_count - 1);
    const po_real sign = po_splat(header.apex_body ? 1 : -1);
    po_totals total = po_no_sums().total;
    for (int32_t k = 0; k < 2 * header.vertex_count - 4; ++k) {
        const po_triangle triangle =
            po_triangle_of_all(points, apex, header.vertex_count - 1U, po_cached_triangles(cache)[k]);
        const po_mask weighs = po_mask_of(k < header.weighted_count ? PO_ALL_LANES : 0);
        po_add_triangle(&total, &triangle,
                        po_flush_weight(pairs, apex, &triangle, weighs, sign, PO_ALL_LANES));
    }
    po_end_sums(apex, &total, sign, sums);
}

#if PO_LANES > 1

/* For lanes with the same header. */
PO_INLINE bool po_have_same_triangles(const po_cache_data *const caches[PO_LANES], int flush)
{
    const po_cache_header header = caches[0]->head.header;
    uint32_t differences = flush && flush != PO_ALL_LANES;
    const po_index end =
        header.vertex_count + (flush ? header.vertex_count - 2 : (header.needed_count + 1) / 2);
    for (po_index k = header.vertex_count; k < end; ++k) {
        PO_EACH_LANE (i)
            differences |= caches[i]->body.ids[k] ^ caches[0]->body.ids[k];
    }
    return !differences;
}

/* Each lane's vertices by their own indices. A list that has run out spills into slots that the next then
 * takes. */
typedef po_row po_lane_vertices[PO_LANES][2 << PO_CORNER_BITS];

PO_INLINE void po_transpose_vertices(const po_cache_data *const caches[PO_LANES],
                                     const po_surface_points *points, const int32_t longest[PO_VERTEX_LISTS],
                                     po_lane_vertices vertices)
{
    po_index index = 0;
    po_row *starts[PO_LANES];
    PO_EACH_LANE (i) {
        starts[i] = vertices[i];
        *starts[i] = (po_row){0, 0, 0, 0};
    }
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list)
    {
        for (po_index k = 0; k < longest[list]; ++k) {
            po_row *to[PO_LANES];
            PO_EACH_LANE (i)
                to[i] = starts[i] + k;
            po_store_points(to, po_surface_point(points, index++));
        }
        PO_EACH_LANE (i)
            starts[i] += po_list_length(&caches[i]->head.header, list);
    }
}

PO_INLINE po_vec po_gather_corners(po_lane_vertices vertices, const uint32_t lasts[PO_LANES],
                                   const uint32_t triangles[PO_LANES], int corner)
{
    const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = (const po_row *)((const char *)vertices[i] +
                                   po_cached_corner(triangles[i], corner, sizeof(po_row), lasts[i]));
    return po_gather_rows(from).v;
}

/* For any lanes. One that has run out adds the triangle (0, 0, 0), which is nothing. */
PO_INLINE void po_sum_mixed_triangles(const po_cache_data *const caches[PO_LANES],
                                      const po_surface_points *points, const int32_t longest[PO_VERTEX_LISTS],
                                      const po_pairs *pairs, int flush, po_sums *sums)
{
    po_lane_vertices vertices;
    const uint16_t *lists[PO_LANES];
    uint32_t lasts[PO_LANES], triangles[PO_LANES];
    int32_t counts[PO_LANES], weighted[PO_LANES], signs[PO_LANES], most = 0;
    po_transpose_vertices(caches, points, longest, vertices);
    PO_EACH_LANE (i) {
        const po_cache_header *header = &caches[i]->head.header;
        lists[i] = po_cached_triangles(caches[i]);
        counts[i] = flush >> i & 1 ? 2 * header->vertex_count - 4 : header->needed_count;
        weighted[i] = header->weighted_count;
        lasts[i] = (uint32_t)po_max_int(header->vertex_count - 1, 0);
        signs[i] = header->apex_body ? 1 : -1;
        most = po_max_int(most, counts[i]);
    }
    const po_vec apex = po_gather_corners(vertices, lasts, lasts, 0);
    const po_real sign = po_real_of(signs);
    po_real weighted_left = po_real_of(weighted);
    po_totals total = po_no_sums().total;
    for (int32_t k = 0; k < most; ++k, weighted_left -= 1) {
        PO_EACH_LANE (i)
            triangles[i] = lists[i][k] & (uint32_t)((k - counts[i]) >> 31);
        const po_triangle triangle = po_triangle_of(apex, po_gather_corners(vertices, lasts, triangles, 0),
                                                    po_gather_corners(vertices, lasts, triangles, 1),
                                                    po_gather_corners(vertices, lasts, triangles, 2));
        const po_mask weighs = weighted_left > 0;
        po_add_triangle(&total, &triangle,
                        flush ? po_flush_weight(pairs, apex, &triangle, weighs, sign, flush)
                              : po_keep(weighs, po_splat(1)));
    }
    po_end_sums(apex, &total, sign, sums);
}

/* The loop is compiled apart for lanes of which none is flush, as it then has no call. */
PO_NOINLINE void po_sum_any_triangles(const po_cache_data *const caches[PO_LANES],
                                      const po_surface_points *points, const int32_t longest[PO_VERTEX_LISTS],
                                      const po_pairs *pairs, int flush, po_sums *sums)
{
    if (PO_UNLIKELY(flush))
        po_sum_mixed_triangles(caches, points, longest, pairs, flush, sums);
    else
        po_sum_mixed_triangles(caches, points, longest, pairs, 0, sums);
}

#endif

/* `alike` is whether all lanes have the same header. Only the `flush` lanes may share a plane. */
PO_INLINE void po_sum_surfaces(PO_GLOBAL const po_cache_data *const caches[PO_LANES],
                               const po_surface_points *points, const int32_t longest[PO_VERTEX_LISTS],
                               bool alike, const po_pairs *pairs, int flush, po_sums *sums)
{
#if PO_LANES > 1
    if (!alike || !po_have_same_triangles(caches, flush)) {
        po_sum_any_triangles(caches, points, longest, pairs, flush, sums);
        return;
    }
#endif
    (void)longest;
    (void)alike;
    if (PO_UNLIKELY(flush))
        po_sum_flush_triangles(caches[0], points, pairs, sums);
    else
        po_sum_same_triangles(caches[0], points, sums);
}

#endif
