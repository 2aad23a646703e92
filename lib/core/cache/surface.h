/* Step 0: validating a cached surface, which surface_store.h or guess.h wrote. In a time-stepping run nearly
 * every contact ends here. The cache has triangles, and a feature id for each of their vertices: a vertex of
 * one body, or a crossing, where an edge of one pierces a face of the other (format.h).
 *
 * 1. Recompute each vertex from its feature id, at the new poses, and check that it is in both bodies
 *    (vertices.h).
 * 2. Sum the integrals over the cached triangles (surface_sums.h).
 * 3. Accept if the volume is clearly positive.
 *
 * The proof: each triangle's vertices lie on one body's plane and inside both bodies, so by convexity the
 * cached surface lies on the overlap's. It was stored closed, and is unchanged: if a host has had it, the
 * checksum vouches for that. So it wraps the overlap a whole number of times, and never twice, as it has no
 * edge twice. A positive volume rules out zero: it is the overlap's surface. The cost follows the overlap
 * alone. */
#ifndef PO_CORE_CACHE_SURFACE_H
#define PO_CORE_CACHE_SURFACE_H

#include "core/cache/surface_sums.h"
#include "core/cache/vertices.h"
#include "core/overlap/duality.h"

typedef struct po_cached_surface {
    po_validation validation;
    PO_GLOBAL const po_cache_data *caches[PO_LANES];
    PO_GLOBAL const uint32_t *ids[PO_LANES]; /* Those of the present run. */
    int32_t counts[PO_LANES];                /* How many. */
    int32_t longest[PO_VERTEX_LISTS];
    int32_t count;             /* Of the points so far. */
    bool alike;                /* All lanes have the same header. */
    bool renews;               /* The caches will serve another step. */
    po_surface_points *points; /* Apart, so that the rest can be in a GPU's registers. */
} po_cached_surface;

/* A lane whose cache is damaged gets an empty one; if it is the only lane, nothing more may be read. */
PO_INLINE void po_open_surfaces(po_cached_surface *s, const po_job *const jobs[PO_LANES], bool trusted)
{
    uint64_t differences = 0;
    PO_EACH_LANE (i) {
        s->caches[i] = po_cache_of(jobs[i]);
        if (!trusted &&
            PO_UNLIKELY(!(s->validation.good >> i & 1) || !po_is_in_bounds(&s->caches[i]->head.header))) {
            s->validation.good &= ~(1 << i);
#if PO_LANES > 1
            static const po_cache_data empty = {.checksum = 0};
            s->caches[i] = &empty;
#endif
        }
        s->ids[i] = s->caches[i]->body.ids;
        differences |= s->caches[i]->head.header_word ^ s->caches[0]->head.header_word;
    }
    s->alike = PO_LANES == 1 || !differences;
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list) s->longest[list] =
        po_list_length(&s->caches[0]->head.header, list);
    for (int i = 1; !s->alike && i < PO_LANES; ++i) {
        PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list) s->longest[list] =
            po_max_int(s->longest[list], po_list_length(&s->caches[i]->head.header, list));
    }
}

/* Gives a body's vertex the face whose pyramid it is in now, so that the next step needs no scan. */
PO_INLINE void po_renew_face(const po_job *job, uint32_t place, po_shape_ref other, po_row point)
{
    PO_GLOBAL uint32_t *id = &po_cache_of(job)->body.ids[place];
    const int32_t face = po_min_int(po_exit_face(other, po_from_centre(other, point)), other->last_face);
    *id = po_pack_feature_id((int32_t)po_id_own(*id), face);
    po_add_checksum(job);
}

/* One list's part in the validation. */
typedef struct po_vertex_list {
    po_opponents opponents;
    const po_transform *to_other;
    po_real tolerance;
    const po_job *const *jobs;
} po_vertex_list;

PO_NOINLINE void po_examine_run(po_cached_surface *s, const po_vertex_list *l, const po_vertex_run *run,
                                bool of_crossings, int lanes)
{
    PO_EACH_LANE_OF (i, lanes) {
        const po_shape_ref other = l->opponents.other[i];
        for (int32_t k = 0; k < PO_VERTEX_RUN && k < s->counts[i]; ++k) {
            const bool scanned = po_examine_vertex(
                &s->validation, i, other, po_border_in_run(l->opponents.borders[i], run, i, k),
                po_lane_of(run->points[k], i), PO_LANE(run->clearances[k], i), PO_LANE(l->tolerance, i),
                of_crossings);
            if (scanned && !of_crossings && s->renews && (s->validation.good & ~s->validation.flush) >> i & 1)
                po_renew_face(l->jobs[i], (uint32_t)(s->ids[i] - s->caches[i]->body.ids) + (uint32_t)k, other,
                              po_lane_of(run->points[k], i));
        }
    }
}

/* Recomputes the vertex k of a run, and returns it in the frame. A crossing is found there, so either A's
 * edge or A's face is brought to it. */
PO_INLINE po_vec po_recompute_vertex(const po_vertex_list *l, int body, bool is_crossing, po_vertex_run *run,
                                     po_index k)
{
    const po_vec own = po_gather_ends(&l->opponents, run, k, 0);
    const po_rows face = po_gather_faces(&l->opponents, run, k);
    if (!is_crossing) {
        run->points[k] = po_transform_point(l->to_other, own);
        run->clearances[k] = -po_height(face, run->points[k]);
        return body ? own : run->points[k];
    }
    const po_vec to = po_gather_ends(&l->opponents, run, k, 1);
    const po_crossing c = body ? po_find_crossing(own, to, po_pull_back(l->to_other, face))
                               : po_find_crossing(po_transform_point(l->to_other, own),
                                                  po_transform_point(l->to_other, to), face);
    run->points[k] = body ? po_transform_point(l->to_other, c.point) : c.point;
    run->clearances[k] = po_end_clearance(&c);
    return c.point;
}

/* Step 1 for a run of a list. Returns the lanes in which a vertex is not clearly right. */
PO_INLINE int po_validate_run(po_cached_surface *s, const po_vertex_list *l, int32_t count, int body,
                              bool of_crossings, po_vertex_run *run)
{
    po_resolve_ids(&l->opponents, s->ids, count, s->alike ? 0 : s->counts, of_crossings, run);
    po_surface_points *points = s->points;
    po_real least = po_splat(PO_HUGE);
    for (po_index k = 0, next = s->count; k < count; ++k) {
        po_set_surface_point(points, next + k,
                             po_snap(po_recompute_vertex(l, body, of_crossings, run, k), po_splat(1)));
        least = po_min(least, run->clearances[k]);
    }
    s->count += count;
    const int clear = po_run_within_borders(run, count, &l->opponents) & po_bits(least > l->tolerance);
    return (~clear | s->validation.coarse) & s->validation.good;
}

/* Each list's is compiled apart. */
#define PO_VALIDATE_RUN(name, list)                                                                          \
    PO_LANE_LOOP int name(po_cached_surface *s, const po_vertex_list *l, int32_t count, po_vertex_run *run)  \
    {                                                                                                        \
        return po_validate_run(s, l, count, (list) % 2, (list) < PO_VERTICES_OF_A, run);                     \
    }

PO_VALIDATE_RUN(po_validate_crossings_of_a, PO_CROSSINGS_OF_A)
PO_VALIDATE_RUN(po_validate_crossings_of_b, PO_CROSSINGS_OF_B)
PO_VALIDATE_RUN(po_validate_vertices_of_a, PO_VERTICES_OF_A)
PO_VALIDATE_RUN(po_validate_vertices_of_b, PO_VERTICES_OF_B)

PO_INLINE void po_validate_list(po_cached_surface *s, const po_vertex_list *l, int list)
{
    for (int32_t first = 0; first < s->longest[list]; first += PO_VERTEX_RUN) {
        const int32_t count = po_run_length(s->longest[list] - first);
        PO_EACH_LANE (i)
            s->counts[i] = count;
        for (int i = 0; !s->alike && i < PO_LANES; ++i)
            s->counts[i] =
                po_max_int(po_min_int(po_list_length(&s->caches[i]->head.header, list) - first, count), 0);
        po_vertex_run run;
        const int doubtful = list == PO_CROSSINGS_OF_A   ? po_validate_crossings_of_a(s, l, count, &run)
                             : list == PO_CROSSINGS_OF_B ? po_validate_crossings_of_b(s, l, count, &run)
                             : list == PO_VERTICES_OF_A  ? po_validate_vertices_of_a(s, l, count, &run)
                                                         : po_validate_vertices_of_b(s, l, count, &run);
        if (PO_UNLIKELY(doubtful))
            po_examine_run(s, l, &run, list < PO_VERTICES_OF_A, doubtful);
        PO_EACH_LANE (i)
            s->ids[i] += s->counts[i];
    }
}

/* Step 1. */
PO_INLINE void po_validate_vertices(po_cached_surface *s, const po_job *const jobs[PO_LANES],
                                    const po_pairs *pairs)
{
    po_vertex_list of_a, of_b;
    po_oppose(&of_a.opponents, pairs->a, pairs->b);
    po_oppose(&of_b.opponents, pairs->b, pairs->a);
    of_a.to_other = &pairs->frame.a_to_b;
    of_b.to_other = &s->validation.b_to_a;
    of_a.tolerance = po_tolerance(&pairs->frame);
    of_b.tolerance = s->validation.tolerance_in_a;
    of_a.jobs = of_b.jobs = jobs;
    s->count = 0;
    po_validate_list(s, &of_a, PO_CROSSINGS_OF_A);
    po_validate_list(s, &of_b, PO_CROSSINGS_OF_B);
    po_validate_list(s, &of_a, PO_VERTICES_OF_A);
    po_validate_list(s, &of_b, PO_VERTICES_OF_B);
}

/* The diagonal of the box round the recomputed vertices. */
PO_NOINLINE po_real po_box_diagonal(const po_cached_surface *s)
{
    po_vec low = po_vec_splat(4, 4, 4), high = po_negate(low);
    po_index index = 0;
    for (; s->alike && index < s->count; ++index) {
        low = po_min_vec(low, po_surface_point(s->points, index));
        high = po_max_vec(high, po_surface_point(s->points, index));
    }
    for (int list = 0; index < s->count; ++list) {
        int32_t lengths[PO_LANES];
        PO_EACH_LANE (i)
            lengths[i] = po_list_length(&s->caches[i]->head.header, list);
        const po_real length = po_real_of(lengths);
        for (int32_t k = 0; po_any((double)k < length); ++k) {
            const po_vec point = po_surface_point(s->points, index++);
            low = po_min_vec(low, po_select_vec((double)k < length, point, low));
            high = po_max_vec(high, po_select_vec((double)k < length, point, high));
        }
    }
    return po_length(po_sub(high, low));
}

/* Step 3, in the lanes that are still good. The overlap lies in the smaller body's ball, which mostly settles
 * it; else in its own box. */
PO_INLINE po_mask po_is_clearly_solid(const po_cached_surface *s, const po_pairs *pairs, po_sums *sums)
{
    const po_real tolerance = po_tolerance(&pairs->frame);
    const po_mask good = po_mask_of(s->validation.good);
    po_real radius = po_overlap_reach(&pairs->frame);
    po_bound_by_ball(sums, radius);
    const po_mask doubtful =
        good & (po_not(po_is_surely_thick(sums, tolerance)) | po_has_no_area(sums, tolerance));
    if (PO_UNLIKELY(po_any(doubtful))) {
        radius = po_select(doubtful, 0.5 * po_box_diagonal(s), radius);
        po_bound_by_ball(sums, radius);
    }
    return good & po_is_surely_thick(sums, tolerance);
}

/* Returns the lanes whose cached surface is the overlap's, with their sums. */
PO_INLINE po_mask po_validate_surface(const po_job *const jobs[PO_LANES], const po_pairs *pairs,
                                      po_mask valid, int source, po_cached_surface *s, po_sums *sums)
{
    const bool trusted = source != PO_FROM_HOST;
    po_begin_validation(&s->validation, jobs, &pairs->frame, trusted);
    po_open_surfaces(s, jobs, trusted);
    if (PO_UNLIKELY(!(s->validation.good &= po_bits(valid))))
        return po_mask_of(0);
    s->renews = source != PO_FROM_GUESS;
    po_validate_vertices(s, jobs, pairs);
    if (source == PO_FROM_GUESS) /* Where the bodies' edges coincide, a guess may have one twice. */
        s->validation.good &= ~s->validation.flush;
    po_sum_surfaces(s->caches, s->points, s->longest, s->alike, pairs,
                    s->validation.flush & s->validation.good, sums);
    return po_is_clearly_solid(s, pairs, sums);
}

#endif
