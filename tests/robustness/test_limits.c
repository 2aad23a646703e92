/* Sizes at and past the limits, and the stack. */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdlib.h>

#include "hostile.h"
#include "memory.h"

/* The arrays are far shorter than the counts claim, so a refusal cannot have read them. */
static void counts_past_the_limits_are_refused_unread(void **state)
{
    (void)state;
    static const size_t counts[] = {PO_MAX_POINTS + 1, SIZE_MAX / 24 + 1, SIZE_MAX / 2 + 3, SIZE_MAX};
    const double numbers[4] = {1, 1, 1, 1};
    po_shape *shape;
    po_compound *compound;
    for (size_t i = 0; i < COUNT_OF(counts); ++i) {
        assert_int_equal(po_shape_from_points(numbers, counts[i], NULL, &shape), PO_ERROR_LIMIT);
        assert_int_equal(po_shape_from_half_spaces(numbers, counts[i], NULL, &shape), PO_ERROR_LIMIT);
        assert_int_equal(po_compound_create(&(po_part){0}, counts[i], NULL, &compound), PO_ERROR_LIMIT);
        assert_int_equal(po_shape_prism(counts[i], 1, 1, &shape), PO_ERROR_LIMIT);
        assert_int_equal(po_shape_pyramid(counts[i], 1, 1, &shape), PO_ERROR_LIMIT);
        assert_int_equal(po_shape_bipyramid(counts[i], 1, 1, &shape), PO_ERROR_LIMIT);
    }
}

/* A cube's corners, and inside them more different points than a hull may have. */
static void a_scan_of_millions_of_points_with_a_small_hull_builds(void **state)
{
    (void)state;
    enum { ROW = 171, COUNT = ROW * ROW * ROW };
    _Static_assert(COUNT > PO_MAX_VERTICES, "the points alone are past the limit");
    double(*xyz)[3] = malloc(COUNT * sizeof *xyz);
    po_shape *shape;
    assert_non_null(xyz);
    for (size_t i = 0; i < COUNT; ++i)
        for (size_t axis = 0, rest = i; axis < 3; ++axis, rest /= ROW)
            xyz[i][axis] = i < 8 ? (double)(i >> axis & 1) : (double)(1 + rest % ROW) / (ROW + 1);
    assert_int_equal(po_shape_from_points(*xyz, COUNT, NULL, &shape), PO_OK);
    assert_int_equal(po_shape_vertex_count(shape), 8);
    assert_true(po_shape_volume(shape) == 1);
    po_shape_destroy(shape);
    assert_int_equal(po_shape_from_half_spaces(*xyz, PO_MAX_VERTICES / 2 + 1, NULL, &shape), PO_ERROR_LIMIT);
    assert_non_null(strstr(po_status_string(PO_ERROR_LIMIT), "4,000,000 vertices"));
    free(xyz);
}

/* More vertices and faces than 16 bits can number, which is what a cache has for them. */
static void large_shapes_give_the_same_contact_with_a_cache(void **state)
{
    (void)state;
    po_shape *ball = ball_of(70000);
    const po_pose origin = pose_at(0, 0, 0);
    po_cache cache = {{0}};
    int overlapping = 0;
    for (int step = 0; step < 200; ++step) {
        const po_pose pose = {{0.01, 0, -(1.99975 + 5e-7 * step)}, {1, 1e-5 * step, 0, 0}, 1};
        po_contact cold, cached;
        assert_int_equal(po_collide(ball, &origin, ball, &pose, NULL, &cold), PO_OK);
        assert_int_equal(po_collide(ball, &origin, ball, &pose, &cache, &cached), PO_OK);
        assert_true(fabs(cached.volume - cold.volume) <= 4e-12 * cold.area &&
                    fabs(cached.depth - cold.depth) < 1e-11);
        overlapping += cold.state == PO_OVERLAPPING;
    }
    assert_true(overlapping > 100);
    po_shape_destroy(ball);
}

/* A regular prism and its copy turned by half a side share the prism of twice the sides, on the same
 * incircle. */
static void an_overlap_of_many_thousand_vertices_is_exact(void **state)
{
    (void)state;
    enum { SIDES = 2500 };
    const double half_side = acos(-1) / SIDES, apothem = cos(half_side);
    const po_pose origin = pose_at(0, 0, 0), turned = {{0, 0, 0.25}, {1, 0, 0, tan(half_side / 2)}, 1};
    po_shape *prism;
    po_contact contact;
    po_overlap overlap = {0};
    assert_int_equal(po_shape_prism(SIDES, 1, 1, &prism), PO_OK);
    assert_int_equal(po_collide(prism, &origin, prism, &turned, NULL, &contact), PO_OK);
    assert_true(fabs(contact.volume - 0.75 * 2 * SIDES * apothem * apothem * tan(half_side / 2)) < 1e-11);
    assert_true(fabs(contact.depth - 0.75) < 1e-11);
    assert_int_equal(po_intersect(prism, &origin, prism, &turned, &overlap), PO_OK);
    assert_int_equal(overlap.vertex_count, 4 * SIDES);
    assert_int_equal(overlap.face_count, 2 * SIDES + 2);
    po_overlap_release(&overlap);
    po_shape_destroy(prism);
}

typedef struct errand {
    po_shape *shapes[2];
    po_backend *backend;  /* NULL for single calls. */
    uintptr_t stack_base; /* Where the calls start. */
} errand;

/* Turned cubes, whose guesses fill the lanes with unlike surfaces: without caches, and then with them. */
static void collide_turned_cubes(po_backend *backend)
{
    enum { PAIRS = 200 };
    static const uint32_t shapes[PAIRS + 1];
    static po_pose poses[PAIRS + 1];
    static po_pair pairs[PAIRS];
    static po_cache caches[PAIRS];
    static po_contact contacts[PAIRS];
    poses[PAIRS] = pose_at(0, 0, 0);
    for (uint32_t i = 0; i < PAIRS; ++i) {
        poses[i] = (po_pose){{0.1, 0.2, 0.005 * i}, {1, sin(i), cos(3.0 * i), 0.3}, 1};
        pairs[i] = (po_pair){i, PAIRS};
    }
    for (int step = 0; step < 3; ++step)
        po_backend_collide(backend, &(po_batch){sizeof(po_batch), 0, PAIRS + 1, shapes, poses, PAIRS, pairs,
                                                NULL, step ? caches : NULL, contacts});
}

/* Small and large shapes: enclosed, deep, shallow, touching and apart, cold and then cached. */
static void *query_every_way(void *argument)
{
    static const double offsets[] = {0, 0.1, 0.99, 1, 1.99, 3};
    static po_pose poses[2];
    static po_cache cache;
    static po_contact contact;
    static po_overlap overlap;
    static po_separation separation;
    static po_patch patch;
    errand *e = argument;
    e->stack_base = (uintptr_t)__builtin_frame_address(0);
    if (e->backend)
        collide_turned_cubes(e->backend);
    for (size_t i = 0; i < 4 * COUNT_OF(offsets); ++i) {
        const uint32_t which = i / 2 % 2;
        const po_shape *shape = e->shapes[which];
        poses[0] = pose_at(0, 0, 0);
        poses[1] = pose_at(0, 0, offsets[i / 4]);
        const po_batch batch = {
            sizeof batch, 0,      2,       (uint32_t[]){which, which}, poses, 1, &(po_pair){0, 1},
            NULL,         &cache, &contact};
        if (e->backend) {
            po_backend_collide(e->backend, &batch);
            continue;
        }
        po_collide(shape, &poses[0], shape, &poses[1], &cache, &contact);
        po_intersect(shape, &poses[0], shape, &poses[1], &overlap);
        po_distance(shape, &poses[0], shape, &poses[1], &cache, &separation);
        po_collide_patch(shape, &poses[0], shape, &poses[1], &cache, &contact, &patch);
    }
    po_overlap_release(&overlap);
    return NULL;
}

/* Runs the errand on a painted stack, and finds how much of the paint is gone. */
static size_t stack_used_by(errand *e)
{
    enum { STACK = 1 << 20, PAINT = 0xa5 };
    unsigned char *stack = po_allocate_aligned(1 << 16, STACK);
    assert_non_null(stack);
    memset(stack, PAINT, STACK);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK), 0);
    assert_int_equal(pthread_create(&thread, &attributes, query_every_way, e), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        ++untouched;
    const size_t used = e->stack_base - (uintptr_t)(stack + untouched);
    po_free_aligned(stack);
    return used;
}

static void a_query_needs_under_64_kib_of_stack_and_a_batch_under_128(void **state)
{
    (void)state;
#if !defined(NDEBUG) || defined(_WIN32)
    skip(); /* The promise is for optimised builds, without sanitizers. Windows lets no thread choose its
               stack. */
#endif

    errand e = {.shapes = {unit_cube(), ball_of(1000)}};
    const size_t single = stack_used_by(&e);
    assert_int_equal(po_backend_create_cpu(NULL, &e.backend), PO_OK);
    for (uint32_t k = 0, index; k < 2; ++k)
        assert_int_equal(po_backend_add_shape(e.backend, e.shapes[k], &index), PO_OK);
    const size_t batch = stack_used_by(&e);
    print_message("%s: a query takes %zu bytes, a batch %zu\n", po_backend_name(e.backend), single, batch);
    assert_in_range(single, 1024, 64 * 1024);
    assert_in_range(batch, 1024, 128 * 1024);
    po_backend_destroy(e.backend);
    po_shape_destroy(e.shapes[0]);
    po_shape_destroy(e.shapes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_past_the_limits_are_refused_unread),
        cmocka_unit_test(a_scan_of_millions_of_points_with_a_small_hull_builds),
        cmocka_unit_test(large_shapes_give_the_same_contact_with_a_cache),
        cmocka_unit_test(an_overlap_of_many_thousand_vertices_is_exact),
        cmocka_unit_test(a_query_needs_under_64_kib_of_stack_and_a_batch_under_128),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
