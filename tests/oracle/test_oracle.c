/* The oracle against answers known in closed form, and against results that are wrong by a little. */
#include "checks.h"
#include "oracle.h"

static const po_pose AT_ORIGIN = {{0, 0, 0}, {1, 0, 0, 0}, 1};

/* The unit cube at the origin and another body of its shape, or a half-space. */
static oracle cube_and(po_pose pose, bool half_space)
{
    double xyz[3 * 27]; /* With the middles of its edges and faces, which its hull must pass over. */
    for (int i = 0; i < 27; ++i)
        vec_store(times(0.5, (vec){i % 3 - 1, (int)(i / 3) % 3 - 1, (int)(i / 9) - 1}), &xyz[3 * i]);
    body cube = body_from_points(xyz, 27), other = body_from_points(xyz, half_space ? 0 : 27);
    assert_int_equal(cube.plane_count, 6);
    const oracle o = oracle_create(&cube, &AT_ORIGIN, &other, &pose);
    body_release(&cube);
    body_release(&other);
    return o;
}

static real volume_of(oracle *o, variant which)
{
    return oracle_measure(o, which)->volume * o->unit * o->unit * o->unit;
}

static void a_cube_turned_an_eighth_leaves_an_octagon(void **state)
{
    (void)state;
    oracle o = cube_and((po_pose){{0, 0, 0}, {1, 0, 0, sqrt(2) - 1}, 1}, false);
    const real area = 2 * (sqrtl(2) - 1), layer = o.slack * o.unit * 6 * area;
    assert_true(fabsl(volume_of(&o, AS_GIVEN) - area) < 1e-15);
    assert_true(fabsl(volume_of(&o, BOTH_OUT) - area - layer) < 1e-15);
    assert_true(fabsl(volume_of(&o, BOTH_IN) - area + layer) < 1e-15);
    assert_true(fabsl(o.ball.radius * o.unit - 0.5) < 1e-15);
    assert_true(norm(oracle_gradient(&o).area) < 1e-15);
    oracle_release(&o);
}

static void a_corner_in_a_wall_is_a_tetrahedron(void **state)
{
    (void)state;
    const double leg = 0x1p-20, along = leg / 3 - 0.5; /* The wall's normal is (1, 1, 1). */
    oracle o = cube_and((po_pose){{along, along, along}, {1 + sqrt(3), -1, 1, 0}, 1}, true);
    assert_true(fabsl(volume_of(&o, AS_GIVEN) / (leg * leg * leg / 6) - 1) < 1e-8);
    const vec centroid = times(o.unit, oracle_measure(&o, AS_GIVEN)->centroid);
    assert_true(norm(minus(centroid, times(leg / 4 - 0.5, (vec){1, 1, 1}))) < 1e-15);
    oracle_release(&o);
}

/* The overlap is 1/2 by 1 by 1/4. Its sides along y are shared, and weigh nothing. */
static void only_the_right_contact_of_offset_cubes_passes(void **state)
{
    (void)state;
    oracle o = cube_and((po_pose){{0.5, 0, 0.75}, {1, 0, 0, 0}, 1}, false);
    const double root = sqrt(5);
    const po_contact right = {0.125,     root / 4,       root / 8, {0.25, 0, 0.375}, {1 / root, 0, 2 / root},
                              {0, 0, 0}, PO_OVERLAPPING, PO_OK};
    assert_null(oracle_judge_contact(&o, &right, false));
    assert_non_null(oracle_judge_contact(&o, &right, true));
    for (size_t field = 0; field < 12; ++field) {
        for (int sign = -1; sign <= 1; sign += 2) {
            po_contact wrong = right;
            *(double *)((char *)&wrong + field * sizeof(double)) += sign * 5e-11;
            assert_non_null(oracle_judge_contact(&o, &wrong, false));
        }
    }
    assert_non_null(oracle_judge_contact(&o, &(po_contact){0}, false));
    oracle_release(&o);
}

static void touching_passes_only_within_the_slack(void **state)
{
    (void)state;
    const po_contact touching = {.point = {0, 0, 0.5}, .normal = {0, 0, 1}, .state = PO_TOUCHING};
    const po_contact askew = {.point = {0, 0, 0.5}, .normal = {1e-10, 0, 1}, .state = PO_TOUCHING};
    for (int step = -1; step <= 1; ++step) {
        oracle o = cube_and((po_pose){{0, 0, 1 + step * 2e-12}, {1, 0, 0, 0}, 1}, false);
        assert_int_equal(oracle_judge_contact(&o, &touching, false) == NULL, step == 0);
        assert_int_equal(oracle_judge_contact(&o, &(po_contact){0}, false) == NULL, step >= 0);
        assert_non_null(oracle_judge_contact(&o, &askew, false));
        oracle_release(&o);
    }
}

static void first_points_too_close_to_resolve_leave_the_hull_whole(void **state)
{
    (void)state;
    body tetrahedron =
        body_from_points((const double[]){0, 0, 0, 1e-200, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 5);
    assert_int_equal(tetrahedron.plane_count, 4);
    body_release(&tetrahedron);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_turned_an_eighth_leaves_an_octagon),
        cmocka_unit_test(a_corner_in_a_wall_is_a_tetrahedron),
        cmocka_unit_test(only_the_right_contact_of_offset_cubes_passes),
        cmocka_unit_test(first_points_too_close_to_resolve_leave_the_hull_whole),
        cmocka_unit_test(touching_passes_only_within_the_slack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
