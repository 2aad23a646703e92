#include "fixtures.h"

static void intersect(const couple *c, po_overlap *overlap)
{
    assert_ok(po_intersect(c->a, &c->pose_a, c->b, &c->pose_b, overlap));
}

static void assert_counts(const couple *c, size_t vertices, size_t from_a, size_t from_b, size_t shared)
{
    po_overlap overlap = {0};
    intersect(c, &overlap);
    size_t counts[4] = {0};
    for (size_t i = 0; i < overlap.face_count; ++i)
        ++counts[(overlap.faces[i].face_a != PO_NO_FACE) + 2 * (overlap.faces[i].face_b != PO_NO_FACE)];
    assert_int_equal(overlap.vertex_count, vertices);
    assert_memory_equal(counts, ((size_t[4]){0, from_a, from_b, shared}), sizeof counts);
    po_overlap_release(&overlap);
}

TEST(a_tip_where_many_planes_meet_is_one_vertex)
{
    const po_pose by = turned(at(1, 2, 3), (vec){1, 2, 3}, 1);
    const couple c = {cone(64), box(9, 9, 2), by, carried(at(0, 0, -0.5), by)},
                 swapped = {c.b, c.a, c.pose_b, c.pose_a};
    assert_counts(&c, 65, 64, 1, 0);
    assert_counts(&swapped, 65, 1, 64, 0);
}

TEST(faces_in_a_plane_of_both_bodies_carry_both_labels)
{
    const po_pose by = turned(at(10, 20, 30), (vec){3, 1, 2}, 2);
    assert_counts(&(couple){box(1, 1, 1), box(1, 1, 1), by, carried(at(0.5, 0, 0.9), by)}, 8, 2, 2, 2);
    assert_counts(&(couple){octahedron(), octahedron(), by, by}, 6, 0, 0, 8);
}

TEST(a_cut_through_vertices_and_edges_leaves_no_face_without_area)
{
    assert_counts(&(couple){octahedron(), wall(), at(0, 0, 0), at(0, 0, 0)}, 5, 4, 1, 0);
    assert_counts(&(couple){octahedron(), box(1, 1, 1), at(0, 0, 0), at(0, 0, 0)}, 12, 8, 6, 0);
}

TEST(bodies_that_only_touch_have_an_empty_overlap)
{
    assert_counts(&(couple){box(1, 1, 1), box(1, 1, 1), at(0, 0, 0), at(0, 0, 1)}, 0, 0, 0, 0);
}

static void assert_label(const po_shape *shape, po_pose pose, int32_t face, const double normal[3])
{
    double planes[64][4];
    assert_ok(po_shape_planes(shape, planes[0], 64));
    const po_pose tip = carried(at(planes[face][0], planes[face][1], planes[face][2]), pose);
    assert_near_xyz(normal, tip.position[0] - pose.position[0], tip.position[1] - pose.position[1],
                    tip.position[2] - pose.position[2], 1e-14);
}

TEST(loops_run_anticlockwise_round_the_faces_that_they_name_in_reused_storage)
{
    dice d = dice_for(18, 0);
    po_overlap overlap = {0};
    const void *storage = NULL;
    for (int trial = 0; trial < 100; ++trial) {
        const couple c = overlapping_rocks(&d, 20);
        intersect(&c, &overlap);
        real volume = 0;
        for (const po_overlap_face *face = overlap.faces; face < overlap.faces + overlap.face_count; ++face) {
            const uint32_t *loop = overlap.corners + face->first_corner;
            for (uint32_t k = 2; k < face->corner_count; ++k)
                volume += dot(vec_load(overlap.vertices + 3 * loop[0]),
                              cross(vec_load(overlap.vertices + 3 * loop[k - 1]),
                                    vec_load(overlap.vertices + 3 * loop[k]))) /
                          6;
            if (face->face_a != PO_NO_FACE)
                assert_label(c.a, c.pose_a, face->face_a, face->normal);
            else
                assert_label(c.b, c.pose_b, face->face_b, face->normal);
        }
        assert_near(volume, contact_of(&c, NULL).volume, 1e-14);
        assert_true(!storage || storage == overlap.storage);
        storage = overlap.storage;
    }
    po_overlap_release(&overlap);
    assert_null(overlap.storage);
}

TEST(an_overlap_of_thousands_of_faces_is_whole)
{
    dice d = dice_for(19, 0);
    const couple c = {box(3, 3, 3), rock(&d, 3000), at(0, 0, 0), at(0.1, 0, 0)};
    assert_counts(&c, 3000, 0, 5996, 0);
    assert_near(contact_of(&c, NULL).volume, po_shape_volume(c.b), 1e-13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tip_where_many_planes_meet_is_one_vertex),
        cmocka_unit_test(faces_in_a_plane_of_both_bodies_carry_both_labels),
        cmocka_unit_test(a_cut_through_vertices_and_edges_leaves_no_face_without_area),
        cmocka_unit_test(bodies_that_only_touch_have_an_empty_overlap),
        cmocka_unit_test(loops_run_anticlockwise_round_the_faces_that_they_name_in_reused_storage),
        cmocka_unit_test(an_overlap_of_thousands_of_faces_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
