#include "dispatch.h"

#include <stdlib.h>
#include <string.h>

enum { BASELINE, AVX2, AVX512, ISA_COUNT };

extern const po_kernels po_kernels_baseline, po_kernels_avx2, po_kernels_avx512;

#ifdef PO_WITH_X86_KERNELS

const po_kernels *const po_kernels_of_isa[] = {&po_kernels_baseline, &po_kernels_avx2, &po_kernels_avx512};

/* The builtin also asks whether the system saves the wide registers. */
static int32_t best_supported(void)
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return BASELINE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return AVX2;
    return AVX512;
}

#else

const po_kernels *const po_kernels_of_isa[] = {&po_kernels_baseline};

static int32_t best_supported(void)
{
    return BASELINE;
}

#endif

static bool lower_to(const char *cap, int32_t *isa)
{
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    if (!cap || !*cap)
        return true;
    for (int32_t i = 0; i < ISA_COUNT; ++i) {
        if (strcmp(cap, names[i]) == 0) {
            *isa = i < *isa ? i : *isa;
            return true;
        }
    }
    return false;
}

po_status po_choose_isa(const char *cap, int32_t *isa)
{
    *isa = best_supported();
    return lower_to(cap, isa) && lower_to(getenv("POLYOVERLAP_ISA"), isa) ? PO_OK : PO_ERROR_ISA;
}
