/* Step 0: the check of a cached surface. In a time-stepping run nearly every contact ends here.
 *
 * If each vertex is still on its planes and inside both bodies, the cached surface lies on the overlap's. It
 * is closed, so it wraps the overlap a whole number of times, and never twice, as it names no edge twice. A
 * clearly positive volume then proves that it is the overlap's surface. The cost follows the overlap alone.
 */
#ifndef PO_CORE_RECALL_H
#define PO_CORE_RECALL_H

#include "crossing.h"
#include "features.h"

typedef struct po_recall {
    po_check check;
    po_cache_header header[PO_LANES];
    /* Each lane's; the last is for lanes that have run out. Apart, so that the rest can be in a GPU's
     * registers. */
    po_row (*vertices)[1 << PO_CORNER_BITS];
} po_recall;

PO_INLINE void po_keep_vertex(po_recall *recall, po_sums *sums, const int32_t index[PO_LANES], po_vec vertex,
                              po_mask counts)
{
    const po_vec snapped = po_snap(vertex, po_splat(1));
    sums->low = po_choose(counts, po_lowest(sums->low, snapped), sums->low);
    sums->high = po_choose(counts, po_highest(sums->high, snapped), sums->high);
    po_row *to[PO_LANES];
    PO_EACH_LANE (i)
        to[i] = &recall->vertices[i][index[i]];
    PO_STORE_POINTS(to, snapped);
}

/* A lane that has run out computes nonsense, into slots that its other vertices then take. */
PO_INLINE void po_recall_crossings(po_recall *recall, const po_frame *frame, po_sums *sums)
{
    int32_t counts[PO_LANES], most = 0;
    PO_EACH_LANE (i) {
        counts[i] = recall->header[i].crossing_count;
        most = po_most(most, counts[i]);
    }
    const po_real count = po_real_of(counts);
    for (int32_t k = 0; k < most; ++k) {
        const po_mask wanted = (double)k < count;
        int32_t names[PO_LANES], index[PO_LANES];
        PO_EACH_LANE (i) {
            names[i] = (int32_t)recall->check.memory[i]->body.names[k];
            index[i] = k;
        }
        const po_view view = po_view_of(&recall->check, frame, names);
        const po_vec point = po_check_crossing(&recall->check, &view, po_end_of_side(&view, false),
                                               po_end_of_side(&view, true), po_bits(wanted));
        po_keep_vertex(recall, sums, index, point, wanted);
    }
}

PO_INLINE void po_recall_body_vertices(po_recall *recall, const po_frame *frame, po_sums *sums)
{
    enum { SPARE = (1 << PO_CORNER_BITS) - 1 };
    int32_t counts[PO_LANES], most = 0;
    PO_EACH_LANE (i) {
        counts[i] = recall->header[i].vertex_count - recall->header[i].crossing_count;
        most = po_most(most, counts[i]);
    }
    const po_real count = po_real_of(counts);
    for (int32_t k = 0; k < most; ++k) {
        const po_mask wanted = (double)k < count;
        int32_t names[PO_LANES], index[PO_LANES];
        PO_EACH_LANE (i) {
            index[i] = (recall->header[i].crossing_count + k) | (SPARE & -(k >= counts[i]));
            index[i] &= SPARE;
            names[i] = (int32_t)recall->check.memory[i]->body.names[index[i]];
        }
        const po_view view = po_view_of(&recall->check, frame, names);
        const po_vec own = po_end_of_side(&view, false), placed = po_place(&view.to_other, own);
        po_keep_vertex(recall, sums, index, po_choose(view.from_b, own, placed), wanted);
        po_check_inside(&recall->check, view.other, placed, view.tolerance, po_bits(wanted));
    }
}

PO_INLINE po_vec po_recalled_corner(const po_recall *recall, const uint32_t packed[PO_LANES], int corner)
{
    const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = &recall->vertices[i][(packed[i] >> (PO_CORNER_BITS * corner)) % (1U << PO_CORNER_BITS)];
    return PO_LOAD_POINTS(from);
}

/* A lane that has run out adds the triangle (0, 0, 0), which is nothing. */
PO_INLINE void po_recall_triangles(const po_recall *recall, const po_pairs *pairs, po_sums *sums)
{
    PO_GLOBAL const uint16_t *triangles[PO_LANES];
    uint32_t packed[PO_LANES];
    int32_t counts[PO_LANES], weighted[PO_LANES], signs[PO_LANES], most = 0;
    const int flush = recall->check.flush & recall->check.good;
    PO_EACH_LANE (i) {
        const po_cache_header *header = &recall->header[i];
        triangles[i] = recall->check.memory[i]->body.halves + 2 * header->vertex_count;
        counts[i] = flush >> i & 1 ? header->triangle_count : header->needed_count;
        weighted[i] = header->weighted_count;
        packed[i] = header->apex / 2;
        signs[i] = header->apex % 2 * 2 - 1;
        most = po_most(most, counts[i]);
    }
    sums->apex = po_recalled_corner(recall, packed, 0);
    const po_real full = po_real_of(signs);
    const po_real weighted_count = po_real_of(weighted);
    for (int32_t k = 0; k < most; ++k) {
        const po_mask has_weight = (double)k < weighted_count;
        PO_EACH_LANE (i)
            packed[i] = triangles[i][k] & (uint32_t)((k - counts[i]) >> 31);
        const po_triangle triangle =
            po_triangle_of(sums->apex, po_recalled_corner(recall, packed, 0),
                           po_recalled_corner(recall, packed, 1), po_recalled_corner(recall, packed, 2));
        po_real weight = po_keep(has_weight, full);
        if (PO_UNLIKELY(flush)) {
            const int from_b = po_bits((full > 0) ^ (has_weight));
            weight = po_select(po_is_shared(pairs, sums->apex, &triangle, flush, from_b), 0.5 * full, weight);
        }
        po_add_triangle(&sums->total, &triangle, weight);
    }
}

/* Returns the lanes whose cached surface is the overlap's, with their sums. */
PO_INLINE po_mask po_recall_surface(const po_job *const jobs[PO_LANES], const po_pairs *pairs, po_sums *sums)
{
    const po_cache_header broken = {PO_CACHE_EMPTY, 0, 1, 1, 0, 0, 0, 0};
    po_row vertices[PO_LANES][1 << PO_CORNER_BITS];
    po_recall recall;
    recall.vertices = vertices;
    po_begin_check(&recall.check, jobs, &pairs->frame);
    PO_EACH_LANE (i) {
        recall.header[i] = recall.check.memory[i]->head.header;
        if (PO_UNLIKELY(!(recall.check.good >> i & 1) || !po_is_in_bounds(&recall.header[i]))) {
            recall.header[i] = broken;
            recall.check.good &= ~(1 << i);
        }
    }
    po_recall_crossings(&recall, &pairs->frame, sums);
    po_recall_body_vertices(&recall, &pairs->frame, sums);
    po_recall_triangles(&recall, pairs, sums);
    return po_mask_of(recall.check.good) & po_is_surely_thick(sums, po_tolerance(&pairs->frame));
}

#endif
