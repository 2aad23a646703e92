/* The stages that take pairs from poses to contacts, and the route that a pair takes through them. The method
 * is that of Liu, Xu, Zhou and Feng (docs/method.md), with a cache in front and a shortcut beside its hull.
 *
 * 0. The cached stage validates the last step's answer, by the kind of cache (cache/). It ends most pairs.
 *    On a CPU, a pair of small shapes that it misses gets a guess to validate instead (cache/guess.h).
 * 1. The cold stage takes the rest. GJK looks for an axis that separates (gjk/gjk.h).
 * 2. If there is none, it moves GJK's common point inward (gjk/interior_point.h).
 * 3. po_solve finds the overlap by tracing the intersection curve (overlap/trace.h), unless it is a whole
 * body (features/enclosed.h).
 * 4. Duality and quickhull (overlap/quickhull.h) settle every pair that tracing declines.
 * 5. The features are integrals over its surface (features/integrals.h). With no area, EPA finds a normal.
 * 6. A ray cast gives the depth (gjk/ray_cast.h).
 *
 * Steps 3 to 5 take one pair at a time, in scratch that the back end provides; the others have pairs in the
 * lanes. A back end only sorts pairs by their kinds of cache, and calls the stages. A cached stage's lanes
 * may repeat a job. A pair with a sphere takes other stages (sphere/stages.h). */
#ifndef PO_CORE_PIPELINE_H
#define PO_CORE_PIPELINE_H

#include "core/cache/axis.h"
#include "core/cache/curve.h"
#include "core/cache/curve_store.h"
#include "core/cache/depth_seed.h"
#include "core/cache/guess.h"
#include "core/cache/surface.h"
#include "core/cache/surface_manifold.h"
#include "core/cache/surface_store.h"
#include "core/cache/touch.h"
#include "core/cache/witness.h"
#include "core/features/enclosed.h"
#include "core/features/report.h"
#include "core/features/shared_face.h"
#include "core/gjk/epa.h"
#include "core/gjk/interior_point.h"
#include "core/overlap/quickhull.h"
#include "core/overlap/trace.h"

/* Reports, and then adds the depth in the lanes that overlap, unless it is not wanted. */
PO_INLINE void po_conclude(const po_job *const jobs[PO_LANES], const po_pairs *pairs, const po_world *world,
                           const po_features *features, const po_simplex *simplex, po_mask overlapping,
                           bool with_depth)
{
    po_report(jobs, pairs, world, features); /* First, so that the depth has the registers to itself. */
    if (with_depth && po_any(overlapping)) {
        PO_GLOBAL uint32_t *hints[PO_LANES];
        PO_EACH_LANE (i)
            hints[i] = po_cache_hints(jobs[i]->cache);
        const po_vec normal = po_select_vec(overlapping, features->normal, po_default_axis());
        const po_real depth =
            po_depth(pairs, &normal, jobs[0]->cache ? hints : 0, simplex, overlapping) + world->sunk;
        PO_EACH_LANE (i)
            jobs[i]->contact->depth = PO_LANE(world->unit * depth, i);
    }
}

/* Each cached stage returns the bits of the lanes that it finished. */
PO_STEP int po_stage_axis(const po_job *const jobs[PO_LANES])
{
    po_pairs pairs;
    po_world world;
    po_load_pairs(jobs, &pairs, &world);

    PO_EACH_LANE (i)
        po_report_nothing(jobs[i]->contact, PO_OK);
    return po_bits(world.valid & po_validate_axis(jobs, &pairs));
}

PO_NOINLINE int po_stage_touch(const po_job *const jobs[PO_LANES])
{
    po_pairs pairs;
    po_world world;
    po_features features;
    po_load_pairs(jobs, &pairs, &world);
    const po_mask hit = po_validate_touch(jobs, &pairs, &features) & world.valid;
    po_report(jobs, &pairs, &world, &features);
    return po_bits(hit);
}

/* From the sums of the lanes that were hit to their contacts. An enclosed pair is left for the cold stage,
 * which finds its normal. */
PO_INLINE int po_conclude_sums(const po_job *const jobs[PO_LANES], const po_pairs *pairs,
                               const po_world *world, po_sums *sums, po_mask hit, const po_simplex *simplex,
                               bool with_depth, po_features *features)
{
    sums->total.centre = po_keep_vec(hit, sums->total.centre);
    *features = po_features_of(sums, pairs);
    hit &= features->area > 0;
    features->volume = po_keep(hit, features->volume);
    features->area = po_keep(hit, features->area);
    features->moment = po_keep_vec(hit, features->moment);
    po_conclude(jobs, pairs, world, features, simplex, hit, with_depth);
    return po_bits(hit);
}

/* `source` is PO_FROM_HOST, PO_FROM_LIBRARY or PO_FROM_GUESS (cache/format.h). `patch` is null unless a
 * single call on a CPU asks for one. */
PO_STEP int po_stage_surface(const po_job *const jobs[PO_LANES], int source, bool with_depth,
                             PO_GLOBAL po_patch *patch)
{
    po_surface_points points;
    po_cached_surface surface;
    po_features features;
    surface.points = &points;
    po_pairs pairs;
    po_world world;
    po_sums sums = po_no_sums();
    po_load_pairs(jobs, &pairs, &world);
    const po_mask hit = po_validate_surface(jobs, &pairs, world.valid, source, &surface, &sums);
    po_simplex seed;
    const bool is_seeded =
        source == PO_FROM_GUESS && with_depth && po_seed_depth(jobs, &pairs, po_bits(hit), &seed);
    const int finished =
        po_conclude_sums(jobs, &pairs, &world, &sums, hit, is_seeded ? &seed : 0, with_depth, &features);
#if PO_LANES == 1 && !defined(__OPENCL_C_VERSION__)
    if (patch && finished) {
        const po_manifold manifold = po_manifold_of_surface(&surface, &pairs, &features);
        po_report_patch(&pairs, &world, &manifold, jobs[0]->contact, patch);
    }
#endif
    (void)patch;
    return finished;
}

PO_NOINLINE int po_stage_curve(const po_job *const jobs[PO_LANES], bool with_depth)
{
    po_pairs pairs;
    po_world world;
    po_sums sums = po_no_sums();
    po_load_pairs(jobs, &pairs, &world);
    const po_mask hit = po_mask_of(po_validate_curve(jobs, &pairs, &sums)) & world.valid;
    po_features features;
    return po_conclude_sums(jobs, &pairs, &world, &sums, hit, 0, with_depth, &features);
}

/* Step 0, for caches that are all of one kind. */
PO_INLINE int po_stage_cached(const po_job *const jobs[PO_LANES], int kind, bool with_depth)
{
    if (kind == PO_CACHE_SURFACE)
        return po_stage_surface(jobs, PO_FROM_HOST, with_depth, 0);
    if (kind == PO_CACHE_AXIS)
        return po_stage_axis(jobs);
    if (PO_UNLIKELY(kind == PO_CACHE_TOUCH))
        return po_stage_touch(jobs);
    return kind == PO_CACHE_EMPTY ? 0 : po_stage_curve(jobs, with_depth);
}

#ifndef __OPENCL_C_VERSION__

/* What came of guessing, as bits of lanes. */
typedef struct po_guesses {
    int apart;    /* Proved so. */
    int surfaces; /* In their caches, for po_stage_surface to prove. */
    int close;    /* A vertex is on a plane, as in flush pairs. Tracing would fail too. */
} po_guesses;

/* Guesses for the small pairs (po_is_small_pair) in `lanes`, which must have caches. Unless those are `kept`
 * for another step, it writes only what the proof needs. */
PO_INLINE po_guesses po_stage_guess(const po_job *const jobs[PO_LANES], int lanes, bool kept)
{
    po_pairs pairs;
    po_world world;
    po_load_pairs(jobs, &pairs, &world);
    const po_transform b_to_a = po_b_to_a(&pairs.frame);
    po_row axes[PO_LANES];
    const po_row *from[PO_LANES];
    int guessed[PO_GUESSED_SURFACE + 1] = {0};
    PO_EACH_LANE (i) {
        axes[i] = (po_row){0, 0, 0, 0};
        from[i] = &axes[i];
    }
    PO_EACH_LANE_OF (i, lanes & po_bits(world.valid))
        guessed[po_guess_pair(&pairs, &b_to_a, i, kept, po_cache_of(jobs[i]), &axes[i])] |= 1 << i;
    po_guesses guesses = {0, guessed[PO_GUESSED_SURFACE], guessed[PO_GUESSED_CLOSE]};
    if (!(guessed[PO_GUESSED_AXIS] | guessed[PO_GUESSED_AXIS_OF_A]))
        return guesses;
    const po_vec given = po_gather_rows(from).v;
    const po_vec axis = po_select_vec(po_mask_of(guessed[PO_GUESSED_AXIS_OF_A]),
                                      po_multiply(&pairs.frame.a_to_b.rotation, given), given);
    guesses.apart =
        po_bits(po_axis_separates(&pairs, axis)) & (guessed[PO_GUESSED_AXIS] | guessed[PO_GUESSED_AXIS_OF_A]);
    if (kept)
        po_store_axis(jobs, axis, guesses.apart);
    PO_EACH_LANE_OF (i, guesses.apart)
        po_report_nothing(jobs[i]->contact, PO_OK);
    return guesses;
}

#endif

/* The cold stage's state between po_begin_cold and po_end_cold. In between, the back end runs po_solve on
 * each lane of `unsolved`, in scratch of its own choosing, and leaves any failure in `status`. */
typedef struct po_cold {
    po_pairs pairs;
    po_world world;
    po_features features;
    po_simplex simplex;
    po_vec interior;
    int unsolved;
    po_status status[PO_LANES];
} po_cold;

/* Steps 1 and 2. It empties the caches, and stores the axes that separate. */
PO_STEP void po_begin_cold(const po_job *const jobs[PO_LANES], po_cold *cold)
{
    po_load_pairs(jobs, &cold->pairs, &cold->world);
    const int apart = po_bits(po_gjk(&cold->pairs, &cold->simplex)), valid = po_bits(cold->world.valid);
    cold->unsolved = valid & ~apart;
    cold->features = po_no_features();
    cold->interior = cold->unsolved
                         ? po_interior_point(&cold->pairs, &cold->simplex, po_mask_of(cold->unsolved))
                         : cold->features.point;
    PO_EACH_LANE (i)
        cold->status[i] = PO_UNLIKELY(!(valid >> i & 1)) ? po_job_status(jobs[i]) : PO_OK;
    if (jobs[0]->cache) {
        PO_EACH_LANE (i) {
            if (valid >> i & 1)
                po_clear_cache(po_cache_of(jobs[i]));
        }
        po_store_axis(jobs, cold->simplex.axis, valid & apart);
    }
}

/* Writes the contacts, with step 6. */
PO_STEP void po_end_cold(const po_job *const jobs[PO_LANES], po_cold *cold, bool with_depth)
{
    const int meeting = po_bits(cold->features.state != PO_SEPARATED);
    if (meeting)
        po_conclude(jobs, &cold->pairs, &cold->world, &cold->features, &cold->simplex,
                    cold->features.volume > 0, with_depth);
    PO_EACH_LANE (i) {
        if (!(meeting >> i & 1))
            po_report_nothing(jobs[i]->contact, cold->status[i]);
    }
}

#if PO_LANES == 1

/* The room that EPA may use for a normal, where there is no area to give one. */
enum { PO_EPA_CAPACITY = 256 };

/* The hull and its features, but for the normal where there is no area. False for lack of room. */
PO_STEP bool po_measure(po_polytope *polytope, const po_pairs *pair, po_row interior, po_features *features)
{
    const double tolerance = po_tolerance(&pair->frame);
    po_polytope p = *polytope; /* A copy that no store through the scratch can alias. */
    *features = po_no_features();
    if (!po_quickhull(&p, pair, interior))
        return false;
    if (po_vertex_count(&p) > 0) {
        const po_sums sums = po_sum_polytope(&p, pair);
        if (PO_UNLIKELY(po_is_thin(&sums, tolerance))) {
            features->state = PO_TOUCHING;
            features->point = po_mean_vertex(&p);
        } else {
            *features = po_features_of(&sums, pair);
        }
    } else if (po_is_common_point(pair, po_rows_of(interior).v)) {
        /* Where surfaces meet at a low angle, a gap far below the tolerance can leave no vertex. */
        features->state = PO_TOUCHING;
        features->point = po_rows_of(interior).v;
    }
    *polytope = p;
    return true;
}

/* For bodies that meet with no area. False for lack of room. */
PO_STEP bool po_find_normal(po_polytope *p, const po_pairs *pair, po_features *features)
{
    if (po_has_one_axis(pair)) {
        features->normal = po_default_axis();
        return true;
    }
    const bool full_room = p->capacity >= PO_EPA_CAPACITY;
    const po_penetration penetration = po_epa(p, pair, 0, full_room ? PO_EPA_CAPACITY : (int32_t)p->capacity);
    features->normal = penetration.normal;
    return penetration.shortest || full_room;
}

enum { PO_SOLVED, PO_NEEDS_ROOM, PO_NEEDS_HULL, PO_NEEDS_NORMAL };

/* Returns one of the above, and stores the overlap unless `cache` is null. */
PO_STEP int po_solve_by_hull(po_polytope *p, const po_pairs *pair, po_row interior,
                             PO_GLOBAL po_cache_data *cache, po_features *features)
{
    if (!po_measure(p, pair, interior, features))
        return PO_NEEDS_ROOM;
    if (features->area > 0 && cache)
        po_store_hull(pair, p, cache);
    return features->area > 0 || features->state == PO_SEPARATED ? PO_SOLVED : PO_NEEDS_NORMAL;
}

/* As po_solve_by_hull, for a pair in general position. `found` receives the mesh if the pair is solved. */
PO_STEP int po_solve_by_tracing(const po_polytope *p, const po_pairs *pair, po_row interior,
                                PO_GLOBAL po_cache_data *cache, po_trace *found, po_features *features)
{
    if (p->capacity > PO_MAX_TRACE_CAPACITY) /* It has had all the room that it can use. */
        return PO_NEEDS_HULL;
    po_trace mesh = po_trace_in(p, pair); /* A copy that no store through the scratch can alias. */
    if (!po_trace_overlap(&mesh, pair, interior)) {
        const int32_t ample = po_ample_capacity(pair->a[0]->planes.count, pair->b[0]->planes.count);
        const bool can_grow = p->capacity < po_min_int(ample, PO_MAX_TRACE_CAPACITY);
        return mesh.is_full && can_grow ? PO_NEEDS_ROOM : PO_NEEDS_HULL;
    }
    const po_sums sums = po_sum_trace(&mesh);
    *features = po_features_of(&sums, pair);
    if (po_is_thin(&sums, po_tolerance(&pair->frame)))
        return PO_NEEDS_HULL;
    if (features->area == 0)
        return PO_NEEDS_NORMAL;
    *found = mesh;
    if (cache && mesh.vertex_count <= PO_CACHE_VERTICES)
        po_store_trace(pair, found, cache);
    else if (cache && po_is_large(features->volume, pair->frame.radius))
        po_store_curve(pair, found, cache);
    return PO_SOLVED;
}

/* Steps 3 to 5 for a pair that GJK has not separated. `by_hull` skips tracing, for a caller that has tried
 * it. `cache` and `manifold` may be null. False for lack of room. */
PO_INLINE bool po_solve(po_polytope *p, const po_pairs *pair, po_row interior, PO_GLOBAL po_cache_data *cache,
                        bool by_hull, po_features *features, po_manifold *manifold)
{
    po_trace mesh;
    mesh.vertex_count = 0;
    int outcome = po_find_enclosed(pair, features) ? PO_NEEDS_NORMAL
                  : by_hull                        ? PO_NEEDS_HULL
                            : po_solve_by_tracing(p, pair, interior, cache, &mesh, features);
    if (outcome == PO_NEEDS_HULL)
        outcome = po_solve_by_hull(p, pair, interior, cache, features);
    if (outcome == PO_NEEDS_ROOM || (outcome == PO_NEEDS_NORMAL && !po_find_normal(p, pair, features)))
        return false;
    if (cache && features->state == PO_TOUCHING)
        po_store_touch(pair, features, cache);
    if (features->area == 0)
        return !manifold || features->state != PO_TOUCHING ||
               po_find_shared_face(p, pair, features, manifold);
    if (manifold)
        *manifold = po_manifold_of(mesh.vertex_count ? &mesh : 0, p, pair, features);
    return true;
}

enum { PO_MEET_NO, PO_MEET_YES, PO_MEET_UNDECIDED };

/* Steps 0 to 2 for the yes-or-no test. A separating axis proves a no, and a witness or a point in both bodies
 * a yes. Between them, po_solve decides from that point. */
PO_INLINE int po_screen_meeting(const po_job *job, const po_pairs *pair, po_row *interior)
{
    const bool has_axis = po_cache_kind(job) == PO_CACHE_AXIS;
    if (has_axis && po_validate_axis(&job, pair))
        return PO_MEET_NO;
    if (!has_axis && po_validate_witness(job, pair))
        return PO_MEET_YES;
    po_simplex simplex;
    if (po_gjk(pair, &simplex)) {
        po_store_axis(&job, simplex.axis, job->cache != 0);
        return PO_MEET_NO;
    }
    if (has_axis)
        po_clear_cache(po_cache_of(job));
    if (po_store_witness(job, pair, &simplex))
        return PO_MEET_YES;
    const po_vec point = po_interior_point(pair, &simplex, true);
    *interior = po_lane_of(point, 0);
    return po_has_one_axis(pair) || po_is_common_point(pair, point) ? PO_MEET_YES : PO_MEET_UNDECIDED;
}

#endif
#endif
