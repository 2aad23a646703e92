/* CMocka, after the headers that it needs, and the checks that all tests share. */
#ifndef TESTS_CHECKS_H
#define TESTS_CHECKS_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define assert_ok(call) assert_int_equal(call, PO_OK)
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
