/* The limits on a point set, which are checked before any work on its hull. */
#ifndef PO_SHAPE_POINT_COUNT_H
#define PO_SHAPE_POINT_COUNT_H

#include "polyoverlap/shape.h"

/* PO_ERROR_LIMIT for more than PO_MAX_POINTS points, or more than PO_MAX_VERTICES that differ. Meshes repeat
 * each point several times; but how many are on the hull, only building it would tell. */
po_status po_check_point_count(const double *xyz, size_t count);

#endif
