/* What a polyhedron's caps (wall_caps.c) and its shadows (wall_polyhedron.c) share. */
#ifndef PO_COMPOUND_WALL_POLYHEDRON_H
#define PO_COMPOUND_WALL_POLYHEDRON_H

#include "wall_pair.h"

/* Whether the piece reaches no farther than the tolerance in front of the plane. */
static inline bool po_is_all_behind(const po_wall_view *view, double tolerance)
{
    return view->link->sides.end - view->link->sides.first == view->piece->planes.count &&
           po_top_over(view->piece, view->plane) <= tolerance;
}

/* The borders that cross a section. */
typedef struct po_cuts {
    po_rows planes[PO_MAX_CUT_BORDERS];
    uint32_t bits[PO_MAX_CUT_BORDERS];
    int count;
} po_cuts;

/* The bits of those that the view's polygon lies along. One may have cut off all that lay along another. */
static inline uint32_t po_cuts_along(const po_wall_view *view, const po_cuts *c)
{
    uint32_t bits = c->count == 1 ? c->bits[0] : 0;
    for (int k = 0; c->count > 1 && k < c->count; ++k)
        if (po_heights_over(c->planes[k], view->polygon.vertices, view->polygon.count).high >
            -4 * view->pair->tolerance)
            bits |= c->bits[k];
    return bits;
}

/* Fills in the term for the shadow of the section's part within the cuts, and returns those that bound it. */
uint32_t po_shade_within(po_wall_view *view, const po_cuts *c, po_wall_term *term);

/* As in po_piece_kind. */
po_section po_polyhedron_cap(po_wall_view *view, po_wall_term *term);
po_section po_polyhedron_cut_cap(po_wall_view *view, po_wall_term *term, uint32_t *crossed);

#endif
