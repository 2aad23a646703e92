#include "traction.h"

/* One wetted face. Points on it are measured from the impactor's centre. */
typedef struct facet {
    const surface_law *law;
    const motion *state;
    vec3 normal;
    vec3 generator; /* Of unit length; zero on a face square to the axis. */
} facet;

/* Zero for a vector no longer than `noise`, whose direction is only rounding. */
static vec3 direction(vec3 a, double noise)
{
    const double size = length(a);
    return times(size > noise ? 1 / size : 0, a);
}

static vec3 velocity_at(const facet *face, vec3 point)
{
    return add(face->state->velocity, cross(face->state->spin, point));
}

static vec3 traction_at(const facet *face, vec3 point)
{
    const soil *ground = &face->law->soil;
    const vec3 velocity = velocity_at(face, point);
    const double advance = dot(velocity, face->normal);
    /* A fit may dip under zero outside its range of speeds, but soil does not pull. */
    const double pressure =
        fmax(0, ground->density * ((ground->a * advance + ground->b) * advance + ground->c));
    const vec3 slip = face->law->sliding == SLIDING_MERIDIONAL
                          ? times(dot(velocity, face->generator), face->generator)
                          : add_times(velocity, -advance, face->normal);
    return times(-pressure, add_times(face->normal, face->law->friction, direction(slip, 1e-12 * advance)));
}

/* Strang and Fix's six points are exact for cubics, and so for the torque of a quadratic pressure. */
static void add_triangle(const facet *face, vec3 a, vec3 b, vec3 c, load *total)
{
    static const double weights[3] = {0.659027622374092, 0.231933368553031, 0.109039009072877};
    const vec3 ab = sub(b, a), ac = sub(c, a);
    const double area = dot(cross(ab, ac), face->normal) / 2;
    for (int i = 0; i < 3; ++i)
        for (int j = 1; j < 3; ++j) {
            const vec3 point = add_times(add_times(a, weights[i], ab), weights[(i + j) % 3], ac);
            const vec3 force = times(area / 6, traction_at(face, point));
            total->force = add(total->force, force);
            total->torque = add(total->torque, cross(point, force));
        }
    total->area += area;
}

/* The soil lets go where the normal speed is not positive. That speed is linear over a face, so a straight
 * line cuts off the part that advances. */
static void add_advancing_part(const facet *face, const vec3 corners[3], load *total)
{
    double advance[3];
    for (int i = 0; i < 3; ++i)
        advance[i] = dot(velocity_at(face, corners[i]), face->normal);
    vec3 kept[4];
    int count = 0;
    for (int i = 0; i < 3; ++i) {
        const int next = (i + 1) % 3;
        if (advance[i] > 0)
            kept[count++] = corners[i];
        if ((advance[i] > 0) != (advance[next] > 0))
            kept[count++] = add_times(corners[i], advance[i] / (advance[i] - advance[next]),
                                      sub(corners[next], corners[i]));
    }
    for (int i = 2; i < count; ++i)
        add_triangle(face, kept[0], kept[i - 1], kept[i], total);
}

load traction_integrate(const surface_law *law, const motion *state, const po_overlap *wetted)
{
    load total = {.area = 0};
    for (size_t i = 0; i < wetted->face_count; ++i) {
        const po_overlap_face *polygon = &wetted->faces[i];
        if (polygon->face_a == PO_NO_FACE) /* The soil's surface, inside the impactor. */
            continue;
        const vec3 normal = vec_from(polygon->normal);
        const facet face = {law, state, normal,
                            direction(add_times(state->axis, -dot(state->axis, normal), normal), 1e-12)};
        const uint32_t *loop = wetted->corners + polygon->first_corner;
        for (uint32_t last = 2; last < polygon->corner_count; ++last) {
            const uint32_t fan[3] = {loop[0], loop[last - 1], loop[last]};
            vec3 corners[3];
            for (int k = 0; k < 3; ++k)
                corners[k] = sub(vec_from(wetted->vertices + 3 * fan[k]), state->centre);
            add_advancing_part(&face, corners, &total);
        }
    }
    return total;
}
