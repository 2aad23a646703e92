/* One batch of a workload, and the ways in which the device benchmark runs it. */
#ifndef BENCH_DEVICE_WAYS_H
#define BENCH_DEVICE_WAYS_H

#include "polyoverlap/opencl.h"
#include "workload.h"

typedef enum way { ON_DEVICE, WITH_TRANSFERS, ON_CPU, BY_CALLS, WAYS } way;

typedef struct backends {
    po_backend *device, *cpu;
} backends;

typedef struct rig {
    backends backends;
    workload *w;
    po_batch batch;
    po_pose *poses[2]; /* At even and at odd steps. */
    po_opencl_batch resident;
    struct _cl_mem *resident_poses[2];
} rig;

/* The back ends hold the workload's shapes while the rig lasts. Beyond its own pairs, the workload repeats,
 * with further caches and contacts. */
rig rig_create(const backends *b, workload *w, size_t pair_count);
void rig_destroy(rig *r);

/* Empties the caches and contacts. False if the batch does not fit on the device. */
bool rig_prepare(rig *r, way how);

/* On the device, the steps are enqueued together, and the host waits once. */
void rig_run(rig *r, way how, bool cached, int first_step, int steps);

/* Leaves the last step's results in batch.contacts. */
void rig_fetch(rig *r, way how);

#endif
