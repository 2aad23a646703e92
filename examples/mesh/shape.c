#include <stdlib.h>

#include "mesh.h"

/* The difference of two numbers within a factor of two of each other is exact (Sterbenz). Where the ends are
 * not that close, the part is within its own size of zero already. */
static double nearby_origin(const mesh_part *part, size_t axis)
{
    double low = part->xyz[axis], high = low;
    for (size_t i = 1; i < part->point_count; ++i) {
        const double coordinate = part->xyz[3 * i + axis];
        low = coordinate < low ? coordinate : low;
        high = coordinate > high ? coordinate : high;
    }
    const bool exact = low > 0 ? high / 2 <= low : high < 0 && low / 2 >= high;
    return exact ? low + (high - low) / 2 : 0;
}

po_status mesh_part_shape(const mesh_part *part, double origin[3], po_shape **shape)
{
    *shape = NULL;
    double *xyz = malloc(part->point_count * sizeof(double[3]));
    if (!xyz)
        return PO_ERROR_MEMORY;
    for (size_t axis = 0; axis < 3; ++axis) {
        origin[axis] = nearby_origin(part, axis);
        for (size_t i = 0; i < part->point_count; ++i)
            xyz[3 * i + axis] = part->xyz[3 * i + axis] - origin[axis];
    }
    const po_status status = po_shape_from_points(xyz, part->point_count, NULL, shape);
    free(xyz);
    return status;
}
