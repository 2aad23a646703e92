/* Arrays that grow while a compound is built. */
#ifndef PO_COMPOUND_LIST_H
#define PO_COMPOUND_LIST_H

#include <stdbool.h>
#include <stdlib.h>

#include "polyoverlap/compound.h"

/* Makes room for `count` items. NULL, with the array as it was, if memory runs out. */
static inline void *po_grown(void *items, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return items;
    void *larger = count < SIZE_MAX / 2 / size ? realloc(items, 2 * count * size) : NULL;
    *capacity = larger ? 2 * count : *capacity;
    return larger;
}

/* Owns its shapes. Starts all zero. */
typedef struct po_pieces {
    po_shape **items;
    size_t count, capacity;
} po_pieces;

/* Takes the shape over, also on failure. NULL is skipped. */
static inline po_status po_pieces_add(po_pieces *list, po_shape *shape)
{
    if (!shape)
        return PO_OK;
    const bool full = list->count == PO_MAX_PIECES;
    po_shape **items =
        full ? NULL : po_grown(list->items, &list->capacity, list->count + 1, sizeof(po_shape *));
    if (!items) {
        po_shape_destroy(shape);
        return full ? PO_ERROR_LIMIT : PO_ERROR_MEMORY;
    }
    list->items = items;
    items[list->count++] = shape;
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
    free(list->items);
    *list = (po_pieces){0};
}

#endif
