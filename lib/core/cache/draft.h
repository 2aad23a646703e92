/* A cached surface (surface.h) in the making, and writing it out. It comes from a hull or a traced mesh
 * (surface_store.h), or from a guess (guess.h). */
#ifndef PO_CORE_CACHE_DRAFT_H
#define PO_CORE_CACHE_DRAFT_H

#include "core/cache/format.h"

/* A cache has its triangles in this order (format.h): those of the body that the apex is not from; those of
 * the apex's body that do not hold it; and those that do, which the sums are mostly spared. */
enum { PO_WEIGHTED, PO_UNWEIGHTED, PO_SPARED, PO_TRIANGLE_LISTS };

typedef struct po_draft {
    int32_t lengths[PO_VERTEX_LISTS], count, triangle_counts[PO_TRIANGLE_LISTS];
    uint32_t ids[PO_CACHE_VERTICES];
    /* Each has room for all the half-edges of the largest surface. */
    uint16_t triangles[PO_TRIANGLE_LISTS][6 * PO_CACHE_VERTICES];
} po_draft;

PO_INLINE void po_begin_draft(po_draft *draft)
{
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list) draft->lengths[list] = 0;
    PO_UNROLL for (int list = 0; list < PO_TRIANGLE_LISTS; ++list) draft->triangle_counts[list] = 0;
    draft->count = 0;
}

/* Once the lists' lengths are known: where each starts, and the count of all. */
PO_INLINE void po_list_starts(po_draft *draft, int32_t starts[PO_VERTEX_LISTS])
{
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list)
    {
        starts[list] = draft->count;
        draft->count += draft->lengths[list];
    }
}

/* That of the last vertex. */
PO_INLINE int32_t po_apex_body(const po_draft *draft)
{
    const int32_t *lengths = draft->lengths;
    return (lengths[PO_VERTICES_OF_B] > 0) |
           ((lengths[PO_VERTICES_OF_A] == 0) & (lengths[PO_CROSSINGS_OF_B] > 0));
}

PO_INLINE int32_t po_triangle_count(const po_draft *draft)
{
    return draft->triangle_counts[PO_WEIGHTED] + draft->triangle_counts[PO_UNWEIGHTED] +
           draft->triangle_counts[PO_SPARED];
}

PO_INLINE uint16_t po_pack_triangle(int32_t body, int32_t a, int32_t b, int32_t c)
{
    return (uint16_t)(a | b << PO_CORNER_BITS | c << 2 * PO_CORNER_BITS | body << PO_TRIANGLE_BODY_SHIFT);
}

/* The triangle of a fan that stands on the edge from b to c, unless that ends at the fan's apex a. All ids
 * must have been drafted. */
PO_INLINE void po_draft_triangle(po_draft *draft, int32_t body, int32_t a, int32_t b, int32_t c)
{
    const int32_t apex = draft->count - 1,
                  list = (body == po_apex_body(draft)) * (1 + ((a == apex) | (b == apex) | (c == apex)));
    draft->triangles[list][draft->triangle_counts[list]] = po_pack_triangle(body, a, b, c);
    draft->triangle_counts[list] += (a != b) & (a != c);
}

/* Surfaces with about as many crossings of each body get neighbouring keys. */
PO_INLINE uint8_t po_surface_key(const po_draft *draft)
{
    enum { SIZES = 13, EXACT = 9 };
    const int32_t of_a = draft->lengths[PO_CROSSINGS_OF_A], of_b = draft->lengths[PO_CROSSINGS_OF_B];
    const int32_t major = po_min_int(of_a, po_min_int((of_a + EXACT) / 2, SIZES - 1)),
                  minor = po_min_int(of_b, po_min_int((of_b + EXACT) / 2, SIZES - 1));
    return (uint8_t)(PO_FIRST_SURFACE_KEY + SIZES * major + minor);
}

/* A byte: whether each body has vertices inside, and then a hash of the triangles. */
PO_INLINE uint32_t po_topology_of(const po_draft *draft, uint32_t hash)
{
    return (uint32_t)((draft->lengths[PO_VERTICES_OF_A] > 0) << 7 | (draft->lengths[PO_VERTICES_OF_B] > 0)
                                                                        << 6) |
           (uint32_t)(hash * PO_HASH_MULTIPLIER >> 58);
}

/* Writes all but the checksum. False, with nothing written, for a surface with no crossing or too many
 * triangles. */
PO_INLINE bool po_write_draft(po_draft *draft, PO_GLOBAL po_cache_data *cache)
{
    const int32_t count = draft->count, body = po_apex_body(draft), *lengths = draft->lengths;
    int32_t *counts = draft->triangle_counts;
    if (lengths[PO_CROSSINGS_OF_A] + lengths[PO_CROSSINGS_OF_B] == 0 || count < 4 ||
        po_triangle_count(draft) > 2 * count - 4)
        return false;
    while (PO_UNLIKELY(po_triangle_count(draft) < 2 * count - 4)) /* Where rounding has pinched a hull. */
        draft->triangles[PO_SPARED][counts[PO_SPARED]++] = po_pack_triangle(body, count - 1, 0, 0);
    const int32_t weighted = counts[PO_WEIGHTED], needed = weighted + counts[PO_UNWEIGHTED];
    const po_cache_header header = {po_surface_key(draft),
                                    (uint8_t)count,
                                    {(uint8_t)lengths[0], (uint8_t)lengths[1], (uint8_t)lengths[2]},
                                    (uint8_t)body,
                                    (uint8_t)weighted,
                                    (uint8_t)needed};
    cache->head.header = header;
    cache->body.words[po_surface_words(count) - 1] = 0;
    PO_GLOBAL uint16_t *triangles = cache->body.halves + 2 * (po_index)count;
    uint32_t hash = (uint32_t)count;
    for (po_index i = 0; i < count; ++i)
        cache->body.ids[i] = draft->ids[i];
    PO_UNROLL for (int list = 0; list < PO_TRIANGLE_LISTS; ++list)
    {
        for (po_index i = 0, end = counts[list]; i < end; ++i)
            hash = 33 * hash + (*triangles++ = draft->triangles[list][i]);
    }
    cache->topology = po_topology_of(draft, hash);
    return true;
}

#endif
