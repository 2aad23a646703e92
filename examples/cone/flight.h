/* A rigid impactor's motion through the soil, in six degrees of freedom. At the start its axes are the
 * world's, its centre of mass is at the origin, and it moves down z. The surface rises towards +x. */
#ifndef CONE_FLIGHT_H
#define CONE_FLIGHT_H

#include <stdbool.h>

#include "traction.h"

/* Where the parts of flight::state start. The momentum is angular, about the centre, in world axes. */
enum { POSITION = 0, VELOCITY = 3, MOMENTUM = 6, ROTATION = 9, STATE_SIZE = 13 };

typedef struct flight {
    const po_shape *impactor;
    po_mass_properties unit; /* At density 1. */
    double mass;
    vec3 nose;             /* The leading point, from the centre, in the impactor's axes. */
    double immersion_time; /* t*: how long it would take to go under at its first speed. */
    double front_area;     /* Of the faces that look down z. */
    surface_law law;
    po_shape *ground;
    po_pose surface;
    po_overlap wetted;
    double time, first_energy, state[STATE_SIZE];
} flight;

/* Starts as the impactor meets a surface whose normal is `tilt` radians from z. Keeps the shape's pointer. */
void flight_start(flight *path, const po_shape *impactor, double mass, double speed, double tilt,
                  const surface_law *law);

/* Moves on to a later time. Returns false if the soil has stopped the impactor before then. */
bool flight_advance(flight *path, double until);

motion flight_motion(const flight *path);
load flight_load(flight *path);

/* How far the nose lies under the surface. */
double flight_depth(const flight *path);

void flight_release(flight *path);

#endif
