/* Fails each allocation of the queries, compounds and the CPU back end in turn; tests/shape does so for the
 * makers of shapes. The linker sends the library's calls here. */
#include "hostile.h"
#include "polyoverlap/io.h"

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *memory);

static long until_failure = -1, live;

static bool is_granted(bool is_new)
{
    const bool granted = until_failure-- != 0;
    live += granted && is_new;
    return granted;
}

void *__wrap_malloc(size_t size)
{
    return is_granted(true) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_granted(true) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size)
{
    return is_granted(!memory) ? __real_realloc(memory, size) : NULL;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return is_granted(true) ? __real_aligned_alloc(alignment, size) : NULL;
}

void __wrap_free(void *memory)
{
    live -= memory != NULL;
    __real_free(memory);
}

/* Two copies of the ball overlap in thousands of vertices at these poses. */
static const po_pose POSES[2] = {{{0, 0, 0}, {1, 0, 0, 0}, 1}, {{0.1, 0, 0}, {1, 0.1, 0.2, 0}, 1}};
static po_shape *ball, *cube, *bar;
static po_contact expected;

static bool has_failed(void)
{
    return until_failure < 0;
}

/* An attempt must see the failure, and then succeed with the same objects. */
static void fail_each_allocation(void (*attempt)(void))
{
    const long before = live;
    for (long failing = 0;; ++failing) {
        until_failure = failing;
        attempt();
        assert_int_equal(live, before);
        if (!has_failed()) {
            assert_true(failing > 0);
            break;
        }
    }
    until_failure = -1;
}

static void collide(void)
{
    po_cache cache = {{0}};
    po_contact contact;
    const po_status status = po_collide(ball, &POSES[0], ball, &POSES[1], &cache, &contact);
    assert_int_equal(status, has_failed() ? PO_ERROR_MEMORY : PO_OK);
    if (status != PO_OK) {
        assert_refused(&contact, PO_ERROR_MEMORY);
        assert_int_equal(po_collide(ball, &POSES[0], ball, &POSES[1], &cache, &contact), PO_OK);
    }
    assert_true(fabs(contact.volume - expected.volume) < 1e-12);
}

static void a_large_contact_survives_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(collide);
}

static void find_way_out(void)
{
    po_separation separation;
    const po_status status = po_distance(ball, &POSES[0], ball, &POSES[0], NULL, &separation);
    assert_int_equal(status, has_failed() ? PO_ERROR_MEMORY : PO_OK);
    assert_true(status == PO_OK ? fabs(separation.distance + 2) < 0.02 : separation.distance == 0);
}

static void find_patch(void)
{
    po_contact contact;
    po_patch patch;
    const po_status status = po_collide_patch(ball, &POSES[0], ball, &POSES[1], NULL, &contact, &patch);
    assert_int_equal(status, has_failed() ? PO_ERROR_MEMORY : PO_OK);
    assert_int_equal(contact.status, status);
    assert_int_equal(patch.point_count > 0, status == PO_OK);
}

static void a_long_way_out_and_a_large_patch_survive_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(find_way_out);
    fail_each_allocation(find_patch);
}

static void intersect_at(const po_shape *shape, const po_pose *a, const po_pose *b, po_overlap *overlap)
{
    const bool had_failed = has_failed();
    const po_status status = po_intersect(shape, a, shape, b, overlap);
    assert_int_equal(status, has_failed() && !had_failed ? PO_ERROR_MEMORY : PO_OK);
    if (status != PO_OK) {
        assert_int_equal(overlap->vertex_count + overlap->face_count, 0);
        assert_int_equal(po_intersect(shape, a, shape, b, overlap), PO_OK);
    }
    assert_true(overlap->vertex_count >= 8);
}

/* The storage is made, grows, and then serves an overlap with details finer than the world's coordinates. */
static void intersect(void)
{
    po_pose far[2] = {POSES[0], POSES[1]};
    far[0].position[2] = far[1].position[2] = 1e13;
    po_overlap overlap = {0};
    intersect_at(cube, &POSES[0], &POSES[1], &overlap);
    intersect_at(ball, &POSES[0], &POSES[1], &overlap);
    intersect_at(ball, &far[0], &far[1], &overlap);
    po_overlap_release(&overlap);
}

static void an_overlap_survives_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(intersect);
}

/* Whether a call must be repeated, which only the one failure may cause. */
static bool ran_out(po_status status)
{
    enum { REPORTED = -1000000 };
    if (status == PO_OK)
        return false;
    assert_true(status == PO_ERROR_MEMORY || status == PO_ERROR_INVALID_PAIRS);
    assert_true(has_failed() && until_failure > REPORTED);
    until_failure = REPORTED;
    return true;
}

static void use_back_end(void)
{
    const po_cpu_options options = {sizeof options, 1, NULL};
    po_backend *backend;
    while (ran_out(po_backend_create_cpu(&options, &backend)))
        assert_null(backend);
    for (uint32_t i = 0, index; i < 40; ++i) {
        while (ran_out(po_backend_add_shape(backend, i ? cube : ball, &index)))
            assert_int_equal(index, UINT32_MAX);
        assert_int_equal(index, i);
    }
    po_contact contacts[2];
    const po_batch batch = {sizeof batch,
                            0,
                            3,
                            (uint32_t[]){0, 0, 39},
                            (po_pose[]){POSES[0], POSES[1], POSES[0]},
                            2,
                            (po_pair[]){{0, 1}, {2, 2}},
                            NULL,
                            NULL,
                            contacts};
    while (ran_out(po_backend_collide(backend, &batch))) {
        assert_true(fabs(contacts[1].volume - 1) < 1e-12);
        assert_refused(&contacts[0], PO_ERROR_MEMORY);
    }
    assert_true(fabs(contacts[0].volume - expected.volume) < 1e-12);
    po_backend_destroy(backend);
}

static void a_back_end_survives_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(use_back_end);
}

/* Two bars make a cross of area 7, which is pressed 0.25 into its copy. */
static void use_compound(void)
{
    const po_pose poses[3] = {pose_at(0, 0, 0), pose_at(0, 0, 0.75), {{0, 0, 0}, {1, 0, 0, 1}, 1}};
    po_compound *cross, *copy;
    po_compound_pair pairs[2] = {{0}};
    po_workspace workspace = {0};
    po_mass_properties mass;
    po_backend *backend;
    uint32_t indices[8];
    while (ran_out(po_compound_create((po_part[]){{bar, NULL}, {bar, &poses[2]}}, 2, NULL, &cross)))
        assert_null(cross);
    while (ran_out(po_compound_mass_properties(cross, &mass)))
        assert_true(mass.volume == 0);
    while (ran_out(po_compound_to_principal_frame(cross, &copy, NULL)))
        assert_null(copy);
    while (ran_out(po_compound_collide(cross, &poses[0], cross, &poses[1], &pairs[0])))
        assert_int_equal(pairs[0].contact_count, 0);
    while (ran_out(po_backend_create_cpu(NULL, &backend)))
        assert_null(backend);
    while (ran_out(po_backend_add_compound(backend, cross, indices, COUNT_OF(indices))))
        assert_int_equal(po_backend_remove_shape(backend, 0), PO_ERROR_SHAPE_INDEX);
    const po_compound_batch batch = {sizeof batch,
                                     0,
                                     2,
                                     (po_compound_body[]){{cross, indices}, {cross, indices}},
                                     poses,
                                     1,
                                     &(po_pair){0, 1},
                                     NULL,
                                     &pairs[1],
                                     1};
    while (ran_out(po_backend_collide_compounds(backend, &batch, &workspace)))
        assert_true(pairs[1].status == PO_ERROR_MEMORY && pairs[1].contact_count == 0);
    for (int i = 0; i < 2; ++i) {
        assert_true(pairs[i].contact_count == 1 && fabs(pairs[i].contacts[0].volume - 1.75) < 1e-12);
        po_compound_pair_release(&pairs[i]);
    }
    po_workspace_release(&workspace);
    po_backend_destroy(backend);
    po_compound_destroy(cross);
    po_compound_destroy(copy);
}

static void a_compound_survives_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(use_compound);
}

/* A hollow prism over a dart. Its cavity has a fin, and its top a corner that is only nearly shared. */
static const char DART[] =
    "v 0 0 0\nv 8 4 0\nv 0 8 0\nv 2 4 0\nv 0 0 4\nv 8 4 4\nv 0 8 4\nv 2 4 4\nv 2 4 4.0000001\n"
    "f 4 3 2 1\nf 5 6 7 9\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 \\\n8\n"
    "v 3 3.5 1\nv 4 3.5 1\nv 3 4.5 1\nv 3 3.5 2\nf 10 11 12\nf 10 13 11\nf 11 13 12\nf 12 13 10\nf 10 11 2\n";

static void read_solid(void)
{
    const po_read_options options = {sizeof options, .split = PO_SPLIT_FILE};
    po_mesh_file file;
    po_compound *compound = NULL;
    double origin[3];
    po_status status = po_mesh_file_parse(DART, strlen(DART), &options, &file);
    if (status == PO_OK)
        status = po_mesh_solid(&file.bodies[0].mesh, 0.3, origin, &compound);
    assert_int_equal(status, has_failed() ? PO_ERROR_MEMORY : PO_OK);
    assert_int_equal(compound != NULL, status == PO_OK);
    po_compound_destroy(compound);
    po_mesh_file_release(&file);
}

/* A cube sinks into a wall and slides, and the wall is moved to its principal frame. */
static void use_wall(const char *text, po_wall_side side)
{
    const po_mesh_options options = {sizeof options, .side = side, .free_point = {9, 9, 9}};
    po_mesh_file file;
    po_compound *wall = NULL, *moved = NULL;
    po_compound_pair pair = {0};
    po_status status = po_mesh_file_parse(
        text, strlen(text), &(po_read_options){sizeof(po_read_options), .split = PO_SPLIT_FILE}, &file);
    if (status == PO_OK)
        status = po_compound_from_surface(&file.bodies[0].mesh, 0.1, &options, &wall);
    for (int step = 0; step < 3 && status == PO_OK; ++step)
        status = po_compound_collide_shape(wall, &POSES[0], cube,
                                           &(po_pose){{step, 1, 0.3}, {1, 0.1, 0.2, 0}, 1 + step}, &pair);
    if (status == PO_OK)
        status = po_compound_to_principal_frame(wall, &moved, NULL);
    assert_int_equal(status, has_failed() ? PO_ERROR_MEMORY : PO_OK);
    assert_true(status != PO_OK || pair.contact_count > 0);
    po_compound_pair_release(&pair);
    po_compound_destroy(wall);
    po_compound_destroy(moved);
    po_mesh_file_release(&file);
}

static void use_wall_away_from_point(void)
{
    use_wall(DART, PO_WALL_AWAY_FROM_POINT);
}

static void use_wall_on_both_sides(void)
{
    use_wall(DART, PO_WALL_BOTH_SIDES);
}

/* A floor with a small sheet close under it, and a hollow tetrahedron sunk into it. */
static void use_wall_of_several_shells(void)
{
    use_wall(
        "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\nv 0 0 -.05\nv 0 .3 -.05\nv .3 0 -.05\nf 4 5 6\n"
        "v 0 -8 -1\nv 4 -8 -1\nv 0 -4 -1\nv 0 -8 3\nf 7 9 8\nf 7 8 10\nf 8 9 10\nf 9 7 10\n"
        "v 1 -7 .2\nv 1.5 -7 .2\nv 1 -6.5 .2\nv 1 -7 .7\nf 11 12 13\nf 11 14 12\nf 12 14 13\nf 13 14 11\n",
        PO_WALL_BEHIND);
}

static void a_wall_survives_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(use_wall_away_from_point);
    fail_each_allocation(use_wall_on_both_sides);
    fail_each_allocation(use_wall_of_several_shells);
}

static void read_shells(void)
{
    po_mesh_file file;
    const po_status status = po_mesh_file_parse(DART, strlen(DART), NULL, &file);
    assert_int_equal(status, has_failed() ? PO_ERROR_MEMORY : PO_OK);
    po_mesh_file_release(&file);
}

static void a_file_and_its_solid_survive_each_failure(void **state)
{
    (void)state;
    fail_each_allocation(read_shells);
    fail_each_allocation(read_solid);
}

static void ordinary_queries_allocate_nothing(void **state)
{
    (void)state;
    po_overlap overlap = {0};
    po_cache cache = {{0}};
    po_contact contact;
    assert_int_equal(po_intersect(cube, &POSES[0], cube, &POSES[1], &overlap), PO_OK);
    until_failure = 0;
    for (int step = 0; step < 300; ++step) {
        const po_pose pose = {{0.1, 0, 0.01 * step}, {1, 0.1, 0.2, 0}, 1};
        assert_int_equal(po_collide(cube, &POSES[0], step < 120 ? cube : ball, &pose, &cache, &contact),
                         PO_OK);
        assert_int_equal(po_intersect(cube, &POSES[0], cube, &pose, &overlap), PO_OK);
    }
    assert_int_equal(until_failure--, 0);
    po_overlap_release(&overlap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_contact_survives_each_failure),
        cmocka_unit_test(a_long_way_out_and_a_large_patch_survive_each_failure),
        cmocka_unit_test(an_overlap_survives_each_failure),
        cmocka_unit_test(a_back_end_survives_each_failure),
        cmocka_unit_test(a_compound_survives_each_failure),
        cmocka_unit_test(a_file_and_its_solid_survive_each_failure),
        cmocka_unit_test(a_wall_survives_each_failure),
        cmocka_unit_test(ordinary_queries_allocate_nothing),
    };
    ball = ball_of(600);
    cube = unit_cube();
    po_shape_box(4, 1, 1, &bar);
    po_collide(ball, &POSES[0], ball, &POSES[1], NULL, &expected);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    po_shape_destroy(ball);
    po_shape_destroy(cube);
    po_shape_destroy(bar);
    return failures;
}
