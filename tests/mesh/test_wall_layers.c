/* Where a wall's layer lies: behind its fronts, and nowhere in free space. */
#include "probes.h"

static void a_sheet_is_a_slab_on_the_side_that_is_asked_for(void **state)
{
    (void)state;
    const po_mesh_options options[] = {{0},
                                       {.side = PO_WALL_IN_FRONT},
                                       {.side = PO_WALL_BOTH_SIDES},
                                       {.side = PO_WALL_AWAY_FROM_POINT, .free_point = {7, 0, -1}},
                                       {.side = PO_WALL_AWAY_FROM_POINT, .free_point = {0, 0, 1e-3}}};
    const double middles[] = {-0.25, 0.25, 0, 0.25, -0.25};
    for (size_t i = 0; i < COUNT_OF(options); ++i) {
        soup s = {0};
        add_floor(&s, 5, 0.2);
        compare_with_box(wall_of(&s, 0.5, options[i]), 0.5, middles[i]);
    }
}

static void a_closed_shell_with_no_room_for_the_layer_is_filled(void **state)
{
    (void)state;
    soup s = {0};
    add_box(&s, (const double[]){-1, -1, -0.25}, (const double[]){1, 1, 0.25});
    compare_with_box(wall_of(&s, 0.75, (po_mesh_options){0}), 0.5, 0);
}

/* The layers of a rib's two sides, and the floor's flaps, are all far wider than the rib. */
static void nothing_comes_out_through_a_thin_rib(void **state)
{
    (void)state;
    soup s = {0};
    add_profile(&s, (const double[][2]){{-1, 0}, {-0.02, 0}, {-0.02, 0.5}, {0.02, 0.5}, {0.02, 0}, {1, 0}},
                6);
    po_compound *wall = wall_of(&s, 0.3, (po_mesh_options){0});
    po_compound_pair pair = {0};
    for (int i = 0; i < 200; ++i) {
        const double x = (i % 2 ? 1 : -1) * (0.031 + 0.03 * floor(i / 20.0));
        const po_pose pose = {{x, 0.3, 0.009 + 0.06 * (i / 2 % 10)}, {1, 0, 0, 0}, 0.02};
        const po_contact wanted = contact_of(ground, &ORIGIN, probes[CUBE], &pose);
        assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[CUBE], &pose, &pair));
        assert_int_equal(pair.contact_count, wanted.volume > 0);
        if (wanted.volume > 0)
            assert_same_contact(pair.contacts, &wanted, 1e-10);
    }
    po_compound_pair_release(&pair);
    po_compound_destroy(wall);
}

/* A tray's side is a thin plate, whose outer face ends at the floor. The floor's layer goes round that rim.
 */
static void nothing_comes_out_past_a_rim(void **state)
{
    (void)state;
    soup s = {0};
    add_profile(&s, (const double[][2]){{-1, 0}, {0, 0}, {0, 1}, {0.05, 1}, {0.05, 0}}, 5);
    po_compound *wall = wall_of(&s, 0.3, (po_mesh_options){0});
    po_compound_pair pair = {0};
    uint64_t seed = 10;
    for (int i = 0; i < 100; ++i) {
        const po_pose pose = {{0.07, uniform(&seed, -0.9, 0.9), uniform(&seed, 0.1, 0.9)}, {1}, 0.02};
        assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[BALL], &pose, &pair));
        assert_int_equal(pair.contact_count, 0);
    }
    po_compound_pair_release(&pair);
    po_compound_destroy(wall);
}

/* Presses probes on a wall that must be the half-space under z = 0 there, between two places along x. */
static void press_on_floor(const po_compound *wall, double left, double right, double deepest)
{
    po_compound_pair pair = {0};
    uint64_t seed = 9;
    for (int i = 0; i < 90; ++i) {
        po_pose pose = turned_at(uniform(&seed, left, right), uniform(&seed, -0.5, 0.5), 0, 0.2, &seed);
        press(ground, &ORIGIN, probes[i % PROBES], &pose, deepest * uniform(&seed, 0.02, 1));
        const po_contact wanted = contact_of(ground, &ORIGIN, probes[i % PROBES], &pose);
        assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[i % PROBES], &pose, &pair));
        assert_int_equal(pair.contact_count, 1);
        assert_same_contact(pair.contacts, &wanted, 1e-10);
        assert_near(po_compound_pair_group_volume(&pair, 0), wanted.volume, 1e-14);
    }
    po_compound_pair_release(&pair);
}

/* Its open ends keep it from being filled. Its two sides are one shell, or two. */
static void a_thin_plate_with_open_ends_is_solid(void **state)
{
    (void)state;
    const double outline[][2] = {{-1, 0}, {1, 0}, {1, -0.05}, {-1, -0.05}, {-1, 0}};
    for (int shells = 1; shells <= 2; ++shells) {
        soup s = {0};
        for (int i = 0; i < 4; i += shells)
            add_profile(&s, outline + i, 2);
        po_compound *wall = wall_of(&s, 0.5, (po_mesh_options){0});
        press_on_floor(wall, -0.5, 0.5, 0.049);
        po_compound_destroy(wall);
    }
}

/* A tube about z that faces its axis or away from it, with open ends. */
static void add_tube(soup *s, double radius, bool faces_in, int steps)
{
    for (int i = 0; i < steps; ++i) {
        double corners[4][3];
        for (int k = 0; k < 4; ++k) {
            const double angle = 2 * PI * ((i + (k == 1 || k == 2)) % steps) / steps;
            memcpy(corners[k],
                   (const double[]){radius * cos(angle), radius * sin(angle), (k < 2) == faces_in ? 1 : -1},
                   sizeof *corners);
        }
        add_quad(s, (const double(*)[3])corners);
    }
}

/* A vessel whose inside and outside are shells with different facets, and a large sheet that looks away from
 * it. Their layers are all thicker than the vessel's side. */
static po_compound *make_silo(double sheet_at)
{
    soup s = {0};
    add_tube(&s, 1, true, 24);
    add_tube(&s, 1.05, false, 17);
    add_quad(
        &s, (const double[4][3]){{sheet_at, -5, -4}, {sheet_at, 4, -4}, {sheet_at, 4, 5}, {sheet_at, -5, 5}});
    return wall_of(&s, 0.3, (po_mesh_options){0});
}

static size_t contacts_at(const po_compound *wall, double x, double y, double z)
{
    po_compound_pair pair = {0};
    assert_ok(
        po_compound_collide_shape(wall, &ORIGIN, probes[BALL], &(po_pose){{x, y, z}, {1}, 1e-3}, &pair));
    const size_t count = pair.contact_count;
    po_compound_pair_release(&pair);
    return count;
}

/* The sheet is clear of the vessel, touches it, or cuts into its side. */
static void no_layer_comes_out_through_another_shell(void **state)
{
    (void)state;
    uint64_t seed = 12;
    for (int form = 0; form < 3; ++form) {
        const double sheet_at = 1.08 - 0.03 * form;
        po_compound *wall = make_silo(sheet_at);
        for (int i = 0; i < 500; ++i) {
            const double angle = uniform(&seed, -PI, PI), z = uniform(&seed, -0.99, 0.99),
                         away = uniform(&seed, 0, 0.1);
            const double inside = cos(PI / 24) - 1e-3 - away, outside = 1.051 + away;
            assert_int_equal(contacts_at(wall, inside * cos(angle), inside * sin(angle), z), 0);
            assert_int_equal(contacts_at(wall, -outside * fabs(cos(angle)), outside * sin(angle), z), 0);
            assert_true(contacts_at(wall, cos(angle), sin(angle), z) > 0);
            /* Away from the vessel, the sheet is as thick as it was asked to be. */
            assert_int_equal(contacts_at(wall, sheet_at - 0.29, 3.5 * cos(angle), 3.5 * sin(angle)), 1);
        }
        po_compound_destroy(wall);
    }
}

/* The floor is a sheet, or that of a closed room. */
static void a_sunken_post_leaves_the_floor_its_thickness(void **state)
{
    (void)state;
    for (int is_closed = 0; is_closed < 2; ++is_closed) {
        soup s = {0};
        if (is_closed) {
            add_box(&s, (const double[]){-1, -1, 0}, (const double[]){1, 1, 1});
            turn_over(&s, 0, 1);
        } else {
            add_floor(&s, 1, 0);
        }
        add_box(&s, (const double[]){-0.5, -0.6, -0.01}, (const double[]){0, 0.6, 0.5});
        add_box(&s, (const double[]){-0.8, -0.9, -0.5}, (const double[]){-0.7, 0.9, 0.5});
        po_compound *wall = wall_of(&s, 0.3, (po_mesh_options){0});
        press_on_floor(wall, 0.2, 0.6, 0.09);
        po_compound_destroy(wall);
    }
}

/* The faces of the box and of its cavity are far closer than the layer is thick. */
static void a_thin_hollow_solid_is_filled_but_for_its_cavity(void **state)
{
    (void)state;
    soup s = {0};
    add_box(&s, (const double[]){-1, -1, 0}, (const double[]){1, 1, 1});
    turn_over(&s, 0, 1);
    add_box(&s, (const double[]){-1.1, -1.2, -0.05}, (const double[]){1.3, 1.05, 1.02});
    po_compound *wall = wall_of(&s, 0.5, (po_mesh_options){0});
    assert_int_equal(po_compound_wall_surface(wall)->triangle_count, 24);
    assert_int_equal(contacts_at(wall, 0.1, 0.2, 0.5), 0);
    press_on_floor(wall, -0.5, 0.5, 0.049);
    po_compound_destroy(wall);
}

/* Probes the wall near the line x = 1, y = 0, and uses it up. */
static void assert_area_is_gradient(po_compound *wall)
{
    po_compound_pair pair = {0};
    uint64_t seed = 13;
    for (int i = 0; i < 300; ++i) {
        const double step = 1e-7;
        po_pose pose = turned_at(uniform(&seed, 0.8, 1.2), uniform(&seed, -0.2, 0.2),
                                 uniform(&seed, -1.1, 1.1), uniform(&seed, 0.02, 0.3), &seed);
        const int axis = i / PROBES % 3;
        totals at[3];
        for (int k = 0; k < 3; ++k) {
            pose.position[axis] += step;
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[i % PROBES], &pose, &pair));
            at[k] = totals_of(&pair, pose.position);
        }
        assert_near((at[0].volume - at[2].volume) / (2 * step), at[1].area[axis], 1e-7);
    }
    po_compound_pair_release(&pair);
    po_compound_destroy(wall);
}

/* The wall is a set of points, so this holds even where the backs of a plate do not quite meet. */
static void the_area_is_the_gradient_of_the_volume_deep_in_a_plate(void **state)
{
    (void)state;
    assert_area_is_gradient(make_silo(1.06));
    soup s = {0};
    add_profile(&s, (const double[][2]){{0.3, -1}, {0.95, -0.5}, {1, 1}, {1.05, 1}, {1.03, 0.2}, {1.1, -1}},
                6);
    assert_area_is_gradient(wall_of(&s, 0.3, (po_mesh_options){0}));
}

/* A post on a quarter of a slab, folded along its sides. Its creases bend at a saddle, where their flaps
 * meet. */
static void flaps_take_nothing_out_of_a_solid(void **state)
{
    (void)state;
    uint64_t seed = 18;
    for (int round = 0; round < 60; ++round) {
        const double thickness = round % 2 ? 2 : 0.1, reach = 0.15 * thickness;
        const double shear[2] = {uniform(&seed, -1, 1), uniform(&seed, -1, 1)};
        soup s = {0};
        add_voxels(&s, 2, 0x1f, false);
        for (size_t i = 0; i < 3 * s.count; ++i) {
            double *p = s.corners[i / 3][i % 3];
            p[2] += shear[0] * fabs(p[0] - 1) + shear[1] * fabs(p[1] - 1);
        }
        po_compound *wall = wall_of(&s, thickness, (po_mesh_options){0});
        for (int i = 0; i < 300; ++i) {
            const double x = uniform(&seed, -reach, reach), y = uniform(&seed, -reach, reach),
                         z = 1 + uniform(&seed, -reach, reach);
            if (z < 1 || (x < 0 && y < 0))
                assert_true(contacts_at(wall, 1 + x, 1 + y, z + shear[0] * fabs(x) + shear[1] * fabs(y)) > 0);
        }
        po_compound_destroy(wall);
    }
}

/* In a room of four cubes, faces that look both ways along x meet at (1, 1, 1). Bent, they leave its back no
 * room. */
static void a_vertex_with_no_room_thins_the_layer_only_there(void **state)
{
    (void)state;
    uint64_t seed = 19;
    for (int round = 0; round < 8; ++round) {
        const double bend = uniform(&seed, -0.2, 0.2);
        soup s = {0};
        add_voxels(&s, 2, 0x1b, false);
        turn_over(&s, 0, 1);
        for (size_t i = 0; i < 3 * s.count; ++i)
            s.corners[i / 3][i % 3][0] += bend * fabs(s.corners[i / 3][i % 3][1] - 1);
        po_compound *wall = wall_of(&s, 0.03, (po_mesh_options){0});
        for (int i = 0; i < 50; ++i) {
            const double x = uniform(&seed, 1.2, 1.9), y = uniform(&seed, 0.1, 0.8);
            assert_int_equal(contacts_at(wall, x + bend * (1 - y), y, 1.025), 1);
        }
        po_compound_destroy(wall);
    }
}

/* A gap in the wall's surface would put all that is straight under it into the wall. */
static void crumpled_sheets_leave_the_space_under_them_free(void **state)
{
    (void)state;
    uint64_t seed = 17;
    for (uint64_t round = 0; round < 60; ++round) {
        soup s = {0};
        double points[6][3];
        for (int k = 0; k < 18; ++k)
            points[k / 3][k % 3] = uniform(&seed, -1, 1);
        for (int i = 0; i < 4; ++i)
            add_triangle(&s, points[i], points[i + 1 + i % 2], points[i + 2 - i % 2]);
        po_compound *wall = wall_of(&s, uniform(&seed, 0.1, 2), (po_mesh_options){.side = round % 3});
        for (int i = 0; i < 200; ++i)
            assert_int_equal(contacts_at(wall, uniform(&seed, -1, 1), uniform(&seed, -1, 1), -20), 0);
        po_compound_destroy(wall);
    }
}

/* Those above the probe, which a ray passes on its way out, must not crowd out those that hold it. */
/* Between these scraps of abutting blocks a two-sided layer is pinched flat. The normals there all but
 * cancel, so the equations of a mitre are singular to rounding. */
static void a_layer_that_is_pinched_flat_stays_bounded(void **state)
{
    (void)state;
    const char *const digits[] = {
        "000001011", "100110111", "100111101", "000100101", "000101001", "000110100", "001101111",
        "001111011", "100111110", "100200201", "100201101", "100110210", "100210200", "010011021",
        "010021020", "110120121", "110121111", "020121120", "010020120", "101111112", "101112102",
        "001101102", "101202102", "111121122", "111122112", "011021121", "011121111"};
    soup s = {0};
    for (size_t i = 0; i < COUNT_OF(digits); ++i) {
        double corners[3][3];
        for (int k = 0; k < 9; ++k)
            corners[k / 3][k % 3] = digits[i][k] - '0';
        add_triangle(&s, corners[0], corners[1], corners[2]);
    }
    s.corners[2][0][1] = -81 * 0x1p-46;
    add_triangle(&s, (const double[]){1, 0, 1}, (const double[]){2, 0, 1}, (const double[]){-0.5, 3.25, 2.5});
    po_compound *wall = wall_of(&s, 0.0625, (po_mesh_options){.side = PO_WALL_BOTH_SIDES, .crease_angle = 2});
    const po_mesh *surface = po_compound_wall_surface(wall);
    for (size_t i = 0; i < 3 * surface->vertex_count; ++i)
        assert_true(fabs(surface->xyz[i]) < 4);
    po_compound_destroy(wall);
}

static void any_number_of_shells_may_hold_a_grain(void **state)
{
    (void)state;
    enum { SHELLS = 150 };
    soup s = {0};
    for (int i = 0; i < 2 * SHELLS; ++i) {
        const double half = 1 + 0.003 * (i * 7 % (2 * SHELLS)), z = i % 2 ? 0 : 5;
        add_box(&s, (const double[]){-half, -half, z - half}, (const double[]){half, half, z + half});
    }
    po_compound *wall = wall_of(&s, 3, (po_mesh_options){0});
    assert_int_equal(contacts_at(wall, 0.1, 0.2, 0.3), SHELLS);
    assert_int_equal(contacts_at(wall, 0.1, 0.2, -3), 0);
    po_compound_destroy(wall);
}

static void a_wall_has_the_mass_and_the_bounds_of_its_layer(void **state)
{
    (void)state;
    soup s = {0};
    add_box(&s, (const double[]){0, 0, 0}, (const double[]){2, 2, 2});
    po_compound *wall = wall_of(&s, 0.5, (po_mesh_options){.side = PO_WALL_IN_FRONT}), *centred;
    po_mass_properties mass;
    double low[3], high[3];
    assert_ok(po_compound_mass_properties(wall, &mass));
    assert_ok(po_compound_to_principal_frame(wall, &centred, NULL));
    assert_ok(po_compound_bounds(centred, &ORIGIN, low, high));
    assert_near(mass.volume, 27 - 8, 1e-12);
    for (int k = 0; k < 3; ++k) {
        assert_near(mass.centroid[k], 1, 1e-12);
        assert_near(mass.principal_moments[k], (243 - 32) / 6.0, 1e-11);
        assert_near(low[k], -high[k], 1e-11);
    }
    assert_ok(po_compound_bounds(wall, &ORIGIN, low, high));
    assert_near(low[0], -0.5, 1e-11);
    assert_near(high[2], 2.5, 1e-11);
    po_compound_destroy(wall);
    po_compound_destroy(centred);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    const po_mesh triangle = {(const double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (const uint32_t[]){0, 1, 2}, 1};
    const po_mesh line = {(const double[]){0, 0, 0, 1, 0, 0, 2, 0, 0}, 3, triangle.triangles, 1};
    const po_mesh_options options[] = {{sizeof *options, .side = 4},
                                       {sizeof *options, .crease_angle = 30},
                                       {sizeof *options, .free_point = {NAN}},
                                       {sizeof *options, .side = PO_WALL_AWAY_FROM_POINT}};
    po_compound *wall;
    for (size_t i = 0; i < COUNT_OF(options); ++i) {
        assert_int_equal(po_compound_from_surface(&triangle, 1, &options[i], &wall), PO_ERROR_OPTION);
        assert_int_equal(
            po_compound_from_surface(&triangle, (const double[]){0, -1, NAN, INFINITY}[i], NULL, &wall),
            PO_ERROR_OPTION);
    }
    assert_int_equal(po_compound_from_surface(&triangle, 1e-15, NULL, &wall), PO_ERROR_FLAT);
    assert_int_equal(po_compound_from_surface(&line, 1, NULL, &wall), PO_ERROR_FLAT);
    assert_int_equal(po_compound_from_surface(NULL, 1, NULL, &wall), PO_ERROR_NULL);
    assert_null(wall);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_is_a_slab_on_the_side_that_is_asked_for),
        cmocka_unit_test(a_closed_shell_with_no_room_for_the_layer_is_filled),
        cmocka_unit_test(nothing_comes_out_through_a_thin_rib),
        cmocka_unit_test(nothing_comes_out_past_a_rim),
        cmocka_unit_test(a_thin_plate_with_open_ends_is_solid),
        cmocka_unit_test(no_layer_comes_out_through_another_shell),
        cmocka_unit_test(a_sunken_post_leaves_the_floor_its_thickness),
        cmocka_unit_test(a_thin_hollow_solid_is_filled_but_for_its_cavity),
        cmocka_unit_test(the_area_is_the_gradient_of_the_volume_deep_in_a_plate),
        cmocka_unit_test(crumpled_sheets_leave_the_space_under_them_free),
        cmocka_unit_test(flaps_take_nothing_out_of_a_solid),
        cmocka_unit_test(a_vertex_with_no_room_thins_the_layer_only_there),
        cmocka_unit_test(a_layer_that_is_pinched_flat_stays_bounded),
        cmocka_unit_test(any_number_of_shells_may_hold_a_grain),
        cmocka_unit_test(a_wall_has_the_mass_and_the_bounds_of_its_layer),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, make_shapes, destroy_shapes);
}
