/* The hull of a few points in general position, by a guess and a proof. */
#ifndef PO_SHAPE_GIFT_WRAP_H
#define PO_SHAPE_GIFT_WRAP_H

#include "polyhedron.h"

/* As po_polyhedron_from_points, with the same vertices and planes. False, and then quickhull has to decide,
 * for many points, for invalid ones, and unless every face is clearly a triangle. False too if `arena` fails.
 */
bool po_gift_wrap(const double *xyz, size_t count, double tolerance, po_arena *arena, po_polyhedron *mesh);

#endif
