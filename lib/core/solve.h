/* The part of the pipeline that has no place in lanes, for one pair that GJK could not separate: the hull,
 * its features and the states. */
#ifndef PO_CORE_SOLVE_H
#define PO_CORE_SOLVE_H

#include "features.h"
#include "quickhull.h"
#include "recall_curve.h"
#include "remember_curve.h"
#include "way_out.h"

#if PO_LANES == 1

/* The room that the search for a normal may use, where there is no area to give one. */
enum { PO_WAY_OUT_CAPACITY = 256 };

/* A back end with lanes to spare puts its own copy of po_sum_in_lanes here. */
#ifndef PO_SUM_IN_LANES
#define PO_SUM_IN_LANES po_sum_in_lanes
#endif

enum { PO_TRIANGLES_AT_ONCE = PO_WIDE == 1 ? 1 : 96 };

/* Turns the triangles' planes into weights: A's faces weigh nothing here, B's -1 and shared ones -1/2. */
PO_INLINE void po_weigh(const po_polytope *p, const po_pairs *pair, po_listed_triangle *list, po_index count)
{
    for (po_index i = 0; i < count; ++i)
        list[i].plane = 2 * po_plane_body(list[i].plane);
    for (po_index i = 0; PO_UNLIKELY(p->flush) && i < count; ++i) {
        const po_vec a = po_point_at(p, list[i].corner[0]);
        const po_triangle triangle =
            po_triangle_of(a, a, po_point_at(p, list[i].corner[1]), po_point_at(p, list[i].corner[2]));
        if (po_is_shared(pair, a, &triangle, 1, list[i].plane / 2))
            list[i].plane = 1;
    }
}

/* The polytope must have a vertex. Leaves them listed in p->queue. */
PO_INLINE po_sums po_sum_polytope(const po_polytope *p, const po_pairs *pair)
{
    po_list_vertices(p);
    const po_index mask = po_clear_buckets(p, pair->a[0]->planes.count + pair->b[0]->planes.count);
    const int32_t apex = p->queue[0];
    po_listed_triangle list[PO_TRIANGLES_AT_ONCE + 2 + PO_WIDE];
    po_sums sums = po_no_sums();
    po_quad low = po_quad_load(&p->points[apex]), high = low;
    for (po_index i = 0, vertices = po_vertex_count(p); i < vertices;) {
        po_index count = 0;
        for (; i < vertices && count < PO_TRIANGLES_AT_ONCE; ++i) {
            low = po_quad_min(low, po_quad_load(&p->points[p->queue[i]]));
            high = po_quad_max(high, po_quad_load(&p->points[p->queue[i]]));
            count = po_list_triangles(p, mask, p->queue[i], list, count);
        }
        po_weigh(p, pair, list, count);
        PO_SUM_IN_LANES(p->points, apex, list, count, (double *)&sums.total);
    }
    po_row box[2];
    po_quad_store(&box[0], low);
    po_quad_store(&box[1], high);
    sums.apex = po_point_at(p, apex);
    sums.low = po_rows_of(box[0]).v;
    sums.high = po_rows_of(box[1]).v;
    return sums;
}

PO_INLINE po_vec po_mean_vertex(const po_polytope *p)
{
    po_vec sum = po_vec_of(0, 0, 0);
    for (po_index i = 0; i < po_vertex_count(p); ++i)
        sum = po_add(sum, po_point_at(p, p->queue[i]));
    return po_scale(1 / (double)po_vertex_count(p), sum);
}

/* All features but the depth, and but the normal where there is no area. False for lack of room. */
PO_STEP bool po_measure(po_polytope *polytope, const po_pairs *pair, po_row interior, po_features *features)
{
    const double tolerance = po_tolerance(&pair->frame);
    po_polytope p = *polytope; /* A copy that no store through the scratch can alias. */
    *features = po_no_features();
    if (!po_quickhull(&p, pair, interior))
        return false;
    if (po_vertex_count(&p) > 0) {
        const po_sums sums = po_sum_polytope(&p, pair);
        if (PO_UNLIKELY(po_is_thin(&sums, tolerance))) {
            features->state = PO_TOUCHING;
            features->point = po_mean_vertex(&p);
        } else {
            *features = po_features_of(&sums, tolerance);
        }
    }
    *polytope = p;
    return true;
}

/* All features but the depth. `memory` may be null. False for lack of room. */
PO_STEP bool po_solve(po_polytope *p, const po_pairs *pair, po_row interior, PO_GLOBAL po_memory *memory,
                      po_features *features)
{
    if (!po_measure(p, pair, interior, features))
        return false;
    if (features->area > 0) {
        if (memory && !po_remember_surface(pair, p, memory) && !p->flush &&
            po_is_large(features->volume, features->area, pair->frame.radius))
            po_remember_curve(pair, p, memory);
    } else if (features->state != PO_SEPARATED && !pair->wall) {
        const bool full_room = p->capacity >= PO_WAY_OUT_CAPACITY;
        const po_way_out way =
            po_find_way_out(p, pair, full_room ? PO_WAY_OUT_CAPACITY : (int32_t)p->capacity);
        features->normal = way.normal;
        return way.shortest || full_room;
    }
    return true;
}

#endif
#endif
