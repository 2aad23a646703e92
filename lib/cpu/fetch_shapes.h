/* Where each body has a shape of its own, the shapes come from memory, and a pair waits in turn for their
 * heads and for the rows that those point to. These fetch each early. */
#ifndef PO_CPU_FETCH_SHAPES_H
#define PO_CPU_FETCH_SHAPES_H

#include "core/cache/format.h"
#include "core/shape/support.h"
#include "kernels.h"

/* Fewer shapes mostly stay in the processor's caches, where fetching them would only cost time. */
enum { PO_MANY_SHAPES = 8192 };

PO_INLINE bool po_has_many_shapes(po_shape_list list, const po_batch *batch)
{
    return list.count >= PO_MANY_SHAPES && 2 * batch->pair_count >= PO_MANY_SHAPES;
}

/* The block is aligned to cache lines. */
PO_INLINE void po_fetch_bytes(po_shape_ref shape, uint32_t offset, size_t size)
{
    for (size_t done = 0; done < size; done += PO_SHAPE_ALIGNMENT)
        __builtin_prefetch(PO_SHAPE_ARRAY(char, shape, offset) + done);
}

/* Of a pair whose indices may be wrong. */
PO_INLINE void po_fetch_heads(po_shape_list list, const po_batch *batch, po_pair pair)
{
    const uint32_t bodies[2] = {pair.a, pair.b};
    for (int k = 0; k < 2; ++k) {
        const uint32_t index = bodies[k] < batch->body_count ? batch->shapes[bodies[k]] : UINT32_MAX;
        if (index < list.count && list.shapes[index])
            po_fetch_bytes(list.shapes[index], 0, offsetof(struct po_shape, size));
    }
}

/* What a scan of a short table reads. */
PO_INLINE void po_fetch_columns(po_shape_ref shape, const po_table *table)
{
    enum { ROWS = PO_WIDE > 4 ? PO_WIDE : 4 }; /* In a block of columns, or a scan's step. */
    if (!po_is_mapped(table))
        po_fetch_bytes(shape, table->columns, (size_t)((table->count + ROWS - 1) & -ROWS) * sizeof(po_row));
}

PO_INLINE void po_fetch_vertex(po_shape_ref shape, uint32_t index)
{
    __builtin_prefetch(po_vertices_of(shape) + po_min_unsigned(index, (uint32_t)shape->vertices.count));
}

/* The rows that a cached surface names. Any bytes are safe. */
PO_INLINE void po_fetch_surface(const po_job *job)
{
    const po_cache_data *cache = po_cache_of(job);
    const po_cache_header *header = &cache->head.header;
    const int32_t second = header->lengths[0], third = second + header->lengths[1],
                  fourth = third + header->lengths[2];
    const po_shape_ref shapes[3] = {job->a, job->b, job->a};
    for (int32_t i = 0; i < po_min_int(header->vertex_count, PO_CACHE_VERTICES); ++i) {
        const int body = (i >= second) ^ (i >= third) ^ (i >= fourth);
        const po_shape_ref own = shapes[body], other = shapes[body + 1];
        const uint32_t id = cache->body.ids[i],
                       face = po_min_unsigned(po_id_face(id), (uint32_t)other->last_face);
        po_fetch_vertex(own, id & PO_MAX_SHORT_ID);
        po_fetch_vertex(own, po_id_own(id) / (PO_MAX_SHORT_ID + 1));
        __builtin_prefetch(po_planes_of(other) + face);
        __builtin_prefetch(po_borders_of(other) + face);
    }
}

/* What a job's cached stage reads. Its heads and its cache should have come. */
PO_INLINE void po_fetch_for_cache(const po_job *job, int kind, bool with_depth)
{
    if (kind == PO_CACHE_SURFACE)
        po_fetch_surface(job);
    for (int k = 0; kind == PO_CACHE_SURFACE && with_depth && k < 3; ++k) {
        const uint32_t hint = po_cache_of(job)->portal[k];
        po_fetch_vertex(job->a, hint / PO_HINT_OF_A);
        po_fetch_vertex(job->b, hint % PO_HINT_OF_A);
    }
    if (kind != PO_CACHE_SURFACE || with_depth) {
        po_fetch_columns(job->a, &job->a->vertices);
        po_fetch_columns(job->b, &job->b->vertices);
    }
}

/* What a guess reads of a small shape. */
PO_INLINE void po_fetch_for_guess(po_shape_ref shape)
{
    po_fetch_columns(shape, &shape->planes);
    po_fetch_bytes(shape, shape->edges,
                   (size_t)(shape->half_edge_count / 2) * sizeof(po_edge) +
                       (size_t)shape->vertices.count * sizeof(float[3]));
}

#endif
