/* What a po_cache holds: the axis that separated the pair (axis.h), where it touched (touch.h), or the
 * overlap by the feature ids of its vertices. A small overlap is kept as a surface of triangles
 * (surface.h), a larger one as a curve (curve.h). Only the files of this folder know the fields.
 *
 * Each vertex of an overlap is a vertex of one body, or a crossing of one body's edge with a face of the
 * other. Validation recomputes and checks the vertices, but not that they form a closed surface on these two
 * shapes. A checksum of the cache and the shapes vouches for that; stale or random bytes match it once in
 * 2^64. Indices are kept in range even so. */
#ifndef PO_CORE_CACHE_FORMAT_H
#define PO_CORE_CACHE_FORMAT_H

#include "core/shape/frame.h"

enum { PO_CACHE_EMPTY, PO_CACHE_AXIS, PO_CACHE_CURVE, PO_CACHE_TOUCH, PO_CACHE_SURFACE, PO_CACHE_KINDS };

/* A cache's key says what it holds, and roughly how long that takes to check: pairs sorted by it keep their
 * lanes in step. Surfaces with one key are sorted by their `topology`, which is the same for equal triangles.
 */
enum { PO_FIRST_AXIS_KEY = 1, PO_FIRST_CURVE_KEY = 16, PO_TOUCH_KEY = 45, PO_FIRST_SURFACE_KEY = 64 };

enum {
    PO_CACHE_VERTICES = 29, /* With their 2 n - 4 triangles they fill the cache. */
    PO_CACHE_TRIANGLES = 2 * PO_CACHE_VERTICES - 4,
    PO_CACHE_WORDS = 28,
    PO_ID_OWN_BITS = 16,    /* A feature id: an edge or a vertex, then a face of the other body. */
    PO_MAX_SHORT_ID = 0xff, /* See po_has_short_ids. */
    PO_CORNER_BITS = 5,     /* A triangle: three indices of vertices, and then its body. */
    PO_TRIANGLE_BODY_SHIFT = 3 * PO_CORNER_BITS
};

/* A surface's vertices come in these lists: crossings by the body of their edge, and then the bodies' own,
 * whose faces are only hints (vertices.h). The last of all is the apex of its integrals. */
enum { PO_CROSSINGS_OF_A, PO_CROSSINGS_OF_B, PO_VERTICES_OF_A, PO_VERTICES_OF_B, PO_VERTEX_LISTS };

/* Where a cache is from. Only one that a host has had needs its checksum. */
enum { PO_FROM_HOST, PO_FROM_LIBRARY, PO_FROM_GUESS };

/* "po-cach3". It goes into the checksum, and must change whenever the format does. */
#define PO_CACHE_FORMAT 0x706f2d6361636833U

/* A step of a curve: the half-edge that it passes over, and these flags. */
enum { PO_STEP_UNCOUNTED = 1 << 14, PO_STEP_FROM_B = 1 << 15 };

typedef struct po_cache_header {
    uint8_t key;
    uint8_t vertex_count; /* Or a curve's steps. */
    uint8_t lengths[PO_VERTEX_LISTS - 1];
    /* First come the triangles of the body that the apex is not from. Last come those of its own body that
     * hold the apex: with no volume and no weight, they matter only if the bodies share a plane. */
    uint8_t apex_body, weighted_count, needed_count;
} po_cache_header;

typedef struct __attribute__((may_alias)) po_cache_data {
    union {
        po_cache_header header;
        uint64_t header_word;
    } head;
    uint64_t checksum;
    uint32_t portal[3]; /* Points of A - B where a depth or a distance ended. */
    uint32_t topology;  /* Like the portal, only a hint: the checksum covers neither. */
    union {
        int32_t axis[3]; /* Integers, so that any bytes are a finite direction. */
        uint32_t ids[2 * PO_CACHE_WORDS];
        uint16_t halves[4 * PO_CACHE_WORDS]; /* Triangles, after the ids; or steps, after the inside bits. */
        uint64_t words[PO_CACHE_WORDS];
    } body;
} po_cache_data;

PO_STATIC_ASSERT(the_format_fills_a_cache, sizeof(po_cache_data) == sizeof(po_cache));

PO_INLINE PO_GLOBAL po_cache_data *po_cache_of(const po_job *job)
{
    return (PO_GLOBAL po_cache_data *)job->cache;
}

PO_INLINE int po_first_key(int kind)
{
    return kind == PO_CACHE_SURFACE ? PO_FIRST_SURFACE_KEY
           : kind == PO_CACHE_TOUCH ? PO_TOUCH_KEY
           : kind == PO_CACHE_CURVE ? PO_FIRST_CURVE_KEY
                                    : kind * PO_FIRST_AXIS_KEY;
}

/* For sorting: the key, and under it a byte of the topology. */
PO_INLINE uint16_t po_cache_key(PO_GLOBAL const po_cache_data *cache)
{
    const uint32_t key = cache->head.header.key;
    return (uint16_t)(key << 8 | (key < PO_FIRST_SURFACE_KEY ? 0 : cache->topology & 0xff));
}

PO_INLINE void po_clear_cache(PO_GLOBAL po_cache_data *cache)
{
    cache->head.header.key = PO_CACHE_EMPTY;
}

/* Readies uninitialised memory for a guess. */
PO_INLINE po_cache *po_scratch_cache(po_cache *cache)
{
    for (int k = 0; k < 3; ++k)
        ((po_cache_data *)cache)->portal[k] = 0;
    return cache;
}

/* Three hints (po_hint_of), which any kind of cache has; null without a cache. */
PO_INLINE PO_GLOBAL uint32_t *po_cache_hints(PO_GLOBAL po_cache *cache)
{
    return cache ? ((PO_GLOBAL po_cache_data *)cache)->portal : 0;
}

/* What a job's cache claims to hold. */
PO_INLINE int po_cache_kind(const po_job *job)
{
    const int key = job->cache ? po_cache_of(job)->head.header.key : PO_CACHE_EMPTY;
    int kind = PO_CACHE_EMPTY;
    PO_UNROLL for (int k = PO_CACHE_AXIS; k < PO_CACHE_KINDS; ++k) kind += key >= po_first_key(k);
    return kind;
}

PO_INLINE uint32_t po_pack_feature_id(int32_t own, int32_t face)
{
    return (uint32_t)own | (uint32_t)face << PO_ID_OWN_BITS;
}

/* Whether a feature id names this shape's edge by its two ends, in a byte each, which spares validation a
 * look-up. A larger shape's edge is named by a half-edge. */
PO_INLINE bool po_has_short_ids(po_shape_ref shape)
{
    return shape->vertices.count <= PO_MAX_SHORT_ID;
}

PO_INLINE int32_t po_pack_ends(int32_t from, int32_t to)
{
    return from + to * (PO_MAX_SHORT_ID + 1);
}

/* A half-edge's part of a feature id. */
PO_INLINE int32_t po_edge_id(po_shape_ref shape, int32_t half_edge)
{
    PO_GLOBAL const po_half_edge *edge = po_half_edges_of(shape) + half_edge;
    return po_has_short_ids(shape) ? po_pack_ends(edge->from, edge->to) : half_edge;
}

PO_INLINE uint32_t po_id_own(uint32_t id)
{
    return id % (1U << PO_ID_OWN_BITS);
}

PO_INLINE uint32_t po_id_face(uint32_t id)
{
    return id >> PO_ID_OWN_BITS;
}

/* The words of the body that a surface fills, rounded up to an even number. */
PO_INLINE int32_t po_surface_words(int32_t vertex_count)
{
    return vertex_count & ~1;
}

PO_INLINE int32_t po_list_length(PO_GLOBAL const po_cache_header *header, int list)
{
    return list < PO_VERTICES_OF_B
               ? header->lengths[list]
               : header->vertex_count - header->lengths[0] - header->lengths[1] - header->lengths[2];
}

/* Whether a surface's counts keep every read within the cache. */
PO_INLINE bool po_is_in_bounds(PO_GLOBAL const po_cache_header *header)
{
    return header->vertex_count <= PO_CACHE_VERTICES && po_list_length(header, PO_VERTICES_OF_B) >= 0 &&
           header->weighted_count <= header->needed_count &&
           header->needed_count <= 2 * header->vertex_count - 4;
}

/* A curve's cache starts with a bit for each vertex of A, then of B, that is inside the other. */
PO_INLINE int32_t po_inside_words(po_shape_ref shape)
{
    return (shape->vertices.count + 63) / 64;
}

/* Where its steps start, among the body's halves. */
PO_INLINE int32_t po_first_step(po_shape_ref a, po_shape_ref b)
{
    return 4 * (po_inside_words(a) + po_inside_words(b));
}

PO_INLINE bool po_curve_fits(po_shape_ref a, po_shape_ref b, int32_t steps)
{
    return a->stars && b->stars && po_first_step(a, b) + steps <= 4 * PO_CACHE_WORDS;
}

/* Each round is a bijection of the hash, so a change to any one word always shows. */
PO_INLINE uint64_t po_checksum(PO_GLOBAL const po_cache_data *cache, po_shape_ref a, po_shape_ref b)
{
    const uint64_t odd = PO_HASH_MULTIPLIER;
    const po_index words =
        cache->head.header.key < PO_FIRST_SURFACE_KEY
            ? PO_CACHE_WORDS
            : po_min_int(po_surface_words(cache->head.header.vertex_count), PO_CACHE_WORDS);
    uint64_t hash = (PO_CACHE_FORMAT + a->fingerprint + 3 * b->fingerprint + cache->head.header_word) * odd;
    for (po_index i = 0; i < words; i += 2) {
        hash = ((hash << 29 | hash >> 35) + cache->body.words[i]) * odd;
        hash = ((hash << 29 | hash >> 35) + cache->body.words[i + 1]) * odd;
    }
    return hash;
}

PO_INLINE void po_add_checksum(const po_job *job)
{
    po_cache_of(job)->checksum = po_checksum(po_cache_of(job), job->a, job->b);
}

#endif
