/* Scans of one shape's vertices or planes, PO_WIDE rows at a time. A long table is scanned only where its
 * cube map points, so the cost hardly grows with the shape. */
#ifndef PO_CORE_SCAN_H
#define PO_CORE_SCAN_H

#include "vector.h"

/* The rows that a scan must read: the columns of a short table, or a list of a long one's rows. */
typedef struct po_span {
    PO_GLOBAL const double *numbers;
    PO_GLOBAL const int32_t *list;
    int32_t count, stride;
    bool listed;
} po_span;

typedef struct po_block {
    po_wide x, y, z, w;
} po_block;

/* The best score so far in each lane of a scan, and who has it. */
typedef struct po_leader {
    po_wide score, name;
} po_leader;

PO_INLINE po_span po_span_toward(po_shape_ref shape, PO_GLOBAL const po_table *table, po_row direction)
{
    po_span span = {PO_SHAPE_ARRAY(double, shape, table->columns), 0, table->count, table->stride, false};
    if (table->resolution) {
        PO_GLOBAL const int32_t *cell = PO_SHAPE_ARRAY(int32_t, shape, table->cells) +
                                        po_map_cell(table->resolution, direction.x, direction.y, direction.z);
        span.numbers = PO_SHAPE_ARRAY(double, shape, table->rows);
        span.list = PO_SHAPE_ARRAY(int32_t, shape, table->lists) + cell[0];
        span.count = cell[1] - cell[0];
        span.listed = true;
    }
    return span;
}

/* The planes that decide whether a point is inside the shape, with all those that it lies on. */
PO_INLINE po_span po_planes_near(po_shape_ref shape, po_row point)
{
    const po_row direction = {point.x - shape->centre.x, point.y - shape->centre.y, point.z - shape->centre.z,
                              0};
    return po_span_toward(shape, &shape->planes, direction);
}

PO_INLINE po_block po_span_block(po_span span, int32_t start)
{
    po_block block;
    if (span.listed) {
        PO_GLOBAL const double *rows[PO_WIDE];
        PO_EACH_WIDE (i)
            rows[i] = span.numbers + 4 * (ptrdiff_t)span.list[start + i];
        po_wide_gather(rows, 0, &block.x, &block.y);
        po_wide_gather(rows, 2, &block.z, &block.w);
    } else {
        const ptrdiff_t stride = span.stride;
        block.x = po_wide_load(span.numbers + start);
        block.y = po_wide_load(span.numbers + start + stride);
        block.z = po_wide_load(span.numbers + start + 2 * stride);
        block.w = po_wide_load(span.numbers + start + 3 * stride);
    }
    return block;
}

PO_INLINE int32_t po_span_row(po_span span, int32_t position)
{
    return span.listed ? span.list[position] : position;
}

PO_INLINE po_wide po_block_dot_plus(po_block block, po_row v, po_wide start)
{
    const po_wide x = po_wide_fma(block.x, po_wide_splat(v.x), start);
    return po_wide_fma(block.z, po_wide_splat(v.z), po_wide_fma(block.y, po_wide_splat(v.y), x));
}

/* Bit for bit what po_height gives. */
PO_INLINE po_wide po_block_heights(po_block planes, po_row point)
{
    return po_block_dot_plus(planes, point, -planes.w);
}

PO_INLINE po_wide po_block_positions(int32_t start)
{
    po_wide positions = po_wide_splat(0);
    PO_EACH_WIDE (i)
        PO_WIDE_LANE(positions, i) = i;
    return positions + (double)start;
}

PO_INLINE po_leader po_no_leader(void)
{
    const po_leader none = {po_wide_splat(-0x1p1000), po_wide_splat(0)};
    return none;
}

PO_INLINE po_leader po_challenge(po_leader leader, po_wide score, po_wide name)
{
    const po_leader next = {po_wide_max(score, leader.score),
                            po_wide_select(score > leader.score, name, leader.name)};
    return next;
}

PO_INLINE double po_greatest(po_wide x)
{
    return PO_WIDE_LANE(po_wide_greatest(x), 0);
}

PO_INLINE int32_t po_winner(po_leader leader)
{
    const po_wide_mask wins = leader.score == po_wide_greatest(leader.score);
    return (int32_t)po_greatest(po_wide_select(wins, leader.name, po_wide_splat(0)));
}

/* A vertex that is farthest along the direction. */
PO_INLINE int32_t po_farthest_vertex(po_shape_ref shape, po_row direction)
{
    const po_span span = po_span_toward(shape, &shape->vertices, direction);
    const po_block first = po_span_block(span, 0);
    po_leader leader = {po_block_dot_plus(first, direction, po_wide_splat(0)), first.w};
    for (int32_t i = PO_WIDE; i < span.count; i += PO_WIDE) {
        const po_block block = po_span_block(span, i);
        leader = po_challenge(leader, po_block_dot_plus(block, direction, po_wide_splat(0)), block.w);
    }
    return po_winner(leader);
}

/* How far the shape reaches along the direction. */
PO_INLINE double po_reach(po_shape_ref shape, po_row direction)
{
    const po_span span = po_span_toward(shape, &shape->vertices, direction);
    po_wide reach = po_block_dot_plus(po_span_block(span, 0), direction, po_wide_splat(0));
    for (int32_t i = PO_WIDE; i < span.count; i += PO_WIDE)
        reach = po_wide_max(reach, po_block_dot_plus(po_span_block(span, i), direction, po_wide_splat(0)));
    return po_greatest(reach);
}

/* Where a point stands among a shape's planes. */
typedef struct po_standing {
    bool outside; /* More than the tolerance above some plane. */
    int32_t near; /* The number of planes that it is not more than the tolerance below. */
} po_standing;

PO_INLINE po_standing po_stand(po_shape_ref shape, po_row point, double tolerance)
{
    const po_span span = po_planes_near(shape, point);
    po_wide highest = po_wide_splat(-1);
    int32_t near = 0;
    for (int32_t i = 0; i < span.count; i += PO_WIDE) {
        const po_wide heights = po_block_heights(po_span_block(span, i), point);
        highest = po_wide_max(highest, heights);
        near += PO_COUNT_BITS(po_wide_bits(heights >= -tolerance));
    }
    const po_standing standing = {po_wide_bits(highest > tolerance) != 0, near};
    return standing;
}

/* The plane of the shape that a flat piece inside it lies in, or -1. The piece is given by a point well
 * within it, which can be on a plane only if the whole piece is, and by its outward normal, of any length. */
PO_STEP int32_t po_shared_plane(po_shape_ref shape, po_row middle, po_row normal, double tolerance)
{
    const po_span span = po_planes_near(shape, middle);
    const double aligned = 0.5 * (fabs(normal.x) + fabs(normal.y) + fabs(normal.z));
    for (int32_t i = 0; i < span.count; i += PO_WIDE) {
        const po_block planes = po_span_block(span, i);
        const int found = po_wide_bits((po_block_heights(planes, middle) >= -tolerance) &
                                       (po_block_dot_plus(planes, normal, po_wide_splat(0)) > aligned));
        if (found)
            return po_span_row(span, i + PO_LOWEST_BIT((uint64_t)found));
    }
    return -1;
}

#endif
