/* Point sets whose hulls invite degenerate contacts. */
#ifndef TESTS_PROPERTIES_SOLIDS_H
#define TESTS_PROPERTIES_SOLIDS_H

#include "draw.h"

enum { SOLID_POINTS = 400 };

typedef struct solid {
    const char *family;
    size_t count; /* 0 for a half-space. */
    double xyz[3 * SOLID_POINTS];
} solid;

/* About 1 in radius. The points may be flat. */
void draw_solid(dice *d, solid *s);

#endif
