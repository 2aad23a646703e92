/* Other libraries on the same work. Each is compiled in, and its macro defined, where it is installed. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "trial.h"

/* The peers take only finite shapes within the unit ball, which lets them skip planes. */
bool peers_can_run(const workload *w);

/* BENCH_WITH_VORO: the overlap's volume and centroid. */
result time_voro(trial *t);

/* BENCH_WITH_QHULL: the overlap's volume, given a point inside it. */
result time_qhull(trial *t);

/* The hull of points, and its volume if that is asked for. */
void qhull_of_points(double *xyz, size_t count, double *volume);

/* BENCH_WITH_CCD: the yes/no test, or the way out, roughly by MPR or the shortest by EPA. */
typedef enum ccd_query { CCD_TEST, CCD_MPR, CCD_EPA } ccd_query;
result time_ccd(trial *t, ccd_query query);

#endif
