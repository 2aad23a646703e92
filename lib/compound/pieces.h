/* The pieces of a compound while it is built. */
#ifndef PO_COMPOUND_PIECES_H
#define PO_COMPOUND_PIECES_H

#include "array.h"
#include "polyoverlap/compound.h"

/* Owns its shapes. Starts all zero. */
typedef PO_LIST(po_shape *, size_t) po_pieces;

/* Takes the shape over, also on failure. NULL is skipped. */
static inline po_status po_pieces_add(po_pieces *list, po_shape *shape)
{
    if (!shape)
        return PO_OK;
    const bool full = list->count == PO_MAX_PIECES;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (full || !PO_RESERVE(*list, list->count + 1)) {
        po_shape_destroy(shape);
        return full ? PO_ERROR_LIMIT : PO_ERROR_MEMORY;
    }
    list->items[list->count++] = shape;
    return PO_OK;
}

/* The last shape takes its place. */
static inline po_shape *po_pieces_take(po_pieces *list, size_t index)
{
    po_shape *shape = list->items[index];
    list->items[index] = list->items[--list->count];
    return shape;
}

static inline void po_pieces_release(po_pieces *list)
{
    for (size_t i = 0; i < list->count; ++i)
        po_shape_destroy(list->items[i]);
    po_array_free(list->items);
    *list = (po_pieces){0};
}

#endif
