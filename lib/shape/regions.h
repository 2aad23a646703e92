/* Groups a shape's faces into regions that are nearly flat. */
#ifndef PO_SHAPE_REGIONS_H
#define PO_SHAPE_REGIONS_H

#include "inertia.h"

/* A piece of surface, in a shape's round frame. */
typedef struct po_region {
    po_row vector;        /* The integral of the normal; w is the area. */
    po_row middle;        /* The centroid. */
    double moments[3][3]; /* The integral of (x - middle)(x - middle)^T. */
} po_region;

/* One region a face. */
void po_regions_of_faces(const po_shape *shape, const po_round_frame *frame, po_region *regions);

/* Either may be empty, that is, all zero. */
void po_region_absorb(po_region *region, const po_region *other);

/* Joins neighbours among the regions of the faces, flattest first, until the first `count` are all that is
 * left. */
po_status po_regions_join(const po_shape *shape, po_region *regions, int32_t count);

#endif
