/* What a pair keeps between steps never changes its contacts, and neither does a batch. */
#include "bodies.h"

enum { BODIES = 12, PAIRS = BODIES * (BODIES - 1) / 2, FORMS = 3, MOST_PIECES = 16 };

static po_compound *forms[FORMS]; /* A shattered L, a jack, and a half-space. */

static int make_forms(void **state)
{
    (void)state;
    dice d = dice_for(6, 0);
    po_shape *wall;
    po_compound *l = COMPOUND_OF({-1, -1, -0.3, 1, -0.4, 0.3}, {-1, -1, -0.3, -0.4, 1, 0.3});
    forms[0] = shattered(l, MOST_PIECES, &d);
    forms[1] = COMPOUND_OF({-1, -0.2, -0.2, 1, 0.2, 0.2}, {-0.2, -1, -0.2, 0.2, 1, 0.2},
                           {-0.2, -0.2, -1, 0.2, 0.2, 1});
    assert_ok(po_shape_half_space(&wall));
    forms[2] = compound_of_shapes(&wall, 1, NULL);
    po_compound_destroy(l);
    return 0;
}

static int destroy_forms(void **state)
{
    (void)state;
    for (int i = 0; i < FORMS; ++i)
        po_compound_destroy(forms[i]);
    return 0;
}

/* `sign` is -1 if the bodies are swapped, and `size` scales the lengths of `got`. */
static void assert_same_contacts(const po_compound_pair *got, const po_compound_pair *expected, double sign,
                                 double size)
{
    assert_int_equal(got->contact_count, expected->contact_count);
    for (size_t i = 0; i < got->contact_count; ++i) {
        po_contact c = got->contacts[i];
        c.volume /= size * size * size;
        c.area /= size * size;
        vec_store(times(1 / size, vec_load(c.point)), c.point);
        vec_store(times(sign, vec_load(c.normal)), c.normal);
        vec_store(times(sign / (size * size * size), vec_load(c.moment)), c.moment);
        assert_same_sums(&c, &expected->contacts[i], 1e-12);
        assert_near(c.depth / size, expected->contacts[i].depth, 1e-9);
    }
}

/* Each flight inherits the pair of the last, which was for other bodies. */
static void a_kept_pair_agrees_with_a_new_one_in_flight(void **state)
{
    (void)state;
    po_compound_pair kept = {0}, swapped = {0};
    size_t contact_count = 0;
    for (int other = 0; other < FORMS; ++other) {
        for (int step = 0; step < 500; ++step) {
            const quat turn = turn_about(unit((vec){1, 2, 3}), 0.004 * step);
            const po_pose pose = pose_at((vec){0.3, 0.1, 2 - 0.005 * step}, turn, 0.7005 + 0.001 * step);
            po_compound_pair fresh = {0};
            assert_ok(po_compound_collide(forms[0], &pose, forms[other], &ORIGIN, &fresh));
            assert_ok(po_compound_collide(forms[0], &pose, forms[other], &ORIGIN, &kept));
            assert_same_contacts(&kept, &fresh, 1, 1);
            assert_ok(po_compound_collide(forms[other], &ORIGIN, forms[0], &pose, &swapped));
            assert_same_contacts(&swapped, &fresh, -1, 1);
            contact_count += fresh.contact_count;
            po_compound_pair_release(&fresh);
        }
    }
    assert_true(contact_count > 700);
    po_compound_pair_release(&kept);
    po_compound_pair_release(&swapped);
}

static void contacts_do_not_depend_on_size_or_place(void **state)
{
    (void)state;
    const quat turn = turn_about(unit((vec){1, 2, 3}), 1), huge = {1e200, {0, 0, 0}};
    const vec offset = {0.25, -0.5, 0.125};
    po_compound_pair expected = {0}, got = {0};
    const po_pose pose = pose_at(offset, turn, 1);
    assert_ok(po_compound_collide(forms[0], &ORIGIN, forms[1], &pose, &expected));
    assert_true(expected.contact_count > 0);
    for (int power = -30; power <= 30; power += 60) {
        const double size = pow(10, power);
        const po_pose a = pose_at((vec){0, 0, 0}, huge, size), b = pose_at(times(size, offset), turn, size);
        assert_ok(po_compound_collide(forms[0], &a, forms[1], &b, &got));
        assert_same_contacts(&got, &expected, 1, size);
    }
    const po_pose a = moved_to(0x1p40, 0, 0), b = pose_at(plus(offset, (vec){0x1p40, 0, 0}), turn, 1);
    assert_ok(po_compound_collide(forms[0], &a, forms[1], &b, &got));
    assert_near(distance_between(got.contacts[0].moment, expected.contacts[0].moment), 0, 1e-14);
    assert_near(got.contacts[0].point[0] - 0x1p40, expected.contacts[0].point[0], 0x1p-11);
    po_compound_pair_release(&expected);
    po_compound_pair_release(&got);
}

typedef struct heap {
    po_backend *backend;
    po_workspace workspace;
    uint32_t shapes[FORMS][MOST_PIECES];
    po_compound_body bodies[BODIES];
    po_pose poses[BODIES];
    po_pair pairs[PAIRS];
    double shifts[PAIRS][3];
    po_compound_pair results[PAIRS];
    po_compound_batch batch;
} heap;

/* Body 0 is the half-space, and every body is paired with every other. */
static void make_heap(heap *h)
{
    dice d = dice_for(7, 0);
    *h = (heap){.batch = {.struct_size = sizeof h->batch,
                          .body_count = BODIES,
                          .bodies = h->bodies,
                          .poses = h->poses,
                          .pairs = h->pairs,
                          .shifts = (double *)h->shifts,
                          .results = h->results}};
    assert_ok(po_backend_create_cpu(NULL, &h->backend));
    for (int i = 0; i < FORMS; ++i)
        assert_ok(po_backend_add_compound(h->backend, forms[i], h->shapes[i], MOST_PIECES));
    for (uint32_t i = 0; i < BODIES; ++i) {
        const vec place = draw_in_cube(&d);
        const uint32_t form = i == 0 ? 2 : i % 2;
        h->bodies[i] = (po_compound_body){forms[form], h->shapes[form]};
        h->poses[i] = pose_at(place, draw_rotation(&d), 1 - 0.03 * i);
        for (uint32_t other = 0; other < i; ++other) {
            vec_store(times(0.3, draw_in_cube(&d)), h->shifts[h->batch.pair_count]);
            h->pairs[h->batch.pair_count++] = one_in(&d, 2) ? (po_pair){i, other} : (po_pair){other, i};
        }
    }
}

static void destroy_heap(heap *h)
{
    for (int i = 0; i < PAIRS; ++i)
        po_compound_pair_release(&h->results[i]);
    po_workspace_release(&h->workspace);
    po_backend_destroy(h->backend);
}

static void a_batch_agrees_with_single_calls(void **state)
{
    (void)state;
    heap h;
    po_compound_pair single = {0};
    make_heap(&h);
    for (size_t step = 0; step < 3; ++step) {
        h.batch.threads = 1 + step % 2;
        h.poses[3].position[0] += 0.01;
        assert_ok(po_backend_collide_compounds(h.backend, &h.batch, &h.workspace));
        for (int i = 0; i < PAIRS; ++i) {
            const po_pair p = h.pairs[i];
            po_pose shifted = h.poses[p.b];
            vec_store(plus(vec_load(shifted.position), vec_load(h.shifts[i])), shifted.position);
            assert_ok(po_compound_collide(h.bodies[p.a].compound, &h.poses[p.a], h.bodies[p.b].compound,
                                          &shifted, &single));
            assert_same_contacts(&h.results[i], &single, 1, 1);
        }
    }
    h.batch.flags = PO_SKIP_DEPTH;
    assert_ok(po_backend_collide_compounds(h.backend, &h.batch, &h.workspace));
    for (int i = 0; i < PAIRS; ++i)
        for (size_t k = 0; k < h.results[i].contact_count; ++k)
            assert_true(h.results[i].contacts[k].depth == 0 && h.results[i].previous[k] == (int32_t)k);
    po_compound_pair_release(&single);
    destroy_heap(&h);
}

static void a_bad_pair_spoils_no_other(void **state)
{
    (void)state;
    heap h;
    make_heap(&h);
    h.pairs[0].a = BODIES;
    h.pairs[1] = (po_pair){0, 0};
    h.shifts[2][0] = NAN;
    assert_int_equal(po_backend_collide_compounds(h.backend, &h.batch, &h.workspace), PO_ERROR_INVALID_PAIRS);
    const po_status why[] = {PO_ERROR_BODY_INDEX, PO_ERROR_HALF_SPACE, PO_ERROR_POSITION};
    for (int i = 0; i < PAIRS; ++i) {
        assert_int_equal(h.results[i].status, i < 3 ? why[i] : PO_OK);
        assert_true(i >= 3 || h.results[i].contact_count == 0);
    }
    assert_ok(po_backend_remove_shape(h.backend, h.shapes[2][0]));
    h.pairs[0] = (po_pair){0, 1};
    h.poses[1] = h.poses[0];
    assert_int_equal(po_backend_collide_compounds(h.backend, &h.batch, &h.workspace), PO_ERROR_INVALID_PAIRS);
    assert_int_equal(h.results[0].status, PO_ERROR_SHAPE_INDEX);

    assert_int_equal(po_backend_add_compound(h.backend, forms[0], h.shapes[0], 1), PO_ERROR_CAPACITY);
    assert_int_equal(po_backend_collide_compounds(h.backend, &h.batch, NULL), PO_ERROR_NULL);
    h.batch.flags = 2;
    assert_int_equal(po_backend_collide_compounds(h.backend, &h.batch, &h.workspace), PO_ERROR_OPTION);
    assert_int_equal(po_compound_collide_shape(forms[0], &ORIGIN, NULL, &ORIGIN, &h.results[5]),
                     PO_ERROR_NULL);
    assert_int_equal(po_compound_collide(forms[0], &ORIGIN, forms[1], &ORIGIN, NULL), PO_ERROR_NULL);
    destroy_heap(&h);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_pair_agrees_with_a_new_one_in_flight),
        cmocka_unit_test(contacts_do_not_depend_on_size_or_place),
        cmocka_unit_test(a_batch_agrees_with_single_calls),
        cmocka_unit_test(a_bad_pair_spoils_no_other),
    };
    return cmocka_run_group_tests(tests, make_forms, destroy_forms);
}
