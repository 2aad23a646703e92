/* Support points of the Minkowski difference A - B = {a - b}, which is the set of B's moves after which
 * the bodies still meet. The bodies meet if it holds the origin. Its support point along d is A's along d
 * less B's along -d. The scans of a half-space's vertices see one point, its origin. */
#ifndef PO_CORE_SHAPE_SUPPORT_H
#define PO_CORE_SHAPE_SUPPORT_H

#include "core/shape/frame.h"

/* A point of A - B, in the frame, and the id of the two vertices that make it: PO_SUPPORT_ID_OF_A times
 * A's index, plus B's. The id is a po_real, so that one select moves it with the point. */
typedef struct po_support_point {
    po_vec point;
    po_real id;
} po_support_point;

enum { PO_SUPPORT_ID_OF_A = 1 << 24, PO_HINT_OF_A = 1 << 16 };

PO_INLINE po_support_point po_select_support(po_mask mask, po_support_point yes, po_support_point no)
{
    const po_support_point support = {po_select_vec(mask, yes.point, no.point),
                                      po_select(mask, yes.id, no.id)};
    return support;
}

PO_INLINE po_rows po_gather_vertices(const po_shape_ref shapes[PO_LANES], const int32_t indices[PO_LANES])
{
    PO_GLOBAL const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = po_vertices_of(shapes[i]) + indices[i];
    return po_gather_rows(from);
}

/* A's vertex less B's. */
PO_INLINE po_support_point po_support_of_vertices(const po_pairs *pairs, const int32_t of_a[PO_LANES],
                                                  const int32_t of_b[PO_LANES])
{
    const po_rows a = po_gather_vertices(pairs->a, of_a), b = po_gather_vertices(pairs->b, of_b);
    const po_support_point support = {po_sub(po_transform_point(&pairs->frame.a_to_b, a.v), b.v),
                                      po_fma(a.w, po_splat(PO_SUPPORT_ID_OF_A), b.w)};
    return support;
}

PO_INLINE int32_t po_vertex_of_id(double id, int body)
{
    const uint64_t whole = (uint64_t)(int64_t)id;
    return (int32_t)(body ? whole % PO_SUPPORT_ID_OF_A : whole / PO_SUPPORT_ID_OF_A);
}

PO_INLINE po_support_point po_support_of_id(const po_pairs *pairs, po_real id)
{
    int32_t of_a[PO_LANES], of_b[PO_LANES];
    PO_EACH_LANE (i) {
        of_a[i] = po_vertex_of_id(PO_LANE(id, i), PO_FROM_A);
        of_b[i] = po_vertex_of_id(PO_LANE(id, i), PO_FROM_B);
    }
    return po_support_of_vertices(pairs, of_a, of_b);
}

/* The vertex of B that went into a support point. */
PO_INLINE po_vec po_support_on_b(const po_pairs *pairs, const po_support_point *support)
{
    int32_t indices[PO_LANES];
    PO_EACH_LANE (i)
        indices[i] = po_vertex_of_id(PO_LANE(support->id, i), PO_FROM_B);
    return po_gather_vertices(pairs->b, indices).v;
}

/* An id in the 32 bits that a cache has for it. Indices too large for that only make a poor hint. */
PO_INLINE uint32_t po_hint_of(double id)
{
    return (uint32_t)po_vertex_of_id(id, PO_FROM_A) * PO_HINT_OF_A +
           (uint32_t)po_vertex_of_id(id, PO_FROM_B) % PO_HINT_OF_A;
}

/* Any hint gives a point of A - B. */
PO_INLINE po_support_point po_support_of_hint(const po_pairs *pairs,
                                              PO_GLOBAL uint32_t *const hints[PO_LANES], int which)
{
    int32_t of_a[PO_LANES], of_b[PO_LANES];
    PO_EACH_LANE (i) {
        of_a[i] = po_min_int((int32_t)(hints[i][which] / PO_HINT_OF_A), pairs->a[i]->vertices.count);
        of_b[i] = po_min_int((int32_t)(hints[i][which] % PO_HINT_OF_A), pairs->b[i]->vertices.count);
    }
    return po_support_of_vertices(pairs, of_a, of_b);
}

/* The support point of A - B along a direction. Scans only the lanes whose bits are set; the others get
 * the first vertices. */
PO_INLINE po_support_point po_minkowski_support(const po_pairs *pairs, po_vec direction, int lanes)
{
    const po_vec in_a = po_multiply_transposed(&pairs->frame.a_to_b.rotation, direction),
                 in_b = po_negate(direction);
    int32_t of_a[PO_LANES] = {0}, of_b[PO_LANES] = {0};
    PO_EACH_LANE_OF (i, lanes) {
        of_a[i] = po_support_vertex(pairs->a[i], po_lane_of(in_a, i));
        of_b[i] = po_support_vertex(pairs->b[i], po_lane_of(in_b, i));
    }
    return po_support_of_vertices(pairs, of_a, of_b);
}

/* max of x.axis over A - B. If that is negative, it is minus the gap along the axis, times the axis's
 * length. */
PO_INLINE po_real po_minkowski_support_value(const po_pairs *pairs, po_vec axis)
{
    const po_vec in_a = po_multiply_transposed(&pairs->frame.a_to_b.rotation, axis), in_b = po_negate(axis);
    po_real value = po_splat(0);
    PO_EACH_LANE (i)
        PO_LANE(value, i) = po_support_value(pairs->a[i], po_lane_of(in_a, i)) +
                            po_support_value(pairs->b[i], po_lane_of(in_b, i));
    return po_dot_plus(axis, pairs->frame.a_to_b.offset, value);
}

/* The lanes where B lies clear of A along the axis, which may have any length, or along their only one. */
PO_INLINE po_mask po_axis_separates(const po_pairs *pairs, po_vec wanted)
{
    const po_vec axis = po_admit_axis(pairs, wanted);
    return po_minkowski_support_value(pairs, axis) < -po_tolerance(&pairs->frame) * po_norm1(axis);
}

/* About the centres; w is the radius. */
PO_INLINE po_rows po_gather_inscribed_balls(const po_shape_ref shapes[PO_LANES])
{
    PO_GLOBAL const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = &shapes[i]->centre;
    return po_gather_rows(from);
}

PO_INLINE po_vec po_gather_centres(const po_shape_ref shapes[PO_LANES])
{
    return po_gather_inscribed_balls(shapes).v;
}

/* A's centre less B's: a point deep inside A - B. */
PO_INLINE po_vec po_centre_difference(const po_pairs *pairs)
{
    return po_sub(po_transform_point(&pairs->frame.a_to_b, po_gather_centres(pairs->a)),
                  po_gather_centres(pairs->b));
}

#endif
