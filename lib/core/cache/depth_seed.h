/* Where the ray cast for the depth (gjk/ray_cast.h) starts after a guess, which has no simplex from GJK. A
 * shallow overlap is deepest between a vertex and a face, or between two edges. Either pair makes a face of
 * A - B, and the overlap's own features mostly name the right one, or one near it. */
#ifndef PO_CORE_CACHE_DEPTH_SEED_H
#define PO_CORE_CACHE_DEPTH_SEED_H

#include "core/cache/format.h"
#include "core/gjk/gjk.h"

/* Four points of that face, as each body's vertices. False if the surface names none. It must have short ids.
 */
PO_INLINE bool po_name_seed(const po_job *job, po_index lane, int32_t vertices[2][4][PO_LANES])
{
    PO_GLOBAL const po_cache_data *cache = po_cache_of(job);
    const po_cache_header header = cache->head.header;
    const int32_t of_a = header.lengths[PO_CROSSINGS_OF_A],
                  crossings = of_a + header.lengths[PO_CROSSINGS_OF_B];
    if (crossings < header.vertex_count) {
        const uint32_t apex = cache->body.ids[header.vertex_count - 1];
        const po_shape_ref other = header.apex_body ? job->a : job->b;
        PO_GLOBAL const int32_t *first = po_face_starts_of(other) + po_id_face(apex);
        for (int k = 0; k < 4; ++k) {
            vertices[header.apex_body][k][lane] = (int32_t)po_id_own(apex);
            vertices[!header.apex_body][k][lane] =
                po_half_edges_of(other)[first[0] + k * (first[1] - first[0]) / 4].from;
        }
        return true;
    }
    for (int k = 0; k < 4 && 0 < of_a && of_a < crossings; ++k) {
        vertices[PO_FROM_A][k][lane] = (int32_t)(cache->body.ids[0] >> 8 * (k / 2) & PO_MAX_SHORT_ID);
        vertices[PO_FROM_B][k][lane] = (int32_t)(cache->body.ids[of_a] >> 8 * (k % 2) & PO_MAX_SHORT_ID);
    }
    return 0 < of_a && of_a < crossings;
}

/* A flat simplex for those of `lanes` that have no portal from the last step. False if none gets one. */
PO_NOINLINE bool po_seed_depth(const po_job *const jobs[PO_LANES], const po_pairs *pairs, int lanes,
                               po_simplex *seed)
{
    int32_t vertices[2][4][PO_LANES] = {{{0}}};
    int seeded = 0;
    PO_EACH_LANE_OF (i, lanes) {
        PO_GLOBAL const uint32_t *hints = po_cache_hints(jobs[i]->cache);
        seeded |= (hints[0] == hints[1] && po_name_seed(jobs[i], i, vertices)) << i;
    }
    for (int k = 0; seeded && k < 4; ++k)
        seed->vertex[k] = po_support_of_vertices(pairs, vertices[PO_FROM_A][k], vertices[PO_FROM_B][k]);
    seed->count = po_keep(po_mask_of(seeded), po_splat(4));
    return seeded;
}

#endif
