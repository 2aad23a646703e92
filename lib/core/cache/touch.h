/* The cache of bodies that touched, as bricks next to each other do step after step. They still touch if
 * the cached point is in both, and they do not reach past each other along the cached normal. That is a
 * proof whatever the cache holds, so it has no checksum. The bodies must also be where they were: after a
 * slide, the point would still be common to them, but not the one that a call without a cache gives. */
#ifndef PO_CORE_CACHE_TOUCH_H
#define PO_CORE_CACHE_TOUCH_H

#include "core/cache/format.h"
#include "core/features/integrals.h"
#include "core/shape/support.h"

/* Numbers up to 256 are stored as integers, in this many parts of 1, so that any bytes are finite. */
#define PO_FIXED_POINT 0x1p54

#if PO_LANES == 1
/* The point, the normal, and the relative pose: its offset and two rows of its rotation. */
PO_INLINE void po_store_touch(const po_pairs *pair, const po_features *features,
                              PO_GLOBAL po_cache_data *cache)
{
    const po_transform *a_to_b = &pair->frame.a_to_b;
    const po_vec kept[5] = {features->point, features->normal, a_to_b->offset, a_to_b->rotation.x,
                            a_to_b->rotation.y};
    for (int k = 0; k < 5; ++k) {
        const double parts[3] = {kept[k].x, kept[k].y, kept[k].z};
        for (int n = 0; n < 3; ++n)
            cache->body.words[3 * k + n] =
                (uint64_t)(int64_t)(PO_FIXED_POINT * po_min(po_max(parts[n], -256), 256));
    }
    cache->head.header.key = PO_TOUCH_KEY;
}
#endif

PO_INLINE po_vec po_stored_vec(const po_job *const jobs[PO_LANES], int first)
{
    po_vec v = po_vec_splat(0, 0, 0);
    PO_EACH_LANE (i) {
        PO_GLOBAL const uint64_t *words = po_cache_of(jobs[i])->body.words + first;
        PO_LANE(v.x, i) = (double)(int64_t)words[0];
        PO_LANE(v.y, i) = (double)(int64_t)words[1];
        PO_LANE(v.z, i) = (double)(int64_t)words[2];
    }
    return po_scale(po_splat(1 / PO_FIXED_POINT), v);
}

/* Returns the lanes that still touch so, with their features. */
PO_INLINE po_mask po_validate_touch(const po_job *const jobs[PO_LANES], const po_pairs *pairs,
                                    po_features *features)
{
    const po_vec normal = po_admit_axis(pairs, po_stored_vec(jobs, 3));
    *features = po_no_features();
    features->state = po_splat(PO_TOUCHING);
    features->point = po_stored_vec(jobs, 0);
    features->normal = normal;
    const po_transform *a_to_b = &pairs->frame.a_to_b;
    const po_real moved = po_max(po_norm_inf(po_sub(a_to_b->offset, po_stored_vec(jobs, 6))),
                                 po_max(po_norm_inf(po_sub(a_to_b->rotation.x, po_stored_vec(jobs, 9))),
                                        po_norm_inf(po_sub(a_to_b->rotation.y, po_stored_vec(jobs, 12)))));
    return (moved <= po_tolerance(&pairs->frame)) & (po_abs(po_dot(normal, normal) - 1) < PO_UNIT_ERROR) &
           (po_minkowski_support_value(pairs, normal) <= po_tolerance(&pairs->frame)) &
           po_is_common_point(pairs, features->point);
}

#endif
