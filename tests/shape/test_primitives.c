#include "invariants.h"

static void assert_centred_solid(po_shape *shape, size_t vertices, size_t faces, double volume)
{
    assert_non_null(shape);
    assert_near(po_row_length(shape->centre), 0, 1e-15);
    assert_solid_and_destroy(shape, vertices, faces, volume);
}

static void assert_bounds(const po_shape *shape, const double expected[6])
{
    double bounds[6];
    assert_int_equal(po_shape_bounds(shape, bounds, bounds + 3), PO_OK);
    assert_memory_equal(bounds, expected, sizeof bounds);
}

static void a_box_has_the_whole_lengths_given(void **state)
{
    (void)state;
    po_shape *shape;
    assert_int_equal(po_shape_box(1, 2, 3, &shape), PO_OK);
    assert_bounds(shape, (double[]){-0.5, -1, -1.5, 0.5, 1, 1.5});
    assert_centred_solid(shape, 8, 6, 6);
}

static void turned_forms_have_their_counts_and_volumes(void **state)
{
    (void)state;
    for (size_t sides = 3; sides < 700; sides += 1 + sides / 8) {
        const double area = 2 * (double)sides * sin(2 * PO_PI / (double)sides);
        po_shape *shape;
        assert_int_equal(po_shape_prism(sides, 2, 3, &shape), PO_OK);
        assert_centred_solid(shape, 2 * sides, sides + 2, 3 * area);
        assert_int_equal(po_shape_pyramid(sides, 2, 3, &shape), PO_OK);
        assert_centred_solid(shape, sides + 1, sides + 1, area);
        assert_int_equal(po_shape_bipyramid(sides, 2, 3, &shape), PO_OK);
        assert_centred_solid(shape, sides + 2, 2 * sides, area);
    }
}

static void corners_on_the_axes_are_exact(void **state)
{
    (void)state;
    po_shape *shape;
    assert_int_equal(po_shape_pyramid(12, 0.3, 4, &shape), PO_OK);
    assert_bounds(shape, (double[]){-0.3, -0.3, -1, 0.3, 0.3, 3});
    po_shape_destroy(shape);
}

static void bad_measures_are_refused(void **state)
{
    (void)state;
    po_shape *shape;
    const double lengths[] = {0, -1, NAN, INFINITY};
    for (int i = 0; i < 4; ++i) {
        assert_int_equal(po_shape_box(1, lengths[i], 1, &shape), PO_ERROR_OPTION);
        assert_int_equal(po_shape_prism(5, lengths[i], 1, &shape), PO_ERROR_OPTION);
        assert_int_equal(po_shape_pyramid(5, 1, lengths[i], &shape), PO_ERROR_OPTION);
    }
    assert_int_equal(po_shape_bipyramid(2, 1, 1, &shape), PO_ERROR_OPTION);
    assert_int_equal(po_shape_prism(PO_MAX_VERTICES / 2 + 1, 1, 1, &shape), PO_ERROR_LIMIT);
    assert_int_equal(po_shape_pyramid(SIZE_MAX, 1, 1, &shape), PO_ERROR_LIMIT);
    assert_int_equal(po_shape_box(1, 1, 1e-20, &shape), PO_ERROR_FLAT);
    assert_int_equal(po_shape_box(1e70, 1e70, 1e70, &shape), PO_ERROR_RANGE);
    assert_null(shape);
    assert_int_equal(po_shape_box(1, 1, 1, NULL), PO_ERROR_NULL);
    assert_int_equal(po_shape_prism(3, 1, 1, NULL), PO_ERROR_NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_has_the_whole_lengths_given),
        cmocka_unit_test(turned_forms_have_their_counts_and_volumes),
        cmocka_unit_test(corners_on_the_axes_are_exact),
        cmocka_unit_test(bad_measures_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
