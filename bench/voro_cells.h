/* Voro++ behind a C interface. */
#ifndef BENCH_VORO_CELLS_H
#define BENCH_VORO_CELLS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct voro_shape voro_shape;

/* Planes as po_shape_planes() gives them, of a shape within the unit ball. */
voro_shape *voro_shape_create(const double *planes, size_t count);
void voro_shape_destroy(voro_shape *shape);

/* `turn` takes b's axes to a's, by rows; `shift` is b's position from a's, in b's axes. */
double voro_overlap(voro_shape *a, voro_shape *b, const double turn[9], const double shift[3]);

#ifdef __cplusplus
}
#endif

#endif
