/* CMocka, and a comparison of doubles. */
#ifndef TESTS_CHECKS_H
#define TESTS_CHECKS_H

#include <math.h>

#include "oracle/testing.h"

#define assert_near(got, wanted, tolerance)                                                                  \
    check_near((double)(got), (double)(wanted), tolerance, __FILE__, __LINE__)

static inline void check_near(double got, double wanted, double tolerance, const char *file, int line)
{
    if (fabs(got - wanted) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", got, tolerance, wanted);
    _fail(file, line);
}

#endif
