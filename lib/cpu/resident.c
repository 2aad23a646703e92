/* A cache for each slot, and the batch kernel over them. */
#include "resident.h"

#include <stdatomic.h>

#include "array.h"

enum { MOVES_A_TASK = 256 };

typedef struct cpu_resident {
    po_resident base;
    const po_slots *shapes;
    po_thread_pool *pool;
    PO_ARRAY(po_cache) caches;
    PO_ARRAY(uint16_t) keys;
} cpu_resident;

typedef struct run_call {
    const cpu_resident *set;
    const po_resident_step *step;
    po_batch batch; /* The step's, with the caches. */
    po_slot_notes notes;
    atomic_int status;
} run_call;

static const po_shape *shape_at(const po_resident *base, uint32_t index)
{
    return ((const po_shape *const *)((const cpu_resident *)base)->shapes->items)[index];
}

static void move_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    const run_call *call = context;
    for (const po_slot_move *move = call->step->moves + first; move < call->step->moves + end; ++move) {
        call->batch.caches[move->to] = call->batch.caches[move->from];
        call->notes.keys[move->to] = call->notes.keys[move->from];
    }
}

static void empty_slot(const run_call *call, size_t slot)
{
    call->batch.caches[slot] = (po_cache){{0}};
    call->notes.keys[slot] = 0;
}

static void run_chunk(run_call *call, size_t first, size_t end)
{
    const po_batch *batch = &call->batch;
    const po_shape_list shapes = {call->set->shapes->items, call->set->shapes->count};
    for (size_t i = first > call->step->kept ? first : call->step->kept; i < end; ++i)
        empty_slot(call, i);
    uint8_t *ended = memset(call->notes.ended + first, 0, end - first);
    const bool all_valid =
        call->set->base.kernels->collide_chunk(shapes, batch, first, (int32_t)(end - first), &call->notes);
    const po_contact *contacts = batch->contacts;
    for (size_t i = first; !all_valid && i < end; ++i) {
        if (batch->pairs[i].a == PO_VACANT)
            ended[i - first] = 1;
        else if (contacts[i].state == PO_INVALID)
            atomic_store(&call->status, contacts[i].status);
    }
}

static void run_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    for (; first < end; first += PO_RESIDENT_WINDOW)
        run_chunk(context, first, end - first < PO_RESIDENT_WINDOW ? end : first + PO_RESIDENT_WINDOW);
}

static po_status run(po_resident *base, const po_resident_step *step)
{
    cpu_resident *set = (cpu_resident *)base;
    if (!PO_RESERVE(set->caches, step->batch.pair_count) || !PO_RESERVE(set->keys, step->batch.pair_count))
        return PO_ERROR_MEMORY;
    run_call call = {.set = set, .step = step, .batch = step->batch, .notes = {set->keys.items, step->ended}};
    call.batch.caches = set->caches.items;
    po_parallel_for(set->pool, step->threads, step->move_count, MOVES_A_TASK, move_range, &call);
    for (size_t i = 0; i < step->edit_count; ++i)
        if (step->edits[i] & PO_EDIT_EMPTIES)
            empty_slot(&call, step->edits[i] & ~PO_EDIT_EMPTIES);
    po_parallel_for(set->pool, step->threads, step->batch.pair_count, PO_CHUNK, run_range, &call);
    return (po_status)atomic_load(&call.status);
}

static void destroy(po_resident *base)
{
    po_array_free(((cpu_resident *)base)->caches.items);
    po_array_free(((cpu_resident *)base)->keys.items);
    free(base);
}

po_status po_cpu_create_resident(const po_kernels *kernels, const po_slots *shapes, po_thread_pool *pool,
                                 po_resident **set)
{
    cpu_resident *made = malloc(sizeof *made);
    if (!made)
        return PO_ERROR_MEMORY;
    *made = (cpu_resident){.base = {run, destroy, shape_at, kernels}, .shapes = shapes, .pool = pool};
    *set = &made->base;
    return PO_OK;
}
