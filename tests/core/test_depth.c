#include "fixtures.h"

TEST(depth_is_not_the_extent_of_the_overlap)
{
    const couple c = {box(1, 1, 1), box(1, 1, 1), at(0, 0, 0), at(0.5, 0, 0.999)};
    assert_near(contact_of(&c, NULL).depth, 0.001 * sqrt(1 + 0.002 * 0.002), 1e-15);
}

TEST(a_ray_through_a_vertex_of_the_difference_ends_there)
{
    const couple c = {cone(16), cone(16), turned(at(0, 0, 0), (vec){1, 0, 0}, (double)PI), at(0, 0, -0.125)};
    assert_near(contact_of(&c, NULL).depth, 0.125, 1e-13);
}

static int state_after(couple c, const po_contact *contact, double extra)
{
    c.pose_b = moved(c.pose_b, times(contact->depth + extra, vec_load(contact->normal)));
    return contact_of(&c, NULL).state;
}

TEST(moving_b_by_the_depth_leaves_the_bodies_touching)
{
    dice d = dice_for(11, 0);
    for (int trial = 0; trial < 400; ++trial) {
        const couple c = overlapping_rocks(&d, trial % 4 ? 6 + (size_t)trial % 20 : 200);
        const po_contact contact = contact_of(&c, NULL);
        assert_true(contact.depth <= 3 * contact.volume / contact.area * (1 + 1e-9));
        assert_int_equal(state_after(c, &contact, 0), PO_TOUCHING);
        assert_int_equal(state_after(c, &contact, 1e-9), PO_SEPARATED);
        assert_int_equal(state_after(c, &contact, -1e-9), PO_OVERLAPPING);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_is_not_the_extent_of_the_overlap),
        cmocka_unit_test(a_ray_through_a_vertex_of_the_difference_ends_there),
        cmocka_unit_test(moving_b_by_the_depth_leaves_the_bodies_touching),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
