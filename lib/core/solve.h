/* The part of the pipeline that has no place in lanes, for one pair that GJK could not separate: the
 * overlap's surface, its features and the states. */
#ifndef PO_CORE_SOLVE_H
#define PO_CORE_SOLVE_H

#include "explore.h"
#include "quickhull.h"
#include "recall_curve.h"
#include "recall_touch.h"
#include "remember.h"
#include "remember_curve.h"
#include "surface.h"
#include "way_out.h"

#if PO_LANES == 1

/* The room that the search for a normal may use, where there is no area to give one. */
enum { PO_WAY_OUT_CAPACITY = 256 };

/* The features, but for the normal where there is no area. False for lack of room. */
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
            *features = po_features_of(&sums, pair);
        }
    } else if (po_is_common_point(pair, po_rows_of(interior).v)) {
        /* Where surfaces meet at a low angle, a gap far below the tolerance can leave no vertex. */
        features->state = PO_TOUCHING;
        features->point = po_rows_of(interior).v;
    }
    *polytope = p;
    return true;
}

/* For bodies that meet with no area. False for lack of room. */
PO_STEP bool po_find_normal(po_polytope *p, const po_pairs *pair, po_features *features)
{
    if (pair->wall) {
        features->normal = po_into_wall();
        return true;
    }
    const bool full_room = p->capacity >= PO_WAY_OUT_CAPACITY;
    const po_way_out way =
        po_find_way_out(p, pair, 0, full_room ? PO_WAY_OUT_CAPACITY : (int32_t)p->capacity);
    features->normal = way.normal;
    return way.shortest || full_room;
}

enum { PO_SOLVED, PO_NEEDS_ROOM, PO_NEEDS_HULL, PO_NEEDS_NORMAL };

/* Returns one of the above. `memory` may be null. */
PO_STEP int po_solve_by_hull(po_polytope *p, const po_pairs *pair, po_row interior,
                             PO_GLOBAL po_memory *memory, po_features *features)
{
    if (!po_measure(p, pair, interior, features))
        return PO_NEEDS_ROOM;
    if (features->area > 0 && memory)
        po_remember_hull(pair, p, memory);
    return features->area > 0 || features->state == PO_SEPARATED ? PO_SOLVED : PO_NEEDS_NORMAL;
}

/* Likewise, for a pair in general position. */
PO_STEP int po_solve_by_outline(const po_polytope *p, const po_pairs *pair, po_row interior,
                                PO_GLOBAL po_memory *memory, po_outline *found, po_features *features)
{
    po_outline o = po_outline_in(p, pair); /* A copy that no store through the scratch can alias. */
    if (!po_find_outline(&o, pair, interior)) {
        const int32_t ample = po_ample_capacity(pair->a[0]->planes.count, pair->b[0]->planes.count);
        const bool can_grow = p->capacity < po_least(ample, PO_MOST_OUTLINE_CAPACITY);
        return o.is_full && can_grow ? PO_NEEDS_ROOM : PO_NEEDS_HULL;
    }
    const po_sums sums = po_sum_outline(&o);
    *features = po_features_of(&sums, pair);
    if (po_is_thin(&sums, po_tolerance(&pair->frame)))
        return PO_NEEDS_HULL;
    if (features->area == 0)
        return PO_NEEDS_NORMAL;
    *found = o;
    if (memory && o.vertex_count <= PO_CACHE_VERTICES)
        po_remember_outline(pair, found, memory);
    else if (memory && po_is_large(features->volume, pair->frame.radius))
        po_remember_curve(pair, found, memory);
    return PO_SOLVED;
}

/* By the outline where that serves, unless the caller wants the hull; then `found` is left without vertices.
 * False for lack of room. */
PO_INLINE bool po_solve(po_polytope *p, const po_pairs *pair, po_row interior, PO_GLOBAL po_memory *memory,
                        bool by_hull, po_outline *found, po_features *features)
{
    found->vertex_count = 0;
    int outcome = by_hull ? PO_NEEDS_HULL : po_solve_by_outline(p, pair, interior, memory, found, features);
    if (outcome == PO_NEEDS_HULL)
        outcome = po_solve_by_hull(p, pair, interior, memory, features);
    if (outcome != PO_NEEDS_NORMAL)
        return outcome == PO_SOLVED;
    if (!po_find_normal(p, pair, features))
        return false;
    if (memory && features->state == PO_TOUCHING)
        po_remember_touch(pair, features, memory);
    return true;
}

#endif
#endif
