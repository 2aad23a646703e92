/* Triangles under a BVH: rays, segments and nearest points. */
#ifndef PO_SPATIAL_TRIANGLES_H
#define PO_SPATIAL_TRIANGLES_H

#include "bvh.h"

/* Half-edge h = 3 t + k is side k of triangle t, and leaves the vertex corners[h]. */
typedef struct po_triangles {
    po_vec *vertices;
    int32_t *corners;
    int32_t count;
} po_triangles;

static inline int32_t po_next_half_edge(int32_t half_edge)
{
    return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1;
}

static inline int32_t po_previous_half_edge(int32_t half_edge)
{
    return half_edge % 3 == 0 ? half_edge + 2 : half_edge - 1;
}

static inline void po_load_triangle(po_triangles mesh, int32_t triangle, po_vec corners[3])
{
    for (int k = 0; k < 3; ++k)
        corners[k] = mesh.vertices[mesh.corners[3 * triangle + k]];
}

/* Twice the area vector. */
static inline po_vec po_normal_of_corners(const po_vec corners[3])
{
    return po_cross(po_sub(corners[1], corners[0]), po_sub(corners[2], corners[0]));
}

po_vec po_nearest_on_segment(po_vec from, po_vec to, po_vec point);
po_vec po_nearest_on_triangle(const po_vec corners[3], po_vec point);

static inline double po_distance_from_triangle(po_triangles mesh, int32_t triangle, po_vec point)
{
    po_vec corners[3];
    po_load_triangle(mesh, triangle, corners);
    return po_length(po_sub(po_nearest_on_triangle(corners, point), point));
}

po_status po_build_triangle_bvh(po_triangles mesh, po_bvh *bvh);

/* Takes a triangle that the ray passes, and 1 if it leaves through its front or -1 if through its back. */
typedef void po_crossing_visitor(void *context, int32_t triangle, int sign);

/* Visits the crossings of the ray from a point along z. Their signs over any closed shell add up to its
 * winding number there, wherever the ray meets edges or vertices, unless the point is within rounding of the
 * shell. */
void po_cast_ray(po_triangles mesh, const po_bvh *bvh, po_vec point, po_crossing_visitor *visit,
                 void *context);

/* By what a triangle's distance is multiplied: 1 or more, or infinity to leave it out. */
typedef double po_triangle_weight(void *context, int32_t triangle);

typedef struct po_nearest {
    int32_t triangle; /* -1 if none is within reach. */
    double distance;  /* Weighted; or that reach. */
    po_vec point;
} po_nearest;

/* `weigh` may be NULL. */
po_nearest po_nearest_triangle(po_triangles mesh, const po_bvh *bvh, po_vec point, double reach,
                               po_triangle_weight *weigh, void *context);

#endif
