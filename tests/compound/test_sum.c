#include "bodies.h"

static const block CUBE = {-0.5, -0.5, 0, 0.5, 0.5, 1};

static po_contact contact_of(const block a, const po_pose *pose_of_cube)
{
    po_shape *shape = block_shape(a), *cube = block_shape(CUBE);
    po_contact contact;
    assert_ok(po_collide(shape, &ORIGIN, cube, pose_of_cube, NULL, &contact));
    po_shape_destroy(shape);
    po_shape_destroy(cube);
    return contact;
}

static po_contact sum_over_two_tiles(const po_pose *pose)
{
    po_contact parts[] = {contact_of((block){-4, -4, -4, 0, 4, 0}, pose),
                          contact_of((block){0, -4, -4, 4, 4, 0}, pose)};
    assert_ok(po_contact_sum(parts, 2, &parts[0]));
    return parts[0];
}

static void tilted_parts_add_up_to_the_upright_whole(void **state)
{
    (void)state;
    const po_pose pose = moved_to(0.25, 0, -0.125);
    const po_contact total = sum_over_two_tiles(&pose);
    const po_contact expected = {0.125,          1,    0, {0.25, 0, -0.0625}, {0, 0, 1}, {0, 0, 0},
                                 PO_OVERLAPPING, PO_OK};
    assert_same_sums(&total, &expected, 1e-14);
    assert_near(total.depth, 0.125 * hypot(0.25, 0.125) / 0.25, 1e-12); /* The narrow part's. */
}

static void sums_match_one_slab_at_random_poses(void **state)
{
    (void)state;
    dice d = dice_for(1, 0);
    for (int i = 0; i < 200; ++i) {
        const vec place = times(0.3, draw_in_cube(&d));
        const po_pose pose = pose_at(minus(place, (vec){0, 0, 0.31}), draw_rotation(&d), 1);
        const po_contact total = sum_over_two_tiles(&pose),
                         whole = contact_of((block){-4, -4, -4, 4, 4, 0}, &pose);
        assert_same_sums(&total, &whole, 1e-13);
    }
}

static void parts_with_area_can_sum_to_an_enclosed_body(void **state)
{
    (void)state;
    const po_pose pose = moved_to(0.25, 0, -2);
    const po_contact total = sum_over_two_tiles(&pose);
    assert_int_equal(total.state, PO_ENCLOSED);
    assert_near(total.volume, 1, 1e-14);
    assert_true(total.area == 0);
}

static void a_face_in_the_seam_is_off_by_half_its_area(void **state)
{
    (void)state;
    const po_pose pose = moved_to(0.5, 0, -0.125);
    const po_contact total = sum_over_two_tiles(&pose);
    assert_near(norm(minus(area_vector(&total), (vec){0, 0, 1})), 0.0625, 1e-14);
}

static void without_volume_the_total_touches_or_is_apart(void **state)
{
    (void)state;
    const po_pose above = moved_to(0, 0, 1);
    assert_int_equal(sum_over_two_tiles(&ORIGIN).state, PO_TOUCHING);
    const po_contact apart = sum_over_two_tiles(&above), nothing = {0};
    assert_memory_equal(&apart, &nothing, sizeof apart);
    po_contact total;
    assert_ok(po_contact_sum(NULL, 0, &total));
    assert_memory_equal(&total, &nothing, sizeof total);
}

static void faulty_parts_make_an_invalid_total(void **state)
{
    (void)state;
    po_contact total;
    assert_int_equal(po_contact_sum(&(po_contact){.state = PO_INVALID, .status = PO_ERROR_SCALE}, 1, &total),
                     PO_ERROR_INVALID_PAIRS);
    assert_int_equal(total.state, PO_INVALID);
    assert_int_equal(total.status, PO_ERROR_SCALE);
    assert_int_equal(po_contact_sum(&(po_contact){.point = {0, NAN, 0}}, 1, &total), PO_ERROR_NOT_FINITE);
    assert_int_equal(po_contact_sum(&(po_contact){.volume = -1}, 1, &total), PO_ERROR_OPTION);
    assert_int_equal(po_contact_sum(&(po_contact){.state = 9}, 1, &total), PO_ERROR_OPTION);
    assert_int_equal(po_contact_sum(NULL, 1, &total), PO_ERROR_NULL);
    assert_int_equal(po_contact_sum(&total, 1, NULL), PO_ERROR_NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tilted_parts_add_up_to_the_upright_whole),
        cmocka_unit_test(sums_match_one_slab_at_random_poses),
        cmocka_unit_test(parts_with_area_can_sum_to_an_enclosed_body),
        cmocka_unit_test(a_face_in_the_seam_is_off_by_half_its_area),
        cmocka_unit_test(without_volume_the_total_touches_or_is_apart),
        cmocka_unit_test(faulty_parts_make_an_invalid_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
