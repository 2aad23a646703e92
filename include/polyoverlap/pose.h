/**
 * @file
 * Poses from the forms in which other codes keep their rotations and walls.
 */
#ifndef POLYOVERLAP_POSE_H
#define POLYOVERLAP_POSE_H

#include "api.h"
#include "types.h"

/**
 * Makes a pose of scale 1 from a rotation matrix.
 *
 * @param[in]  position Where the shape's own origin lies.
 * @param[in]  matrix   R, row after row, so that a point x of the shape goes to position + R x.
 *                      R R^T must be within 2e-3 of the identity, so three decimals are enough.
 * @param[out] pose     The identity on failure.
 * @retval PO_OK             The pose was made.
 * @retval PO_ERROR_MATRIX   The matrix is not finite, or scales, shears or mirrors.
 * @retval PO_ERROR_POSITION The position is NaN or infinite.
 * @retval PO_ERROR_NULL     An argument is NULL.
 */
PO_API po_status po_pose_from_matrix(const double position[3], const double matrix[9], po_pose *pose);

/**
 * Makes a pose of scale 1 from a quaternion with its real part last, as Eigen stores it.
 *
 * @param[in]  position Where the shape's own origin lies.
 * @param[in]  xyzw     Of any finite length but zero.
 * @param[out] pose     The identity on failure.
 * @retval PO_OK             The pose was made.
 * @retval PO_ERROR_ROTATION The quaternion is zero, NaN or infinite.
 * @retval PO_ERROR_POSITION The position is NaN or infinite.
 * @retval PO_ERROR_NULL     An argument is NULL.
 */
PO_API po_status po_pose_from_xyzw(const double position[3], const double xyzw[4], po_pose *pose);

/**
 * Makes a pose of scale 1 that turns z onto a normal, by the least rotation. It puts the half-space of
 * po_shape_half_space() where a wall is. Its quaternion has the length 1; for -z, it is half a turn about x.
 *
 * @param[in]  position Any point of the wall.
 * @param[in]  normal   Points out of the wall. Of any finite length but zero.
 * @param[out] pose     The identity on failure.
 * @retval PO_OK               The pose was made.
 * @retval PO_ERROR_NORMAL     The normal is zero.
 * @retval PO_ERROR_NOT_FINITE The normal is NaN or infinite.
 * @retval PO_ERROR_POSITION   The position is NaN or infinite.
 * @retval PO_ERROR_NULL       An argument is NULL.
 */
PO_API po_status po_pose_from_normal(const double position[3], const double normal[3], po_pose *pose);

#endif
