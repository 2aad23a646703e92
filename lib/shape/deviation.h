/* Compares two finite shapes that share a frame. */
#ifndef PO_SHAPE_DEVIATION_H
#define PO_SHAPE_DEVIATION_H

#include "polyoverlap/shape.h"
#include "rows.h"

/* The face through which a ray from the centroid leaves the shape. */
int32_t po_exit_face(const po_shape *shape, po_row direction);

/* The Hausdorff distance, in the user's units. */
po_status po_find_deviation(const po_shape *a, const po_shape *b, double *deviation);

#endif
