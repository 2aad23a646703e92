/* The core at a width of one pair, compiled for each instruction set: each query, with its scratch. */
#include "gaps.h"
#include "lane_solver.h"
#include "motion.h"
#define PO_SUM_IN_LANES PO_FOR_ISA(sum_in_lanes)

#include "core/pipeline.h"
#include "core/shape/bounds.h"
#include "scratch.h"
#include "spheres.h"

typedef struct solving {
    po_row interior;
    po_cache_data *cache;
    po_features *features;
    po_manifold *manifold;
    bool by_hull;
} solving;

PO_NOINLINE bool solve_in(po_polytope *polytope, const po_pairs *pair, void *context)
{
    const solving *s = context;
    return po_solve(polytope, pair, s->interior, s->cache, s->by_hull, s->features, s->manifold);
}

/* po_solve in scratch that suffices. */
PO_NOINLINE po_status solve(const po_pairs *pair, solving *s)
{
    const po_status status = po_with_scratch(
        solve_in, pair, s, po_ample_capacity(pair->a[0]->planes.count, pair->b[0]->planes.count));
    if (PO_UNLIKELY(status != PO_OK))
        *s->features = po_no_features();
    return status;
}

po_status PO_FOR_ISA(solve_lane)(const po_job *job, po_lane lane, po_row interior, bool by_hull)
{
    enum { FRAME = sizeof(po_frame) / sizeof(double), FEATURES = sizeof(po_features) / sizeof(double) };
    po_pairs pair;
    po_set_shapes(job, &pair);
    for (size_t i = 0; i < FRAME; ++i)
        ((double *)&pair.frame)[i] = lane.frame[i * lane.stride];
    po_features features;
    const po_status status = solve(&pair, &(solving){interior, po_cache_of(job), &features, NULL, by_hull});
    for (size_t i = 0; i < FEATURES; ++i)
        lane.features[i * lane.stride] = ((const double *)&features)[i];
    return status;
}

/* The cold stage. `patch` may be NULL. */
PO_NOINLINE po_status collide_cold(const po_job *job, bool by_hull, po_patch *patch)
{
    po_cold cold;
    po_manifold manifold;
    manifold.count = 0;
    po_begin_cold(&job, &cold);
    if (cold.unsolved)
        cold.status[0] = solve(&cold.pairs, &(solving){po_lane_of(cold.interior, 0), po_cache_of(job),
                                                       &cold.features, patch ? &manifold : NULL, by_hull});
    po_end_cold(&job, &cold, true);
    if (patch && cold.features.state != PO_SEPARATED)
        po_report_patch(&cold.pairs, &cold.world, &manifold, job->contact, patch);
    return cold.status[0];
}

PO_NOINLINE bool collide_by_surface(const po_job *job, int source, po_patch *patch)
{
    return po_stage_surface(&job, source, true, patch);
}

/* Whether a guess settles the pair. */
PO_NOINLINE bool collide_by_guess(const po_job *job, bool *is_close, po_patch *patch)
{
    po_cache scratch;
    po_job own = *job;
    const po_job *jobs = &own;
    own.cache = job->cache ? job->cache : po_scratch_cache(&scratch);
    const po_guesses guessed = po_stage_guess(&jobs, 1, job->cache);
    *is_close = guessed.close;
    if (guessed.apart)
        return true;
    if (!guessed.surfaces || !collide_by_surface(&own, PO_FROM_GUESS, patch))
        return false;
    if (job->cache)
        po_add_checksum(job);
    return true;
}

/* Step 0. `patch` may be NULL; a curve holds too little for one. */
PO_INLINE bool collide_by_cache(const po_job *job, po_patch *patch)
{
    switch (po_cache_kind(job)) {
    case PO_CACHE_SURFACE:
        return collide_by_surface(job, PO_FROM_HOST, patch);
    case PO_CACHE_AXIS:
        return po_stage_axis(&job);
    case PO_CACHE_TOUCH:
        return patch ? PO_FOR_ISA(patch_of_cached_touch)(job, patch) : po_stage_touch(&job);
    case PO_CACHE_CURVE:
        return !patch && po_stage_curve(&job, true);
    default:
        return false;
    }
}

static po_status collide_patch(const po_job *job, po_patch *patch)
{
    if (po_is_sphere(job->a))
        return PO_FOR_ISA(collide_sphere)(job, true, patch);
    bool is_close = false;
    if (collide_by_cache(job, patch) ||
        (po_is_small_pair(job->a, job->b) && collide_by_guess(job, &is_close, patch)))
        return PO_OK;
    return collide_cold(job, is_close, patch);
}

static po_status collide(const po_job *job)
{
    return collide_patch(job, NULL);
}

static po_status hull(const po_job *job, po_polytope *polytope, po_overlap_frame *frame)
{
    po_cold cold;
    po_begin_cold(&job, &cold);
    if (cold.unsolved && !po_measure(polytope, &cold.pairs, po_lane_of(cold.interior, 0), &cold.features))
        return PO_ERROR_CAPACITY;
    *frame = (po_overlap_frame){cold.pairs, cold.world, cold.features.volume > 0};
    return cold.status[0];
}

static po_status meet(const po_job *job, int *meets)
{
    if (po_is_sphere(job->a))
        return PO_FOR_ISA(sphere_meets)(job, meets);
    po_pairs pair;
    po_world world;
    po_features features;
    solving s = {.features = &features};
    po_load_pairs(&job, &pair, &world);
    if (!world.valid)
        return po_job_status(job);
    if ((*meets = po_screen_meeting(job, &pair, &s.interior)) != PO_MEET_UNDECIDED)
        return PO_OK;
    const po_status status = solve(&pair, &s);
    *meets = features.state != PO_SEPARATED;
    return status;
}

#define QUOTE(name) #name
#define NAME_OF(isa) QUOTE(isa)

const po_kernels PO_FOR_ISA(kernels) = {.name = NAME_OF(PO_ISA),
                                        .collide = collide,
                                        .collide_chunk = PO_FOR_ISA(collide_chunk),
                                        .hull = hull,
                                        .may_be_within = PO_FOR_ISA(may_be_within),
                                        .cast_exit = PO_FOR_ISA(cast_exit),
                                        .patch = collide_patch,
                                        .distance = PO_FOR_ISA(distance),
                                        .distance_chunk = PO_FOR_ISA(distance_chunk),
                                        .meet = meet,
                                        .bound_gaps = PO_FOR_ISA(bound_gaps),
                                        .follow_bodies = PO_FOR_ISA(follow_bodies),
                                        .find_due_pairs = PO_FOR_ISA(find_due_pairs),
                                        .bounds = po_bounds};
