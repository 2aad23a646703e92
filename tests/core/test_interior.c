#include "inside.h"

TEST(the_point_is_strictly_inside_both_bodies)
{
    dice d = dice_for(3, 0);
    for (int trial = 0; trial < 300; ++trial) {
        const couple c = overlapping_rocks(&d, trial % 2 ? 8 : 40);
        const loaded l = load(&c);
        assert_true(clearance(&l.pair, interior_of(&l.pair)) > 1e-9);
    }
}

TEST(its_clearance_follows_the_depth_of_a_shallow_contact)
{
    for (int power = -2; power >= -10; --power) {
        const double depth = pow(10, power);
        const couple c = {octahedron(), box(1, 1, 1),
                          turned(at(0.11, 0.07, 1.5 - depth), (vec){0, 0, 1}, 0.4), at(0, 0, 0)};
        const loaded l = load(&c);
        assert_true(l.world.unit * clearance(&l.pair, interior_of(&l.pair)) > 0.05 * depth);
    }
}

TEST(symmetric_poses_still_give_a_common_point)
{
    const po_shape *cube = box(1, 1, 1);
    const couple couples[] = {{cube, cube, at(0, 0, 0), at(0, 0, 0)},
                              {cube, cube, at(0, 0, 0), at(0, 0, 0.999)},
                              {octahedron(), octahedron(), at(0, 0, 0), at(0, 0, 1.9)}};
    for (size_t i = 0; i < sizeof couples / sizeof *couples; ++i) {
        const loaded l = load(&couples[i]);
        assert_true(clearance(&l.pair, interior_of(&l.pair)) > -1e-15);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_point_is_strictly_inside_both_bodies),
        cmocka_unit_test(its_clearance_follows_the_depth_of_a_shallow_contact),
        cmocka_unit_test(symmetric_poses_still_give_a_common_point),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
