/* Makes a cache for a pair of small shapes that has none, from their clipped edges (overlap/clip.h): an axis,
 * or a surface. Validating a cache proves it wherever it came from, so nothing here needs to be robust. Only
 * that a surface is closed must be certain, and that is a matter of indices alone:
 *
 * 1. An end of a clipped edge is a body's vertex, or a crossing. The intersection curve comes to a crossing
 *    over one face of each body, and leaves it over the face beyond the edge.
 * 2. A table by pairs of faces joins each crossing to the next. All must fall into loops.
 * 3. The curve's segments and the clipped edges are the overlap's edges. Each goes into the fans of its two
 *    faces, once in each direction, so the surface is closed.
 *
 * Vertices are numbered along the curve from a canonical start, so like overlaps get the same triangles. */
#ifndef PO_CORE_CACHE_GUESS_H
#define PO_CORE_CACHE_GUESS_H

#include "core/cache/draft.h"
#include "core/overlap/clip.h"

#ifndef __OPENCL_C_VERSION__

enum { PO_FACE_BITS = 6, PO_NO_CROSSING = 63 };

PO_STATIC_ASSERT(a_face_fits_its_bits, PO_MAX_SCAN_LENGTH <= 1 << PO_FACE_BITS);

/* The curve has A's part of the overlap's surface on its left. So it passes a crossing from the face of the
 * half-edge that runs inward, if that is A's, and to that face, if it is B's. */
typedef struct po_guessed_crossing {
    uint32_t id;
    uint16_t before, after; /* Pairs of faces: A's, then PO_FACE_BITS for B's. */
    uint8_t body;
    uint8_t left, right; /* The faces of the half-edge that runs inward, and of its twin. */
    uint8_t end;         /* Where that ends: a crossing, or with PO_AT_VERTEX a vertex. */
} po_guessed_crossing;

enum { PO_AT_VERTEX = 64 };

typedef struct po_guess {
    po_guessed_crossing crossings[PO_CACHE_VERTICES + 2];
    po_edge inner[2][PO_MAX_CLIPPED_EDGES]; /* Each body's edges that lie wholly inside. */
    po_index count, inner_counts[2];
    uint8_t sequence[2 * PO_CACHE_VERTICES],
        next[PO_CACHE_VERTICES]; /* Along the loops, one after another. */
    /* The draft's index of a crossing; and from PO_AT_VERTEX on, of each body's vertices. */
    uint8_t places[2][2 * PO_AT_VERTEX];
    uint8_t faces[2][2 * PO_AT_VERTEX];   /* Likewise: a face that one of a vertex's edges crosses, or 0. */
    uint8_t apexes[2][1 << PO_FACE_BITS]; /* Of each face's fan: its vertex with the highest index. */
} po_guess;

PO_INLINE uint16_t po_face_pair(int body, uint32_t own, uint32_t other)
{
    return (uint16_t)(body ? other << PO_FACE_BITS | own : own << PO_FACE_BITS | other);
}

PO_INLINE po_guessed_crossing po_guess_crossing(int body, po_edge edge, uint32_t left, uint32_t right,
                                                uint32_t plane, uint32_t end)
{
    const po_guessed_crossing crossing = {
        po_pack_feature_id(po_pack_ends(edge.from, edge.to), (int32_t)plane),
        po_face_pair(body, body ? right : left, plane),
        po_face_pair(body, body ? left : right, plane),
        (uint8_t)body,
        (uint8_t)left,
        (uint8_t)right,
        (uint8_t)end};
    return crossing;
}

/* Step 1 for one body. False if there are too many. */
PO_INLINE bool po_list_crossings(po_guess *g, int body, const po_clipping *clipped)
{
    po_index count = g->count, inner = 0;
    for (po_index i = 0; i < clipped->count && count <= PO_CACHE_VERTICES; ++i) {
        const po_clipped_edge part = clipped->edges[i];
        const po_edge e = part.edge;
        const uint32_t enters = ~clipped->inside >> e.from & 1, leaves = ~clipped->inside >> e.to & 1;
        g->crossings[count] = po_guess_crossing(body, e, e.left, e.right, part.planes[0],
                                                leaves ? (uint32_t)count + 1 : (uint32_t)PO_AT_VERTEX + e.to);
        count += enters;
        g->crossings[count] =
            po_guess_crossing(body, e, e.right, e.left, part.planes[1],
                              enters ? (uint32_t)count - 1 : (uint32_t)PO_AT_VERTEX + e.from);
        count += leaves;
        g->inner[body][inner] = e;
        inner += !(enters | leaves);
    }
    g->count = count;
    g->inner_counts[body] = inner;
    return count <= PO_CACHE_VERTICES;
}

/* Step 2. Returns the number of loops, or 0 if some crossings are in none. */
PO_INLINE int po_join_crossings(po_guess *g)
{
    uint8_t by_faces[1 << 2 * PO_FACE_BITS];
    for (po_index i = 0; i < g->count; ++i)
        by_faces[g->crossings[i].after] = PO_NO_CROSSING;
    for (po_index i = 0; i < g->count; ++i)
        by_faces[g->crossings[i].before] = (uint8_t)i;
    uint64_t reached = 0, left = ((uint64_t)1 << g->count) - 1;
    for (po_index i = 0; i < g->count; ++i)
        reached |= (uint64_t)1 << (g->next[i] = by_faces[g->crossings[i].after]);
    if (reached != left) /* Else `next` is a permutation. */
        return 0;
    int loops = 0;
    for (po_index k = 0, at = 0; k < g->count; ++k, at = g->next[at]) {
        if (PO_UNLIKELY(!(left >> at & 1))) {
            at = PO_LOWEST_BIT(left);
            ++loops;
        }
        left ^= (uint64_t)1 << at;
        g->sequence[k] = g->sequence[k + g->count] = (uint8_t)at;
    }
    return loops + 1;
}

/* Where in the sequence the pattern of one loop's crossings, by their bodies and their ends, reads least. */
PO_INLINE po_index po_canonical_start(const po_guess *g)
{
    const po_index bits = 2 * g->count;
    uint64_t pattern = 0, best = ~(uint64_t)0;
    for (po_index k = 0; k < g->count; ++k) {
        const po_guessed_crossing *c = &g->crossings[g->sequence[k]];
        pattern = pattern << 2 | (uint64_t)(2 * c->body + c->end / PO_AT_VERTEX);
    }
    for (po_index k = 0; k < g->count; ++k) {
        const uint64_t ranked = pattern << 5 | (uint64_t)k;
        best = ranked < best ? ranked : best;
        pattern = (pattern << 2 | pattern >> (bits - 2)) & (((uint64_t)1 << bits) - 1);
    }
    return (po_index)(best % 32);
}

/* Gives each vertex its place in the draft, with its id. False if there are too many. */
PO_INLINE bool po_number_vertices(po_guess *g, const uint8_t *sequence, po_index of_a,
                                  const po_clipping clipped[2], po_draft *draft)
{
    int32_t next[PO_VERTEX_LISTS];
    po_begin_draft(draft);
    draft->lengths[PO_CROSSINGS_OF_A] = (int32_t)of_a;
    draft->lengths[PO_CROSSINGS_OF_B] = (int32_t)(g->count - of_a);
    draft->lengths[PO_VERTICES_OF_A] = PO_COUNT_BITS(clipped[PO_FROM_A].inside);
    draft->lengths[PO_VERTICES_OF_B] = PO_COUNT_BITS(clipped[PO_FROM_B].inside);
    po_list_starts(draft, next);
    if (draft->count > PO_CACHE_VERTICES)
        return false;
    PO_UNROLL for (int body = 0; body < 2; ++body)
    {
        memset(g->apexes[body], 0, sizeof g->apexes[body]);
        memset(g->faces[body] + PO_AT_VERTEX, 0, PO_MAX_CLIPPED_VERTICES);
    }
    for (po_index k = 0, of_b = 0; k < g->count; ++k) {
        const po_guessed_crossing *c = &g->crossings[sequence[k]];
        const po_index place = c->body ? of_a + of_b : k - of_b;
        of_b += c->body;
        g->places[c->body][sequence[k]] = (uint8_t)place;
        g->faces[c->body][c->end] = (uint8_t)po_id_face(c->id);
        draft->ids[place] = c->id;
    }
    PO_UNROLL for (int body = 0; body < 2; ++body)
    {
        for (uint32_t bits = clipped[body].inside; bits; bits &= bits - 1) {
            g->places[body][PO_AT_VERTEX + PO_LOWEST_BIT(bits)] = (uint8_t)next[PO_VERTICES_OF_A + body];
            draft->ids[next[PO_VERTICES_OF_A + body]++] =
                po_pack_feature_id(PO_LOWEST_BIT(bits), g->faces[body][PO_AT_VERTEX + PO_LOWEST_BIT(bits)]);
        }
    }
    return true;
}

PO_INLINE void po_raise_apex(uint8_t *apex, int32_t vertex)
{
    *apex = (uint8_t)po_max_int(*apex, vertex);
}

PO_INLINE void po_choose_apexes(po_guess *g)
{
    for (po_index i = 0; i < g->count; ++i) {
        const po_guessed_crossing *c = &g->crossings[i];
        const int32_t here = g->places[c->body][i], highest = po_max_int(here, g->places[c->body][c->end]);
        po_raise_apex(&g->apexes[c->body][c->left], highest);
        po_raise_apex(&g->apexes[c->body][c->right], highest);
        po_raise_apex(&g->apexes[!c->body][po_id_face(c->id)], here);
    }
    PO_UNROLL for (int body = 0; body < 2; ++body)
    {
        for (const po_edge *e = g->inner[body]; e < g->inner[body] + g->inner_counts[body]; ++e) {
            const int32_t highest =
                po_max_int(g->places[body][PO_AT_VERTEX + e->from], g->places[body][PO_AT_VERTEX + e->to]);
            po_raise_apex(&g->apexes[body][e->left], highest);
            po_raise_apex(&g->apexes[body][e->right], highest);
        }
    }
}

/* Step 3. An edge with a crossing at each end gets a triangle from either. */
PO_INLINE void po_draft_fans(const po_guess *g, const uint8_t *sequence, po_draft *draft)
{
    for (po_index k = 0; k < g->count; ++k) {
        const po_guessed_crossing *c = &g->crossings[sequence[k]];
        const uint8_t next = g->next[sequence[k]], *apexes = g->apexes[c->body];
        const int32_t here = g->places[c->body][sequence[k]],
                      there = g->places[g->crossings[next].body][next], end = g->places[c->body][c->end];
        po_draft_triangle(draft, PO_FROM_A, g->apexes[PO_FROM_A][c->after >> PO_FACE_BITS], here, there);
        po_draft_triangle(draft, PO_FROM_B, g->apexes[PO_FROM_B][c->after % (1 << PO_FACE_BITS)], there,
                          here);
        po_draft_triangle(draft, c->body, apexes[c->left], here, end);
        po_draft_triangle(draft, c->body, c->end < PO_AT_VERTEX ? end : apexes[c->right], end, here);
    }
    PO_UNROLL for (int body = 0; body < 2; ++body)
    {
        for (const po_edge *e = g->inner[body]; e < g->inner[body] + g->inner_counts[body]; ++e) {
            const int32_t from = g->places[body][PO_AT_VERTEX + e->from],
                          to = g->places[body][PO_AT_VERTEX + e->to];
            po_draft_triangle(draft, body, g->apexes[body][e->left], from, to);
            po_draft_triangle(draft, body, g->apexes[body][e->right], to, from);
        }
    }
}

/* Writes the surface, but for its checksum. Only one that is `kept` for another step is made canonical. False
 * if the edges make none that fits. */
PO_NOINLINE bool po_guess_surface(const po_clipping clipped[2], bool kept, po_cache_data *cache)
{
    po_guess g;
    po_draft draft;
    g.count = 0;
    if (!po_list_crossings(&g, PO_FROM_A, &clipped[PO_FROM_A]))
        return false;
    const po_index of_a = g.count;
    if (!po_list_crossings(&g, PO_FROM_B, &clipped[PO_FROM_B]) || g.count == 0)
        return false;
    const int loops = po_join_crossings(&g);
    const uint8_t *sequence = g.sequence + (loops == 1 && kept ? po_canonical_start(&g) : 0);
    if (loops == 0 || !po_number_vertices(&g, sequence, of_a, clipped, &draft))
        return false;
    po_choose_apexes(&g);
    po_draft_fans(&g, sequence, &draft);
    return draft.triangle_count == 2 * draft.count - 4 && po_write_draft(&draft, cache);
}

/* For A's edges that all missed B. An edge is outside one plane at its start and another at its end, and
 * their mix that is parallel to it separates it from B. If the edge is the nearest, that mix separates A. The
 * axis is from A to B, and zero if there is no such edge. */
PO_INLINE po_row po_guess_edge_axis(po_shape_ref b, const po_outcodes *codes, const po_clipping *clipped)
{
    po_row axis = {0, 0, 0, PO_HUGE};
    for (const po_clipped_edge *e = clipped->missed; e < clipped->missed + clipped->tried; ++e) {
        const double first = po_depth_under(codes, e->edge.from, e->planes[0]),
                     last = po_depth_under(codes, e->edge.from, e->planes[1]);
        const double of_last = fabs(po_depth_under(codes, e->edge.to, e->planes[0]) - first),
                     of_first = fabs(po_depth_under(codes, e->edge.to, e->planes[1]) - last);
        const double gap = -(of_first * first + of_last * last) / (of_first + of_last + PO_TINY);
        const po_row m = po_planes_of(b)[e->planes[0]], n = po_planes_of(b)[e->planes[1]];
        if (gap < axis.w)
            axis = (po_row){-(of_first * m.x + of_last * n.x), -(of_first * m.y + of_last * n.y),
                            -(of_first * m.z + of_last * n.z), gap};
    }
    return axis;
}

/* Whether clipping is quicker than GJK and tracing. Its cost is the vertices times the planes. */
PO_INLINE bool po_is_small_pair(po_shape_ref a, po_shape_ref b)
{
    enum { PO_MAX_CLIP_WORK = 1500 };
    return a->edges && b->edges &&
           a->vertices.count * b->planes.count + b->vertices.count * a->planes.count <= PO_MAX_CLIP_WORK;
}

enum { PO_GUESSED_NOTHING, PO_GUESSED_AXIS, PO_GUESSED_AXIS_OF_A, PO_GUESSED_SURFACE };

/* Returns one of the above for one lane's small pair: a surface in the cache, or an axis from A to B, in the
 * frame or in A's coordinates. */
PO_INLINE int po_guess_pair(const po_pairs *pairs, const po_transform *b_to_a, po_index lane, bool kept,
                            po_cache_data *cache, po_row *axis)
{
    const po_shape_ref a = pairs->a[lane], b = pairs->b[lane];
    po_outcodes codes[2];
    po_clipping clipped[2];
    uint64_t common = po_find_outcodes(a, b, &pairs->frame.a_to_b, lane, &codes[PO_FROM_A]);
    if (common) {
        const po_row plane = po_planes_of(b)[PO_LOWEST_BIT(common)];
        *axis = (po_row){-plane.x, -plane.y, -plane.z, 0};
        return PO_GUESSED_AXIS;
    }
    common = po_find_outcodes(b, a, b_to_a, lane, &codes[PO_FROM_B]);
    if (common && !po_is_half_space(b)) {
        *axis = po_planes_of(a)[PO_LOWEST_BIT(common)];
        return PO_GUESSED_AXIS_OF_A;
    }
    if (codes[PO_FROM_A].is_close || codes[PO_FROM_B].is_close) /* As in flush pairs, which need the hull. */
        return PO_GUESSED_NOTHING;
    po_clip_edges(a, &codes[PO_FROM_A], &clipped[PO_FROM_A]);
    po_clip_edges(b, &codes[PO_FROM_B], &clipped[PO_FROM_B]);
    if (clipped[PO_FROM_A].count + clipped[PO_FROM_B].count > 0)
        return po_guess_surface(clipped, kept, cache) ? PO_GUESSED_SURFACE : PO_GUESSED_NOTHING;
    *axis = po_guess_edge_axis(b, &codes[PO_FROM_A], &clipped[PO_FROM_A]);
    return PO_GUESSED_AXIS;
}

#endif
#endif
