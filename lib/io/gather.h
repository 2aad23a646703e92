/* Copies the points and faces of a body's sections into the result, as a mesh of its own. */
#ifndef PO_IO_GATHER_H
#define PO_IO_GATHER_H

#include "reader.h"

typedef struct po_gatherer {
    reader *file;
    po_list points,
        corners;         /* uint32_t: the current body's loose vertices, and its faces, as in the reader. */
    po_list triangles;   /* uint32_t[3]: of the file's vertices. */
    po_list used;        /* uint32_t: the file's vertices that the body being copied has. */
    uint32_t *new_index; /* For each of the file's vertices, 1 + its place in `used`; or 0. */
    po_list bodies;      /* po_file_body: the result owns the items. */
} po_gatherer;

/* Returns false if memory has run out. Release it either way. */
bool po_gather_start(po_gatherer *gatherer, reader *file);
void po_gather_release(po_gatherer *gatherer);

/* Adds a section's faces to the current body or, if it has none, its vertices. */
bool po_gather_section(po_gatherer *gatherer, const section *own);

/* Ends the current body, which starts with the section `first`. `by_shells` makes a body of each closed one.
 */
bool po_gather_finish(po_gatherer *gatherer, const section *first, span name, bool by_shells);

#endif
