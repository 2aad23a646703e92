/* Step 2: from GJK's common point, which usually lies on the overlap's surface, to a point inside it.
 * Duality (overlap/duality.h) needs one as its centre, and tracing starts there. */
#ifndef PO_CORE_GJK_INTERIOR_POINT_H
#define PO_CORE_GJK_INTERIOR_POINT_H

#include "core/gjk/gjk.h"

/* Shrinks both bodies toward their centres as far as GJK's tetrahedron still holds the origin. With l the
 * origin's barycentric weights and m those of the centres' difference, the origin is also s parts that
 * difference and l - s m the vertices, and a ratio test gives the largest s. The same mix of B's centre and
 * vertices then lies at least s inscribed radii inside each body.
 *
 * In symmetric poses the origin falls on a smaller simplex, and its common point is taken as it is. The
 * point only orders the planes for quickhull, whose result is right for any point. */
PO_INLINE po_vec po_interior_point(const po_pairs *pairs, const po_simplex *simplex, po_mask wanted)
{
    const po_support_point *c = simplex->vertex;
    const po_vec q = c[0].point, to_centre = po_sub(po_centre_difference(pairs), q);
    const po_vec e1 = po_sub(c[1].point, q), e2 = po_sub(c[2].point, q), e3 = po_sub(c[3].point, q);
    const po_matrix faces = {po_cross(e2, e3), po_cross(e3, e1), po_cross(e1, e2)};
    const po_real volume = po_dot(faces.x, e1), zero = po_splat(0), one = po_splat(1);
    const po_mask solid = (simplex->count == 4) & (po_abs(volume) > 1 / (PO_LARGE * PO_LARGE));
    const po_real per_volume = po_keep(solid, volume / po_fma(volume, volume, po_splat(PO_TINY)));
    /* Cramer's rule gives the weights of vertices 1 to 3; the first has what is left of 1. */
    const po_vec l = po_scale(-per_volume, po_multiply(&faces, q)),
                 m = po_scale(per_volume, po_multiply(&faces, to_centre));

    const po_real least = po_splat(1 / PO_LARGE);
    const po_real ratio =
        po_min(po_min(l.x / po_max(m.x, least), l.y / po_max(m.y, least)),
               po_min(l.z / po_max(m.z, least), (1 - l.x - l.y - l.z) / po_max(1 - m.x - m.y - m.z, least)));
    const po_real shrink = po_keep(solid, po_min(po_max(ratio, zero), one));
    po_vec w =
        po_min_vec(po_max_vec(po_add_scaled(l, -shrink, m), po_vec_splat(0, 0, 0)), po_vec_splat(1, 1, 1));
    if (PO_UNLIKELY(po_any(wanted & po_not(solid | (simplex->count == 1)))))
        w = po_select_vec(solid, w, po_nearest_weights(simplex));
    return po_add_scaled(po_mix_on_b(pairs, simplex, 1 - shrink - w.x - w.y - w.z, w), shrink,
                         po_gather_centres(pairs->b));
}

#endif
