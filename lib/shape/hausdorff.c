/* The distance from a convex body is a convex function, so it is greatest at a vertex of the other body. */
#include "hausdorff.h"

#include "algebra.h"
#include "core/gjk/distance.h"
#include "core/overlap/duality.h"

/* The distance of a point from a shape, in the block's unit, or `enough` if it is no more. Most points are
 * settled by the face that the line to the centroid crosses, and the rest by GJK. */
static double distance_beyond(const po_shape *shape, po_row point, double enough)
{
    const po_row ray = po_row_sub(point, shape->centre),
                 plane = po_planes_of(shape)[po_exit_face(shape, ray)];
    const double height = po_row_height(plane, point);
    /* The crossing is a point of the shape, at the distance |ray| height / (n.ray). */
    if (height <= 0 || po_row_length(ray) * height <= enough * po_row_dot(plane, ray))
        return enough;
    const po_row foot = po_row_sub(point, po_row_scale(plane, height));
    if (po_classify(shape, foot, PO_FACE_TOLERANCE) != PO_OUTSIDE)
        return po_max_double(height, enough);
    /* A transform without a matrix shrinks A to the point. */
    const po_pairs pair = {
        .a = {shape},
        .b = {shape},
        .frame = {.a_to_b.offset = po_rows_of(point).v, .ratio = 1, .radius = shape->radius}};
    po_simplex simplex;
    po_gap gap;
    return po_max_double(po_find_gap(&pair, NULL, &simplex, &gap) ? gap.distance : height, enough);
}

/* The distance of the farthest of one shape's vertices from the other, or `enough` if that is more. */
static double directed_distance(const po_shape *from, const po_shape *to, double enough)
{
    double farthest = enough / to->unit;
    for (int32_t i = 0; i < from->vertices.count; ++i)
        farthest =
            distance_beyond(to, po_row_scale(po_vertices_of(from)[i], from->unit / to->unit), farthest);
    return farthest * to->unit;
}

double po_hausdorff_distance(const po_shape *a, const po_shape *b)
{
    return directed_distance(a, b, directed_distance(b, a, 0));
}
