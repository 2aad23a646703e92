/* Step 1: the algorithm of Gilbert, Johnson and Keerthi, which walks a simplex of A - B toward the origin.
 *
 * Only an axis that separates is taken as proof. Any other outcome merely steers the steps that follow, so
 * no rounding in here can make a contact wrong. */
#ifndef PO_CORE_GJK_H
#define PO_CORE_GJK_H

#include "support.h"

enum { PO_GJK_ITERATIONS = 64 };

/* A point of A - B, and the vertex of B in it. */
typedef struct po_corner {
    po_vec point, on_b;
} po_corner;

typedef struct po_simplex {
    po_corner corner[4]; /* The newest first. Four corners hold the origin. */
    po_real count;
    po_vec axis; /* From the simplex toward the origin; of any length. */
} po_simplex;

PO_INLINE po_corner po_corner_of(po_support support)
{
    const po_corner corner = {po_difference(support), support.b.v};
    return corner;
}

PO_INLINE po_corner po_choose_corner(po_mask mask, po_corner yes, po_corner no)
{
    const po_corner corner = {po_choose(mask, yes.point, no.point), po_choose(mask, yes.on_b, no.on_b)};
    return corner;
}

/* An edge from the new point q to an old one. */
typedef struct po_spoke {
    po_vec along;
    po_vec twist; /* q x along. */
    po_real gain; /* How much nearer, squared, the origin is to the edge than to q. */
} po_spoke;

PO_INLINE po_spoke po_spoke_to(po_vec q, po_vec old, po_mask exists)
{
    const po_vec along = po_sub(old, q);
    const po_real toward = po_max(-po_dot(q, along), po_splat(0));
    const po_real gain = toward * toward / (po_dot(along, along) + PO_TINY);
    const po_spoke spoke = {along, po_cross(q, along), po_select(exists, gain, po_splat(0))};
    return spoke;
}

/* The triangle between two spokes. */
typedef struct po_wedge {
    po_vec normal;
    po_real offset; /* normal.q */
    po_mask under;  /* The origin's foot on its plane lies between the spokes. */
} po_wedge;

PO_INLINE po_wedge po_wedge_between(po_vec q, const po_spoke *first, const po_spoke *second)
{
    const po_vec normal = po_cross(first->along, second->along);
    const po_wedge wedge = {normal, po_dot(normal, q),
                            (po_dot(normal, first->twist) > 0) & (po_dot(normal, second->twist) < 0)};
    return wedge;
}

/* Adds a point in the active lanes, and keeps the face of the simplex that is nearest to the origin. As the
 * point made progress, that face holds it: so only the three spokes and three wedges at it compete. */
PO_INLINE void po_simplex_add(po_simplex *simplex, po_corner added, po_mask active)
{
    const po_vec q = added.point;
    const po_corner c0 = simplex->corner[0], c1 = simplex->corner[1], c2 = simplex->corner[2];
    const po_mask two = simplex->count >= 2, three = simplex->count >= 3;
    const po_spoke s0 = po_spoke_to(q, c0.point, active), s1 = po_spoke_to(q, c1.point, two),
                   s2 = po_spoke_to(q, c2.point, three);
    const po_wedge w0 = po_wedge_between(q, &s0, &s1), w1 = po_wedge_between(q, &s1, &s2),
                   w2 = po_wedge_between(q, &s2, &s0);

    const po_real volume = po_dot(w0.normal, s2.along);
    const po_mask sees0 = volume * w0.offset > 0, sees1 = volume * w1.offset > 0,
                  sees2 = volume * w2.offset > 0;
    const po_mask inside = three & po_not(sees0 | sees1 | sees2);
    const po_mask on0 = two & w0.under & (sees0 | po_not(three));
    const po_mask on1 = three & w1.under & sees1 & po_not(on0);
    const po_mask on2 = three & w2.under & sees2 & po_not(on0 | on1);
    const po_mask on_wedge = on0 | on1 | on2, on_spoke = po_not(on_wedge | inside);
    const po_real gain = po_max(s0.gain, po_max(s1.gain, s2.gain));
    const po_mask from1 = on1 | (on_spoke & (s1.gain == gain));
    const po_mask from2 = on2 | (on_spoke & (s2.gain == gain));

    const po_corner second = po_choose_corner(from2, c2, po_choose_corner(from1, c1, c0));
    const po_vec along = po_sub(second.point, q),
                 twist = po_choose(from2, s2.twist, po_choose(from1, s1.twist, s0.twist));
    const po_vec normal = po_choose(on2, w2.normal, po_choose(on1, w1.normal, w0.normal));
    const po_vec off_wedge = po_choose(po_dot(normal, q) > 0, po_negate(normal), normal);
    const po_vec off_spoke = po_choose(gain > 0, po_cross(twist, along), po_negate(q));
    const po_real count = po_select(on_spoke, po_select(gain > 0, po_splat(2), po_splat(1)),
                                    po_select(inside, po_splat(4), po_splat(3)));

    simplex->axis = po_choose(active, po_choose(on_wedge, off_wedge, off_spoke), simplex->axis);
    simplex->count = po_select(active, count, simplex->count);
    simplex->corner[3] = po_choose_corner(active, c2, simplex->corner[3]);
    simplex->corner[2] = po_choose_corner(active & po_not(on1), po_choose_corner(on2, c0, c1), c2);
    simplex->corner[1] = po_choose_corner(active, second, c1);
    simplex->corner[0] = po_choose_corner(active, added, c0);
}

/* Returns the lanes that simplex->axis separates. With `early` it leaves at the first such axis, else at the
 * point of A - B that is nearest to the origin. */
PO_INLINE po_mask po_gjk(const po_pairs *pairs, po_simplex *simplex, bool early)
{
    const po_real tolerance = po_tolerance(&pairs->frame);
    const po_vec line = po_negate(po_centre_difference(pairs));
    const po_vec start = po_choose(pairs->wall | (po_rough_length(line) < tolerance), po_into_wall(), line);
    const po_corner first = po_corner_of(po_support_along(pairs, start, PO_ALL_LANES));
    po_mask apart = po_dot(start, first.point) < -tolerance * po_rough_length(start);
    po_mask active = po_not(early ? apart | pairs->wall : pairs->wall);
    for (int i = 0; i < 4; ++i)
        simplex->corner[i] = first;
    simplex->count = po_splat(1);
    simplex->axis = po_choose(active, po_negate(first.point), start);

    for (int iteration = 0; iteration < PO_GJK_ITERATIONS; ++iteration) {
        const po_real margin = tolerance * po_rough_length(simplex->axis);
        const po_real before = po_dot(simplex->axis, simplex->corner[0].point);
        active &= (simplex->count < 4) & (before < -0.25 * margin);
        if (!po_any(active))
            break;
        const po_corner added = po_corner_of(po_support_along(pairs, simplex->axis, po_bits(active)));
        const po_real after = po_dot(simplex->axis, added.point);
        apart |= active & (after < -margin);
        active &= after - before > 0x1p-6 * margin;
        if (early)
            active &= po_not(apart);
        if (!po_any(active))
            break;
        po_simplex_add(simplex, added, active);
    }
    return apart;
}

/* The point of a simplex of up to three corners that is nearest to the origin, and its part on B. */
PO_STEP po_corner po_nearest_corner(const po_simplex *simplex)
{
    const po_corner *c = simplex->corner;
    const po_vec q = c[0].point, e1 = po_sub(c[1].point, q), e2 = po_sub(c[2].point, q);
    const po_vec normal = po_exact_cross(e1, e2);
    const po_real zero = po_splat(0), one = po_splat(1);
    /* The weight of the third corner; then the best along the first edge, which absorbs its error. */
    const po_real third = po_dot(normal, po_exact_cross(q, e1)) / (po_dot(normal, normal) + PO_TINY);
    const po_real w2 = po_select(simplex->count == 3, po_min(po_max(third, zero), one), zero);
    const po_vec base = po_add_scaled(q, w2, e2);
    const po_real second = -po_dot(base, e1) / (po_dot(e1, e1) + PO_TINY);
    const po_real w1 = po_select(simplex->count >= 2, po_min(po_max(second, zero), one - w2), zero);
    const po_corner nearest = {
        po_add_scaled(base, w1, e1),
        po_add_scaled(po_between(c[0].on_b, c[2].on_b, w2), w1, po_sub(c[1].on_b, c[0].on_b))};
    return nearest;
}

#endif
