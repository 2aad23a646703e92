/* Rotations as unit quaternions w, x, y, z. */
#ifndef COMMAND_ROTATION_H
#define COMMAND_ROTATION_H

#include <math.h>
#include <stdbool.h>

/* Returns false if the axis is zero. */
static inline bool rotation_about(const double axis[3], double degrees, double rotation[4])
{
    const double length = hypot(hypot(axis[0], axis[1]), axis[2]);
    if (!(length > 0 && isfinite(length)))
        return false;
    const double half_angle = fmod(degrees, 360) * (3.14159265358979323846 / 360);
    rotation[0] = cos(half_angle);
    for (int i = 0; i < 3; ++i)
        rotation[1 + i] = sin(half_angle) * (axis[i] / length);
    return true;
}

/* Makes `rotation` itself followed by `next`. */
static inline void rotation_append(double rotation[4], const double next[4])
{
    const double w = rotation[0], x = rotation[1], y = rotation[2], z = rotation[3];
    rotation[0] = next[0] * w - next[1] * x - next[2] * y - next[3] * z;
    rotation[1] = next[0] * x + next[1] * w + next[2] * z - next[3] * y;
    rotation[2] = next[0] * y - next[1] * z + next[2] * w + next[3] * x;
    rotation[3] = next[0] * z + next[1] * y - next[2] * x + next[3] * w;
}

/* v becomes v + w t + u x t, where u is the quaternion's vector part and t = 2 u x v. */
static inline void rotation_apply(const double rotation[4], double vector[3])
{
    const double *u = rotation + 1;
    double t[3];
    for (int i = 0; i < 3; ++i)
        t[i] = 2 * (u[(i + 1) % 3] * vector[(i + 2) % 3] - u[(i + 2) % 3] * vector[(i + 1) % 3]);
    for (int i = 0; i < 3; ++i)
        vector[i] += rotation[0] * t[i] + (u[(i + 1) % 3] * t[(i + 2) % 3] - u[(i + 2) % 3] * t[(i + 1) % 3]);
}

#endif
