/* The core with pairs in the lanes, compiled for each instruction set. A window of a batch's pairs is sorted
 * by what their caches hold, and goes through the cached stages in that order. The pairs that those miss are
 * gathered, and go on in chunks: to the spheres' stages, to a guess, and last to the cold stage. */
#define PO_PAIRS_IN_LANES

#include "core/pipeline.h"
#include "fetch_shapes.h"
#include "jobs.h"
#include "lane_solver.h"
#include "sort.h"
#include "spheres.h"

enum {
    AHEAD = 24,              /* Jobs are made, and their data fetched, so many before their turn. */
    RING = 64,               /* Room for those. */
    GUESSES = 128,           /* So many at a time, in caches on the stack if the batch has none. */
    MIN_FETCHED_BATCH = 2048 /* A smaller batch, under 1 MB, tends to be near at hand. */
};

typedef struct window {
    po_job missed[PO_CHUNK];
    int32_t missed_count;
    po_shape_list shapes;
    const po_batch *batch;
    const po_slot_notes *notes; /* Null but for a resident set. */
    size_t first;
    int32_t count;
    const uint16_t *order;
    int source; /* Of the batch's caches. */
    bool with_depth, fetches_shapes, all_valid;
} window;

void PO_FOR_ISA(sum_in_lanes)(const po_row *points, int32_t apex, po_listed_triangle *list, po_index count,
                              double *totals)
{
    po_sum_in_lanes(points, apex, list, count, totals);
}

/* One copy serves the caches and the guesses. */
PO_NOINLINE int stage_surface(const po_job *const lanes[PO_LANES], int source, bool with_depth)
{
    return po_stage_surface(lanes, source, with_depth, NULL);
}

/* Validates guessed surfaces, and flags the jobs that they settle. */
static void prove_guesses(const window *w, const po_job *const *guessed, int32_t count, const po_job *jobs,
                          bool *settled)
{
    uint16_t keys[GUESSES], order[GUESSES];
    int32_t starts[PO_CACHE_KINDS + 1];
    for (int32_t i = 0; i < count; ++i)
        keys[i] = (uint16_t)po_cache_key(po_cache_of(guessed[i]));
    po_sort_by_keys(keys, count, order, starts);
    for (int32_t first = 0, fetched = 0; first < count; first += PO_LANES) {
        for (; w->fetches_shapes && fetched < po_min_int(first + 2 * PO_LANES, count); ++fetched)
            po_fetch_for_cache(guessed[order[fetched]], PO_CACHE_SURFACE, w->with_depth);
        const po_job *lanes[PO_LANES];
        PO_EACH_LANE (i)
            lanes[i] = guessed[order[po_min_int(first + i, count - 1)]];
        const int hit = stage_surface(lanes, PO_FROM_GUESS, w->with_depth);
        PO_EACH_LANE (i)
            settled[lanes[i] - jobs] = hit >> i & 1;
    }
    for (int32_t i = 0; w->batch->caches && w->source == PO_FROM_HOST && i < count; ++i)
        po_add_checksum(guessed[i]);
}

/* Guesses caches for the small pairs among up to GUESSES jobs, and flags the jobs that this settles. */
PO_NOINLINE void guess_some(const window *w, po_job *jobs, int32_t count, bool *settled)
{
    const bool kept = w->batch->caches;
    po_cache scratch[GUESSES];
    const po_job *small[GUESSES], *guessed[GUESSES];
    int32_t small_count = 0, guess_count = 0;
    for (int32_t i = 0; i < count; ++i) {
        jobs[i].cache = kept ? jobs[i].cache : po_scratch_cache(&scratch[i]);
        small[small_count] = &jobs[i];
        small_count += po_is_small_pair(jobs[i].a, jobs[i].b);
    }
    for (int32_t first = 0, fetched = 0; first < small_count; first += PO_LANES) {
        const po_job *lanes[PO_LANES];
        int surfaces;
        PO_EACH_LANE (i)
            lanes[i] = small[po_min_int(first + i, small_count - 1)];
        const int32_t filled = po_min_int(small_count - first, PO_LANES);
        for (; w->fetches_shapes && fetched < po_min_int(first + 2 * PO_LANES, small_count); ++fetched) {
            po_fetch_for_guess(small[fetched]->a);
            po_fetch_for_guess(small[fetched]->b);
        }
        const int apart = po_stage_guess(lanes, (1 << filled) - 1, kept, &surfaces);
        for (int32_t i = 0; i < filled; ++i) {
            settled[lanes[i] - jobs] = apart >> i & 1;
            guessed[guess_count] = lanes[i];
            guess_count += surfaces >> i & 1;
        }
    }
    if (guess_count > 0)
        prove_guesses(w, guessed, guess_count, jobs, settled);
    for (int32_t i = 0; !kept && i < count; ++i)
        jobs[i].cache = NULL;
}

static void run_cold_lanes(window *w, const po_job *const *jobs, int32_t filled)
{
    po_cold cold;
    po_begin_cold(jobs, &cold);
    PO_EACH_LANE_OF (i, cold.unsolved & ((1 << filled) - 1)) {
        const po_lane lane = {(const double *)&cold.pairs.frame + i, (double *)&cold.features + i, PO_LANES};
        cold.status[i] = PO_FOR_ISA(solve_lane)(jobs[i], lane, po_lane_of(cold.interior, i));
    }
    po_end_cold(jobs, &cold, w->with_depth);
    PO_EACH_LANE (i)
        w->all_valid &= cold.status[i] == PO_OK;
}

/* `jobs` has room for idle lanes, which repeat the last job with outputs of their own. */
PO_NOINLINE void run_cold(window *w, const po_job **jobs, int32_t count)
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

/* Only a pair that its cache has missed can have a new key, or have ended. A sphere's key stays 0. */
static void note_missed(const window *w)
{
    for (const po_job *job = w->missed; job < w->missed + w->missed_count; ++job) {
        const ptrdiff_t slot = job->contact - w->batch->contacts;
        w->notes->keys[slot] = po_is_sphere(job->a) ? 0 : (uint16_t)po_cache_key(po_cache_of(job));
        w->notes->ended[slot] = job->contact->state == PO_SEPARATED;
    }
}

PO_NOINLINE void finish_missed(window *w)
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
        guess_some(w, w->missed + first, po_min_int(count - first, GUESSES), settled + first);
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

/* False, with its contact written, for a pair with a wrong index. */
PO_INLINE bool make_job(window *w, po_shape_list shapes, const po_batch *batch, size_t index, po_job *job)
{
    const po_status status = po_job_in_batch(shapes, batch, index, job);
    job->contact = &batch->contacts[index];
    if (PO_UNLIKELY(status != PO_OK)) {
        po_report_nothing(job->contact, status);
        w->all_valid = false;
    }
    return status == PO_OK;
}

/* Sorting scatters the reads, which a processor then cannot foresee. Nothing need be aligned, so each range
 * is fetched up to its last byte. */
PO_INLINE void fetch_job(const po_job *job, int kind)
{
    enum { LINE = 64, USUAL_SURFACE = 2 * LINE };
    const char *cache = (const char *)job->cache;
    __builtin_prefetch(cache);
    if (kind != PO_CACHE_AXIS) {
        __builtin_prefetch(cache + LINE);
        __builtin_prefetch(cache + USUAL_SURFACE - 1);
    }
    __builtin_prefetch(&job->contact->volume);
    __builtin_prefetch(&job->contact->normal);
    __builtin_prefetch(&job->contact->status);
    __builtin_prefetch(job->shift);
    __builtin_prefetch((const void *)((uintptr_t)job->shift + 2 * sizeof(double)));
}

/* The jobs of one kind of cache, between their making and their turn. */
typedef struct job_ring {
    po_job jobs[RING];
    uint32_t made, done;
    int32_t next, end; /* In the window's order. */
} job_ring;

/* A pair with a sphere counts as missed. As a host's pairs are done, the keys of the next window are
 * fetched. */
PO_NOINLINE void fill_ring(window *w, int kind, job_ring *ring)
{
    enum { INTO_LEVEL_2 = 2 };
    const po_batch batch = *w->batch;
    const po_shape_list shapes = w->shapes;
    const size_t first = w->first, later = first + (size_t)w->count;
    const bool fetches_keys = !w->notes && batch.pair_count >= later + MIN_FETCHED_BATCH / 2;
    uint32_t made = ring->made;
    const int32_t end = po_min_int(ring->next + (int32_t)(AHEAD + PO_LANES + ring->done - made), ring->end);
    for (int32_t at = ring->next; at < end; ++at) {
        po_job *job = &ring->jobs[made % RING];
        if (fetches_keys && later + (size_t)at < batch.pair_count)
            __builtin_prefetch(&batch.caches[later + (size_t)at], 0, INTO_LEVEL_2);
        if (w->fetches_shapes && at + AHEAD < w->count)
            po_fetch_heads(shapes, &batch, batch.pairs[first + w->order[at + AHEAD]]);
        if (!make_job(w, shapes, &batch, first + w->order[at], job))
            continue;
        fetch_job(job, kind);
        if (PO_UNLIKELY(po_is_sphere(job->a)))
            w->missed[w->missed_count++] = *job;
        else
            ++made;
    }
    ring->made = made;
    ring->next = end;
}

/* Runs a cached stage on a range of the order. Idle lanes repeat the last job. */
static void run_cached(window *w, int kind, int32_t first, int32_t end)
{
    job_ring ring;
    ring.made = ring.done = 0;
    ring.next = first;
    ring.end = end;
    for (uint32_t fetched = 0; ring.next < end || ring.done < ring.made;) {
        if (w->missed_count + RING > PO_CHUNK)
            finish_missed(w);
        if (ring.made - ring.done < AHEAD)
            fill_ring(w, kind, &ring);
        const uint32_t filled = po_min_unsigned(ring.made - ring.done, PO_LANES);
        if (filled == 0)
            continue;
        for (; w->fetches_shapes && fetched < po_min_unsigned(ring.done + 2 * PO_LANES, ring.made); ++fetched)
            po_fetch_for_cache(&ring.jobs[fetched % RING], kind, w->with_depth);
        const po_job *lanes[PO_LANES];
        PO_EACH_LANE (i)
            lanes[i] = &ring.jobs[(ring.done + po_min_unsigned((uint32_t)i, filled - 1)) % RING];
        ring.done += filled;
        const int hit = kind == PO_CACHE_SURFACE ? stage_surface(lanes, w->source, w->with_depth)
                        : kind == PO_CACHE_AXIS  ? po_stage_axis(lanes)
                        : kind == PO_CACHE_CURVE ? po_stage_curve(lanes, w->with_depth)
                                                 : po_stage_touch(lanes);
        PO_EACH_LANE_OF (i, ((1 << filled) - 1) & ~hit)
            w->missed[w->missed_count++] = *lanes[i];
    }
}

/* The pairs with no cache, or an empty one, come first. */
PO_NOINLINE void run_uncached(window *w, int32_t count)
{
    const po_batch batch = *w->batch;
    const po_shape_list shapes = w->shapes;
    for (int32_t at = 0; at < count;) {
        po_job *job = w->missed + w->missed_count;
        for (const int32_t end = po_min_int(at + PO_CHUNK - w->missed_count, count); at < end; ++at)
            job += make_job(w, shapes, &batch, w->first + (w->order ? w->order[at] : (size_t)at), job);
        w->missed_count = (int32_t)(job - w->missed);
        if (w->missed_count == PO_CHUNK)
            finish_missed(w);
    }
}

/* Making a job waits for its pair, and then for its bodies' shapes. One pass in the pairs' own order brings
 * those near. */
PO_INLINE void fetch_pairs(const window *w)
{
    enum { IN_A_LINE = 8, MANY_BODIES = 1 << 15 };
    const po_pair *pairs = w->batch->pairs + w->first;
    const size_t bodies = w->batch->body_count;
    for (int32_t i = 0; bodies < MANY_BODIES && i < w->count; i += IN_A_LINE)
        __builtin_prefetch(&pairs[i]);
    for (int32_t i = 0; bodies >= MANY_BODIES && i < w->count; ++i) {
        __builtin_prefetch(&w->batch->shapes[pairs[i].a < bodies ? pairs[i].a : 0]);
        __builtin_prefetch(&w->batch->shapes[pairs[i].b < bodies ? pairs[i].b : 0]);
    }
}

PO_NOINLINE void sort_window(const window *w, uint16_t *order, int32_t starts[PO_CACHE_KINDS + 1])
{
    uint16_t keys[PO_WINDOW];
    fetch_pairs(w);
    for (int32_t i = 0; !w->notes && i < w->count; ++i)
        keys[i] = (uint16_t)po_cache_key((const po_cache_data *)&w->batch->caches[w->first + (size_t)i]);
    po_sort_by_keys(w->notes ? w->notes->keys + w->first : keys, w->count, order, starts);
}

bool PO_FOR_ISA(collide_chunk)(po_shape_list shapes, const po_batch *batch, size_t first, int32_t count,
                               const po_slot_notes *notes)
{
    window w;
    uint16_t order[PO_RESIDENT_WINDOW];
    w.missed_count = 0;
    w.shapes = shapes;
    w.batch = batch;
    w.notes = notes;
    w.first = first;
    w.count = count;
    w.order = batch->caches ? order : NULL;
    w.source = notes ? PO_FROM_LIBRARY : PO_FROM_HOST;
    w.with_depth = !(batch->flags & PO_SKIP_DEPTH);
    w.fetches_shapes = po_has_many_shapes(shapes, batch);
    w.all_valid = true;
    int32_t starts[PO_CACHE_KINDS + 1];
    if (batch->caches)
        sort_window(&w, order, starts);
    run_uncached(&w, batch->caches ? starts[PO_CACHE_EMPTY + 1] : count);
    for (int kind = PO_CACHE_EMPTY + 1; batch->caches && kind < PO_CACHE_KINDS; ++kind)
        run_cached(&w, kind, starts[kind], starts[kind + 1]);
    if (w.missed_count > 0)
        finish_missed(&w);
    return w.all_valid;
}
