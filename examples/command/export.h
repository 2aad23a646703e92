/* Writes polyhedra as OBJ, in world coordinates and with every digit. Each says what is wrong, if anything
 * is. */
#ifndef COMMAND_EXPORT_H
#define COMMAND_EXPORT_H

#include "contacts.h"

/* Refuses outputs that would destroy an input, each other, or a mesh from elsewhere. */
bool export_check_paths(const options *chosen);

/* Writes the shapes and the overlaps, where the options ask for them. */
bool export_files(const options *chosen, const scene *bodies, const contact_set *contacts);

#endif
