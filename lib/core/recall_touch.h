/* Step 0 for bodies that touched, as bricks side by side do step after step. They still touch if the cached
 * point is in both, and they do not reach past each other along the cached normal. That is a proof whatever
 * the cache holds, so it has no seal. */
#ifndef PO_CORE_RECALL_TOUCH_H
#define PO_CORE_RECALL_TOUCH_H

#include "cache.h"
#include "features.h"
#include "support.h"

#define PO_FIXED_POINT 0x1p60 /* Integers, so that any bytes are finite. */

#if PO_LANES == 1
PO_INLINE void po_remember_touch(const po_features *features, PO_GLOBAL po_memory *memory)
{
    const po_vec p = features->point, n = features->normal;
    const double numbers[6] = {p.x, p.y, p.z, n.x, n.y, n.z};
    for (int k = 0; k < 6; ++k)
        memory->body.words[k] = (uint64_t)(int64_t)(PO_FIXED_POINT * po_min(po_max(numbers[k], -4), 4));
    memory->head.header.key = PO_TOUCH_KEY;
}
#endif

PO_INLINE po_vec po_remembered_vec(const po_job *const jobs[PO_LANES], int first)
{
    po_vec v = po_vec_splat(0, 0, 0);
    PO_EACH_LANE (i) {
        PO_GLOBAL const uint64_t *words = po_memory_of(jobs[i])->body.words + first;
        PO_LANE(v.x, i) = (double)(int64_t)words[0];
        PO_LANE(v.y, i) = (double)(int64_t)words[1];
        PO_LANE(v.z, i) = (double)(int64_t)words[2];
    }
    return po_scale(po_splat(1 / PO_FIXED_POINT), v);
}

/* Returns the lanes that still touch so, with their features. */
PO_INLINE po_mask po_recall_touch(const po_job *const jobs[PO_LANES], const po_pairs *pairs,
                                  po_features *features)
{
    const po_vec normal = po_choose(pairs->wall, po_into_wall(), po_remembered_vec(jobs, 3));
    *features = po_no_features();
    features->state = po_splat(PO_TOUCHING);
    features->point = po_remembered_vec(jobs, 0);
    features->normal = normal;
    return (po_abs(po_dot(normal, normal) - 1) < 0x1p-49) &
           (po_reach_along(pairs, normal) <= po_tolerance(&pairs->frame)) &
           po_is_common_point(pairs, features->point);
}

#endif
