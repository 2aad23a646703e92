/* Reads the structs that start with struct_size, which may be older or newer than the library. */
#ifndef PO_SIZED_H
#define PO_SIZED_H

#include <string.h>

#include "polyoverlap/types.h"

/* Copies `given` (NULL: all defaults) into `known`. Fields that the caller lacks are zero, which is their
 * default; fields that the library lacks must be zero. `least` is the shortest size that makes sense. */
static inline po_status po_read_sized(void *known, size_t known_size, const void *given, size_t least)
{
    enum { LARGEST_STRUCT = 4096 };
    memset(known, 0, known_size);
    if (!given)
        return PO_OK;
    size_t size;
    memcpy(&size, given, sizeof size);
    if (size < least || size > LARGEST_STRUCT || size % sizeof(size_t) != 0)
        return PO_ERROR_STRUCT_SIZE;
    for (size_t i = known_size; i < size; ++i)
        if (((const unsigned char *)given)[i] != 0)
            return PO_ERROR_STRUCT_SIZE;
    memcpy(known, given, size < known_size ? size : known_size);
    return PO_OK;
}

#endif
