/* Step 3: the overlap of a pair in general position, found from within. It makes no vertex that it does not
 * keep, and so needs little memory. One pair at a time.
 *
 * A way from the interior point comes to the curve where the surfaces meet, or to a body's vertex. After
 * that, a stub that meets no other leads to a vertex not yet found, or to a further loop of the curve.
 *
 * The proof is that of recall.h. A body's vertex is inside the other body by more than the tolerance. A
 * crossing is that far within its edge and the planes round its face, and convexity does the rest.
 * po_join_stubs shows that the surface is closed and has no edge twice, and the caller that its volume is
 * clearly positive. A pair with any closer call, such as a shared plane, is left to quickhull. */
#ifndef PO_CORE_EXPLORE_H
#define PO_CORE_EXPLORE_H

#include "dual.h"
#include "trail.h"

#if PO_LANES == 1

/* Adds the vertex of a body that this side leaves. */
PO_INLINE bool po_add_body_vertex(po_outline *o, const po_party *own, int32_t body, int32_t leaving,
                                  po_vec point)
{
    const po_landmark landmark = {body, leaving, 0, -1};
    const int32_t here = po_add_vertex(o, point, landmark);
    for (int32_t index = leaving; po_has_room(o);) {
        const int32_t face = own->sides[index].neighbour, after = own->sides[index].twin + 1;
        index = after == own->first_sides[face + 1] ? own->first_sides[face] : after;
        po_add_stub(o, body, face, index, own->sides[index].twin, here, po_hub_of(o, body, face, here));
        if (index == leaving)
            return true;
    }
    return false;
}

/* A way from a point of the overlap, over a face of one body, to the vertex that a side leaves. */
typedef struct po_lead {
    int32_t body, face, side;
    po_vec point; /* In the frame. */
} po_lead;

/* Adds what a lead comes to: its vertex, or the loop where it leaves the other body. */
PO_INLINE bool po_follow_lead(po_outline *o, const po_pairs *pair, const po_party parties[2], po_lead lead)
{
    const po_party party = PO_EITHER(parties, lead.body), *own = &party;
    const po_shape_ref other = lead.body ? pair->a[0] : pair->b[0];
    const po_vec vertex = po_rows_of(own->vertices[own->sides[lead.side].from]).v,
                 placed = po_place(&own->to_other, vertex);
    const double height = po_height_above(other, po_lane_of(placed, 0));
    if (fabs(height) <= own->tolerance || !po_has_room(o))
        return false;
    if (height < 0)
        return po_add_body_vertex(o, own, lead.body, lead.side, po_choose(lead.body, vertex, placed));
    const po_vec start = po_choose(lead.body, po_place(&own->to_other, lead.point), lead.point);
    const int32_t face =
        po_farthest_dual_point(other, po_lane_of(start, 0), po_lane_of(placed, 0), own->tolerance);
    return po_follow_loop(o, parties, lead.body ? face : lead.face, lead.body ? lead.face : face);
}

/* Toward the farther end of a face's first side, which is the likelier to be outside the other body. */
PO_INLINE po_lead po_lead_over(const po_party *own, int32_t body, int32_t face, po_vec point, po_vec in_own)
{
    const int32_t first = own->first_sides[face];
    const po_vec from = po_sub(po_rows_of(own->vertices[own->sides[first].from]).v, in_own),
                 to = po_sub(po_rows_of(own->vertices[own->sides[first].to]).v, in_own);
    const po_lead lead = {body, face, first + (po_dot(to, to) > po_dot(from, from)), point};
    return lead;
}

/* To A's lowest vertex. */
PO_INLINE po_lead po_lead_into_wall(const po_pairs *pair, const po_party *a)
{
    const int32_t lowest = po_farthest_vertex(pair->a[0], po_lane_of(po_negate(a->to_other.turn.z), 0));
    const int32_t face = PO_SHAPE_ARRAY(po_facet, pair->a[0], pair->a[0]->dual)[lowest].corner[0];
    po_lead lead = {PO_FROM_A, face, a->first_sides[face], a->to_other.offset};
    while (a->sides[lead.side].from != lowest)
        ++lead.side;
    return lead;
}

/* From the interior point to a vertex of A; or, where that way leaves B, on over B's face. */
PO_INLINE po_lead po_first_lead(const po_pairs *pair, const po_party parties[2], po_row interior)
{
    const po_party *a = &parties[PO_FROM_A], *b = &parties[PO_FROM_B];
    if (PO_UNLIKELY(pair->wall))
        return po_lead_into_wall(pair, a);
    const po_vec point = po_rows_of(interior).v;
    const po_lead lead = po_lead_over(a, PO_FROM_A, 0, point, po_place(&b->to_other, point));
    const po_vec vertex = po_place(&a->to_other, po_rows_of(a->vertices[a->sides[lead.side].from]).v);
    const int32_t face = po_farthest_dual_point(pair->b[0], interior, po_lane_of(vertex, 0), a->tolerance);
    const double above = po_height(po_rows_of(b->planes[face]), vertex),
                 below = po_max(-po_height(po_rows_of(b->planes[face]), point), 0);
    if (above <= a->tolerance)
        return lead;
    const po_vec on_face = po_between(point, vertex, below / (below + above));
    return po_lead_over(b, PO_FROM_B, face, on_face, on_face);
}

PO_INLINE po_lead po_lead_along(const po_outline *o, const po_party parties[2], po_stub stub)
{
    const int32_t body = po_plane_body(stub.plane), back = PO_EITHER(parties, body).sides[stub.side].twin;
    const po_lead lead = {body, po_plane_face(stub.plane), back, po_rows_of(o->points[stub.start]).v};
    return lead;
}

/* Follows leads until every stub has met another. */
PO_INLINE bool po_explore(po_outline *o, const po_pairs *pair, po_row interior)
{
    const double tolerance = po_tolerance(&pair->frame);
    const po_party parties[2] = {
        po_party_of(pair->a[0], pair->frame.a_to_b, tolerance),
        po_party_of(pair->b[0], po_b_to_a(&pair->frame), tolerance / pair->frame.ratio)};
    po_lead lead = po_first_lead(pair, parties, interior);
    for (int32_t open = -1; po_follow_lead(o, pair, parties, lead);) {
        if (open >= 0 && o->stubs[open].partner == open)
            break;
        do {
            if (++open == o->stub_count)
                return true;
        } while (o->stubs[open].partner != open);
        lead = po_lead_along(o, parties, o->stubs[open]);
    }
    return false;
}

/* False if the pair is not in general position, or with o->is_full. */
PO_INLINE bool po_find_outline(po_outline *o, const po_pairs *pair, po_row interior)
{
    const bool explored = po_most(pair->a[0]->side_count, pair->b[0]->side_count) <= PO_MOST_OUTLINED_SIDES &&
                          po_explore(o, pair, interior);
    return po_join_stubs(o) & explored; /* Also after a failure, so that a GPU's work-items fall into step. */
}

#endif
#endif
