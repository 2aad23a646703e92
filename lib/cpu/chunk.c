/* The core with pairs in the lanes, compiled for each instruction set. A chunk's pairs are sorted by what
 * their caches hold, so that a mixed batch keeps the lanes full and in step. */
#define PO_PAIRS_IN_LANES

#include "core/pipeline.h"
#include "lane_solver.h"

/* Sort keys: cached overlaps by size, then cached axes by the length of their scans, then the cold. */
enum { OVERLAP_KEYS = 64, AXIS_KEYS = 8, COLD_KEY = OVERLAP_KEYS + AXIS_KEYS, KEYS };

typedef struct chunk {
    po_job jobs[PO_CHUNK];
    const po_job *order[PO_CHUNK + PO_LANES];
    const po_job *cold[PO_CHUNK + PO_LANES];
    int32_t overlap_count, axis_count, cold_count;
    bool with_depth, all_valid;
} chunk;

static int key_of(const po_job *job)
{
    const po_cache_header header = po_memory_of(job)->head.header;
    const int others = (uint8_t)(header.vertex_count - header.crossing_count);
    const int of_overlap = 4 * po_least(header.crossing_count, 15) + po_least(others, 3);
    const int of_axis =
        OVERLAP_KEYS + po_least((job->a->vertices.count + job->b->vertices.count) / 8, AXIS_KEYS - 1);
    const int keys[] = {
        [PO_CACHE_EMPTY] = COLD_KEY, [PO_CACHE_AXIS] = of_axis, [PO_CACHE_OVERLAP] = of_overlap, COLD_KEY};
    return keys[po_least(header.kind, 3)];
}

/* False, with the contact written, if the pair's indices are wrong. */
static bool make_job(po_shape_list list, const po_batch *batch, size_t index, po_job *job)
{
    const po_pair pair = batch->pairs[index];
    if (PO_UNLIKELY(pair.a >= batch->body_count || pair.b >= batch->body_count)) {
        po_report_nothing(&batch->contacts[index], PO_ERROR_BODY_INDEX);
        return false;
    }
    const uint32_t a = batch->shapes[pair.a], b = batch->shapes[pair.b];
    if (PO_UNLIKELY(a >= list.count || b >= list.count || !list.shapes[a] || !list.shapes[b])) {
        po_report_nothing(&batch->contacts[index], PO_ERROR_SHAPE_INDEX);
        return false;
    }
    __builtin_prefetch(&batch->poses[pair.a]);
    __builtin_prefetch(&batch->poses[pair.b]);
    *job = po_job_of(list.shapes[a], &batch->poses[pair.a], list.shapes[b], &batch->poses[pair.b]);
    job->shift = batch->shifts ? &batch->shifts[3 * index] : NULL;
    job->cache = batch->caches ? &batch->caches[index] : NULL;
    job->contact = &batch->contacts[index];
    return true;
}

static void sort_jobs(chunk *c, int32_t count)
{
    uint8_t keys[PO_CHUNK];
    int32_t starts[KEYS + 1] = {0};
    for (int32_t i = 0; i < count; ++i) {
        keys[i] = (uint8_t)key_of(&c->jobs[i]);
        ++starts[keys[i] + 1];
    }
    for (int key = 0; key < KEYS; ++key)
        starts[key + 1] += starts[key];
    c->overlap_count = starts[OVERLAP_KEYS];
    c->axis_count = starts[COLD_KEY] - c->overlap_count;
    for (int32_t i = 0; i < count; ++i)
        c->order[starts[keys[i]]++] = &c->jobs[i];
    for (int32_t i = c->overlap_count + c->axis_count; i < count; ++i)
        c->cold[c->cold_count++] = c->order[i];
}

/* Runs a cached stage, and passes its misses on. */
PO_INLINE void run_cached(chunk *c, const po_job *const *jobs, int32_t count, int kind)
{
    for (int32_t first = 0; first < count; first += PO_LANES) {
        const int32_t filled = po_least(count - first, PO_LANES);
        const po_job *lanes[PO_LANES];
        PO_EACH_LANE (i)
            lanes[i] = jobs[first + po_least(i, filled - 1)];
        const int done =
            kind == PO_CACHE_AXIS ? po_stage_axis(lanes) : po_stage_overlap(lanes, c->with_depth);
        for (int missed = ~done & ((1 << filled) - 1); missed; missed &= missed - 1)
            c->cold[c->cold_count++] = lanes[PO_LOWEST_BIT((uint64_t)missed)];
    }
}

static void run_cold_lanes(chunk *c, const po_job *const *jobs, int32_t filled)
{
    po_cold cold;
    po_begin_cold(jobs, &cold);
    for (int left = cold.unsolved & ((1 << filled) - 1); left; left &= left - 1) {
        const int i = PO_LOWEST_BIT((uint64_t)left);
        const po_lane lane = {(const double *)&cold.pairs.frame + i, (double *)&cold.features + i, PO_LANES};
        cold.status[i] = PO_FOR_ISA(solve_lane)(jobs[i], lane, po_lane_of(cold.interior, i));
    }
    po_end_cold(jobs, &cold, c->with_depth);
    PO_EACH_LANE (i)
        c->all_valid &= cold.status[i] == PO_OK;
}

/* Idle lanes repeat the last job, with outputs of their own. */
static void run_cold(chunk *c)
{
    if (c->cold_count == 0)
        return;
    po_contact idle_contact;
    po_cache idle_cache = {{0}};
    po_job idle = *c->cold[c->cold_count - 1];
    idle.contact = &idle_contact;
    idle.cache = idle.cache ? &idle_cache : NULL;
    PO_EACH_LANE (i)
        c->cold[c->cold_count + i] = &idle;
    for (int32_t first = 0; first < c->cold_count; first += PO_LANES)
        run_cold_lanes(c, c->cold + first, po_least(c->cold_count - first, PO_LANES));
}

bool PO_FOR_ISA(collide_chunk)(po_shape_list shapes, const po_batch *batch, size_t first, int32_t count)
{
    chunk c;
    int32_t job_count = 0;
    for (int32_t i = 0; i < count; ++i)
        job_count += make_job(shapes, batch, first + (size_t)i, &c.jobs[job_count]);
    c.with_depth = !(batch->flags & PO_SKIP_DEPTH);
    c.all_valid = job_count == count;
    c.cold_count = 0;
    if (batch->caches) {
        sort_jobs(&c, job_count);
        run_cached(&c, c.order, c.overlap_count, PO_CACHE_OVERLAP);
        run_cached(&c, c.order + c.overlap_count, c.axis_count, PO_CACHE_AXIS);
    } else {
        for (int32_t i = 0; i < job_count; ++i)
            c.cold[c.cold_count++] = &c.jobs[i];
    }
    run_cold(&c);
    return c.all_valid;
}
