/* How the code with pairs in lanes calls the code for one pair. The two have different lane types, so a frame
 * and its features cross as plain numbers. */
#ifndef PO_CPU_LANE_SOLVER_H
#define PO_CPU_LANE_SOLVER_H

#include "kernels.h"

/* One lane of a po_frame and of a po_features: its numbers lie `stride` doubles apart. */
typedef struct po_lane {
    const double *frame;
    double *features;
    size_t stride;
} po_lane;

po_status PO_FOR_ISA(solve_lane)(const po_job *job, po_lane lane, po_row interior, bool by_hull);
/* And back: what one pair's code has done in lanes. */
void PO_FOR_ISA(sum_in_lanes)(const po_row *points, int32_t apex, po_listed_triangle *list, po_index count,
                              double *totals);

bool PO_FOR_ISA(collide_chunk)(po_shape_list shapes, const po_batch *batch, size_t first, int32_t count,
                               const po_slot_notes *notes);

/* False, with nothing written, unless the job's cache holds a touch that still stands. */
bool PO_FOR_ISA(patch_of_cached_touch)(const po_job *job, po_patch *patch);

/* One lane of a po_simplex, by the ids of its vertices, and whether its bodies seem to meet. */
typedef struct po_lane_simplex {
    double ids[4], count;
    bool meeting;
} po_lane_simplex;

po_status PO_FOR_ISA(settle_lane)(const po_job *job, const po_lane_simplex *simplex,
                                  po_separation *separation);

po_status PO_FOR_ISA(distance)(const po_job *job, po_separation *separation);
bool PO_FOR_ISA(distance_chunk)(po_shape_list shapes, const po_batch *batch, const po_distances *results,
                                size_t first, int32_t count);

#endif
