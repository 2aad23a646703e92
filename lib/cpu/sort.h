/* Sorts pairs by their caches' keys (core/cache/format.h), so that lanes stay full and in step. It is a radix
 * sort: by the low bytes, and then by the high ones. */
#ifndef PO_CPU_SORT_H
#define PO_CPU_SORT_H

#include "core/cache/format.h"

enum {
    PO_BYTE_VALUES = 256,
    PO_MIN_SORTED_BY_TOPOLOGY = 64 /* Among fewer pairs, hardly any lanes could have the same triangles. */
};

/* A shortcut if all keys are the same; else false. In the radix sort they would share one counter, and each
 * increment would wait for the last. */
PO_INLINE bool po_sort_equal_keys(const uint16_t *keys, int32_t count, uint16_t *order,
                                  int32_t starts[PO_CACHE_KINDS + 1])
{
    po_index equal = 0;
    for (; equal < count && keys[equal] == keys[0]; ++equal)
        order[equal] = (uint16_t)equal;
    if (equal < count || count <= 0)
        return false;
    for (int kind = 0; kind <= PO_CACHE_KINDS; ++kind)
        starts[kind] = kind < PO_CACHE_KINDS && po_first_key(kind) <= keys[0] / PO_BYTE_VALUES ? 0 : count;
    return true;
}

/* Turns the counts of byte values into where each value starts. Most runs of four counts are all zero. */
PO_INLINE void po_find_starts(uint16_t counts[PO_BYTE_VALUES])
{
    uint64_t sum = 0, four;
    for (uint16_t *run = counts; run < counts + PO_BYTE_VALUES; run += 4) {
        memcpy(&four, run, sizeof four);
        if (!four) {
            four = sum * 0x0001000100010001U;
            memcpy(run, &four, sizeof four);
            continue;
        }
        PO_UNROLL for (int k = 0; k < 4; ++k)
        {
            sum += run[k];
            run[k] = (uint16_t)(sum - run[k]);
        }
    }
}

/* `order` receives the indices, and `starts` where each kind of cache begins among them. `spare` is as long.
 */
PO_NOINLINE void po_sort_by_keys(const uint16_t *keys, int32_t count, uint16_t *order, uint16_t *spare,
                                 int32_t starts[PO_CACHE_KINDS + 1])
{
    if (po_sort_equal_keys(keys, count, order, starts))
        return;
    uint16_t low[PO_BYTE_VALUES] = {0}, high[PO_BYTE_VALUES] = {0};
    const bool by_both = count >= PO_MIN_SORTED_BY_TOPOLOGY;
    for (po_index i = 0; i < count; ++i) {
        ++low[keys[i] % PO_BYTE_VALUES];
        ++high[keys[i] / PO_BYTE_VALUES];
    }
    if (by_both)
        po_find_starts(low);
    po_find_starts(high);
    PO_UNROLL for (int kind = 0; kind < PO_CACHE_KINDS; ++kind) starts[kind] = high[po_first_key(kind)];
    starts[PO_CACHE_KINDS] = count;
    for (po_index i = 0; i < count; ++i)
        spare[by_both ? low[keys[i] % PO_BYTE_VALUES]++ : i] = (uint16_t)i;
    for (po_index i = 0; i < count; ++i)
        order[high[keys[spare[i]] / PO_BYTE_VALUES]++] = spare[i];
}

#endif
