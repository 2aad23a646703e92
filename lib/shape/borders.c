/* Makes each face's border (po_border in core/shape/layout.h): the sides of the pyramid from the shape's
 * centre to that face.
 *
 * In single precision, the height of a point p above a side is off by at most e (|p| + 1), where e is
 * PO_SINGLE_ERROR. Each side is moved in by 5 e. Let the pyramid hold a ball of radius 2 e about a point q,
 * and let p be at a distance D from q, and not above the face.
 * - If D <= 2, the error is at most 4 e, so a negative height puts p inside the side by e.
 * - Else p is at least e (D - 2) outside some side, as the pyramid ends within 2 of q. The error is at most
 *   e (D + 2), so that height is not negative. */
#include "borders.h"

#include "algebra.h"

#define INSET (5 * PO_SINGLE_ERROR)
#define MIN_INSCRIBED_RADIUS (2 * PO_SINGLE_ERROR)

enum { SIDES = 4 }; /* In a block. */

int32_t po_border_blocks(const po_polyhedron *mesh)
{
    int32_t most = 1;
    for (int32_t face = 0; face < mesh->face_count; ++face) {
        const int32_t blocks = (mesh->face_starts[face + 1] - mesh->face_starts[face] + SIDES - 1) / SIDES;
        most = blocks <= PO_MAX_BORDER_BLOCKS ? po_max_int(most, blocks) : most;
    }
    return most;
}

/* The point q: a quarter of the way from the mean of the face's vertices to the centre. */
static po_row inner_point(const po_polyhedron *mesh, int32_t face, po_row centre)
{
    const int32_t first = mesh->face_starts[face], end = mesh->face_starts[face + 1];
    po_row sum = {0, 0, 0, 0};
    for (int32_t i = first; i < end; ++i)
        sum = po_row_add(sum, mesh->vertices[mesh->half_edges[i].from]);
    return po_row_add(po_row_scale(sum, 0.75 / (end - first)), po_row_scale(centre, 0.25));
}

/* Blocks lie `stride` apart. False if the pyramid is too thin. */
static bool write_sides(const po_polyhedron *mesh, int32_t face, po_row centre, po_border *blocks,
                        po_index stride)
{
    const po_row inner = inner_point(mesh, face, centre);
    const po_half_edge *edges = mesh->half_edges + mesh->face_starts[face];
    double highest = po_row_height(mesh->planes[face], inner);
    for (int32_t k = 0; k < mesh->face_starts[face + 1] - mesh->face_starts[face]; ++k) {
        const po_row from = mesh->vertices[edges[k].from];
        po_row side = po_row_cross(po_row_sub(mesh->vertices[edges[k].to], from), po_row_sub(from, centre));
        side = po_row_scale(side, 1 / (po_row_length(side) + PO_TINY));
        side.w = po_row_dot(side, centre);
        highest = po_max_double(highest, po_row_height(side, inner));
        po_border *block = blocks + k / SIDES * stride;
        block->x[k % SIDES] = (float)side.x;
        block->y[k % SIDES] = (float)side.y;
        block->z[k % SIDES] = (float)side.z;
        block->w[k % SIDES] = (float)(INSET - side.w);
    }
    return highest <= -MIN_INSCRIBED_RADIUS;
}

void po_write_borders(const po_polyhedron *mesh, struct po_shape *shape)
{
    po_border *borders = (po_border *)po_borders_of(shape);
    const po_index faces = shape->last_face + 1;
    for (po_index i = 0; i < faces * shape->border_blocks; ++i)
        borders[i] = PO_SPARE_BORDER;
    for (int32_t face = 0; face < faces; ++face) {
        const bool fits =
            mesh->face_starts[face + 1] - mesh->face_starts[face] <= SIDES * shape->border_blocks;
        if (!fits || !write_sides(mesh, face, shape->centre, borders + face, faces))
            borders[face] = (po_border){.w = {1, 1, 1, 1}};
    }
}
