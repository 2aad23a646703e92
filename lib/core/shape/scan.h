/* Scans of one shape's vertices or planes, PO_WIDE rows at a time: support points, and where a point lies.
 * A long table is scanned only where its cube map points, so the cost hardly grows with the shape. Where the
 * map is crowded, the leaves of a tree (obb_tree.h) take the place of its list.
 *
 * Each scan is written over a span, and compiled twice: in line for short tables, and as po_mapped_... for
 * long ones. */
#ifndef PO_CORE_SHAPE_SCAN_H
#define PO_CORE_SHAPE_SCAN_H

#include "core/shape/obb_tree.h"

/* argmax of v.direction over the vertices v. */
PO_INLINE po_argmax po_scan_vertices(po_span span, po_row direction)
{
    const po_block first = po_span_block(span, 0);
    po_argmax argmax = {po_block_dot(first, direction), first.w};
    for (po_index i = PO_WIDE; i < span.count; i += PO_WIDE) {
        const po_block block = po_span_block(span, i);
        argmax = po_argmax_update(argmax, po_block_dot(block, direction), block.w);
    }
    return argmax;
}

/* max of n.point - d over the planes. */
PO_INLINE double po_scan_heights(po_span span, po_row point)
{
    po_wide highest = po_block_heights(po_span_block(span, 0), point);
    for (po_index i = PO_WIDE; i < span.count; i += PO_WIDE)
        highest = po_wide_max(highest, po_block_heights(po_span_block(span, i), point));
    return po_reduce_max(highest);
}

/* The leaf of a table's tree with the highest score: along the direction x, y, z, or at that point. */
PO_NOINLINE po_span po_best_leaf(po_shape_ref shape, PO_GLOBAL const po_table *table, double x, double y,
                                 double z)
{
    const po_row query = {x, y, z, 0};
    const bool of_planes = table == &shape->planes;
    po_obb_search search;
    po_begin_obb_search(&search, shape, table, of_planes ? po_from_centre(shape, query) : query);
    double highest = -PO_HUGE;
    po_span best = search.table;
    for (po_span leaf; po_next_leaf(&search, highest, &leaf);) {
        const double score =
            of_planes ? po_scan_heights(leaf, query) : po_reduce_max(po_scan_vertices(leaf, query).score);
        if (score > highest) {
            best = leaf;
            highest = score;
        }
    }
    return best;
}

/* Of a mapped table, a few vertices among which is the support point. */
PO_INLINE po_span po_support_span(po_shape_ref shape, double x, double y, double z)
{
    const po_span span = po_span_toward(shape, &shape->vertices, x, y, z);
    return po_is_crowded(span) ? po_best_leaf(shape, &shape->vertices, x, y, z) : span;
}

/* Of a mapped table, a few planes among which is the highest that matters at a point. */
PO_INLINE po_span po_highest_span(po_shape_ref shape, po_row point)
{
    const po_span span = po_planes_near(shape, point);
    return po_is_crowded(span) ? po_best_leaf(shape, &shape->planes, point.x, point.y, point.z) : span;
}

PO_NOINLINE int32_t po_mapped_support_vertex(po_shape_ref shape, double x, double y, double z)
{
    const po_row direction = {x, y, z, 0};
    return po_argmax_index(po_scan_vertices(po_support_span(shape, x, y, z), direction));
}

PO_NOINLINE double po_mapped_support_value(po_shape_ref shape, double x, double y, double z)
{
    const po_row direction = {x, y, z, 0};
    return po_reduce_max(po_scan_vertices(po_support_span(shape, x, y, z), direction).score);
}

/* A support point: the index of a vertex that is farthest along the direction. */
PO_INLINE int32_t po_support_vertex(po_shape_ref shape, po_row direction)
{
    if (po_is_mapped(&shape->vertices))
        return po_mapped_support_vertex(shape, direction.x, direction.y, direction.z);
    return po_argmax_index(po_scan_vertices(po_whole_span(shape, &shape->vertices), direction));
}

/* The support function: max of v.direction over the vertices v. */
PO_INLINE double po_support_value(po_shape_ref shape, po_row direction)
{
    if (po_is_mapped(&shape->vertices))
        return po_mapped_support_value(shape, direction.x, direction.y, direction.z);
    return po_reduce_max(po_scan_vertices(po_whole_span(shape, &shape->vertices), direction).score);
}

PO_NOINLINE double po_mapped_height_above(po_shape_ref shape, double x, double y, double z)
{
    const po_row point = {x, y, z, 0};
    return po_scan_heights(po_highest_span(shape, point), point);
}

/* Above the highest plane that matters: negative inside the shape. */
PO_INLINE double po_height_above(po_shape_ref shape, po_row point)
{
    if (po_is_mapped(&shape->planes))
        return po_mapped_height_above(shape, point.x, point.y, point.z);
    return po_scan_heights(po_whole_span(shape, &shape->planes), point);
}

/* A cube map lists only the planes that matter near the surface, as seen from the centre. Beside a shape that
 * is not much thicker than the tolerance, a point that passes those may still be far above another. `height`
 * is above the highest listed plane, which is at least `distance` from the centre. */
PO_INLINE bool po_map_may_miss(po_shape_ref shape, double height, double distance, double tolerance)
{
    return po_is_mapped(&shape->planes) && height <= tolerance && height > PO_MAP_SLACK * distance;
}

PO_INLINE double po_row_above(PO_GLOBAL const po_row *plane, double x, double y, double z)
{
    return plane->x * x + plane->y * y + plane->z * z - plane->w;
}

/* The face that the point x, y, z is highest above, from a scan of them all. */
PO_RARE int32_t po_highest_of_all(po_shape_ref shape, double x, double y, double z)
{
    int32_t face = 0;
    double highest = -PO_HUGE;
    for (int32_t i = 0; i < shape->planes.count; ++i) {
        const double height = po_row_above(po_planes_of(shape) + i, x, y, z);
        face = height > highest ? i : face;
        highest = po_max_double(height, highest);
    }
    return face;
}

/* As po_height_above, and never within the tolerance for a point that is not. */
PO_INLINE double po_sure_height_above(po_shape_ref shape, po_row point, double tolerance)
{
    const double height = po_height_above(shape, point);
    if (!po_map_may_miss(shape, height, shape->centre.w, tolerance))
        return height;
    return po_row_above(po_planes_of(shape) + po_highest_of_all(shape, point.x, point.y, point.z), point.x,
                        point.y, point.z);
}

enum { PO_OUTSIDE = 1 << 30 };

PO_INLINE int32_t po_scan_classify(po_span span, po_row point, double tolerance)
{
    po_wide highest = po_wide_splat(-1);
    int32_t near = 0;
    po_index i = 0;
    do {
        const po_wide heights = po_block_heights(po_span_block(span, i), point);
        highest = po_wide_max(highest, heights);
        near += PO_COUNT_BITS(po_wide_bits(heights >= -tolerance));
    } while ((i += PO_WIDE) < span.count);
    return po_wide_bits(highest > tolerance) ? PO_OUTSIDE : near;
}

/* All of a cone's planes pass through its tip. So the count stops once it passes the three that a vertex
 * always has, and from then on only the planes that the point may be outside are read. */
PO_NOINLINE int32_t po_tree_classify(po_shape_ref shape, double x, double y, double z, double tolerance)
{
    const po_row point = {x, y, z, 0};
    po_obb_search search;
    po_begin_obb_search(&search, shape, &shape->planes, po_from_centre(shape, point));
    int32_t near = 0;
    for (po_span leaf; po_next_leaf(&search, near > 3 ? tolerance : -tolerance, &leaf);) {
        near += po_scan_classify(leaf, point, tolerance);
        if (near >= PO_OUTSIDE)
            return PO_OUTSIDE;
    }
    return near;
}

PO_NOINLINE int32_t po_mapped_classify(po_shape_ref shape, double x, double y, double z, double tolerance)
{
    const po_row point = {x, y, z, 0};
    const po_span span = po_planes_near(shape, point);
    return po_is_crowded(span) ? po_tree_classify(shape, x, y, z, tolerance)
                               : po_scan_classify(span, point, tolerance);
}

/* PO_OUTSIDE if the point is more than the tolerance above some plane; else the number of planes that it lies
 * on, or some number over 3 if that is. */
PO_INLINE int32_t po_classify(po_shape_ref shape, po_row point, double tolerance)
{
    if (po_is_mapped(&shape->planes))
        return po_mapped_classify(shape, point.x, point.y, point.z, tolerance);
    return po_scan_classify(po_whole_span(shape, &shape->planes), point, tolerance);
}

/* The first plane that passes through `middle` and is roughly across `normal`, or -1. */
PO_INLINE int32_t po_scan_shared(po_span span, po_row middle, po_row normal, double tolerance)
{
    /* Over half the normal's length, so the two normals are within 60 degrees of one line. */
    const double aligned = 0.5 * (fabs(normal.x) + fabs(normal.y) + fabs(normal.z));
    for (int32_t i = 0; i < span.count; i += PO_WIDE) {
        const po_block planes = po_span_block(span, i);
        const int found = po_wide_bits((po_block_heights(planes, middle) >= -tolerance) &
                                       (po_wide_abs(po_block_dot(planes, normal)) > aligned));
        if (found)
            return po_span_row(span, i + PO_LOWEST_BIT((uint64_t)found));
    }
    return -1;
}

/* A piece that is on planes which it does not lie along is no wider than the tolerance, and may count either
 * way. At a cone's tip it is on all of them, so only the first few leaves of those are read. */
PO_NOINLINE int32_t po_tree_shared_plane(po_shape_ref shape, po_row middle, po_row normal, double tolerance)
{
    enum { MAX_LEAVES_MET = 8 };
    po_obb_search search;
    po_begin_obb_search(&search, shape, &shape->planes, po_from_centre(shape, middle));
    int32_t found = -1, met = 0;
    for (po_span leaf; found < 0 && met < MAX_LEAVES_MET && po_next_leaf(&search, -tolerance, &leaf);) {
        found = po_scan_shared(leaf, middle, normal, tolerance);
        met += po_scan_heights(leaf, middle) >= -tolerance;
    }
    return found;
}

/* The plane of the shape that a flat piece inside it lies in, or -1. The piece is given by a point well
 * within it, which can be on a plane only if the whole piece is, and by its normal, of any length and
 * either sign: a cached surface can have folds within a face, which cancel. */
PO_STEP int32_t po_shared_plane(po_shape_ref shape, po_row middle, po_row normal, double tolerance)
{
    const po_span span =
        po_is_mapped(&shape->planes) ? po_planes_near(shape, middle) : po_whole_span(shape, &shape->planes);
    return po_is_crowded(span) ? po_tree_shared_plane(shape, middle, normal, tolerance)
                               : po_scan_shared(span, middle, normal, tolerance);
}

#endif
