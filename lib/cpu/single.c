/* The core at a width of one pair, compiled for each instruction set. */
#include <stdlib.h>

#include "lane_solver.h"
#define PO_SUM_IN_LANES PO_FOR_ISA(sum_in_lanes)

#include "core/pipeline.h"
#include "core/solve.h"
#include "traced.h"

PO_RARE po_status solve_on_heap(const po_pairs *pair, po_row interior, po_memory *memory,
                                po_features *features)
{
    for (int32_t capacity = PO_USUAL_CAPACITY;
         (capacity = po_next_capacity(pair->a[0], pair->b[0], capacity));) {
        po_row *scratch = malloc(PO_SCRATCH_ROWS((size_t)capacity) * sizeof *scratch);
        if (!scratch)
            return PO_ERROR_MEMORY;
        po_polytope polytope = po_polytope_in(scratch, capacity);
        const bool solved = po_solve(&polytope, pair, interior, memory, features);
        free(scratch);
        if (solved)
            return PO_OK;
    }
    return PO_ERROR_LIMIT;
}

static __attribute__((noinline)) po_status solve(const po_pairs *pair, po_row interior, po_memory *memory,
                                                 po_features *features)
{
    _Alignas(64) po_row scratch[PO_SCRATCH_ROWS(PO_USUAL_CAPACITY)];
    po_polytope polytope = po_polytope_in(scratch, PO_USUAL_CAPACITY);
    if (po_solve(&polytope, pair, interior, memory, features))
        return PO_OK;
    const po_status status = solve_on_heap(pair, interior, memory, features);
    if (status != PO_OK)
        *features = po_no_features();
    return status;
}

po_status PO_FOR_ISA(solve_lane)(const po_job *job, po_lane lane, po_row interior)
{
    enum { FRAME = sizeof(po_frame) / sizeof(double), FEATURES = sizeof(po_features) / sizeof(double) };
    po_pairs pair;
    pair.a[0] = job->a;
    pair.b[0] = job->b;
    pair.wall = po_is_half_space(job->b);
    for (size_t i = 0; i < FRAME; ++i)
        ((double *)&pair.frame)[i] = lane.frame[i * lane.stride];
    po_features features;
    const po_status status = solve(&pair, interior, po_memory_of(job), &features);
    for (size_t i = 0; i < FEATURES; ++i)
        lane.features[i * lane.stride] = ((const double *)&features)[i];
    return status;
}

static po_status collide(const po_job *job)
{
    const int kind = po_cache_kind(job);
    if (kind == PO_CACHE_AXIS ? po_stage_axis(&job)
                              : kind == PO_CACHE_OVERLAP && po_stage_overlap(&job, true))
        return PO_OK;
    po_cold cold;
    po_begin_cold(&job, &cold);
    if (cold.unsolved)
        cold.status[0] = solve(&cold.pairs, po_lane_of(cold.interior, 0), po_memory_of(job), &cold.features);
    po_end_cold(&job, &cold, true);
    return cold.status[0];
}

static po_status trace(const po_job *job, po_polytope *polytope, po_traced *traced)
{
    po_cold cold;
    po_begin_cold(&job, &cold);
    if (cold.unsolved && !po_measure(polytope, &cold.pairs, po_lane_of(cold.interior, 0), &cold.features))
        return PO_ERROR_CAPACITY;
    *traced = (po_traced){cold.pairs, cold.world, cold.features.volume > 0};
    return cold.status[0];
}

#define QUOTE(name) #name
#define NAME_OF(isa) QUOTE(isa)

const po_kernels PO_FOR_ISA(kernels) = {NAME_OF(PO_ISA), collide, PO_FOR_ISA(collide_chunk), trace};
