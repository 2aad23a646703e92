#include "fixtures.h"

TEST(a_tip_in_a_face_is_a_pyramid)
{
    const couple c = {box(4, 4, 2), octahedron(), at(0, 0, -1), at(0.5, 0.25, 0.75)};
    const po_contact contact = contact_of(&c, NULL);
    assert_int_equal(contact.state, PO_OVERLAPPING);
    assert_near(contact.volume, 0.125 * 0.25 / 3, 1e-15);
    assert_near(contact.area, 0.125, 1e-15);
    assert_near(contact.depth, 0.25, 1e-14);
    assert_near_xyz(contact.point, 0.5, 0.25, -0.0625, 1e-15);
    assert_near_xyz(contact.normal, 0, 0, 1, 1e-15);
    assert_near_xyz(contact.moment, 0, 0, 0, 1e-15);
}

static double volume_after(couple c, vec move, vec axis, double angle, const double pivot[3])
{
    const vec centre = vec_load(pivot);
    c.pose_b = carried(moved(c.pose_b, times(-1, centre)),
                       moved(turned(at(0, 0, 0), axis, angle), plus(centre, move)));
    return contact_of(&c, NULL).volume;
}

TEST(the_area_vector_and_the_moment_are_the_slopes_of_the_volume)
{
    dice d = dice_for(8, 0);
    const double step = 1e-6;
    for (int trial = 0; trial < 150; ++trial) {
        const couple c = overlapping_rocks(&d, trial % 3 ? 9 : 90);
        const po_contact contact = contact_of(&c, NULL);
        const vec u = draw_direction(&d), none = {0, 0, 0};
        const double by_move = volume_after(c, times(step, u), u, 0, contact.point) -
                               volume_after(c, times(-step, u), u, 0, contact.point);
        const double by_turn =
            volume_after(c, none, u, step, contact.point) - volume_after(c, none, u, -step, contact.point);
        assert_near(by_move / (2 * step), -contact.area * dot(vec_load(contact.normal), u), 1e-8);
        assert_near(by_turn / (2 * step), -dot(vec_load(contact.moment), u), 1e-8);
    }
}

TEST(flush_bricks_get_no_sideways_force_however_they_are_turned)
{
    dice d = dice_for(9, 0);
    const po_shape *brick = box(2, 1, 0.5);
    for (int trial = 0; trial < 200; ++trial) {
        const po_pose by = random_pose(&d, 50), up = carried(at(0, 0, 1), by);
        const couple c = {brick, brick, by, carried(at(0, 0, 0.499), by)};
        const po_contact contact = contact_of(&c, NULL);
        assert_near(contact.area, 2, 1e-12);
        assert_near_xyz(contact.normal, up.position[0] - by.position[0], up.position[1] - by.position[1],
                        up.position[2] - by.position[2], 1e-12);
    }
}

TEST(an_overhang_tilts_the_normal_by_depth_over_width)
{
    const couple c = {box(1, 1, 1), box(1, 1, 1), at(0, 0, 0), at(0.5, 0, 0.999)};
    const po_contact contact = contact_of(&c, NULL);
    assert_near(contact.normal[0] / contact.normal[2], 0.002, 1e-14);
    assert_near(contact.normal[1], 0, 1e-15);
}

/* The plain cross product would leave an error of 1e-16 in a volume of 1e-14. */
TEST(a_needle_of_an_overlap_keeps_its_relative_accuracy)
{
    dice d = dice_for(10, 0);
    const double depth = 1e-7;
    const po_pose by = random_pose(&d, 0);
    const couple c = {box(3, 3, 1), box(1, 1, 1), by,
                      carried(turned(at(0, 0, 0.5 + sqrt(0.5) - depth), (vec){1, 0, 0}, atan(1)), by)};
    const po_contact contact = contact_of(&c, NULL);
    assert_near(contact.volume / (depth * depth), 1, 1e-7);
    assert_near(contact.area / (2 * depth), 1, 1e-7);
}

TEST(touching_bodies_get_a_common_point_and_a_separating_normal)
{
    const couple c = {box(1, 1, 1), octahedron(), at(0, 0, 0), at(0.1, 0.2, 1.5)};
    const po_contact contact = contact_of(&c, NULL);
    assert_int_equal(contact.state, PO_TOUCHING);
    assert_near(contact.volume + contact.area + contact.depth, 0, 0);
    assert_near_xyz(contact.point, 0.1, 0.2, 0.5, 1e-12);
    assert_near_xyz(contact.normal, 0, 0, 1, 1e-12);
}

TEST(an_enclosed_body_gets_the_shortest_way_out)
{
    const couple c = {box(4, 4, 4), box(1, 1, 1), at(0, 0, 0), at(0.5, -1, 0.25)};
    const po_contact contact = contact_of(&c, NULL);
    assert_int_equal(contact.state, PO_ENCLOSED);
    assert_near(contact.volume, 1, 1e-14);
    assert_near(contact.area, 0, 0);
    assert_near(contact.depth, 1.5, 1e-13);
    assert_near_xyz(contact.normal, 0, -1, 0, 1e-13);
}

TEST(a_slanted_rod_through_a_plate_has_a_moment_but_no_area)
{
    const double angle = 0.5;
    const couple c = {box(4, 4, 0.2), box(0.1, 0.1, 3), at(0, 0, 0),
                      turned(at(0, 0, 0), (vec){1, 0, 0}, angle)};
    const po_contact contact = contact_of(&c, NULL);
    assert_int_equal(contact.state, PO_ENCLOSED);
    assert_near(contact.volume, 0.002 / cos(angle), 1e-15);
    assert_near_xyz(contact.moment, -0.002 * tan(angle) / cos(angle), 0, 0, 1e-15);
}

TEST(bodies_apart_leave_every_field_zero)
{
    const couple c = {box(1, 1, 1), octahedron(), at(3, 2, 1), at(0, 0, 0)};
    const po_contact contact = contact_of(&c, NULL), zero = {0};
    assert_memory_equal(&contact, &zero, sizeof zero);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tip_in_a_face_is_a_pyramid),
        cmocka_unit_test(the_area_vector_and_the_moment_are_the_slopes_of_the_volume),
        cmocka_unit_test(flush_bricks_get_no_sideways_force_however_they_are_turned),
        cmocka_unit_test(an_overhang_tilts_the_normal_by_depth_over_width),
        cmocka_unit_test(a_needle_of_an_overlap_keeps_its_relative_accuracy),
        cmocka_unit_test(touching_bodies_get_a_common_point_and_a_separating_normal),
        cmocka_unit_test(an_enclosed_body_gets_the_shortest_way_out),
        cmocka_unit_test(a_slanted_rod_through_a_plate_has_a_moment_but_no_area),
        cmocka_unit_test(bodies_apart_leave_every_field_zero),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
