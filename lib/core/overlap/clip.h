/* The guess for small shapes: each body's edges, clipped by the other's planes in single precision. It has
 * no search and few branches, and needs to be right only mostly, since doubles then prove it (cache/guess.h).
 *
 * 1. Give each vertex an outcode, with a bit for each plane that it is outside, as Cohen and Sutherland do. A
 *    bit that all vertices have is a plane that separates the bodies.
 * 2. Drop the edges whose ends share a bit.
 * 3. Clip the rest, as Cyrus and Beck do: an edge enters the other body by the plane that cuts most off its
 *    start, and leaves by the one that cuts most off its end.
 *
 * It works on one lane's pair, with vectors along the planes. */
#ifndef PO_CORE_OVERLAP_CLIP_H
#define PO_CORE_OVERLAP_CLIP_H

#include "core/math/singles.h"
#include "core/shape/frame.h"

#ifndef __OPENCL_C_VERSION__

enum { PO_CLIP_BLOCKS = PO_MAX_SCAN_LENGTH / PO_SINGLES, PO_MAX_CLIPPED_EDGES = 3 * PO_MAX_CLIPPED_VERTICES };

/* Bodies that lie flush, as bricks and cells do, have few faces. Only of those is it asked whether they may.
 */
enum { PO_MAX_FLUSH_PLANES = 16 };

PO_STATIC_ASSERT(an_outcode_has_a_bit_for_each_plane, PO_MAX_SCAN_LENGTH <= 64);

/* One body's vertices against the other's planes. */
typedef struct po_outcodes {
    po_singles depths[PO_MAX_CLIPPED_VERTICES * PO_CLIP_BLOCKS]; /* Under the planes, vertex after vertex. */
    uint64_t codes[PO_MAX_CLIPPED_VERTICES];
    po_index blocks;
    bool is_inside; /* Every vertex. */
    bool is_close;  /* Some vertex is so near a plane that single precision cannot tell its side. */
} po_outcodes;

/* The part of an edge that is inside the other body. */
typedef struct po_clipped_edge {
    po_edge edge;
    uint16_t planes[2]; /* That cut off its start and its end, unless those are inside. */
} po_clipped_edge;

typedef struct po_clipping {
    po_clipped_edge edges[PO_MAX_CLIPPED_EDGES];
    po_clipped_edge missed[PO_MAX_CLIPPED_EDGES]; /* Those that reached step 3: if count is 0, all missed. */
    po_index count, tried;
    uint32_t inside; /* A bit for each vertex. */
} po_clipping;

/* The other body's planes from `first` on, in this one's coordinates: a normal, and the origin's depth. */
PO_INLINE void po_pull_back_block(po_shape_ref other, po_index first, const po_transform *to_other,
                                  po_index lane, po_singles planes[4])
{
    const po_matrix *m = &to_other->rotation;
    const po_row columns[3] = {{PO_LANE(m->x.x, lane), PO_LANE(m->y.x, lane), PO_LANE(m->z.x, lane), 0},
                               {PO_LANE(m->x.y, lane), PO_LANE(m->y.y, lane), PO_LANE(m->z.y, lane), 0},
                               {PO_LANE(m->x.z, lane), PO_LANE(m->y.z, lane), PO_LANE(m->z.z, lane), 0}};
    const po_wide limit = po_wide_splat(PO_MAX_SINGLE);
    po_wide parts[4][PO_SINGLES / PO_WIDE];
    PO_UNROLL for (int i = 0; i < PO_SINGLES / PO_WIDE; ++i)
    {
        const po_block block = po_span_block(po_whole_span(other, &other->planes), first + i * PO_WIDE);
        PO_UNROLL for (int k = 0; k < 3; ++k) parts[k][i] = po_block_dot(block, columns[k]);
        parts[3][i] = po_wide_max(
            po_wide_min(-po_block_heights(block, po_lane_of(to_other->offset, lane)), limit), -limit);
    }
    PO_UNROLL for (int k = 0; k < 4; ++k) planes[k] = po_singles_of(parts[k]);
}

/* Step 1, for `blocks` blocks of planes. Returns the bits that all vertices have. */
PO_INLINE uint64_t po_find_outcodes_in(po_index blocks, po_shape_ref own, po_shape_ref other,
                                       const po_transform *to_other, po_index lane, po_outcodes *out)
{
    po_singles planes[PO_CLIP_BLOCKS][4], *depths = out->depths;
    PO_UNROLL for (po_index block = 0; block < blocks; ++block)
        po_pull_back_block(other, block * PO_SINGLES, to_other, lane, planes[block]);
    const float *vertex = po_single_vertices_of(own);
    uint64_t common = ~(uint64_t)0, any = 0;
    po_singles nearest = po_singles_splat(-1);
    for (po_index i = 0, count = own->vertices.count; i < count; ++i, vertex += 3) {
        const po_singles x = po_singles_splat(vertex[0]), y = po_singles_splat(vertex[1]),
                         z = po_singles_splat(vertex[2]);
        uint64_t code = 0;
        PO_UNROLL for (po_index block = 0; block < blocks; ++block)
        {
            const po_singles *p = planes[block];
            const po_singles depth =
                po_singles_fma(-p[2], z, po_singles_fma(-p[1], y, po_singles_fma(-p[0], x, p[3])));
            *depths++ = depth;
            if (blocks * PO_SINGLES <= PO_MAX_FLUSH_PLANES)
                nearest = po_singles_max(nearest, -po_singles_abs(depth));
            code |= (uint64_t)po_singles_signs(depth) << block * PO_SINGLES;
        }
        common &= out->codes[i] = code;
        any |= code;
    }
    out->blocks = blocks;
    out->is_inside = !any;
    out->is_close = po_singles_signs((po_singles)(nearest > (float)-PO_SINGLE_NOISE));
    return common;
}

/* The highest score so far in each lane, and the first plane of the block that has it. */
typedef struct po_best_cut {
    po_singles score, first;
} po_best_cut;

PO_INLINE void po_raise_cut(po_best_cut *best, po_singles score, int32_t first)
{
    if (first > 0) /* Blocks come in rising order. */
        best->first =
            po_singles_max(po_singles_keep(score > best->score, po_singles_splat((float)first)), best->first);
    best->score = po_singles_max(score, best->score);
}

PO_INLINE float po_highest_cut(po_index blocks, const po_best_cut *best, uint32_t *plane)
{
    const po_singles highest = po_singles_reduce_max(best->score);
    const int lane = PO_LOWEST_BIT(po_singles_signs((po_singles)(best->score == highest)));
    *plane = (uint32_t)((blocks > 1 ? (int)best->first[lane] : 0) + lane);
    return highest[0];
}

/* Step 3 for one edge. With its ends at the heights h0 > 0 > h1, a plane cuts h0 / (h0 - h1) off its start.
 * Returns the sum of the parts cut off. */
PO_INLINE float po_clip_edge(po_index blocks, const po_outcodes *codes, po_edge edge, uint32_t planes[2])
{
    const po_singles *start = codes->depths + edge.from * blocks, *end = codes->depths + edge.to * blocks;
    po_best_cut cuts[2];
    cuts[0].score = cuts[0].first = cuts[1].score = cuts[1].first = po_singles_splat(0);
    PO_UNROLL for (po_index block = 0; block < blocks; ++block)
    {
        const po_singles per_drop =
            -1 / (po_singles_abs(start[block] - end[block]) + (float)(1 / PO_MAX_SINGLE));
        po_raise_cut(&cuts[0], start[block] * per_drop, (int32_t)block * PO_SINGLES);
        po_raise_cut(&cuts[1], end[block] * per_drop, (int32_t)block * PO_SINGLES);
    }
    return po_highest_cut(blocks, &cuts[0], &planes[0]) + po_highest_cut(blocks, &cuts[1], &planes[1]);
}

/* Steps 2 and 3. */
PO_INLINE void po_clip_edges_in(po_index blocks, po_shape_ref own, const po_outcodes *codes, po_clipping *out)
{
    const po_edge *edges = po_edges_of(own);
    po_index tried = 0, clipped = 0;
    uint32_t inside = 0;
    for (po_index first = 0, all = own->half_edge_count / 2; first < all; first += 64) {
        uint64_t kept = 0;
        for (po_index i = all < first + 64 ? all : first + 64; i-- > first;)
            kept = 2 * kept + ((codes->codes[edges[i].from] & codes->codes[edges[i].to]) == 0);
        for (; kept; kept &= kept - 1) {
            const po_edge edge = edges[first + PO_LOWEST_BIT(kept)];
            const uint32_t ends =
                (uint32_t)!codes->codes[edge.from] << edge.from | (uint32_t)!codes->codes[edge.to] << edge.to;
            uint32_t planes[2];
            const float lost = po_clip_edge(blocks, codes, edge, planes);
            out->missed[tried].edge = out->edges[clipped].edge = edge;
            PO_UNROLL for (int k = 0; k < 2; ++k) out->missed[tried].planes[k] =
                out->edges[clipped].planes[k] = (uint16_t)planes[k];
            ++tried;
            inside |= ends;
            clipped += (lost < 1) | (ends != 0);
        }
    }
    out->count = clipped;
    out->tried = tried;
    out->inside = inside;
}

/* Each is compiled for the commonest counts of blocks, whose loops are then unrolled. */
#define PO_WITH_BLOCKS(blocks, function, ...)                                                                \
    ((blocks) == 1   ? function(1, __VA_ARGS__)                                                              \
     : (blocks) == 2 ? function(2, __VA_ARGS__)                                                              \
     : (blocks) == 3 ? function(3, __VA_ARGS__)                                                              \
     : (blocks) == 4 ? function(4, __VA_ARGS__)                                                              \
                     : function(blocks, __VA_ARGS__))

PO_NOINLINE uint64_t po_find_outcodes(po_shape_ref own, po_shape_ref other, const po_transform *to_other,
                                      po_index lane, po_outcodes *out)
{
    const po_index blocks = (other->planes.count + PO_SINGLES - 1) / PO_SINGLES;
    return PO_WITH_BLOCKS(blocks, po_find_outcodes_in, own, other, to_other, lane, out);
}

PO_NOINLINE void po_clip_edges(po_shape_ref own, const po_outcodes *codes, po_clipping *out)
{
    PO_WITH_BLOCKS(codes->blocks, po_clip_edges_in, own, codes, out);
}

/* The depth of a vertex under a plane. */
PO_INLINE double po_depth_under(const po_outcodes *codes, po_index vertex, po_index plane)
{
    return codes->depths[vertex * codes->blocks + plane / PO_SINGLES][plane % PO_SINGLES];
}

#endif
#endif
