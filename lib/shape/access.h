/* The check that every function on a finite shape starts with. */
#ifndef PO_SHAPE_ACCESS_H
#define PO_SHAPE_ACCESS_H

#include "core/shape.h"

static inline po_status po_require_finite_shape(const struct po_shape *shape)
{
    if (!shape)
        return PO_ERROR_NULL;
    return shape->vertices.count == 0 ? PO_ERROR_HALF_SPACE : PO_OK;
}

#endif
