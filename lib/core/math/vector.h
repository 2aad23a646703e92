/* Vector algebra over lanes. */
#ifndef PO_CORE_MATH_VECTOR_H
#define PO_CORE_MATH_VECTOR_H

#include "core/math/lanes.h"
#include "core/math/row.h"

typedef struct po_vec {
    po_real x, y, z;
} po_vec;

/* A po_row in each lane: a plane, or a vertex and its index. */
typedef struct po_rows {
    po_vec v;
    po_real w;
} po_rows;

/* By rows. */
typedef struct po_matrix {
    po_vec x, y, z;
} po_matrix;

/* x -> rotation x + offset. The matrix may include a uniform scale. */
typedef struct po_transform {
    po_matrix rotation;
    po_vec offset;
} po_transform;

PO_INLINE po_vec po_vec_of(po_real x, po_real y, po_real z)
{
    const po_vec v = {x, y, z};
    return v;
}

PO_INLINE po_vec po_vec_splat(double x, double y, double z)
{
    return po_vec_of(po_splat(x), po_splat(y), po_splat(z));
}

PO_INLINE po_vec po_add(po_vec a, po_vec b)
{
    return po_vec_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

PO_INLINE po_vec po_sub(po_vec a, po_vec b)
{
    return po_vec_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

PO_INLINE po_vec po_negate(po_vec a)
{
    return po_vec_of(-a.x, -a.y, -a.z);
}

PO_INLINE po_vec po_scale(po_real s, po_vec a)
{
    return po_vec_of(s * a.x, s * a.y, s * a.z);
}

/* a + s b. */
PO_INLINE po_vec po_add_scaled(po_vec a, po_real s, po_vec b)
{
    return po_vec_of(po_fma(s, b.x, a.x), po_fma(s, b.y, a.y), po_fma(s, b.z, a.z));
}

/* from + part (to - from). */
PO_INLINE po_vec po_lerp(po_vec from, po_vec to, po_real part)
{
    return po_add_scaled(from, part, po_sub(to, from));
}

/* a.b + c. */
PO_INLINE po_real po_dot_plus(po_vec a, po_vec b, po_real c)
{
    return po_fma(a.z, b.z, po_fma(a.y, b.y, po_fma(a.x, b.x, c)));
}

PO_INLINE po_real po_dot(po_vec a, po_vec b)
{
    return po_fma(a.z, b.z, po_fma(a.y, b.y, a.x * b.x));
}

PO_INLINE po_vec po_cross(po_vec a, po_vec b)
{
    return po_vec_of(po_fma(a.y, b.z, -(a.z * b.y)), po_fma(a.z, b.x, -(a.x * b.z)),
                     po_fma(a.x, b.y, -(a.y * b.x)));
}

/* a x b, accurate even for nearly parallel vectors, such as the long edges of a sliver. */
PO_INLINE po_vec po_exact_cross(po_vec a, po_vec b)
{
    return po_vec_of(po_exact_difference(a.y, b.z, a.z, b.y), po_exact_difference(a.z, b.x, a.x, b.z),
                     po_exact_difference(a.x, b.y, a.y, b.x));
}

/* |x| + |y| + |z|: between 1 and sqrt(3) times the length, with no square root. */
PO_INLINE po_real po_norm1(po_vec a)
{
    return po_abs(a.x) + po_abs(a.y) + po_abs(a.z);
}

PO_INLINE po_real po_norm_inf(po_vec v)
{
    return po_max(po_max(po_abs(v.x), po_abs(v.y)), po_abs(v.z));
}

PO_INLINE po_real po_length(po_vec a)
{
    return po_sqrt(po_dot(a, a));
}

/* A zero vector stays zero. */
PO_INLINE po_vec po_normalize(po_vec a)
{
    return po_scale(1 / (po_length(a) + PO_TINY), a);
}

PO_INLINE po_vec po_select_vec(po_mask mask, po_vec yes, po_vec no)
{
    return po_vec_of(po_select(mask, yes.x, no.x), po_select(mask, yes.y, no.y),
                     po_select(mask, yes.z, no.z));
}

PO_INLINE po_vec po_keep_vec(po_mask mask, po_vec a)
{
    return po_vec_of(po_keep(mask, a.x), po_keep(mask, a.y), po_keep(mask, a.z));
}

PO_INLINE po_vec po_min_vec(po_vec a, po_vec b)
{
    return po_vec_of(po_min(a.x, b.x), po_min(a.y, b.y), po_min(a.z, b.z));
}

PO_INLINE po_vec po_max_vec(po_vec a, po_vec b)
{
    return po_vec_of(po_max(a.x, b.x), po_max(a.y, b.y), po_max(a.z, b.z));
}

/* Rounds to a grid on which any two points within `grain` of the origin subtract exactly. Adding 3 grain
 * puts every coordinate in one binade, whose spacing is that grid. */
PO_INLINE po_vec po_snap(po_vec a, po_real grain)
{
    const po_real big = 3 * grain;
    return po_vec_of((a.x + big) - big, (a.y + big) - big, (a.z + big) - big);
}

PO_INLINE po_vec po_multiply(const po_matrix *m, po_vec a)
{
    return po_vec_of(po_dot(m->x, a), po_dot(m->y, a), po_dot(m->z, a));
}

/* By the transpose. */
PO_INLINE po_vec po_multiply_transposed(const po_matrix *m, po_vec a)
{
    return po_add_scaled(po_add_scaled(po_scale(a.x, m->x), a.y, m->y), a.z, m->z);
}

PO_INLINE po_vec po_transform_point(const po_transform *p, po_vec a)
{
    return po_vec_of(po_dot_plus(p->rotation.x, a, p->offset.x), po_dot_plus(p->rotation.y, a, p->offset.y),
                     po_dot_plus(p->rotation.z, a, p->offset.z));
}

/* n.x - d: the signed distance of a point above a plane with a unit normal. */
PO_INLINE po_real po_height(po_rows plane, po_vec point)
{
    return po_dot_plus(plane.v, point, -plane.w);
}

/* The plane that gives x the height that `plane` gives the transformed x: (R^T n, d - n.offset). */
PO_INLINE po_rows po_pull_back(const po_transform *p, po_rows plane)
{
    const po_rows pulled = {po_multiply_transposed(&p->rotation, plane.v), -po_height(plane, p->offset)};
    return pulled;
}

/* The same row in every lane. */
PO_INLINE po_rows po_rows_of(po_row row)
{
    const po_rows rows = {po_vec_splat(row.x, row.y, row.z), po_splat(row.w)};
    return rows;
}

/* Four doubles from each lane's address. */
PO_INLINE po_rows po_gather_four(PO_GLOBAL const double *const from[PO_LANES], int offset)
{
#if defined(PO_X86) && PO_LANES >= 4
    po_real columns[4];
    po_wide_gather_four(from, offset, columns);
    const po_rows rows = {{columns[0], columns[1], columns[2]}, columns[3]};
#else
    po_rows rows;
    po_gather(from, offset, &rows.v.x, &rows.v.y);
    po_gather(from, offset + 2, &rows.v.z, &rows.w);
#endif
    return rows;
}

/* A row from each lane's address. */
PO_INLINE po_rows po_gather_rows(PO_GLOBAL const po_row *const from[PO_LANES])
{
#if PO_LANES == 1 /* By fields: on a copy of the struct, the compiler of NVIDIA's driver 580 never ends. */
    const po_rows rows = {{from[0]->x, from[0]->y, from[0]->z}, from[0]->w};
    return rows;
#else
    const double *numbers[PO_LANES];
    PO_EACH_LANE (i)
        numbers[i] = (const double *)from[i];
    return po_gather_four(numbers, 0);
#endif
}

/* One lane's vector, as a row with w = 0. */
PO_INLINE po_row po_lane_of(po_vec v, po_index lane)
{
    (void)lane;
    const po_row row = {PO_LANE(v.x, lane), PO_LANE(v.y, lane), PO_LANE(v.z, lane), 0};
    return row;
}

#if PO_LANES == 1
/* From, and to, the public interface's arrays of three. */
PO_INLINE po_vec po_vec_at(PO_GLOBAL const double *xyz)
{
    return po_vec_of(xyz[0], xyz[1], xyz[2]);
}

PO_INLINE void po_put_vec(PO_GLOBAL double *xyz, po_vec v)
{
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}
#endif

/* Each lane's point from, and to, a row in scratch or on the stack. Macros, as on a device those are address
 * spaces of their own. */
#if PO_LANES > 1
PO_INLINE void po_store_points(po_row *const to[PO_LANES], po_vec points)
{
    double *numbers[PO_LANES];
    PO_EACH_LANE (i)
        numbers[i] = (double *)to[i];
    po_scatter(numbers, 0, points.x, points.y);
    po_scatter(numbers, 2, points.z, points.z);
}

#define PO_LOAD_POINTS(from) po_gather_rows(from).v
#define PO_STORE_POINTS po_store_points
#else
#define PO_LOAD_POINTS(from) po_rows_of(*(from)[0]).v
#define PO_STORE_POINTS(to, points) (*(to)[0] = po_lane_of(points, 0))
#endif

#endif
