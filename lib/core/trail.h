/* Follows one loop of the curve where the two bodies' surfaces meet, from crossing to crossing. A step reads
 * only the two faces that it is on, and those round them. One pair at a time. */
#ifndef PO_CORE_TRAIL_H
#define PO_CORE_TRAIL_H

#include "outline.h"

#if PO_LANES == 1

/* Sides are tested in runs, with a bit for each. A step reads all the sides of its two faces, so the curve is
 * not followed over one with too many. */
enum { PO_SIDES_A_RUN = 56, PO_MOST_FACE_SIDES = 256 };

/* A body, and how to see it from the other. */
typedef struct po_party {
    PO_GLOBAL const po_row *vertices, *planes;
    PO_GLOBAL const po_side *sides;
    PO_GLOBAL const int32_t *first_sides;
    po_placement to_other;
    double tolerance; /* In the other's coordinates. */
} po_party;

PO_INLINE po_party po_party_of(po_shape_ref shape, po_placement to_other, double tolerance)
{
    const po_party party = {po_vertices_of(shape),
                            po_planes_of(shape),
                            po_sides_of(shape),
                            po_first_sides_of(shape),
                            to_other,
                            tolerance};
    return party;
}

/* A bit for each of a face's sides: whether the row that it names, times `probe`, is above `level`. */
PO_INLINE uint64_t po_sides_above(PO_GLOBAL const po_row *rows, PO_GLOBAL const po_side *sides, int32_t count,
                                  bool of_planes, po_row probe, double level)
{
    uint64_t bits = 0;
    po_index start = 0;
    do {
        PO_GLOBAL const po_row *from[PO_WIDE];
        PO_EACH_WIDE (i)
            from[i] = &rows[(uint32_t)(of_planes ? sides[start + i].neighbour : sides[start + i].from)];
        const po_block block = po_gather_block(from);
        const po_wide heights = of_planes ? po_block_heights(block, probe) : po_block_dot(block, probe);
        bits |= (uint64_t)po_wide_bits(heights > level) << start;
    } while ((start += PO_WIDE) < count);
    return bits & (((uint64_t)1 << count) - 1);
}

/* Of a run of sides, the first that goes down through a plane, or with `rising` up; else -1. `above` has a
 * bit for each one's start, and `end_above` tells of the last one's end. */
PO_INLINE int32_t po_first_through(uint64_t above, uint64_t end_above, int32_t count, bool rising)
{
    const uint64_t next = above >> 1 | end_above << (count - 1),
                   through = (above ^ next) & (rising ? next : above);
    return through ? PO_LOWEST_BIT(through) : -1;
}

PO_APART int32_t po_first_through_of_many(PO_GLOBAL const po_row *vertices, PO_GLOBAL const po_side *sides,
                                          int32_t count, double x, double y, double z, double w, bool rising)
{
    const po_row normal = {x, y, z, 0};
    for (int32_t start = 0; start < count; start += PO_SIDES_A_RUN) {
        const int32_t run = po_least(count - start, PO_SIDES_A_RUN);
        const uint64_t above = po_sides_above(vertices, sides + start, run, false, normal, w);
        const uint64_t end_above =
            po_sides_above(vertices, sides + (start + run) % count, 1, false, normal, w);
        const int32_t found = po_first_through(above, end_above, run, rising);
        if (found >= 0)
            return start + found;
    }
    return -1;
}

/* Likewise, of all a face's sides. */
PO_INLINE int32_t po_side_through(PO_GLOBAL const po_row *vertices, PO_GLOBAL const po_side *sides,
                                  int32_t count, po_rows plane, bool rising)
{
    if (PO_UNLIKELY(count > PO_SIDES_A_RUN))
        return count > PO_MOST_FACE_SIDES ? -1
                                          : po_first_through_of_many(vertices, sides, count, plane.v.x,
                                                                     plane.v.y, plane.v.z, plane.w, rising);
    const uint64_t above = po_sides_above(vertices, sides, count, false, po_lane_of(plane.v, 0), plane.w);
    return po_first_through(above, above & 1, count, rising);
}

PO_APART bool po_is_off_long_face(PO_GLOBAL const po_row *planes, PO_GLOBAL const po_side *sides,
                                  int32_t count, double x, double y, double z, double tolerance)
{
    const po_row point = {x, y, z, 0};
    bool off = count > PO_MOST_FACE_SIDES;
    for (int32_t start = 0; start < count && !off; start += PO_SIDES_A_RUN)
        off = po_sides_above(planes, sides + start, po_least(count - start, PO_SIDES_A_RUN), true, point,
                             -tolerance);
    return off;
}

/* Whether a point is within the tolerance of the planes round a face, or beyond. */
PO_INLINE bool po_is_off_face(const po_party *party, int32_t face, po_vec point, double tolerance)
{
    const int32_t first = party->first_sides[face], count = party->first_sides[face + 1] - first;
    if (PO_UNLIKELY(count > PO_SIDES_A_RUN))
        return po_is_off_long_face(party->planes, party->sides + first, count, point.x, point.y, point.z,
                                   tolerance);
    return po_sides_above(party->planes, party->sides + first, count, true, po_lane_of(point, 0), -tolerance);
}

/* Where the curve is: on a face of each body. It runs with A's part of the overlap's surface on its left. */
typedef struct po_trail {
    int32_t faces[2], hubs[2];
    int32_t first_faces[2], first_vertex;
    bool is_closed;
} po_trail;

/* The side of a body's face over which the curve clearly leaves, with the crossing in the frame; else -1. A
 * side of A then runs into B, and a side of B out of A. */
PO_INLINE int32_t po_way_on(const po_party parties[2], const int32_t faces[2], int32_t body, po_vec *point)
{
    const po_party *own = &parties[body], *other = &parties[!body];
    const int32_t first = own->first_sides[faces[body]], count = own->first_sides[faces[body] + 1] - first;
    const po_rows plane = po_pull_back(&own->to_other, po_rows_of(other->planes[faces[!body]]));
    const int32_t side = first + po_side_through(own->vertices, own->sides + first, count, plane, body);
    if (side < first)
        return -1;
    const po_vec from = po_rows_of(own->vertices[own->sides[side].from]).v,
                 to = po_rows_of(own->vertices[own->sides[side].to]).v;
    const double start = fabs(po_height(plane, from)), end = fabs(po_height(plane, to));
    const po_vec on_edge = po_between(from, to, start / (start + end + PO_TINY)),
                 on_face = po_place(&own->to_other, on_edge);
    if (po_min(start, end) <= own->tolerance || po_is_off_face(other, faces[!body], on_face, own->tolerance))
        return -1;
    *point = po_choose(body, on_edge, on_face);
    return side;
}

/* Moves on over an edge of this body, if that comes next. */
PO_INLINE bool po_advance(po_outline *o, const po_party parties[2], po_trail *t, int32_t body)
{
    po_vec point;
    const int32_t index = t->is_closed ? -1 : po_way_on(parties, t->faces, body, &point);
    if (index < 0 || !po_has_room(o))
        return false;
    const po_side side = parties[body].sides[index];
    const po_landmark landmark = {body, index, t->faces[!body], t->first_vertex};
    const int32_t here = po_add_vertex(o, point, landmark), hub = po_hub_of(o, body, side.neighbour, here);
    if (body == PO_FROM_A)
        po_add_stub(o, body, t->faces[body], index, side.twin, here, t->hubs[body]);
    else
        po_add_stub(o, body, side.neighbour, side.twin, index, here, hub);
    t->faces[body] = side.neighbour;
    t->hubs[body] = hub;
    t->is_closed = (t->faces[0] == t->first_faces[0]) & (t->faces[1] == t->first_faces[1]);
    const int32_t there = t->is_closed ? t->first_vertex : here + 1;
    po_add_edge(o, po_plane_name(t->faces[PO_FROM_A], PO_FROM_A), t->hubs[PO_FROM_A], here, there);
    po_add_edge(o, po_plane_name(t->faces[PO_FROM_B], PO_FROM_B), t->hubs[PO_FROM_B], there, here);
    return true;
}

/* Adds the loop that runs over these two faces. */
PO_INLINE bool po_follow_loop(po_outline *o, const po_party parties[2], int32_t of_a, int32_t of_b)
{
    const int32_t first = o->vertex_count;
    const int32_t hub_a = po_hub_of(o, PO_FROM_A, of_a, first), hub_b = po_hub_of(o, PO_FROM_B, of_b, first);
    po_trail t = {{of_a, of_b}, {hub_a, hub_b}, {of_a, of_b}, first, false};
    for (int32_t before = -1; !t.is_closed && before < o->vertex_count;) {
        before = o->vertex_count;
        po_advance(o, parties, &t, PO_FROM_A);
        po_advance(o, parties, &t, PO_FROM_B);
    }
    return t.is_closed;
}

#endif
#endif
