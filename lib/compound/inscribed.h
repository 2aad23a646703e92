/* The greatest ball about a point that a compound holds. */
#ifndef PO_COMPOUND_INSCRIBED_H
#define PO_COMPOUND_INSCRIBED_H

#include "body.h"

po_status po_inscribed_radius(const po_compound *compound, po_vec centre, double *radius);

#endif
