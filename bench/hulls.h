/* Hulls of point sets of every size, beside Qhull's. */
#ifndef BENCH_HULLS_H
#define BENCH_HULLS_H

#include "trial.h"

void report_hulls(const settings *s);

#endif
