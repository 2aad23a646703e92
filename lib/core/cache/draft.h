/* A cached surface (surface.h) in the making, and writing it out. It comes from a hull or a traced mesh
 * (surface_store.h), or from a guess (guess.h). */
#ifndef PO_CORE_CACHE_DRAFT_H
#define PO_CORE_CACHE_DRAFT_H

#include "core/cache/format.h"

typedef struct po_draft {
    int32_t lengths[PO_VERTEX_LISTS], count, triangle_count;
    uint32_t ids[PO_CACHE_VERTICES];
    /* There is room for all the half-edges of the largest surface. */
    uint16_t triangles[6 * PO_CACHE_VERTICES];
} po_draft;

PO_INLINE void po_begin_draft(po_draft *draft)
{
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list) draft->lengths[list] = 0;
    draft->count = draft->triangle_count = 0;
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

/* The triangle of a fan that stands on the edge from b to c, unless that ends at the fan's apex a. */
PO_INLINE void po_draft_triangle(po_draft *draft, int32_t body, int32_t a, int32_t b, int32_t c)
{
    draft->triangles[draft->triangle_count] =
        (uint16_t)(a | b << PO_CORNER_BITS | c << 2 * PO_CORNER_BITS | body << PO_TRIANGLE_BODY_SHIFT);
    draft->triangle_count += (a != b) & (a != c);
}

/* The class that a batch sorts by. Surfaces with equal triangles get the same one, and those with about as
 * many crossings of each body get neighbouring ones. */
PO_INLINE uint32_t po_order_of(const po_draft *draft, uint32_t hash)
{
    const int32_t of_a = draft->lengths[PO_CROSSINGS_OF_A], of_b = draft->lengths[PO_CROSSINGS_OF_B];
    enum { SIZES = 11, HASHES = (PO_CACHE_KEYS - PO_SURFACE_KEY) / (SIZES * SIZES) };
    const int32_t major = po_min_int(of_a, po_min_int(4 + of_a / 2, SIZES - 1)),
                  minor = po_min_int(of_b, po_min_int(4 + of_b / 2, SIZES - 1));
    return (uint32_t)(PO_SURFACE_KEY + (SIZES * major + minor) * HASHES) +
           (uint32_t)((hash * PO_HASH_MULTIPLIER >> 32) * HASHES >> 32);
}

/* Writes all but the checksum. False, with nothing written, for a surface with no crossing or too many
 * triangles. */
PO_INLINE bool po_write_draft(po_draft *draft, PO_GLOBAL po_cache_data *cache)
{
    enum { WEIGHTED, UNWEIGHTED, SPARED, MASK = (1 << PO_CORNER_BITS) - 1 };
    const int32_t count = draft->count, apex = count - 1, *lengths = draft->lengths,
                  words = po_surface_words(count);
    if (lengths[PO_CROSSINGS_OF_A] + lengths[PO_CROSSINGS_OF_B] == 0 || count < 4 ||
        draft->triangle_count > 2 * count - 4)
        return false;
    const int32_t body =
        lengths[PO_VERTICES_OF_B] > 0 || (lengths[PO_VERTICES_OF_A] == 0 && lengths[PO_CROSSINGS_OF_B] > 0);
    while (PO_UNLIKELY(draft->triangle_count < 2 * count - 4)) /* Where rounding has pinched a hull. */
        draft->triangles[draft->triangle_count++] = (uint16_t)(apex | body << PO_TRIANGLE_BODY_SHIFT);
    uint8_t shifts[PO_CACHE_TRIANGLES];
    uint32_t tally = 0, hash = (uint32_t)count; /* A byte for each class of triangle. */
    for (int32_t i = 0; i < draft->triangle_count; ++i) {
        const int32_t t = draft->triangles[i], own = t >> PO_TRIANGLE_BODY_SHIFT == body;
        const int32_t at_apex = ((t & MASK) == apex) | ((t >> PO_CORNER_BITS & MASK) == apex) |
                                ((t >> 2 * PO_CORNER_BITS & MASK) == apex);
        shifts[i] = (uint8_t)(8 * (own + (own & at_apex)));
        tally += 1U << shifts[i];
        hash = 33 * hash + (uint32_t)t;
    }
    uint32_t places = tally * 0x10100U; /* The sums of the bytes below each. */
    const po_cache_header header = {PO_SURFACE_KEY,
                                    (uint8_t)count,
                                    {(uint8_t)lengths[0], (uint8_t)lengths[1], (uint8_t)lengths[2]},
                                    (uint8_t)body,
                                    (uint8_t)(places >> 8 * UNWEIGHTED),
                                    (uint8_t)(places >> 8 * SPARED)};
    cache->head.header = header;
    cache->order = po_order_of(draft, hash);
    cache->body.words[words - 1] = 0;
    PO_GLOBAL uint32_t *ids = cache->body.ids;
    PO_GLOBAL uint16_t *triangles = cache->body.halves + 2 * count;
    for (int32_t i = 0; i < draft->triangle_count; ++i) { /* There are no fewer of them than of ids. */
        ids[po_min_int(i, apex)] = draft->ids[po_min_int(i, apex)];
        triangles[(uint8_t)(places >> shifts[i])] = draft->triangles[i];
        places += 1U << shifts[i];
    }
    return true;
}

#endif
