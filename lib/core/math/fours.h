/* Four floats in one short vector, on any CPU and on a device. */
#ifndef PO_CORE_MATH_FOURS_H
#define PO_CORE_MATH_FOURS_H

#include "core/math/lanes.h"

#ifdef __OPENCL_C_VERSION__
typedef float4 po_four;
typedef int4 po_four_bits;
#define po_four_load(from) (*(PO_GLOBAL const float4 *)(from))
#define po_four_bits_of as_int4
#define PO_FOUR_SIGNS ((int4)(-1))
#define po_four_all_negative all
#else
typedef float po_four __attribute__((vector_size(16), may_alias));
typedef int32_t po_four_bits __attribute__((vector_size(16)));
#define po_four_load(from) (*(const po_four *)(from))
#define po_four_bits_of(x) ((po_four_bits)(x))
#define PO_FOUR_SIGNS ((po_four_bits){-1, -1, -1, -1})

PO_INLINE bool po_four_all_negative(po_four_bits x)
{
#ifdef PO_X86
    return _mm_movemask_ps((__m128)x) == 15;
#else
    return (x[0] & x[1] & x[2] & x[3]) < 0;
#endif
}
#endif

/* a b + c. */
PO_INLINE po_four po_four_fma(po_four a, float b, po_four c)
{
#if PO_HAS_FMA && defined(PO_X86)
    return _mm_fmadd_ps(a, _mm_set1_ps(b), c);
#else
    return a * b + c;
#endif
}

/* A float for each lane. */
#if PO_LANES > 1
typedef float po_single __attribute__((vector_size(4 * PO_LANES)));
#else
typedef float po_single;
#endif

PO_INLINE po_single po_single_of(po_real x)
{
#if defined(PO_X86) && PO_LANES == 4 /* GCC would convert by halves. */
    return _mm256_cvtpd_ps(x);
#elif PO_LANES > 1
    return __builtin_convertvector(x, po_single);
#else
    return (float)x;
#endif
}

PO_INLINE po_real po_double_of(po_single x)
{
#if defined(PO_X86) && PO_LANES == 4
    return _mm256_cvtps_pd(x);
#elif PO_LANES > 1
    return __builtin_convertvector(x, po_real);
#else
    return x;
#endif
}

#endif
