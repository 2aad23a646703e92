/* Which objects, groups and solids become bodies. */
#include <stdio.h>

#include "mesh_checks.h"

/* Two tetrahedra, 1 2 3 4 and 1 2 3 5, which have a face in common. Each has two halves. */
#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 0 -1\n"
#define UPPER_1 "f 1 3 2\nf 1 2 4\n"
#define UPPER_2 "f 2 3 4\nf 3 1 4\n"
#define LOWER_1 "f 1 2 3\nf 2 1 5\n"
#define LOWER_2 "f 3 2 5\nf 1 3 5\n"
#define UPPER UPPER_1 UPPER_2
#define LOWER LOWER_1 LOWER_2

/* `expected` has "name:points " for each part. */
static void assert_parts(const char *text, mesh_split split, const char *expected)
{
    mesh result = parse_good(text, strlen(text), MESH_DETECT, split);
    char found[256] = "";
    for (size_t i = 0, at = 0; i < result.part_count; ++i)
        at += (size_t)snprintf(found + at, sizeof found - at, "%s:%zu ", result.parts[i].name,
                               result.parts[i].point_count);
    mesh_release(&result);
    assert_string_equal(found, expected);
}

static void each_object_is_a_body_whatever_its_name(void **state)
{
    (void)state;
    assert_parts(VERTICES "o block #1 \n" UPPER "o unused\no b\n" LOWER, MESH_SPLIT_AUTO, "block #1:4 b:4 ");
    assert_parts(VERTICES "o a\n" UPPER "o a\n" LOWER, MESH_SPLIT_AUTO, "a:4 a:4 ");
    assert_parts(VERTICES UPPER "o\n" LOWER, MESH_SPLIT_AUTO, ":4 :4 ");
    assert_parts("o a\n" VERTICES "o b\nv 1 2 3\n", MESH_SPLIT_AUTO, "a:5 b:1 ");
}

static void a_curve_among_solids_is_no_body(void **state)
{
    (void)state;
    assert_parts("o a\n" VERTICES UPPER "o guide\nv 5 5 5\nv 6 6 6\nl 6 7\n", MESH_SPLIT_AUTO, "a:4 ");
    assert_parts("o wireframe\n" VERTICES "l 1 2 3 4 5\n", MESH_SPLIT_AUTO, "wireframe:5 ");
}

static void closed_groups_are_bodies_even_if_welded_or_named_alike(void **state)
{
    (void)state;
    assert_parts("g default\n" VERTICES "g a\n" UPPER "g b\n" LOWER, MESH_SPLIT_AUTO, "a:4 b:4 ");
    assert_parts("o wall\n" VERTICES "g a\n" UPPER "g a\n" LOWER, MESH_SPLIT_AUTO, "a:4 a:4 ");
}

static void patches_of_one_surface_are_one_body(void **state)
{
    (void)state;
    assert_parts("o rock\n" VERTICES "g moss\n" UPPER_1 "g bare\n" UPPER_2, MESH_SPLIT_AUTO, "rock:4 ");
    assert_parts(VERTICES "g front\n" UPPER_1 "g back\n" UPPER_2, MESH_SPLIT_AUTO, ":4 ");
    assert_parts(VERTICES "g a\n" UPPER_1 "g b\n" LOWER "g a\n" UPPER_2, MESH_SPLIT_AUTO, "a:4 b:4 ");
    /* The seam's vertices are repeated, one of them with a negative zero. */
    assert_parts(VERTICES "v -0 0 0\nv 1 0 0\ng a\nf 1 2 3\ng b\nf 7 6 4\n", MESH_SPLIT_AUTO, ":6 ");
}

static void open_groups_without_a_common_rim_stay_apart(void **state)
{
    (void)state;
    assert_parts(VERTICES "g a\nf 1 2 3\ng b\nf 1 4 5\n", MESH_SPLIT_AUTO, "a:3 b:3 ");
    assert_parts(VERTICES "o a\n" UPPER_1 "o b\n" UPPER_2, MESH_SPLIT_AUTO, "a:4 b:4 ");
}

static void the_rule_can_be_chosen(void **state)
{
    (void)state;
    const char text[] = VERTICES "o A\ng a\n" UPPER_1 "g b\n" UPPER_2 "g c\n" LOWER "o B\n" LOWER;
    assert_parts(text, MESH_SPLIT_AUTO, "a:4 c:4 B:4 ");
    assert_parts(text, MESH_SPLIT_GROUP, "a:4 b:4 c:4 B:4 ");
    assert_parts(text, MESH_SPLIT_OBJECT, "A:5 B:4 ");
    assert_parts(text, MESH_SPLIT_FILE, ":5 ");
}

#define SOLID(name, a, b, c)                                                                                 \
    "solid " name "\nfacet\nouter loop\nvertex " a "\nvertex " b "\nvertex " c                               \
    "\nendloop\nendfacet\nendsolid\n"

static void stl_solids_count_as_groups(void **state)
{
    (void)state;
    assert_parts(SOLID("a", "0 0 0", "1 0 0", "0 1 0") SOLID("b", "0 0 5", "1 0 5", "0 1 5"), MESH_SPLIT_AUTO,
                 "a:3 b:3 ");
    assert_parts(SOLID("a", "0 0 0", "1 0 0", "0 1 0") SOLID("b", "1 0 0", "0 0 0", "0 0 1"), MESH_SPLIT_AUTO,
                 ":6 ");
}

static void a_far_part_gets_a_frame_of_its_own(void **state)
{
    (void)state;
    double xyz[] = {4e6, -5e6, 0, 4e6 + 3, -5e6, 0, 4e6, -5e6 + 2, 0, 4e6, -5e6, 1}, origin[3], low[3],
           high[3];
    po_shape *shape;
    assert_int_equal(mesh_part_shape(&(mesh_part){.point_count = 4, .xyz = xyz}, origin, &shape), PO_OK);
    assert_int_equal(po_shape_bounds(shape, low, high), PO_OK);
    po_shape_destroy(shape);
    assert_memory_equal(origin, ((double[]){4e6 + 1.5, -5e6 + 1, 0}), sizeof origin);
    assert_memory_equal(high, ((double[]){1.5, 1, 1}), sizeof high);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_object_is_a_body_whatever_its_name),
        cmocka_unit_test(a_curve_among_solids_is_no_body),
        cmocka_unit_test(closed_groups_are_bodies_even_if_welded_or_named_alike),
        cmocka_unit_test(patches_of_one_surface_are_one_body),
        cmocka_unit_test(open_groups_without_a_common_rim_stay_apart),
        cmocka_unit_test(the_rule_can_be_chosen),
        cmocka_unit_test(stl_solids_count_as_groups),
        cmocka_unit_test(a_far_part_gets_a_frame_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
