/* Vectors of GMP integers. */
#ifndef TESTS_ORACLE_INTEGERS_H
#define TESTS_ORACLE_INTEGERS_H

#include "space.h"

#include <gmp.h>

/* The fourth is a denominator, or a plane's offset. */
typedef struct integers {
    mpz_t at[4];
} integers;

static inline void integers_init(integers *v, size_t count)
{
    for (size_t i = 0; i < 4 * count; ++i)
        mpz_init(v[i / 4].at[i % 4]);
}

static inline void integers_clear(integers *v, size_t count)
{
    for (size_t i = 0; i < 4 * count; ++i)
        mpz_clear(v[i / 4].at[i % 4]);
}

static inline void integers_subtract(integers *result, const integers *a, const integers *b)
{
    for (int k = 0; k < 3; ++k)
        mpz_sub(result->at[k], a->at[k], b->at[k]);
}

static inline void integers_add_cross(integers *sum, const integers *a, const integers *b)
{
    for (int k = 0; k < 3; ++k) {
        mpz_addmul(sum->at[k], a->at[(k + 1) % 3], b->at[(k + 2) % 3]);
        mpz_submul(sum->at[k], a->at[(k + 2) % 3], b->at[(k + 1) % 3]);
    }
}

static inline void integers_cross(integers *result, const integers *a, const integers *b)
{
    for (int k = 0; k < 3; ++k)
        mpz_set_ui(result->at[k], 0);
    integers_add_cross(result, a, b);
}

static inline void integers_dot(mpz_t result, const integers *a, const integers *b)
{
    mpz_mul(result, a->at[0], b->at[0]);
    mpz_addmul(result, a->at[1], b->at[1]);
    mpz_addmul(result, a->at[2], b->at[2]);
}

static inline real integer_to_real(const mpz_t n)
{
    real value = 0;
    for (mp_size_t i = (mp_size_t)mpz_size(n); i-- > 0;)
        value = value * 0x1p64L + (real)mpz_getlimbn(n, i);
    return mpz_sgn(n) < 0 ? -value : value;
}

static inline vec integers_to_vec(const integers *v)
{
    return (vec){integer_to_real(v->at[0]), integer_to_real(v->at[1]), integer_to_real(v->at[2])};
}

_Static_assert(GMP_NUMB_BITS == 64, "the oracle keeps a plane's coefficient in one limb");

#endif
