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

/* The couple as a whole is turned and moved, so that what was flush is flush but for rounding. */
static po_patch touch_of(couple c, po_pose by, po_cache *cache, po_contact *contact)
{
    po_patch patch;
    c.pose_a = carried(c.pose_a, by);
    c.pose_b = carried(c.pose_b, by);
    assert_ok(po_collide_patch(c.a, &c.pose_a, c.b, &c.pose_b, cache, contact, &patch));
    assert_int_equal(contact->state, PO_TOUCHING);
    assert_true(contact->volume == 0 && contact->depth == 0 && patch.depths[0] == 0);
    assert_memory_equal(contact->point, patch.centre, sizeof patch.centre);
    assert_true(contact_of(&c, cache).area == 0);
    return patch;
}

typedef struct joint {
    couple c;
    size_t point_count;
    double area, polar_moment, span;
    vec centre;
} joint;

static void check_joint(const joint *j, po_pose by, po_cache *cache)
{
    po_contact contact;
    const po_patch patch = touch_of(j->c, by, cache, &contact);
    const po_pose centre = carried(at((double)j->centre.x, (double)j->centre.y, (double)j->centre.z), by);
    const double *m = patch.second_moments;
    assert_int_equal(patch.point_count, j->point_count);
    assert_near(contact.area, j->area, 1e-12);
    assert_near(m[0] + m[4] + m[8], j->polar_moment, 1e-12);
    assert_near_xyz(patch.centre, centre.position[0], centre.position[1], centre.position[2], 1e-12);
    assert_near(norm(minus(vec_load(patch.points[0]), vec_load(patch.points[j->point_count > 1]))), j->span,
                1e-12);
}

TEST(touching_bodies_give_their_shared_face_segment_or_point_in_any_pose)
{
    const po_shape *brick = box(2, 1, 1), *cube = box(1, 1, 1);
    const vec x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    const double h = sqrt(0.5), side = sqrt(2) - 1, tilt = 0.01;
    enum { AT_A_LOW_ANGLE = 6 };
    const joint joints[] = {
        {{brick, brick, at(0, 0, 0), at(0, 0, 1)}, 4, 2, 10.0 / 12, sqrt(5), {0, 0, 0.5}},
        {{brick, brick, at(0, 0, 0), at(1, 0.5, 1)}, 4, 0.5, 0.625 / 12, sqrt(1.25), {0.5, 0.25, 0.5}},
        {{wall(), brick, at(0, 0, 0), at(3, 1, 0.5)}, 4, 2, 10.0 / 12, sqrt(5), {3, 1, 0}},
        /* A regular octagon. */
        {{cube, cube, at(0, 0, 0), turned(at(0, 0, 1), z, PI / 4)},
         4,
         2 * side,
         side * (3 + side * side) / 12,
         hypot(1, side),
         {0, 0, 0.5}},
        /* Edge on edge, on a face that cuts it short, on a wall at a low angle, and across another. */
        {{brick, brick, at(0, 0, 0), at(0.5, 1, 1)}, 2, 0, 0, 1.5, {0.25, 0.5, 0.5}},
        {{cube, brick, at(0, 0, 0), turned(at(0, 0, 0.5 + h), x, PI / 4)}, 2, 0, 0, 1, {0, 0, 0.5}},
        {{wall(), brick, at(0, 0, 0), turned(at(0, 0, 0.5 * (cos(tilt) + sin(tilt))), x, tilt)},
         2,
         0,
         0,
         2,
         {0, 0.5 * (sin(tilt) - cos(tilt)), 0}},
        {{cube, cube, turned(at(0, 0, 0), x, PI / 4), turned(at(0, 0, 2 * h), y, PI / 4)},
         1,
         0,
         0,
         0,
         {0, 0, h}},
        {{cube, cube, at(0, 0, 0), at(1, 1, 1)}, 1, 0, 0, 0, {0.5, 0.5, 0.5}},
        {{cube, octahedron(), at(0, 0, 0), at(0.1, 0.2, 1.5)}, 1, 0, 0, 0, {0.1, 0.2, 0.5}}};
    dice d = dice_for(27, 0);
    for (size_t i = 0; i < COUNT_OF(joints); ++i) {
        for (int trial = 0; trial < 100; ++trial) {
            /* Far off, rounding the positions presses the tilted brick 1e-14 into its wall. It then truly
             * shares a strip, 1e-12 wide. */
            const bool far = trial % 2 == 0 && i != AT_A_LOW_ANGLE;
            const po_pose by = trial ? random_pose(&d, far ? 200 : 1) : at(0, 0, 0);
            po_cache cache = {{0}};
            check_joint(&joints[i], by, &cache);
            check_joint(&joints[i], by, &cache);
        }
    }
}

/* The edge's direction is rounded by far more than the accuracy over the length of the body. */
TEST(a_short_edge_of_a_large_body_touches_along_all_of_it)
{
    dice d = dice_for(30, 0);
    for (int trial = 0; trial < 100; ++trial) {
        const double half = 1e-5, tilt = draw_between(&d, -1e-10, 1e-10);
        const double xyz[] = {-half, 0, -half * tilt, half, 0, half * tilt, 1,  1, 1, 1,
                              -1,    1, -1,           1,    1, -1,          -1, 1};
        const joint j = {{wall(), hull_of(xyz, 6), at(0, 0, 0), at(0, 0, 0)}, 2, 0, 0, 2 * half, {0, 0, 0}};
        check_joint(&j, random_pose(&d, 1), NULL);
    }
}

/* A sliver is a right answer too, within the accuracy, but it should be rare. */
TEST(a_rock_that_stands_on_one_two_or_three_vertices_has_as_many_points)
{
    enum { POINTS = 20, TRIALS = 300 };
    dice d = dice_for(31, 0);
    const po_shape *floor = box(4, 4, 1);
    int slivers = 0;
    for (int trial = 0; trial < TRIALS; ++trial) {
        const size_t feet = 1 + (size_t)trial % 3;
        double xyz[POINTS][3];
        for (size_t i = 0; i < POINTS; ++i) {
            xyz[i][0] = draw_between(&d, -1, 1);
            xyz[i][1] = draw_between(&d, -1, 1);
            xyz[i][2] = i < feet ? 0 : draw_between(&d, 0.05, 1);
        }
        po_shape *rock;
        assert_ok(po_shape_from_points(xyz[0], POINTS, NULL, &rock));
        po_contact contact;
        const po_patch patch =
            touch_of((couple){floor, rock, at(0, 0, -0.5), at(0, 0, 0)}, random_pose(&d, 1), NULL, &contact);
        po_shape_destroy(rock);
        assert_true(patch.point_count >= feet);
        slivers += patch.point_count > feet;
    }
    assert_true(slivers <= TRIALS / 100);
}

/* More vertices than the stack has room for, in shapes with cube maps. */
TEST(round_faces_that_touch_share_a_polygon_of_twice_the_sides)
{
    enum { SIDES = 2000 };
    const po_shape *shape = cone(SIDES);
    const po_pose upside_down =
        carried(turned(at(0, 0, 2), (vec){1, 0, 0}, PI), turned(at(0, 0, 0), (vec){0, 0, 1}, PI / SIDES));
    po_contact contact;
    dice d = dice_for(28, 0);
    touch_of((couple){shape, shape, at(0, 0, 0), upside_down}, random_pose(&d, 1), NULL, &contact);
    assert_near(contact.area, 2 * SIDES * pow(cos(PI / SIDES), 2) * tan(PI / SIDES / 2), 1e-11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resting_brick_has_the_moments_and_corners_of_its_footprint),
        cmocka_unit_test(a_tilted_cube_is_deepest_along_its_lower_edge),
        cmocka_unit_test(a_round_patch_has_the_polar_moment_of_a_disc_and_scales_with_the_body),
        cmocka_unit_test(any_patch_lies_across_the_normal_with_points_no_deeper_than_the_contact),
        cmocka_unit_test(a_contact_without_area_has_one_point_and_bodies_apart_have_none),
        cmocka_unit_test(touching_bodies_give_their_shared_face_segment_or_point_in_any_pose),
        cmocka_unit_test(a_short_edge_of_a_large_body_touches_along_all_of_it),
        cmocka_unit_test(a_rock_that_stands_on_one_two_or_three_vertices_has_as_many_points),
        cmocka_unit_test(round_faces_that_touch_share_a_polygon_of_twice_the_sides),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
