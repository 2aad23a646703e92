/* A simulation's state, and one step of it. */
#ifndef DEM_WORLD_H
#define DEM_WORLD_H

#include "contact_law.h"
#include "neighbours.h"

/* What the last computation of the forces found. */
typedef struct tally {
    size_t contacts, fixture_contacts; /* The first includes the second. */
    double stored_energy;
    double depth; /* Their sum, if the depths were computed. */
} tally;

typedef struct world {
    bodies bodies;
    neighbours neighbours;
    contact_law law;
    vec3 gravity;
    double step, time;
    size_t steps;
    bool wants_depth;     /* Even if the law does not. */
    size_t batch_size;    /* Pairs in one call of the library. */
    po_contact *contacts; /* Scratch, as are the next two. */
    po_workspace workspace;
    patch_histories spare;
    tally tally;
    size_t collisions;      /* Contacts that have begun since the start. */
    double library_seconds; /* Spent in batches, by the clock on the wall. */
} world;

/* forces.c: finds the contacts, and sets each body's force and torque. Histories move on by `step`. */
void world_compute_forces(world *state, double step);

/* integrate.c: one step of velocity Verlet. The forces must have been computed once before the first. */
void world_advance(world *state);

/* The step at which the stiffest contact that any body can make, alone and head on, would turn unstable. */
double world_critical_step(const world *state);

double world_kinetic_energy(const world *state);
double world_potential_energy(const world *state); /* Of gravity. */

void world_release(world *state);

#endif
