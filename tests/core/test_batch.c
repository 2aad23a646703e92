#include <string.h>

#include "crowd.h"

static po_backend *backend_for(const crowd *c, size_t threads)
{
    const po_cpu_options options = {.struct_size = sizeof options, .threads = threads};
    po_backend *backend;
    assert_ok(po_backend_create_cpu(&options, &backend));
    for (uint32_t i = 0, index; i < CROWD_SHAPES; ++i) {
        assert_ok(po_backend_add_shape(backend, c->shapes[i], &index));
        assert_int_equal(index, i);
    }
    return backend;
}

TEST(a_batch_gives_what_single_calls_give_step_after_step)
{
    crowd *c = new_crowd();
    po_backend *backend = backend_for(c, 0);
    for (int step = 0; step < 4; ++step, nudge_crowd(c)) {
        c->batch.caches = step ? c->caches : NULL;
        assert_ok(po_backend_collide(backend, &c->batch));
        for (size_t i = 0; i < CROWD_PAIRS; ++i)
            assert_like_single_call(c, i);
    }
    po_backend_destroy(backend);
    test_free(c);
}

TEST(slices_and_threads_give_the_same_bits)
{
    crowd *whole = new_crowd(), *sliced = new_crowd();
    po_backend *threaded = backend_for(whole, 3), *plain = backend_for(whole, 1);
    for (int step = 0; step < 3; ++step, nudge_crowd(whole), nudge_crowd(sliced)) {
        assert_ok(po_backend_collide(threaded, &whole->batch));
        for (size_t first = 0; first < CROWD_PAIRS; first += 3) {
            po_batch slice = sliced->batch;
            slice.pair_count = 3;
            slice.pairs += first;
            slice.caches += first;
            slice.contacts += first;
            assert_ok(po_backend_collide(plain, &slice));
        }
        assert_memory_equal(whole->contacts, sliced->contacts, sizeof whole->contacts);
        assert_memory_equal(whole->caches, sliced->caches, sizeof whole->caches);
    }
    po_backend_destroy(threaded);
    po_backend_destroy(plain);
    test_free(whole);
    test_free(sliced);
}

/* So many shapes and pairs that the shapes are fetched early: by the caches' bytes, whatever those are. */
TEST(a_back_end_with_very_many_shapes_gives_the_same_bits)
{
    enum { SHAPES = 8192, COPIES = SHAPES / CROWD_PAIRS + 1, PAIRS = COPIES * CROWD_PAIRS };
    static po_pair pairs[PAIRS];
    static po_cache caches[PAIRS];
    static po_contact contacts[PAIRS];
    crowd *c = new_crowd();
    po_backend *few = backend_for(c, 1), *many = backend_for(c, 1);
    const po_shape *spare = box(1, 1, 1);
    for (uint32_t index = 0; index < SHAPES;)
        assert_ok(po_backend_add_shape(many, spare, &index));
    c->shape_of[9] = UINT32_MAX;
    c->pairs[5].b = CROWD_BODIES;
    dice d = dice_for(41, 0);
    for (int step = 0; step < 3; ++step, nudge_crowd(c)) {
        for (size_t i = 0; step == 2 && i < CROWD_PAIRS; ++i)
            for (size_t k = 0; k < sizeof(po_cache) / sizeof(uint64_t); ++k)
                c->caches[i].opaque[k] = draw_bits(&d);
        for (size_t copy = 0; copy < COPIES; ++copy) {
            memcpy(pairs + copy * CROWD_PAIRS, c->pairs, sizeof c->pairs);
            memcpy(caches + copy * CROWD_PAIRS, c->caches, sizeof c->caches);
        }
        po_batch large = c->batch;
        large.pair_count = PAIRS;
        large.pairs = pairs;
        large.caches = caches;
        large.contacts = contacts;
        assert_int_equal(po_backend_collide(few, &c->batch), PO_ERROR_INVALID_PAIRS);
        assert_int_equal(po_backend_collide(many, &large), PO_ERROR_INVALID_PAIRS);
        for (size_t copy = 0; copy < COPIES; ++copy)
            assert_memory_equal(contacts + copy * CROWD_PAIRS, c->contacts, sizeof c->contacts);
    }
    po_backend_destroy(few);
    po_backend_destroy(many);
    test_free(c);
}

TEST(bad_pairs_get_their_reasons_and_the_others_their_contacts)
{
    crowd *c = new_crowd();
    po_backend *backend = backend_for(c, 0);
    assert_ok(po_backend_collide(backend, &c->batch));
    const po_status reasons[] = {PO_ERROR_POSITION, PO_ERROR_ROTATION,    PO_ERROR_SCALE,
                                 PO_ERROR_RANGE,    PO_ERROR_SHAPE_INDEX, PO_ERROR_BODY_INDEX};
    c->poses[1].position[1] = NAN;
    memset(c->poses[3].rotation, 0, sizeof c->poses[3].rotation);
    c->poses[5].scale = -1;
    c->poses[7].scale = 1e100;
    c->shape_of[9] = CROWD_SHAPES;
    c->pairs[5].b = CROWD_BODIES;
    assert_int_equal(po_backend_collide(backend, &c->batch), PO_ERROR_INVALID_PAIRS);
    for (size_t i = 0; i < 6; ++i) {
        const po_contact wanted = {.state = PO_INVALID, .status = reasons[i]};
        assert_memory_equal(&c->contacts[i], &wanted, sizeof wanted);
    }
    for (size_t i = 6; i < CROWD_PAIRS; ++i)
        assert_like_single_call(c, i);
    po_backend_destroy(backend);
    test_free(c);
}

TEST(shifts_move_b_and_the_depth_can_be_skipped)
{
    crowd *c = new_crowd();
    po_backend *backend = backend_for(c, 0);
    static double shifts[CROWD_PAIRS][3];
    po_pose *far = test_malloc(sizeof c->poses);
    for (size_t i = 0; i < CROWD_BODIES; ++i) {
        far[i] = moved(c->poses[i], (vec){i % 2 * 4, 0, 0});
        shifts[i / 2][0] = -4;
    }
    c->batch.poses = far;
    c->batch.shifts = shifts[0];
    assert_ok(po_backend_collide(backend, &c->batch));
    for (size_t i = 0; i < CROWD_PAIRS; ++i)
        assert_like_single_call(c, i);
    c->batch.flags = PO_SKIP_DEPTH;
    assert_ok(po_backend_collide(backend, &c->batch));
    assert_true(c->contacts[0].volume > 0);
    for (size_t i = 0; i < CROWD_PAIRS; ++i)
        assert_near(c->contacts[i].depth, 0, 0);
    po_backend_destroy(backend);
    test_free(far);
    test_free(c);
}

TEST(a_removed_shape_is_refused_until_its_index_comes_back)
{
    crowd *c = new_crowd();
    po_backend *backend = backend_for(c, 0);
    assert_ok(po_backend_remove_shape(backend, 0));
    assert_int_equal(po_backend_remove_shape(backend, 0), PO_ERROR_SHAPE_INDEX);
    assert_int_equal(po_backend_collide(backend, &c->batch), PO_ERROR_INVALID_PAIRS);
    assert_int_equal(c->contacts[0].status, PO_ERROR_SHAPE_INDEX);
    uint32_t index;
    assert_ok(po_backend_add_shape(backend, c->shapes[0], &index));
    assert_int_equal(index, 0);
    assert_ok(po_backend_collide(backend, &c->batch));
    po_backend_destroy(backend);
    test_free(c);
}

TEST(the_instruction_set_can_be_capped_but_not_misspelt)
{
    po_backend *backend;
    assert_ok(po_backend_create_cpu(&(po_cpu_options){sizeof(po_cpu_options), 0, "baseline"}, &backend));
    assert_string_equal(po_backend_name(backend), "baseline");
    po_backend_destroy(backend);
    assert_int_equal(po_backend_create_cpu(&(po_cpu_options){sizeof(po_cpu_options), 0, "sse9"}, &backend),
                     PO_ERROR_ISA);
    assert_null(backend);
}

static void assert_like_single_distance(const crowd *c, size_t i, const po_separation *got)
{
    const po_pair p = c->pairs[i];
    po_separation wanted;
    assert_ok(po_distance(c->shapes[c->shape_of[p.a]], &c->poses[p.a], c->shapes[c->shape_of[p.b]],
                          &c->poses[p.b], NULL, &wanted));
    assert_near(got->distance, wanted.distance, 1e-12);
    assert_near_xyz(got->normal, wanted.normal[0], wanted.normal[1], wanted.normal[2], 1e-9);
}

TEST(distances_are_those_of_single_calls_with_the_same_bits_in_any_slice)
{
    static po_separation of_whole[CROWD_PAIRS], of_slices[CROWD_PAIRS];
    crowd *whole = new_crowd(), *sliced = new_crowd();
    po_backend *threaded = backend_for(whole, 3), *plain = backend_for(whole, 1);
    for (int step = 0; step < 3; ++step, nudge_crowd(whole), nudge_crowd(sliced)) {
        assert_ok(po_backend_distances(threaded, &whole->batch, of_whole, NULL));
        for (size_t first = 0; first < CROWD_PAIRS; first += 3) {
            po_batch slice = sliced->batch;
            slice.pair_count = 3;
            slice.pairs += first;
            slice.caches += first;
            assert_ok(po_backend_distances(plain, &slice, of_slices + first, NULL));
        }
        assert_memory_equal(of_whole, of_slices, sizeof of_whole);
        assert_memory_equal(whole->caches, sliced->caches, sizeof whole->caches);
        for (size_t i = 0; i < CROWD_PAIRS; ++i)
            assert_like_single_distance(whole, i, &of_whole[i]);
    }
    po_backend_destroy(threaded);
    po_backend_destroy(plain);
    test_free(whole);
    test_free(sliced);
}

TEST(distances_follow_shifts_and_name_each_invalid_pair)
{
    po_backend *backend;
    uint32_t shapes[] = {0, 0, 1, 7, 0};
    assert_ok(po_backend_create_cpu(NULL, &backend));
    assert_ok(po_backend_add_shape(backend, octahedron(), &shapes[0]));
    assert_ok(po_backend_add_shape(backend, wall(), &shapes[2]));
    const po_pose poses[] = {at(0, 0, 0), at(-7, 0, 0), at(0, 0, -3), at(0, 0, 0), at(NAN, 0, 0)};
    const po_pair pairs[] = {{0, 1}, {2, 0}, {0, 1}, {0, 3}, {0, 4}, {5, 0}, {2, 2}, {0, 1}};
    const double shifts[8][3] = {{10, 0, 0}, {0, 0, 0.5}, {0, 1e100, 0}, [7] = {INFINITY, 0, 0}};
    const int32_t reasons[8] = {[3] = PO_ERROR_SHAPE_INDEX,
                                PO_ERROR_POSITION,
                                PO_ERROR_BODY_INDEX,
                                PO_ERROR_HALF_SPACE,
                                PO_ERROR_POSITION};
    const po_batch batch = {sizeof batch, 0, 5, shapes, poses, 8, pairs, (const double *)shifts, NULL, NULL};
    po_separation s[8];
    int32_t statuses[8];
    memset(s, 0xff, sizeof s);
    assert_int_equal(po_backend_distances(backend, &batch, s, statuses), PO_ERROR_INVALID_PAIRS);
    assert_memory_equal(statuses, reasons, sizeof reasons);
    assert_near(s[0].distance, 1, 1e-14);
    assert_near_xyz(s[0].point_a, 1, 0, 0, 1e-14);
    assert_near_xyz(s[0].point_b, 2, 0, 0, 1e-14);
    assert_near(s[1].distance, 2.5, 1e-14);
    assert_near_xyz(s[1].point_a, 0, 0, -3, 1e-14);
    assert_near(s[2].distance, 1e100, 1e86);
    for (size_t i = 3; i < 8; ++i)
        assert_memory_equal(&s[i], &(po_separation){0}, sizeof *s);
    assert_int_equal(po_backend_distances(backend, &batch, NULL, statuses), PO_ERROR_NULL);
    assert_int_equal(po_backend_distances(NULL, &batch, s, statuses), PO_ERROR_NULL);
    po_backend_destroy(backend);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_gives_what_single_calls_give_step_after_step),
        cmocka_unit_test(slices_and_threads_give_the_same_bits),
        cmocka_unit_test(a_back_end_with_very_many_shapes_gives_the_same_bits),
        cmocka_unit_test(bad_pairs_get_their_reasons_and_the_others_their_contacts),
        cmocka_unit_test(shifts_move_b_and_the_depth_can_be_skipped),
        cmocka_unit_test(a_removed_shape_is_refused_until_its_index_comes_back),
        cmocka_unit_test(the_instruction_set_can_be_capped_but_not_misspelt),
        cmocka_unit_test(distances_are_those_of_single_calls_with_the_same_bits_in_any_slice),
        cmocka_unit_test(distances_follow_shifts_and_name_each_invalid_pair),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
