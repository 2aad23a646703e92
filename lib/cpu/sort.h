/* Sorts pairs by their caches' keys (core/cache/format.h), so that lanes stay full and in step. */
#ifndef PO_CPU_SORT_H
#define PO_CPU_SORT_H

#include "core/cache/format.h"

PO_STATIC_ASSERT(two_levels_of_bits_cover_the_keys, PO_CACHE_KEYS <= 64 * 64);

/* False unless all keys are the same. Each step of their one counter would then wait for the last. */
PO_INLINE bool po_sort_equal_keys(const uint16_t *keys, int32_t count, uint16_t *order,
                                  int32_t starts[PO_CACHE_KINDS + 1])
{
    po_index equal = 0;
    for (; equal < count && keys[equal] == keys[0]; ++equal)
        order[equal] = (uint16_t)equal;
    if (equal < count || count == 0)
        return false;
    for (int kind = 0; kind <= PO_CACHE_KINDS; ++kind)
        starts[kind] = kind < PO_CACHE_KINDS && po_first_key(kind) <= keys[0] ? 0 : count;
    return true;
}

/* A stable counting sort, which touches only the counters of keys that occur. `order` receives the indices,
 * and `starts` where each kind of cache begins among them. */
PO_NOINLINE void po_sort_by_keys(const uint16_t *keys, int32_t count, uint16_t *order,
                                 int32_t starts[PO_CACHE_KINDS + 1])
{
    uint16_t places[PO_CACHE_KEYS];
    uint64_t present[64], words = 3; /* A bit for each key, and for each word of those. */
    if (po_sort_equal_keys(keys, count, order, starts))
        return;
    for (po_index i = 0; i < count; ++i) {
        present[keys[i] / 64] = 0;
        places[keys[i]] = 0;
    }
    present[0] = present[1] = 0;
    PO_UNROLL for (int kind = 0; kind < PO_CACHE_KINDS; ++kind)
    {
        present[po_first_key(kind) / 64] |= (uint64_t)1 << po_first_key(kind) % 64;
        places[po_first_key(kind)] = 0;
    }
    for (po_index i = 0; i < count; ++i) {
        words |= (uint64_t)1 << keys[i] / 64;
        present[keys[i] / 64] |= (uint64_t)1 << keys[i] % 64;
        ++places[keys[i]];
    }
    for (int sum = 0; words; words &= words - 1) {
        for (uint64_t bits = present[PO_LOWEST_BIT(words)]; bits; bits &= bits - 1) {
            uint16_t *place = &places[64 * PO_LOWEST_BIT(words) + PO_LOWEST_BIT(bits)];
            sum += *place;
            *place = (uint16_t)(sum - *place);
        }
    }
    PO_UNROLL for (int kind = 0; kind < PO_CACHE_KINDS; ++kind) starts[kind] = places[po_first_key(kind)];
    starts[PO_CACHE_KINDS] = count;
    for (po_index i = 0; i < count; ++i)
        order[places[keys[i]]++] = (uint16_t)i;
}

#endif
