/* The CPU back end: its copies of the shapes, and threads over chunks of pairs. */
#include "backend.h"

#include <stdatomic.h>

#include "dispatch.h"
#include "memory.h"
#include "resident.h"
#include "shape/pack.h"
#include "sized.h"
#include "slots.h"

typedef struct cpu_backend {
    po_backend base;
    const po_kernels *kernels;
    po_slots slots; /* Of po_shape *. */
} cpu_backend;

static po_shape **shapes_of(const cpu_backend *cpu)
{
    return cpu->slots.items;
}

static void release_shape(const cpu_backend *cpu, po_shape *shape)
{
    if (!cpu->base.borrows_shapes)
        po_free_aligned(shape);
}

static po_status add_shape(po_backend *backend, const po_shape *shape, uint32_t *index)
{
    cpu_backend *cpu = (cpu_backend *)backend;
    po_shape *kept = (po_shape *)shape;
    po_status status = backend->borrows_shapes ? PO_OK : po_shape_copy(shape, &kept);
    if (status == PO_OK)
        status = po_slots_take(&cpu->slots, sizeof(po_shape *), index);
    if (status != PO_OK) {
        release_shape(cpu, kept);
        return status;
    }
    shapes_of(cpu)[*index] = kept;
    return PO_OK;
}

static po_status remove_shape(po_backend *backend, uint32_t index)
{
    cpu_backend *cpu = (cpu_backend *)backend;
    if (index >= cpu->slots.count || !shapes_of(cpu)[index])
        return PO_ERROR_SHAPE_INDEX;
    release_shape(cpu, shapes_of(cpu)[index]);
    shapes_of(cpu)[index] = NULL;
    po_slots_give_back(&cpu->slots, index);
    return PO_OK;
}

typedef struct batch_call {
    const cpu_backend *cpu;
    const po_batch *batch;
    const po_distances *distances; /* NULL for contacts. */
    atomic_bool any_invalid;
} batch_call;

static void run_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    batch_call *call = context;
    const cpu_backend *cpu = call->cpu;
    const po_shape_list shapes = {(const po_shape *const *)shapes_of(cpu), cpu->slots.count};
    bool all_valid = true;
    const size_t most = call->distances ? PO_CHUNK : PO_WINDOW;
    for (; first < end; first += most) {
        const int32_t count = (int32_t)(end - first < most ? end - first : most);
        all_valid &= call->distances
                         ? cpu->kernels->distance_chunk(shapes, call->batch, call->distances, first, count)
                         : cpu->kernels->collide_chunk(shapes, call->batch, first, count, NULL);
    }
    if (!all_valid)
        atomic_store(&call->any_invalid, true);
}

static po_status run_batch(po_backend *backend, const po_batch *batch, const po_distances *distances)
{
    batch_call call = {.cpu = (const cpu_backend *)backend, .batch = batch, .distances = distances};
    const size_t threads = batch->pair_count > PO_CHUNK ? po_thread_count(&backend->pool) : 1;
    po_parallel_for(&backend->pool, threads, batch->pair_count, PO_CHUNK, run_range, &call);
    return atomic_load(&call.any_invalid) ? PO_ERROR_INVALID_PAIRS : PO_OK;
}

static po_status collide(po_backend *backend, const po_batch *batch)
{
    return run_batch(backend, batch, NULL);
}

static po_status create_resident(po_backend *backend, po_resident **set)
{
    const cpu_backend *cpu = (const cpu_backend *)backend;
    return po_cpu_create_resident(cpu->kernels, &cpu->slots, &backend->pool, set);
}

static void destroy(po_backend *backend)
{
    cpu_backend *cpu = (cpu_backend *)backend;
    for (uint32_t i = 0; i < cpu->slots.count; ++i)
        release_shape(cpu, shapes_of(cpu)[i]);
    po_slots_release(&cpu->slots);
    free(cpu);
}

po_status po_backend_create_cpu(const po_cpu_options *options, po_backend **backend)
{
    static const po_backend_methods methods = {add_shape, remove_shape, collide,
                                               destroy,   run_batch,    create_resident};
    if (!backend)
        return PO_ERROR_NULL;
    *backend = NULL;
    po_cpu_options known;
    const po_kernels *kernels = NULL;
    po_status status = po_read_sized(&known, sizeof known, options, sizeof(size_t));
    if (status == PO_OK)
        status = known.threads > PO_MAX_THREADS ? PO_ERROR_LIMIT : po_choose_kernels(known.isa, &kernels);
    if (status != PO_OK)
        return status;
    cpu_backend *cpu = malloc(sizeof *cpu);
    if (!cpu)
        return PO_ERROR_MEMORY;

    *cpu = (cpu_backend){.base = {.methods = &methods, .name = kernels->name, .pool.threads = known.threads},
                         .kernels = kernels};
    *backend = &cpu->base;
    return PO_OK;
}
