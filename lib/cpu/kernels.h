/* The core is compiled once for each instruction set; these are the ways into each copy. */
#ifndef PO_CPU_KERNELS_H
#define PO_CPU_KERNELS_H

#include "backend.h"
#include "core/overlap/polytope.h"
#include "core/shape/frame.h"

/* Pairs are handed to threads in multiples of a chunk, and sorted into lanes a window at a time: the more
 * there are, the more lanes have one topology. A host's window must fit a level 2 cache, as its keys are read
 * first. A resident set's keys are apart. */
enum { PO_CHUNK = 256, PO_WINDOW = 2048, PO_RESIDENT_WINDOW = 8192 };

/* What a resident set keeps for each pair, beside a cache that only the library has had, and that so needs no
 * checksum. */
typedef struct po_slot_notes {
    uint16_t *keys; /* As po_cache_key gives them. They are kept up to date. */
    uint8_t *ended; /* Zeros, of which those of separated pairs become 1. */
} po_slot_notes;

typedef struct po_shape_list {
    const po_shape *const *shapes; /* Null where one was removed. */
    uint32_t count;
} po_shape_list;

/* What the overlap's hull is in. */
typedef struct po_overlap_frame {
    po_pairs pair;
    po_world world;
    bool has_volume;
} po_overlap_frame;

struct po_cast_hint;
struct po_exit;

struct po_gap_query;
struct po_idle_pair;
struct po_motion;
struct po_moving_bodies;

typedef struct po_kernels {
    const char *name;
    po_status (*collide)(const po_job *job);
    /* Computes up to a window of pairs; false if any is invalid. `notes` may be null. */
    bool (*collide_chunk)(po_shape_list shapes, const po_batch *batch, size_t first, int32_t count,
                          const po_slot_notes *notes);
    bool (*distance_chunk)(po_shape_list shapes, const po_batch *batch, const po_distances *results,
                           size_t first, int32_t count);
    /* Leaves the overlap's hull in the polytope. PO_ERROR_CAPACITY if that is too small. */
    po_status (*hull)(const po_job *job, po_polytope *polytope, po_overlap_frame *frame);
    po_status (*patch)(const po_job *job, po_patch *patch);
    /* These two ignore the job's contact. */
    po_status (*distance)(const po_job *job, po_separation *separation);
    po_status (*meet)(const po_job *job, int *meet);
    po_status (*bounds)(const po_shape *shape, const po_pose *pose, double low[3], double high[3]);
    /* For pair_queries.h. */
    bool (*may_be_within)(const po_job *job, double distance);
    void (*cast_exit)(const po_job *job, const double direction[3], struct po_cast_hint *hint,
                      struct po_exit *result);
    void (*bound_gaps)(struct po_gap_query *queries, int32_t count); /* See gaps.h. */
    /* See motion.h. */
    void (*follow_bodies)(const struct po_motion *motion, struct po_moving_bodies *bodies);
    uint64_t (*find_due_pairs)(const struct po_idle_pair *pairs, int32_t count, const po_row *balls,
                               const double *change);
} po_kernels;

/* PO_ISA is the name of the copy being compiled. */
#define PO_PASTE_ISA(name, isa) po_##name##_##isa
#define PO_EXPAND_ISA(name, isa) PO_PASTE_ISA(name, isa)
#define PO_FOR_ISA(name) PO_EXPAND_ISA(name, PO_ISA)

#ifdef PO_ISA
bool PO_FOR_ISA(may_be_within)(const po_job *job, double distance);
void PO_FOR_ISA(cast_exit)(const po_job *job, const double direction[3], struct po_cast_hint *hint,
                           struct po_exit *result);
#endif

#endif
