/* Hostile numbers in every numeric argument of every maker of shapes and poses. tests/shape checks which
 * status each fault gets; here, whatever is accepted must be sound and raise no floating-point exception. */
#include "hostile.h"

typedef po_status maker(const double *numbers, const po_shape *source, po_shape *made[2]);

static po_status from_points(const double *numbers, const po_shape *source, po_shape *made[2])
{
    (void)source;
    return po_shape_from_points(numbers, 5, NULL, made);
}

static po_status from_half_spaces(const double *numbers, const po_shape *source, po_shape *made[2])
{
    (void)source;
    return po_shape_from_half_spaces(numbers, 5, NULL, made);
}

static po_status box(const double *numbers, const po_shape *source, po_shape *made[2])
{
    (void)source;
    return po_shape_box(numbers[0], numbers[1], numbers[2], made);
}

static po_status prism(const double *numbers, const po_shape *source, po_shape *made[2])
{
    (void)source;
    return po_shape_prism(5, numbers[0], numbers[1], made);
}

static po_status pyramid(const double *numbers, const po_shape *source, po_shape *made[2])
{
    (void)source;
    return po_shape_pyramid(5, numbers[0], numbers[1], made);
}

static po_status bipyramid(const double *numbers, const po_shape *source, po_shape *made[2])
{
    (void)source;
    return po_shape_bipyramid(5, numbers[0], numbers[1], made);
}

static po_status cut(const double *numbers, const po_shape *source, po_shape *made[2])
{
    return po_shape_cut(source, numbers, &made[0], &made[1]);
}

static po_status merge_faces(const double *numbers, const po_shape *source, po_shape *made[2])
{
    return po_shape_merge_faces(source, numbers[0], made, NULL);
}

/* Derives all that can be derived from a shape. */
static void assert_sound(const po_shape *shape)
{
    po_mass_properties mass;
    assert_int_equal(po_shape_mass_properties(shape, &mass), PO_OK);
    assert_true(mass.volume > 0 && isfinite(mass.volume) && mass.inscribed_radius > 0);
    assert_true(are_finite(mass.principal_moments, 3) && are_finite(mass.principal_frame, 4));
    po_shape *derived[2];
    po_shape_to_principal_frame(shape, &derived[0], NULL);
    po_shape_simplify(shape, 4, &derived[1], NULL);
    po_shape_destroy(derived[0]);
    po_shape_destroy(derived[1]);
}

static void try_numbers(maker *make, const double *numbers, size_t count, const po_shape *source)
{
    po_shape *made[2] = {(po_shape *)&made, NULL};
    feclearexcept(TRAPPED);
    const po_status status = make(numbers, source, made);
    assert_true(are_finite(numbers, count) || status != PO_OK);
    assert_int_equal(made[0] || made[1], status == PO_OK);
    for (int i = 0; i < 2; ++i) {
        if (made[i])
            assert_sound(made[i]);
        po_shape_destroy(made[i]);
    }
    for (size_t i = 0; status == PO_OK && fetestexcept(TRAPPED) && i < count; ++i)
        print_error("%g ", numbers[i]);
    assert_true(status != PO_OK || !fetestexcept(TRAPPED));
}

/* Replaces each number in turn, and then scales them all. */
static void sweep(maker *make, const double *good, size_t count)
{
    static const double sizes[] = {1, 2e-59, 1e59};
    for (size_t size = 0; size < COUNT_OF(sizes); ++size) {
        po_shape *source;
        assert_int_equal(po_shape_box(sizes[size], sizes[size], sizes[size], &source), PO_OK);
        for (size_t i = 0; i < COUNT_OF(HOSTILE) * (count + 1); ++i) {
            const size_t place = i % (count + 1);
            const double value = HOSTILE[i / (count + 1)];
            double numbers[20];
            for (size_t k = 0; k < count; ++k)
                numbers[k] = place == count ? good[k] * value : place == k ? value : good[k] * sizes[size];
            try_numbers(make, numbers, count, source);
        }
        po_shape_destroy(source);
    }
}

static void hulls_take_hostile_points(void **state)
{
    (void)state;
    sweep(from_points, (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0.5, 0.5, 0.5}, 15);
}

static void intersections_take_hostile_planes(void **state)
{
    (void)state;
    sweep(from_half_spaces, (double[]){-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 1, 1, 1, 1, 1, 0, 0, 0.5}, 20);
}

static void primitives_take_hostile_lengths(void **state)
{
    (void)state;
    sweep(box, (double[]){1, 1, 1}, 3);
    sweep(prism, (double[]){1, 1}, 2);
    sweep(pyramid, (double[]){1, 1}, 2);
    sweep(bipyramid, (double[]){1, 1}, 2);
}

static void cuts_and_merges_take_hostile_numbers(void **state)
{
    (void)state;
    sweep(cut, (double[]){1, 0.5, 0.25, 0.125}, 4);
    sweep(merge_faces, (double[]){0.01}, 1);
}

/* The second part's pose, and the gap. */
static void compounds_take_hostile_numbers(void **state)
{
    (void)state;
    po_shape *cube = unit_cube();
    for (size_t i = 0; i < 9 * COUNT_OF(HOSTILE); ++i) {
        double numbers[9] = {0.5, 0.25, 0, 1, 0.1, 0, 0, 1, 0};
        numbers[i % 9] = HOSTILE[i / 9];
        po_pose pose;
        memcpy(&pose, numbers, sizeof pose);
        const po_compound_options options = {sizeof options, numbers[8]};
        po_compound *compound = (po_compound *)&pose;
        po_mass_properties mass;
        feclearexcept(TRAPPED);
        const po_status status =
            po_compound_create((po_part[]){{cube, NULL}, {cube, &pose}}, 2, &options, &compound);
        assert_int_equal(compound != NULL, status == PO_OK);
        if (status == PO_OK) {
            assert_int_equal(po_compound_mass_properties(compound, &mass), PO_OK);
            if (!are_finite(numbers, 9) || !(mass.volume > 0.999) || fetestexcept(TRAPPED))
                fail_msg("%g as number %zu", numbers[i % 9], i % 9);
        }
        po_compound_destroy(compound);
    }
    po_shape_destroy(cube);
}

static void poses_take_hostile_numbers(void **state)
{
    (void)state;
    const po_pose identity = pose_at(0, 0, 0);
    po_status (*const makers[3])(const double *, const double *,
                                 po_pose *) = {po_pose_from_xyzw, po_pose_from_matrix, po_pose_from_normal};
    for (size_t i = 0; i < 3 * 12 * COUNT_OF(HOSTILE); ++i) {
        double numbers[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
        numbers[i / 3 % 12] = HOSTILE[i / 36];
        po_pose pose;
        memset(&pose, 0xff, sizeof pose);
        feclearexcept(TRAPPED);
        if (makers[i % 3](numbers, numbers + 3, &pose) != PO_OK)
            assert_memory_equal(&pose, &identity, sizeof pose);
        else
            assert_true(!fetestexcept(TRAPPED) && are_finite(pose.position, 3) &&
                        are_finite(pose.rotation, 4));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hulls_take_hostile_points),
        cmocka_unit_test(intersections_take_hostile_planes),
        cmocka_unit_test(primitives_take_hostile_lengths),
        cmocka_unit_test(cuts_and_merges_take_hostile_numbers),
        cmocka_unit_test(compounds_take_hostile_numbers),
        cmocka_unit_test(poses_take_hostile_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
