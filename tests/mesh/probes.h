/* The probes of the tests that judge walls by the convex core, with which they share no integral. */
#ifndef TESTS_MESH_PROBES_H
#define TESTS_MESH_PROBES_H

#include "walls.h"

static po_shape *probes[PROBES], *ground;

static inline int make_shapes(void **state)
{
    (void)state;
    for (int i = 0; i < PROBES; ++i)
        probes[i] = make_probe(i);
    return (int)po_shape_half_space(&ground);
}

static inline int destroy_shapes(void **state)
{
    (void)state;
    for (int i = 0; i < PROBES; ++i)
        po_shape_destroy(probes[i]);
    po_shape_destroy(ground);
    return 0;
}

static inline po_contact contact_of(const po_shape *a, const po_pose *pose_a, const po_shape *b,
                                    const po_pose *pose_b)
{
    po_contact contact;
    assert_ok(po_collide(a, pose_a, b, pose_b, NULL, &contact));
    return contact;
}

/* Probes the wall all round, at all depths, and on a lattice on which faces, edges and centres are flush. */
static inline void compare_with_box(po_compound *wall, double height, double middle)
{
    uint64_t seed = 2;
    po_shape *box;
    po_compound_pair pair = {0};
    const po_pose at = {{0, 0, middle}, {1, 0, 0, 0}, 1};
    assert_ok(po_shape_box(2, 2, height, &box));
    for (int i = 0; i < 3000; ++i) {
        const po_shape *probe = probes[i % PROBES];
        const int mode = i / PROBES % 3;
        po_pose pose = turned_at(uniform(&seed, -1.5, 1.5), uniform(&seed, -1.5, 1.5),
                                 uniform(&seed, -1.25, 1.25), 0.5, &seed);
        if (mode == 0)
            press(box, &at, probe, &pose, pow(10, uniform(&seed, -6, -2)));
        if (mode == 1)
            pose = (po_pose){{round(4 * pose.position[0]) / 4, round(4 * pose.position[1]) / 4,
                              round(4 * pose.position[2]) / 4},
                             {1, 0, 0, 0},
                             i % 2 ? 0.5 : 1};
        const po_contact wanted = contact_of(box, &at, probe, &pose);
        assert_ok(po_compound_collide_shape(wall, &ORIGIN, probe, &pose, &pair));
        assert_int_equal(pair.contact_count, wanted.state != PO_SEPARATED);
        totals expected = {0};
        add_contact(&expected, &wanted, pose.position, 1);
        const totals got = totals_of(&pair, pose.position);
        assert_same_totals(&got, &expected, 1, 1e-11);
        if (pair.contact_count > 0)
            assert_int_equal(pair.contacts->state, wanted.state);
        if (mode == 0)
            assert_same_contact(pair.contacts, &wanted, 1e-7);
    }
    po_compound_pair_release(&pair);
    po_compound_destroy(wall);
    po_shape_destroy(box);
}

#endif
