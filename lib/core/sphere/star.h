/* A star is a vertex or an edge of a polyhedron, with the faces round it. Pairs are in the lanes. */
#ifndef PO_CORE_SPHERE_STAR_H
#define PO_CORE_SPHERE_STAR_H

#include "core/sphere/suspects.h"

/* A vertex with more edges is left to the general stage: each takes 6 kB of stack at 8 lanes. */
enum { PO_MAX_STAR_EDGES = 9 };

/* The rays from an apex to the ends of its edges, and the faces between them: face k lies between rays k and
 * k + 1. An edge has two rays. Lanes with fewer rays than others repeat their first. */
typedef struct po_star {
    po_vec apex;
    po_vec rays[PO_MAX_STAR_EDGES + 1], normals[PO_MAX_STAR_EDGES];
    po_vec wings[2]; /* For an edge: from the apex to a third vertex of each face. */
    po_real count;
    int most; /* In any lane. */
} po_star;

/* The half-edge that is so many steps on round its face, where that is under a whole turn. No branch could be
 * predicted here. */
PO_INLINE int32_t po_step_in_face(PO_GLOBAL const int32_t *bounds, int32_t half_edge, int32_t steps)
{
    return half_edge + steps - ((bounds[1] - bounds[0]) & -(half_edge + steps >= bounds[1]));
}

/* The apex is the edge's point nearest to the centre. Returns the lanes where that is not an end. */
PO_INLINE po_mask po_load_edge_star(const po_pairs *pairs, po_vec centre, const int32_t first[PO_LANES],
                                    po_star *star)
{
    PO_GLOBAL const po_row *ends[2][PO_LANES], *planes[2][PO_LANES], *wings[2][PO_LANES];
    PO_EACH_LANE (i) {
        const po_shape_ref shape = pairs->b[i];
        PO_GLOBAL const po_half_edge *edges = po_half_edges_of(shape), *edge = edges + first[i];
        PO_UNROLL for (int k = 0; k < 2; ++k, edge = edges + edge->twin)
        {
            PO_GLOBAL const int32_t *bounds = po_face_starts_of(shape) + edge->neighbour;
            const int32_t opposite = po_step_in_face(bounds, edge->twin, (bounds[1] - bounds[0] - 1) >> 1);
            ends[k][i] = po_vertices_of(shape) + edge->to;
            planes[k][i] = po_planes_of(shape) + edge->neighbour;
            wings[k][i] = po_vertices_of(shape) + edges[opposite].to;
        }
    }
    const po_vec from = po_gather_rows(ends[1]).v, edge = po_sub(po_gather_rows(ends[0]).v, from);
    const po_real along = po_dot(po_sub(centre, from), edge), square = po_dot(edge, edge);
    const po_mask valid = (along > 0) & (along < square);
    const po_real part = po_keep(valid, along) / (square + PO_TINY);
    star->apex = po_add_scaled(from, part, edge);
    star->rays[0] = star->rays[2] = po_scale(1 - part, edge);
    star->rays[1] = po_scale(-part, edge);
    PO_UNROLL for (int k = 0; k < 2; ++k)
    {
        star->normals[k] = po_gather_rows(planes[k]).v;
        star->wings[k] = po_sub(po_gather_rows(wings[k]).v, star->apex);
    }
    star->count = po_splat(2);
    star->most = 2;
    return valid;
}

/* Round the vertex that a half-edge leaves. Returns the lanes whose edges fit. */
PO_INLINE po_mask po_load_vertex_star(const po_pairs *pairs, const int32_t first[PO_LANES], po_star *star)
{
    PO_GLOBAL const po_row *apexes[PO_LANES], *tips[PO_MAX_STAR_EDGES][PO_LANES],
        *planes[PO_MAX_STAR_EDGES][PO_LANES];
    int32_t leaving[PO_LANES], counts[PO_LANES], open[PO_LANES], most = 0;
    PO_EACH_LANE (i) {
        apexes[i] = po_vertices_of(pairs->b[i]) + po_half_edges_of(pairs->b[i])[first[i]].from;
        leaving[i] = first[i];
        counts[i] = 0;
        open[i] = -1;
    }
    for (int32_t any_open = -1; any_open && most < PO_MAX_STAR_EDGES; ++most) {
        any_open = 0;
        for (int i = 0; i < PO_LANES; ++i) {
            const po_shape_ref shape = pairs->b[i];
            PO_GLOBAL const po_half_edge *edge = po_half_edges_of(shape) + leaving[i];
            const int32_t next = po_step_in_face(po_face_starts_of(shape) + edge->neighbour, edge->twin, 1);
            tips[most][i] = po_vertices_of(shape) + edge->to;
            planes[most][i] = po_planes_of(shape) + edge->neighbour;
            counts[i] -= open[i];
            leaving[i] += (next - leaving[i]) & open[i];
            open[i] = -(leaving[i] != first[i]);
            any_open |= open[i];
        }
    }
    star->apex = po_gather_rows(apexes).v;
    for (int k = 0; k < most; ++k) {
        star->rays[k] = po_sub(po_gather_rows(tips[k]).v, star->apex);
        star->normals[k] = po_gather_rows(planes[k]).v;
    }
    star->rays[most] = star->rays[0];
    star->count = po_real_of(counts);
    star->most = most;
    return po_real_of(open) == 0;
}

#endif
