/* The kernels behind pair_queries.h, at a width of one pair, compiled for each instruction set. */
#include "core/gjk/ray_cast.h"
#include "kernels.h"
#include "pair_queries.h"
#include "spheres.h"

/* GJK bounds the distance from below by each support plane, and from above by the simplex. It goes on until
 * either bound passes the given one. A pair that is slow to settle may be near. */
bool PO_FOR_ISA(may_be_within)(const po_job *job, double distance)
{
    if (po_is_sphere(job->a))
        return PO_FOR_ISA(sphere_may_be_within)(job, distance);
    po_pairs pair;
    po_world world;
    po_load_pairs(&job, &pair, &world);
    const double margin = distance / world.unit + po_tolerance(&pair.frame);
    po_simplex simplex = {.axis = po_first_axis(&pair)};
    for (int iteration = 0; iteration < PO_GJK_UNWATCHED; ++iteration) {
        const double limit = -margin * po_length(simplex.axis);
        if (iteration > 0 && (po_has_one_axis(&pair) || simplex.count == 4 ||
                              po_dot(simplex.axis, simplex.vertex[0].point) >= limit))
            break;
        const po_support_point added = po_minkowski_support(&pair, simplex.axis, PO_ALL_LANES);
        if (po_dot(simplex.axis, added.point) < limit)
            return false;
        if (iteration == 0)
            po_simplex_at(&simplex, added);
        else
            po_simplex_add(&simplex, added, true);
    }
    return true;
}

/* Each vertex of the portal is a vertex of A less one of B. The ray crosses it at barycentric weights in
 * proportion to the areas opposite them, and the same mix of each body's three vertices is its point. */
static void find_witnesses(const po_pairs *pair, const po_portal *portal, po_vec *on_a, po_vec *on_b)
{
    double weights[3], total = 0;
    for (int k = 0; k < 3; ++k) {
        weights[k] =
            po_max(po_winding(portal->vertex[(k + 1) % 3].point, portal->vertex[(k + 2) % 3].point), PO_TINY);
        total += weights[k];
    }
    *on_a = *on_b = po_vec_of(0, 0, 0);
    for (int k = 0; k < 3; ++k) {
        const int64_t id = (int64_t)portal->vertex[k].id;
        const po_row of_a = po_vertices_of(pair->a[0])[id / PO_SUPPORT_ID_OF_A];
        const po_row of_b = po_vertices_of(pair->b[0])[id % PO_SUPPORT_ID_OF_A];
        *on_a = po_add_scaled(*on_a, pair->a[0]->unit * (weights[k] / total), po_rows_of(of_a).v);
        *on_b = po_add_scaled(*on_b, pair->b[0]->unit * (weights[k] / total), po_rows_of(of_b).v);
    }
}

void PO_FOR_ISA(cast_exit)(const po_job *job, const double direction[3], po_cast_hint *hint, po_exit *result)
{
    if (po_is_sphere(job->a)) {
        PO_FOR_ISA(cast_sphere_exit)(job, direction, result);
        return;
    }
    po_pairs pair;
    po_world world;
    po_load_pairs(&job, &pair, &world);
    const double tolerance = po_tolerance(&pair.frame);
    const po_vec in_frame =
        po_multiply_transposed(&world.rotation, po_scale(job->sign, po_vec_at(direction)));
    const po_ray ray = po_ray_of(po_admit_axis(&pair, in_frame), tolerance);
    po_portal portal = po_first_portal(tolerance);
    const bool settled = po_portal_of_hints(&pair, &ray, (uint32_t *[]){hint->opaque}, true, &portal);
    result->distance = world.unit * (po_max(po_ray_cast(&pair, &ray, &portal, !settled), 0) + world.sunk);
    for (int k = 0; k < 3; ++k)
        hint->opaque[k] = po_hint_of(portal.vertex[k].id);
    const po_vec normal = po_multiply_transposed(&ray.axes, po_portal_normal(&portal));
    result->normal = po_scale(job->sign, po_multiply(&world.rotation, normal));
    find_witnesses(&pair, &portal, &result->points[job->sign < 0], &result->points[job->sign > 0]);
}
