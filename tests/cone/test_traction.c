/* Loads on a unit cube, which can be integrated by hand, and the soil's formula. */
#include "checks.h"
#include "cone/traction.h"

static const surface_law smooth = {.soil = {1, 2, 3, 5}};

/* The cube's centre is at the origin, and the soil is below z = level. */
static load load_on_cube(const surface_law *law, double level, vec3 velocity, vec3 spin)
{
    po_shape *cube, *ground;
    assert_int_equal(po_shape_box(1, 1, 1, &cube), PO_OK);
    assert_int_equal(po_shape_half_space(&ground), PO_OK);
    const po_pose centred = {.rotation = {1, 0, 0, 0}, .scale = 1},
                  surface = {{0, 0, level}, {1, 0, 0, 0}, 1};
    po_overlap wetted = {0};
    assert_int_equal(po_intersect(cube, &centred, ground, &surface, &wetted), PO_OK);
    const load total =
        traction_integrate(law, &(motion){.velocity = velocity, .spin = spin, .axis = {0, 0, 1}}, &wetted);
    po_overlap_release(&wetted);
    po_shape_destroy(cube);
    po_shape_destroy(ground);
    return total;
}

static void a_body_that_backs_out_takes_no_load(void **state)
{
    (void)state;
    const load total = load_on_cube(&smooth, 0.2, (vec3){0, 0, 1}, (vec3){0, 0, 0});
    assert_true(total.area == 0 && length(total.force) == 0 && length(total.torque) == 0);
}

static void only_wetted_faces_that_advance_are_loaded(void **state)
{
    (void)state;
    const load total = load_on_cube(&smooth, 0, (vec3){1, 0, -2}, (vec3){0, 0, 0});
    assert_near(total.area, 1.5, 1e-14);
    assert_near(total.force.x, -0.5 * (2 + 3 + 5), 1e-13);
    assert_near(total.force.z, 2 * 4 + 3 * 2 + 5, 1e-13);
    assert_near(total.torque.y, 0.25 * 5, 1e-13);
}

/* At unit spin, the half of each side that advances takes the pressure 2 s^2 + 3 s + 5 at s from its middle.
 */
static void the_soil_separates_part_way_across_a_spinning_face(void **state)
{
    (void)state;
    const load total = load_on_cube(&smooth, 9, (vec3){0, 0, 0}, (vec3){0, 1, 0});
    assert_near(total.area, 2, 1e-14);
    assert_near(length(total.force), 0, 1e-13);
    assert_near(total.torque.y, -4 * (2.0 / 64 + 3.0 / 24 + 5.0 / 8), 1e-13);
}

/* The face at +x advances at unit speed, and slides along y and, as a generator does, along z. */
static void meridional_friction_ignores_sliding_across_the_generators(void **state)
{
    (void)state;
    surface_law rough = {smooth.soil, 0.5, SLIDING_COULOMB};
    const vec3 velocity = {1, 0, 2}, still = {0, 0, 0};
    assert_near(load_on_cube(&rough, 0, velocity, still).force.z, -0.5 * 5, 1e-13);
    assert_near(load_on_cube(&rough, 0, (vec3){1, 1, 0}, still).force.x, -5 - 0.5 * 5, 1e-13);
    rough.sliding = SLIDING_MERIDIONAL;
    assert_near(load_on_cube(&rough, 0, velocity, still).force.z, -0.5 * 5, 1e-13);
    assert_near(load_on_cube(&rough, 0, (vec3){1, 1, 0}, still).force.x, -5, 1e-13);
}

/* With a constant yield stress, the stress is rho U^2 (3/2 - e - e^4 / 2) - 2 Y ln e. */
static void the_cavity_formula_holds_at_its_singular_slopes(void **state)
{
    (void)state;
    soil_properties properties = {.sound_speed = 300, .shock_slope = 1, .yield_stress = 5e5};
    const double expected = 2000 / 0.875 * 1e4 * (1.5 - 0.5 - 0.03125) + 1e6 * log(2);
    assert_near(soil_cavity_stress(&properties, 2000, 100), expected, 1e-8 * expected);
    double stresses[3];
    for (int i = 0; i < 3; ++i) {
        properties.yield_slope = 0.749 + 0.001 * i;
        stresses[i] = soil_cavity_stress(&properties, 2000, 100);
    }
    assert_near(stresses[1], (stresses[0] + stresses[2]) / 2, 1e-6 * stresses[1]);
}

static void the_fit_leaves_a_residual_orthogonal_to_quadratics(void **state)
{
    (void)state;
    const soil_properties papers = {516.4, 0.5, 5e5, 1};
    const soil fit = soil_fit(&papers, 2000, 30, 100);
    for (int power = 0; power < 3; ++power) {
        double residual = 0, whole = 0;
        for (int i = 0; i < 700; ++i) {
            const double speed = 30.05 + 0.1 * i, stress = soil_cavity_stress(&papers, 2000, speed);
            residual += pow(speed, power) * (2000 * ((fit.a * speed + fit.b) * speed + fit.c) - stress);
            whole += pow(speed, power) * stress;
        }
        assert_near(residual, 0, 1e-6 * whole);
    }
    assert_near(fit.a, 1.27, 0.01);
    assert_near(fit.b / 150, 0.853, 0.01);
    assert_near(fit.c / (150 * 150), 0.0755, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_that_backs_out_takes_no_load),
        cmocka_unit_test(only_wetted_faces_that_advance_are_loaded),
        cmocka_unit_test(the_soil_separates_part_way_across_a_spinning_face),
        cmocka_unit_test(meridional_friction_ignores_sliding_across_the_generators),
        cmocka_unit_test(the_cavity_formula_holds_at_its_singular_slopes),
        cmocka_unit_test(the_fit_leaves_a_residual_orthogonal_to_quadratics)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
