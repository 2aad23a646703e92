#include "clouds.h"
#include "invariants.h"

static po_mass_properties properties_of(const po_shape *shape)
{
    po_mass_properties properties;
    assert_int_equal(po_shape_mass_properties(shape, &properties), PO_OK);
    return properties;
}

static po_row place(const po_pose *pose, po_row point)
{
    const po_row axis = po_row_load(pose->rotation + 1), twice = po_row_scale(po_row_cross(axis, point), 2);
    const po_row change = po_row_add(po_row_scale(twice, pose->rotation[0]), po_row_cross(axis, twice));
    return po_row_add(po_row_load(pose->position), po_row_add(point, change));
}

static po_shape *turned_box(po_row size, po_row corner, uint64_t seed)
{
    double xyz[24];
    cloud_make(LATTICE, 8, &seed, xyz);
    cloud_place(xyz, 8, size, corner, &seed);
    return hull_of(xyz, 8);
}

static void the_corner_tetrahedron_has_its_textbook_tensor(void **state)
{
    (void)state;
    po_shape *shape = hull_of((double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 4);
    const po_mass_properties found = properties_of(shape);
    assert_near(found.volume, 1.0 / 6, 1e-16);
    for (int i = 0; i < 3; ++i) {
        assert_near(found.centroid[i], 0.25, 1e-16);
        assert_near(found.principal_moments[i], i < 2 ? 1.0 / 96 : 1.0 / 60, 2e-17);
        for (int j = 0; j < 3; ++j)
            assert_near(found.inertia[i][j], i == j ? 1.0 / 80 : 1.0 / 480, 2e-17);
    }
    assert_near(found.bounding_radius, sqrt(11) / 4, 3e-16);
    assert_near(found.inscribed_radius, sqrt(3) / 12, 3e-16);
    po_shape_destroy(shape);
}

static void turned_boxes_have_their_moments_in_any_unit(void **state)
{
    (void)state;
    for (int power = -50; power <= 50; power += 5) {
        const double unit = pow(10, power), expected[] = {2.5, 5, 6.5};
        po_shape *shape =
            turned_box((po_row){2 * unit, unit, 3 * unit, 0}, (po_row){unit, 0, 0, 0}, (uint64_t)power);
        const po_mass_properties found = properties_of(shape);
        for (int i = 0; i < 3; ++i)
            assert_near(found.principal_moments[i] / pow(unit, 5), expected[i], 1e-13);
        po_shape_destroy(shape);
    }
}

static void a_turned_needle_keeps_its_small_moment(void **state)
{
    (void)state;
    po_shape *shape = turned_box((po_row){1, 1e-6, 1e-6, 0}, (po_row){0}, 1);
    assert_near(properties_of(shape).principal_moments[0] * 6e24, 1, 1e-9);
    po_shape_destroy(shape);
}

static void a_cube_keeps_its_own_axes(void **state)
{
    (void)state;
    for (int i = 1; i < 50; ++i) {
        po_shape *shape;
        assert_int_equal(po_shape_box(0.1 * i, 0.1 * i, 0.1 * i, &shape), PO_OK);
        assert_true(properties_of(shape).principal_frame[0] == 1);
        po_shape_destroy(shape);
    }
}

static void the_principal_copy_is_diagonal_and_its_pose_puts_it_back(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 50; ++round) {
        uint64_t seed = round;
        double xyz[3 * 30], moved[3 * 30];
        cloud_make(SPHERE, 30, &seed, xyz);
        cloud_place(xyz, 30, (po_row){1, 2, 0.5, 0}, (po_row){3, -1, 2, 0}, &seed);
        po_shape *shape = hull_of(xyz, 30), *copy;
        po_pose pose;
        assert_int_equal(po_shape_to_principal_frame(shape, &copy, &pose), PO_OK);
        const po_mass_properties before = properties_of(shape), after = properties_of(copy);
        assert_memory_equal(pose.rotation, before.principal_frame, sizeof pose.rotation);
        for (int i = 0; i < 3; ++i) {
            assert_near(after.centroid[i], 0, 1e-14);
            for (int j = 0; j < 3; ++j)
                assert_near(after.inertia[i][j], i == j ? before.principal_moments[i] : 0, 1e-13);
        }
        assert_int_equal(po_shape_vertices(copy, moved, 30), PO_OK);
        for (int i = 0; i < 30; ++i)
            assert_near(
                po_row_length(po_row_sub(place(&pose, po_row_load(&moved[3 * i])), po_row_load(&xyz[3 * i]))),
                0, 1e-14);
        assert_solid_and_destroy(copy, 30, 56, before.volume);
        po_shape_destroy(shape);
    }
}

static void a_block_brought_from_survey_coordinates_keeps_six_faces(void **state)
{
    (void)state;
    po_shape *shape = turned_box((po_row){1, 2, 3, 0}, (po_row){5e5, 6e6, 300, 0}, 2), *copy;
    assert_int_equal(po_shape_to_principal_frame(shape, &copy, NULL), PO_OK);
    assert_int_equal(po_shape_face_count(copy), 6);
    assert_near(po_shape_volume(copy), 6, 1e-7);
    po_shape_destroy(copy);
    po_shape_destroy(shape);
}

static void only_a_finite_shape_has_mass(void **state)
{
    (void)state;
    po_shape *wall, *copy;
    po_mass_properties properties = {.volume = 1};
    po_pose pose;
    assert_int_equal(po_shape_half_space(&wall), PO_OK);
    assert_int_equal(po_shape_mass_properties(wall, &properties), PO_ERROR_HALF_SPACE);
    assert_true(properties.volume == 0);
    assert_int_equal(po_shape_mass_properties(NULL, &properties), PO_ERROR_NULL);
    assert_int_equal(po_shape_mass_properties(wall, NULL), PO_ERROR_NULL);
    assert_int_equal(po_shape_to_principal_frame(wall, &copy, &pose), PO_ERROR_HALF_SPACE);
    assert_true(!copy && pose.rotation[0] == 1 && pose.scale == 1);
    assert_int_equal(po_shape_to_principal_frame(wall, NULL, NULL), PO_ERROR_NULL);
    po_shape_destroy(wall);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corner_tetrahedron_has_its_textbook_tensor),
        cmocka_unit_test(turned_boxes_have_their_moments_in_any_unit),
        cmocka_unit_test(a_turned_needle_keeps_its_small_moment),
        cmocka_unit_test(a_cube_keeps_its_own_axes),
        cmocka_unit_test(the_principal_copy_is_diagonal_and_its_pose_puts_it_back),
        cmocka_unit_test(a_block_brought_from_survey_coordinates_keeps_six_faces),
        cmocka_unit_test(only_a_finite_shape_has_mass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
