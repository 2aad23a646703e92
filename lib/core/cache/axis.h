/* The cache of bodies that were apart: the axis that separated them. If it still does, that is a proof
 * whatever the cache holds, so it has no checksum. */
#ifndef PO_CORE_CACHE_AXIS_H
#define PO_CORE_CACHE_AXIS_H

#include "core/cache/format.h"
#include "core/shape/support.h"

/* In the lanes whose bits are set. The key sorts pairs by the length of their scans. */
PO_INLINE void po_store_axis(const po_job *const jobs[PO_LANES], po_vec axis, int lanes)
{
    const po_vec scaled = po_scale((1 << 30) / (po_norm_inf(axis) + PO_TINY), axis);
    PO_EACH_LANE (i) {
        if (!(lanes >> i & 1))
            continue;
        PO_GLOBAL po_cache_data *cache = po_cache_of(jobs[i]);
        const int32_t vertices = jobs[i]->a->vertices.count + jobs[i]->b->vertices.count;
        cache->head.header.key =
            (uint8_t)po_min_int(PO_FIRST_AXIS_KEY + vertices / 8, PO_FIRST_CURVE_KEY - 1);
        cache->body.axis[0] = (int32_t)PO_LANE(scaled.x, i);
        cache->body.axis[1] = (int32_t)PO_LANE(scaled.y, i);
        cache->body.axis[2] = (int32_t)PO_LANE(scaled.z, i);
    }
}

/* Returns the lanes that are still apart. */
PO_INLINE po_mask po_validate_axis(const po_job *const jobs[PO_LANES], const po_pairs *pairs)
{
    int32_t parts[3][PO_LANES];
    PO_EACH_LANE (i) {
        for (int k = 0; k < 3; ++k)
            parts[k][i] = po_cache_of(jobs[i])->body.axis[k];
    }
    const po_vec axis = po_vec_of(po_real_of(parts[0]), po_real_of(parts[1]), po_real_of(parts[2]));
    return po_axis_separates(pairs, axis);
}

#endif
