/* Finds the separate solids among triangles that a file gives as one body. */
#ifndef PO_IO_SHELLS_H
#define PO_IO_SHELLS_H

#include <stdbool.h>

#include "array.h"

/* Sorts a list of uint32_t[3] by solid, in the order of each one's first triangle, and appends to `ends`, a
 * list of size_t, where each one's triangles end. A solid is a closed shell with its cavities; whatever
 * belongs to none counts as one more. A single shell gets no end. Returns false if memory has run out. */
bool po_sort_by_shells(const double *xyz, po_list *triangles, po_list *ends);

#endif
