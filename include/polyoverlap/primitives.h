/**
 * @file
 * Regular shapes. Each has its centroid at the origin and its principal axes along x, y and z.
 *
 * The polygons are regular, lie across the z axis, and have a corner towards +x. Every function here leaves
 * `*shape` NULL on failure, and returns one of:
 * - #PO_OK; release the shape with po_shape_destroy();
 * - #PO_ERROR_OPTION, if a length is not finite and positive, or there are fewer than three sides;
 * - #PO_ERROR_NULL, #PO_ERROR_FLAT, #PO_ERROR_RANGE, #PO_ERROR_LIMIT or #PO_ERROR_MEMORY, as
 *   po_shape_from_points() does.
 */
#ifndef POLYOVERLAP_PRIMITIVES_H
#define POLYOVERLAP_PRIMITIVES_H

#include "shape.h"

/**
 * Makes a box.
 *
 * @param[in]  x     The whole length along x.
 * @param[in]  y     The whole length along y.
 * @param[in]  z     The whole length along z.
 * @param[out] shape The box.
 * @return See primitives.h.
 */
PO_API po_status po_shape_box(double x, double y, double z, po_shape **shape);

/**
 * Makes a prism, from z = -height / 2 to height / 2.
 *
 * @param[in]  sides  Of the polygon.
 * @param[in]  radius From the axis to the polygon's corners.
 * @param[in]  height From end to end.
 * @param[out] shape  The prism.
 * @return See primitives.h.
 */
PO_API po_status po_shape_prism(size_t sides, double radius, double height, po_shape **shape);

/**
 * Makes a pyramid, with its base at z = -height / 4 and its tip at 3 height / 4.
 *
 * @param[in]  sides  Of the base.
 * @param[in]  radius From the axis to the base's corners.
 * @param[in]  height From base to tip.
 * @param[out] shape  The pyramid.
 * @return See primitives.h.
 */
PO_API po_status po_shape_pyramid(size_t sides, double radius, double height, po_shape **shape);

/**
 * Makes two pyramids joined at their base, with tips at z = -height / 2 and height / 2.
 *
 * @param[in]  sides  Of the common base.
 * @param[in]  radius From the axis to the base's corners.
 * @param[in]  height From tip to tip.
 * @param[out] shape  The bipyramid.
 * @return See primitives.h.
 */
PO_API po_status po_shape_bipyramid(size_t sides, double radius, double height, po_shape **shape);

#endif
