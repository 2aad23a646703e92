/* What po_intersect needs to know of a pair besides its hull. */
#ifndef PO_CPU_TRACED_H
#define PO_CPU_TRACED_H

#include "core/pair.h"

typedef struct po_traced {
    po_pairs pair;
    po_world world;
    bool has_volume;
} po_traced;

#endif
