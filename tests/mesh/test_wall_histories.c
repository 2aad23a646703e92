/* Walls over many steps: in single calls, batches and scenes. */
#include "probes.h"

/* Over a ridge, along a flat and through a gentle valley. Each segment has two triangles. */
static void a_sliding_ball_keeps_its_friction_and_names_its_triangle(void **state)
{
    (void)state;
    soup s = {0};
    add_profile(&s, (const double[][2]){{-2, -0.2}, {-1, 0}, {0, 0}, {1, 0}, {2, 0.2}}, 5);
    po_compound *wall = wall_of(&s, 0.2, (po_mesh_options){0});
    po_compound_pair pair = {0};
    for (int i = 0; i <= 3000; ++i) {
        const double x = i / 1000.0 - 1.5, along = x - floor(x);
        const po_pose pose = {{x, 0, 0.04 + 0.2 * (fmin(x + 1, 0) + fmax(x - 1, 0))}, {1, 0, i, 0}, 0.1};
        assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[BALL], &pose, &pair));
        assert_int_equal(pair.contact_count, 1);
        assert_int_equal(pair.previous[0], i ? 0 : PO_NO_CONTACT);
        if (fabs(along - 0.5) > 0.02 && fabs(along - 0.5) < 0.48)
            assert_int_equal(po_compound_pair_parts(&pair, 0).a, 2 * (int)floor(x + 2) + (along < 0.5));
    }
    po_compound_pair_release(&pair);
    po_compound_destroy(wall);
}

/* Small probes creep through voxels that have lost some triangles, and so have cramped layers with gaps. */
static void the_past_does_not_change_a_contact(void **state)
{
    (void)state;
    uint64_t seed = 14;
    po_compound_pair pair = {0};
    for (int round = 0; round < 24; ++round) {
        soup s = {0};
        add_voxels(&s, 2, 1 | splitmix(&seed) % 256, false);
        for (int k = 0; k < 2; ++k) {
            --s.count;
            memmove(s.corners[splitmix(&seed) % s.count], s.corners[s.count], sizeof *s.corners);
        }
        po_compound *wall = wall_of(&s, uniform(&seed, 0.4, 2), (po_mesh_options){0});
        po_pose pose = turned_at(-0.1, uniform(&seed, 0.4, 0.6), uniform(&seed, 0.4, 0.6), 0.1, &seed);
        for (int step = 0; step < 150; ++step) {
            pose.position[0] += 0.008;
            po_compound_pair fresh = {0};
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[round % PROBES], &pose, &pair));
            assert_ok(po_compound_collide_shape(wall, &ORIGIN, probes[round % PROBES], &pose, &fresh));
            const totals got = totals_of(&pair, pose.position), wanted = totals_of(&fresh, pose.position);
            assert_same_totals(&got, &wanted, 0.1, 1e-11);
            assert_int_equal(pair.contact_count, fresh.contact_count);
            po_compound_pair_release(&fresh);
        }
        po_compound_destroy(wall);
    }
    po_compound_pair_release(&pair);
}

enum { WALL, FLOOR, CHANGELING, FORMS = 3 + PROBES, BODIES = 12 };

static void make_forms(po_compound *forms[FORMS])
{
    soup s = {0};
    add_profile(&s, (const double[][2]){{-2, 0.2}, {-1, 0}, {0, 0}, {0, 1}}, 4);
    forms[WALL] = wall_of(&s, 0.3, (po_mesh_options){0});
    assert_ok(po_compound_create(&(po_part){ground, NULL}, 1, NULL, &forms[FLOOR]));
    assert_ok(po_compound_create(
        (const po_part[]){{probes[CUBE], NULL}, {probes[CUBE], &(po_pose){{1, 0.5, 0}, {1}, 1}}}, 2, NULL,
        &forms[CHANGELING]));
    for (int i = 0; i < PROBES; ++i)
        assert_ok(po_compound_create(&(po_part){probes[i], NULL}, 1, NULL, &forms[3 + i]));
}

/* Grains fly through a corner that moves, and one takes turns at being a wall and a concave grain. */
static void a_scene_and_a_batch_give_what_single_calls_give(void **state)
{
    (void)state;
    po_compound *forms[FORMS];
    make_forms(forms);
    po_scene *scene;
    po_backend *backend;
    uint32_t index, pieces[FORMS][2], shapes[BODIES];
    assert_ok(po_scene_create(NULL, &scene));
    assert_ok(po_backend_create_cpu(NULL, &backend));
    for (size_t i = 0; i < FORMS; ++i) {
        assert_ok(po_scene_add_compound(scene, forms[i], &index));
        assert_ok(po_backend_add_compound(backend, forms[i], pieces[i], 2));
    }
    po_compound_pair pair = {0};
    po_workspace workspace = {0};
    for (int step = 0; step < 300; ++step) {
        po_pose poses[BODIES] = {{{0.001 * step, 0, 0}, {1, 0, 0, 0.001 * step}, 1.5},
                                 {{0, 0, -0.2}, {1}, 1}};
        for (int i = 0; i < BODIES; ++i) {
            shapes[i] = i < CHANGELING    ? (uint32_t)i
                        : i == CHANGELING ? (uint32_t)(step / 40 % 2 * 2)
                                          : (uint32_t)(2 + i % 4);
            if (i >= CHANGELING)
                poses[i] =
                    (po_pose){{sin(0.01 * step + i) - 0.8, 0.1 * i - 0.5, 0.6 * sin(0.02 * step + 3 * i)},
                              {1, 0.01 * step, i, 0},
                              0.2};
        }
        const po_contact_list *list;
        assert_ok(
            po_scene_collide(scene, &(po_bodies){sizeof(po_bodies), BODIES, shapes, .poses = poses}, &list));
        for (uint32_t i = 1; i < BODIES; ++i) {
            totals got = {0};
            for (size_t k = 0; k < list->count; ++k) {
                assert_true(!list->group_volumes || list->group_volumes[k] >= list->contacts[k].volume);
                if (list->pairs[k].a == WALL && list->pairs[k].b == i)
                    add_contact(&got, &list->contacts[k], poses[i].position, 1);
            }
            assert_int_equal(po_compound_collide(forms[WALL], poses, forms[shapes[i]], &poses[i], &pair),
                             shapes[i] <= FLOOR ? PO_ERROR_WALL : PO_OK);
            const totals wanted = totals_of(&pair, poses[i].position);
            assert_same_totals(&got, &wanted, 0.2, 1e-12);
            const po_compound_body bodies[] = {{forms[WALL], NULL}, {forms[shapes[i]], pieces[shapes[i]]}};
            const po_compound_batch batch = {
                sizeof batch,    0, 2, bodies, (const po_pose[]){poses[0], poses[i]}, 1, &(po_pair){0, 1},
                .results = &pair};
            po_backend_collide_compounds(backend, &batch, &workspace);
            got = totals_of(&pair, poses[i].position);
            assert_same_totals(&got, &wanted, 0.2, 1e-12);
            assert_ok(
                po_compound_collide(forms[CHANGELING], poses, forms[3], poses, &pair)); /* The other kind. */
        }
    }
    po_compound_pair_release(&pair);
    po_workspace_release(&workspace);
    po_backend_destroy(backend);
    po_scene_destroy(scene);
    for (size_t i = 0; i < FORMS; ++i)
        po_compound_destroy(forms[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sliding_ball_keeps_its_friction_and_names_its_triangle),
        cmocka_unit_test(the_past_does_not_change_a_contact),
        cmocka_unit_test(a_scene_and_a_batch_give_what_single_calls_give),
    };
    return cmocka_run_group_tests(tests, make_shapes, destroy_shapes);
}
