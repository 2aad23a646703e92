/* Extreme points of A - B, the set of B's moves after which the bodies still meet. The scans of a
 * half-space's vertices see one point, its origin. */
#ifndef PO_CORE_SUPPORT_H
#define PO_CORE_SUPPORT_H

#include "pair.h"

/* A vertex of A and a vertex of B, in the frame, each with its index in w. */
typedef struct po_support {
    po_rows a, b;
} po_support;

/* The only direction from a body to a half-space that can separate them. */
PO_INLINE po_vec po_into_wall(void)
{
    return po_vec_splat(0, 0, -1);
}

PO_INLINE po_rows po_gather_vertices(const po_shape_ref shapes[PO_LANES], const int32_t indices[PO_LANES])
{
    PO_GLOBAL const double *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = (PO_GLOBAL const double *)(po_vertices_of(shapes[i]) + indices[i]);
    return po_gather_rows(from, 0);
}

PO_INLINE po_support po_support_at(const po_pairs *pairs, const int32_t of_a[PO_LANES],
                                   const int32_t of_b[PO_LANES])
{
    po_support support = {po_gather_vertices(pairs->a, of_a), po_gather_vertices(pairs->b, of_b)};
    support.a.v = po_place(&pairs->frame.a_to_b, support.a.v);
    return support;
}

/* Scans only the lanes whose bits are set; the others get the first vertices. */
PO_INLINE po_support po_support_along(const po_pairs *pairs, po_vec direction, int lanes)
{
    const po_vec in_a = po_turn_back(&pairs->frame.a_to_b.turn, direction), in_b = po_negate(direction);
    int32_t of_a[PO_LANES] = {0}, of_b[PO_LANES] = {0};
    PO_EACH_LANE_OF (i, lanes) {
        of_a[i] = po_farthest_vertex(pairs->a[i], po_lane_of(in_a, i));
        of_b[i] = po_farthest_vertex(pairs->b[i], po_lane_of(in_b, i));
    }
    return po_support_at(pairs, of_a, of_b);
}

PO_INLINE po_vec po_difference(po_support support)
{
    return po_sub(support.a.v, support.b.v);
}

/* The lanes where B lies clear of A along the axis, which may have any length. */
PO_INLINE po_mask po_axis_separates(const po_pairs *pairs, po_vec axis)
{
    const po_vec in_a = po_turn_back(&pairs->frame.a_to_b.turn, axis), in_b = po_negate(axis);
    po_real reach = po_splat(0);
    PO_EACH_LANE (i)
        PO_LANE(reach, i) =
            po_reach(pairs->a[i], po_lane_of(in_a, i)) + po_reach(pairs->b[i], po_lane_of(in_b, i));
    return po_dot_plus(axis, pairs->frame.a_to_b.offset, reach) <
           -po_tolerance(&pairs->frame) * po_rough_length(axis);
}

PO_INLINE po_vec po_gather_centres(const po_shape_ref shapes[PO_LANES])
{
    PO_GLOBAL const double *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = (PO_GLOBAL const double *)&shapes[i]->centre;
    return po_gather_rows(from, 0).v;
}

/* A's centre less B's: a point deep inside A - B. */
PO_INLINE po_vec po_centre_difference(const po_pairs *pairs)
{
    return po_sub(po_place(&pairs->frame.a_to_b, po_gather_centres(pairs->a)), po_gather_centres(pairs->b));
}

#endif
