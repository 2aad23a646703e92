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

/* Gravity leans, in place of the floor. The block first takes up its weight on the level. */
static world block_on_slope(contact_law_kind kind, double slope)
{
    world scene = empty_world(kind);
    const uint32_t block = bodies_add_box_form(&scene.bodies, (vec3){0.2, 0.1, 0.05});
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
    for (contact_law_kind kind = CONTACT_LAW_ENERGY; kind <= CONTACT_LAW_PAPER; ++kind) {
        world scene = block_on_slope(kind, FRICTION_ANGLE - 0.1 * DEGREE);
        const double start = scene.bodies.poses[0].position[0];
        advance_by(&scene, 0.2);
        assert_within(scene.bodies.poses[0].position[0], start, 1e-10);
        assert_within(start, 0, 1e-5);
        world_release(&scene);
    }
}

static void a_block_slides_just_over_it_as_coulomb_says(void **state)
{
    (void)state;
    const double slope = FRICTION_ANGLE + 0.1 * DEGREE;
    const double expected = 9.81 * (sin(slope) - tan(FRICTION_ANGLE) * cos(slope));
    for (contact_law_kind kind = CONTACT_LAW_ENERGY; kind <= CONTACT_LAW_PAPER; ++kind) {
        world scene = block_on_slope(kind, slope);
        const double speed = scene.bodies.items[0].velocity.x, start = scene.time;
        advance_by(&scene, 0.2);
        assert_within((scene.bodies.items[0].velocity.x - speed) / (scene.time - start), expected,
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
    assert_within(length(sub(axis, (vec3){0, 0, 1})), 0, 1e-5);
    world_release(&scene);
}

static world crowd(double skin)
{
    world scene = empty_world(CONTACT_LAW_ENERGY);
    uint64_t seed = 5;
    grains_add_rocks(&scene.bodies, &seed);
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
    world often = crowd(0.002), never = crowd(10);
    assert_true(often.neighbours.builds > 50 && never.neighbours.builds == 1 && never.tally.contacts > 20);
    assert_int_equal(often.collisions, never.collisions);
    for (size_t i = 0; i < often.bodies.count; ++i)
        assert_within(
            length(sub(vec_from(often.bodies.poses[i].position), vec_from(never.bodies.poses[i].position))),
            0, 1e-9);
    world_release(&often);
    world_release(&never);
}

static void caches_survive_a_rebuild(void **state)
{
    (void)state;
    world scene = crowd(0.002);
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
