/* Integrals over a polyhedron. */
#ifndef PO_SHAPE_MOMENTS_H
#define PO_SHAPE_MOMENTS_H

#include "rows.h"

/* The faces of a mesh or of a shape. */
typedef struct po_surface {
    const po_row *vertices, *planes;
    const int32_t *first_sides;
    const po_side *sides;
    int32_t face_count;
} po_surface;

static inline po_surface po_surface_of(const struct po_shape *shape)
{
    return (po_surface){po_vertices_of(shape), po_planes_of(shape), po_first_sides_of(shape),
                        po_sides_of(shape), shape->planes.count};
}

/* The centroid, with the volume as w. */
po_row po_surface_centroid(const po_surface *surface);

/* The integral of (x - about)(x - about)^T over the volume, for a point `about` within it. */
void po_surface_second_moments(const po_surface *surface, po_row about, double moments[3][3]);

#endif
