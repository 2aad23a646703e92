#include "pair_queries.h"

#include "dispatch.h"

void po_collide_group(const po_shape *const *shapes, const po_pose poses[2], int32_t count, po_cache *caches,
                      po_contact *contacts)
{
    uint32_t indices[2 * PO_MAX_GROUP];
    po_pose copies[2 * PO_MAX_GROUP];
    po_pair pairs[PO_MAX_GROUP];
    const uint32_t bodies = 2 * (uint32_t)count;
    for (uint32_t i = 0; i < bodies; i += 2) {
        pairs[i / 2] = (po_pair){indices[i] = i, indices[i + 1] = i + 1};
        copies[i] = poses[0];
        copies[i + 1] = poses[1];
    }
    const po_batch batch = {.flags = PO_SKIP_DEPTH,
                            .body_count = bodies,
                            .shapes = indices,
                            .poses = copies,
                            .pairs = pairs,
                            .caches = caches,
                            .contacts = contacts};
    po_single_kernels->collide_chunk((po_shape_list){shapes, bodies}, &batch, 0, count, NULL);
}

bool po_may_be_within(const po_shape *a, const po_pose *pose_a, const po_shape *b, const po_pose *pose_b,
                      double distance)
{
    const po_job job = po_job_of(a, pose_a, b, pose_b);
    return po_single_kernels->may_be_within(&job, distance);
}

po_exit po_cast_exit(const po_shape *a, const po_pose *pose_a, const po_shape *b, const po_pose *pose_b,
                     po_vec direction, po_cast_hint *hint)
{
    const po_job job = po_job_of(a, pose_a, b, pose_b);
    po_exit result;
    po_single_kernels->cast_exit(&job, (const double[]){direction.x, direction.y, direction.z}, hint,
                                 &result);
    return result;
}
