#include "polyoverlap/contact.h"

#include "dispatch.h"

po_status po_collide(const po_shape *a, const po_pose *pose_a, const po_shape *b, const po_pose *pose_b,
                     po_cache *cache, po_contact *contact)
{
    if (!a || !pose_a || !b || !pose_b || !contact) {
        if (contact)
            po_report_nothing(contact, PO_ERROR_NULL);
        return PO_ERROR_NULL;
    }
    po_job job = po_job_of(a, pose_a, b, pose_b);
    job.cache = cache;
    job.contact = contact;
    return po_kernels_of_isa[job.a->isa]->collide(&job);
}
