/* Numbers that programs pass by mistake, and what the tests of bad input share. */
#ifndef TESTS_ROBUSTNESS_HOSTILE_H
#define TESTS_ROBUSTNESS_HOSTILE_H

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "checks.h"
#include "polyoverlap/polyoverlap.h"

enum { TRAPPED = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static const double HOSTILE[] = {NAN,    INFINITY, -INFINITY,    DBL_MAX,      -DBL_MAX, 1e300,
                                 1e200,  2e150,    -1e150,       1e100,        1e59,     1e30,
                                 -1,     0.0,      -0.0,         1e-30,        1e-59,    1e-100,
                                 1e-200, DBL_MIN,  DBL_TRUE_MIN, -DBL_TRUE_MIN};

static inline po_pose pose_at(double x, double y, double z)
{
    return (po_pose){{x, y, z}, {1, 0, 0, 0}, 1};
}

static inline bool are_finite(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        if (!isfinite(numbers[i]))
            return false;
    return true;
}

static inline void assert_refused(const po_contact *contact, po_status why)
{
    const po_contact refusal = {.state = PO_INVALID, .status = why};
    assert_int_equal(contact->status, why);
    assert_memory_equal(contact, &refusal, sizeof refusal);
}

static inline po_shape *unit_cube(void)
{
    po_shape *cube;
    assert_int_equal(po_shape_box(1, 1, 1, &cube), PO_OK);
    return cube;
}

/* A shape as a compound of two parts. */
static inline po_compound *halved(const po_shape *shape)
{
    po_shape *halves[2];
    po_compound *compound;
    assert_int_equal(po_shape_cut(shape, (double[]){1, 0.3, 0.2, 0}, &halves[0], &halves[1]), PO_OK);
    assert_int_equal(
        po_compound_create((po_part[]){{halves[0], NULL}, {halves[1], NULL}}, 2, NULL, &compound), PO_OK);
    po_shape_destroy(halves[0]);
    po_shape_destroy(halves[1]);
    return compound;
}

/* `count` points spread evenly over the unit sphere, along a spiral. Release with test_free(). */
static inline double *ball_points(size_t count)
{
    double *xyz = test_malloc(3 * count * sizeof *xyz);
    for (size_t i = 0; i < count; ++i) {
        const double z = 1 - (2.0 * i + 1) / count, angle = 2.399963229728653 * i;
        xyz[3 * i] = sqrt(1 - z * z) * cos(angle);
        xyz[3 * i + 1] = sqrt(1 - z * z) * sin(angle);
        xyz[3 * i + 2] = z;
    }
    return xyz;
}

static inline po_shape *ball_of(size_t count)
{
    double *xyz = ball_points(count);
    po_shape *ball;
    assert_int_equal(po_shape_from_points(xyz, count, NULL, &ball), PO_OK);
    test_free(xyz);
    return ball;
}

#endif
