/* The part of the pipeline that has no place in lanes, for one pair that GJK could not separate: the hull,
 * its features and the states. */
#ifndef PO_CORE_SOLVE_H
#define PO_CORE_SOLVE_H

#include "depth.h"
#include "features.h"
#include "quickhull.h"
#include "remember.h"
#include "way_out.h"

#if PO_LANES == 1

/* The room that the search for an enclosed body's way out may use. */
enum { PO_WAY_OUT_CAPACITY = 256 };

/* A's faces weigh nothing here, B's -1 and shared ones -1/2. The polytope must have a vertex. */
PO_INLINE po_sums po_sum_polytope(po_polytope *p, const po_pairs *pair)
{
    po_sums sums = po_no_sums();
    int32_t apex = 0;
    while (!po_is_alive(p, apex))
        ++apex;
    for (int32_t i = 0; i < p->used; ++i)
        po_set_point(p, i, po_add_vertex(&sums, po_point_at(p, po_is_alive(p, i) ? i : apex)), 0);
    sums.apex = po_point_at(p, apex);
    for (po_face_walk walk = {0, 0, 0}; po_next_face(p, &walk);) {
        const int32_t body = po_plane_body(walk.plane);
        for (int32_t k = 2; k < walk.count; ++k) {
            const po_triangle triangle =
                po_triangle_of(sums.apex, po_point_at(p, p->queue[0]), po_point_at(p, p->queue[k - 1]),
                               po_point_at(p, p->queue[k]));
            const bool shared = PO_UNLIKELY(p->flush) && po_is_shared(pair, sums.apex, &triangle, 1, body);
            po_add_volume(&sums, &triangle);
            po_add_area(&sums, &triangle, shared ? -0.5 : -body);
        }
    }
    return sums;
}

PO_INLINE po_vec po_mean_vertex(const po_polytope *p)
{
    po_vec sum = po_vec_of(0, 0, 0);
    for (int32_t i = 0; i < p->used; ++i)
        if (po_is_alive(p, i))
            sum = po_add(sum, po_point_at(p, i));
    return po_scale(1.0 / po_vertex_count(p), sum);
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
        if (memory)
            po_remember_overlap(pair, p, memory);
    } else if (features->state == PO_TOUCHING && !pair->wall) {
        features->normal = po_touching_normal(pair);
    } else if (features->state == PO_ENCLOSED && !pair->wall) {
        if (p->capacity < PO_WAY_OUT_CAPACITY)
            return false;
        features->normal = po_find_way_out(p, pair, PO_WAY_OUT_CAPACITY).normal;
    }
    return true;
}

#endif
#endif
