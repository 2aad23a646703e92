/* Aligned allocation, which Windows' C library spells differently. */
#ifndef PO_MEMORY_H
#define PO_MEMORY_H

#include <stdint.h>
#include <stdlib.h>
#ifdef _WIN32
#include <malloc.h>
#endif

/* Uninitialised memory, or NULL. `alignment` is a power of two. Release with po_free_aligned(). */
static inline void *po_allocate_aligned(size_t alignment, size_t size)
{
    if (size > SIZE_MAX - alignment)
        return NULL;
    const size_t whole = (size + alignment - 1) & ~(alignment - 1);
#ifdef _WIN32
    return _aligned_malloc(whole, alignment);
#else
    return aligned_alloc(alignment, whole);
#endif
}

static inline void po_free_aligned(void *memory)
{
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

#endif
