#include "grid.h"

static void find_bounds(const double *xyz, int32_t count, double low[3], double high[3])
{
    po_row least = po_row_load(xyz), most = least;
    for (size_t i = 1; i < (size_t)count; ++i) {
        const po_row p = po_row_load(&xyz[3 * i]);
        least = (po_row){po_lesser(least.x, p.x), po_lesser(least.y, p.y), po_lesser(least.z, p.z), 0};
        most = (po_row){po_greater(most.x, p.x), po_greater(most.y, p.y), po_greater(most.z, p.z), 0};
    }
    po_row_store(least, low);
    po_row_store(most, high);
}

/* Chooses the cells, and the grid point that becomes the origin: the middle of the bounding box. */
static po_status lay_grid(const double low[3], const double high[3], po_grid *grid, int64_t middle[3])
{
    double sizes[3], cell[3], density[3], reach[3];
    for (int axis = 0; axis < 3; ++axis)
        sizes[axis] = po_greater(-low[axis], high[axis]);
    const double size = po_greater(sizes[0], po_greater(sizes[1], sizes[2]));
    if (size > PO_GREATEST_RADIUS || (size > 0 && size < PO_LEAST_RADIUS / 2))
        return PO_ERROR_RANGE;
    for (int axis = 0; axis < 3; ++axis) {
        if (high[axis] - low[axis] <= PO_FACE_TOLERANCE * size)
            return PO_ERROR_FLAT;
        int exponent;
        (void)frexp(sizes[axis], &exponent);
        cell[axis] = ldexp(1, exponent - 53);
        density[axis] = 1 / cell[axis];
        const int64_t first = (int64_t)(low[axis] * density[axis]);
        const int64_t half = ((int64_t)(high[axis] * density[axis]) - first + 1) / 2;
        middle[axis] = first + half;
        reach[axis] = (double)half;
    }
    *grid = (po_grid){po_row_load(cell), po_row_load(density), po_row_load(reach), 0};
    return PO_OK;
}

po_status po_grid_snap(const double *xyz, int32_t count, po_grid *grid, po_grid_point *points)
{
    if (!po_all_finite(xyz, 3 * (size_t)count))
        return PO_ERROR_NOT_FINITE;
    double low[3], high[3];
    int64_t middle[3];
    find_bounds(xyz, count, low, high);
    const po_status status = lay_grid(low, high, grid, middle);
    if (status != PO_OK)
        return status;

    const po_row density = grid->density;
    double farthest = 0;
    for (int32_t i = 0; i < count; ++i) {
        const po_row p = po_row_load(&xyz[3 * (size_t)i]);
        farthest = po_greater(farthest, po_row_dot(p, p));
        points[i] = (po_grid_point){(double)((int64_t)(p.x * density.x) - middle[0]),
                                    (double)((int64_t)(p.y * density.y) - middle[1]),
                                    (double)((int64_t)(p.z * density.z) - middle[2]), i, -1};
    }
    grid->radius = sqrt(farthest);
    return grid->radius < PO_LEAST_RADIUS || grid->radius > PO_GREATEST_RADIUS ? PO_ERROR_RANGE : PO_OK;
}

/* The determinant has up to 165 bits, and is summed as high * 2^64 + low. */
bool po_grid_is_above(const po_grid_point *points, const int32_t corner[3], const po_grid_point *point)
{
    po_wide cross[3], high = 0, low = 0;
    int64_t offset[3];
    po_grid_cross(points, corner, cross);
    po_grid_offset(&points[corner[0]], point, offset);
    for (int axis = 0; axis < 3; ++axis) {
        high += (po_wide)(int64_t)(cross[axis] >> 64) * offset[axis];
        low += (po_wide)(uint64_t)cross[axis] * offset[axis];
    }
    high += low >> 64;
    return high > 0 || (high == 0 && (uint64_t)low != 0);
}
