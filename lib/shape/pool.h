/* Working arrays that are released together, so that no error path can leak one. */
#ifndef PO_SHAPE_POOL_H
#define PO_SHAPE_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

typedef union po_pool_link {
    union po_pool_link *previous;
    max_align_t alignment;
} po_pool_link;

/* All zero is empty. Take several arrays, then look at `failed` once. */
typedef struct po_pool {
    po_pool_link *last;
    bool failed;
} po_pool;

/* An uninitialised array, or NULL. The callers' limits keep count * size from overflowing. */
static inline void *po_pool_take(po_pool *pool, size_t count, size_t size)
{
    po_pool_link *link = malloc(sizeof *link + count * size);
    if (!link) {
        pool->failed = true;
        return NULL;
    }
    link->previous = pool->last;
    pool->last = link;
    return link + 1;
}

#define PO_TAKE(pool, type, count) ((type *)po_pool_take(pool, (size_t)(count), sizeof(type)))

static inline void po_pool_release(po_pool *pool)
{
    while (pool->last) {
        po_pool_link *link = pool->last;
        pool->last = link->previous;
        free(link);
    }
}

#endif
