/* The few differences between C11 and OpenCL C 1.2 that the core has to know about. */
#ifndef PO_CORE_MATH_PORTABLE_H
#define PO_CORE_MATH_PORTABLE_H

#include "core/math/tolerances.h"
#include "polyoverlap/types.h"

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL FP_CONTRACT OFF
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef long int64_t;
#define PO_GLOBAL __global /* Shapes, poses, caches and contacts. */
#ifndef PO_SCRATCH
#define PO_SCRATCH __private /* A growing hull. Build with __global for those too large for that. */
#endif
typedef int po_index;
/* array[index], for 0 or 1. On a GPU an indexed array would go to memory; on a CPU it spares a branch. */
#define PO_EITHER(array, index) ((index) ? (array)[1] : (array)[0])
#define PO_CHOOSE(type, condition, yes, no) ((condition) ? (yes) : (no)) /* Of pointers; likewise. */
#define PO_WIDELY_LOADED __attribute__((aligned(16))) /* Lets a GPU read it in loads of 16 bytes. */
#define PO_UNROLL _Pragma("unroll")
#define PO_FILL_WITH_MINUS_ONE(to, count)                                                                    \
    for (int filled = 0; filled < (count); ++filled)                                                         \
    (to)[filled] = -1
#define PO_COUNT_BITS(x) popcount(x)
#define PO_HIGHEST_BIT(x) (63 - (int)clz(x))
#define PO_LOWEST_BIT(x) PO_HIGHEST_BIT((x) & -(x))
#else
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#define PO_GLOBAL
#define PO_SCRATCH
#define PO_EITHER(array, index) (array)[index]
// NOLINTBEGIN(performance-no-int-to-ptr): a compiler would make a branch of ?:.
#define PO_CHOOSE(type, condition, yes, no)                                                                  \
    ((type)((uintptr_t)(no) ^ (((uintptr_t)(no) ^ (uintptr_t)(yes)) & -(uintptr_t)(condition))))
// NOLINTEND(performance-no-int-to-ptr)
#define PO_WIDELY_LOADED
typedef ptrdiff_t po_index; /* As wide as an address, which spares an instruction at each use. */
#define PO_UNROLL _Pragma("GCC unroll 8")
#ifdef __clang__ /* That is only a hint, which a sanitizer's checks can keep it from taking. */
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
#define PO_FILL_WITH_MINUS_ONE(to, count) memset(to, 0xff, (count) * sizeof *(to))
#define PO_COUNT_BITS(x) __builtin_popcount((unsigned)(x))
#define PO_HIGHEST_BIT(x) (63 - __builtin_clzll(x))
#define PO_LOWEST_BIT(x) __builtin_ctzll(x)
#endif

/* PO_INLINE is for functions that must be inlined, PO_STEP for those that the compiler may keep out of
 * line, PO_NOINLINE for those that it must, and PO_RARE for those that ordinary pairs never reach. */
#define PO_INLINE static inline __attribute__((always_inline))
#define PO_STEP static inline
#define PO_NOINLINE static __attribute__((noinline, unused))
#define PO_RARE static __attribute__((cold, noinline, unused))
#define PO_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A layout that code relies on, checked by the compiler: also a device's, which has no _Static_assert. */
#define PO_STATIC_ASSERT(name, condition) typedef char po_assert_##name[(condition) ? 1 : -1]

/* An invariant. Only development builds check it, and trap there; a debugger shows where. */
#ifdef PO_WITH_ASSERTS
#define PO_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define PO_ASSERT(condition) ((void)0)
#endif

#define PO_PI 3.14159265358979323846

/* 2^64 over the golden ratio: the odd multiplier of Fibonacci hashing. */
#define PO_HASH_MULTIPLIER 0x9e3779b97f4a7c15U

/* One instruction each, where fmin and fmax must mind NaN. */
PO_INLINE double po_min_double(double a, double b)
{
    return a < b ? a : b;
}

PO_INLINE double po_max_double(double a, double b)
{
    return a > b ? a : b;
}

PO_INLINE int32_t po_min_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

PO_INLINE uint32_t po_min_unsigned(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

PO_INLINE int32_t po_max_int(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* Called where a loop ends by its bound, which no valid pair should cause. The soak test counts these. */
#ifndef PO_CAP_REACHED
#define PO_CAP_REACHED() ((void)0)
#endif

#endif
