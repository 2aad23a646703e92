/* Step 0: validating a cached surface, which surface_store.h or guess.h wrote. In a time-stepping run nearly
 * every contact ends here. The cache has triangles, and a feature id for each of their vertices: a vertex of
 * one body, or a crossing, where an edge of one pierces a face of the other (format.h).
 *
 * 1. Recompute each vertex from its feature id, at the new poses, and check that it is in both bodies
 *    (vertices.h).
 * 2. Sum the integrals over the cached triangles.
 * 3. Accept if the volume is clearly positive.
 *
 * The proof: each triangle's vertices lie on one body's plane and inside both bodies, so by convexity the
 * cached surface lies on the overlap's. It was stored closed, and the checksum vouches that it is unchanged.
 * So it wraps the overlap a whole number of times, and never twice, as it has no edge twice. A positive
 * volume rules out zero: it is the overlap's surface. The cost follows the overlap alone.
 *
 * The checks of step 1 also give a margin (margin.h). They are left out while the bodies move less than that,
 * and a lane that needs them is called stale. Lanes whose surfaces have the same triangles, as most have once
 * they are sorted, need no gathers in step 2. */
#ifndef PO_CORE_CACHE_SURFACE_H
#define PO_CORE_CACHE_SURFACE_H

#include "core/cache/vertices.h"
#include "core/features/integrals.h"

/* The vertices come in four lists (format.h), each as long as in the longest lane. */
enum { PO_SURFACE_POINTS = PO_LANES > 1 ? PO_VERTEX_LISTS *PO_CACHE_VERTICES : 1 << PO_CORNER_BITS };

typedef struct po_cached_surface {
    po_validation validation;
    po_clearance clearance;
    PO_GLOBAL const po_cache_data *caches[PO_LANES];
    PO_GLOBAL const uint32_t *ids[PO_LANES];
    uint32_t starts[PO_LANES]; /* Of the present list, among the ids. */
    int32_t longest[PO_VERTEX_LISTS];
    bool alike;            /* All lanes have the same header. */
    bool with_margin;      /* The checks are to find one. */
    po_vec *points, *next; /* Apart, so that the rest can be in a GPU's registers. */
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
        s->ids[i] = s->caches[i]->body.ids + po_first_id(s->caches[i]->head.header.vertex_count);
        s->starts[i] = 0;
        differences |= s->caches[i]->head.header_word ^ s->caches[0]->head.header_word;
    }
    s->alike = !differences;
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list) s->longest[list] =
        po_list_length(&s->caches[0]->head.header, list);
    for (int i = 1; !s->alike && i < PO_LANES; ++i) {
        PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list) s->longest[list] =
            po_max_int(s->longest[list], po_list_length(&s->caches[i]->head.header, list));
    }
}

/* least = min(least, value), in the lanes of `counts`. */
PO_INLINE void po_lower(po_real *least, po_mask counts, po_real value)
{
    *least = po_select(counts, po_min(*least, value), *least);
}

PO_INLINE po_real po_list_lengths(const po_cached_surface *s, int list)
{
    int32_t lengths[PO_LANES];
    PO_EACH_LANE (i)
        lengths[i] = po_list_length(&s->caches[i]->head.header, list);
    return po_real_of(lengths);
}

/* What the check of a crossing needs of its edge, in the other body's lengths. */
typedef struct po_crossed_edge {
    po_real ends; /* From po_end_clearance. */
    po_real part; /* s / (s + 1), for the sine s of its angle with the face; only for a margin. */
} po_crossed_edge;

/* A crossing of this body's edges, in the frame. `edge` is null if it will not be checked. */
PO_INLINE po_vec po_cached_crossing(const po_cached_surface *s, const po_pairs *pairs, int body,
                                    const po_crossing_rows *rows, po_crossed_edge *edge)
{
    const po_transform *to_other = body ? &s->validation.b_to_a : &pairs->frame.a_to_b;
    po_crossing c;
    po_find_crossing(rows, to_other, &c);
    if (edge)
        edge->part = edge->ends = po_end_clearance(&c);
    if (edge && s->with_margin) {
        const po_real drop = po_abs(c.start - c.end), run = po_length(po_sub(c.to, c.from));
        edge->part = body ? drop * pairs->frame.ratio / (po_fma(drop, pairs->frame.ratio, run) + PO_TINY)
                          : drop / (po_fma(run, pairs->frame.ratio, drop) + PO_TINY);
    }
    return body ? c.point : po_transform_point(to_other, c.point);
}

PO_INLINE po_vec po_cached_vertex(const po_pairs *pairs, int body, const po_crossing_rows *rows)
{
    const po_vec vertex = po_gather_rows(rows->from).v;
    return body ? vertex : po_transform_point(&pairs->frame.a_to_b, vertex);
}

/* Checks a vertex of a list, which is at `point`, in these lanes. */
PO_INLINE void po_check_vertex(po_cached_surface *s, const po_pairs *pairs, int list,
                               const po_crossing_rows *rows, po_vec point, const po_crossed_edge *edge,
                               po_mask counts)
{
    const int body = list % 2;
    const po_shape_ref *other = body ? pairs->a : pairs->b;
    const po_vec in_other = body ? po_transform_point(&s->validation.b_to_a, point) : point;
    const po_real tolerance = body ? s->validation.tolerance_in_a : po_tolerance(&pairs->frame);
    po_real slack;
    if (list < PO_VERTICES_OF_A) {
        const po_real border = po_validate_crossing(&s->validation, other, rows, in_other, edge->ends,
                                                    tolerance, po_bits(counts));
        slack = po_min(edge->ends, border * edge->part);
    } else {
        slack = po_validate_inside(&s->validation, other, in_other, tolerance, po_bits(counts));
    }
    if (!s->with_margin)
        return;
    po_lower(&s->clearance.slack, counts, body ? pairs->frame.ratio * slack : slack);
    if (list < PO_VERTICES_OF_A)
        po_lower(&s->clearance.sine, counts, edge->part);
}

/* Each operation on a crossing waits for the one before it. So a CPU takes a run of vertices through one
 * short loop after another, which hides that latency. A GPU has no room for a run, and other work to do. */
enum { PO_VERTEX_RUN = PO_WIDE > 1 ? 8 : 1 };

/* Step 1 for a run of a list, with checks in the `stale` lanes. A lane that has run out reads on, and what it
 * finds is not used. */
PO_INLINE void po_recompute_run(po_cached_surface *s, const po_pairs *pairs, int list, int32_t first,
                                int32_t count, int stale)
{
    const int body = list % 2;
    const po_shape_ref *own = body ? pairs->b : pairs->a, *other = body ? pairs->a : pairs->b;
    po_crossing_rows rows[PO_VERTEX_RUN];
    po_crossed_edge edges[PO_VERTEX_RUN];
    for (po_index i = 0; i < PO_LANES; ++i) {
        PO_GLOBAL const uint32_t *ids = s->ids[i] + (s->starts[i] + (uint32_t)first) % (1U << PO_CORNER_BITS);
        const po_resolver resolver = po_resolver_of(own[i], other[i]);
        for (po_index k = 0; k < count; ++k) {
            if (list < PO_VERTICES_OF_A)
                po_resolve_crossing(&resolver, ids[k], i, &rows[k]);
            else
                rows[k].from[i] =
                    resolver.vertices + po_min_unsigned(ids[k], (uint32_t)own[i]->vertices.count);
        }
    }
    for (po_index k = 0; k < count; ++k) {
        const po_vec point = list < PO_VERTICES_OF_A
                                 ? po_cached_crossing(s, pairs, body, &rows[k], stale ? &edges[k] : 0)
                                 : po_cached_vertex(pairs, body, &rows[k]);
        s->next[k] = po_snap(point, po_splat(1));
    }
    const po_real length = po_keep(po_mask_of(stale), po_list_lengths(s, list));
    for (int32_t k = 0; stale && k < count; ++k)
        po_check_vertex(s, pairs, list, &rows[k], s->next[k], &edges[k], (double)(first + k) < length);
    s->next += count;
}

PO_INLINE void po_recompute_list(po_cached_surface *s, const po_pairs *pairs, int list, int stale)
{
    for (int32_t first = 0; first < s->longest[list]; first += PO_VERTEX_RUN)
        po_recompute_run(s, pairs, list, first, po_min_int(s->longest[list] - first, PO_VERTEX_RUN), stale);
    PO_EACH_LANE (i)
        s->starts[i] += (uint32_t)po_list_length(&s->caches[i]->head.header, list);
}

PO_INLINE void po_recompute_vertices(po_cached_surface *s, const po_pairs *pairs, int stale)
{
    s->next = s->points;
    po_recompute_list(s, pairs, PO_CROSSINGS_OF_A, stale);
    po_recompute_list(s, pairs, PO_CROSSINGS_OF_B, stale);
    po_recompute_list(s, pairs, PO_VERTICES_OF_A, stale);
    po_recompute_list(s, pairs, PO_VERTICES_OF_B, stale);
}

/* The box round the recomputed vertices. */
PO_INLINE void po_find_box(const po_cached_surface *s, po_vec *low, po_vec *high)
{
    const po_vec *point = s->points;
    *low = po_vec_splat(4, 4, 4);
    *high = po_negate(*low);
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list)
    {
        const po_real length = po_list_lengths(s, list);
        for (int32_t k = 0; k < s->longest[list]; ++k, ++point) {
            *low = po_min_vec(*low, po_select_vec((double)k < length, *point, *low));
            *high = po_max_vec(*high, po_select_vec((double)k < length, *point, *high));
        }
    }
}

/* They follow the ids, whose end `starts` has reached once the vertices are recomputed. */
PO_INLINE PO_GLOBAL const uint16_t *po_cached_triangles(const po_cached_surface *s, po_index lane)
{
    return (PO_GLOBAL const uint16_t *)(s->ids[lane] + s->starts[lane]);
}

PO_INLINE uint32_t po_cached_corner(uint32_t triangle, int corner)
{
    return (triangle >> (PO_CORNER_BITS * corner)) % (1U << PO_CORNER_BITS);
}

/* The weights of features/integrals.h are moved so that the apex's body weighs nothing. The other's triangles
 * then weigh `full`, which is +1 (A) or -1 (B), and those in a plane of both bodies half of that. Only the
 * `flush` lanes can have such. */
PO_INLINE void po_add_cached_triangle(po_sums *sums, const po_pairs *pairs, const po_vec corners[3],
                                      po_real full, po_mask has_weight, int flush)
{
    const po_triangle triangle = po_triangle_of(sums->apex, corners[0], corners[1], corners[2]);
    po_real weight = po_keep(has_weight, full);
    if (PO_UNLIKELY(flush))
        weight =
            po_select(po_is_shared(pairs, sums->apex, &triangle, flush, po_bits((full > 0) ^ has_weight)),
                      0.5 * full, weight);
    po_add_triangle(&sums->total, &triangle, weight);
}

/* Step 2 for lanes that have the same triangles, as one lane does. */
PO_INLINE void po_sum_same_triangles(const po_cached_surface *s, const po_pairs *pairs, int flush,
                                     po_sums *sums)
{
    const po_cache_header header = s->caches[0]->head.header;
    PO_GLOBAL const uint16_t *triangles = po_cached_triangles(s, 0);
    const int32_t count = flush ? 2 * header.vertex_count - 4 : header.needed_count;
    const po_real full = po_splat(header.apex_body ? 1 : -1);
    sums->apex = s->points[header.vertex_count - 1];
    for (int32_t k = 0; k < count; ++k) {
        const po_vec corners[3] = {s->points[po_cached_corner(triangles[k], 0)],
                                   s->points[po_cached_corner(triangles[k], 1)],
                                   s->points[po_cached_corner(triangles[k], 2)]};
        po_add_cached_triangle(sums, pairs, corners, full,
                               po_mask_of(k < header.weighted_count ? PO_ALL_LANES : 0), flush);
    }
}

#if PO_LANES > 1

PO_INLINE bool po_have_same_triangles(const po_cached_surface *s, int flush)
{
    const po_cache_header header = s->caches[0]->head.header;
    uint32_t differences = !s->alike || (flush && flush != PO_ALL_LANES);
    const int32_t end =
        header.vertex_count + (flush ? header.vertex_count - 2 : (header.needed_count + 1) / 2);
    for (int32_t k = header.vertex_count; s->alike && k < end; ++k) {
        PO_EACH_LANE (i)
            differences |= s->ids[i][k] ^ s->ids[0][k];
    }
    return !differences;
}

/* Each lane's vertices by their own indices. A list that has run out spills into slots that the next then
 * takes. */
typedef po_row po_lane_vertices[PO_LANES][2 << PO_CORNER_BITS];

PO_INLINE void po_transpose_vertices(const po_cached_surface *s, po_lane_vertices vertices)
{
    const po_vec *point = s->points;
    po_row *starts[PO_LANES];
    PO_EACH_LANE (i) {
        starts[i] = vertices[i];
        *starts[i] = (po_row){0, 0, 0, 0};
    }
    PO_UNROLL for (int list = 0; list < PO_VERTEX_LISTS; ++list)
    {
        for (po_index k = 0; k < s->longest[list]; ++k) {
            po_row *to[PO_LANES];
            PO_EACH_LANE (i)
                to[i] = starts[i] + k;
            po_store_points(to, *point++);
        }
        PO_EACH_LANE (i)
            starts[i] += po_list_length(&s->caches[i]->head.header, list);
    }
}

PO_INLINE po_vec po_gather_corners(po_lane_vertices vertices, const uint32_t triangles[PO_LANES], int corner)
{
    const po_row *from[PO_LANES];
    PO_EACH_LANE (i)
        from[i] = &vertices[i][po_cached_corner(triangles[i], corner)];
    return po_gather_rows(from).v;
}

/* Step 2 for any lanes. One that has run out adds the triangle (0, 0, 0), which is nothing. */
PO_INLINE void po_sum_mixed_triangles(const po_cached_surface *s, const po_pairs *pairs, int flush,
                                      po_sums *sums)
{
    po_lane_vertices vertices;
    uint32_t triangles[PO_LANES];
    int32_t counts[PO_LANES], weighted[PO_LANES], signs[PO_LANES], longest = 0;
    po_transpose_vertices(s, vertices);
    PO_EACH_LANE (i) {
        const po_cache_header *header = &s->caches[i]->head.header;
        counts[i] = flush >> i & 1 ? 2 * header->vertex_count - 4 : header->needed_count;
        weighted[i] = header->weighted_count;
        triangles[i] = (uint32_t)po_max_int(header->vertex_count - 1, 0);
        signs[i] = header->apex_body ? 1 : -1;
        longest = po_max_int(longest, counts[i]);
    }
    sums->apex = po_gather_corners(vertices, triangles, 0);
    const po_real full = po_real_of(signs), weighted_count = po_real_of(weighted);
    for (int32_t k = 0; k < longest; ++k) {
        PO_EACH_LANE (i) {
            const int32_t counted = (k - counts[i]) >> 31;
            triangles[i] = po_cached_triangles(s, i)[k & counted] & (uint32_t)counted;
        }
        const po_vec corners[3] = {po_gather_corners(vertices, triangles, 0),
                                   po_gather_corners(vertices, triangles, 1),
                                   po_gather_corners(vertices, triangles, 2)};
        po_add_cached_triangle(sums, pairs, corners, full, (double)k < weighted_count, flush);
    }
}

#endif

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
        po_vec low, high;
        po_find_box(s, &low, &high);
        radius = po_select(doubtful, 0.5 * po_length(po_sub(high, low)), radius);
        po_bound_by_ball(sums, radius);
    }
    return good & po_is_surely_thick(sums, tolerance);
}

/* Returns the lanes whose cached surface is the overlap's, with their sums. */
PO_INLINE po_mask po_validate_surface(const po_job *const jobs[PO_LANES], const po_pairs *pairs,
                                      const po_world *world, int source, po_cached_surface *s, po_sums *sums)
{
    const bool trusted = source != PO_FROM_HOST;
    po_margins margins;
    po_begin_validation(&s->validation, jobs, &pairs->frame, trusted);
    po_open_surfaces(s, jobs, trusted);
    if (PO_UNLIKELY(!(s->validation.good &= po_bits(world->valid))))
        return po_mask_of(0);
    const int stale = po_read_margins(s->caches, pairs, world, &margins) & s->validation.good;
    if (stale) {
        s->clearance.slack = s->clearance.sine = po_splat(1);
        s->with_margin = stale & margins.kept;
        po_prepare_checks(&s->validation, pairs);
        po_recompute_vertices(s, pairs, stale);
        if (source == PO_FROM_GUESS) /* Where the bodies' edges coincide, a guess may have one twice. */
            s->validation.good &= ~s->validation.flush;
        if (s->with_margin) {
            po_find_box(s, &s->clearance.low, &s->clearance.high);
            po_renew_margins(jobs, pairs, &s->clearance, stale & s->validation.good & margins.kept, trusted,
                             &margins);
        }
    } else {
        po_recompute_vertices(s, pairs, 0);
    }
    po_note_due(jobs, &margins, s->validation.good);
    const int flush = s->validation.flush & s->validation.good;
#if PO_LANES > 1
    if (!po_have_same_triangles(s, flush))
        po_sum_mixed_triangles(s, pairs, flush, sums);
    else
#endif
        po_sum_same_triangles(s, pairs, flush, sums);
    return po_is_clearly_solid(s, pairs, sums);
}

#endif
