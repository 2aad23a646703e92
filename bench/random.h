/* A seeded stream of random numbers (SplitMix64), the same on every machine. */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include "compound/poses.h"

#define BENCH_PI 3.14159265358979323846

typedef struct random_stream {
    uint64_t state;
} random_stream;

static inline uint64_t random_bits(random_stream *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

/* A stream of its own for each purpose, so that a workload does not depend on which others are run. */
static inline random_stream random_for(uint64_t seed, const char *purpose)
{
    random_stream random = {seed};
    for (; *purpose; ++purpose)
        random.state = random_bits(&random) + (unsigned char)*purpose;
    return random;
}

static inline size_t random_below(random_stream *random, size_t limit)
{
    return (size_t)(random_bits(random) % limit);
}

static inline double random_between(random_stream *random, double low, double high)
{
    return low + (high - low) * 0x1p-53 * (double)(random_bits(random) >> 11);
}

static inline po_vec random_in_cube(random_stream *random, double low, double high)
{
    const double x = random_between(random, low, high), y = random_between(random, low, high);
    return po_vec_of(x, y, random_between(random, low, high));
}

static inline po_vec random_direction(random_stream *random)
{
    const double z = random_between(random, -1, 1), angle = random_between(random, 0, 2 * BENCH_PI);
    return po_vec_of(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

/* Uniform over all rotations (Shoemake). */
static inline po_quaternion random_rotation(random_stream *random)
{
    const double part = random_between(random, 0, 1), r = sqrt(part), s = sqrt(1 - part);
    const double first = random_between(random, 0, 2 * BENCH_PI);
    const double second = random_between(random, 0, 2 * BENCH_PI);
    return (po_quaternion){r * cos(first), {r * sin(first), s * cos(second), s * sin(second)}};
}

/* The rotation about a vector, by its length. */
static inline po_quaternion rotation_by(po_vec turn)
{
    const double half = po_length(turn) / 2;
    return (po_quaternion){cos(half), po_scale(sin(half), po_unit(turn))};
}

#endif
