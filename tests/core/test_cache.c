#include <fenv.h>

#include "inside.h"

/* Whether the cached stage alone finishes the pair; if so, it must agree with a call that has no cache. */
static bool is_hit(const couple *c, po_cache cache)
{
    po_contact contact;
    po_job job = po_job_of(c->a, &c->pose_a, c->b, &c->pose_b);
    job.cache = &cache;
    job.contact = &contact;
    const po_job *jobs = &job;
    if (!po_stage_cached(&jobs, po_cache_kind(&job), true))
        return false;
    const po_contact cold = contact_of(c, NULL);
    assert_same_contact(&contact, &cold, 1e-12);
    return true;
}

static po_cache cache_of(const couple *c)
{
    po_cache cache = {{0}};
    contact_of(c, &cache);
    return cache;
}

static bool holds_curve(const po_cache *cache)
{
    return po_cache_kind(&(po_job){.cache = (po_cache *)cache}) == PO_CACHE_CURVE;
}

TEST(the_layout_fills_the_public_type)
{
    assert_int_equal(sizeof(po_cache_data), sizeof(po_cache));
    assert_int_equal(sizeof(po_cache), 256);
}

TEST(small_and_large_overlaps_are_hit_after_a_small_step_and_after_a_swap)
{
    dice d = dice_for(12, 0);
    int hits = 0, curves = 0;
    for (int trial = 0; trial < 300; ++trial) {
        couple c = overlapping_rocks(&d, trial % 2 ? 10 : 80);
        const po_cache cache = cache_of(&c);
        c.pose_b = moved(c.pose_b, times(1e-7, draw_direction(&d)));
        const couple swapped = {c.b, c.a, c.pose_b, c.pose_a};
        hits += is_hit(&c, cache) && is_hit(&swapped, cache);
        curves += holds_curve(&cache);
    }
    assert_true(hits >= 290);
    assert_true(curves >= 50);
}

TEST(curves_of_two_loops_on_a_wall_and_over_long_faces_are_hit)
{
    dice d = dice_for(13, 0);
    const couple couples[] = {
        {rock(&d, 120), box(4, 4, 0.6), at(0, 0, 0), at(0, 0, 0.1)},
        {rock(&d, 120), wall(), at(0, 0, 0.2), at(0, 0, 0)},
        {cone(100), box(4, 4, 4), turned(at(0, 0, 2.1), (vec){1, 2, 0}, 1.5), at(0, 0, 0)}};
    for (int i = 0; i < 3; ++i) {
        const po_cache cache = cache_of(&couples[i]);
        assert_true(holds_curve(&cache));
        assert_true(is_hit(&couples[i], cache));
    }
}

/* Tracing it needs more room than its hull. */
TEST(a_large_cell_deep_in_a_wall_is_hit)
{
    dice d = dice_for(34, 0);
    double planes[250][4];
    for (int i = 0; i < 250; ++i) {
        vec_store(draw_direction(&d), planes[i]);
        planes[i][3] = 1;
    }
    po_shape *cell;
    assert_ok(po_shape_from_half_spaces(planes[0], 250, NULL, &cell));
    const couple c = {cell, wall(), at(0, 0, -0.5), at(0, 0, 0)};
    assert_true(is_hit(&c, cache_of(&c)));
    po_shape_destroy(cell);
}

TEST(the_answer_follows_every_change_along_a_path_through_the_other_body)
{
    dice d = dice_for(14, 0);
    int hits = 0;
    for (int trial = 0; trial < 6; ++trial) {
        couple c = overlapping_rocks(&d, trial % 2 ? 8 : 40);
        c.pose_b = moved(random_pose(&d, 0.3), (vec){-2, 0, 0});
        po_cache cache = {{0}};
        for (int step = 0; step < 2000; ++step) {
            c.pose_b = turned(moved(c.pose_b, (vec){0.002, 0, 0}), (vec){1, 2, 3}, 0.001);
            hits += is_hit(&c, cache);
            contact_of(&c, &cache);
        }
    }
    assert_true(hits > 9000);
}

TEST(flush_bricks_stay_on_the_cached_path)
{
    dice d = dice_for(15, 0);
    const po_shape *brick = box(2, 1, 0.5);
    for (int trial = 0; trial < 100; ++trial) {
        const po_pose by = random_pose(&d, 20);
        couple c = {brick, brick, by, carried(at(trial % 2, 0, 0.499), by)};
        const po_cache cache = cache_of(&c);
        c.pose_b = carried(at(trial % 2, 0, 0.4991), by);
        assert_true(is_hit(&c, cache));
    }
}

TEST(bricks_that_touch_stay_on_the_cached_path_until_they_move)
{
    dice d = dice_for(27, 0);
    const po_shape *brick = box(2, 1, 0.5);
    for (int trial = 0; trial < 100; ++trial) {
        const po_pose by = random_pose(&d, 20);
        couple c = {brick, brick, by, carried(at(2, 0, 0), by)};
        const po_cache cache = cache_of(&c);
        assert_true(is_hit(&c, cache));
        c.pose_b = carried(at(2, 0.1, 0), by);
        assert_false(is_hit(&c, cache));
        c.pose_b = carried(at(trial % 2 ? 2 + 1e-10 : 2 - 1e-10, 0, 0), by);
        assert_false(is_hit(&c, cache));
    }
}

/* The vertices stay where they were, but a face changes its weight. */
TEST(a_plane_that_stops_or_starts_being_shared_changes_the_answer)
{
    const po_shape *narrow = box(1, 1, 1), *wide = box(2, 2, 1);
    const couple flush = {narrow, wide, at(0.5, 0, 0.9), at(0, 0, 0)},
                 inset = {narrow, wide, at(0.5 - 1e-9, 0, 0.9), at(0, 0, 0)};
    assert_true(is_hit(&flush, cache_of(&inset)));
    po_cache cache = cache_of(&flush);
    assert_near(contact_of(&inset, &cache).normal[0], 0, 1e-15);
    assert_near(contact_of(&flush, &cache).normal[0], -0.05 / hypot(1, 0.05), 1e-14);
}

/* Every cached vertex is then feasible, but they enclose nothing. */
TEST(a_tip_that_has_withdrawn_is_missed)
{
    couple c = {box(4, 4, 2), octahedron(), at(0, 0, -1), at(0, 0, 0.9)};
    const po_cache cache = cache_of(&c);
    c.pose_b.position[2] = 1;
    assert_false(is_hit(&c, cache));
}

TEST(a_tip_that_comes_out_at_the_far_side_is_missed)
{
    couple c = {box(4, 4, 0.2), octahedron(), at(0, 0, -0.1), at(0, 0, 0.9)};
    const po_cache cache = cache_of(&c);
    c.pose_b.position[2] = 0.7;
    assert_false(is_hit(&c, cache));
}

TEST(no_flipped_bit_changes_the_answer)
{
    dice d = dice_for(16, 0);
    for (int trial = 0; trial < 6; ++trial) {
        const couple c = overlapping_rocks(&d, trial % 2 ? 8 : 60);
        const po_cache cache = cache_of(&c);
        for (size_t bit = 0; bit < 8 * sizeof cache; bit += 1 + (size_t)trial % 3) {
            po_cache damaged = cache;
            damaged.opaque[bit / 64] ^= (uint64_t)1 << bit % 64;
            is_hit(&c, damaged);
        }
    }
}

/* Here the sanitizers are the judge of the reads. */
TEST(a_forged_checksum_reads_nothing_out_of_bounds)
{
    dice d = dice_for(17, 0);
    const po_shape *others[] = {box(1, 1, 1), rock(&d, 100), wall(), rock(&d, 300)};
    for (int trial = 0; trial < 30000; ++trial) {
        const couple c = {others[0], others[trial / 2 % 4], at(0, 0, 0), at(0.3, 0.2, 0.1)};
        po_cache cache;
        for (size_t i = 0; i < sizeof cache; ++i)
            ((uint8_t *)&cache)[i] =
                (uint8_t)draw_below(&d, i > 0 && i < 8 && trial % 2 ? (i == 1 ? 32 : 8) : 256);
        ((po_cache_data *)&cache)->checksum = po_checksum((po_cache_data *)&cache, c.a, c.b);
        assert_int_not_equal(contact_of(&c, &cache).state, PO_INVALID);
    }
}

__attribute__((noinline)) static void fill_stack_with_nans(void)
{
    volatile double stack[8192];
    for (size_t i = 0; i < sizeof stack / sizeof *stack; ++i)
        stack[i] = i % 2 ? NAN : 1e300;
}

/* Its vertices are right, so it gets as far as the triangles. */
TEST(forged_triangles_name_only_vertices_that_there_are)
{
    dice d = dice_for(40, 0);
    int forged = 0;
    for (int trial = 0; trial < 600; ++trial) {
        couple c = overlapping_rocks(&d, trial % 2 ? 10 : 80);
        const po_contact deep = contact_of(&c, NULL);
        c.pose_b = moved(c.pose_b, times(0.95 * deep.depth, vec_load(deep.normal)));
        po_cache cache = cache_of(&c);
        po_cache_data *data = (po_cache_data *)&cache;
        const int count = data->head.header.vertex_count;
        if (data->head.header.key >= PO_FIRST_SURFACE_KEY) {
            const po_job job = po_job_of(c.a, &c.pose_a, c.b, &c.pose_b);
            data->body.halves[2 * count + draw_below(&d, 2 * (size_t)count - 4)] |=
                (uint16_t)(31 << 5 * (trial % 3));
            data->checksum = po_checksum(data, job.a, job.b);
            po_contact contact;
            po_patch patch;
            fill_stack_with_nans();
            feclearexcept(FE_ALL_EXCEPT);
            assert_ok(po_collide_patch(c.a, &c.pose_a, c.b, &c.pose_b, &cache, &contact, &patch));
            assert_false(fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO));
            assert_true(isfinite(contact.volume) && isfinite(patch.centre[0]));
            ++forged;
        }
        release_shapes(NULL);
    }
    assert_true(forged > 500);
}

static vec vec_of_row(po_row row)
{
    return (vec){row.x, row.y, row.z};
}

/* Points in a face's plane, from a corner along both its edges, forward or back: just off the face, or far
 * along a needle. */
TEST(no_point_that_a_border_admits_is_outside_the_shape)
{
    dice d = dice_for(35, 0);
    const po_shape *shapes[] = {rock(&d, 12),    rock(&d, 300),      box(1, 1, 1),    box(1, 1e-3, 1e-3),
                                box(1, 1, 1e-5), box(1, 1e-7, 1e-7), box(1, 1e-8, 1), cone(9)};
    int admitted = 0;
    for (int trial = 0; trial < 200000; ++trial) {
        const po_shape *shape = shapes[trial % 8];
        const uint32_t face = (uint32_t)draw_below(&d, shape->planes.count);
        const po_half_edge *edges = po_half_edges_of(shape) + po_face_starts_of(shape)[face];
        const po_row *vertices = po_vertices_of(shape);
        vec point = vec_of_row(vertices[edges[0].to]);
        for (int k = 0; k < 2; ++k) {
            const vec along = minus(vec_of_row(vertices[k ? edges[1].to : edges[0].from]),
                                    vec_of_row(vertices[edges[0].to]));
            const double part = pow(10, draw_between(&d, -10, trial % 3 ? 0 : 6));
            point = plus(point, times(draw_below(&d, 4) ? part : -part, along));
        }
        const po_row row = {(double)point.x, (double)point.y, (double)point.z, 0};
        if (po_is_within_border(shape, po_borders_of(shape) + face, row)) {
            assert_int_equal(po_classify(shape, row, PO_TOLERANCE), 1);
            ++admitted;
        }
    }
    assert_true(admitted > 5000);
}

TEST(a_vertex_gets_the_face_that_it_is_under)
{
    dice d = dice_for(38, 0);
    int vertices = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const couple c = overlapping_rocks(&d, trial % 10 ? 12 : 300);
        po_cache cache = cache_of(&c);
        contact_of(&c, &cache);
        assert_true(is_hit(&c, cache) || po_cache_kind(&(po_job){.cache = &cache}) == PO_CACHE_EMPTY);
        const po_cache_data *data = (const po_cache_data *)&cache;
        const po_job job = po_job_of(c.a, &c.pose_a, c.b, &c.pose_b), *jobs = &job;
        po_pairs pair;
        po_world world;
        po_load_pairs(&jobs, &pair, &world);
        const uint8_t *lengths = data->head.header.lengths;
        for (int k = 0; data->head.header.key >= PO_FIRST_SURFACE_KEY && k < lengths[PO_VERTICES_OF_A]; ++k) {
            const uint32_t id = data->body.ids[lengths[0] + lengths[1] + k];
            const po_vec vertex = po_rows_of(po_vertices_of(job.a)[po_id_own(id)]).v;
            const po_row in_b = po_lane_of(po_transform_point(&pair.frame.a_to_b, vertex), 0);
            assert_true(po_is_within_border(job.b, po_borders_of(job.b) + po_id_face(id), in_b));
            ++vertices;
        }
        release_shapes(NULL);
    }
    assert_true(vertices > 100);
}

/* On either side of the size at which an edge's feature id changes its form. */
TEST(shallow_overlaps_of_large_shapes_are_hit_as_surfaces)
{
    dice d = dice_for(39, 0);
    int hits = 0;
    for (int trial = 0; trial < 60; ++trial) {
        couple c = overlapping_rocks(&d, 254 + trial % 4);
        for (int k = 0; k < 20 && contact_of(&c, NULL).depth > 1e-3; ++k) {
            const po_contact contact = contact_of(&c, NULL);
            c.pose_b = moved(c.pose_b, times(0.9 * contact.depth, vec_load(contact.normal)));
        }
        const po_cache cache = cache_of(&c);
        hits += ((const po_cache_data *)&cache)->head.header.key >= PO_FIRST_SURFACE_KEY && is_hit(&c, cache);
        release_shapes(NULL);
    }
    assert_true(hits >= 55);
}

/* Rounding decides which faces of each cube are in the other, and a guess could wrap the overlap twice. */
TEST(cubes_that_coincide_but_for_rounding_have_one_volume)
{
    dice d = dice_for(37, 0);
    const po_shape *cube = box(1, 1, 1);
    for (int trial = 0; trial < 2000; ++trial) {
        const po_pose by = random_pose(&d, 3);
        const vec axis = {trial % 3 == 0, trial % 3 == 1, trial % 3 == 2};
        const couple c = {cube, cube, by, carried(turned(at(0, 0, 0), axis, acos(0) * (trial % 4)), by)};
        assert_near(contact_of(&c, NULL).volume, 1, 1e-12);
    }
}

TEST(a_guess_settles_nearly_all_small_pairs)
{
    dice d = dice_for(36, 0);
    int guessed = 0, proved = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        couple c = overlapping_rocks(&d, 4 + trial % 9);
        const po_contact first = contact_of(&c, NULL);
        c.pose_b = moved(c.pose_b, times(first.depth * (trial % 2 ? 0.9 : 1.01), vec_load(first.normal)));
        po_cache cache = {{0}};
        po_contact contact;
        po_job job = po_job_of(c.a, &c.pose_a, c.b, &c.pose_b);
        job.cache = &cache;
        job.contact = &contact;
        const po_job *jobs = &job;
        assert_true(po_is_small_pair(job.a, job.b));
        const po_guesses guess = po_stage_guess(&jobs, 1, true);
        assert_false(trial % 2 ? guess.apart : guess.surfaces);
        po_add_checksum(&job);
        guessed += guess.apart + guess.surfaces;
        proved += is_hit(&c, cache);
        release_shapes(NULL);
    }
    assert_int_equal(proved, guessed);
    assert_true(guessed >= 950);
}

TEST(an_axis_serves_until_the_bodies_meet)
{
    couple c = {box(1, 1, 1), octahedron(), at(0, 0, 0), at(0, 0, 1.6)};
    const po_cache cache = cache_of(&c);
    c.pose_b.position[2] = 1.501;
    assert_true(is_hit(&c, cache));
    c.pose_b.position[2] = 1.5;
    assert_false(is_hit(&c, cache));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_fills_the_public_type),
        cmocka_unit_test(small_and_large_overlaps_are_hit_after_a_small_step_and_after_a_swap),
        cmocka_unit_test(curves_of_two_loops_on_a_wall_and_over_long_faces_are_hit),
        cmocka_unit_test(a_large_cell_deep_in_a_wall_is_hit),
        cmocka_unit_test(the_answer_follows_every_change_along_a_path_through_the_other_body),
        cmocka_unit_test(flush_bricks_stay_on_the_cached_path),
        cmocka_unit_test(bricks_that_touch_stay_on_the_cached_path_until_they_move),
        cmocka_unit_test(a_plane_that_stops_or_starts_being_shared_changes_the_answer),
        cmocka_unit_test(a_tip_that_has_withdrawn_is_missed),
        cmocka_unit_test(a_tip_that_comes_out_at_the_far_side_is_missed),
        cmocka_unit_test(no_flipped_bit_changes_the_answer),
        cmocka_unit_test(a_forged_checksum_reads_nothing_out_of_bounds),
        cmocka_unit_test(forged_triangles_name_only_vertices_that_there_are),
        cmocka_unit_test(no_point_that_a_border_admits_is_outside_the_shape),
        cmocka_unit_test(a_vertex_gets_the_face_that_it_is_under),
        cmocka_unit_test(shallow_overlaps_of_large_shapes_are_hit_as_surfaces),
        cmocka_unit_test(cubes_that_coincide_but_for_rounding_have_one_volume),
        cmocka_unit_test(a_guess_settles_nearly_all_small_pairs),
        cmocka_unit_test(an_axis_serves_until_the_bodies_meet),
    };
    return cmocka_run_group_tests(tests, NULL, release_shapes);
}
