/* CMocka, and a comparison of doubles. */
#ifndef TESTS_DEM_CHECKS_H
#define TESTS_DEM_CHECKS_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static inline void assert_within(double found, double expected, double tolerance)
{
    if (!(fabs(found - expected) <= tolerance))
        fail_msg("%.12g is not within %.3g of %.12g", found, tolerance, expected);
}

#endif
