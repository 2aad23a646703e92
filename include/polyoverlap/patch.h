/**
 * @file
 * How a contact is spread: for rolling and twisting resistance, and for impulse-based solvers.
 */
#ifndef POLYOVERLAP_PATCH_H
#define POLYOVERLAP_PATCH_H

#include "shape.h"

/**
 * A contact's patch, in world coordinates: the overlap's surface, with the weights that define the area
 * vector, projected along the normal onto the plane through po_contact::point. Its area is po_contact::area.
 * For one body resting on another, that is the footprint.
 *
 * A contact without an area has no second moments, and one point: its own.
 */
typedef struct po_patch {
    double centre[3]; /**< The patch's centroid. */
    /** The integral of (x - centre)(x - centre)^T dA, by rows. Its trace is the polar moment, which resists
        twisting; t^T M t, for t along the patch, resists rolling in the direction t. */
    double second_moments[9];
    /** Points that span the patch, each midway between the surfaces; the deepest first. */
    double points[4][3];
    double depths[4];   /**< The depth at each, along the normal: between 0 and po_contact::depth. */
    size_t point_count; /**< 0 if the bodies are apart, else 1 to 4. */
} po_patch;

/**
 * po_collide(), and the contact's patch. Overlapping bodies cost as much as they do without a cache.
 *
 * @param[in]     a       The shape of body A.
 * @param[in]     pose_a  Where it is.
 * @param[in]     b       The shape of body B.
 * @param[in]     pose_b  Where it is.
 * @param[in,out] cache   This pair's cache, or NULL.
 * @param[out]    contact As po_collide() gives it.
 * @param[out]    patch   All zero if the bodies are apart, and on failure.
 * @return As for po_collide().
 */
PO_API po_status po_collide_patch(const po_shape *a, const po_pose *pose_a, const po_shape *b,
                                  const po_pose *pose_b, po_cache *cache, po_contact *contact,
                                  po_patch *patch);

#endif
