/* The common part of half-spaces, near the unit ball.
 *
 * Each coefficient of a plane is rounded to a multiple of 2^-59, which is a millionth of the accuracy under
 * test. From there on, every vertex is a rational number and every decision is exact. */
#ifndef TESTS_ORACLE_REGION_H
#define TESTS_ORACLE_REGION_H

#include <stdbool.h>

#include "integers.h"

/* The first planes of every region: a tetrahedron well clear of the unit ball. */
enum { REGION_BOUNDS = 4, REGION_BITS = 59 };

typedef struct exact_plane {
    integers exact; /* Read only: the limbs are those below. */
    mp_limb_t limbs[4];
    double rounded[4];
} exact_plane;

typedef struct region {
    int count;
    exact_plane *planes;
} region;

/* The largest ball in a region. If that is empty, the radius is minus how far its planes must move out. */
typedef struct ball {
    vec centre;
    real radius;
} ball;

/* A face's area vector, and the integral of x cross n over it. */
typedef struct face_measure {
    vec area, moment;
    vec first, second[3]; /* The integrals of x and of x x^T, from the region's first vertex. */
} face_measure;

/* All zero for an empty region. */
typedef struct measure {
    real volume, surface, edge_length, diameter;
    vec centroid;
    face_measure *faces; /* One for each plane; moments are about the centroid. */
    size_t vertex_count;
    vec *vertices;
} measure;

/* Room for `count` planes after the bounds. Release with free(planes). */
region region_create(size_t count);

void region_add(region *r, plane p);

ball region_largest_ball(const region *r);

/* `near` is any point; one inside the region makes this quick. */
measure region_measure(const region *r, vec near);

void measure_release(measure *m);

/* Settles by rounded coordinates which side of a plane a point is on; 0 if they cannot tell. */
static inline int rounded_side(double height)
{
    return (height > 2e-14) - (height < -2e-14);
}

static inline double rounded_height(const exact_plane *p, const double x[3])
{
    return p->rounded[0] * x[0] + p->rounded[1] * x[1] + p->rounded[2] * x[2] - p->rounded[3];
}

#endif
