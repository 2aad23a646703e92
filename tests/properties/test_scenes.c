/* A short soak. To replay a failure, give its scene's number to the soak program. */
#include "checks.h"
#include "flight.h"

static void finish(trial *t)
{
    trial_print_summary(t);
    trial_release(t);
    assert_int_equal(t->fault_count, 0);
    for (int state = PO_SEPARATED; state < PO_INVALID && t->contact_count > 500; ++state)
        assert_true(t->states[state] > 0);
}

static void degenerate_scenes_agree_with_the_oracle(void **state)
{
    (void)state;
    trial t = trial_create();
    trial_run_numbers(&t, 0, 5000);
    finish(&t);
}

static void extreme_scenes_agree_with_the_oracle(void **state)
{
    (void)state;
    trial t = trial_create();
    trial_run_numbers(&t, FIRST_EXTREME_SCENE, 800);
    trial_run_numbers(&t, FIRST_EXTREME_SCENE + 57360,
                      SCENES_PER_CAST);                    /* A razor that loses points of its rim. */
    trial_run_numbers(&t, FIRST_EXTREME_SCENE + 81103, 1); /* A shared face beside a razor with a cube map. */
    trial_run_numbers(&t, FIRST_EXTREME_SCENE + 112673, 1);    /* And one that ends at a razor's rim. */
    trial_run_numbers(&t, FIRST_EXTREME_SCENE + 100076947, 1); /* Vertices that such a map lets pass. */
    trial_run_numbers(&t, FIRST_EXTREME_SCENE + 100370630, 1);
    finish(&t);
}

static void spheres_agree_with_the_oracle(void **state)
{
    (void)state;
    trial t = trial_create();
    trial_run_numbers(&t, SPHERE_SCENES, 1200);
    trial_run_numbers(&t, SPHERE_SCENES + FIRST_EXTREME_SCENE, 160);
    fly_numbers(&t, SPHERE_SCENES, 200000);
    static const uint64_t hardest[] = {
        2000000017447, 2000000030909,
        3000000008311, 3000000014822, /* A tiny arc that seems a whole circle. */
        3000000002026, 3000000024160, /* A needle's centroid. */
        3000000012270, 3000000024752  /* The nearest point among tiny faces. */
    };
    for (size_t i = 0; i < COUNT_OF(hardest); ++i)
        trial_run_numbers(&t, hardest[i], 1);
    finish(&t);
}

static void cached_steps_keep_the_invariants(void **state)
{
    (void)state;
    trial t = trial_create();
    fly_numbers(&t, 0, 1000000);
    finish(&t);
}

/* Too rare for the runs above. These numbers hold only while the generators draw as they do. */
static void the_hardest_scenes_agree_with_the_oracle(void **state)
{
    (void)state;
    static const uint64_t numbers[] = {
        6622,    20115,   23932,   27762,         /* A cached surface that folds over in a shared plane. */
        47875,   48354,   74511,   77817,  79906, /* The normal of needles and plates that touch. */
        20051,   12267,   14507,   15833,         /* Welding round bevels of the tolerance's size. */
        9519,    16797,   26919,                  /* A simplex that cycles. */
        38928,   64758,   121843,  431626,        /* Vertices that round to the same point of the world. */
        1995,    8681,    11527,   11672,         /* A way out that stalls. */
        58,      638,     721,     1333,   3040,  /* The normal and the points of a narrow gap. */
        2041,    8050,    10243,           /* Closest points, where the last steps gain less than rounding. */
        63632,   471179,  604721,          /* A way out among points in line. */
        91352,   188398,  235101,          /* A simplex that is flat but for rounding. */
        21601,   100742,                   /* Welding far from the world's origin. */
        21846,   179010,                   /* A patch on a wall, where the area is small. */
        236758,                            /* A wide, thin overlap with many vertices. */
        656475,  771253,  786853,          /* A way out whose polytope folds over. */
        58121,   53604,   39219,           /* A shared edge between a steep face and a nearly flat one, */
        340048,  529184,  608572,  680921, /* which rounding leaves beside the steep one. */
        104592,  141670,  285015,  /* An enclosing tetrahedron, with fewer planes than a vector has lanes. */
        1063518, 1349815, 1983677, /* Faces that are flush within twice the tolerance. */
        586001,                    /* A welded face that is not quite flat. */
        339717,  836462,  846539,  /* The normal of a gap between nearly parallel faces. */
        606032,  612373,           /* A portal that cycles. */
        21727,   54089,   95391,   200666, 226715, 323719 /* Welding where many planes nearly meet. */
    };
    trial t = trial_create();
    for (size_t i = 0; i < COUNT_OF(numbers); ++i)
        trial_run_numbers(&t, numbers[i], 1);
    finish(&t);
}

/* Seen from afar, nearly every pair of features is parallel. */
static void distant_bodies_agree_with_the_oracle(void **state)
{
    (void)state;
    trial t = trial_create();
    for (uint64_t number = 0; number < 60; ++number) {
        cast c;
        scene scenes[SCENES_PER_CAST];
        cast_create(&c, number);
        for (int i = 0; i < SCENES_PER_CAST; ++i) {
            scene *s = &scenes[i];
            *s = scene_create(&c, i);
            const vec away = times(-s->size * pow(4, i), s->inward);
            vec_store(plus(vec_load(s->poses[1].position), away), s->poses[1].position);
        }
        if (c.solids[0].count > 0)
            trial_run(&t, scenes, SCENES_PER_CAST);
        cast_release(&c);
    }
    trial_release(&t);
    assert_int_equal(t.fault_count, 0);
}

/* Needles as thin as the accuracy, side by side: A - B has facets with an area of 1e-24. */
static void the_way_out_of_the_thinnest_needles_is_found(void **state)
{
    (void)state;
    cast c;
    cast_create(&c, UINT64_C(100000003904));
    scene s = scene_create(&c, 0);
    s.poses[0] = (po_pose){
        {0, 0, 0}, {0.43477408555400499, 0.67818773327783088, -0.46217873712657553, -0.37070703784827219}, 1};
    s.poses[1] =
        (po_pose){{-129.74976182291243, -312.3734930042624, -298.69380825490214},
                  {-0.74535980603026941, 0.63380698507558431, 0.20445309739224202, 0.030436757229304154},
                  1};
    trial t = trial_create();
    trial_run(&t, &s, 1);
    cast_release(&c);
    finish(&t);
}

static void opencl_agrees_with_the_oracle(void **state)
{
    (void)state;
    trial t = trial_create();
    const po_status status = trial_add_opencl(&t);
    if (status == PO_ERROR_NO_DEVICE || status == PO_ERROR_NO_DOUBLES) {
        trial_release(&t);
        skip();
    }
    assert_int_equal(status, PO_OK);
    trial_run_numbers(&t, 5000, 1500);
    trial_run_numbers(&t, SPHERE_SCENES + 5000, 320);
    fly_numbers(&t, 5000, 200000);
    finish(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degenerate_scenes_agree_with_the_oracle),
        cmocka_unit_test(extreme_scenes_agree_with_the_oracle),
        cmocka_unit_test(spheres_agree_with_the_oracle),
        cmocka_unit_test(cached_steps_keep_the_invariants),
        cmocka_unit_test(the_hardest_scenes_agree_with_the_oracle),
        cmocka_unit_test(distant_bodies_agree_with_the_oracle),
        cmocka_unit_test(the_way_out_of_the_thinnest_needles_is_found),
        cmocka_unit_test(opencl_agrees_with_the_oracle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
