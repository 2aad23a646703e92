/* The depth and the fallback normal of a patch, which is given by its first link. Neither adds up from the
 * parts': those are measured along the parts' own normals, which the seams tilt. */
#ifndef PO_COMPOUND_TRAVEL_H
#define PO_COMPOUND_TRAVEL_H

#include "links.h"

/* How far side 1 must move along the unit normal to leave side 0 there. It may stop once beyond `enough`. */
double po_patch_depth(po_links *l, int32_t patch, po_vec normal, double enough);

/* For a patch with no area: a short way out, or, if it only touches, a normal that separates its pieces. */
po_vec po_patch_way_out(po_links *l, int32_t patch);

#endif
