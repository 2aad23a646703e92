/* Step 5: volume, centroid, area vector and moment, as sums over the triangles of the overlap's surface.
 * With an apex p, a triangle a b c of weight w, N = (b - a) x (c - a) and m = a + b + c - 3 p:
 *
 *     6 V = sum N.(a - p)
 *     24 V (centroid - p) = sum N.(a - p) m
 *     2 S = sum w N
 *     G = sum w m x N / 6 - (centroid - p) x S
 *
 * A closed surface has no net area vector or moment, so the weights 1/2 (A), -1/2 (B) and 0 (shared) may
 * all be moved by a constant. They are moved so that one body's faces weigh nothing. */
#ifndef PO_CORE_FEATURES_INTEGRALS_H
#define PO_CORE_FEATURES_INTEGRALS_H

#include "core/overlap/polytope.h"
#include "core/shape/support.h"

/* Corners must come from po_snap with a grain of 1. Then the edges are exact, and the normal is accurate even
 * in an overlap as thin as a needle, where the plain cross product would cancel to noise. */
typedef struct po_triangle {
    po_vec normal;  /* Twice the area vector. */
    po_vec middle;  /* Three times the centroid, from the apex. */
    po_real volume; /* Six times that of the tetrahedron to the apex. */
} po_triangle;

/* The four sums above, and as the surface sum |N| in the 1-norm. Only po_real fields: they add by index. */
typedef struct po_totals {
    po_real volume, surface;
    po_vec centre, area, moment;
} po_totals;

enum { PO_TOTALS = sizeof(po_totals) / sizeof(po_real) };

typedef struct po_sums {
    po_vec apex;      /* A vertex of the overlap, so that no term is much larger than the result. */
    po_vec low, high; /* The box round the overlap. */
    po_totals total;
} po_sums;

/* A contact in the frame, but for its depth. Only po_real fields: a lane is copied in by stride. */
typedef struct po_features {
    po_real state, volume, area;
    po_vec point, normal, moment;
} po_features;

/* The box starts empty: the frame's overlap lies within 1 of the origin. */
PO_INLINE po_sums po_no_sums(void)
{
    const po_vec zero = po_vec_splat(0, 0, 0);
    const po_sums sums = {
        zero, po_vec_splat(4, 4, 4), po_vec_splat(-4, -4, -4), {zero.x, zero.x, zero, zero, zero}};
    return sums;
}

PO_INLINE po_features po_no_features(void)
{
    const po_vec zero = po_vec_splat(0, 0, 0);
    const po_features features = {zero.x, zero.x, zero.x, zero, zero, zero};
    return features;
}

PO_INLINE po_triangle po_triangle_of(po_vec apex, po_vec a, po_vec b, po_vec c)
{
    const po_vec from_apex = po_sub(a, apex), ab = po_sub(b, a), ac = po_sub(c, a);
    const po_vec normal = po_exact_cross(ab, ac);
    const po_triangle triangle = {normal, po_add_scaled(po_add(ab, ac), po_splat(3), from_apex),
                                  po_dot(normal, from_apex)};
    return triangle;
}

/* area += N, and moment += m x N. */
PO_INLINE void po_add_area_terms(po_totals *total, po_vec normal, po_vec middle)
{
    total->area = po_add(total->area, normal);
    total->moment.x = po_fma(middle.y, normal.z, po_fma(-middle.z, normal.y, total->moment.x));
    total->moment.y = po_fma(middle.z, normal.x, po_fma(-middle.x, normal.z, total->moment.y));
    total->moment.z = po_fma(middle.x, normal.y, po_fma(-middle.y, normal.x, total->moment.z));
}

PO_INLINE void po_add_volume_terms(po_totals *total, const po_triangle *triangle)
{
    total->volume += triangle->volume;
    total->surface += po_norm1(triangle->normal);
    total->centre = po_add_scaled(total->centre, triangle->volume, triangle->middle);
}

PO_INLINE void po_add_triangle(po_totals *total, const po_triangle *triangle, po_real weight)
{
    po_add_volume_terms(total, triangle);
    po_add_area_terms(total, po_scale(weight, triangle->normal), triangle->middle);
}

/* Adds listed triangles of one pair, with the triangles in the lanes; the list must have room to fill them.
 * `plane` has been replaced by minus twice the weight. `totals` is a po_totals of plain doubles. */
PO_INLINE void po_sum_in_lanes(PO_SCRATCH const po_row *points, int32_t apex, po_listed_triangle *list,
                               po_index count, double *totals)
{
    const po_listed_triangle nothing = {{apex, apex, apex}, 0};
    PO_EACH_LANE (i)
        list[count + i] = nothing;
    po_totals total = po_no_sums().total;
    for (po_index first = 0; first < count; first += PO_LANES) {
        po_vec corners[3];
        int32_t weights[PO_LANES];
        PO_UNROLL for (int k = 0; k < 3; ++k)
        {
            PO_SCRATCH const po_row *from[PO_LANES];
            PO_EACH_LANE (i)
                from[i] = &points[list[first + i].corner[k]];
            corners[k] = PO_LOAD_POINTS(from);
        }
        PO_EACH_LANE (i)
            weights[i] = list[first + i].plane;
        const po_triangle triangle =
            po_triangle_of(po_rows_of(points[apex]).v, corners[0], corners[1], corners[2]);
        po_add_triangle(&total, &triangle, -0.5 * po_real_of(weights));
    }
    PO_UNROLL for (int k = 0; k < PO_TOTALS; ++k) totals[k] += po_sum_of_lanes(((const po_real *)&total)[k]);
}

/* Those of `lanes` whose triangle lies in a plane of both bodies. Each is tried against the other body than
 * its own, in that one's coordinates. */
PO_STEP po_mask po_is_shared(const po_pairs *pairs, po_vec apex, const po_triangle *triangle, int lanes,
                             po_mask from_b)
{
    const po_frame *frame = &pairs->frame;
    po_vec middle = po_add_scaled(apex, po_splat(1.0 / 3), triangle->middle), normal = triangle->normal;
    po_real tolerance = po_tolerance(frame);
    const int of_b = po_bits(from_b);
    if (of_b) {
        middle = po_select_vec(from_b, po_point_in_a(frame, middle), middle);
        normal = po_select_vec(from_b, po_multiply_transposed(&frame->a_to_b.rotation, normal), normal);
        tolerance = po_select(from_b, tolerance / frame->ratio, tolerance);
    }
    int shared = 0;
    PO_EACH_LANE_OF (i, lanes)
        shared |= (po_shared_plane(of_b >> i & 1 ? pairs->a[i] : pairs->b[i], po_lane_of(middle, i),
                                   po_lane_of(normal, i), PO_LANE(tolerance, i)) >= 0)
                  << i;
    return po_mask_of(shared);
}

/* A convex body's inscribed radius is at most 3 volume / surface. If that is within the accuracy, the bodies
 * only touch. The sums must cover the whole surface. */
PO_INLINE po_mask po_is_thin(const po_sums *sums, po_real tolerance)
{
    return sums->total.volume <= 1.5 * tolerance * sums->total.surface;
}

/* Rules po_is_thin out from the box alone, whose surface is at most twice its diagonal squared. */
PO_INLINE po_mask po_is_surely_thick(const po_sums *sums, po_real tolerance)
{
    const po_vec diagonal = po_sub(sums->high, sums->low);
    return sums->total.volume > 12 * tolerance * po_dot(diagonal, diagonal);
}

/* Rounding moves the area vector by the girth, about surface / length, times the error in a vertex. */
PO_INLINE po_mask po_has_no_area(const po_sums *sums, po_real tolerance)
{
    return po_length(sums->total.area) * po_norm1(po_sub(sums->high, sums->low)) <=
           0.5 * tolerance * sums->total.surface;
}

/* For sums that have no box or surface of their own, but lie in a ball. The surface is twice 4 pi r^2, times
 * sqrt(3) for its 1-norm, and doubled as the overlap's own box may be half as long. */
PO_INLINE void po_bound_by_ball(po_sums *sums, po_real radius)
{
    sums->low = po_vec_splat(0, 0, 0);
    sums->high = po_vec_of(radius + radius, sums->low.y, sums->low.z);
    sums->total.surface = 88 * radius * radius;
}

/* The features of an overlap that has volume, but for its normal if it is enclosed in a finite body. */
PO_INLINE po_features po_features_of(const po_sums *sums, const po_pairs *pairs)
{
    const po_real twice_area = po_length(sums->total.area);
    const po_vec from_apex = po_scale(0.25 / (po_abs(sums->total.volume) + PO_TINY), sums->total.centre);
    const po_mask enclosed = po_has_no_area(sums, po_tolerance(&pairs->frame));
    po_features features;
    features.state = po_select(enclosed, po_splat(PO_ENCLOSED), po_splat(PO_OVERLAPPING));
    features.volume = sums->total.volume / 6;
    features.area = po_select(enclosed, po_splat(0), 0.5 * twice_area);
    features.point = po_add(sums->apex, from_apex);
    features.normal = po_admit_axis(pairs, po_scale(1 / (twice_area + PO_TINY), sums->total.area));
    features.moment = po_add_scaled(po_scale(po_splat(1.0 / 6), sums->total.moment), po_splat(-0.5),
                                    po_cross(from_apex, sums->total.area));
    return features;
}

#endif
