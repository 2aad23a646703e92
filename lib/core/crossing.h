/* What both checks of a cached overlap share: its vertices, recomputed from their names. */
#ifndef PO_CORE_CROSSING_H
#define PO_CORE_CROSSING_H

#include "cache.h"

typedef struct po_check {
    PO_GLOBAL const po_memory *memory[PO_LANES];
    po_shape_ref shapes[PO_LANES][3]; /* A, B, A: a body, and after it the other. */
    po_placement b_to_a;
    po_real tolerance_in_a;
    po_index most_neighbours;
    int good;  /* Bits: the lanes that have not failed. */
    int flush; /* Bits: a vertex lies on a plane that is not its own. */
} po_check;

/* The lanes whose seals hold start as good. */
PO_INLINE void po_begin_check(po_check *check, const po_job *const jobs[PO_LANES], const po_frame *frame)
{
    int32_t most_neighbours = 0;
    int good = 0;
    PO_EACH_LANE (i) {
        const po_shape_ref a = jobs[i]->a, b = jobs[i]->b;
        check->memory[i] = po_memory_of(jobs[i]);
        check->shapes[i][0] = check->shapes[i][2] = a;
        check->shapes[i][1] = b;
        most_neighbours = po_most(most_neighbours, po_most(a->most_neighbours, b->most_neighbours));
        good |= (check->memory[i]->seal == po_seal(check->memory[i], a, b)) << i;
    }
    check->b_to_a = po_b_to_a(frame);
    check->tolerance_in_a = po_tolerance(frame) / frame->ratio;
    check->most_neighbours = most_neighbours;
    check->good = good;
    check->flush = 0;
}

/* One named vertex in each lane, and how to see it from the body that it must be inside. */
typedef struct po_view {
    po_shape_ref own[PO_LANES], other[PO_LANES];
    PO_GLOBAL const po_side *side[PO_LANES];
    uint32_t face[PO_LANES];
    po_mask from_b;
    po_placement to_other;
    po_real tolerance;
} po_view;

PO_INLINE uint32_t po_within(uint32_t index, int32_t count)
{
    return index < (uint32_t)count ? index : (uint32_t)count - 1;
}

PO_INLINE po_view po_view_of(const po_check *check, const po_frame *frame, const int32_t names[PO_LANES])
{
    po_view view;
    PO_EACH_LANE (i) {
        const uint32_t name = (uint32_t)names[i];
        view.own[i] = PO_EITHER(check->shapes[i], po_name_body(name));
        view.other[i] = PO_EITHER(check->shapes[i] + 1, po_name_body(name));
        view.side[i] = po_sides_of(view.own[i]) + po_within(po_name_side(name), view.own[i]->side_count);
        view.face[i] = po_within(po_name_face(name), view.other[i]->planes.count);
    }
    view.from_b = po_real_of(names) < 0;
    const po_placement *there = &frame->a_to_b, *back = &check->b_to_a;
    view.to_other.turn.x = po_choose(view.from_b, back->turn.x, there->turn.x);
    view.to_other.turn.y = po_choose(view.from_b, back->turn.y, there->turn.y);
    view.to_other.turn.z = po_choose(view.from_b, back->turn.z, there->turn.z);
    view.to_other.offset = po_choose(view.from_b, back->offset, there->offset);
    view.tolerance = po_select(view.from_b, check->tolerance_in_a, po_tolerance(frame));
    return view;
}

PO_INLINE po_vec po_end_of_side(const po_view *view, bool far)
{
    PO_GLOBAL const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = po_vertices_of(view->own[i]) + (uint32_t)(far ? view->side[i]->to : view->side[i]->from);
    return po_gather_rows(from).v;
}

/* Entry 0 of a face's list is its own plane; the others are those round it. */
PO_INLINE po_rows po_listed_plane(const po_view *view, PO_GLOBAL const uint32_t *const lists[PO_LANES],
                                  po_index entry)
{
    PO_GLOBAL const po_row *planes[PO_LANES];
    PO_EACH_LANE (i)
        planes[i] = PO_SHAPE_ARRAY(po_row, view->other[i], lists[i][entry]);
    return po_gather_rows(planes);
}

/* Where each lane's edge meets its face; in the frame. Fails those of `lanes` where that is not a point of
 * both bodies. It is one if it is clearly within the edge, and inside the planes round the face; else a scan
 * decides. */
PO_INLINE po_vec po_check_crossing(po_check *check, const po_view *view, po_vec from, po_vec to, int lanes)
{
    PO_GLOBAL const uint32_t *lists[PO_LANES];
    PO_EACH_LANE (i)
        lists[i] = PO_SHAPE_ARRAY(uint32_t, view->other[i],
                                  view->other[i]->neighbours +
                                      view->face[i] * (uint32_t)(PO_NEIGHBOUR_LIST * sizeof(uint32_t)));
    const po_rows plane = po_pull_back(&view->to_other, po_listed_plane(view, lists, 0));
    const po_real start = po_height(plane, from), end = po_height(plane, to);
    const po_vec on_edge = po_between(from, to, po_abs(start) / (po_abs(start) + po_abs(end) + PO_TINY));
    const po_vec on_face = po_place(&view->to_other, on_edge);

    const po_real shortfall = po_max(po_min(start, end), -po_max(start, end)); /* Negative if it crosses. */
    po_real worst = shortfall;
    PO_UNROLL for (int k = 1; k <= 3; ++k) worst =
        po_max(worst, po_height(po_listed_plane(view, lists, k), on_face));
    for (po_index k = 4; k <= check->most_neighbours; ++k)
        worst = po_max(worst, po_height(po_listed_plane(view, lists, k), on_face));
    const int doubtful = po_bits(worst >= -view->tolerance) & lanes & check->good;
    if (PO_UNLIKELY(doubtful)) {
        check->good &= ~(doubtful & po_bits(shortfall > 0.5 * view->tolerance));
        check->flush |= doubtful & po_bits(shortfall >= -view->tolerance);
        PO_EACH_LANE_OF (i, doubtful & check->good) {
            const int32_t standing =
                po_standing(view->other[i], po_lane_of(on_face, i), PO_LANE(view->tolerance, i));
            check->good &= ~((standing == PO_OUTSIDE) << i);
            check->flush |= (standing > 1) << i;
        }
    }
    return po_choose(view->from_b, on_edge, on_face);
}

/* Fails those of `lanes` whose point, a vertex of one body in the other's coordinates, is outside that. */
PO_INLINE void po_check_inside(po_check *check, const po_shape_ref other[PO_LANES], po_vec point,
                               po_real tolerance, int lanes)
{
    PO_EACH_LANE_OF (i, lanes & check->good) {
        const double height = po_height_above(other[i], po_lane_of(point, i));
        check->good &= ~((height > PO_LANE(tolerance, i)) << i);
        check->flush |= (height >= -PO_LANE(tolerance, i)) << i;
    }
}

#endif
