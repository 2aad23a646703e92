/* Convex polygons in space, clipped in place (Sutherland and Hodgman). */
#ifndef PO_COMPOUND_POLYGON_H
#define PO_COMPOUND_POLYGON_H

#include "body.h"

/* The vertices run anticlockwise round its normal. */
typedef struct po_polygon {
    po_vec *vertices;
    int32_t count, capacity;
} po_polygon;

/* The image of a plane. */
static inline po_rows po_plane_into(const po_similarity *into, po_rows plane)
{
    const po_vec normal = po_multiply(&into->rigid.rotation, plane.v);
    return (po_rows){normal, po_dot_plus(normal, into->rigid.offset, into->scale * plane.w)};
}

static inline int32_t po_edge_count_of(const po_shape *shape, int32_t face)
{
    return po_face_starts_of(shape)[face + 1] - po_face_starts_of(shape)[face];
}

typedef struct po_interval {
    double low, high;
} po_interval;

static inline po_interval po_heights_over(po_rows plane, const po_vec *points, int32_t count)
{
    po_interval range = {INFINITY, -INFINITY};
    for (int32_t i = 0; i < count; ++i) {
        const double height = po_height(plane, points[i]);
        range = (po_interval){po_min(range.low, height), po_max(range.high, height)};
    }
    return range;
}

/* These three need room for the result. */
void po_copy_polygon(po_polygon *to, const po_polygon *from);
void po_load_face(po_polygon *polygon, const po_shape *shape, int32_t face);
/* A square that holds the plane's part of the ball with this centre and radius. */
void po_load_square(po_polygon *polygon, po_rows plane, po_vec centre, double radius);

/* Keeps what lies on or under the plane, which adds at most one vertex. A full polygon keeps a tip whose
 * removal would add that one. */
void po_clip_polygon(po_polygon *polygon, po_rows plane);

/* The plane through a half-edge of a face, square to the face. Its normal points out, and has any length. */
po_rows po_edge_plane(const po_shape *shape, int32_t face, int32_t half_edge);

/* Keeps what lies straight over or under a face. `into` takes the shape to the polygon's frame, or is NULL.
 */
void po_clip_to_prism(po_polygon *polygon, const po_shape *shape, int32_t face, const po_similarity *into);

/* Keeps what lies in a shape whose planes have moved out by `margin`, a length in the polygon's frame. */
void po_clip_to_shape(po_polygon *polygon, const po_shape *shape, double margin, const po_similarity *into);

/* The part of a seam within two shapes, which may be the same, as for po_clip_to_shape(). If the polygon runs
 * out of room, it is left too large. */
void po_load_seam_within(po_polygon *polygon, const po_compound *compound, const po_seam *seam,
                         const po_shape *const shapes[2], double margin, const po_similarity *into);

/* The width is taken as twice the area over the length, which is right within a factor of 4. */
bool po_is_wider_than(const po_polygon *polygon, po_vec normal, double width);

/* Of a polygon that has vertices. */
po_vec po_nearest_point(const po_polygon *polygon, po_vec normal, po_vec point);

po_vec po_mean_of_vertices(const po_polygon *polygon);

#endif
