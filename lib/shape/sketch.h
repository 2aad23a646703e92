/* Makes shapes from others, where both the vertices and the planes of the result are known. */
#ifndef PO_SHAPE_SKETCH_H
#define PO_SHAPE_SKETCH_H

#include "polyoverlap/shape.h"
#include "pool.h"
#include "rows.h"

/* Vertices and planes in the layout of the public functions. They are appended in multiples of `unit`. */
typedef struct po_sketch {
    double *xyz, *planes;
    size_t vertex_count, plane_count;
    double unit;
} po_sketch;

/* An empty sketch with room for this much, unless the pool has failed. */
static inline po_sketch po_sketch_take(po_pool *pool, int32_t vertices, int32_t planes, double unit)
{
    po_sketch sketch = {.unit = unit};
    sketch.xyz = PO_TAKE(pool, double, 3 * vertices);
    sketch.planes = PO_TAKE(pool, double, 4 * planes);
    return sketch;
}

static inline void po_sketch_add_vertex(po_sketch *sketch, po_row vertex)
{
    po_row_store(po_row_scale(vertex, sketch->unit), &sketch->xyz[3 * sketch->vertex_count++]);
}

static inline void po_sketch_add_plane(po_sketch *sketch, po_row normal, double offset)
{
    double *plane = &sketch->planes[4 * sketch->plane_count++];
    po_row_store(normal, plane);
    plane[3] = offset * sketch->unit;
}

/* The vertices' hull, unless they lie too far off their planes for the faces to stay whole; then the planes'
 * intersection. That happens where the result has a much smaller radius, and so tolerance, than its source.
 */
po_status po_sketch_build(const po_sketch *sketch, po_shape **shape);

#endif
