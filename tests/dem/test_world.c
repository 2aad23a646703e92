/* Friction, free rotation and the neighbour list. */
#include <string.h>

#include "checks.h"
#include "dem/grains.h"
#include "dem/world.h"

#define FRICTION_ANGLE (20 * DEGREE)

static world empty_world(contact_law_kind kind)
{
    world made = {.law = {kind, 1e8, 0.25, 0.01, contact_law_damping_ratio(0.5)},
                  .neighbours.skin = 0.02,
                  .batch_size = 7};
    assert_int_equal(po_backend_create_cpu(NULL, &made.bodies.backend), PO_OK);
    return made;
}

static void advance_by(world *scene, double duration)
{
    for (const double end = scene->time + duration; scene->time < end;)
        world_advance(scene);
}

/* An H that stands on its two ends, and so has two contacts with a floor. */
static uint32_t add_girder(bodies *all)
{
    po_shape *end, *web;
    assert_int_equal(po_shape_box(0.05, 0.1, 0.05, &end), PO_OK);
    assert_int_equal(po_shape_box(0.1, 0.1, 0.02, &web), PO_OK);
    const po_pose left = {{-0.075, 0, 0}, {1, 0, 0, 0}, 1}, right = {{0.075, 0, 0}, {1, 0, 0, 0}, 1};
    const uint32_t girder =
        bodies_add_compound_form(all, (po_part[]){{end, &left}, {web, NULL}, {end, &right}}, 3);
    po_shape_destroy(end);
    po_shape_destroy(web);
    return girder;
}

/* The variants are a block and a girder under each law. Gravity leans slowly, in place of the floor. */
static world block_on_slope(int variant, double slope)
{
    world scene = empty_world(variant % 2 ? CONTACT_LAW_PAPER : CONTACT_LAW_ENERGY);
    const uint32_t block =
        variant < 2 ? bodies_add_box_form(&scene.bodies, (vec3){0.2, 0.1, 0.05}) : add_girder(&scene.bodies);
    const po_pose pose = bodies_upright(&scene.bodies, block, (vec3){0, 0, 0.025});
    bodies_add(&scene.bodies, block, &pose, 2000, tan(FRICTION_ANGLE));
    bodies_add_wall(&scene.bodies, (vec3){0, 0, 0}, (vec3){0, 0, 1}, 1);
    scene.step = 0.15 * world_critical_step(&scene);
    world_compute_forces(&scene, 0);
    for (int i = 0; i <= 100; ++i) {
        scene.gravity = (vec3){9.81 * sin(slope * i / 100), 0, -9.81 * cos(slope * i / 100)};
        advance_by(&scene, i % 100 ? 5e-4 : 0.02);
    }
    return scene;
}

static void a_block_holds_just_under_the_friction_angle(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4; ++variant) {
        world scene = block_on_slope(variant, FRICTION_ANGLE - 0.1 * DEGREE);
        const double start = scene.bodies.poses[0].position[0];
        advance_by(&scene, 0.2);
        assert_near(scene.bodies.poses[0].position[0], start, 1e-10);
        assert_near(start, 0, 1e-5);
        assert_int_equal(scene.tally.contacts, variant < 2 ? 1 : 2);
        world_release(&scene);
    }
}

static void a_block_slides_just_over_it_as_coulomb_says(void **state)
{
    (void)state;
    const double slope = FRICTION_ANGLE + 0.1 * DEGREE;
    const double expected = 9.81 * (sin(slope) - tan(FRICTION_ANGLE) * cos(slope));
    for (int variant = 0; variant < 4; ++variant) {
        world scene = block_on_slope(variant, slope);
        const double speed = scene.bodies.items[0].velocity.x, start = scene.time;
        advance_by(&scene, 0.2);
        assert_near((scene.bodies.items[0].velocity.x - speed) / (scene.time - start), expected,
                    1e-4 * expected);
        world_release(&scene);
    }
}

/* The axis of a free, symmetric top circles its angular momentum L at the rate L / I, with I across the axis.
 */
static void a_free_top_precesses_at_the_known_rate(void **state)
{
    (void)state;
    world scene = empty_world(CONTACT_LAW_ENERGY);
    const uint32_t top = bodies_add_box_form(&scene.bodies, (vec3){1, 2, 2});
    const po_pose pose = bodies_upright(&scene.bodies, top, (vec3){0, 0, 0});
    bodies_add(&scene.bodies, top, &pose, 1, 0);
    const double across = 4 * (1 + 4) / 12.0;
    scene.bodies.items[0].momentum = times(across * PI / sqrt(2), (vec3){1, 0, 1});
    scene.step = 1e-3;
    for (int i = 0; i < 1000; ++i) /* Half a circle takes x to z. */
        world_advance(&scene);
    const vec3 axis = turn(scene.bodies.poses[0].rotation, turn_back(pose.rotation, (vec3){1, 0, 0}));
    assert_near(length(sub(axis, (vec3){0, 0, 1})), 0, 1e-5);
    world_release(&scene);
}

static world crowd(double skin, bool with_compound)
{
    world scene = empty_world(CONTACT_LAW_ENERGY);
    uint64_t seed = 5;
    grains_add_rocks(&scene.bodies, &seed);
    if (with_compound) /* It need not be used, for every pair to go the way of compounds. */
        add_girder(&scene.bodies);
    for (uint32_t i = 0; i < 36; ++i) {
        const uint32_t place[3] = {i % 3, i / 3 % 3, i / 9};
        po_pose pose = grains_random_pose(&scene.bodies.forms[i % ROCK_FORMS],
                                          0.05 + 0.01 * random_signed(&seed), &seed);
        for (int axis = 0; axis < 3; ++axis)
            pose.position[axis] = 0.06 + 0.12 * place[axis];
        bodies_add(&scene.bodies, i % ROCK_FORMS, &pose, 2000, 0.5);
        scene.bodies.items[i].momentum = times(0.02, random_vector(&seed));
    }
    grains_add_box(&scene.bodies, (vec3){0.36, 0.36, 0}, false, 0.5);
    scene.gravity.z = -9.81;
    scene.neighbours.skin = skin;
    scene.step = 0.3 * world_critical_step(&scene);
    world_compute_forces(&scene, 0);
    advance_by(&scene, 0.12);
    return scene;
}

/* A missed pair, or a history lost in a rebuild, would send the two runs different ways. */
static void rebuilding_the_list_changes_nothing(void **state)
{
    (void)state;
    world never = crowd(10, false);
    assert_true(never.neighbours.builds == 1 && never.tally.contacts > 20);
    for (int with_compound = 0; with_compound < 2; ++with_compound) {
        world often = crowd(0.002, with_compound);
        assert_true(often.neighbours.builds > 50);
        assert_int_equal(often.collisions, never.collisions);
        for (size_t i = 0; i < often.bodies.count; ++i) {
            const vec3 place = vec_from(often.bodies.poses[i].position);
            assert_near(length(sub(place, vec_from(never.bodies.poses[i].position))), 0, 1e-9);
        }
        world_release(&often);
    }
    world_release(&never);
}

static void caches_survive_a_rebuild(void **state)
{
    (void)state;
    world scene = crowd(0.002, false);
    const pair_list *list = &scene.neighbours.now;
    for (size_t i = 0; i < list->count; ++i)
        memcpy(&list->caches[i], &list->pairs[i], sizeof(po_pair));
    const size_t before = list->count;
    scene.neighbours.skin = 0.1;
    scene.neighbours.body_count = 0;
    neighbours_update(&scene.neighbours, &scene.bodies);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; ++i)
        kept += memcmp(&list->caches[i], &list->pairs[i], sizeof(po_pair)) == 0;
    assert_true(list->count > before);
    assert_int_equal(kept, before);
    world_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_block_holds_just_under_the_friction_angle),
                                       cmocka_unit_test(a_block_slides_just_over_it_as_coulomb_says),
                                       cmocka_unit_test(a_free_top_precesses_at_the_known_rate),
                                       cmocka_unit_test(rebuilding_the_list_changes_nothing),
                                       cmocka_unit_test(caches_survive_a_rebuild)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
