/**
 * @file
 * Non-convex bodies, as unions of convex parts.
 */
#ifndef POLYOVERLAP_COMPOUND_H
#define POLYOVERLAP_COMPOUND_H

#include "backend.h"
#include "mass.h"

/**
 * Adds the contacts of disjoint parts. Volume, centroid, area vector and moment add exactly, so the faces
 * between the parts cancel. The exception is a face of the other body that lies in such a seam's own plane:
 * the area vector is then off by half of it.
 *
 * The state follows from the sums: #PO_ENCLOSED if the area vectors cancel to 1e-9 of their lengths, and then
 * the normal is the deepest part's. The depth is the deepest part's, along that part's own normal. With no
 * volume, the total is the first part that touches, if any.
 *
 * @param[in]  parts Contacts with the same body as A. May be NULL if count is 0.
 * @param[in]  count Number of parts.
 * @param[out] total May be one of the parts. On failure its state is #PO_INVALID, and its numbers are 0.
 * @retval PO_OK                  The total was computed.
 * @retval PO_ERROR_INVALID_PAIRS A part is #PO_INVALID. The total has that part's status.
 * @retval PO_ERROR_NOT_FINITE    A number is NaN or infinite.
 * @retval PO_ERROR_OPTION        A state is unknown, or a volume or area is negative.
 * @retval PO_ERROR_NULL          parts or total is NULL.
 */
PO_API po_status po_contact_sum(const po_contact *parts, size_t count, po_contact *total);

#endif
