/* Exact predicates. Each axis is cut into 2^54 cells, as fine as its largest coordinate is precise, so that
 * points become integers, and determinants can be worked out in full. Moving a point to the grid displaces it
 * by less than one rounding of the body's radius. */
#ifndef PO_SHAPE_GRID_H
#define PO_SHAPE_GRID_H

#include "algebra.h"

__extension__ typedef __int128 po_int128;

typedef struct po_grid_point {
    double x, y, z; /* Integers, of at most 2^53. */
    int32_t source; /* Its index in the input. */
    int32_t link;   /* The user's. */
} po_grid_point;

typedef struct po_grid {
    po_row cell;    /* Powers of two. */
    po_row density; /* 1 / cell. */
    po_row reach;   /* No point's coordinates are larger than these. */
    double radius;  /* Of the farthest input point from the input's origin. */
} po_grid;

/* Checks `count` points, chooses their grid and moves them to it. */
po_status po_grid_snap(const double *xyz, int32_t count, po_grid *grid, po_grid_point *points);

static inline po_row po_grid_row(const po_grid_point *point)
{
    return (po_row){point->x, point->y, point->z, 0};
}

static inline void po_grid_offset(const po_grid_point *from, const po_grid_point *to, int64_t offset[3])
{
    offset[0] = (int64_t)to->x - (int64_t)from->x;
    offset[1] = (int64_t)to->y - (int64_t)from->y;
    offset[2] = (int64_t)to->z - (int64_t)from->z;
}

/* (b - a) x (c - a) for the triangle a, b, c. */
static inline void po_grid_cross(const po_grid_point *points, const int32_t corner[3], po_int128 cross[3])
{
    int64_t u[3], v[3];
    po_grid_offset(&points[corner[0]], &points[corner[1]], u);
    po_grid_offset(&points[corner[0]], &points[corner[2]], v);
    cross[0] = (po_int128)u[1] * v[2] - (po_int128)u[2] * v[1];
    cross[1] = (po_int128)u[2] * v[0] - (po_int128)u[0] * v[2];
    cross[2] = (po_int128)u[0] * v[1] - (po_int128)u[1] * v[0];
}

/* Within two roundings, and far quicker than the cast. The low half is signed so that the two halves of a
 * small negative number do not cancel. */
static inline double po_int128_to_double(po_int128 value)
{
    const int64_t low = (int64_t)value;
    return (double)(int64_t)((value - low) >> 64) * 0x1p64 + (double)low;
}

/* The cross product with each component correct to rounding, however thin the triangle. */
static inline po_row po_grid_normal(const po_grid_point *points, const int32_t corner[3])
{
    po_int128 cross[3];
    po_grid_cross(points, corner, cross);
    return (po_row){po_int128_to_double(cross[0]), po_int128_to_double(cross[1]),
                    po_int128_to_double(cross[2]), 0};
}

/* A triangle's plane, through the highest of its corners in `rows`, which are the points as they were given.
 * Returns a measure of its area. Points in line give 0, and a plane that everything is on. */
static inline double po_triangle_plane(const po_grid *grid, const po_grid_point *points, const po_row *rows,
                                       const int32_t corner[3], po_row *result)
{
    const po_row normal = po_row_multiply(po_grid_normal(points, corner), grid->density);
    const double length = po_row_length(normal);
    po_row plane = po_row_divide(normal, length + PO_TINY);
    plane.w = po_row_dot(plane, rows[corner[0]]);
    for (int k = 1; k < 3; ++k)
        plane.w = po_max_double(plane.w, po_row_dot(plane, rows[corner[k]]));
    *result = plane;
    return length;
}

/* Whether a point lies strictly on the side from which a triangle runs anticlockwise. Exact. */
bool po_grid_is_above(const po_grid_point *points, const int32_t corner[3], const po_grid_point *point);

#endif
