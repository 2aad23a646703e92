#include "bodies.h"

#include <stdlib.h>

#include "program.h"

static double equal_radius(double volume)
{
    return cbrt(volume * 3 / (4 * PI));
}

/* Presses each face a little into a wall, so that a side which a mesh file has cut into triangles counts
 * whole. A round shape has no large face, but flattens under load: hence the least value. */
static double flat_area_of(const po_shape *shape, double radius)
{
    const size_t count = po_shape_face_count(shape);
    double *planes = resize(NULL, count, sizeof(double[4])), area = radius * radius / 2;
    po_shape *wall;
    require(po_shape_planes(shape, planes, count), "reading a shape");
    require(po_shape_half_space(&wall), "making a wall");
    const po_pose in_place = {.rotation = {1, 0, 0, 0}, .scale = 1};
    for (size_t face = 0; face < count; ++face) {
        const vec3 normal = vec_from(planes + 4 * face);
        po_pose pressed = {.scale = 1};
        vec_store(times(planes[4 * face + 3] * 0.99, normal), pressed.position);
        rotation_from_z(times(-1, normal), pressed.rotation);
        po_contact contact;
        require(po_collide(wall, &pressed, shape, &in_place, NULL, &contact), "measuring a shape");
        area = fmax(area, contact.area);
    }
    po_shape_destroy(wall);
    free(planes);
    return area;
}

static uint32_t keep_form(bodies *all, const form *made)
{
    uint32_t index;
    require(po_backend_add_shape(all->backend, made->shape, &index), "adding a shape");
    all->forms = resize(all->forms, ++all->form_count, sizeof(form));
    all->forms[index] = *made;
    return index;
}

uint32_t bodies_add_form(bodies *all, po_shape *shape)
{
    form made = {.is_wall = false};
    require(po_shape_to_principal_frame(shape, &made.shape, &made.as_given), "finding a principal frame");
    po_shape_destroy(shape);
    require(po_shape_mass_properties(made.shape, &made.unit), "weighing a shape");
    made.flat_area = flat_area_of(made.shape, equal_radius(made.unit.volume));
    return keep_form(all, &made);
}

uint32_t bodies_add_box_form(bodies *all, vec3 size)
{
    po_shape *box;
    require(po_shape_box(size.x, size.y, size.z, &box), "making a box");
    return bodies_add_form(all, box);
}

size_t bodies_add(bodies *all, uint32_t form_index, const po_pose *pose, double density, double friction)
{
    const po_pose placed = *pose; /* It may lie in the array that moves. */
    if (all->count == all->capacity) {
        all->capacity = 2 * all->capacity + 16;
        all->items = resize(all->items, all->capacity, sizeof(body));
        all->poses = resize(all->poses, all->capacity, sizeof(po_pose));
        all->form_of = resize(all->form_of, all->capacity, sizeof(uint32_t));
    }
    const po_mass_properties *unit = &all->forms[form_index].unit;
    const double volume = unit->volume * pow(placed.scale, 3), *moments = unit->principal_moments;
    body made = {.mass = density * volume,
                 .radius = equal_radius(volume),
                 .reach = unit->bounding_radius * placed.scale,
                 .friction = friction};
    if (density > 0)
        made.inverse_moments = times(1 / (density * pow(placed.scale, 5)),
                                     (vec3){1 / moments[0], 1 / moments[1], 1 / moments[2]});
    all->items[all->count] = made;
    all->poses[all->count] = placed;
    all->form_of[all->count] = form_index;
    return all->count++;
}

size_t bodies_add_wall(bodies *all, vec3 point, vec3 normal, double friction)
{
    form wall = {.is_wall = true};
    require(po_shape_half_space(&wall.shape), "making a wall");
    po_pose pose = {.position = {point.x, point.y, point.z}, .scale = 1};
    rotation_from_z(normal, pose.rotation);
    return bodies_add(all, keep_form(all, &wall), &pose, 0, friction);
}

po_pose bodies_upright(const bodies *all, uint32_t form_index, vec3 centre)
{
    po_pose pose = all->forms[form_index].as_given;
    vec_store(centre, pose.position);
    return pose;
}

void bodies_bounds(const form *its, const po_pose *pose, double low[3], double high[3])
{
    double *xyz = vertices_of(its->shape);
    for (size_t i = 0; i < po_shape_vertex_count(its->shape); ++i) {
        double point[3];
        vec_store(
            add_times(vec_from(pose->position), pose->scale, turn(pose->rotation, vec_from(xyz + 3 * i))),
            point);
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = i && low[axis] < point[axis] ? low[axis] : point[axis];
            high[axis] = i && high[axis] > point[axis] ? high[axis] : point[axis];
        }
    }
    free(xyz);
}

void bodies_release(bodies *all)
{
    for (size_t i = 0; i < all->form_count; ++i)
        po_shape_destroy(all->forms[i].shape);
    po_backend_destroy(all->backend);
    free(all->forms);
    free(all->items);
    free(all->poses);
    free(all->form_of);
}
