/* Included before all else in the emulated copy of the core. */
#ifndef TESTS_CORE_EMULATE_AVX512_H
#define TESTS_CORE_EMULATE_AVX512_H

#include <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* SIMDe lacks these two. They follow Intel's description. */
#undef _mm512_shuffle_pd
#undef _mm512_shuffle_f64x2
#define _mm512_shuffle_pd emulated_shuffle
#define _mm512_shuffle_f64x2 emulated_shuffle_twos

static inline simde__m512d emulated_shuffle(simde__m512d a, simde__m512d b, int choice)
{
    simde__m512d result = a;
    for (int i = 0; i < 8; ++i)
        result[i] = (i % 2 ? b : a)[i / 2 * 2 + (choice >> i & 1)];
    return result;
}

static inline simde__m512d emulated_shuffle_twos(simde__m512d a, simde__m512d b, int choice)
{
    simde__m512d result = a;
    for (int i = 0; i < 8; ++i)
        result[i] = (i < 4 ? a : b)[2 * (choice >> i / 2 * 2 & 3) + i % 2];
    return result;
}

#define PO_WIDE 8
#define PO_X86(name) _mm512_##name##_pd

#endif
