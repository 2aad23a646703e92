/* Each face's border (po_border), against which a cache's vertices are checked. */
#ifndef PO_SHAPE_BORDERS_H
#define PO_SHAPE_BORDERS_H

#include "polyhedron.h"

#define PO_SPARE_BORDER ((po_border){.w = {-1, -1, -1, -1}})

/* Enough for each face that needs no more than PO_MAX_BORDER_BLOCKS. */
int32_t po_border_blocks(const po_polyhedron *mesh);

/* The shape's head must be complete. */
void po_write_borders(const po_polyhedron *mesh, struct po_shape *shape);

#endif
