/**
 * @file
 * What a rigid-body integrator needs to know about a shape.
 */
#ifndef POLYOVERLAP_MASS_H
#define POLYOVERLAP_MASS_H

#include "shape.h"

/** The mass properties at density 1, in the body's own frame. Multiply the moments by the true density. */
typedef struct po_mass_properties {
    double volume;               /**< Also the mass. */
    double centroid[3];          /**< The centre of mass. */
    double inertia[3][3];        /**< The tensor I about the centroid: angular momentum is I times spin. */
    double principal_moments[3]; /**< The eigenvalues of I, least first. */
    double principal_frame[4];   /**< A unit quaternion w, x, y, z that turns x, y and z onto their axes. */
    double bounding_radius;      /**< Of the least ball about the centroid that holds the body. */
    double inscribed_radius;     /**< Of the greatest ball about the centroid that the body holds. */
} po_mass_properties;

/**
 * Computes the mass properties. Where moments are equal, as for a cube, the shape's own axes are kept.
 *
 * @param[in]  shape      A shape.
 * @param[out] properties All zero on failure.
 * @return #PO_OK, #PO_ERROR_NULL or #PO_ERROR_HALF_SPACE.
 */
PO_API po_status po_shape_mass_properties(const po_shape *shape, po_mass_properties *properties);

/**
 * Copies a shape into its principal frame: the centroid at the origin, and the inertia tensor diagonal, with
 * the least moment about x.
 *
 * @param[in]  shape A shape.
 * @param[out] copy  Release with po_shape_destroy(). NULL on failure.
 * @param[out] pose  Places the copy where the shape is; the identity on failure. May be NULL.
 * @return #PO_OK, #PO_ERROR_NULL, #PO_ERROR_HALF_SPACE, #PO_ERROR_MEMORY, or, for a shape at the very limit
 *         of thinness or size, #PO_ERROR_FLAT or #PO_ERROR_RANGE.
 */
PO_API po_status po_shape_to_principal_frame(const po_shape *shape, po_shape **copy, po_pose *pose);

#endif
