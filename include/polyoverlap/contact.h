/**
 * @file
 * The contact of one pair of bodies.
 */
#ifndef POLYOVERLAP_CONTACT_H
#define POLYOVERLAP_CONTACT_H

#include "shape.h"

/**
 * Computes the contact of two bodies. Safe to call from several threads, each with its own cache.
 *
 * The result is exact for bodies whose faces are misplaced by at most 1e-12 of the larger body's radius,
 * measured from its own frame's origin. The call allocates only for an overlap of over about 250 vertices.
 *
 * @param[in]     a       The shape of body A.
 * @param[in]     pose_a  Where it is.
 * @param[in]     b       The shape of body B.
 * @param[in]     pose_b  Where it is.
 * @param[in,out] cache   This pair's cache, which makes the next call several times faster; or NULL.
 * @param[out]    contact The result. On failure its state is #PO_INVALID, and its numbers are 0.
 * @retval PO_OK             The contact was computed.
 * @retval PO_ERROR_NULL     A shape, a pose or the contact is NULL.
 * @retval PO_ERROR_POSITION A position is not finite.
 * @retval PO_ERROR_ROTATION A quaternion is zero or not finite.
 * @retval PO_ERROR_SCALE    A scale is not finite and positive.
 * @retval PO_ERROR_RANGE    A body's radius is outside 1e-60 to 1e60, or a coordinate is beyond 1e150.
 * @retval PO_ERROR_HALF_SPACE Both bodies are half-spaces.
 * @retval PO_ERROR_MEMORY   The overlap is very large, and an allocation failed.
 * @retval PO_ERROR_LIMIT    A search outgrew its bound, which no pair is known to cause.
 */
PO_API po_status po_collide(const po_shape *a, const po_pose *pose_a, const po_shape *b,
                            const po_pose *pose_b, po_cache *cache, po_contact *contact);

#endif
