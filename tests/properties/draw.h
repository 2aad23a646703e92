/* Seeded random draws, the same on every platform. C leaves the order of arguments and initialisers open, so
 * no expression may hold two draws. */
#ifndef TESTS_PROPERTIES_DRAW_H
#define TESTS_PROPERTIES_DRAW_H

#include <stdbool.h>
#include <stdint.h>

#include "oracle/space.h"
#include "splitmix.h"

#define PI 3.14159265358979323846264338327950288L

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t draw_bits(dice *d)
{
    return splitmix(&d->state);
}

/* Unrelated streams for each seed and each purpose. */
static inline dice dice_for(uint64_t seed, uint64_t purpose)
{
    dice d = {seed};
    d.state = draw_bits(&d) + purpose;
    return (dice){draw_bits(&d)};
}

static inline int draw_below(dice *d, size_t count)
{
    return (int)(draw_bits(d) % count);
}

static inline bool one_in(dice *d, size_t count)
{
    return draw_below(d, count) == 0;
}

static inline double draw_between(dice *d, double low, double high)
{
    return low + (high - low) * 0x1p-53 * (double)(draw_bits(d) >> 11);
}

/* 10 to a power between the two. */
static inline double draw_magnitude(dice *d, double low, double high)
{
    return pow(10, draw_between(d, low, high));
}

static inline vec draw_in_cube(dice *d)
{
    const double x = draw_between(d, -1, 1), y = draw_between(d, -1, 1), z = draw_between(d, -1, 1);
    return (vec){x, y, z};
}

/* Whole coordinates from -reach to reach. */
static inline vec draw_on_lattice(dice *d, int reach)
{
    const size_t count = 2 * (size_t)reach + 1;
    const int x = draw_below(d, count), y = draw_below(d, count), z = draw_below(d, count);
    return (vec){x - reach, y - reach, z - reach};
}

static inline vec draw_direction(dice *d)
{
    for (;;) {
        const vec v = draw_in_cube(d);
        if (dot(v, v) <= 1 && dot(v, v) > 1e-4)
            return unit(v);
    }
}

static inline double draw_angle(dice *d)
{
    return draw_between(d, 0, (double)(2 * PI));
}

static inline quat draw_rotation(dice *d)
{
    const vec axis = draw_direction(d);
    return turn_about(axis, draw_angle(d));
}

/* One of the 24 that take a cube to itself. */
static inline quat draw_quarter_turns(dice *d)
{
    static const vec axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    quat q = {1, {0, 0, 0}};
    for (int i = 0; i < 3; ++i)
        q = compose(q, turn_about(axes[i], PI / 2 * draw_below(d, 4)));
    return q;
}

/* How far to stray from a degenerate pose: often not at all, often about the tolerance, else at any scale. */
static inline double draw_disturbance(dice *d)
{
    const int choice = draw_below(d, 8);
    return choice < 2   ? 0
           : choice < 4 ? draw_magnitude(d, -14, -11)
                        : draw_magnitude(d, choice < 6 ? -17 : -6, -1);
}

#endif
