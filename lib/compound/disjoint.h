/* Makes overlapping convex parts disjoint. */
#ifndef PO_COMPOUND_DISJOINT_H
#define PO_COMPOUND_DISJOINT_H

#include "neighbours.h"
#include "pieces.h"

/* Appends pieces that fill the parts' union, in the order of the parts; ends[i] is their number after part i.
 * Overlaps no deeper than `rounding` add no piece, and may remain. `near` has the parts' neighbours, and
 * is emptied unless it holds for the pieces too. The parts are used up. */
po_status po_make_disjoint(po_pieces *parts, po_keys *near, double rounding, po_pieces *pieces, size_t *ends);

#endif
