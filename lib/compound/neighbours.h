/* The broad phase of building a compound. */
#ifndef PO_COMPOUND_NEIGHBOURS_H
#define PO_COMPOUND_NEIGHBOURS_H

#include "array.h"
#include "piece.h"

typedef PO_LIST(po_key, size_t) po_keys;

static inline void po_keys_release(po_keys *keys)
{
    po_array_free(keys->items);
    *keys = (po_keys){0};
}

/* Lists pairs i < j, in order: all that overlap by more than `margin` or have faces against each other
 * within it, and some others. `pairs` starts all zero; release it, also on failure. */
po_status po_find_neighbours(po_shape *const *shapes, size_t count, double margin, po_keys *pairs);

#endif
