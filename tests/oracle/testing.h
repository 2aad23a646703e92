/* CMocka, after the headers that it needs. */
#ifndef TESTS_ORACLE_TESTING_H
#define TESTS_ORACLE_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
