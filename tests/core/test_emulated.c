/* The AVX-512 copy of the core, with SIMDe's functions in place of the instructions, so that machines without
 * them test it too. */
#include "cpu/kernels.h"
#include "crowd.h"

extern const po_kernels po_kernels_emulated;

TEST(eight_lanes_give_what_single_calls_give)
{
    crowd *c = new_crowd();
    const po_shape_list shapes = {c->shapes, CROWD_SHAPES};
    for (int step = 0; step < 4; ++step, nudge_crowd(c)) {
        c->batch.caches = step ? c->caches : NULL;
        for (int32_t first = 0; first < CROWD_PAIRS; first += PO_CHUNK)
            assert_true(po_kernels_emulated.collide_chunk(shapes, &c->batch, (size_t)first,
                                                          po_min_int(CROWD_PAIRS - first, PO_CHUNK), NULL));
        for (size_t i = 0; i < CROWD_PAIRS; ++i)
            assert_like_single_call(c, i);
    }
    test_free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_lanes_give_what_single_calls_give),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
