/* Bodies and comparisons that the tests of compounds share. */
#ifndef TESTS_COMPOUND_BODIES_H
#define TESTS_COMPOUND_BODIES_H

#include "checks.h"
#include "polyoverlap/polyoverlap.h"
#include "properties/draw.h"

static const po_pose ORIGIN = {{0, 0, 0}, {1, 0, 0, 0}, 1};

/* The least x, y and z, then the greatest. */
typedef double block[6];

static inline po_pose pose_at(vec place, quat q, double scale)
{
    return (po_pose){{(double)place.x, (double)place.y, (double)place.z},
                     {(double)q.w, (double)q.v.x, (double)q.v.y, (double)q.v.z},
                     scale};
}

static inline po_pose moved_to(double x, double y, double z)
{
    return (po_pose){{x, y, z}, {1, 0, 0, 0}, 1};
}

static inline po_shape *block_shape(const block b)
{
    double xyz[24];
    for (int i = 0; i < 24; ++i)
        xyz[i] = b[i % 3 + 3 * (i / 3 >> i % 3 & 1)];
    po_shape *shape;
    assert_ok(po_shape_from_points(xyz, 8, NULL, &shape));
    return shape;
}

/* Destroys the shapes. `pose` may be NULL. */
static inline po_compound *compound_of_shapes(po_shape **shapes, size_t count, const po_pose *pose)
{
    po_part *parts = resized(NULL, count, sizeof *parts);
    for (size_t i = 0; i < count; ++i)
        parts[i] = (po_part){shapes[i], pose};
    po_compound *compound;
    assert_ok(po_compound_create(parts, count, NULL, &compound));
    for (size_t i = 0; i < count; ++i)
        po_shape_destroy(shapes[i]);
    free(parts);
    return compound;
}

static inline po_compound *compound_of(const block *blocks, size_t count)
{
    enum { MOST = 16 };
    po_shape *shapes[MOST];
    assert_true(count <= MOST);
    for (size_t i = 0; i < count; ++i)
        shapes[i] = block_shape(blocks[i]);
    return compound_of_shapes(shapes, count, NULL);
}

#define COMPOUND_OF(...) compound_of((const block[]){__VA_ARGS__}, COUNT_OF(((const block[]){__VA_ARGS__})))

/* The same body as `whole`, with one random piece after another cut in two. The cuts do not match up. */
static inline po_compound *shattered(const po_compound *whole, size_t count, dice *d)
{
    po_shape **shapes = resized(NULL, count, sizeof(po_shape *)), *none;
    size_t made = po_compound_piece_count(whole);
    for (size_t i = 0; i < made; ++i)
        assert_ok(
            po_shape_cut(po_compound_piece(whole, i), (const double[]){0, 0, 1, 1e9}, &shapes[i], &none));
    for (; made < count; ++made) {
        const int victim = draw_below(d, made);
        po_shape *shape = shapes[victim];
        po_mass_properties mass;
        double cut[4];
        assert_ok(po_shape_mass_properties(shape, &mass));
        vec_store(draw_direction(d), cut);
        cut[3] = (double)dot(vec_load(cut), vec_load(mass.centroid));
        assert_ok(po_shape_cut(shape, cut, &shapes[victim], &shapes[made]));
        po_shape_destroy(shape);
    }
    po_compound *compound = compound_of_shapes(shapes, count, NULL);
    free(shapes);
    return compound;
}

static inline real distance_between(const double *a, const double *b)
{
    return norm(minus(vec_load(a), vec_load(b)));
}

static inline vec area_vector(const po_contact *c)
{
    return times(c->area, vec_load(c->normal));
}

/* All but the depth. The centroid of a tiny overlap is ill-conditioned, so it is weighed by the volume. */
static inline void assert_same_sums(const po_contact *got, const po_contact *expected, double tolerance)
{
    assert_int_equal(got->state, expected->state);
    assert_near(got->volume, expected->volume, tolerance);
    assert_near(norm(minus(area_vector(got), area_vector(expected))), 0, tolerance);
    assert_near(distance_between(got->moment, expected->moment), 0, tolerance);
    assert_near(expected->volume * distance_between(got->point, expected->point), 0, tolerance);
    assert_near(norm(vec_load(got->normal)), 1, 1e-14);
}

#endif
