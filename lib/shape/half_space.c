#include "polyoverlap/shape.h"

#include <string.h>

#include "algebra.h"
#include "borders.h"
#include "memory.h"

/* The core reads a first row or half-edge of any shape without asking, so the empty arrays hold zeros. */
typedef struct half_space {
    struct po_shape head;
    _Alignas(PO_SHAPE_ALIGNMENT) po_row zeros[PO_TABLE_PADDING];
    po_row planes[2];
    double plane_columns[4 * PO_TABLE_PADDING];
    int32_t face_starts[2];
    _Alignas(PO_SHAPE_ALIGNMENT) po_half_edge half_edges[PO_TABLE_PADDING];
    po_border border;
} half_space;

po_status po_shape_half_space(po_shape **shape)
{
    if (!shape)
        return PO_ERROR_NULL;
    *shape = NULL;

    const uint32_t size =
        (sizeof(half_space) + PO_SHAPE_ALIGNMENT - 1) / PO_SHAPE_ALIGNMENT * PO_SHAPE_ALIGNMENT;
    half_space *block = po_allocate_aligned(PO_SHAPE_ALIGNMENT, size);
    if (!block)
        return PO_ERROR_MEMORY;
    memset(block, 0, size);
    block->head = (struct po_shape){
        .unit = 1,
        .rank = UINT64_MAX,
        .size = size,
        .centre = {0, 0, -1, 1},

        .vertices = {.rows = offsetof(half_space, zeros), .columns = offsetof(half_space, zeros)},
        .planes = {.count = 1,
                   .rows = offsetof(half_space, planes),
                   .columns = offsetof(half_space, plane_columns)},
        .face_starts = offsetof(half_space, face_starts),
        .half_edges = offsetof(half_space, half_edges),
        .half_edge_count = 1,
        .stars = offsetof(half_space, zeros),
        .edges = offsetof(half_space, zeros),
        .borders = offsetof(half_space, border),
        .border_blocks = 1};
    block->planes[0] = (po_row){0, 0, 1, 0};
    block->planes[1] = PO_FILLER_PLANE;
    block->plane_columns[8] = 1;
    for (int i = 1; i < PO_TABLE_PADDING; ++i)
        block->plane_columns[po_column_offset(i) + 12] = block->planes[1].w;
    block->half_edges[0].neighbour = 1; /* Its face has no neighbours, so the filler stands in. */
    block->border = PO_SPARE_BORDER;
    block->face_starts[1] = 1;
    *shape = &block->head;
    return PO_OK;
}
