/* Step 6, the depth: how far B must move along the normal n to leave A. That is max {t : t n in A - B},
 * where a ray from the origin leaves the Minkowski difference. This linear programme is solved by the
 * simplex method, as in the second phase of Snethen's Minkowski portal refinement (MPR):
 *
 * 1. A portal is a triangle of points of A - B that the ray passes through.
 * 2. Take the support point along the portal's normal. If it is not beyond the portal, the portal lies on
 *    the surface of A - B, and the ray's crossing is the depth.
 * 3. Else it replaces the one vertex that keeps the ray inside, and the crossing moves outward.
 *
 * The first portal is the last step's, or a face of GJK's tetrahedron, or one that a guessed overlap suggests
 * (cache/depth_seed.h), or a speck round the origin. */
#ifndef PO_CORE_GJK_RAY_CAST_H
#define PO_CORE_GJK_RAY_CAST_H

#include "core/gjk/gjk.h"

/* The bound on pivots; how many go by before progress is watched; and how many may then gain nothing. */
enum { PO_CAST_ITERATIONS = 200, PO_CAST_UNWATCHED = 24, PO_CAST_IDLE = 16 };

typedef struct po_ray {
    po_matrix axes; /* The ray runs along the third. */
    po_vec origin;  /* In those axes. */
} po_ray;

/* Vertices in the ray's axes, anticlockwise round it. Their z is how far along the ray they are. */
typedef struct po_portal {
    po_support_point vertex[3];
} po_portal;

/* Completes the unit direction d to an orthonormal basis (Frisvad's, after Duff et al.). The ray is moved
 * aside by a little more than rounding. In symmetric poses it would run exactly through an edge or vertex
 * of A - B, where the portal could collapse or cycle. */
PO_INLINE po_ray po_ray_of(po_vec d, po_real tolerance)
{
    const po_real sign = po_select(d.z < 0, po_splat(-1), po_splat(1));
    const po_real k = -1 / (sign + d.z), kxy = k * d.x * d.y;
    po_ray ray;
    ray.axes.x = po_vec_of(1 + sign * k * d.x * d.x, sign * kxy, -sign * d.x);
    ray.axes.y = po_vec_of(kxy, sign + k * d.y * d.y, -d.y);
    ray.axes.z = d;
    ray.origin = po_scale(tolerance, po_vec_splat(PO_RAY_OFFSET));
    return ray;
}

PO_INLINE po_support_point po_in_ray_axes(const po_ray *ray, po_support_point vertex)
{
    vertex.point = po_sub(po_multiply(&ray->axes, vertex.point), ray->origin);
    return vertex;
}

/* Positive if b is anticlockwise of a round the ray. */
PO_INLINE po_real po_winding(po_vec a, po_vec b)
{
    return po_fma(a.x, b.y, -(a.y * b.x));
}

/* A speck round the ray's origin, which is inside A - B. */
PO_INLINE po_portal po_first_portal(po_real tolerance)
{
    const po_real zero = po_splat(0), size = 0.25 * tolerance;
    const po_portal portal = {
        {{{size, zero, zero}, zero}, {{-size, size, zero}, zero}, {{-size, -size, zero}, zero}}};
    return portal;
}

/* Takes this triangle instead, in the lanes where the ray passes through it anticlockwise. Returns those. */
PO_INLINE po_mask po_try_portal(po_portal *portal, po_support_point a, po_support_point b, po_support_point c,
                                po_mask lanes, po_real noise)
{
    const po_real least = po_min(po_min(po_winding(a.point, b.point), po_winding(b.point, c.point)),
                                 po_winding(c.point, a.point));
    const po_mask holds = lanes & (least > noise);
    portal->vertex[0] = po_select_support(holds, a, portal->vertex[0]);
    portal->vertex[1] = po_select_support(holds, b, portal->vertex[1]);
    portal->vertex[2] = po_select_support(holds, c, portal->vertex[2]);
    return holds;
}

/* Windings below this may have the wrong sign. */
PO_INLINE po_real po_winding_noise(const po_support_point *vertices, int count)
{
    po_real longest = po_splat(0);
    for (int k = 0; k < count; ++k)
        longest = po_max(longest, po_dot(vertices[k].point, vertices[k].point));
    return PO_WINDING_ERROR * longest;
}

/* The portal of the last step. Any hint is safe. Returns the lanes in which it still lies on the surface of
 * A - B, as it mostly does. That takes only the support value along its normal, which does not wait for the
 * ray. */
PO_INLINE po_mask po_portal_of_hints(const po_pairs *pairs, const po_ray *ray,
                                     PO_GLOBAL uint32_t *const hints[PO_LANES], po_mask lanes,
                                     po_portal *portal)
{
    po_support_point c[3];
    PO_UNROLL for (int k = 0; k < 3; ++k) c[k] = po_support_of_hint(pairs, hints, k);
    const po_vec normal = po_exact_cross(po_sub(c[1].point, c[0].point), po_sub(c[2].point, c[0].point));
    const po_mask on_surface = po_minkowski_support_value(pairs, normal) - po_dot(normal, c[0].point) <=
                               PO_MIN_PROGRESS * po_tolerance(&pairs->frame) * po_norm1(normal);
    PO_UNROLL for (int k = 0; k < 3; ++k) c[k] = po_in_ray_axes(ray, c[k]);
    return on_surface & po_try_portal(portal, c[0], c[1], c[2], lanes & po_not(po_has_one_axis(pairs)),
                                      po_winding_noise(c, 3));
}

/* The face by which the ray leaves GJK's tetrahedron. `flip` orders its vertices so that all four faces
 * look outward. */
PO_INLINE void po_portal_from(const po_simplex *simplex, const po_ray *ray, po_portal *portal)
{
    po_support_point c[4];
    for (int k = 0; k < 4; ++k)
        c[k] = po_in_ray_axes(ray, simplex->vertex[k]);
    const po_vec across = po_cross(po_sub(c[1].point, c[0].point), po_sub(c[2].point, c[0].point));
    const po_mask flip = po_dot(across, po_sub(c[3].point, c[0].point)) > 0, solid = simplex->count == 4;
    const po_support_point c1 = po_select_support(flip, c[2], c[1]), c2 = po_select_support(flip, c[1], c[2]);
    const po_real noise = po_winding_noise(c, 4);
    po_try_portal(portal, c[0], c1, c2, solid, noise);
    po_try_portal(portal, c[0], c[3], c1, solid, noise);
    po_try_portal(portal, c1, c[3], c2, solid, noise);
    po_try_portal(portal, c2, c[3], c[0], solid, noise);
}

PO_INLINE po_vec po_portal_normal(const po_portal *portal)
{
    const po_support_point *c = portal->vertex;
    return po_exact_cross(po_sub(c[1].point, c[0].point), po_sub(c[2].point, c[0].point));
}

/* The new point and the portal's vertices make three triangles round the ray, and one of them holds it.
 * Seen along the ray, the line through the new point has vertex k on its left or not: vertex 1 goes if 2
 * is left and 0 is not, vertex 2 if 0 is left and 1 is not, and else vertex 0. */
PO_INLINE void po_pivot(po_portal *portal, po_support_point added, po_mask active)
{
    po_support_point *c = portal->vertex;
    const po_mask left0 = po_winding(added.point, c[0].point) >= 0,
                  left1 = po_winding(added.point, c[1].point) >= 0,
                  left2 = po_winding(added.point, c[2].point) >= 0;
    const po_mask for1 = left2 & po_not(left0), for2 = left0 & po_not(left1);
    c[0] = po_select_support(active & po_not(for1 | for2), added, c[0]);
    c[1] = po_select_support(active & for1, added, c[1]);
    c[2] = po_select_support(active & for2, added, c[2]);
}

/* Where the ray crosses the portal's plane: normal.a / normal.z. The clamp keeps rounding from putting
 * that outside the portal, however steep it is. */
PO_INLINE po_real po_portal_distance(const po_portal *portal, po_vec normal)
{
    const po_vec a = portal->vertex[0].point, b = portal->vertex[1].point, c = portal->vertex[2].point;
    const po_real crossing = po_dot(normal, a) / po_max(normal.z, po_splat(PO_TINY));
    return po_min(po_max(crossing, po_min(po_min(a.z, b.z), c.z)), po_max(po_max(a.z, b.z), c.z));
}

/* Moves the portal out to the surface of A - B in the active lanes, and returns its distance along the ray.
 * Along a pair's only axis, which meets that surface squarely, the first support point tells that distance.
 */
PO_INLINE po_real po_ray_cast(const po_pairs *pairs, const po_ray *ray, po_portal *portal, po_mask active)
{
    const po_real noise = PO_MIN_PROGRESS * po_tolerance(&pairs->frame);
    po_vec normal = po_portal_normal(portal);
    po_real support_value = po_splat(0), farthest = support_value, idle_pivots = support_value;
    for (int iteration = 1; po_any(active); ++iteration) {
        const po_support_point added = po_in_ray_axes(
            ray, po_minkowski_support(pairs, po_multiply_transposed(&ray->axes, normal), po_bits(active)));
        support_value = po_select(active, added.point.z, support_value);
        active &= po_not(po_has_one_axis(pairs)) &
                  (po_dot(normal, po_sub(added.point, portal->vertex[0].point)) > noise * po_norm1(normal));
        if (!po_any(active))
            break;
        po_pivot(portal, added, active);
        normal = po_portal_normal(portal);
        if (PO_UNLIKELY(iteration >= PO_CAST_UNWATCHED)) { /* Rounding can make slivers cycle in one face. */
            const po_real distance = po_portal_distance(portal, normal);
            idle_pivots = po_keep(distance <= farthest, idle_pivots + 1);
            farthest = po_max(farthest, distance);
            active &=
                (idle_pivots < PO_CAST_IDLE) | ((idle_pivots < 2 * PO_CAST_IDLE) & (distance < farthest));
        }
        if (iteration == PO_CAST_ITERATIONS) {
            PO_CAP_REACHED();
            break;
        }
    }
    return po_select(po_has_one_axis(pairs), support_value, po_portal_distance(portal, normal));
}

/* How far B must move along the unit normal to leave A. `hints` is null, or each lane's portal as three
 * hints, which are read and then renewed in the active lanes. `simplex` is null, or where GJK ended, or a
 * seed: one of four points comes before the hints. */
PO_STEP po_real po_depth(const po_pairs *pairs, const po_vec *normal,
                         PO_GLOBAL uint32_t *const hints[PO_LANES], const po_simplex *simplex, po_mask active)
{
    const po_real tolerance = po_tolerance(&pairs->frame);
    const po_ray ray = po_ray_of(*normal, tolerance);
    po_portal portal = po_first_portal(tolerance);
    po_mask unstarted = active;
    if (simplex) {
        po_portal_from(simplex, &ray, &portal);
        unstarted &= simplex->count < 4;
    }
    const po_mask settled = hints && po_any(unstarted)
                                ? po_portal_of_hints(pairs, &ray, hints, unstarted, &portal)
                                : po_mask_of(0);
    const po_real depth = po_ray_cast(pairs, &ray, &portal, active & po_not(settled));
    PO_EACH_LANE_OF (i, hints ? po_bits(active & po_not(settled | po_has_one_axis(pairs))) : 0) {
        for (int k = 0; k < 3; ++k)
            hints[i][k] = po_hint_of(PO_LANE(portal.vertex[k].id, i));
    }
    return po_select(active, po_max(depth, po_splat(0)), po_splat(0));
}

#endif
