/* Rations the library's allocations. The sanitizer build finds what a failure leaks. */
#include "bodies.h"

static long ration = -1; /* Negative: no limit. */

#define RATIONED(name, parameters, arguments)                                                                \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters                                                                           \
    {                                                                                                        \
        return ration-- == 0 ? NULL : __real_##name arguments;                                               \
    }

RATIONED(malloc, (size_t size), (size))
RATIONED(calloc, (size_t count, size_t size), (count, size))
RATIONED(realloc, (void *memory, size_t size), (memory, size))

static const po_pose PRESSED = {{0.3, 0.2, 0.9}, {1, 0, 0, 0.1}, 1};

static po_status use_a_compound(const po_part parts[2], po_backend *backend, po_compound_pair *pair)
{
    po_compound *cross, *copy = NULL;
    po_mass_properties mass;
    po_workspace workspace = {0};
    uint32_t shapes[3];
    po_status status = po_compound_create(parts, 2, NULL, &cross);
    status = status ? status : po_compound_mass_properties(cross, &mass);
    status = status ? status : po_compound_to_principal_frame(cross, &copy, NULL);
    status = status ? status : po_compound_collide(cross, &ORIGIN, cross, &PRESSED, pair);
    status = status ? status : po_backend_add_compound(backend, cross, shapes, 3);
    const po_compound_batch batch = {.struct_size = sizeof batch,
                                     .body_count = 2,
                                     .bodies = (po_compound_body[]){{cross, shapes}, {cross, shapes}},
                                     .poses = (po_pose[]){ORIGIN, PRESSED},
                                     .pair_count = 1,
                                     .pairs = &(po_pair){0, 1},
                                     .results = pair};
    status = status ? status : po_backend_collide_compounds(backend, &batch, &workspace);
    po_workspace_release(&workspace);
    po_compound_destroy(copy);
    po_compound_destroy(cross);
    return status;
}

static void each_failed_allocation_is_reported(void **state)
{
    (void)state;
    po_shape *bar = block_shape((block){-2, -0.5, -0.5, 2, 0.5, 0.5});
    const po_pose across = {{0, 0, 0}, {1, 0, 0, 1}, 1};
    po_backend *backend;
    assert_ok(po_backend_create_cpu(NULL, &backend));
    for (long allowed = 0;; ++allowed) {
        po_compound_pair pair = {0};
        ration = allowed;
        const po_status status = use_a_compound((po_part[]){{bar, NULL}, {bar, &across}}, backend, &pair);
        const bool refused = ration < 0;
        ration = -1;
        assert_int_equal(status, refused ? PO_ERROR_MEMORY : PO_OK);
        assert_true(refused || pair.contact_count == 1);
        po_compound_pair_release(&pair);
        if (!refused)
            break;
    }
    po_backend_destroy(backend);
    po_shape_destroy(bar);
}

static void a_pair_that_has_flown_a_path_flies_it_again_without_allocating(void **state)
{
    (void)state;
    dice d = dice_for(9, 0);
    po_compound *whole = COMPOUND_OF({-1, -1, -1, 1, 1, 1}), *body = shattered(whole, 60, &d);
    po_compound_pair pair = {0};
    for (int lap = 0; lap < 2; ++lap) {
        ration = lap == 0 ? -1 : 0;
        for (int step = 0; step < 20; ++step) {
            const po_pose pose = {{0.1, 0.2, 1.9 - 0.1 * step}, {1, 0.1, 0, 0}, 1};
            assert_ok(po_compound_collide(body, &ORIGIN, body, &pose, &pair));
            assert_int_equal(pair.contact_count, 1);
        }
    }
    assert_int_equal(ration, 0);
    ration = -1;
    po_compound_pair_release(&pair);
    po_compound_destroy(whole);
    po_compound_destroy(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_is_reported),
        cmocka_unit_test(a_pair_that_has_flown_a_path_flies_it_again_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
