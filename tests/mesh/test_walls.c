/* The contacts of walls, against the convex core's. */
#include "probes.h"

static void a_flat_mesh_is_a_half_space_however_it_is_cut(void **state)
{
    (void)state;
    uint64_t seed = 1;
    po_compound_pair pair = {0};
    for (int n = 1; n < 40; n *= 6) {
        soup s = {0};
        add_floor(&s, n, 0.2);
        turn_over(&s, 5, 7);
        const po_pose tilt = turned_at(0, 0, 0, 1, &seed);
        move_soup(&s, 0, &tilt);
        po_compound *wall = wall_of(&s, 2, (po_mesh_options){0});
        assert_int_equal(po_compound_wall_surface(wall)->triangle_count, 20);
        for (int i = 0; i < 300; ++i) {
            po_pose pose = turned_at(uniform(&seed, -0.2, 0.2), uniform(&seed, -0.2, 0.2),
                                     uniform(&seed, -0.2, 0.2), 0.3, &seed);
            press(ground, &tilt, probes[i % PROBES], &pose, 0.15 * pow(10, uniform(&seed, -4, 0)));
            const po_contact wanted = contact_of(ground, &tilt, probes[i % PROBES], &pose);
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[i % PROBES], &pose, &pair));
            assert_int_equal(pair.contact_count, 1);
            assert_same_contact(pair.contacts, &wanted, 1e-9);
        }
        po_compound_destroy(wall);
    }
    po_compound_pair_release(&pair);
}

static void a_drum_gives_the_volume_outside_it(void **state)
{
    (void)state;
    uint64_t seed = 3;
    po_compound_pair pair = {0};
    double globe[25][2];
    for (int i = 0; i < 25; ++i)
        memcpy(globe[i], (const double[]){i % 24 ? sin(PI * i / 24) : 0, -cos(PI * i / 24)}, sizeof *globe);
    for (int form = 0; form < 4; ++form) {
        soup s = {0};
        if (form < 3)
            add_revolution(&s, (const double[][2]){{0, -2}, {1, -2}, {1, 0.1}, {1, 2}, {0, 2}}, 5,
                           (const int[]){12, 48, 400}[form]);
        else
            add_revolution(&s, (const double(*)[2])globe, 25, 40);
        po_shape *cavity;
        assert_ok(po_shape_from_points(**s.corners, 3 * s.count, NULL, &cavity));
        po_compound *wall = wall_of(&s, 0.3, (po_mesh_options){.side = PO_WALL_AWAY_FROM_POINT});
        for (int i = 0; i < 300; ++i) {
            const double angle = uniform(&seed, 0, 2 * PI), r = uniform(&seed, 0.8, 1),
                         z = uniform(&seed, -0.2, 0.2);
            const po_pose pose = turned_at(r * cos(angle), r * sin(angle), z, 0.25, &seed);
            const po_contact whole =
                contact_of(ground, &(po_pose){{0, 0, 9}, {1, 0, 0, 0}, 1}, probes[i % PROBES], &pose);
            const po_contact inside = contact_of(cavity, &ORIGIN, probes[i % PROBES], &pose);
            totals wanted = {0};
            add_contact(&wanted, &whole, pose.position, 1);
            add_contact(&wanted, &inside, pose.position, -1);
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[i % PROBES], &pose, &pair));
            const totals got = totals_of(&pair, pose.position);
            assert_same_totals(&got, &wanted, 0.25, 1e-11);
            for (size_t k = 0; k < pair.contact_count; ++k)
                assert_near(po_compound_pair_group_volume(&pair, k), wanted.volume, 1e-12);
        }
        po_compound_destroy(wall);
        po_shape_destroy(cavity);
    }
    po_compound_pair_release(&pair);
}

/* The signed sum over the tetrahedra from the first pose's origin to a closed mesh's triangles. */
static void probe_rock(const po_pose *place, bool in_floats, double error)
{
    enum { N = 5, TRIANGLES = 12 * N * N };
    soup s = {0};
    add_rock(&s, N, 4);
    move_soup(&s, 0, place);
    if (in_floats)
        round_to_floats(&s);
    const po_pose centre = {{place->position[0], place->position[1], place->position[2]}, {1, 0, 0, 0}, 1};
    po_shape *cones[TRIANGLES];
    double tips[TRIANGLES][3];
    for (int i = 0; i < TRIANGLES; ++i) {
        double xyz[4][3] = {{0}};
        for (int k = 0; k < 9; ++k)
            xyz[k / 3][k % 3] = s.corners[i][k / 3][k % 3] - place->position[k % 3];
        memcpy(tips[i], s.corners[i][0], sizeof *tips);
        assert_ok(po_shape_from_points(*xyz, 4, NULL, &cones[i]));
    }
    po_compound *wall = wall_of(&s, 0.4, (po_mesh_options){.crease_angle = PI});
    po_compound_pair pair = {0};
    uint64_t seed = 6;
    for (int i = 0; i < 2 * TRIANGLES; ++i) {
        /* The first half are deep. The others only dent it, on a vertex or beside one. */
        const double *tip = tips[i % TRIANGLES], spread = i % 4 ? 0.1 : 0,
                     lift = i < TRIANGLES ? 0 : uniform(&seed, 0.06, 0.11);
        po_pose pose = turned_at(tip[0] + uniform(&seed, -spread, spread),
                                 tip[1] + uniform(&seed, -spread, spread), tip[2], 0.2, &seed);
        for (int k = 0; k < 3; ++k)
            pose.position[k] += lift * (tip[k] - place->position[k]);
        totals wanted = {0};
        for (int k = 0; k < TRIANGLES; ++k) {
            const po_contact part = contact_of(cones[k], &centre, probes[i % PROBES], &pose);
            add_contact(&wanted, &part, pose.position, 1);
        }
        assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[i % PROBES], &pose, &pair));
        const totals got = totals_of(&pair, pose.position);
        assert_same_totals(&got, &wanted, 0.2, error);
    }
    for (int i = 0; i < TRIANGLES; ++i)
        po_shape_destroy(cones[i]);
    po_compound_pair_release(&pair);
    po_compound_destroy(wall);
}

static void a_bumpy_shell_agrees_with_its_tetrahedra(void **state)
{
    (void)state;
    probe_rock(&ORIGIN, false, 1e-11);
    probe_rock(&(po_pose){{3, 1, 2}, {1, 2, 3, 4}, 1}, true, 1e-11);
    probe_rock(&(po_pose){{1e5, -3e4, 2e5}, {1, 2, 3, 4}, 1}, false, 1e-8); /* 64 ulps of the coordinates. */
}

/* A cube dents the edge of a slab, with its centre in the plane of the slab's end but for rounding. */
static void a_face_that_is_seen_edge_on_has_its_area(void **state)
{
    (void)state;
    soup s = {0};
    add_floor(&s, 1, 0);
    po_compound *wall = wall_of(&s, 0.5, (po_mesh_options){0});
    po_shape *box;
    assert_ok(po_shape_box(2, 2, 0.5, &box));
    uint64_t seed = 16;
    for (int i = 0; i < 200; ++i) {
        const po_pose pose = turned_at(1 + 0x1p-52 * (i % 8), 0, uniform(&seed, 0.2, 0.25), 0.4, &seed);
        const po_contact contact = contact_of(box, &(po_pose){{0, 0, -0.25}, {1}, 1}, probes[CUBE], &pose);
        po_compound_pair pair = {0};
        totals wanted = {0};
        add_contact(&wanted, &contact, pose.position, 1);
        assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[CUBE], &pose, &pair));
        const totals got = totals_of(&pair, pose.position);
        assert_same_totals(&got, &wanted, 0.4, 1e-11);
        po_compound_pair_release(&pair);
    }
    po_shape_destroy(box);
    po_compound_destroy(wall);
}

/* Over a gentle ridge or valley, whose sides have two triangles each. */
static void the_depth_just_clears_a_crease(void **state)
{
    (void)state;
    uint64_t seed = 15;
    po_compound_pair pair = {0};
    for (int sign = -1; sign < 2; sign += 2) {
        soup s = {0};
        add_profile(&s, (const double[][2]){{-1, 0.05 * sign}, {0, 0}, {1, 0.05 * sign}}, 3);
        po_compound *wall = wall_of(&s, 0.3, (po_mesh_options){0});
        for (int i = 0; i < 300; ++i) {
            const po_shape *probe = probes[i % PROBES];
            po_pose pose = turned_at(uniform(&seed, -0.1, 0.1), uniform(&seed, -0.5, 0.5), 0, 0.4, &seed);
            press(ground, &ORIGIN, probe, &pose, uniform(&seed, 0.03, 0.06));
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probe, &pose, &pair));
            assert_int_equal(pair.contact_count, 1);
            const po_contact contact = *pair.contacts;
            for (int is_clear = 0; is_clear < 2; ++is_clear) {
                for (int k = 0; k < 3; ++k)
                    pose.position[k] += (is_clear ? 2e-9 : contact.depth - 1e-9) * contact.normal[k];
                assert_ok(po_compound_collide_shape(wall, &ORIGIN, probe, &pose, &pair));
                assert_int_equal(pair.contact_count, !is_clear);
            }
        }
        po_compound_destroy(wall);
    }
    po_compound_pair_release(&pair);
}

static void a_corner_is_two_half_spaces(void **state)
{
    (void)state;
    uint64_t seed = 7;
    po_compound_pair pair = {0};
    for (int degrees = 35; degrees < 130; degrees += 11) {
        const double angle = degrees * PI / 180;
        po_pose sides[2] = {ORIGIN};
        assert_ok(
            po_pose_from_normal(ORIGIN.position, (const double[]){-sin(angle), 0, cos(angle)}, &sides[1]));
        soup s = {0};
        add_profile(&s, (const double[][2]){{-2, 0}, {0, 0}, {2 * cos(angle), 2 * sin(angle)}}, 3);
        po_compound *wall = wall_of(&s, 0.2, (po_mesh_options){0});
        for (int i = 0; i < 30; ++i) {
            const po_shape *probe = probes[i % PROBES];
            po_pose pose = i == CUBE ? (po_pose){{0}, {1, 0, 0, 0}, 0.4} : turned_at(0, 0, 0, 0.4, &seed);
            press(ground, &sides[0], probe, &pose, 0.02);
            pose.position[0] -= (contact_of(ground, &sides[1], probe, &pose).depth - 0.03) / sin(angle);
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probe, &pose, &pair));
            assert_int_equal(pair.contact_count, 2);
            for (size_t k = 0; k < 2; ++k) {
                const po_contact wanted =
                    contact_of(ground, &sides[po_compound_pair_parts(&pair, k).a / 2], probe, &pose);
                assert_same_contact(&pair.contacts[k], &wanted, 1e-10);
                assert_near(po_compound_pair_group_volume(&pair, k), wanted.volume, 1e-14);
            }
        }
        po_compound_destroy(wall);
    }
    po_compound_pair_release(&pair);
}

/* Four cubes, each with all its faces. Those at which they touch must add nothing to the overlap. */
static void blocks_that_share_edges_are_counted_once(void **state)
{
    (void)state;
    po_shape *box;
    assert_ok(po_shape_box(2, 2, 1, &box));
    po_compound_pair pair = {0};
    uint64_t seed = 11;
    for (int is_filled = 0; is_filled < 2; ++is_filled) {
        soup s = {0};
        add_voxels(&s, 2, 0xf, true);
        po_compound *wall = wall_of(&s, is_filled ? 0.75 : 0.25, (po_mesh_options){0});
        for (int i = 0; i < 300; ++i) {
            const po_pose at = {{1, 1, 0.5}, {1}, 1};
            po_pose pose = turned_at(uniform(&seed, 0.6, 1.4), uniform(&seed, 0.6, 1.4), 2, 0.5, &seed);
            press(box, &at, probes[i % PROBES], &pose, uniform(&seed, 0.001, 0.1));
            const po_contact contact = contact_of(box, &at, probes[i % PROBES], &pose);
            totals wanted = {0};
            add_contact(&wanted, &contact, pose.position, 1);
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[i % PROBES], &pose, &pair));
            const totals got = totals_of(&pair, pose.position);
            assert_same_totals(&got, &wanted, 0.5, 1e-11);
        }
        po_compound_destroy(wall);
    }
    po_compound_pair_release(&pair);
    po_shape_destroy(box);
}

/* The reference is the same slab as a box, in a compound's own collisions. */
static void a_concave_grain_has_its_patches(void **state)
{
    (void)state;
    soup s = {0};
    add_voxels(&s, 3, 0x16f, false); /* A U, and one more cube. */
    const po_mesh mesh = soup_mesh(&s);
    po_compound *grain;
    po_shape *box;
    assert_ok(po_compound_from_solid(&mesh, 0, NULL, &grain));
    assert_ok(po_shape_box(2, 2, 1, &box));
    soup_release(&s);
    s = (soup){0};
    add_floor(&s, 3, 0.2);
    po_compound *wall = wall_of(&s, 1, (po_mesh_options){0});
    po_compound_pair pair = {0}, reference = {0};
    uint64_t seed = 8;
    for (int i = 0; i < 6000; ++i) {
        po_pose pose = turned_at(uniform(&seed, -1.2, 1.2), uniform(&seed, -1.2, 1.2),
                                 uniform(&seed, -0.2, 0.4), 0.125, &seed);
        if (i % 8 == 0)
            pose = (po_pose){{0.25, 0, -0.125 * (i / 8 % 4)}, {1, i / 32 % 3 - 1, 0, 0}, 0.125};
        assert_ok(po_compound_collide(grain, &pose, wall, &ORIGIN, &pair));
        assert_ok(po_compound_collide_shape(grain, &pose, box, &(po_pose){{0, 0, -0.5}, {1, 0, 0, 0}, 1},
                                            &reference));
        const totals got = totals_of(&pair, pose.position), wanted = totals_of(&reference, pose.position);
        assert_same_totals(&got, &wanted, 0.5, 1e-11);
        assert_int_equal(pair.contact_count, reference.contact_count);
        assert_near(po_compound_pair_group_volume(&pair, 0), wanted.volume, 1e-12);
        assert_near(po_compound_pair_group_volume(&reference, 0), wanted.volume, 1e-12);
    }
    po_compound_pair_release(&pair);
    po_compound_pair_release(&reference);
    po_compound_destroy(wall);
    po_compound_destroy(grain);
    po_shape_destroy(box);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_mesh_is_a_half_space_however_it_is_cut),
        cmocka_unit_test(a_drum_gives_the_volume_outside_it),
        cmocka_unit_test(a_bumpy_shell_agrees_with_its_tetrahedra),
        cmocka_unit_test(the_depth_just_clears_a_crease),
        cmocka_unit_test(a_face_that_is_seen_edge_on_has_its_area),
        cmocka_unit_test(a_corner_is_two_half_spaces),
        cmocka_unit_test(blocks_that_share_edges_are_counted_once),
        cmocka_unit_test(a_concave_grain_has_its_patches),
    };
    return cmocka_run_group_tests(tests, make_shapes, destroy_shapes);
}
