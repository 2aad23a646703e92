/* The lane type. Per-pair algebra is written once over po_real, which holds one number for each of PO_LANES
 * pairs: a whole vector where PO_PAIRS_IN_LANES is defined, else a plain double. Comparisons give a po_mask,
 * and masks combine with & and |. Scans along one shape's arrays use po_wide, whatever the lane count. */
#ifndef PO_CORE_MATH_LANES_H
#define PO_CORE_MATH_LANES_H

#include "core/math/portable.h"

#ifdef __has_warning /* With one lane a mask is a truth value. */
#if __has_warning("-Wbitwise-instead-of-logical")
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif
#endif

#ifdef __OPENCL_C_VERSION__
#define PO_WIDE 1
#define PO_HAS_FMA 1
// NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared.
#define PO_EACH_WIDE(i) for (int i = 0; (i) < 1; ++(i))
#define PO_WIDE_LANE(x, i) (x)
typedef double po_wide;
typedef int po_wide_mask;
#define po_wide_splat(x) (x)
#define po_wide_load_column(from) (*(from))
#define po_wide_reduce_max(x) (x)
#define po_wide_select po_one_select
#define po_wide_keep po_one_keep
#define po_wide_fma po_one_fma
#define po_wide_max po_one_max
#define po_wide_abs fabs
#define po_wide_bits po_one_bits
#else
#include "core/math/simd.h"
#define PO_WIDE_LANE(x, i) (x)[i]
#endif

/* The operations for one lane, under the names that simd.h gives those for a vector. */
PO_INLINE double po_one_splat(double x)
{
    return x;
}

PO_INLINE double po_one_select(int mask, double yes, double no)
{
    return mask ? yes : no;
}

PO_INLINE double po_one_keep(int mask, double x)
{
    return mask ? x : 0;
}

PO_INLINE double po_one_fma(double a, double b, double c)
{
#if PO_HAS_FMA
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

#define po_one_fms(a, b, c) po_one_fma(a, b, -(c))
#define po_one_min po_min_double
#define po_one_max po_max_double
#define po_one_abs fabs
#define po_one_sqrt sqrt

PO_INLINE int po_one_bits(int mask)
{
    return mask;
}

PO_INLINE void po_one_gather(PO_GLOBAL const double *const *from, int offset, double *first, double *second)
{
    *first = from[0][offset];
    *second = from[0][offset + 1];
}

PO_INLINE void po_one_scatter(PO_GLOBAL double *const *to, int offset, double first, double second)
{
    to[0][offset] = first;
    to[0][offset + 1] = second;
}

#ifdef PO_PAIRS_IN_LANES
#define PO_LANES PO_WIDE
#define PO_LANE(x, i) (x)[i]
#define PO_FOR_LANES(name) po_wide_##name
#define PO_TRUE (-1)
#define PO_LANE_LOOP PO_NOINLINE /* A function whose loops need the vector registers to themselves. */
typedef po_wide po_real;
typedef po_wide_mask po_mask;
#define PO_EACH_LANE(i) PO_EACH_WIDE (i)
#else
#define PO_LANES 1
#define PO_LANE(x, i) (x)
#define PO_FOR_LANES(name) po_one_##name
#define PO_TRUE 1
#define PO_LANE_LOOP PO_INLINE
typedef double po_real;
typedef int po_mask;
// NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared.
#define PO_EACH_LANE(i) for (int i = 0; (i) < 1; ++(i))
#endif

#define PO_ALL_LANES ((1 << PO_LANES) - 1)

/* The lanes whose bits are set. */
// NOLINTBEGIN(bugprone-macro-parentheses): i is being declared.
#define PO_EACH_LANE_OF(i, bits)                                                                             \
    for (po_index left = (bits), i; left && (i = PO_LANES > 1 ? PO_LOWEST_BIT((uint64_t)left) : 0, true);    \
         left = PO_LANES > 1 ? left & (left - 1) : 0)
// NOLINTEND(bugprone-macro-parentheses)

#define po_splat PO_FOR_LANES(splat)
#define po_select PO_FOR_LANES(select) /* mask ? yes : no. */
#define po_keep PO_FOR_LANES(keep)     /* mask ? x : 0. */
#define po_fma PO_FOR_LANES(fma)       /* a b + c, rounded once where the hardware can. */
#define po_fms PO_FOR_LANES(fms)       /* a b - c, likewise. */
#define po_min PO_FOR_LANES(min)
#define po_max PO_FOR_LANES(max)
#define po_abs PO_FOR_LANES(abs)
#define po_sqrt PO_FOR_LANES(sqrt)
#define po_bits PO_FOR_LANES(bits) /* A mask as an int: bit i is lane i. */
#define po_gather PO_FOR_LANES(gather)
#define po_scatter PO_FOR_LANES(scatter)

PO_INLINE po_mask po_not(po_mask mask)
{
    return mask ^ PO_TRUE;
}

PO_INLINE bool po_any(po_mask mask)
{
    return po_bits(mask) != 0;
}

/* The reverse of po_bits. */
PO_INLINE po_mask po_mask_of(int bits)
{
#ifdef PO_PAIRS_IN_LANES
    po_mask bit = {0};
    PO_EACH_LANE (i)
        bit[i] = 1 << i;
    return (bit & bits) == bit;
#else
    return bits;
#endif
}

/* Converts an integer for each lane. */
PO_INLINE po_real po_real_of(const int32_t values[PO_LANES])
{
#ifdef PO_PAIRS_IN_LANES
    int32_t whole __attribute__((vector_size(4 * PO_LANES))) = {0};
    PO_EACH_LANE (i)
        whole[i] = values[i];
#if defined(PO_X86) && PO_WIDE == 4 /* GCC would convert by halves. */
    return _mm256_cvtepi32_pd((__m128i)whole);
#else
    return __builtin_convertvector(whole, po_real);
#endif
#else
    return values[0];
#endif
}

PO_INLINE double po_sum_of_lanes(po_real x)
{
#if defined(PO_X86) && PO_LANES == 4
    const __m128d two = _mm256_castpd256_pd128(x) + _mm256_extractf128_pd(x, 1);
    return two[0] + two[1];
#else
    double sum = 0;
    PO_EACH_LANE (i)
        sum += PO_LANE(x, i);
    return sum;
#endif
}

/* a b - product exactly, where product is the rounded a b. */
PO_INLINE po_real po_product_error(po_real a, po_real b, po_real product)
{
#if PO_HAS_FMA
    return po_fms(a, b, product);
#else /* Dekker: halves of 26 bits multiply exactly. */
    const double splitter = (1 << 27) + 1;
    const po_real big_a = a * splitter, high_a = big_a - (big_a - a), low_a = a - high_a;
    const po_real big_b = b * splitter, high_b = big_b - (big_b - b), low_b = b - high_b;
    return ((high_a * high_b - product) + high_a * low_b + low_a * high_b) + low_a * low_b;
#endif
}

/* a b - c d to two units in its own last place, however much cancels (Kahan). */
PO_INLINE po_real po_exact_difference(po_real a, po_real b, po_real c, po_real d)
{
    const po_real cd = c * d;
#if PO_HAS_FMA
    return po_fms(a, b, cd) - po_product_error(c, d, cd);
#else
    const po_real ab = a * b;
    return (ab - cd) + (po_product_error(a, b, ab) - po_product_error(c, d, cd));
#endif
}

#endif
