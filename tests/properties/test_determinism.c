/* The same inputs and caches give the same bits, however the work is divided. Run under the thread sanitizer
 * too. */
#include <pthread.h>
#include <string.h>

#include "checks.h"
#include "trial.h"

enum { CASTS = 100, PAIRS = CASTS * SCENES_PER_CAST, THREADS = 4, SLICE = PAIRS / THREADS };

typedef struct results {
    po_cache caches[PAIRS];
    po_contact contacts[PAIRS];
} results;

static cast casts[CASTS];
static uint32_t shapes[2 * PAIRS];
static po_pose poses[2 * PAIRS], earlier_poses[2 * PAIRS];
static po_pair pairs[PAIRS];
static results before, expected, got;
static trial machine;

static po_batch batch_of(results *r, size_t first, size_t count)
{
    return (po_batch){sizeof(po_batch),
                      0,
                      2 * (size_t)PAIRS,
                      shapes,
                      poses,
                      count,
                      pairs + first,
                      NULL,
                      r->caches + first,
                      r->contacts + first};
}

static void run(po_backend *backend, po_batch batch)
{
    assert_int_equal(po_backend_collide(backend, &batch), PO_OK);
}

/* Leaves caches of every kind in `before`, and what follows from them on one thread in `expected`. */
static po_backend *prepare(int isa, size_t threads)
{
    po_backend *backend;
    const po_cpu_options options = {sizeof options, threads, po_backend_name(machine.backends[isa])};
    assert_int_equal(po_backend_create_cpu(&options, &backend), PO_OK);
    for (uint32_t i = 0, index; i < 2 * CASTS; ++i)
        assert_int_equal(po_backend_add_shape(backend, casts[i / 2].shapes[i % 2], &index), PO_OK);
    if (threads == 1) {
        memset(&before, 0, sizeof before);
        po_batch earlier = batch_of(&before, 0, PAIRS);
        earlier.poses = earlier_poses;
        run(backend, earlier);
        expected = before;
        run(backend, batch_of(&expected, 0, PAIRS));
    }
    got = before;
    return backend;
}

static void any_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    for (int isa = 0; isa < machine.isa_count; ++isa) {
        for (size_t threads = 1; threads <= 5; ++threads) {
            po_backend *backend = prepare(isa, threads);
            run(backend, batch_of(&got, 0, PAIRS));
            assert_memory_equal(&got, &expected, sizeof got);
            po_backend_destroy(backend);
        }
    }
}

static void any_order_and_neighbours_give_the_same_bits(void **state)
{
    (void)state;
    enum { STRIDE = 617 }; /* Coprime to the number of pairs. */
    static po_pair shuffled[PAIRS];
    for (int isa = 0; isa < machine.isa_count; ++isa) {
        po_backend *backend = prepare(isa, 1);
        for (size_t first = 0, count = 1; first < PAIRS; first += count, count = count % 11 + 1)
            run(backend, batch_of(&got, first, first + count < PAIRS ? count : PAIRS - first));
        assert_memory_equal(&got, &expected, sizeof got);
        for (size_t i = 0; i < PAIRS; ++i) {
            shuffled[i * STRIDE % PAIRS] = pairs[i];
            got.caches[i * STRIDE % PAIRS] = before.caches[i];
        }
        po_batch batch = batch_of(&got, 0, PAIRS);
        batch.pairs = shuffled;
        run(backend, batch);
        for (size_t i = 0; i < PAIRS; ++i) {
            assert_memory_equal(&got.contacts[i * STRIDE % PAIRS], &expected.contacts[i], sizeof(po_contact));
            assert_memory_equal(&got.caches[i * STRIDE % PAIRS], &expected.caches[i], sizeof(po_cache));
        }
        po_backend_destroy(backend);
    }
}

static void skipping_the_depth_changes_nothing_else(void **state)
{
    (void)state;
    for (int isa = 0; isa < machine.isa_count; ++isa) {
        po_backend *backend = prepare(isa, 1);
        po_batch batch = batch_of(&got, 0, PAIRS);
        batch.flags = PO_SKIP_DEPTH;
        run(backend, batch);
        for (size_t i = 0; i < PAIRS; ++i)
            expected.contacts[i].depth = 0;
        assert_memory_equal(got.contacts, expected.contacts, sizeof got.contacts);
        po_backend_destroy(backend);
    }
}

typedef struct worker {
    po_backend *backend; /* NULL for single calls, which every worker makes on every shape. */
    size_t number;
} worker;

static void *work(void *argument)
{
    const worker *w = argument;
    const po_batch batch = batch_of(&got, w->number * SLICE, SLICE);
    if (w->backend)
        po_backend_collide(w->backend, &batch);
    for (size_t i = w->number; !w->backend && i < PAIRS; i += THREADS) {
        po_shape *const *of = casts[i / SCENES_PER_CAST].shapes;
        po_collide(of[0], &poses[2 * i], of[1], &poses[2 * i + 1], &got.caches[i], &got.contacts[i]);
    }
    return NULL;
}

static void work_in_threads(po_backend *backend)
{
    pthread_t threads[THREADS];
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; ++i) {
        workers[i] = (worker){backend, i};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; ++i)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

static void a_hosts_threads_may_share_shapes_and_a_back_end(void **state)
{
    (void)state;
    po_backend *backend = prepare(machine.isa_count - 1, 1);
    work_in_threads(backend);
    assert_memory_equal(&got, &expected, sizeof got);
    po_backend_destroy(backend);

    got = before;
    for (size_t i = 0; i < THREADS; ++i)
        work(&(worker){NULL, i});
    expected = got;
    got = before;
    work_in_threads(NULL);
    assert_memory_equal(&got, &expected, sizeof got);
}

static int set_up(void **state)
{
    (void)state;
    machine = trial_create();
    for (uint32_t i = 0; i < PAIRS; ++i) {
        const uint32_t number = i / SCENES_PER_CAST;
        if (i % SCENES_PER_CAST == 0)
            cast_create(&casts[number], number);
        const scene s = scene_create(&casts[number], (int)(i % SCENES_PER_CAST));
        dice d = dice_for(s.number, 7);
        const scene earlier = scene_nearby(&s, &d);
        for (uint32_t k = 0; k < 2; ++k) {
            shapes[2 * i + k] = 2 * number + k;
            poses[2 * i + k] = s.poses[k];
            earlier_poses[2 * i + k] = earlier.poses[k];
        }
        pairs[i] = (po_pair){2 * i + i % 2, 2 * i + 1 - i % 2};
    }
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    for (int i = 0; i < CASTS; ++i)
        cast_release(&casts[i]);
    trial_release(&machine);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_thread_count_gives_the_same_bits),
        cmocka_unit_test(any_order_and_neighbours_give_the_same_bits),
        cmocka_unit_test(skipping_the_depth_changes_nothing_else),
        cmocka_unit_test(a_hosts_threads_may_share_shapes_and_a_back_end),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
