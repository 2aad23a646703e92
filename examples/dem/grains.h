/* Grains for the scenes: built-in rocks or the user's meshes, and random poses. */
#ifndef DEM_GRAINS_H
#define DEM_GRAINS_H

#include "bodies.h"

enum { ROCK_FORMS = 16 };

/* Uniform from -1 to 1. Any seed will do, and gives the same numbers everywhere. */
double random_signed(uint64_t *seed);
vec3 random_vector(uint64_t *seed);

/* Adds ROCK_FORMS angular rocks of 12 to 19 vertices. */
void grains_add_rocks(bodies *all, uint64_t *seed);

/* Adds the union of the convex hulls of a mesh file's parts. */
void grains_add_mesh(bodies *all, const char *path);

/* A pose at the origin, turned at random, that gives a form the volume of a ball of this radius. */
po_pose grains_random_pose(const form *grain, double radius, uint64_t *seed);

/* Adds walls round the box from the origin to a corner: the two across x, then y, the floor and perhaps a
 * lid. Returns the index of the first. */
size_t grains_add_box(bodies *all, vec3 corner, bool lid, double friction);

#endif
