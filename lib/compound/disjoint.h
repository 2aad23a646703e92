/* Makes overlapping convex parts disjoint. */
#ifndef PO_COMPOUND_DISJOINT_H
#define PO_COMPOUND_DISJOINT_H

#include "list.h"
#include "polyoverlap/overlap.h"

/* Appends pieces that fill the parts' union, in the order of the parts. */
po_status po_make_disjoint(const po_pieces *parts, po_pieces *pieces);

/* The overlap of two shapes in one frame. */
po_status po_intersect_in_frame(const po_shape *a, const po_shape *b, po_overlap *overlap);

/* Appends convex pieces that fill what `shape` has outside `hole`, given their overlap in that order, which
 * has a volume. Destroys the shape, also on failure. */
po_status po_subtract(po_shape *shape, const po_shape *hole, const po_overlap *overlap, po_pieces *pieces);

#endif
