/* A batch with every kind of pair in it, in no order. */
#ifndef TESTS_CORE_CROWD_H
#define TESTS_CORE_CROWD_H

#include "fixtures.h"

/* Enough pairs for a batch to fetch ahead. */
enum { CROWD_SHAPES = 7, CROWD_PAIRS = 4203, CROWD_BODIES = 2 * CROWD_PAIRS };

typedef struct crowd {
    const po_shape *shapes[CROWD_SHAPES];
    uint32_t shape_of[CROWD_BODIES];
    po_pose poses[CROWD_BODIES];
    po_pair pairs[CROWD_PAIRS];
    po_cache caches[CROWD_PAIRS];
    po_contact contacts[CROWD_PAIRS];
    po_batch batch;
} crowd;

/* Release it with test_free. */
static inline crowd *new_crowd(void)
{
    dice d = dice_for(26, 0);
    crowd *c = test_calloc(1, sizeof *c);
    const po_shape *shapes[] = {box(1, 1, 1), octahedron(),  cone(12), rock(&d, 4),
                                rock(&d, 20), rock(&d, 200), wall()};
    for (uint32_t i = 0; i < CROWD_SHAPES; ++i)
        c->shapes[i] = shapes[i];
    for (uint32_t i = 0; i < CROWD_BODIES; ++i) {
        const bool stacked = i / 2 % 10 == 0;
        c->shape_of[i] = stacked ? 0 : (uint32_t)draw_below(&d, CROWD_SHAPES - i % 2);
        c->poses[i] = stacked ? at(0, 0, i % 2 * 0.99) : random_pose(&d, 1);
        c->pairs[i / 2] = (po_pair){i & ~1U, i | 1U};
    }
    c->batch = (po_batch){sizeof c->batch, 0,        CROWD_BODIES, c->shape_of, c->poses,
                          CROWD_PAIRS,     c->pairs, NULL,         c->caches,   c->contacts};
    return c;
}

static inline void assert_like_single_call(const crowd *c, size_t i)
{
    const po_pair p = c->pairs[i];
    const po_contact wanted = contact_of(
        &(couple){c->shapes[c->shape_of[p.a]], c->shapes[c->shape_of[p.b]], c->poses[p.a], c->poses[p.b]},
        NULL);
    assert_same_contact(&c->contacts[i], &wanted, 1e-12);
}

static inline void nudge_crowd(crowd *c)
{
    for (size_t i = 1; i < CROWD_BODIES; i += 2)
        c->poses[i].position[2] -= 0.002;
}

#endif
