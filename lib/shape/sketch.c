#include "sketch.h"

#include "polyoverlap/planes.h"

po_status po_sketch_build(const po_sketch *sketch, po_shape **shape)
{
    po_status status = po_shape_from_points(sketch->xyz, sketch->vertex_count, NULL, shape);
    if (status != PO_OK || po_shape_face_count(*shape) <= sketch->plane_count)
        return status;
    po_shape *whole;
    status = po_shape_from_half_spaces(sketch->planes, sketch->plane_count, NULL, &whole);
    if (status != PO_OK && status != PO_ERROR_MEMORY)
        return PO_OK; /* At the edge of flatness the hull is all there is. */
    po_shape_destroy(*shape);
    *shape = whole;
    return status;
}
