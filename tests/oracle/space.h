/* Vectors and rotations in extended precision, for placing bodies and for comparing results. */
#ifndef TESTS_ORACLE_SPACE_H
#define TESTS_ORACLE_SPACE_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef long double real;

typedef struct vec {
    real x, y, z;
} vec;

typedef struct quat {
    real w;
    vec v;
} quat;

/* The half-space normal.x <= offset, with a unit normal. */
typedef struct plane {
    vec normal;
    real offset;
} plane;

static inline vec vec_load(const double *xyz)
{
    return (vec){xyz[0], xyz[1], xyz[2]};
}

static inline void vec_store(vec v, double *xyz)
{
    xyz[0] = (double)v.x;
    xyz[1] = (double)v.y;
    xyz[2] = (double)v.z;
}

static inline vec plus(vec a, vec b)
{
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec minus(vec a, vec b)
{
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec times(real factor, vec v)
{
    return (vec){factor * v.x, factor * v.y, factor * v.z};
}

static inline real dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec cross(vec a, vec b)
{
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline real norm(vec v)
{
    return sqrtl(dot(v, v));
}

static inline vec unit(vec v)
{
    return times(1 / norm(v), v);
}

static inline real larger(real a, real b)
{
    return a > b ? a : b;
}

static inline real height_above(plane p, vec point)
{
    return dot(p.normal, point) - p.offset;
}

/* Normalises. */
static inline quat quat_load(const double *wxyz)
{
    const vec v = vec_load(wxyz + 1);
    const real length = hypotl(hypotl(wxyz[0], v.x), hypotl(v.y, v.z));
    return (quat){wxyz[0] / length, times(1 / length, v)};
}

static inline quat inverse(quat q)
{
    return (quat){q.w, times(-1, q.v)};
}

/* b, and then a. */
static inline quat compose(quat a, quat b)
{
    return (quat){a.w * b.w - dot(a.v, b.v), plus(plus(times(a.w, b.v), times(b.w, a.v)), cross(a.v, b.v))};
}

static inline vec rotate(quat q, vec v)
{
    const vec twist = times(2, cross(q.v, v));
    return plus(plus(v, times(q.w, twist)), cross(q.v, twist));
}

static inline quat turn_about(vec unit_axis, real angle)
{
    return (quat){cosl(angle / 2), times(sinl(angle / 2), unit_axis)};
}

/* realloc, for programs that cannot go on without the memory. */
static inline void *resized(void *memory, size_t count, size_t size)
{
    void *result = realloc(memory, count * size + 1);
    if (!result) {
        perror("realloc");
        abort();
    }
    return result;
}

#endif
