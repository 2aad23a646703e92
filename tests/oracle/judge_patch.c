#include "oracle.h"

/* The greatest errors in the patch's first and second moments about its centre, along directions in it. */
static void find_errors(oracle *o, const po_patch *patch, vec normal, real errors[2])
{
    const measure *m = oracle_measure(o, AS_GIVEN);
    const vec centre = minus(oracle_point(o, patch->centre), m->vertices[0]);
    const vec u = unit(cross(normal, fabsl(normal.x) < 0.5 ? (vec){1, 0, 0} : (vec){0, 1, 0})),
              v = cross(normal, u);
    const vec directions[3] = {u, v, unit(plus(u, v))};
    errors[0] = errors[1] = 0;
    for (const vec *t = directions; t < directions + 3; ++t) {
        const real shift = dot(*t, centre);
        real first = 0, second = 0;
        for (size_t i = 0; i < oracle_plane_count(o); ++i) {
            const face_measure *f = &m->faces[i];
            const real area = norm(f->area),
                       weight = area > 0 ? o->weights[i] * dot(f->area, normal) / area : 0;
            const vec turned = {dot(f->second[0], *t), dot(f->second[1], *t), dot(f->second[2], *t)};
            first += weight * (dot(f->first, *t) - shift * area);
            second += weight * (dot(turned, *t) - 2 * shift * dot(f->first, *t) + shift * shift * area);
        }
        const double *rows = patch->second_moments;
        const vec claimed = {dot(vec_load(rows), *t), dot(vec_load(rows + 3), *t),
                             dot(vec_load(rows + 6), *t)};
        errors[0] = larger(errors[0], fabsl(first));
        errors[1] = larger(errors[1], fabsl(second - dot(claimed, *t) / powl(o->unit, 4)));
    }
}

/* The moments may be off by as much area as S, at the distance of the overlap's far side. */
static const char *judge_moments(oracle *o, const po_contact *contact, const po_patch *patch, bool swapped)
{
    const measure *m = oracle_measure(o, AS_GIVEN);
    if (m->volume == 0)
        return NULL;
    real errors[2];
    oracle_gradient(o);
    find_errors(o, patch, times(swapped ? -1 : 1, vec_load(contact->normal)), errors);
    const real moved = (oracle_rounding(o, patch->centre) + o->slack) * m->surface;
    for (int careful = 0; careful < 2; ++careful) {
        const real reach = oracle_measure(o, careful ? BOTH_OUT : AS_GIVEN)->diameter +
                           norm(minus(oracle_point(o, patch->centre), m->centroid));
        const real allowed = oracle_area_tolerance(o, careful) * reach + moved;
        if (errors[0] <= allowed && errors[1] <= 2 * allowed * reach)
            return NULL;
    }
    return "patch: centre or second moments";
}

const char *oracle_judge_patch(oracle *o, const po_contact *contact, const po_patch *patch, bool swapped)
{
    if (patch->point_count > 4 || (patch->point_count == 0) != (contact->state == PO_SEPARATED))
        return "patch: the number of points";
    for (size_t i = 0; i < patch->point_count; ++i) {
        if (!(patch->depths[i] >= 0 && patch->depths[i] <= contact->depth))
            return "patch: a depth";
        const vec point = oracle_point(o, patch->points[i]),
                  half = times(patch->depths[i] / o->unit / 2, vec_load(contact->normal));
        const real height = fminl(oracle_height(o, point), fminl(oracle_height(o, plus(point, half)),
                                                                 oracle_height(o, minus(point, half))));
        if (!(height <= o->slack + oracle_rounding(o, patch->points[i])))
            return "patch: a point is not within half its depth of the overlap";
    }
    real sum = norm(vec_load(patch->centre));
    for (int i = 0; i < 9; ++i)
        sum += patch->second_moments[i];
    if (!isfinite(sum))
        return "patch: not finite";
    return contact->state == PO_OVERLAPPING ? judge_moments(o, contact, patch, swapped) : NULL;
}
