/* Cuts a file's polygons into triangles. */
#ifndef PO_IO_TRIANGULATE_H
#define PO_IO_TRIANGULATE_H

#include <stdbool.h>

#include "array.h"

/* Set in the vertex index of a face's last corner. */
#define LAST_CORNER 0x80000000u

/* Appends to a list of uint32_t[3] the triangles of the faces in `corners`, a list of uint32_t.
 * Those with two corners in one place are left out. Returns false if memory has run out. */
bool po_triangulate(const double *xyz, const po_list *corners, po_list *triangles);

#endif
