/* Arrays that grow, and start on a cache line. */
#ifndef PO_ARRAY_H
#define PO_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Starts all zero. */
#define PO_ARRAY(type)                                                                                       \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them. */                      \
        size_t capacity;                                                                                     \
    }

/* The same with a count, of any integer type. */
#define PO_LIST(type, counter)                                                                               \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        counter count;                                                                                       \
        size_t capacity;                                                                                     \
    }

/* Makes room for `count` items, and keeps the contents. False, with the array as it was, without memory. */
#define PO_RESERVE(array, count)                                                                             \
    ((size_t)(count) <= (array).capacity ||                                                                  \
     ((array).items =                                                                                        \
          po_array_grow((array).items, &(array).capacity, (size_t)(count), sizeof *(array).items),           \
      (size_t)(count) <= (array).capacity))

enum {
    PO_ARRAY_ALIGNMENT = 64,
    PO_SPARE_ITEMS = 16, /* So that a short array seldom grows again; */
    PO_SPARE_BYTES = 256 /* but each of a wall's contacts has several. */
};

/* The byte before the items says how far into their block they start. */
static inline size_t po_array_offset(const void *items)
{
    return items ? ((const unsigned char *)items)[-1] : 0;
}

static inline void po_array_free(void *items)
{
    if (items)
        free((char *)items - po_array_offset(items));
}

/* It aligns by hand, as only realloc() can grow a large block without holding two copies of it. The spare
 * half costs nothing until it is touched. */
static inline void *po_array_grow(void *items, size_t *capacity, size_t count, size_t size)
{
    if (count > SIZE_MAX / 4 / size)
        return items;
    const size_t spare = PO_SPARE_BYTES / size < PO_SPARE_ITEMS ? PO_SPARE_BYTES / size : PO_SPARE_ITEMS;
    const size_t larger = count + count / 2 + spare, old_offset = po_array_offset(items);
    unsigned char *block =
        realloc(items ? (char *)items - old_offset : NULL, larger * size + PO_ARRAY_ALIGNMENT);
    if (!block)
        return items;
    const size_t offset = PO_ARRAY_ALIGNMENT - (uintptr_t)block % PO_ARRAY_ALIGNMENT;
    if (offset != old_offset)
        memmove(block + offset, block + old_offset, *capacity * size);
    block[offset - 1] = (unsigned char)offset;
    *capacity = larger;
    return block + offset;
}

/* For items of a type that its users agree on. */
typedef PO_LIST(void, size_t) po_list;

static inline bool po_list_reserve(po_list *list, size_t count, size_t size)
{
    if (count > list->capacity)
        list->items = po_array_grow(list->items, &list->capacity, count, size);
    return count <= list->capacity;
}

/* Returns a new, uninitialised last item; or NULL, with the list unchanged, if memory has run out. */
static inline void *po_list_add(po_list *list, size_t size)
{
    return po_list_reserve(list, list->count + 1, size) ? (char *)list->items + size * list->count++ : NULL;
}

#endif
