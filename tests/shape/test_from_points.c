#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "clouds.h"
#include "invariants.h"

enum { MOST_POINTS = 40000 };
static double xyz[3 * MOST_POINTS];

static const double tetrahedron[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
static const po_row none = {0}, even = {1, 1, 1, 0};

static void assert_refused(const double *points, size_t count, po_status expected)
{
    po_shape *shape = (po_shape *)xyz;
    feclearexcept(FE_ALL_EXCEPT);
    assert_int_equal(po_shape_from_points(points, count, NULL, &shape), expected);
    assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
    assert_null(shape);
}

static void degenerate_clouds_give_sound_hulls(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 2400; ++seed) {
        const size_t count = cloud_make_any(seed, seed % 50 == 7 ? 1500 : 160, xyz);
        feclearexcept(FE_ALL_EXCEPT);
        po_shape *shape = hull_of(xyz, count);
        assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
        assert_hull_of(shape, xyz, count);
        po_shape_destroy(shape);
    }
}

static bool has_plane(const po_shape *shape, po_row plane)
{
    for (const po_row *own = po_planes_of(shape); own < po_planes_of(shape) + shape->planes.count; ++own)
        if (own->x == plane.x && own->y == plane.y && own->z == plane.z && own->w == plane.w)
            return true;
    return false;
}

/* Copies of an inner point make a set too large for gift wrapping. */
static void a_few_points_have_the_hull_that_quickhull_gives(void **state)
{
    (void)state;
    enum { MANY = 40 };
    for (uint64_t round = 0; round < 600; ++round) {
        uint64_t seed = round;
        const size_t count = 4 + round % 29;
        cloud_make(round % 2 ? BALL : SPHERE, count, &seed, xyz);
        cloud_place(xyz, count, (po_row){1, round % 3 ? 1 : 1e-3, round % 5 ? 1 : 1e-6, 0},
                    po_row_scale(even, round % 7 ? 0 : 100), &seed);
        for (size_t i = 3 * count; i < 3 * (size_t)MANY; ++i)
            xyz[i] = (xyz[i % 3] + xyz[3 + i % 3] + xyz[6 + i % 3] + xyz[9 + i % 3]) / 4;
        po_shape *few = hull_of(xyz, count), *many = hull_of(xyz, MANY);
        assert_hull_of(few, xyz, count);
        assert_int_equal(few->vertices.count, many->vertices.count);
        assert_memory_equal(po_vertices_of(few), po_vertices_of(many), few->vertices.count * sizeof(po_row));
        assert_int_equal(few->planes.count, many->planes.count);
        for (int32_t face = 0; face < few->planes.count; ++face)
            assert_true(has_plane(many, po_planes_of(few)[face]));
        po_shape_destroy(few);
        po_shape_destroy(many);
    }
}

static void a_large_cloud_gives_the_same_sound_block_twice(void **state)
{
    (void)state;
    uint64_t seed = 1;
    cloud_make(BALL, MOST_POINTS, &seed, xyz);
    po_shape *first = hull_of(xyz, MOST_POINTS), *second = hull_of(xyz, MOST_POINTS);
    assert_hull_of(first, xyz, MOST_POINTS);
    assert_memory_equal(first, second, first->size);
    po_shape_destroy(first);
    po_shape_destroy(second);
}

static void a_turned_lattice_is_a_cube_in_any_unit(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int power = -55; power <= 55; ++power) {
        const double unit = pow(10, power);
        cloud_make(LATTICE, 343, &seed, xyz);
        cloud_place(xyz, 343, po_row_scale(even, unit), none, &seed);
        assert_solid_and_destroy(hull_of(xyz, 343), 8, 6, unit * unit * unit);
    }
}

static void a_block_in_survey_coordinates_keeps_six_faces(void **state)
{
    (void)state;
    uint64_t seed = 3;
    cloud_make(LATTICE, 125, &seed, xyz);
    cloud_place(xyz, 125, even, (po_row){5e5, 6e6, 300, 0}, &seed);
    po_shape *shape = hull_of(xyz, 125);
    assert_hull_of(shape, xyz, 125);
    assert_int_equal(po_shape_face_count(shape), 6);
    assert_near(po_shape_volume(shape), 1, 1e-8);
    po_shape_destroy(shape);
}

static void corners_repeated_but_for_rounding_count_once(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 50; ++round) {
        uint64_t seed = round;
        cloud_make(TESSELLATED, 200, &seed, xyz);
        cloud_place(xyz, 200, even, none, &seed);
        cloud_shake(xyz, 200, 1e-15, &seed);
        assert_solid_and_destroy(hull_of(xyz, 200), 6, 8, 4.0 / 3);
    }
}

static void a_turned_needle_and_flake_keep_their_volumes(void **state)
{
    (void)state;
    uint64_t seed = 4;
    const po_row stretches[] = {{1, 1e-6, 1e-6, 0}, {1, 1, 1e-6, 0}};
    for (int i = 0; i < 2; ++i) {
        cloud_make(LATTICE, 8, &seed, xyz);
        cloud_place(xyz, 8, stretches[i], none, &seed);
        po_shape *shape = hull_of(xyz, 8);
        assert_int_equal(po_shape_face_count(shape), 6);
        assert_near(po_shape_volume(shape) / (stretches[i].y * stretches[i].z), 1, 1e-9);
        po_shape_destroy(shape);
    }
}

static void an_aligned_box_reads_back_exactly(void **state)
{
    (void)state;
    const double bounds[2][3] = {{0.1, -7.3, 1e-9}, {0.7, 1000.1, 3e-9}};
    for (int i = 0; i < 24; ++i)
        xyz[i] = bounds[(i / 3 >> i % 3) & 1][i % 3];
    po_shape *shape = hull_of(xyz, 8);
    double read[2][3], vertices[24], planes[6][4];
    assert_int_equal(po_shape_bounds(shape, read[0], read[1]), PO_OK);
    assert_memory_equal(read, bounds, sizeof bounds);
    assert_int_equal(po_shape_vertices(shape, vertices, 8), PO_OK);
    assert_int_equal(po_shape_planes(shape, planes[0], 6), PO_OK);
    for (size_t face = 0; face < 6; ++face) {
        uint32_t corners[4];
        size_t count;
        assert_int_equal(po_shape_face(shape, face, corners, 4, &count), PO_OK);
        assert_int_equal(count, 4);
        const po_row normal = po_row_load(planes[face]);
        assert_true(fabs(normal.x) + fabs(normal.y) + fabs(normal.z) == 1);
        po_row p[4];
        for (int i = 0; i < 4; ++i) {
            p[i] = po_row_load(&vertices[3 * corners[i]]);
            assert_true(po_row_dot(normal, p[i]) == planes[face][3]);
        }
        assert_true(po_row_dot(normal, po_row_cross(po_row_sub(p[1], p[0]), po_row_sub(p[2], p[0]))) > 0);
    }
    po_shape_destroy(shape);
}

static void a_round_shape_has_short_lists(void **state)
{
    (void)state;
    uint64_t seed = 5;
    cloud_make(SPHERE, 2000, &seed, xyz);
    po_shape *shape = hull_of(xyz, 2000);
    const po_table *tables[] = {&shape->vertices, &shape->planes};
    for (int i = 0; i < 2; ++i) {
        const int32_t *starts = PO_SHAPE_ARRAY(int32_t, shape, tables[i]->cells);
        const int32_t cells = 6 * tables[i]->resolution * tables[i]->resolution;
        int32_t short_lists = 0;
        for (int32_t cell = 0; cell < cells; ++cell)
            short_lists += starts[cell + 1] - starts[cell] <= PO_TABLE_PADDING;
        assert_true(short_lists > 0.75 * cells);
    }
    po_shape_destroy(shape);
}

static void drums_and_cones_take_linear_memory(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    uint64_t seed = 6;
    for (int kind = DRUM; kind <= BIPYRAMID; ++kind) {
        cloud_make((cloud_kind)kind, COUNT, &seed, xyz);
        po_shape *shape = hull_of(xyz, COUNT);
        assert_int_equal(po_shape_vertex_count(shape), COUNT);
        assert_true(shape->size < 600 * COUNT);
        po_shape_destroy(shape);
    }
}

static void sets_without_volume_are_flat(void **state)
{
    (void)state;
    uint64_t seed = 7;
    const po_row stretches[] = {
        {1, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}, {1, 1, 1e-14, 0}, {1, 1e-14, 1e-14, 0}};
    for (int i = 0; i < 100; ++i) {
        cloud_make(BALL, 40, &seed, xyz);
        cloud_place(xyz, 40, stretches[i % 5], i % 2 ? even : none, &seed);
        assert_refused(xyz, 40, PO_ERROR_FLAT);
    }
}

static void bad_points_name_their_fault(void **state)
{
    (void)state;
    assert_refused(NULL, 4, PO_ERROR_NULL);
    assert_refused(NULL, 0, PO_ERROR_TOO_FEW_POINTS);
    assert_refused(tetrahedron, 3, PO_ERROR_TOO_FEW_POINTS);
    assert_refused(tetrahedron, (size_t)PO_MAX_POINTS + 1, PO_ERROR_LIMIT);
    assert_refused(tetrahedron, SIZE_MAX, PO_ERROR_LIMIT);
    const double sizes[] = {NAN, INFINITY, 1e308, 1.1e60, 0.9e-60, 1e-320};
    for (int i = 0; i < 6; ++i) {
        for (int j = 0; j < 12; ++j)
            xyz[j] = tetrahedron[j] == 0 ? 0 : sizes[i];
        assert_refused(xyz, 4, i < 2 ? PO_ERROR_NOT_FINITE : PO_ERROR_RANGE);
    }
    po_shape *shape;
    assert_int_equal(po_shape_from_points(tetrahedron, 4, NULL, NULL), PO_ERROR_NULL);
    assert_int_equal(po_shape_from_points(tetrahedron, 4, &(po_shape_options){0}, &shape),
                     PO_ERROR_STRUCT_SIZE);
}

/* A prism of height 3 on a triangle with sides 3, 4 and 5. Its faces' normals tell them apart. */
static void faces_have_their_areas_in_any_unit(void **state)
{
    (void)state;
    const double prism[18] = {0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 3, 3, 0, 3, 0, 4, 3};
    for (int exponent = -150; exponent <= 150; exponent += 150) {
        for (int i = 0; i < 18; ++i)
            xyz[i] = ldexp(prism[i] + 1e6, exponent);
        po_shape *shape = hull_of(xyz, 6);
        double planes[5][4], areas[5];
        assert_int_equal(po_shape_planes(shape, planes[0], 5), PO_OK);
        assert_int_equal(po_shape_face_areas(shape, areas, 5), PO_OK);
        for (int face = 0; face < 5; ++face) {
            const double *n = planes[face];
            const double known = fabs(n[2]) > 0.5 ? 6 : n[0] < -0.5 ? 12 : n[1] < -0.5 ? 9 : 15;
            assert_near(ldexp(areas[face], -2 * exponent), known, 1e-14);
        }
        po_shape_destroy(shape);
    }
}

static void accessors_check_their_arguments(void **state)
{
    (void)state;
    po_shape *shape = hull_of(tetrahedron, 4), *wall;
    uint32_t corners[3];
    size_t count;
    assert_int_equal(po_shape_vertices(shape, xyz, 3), PO_ERROR_CAPACITY);
    assert_int_equal(po_shape_planes(shape, xyz, 3), PO_ERROR_CAPACITY);
    assert_int_equal(po_shape_face_areas(shape, xyz, 3), PO_ERROR_CAPACITY);
    assert_int_equal(po_shape_face_areas(shape, NULL, 4), PO_ERROR_NULL);
    assert_int_equal(po_shape_face_areas(NULL, xyz, 4), PO_ERROR_NULL);
    assert_int_equal(po_shape_face(shape, 4, corners, 3, &count), PO_ERROR_FACE_INDEX);
    assert_int_equal(po_shape_face(shape, 0, corners, 2, &count), PO_ERROR_CAPACITY);
    assert_int_equal(count, 3);
    assert_int_equal(po_shape_face(shape, 0, NULL, 0, &count), PO_OK);
    assert_int_equal(po_shape_face(NULL, 0, NULL, 0, &count), PO_ERROR_NULL);
    assert_int_equal(po_shape_vertices(NULL, xyz, 4), PO_ERROR_NULL);
    assert_int_equal(po_shape_planes(shape, NULL, 4), PO_ERROR_NULL);
    assert_true(po_shape_vertex_count(NULL) == 0 && po_shape_face_count(NULL) == 0 &&
                po_shape_volume(NULL) == 0);
    assert_int_equal(po_shape_half_space(&wall), PO_OK);
    assert_int_equal(po_shape_bounds(wall, xyz, xyz + 3), PO_ERROR_HALF_SPACE);
    assert_int_equal(po_shape_face_areas(wall, xyz, 1), PO_OK);
    assert_true(isinf(po_shape_volume(wall)) && isinf(xyz[0]));
    po_shape_destroy(wall);
    po_shape_destroy(shape);
    po_shape_destroy(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degenerate_clouds_give_sound_hulls),
        cmocka_unit_test(a_few_points_have_the_hull_that_quickhull_gives),
        cmocka_unit_test(a_large_cloud_gives_the_same_sound_block_twice),
        cmocka_unit_test(a_turned_lattice_is_a_cube_in_any_unit),
        cmocka_unit_test(a_block_in_survey_coordinates_keeps_six_faces),
        cmocka_unit_test(corners_repeated_but_for_rounding_count_once),
        cmocka_unit_test(a_turned_needle_and_flake_keep_their_volumes),
        cmocka_unit_test(an_aligned_box_reads_back_exactly),
        cmocka_unit_test(faces_have_their_areas_in_any_unit),
        cmocka_unit_test(a_round_shape_has_short_lists),
        cmocka_unit_test(drums_and_cones_take_linear_memory),
        cmocka_unit_test(sets_without_volume_are_flat),
        cmocka_unit_test(bad_points_name_their_fault),
        cmocka_unit_test(accessors_check_their_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
