/* A window of a batch's pairs on its way through the stages: the cached ones in chunk.c, and the rest in
 * misses.c. */
#ifndef PO_CPU_WINDOW_H
#define PO_CPU_WINDOW_H

#include "kernels.h"

typedef struct po_window {
    po_job missed[PO_CHUNK];
    bool is_close[PO_CHUNK]; /* Of each, as po_guesses says. */
    int32_t missed_count;
    po_shape_list shapes;
    const po_batch *batch;
    const po_slot_notes *notes; /* Null but for a resident set. */
    size_t first;
    int32_t count;
    const uint16_t *order;
    int source; /* Of the batch's caches. */
    bool with_depth, fetches_shapes, all_valid;
} po_window;

/* po_stage_surface, of which one copy serves the caches and the guesses. */
int PO_FOR_ISA(stage_surface)(const po_job *const lanes[PO_LANES], int source, bool with_depth);

/* Computes the missed pairs, and empties their list. */
void PO_FOR_ISA(finish_missed)(po_window *w);

#endif
