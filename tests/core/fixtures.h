/* Bodies with known answers, and comparisons of doubles, for the tests of the core and its queries. */
#ifndef TESTS_CORE_FIXTURES_H
#define TESTS_CORE_FIXTURES_H

#include <polyoverlap/polyoverlap.h>

#include "checks.h"
#include "properties/draw.h"

/* A test that needs no state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near_xyz(got, x, y, z, tolerance)                                                             \
    check_near_xyz(got, (const double[3]){(double)(x), (double)(y), (double)(z)}, tolerance, __FILE__,       \
                   __LINE__)

void check_near_xyz(const double got[3], const double wanted[3], double tolerance, const char *file,
                    int line);
void assert_same_contact(const po_contact *got, const po_contact *wanted, double tolerance);

/* These shapes live until release_shapes, which suits as a group's teardown. */
const po_shape *hull_of(const double *xyz, size_t count);
const po_shape *box(double x, double y, double z); /* Centred, with these edges. */
const po_shape *octahedron(void);                  /* With its tips at 1 on the axes. */
const po_shape *cone(int sides); /* With its tip at the origin, and a base of radius 1 at z = 1. */
const po_shape *rock(dice *d, size_t vertices); /* Within 1 of the origin. */
const po_shape *wall(void);
int release_shapes(void **state);

po_pose at(double x, double y, double z);
po_pose turned(po_pose pose, vec axis, double angle); /* About its position. */
po_pose carried(po_pose pose, po_pose by);            /* Moved rigidly by another pose. */
po_pose moved(po_pose pose, vec by);
po_pose random_pose(dice *d, double reach);

typedef struct couple {
    const po_shape *a, *b;
    po_pose pose_a, pose_b;
} couple;

/* Rocks at random poses that overlap: shallowly, deeply or in between. */
couple overlapping_rocks(dice *d, size_t vertices);
po_contact contact_of(const couple *c, po_cache *cache);

#endif
