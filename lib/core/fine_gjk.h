/* GJK for the distances that rounding denies to the quick one. One pair at a time.
 *
 * Between nearly parallel features the last steps only turn the axis: a turn t gains t^2 / 2 of the distance,
 * which is lost in rounding, yet moves the far side of a face by t. So no distances are compared here. The
 * corners lie on a grid, where they subtract exactly, and each choice is the sign of an angle between exact
 * cross products, which is as good across the narrowest gap as across the widest. */
#ifndef PO_CORE_FINE_GJK_H
#define PO_CORE_FINE_GJK_H

#include "gjk.h"
#include "precise.h"

#if PO_LANES == 1

/* The edges from a new corner q to the old ones. */
typedef struct po_spokes {
    int count, wedge_count;
    po_vec along[3];
    po_vec moment[3]; /* q x along. */
    bool left[3];  /* Whether the origin's foot is inside the wedge from spoke k to the next, by spoke k, */
    bool right[3]; /* and by the next. */
    po_vec normal[3]; /* Of that wedge: outward, if there are three. */
} po_spokes;

PO_INLINE po_spokes po_spokes_from(const po_simplex *simplex, po_vec q)
{
    po_spokes s = {.count = (int)simplex->count};
    s.wedge_count = s.count == 3 ? 3 : s.count - 1;
    for (int k = 0; k < s.count; ++k) {
        s.along[k] = po_sub(simplex->corner[k].point, q);
        s.moment[k] = po_exact_cross(q, s.along[k]);
    }
    for (int k = 0; k < s.wedge_count; ++k) {
        s.normal[k] = po_exact_cross(s.along[k], s.along[(k + 1) % 3]);
        s.left[k] = po_dot(s.normal[k], s.moment[k]) > 0;
        s.right[k] = po_dot(s.normal[k], s.moment[(k + 1) % 3]) < 0;
    }
    return s;
}

/* The spoke that is nearest to the origin, or -1 for q itself, given that no wedge is. Where the signs single
 * out none, it is the one beyond which the others reach least. */
PO_INLINE int po_nearest_spoke(const po_spokes *s, po_vec q, po_vec *axis)
{
    int best = -1;
    double least = 0x1p1000;
    for (int k = -1; k < s->count; ++k) {
        if (k >= 0 && po_dot(q, s->along[k]) >= 0)
            continue;
        const po_vec toward = po_unit(k < 0 ? po_negate(q) : po_cross(s->moment[k], s->along[k]));
        const bool certain = k >= 0 && !s->left[k] && !s->right[(k + 2) % 3];
        double reach = 0;
        for (int other = 0; other < s->count && !certain; ++other)
            reach = po_max(reach, po_dot(toward, s->along[other]));
        if (certain || reach < least) {
            best = k;
            *axis = toward;
            least = reach;
        }
    }
    return best;
}

/* As po_simplex_add, but the axis is a unit vector, and a triangle's corners run anticlockwise about it. */
PO_INLINE po_simplex po_fine_add(const po_simplex *old, po_corner added)
{
    const po_corner *c = old->corner;
    const po_spokes s = po_spokes_from(old, added.point);
    bool inside = s.count == 3;
    for (int k = 0; k < s.wedge_count; ++k) {
        const bool faces = po_precise_triple(s.along[k], s.along[(k + 1) % 3], added.point) < 0;
        inside &= !faces;
        if (s.left[k] && s.right[k] && (faces || s.count == 2)) {
            const po_simplex wedge = {{added, c[faces ? k : 1], c[faces ? (k + 1) % 3 : 0], added},
                                      3,
                                      po_scale(faces ? 1 : -1, po_unit(s.normal[k]))};
            return wedge;
        }
    }
    po_simplex next = {{added, c[0], c[1], c[2]}, 4, old->axis};
    if (!inside) {
        const int k = po_nearest_spoke(&s, added.point, &next.axis);
        next.corner[1] = k < 0 ? added : c[k];
        next.count = k < 0 ? 1 : 2;
    }
    return next;
}

/* The origin's weights for corners 1 to 3 of a tetrahedron from po_fine_add, however flat. */
PO_INLINE po_vec po_inner_weights(const po_simplex *simplex)
{
    const po_vec q = simplex->corner[0].point;
    const po_vec e1 = po_sub(simplex->corner[1].point, q), e2 = po_sub(simplex->corner[2].point, q),
                 e3 = po_sub(simplex->corner[3].point, q);
    const po_vec parts =
        po_vec_of(po_precise_triple(e2, e3, q), po_precise_triple(e3, e1, q), po_precise_triple(e1, e2, q));
    return po_scale(1 / (po_max(po_precise_triple(e2, e1, e3), po_rough_length(parts)) + PO_TINY), parts);
}

PO_INLINE po_corner po_corner_on_grid(const po_pairs *pair, po_corner corner)
{
    corner.point = po_snap(corner.point, 4 * pair->frame.radius);
    return corner;
}

/* From a simplex's first corner to one that is nearest to the origin, or all but touches it, or holds it. */
PO_INLINE void po_fine_gjk(const po_pairs *pair, po_simplex *simplex)
{
    const double tolerance = po_tolerance(&pair->frame);
    po_simplex_at(simplex, po_corner_on_grid(pair, simplex->corner[0]));
    simplex->axis = po_unit(simplex->axis);
    for (int iteration = 0; iteration < PO_GJK_ITERATIONS; ++iteration) {
        const po_vec last = simplex->corner[0].point;
        if (simplex->count == 4 || po_dot(simplex->axis, last) > -0x1p-3 * tolerance)
            return;
        const po_corner added = po_corner_on_grid(pair, po_support_along(pair, simplex->axis, PO_ALL_LANES));
        if (po_dot(simplex->axis, po_sub(added.point, last)) <= 0x1p-5 * tolerance)
            return;
        *simplex = po_fine_add(simplex, added);
    }
    PO_CAP_REACHED();
}

#endif
#endif
