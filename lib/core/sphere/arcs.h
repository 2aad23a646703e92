/* The volume, centroid and area vector of a sphere's overlap with a polyhedron, as sums along its edges:
 * the chords that the sphere cuts from the polyhedron's edges, and the arcs in which it meets the faces.
 *
 * Closed forms for such an overlap sum terms as large as the sphere, which cancel to noise in a shallow
 * contact. So the overlap is taken as cones from an apex that lies on it, and no term is much larger than the
 * result. The polar frame has the apex as its origin and the radius as its unit. The sphere's centre is at
 * (0, 0, -H), and its pole at (0, 0, h), with h = 1 - H. A point (x, y, h - w) of the sphere has its tangent
 * plane h + H w from the apex, and dA = dw dphi. Green's theorem takes the integrals over the overlap's
 * curved surface to the arcs round it. With o = x dy - y dx = w (2 - w) dphi,
 *
 *     int w^k dA = oint w^k o / ((k + 1) (2 - w)),
 *     int w^k (x, y) dA = oint w^(k + 1) (dy, -dx) / (k + 1),
 *
 * as long as that surface does not hold the point opposite the pole. Along an arc these are rational
 * functions of the tangent of half the angle, so Gauss-Legendre quadrature on short pieces of arc gives them
 * to rounding, with no arctangent. */
#ifndef PO_CORE_SPHERE_ARCS_H
#define PO_CORE_SPHERE_ARCS_H

#include "core/gjk/ray_cast.h"
#include "core/sphere/caps.h"

/* A piece of arc in the polar frame. It runs anticlockwise round its face's outward normal. Only po_real
 * fields: pieces go into the lanes by index. */
typedef struct po_arc {
    po_vec from, to;
    po_real bulge;  /* The sagitta over half the chord: the tangent of a quarter of the angle. */
    po_real height; /* Of the face's plane above the apex. */
    po_vec normal;
    po_real unused;
} po_arc;

/* Only po_real fields: they are added by index. */
typedef struct po_arc_sums {
    po_real volume;  /* Three times. */
    po_vec moment;   /* Four times the first moment about the apex. */
    po_vec area;     /* The area vector of the flat faces, from the polyhedron to the sphere. */
    po_real surface; /* The whole area. */
    po_real rim;     /* The length of the arcs, roughly. */
} po_arc_sums;

enum {
    PO_ARC_SUMS = sizeof(po_arc_sums) / sizeof(po_real),
    PO_ARC_NUMBERS = sizeof(po_arc) / sizeof(po_real)
};

/* With the chord's middle m, half the chord c, u = c x normal and the bulge b, an arc is m + along c + out u:
 *     along = v (1 + b^2) / (1 + b^2 v^2),   out = b (1 - v^2) / (1 + b^2 v^2),   -1 <= v <= 1.
 * The derivatives here include the quadrature's weight. At -v, `along` and `d_out` change sign. */
typedef struct po_arc_node {
    po_real along, out, d_along, d_out;
} po_arc_node;

enum { PO_ARC_NODE_PAIRS = 4 };

PO_INLINE po_arc_node po_arc_node_at(po_real bulge, int pair)
{
    const double nodes[PO_ARC_NODE_PAIRS] = {0.183434642495649805, 0.525532409916328986, 0.796666477413626740,
                                             0.960289856497536232};
    const double weights[PO_ARC_NODE_PAIRS] = {0.362683783378361983, 0.313706645877887287,
                                               0.222381034453374471, 0.101228536290376259};
    const double v = nodes[pair], weight = weights[pair];
    const po_real square = bulge * bulge, inverse = 1 / po_fma(square, po_splat(v * v), po_splat(1));
    const po_real stretch = (1 + square) * inverse, slope = stretch * inverse;
    const po_arc_node node = {v * stretch, ((1 - v * v) * bulge) * inverse,
                              po_fma(square, po_splat(-weight * v * v), po_splat(weight)) * slope,
                              (-2 * weight * v * bulge) * slope};
    return node;
}

/* An arc's m, c and u. */
typedef struct po_arc_axes {
    po_vec middle, along, out;
} po_arc_axes;

PO_INLINE po_arc_axes po_axes_of_arc(const po_arc *arc)
{
    const po_vec along = po_scale(po_splat(0.5), po_sub(arc->to, arc->from));
    const po_arc_axes axes = {po_add(arc->from, along), along, po_cross(along, arc->normal)};
    return axes;
}

PO_INLINE po_real po_cross_z(po_vec a, po_vec b)
{
    return po_fma(a.x, b.y, -(a.y * b.x));
}

PO_INLINE po_arc_sums po_no_arc_sums(void)
{
    const po_vec zero = po_vec_splat(0, 0, 0);
    const po_arc_sums sums = {zero.x, zero, zero, zero.x, zero.x};
    return sums;
}

/* Adds the cone over a triangle of a face: from the apex's foot on it to a chord. */
PO_INLINE void po_add_chord(po_arc_sums *sums, const po_arc *chord, const po_arc_axes *axes)
{
    const po_real area = po_dot(axes->middle, axes->out), volume = chord->height * area;
    sums->volume += volume;
    sums->surface += area;
    sums->moment = po_add_scaled(po_add_scaled(sums->moment, volume * (2.0 / 3), axes->middle),
                                 volume * chord->height * (1.0 / 3), chord->normal);
}

/* What the quadrature sums along one arc. */
typedef struct po_arc_integrals {
    po_real powers[3];            /* Of w^k o / (2 - w). */
    po_real with_along, with_out; /* Of (h w + H w^2 / 2) d_along, and d_out. */
    po_real segment, segment_out; /* Of out d_along, and out^2 d_along, over half the arc. */
} po_arc_integrals;

/* z gives w only to within the rounding of the radius, while x^2 + y^2 = w (2 - w) has all its digits. So
 * that gives the smaller factor: w, or 2 - w if the arc is `deep` and may come near the point opposite the
 * pole. */
PO_INLINE po_arc_integrals po_integrate_arc(const po_arc_axes *axes, po_real bulge, po_real level, bool deep)
{
    const po_real zero = po_splat(0), pole = 1 - level, half_level = 0.5 * level;
    const po_real middle_along = po_cross_z(axes->middle, axes->along),
                  middle_out = po_cross_z(axes->middle, axes->out),
                  along_out = po_cross_z(axes->along, axes->out);
    /* From the point opposite the pole, so that z is 2 - w. */
    const po_vec middle = po_vec_of(axes->middle.x, axes->middle.y, axes->middle.z + (1 + level));
    po_arc_integrals sum = {{zero, zero, zero}, zero, zero, zero, zero};
    PO_UNROLL for (int pair = 0; pair < PO_ARC_NODE_PAIRS; ++pair)
    {
        const po_arc_node n = po_arc_node_at(bulge, pair);
        const po_vec between = po_add_scaled(middle, n.out, axes->out);
        const po_real strip = n.out * n.d_along;
        const po_real mean_o = po_fma(along_out, po_fma(n.along, n.d_out, -strip), middle_along * n.d_along);
        sum.segment += strip;
        sum.segment_out = po_fma(strip, n.out, sum.segment_out);
        PO_UNROLL for (int side = -1; side <= 1; side += 2)
        {
            const po_real d_out = side < 0 ? -n.d_out : n.d_out;
            const po_vec p = po_add_scaled(between, side < 0 ? -n.along : n.along, axes->along);
            const po_real square = po_fma(p.x, p.x, p.y * p.y);
            po_real rest = p.z;
            if (deep)
                rest = po_select(p.z < 1, square / po_max(2 - p.z, po_splat(1)), p.z);
            const po_real inverse = 1 / po_max(rest, po_splat(1 / PO_LARGE));
            const po_real w = square * inverse, area = po_fma(middle_out, d_out, mean_o) * inverse;
            const po_real lever = w * po_fma(half_level, w, pole), weighted = area * w;
            sum.powers[0] += area;
            sum.powers[1] += weighted;
            sum.powers[2] = po_fma(weighted, w, sum.powers[2]);
            sum.with_along = po_fma(lever, n.d_along, sum.with_along);
            sum.with_out = po_fma(lever, d_out, sum.with_out);
        }
    }
    return sum;
}

/* Adds all that an arc bounds. `level` is H. Round the curved surface the arc runs backwards. */
PO_INLINE void po_add_arc(po_arc_sums *sums, const po_arc *arc, po_real level, bool deep)
{
    const po_arc_axes axes = po_axes_of_arc(arc);
    const po_arc_integrals in = po_integrate_arc(&axes, arc->bulge, level, deep);
    const po_real pole = 1 - level, square = po_dot(axes.along, axes.along);
    /* The cone over the curved surface. */
    const po_real volume = po_fma(0.5 * level, in.powers[1], pole * in.powers[0]);
    const po_real sag = po_fma((1.0 / 3) * level, in.powers[2], 0.5 * pole * in.powers[1]);
    sums->moment.x -= po_fma(in.with_along, axes.along.y, in.with_out * axes.out.y);
    sums->moment.y += po_fma(in.with_along, axes.along.x, in.with_out * axes.out.x);
    sums->moment.z -= po_fma(pole, volume, -sag);
    sums->volume -= volume;
    const po_real segment = 2 * square * in.segment, cone = arc->height * segment;
    sums->surface += segment - in.powers[0];
    sums->area = po_add_scaled(po_add(sums->area, po_cross(axes.middle, axes.along)), segment, arc->normal);
    sums->rim += po_norm1(axes.along);
    /* Those over the segment between the arc and its chord, and over the chord's triangle. */
    sums->volume += cone;
    sums->moment = po_add_scaled(po_add_scaled(sums->moment, cone, axes.middle),
                                 arc->height * square * in.segment_out, axes.out);
    po_add_chord(sums, arc, &axes);
}

/* Adds listed arcs of one pair, with the arcs in the lanes; the list must have room to fill them. The arcs
 * and `totals`, a po_arc_sums, are of plain doubles. */
PO_INLINE void po_sum_arcs_in_lanes(double *list, po_index count, double level, double *totals)
{
    for (int k = 0; k < (PO_LANES - 1) * PO_ARC_NUMBERS; ++k)
        list[count * PO_ARC_NUMBERS + k] = 0;
    po_arc_sums sums = po_no_arc_sums();
    for (po_index first = 0; first < count; first += PO_LANES) {
        po_arc arc;
#if PO_LANES == 1
        arc = ((const po_arc *)list)[first];
#else
        const double *from[PO_LANES];
        PO_EACH_LANE (i)
            from[i] = list + (first + i) * PO_ARC_NUMBERS;
        PO_UNROLL for (int k = 0; k < PO_ARC_NUMBERS; k += 2)
            po_gather(from, k, (po_real *)&arc + k, (po_real *)&arc + k + 1);
#endif
        po_add_arc(&sums, &arc, po_splat(level), level < 0);
    }
    for (int k = 0; k < PO_ARC_SUMS; ++k)
        totals[k] += po_sum_of_lanes(((const po_real *)&sums)[k]);
}

/* The polar frame, in the pair's. */
typedef struct po_polar_frame {
    po_matrix axes;
    po_vec apex;
    po_real level, per_radius; /* H, and the inverse of the unit. */
} po_polar_frame;

/* The apex is the centre's foot on the approach's plane, and the pole lies beyond it. */
PO_INLINE po_polar_frame po_polar_frame_of(const po_sphere *sphere, const po_approach *approach)
{
    const po_real per_radius = 1 / sphere->radius;
    const po_polar_frame frame = {po_ray_of(po_negate(approach->normal), sphere->tolerance).axes,
                                  po_add_scaled(sphere->centre, -approach->height, approach->normal),
                                  approach->height * per_radius, per_radius};
    return frame;
}

/* From a vector that starts at the apex. */
PO_INLINE po_vec po_to_polar(const po_polar_frame *frame, po_vec from_apex)
{
    return po_scale(frame->per_radius, po_multiply(&frame->axes, from_apex));
}

/* As po_is_thin. */
PO_INLINE po_mask po_is_thin_sphere_overlap(const po_arc_sums *sums, const po_sphere *sphere)
{
    return sums->volume * sphere->radius <= 1.5 * sphere->tolerance * po_abs(sums->surface);
}

/* Whether the overlap is so much wider than thick that rounding may put its centroid outside it: that is off
 * by about 2^-53 h / thickness. */
PO_INLINE po_mask po_is_slender(const po_arc_sums *sums, po_real pole)
{
    return sums->volume * sums->volume < PO_MIN_SLENDERNESS * pole * sums->surface * sums->surface;
}

/* The features of an overlap that is not thin, from sums in the pair's axes, and the pole's direction.
 * Turning a sphere about its centre changes nothing, so G is the moment of S acting there. Where S is within
 * rounding of zero, the normal is the approach's. */
PO_INLINE po_features po_features_of_arcs(const po_arc_sums *sums, po_vec apex, po_vec pole, po_real level,
                                          const po_sphere *sphere)
{
    const po_real r = sphere->radius, square = r * r, area = po_length(sums->area);
    const po_mask enclosed = area * r <= 0.5 * sphere->tolerance * sums->rim;
    const po_vec centroid = po_scale(0.75 / (po_abs(sums->volume) + 1 / PO_LARGE / PO_LARGE), sums->moment);
    const po_vec arm = po_add_scaled(centroid, level, pole);
    po_features features;
    features.state = po_select(enclosed, po_splat(PO_ENCLOSED), po_splat(PO_OVERLAPPING));
    features.volume = (1.0 / 3) * square * r * sums->volume;
    features.area = po_keep(po_not(enclosed), square * area);
    features.point = po_add_scaled(apex, r, centroid);
    features.normal = po_select_vec(enclosed, pole, po_scale(-1 / (area + PO_TINY), sums->area));
    features.moment = po_scale(r * po_keep(po_not(enclosed), square), po_cross(arm, sums->area));
    return features;
}

#endif
