/* The cached stages with pairs in the lanes, compiled for each instruction set. A window of a batch's pairs
 * is sorted by what their caches hold, and goes through them in that order. The pairs that they miss are
 * gathered for misses.c. */
#define PO_PAIRS_IN_LANES

#include "core/pipeline.h"
#include "fetch_shapes.h"
#include "jobs.h"
#include "lane_solver.h"
#include "sort.h"
#include "window.h"

enum {
    AHEAD = 24, /* Jobs are made, and their data fetched, so many before their turn. */
    RING = 64,  /* Room for those. */
    LINE = 64   /* Of the processor's cache, in bytes. */
};

__attribute__((noinline)) int PO_FOR_ISA(stage_surface)(const po_job *const lanes[PO_LANES], int source,
                                                        bool with_depth)
{
    return po_stage_surface(lanes, source, with_depth, NULL);
}

/* False, with its contact written, for a pair with a wrong index. */
PO_INLINE bool make_job(po_window *w, po_shape_list shapes, const po_batch *batch, size_t index, po_job *job)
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
 * is fetched up to its last byte. `reach` is 0 for a cache of which only the head is read, and else a line:
 * the first two lines' worth are then fetched. */
PO_INLINE void fetch_job(const po_job *job, size_t reach)
{
    const char *cache = (const char *)job->cache;
    __builtin_prefetch(cache);
    __builtin_prefetch(cache + reach + sizeof(double));
    __builtin_prefetch(cache + 2 * reach - (reach > 0));
    __builtin_prefetch(&job->contact->volume);
    __builtin_prefetch(&job->contact->normal);
    __builtin_prefetch(&job->contact->status);
    if (job->shift) {
        __builtin_prefetch(job->shift);
        __builtin_prefetch(job->shift + 2);
    }
}

/* The jobs of one kind of cache, between their making and their turn. */
typedef struct job_ring {
    po_job jobs[RING];
    uint32_t made, done;
    int32_t next, end; /* In the window's order. */
} job_ring;

/* For a range of the order, fetches as many keys of a host's next window, which lie in its caches. Where
 * there are many shapes, it also fetches their heads for the pairs AHEAD later. */
PO_INLINE void fetch_beyond(const po_window *w, int32_t first, int32_t end)
{
    enum { INTO_LEVEL_2 = 2 };
    const po_batch *batch = w->batch;
    const size_t later = w->first + (size_t)w->count;
    for (int32_t at = first; !w->notes && at < end && later + (size_t)at < batch->pair_count; ++at)
        __builtin_prefetch(&batch->caches[later + (size_t)at], 0, INTO_LEVEL_2);
    for (int32_t at = first + AHEAD; w->fetches_shapes && at < po_min_int(end + AHEAD, w->count); ++at)
        po_fetch_heads(w->shapes, batch, batch->pairs[w->first + w->order[at]]);
}

/* A pair with a sphere counts as missed. */
PO_NOINLINE void fill_ring(po_window *w, int kind, job_ring *ring)
{
    const po_batch batch = *w->batch;
    const po_shape_list shapes = w->shapes;
    const size_t first = w->first, reach = kind == PO_CACHE_AXIS ? 0 : LINE;
    const int32_t end =
        po_min_int(ring->next + (int32_t)(AHEAD + PO_LANES + ring->done - ring->made), ring->end);
    size_t made = ring->made;
    fetch_beyond(w, ring->next, end);
    for (const uint16_t *at = w->order + ring->next, *last = w->order + end; at < last; ++at) {
        po_job *job = &ring->jobs[made % RING];
        if (!make_job(w, shapes, &batch, first + *at, job))
            continue;
        fetch_job(job, reach);
        if (PO_UNLIKELY(po_is_sphere(job->a)))
            w->missed[w->missed_count++] = *job;
        else
            ++made;
    }
    ring->made = (uint32_t)made;
    ring->next = end;
}

/* Runs a cached stage on a range of the order. Idle lanes repeat the last job. */
static void run_cached(po_window *w, int kind, int32_t first, int32_t end)
{
    job_ring ring;
    ring.made = ring.done = 0;
    ring.next = first;
    ring.end = end;
    for (uint32_t fetched = 0; ring.next < end || ring.done < ring.made;) {
        if (w->missed_count + RING > PO_CHUNK)
            PO_FOR_ISA(finish_missed)(w);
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
        const int hit = kind == PO_CACHE_SURFACE ? PO_FOR_ISA(stage_surface)(lanes, w->source, w->with_depth)
                        : kind == PO_CACHE_AXIS  ? po_stage_axis(lanes)
                        : kind == PO_CACHE_CURVE ? po_stage_curve(lanes, w->with_depth)
                                                 : po_stage_touch(lanes);
        PO_EACH_LANE_OF (i, ((1 << filled) - 1) & ~hit)
            w->missed[w->missed_count++] = *lanes[i];
    }
}

/* The pairs with no cache, or an empty one, come first. */
PO_NOINLINE void run_uncached(po_window *w, int32_t count)
{
    const po_batch batch = *w->batch;
    const po_shape_list shapes = w->shapes;
    for (int32_t at = 0; at < count;) {
        po_job *job = w->missed + w->missed_count;
        for (const int32_t end = po_min_int(at + PO_CHUNK - w->missed_count, count); at < end; ++at)
            job += make_job(w, shapes, &batch, w->first + (w->order ? w->order[at] : (size_t)at), job);
        w->missed_count = (int32_t)(job - w->missed);
        if (w->missed_count == PO_CHUNK)
            PO_FOR_ISA(finish_missed)(w);
    }
}

/* Making a job waits for its pair, and then for its bodies' shapes. One pass in the pairs' own order brings
 * those near. */
PO_INLINE void fetch_pairs(const po_window *w)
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

PO_NOINLINE void sort_window(const po_window *w, uint16_t *order, int32_t starts[PO_CACHE_KINDS + 1])
{
    uint16_t keys[PO_WINDOW], spare[PO_RESIDENT_WINDOW];
    fetch_pairs(w);
    for (int32_t i = 0; !w->notes && i < w->count; ++i)
        keys[i] = po_cache_key((const po_cache_data *)&w->batch->caches[w->first + (size_t)i]);
    po_sort_by_keys(w->notes ? w->notes->keys + w->first : keys, w->count, order, spare, starts);
}

/* `order` has room for the window. */
PO_NOINLINE void run_sorted(po_window *w, uint16_t *order)
{
    int32_t starts[PO_CACHE_KINDS + 1];
    sort_window(w, order, starts);
    w->order = order;
    run_uncached(w, starts[PO_CACHE_EMPTY + 1]);
    for (int kind = PO_CACHE_EMPTY + 1; kind < PO_CACHE_KINDS; ++kind)
        run_cached(w, kind, starts[kind], starts[kind + 1]);
    w->order = NULL;
}

/* Apart, so that a host's batch takes no stack for a resident set's long window. */
PO_NOINLINE void run_resident(po_window *w)
{
    uint16_t order[PO_RESIDENT_WINDOW];
    run_sorted(w, order);
}

PO_NOINLINE void run_host(po_window *w)
{
    uint16_t order[PO_WINDOW];
    run_sorted(w, order);
}

bool PO_FOR_ISA(collide_chunk)(po_shape_list shapes, const po_batch *batch, size_t first, int32_t count,
                               const po_slot_notes *notes)
{
    po_window w;
    w.missed_count = 0;
    w.shapes = shapes;
    w.batch = batch;
    w.notes = notes;
    w.first = first;
    w.count = count;
    w.order = NULL;
    w.source = notes ? PO_FROM_LIBRARY : PO_FROM_HOST;
    w.with_depth = !(batch->flags & PO_SKIP_DEPTH);
    w.fetches_shapes = po_has_many_shapes(shapes, batch);
    w.all_valid = true;
    if (!batch->caches)
        run_uncached(&w, count);
    else
        (notes ? run_resident : run_host)(&w);
    if (w.missed_count > 0)
        PO_FOR_ISA(finish_missed)(&w);
    return w.all_valid;
}
