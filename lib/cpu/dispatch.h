/* The choice among the copies of the core. */
#ifndef PO_CPU_DISPATCH_H
#define PO_CPU_DISPATCH_H

#include "isa.h"
#include "kernels.h"

/* Indexed by what po_choose_isa gives. */
extern const po_kernels *const po_kernels_of_isa[];

#endif
