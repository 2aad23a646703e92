/* Which instruction set to run on. */
#ifndef PO_CPU_ISA_H
#define PO_CPU_ISA_H

#include "polyoverlap/types.h"

/* The best that the CPU and the system support, up to `cap` (may be NULL) and to the environment's
 * POLYOVERLAP_ISA. */
po_status po_choose_isa(const char *cap, int32_t *isa);

#endif
