/* Step 0: the check of a cached overlap. In a time-stepping run nearly every contact ends here.
 *
 * If each vertex is still on its planes and inside both bodies, the cached surface lies on the overlap's. It
 * is closed, so it wraps the overlap a whole number of times, and never twice, as it names no edge twice. A
 * clearly positive volume then proves that it is the overlap's surface. The cost follows the overlap alone.
 */
#ifndef PO_CORE_RECALL_H
#define PO_CORE_RECALL_H

#include "cache.h"
#include "features.h"
#include "support.h"

typedef struct po_recall {
    PO_GLOBAL const po_memory *memory[PO_LANES];
    po_cache_header header[PO_LANES];
    po_shape_ref shapes[PO_LANES][3]; /* A, B, A: a body, and after it the other. */
    po_placement b_to_a;
    po_real tolerance_in_a;
    po_index most_neighbours;
    int good;  /* Bits: the lanes that have not failed. */
    int flush; /* Bits: a vertex lies on a plane that is not its own. */
    po_row vertices[PO_LANES][1 << PO_CORNER_BITS];
} po_recall;

/* One vertex in each lane, and how to see it from the body that it must be inside. */
typedef struct po_view {
    po_shape_ref other[PO_LANES];
    PO_GLOBAL const double *from[PO_LANES], *to[PO_LANES]; /* The ends of its edge. */
    PO_GLOBAL const double *plane[PO_LANES];
    PO_GLOBAL const uint32_t *neighbours[PO_LANES];
    po_mask from_b;
    po_placement to_other;
    po_real tolerance;
} po_view;

PO_INLINE uint32_t po_within(uint32_t index, int32_t count)
{
    return index < (uint32_t)count ? index : 0;
}

PO_INLINE po_view po_view_of(const po_recall *recall, const po_frame *frame, const int32_t index[PO_LANES])
{
    po_view view;
    int32_t names[PO_LANES];
    PO_EACH_LANE (i) {
        const uint32_t name = recall->memory[i]->body.names[index[i]];
        const po_shape_ref own = recall->shapes[i][po_name_body(name)],
                           other = (recall->shapes[i] + 1)[po_name_body(name)];
        PO_GLOBAL const po_side *side = po_sides_of(own) + po_within(po_name_side(name), own->side_count);
        const uint32_t face = po_within(po_name_face(name), other->planes.count);
        view.other[i] = other;
        view.from[i] = (PO_GLOBAL const double *)(po_vertices_of(own) + side->from);
        view.to[i] = (PO_GLOBAL const double *)(po_vertices_of(own) + side->to);
        view.plane[i] = (PO_GLOBAL const double *)(po_planes_of(other) + face);
        view.neighbours[i] =
            PO_SHAPE_ARRAY(uint32_t, other, other->neighbours) + (po_index)face * PO_MOST_NEIGHBOURS;
        names[i] = (int32_t)name;
    }
    view.from_b = po_real_of(names) < 0;
    const po_placement *there = &frame->a_to_b, *back = &recall->b_to_a;
    view.to_other.turn.x = po_choose(view.from_b, back->turn.x, there->turn.x);
    view.to_other.turn.y = po_choose(view.from_b, back->turn.y, there->turn.y);
    view.to_other.turn.z = po_choose(view.from_b, back->turn.z, there->turn.z);
    view.to_other.offset = po_choose(view.from_b, back->offset, there->offset);
    view.tolerance = po_select(view.from_b, recall->tolerance_in_a, po_tolerance(frame));
    return view;
}

/* How far a point on a face's plane is above the highest of the planes round that face. */
PO_INLINE po_real po_height_round_face(const po_view *view, po_index count, po_vec point)
{
    po_real highest = po_splat(-0x1p200);
    po_index k = 0;
    do {
        PO_GLOBAL const double *planes[PO_LANES];
        PO_EACH_LANE (i)
            planes[i] = PO_SHAPE_ARRAY(double, view->other[i], view->neighbours[i][k]);
        highest = po_max(highest, po_height(po_gather_rows(planes, 0), point));
    } while (++k < count);
    return highest;
}

/* Settles by a scan whether the points of these lanes, each on `own` planes, are inside the other body. */
PO_INLINE void po_scan_lanes(po_recall *recall, const po_view *view, po_vec point, int lanes, int32_t own)
{
    PO_EACH_LANE_OF (i, lanes) {
        const int32_t standing =
            po_standing(view->other[i], po_lane_of(point, i), PO_LANE(view->tolerance, i));
        recall->good &= ~((standing == PO_OUTSIDE) << i);
        recall->flush |= (standing > own) << i;
    }
}

PO_INLINE void po_keep_vertex(po_recall *recall, po_sums *sums, const int32_t index[PO_LANES], po_vec vertex)
{
    const po_vec snapped = po_add_vertex(sums, vertex);
    po_row *to[PO_LANES];
    PO_EACH_LANE (i)
        to[i] = &recall->vertices[i][index[i]];
    PO_STORE_POINTS(to, snapped);
}

PO_INLINE void po_recall_crossing(po_recall *recall, const po_frame *frame, const int32_t index[PO_LANES],
                                  po_sums *sums)
{
    const po_view view = po_view_of(recall, frame, index);
    const po_vec from = po_gather_rows(view.from, 0).v, to = po_gather_rows(view.to, 0).v;
    const po_rows plane = po_pull_back(&view.to_other, po_gather_rows(view.plane, 0));
    const po_real start = po_height(plane, from), end = po_height(plane, to);
    const po_vec on_edge = po_between(from, to, po_abs(start) / (po_abs(start) + po_abs(end) + PO_TINY));
    const po_vec on_face = po_place(&view.to_other, on_edge);
    po_keep_vertex(recall, sums, index, po_choose(view.from_b, on_edge, on_face));

    const po_real shortfall =
        po_max(po_min(start, end), -po_max(start, end)); /* Negative if the edge crosses. */
    const po_real worst = po_max(shortfall, po_height_round_face(&view, recall->most_neighbours, on_face));
    const int doubtful = po_bits(worst >= -view.tolerance) & recall->good;
    if (PO_UNLIKELY(doubtful)) {
        recall->good &= ~po_bits(shortfall > 0.5 * view.tolerance);
        recall->flush |= po_bits(shortfall >= -view.tolerance);
        po_scan_lanes(recall, &view, on_face, doubtful & recall->good, 1);
    }
}

PO_INLINE void po_recall_body_vertex(po_recall *recall, const po_frame *frame, const int32_t index[PO_LANES],
                                     int lanes, po_sums *sums)
{
    const po_view view = po_view_of(recall, frame, index);
    const po_vec own = po_gather_rows(view.from, 0).v, placed = po_place(&view.to_other, own);
    po_keep_vertex(recall, sums, index, po_choose(view.from_b, own, placed));
    po_scan_lanes(recall, &view, placed, lanes & recall->good, 0);
}

/* A lane that has run out repeats its last vertex, so its box does not depend on the other lanes. */
PO_INLINE void po_recall_vertices(po_recall *recall, const po_frame *frame, po_sums *sums)
{
    int32_t index[PO_LANES], most_crossings = 0, most_others = 0;
    int with_others = 0;
    PO_EACH_LANE (i) {
        const po_cache_header *header = &recall->header[i];
        most_crossings = po_most(most_crossings, header->crossing_count);
        most_others = po_most(most_others, header->vertex_count - header->crossing_count);
        with_others |= (header->vertex_count > header->crossing_count) << i;
    }
    for (int32_t k = 0; k < most_others; ++k) {
        int lanes = 0;
        PO_EACH_LANE (i) {
            const int32_t wanted = recall->header[i].crossing_count + k;
            index[i] = po_least(wanted, recall->header[i].vertex_count - 1);
            lanes |= (index[i] == wanted) << i;
        }
        po_recall_body_vertex(recall, frame, index, lanes, sums);
    }
    sums->low = po_choose(po_mask_of(with_others), sums->low, po_no_sums().low);
    sums->high = po_choose(po_mask_of(with_others), sums->high, po_no_sums().high);
    for (int32_t k = 0; k < most_crossings; ++k) {
        PO_EACH_LANE (i)
            index[i] = po_least(k, recall->header[i].crossing_count - 1);
        po_recall_crossing(recall, frame, index, sums);
    }
}

PO_INLINE po_vec po_recalled_corner(const po_recall *recall, const int32_t packed[PO_LANES], int corner)
{
    const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] =
            &recall->vertices[i][(packed[i] >> (PO_CORNER_BITS * corner)) & ((1 << PO_CORNER_BITS) - 1)];
    return PO_LOAD_POINTS(from);
}

/* A lane that has run out adds the triangle (0, 0, 0), which is nothing. */
PO_INLINE void po_recall_triangles(const po_recall *recall, const po_pairs *pairs, po_sums *sums)
{
    PO_GLOBAL const uint16_t *triangles[PO_LANES];
    int32_t packed[PO_LANES], counts[PO_LANES], weighted[PO_LANES], most = 0;
    int apex_from_b = 0;
    PO_EACH_LANE (i) {
        const po_cache_header *header = &recall->header[i];
        triangles[i] = recall->memory[i]->body.triangles + 2 * header->vertex_count;
        counts[i] = recall->flush >> i & 1 ? header->triangle_count : header->needed_count;
        weighted[i] = header->weighted_count;
        packed[i] = header->apex;
        apex_from_b |= (header->apex_body & 1) << i;
        most = po_most(most, counts[i]);
    }
    sums->apex = po_recalled_corner(recall, packed, 0);
    const po_real full = po_select(po_mask_of(apex_from_b), po_splat(1), po_splat(-1)),
                  weighted_count = po_real_of(weighted);
    for (int32_t k = 0; k < most; ++k) {
        PO_EACH_LANE (i)
            packed[i] = triangles[i][k] & -(k < counts[i]);
        const po_triangle triangle =
            po_triangle_of(sums->apex, po_recalled_corner(recall, packed, 0),
                           po_recalled_corner(recall, packed, 1), po_recalled_corner(recall, packed, 2));
        const po_mask has_weight = (double)k < weighted_count;
        po_real weight = po_select(has_weight, full, po_splat(0));
        if (PO_UNLIKELY(recall->flush)) {
            const po_mask shared =
                po_is_shared(pairs, sums->apex, &triangle, recall->flush, apex_from_b ^ po_bits(has_weight));
            weight = po_select(shared, 0.5 * full, weight);
        }
        po_add_triangle(&sums->total, &triangle, weight);
    }
}

/* A lane whose seal is broken gets one crossing and no triangles. */
PO_INLINE void po_open_seals(po_recall *recall, const po_job *const jobs[PO_LANES])
{
    const po_cache_header broken = {PO_CACHE_EMPTY, 1, 1, 0, 0, 0, 0, 0};
    int32_t most_neighbours = 0;
    recall->good = recall->flush = 0;
    PO_EACH_LANE (i) {
        PO_GLOBAL const po_memory *memory = po_memory_of(jobs[i]);
        const po_cache_header header = memory->head.header;
        const bool sealed =
            (memory->seal == po_seal(memory, jobs[i]->a, jobs[i]->b)) & (header.crossing_count >= 1) &
            (header.crossing_count <= header.vertex_count) & (header.vertex_count <= PO_CACHE_VERTICES) &
            (header.needed_count <= header.triangle_count) & (header.triangle_count <= PO_CACHE_TRIANGLES);
        recall->memory[i] = memory;
        recall->header[i] = header;
        if (PO_UNLIKELY(!sealed))
            recall->header[i] = broken;
        recall->shapes[i][0] = recall->shapes[i][2] = jobs[i]->a;
        most_neighbours =
            po_most(most_neighbours, po_most(jobs[i]->a->most_neighbours, jobs[i]->b->most_neighbours));
        recall->shapes[i][1] = jobs[i]->b;
        recall->good |= sealed << i;
    }
    recall->most_neighbours = most_neighbours;
}

/* Returns the lanes whose cached overlap is the true one and has an area, with their features. */
PO_INLINE po_mask po_recall_overlap(const po_job *const jobs[PO_LANES], const po_pairs *pairs,
                                    po_features *features)
{
    const po_real tolerance = po_tolerance(&pairs->frame);
    po_recall recall;
    po_sums sums = po_no_sums();
    po_open_seals(&recall, jobs);
    recall.b_to_a = po_b_to_a(&pairs->frame);
    recall.tolerance_in_a = tolerance / pairs->frame.ratio;
    po_recall_vertices(&recall, &pairs->frame, &sums);
    recall.flush &= recall.good;
    po_recall_triangles(&recall, pairs, &sums);
    const po_mask thick = po_mask_of(recall.good) & po_is_surely_thick(&sums, tolerance);
    sums.total.centre = po_choose(thick, sums.total.centre, po_vec_splat(0, 0, 0));
    *features = po_features_of(&sums, tolerance);
    return thick & (features->area > 0);
}

#endif
