/* The widest vector of doubles that this translation unit may use, and the operations on it that the
 * compilers' vector extensions lack. C only: an OpenCL work-item is one lane. */
#ifndef PO_CORE_MATH_SIMD_H
#define PO_CORE_MATH_SIMD_H

#include "core/math/portable.h"

#if defined(PO_WIDE) /* The tests emulate an instruction set. */
#elif defined(__AVX512F__)
#define PO_WIDE 8
#define PO_X86(name) _mm512_##name##_pd
#elif defined(__AVX2__)
#define PO_WIDE 4
#define PO_X86(name) _mm256_##name##_pd
#elif defined(__SSE2__)
#define PO_WIDE 2
#define PO_X86(name) _mm_##name##_pd
#else
#define PO_WIDE 2
#endif

#ifdef PO_X86
#include <immintrin.h>
#endif

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA) || defined(__FP_FAST_FMA)
#define PO_HAS_FMA 1
#else
#define PO_HAS_FMA 0
#endif

typedef double po_wide __attribute__((vector_size(8 * PO_WIDE)));
typedef int64_t po_wide_mask __attribute__((vector_size(8 * PO_WIDE)));

// NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared.
#define PO_EACH_WIDE(i) PO_UNROLL for (int i = 0; (i) < PO_WIDE; ++(i))

/* x in every lane. Subtracting zero keeps the sign of -0. */
PO_INLINE po_wide po_wide_splat(double x)
{
    return x - (po_wide){0};
}

/* From a column that comes in runs of four doubles, sixteen apart. */
PO_INLINE po_wide po_wide_load_column(const double *from)
{
#if defined(PO_X86) && PO_WIDE == 8
    return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(from)), _mm256_loadu_pd(from + 16), 1);
#else
    po_wide loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
#endif
}

PO_INLINE po_wide po_wide_select(po_wide_mask mask, po_wide yes, po_wide no)
{
#if defined(PO_X86) && PO_WIDE == 4
    return _mm256_blendv_pd(no, yes, (po_wide)mask);
#else
    return (po_wide)((mask & (po_wide_mask)yes) | (~mask & (po_wide_mask)no));
#endif
}

/* Zero outside the mask. */
PO_INLINE po_wide po_wide_keep(po_wide_mask mask, po_wide x)
{
    return (po_wide)(mask & (po_wide_mask)x);
}

PO_INLINE po_wide po_wide_abs(po_wide x)
{
    return (po_wide)((po_wide_mask)x & ~(po_wide_mask)po_wide_splat(-0.0));
}

PO_INLINE po_wide po_wide_fma(po_wide a, po_wide b, po_wide c)
{
#if !PO_HAS_FMA
    return a * b + c;
#elif defined(PO_X86)
    return PO_X86(fmadd)(a, b, c);
#else
    PO_EACH_WIDE (i)
        c[i] = __builtin_fma(a[i], b[i], c[i]);
    return c;
#endif
}

/* GCC would negate c first if that has a second use. */
PO_INLINE po_wide po_wide_fms(po_wide a, po_wide b, po_wide c)
{
#if PO_HAS_FMA && defined(PO_X86)
    return PO_X86(fmsub)(a, b, c);
#else
    return po_wide_fma(a, b, -c);
#endif
}

#ifdef PO_X86

PO_INLINE po_wide po_wide_min(po_wide a, po_wide b)
{
    return PO_X86(min)(a, b);
}

PO_INLINE po_wide po_wide_max(po_wide a, po_wide b)
{
    return PO_X86(max)(a, b);
}

PO_INLINE po_wide po_wide_sqrt(po_wide x)
{
    return PO_X86(sqrt)(x);
}

/* Bit i is lane i of the mask. */
PO_INLINE int po_wide_bits(po_wide_mask mask)
{
#if PO_WIDE == 8
    return _mm512_test_epi64_mask((__m512i)mask, (__m512i)mask);
#else
    return PO_X86(movemask)((po_wide)mask);
#endif
}

/* The maximum of the lanes, in every lane. */
PO_INLINE po_wide po_wide_reduce_max(po_wide x)
{
#if PO_WIDE == 8
    x = po_wide_max(x, _mm512_shuffle_f64x2(x, x, 0x4e));
    x = po_wide_max(x, _mm512_shuffle_f64x2(x, x, 0xb1));
#elif PO_WIDE == 4
    x = po_wide_max(x, _mm256_permute2f128_pd(x, x, 1));
#endif
    return po_wide_max(x, PO_X86(shuffle)(x, x, 0x55 & ((1 << PO_WIDE) - 1)));
}

/* Two doubles from each of from[0], from[2], from[4], ..., side by side. */
PO_INLINE po_wide po_wide_load_twos(const double *const *from, int offset)
{
#define PO_LOAD_TWO_TWOS(i)                                                                                  \
    _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(from[i] + offset)),                             \
                         _mm_loadu_pd(from[(i) + 2] + offset), 1)
#if PO_WIDE == 8
    return _mm512_insertf64x4(_mm512_castpd256_pd512(PO_LOAD_TWO_TWOS(0)), PO_LOAD_TWO_TWOS(4), 1);
#elif PO_WIDE == 4
    return PO_LOAD_TWO_TWOS(0);
#else
    return _mm_loadu_pd(from[0] + offset);
#endif
}

/* Lane i gets from[i][offset] and the double after it. Loads and shuffles beat the gather instructions. */
PO_INLINE void po_wide_gather(const double *const *from, int offset, po_wide *first, po_wide *second)
{
    const po_wide even = po_wide_load_twos(from, offset), odd = po_wide_load_twos(from + 1, offset);
    *first = PO_X86(unpacklo)(even, odd);
    *second = PO_X86(unpackhi)(even, odd);
}

#if PO_WIDE >= 4
/* Four doubles from each lane's address, by half as many loads as two of the above would take. */
PO_INLINE void po_wide_gather_four(const double *const *from, int offset, po_wide columns[4])
{
    po_wide rows[4];
    PO_UNROLL for (int i = 0; i < 4; ++i)
    {
#if PO_WIDE == 8
        rows[i] = _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(from[i] + offset)),
                                     _mm256_loadu_pd(from[i + 4] + offset), 1);
#else
        rows[i] = _mm256_loadu_pd(from[i] + offset);
#endif
    }
    const po_wide xz[2] = {PO_X86(unpacklo)(rows[0], rows[1]), PO_X86(unpacklo)(rows[2], rows[3])},
                  yw[2] = {PO_X86(unpackhi)(rows[0], rows[1]), PO_X86(unpackhi)(rows[2], rows[3])};
#if PO_WIDE == 8
#define PO_FIRST_TWOS(pair)                                                                                  \
    _mm512_permutex2var_pd((pair)[0], _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), (pair)[1])
#define PO_SECOND_TWOS(pair)                                                                                 \
    _mm512_permutex2var_pd((pair)[0], _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), (pair)[1])
#else
#define PO_FIRST_TWOS(pair) _mm256_insertf128_pd((pair)[0], _mm256_castpd256_pd128((pair)[1]), 1)
#define PO_SECOND_TWOS(pair) _mm256_permute2f128_pd((pair)[0], (pair)[1], 0x31)
#endif
    columns[0] = PO_FIRST_TWOS(xz);
    columns[1] = PO_FIRST_TWOS(yw);
    columns[2] = PO_SECOND_TWOS(xz);
    columns[3] = PO_SECOND_TWOS(yw);
}
#endif

/* The reverse of po_wide_gather. */
PO_INLINE void po_wide_scatter(double *const *to, int offset, po_wide first, po_wide second)
{
    const union {
        po_wide whole;
        __m128d twos[PO_WIDE / 2];
    } lanes[2] = {{PO_X86(unpacklo)(first, second)}, {PO_X86(unpackhi)(first, second)}};
    PO_EACH_WIDE (i)
        _mm_storeu_pd(to[i] + offset, lanes[i % 2].twos[i / 2]);
}

#else /* The same for two lanes in plain C, which compilers turn into NEON and its like. */

PO_INLINE po_wide po_wide_min(po_wide a, po_wide b)
{
    return po_wide_select(a < b, a, b);
}

PO_INLINE po_wide po_wide_max(po_wide a, po_wide b)
{
    return po_wide_select(a > b, a, b);
}

PO_INLINE po_wide po_wide_sqrt(po_wide x)
{
    PO_EACH_WIDE (i)
        x[i] = sqrt(x[i]);
    return x;
}

PO_INLINE int po_wide_bits(po_wide_mask mask)
{
    int bits = 0;
    PO_EACH_WIDE (i)
        bits |= (int)(mask[i] & (1 << i));
    return bits;
}

PO_INLINE po_wide po_wide_reduce_max(po_wide x)
{
    double greatest = x[0];
    PO_EACH_WIDE (i)
        greatest = x[i] > greatest ? x[i] : greatest;
    return po_wide_splat(greatest);
}

PO_INLINE void po_wide_gather(const double *const *from, int offset, po_wide *first, po_wide *second)
{
    *first = (po_wide){from[0][offset], from[1][offset]};
    *second = (po_wide){from[0][offset + 1], from[1][offset + 1]};
}

PO_INLINE void po_wide_scatter(double *const *to, int offset, po_wide first, po_wide second)
{
    PO_EACH_WIDE (i) {
        to[i][offset] = first[i];
        to[i][offset + 1] = second[i];
    }
}

#endif
#endif
