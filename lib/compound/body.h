/* What a compound holds. Its pieces are all in its own frame, so that they share one pose. */
#ifndef PO_COMPOUND_BODY_H
#define PO_COMPOUND_BODY_H

#include "polyoverlap/compound.h"
#include "tree.h"

enum { PO_SEAM_CORNERS = 32 };

/* A convex polygon on which two pieces meet, as one of them lists it. Two pieces may share several. */
typedef struct po_seam {
    int32_t piece, neighbour;
    int32_t first_corner, corner_count;
    po_rows plane;
    double gap; /* The farthest that the pieces are from each other on it. */
} po_seam;

struct po_compound {
    po_shape **pieces;
    int32_t piece_count;
    const po_shape *farthest; /* The piece that reaches farthest from the origin. */
    po_node *tree;            /* NULL for a half-space. */
    po_seam *seams;           /* Sorted by piece, then by neighbour. */
    int32_t *first_seams;     /* [piece_count + 1]. */
    po_vec *corners;
    double seam_gap;
    double grain; /* Half the diagonal of a typical piece. */
    uint64_t fingerprint;
};

static inline double po_radius_of(const po_shape *shape)
{
    return shape->unit * shape->radius;
}

/* A face's plane, in the user's lengths. */
static inline po_rows po_plane_of(const po_shape *shape, int32_t face)
{
    po_rows plane = po_rows_of(po_planes_of(shape)[face]);
    plane.w *= shape->unit;
    return plane;
}

static inline po_vec po_vertex_of(const po_shape *shape, int32_t vertex)
{
    return po_scale(shape->unit, po_rows_of(po_vertices_of(shape)[vertex]).v);
}

static inline po_vec po_centroid_of(const po_shape *shape)
{
    return po_scale(shape->unit, po_rows_of(shape->centre).v);
}

/* How far a point lies above the highest of a shape's planes. */
static inline double po_height_over(const po_shape *shape, po_vec point)
{
    double height = -INFINITY;
    for (int32_t face = 0; face < shape->planes.count; ++face)
        height = po_max(height, po_height(po_plane_of(shape, face), point));
    return height;
}

/* Finds a compound's seams, given its pieces, tree and gap. */
po_status po_find_seams(po_compound *compound);

#endif
