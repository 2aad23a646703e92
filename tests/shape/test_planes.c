#include <fenv.h>

#include "clouds.h"
#include "invariants.h"

static const double cube[6][4] = {{1, 0, 0, 1},  {-1, 0, 0, 0}, {0, 1, 0, 1},
                                  {0, -1, 0, 0}, {0, 0, 1, 1},  {0, 0, -1, 0}};

static po_shape *intersection_of(const double *planes, size_t count)
{
    po_shape *shape;
    assert_int_equal(po_shape_from_half_spaces(planes, count, NULL, &shape), PO_OK);
    return shape;
}

/* At most the surface area times the displacement that the library allows itself. */
static double volume_tolerance(const po_shape *shape)
{
    return 1e-13 * shape->radius * 3 * po_shape_volume(shape) / shape->centre.w;
}

/* As given, and then turned, moved and scaled at random. */
static void assert_always(const double *planes, size_t count, po_status expected)
{
    for (uint64_t round = 0; round < 200; ++round) {
        uint64_t seed = round;
        double normals[3 * 8], moved[4 * 8];
        for (size_t i = 0; i < count; ++i)
            po_row_store(po_row_load(&planes[4 * i]), &normals[3 * i]);
        cloud_place(normals, count, (po_row){1, 1, 1, 0}, (po_row){0}, &seed);
        const po_row shift = po_row_scale(cloud_direction(&seed), round % 2 ? 1e4 : 0);
        const double unit = pow(10, 30 * cloud_random(&seed));
        for (size_t i = 0; i < count; ++i) {
            po_row_store(po_row_load(&normals[3 * i]), &moved[4 * i]);
            moved[4 * i + 3] = unit * (planes[4 * i + 3] + po_row_dot(shift, po_row_load(&normals[3 * i])));
        }
        po_shape *shape;
        assert_int_equal(po_shape_from_half_spaces(round ? moved : planes, count, NULL, &shape), expected);
        assert_true((shape != NULL) == (expected == PO_OK));
        po_shape_destroy(shape);
    }
}

static void an_aligned_block_is_exact_whatever_else_is_listed(void **state)
{
    (void)state;
    const double planes[][4] = {{2, 0, 0, 1.4},   {-1, 0, 0, -0.1},  {0, 1e-300, 0, 0},
                                {0, -1, 0, 30.3}, {0, 0, 1, 1001.3}, {0, 0, -1, -1e3},
                                {1, 0, 0, 0.7},   {1, 1, 1, 1e300},  {1, 1, 0, 0.7}};
    po_shape *shape = intersection_of(planes[0], 9);
    double low[3], high[3];
    assert_int_equal(po_shape_bounds(shape, low, high), PO_OK);
    assert_true(low[0] == 0.1 && low[1] == -30.3 && low[2] == 1e3);
    assert_true(high[0] == 0.7 && high[1] == 0 && high[2] == 1001.3);
    assert_solid_and_destroy(shape, 8, 6, 0.6 * 30.3 * (1001.3 - 1e3));
}

static void four_planes_through_a_corner_give_one_vertex(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 50; ++round) {
        uint64_t seed = round;
        double normals[8][3], planes[8][4];
        for (int i = 0; i < 8; ++i)
            po_row_store((po_row){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1, 0}, normals[i]);
        cloud_place((double *)normals, 8, (po_row){1, 1, 1, 0}, (po_row){0}, &seed);
        for (int i = 0; i < 8; ++i) {
            po_row_store(po_row_load(normals[i]), planes[i]);
            planes[i][3] = 1 + normals[i][0];
        }
        assert_solid_and_destroy(intersection_of(planes[0], 8), 6, 8, 4.0 / 3);
    }
}

static void open_sets_are_unbounded(void **state)
{
    (void)state;
    for (size_t count = 0; count < 6; ++count)
        assert_always(cube[0], count, PO_ERROR_UNBOUNDED);
    assert_always((double[]){1, 0, 1, 0, -1, 0, 1, 0, 0, 1, 1, 0, 0, -1, 1, 0}, 4, PO_ERROR_UNBOUNDED);
    assert_always(cube[0], 6, PO_OK);
}

static void sets_without_volume_are_empty_or_flat(void **state)
{
    (void)state;
    assert_always((double[]){1, 0, 0, 0, -1, 0, 0, -1}, 2, PO_ERROR_EMPTY);
    assert_always((double[]){-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 1, 1, 1, -1}, 4, PO_ERROR_EMPTY);
    assert_always((double[]){-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 1, 1, 1, 0}, 4, PO_ERROR_FLAT);
    assert_always((double[]){1, 0, 0, 1, -1, 0, 0, -1, 0, 1, 0, 1, 0, -1, 0, 0, 0, 0, 1, 1, 0, 0, -1, 0}, 6,
                  PO_ERROR_FLAT);
}

static void degenerate_shapes_come_back_from_their_planes(void **state)
{
    (void)state;
    enum { MOST = 80 };
    for (uint64_t seed = 0; seed < 800; ++seed) {
        double xyz[3 * MOST], planes[4 * 2 * MOST];
        po_shape *shape = hull_of(xyz, cloud_make_any(seed, MOST, xyz));
        assert_int_equal(po_shape_planes(shape, planes, 2 * MOST), PO_OK);
        feclearexcept(FE_ALL_EXCEPT);
        po_shape *again = intersection_of(planes, po_shape_face_count(shape));
        assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
        assert_sound(again);
        assert_true(po_shape_face_count(again) <= po_shape_face_count(shape));
        assert_near(po_shape_volume(again), po_shape_volume(shape), volume_tolerance(shape));
        po_shape_destroy(again);
        po_shape_destroy(shape);
    }
}

static void a_cube_is_cut_through_edges_and_through_corners(void **state)
{
    (void)state;
    po_shape *shape = intersection_of(cube[0], 6), *below, *above;
    assert_int_equal(po_shape_cut(shape, (double[]){2, 2, 2, 3}, &below, &above), PO_OK);
    assert_solid_and_destroy(below, 10, 7, 0.5);
    assert_solid_and_destroy(above, 10, 7, 0.5);
    assert_int_equal(po_shape_cut(shape, (double[]){1, 1, 1, 1}, &below, &above), PO_OK);
    assert_solid_and_destroy(below, 4, 4, 1.0 / 6);
    assert_solid_and_destroy(above, 7, 7, 5.0 / 6);
    po_shape_destroy(shape);
}

static void a_plane_that_misses_or_grazes_leaves_one_half(void **state)
{
    (void)state;
    po_shape *shape = intersection_of(cube[0], 6), *below, *above;
    const double planes[][4] = {
        {0, 0, 1, 1e300}, {0, 0, 1, 1}, {0, 0, 1, 1 - 2e-14}, {1, 1, 0, 2}, {-1, -1, -1, 0}};
    for (int i = 0; i < 5; ++i) {
        assert_int_equal(po_shape_cut(shape, planes[i], &below, &above), PO_OK);
        assert_null(above);
        assert_solid_and_destroy(below, 8, 6, 1);
    }
    po_shape_destroy(shape);
}

static void the_halves_of_degenerate_shapes_add_up(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 800; ++round) {
        uint64_t seed = round;
        double xyz[3 * 80], plane[4];
        po_shape *shape = hull_of(xyz, cloud_make_any(seed, 80, xyz)), *halves[2];
        const po_row normal = cloud_direction(&seed),
                     through = round % 3 ? shape->centre : po_vertices_of(shape)[0];
        po_row_store(normal, plane);
        plane[3] = po_row_dot(normal, through) * shape->unit;
        assert_int_equal(po_shape_cut(shape, plane, &halves[0], &halves[1]), PO_OK);
        assert_near(po_shape_volume(halves[0]) + po_shape_volume(halves[1]), po_shape_volume(shape),
                    volume_tolerance(shape));
        for (int i = 0; i < 2; ++i) {
            if (halves[i])
                assert_sound(halves[i]);
            assert_true(po_shape_face_count(halves[i]) <= po_shape_face_count(shape) + 1);
            po_shape_destroy(halves[i]);
        }
        po_shape_destroy(shape);
    }
}

static void bad_planes_name_their_fault(void **state)
{
    (void)state;
    po_shape *shape = intersection_of(cube[0], 6), *wall, *below, *above;
    const double planes[][4] = {{0, 0, 0, 1}, {NAN, 0, 1, 0}, {0, 0, 1, INFINITY}};
    for (int i = 0; i < 3; ++i) {
        const po_status expected = i == 0 ? PO_ERROR_NORMAL : PO_ERROR_NOT_FINITE;
        assert_int_equal(po_shape_from_half_spaces(planes[i], 1, NULL, &below), expected);
        assert_int_equal(po_shape_cut(shape, planes[i], &below, &above), expected);
        assert_true(!below && !above);
    }
    assert_int_equal(po_shape_from_half_spaces(NULL, 6, NULL, &below), PO_ERROR_NULL);
    assert_int_equal(po_shape_from_half_spaces(cube[0], SIZE_MAX, NULL, &below), PO_ERROR_LIMIT);
    assert_int_equal(po_shape_cut(shape, NULL, &below, &above), PO_ERROR_NULL);
    assert_int_equal(po_shape_cut(shape, cube[0], &below, NULL), PO_ERROR_NULL);
    assert_int_equal(po_shape_half_space(&wall), PO_OK);
    assert_int_equal(po_shape_cut(wall, cube[0], &below, &above), PO_ERROR_HALF_SPACE);
    po_shape_destroy(wall);
    po_shape_destroy(shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_aligned_block_is_exact_whatever_else_is_listed),
        cmocka_unit_test(four_planes_through_a_corner_give_one_vertex),
        cmocka_unit_test(open_sets_are_unbounded),
        cmocka_unit_test(sets_without_volume_are_empty_or_flat),
        cmocka_unit_test(degenerate_shapes_come_back_from_their_planes),
        cmocka_unit_test(a_cube_is_cut_through_edges_and_through_corners),
        cmocka_unit_test(a_plane_that_misses_or_grazes_leaves_one_half),
        cmocka_unit_test(the_halves_of_degenerate_shapes_add_up),
        cmocka_unit_test(bad_planes_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
