#include "fixtures.h"

#include <stdlib.h>

void check_near_xyz(const double got[3], const double wanted[3], double tolerance, const char *file, int line)
{
    for (int i = 0; i < 3; ++i)
        check_near(got[i], wanted[i], tolerance, file, line);
}

void assert_same_contact(const po_contact *got, const po_contact *wanted, double tolerance)
{
    assert_int_equal(got->state, wanted->state);
    assert_near(got->volume, wanted->volume, tolerance);
    assert_near(got->area, wanted->area, tolerance);
    /* A direction is only as certain as the area is large, and a centroid as the volume. */
    const double angle = wanted->area > 0 ? tolerance / fmin(wanted->area, 1) : tolerance;
    assert_near(got->depth, wanted->depth, 10 * angle);
    for (int i = 0; i < 3; ++i) {
        assert_near(got->normal[i], wanted->normal[i], angle);
        assert_near(got->point[i], wanted->point[i],
                    tolerance * (1 + wanted->area / fmax(wanted->volume, 1e-30)));
        assert_near(got->moment[i], wanted->moment[i], 10 * tolerance);
    }
}

enum { MOST_SHAPES = 4096 };
static po_shape *shapes[MOST_SHAPES];
static size_t shape_count;

static po_shape **next_shape(void)
{
    assert_true(shape_count < MOST_SHAPES);
    return &shapes[shape_count++];
}

int release_shapes(void **state)
{
    (void)state;
    while (shape_count > 0)
        po_shape_destroy(shapes[--shape_count]);
    return 0;
}

const po_shape *hull_of(const double *xyz, size_t count)
{
    po_shape **shape = next_shape();
    assert_ok(po_shape_from_points(xyz, count, NULL, shape));
    return *shape;
}

const po_shape *box(double x, double y, double z)
{
    double xyz[8][3];
    for (int i = 0; i < 8; ++i) {
        xyz[i][0] = (i & 1 ? x : -x) / 2;
        xyz[i][1] = (i & 2 ? y : -y) / 2;
        xyz[i][2] = (i & 4 ? z : -z) / 2;
    }
    return hull_of(xyz[0], 8);
}

const po_shape *octahedron(void)
{
    const double xyz[] = {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};
    return hull_of(xyz, 6);
}

const po_shape *cone(int sides)
{
    double *xyz = test_calloc((size_t)sides + 1, 3 * sizeof(double));
    for (int i = 0; i < sides; ++i) {
        xyz[3 * i] = (double)cosl(2 * PI * i / sides);
        xyz[3 * i + 1] = (double)sinl(2 * PI * i / sides);
        xyz[3 * i + 2] = 1;
    }
    const po_shape *shape = hull_of(xyz, (size_t)sides + 1);
    test_free(xyz);
    return shape;
}

const po_shape *rock(dice *d, size_t vertices)
{
    double *xyz = test_malloc(3 * vertices * sizeof(double));
    const double width = draw_between(d, 0.6, 1), height = draw_between(d, 0.6, 1);
    for (size_t i = 0; i < vertices; ++i) {
        const vec v = draw_direction(d);
        xyz[3 * i] = (double)v.x;
        xyz[3 * i + 1] = (double)v.y * width;
        xyz[3 * i + 2] = (double)v.z * height;
    }
    const po_shape *shape = hull_of(xyz, vertices);
    test_free(xyz);
    return shape;
}

const po_shape *wall(void)
{
    po_shape **shape = next_shape();
    assert_ok(po_shape_half_space(shape));
    return *shape;
}

static po_pose pose_of(vec p, quat q, double scale)
{
    return (po_pose){{(double)p.x, (double)p.y, (double)p.z},
                     {(double)q.w, (double)q.v.x, (double)q.v.y, (double)q.v.z},
                     scale};
}

static quat rotation_of(po_pose pose)
{
    return (quat){pose.rotation[0], vec_load(pose.rotation + 1)};
}

po_pose at(double x, double y, double z)
{
    return (po_pose){{x, y, z}, {1, 0, 0, 0}, 1};
}

po_pose turned(po_pose pose, vec axis, double angle)
{
    return pose_of(vec_load(pose.position), compose(turn_about(unit(axis), angle), rotation_of(pose)),
                   pose.scale);
}

po_pose carried(po_pose pose, po_pose by)
{
    return pose_of(plus(vec_load(by.position), rotate(rotation_of(by), vec_load(pose.position))),
                   compose(rotation_of(by), rotation_of(pose)), pose.scale);
}

po_pose moved(po_pose pose, vec by)
{
    return pose_of(plus(vec_load(pose.position), by), rotation_of(pose), pose.scale);
}

po_pose random_pose(dice *d, double reach)
{
    const vec position = times(reach, draw_in_cube(d));
    return pose_of(position, draw_rotation(d), 1);
}

po_contact contact_of(const couple *c, po_cache *cache)
{
    po_contact contact;
    assert_ok(po_collide(c->a, &c->pose_a, c->b, &c->pose_b, cache, &contact));
    return contact;
}

couple overlapping_rocks(dice *d, size_t vertices)
{
    couple c = {.a = rock(d, vertices)};
    c.b = rock(d, vertices);
    c.pose_a = random_pose(d, 0);
    for (;;) {
        c.pose_b = random_pose(d, 1.2);
        const po_contact contact = contact_of(&c, NULL);
        if (contact.state == PO_OVERLAPPING && contact.volume > 1e-7)
            return c;
    }
}
