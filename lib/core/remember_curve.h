/* Writes an overlap into a cache as a curve (recall_curve.h). One pair at a time. */
#ifndef PO_CORE_REMEMBER_CURVE_H
#define PO_CORE_REMEMBER_CURVE_H

#include "remember.h"

#if PO_LANES == 1

/* At a crossing, the side whose corner is from the body `first` while the next is not. */
PO_INLINE int32_t po_side_across(PO_SCRATCH const po_facet *facet, int32_t first)
{
    int32_t found = 0;
    for (int32_t side = 1; side < 3; ++side)
        if (po_plane_body(facet->corner[side]) == first &&
            po_plane_body(facet->corner[po_next_side(side)]) != first)
            found = side;
    return found;
}

/* The step over a side of one of the body's faces, into another; -1 if they share none that a step can name.
 */
PO_INLINE int32_t po_step_between(const po_pairs *pair, int32_t body, int32_t face, int32_t into)
{
    const int32_t side = po_side_toward(body ? pair->b[0] : pair->a[0], face, into);
    return side < 0 || side >= PO_STEP_UNCOUNTED ? -1 : side + body * PO_STEP_FROM_B;
}

/* The curve arrives at a crossing between two of its planes, and goes on into the third. */
PO_INLINE int32_t po_step_through(const po_pairs *pair, PO_SCRATCH const po_facet *facet)
{
    const int32_t of_a = po_side_across(facet, PO_FROM_A), third = facet->corner[po_previous_side(of_a)];
    const int32_t body = po_plane_body(third), left = facet->corner[body ? po_next_side(of_a) : of_a];
    return po_step_between(pair, body, po_plane_face(left), po_plane_face(third));
}

/* Any step into the face that the edge of this crossing pierces. */
PO_INLINE int32_t po_step_onto(const po_pairs *pair, PO_SCRATCH const po_facet *facet)
{
    const int32_t body = po_corners_from_b(facet) == 1,
                  face = po_plane_face(facet->corner[po_side_across(facet, body)]);
    const po_shape_ref shape = body ? pair->b[0] : pair->a[0];
    return po_step_between(pair, body, po_sides_of(shape)[po_first_sides_of(shape)[face]].neighbour, face);
}

/* Appends the loop through a crossing, and tags its facets with -1. Two uncounted steps take the walk to its
 * start. Returns the new number of steps, or -1. */
PO_INLINE int32_t po_write_loop(const po_pairs *pair, const po_polytope *p, int32_t start,
                                PO_GLOBAL uint16_t *steps, int32_t count)
{
    int32_t facet = start;
    for (int32_t k = 0; po_curve_fits(pair->a[0], pair->b[0], count + 1); ++k) {
        if (k >= 2)
            facet = po_edge_facet(p->facets[facet].twin[po_side_across(&p->facets[facet], PO_FROM_B)]);
        const int32_t step =
            k == 0 ? po_step_onto(pair, &p->facets[facet]) : po_step_through(pair, &p->facets[facet]);
        if (step < 0)
            break;
        steps[count++] = (uint16_t)(step + (k < 2 ? PO_STEP_UNCOUNTED : 0));
        p->facets[facet].tag = -1;
        if (k >= 2 && facet == start)
            return count;
    }
    return -1;
}

PO_INLINE bool po_mark_inside(const po_pairs *pair, PO_SCRATCH const po_facet *facet,
                              PO_GLOBAL po_memory *memory)
{
    const int32_t body = po_plane_body(facet->corner[0]);
    const po_shape_ref shape = body ? pair->b[0] : pair->a[0];
    const int32_t side = po_side_from_corner(shape, facet->corner);
    if (side < 0)
        return false;
    const int32_t vertex = po_sides_of(shape)[side].from;
    memory->body.words[(body ? po_inside_words(pair->a[0]) : 0) + vertex / 64] |= (uint64_t)1 << vertex % 64;
    return true;
}

/* The vertices must be listed. Leaves the cache's key as it is if the curve cannot be held. */
PO_APART void po_remember_curve(const po_pairs *pair, const po_polytope *p, PO_GLOBAL po_memory *memory)
{
    const int32_t first = po_first_step(pair->a[0], pair->b[0]);
    int32_t count = 0, crossings = 0;
    for (po_index i = 0; i < po_vertex_count(p); ++i) {
        p->facets[p->queue[i]].tag = po_is_crossing(&p->facets[p->queue[i]]);
        crossings += p->facets[p->queue[i]].tag;
    }
    if (crossings == 0 || !po_curve_fits(pair->a[0], pair->b[0], crossings + 2))
        return;
    for (int32_t i = 0; i < PO_CACHE_WORDS; ++i)
        memory->body.words[i] = 0;
    for (po_index i = 0; i < po_vertex_count(p); ++i) {
        PO_SCRATCH const po_facet *facet = &p->facets[p->queue[i]];
        if (facet->tag == 1)
            count = po_write_loop(pair, p, p->queue[i], memory->body.halves + first, count);
        if (count < 0 || (facet->tag == 0 && !po_mark_inside(pair, facet, memory)))
            return;
    }
    const po_cache_header header = {(uint8_t)(PO_FIRST_CURVE_KEY + count / 4),
                                    (uint8_t)((first + count + 7) / 8 * 2),
                                    (uint8_t)count,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0};
    memory->head.header = header;
    memory->seal = po_seal(memory, pair->a[0], pair->b[0]);
}

#endif
#endif
