#include "fixtures.h"

static po_patch patch_of(const couple *c, po_contact *contact)
{
    po_patch patch;
    assert_ok(po_collide_patch(c->a, &c->pose_a, c->b, &c->pose_b, NULL, contact, &patch));
    const po_contact plain = contact_of(c, NULL);
    assert_memory_equal(contact, &plain, sizeof plain);
    return patch;
}

/* A 2 by 1 footprint, on a wall, on a slab, and flush on its twin. */
TEST(a_resting_brick_has_the_moments_and_corners_of_its_footprint)
{
    const po_shape *brick = box(2, 1, 1);
    const couple couples[] = {{wall(), brick, at(0, 0, 0), at(3, 1, 0.499)},
                              {brick, box(20, 20, 2), at(3, 1, 0.499), at(0, 0, -1)},
                              {brick, brick, at(3, 1, -0.5), at(3, 1, 0.499)}};
    for (size_t i = 0; i < sizeof couples / sizeof *couples; ++i) {
        po_contact contact;
        const po_patch patch = patch_of(&couples[i], &contact);
        assert_near_xyz(patch.centre, 3, 1, -0.0005, 1e-12);
        assert_near_xyz(patch.second_moments, 8.0 / 12, 0, 0, 1e-12);
        assert_near_xyz(patch.second_moments + 3, 0, 2.0 / 12, 0, 1e-12);
        assert_near_xyz(patch.second_moments + 6, 0, 0, 0, 1e-12);
        assert_int_equal(patch.point_count, 4);
        int corners = 0;
        for (int k = 0; k < 4; ++k) {
            const double *p = patch.points[k];
            assert_near_xyz(p, p[0] > 3 ? 4 : 2, p[1] > 1 ? 1.5 : 0.5, -0.0005, 1e-12);
            assert_near(patch.depths[k], 0.001, 1e-13);
            corners |= 1 << ((p[0] > 3) + 2 * (p[1] > 1));
        }
        assert_int_equal(corners, 15);
    }
}

TEST(a_tilted_cube_is_deepest_along_its_lower_edge)
{
    const double angle = 0.001;
    po_contact contact;
    const po_patch patch =
        patch_of(&(couple){wall(), box(1, 1, 1), at(0, 0, 0), turned(at(0, 0, 0.49), (vec){0, 1, 0}, angle)},
                 &contact);
    assert_int_equal(patch.point_count, 4);
    assert_near(patch.depths[0], contact.depth, 1e-14);
    for (int k = 0; k < 4; ++k)
        assert_near(patch.depths[k], 0.5 * cos(angle) - 0.49 + copysign(0.5 * sin(angle), patch.points[k][0]),
                    1e-14);
}

TEST(a_round_patch_has_the_polar_moment_of_a_disc_and_scales_with_the_body)
{
    po_pose pose = at(0, 0, -5);
    pose.scale = 10;
    po_contact contact;
    const po_patch patch = patch_of(&(couple){wall(), cone(360), at(0, 0, 0), pose}, &contact);
    assert_near((patch.second_moments[0] + patch.second_moments[4]) / (PI * 625 / 2), 1, 2e-4);
    assert_near_xyz(patch.points[0], 0, 0, -2.5, 1e-12);
    assert_near(patch.depths[0], 5, 1e-12);
}

TEST(any_patch_lies_across_the_normal_with_points_no_deeper_than_the_contact)
{
    dice d = dice_for(25, 0);
    for (int trial = 0; trial < 300; ++trial) {
        const couple c = overlapping_rocks(&d, 5 + (size_t)trial % 40);
        po_contact contact;
        const po_patch patch = patch_of(&c, &contact);
        const vec normal = vec_load(contact.normal);
        assert_near(dot(normal, minus(vec_load(patch.centre), vec_load(contact.point))), 0, 1e-13);
        for (int row = 0; row < 3; ++row)
            assert_near(dot(normal, vec_load(patch.second_moments + 3 * row)), 0, 1e-13);
        assert_in_range(patch.point_count, 1, 4);
        assert_true(patch.depths[0] > 0 && patch.depths[0] <= contact.depth);
        for (size_t k = 1; k < patch.point_count; ++k)
            assert_true(patch.depths[k] >= 0 && patch.depths[k] <= patch.depths[0]);
    }
}

TEST(a_contact_without_area_has_one_point_and_bodies_apart_have_none)
{
    po_contact contact;
    po_patch patch = patch_of(&(couple){wall(), octahedron(), at(0, 0, 0), at(1, 2, 1)}, &contact);
    assert_int_equal(patch.point_count, 1);
    assert_near_xyz(patch.points[0], 1, 2, 0, 1e-15);
    patch = patch_of(&(couple){wall(), octahedron(), at(0, 0, 0), at(1, 2, 3)}, &contact);
    assert_int_equal(patch.point_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resting_brick_has_the_moments_and_corners_of_its_footprint),
        cmocka_unit_test(a_tilted_cube_is_deepest_along_its_lower_edge),
        cmocka_unit_test(a_round_patch_has_the_polar_moment_of_a_disc_and_scales_with_the_body),
        cmocka_unit_test(any_patch_lies_across_the_normal_with_points_no_deeper_than_the_contact),
        cmocka_unit_test(a_contact_without_area_has_one_point_and_bodies_apart_have_none),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
