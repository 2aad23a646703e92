#include <fenv.h>
#include <float.h>

#include "clouds.h"
#include "invariants.h"

static const double position[3] = {1, 2, 3};

/* Rodrigues' formula. */
static void rotation_about(po_row axis, double angle, double matrix[9])
{
    const double a[3] = {axis.x, axis.y, axis.z}, cross[9] = {0, -a[2], a[1], a[2], 0, -a[0], -a[1], a[0], 0};
    for (int i = 0; i < 9; ++i)
        matrix[i] =
            cos(angle) * (i % 4 == 0) + sin(angle) * cross[i] + (1 - cos(angle)) * a[i / 3] * a[i % 3];
}

static void matrices_give_the_quaternion_of_their_axis_and_angle(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 1000; ++i) {
        const po_row axis = cloud_direction(&seed);
        const double angle = i % 4 ? PO_PI * cloud_random(&seed) : PO_PI - 1e-9;
        const bool rounded = i % 4 == 1;
        double matrix[9];
        rotation_about(axis, angle, matrix);
        for (int j = 0; j < 9 && rounded; ++j)
            matrix[j] = round(1000 * matrix[j]) / 1000;
        po_pose pose;
        assert_int_equal(po_pose_from_matrix(position, matrix, &pose), PO_OK);
        const po_row found = po_row_load(pose.rotation + 1), expected = po_row_scale(axis, sin(angle / 2));
        assert_near(pose.rotation[0], cos(angle / 2), rounded ? 1e-3 : 1e-15);
        assert_near(po_row_length(po_row_sub(found, expected)), 0, rounded ? 1e-3 : 1e-15);
        assert_memory_equal(pose.position, position, sizeof position);
        assert_true(pose.scale == 1);
    }
}

static void other_matrices_are_refused(void **state)
{
    (void)state;
    const double corners[] = {-1, 0, 1.01, 1e300, NAN, INFINITY};
    po_pose pose;
    for (int i = 0; i < 6; ++i) {
        assert_int_equal(po_pose_from_matrix(position, (double[]){1, 0, 0, 0, 1, 0, 0, 0, corners[i]}, &pose),
                         PO_ERROR_MATRIX);
        assert_true(pose.position[0] == 0 && pose.rotation[0] == 1 && pose.scale == 1);
    }
    assert_int_equal(po_pose_from_matrix(position, (double[]){1, 0, 0, 0.6, 0.8, 0, 0, 0, 1}, &pose),
                     PO_ERROR_MATRIX);
    assert_int_equal(po_pose_from_matrix(position, NULL, &pose), PO_ERROR_NULL);
}

static void the_real_part_moves_to_the_front(void **state)
{
    (void)state;
    po_pose pose = {{1, 2, 3}, {4, 5, 6, 7}, 8};
    const po_pose expected = {{1, 2, 3}, {7, 4, 5, 6}, 1};
    assert_int_equal(po_pose_from_xyzw(pose.position, pose.rotation, &pose), PO_OK);
    assert_memory_equal(&pose, &expected, sizeof pose);
}

static void bad_quaternions_and_positions_name_their_fault(void **state)
{
    (void)state;
    const double identity[4] = {0, 0, 0, 1};
    po_pose pose;
    assert_int_equal(po_pose_from_xyzw(position, (double[]){0, 0, 0, 0}, &pose), PO_ERROR_ROTATION);
    assert_int_equal(po_pose_from_xyzw(position, (double[]){NAN, 0, 0, 1}, &pose), PO_ERROR_ROTATION);
    assert_int_equal(po_pose_from_xyzw((double[]){0, INFINITY, 0}, identity, &pose), PO_ERROR_POSITION);
    assert_int_equal(po_pose_from_xyzw(NULL, identity, &pose), PO_ERROR_NULL);
    assert_int_equal(po_pose_from_xyzw(position, NULL, &pose), PO_ERROR_NULL);
    assert_int_equal(po_pose_from_xyzw(position, identity, NULL), PO_ERROR_NULL);
}

/* The rotation has no part about z, so it is the least. */
static void assert_turns_z_onto(po_row normal, po_row unit)
{
    po_pose pose;
    feclearexcept(FE_ALL_EXCEPT);
    assert_int_equal(po_pose_from_normal(position, (double[]){normal.x, normal.y, normal.z}, &pose), PO_OK);
    assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
    const double w = pose.rotation[0], x = pose.rotation[1], y = pose.rotation[2];
    assert_true(w >= 0 && pose.rotation[3] == 0 && pose.scale == 1);
    assert_memory_equal(pose.position, position, sizeof position);
    assert_near(w * w + x * x + y * y, 1, 1e-15);
    assert_near(2 * w * y, unit.x, 2e-15 * fabs(unit.x) + DBL_MIN);
    assert_near(-2 * w * x, unit.y, 2e-15 * fabs(unit.y) + DBL_MIN);
    assert_near(w * w - x * x - y * y, unit.z, 1e-15);
}

static void z_is_turned_onto_a_normal_of_any_length(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 1000; ++i) {
        const po_row unit = cloud_direction(&seed);
        assert_turns_z_onto(po_row_scale(unit, ldexp(1, 2 * i - 990)), unit);
    }
    const double lengths[] = {DBL_TRUE_MIN, DBL_MIN, 1, DBL_MAX};
    for (int i = 0; i < 4 * 27; ++i) {
        const po_row corner = {i % 3 - 1, i / 3 % 3 - 1, i / 9 % 3 - 1, 0};
        if (po_row_length(corner) > 0)
            assert_turns_z_onto(po_row_scale(corner, lengths[i / 27]),
                                po_row_divide(corner, po_row_length(corner)));
    }
}

static void a_normal_keeps_the_least_tilt_from_either_end_of_z(void **state)
{
    (void)state;
    for (int exponent = -1074; exponent < -27; ++exponent) {
        for (int sign = -1; sign < 2; sign += 2) {
            const po_row unit = {ldexp(1, exponent), ldexp(-0.75, exponent), sign, 0};
            assert_turns_z_onto(unit, unit);
        }
    }
}

static void bad_normals_name_their_fault(void **state)
{
    (void)state;
    const double up[3] = {0, 0, 1};
    po_pose pose;
    assert_int_equal(po_pose_from_normal(position, (double[]){0, -0.0, 0}, &pose), PO_ERROR_NORMAL);
    assert_true(pose.position[0] == 0 && pose.rotation[0] == 1 && pose.scale == 1);
    assert_int_equal(po_pose_from_normal(position, (double[]){0, NAN, 1}, &pose), PO_ERROR_NOT_FINITE);
    assert_int_equal(po_pose_from_normal(position, (double[]){0, 0, INFINITY}, &pose), PO_ERROR_NOT_FINITE);
    assert_int_equal(po_pose_from_normal((double[]){NAN, 0, 0}, up, &pose), PO_ERROR_POSITION);
    assert_int_equal(po_pose_from_normal(NULL, up, &pose), PO_ERROR_NULL);
    assert_int_equal(po_pose_from_normal(position, NULL, &pose), PO_ERROR_NULL);
    assert_int_equal(po_pose_from_normal(position, up, NULL), PO_ERROR_NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_give_the_quaternion_of_their_axis_and_angle),
        cmocka_unit_test(other_matrices_are_refused),
        cmocka_unit_test(the_real_part_moves_to_the_front),
        cmocka_unit_test(bad_quaternions_and_positions_name_their_fault),
        cmocka_unit_test(z_is_turned_onto_a_normal_of_any_length),
        cmocka_unit_test(a_normal_keeps_the_least_tilt_from_either_end_of_z),
        cmocka_unit_test(bad_normals_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
