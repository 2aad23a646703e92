/* Relations between results, which need no oracle. Swapped bodies are among the trials. */
#include <inttypes.h>

#include "checks.h"
#include "scene.h"

static void for_each_scene(void (*check)(const scene *, dice *))
{
    enum { CASTS = 150 };
    for (uint64_t number = 0; number < CASTS; ++number) {
        cast c;
        cast_create(&c, number);
        for (int i = 0; i < SCENES_PER_CAST; ++i) {
            const scene s = scene_create(&c, i);
            dice d = dice_for(s.number, 6);
            check(&s, &d);
        }
        cast_release(&c);
    }
}

/* With another shape for B. */
static po_contact collide_with(const scene *s, const po_shape *b)
{
    po_contact contact = {0};
    if (b)
        assert_int_equal(po_collide(s->cast->shapes[0], &s->poses[0], b, &s->poses[1], NULL, &contact),
                         PO_OK);
    return contact;
}

static po_contact collide(const scene *s)
{
    return collide_with(s, s->cast->shapes[1]);
}

/* The volume of a layer on the smaller body's bounding ball, as thick as the accuracy and the rounding of the
 * positions. */
static real volume_tolerance(const scene *s)
{
    const real a = s->cast->bodies[0].radius * s->poses[0].scale,
               b = s->cast->bodies[1].radius * s->poses[1].scale;
    const real far = norm(vec_load(s->poses[0].position)) + norm(vec_load(s->poses[1].position));
    return 4 * PI * s->size * s->size * (ACCURACY * larger(a, b) + 0x1p-49 * far);
}

static void expect(bool holds, const scene *s)
{
    if (!holds)
        fail_msg("scene %" PRIu64, s->number);
}

static void check_scaling(const scene *s, dice *d)
{
    const double factor = ldexp(1, draw_below(d, 41) - 20);
    scene scaled = *s;
    for (int i = 0; i < 2; ++i) {
        vec_store(times(factor, vec_load(s->poses[i].position)), scaled.poses[i].position);
        scaled.poses[i].scale *= factor;
    }
    const po_contact c = collide(s), got = collide(&scaled);
    const double cube = factor * factor * factor;
    expect(got.state == c.state && got.volume == cube * c.volume && got.area == factor * factor * c.area &&
               got.depth == factor * c.depth,
           s);
    for (int k = 0; k < 3; ++k)
        expect(got.point[k] == factor * c.point[k] && got.normal[k] == c.normal[k] &&
                   got.moment[k] == cube * c.moment[k],
               s);
}

static void scaling_both_by_a_power_of_two_changes_no_digit(void **state)
{
    (void)state;
    for_each_scene(check_scaling);
}

static void check_motion(const scene *s, dice *d)
{
    const quat turn = draw_rotation(d);
    const vec shift = times(s->size, draw_in_cube(d));
    scene moved = *s;
    for (int i = 0; i < 2; ++i)
        moved.poses[i] = pose_moved(s->poses[i], s->focus, turn, shift);
    const po_contact c = collide(s), got = collide(&moved);
    const vec point = plus(plus(s->focus, shift), rotate(turn, minus(vec_load(c.point), s->focus)));
    const real tolerance = volume_tolerance(s) + volume_tolerance(&moved);
    expect(fabs(got.volume - c.volume) <= tolerance, s);
    expect(norm(minus(vec_load(got.point), point)) * c.volume <= 2 * s->size * tolerance ||
               c.volume <= tolerance,
           s);
}

static void moving_both_moves_the_overlap(void **state)
{
    (void)state;
    for_each_scene(check_motion);
}

/* Through three of B's points, or through one in any direction. */
static void draw_cut(dice *d, const body *b, double cut[4])
{
    vec corners[3];
    for (int k = 0; k < 3; ++k)
        corners[k] = b->points[draw_below(d, b->point_count)];
    const vec across = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    vec_store(norm(across) > 0 ? across : draw_direction(d), cut);
    cut[3] = (double)dot(vec_load(cut), corners[0]);
}

static void check_halves(const scene *s, dice *d)
{
    double cut[4];
    draw_cut(d, &s->cast->bodies[1], cut);
    po_shape *halves[2];
    assert_int_equal(po_shape_cut(s->cast->shapes[1], cut, &halves[0], &halves[1]), PO_OK);
    const po_contact whole = collide(s);
    real volume = 0;
    vec imbalance = {0, 0, 0};
    for (int i = 0; i < 2; ++i) {
        const po_contact half = collide_with(s, halves[i]);
        volume += half.volume;
        imbalance = plus(imbalance, times(half.volume, minus(vec_load(half.point), vec_load(whole.point))));
        po_shape_destroy(halves[i]);
    }
    expect(fabsl(volume - whole.volume) <= 3 * volume_tolerance(s), s);
    expect(whole.volume == 0 || norm(imbalance) <= 6 * s->size * volume_tolerance(s), s);
}

static void the_halves_of_a_cut_body_add_up(void **state)
{
    (void)state;
    for_each_scene(check_halves);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_both_by_a_power_of_two_changes_no_digit),
        cmocka_unit_test(moving_both_moves_the_overlap),
        cmocka_unit_test(the_halves_of_a_cut_body_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
