/* Compares two finite shapes that share a frame. */
#ifndef PO_SHAPE_DEVIATION_H
#define PO_SHAPE_DEVIATION_H

#include "polyoverlap/shape.h"

/* The Hausdorff distance, in the user's units. */
po_status po_find_deviation(const po_shape *a, const po_shape *b, double *deviation);

#endif
