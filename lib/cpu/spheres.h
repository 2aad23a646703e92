/* The ways into the core's code for spheres, in each instruction set's copy. Every job's A is a sphere, but
 * in collide_spheres. */
#ifndef PO_CPU_SPHERES_H
#define PO_CPU_SPHERES_H

#include "kernels.h"

struct po_exit;

/* Computes the pairs with a sphere among up to PO_CHUNK jobs. False if one is invalid. */
bool PO_FOR_ISA(collide_spheres)(const po_job *jobs, int32_t count, bool with_depth);

/* po_sum_arcs_in_lanes, for the code with one pair. */
void PO_FOR_ISA(sum_arcs_in_lanes)(double *list, po_index count, double level, double *totals);

/* And back: po_guess_sphere_hint, for the numbers of a po_sphere, and po_stage_general. */
bool PO_FOR_ISA(guess_sphere_hint)(const po_shape *shape, const double sphere[5], uint32_t *hint);
po_status PO_FOR_ISA(solve_sphere)(const po_job *job, bool with_depth, po_patch *patch);

/* As in po_kernels. `patch` may be NULL. */
po_status PO_FOR_ISA(collide_sphere)(const po_job *job, bool with_depth, po_patch *patch);
po_status PO_FOR_ISA(sphere_distance)(const po_job *job, po_separation *separation);
po_status PO_FOR_ISA(sphere_meets)(const po_job *job, int *meets);
bool PO_FOR_ISA(sphere_may_be_within)(const po_job *job, double distance);
void PO_FOR_ISA(cast_sphere_exit)(const po_job *job, const double direction[3], struct po_exit *result);

#endif
