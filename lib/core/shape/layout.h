/* A shape as the core reads it: one block addressed by offsets, which can be copied to a device as it is. */
#ifndef PO_CORE_SHAPE_LAYOUT_H
#define PO_CORE_SHAPE_LAYOUT_H

#include "core/math/row.h"
#include "core/shape/facets.h"

enum {
    PO_SHAPE_ALIGNMENT = 64,       /* Of the block, its size, and its arrays of rows. */
    PO_TABLE_PADDING = 8,          /* The widest scan. */
    PO_MAX_BORDER_BLOCKS = 3,      /* Round a face with more edges, a scan of the shape is quicker. */
    PO_MAX_CLIPPED_VERTICES = 32,  /* Of a shape whose edges overlap/clip.h may clip. */
    PO_MAX_STARS = 1024,           /* More vertices have no room in a cached curve. */
    PO_MAX_CACHED_FACES = 1 << 15, /* A cache names no later face, so those have no border. */
    PO_MAX_CELL_ROWS = 128, /* A cell with more is crowded: the tree is quicker than its list would be. */
    PO_TREE_FAN_OUT = PO_TABLE_PADDING,
    PO_MAX_TREE_DEPTH = 12, /* Twice that of a balanced tree of the largest table. */
    PO_MAX_SCAN_LENGTH = 64 /* A table with more rows than this has a map. */
};

#define PO_MAP_SLACK 1e-6

/* A shape's vertices or its planes, laid out for scans. Row `count` is a filler that never wins a scan: a
 * copy of vertex 0, or the plane (0, 0, 0; 1e100).
 *
 * A short table is scanned whole, along its columns. A long one has a cube map instead, which lists for each
 * cell of directions the rows that matter there:
 * - for vertices, all that are farthest along some direction of the cell, or tie for that;
 * - for planes, all that a ray from the centre, along some direction of the cell, meets within
 *   1 + PO_MAP_SLACK times the distance at which it leaves the shape.
 * A crowded cell lists nothing, and sends its directions to the tree. */
typedef struct po_table {
    int32_t count;
    int32_t resolution; /* The map has 6 resolution^2 cells; 0 for a short table. */
    uint32_t rows;      /* po_row[count + 1]. */
    /* Short: blocks of double[4][4], padded with the filler to PO_TABLE_PADDING rows.
     * Long: the tree's po_obb_node[], the root first; empty unless some cell is crowded. */
    uint32_t columns;
    uint32_t cells; /* Long: int32_t[cells + 1], where each cell's list starts. */
    uint32_t lists; /* Long: int32_t row indices; each list is padded with `count` to PO_TABLE_PADDING. */
} po_table;

/* A node of a table's tree of oriented bounding boxes (OBBs). Each row stands for a point p, and scores
 * w (p.u - level) along a direction u:
 * - a vertex is p itself, with w = 1 and level = 0;
 * - a plane at the distance w from the centre has the polar point p = n / w and level = 1, so that its score
 *   is the height of centre + u above it. */
typedef struct PO_WIDELY_LOADED po_obb_node {
    /* Four short tables' columns, with a row for each child: the centre of a box round its points, and the
     * three half-axes. Their w are the level, less a margin for rounding; the least weight w; the greatest;
     * and 0. */
    double boxes[4][4 * PO_TREE_FAN_OUT];
    int32_t first[PO_TREE_FAN_OUT]; /* The child's node; or where a leaf's rows start in `lists`. */
    int32_t count[PO_TREE_FAN_OUT]; /* Of a leaf's rows, with their padding; else 0. */
} po_obb_node;

PO_STATIC_ASSERT(nodes_stay_aligned, sizeof(po_obb_node) % PO_SHAPE_ALIGNMENT == 0);

/* Where a short table's columns have a row's x; its y, z and w follow, four doubles apart. */
PO_INLINE po_index po_column_offset(po_index row)
{
    return 4 * row - 3 * (row & 3);
}

/* An edge as one of its two faces has it, running anticlockwise as seen from outside. */
typedef struct PO_WIDELY_LOADED po_half_edge {
    int32_t from, to;  /* Vertices. */
    int32_t neighbour; /* The face beyond it. */
    int32_t twin;      /* The opposite half-edge, in that face. */
} po_half_edge;

/* Four sides of the pyramid from a shape's centre to a face, as planes: a point's height is x p.x + y p.y +
 * z p.z + w. If all of the face's heights are negative as computed in single precision, the point is inside
 * each side by PO_SINGLE_ERROR. A spare side is always negative. A face that has more edges than its shape
 * has blocks for, or whose pyramid is too thin for floats, has a side that never is. */
typedef struct PO_WIDELY_LOADED po_border {
    float x[4], y[4], z[4], w[4];
} po_border;

/* An edge of a small shape, and the faces on each side as seen from outside. */
typedef struct po_edge {
    uint8_t from, to, left, right;
} po_edge;

/* Every length in the block is in multiples of `unit`, so the core sees sizes near 1 whatever the user's.
 * What a cached contact reads comes first. */
struct po_shape {
    double unit;          /* A power of two. */
    double radius;        /* Of the farthest vertex from the origin: in [0.5, 1). */
    uint64_t fingerprint; /* A hash of the shape, which ties a cache to the shape that it was made for. */
    uint64_t rank;        /* Orders the shapes of a pair: the face count, then bits of the fingerprint. */
    /* po_half_edge[half_edge_count], face after face, each face's in order; then zeros for a scan. */
    uint32_t half_edges;
    int32_t half_edge_count;
    po_table planes, vertices;
    uint32_t borders; /* po_border[border_blocks][last_face + 1]. */
    int32_t border_blocks;
    int32_t last_face; /* That a cache can name. */
    /* po_edge[half_edge_count / 2], and then float[vertices][3]; or 0 for a shape too large to clip. */
    uint32_t edges;
    uint32_t size;        /* Of the block, in bytes. */
    uint32_t face_starts; /* int32_t[faces + 1], where each face's half-edges start. */
    /* po_facet[dual_count]: the hull of the planes' dual points, which has the same topology about any
     * interior point. Corners are faces, `tag` is the vertex where they meet, and `mark` is 0. A vertex with
     * k faces has k - 2 facets, and facet v is one of those of vertex v. A small shape has a byte for each
     * number: read it with po_dual_facet. */
    uint32_t dual;
    int32_t dual_count;
    uint32_t padding[2]; /* A device aligns a po_row to 16 bytes. */
    po_row centre;       /* The centroid; w is its distance from the nearest plane. */
    double volume;
    double low[3], high[3];
    /* po_row[vertices], or 0 for a shape with more than PO_MAX_STARS. The shape is a signed sum of
     * tetrahedra from the origin: to its foot on a face, an end of one of the face's edges, and that edge's
     * middle. A vertex's star is those at it: w is six times their volume, and x, y, z 24 times their first
     * moment. */
    uint32_t stars;
};

#ifndef __OPENCL_C_VERSION__
_Static_assert(offsetof(struct po_shape, centre) % 16 == 0 && sizeof(struct po_shape) % 16 == 0,
               "a device lays a shape out alike");
#endif

/* The vertices' rows come first, where no offset need be read. */
enum {
    PO_SHAPE_HEAD =
        (sizeof(struct po_shape) + PO_SHAPE_ALIGNMENT - 1) / PO_SHAPE_ALIGNMENT * PO_SHAPE_ALIGNMENT
};

typedef PO_GLOBAL const struct po_shape *po_shape_ref;

#ifndef __OPENCL_C_VERSION__ /* po_gather_body reads these as plain doubles. */
PO_STATIC_ASSERT(unit_and_radius_come_first, offsetof(struct po_shape, radius) == sizeof(double));
PO_STATIC_ASSERT(a_pose_is_eight_doubles, offsetof(po_pose, scale) == 7 * sizeof(double));
#endif

enum { PO_SHAPE_KINDS = 3 };

/* The rank tells a shape's kind, so that a sphere is its pair's A, and a half-space its B. A sphere has no
 * planes and no vertices. */
PO_INLINE bool po_is_sphere(po_shape_ref shape)
{
    return shape->rank >> 32 == 0;
}

/* A half-space has one plane, z <= 0, a radius of 0, and no vertices. */
PO_INLINE bool po_is_half_space(po_shape_ref shape)
{
    return shape->rank == ~(uint64_t)0;
}

/* A po_shape_kind. */
PO_INLINE int po_kind_of(po_shape_ref shape)
{
    return PO_SHAPE_SPHERE * po_is_sphere(shape) + PO_SHAPE_HALF_SPACE * po_is_half_space(shape);
}

#define PO_SHAPE_ARRAY(type, shape, offset)                                                                  \
    ((PO_GLOBAL const type *)((PO_GLOBAL const char *)(shape) + (offset)))

PO_INLINE PO_GLOBAL const po_row *po_vertices_of(po_shape_ref shape)
{
    return PO_SHAPE_ARRAY(po_row, shape, PO_SHAPE_HEAD);
}

PO_INLINE PO_GLOBAL const po_row *po_planes_of(po_shape_ref shape)
{
    return PO_SHAPE_ARRAY(po_row, shape, shape->planes.rows);
}

PO_INLINE PO_GLOBAL const po_half_edge *po_half_edges_of(po_shape_ref shape)
{
    return PO_SHAPE_ARRAY(po_half_edge, shape, shape->half_edges);
}

PO_INLINE PO_GLOBAL const int32_t *po_face_starts_of(po_shape_ref shape)
{
    return PO_SHAPE_ARRAY(int32_t, shape, shape->face_starts);
}

/* The first block of each face's border. */
PO_INLINE PO_GLOBAL const po_border *po_borders_of(po_shape_ref shape)
{
    return PO_SHAPE_ARRAY(po_border, shape, shape->borders);
}

PO_INLINE PO_GLOBAL const po_edge *po_edges_of(po_shape_ref shape)
{
    return PO_SHAPE_ARRAY(po_edge, shape, shape->edges);
}

PO_INLINE PO_GLOBAL const float *po_single_vertices_of(po_shape_ref shape)
{
    return (PO_GLOBAL const float *)(po_edges_of(shape) + shape->half_edge_count / 2);
}

/* Up to so many facets, a byte holds the number of any of their half-edges. */
enum { PO_MAX_NARROW_FACETS = 64, PO_FACET_NUMBERS = sizeof(po_facet) / sizeof(int32_t) };

PO_INLINE bool po_has_narrow_dual(po_shape_ref shape)
{
    return shape->dual_count <= PO_MAX_NARROW_FACETS;
}

/* From the array at po_shape.dual. */
PO_INLINE po_facet po_read_facet(PO_GLOBAL const uint8_t *dual, bool is_narrow, po_index index)
{
    if (!is_narrow)
        return ((PO_GLOBAL const po_facet *)dual)[index];
    PO_GLOBAL const uint8_t *n = dual + index * PO_FACET_NUMBERS;
    const po_facet facet = {{n[0], n[1], n[2]}, n[3], {n[4], n[5], n[6]}, n[7]};
    return facet;
}

PO_INLINE po_facet po_dual_facet(po_shape_ref shape, po_index index)
{
    return po_read_facet(PO_SHAPE_ARRAY(uint8_t, shape, shape->dual), po_has_narrow_dual(shape), index);
}

/* The half-edge that follows this one round its face. */
PO_INLINE int32_t po_next_in_face(PO_GLOBAL const int32_t *face_starts, int32_t face, int32_t half_edge)
{
    return half_edge + 1 == face_starts[face + 1] ? face_starts[face] : half_edge + 1;
}

/* The cell of a cube map that holds a finite direction. The cube's face 2 k + (negative) is where axis k
 * is longest; on it, axes k + 1 and k + 2 over that length run from -1 to 1, along rows and columns. */
PO_INLINE int32_t po_cube_map_cell(int32_t resolution, double x, double y, double z)
{
    const double cyclic[5] = {x, y, z, x, y};
    const int32_t of_two = fabs(y) > fabs(x), axis = fabs(z) > fabs(cyclic[of_two]) ? 2 : of_two;
    const double middle = 0.5 * resolution;
    const double stretch = middle * (1 - PO_ROTATION_ERROR) / (fabs(cyclic[axis]) + 1 / PO_HUGE);
    const int32_t row = (int32_t)(middle + stretch * cyclic[axis + 1]);
    const int32_t column = (int32_t)(middle + stretch * cyclic[axis + 2]);
    return ((2 * axis + (cyclic[axis] < 0)) * resolution + row) * resolution + column;
}

#endif
