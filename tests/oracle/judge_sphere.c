/* The verdicts for a pair with a sphere. How far apart the bodies are follows from the distance of its
 * centre. Each tolerance is what moving the surfaces by the slack can change, to first order. */
#include "judge_sphere.h"

static const body *sphere_of(const oracle *o)
{
    return &o->bodies[o->sphere];
}

static const body *other_of(const oracle *o)
{
    return &o->bodies[!o->sphere];
}

/* From the other body to the sphere, for a direction from A to B. */
static vec toward_sphere(const oracle *o, vec direction)
{
    return times(o->sphere ? 1 : -1, direction);
}

/* After the sphere has moved; negative for an overlap. */
static real gap_after(const oracle *o, vec shift)
{
    return body_distance(other_of(o), plus(sphere_of(o)->points[0], shift)) - sphere_of(o)->radius;
}

/* The gap along a direction: never more than the true one. */
static real gap_along(const oracle *o, vec direction)
{
    const body *other = other_of(o);
    if (other->point_count > 0)
        return -bodies_extent(other, sphere_of(o), direction);
    return norm(minus(other->planes[0].normal, direction)) <= ACCURACY ? o->gap : -INFINITY;
}

void sphere_oracle_prepare(oracle *o)
{
    o->gap = gap_after(o, (vec){0, 0, 0});
    o->round = sphere_overlap(sphere_of(o), other_of(o), NULL);
    /* The largest ball's radius is between V / surface and three times that, and at most half the depth. It
     * also fits in the other body, whose volume is only noise if it is below the precision of its place. */
    o->ball.radius = o->round.volume > 0 ? o->round.volume / o->round.surface : -larger(o->gap, 0) / 2;
    if (other_of(o)->point_count > 0)
        o->ball.radius = fminl(o->ball.radius, other_of(o)->radius);
}

const char *sphere_judge_touching(const oracle *o, vec normal)
{
    return gap_along(o, toward_sphere(o, normal)) >= fminl(o->gap, 0) - 2 * o->slack
               ? NULL
               : "the normal of touching bodies neither separates them nor is their shortest way out";
}

static real diameter_of(const oracle *o)
{
    const real least = 2 * o->bodies[o->anchor].radius;
    return o->round.edge_length > 0 && o->gap > -sphere_of(o)->radius && !body_is_sphere(other_of(o))
               ? fminl(least, o->round.edge_length - o->gap)
               : least;
}

/* An arc of radius p moves by slack r / p, and one may appear where a surface is nearly tangent. Two spheres
 * that nearly coincide meet in a circle that is as uncertain as their surfaces are parallel. */
static real area_tolerance(const oracle *o)
{
    const body *sphere = sphere_of(o), *other = other_of(o);
    const real r = sphere->radius;
    if (body_is_sphere(other)) {
        const real apart = norm(minus(sphere->points[0], other->points[0]));
        return 13 * o->slack * r * other->radius / (apart + o->slack);
    }
    bool is_tangent = false;
    for (size_t i = 0; i < other->plane_count; ++i)
        is_tangent |= fabsl(fabsl(height_above(other->planes[i], sphere->points[0])) - r) < o->slack;
    return o->slack * (o->round.edge_length + r * (o->round.arc_angle + 7 * is_tangent) + o->slack);
}

const char *sphere_judge_overlapping(const oracle *o, const claimed_contact *c)
{
    const sphere_measure *m = &o->round;
    /* A cap as deep as the slack may come from nothing. */
    const real grazing = fabsl(o->gap) < o->slack ? 13 * sphere_of(o)->radius * o->slack : 0;
    const real layer = o->slack * (m->surface + grazing), allowed = area_tolerance(o);
    if (fabsl(c->volume - m->volume) > layer)
        return "volume";
    if ((norm(minus(c->point, m->centroid)) - c->rounding - o->slack) * m->volume > layer * diameter_of(o))
        return "centroid";
    const vec area = times(c->area, c->normal);
    if (norm(minus(toward_sphere(o, area), m->area)) > allowed)
        return "area vector";
    /* Turning a sphere about its centre changes nothing. */
    const vec arm = minus(c->point, sphere_of(o)->points[0]);
    if (norm(plus(c->moment, cross(arm, area))) >
        (c->rounding + 2 * o->slack) * c->area + allowed * norm(arm))
        return "moment";
    const vec way = toward_sphere(o, c->normal);
    return fabsl(gap_after(o, times(c->depth, way))) <= o->slack ? NULL : "depth";
}

const char *sphere_judge_gap(const oracle *o, vec normal, real distance)
{
    if (fabsl(distance - o->gap) > o->slack)
        return "distance: wrong";
    return gap_along(o, toward_sphere(o, normal)) >= distance - o->slack
               ? NULL
               : "distance: the bodies are not that far apart along the normal";
}

const char *sphere_judge_patch(const oracle *o, const po_contact *contact, const po_patch *patch, vec normal)
{
    if (contact->state != PO_OVERLAPPING)
        return contact->area == 0 && patch->point_count <= 1 ? NULL : "patch: a sphere touches at one point";
    shadow cast = {.normal = toward_sphere(o, normal), .centre = oracle_point(o, patch->centre)};
    directions_across(normal, cast.directions);
    sphere_overlap(sphere_of(o), other_of(o), &cast);
    const real reach = diameter_of(o) + norm(minus(cast.centre, o->round.centroid));
    const real allowed =
        area_tolerance(o) * reach + (oracle_rounding(o, patch->centre) + o->slack) * o->round.surface;
    for (int k = 0; k < 3; ++k)
        if (fabsl(cast.first[k]) > allowed ||
            fabsl(cast.second[k] - oracle_second_moment(o, patch, cast.directions[k])) > 2 * allowed * reach)
            return "patch: centre or second moments";
    return NULL;
}
