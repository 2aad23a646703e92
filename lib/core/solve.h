/* The part of the pipeline that has no place in lanes, for one pair that GJK could not separate: the hull,
 * its features and the states. */
#ifndef PO_CORE_SOLVE_H
#define PO_CORE_SOLVE_H

#include "quickhull.h"
#include "recall_curve.h"
#include "recall_touch.h"
#include "remember_curve.h"
#include "surface.h"
#include "way_out.h"

#if PO_LANES == 1

/* The room that the search for a normal may use, where there is no area to give one. */
enum { PO_WAY_OUT_CAPACITY = 256 };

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
    } else if (po_is_common_point(pair, po_rows_of(interior).v)) {
        /* Where surfaces meet at a low angle, a gap far below the tolerance can leave no vertex. */
        features->state = PO_TOUCHING;
        features->point = po_rows_of(interior).v;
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
            po_is_large(features->volume, pair->frame.radius))
            po_remember_curve(pair, p, memory);
    } else if (features->state != PO_SEPARATED && !pair->wall) {
        const bool full_room = p->capacity >= PO_WAY_OUT_CAPACITY;
        const po_way_out way =
            po_find_way_out(p, pair, 0, full_room ? PO_WAY_OUT_CAPACITY : (int32_t)p->capacity);
        features->normal = way.normal;
        if (!way.shortest && !full_room)
            return false;
    }
    if (memory && features->state == PO_TOUCHING)
        po_remember_touch(pair, features, memory);
    return true;
}

#endif
#endif
