/* What a wall's layer must keep behind. An obstacle is a front that lies behind a triangle and looks away
 * from it, like the other side of a plate: the space beyond it is free, to whichever shell it belongs.
 *
 * The exception is a shell that passes through the triangle's own, like a post sunk into a floor. What is
 * sunk is not free, and the floor keeps its thickness there; unless it is the inside of a vessel, which is
 * known by looking at more of its own shell. */
#ifndef PO_MESH_OBSTACLES_H
#define PO_MESH_OBSTACLES_H

#include "array.h"
#include "compound/piece.h"
#include "sheet.h"

typedef struct po_shell_pairs {
    po_sheet *sheet;                  /* With its faces and its BVH. */
    double *volumes;                  /* By shell: six times what it encloses, signed; NaN if it is open. */
    PO_LIST(po_key, size_t) emerging; /* Sorted: a shell, and one that comes out of its front. */
} po_shell_pairs;

/* Fills in all but the sheet. Each cavity becomes a part of the shell that is round it. */
bool po_find_shell_pairs(po_shell_pairs *pairs, po_arena *arena);

bool po_emerges_from(const po_shell_pairs *pairs, int32_t shell, int32_t other);

/* Closed, and looking out. Its layer stays within it, so other shells are no obstacles to it. */
static inline bool po_is_solid(const po_shell_pairs *pairs, int32_t shell)
{
    return pairs->volumes[shell] > 0;
}

/* Fronts that are no farther apart coincide. */
static inline double po_noise_of(const po_sheet *sheet)
{
    return PO_NOISE_OF_SIZE * sheet->size + 4 * sheet->rounding;
}

/* The part of a segment into a shell's layer after which it meets an obstacle, whose shell goes to `other`;
 * infinity if it meets none. */
double po_first_obstacle(const po_shell_pairs *pairs, int32_t shell, po_vec from, po_vec to, int32_t *other);

/* Of the obstacles' points behind a triangle toward which its back has gone more than this part of the way
 * from its front's plane, the least depth; infinity if there are none. */
double po_least_gap(const po_shell_pairs *pairs, int32_t shell, po_rows front, const po_vec corners[3],
                    const po_vec back[3], double part);

/* Splits triangles until a flat back can follow the obstacles behind each. It keeps the BVH up to date. */
bool po_refine_sheet(const po_shell_pairs *pairs, double thickness);

#endif
