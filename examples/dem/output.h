/* A time series for ParaView: DIR/NAME.pvd, which lists the frames in DIR/NAME/. It is complete after every
 * frame, so a run can be watched, or stopped, at any time. */
#ifndef DEM_OUTPUT_H
#define DEM_OUTPUT_H

#include <stdio.h>

#include "bodies.h"

typedef struct series {
    const char *directory, *name;
    FILE *index;
    size_t frames;
} series;

/* Keeps both pointers. The name must need no escaping in XML. */
series series_open(const char *directory, const char *name);

/* Writes every body but the walls. */
void series_write(series *files, const bodies *all, double time);

void series_close(series *files);

#endif
