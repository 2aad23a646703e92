/* Step 1: GJK, the algorithm of Gilbert, Johnson and Keerthi (1988). It walks a simplex of the Minkowski
 * difference A - B toward the origin:
 *
 * 1. The axis points from the simplex's nearest point toward the origin.
 * 2. Take the support point along the axis. If it falls short of the origin, the axis separates the bodies.
 * 3. Else add it, and keep only the vertex, edge or face whose Voronoi region holds the origin. A
 *    tetrahedron that holds the origin ends the walk: the bodies meet.
 *
 * Only an axis that separates is taken as proof. Any other outcome merely steers the steps that follow, so
 * no rounding in here can make a contact wrong. */
#ifndef PO_CORE_GJK_GJK_H
#define PO_CORE_GJK_GJK_H

#include "core/shape/support.h"

/* The bound on iterations; how many go by before progress is watched; and how many may then gain nothing. */
enum { PO_GJK_ITERATIONS = 200, PO_GJK_UNWATCHED = 10, PO_GJK_IDLE = 6 };

typedef struct po_simplex {
    po_support_point vertex[4]; /* The newest first. Four vertices hold the origin. */
    po_real count;
    po_vec axis; /* From the simplex toward the origin; of any length. */
} po_simplex;

/* How much nearer, squared, the origin is to the ray from q along an edge e than to q: min(q.e, 0)^2/e.e. */
PO_INLINE po_real po_edge_gain(po_vec q, po_vec edge)
{
    const po_real toward = po_min(po_dot(q, edge), po_splat(0));
    return toward * toward / po_dot_plus(edge, edge, po_splat(PO_TINY));
}

/* Whether the origin's foot on the plane of two edges from q, which has the normal first x second, lies
 * between them. */
PO_INLINE po_mask po_is_in_face_region(po_vec q, po_vec normal, po_vec first, po_vec second)
{
    const po_vec across = po_cross(normal, q);
    return (po_dot(across, first) > 0) & (po_dot(across, second) < 0);
}

/* Adds a support point q in the active lanes, and keeps the feature of the simplex that is nearest to the
 * origin. As q made progress, that feature holds q. So only these compete: q itself; the edges e0, e1, e2
 * from q to the old vertices; the faces e0 e1, e1 e2, e2 e0; and the inside. The old vertices that stay
 * are moved to the front. */
PO_INLINE void po_simplex_add(po_simplex *simplex, po_support_point added, po_mask active)
{
    po_support_point *c = simplex->vertex;
    const po_vec q = added.point;
    /* The lanes whose old simplex has at least two vertices, and three. */
    const po_mask two = active & (simplex->count >= 2), three = active & (simplex->count >= 3);
    const po_vec e0 = po_sub(c[0].point, q);
    po_real gain = po_edge_gain(q, e0);
    /* The origin is in a face's region, or inside. In the other lanes, the edge with the most gain wins. */
    po_mask on_face = po_mask_of(0), inside = on_face;
    po_vec normal = e0;
    if (po_any(two)) {
        const po_vec e1 = po_sub(c[1].point, q);
        const po_real gain1 = po_keep(two, po_edge_gain(q, e1));
        normal = po_cross(e0, e1);
        on_face = two & po_is_in_face_region(q, normal, e0, e1);
        /* Edge 1 beats edge 0. */
        po_mask lose0 = gain1 > gain;
        gain = po_max(gain, gain1);
        if (po_any(three)) {
            const po_vec e2 = po_sub(c[2].point, q), normal1 = po_cross(e1, e2), normal2 = po_cross(e2, e0);
            const po_real gain2 = po_keep(three, po_edge_gain(q, e2)), volume = po_dot(normal, e2);
            /* The origin and the opposite vertex are on different sides of face 0, 1 or 2. */
            const po_mask sees0 = volume * po_dot(normal, q) > 0,
                          sees1 = three & (volume * po_dot(normal1, q) > 0),
                          sees2 = three & (volume * po_dot(normal2, q) > 0);
            on_face &= sees0 | po_not(three);
            /* The origin is in the region of face 1, or of face 2. */
            const po_mask on1 = sees1 & po_not(on_face) & po_is_in_face_region(q, normal1, e1, e2);
            const po_mask on2 = sees2 & po_not(on_face | on1) & po_is_in_face_region(q, normal2, e2, e0);
            inside = three & po_not(sees0 | sees1 | sees2);
            on_face |= on1 | on2;
            /* Edge 2 beats both others. */
            const po_mask to2 = po_not(on_face | inside) & (gain2 > gain);
            normal = po_select_vec(on1, normal1, po_select_vec(on2, normal2, normal));
            gain = po_max(gain, gain2);
            lose0 &= po_not(to2 | inside);
            c[3] = po_select_support(inside, c[2], c[3]);
            c[0] = po_select_support(on1 | to2, c[2], c[0]);
            c[1] = po_select_support(on2, c[2], c[1]);
        }
        c[0] = po_select_support(lose0 & po_not(on_face), c[1], c[0]);
        c[2] = po_select_support(active, c[1], c[2]);
    }
    /* The new axis is the face's normal, the perpendicular from the edge, or -q. */
    const po_vec edge = po_sub(c[0].point, q);
    const po_vec off_edge = po_select_vec(gain > 0, po_cross(po_cross(q, edge), edge), po_negate(q));
    const po_vec off_face = po_select_vec(po_dot(normal, q) > 0, po_negate(normal), normal);
    const po_real count = po_select(on_face, po_splat(3), po_select(gain > 0, po_splat(2), po_splat(1)));
    simplex->axis = po_select_vec(active, po_select_vec(on_face, off_face, off_edge), simplex->axis);
    simplex->count = po_select(active, po_select(inside, po_splat(4), count), simplex->count);
    c[1] = po_select_support(active, c[0], c[1]);
    c[0] = po_select_support(active, added, c[0]);
}

/* A simplex of one point. */
PO_INLINE void po_simplex_at(po_simplex *simplex, po_support_point first)
{
    for (int i = 0; i < 4; ++i)
        simplex->vertex[i] = first;
    simplex->count = po_splat(1);
    simplex->axis = po_negate(first.point);
}

/* From A's centre to B's, which is the first axis to try. */
PO_INLINE po_vec po_first_axis(const po_pairs *pairs)
{
    const po_vec line = po_negate(po_centre_difference(pairs));
    return po_select_vec(po_has_one_axis(pairs) | (po_norm1(line) < po_tolerance(&pairs->frame)),
                         po_default_axis(), line);
}

/* Rounding can make a simplex cycle, although each step seems to gain. */
typedef struct po_progress {
    po_real nearest;
    po_real idle_steps;
} po_progress;

/* Drops the lanes that have stalled. A few steps may turn the axis without getting any nearer. */
PO_INLINE void po_drop_stalled(po_progress *progress, const po_simplex *simplex, po_mask *active)
{
    const po_real distance =
        -po_dot(simplex->axis, simplex->vertex[0].point) / (po_length(simplex->axis) + PO_TINY);
    progress->idle_steps = po_keep(distance >= progress->nearest, progress->idle_steps + 1);
    progress->nearest = po_min(distance, progress->nearest);
    *active &= progress->idle_steps < PO_GJK_IDLE;
}

/* One iteration. Sets `apart` where the axis separates, and drops the lanes that are finished: with `early`
 * at the first such axis, else at the point of A - B that is nearest to the origin. False after the last. */
PO_INLINE bool po_gjk_step(const po_pairs *pairs, po_simplex *simplex, po_mask *active, po_mask *apart,
                           bool early)
{
    const po_real margin = po_tolerance(&pairs->frame) * po_norm1(simplex->axis);
    /* The heights along the axis of the simplex, and then of the support point. The origin's is 0. */
    const po_real before = po_dot(simplex->axis, simplex->vertex[0].point);
    *active &= (simplex->count < 4) & (before < -PO_GJK_CONTACT * margin);
    if (!po_any(*active))
        return false;
    const po_support_point added = po_minkowski_support(pairs, simplex->axis, po_bits(*active));
    const po_real after = po_dot(simplex->axis, added.point);
    *apart |= *active & (after < -margin);
    *active &= after - before > PO_MIN_PROGRESS * margin;
    if (early)
        *active &= po_not(*apart);
    if (!po_any(*active))
        return false;
    po_simplex_add(simplex, added, *active);
    return true;
}

/* Returns the lanes that simplex->axis separates, leaving at the first such axis. */
PO_INLINE po_mask po_gjk(const po_pairs *pairs, po_simplex *simplex)
{
    const po_vec start = po_first_axis(pairs);
    po_simplex_at(simplex, po_minkowski_support(pairs, start, PO_ALL_LANES));
    po_mask apart = po_dot(start, simplex->vertex[0].point) < -po_tolerance(&pairs->frame) * po_norm1(start);
    po_mask active = po_not(apart | po_has_one_axis(pairs));
    simplex->axis = po_select_vec(active, simplex->axis, start);
    po_progress progress = {po_splat(PO_HUGE), po_splat(0)};
    for (int iteration = 1; po_gjk_step(pairs, simplex, &active, &apart, true); ++iteration) {
        if (PO_UNLIKELY(iteration >= PO_GJK_UNWATCHED))
            po_drop_stalled(&progress, simplex, &active);
        if (iteration == PO_GJK_ITERATIONS) {
            PO_CAP_REACHED();
            break;
        }
    }
    return apart;
}

/* The barycentric weights of vertices 1 and 2 in the point of a simplex, of up to three, that is nearest
 * to the origin. */
PO_STEP po_vec po_nearest_weights(const po_simplex *simplex)
{
    const po_support_point *c = simplex->vertex;
    const po_vec q = c[0].point, e1 = po_sub(c[1].point, q), e2 = po_sub(c[2].point, q);
    const po_vec normal = po_exact_cross(e1, e2);
    const po_real zero = po_splat(0), one = po_splat(1);
    /* The weight of the third vertex; then the best along the first edge, which absorbs its error. */
    const po_real third = po_dot(normal, po_exact_cross(q, e1)) / (po_dot(normal, normal) + PO_TINY);
    const po_real w2 = po_keep(simplex->count >= 3, po_min(po_max(third, zero), one));
    const po_real second = -po_dot(po_add_scaled(q, w2, e2), e1) / (po_dot(e1, e1) + PO_TINY);
    return po_vec_of(po_keep(simplex->count >= 2, po_min(po_max(second, zero), one - w2)), w2, zero);
}

/* The witness point on B: the vertices of B that made the simplex, with these weights for its vertices 1
 * to 3, and `rest` for the first. */
PO_INLINE po_vec po_mix_on_b(const po_pairs *pairs, const po_simplex *simplex, po_real rest, po_vec weights)
{
    po_vec mix = po_scale(rest, po_support_on_b(pairs, &simplex->vertex[0]));
    mix = po_add_scaled(mix, weights.x, po_support_on_b(pairs, &simplex->vertex[1]));
    mix = po_add_scaled(mix, weights.y, po_support_on_b(pairs, &simplex->vertex[2]));
    return po_add_scaled(mix, weights.z, po_support_on_b(pairs, &simplex->vertex[3]));
}

#endif
