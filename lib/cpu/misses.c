/* The pairs that no cache has settled, in the lanes, compiled for each instruction set. They go on in chunks:
 * to the spheres' stages, to a guess, and last to the cold stage. */
#define PO_PAIRS_IN_LANES

#include "core/pipeline.h"
#include "fetch_shapes.h"
#include "lane_solver.h"
#include "sort.h"
#include "spheres.h"
#include "window.h"

enum { GUESSES = 96 }; /* So many at a time, in caches on the stack if the batch has none. */

void PO_FOR_ISA(sum_in_lanes)(const po_row *points, int32_t apex, po_listed_triangle *list, po_index count,
                              double *totals)
{
    po_sum_in_lanes(points, apex, list, count, totals);
}

/* Validates guessed surfaces, and flags the jobs that they settle. */
static void prove_guesses(const po_window *w, const po_job *const *guessed, int32_t count, const po_job *jobs,
                          bool *settled)
{
    uint16_t keys[GUESSES], order[GUESSES], spare[GUESSES];
    int32_t starts[PO_CACHE_KINDS + 1];
    for (int32_t i = 0; i < count; ++i)
        keys[i] = po_cache_key(po_cache_of(guessed[i]));
    po_sort_by_keys(keys, count, order, spare, starts);
    for (int32_t first = 0, fetched = 0; first < count; first += PO_LANES) {
        for (; w->fetches_shapes && fetched < po_min_int(first + 2 * PO_LANES, count); ++fetched)
            po_fetch_for_cache(guessed[order[fetched]], PO_CACHE_SURFACE, w->with_depth);
        const po_job *lanes[PO_LANES];
        PO_EACH_LANE (i)
            lanes[i] = guessed[order[po_min_int(first + i, count - 1)]];
        const int hit = PO_FOR_ISA(stage_surface)(lanes, PO_FROM_GUESS, w->with_depth);
        PO_EACH_LANE (i)
            settled[lanes[i] - jobs] = hit >> i & 1;
    }
    for (int32_t i = 0; w->batch->caches && w->source == PO_FROM_HOST && i < count; ++i)
        po_add_checksum(guessed[i]);
}

/* Guesses caches for the small pairs among up to GUESSES jobs, and flags the jobs that this settles. */
PO_NOINLINE void guess_some(po_window *w, po_job *jobs, int32_t count, bool *settled)
{
    const bool kept = w->batch->caches;
    const po_job *small[GUESSES], *guessed[GUESSES];
    int32_t small_count = 0, guess_count = 0;
    for (int32_t i = 0; i < count; ++i) {
        w->is_close[&jobs[i] - w->missed] = false;
        small[small_count] = &jobs[i];
        small_count += po_is_small_pair(jobs[i].a, jobs[i].b);
    }
    for (int32_t first = 0, fetched = 0; first < small_count; first += PO_LANES) {
        const po_job *lanes[PO_LANES];
        PO_EACH_LANE (i)
            lanes[i] = small[po_min_int(first + i, small_count - 1)];
        const int32_t filled = po_min_int(small_count - first, PO_LANES);
        for (; w->fetches_shapes && fetched < po_min_int(first + 2 * PO_LANES, small_count); ++fetched) {
            po_fetch_for_guess(small[fetched]->a);
            po_fetch_for_guess(small[fetched]->b);
        }
        const po_guesses found = po_stage_guess(lanes, (1 << filled) - 1, kept);
        for (int32_t i = 0; i < filled; ++i) {
            settled[lanes[i] - jobs] = found.apart >> i & 1;
            w->is_close[lanes[i] - w->missed] = found.close >> i & 1;
            guessed[guess_count] = lanes[i];
            guess_count += found.surfaces >> i & 1;
        }
    }
    if (guess_count > 0)
        prove_guesses(w, guessed, guess_count, jobs, settled);
}

/* The same in a batch without caches, which alone needs the room. */
PO_NOINLINE void guess_in_scratch(po_window *w, po_job *jobs, int32_t count, bool *settled)
{
    po_cache scratch[GUESSES];
    for (int32_t i = 0; i < count; ++i)
        jobs[i].cache = po_scratch_cache(&scratch[i]);
    guess_some(w, jobs, count, settled);
    for (int32_t i = 0; i < count; ++i)
        jobs[i].cache = NULL;
}

static void run_cold_lanes(po_window *w, const po_job *const *jobs, int32_t filled)
{
    po_cold cold;
    po_begin_cold(jobs, &cold);
    PO_EACH_LANE_OF (i, cold.unsolved & ((1 << filled) - 1)) {
        const po_lane lane = {(const double *)&cold.pairs.frame + i, (double *)&cold.features + i, PO_LANES};
        cold.status[i] = PO_FOR_ISA(solve_lane)(jobs[i], lane, po_lane_of(cold.interior, i),
                                                w->is_close[jobs[i] - w->missed]);
    }
    po_end_cold(jobs, &cold, w->with_depth);
    PO_EACH_LANE (i)
        w->all_valid &= cold.status[i] == PO_OK;
}

/* `jobs` has room for idle lanes, which repeat the last job with outputs of their own. */
PO_NOINLINE void run_cold(po_window *w, const po_job **jobs, int32_t count)
{
    po_contact idle_contact;
    po_cache idle_cache = {{0}};
    po_job idle = *jobs[count - 1];
    idle.contact = &idle_contact;
    idle.cache = idle.cache ? &idle_cache : NULL;
    PO_EACH_LANE (i)
        jobs[count + i] = &idle;
    for (int32_t first = 0; first < count; first += PO_LANES)
        run_cold_lanes(w, jobs + first, po_min_int(count - first, PO_LANES));
}

/* Only a pair that its cache has missed can have a new key, or have ended: one that is apart leaves its slot,
 * so no cache holds an axis at the next step. A sphere's key stays 0. */
static void note_missed(const po_window *w)
{
    for (const po_job *job = w->missed; job < w->missed + w->missed_count; ++job) {
        const ptrdiff_t slot = job->contact - w->batch->contacts;
        w->notes->keys[slot] = po_is_sphere(job->a) ? 0 : po_cache_key(po_cache_of(job));
        w->notes->ended[slot] = job->contact->state == PO_SEPARATED;
    }
}

void PO_FOR_ISA(finish_missed)(po_window *w)
{
    const po_job *cold[PO_CHUNK + PO_LANES];
    bool settled[PO_CHUNK];
    int32_t spheres = 0, cold_count = 0;
    const int32_t count = w->missed_count;
    for (int32_t i = 0; i < count; ++i)
        spheres += settled[i] = po_is_sphere(w->missed[i].a);
    if (spheres > 0)
        w->all_valid &= PO_FOR_ISA(collide_spheres)(w->missed, count, w->with_depth);
    for (int32_t first = 0; spheres < count && first < count; first += GUESSES)
        (w->batch->caches ? guess_some : guess_in_scratch)(
            w, w->missed + first, po_min_int(count - first, GUESSES), settled + first);
    for (int32_t i = 0; spheres < count && i < count; ++i) {
        cold[cold_count] = &w->missed[i];
        cold_count += !settled[i];
    }
    if (cold_count > 0)
        run_cold(w, cold, cold_count);
    if (w->notes)
        note_missed(w);
    w->missed_count = 0;
}
