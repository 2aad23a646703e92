/* A benchmark has no use for a failure but to report it and stop. */
#ifndef BENCH_REQUIRE_H
#define BENCH_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

#include "polyoverlap/status.h"

#define REQUIRE(call) require_status(call, #call)

__attribute__((noreturn)) static inline void give_up(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(2);
}

static inline void require_status(po_status status, const char *what)
{
    if (status != PO_OK)
        give_up(what, po_status_string(status));
}

/* Zeroed; release with free(). */
static inline void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        give_up("calloc", po_status_string(PO_ERROR_MEMORY));
    return memory;
}

#endif
