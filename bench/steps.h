/* The benchmark's own copy of the core, in which each step of the pipeline can be run alone. */
#ifndef BENCH_STEPS_H
#define BENCH_STEPS_H

#include "trial.h"

/* A pair at a time, and with pairs in the lanes. */
void report_steps_single(trial *t);
void report_steps_lanes(trial *t);

/* Runs the trial to its last step. */
double measure_hit_rate(trial *t);

#endif
