/* One pair's inputs and outputs, and why they may be refused. The core orders a pair so that A is the shape
 * with fewer faces; so a sphere is A. A half-space is B. */
#ifndef PO_CORE_SHAPE_JOB_H
#define PO_CORE_SHAPE_JOB_H

#include "core/shape/layout.h"

enum { PO_FROM_A = 0, PO_FROM_B = 1 }; /* The values of a `body`. */

typedef struct po_job {
    po_shape_ref a, b;
    PO_GLOBAL const po_pose *pose_a, *pose_b;
    PO_GLOBAL const double *shift; /* May be null, as may the cache. */
    PO_GLOBAL po_cache *cache;
    PO_GLOBAL po_contact *contact;
    double sign; /* -1 if the user's first body is B. */
} po_job;

/* The order depends on the shapes alone, so that a cache still serves when the user swaps two
 * different ones. */
PO_INLINE po_job po_job_of(po_shape_ref a, PO_GLOBAL const po_pose *pose_a, po_shape_ref b,
                           PO_GLOBAL const po_pose *pose_b)
{
    const int swap = a->rank > b->rank;
    const po_job job = {PO_CHOOSE(po_shape_ref, swap, b, a),
                        PO_CHOOSE(po_shape_ref, swap, a, b),
                        PO_CHOOSE(const po_pose *, swap, pose_b, pose_a),
                        PO_CHOOSE(const po_pose *, swap, pose_a, pose_b),
                        0,
                        0,
                        0,
                        1 - 2 * swap};
    return job;
}

/* Why a position, a body or a whole job is invalid, or PO_OK. These are asked only where po_is_ordinary
 * has doubts. */
PO_RARE po_status po_position_status(PO_GLOBAL const double *position)
{
    if (!isfinite(position[0]) || !isfinite(position[1]) || !isfinite(position[2]))
        return PO_ERROR_POSITION;
    const double longest = fmax(fmax(fabs(position[0]), fabs(position[1])), fabs(position[2]));
    return longest <= PO_MAX_POSITION ? PO_OK : PO_ERROR_RANGE;
}

PO_RARE po_status po_pose_status(PO_GLOBAL const po_pose *pose)
{
    PO_GLOBAL const double *q = pose->rotation;
    if (!isfinite(q[0]) || !isfinite(q[1]) || !isfinite(q[2]) || !isfinite(q[3]) ||
        (q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0))
        return PO_ERROR_ROTATION;
    if (!isfinite(pose->scale) || pose->scale <= 0)
        return PO_ERROR_SCALE;
    return po_position_status(pose->position);
}

PO_RARE po_status po_body_status(po_shape_ref shape, PO_GLOBAL const po_pose *pose)
{
    const po_status status = po_pose_status(pose);
    if (status == PO_ERROR_ROTATION || status == PO_ERROR_SCALE || po_is_half_space(shape))
        return status;
    const double radius = pose->scale * shape->unit * shape->radius;
    return radius < PO_MIN_RADIUS || radius > PO_MAX_RADIUS ? PO_ERROR_RANGE : status;
}

PO_RARE po_status po_job_status(const po_job *job)
{
    const po_status of_a = po_body_status(job->a, job->pose_a), of_b = po_body_status(job->b, job->pose_b);
    if (of_a != PO_OK || of_b != PO_OK)
        return of_a != PO_OK ? of_a : of_b;
    if (po_is_half_space(job->a))
        return PO_ERROR_HALF_SPACE;
    return job->shift ? po_position_status(job->shift) : PO_OK;
}

/* What a bounding box needs beyond the vertices, so that bodies in contact have boxes that meet. */
PO_INLINE double po_bounds_margin(double size, double position)
{
    return 2 * PO_TOLERANCE * size + PO_POSITION_ERROR * fabs(position);
}

/* A contact with no numbers: apart if the status is PO_OK, else invalid. */
PO_INLINE void po_report_nothing(PO_GLOBAL po_contact *contact, po_status status)
{
    const po_contact nothing = {
        0, 0, 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, status == PO_OK ? PO_SEPARATED : PO_INVALID, status};
    *contact = nothing;
}

#endif
