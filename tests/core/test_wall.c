#include "fixtures.h"

TEST(a_half_space_gives_the_contacts_of_a_large_box)
{
    dice d = dice_for(20, 0);
    const po_shape *floor = wall(), *slab = box(20, 20, 20), *cube = box(1, 1, 1);
    for (int trial = 0; trial < 600; ++trial) {
        const po_pose by = random_pose(&d, 5);
        const po_shape *shape = trial % 2 ? cube : rock(&d, trial % 8 ? 10 : 100);
        const double height = 0.25 * (draw_below(&d, 9) - 5); /* A level cube's faces land on the surface. */
        const po_pose pose = carried(trial % 4 == 1 ? at(0.3, 0.1, height) : random_pose(&d, 1.2), by);
        const po_contact wanted = contact_of(&(couple){slab, shape, carried(at(0, 0, -10), by), pose}, NULL);
        po_cache cache = {{0}};
        for (int pass = 0; pass < 2; ++pass) {
            po_contact got = contact_of(&(couple){floor, shape, by, pose}, &cache);
            if (got.state == PO_TOUCHING) /* Any common point will do. */
                for (int i = 0; i < 3; ++i)
                    got.point[i] = wanted.point[i];
            assert_same_contact(&got, &wanted, 1e-11);
        }
    }
}

TEST(nothing_is_lost_far_along_a_wall_on_an_axis)
{
    const po_pose side = turned(at(0, 0, 0), (vec){0, 1, 0}, (double)PI / 2);
    const couple c = {octahedron(), wall(), at(0.999, 1e12, -3e11), side};
    const po_contact contact = contact_of(&c, NULL);
    assert_near(contact.depth, 0.001, 1e-15);
    assert_near(contact.volume / 1e-9, 2.0 / 3, 1e-11);
    assert_near_xyz(contact.normal, -1, 0, 0, 1e-15);
}

TEST(a_body_far_inside_keeps_its_volume_and_gets_its_depth)
{
    const po_contact contact = contact_of(&(couple){wall(), box(1, 2, 3), at(0, 0, 0), at(5, 6, -1e9)}, NULL);
    assert_int_equal(contact.state, PO_ENCLOSED);
    assert_near(contact.volume, 6, 1e-14);
    assert_near(contact.depth, 1e9 + 1.5, 1e-6);
    assert_near_xyz(contact.normal, 0, 0, 1, 0);
}

TEST(two_half_spaces_are_refused)
{
    const po_pose pose = at(0, 0, 0);
    po_contact contact;
    assert_int_equal(po_collide(wall(), &pose, wall(), &pose, NULL, &contact), PO_ERROR_HALF_SPACE);
    assert_int_equal(contact.state, PO_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_half_space_gives_the_contacts_of_a_large_box),
        cmocka_unit_test(nothing_is_lost_far_along_a_wall_on_an_axis),
        cmocka_unit_test(a_body_far_inside_keeps_its_volume_and_gets_its_depth),
        cmocka_unit_test(two_half_spaces_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
