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

/* A node is a vertex of the overlap. Crossings have the first numbers, then A's vertices, and then B's. */
enum { PO_FIRST_VERTEX_NODE = 32, PO_NODES = PO_FIRST_VERTEX_NODE + 2 * PO_MAX_CLIPPED_VERTICES };

/* The curve has A's part of the overlap's surface on its left. So it passes a crossing from the face of the
 * half-edge that runs inward, if that is A's, and to that face, if it is B's. */
typedef struct po_guessed_crossing {
    uint32_t id;
    uint16_t before, after; /* Pairs of faces: A's, then PO_FACE_BITS for B's. */
    uint8_t left, right;    /* The faces of the half-edge that runs inward, and of its twin. */
    uint8_t end;            /* The node where that ends. */
    uint8_t next;           /* Along the curve. */
    uint32_t body;
} po_guessed_crossing;

typedef struct po_guess {
    po_guessed_crossing crossings[PO_CACHE_VERTICES + 2];
    po_edge inner[2][PO_MAX_CLIPPED_EDGES]; /* Each body's edges that lie wholly inside. */
    po_index count, inner_counts[2];
    uint8_t by_faces[1 << 2 * PO_FACE_BITS]; /* The crossing that the curve comes to over two faces. */
    uint8_t sequence[2 * PO_CACHE_VERTICES]; /* Along the loops, one after another; twice. */
    uint8_t by_place[PO_CACHE_VERTICES];     /* The reverse of `places`. */
    /* Cleared 64 bytes at a time, so its size must be a multiple of that. */
    struct {
        uint8_t places[PO_NODES];             /* In the draft. */
        uint8_t faces[PO_NODES];              /* Of a vertex: one that an edge of it crosses, or 0. */
        uint8_t apexes[2][1 << PO_FACE_BITS]; /* Of each face's fan: its vertex with the highest place. */
    } zeroed;
} po_guess;

PO_STATIC_ASSERT(it_is_zeroed_by_whole_lines, sizeof(((po_guess *)0)->zeroed) % 64 == 0);

PO_INLINE uint16_t po_face_pair(int body, uint32_t own, uint32_t other)
{
    return (uint16_t)(body ? other << PO_FACE_BITS | own : own << PO_FACE_BITS | other);
}

PO_INLINE uint32_t po_vertex_node(int body, uint32_t vertex)
{
    return (uint32_t)(PO_FIRST_VERTEX_NODE + body * PO_MAX_CLIPPED_VERTICES) + vertex;
}

PO_INLINE void po_guess_crossing(po_guess *g, po_index index, int body, po_edge edge, uint32_t left,
                                 uint32_t right, uint32_t plane, uint32_t end)
{
    po_guessed_crossing *c = &g->crossings[index];
    c->id = po_pack_feature_id(po_pack_ends(edge.from, edge.to), (int32_t)plane);
    c->before = po_face_pair(body, body ? right : left, plane);
    c->after = po_face_pair(body, body ? left : right, plane);
    c->left = (uint8_t)left;
    c->right = (uint8_t)right;
    c->end = (uint8_t)end;
    c->body = (uint32_t)body;
    g->by_faces[c->after] = PO_NO_CROSSING;
}

/* Step 1 for one body. False if there are too many. */
PO_INLINE bool po_list_crossings(po_guess *g, int body, const po_clipping *clipped)
{
    const uint32_t outside = ~clipped->inside;
    po_index count = g->count, inner = 0;
    for (po_index i = 0, edges = clipped->count; i < edges && count <= PO_CACHE_VERTICES; ++i) {
        const po_clipped_edge part = clipped->edges[i];
        const po_edge e = part.edge;
        const uint32_t enters = outside >> e.from & 1, leaves = outside >> e.to & 1;
        po_guess_crossing(g, count, body, e, e.left, e.right, part.planes[0],
                          leaves ? (uint32_t)count + 1 : po_vertex_node(body, e.to));
        count += enters;
        po_guess_crossing(g, count, body, e, e.right, e.left, part.planes[1],
                          enters ? (uint32_t)count - 1 : po_vertex_node(body, e.from));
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
    const po_index count = g->count;
    for (po_index i = 0; i < count; ++i)
        g->by_faces[g->crossings[i].before] = (uint8_t)i;
    uint64_t reached = 0, left = ((uint64_t)1 << count) - 1;
    for (po_index i = 0; i < count; ++i)
        reached |= (uint64_t)1 << (g->crossings[i].next = g->by_faces[g->crossings[i].after]);
    if (reached != left) /* Else `next` is a permutation. */
        return 0;
    int loops = 0;
    for (po_index k = 0, at = 0; k < count; ++k, at = g->crossings[at].next) {
        if (PO_UNLIKELY(!(left >> at & 1))) {
            at = PO_LOWEST_BIT(left);
            ++loops;
        }
        left ^= (uint64_t)1 << at;
        g->sequence[k] = g->sequence[k + count] = (uint8_t)at;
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
        pattern = pattern << 2 | (uint64_t)(2 * c->body + (c->end >= PO_FIRST_VERTEX_NODE));
    }
    for (po_index k = 0; k < g->count; ++k) {
        const uint64_t ranked = pattern << 5 | (uint64_t)k;
        best = ranked < best ? ranked : best;
        pattern = (pattern << 2 | pattern >> (bits - 2)) & (((uint64_t)1 << bits) - 1);
    }
    return (po_index)(best % 32);
}

PO_INLINE void po_raise_apex(uint8_t *apex, int32_t vertex)
{
    *apex = (uint8_t)po_max_int(*apex, vertex);
}

/* Gives a body's vertices their places, from `place` on, and raises the apexes of its inner edges' faces. */
PO_INLINE void po_place_vertices(po_guess *g, int body, uint32_t inside, int32_t place)
{
    uint8_t *places = g->zeroed.places + po_vertex_node(body, 0);
    for (; inside; inside &= inside - 1)
        places[PO_LOWEST_BIT(inside)] = (uint8_t)place++;
    for (const po_edge *e = g->inner[body], *end = e + g->inner_counts[body]; e < end; ++e) {
        const int32_t highest = po_max_int(places[e->from], places[e->to]);
        po_raise_apex(&g->zeroed.apexes[body][e->left], highest);
        po_raise_apex(&g->zeroed.apexes[body][e->right], highest);
    }
}

/* The same for the crossings, with their ids. One whose edge ends at a later one leaves that to raise its
 * faces. */
PO_INLINE void po_place_crossings(po_guess *g, const uint8_t *sequence, po_draft *draft)
{
    const po_index of_a = draft->lengths[PO_CROSSINGS_OF_A];
    for (po_index k = 0, of_b = 0, count = g->count; k < count; ++k) {
        const po_index index = sequence[k];
        const po_guessed_crossing c = g->crossings[index];
        const po_index place = k - of_b + ((of_a + 2 * of_b - k) & -(po_index)c.body);
        const int32_t highest = po_max_int((int32_t)place, g->zeroed.places[c.end]);
        of_b += c.body;
        g->zeroed.places[index] = (uint8_t)place;
        g->by_place[place] = (uint8_t)index;
        g->zeroed.faces[c.end] = (uint8_t)po_id_face(c.id);
        draft->ids[place] = c.id;
        po_raise_apex(&g->zeroed.apexes[c.body][c.left], highest);
        po_raise_apex(&g->zeroed.apexes[c.body][c.right], highest);
        po_raise_apex(&g->zeroed.apexes[c.body ^ 1][po_id_face(c.id)], (int32_t)place);
    }
}

/* Gives each vertex its place in the draft, with its id, and each face its apex. False if there are too many.
 */
PO_INLINE bool po_number_vertices(po_guess *g, const uint8_t *sequence, po_index of_a,
                                  const po_clipping clipped[2], po_draft *draft)
{
    int32_t starts[PO_VERTEX_LISTS];
    po_begin_draft(draft);
    draft->lengths[PO_CROSSINGS_OF_A] = (int32_t)of_a;
    draft->lengths[PO_CROSSINGS_OF_B] = (int32_t)(g->count - of_a);
    draft->lengths[PO_VERTICES_OF_A] = PO_COUNT_BITS(clipped[PO_FROM_A].inside);
    draft->lengths[PO_VERTICES_OF_B] = PO_COUNT_BITS(clipped[PO_FROM_B].inside);
    po_list_starts(draft, starts);
    if (draft->count > PO_CACHE_VERTICES)
        return false;
    PO_UNROLL for (size_t at = 0; at < sizeof g->zeroed; at += 64) memset((char *)&g->zeroed + at, 0, 64);
    po_place_vertices(g, PO_FROM_A, clipped[PO_FROM_A].inside, starts[PO_VERTICES_OF_A]);
    po_place_vertices(g, PO_FROM_B, clipped[PO_FROM_B].inside, starts[PO_VERTICES_OF_B]);
    po_place_crossings(g, sequence, draft);
    uint32_t *id = draft->ids + g->count;
    for (uint64_t bits =
             (uint64_t)clipped[PO_FROM_B].inside << PO_MAX_CLIPPED_VERTICES | clipped[PO_FROM_A].inside;
         bits; bits &= bits - 1)
        *id++ = po_pack_feature_id(PO_LOWEST_BIT(bits) % PO_MAX_CLIPPED_VERTICES,
                                   g->zeroed.faces[PO_FIRST_VERTEX_NODE + PO_LOWEST_BIT(bits)]);
    return true;
}

/* The ends of a draft's lists of triangles. */
typedef struct po_fans {
    uint16_t *ends[PO_TRIANGLE_LISTS];
    int32_t apex, apex_body;
} po_fans;

/* As po_draft_triangle, for fans from their highest vertices: only those from the last one hold it. */
PO_INLINE void po_add_to_fan(po_fans *f, bool is_weighted, int32_t a, int32_t b, int32_t c)
{
    const uint16_t triangle = po_pack_triangle(f->apex_body ^ is_weighted, a, b, c);
    const po_index kept = a > po_max_int(b, c), spared = kept & (a == f->apex);
    if (is_weighted) {
        *f->ends[PO_WEIGHTED] = triangle;
        f->ends[PO_WEIGHTED] += kept;
    } else {
        *f->ends[PO_UNWEIGHTED] = *f->ends[PO_SPARED] = triangle;
        f->ends[PO_UNWEIGHTED] += kept - spared;
        f->ends[PO_SPARED] += spared;
    }
}

/* Step 3 for one body's edges, and the segments that start at their crossings. An edge with a crossing at
 * each end gets a triangle from either. */
PO_INLINE void po_draft_fans(const po_guess *g, const po_draft *draft, bool is_weighted, po_fans *f)
{
    const int32_t body = f->apex_body ^ is_weighted, first = body ? draft->lengths[PO_CROSSINGS_OF_A] : 0;
    const uint8_t *places = g->zeroed.places, *apexes = g->zeroed.apexes[body],
                  *others = g->zeroed.apexes[!body];
    const uint32_t shift = body ? 0 : PO_FACE_BITS, mask = (1 << PO_FACE_BITS) - 1;
    for (int32_t here = first, last = first + draft->lengths[body]; here < last; ++here) {
        const po_guessed_crossing *c = &g->crossings[g->by_place[here]];
        const int32_t there = places[c->next], end = places[c->end];
        const int32_t from = body ? there : here, to = body ? here : there;
        po_add_to_fan(f, is_weighted, apexes[c->after >> shift & mask], from, to);
        po_add_to_fan(f, !is_weighted, others[po_id_face(c->id)], to, from);
        po_add_to_fan(f, is_weighted, apexes[c->left], here, end);
        po_add_to_fan(f, is_weighted, apexes[c->right] & -(c->end >= PO_FIRST_VERTEX_NODE), end, here);
    }
    places += po_vertex_node(body, 0);
    for (const po_edge *e = g->inner[body], *end = e + g->inner_counts[body]; e < end; ++e) {
        po_add_to_fan(f, is_weighted, apexes[e->left], places[e->from], places[e->to]);
        po_add_to_fan(f, is_weighted, apexes[e->right], places[e->to], places[e->from]);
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
    po_fans fans = {
        {draft.triangles[0], draft.triangles[1], draft.triangles[2]}, draft.count - 1, po_apex_body(&draft)};
    po_draft_fans(&g, &draft, true, &fans);
    po_draft_fans(&g, &draft, false, &fans);
    PO_UNROLL for (int list = 0; list < PO_TRIANGLE_LISTS; ++list) draft.triangle_counts[list] =
        (int32_t)(fans.ends[list] - draft.triangles[list]);
    return po_triangle_count(&draft) == 2 * draft.count - 4 && po_write_draft(&draft, cache);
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

enum { PO_GUESSED_NOTHING, PO_GUESSED_CLOSE, PO_GUESSED_AXIS, PO_GUESSED_AXIS_OF_A, PO_GUESSED_SURFACE };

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
    if (codes[PO_FROM_A].is_close || codes[PO_FROM_B].is_close)
        return PO_GUESSED_CLOSE;
    if (codes[PO_FROM_A].is_inside || (codes[PO_FROM_B].is_inside && !po_is_half_space(b)))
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
