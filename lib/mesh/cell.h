/* A node of the binary space partition (BSP) that cuts a solid into pieces: a convex region, and the
 * fragments of the solid's surface that pass through its interior. */
#ifndef PO_MESH_CELL_H
#define PO_MESH_CELL_H

#include "array.h"
#include "compound/polygon.h"
#include "solids.h"

/* A convex polygon: a triangle, clipped to the cell. */
typedef struct po_fragment {
    po_rows plane; /* The triangle's, looking out of the solid. */
    size_t first;  /* Its corners, in po_cell::points. */
    int32_t count;
} po_fragment;

/* An edge at which the solid is concave, clipped to the cell. These only guide the choice of cuts. */
typedef struct po_reflex_edge {
    po_vec ends[2];
    po_vec normals[2], wings[2]; /* Of its two triangles: their planes' normals, and their third vertices. */
} po_reflex_edge;

typedef struct po_cell {
    po_shape *region;
    po_list points;    /* po_vec. */
    po_list fragments; /* po_fragment. */
    po_list edges;     /* po_reflex_edge. */
    double skin;       /* Nearer than this to the region's faces, fragments may have been dropped. */
    int32_t level;     /* The number of cuts that made it. */
} po_cell;

/* The lengths that steer the partition. */
typedef struct po_precision {
    double rounding; /* As in po_topology. */
    double noise;    /* Faces this near to a plane are taken to be meant to lie in it. At least `rounding`. */
    double tolerance; /* How far a piece may reach beyond the solid. At least `noise`. */
} po_precision;

typedef struct po_cut {
    po_rows plane;
    bool
        may_rise; /* It is a face's plane, and may rise by the noise, to clear that face's other triangles. */
    /* What the cut is meant to remove, or NULL. It goes whatever rounding says, so that the partition ends.
     */
    const po_fragment *fragment;
    const po_reflex_edge *edge;
} po_cut;

/* Cells must be released also where these fail. */

/* A box round the whole solid. It lists the reflex edges that are deeper than the tolerance. */
po_status po_root_cell(const po_solid *solid, const po_precision *precision, po_cell *cell);

/* Makes the halves below and above the plane. One that is empty has no region. */
po_status po_split_cell(const po_cell *cell, po_cut cut, const po_precision *precision, po_cell halves[2]);

/* The convex hull of the solid's part in the cell; NULL if that is empty or flat. */
po_status po_cell_hull(po_cell *cell, const po_solid *solid, po_shape **hull);

void po_cell_release(po_cell *cell);

static inline const po_vec *po_fragment_points(const po_cell *cell, const po_fragment *fragment)
{
    return (const po_vec *)cell->points.items + fragment->first;
}

/* Where an edge lies: -1 below the plane, 1 above, or 0 if the plane resolves it, by passing through it and
 * not leaving both its triangles on one side. */
enum { PO_EDGE_CROSSES = 2 };
int po_side_of_edge(const po_reflex_edge *edge, po_rows plane, double noise);

#endif
