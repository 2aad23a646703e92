/* What validating a cached surface and a cached curve share: the overlap's vertices, recomputed from their
 * feature ids, and checked against both bodies.
 *
 * Each vertex is on its own body, and is checked against one face of the other. A crossing's edge must pass
 * through that face's plane, and a body's vertex must be under it. Either must lie within the sides of the
 * pyramid from the other's centre to the face (po_shape.borders), and is then in that body. Nearly all do so
 * by far more than the rounding of single precision. For the rest, a scan of the body decides. */
#ifndef PO_CORE_CACHE_VERTICES_H
#define PO_CORE_CACHE_VERTICES_H

#include "core/cache/format.h"
#include "core/math/fours.h"

typedef struct po_validation {
    po_transform b_to_a;
    po_real tolerance_in_a;
    int good;   /* Bits: the lanes that have not failed. */
    int flush;  /* Bits: a vertex lies on a plane that is not its own. */
    int coarse; /* Bits: one body is so small that the tolerance is more than its borders allow. */
} po_validation;

/* The lanes whose checksums hold start as good; or all, if the caches are `trusted`. An offset that would
 * overflow a float is shortened: B is still far outside A. */
PO_INLINE void po_begin_validation(po_validation *validation, const po_job *const jobs[PO_LANES],
                                   const po_frame *frame, bool trusted)
{
    const po_vec far = po_vec_splat(PO_LARGE, PO_LARGE, PO_LARGE);
    const po_real tolerance = po_tolerance(frame);
    int good = PO_ALL_LANES;
    if (!trusted) {
        PO_EACH_LANE (i)
            good ^=
                (po_cache_of(jobs[i])->checksum != po_checksum(po_cache_of(jobs[i]), jobs[i]->a, jobs[i]->b))
                << i;
    }
    validation->b_to_a = po_b_to_a(frame);
    validation->b_to_a.offset = po_max_vec(po_min_vec(validation->b_to_a.offset, far), po_negate(far));
    validation->tolerance_in_a = tolerance / frame->ratio;
    validation->good = good;
    validation->flush = 0;
    validation->coarse = po_bits(po_max(tolerance, validation->tolerance_in_a) > PO_SINGLE_ERROR);
}

/* Each operation on a vertex waits for the one before it. So a CPU takes a run of vertices through one short
 * loop after another, which hides that latency. A GPU has no room for a run, and other work to do. */
enum { PO_VERTEX_RUN = PO_WIDE > 1 ? 8 : 1 };

/* Of the next run, with so many vertices left. A GPU's compiler must see the constant, to keep a run in
 * registers. */
PO_INLINE int32_t po_run_length(int32_t left)
{
    return PO_VERTEX_RUN > 1 ? po_min_int(left, PO_VERTEX_RUN) : 1;
}

/* Some vertices of each lane's overlap, which are all crossings or all not. */
typedef struct po_vertex_run {
    po_vec points[PO_VERTEX_RUN]; /* In the other body's coordinates, as are the next. */
    /* How far a vertex is under its face; or po_end_clearance of a crossing. */
    po_real clearances[PO_VERTEX_RUN];
    /* The rows of an edge's ends, or of a vertex, and of the face: in bytes from the first. */
    uint32_t ends[2][PO_LANES][PO_VERTEX_RUN], face[PO_LANES][PO_VERTEX_RUN];
} po_vertex_run;

/* Any indices are safe, as they are clamped. */
PO_INLINE void po_set_rows(po_vertex_run *run, po_index lane, po_index k, po_shape_ref own, uint32_t from,
                           uint32_t to, po_shape_ref other, uint32_t face)
{
    run->ends[0][lane][k] = po_min_unsigned(from, (uint32_t)own->vertices.count) * (uint32_t)sizeof(po_row);
    run->ends[1][lane][k] = po_min_unsigned(to, (uint32_t)own->vertices.count) * (uint32_t)sizeof(po_row);
    run->face[lane][k] = po_min_unsigned(face, (uint32_t)other->last_face) * (uint32_t)sizeof(po_row);
}

PO_INLINE PO_GLOBAL const po_half_edge *po_clamped_half_edge(po_shape_ref shape, uint32_t index)
{
    return po_half_edges_of(shape) + po_min_unsigned(index, (uint32_t)shape->half_edge_count - 1);
}

/* In each lane, the body whose edges and vertices are checked, and the faces of the other. */
typedef struct po_opponents {
    const po_shape_ref *own, *other;
    PO_GLOBAL const po_row *planes[PO_LANES];
    PO_GLOBAL const po_border *borders[PO_LANES];
    int32_t border_blocks; /* The most of any lane. */
    bool has_short_ids;    /* In all lanes. */
} po_opponents;

PO_INLINE void po_oppose(po_opponents *o, const po_shape_ref own[PO_LANES],
                         const po_shape_ref other[PO_LANES])
{
    int32_t blocks = 0, counts = 0;
    PO_EACH_LANE (i) {
        o->planes[i] = po_planes_of(other[i]);
        o->borders[i] = po_borders_of(other[i]);
        blocks = po_max_int(blocks, other[i]->border_blocks);
        counts |= own[i]->vertices.count;
    }
    o->own = own;
    o->other = other;
    o->border_blocks = blocks;
    o->has_short_ids = counts <= PO_MAX_SHORT_ID;
}

PO_NOINLINE void po_resolve_each_id(const po_opponents *o, PO_GLOBAL const uint32_t *const ids[PO_LANES],
                                    int32_t count, const int32_t *counts, bool of_crossings,
                                    po_vertex_run *run)
{
    for (po_index i = 0; i < PO_LANES; ++i) {
        for (int32_t k = 0; k < count; ++k) {
            const uint32_t id = ids[i][counts ? po_max_int(po_min_int(k, counts[i] - 1), 0) : k];
            uint32_t from = po_id_own(id), to = from / (PO_MAX_SHORT_ID + 1);
            if (po_has_short_ids(o->own[i])) {
                from &= PO_MAX_SHORT_ID;
            } else if (of_crossings) {
                PO_GLOBAL const po_half_edge *edge = po_clamped_half_edge(o->own[i], from);
                from = (uint32_t)edge->from;
                to = (uint32_t)edge->to;
            }
            po_set_rows(run, i, k, o->own[i], from, to, o->other[i], po_id_face(id));
        }
    }
}

/* From each lane's feature ids to their rows. A whole run of ids must be readable. `counts` is null if all
 * lanes have `count`; else one that has fewer repeats its last. */
PO_INLINE void po_resolve_ids(const po_opponents *o, PO_GLOBAL const uint32_t *const ids[PO_LANES],
                              int32_t count, const int32_t *counts, bool of_crossings, po_vertex_run *run)
{
#if defined(PO_X86) && PO_WIDE >= 4
    if (!PO_UNLIKELY(!o->has_short_ids)) {
        /* As po_set_rows, for a lane's whole run at once. A row has 2^5 bytes. */
        const __m256i row = _mm256_set1_epi32(PO_MAX_SHORT_ID << 5);
        PO_EACH_LANE (i) {
            __m256i all = _mm256_loadu_si256((const __m256i *)ids[i]);
            if (PO_UNLIKELY(counts))
                all = _mm256_permutevar8x32_epi32(all,
                                                  _mm256_min_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                                                   _mm256_set1_epi32(counts[i] - 1)));
            const __m256i ends = _mm256_min_epu8(all, _mm256_set1_epi8((char)o->own[i]->vertices.count)),
                          faces = _mm256_min_epu32(_mm256_srli_epi32(all, PO_ID_OWN_BITS),
                                                   _mm256_set1_epi32(o->other[i]->last_face));
            _mm256_storeu_si256((__m256i *)run->ends[0][i], _mm256_slli_epi32(ends, 5) & row);
            if (of_crossings)
                _mm256_storeu_si256((__m256i *)run->ends[1][i], _mm256_srli_epi32(ends, 8 - 5) & row);
            _mm256_storeu_si256((__m256i *)run->face[i], _mm256_slli_epi32(faces, 5));
        }
        return;
    }
#endif
    po_resolve_each_id(o, ids, count, counts, of_crossings, run);
}

PO_INLINE po_vec po_gather_ends(const po_opponents *o, const po_vertex_run *run, po_index k, int end)
{
    PO_GLOBAL const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = PO_SHAPE_ARRAY(po_row, po_vertices_of(o->own[i]), run->ends[end][i][k]);
    return po_gather_rows(from).v;
}

PO_INLINE po_rows po_gather_faces(const po_opponents *o, const po_vertex_run *run, po_index k)
{
    PO_GLOBAL const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = PO_SHAPE_ARRAY(po_row, o->planes[i], run->face[i][k]);
    return po_gather_rows(from);
}

/* In each lane, where an edge of one body meets a face of the other. */
typedef struct po_crossing {
    po_vec point;
    po_real start, end; /* The heights of its ends above the face, in the other's lengths. */
} po_crossing;

/* The point is |start| / (|start| + |end|) along the edge. */
PO_INLINE po_crossing po_find_crossing(po_vec from, po_vec to, po_rows plane)
{
    const po_real start = po_height(plane, from), end = po_height(plane, to);
    const po_crossing c = {po_lerp(from, to, po_abs(start) / (po_abs(start) + po_abs(end) + PO_TINY)), start,
                           end};
    return c;
}

/* The lesser distance of the edge's ends from the plane; negative if it does not cross. */
PO_INLINE po_real po_end_clearance(const po_crossing *c)
{
    return po_min(-po_min(c->start, c->end), po_max(c->start, c->end));
}

/* Each is negative if the point is clearly inside that side. */
PO_INLINE po_four_bits po_border_signs(PO_GLOBAL const po_border *border, float x, float y, float z)
{
    const po_four partial = po_four_fma(po_four_load(border->x), x, po_four_load(border->w));
    return po_four_bits_of(
        po_four_fma(po_four_load(border->z), z, po_four_fma(po_four_load(border->y), y, partial)));
}

/* From a block of a face's border to one that is `count` later, or the shape's last. */
PO_INLINE PO_GLOBAL const po_border *po_later_block(po_shape_ref shape, PO_GLOBAL const po_border *first,
                                                    int32_t count)
{
    return first + (po_index)po_min_int(count, shape->border_blocks - 1) * (shape->last_face + 1);
}

PO_INLINE void po_test_borders(po_four_bits signs[PO_LANES],
                               PO_GLOBAL const po_border *const borders[PO_LANES], po_vec point)
{
    const po_single x = po_single_of(point.x), y = po_single_of(point.y), z = po_single_of(point.z);
    PO_EACH_LANE (i)
        signs[i] &= po_border_signs(borders[i], PO_LANE(x, i), PO_LANE(y, i), PO_LANE(z, i));
}

/* The lanes whose signs are all negative, as mostly all are. */
PO_INLINE int po_passed_lanes(const po_four_bits signs[PO_LANES])
{
    po_four_bits common = PO_FOUR_SIGNS;
    PO_EACH_LANE (i)
        common &= signs[i];
    if (!PO_UNLIKELY(!po_four_all_negative(common)))
        return PO_ALL_LANES;
    int passed = 0;
    PO_EACH_LANE (i)
        passed |= (int)po_four_all_negative(signs[i]) << i;
    return passed;
}

/* The lanes in which a point is clearly within a face's border, which has at most so many blocks. */
PO_INLINE int po_point_within_borders(po_vec point, const po_shape_ref shapes[PO_LANES],
                                      PO_GLOBAL const po_border *const borders[PO_LANES], int32_t blocks)
{
    po_four_bits signs[PO_LANES];
    PO_EACH_LANE (i)
        signs[i] = PO_FOUR_SIGNS;
    po_test_borders(signs, borders, point);
    for (int32_t block = 1; PO_UNLIKELY(block < blocks); ++block) {
        PO_GLOBAL const po_border *later[PO_LANES];
        PO_EACH_LANE (i)
            later[i] = po_later_block(shapes[i], borders[i], block);
        po_test_borders(signs, later, point);
    }
    return po_passed_lanes(signs);
}

/* One block of the border of a run's face, given that of the first face. */
PO_INLINE PO_GLOBAL const po_border *po_border_in_run(PO_GLOBAL const po_border *first,
                                                      const po_vertex_run *run, po_index lane, po_index k)
{
    return PO_SHAPE_ARRAY(po_border, first, sizeof(po_border) / sizeof(po_row) * (size_t)run->face[lane][k]);
}

PO_INLINE void po_test_run(po_four_bits signs[PO_LANES], const po_vertex_run *run, int32_t count,
                           PO_GLOBAL const po_border *const firsts[PO_LANES])
{
    for (po_index k = 0; k < count; ++k) {
        PO_GLOBAL const po_border *borders[PO_LANES];
        PO_EACH_LANE (i)
            borders[i] = po_border_in_run(firsts[i], run, i, k);
        po_test_borders(signs, borders, run->points[k]);
    }
}

/* The lanes in which the first `count` vertices of a run are all clearly within their faces' borders. */
PO_INLINE int po_run_within_borders(const po_vertex_run *run, int32_t count, const po_opponents *o)
{
    po_four_bits signs[PO_LANES];
    PO_EACH_LANE (i)
        signs[i] = PO_FOUR_SIGNS;
    po_test_run(signs, run, count, o->borders);
    for (int32_t block = 1; PO_UNLIKELY(block < o->border_blocks); ++block) {
        PO_GLOBAL const po_border *later[PO_LANES];
        PO_EACH_LANE (i)
            later[i] = po_later_block(o->other[i], o->borders[i], block);
        po_test_run(signs, run, count, later);
    }
    return po_passed_lanes(signs);
}

/* As po_point_within_borders, for one pair. */
PO_INLINE bool po_is_within_border(po_shape_ref shape, PO_GLOBAL const po_border *border, po_row point)
{
    po_four_bits signs = PO_FOUR_SIGNS;
    for (int32_t block = 0; block < shape->border_blocks; ++block)
        signs &= po_border_signs(po_later_block(shape, border, block), (float)point.x, (float)point.y,
                                 (float)point.z);
    return po_four_all_negative(signs);
}

/* Settles a vertex of a lane that is not clearly right. The lane fails if the point is outside the other
 * body, and is flush if it is on a plane that did not make it. Returns whether that took a scan. */
PO_INLINE bool po_examine_vertex(po_validation *validation, po_index lane, po_shape_ref other,
                                 PO_GLOBAL const po_border *border, po_row point, double clearance,
                                 double tolerance, bool is_crossing)
{
    if (is_crossing) {
        validation->good &= ~((clearance < -0.5 * tolerance) << lane);
        validation->flush |= (clearance <= tolerance) << lane;
    }
    if (!(validation->good >> lane & 1) ||
        ((is_crossing || clearance > tolerance) && !(validation->coarse >> lane & 1) &&
         po_is_within_border(other, border, point)))
        return false;
    const int32_t planes_met = po_classify(other, point, tolerance);
    validation->good &= ~((planes_met == PO_OUTSIDE) << lane);
    validation->flush |= (planes_met > is_crossing) << lane;
    return true;
}

#endif
