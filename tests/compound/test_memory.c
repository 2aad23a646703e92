/* Counts the library's allocations. tests/robustness makes them fail. */
#include "bodies.h"

static long allocations;

#define COUNTED(name, parameters, arguments)                                                                 \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters                                                                           \
    {                                                                                                        \
        ++allocations;                                                                                       \
        return __real_##name arguments;                                                                      \
    }

COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *memory, size_t size), (memory, size))

static void a_pair_that_has_flown_a_path_flies_it_again_without_allocating(void **state)
{
    (void)state;
    dice d = dice_for(9, 0);
    po_compound *whole = COMPOUND_OF({-1, -1, -1, 1, 1, 1}), *body = shattered(whole, 60, &d);
    po_compound_pair pair = {0};
    for (int lap = 0; lap < 2; ++lap) {
        allocations = 0;
        for (int step = 0; step < 20; ++step) {
            const po_pose pose = {{0.1, 0.2, 1.9 - 0.1 * step}, {1, 0.1, 0, 0}, 1};
            assert_ok(po_compound_collide(body, &ORIGIN, body, &pose, &pair));
            assert_int_equal(pair.contact_count, 1);
        }
        assert_int_equal(allocations > 0, lap == 0);
    }
    po_compound_pair_release(&pair);
    po_compound_destroy(whole);
    po_compound_destroy(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pair_that_has_flown_a_path_flies_it_again_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
