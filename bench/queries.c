/* The other queries on pairs, and the peers that answer the same questions. */
#include "compound/poses.h"
#include "peers.h"
#include "require.h"
#include "sections.h"

static void run_intersect(trial *t, void *context)
{
    for (size_t i = 0; i < t->w->pair_count; ++i)
        REQUIRE(po_intersect(PAIR_OF(t->w, i), context));
}

static double volume_of(const po_overlap *overlap)
{
    double volume = 0;
    for (size_t f = 0; f < overlap->face_count; ++f) {
        const uint32_t *corners = overlap->corners + overlap->faces[f].first_corner;
        po_vec triangle[3];
        for (uint32_t k = 0; k < overlap->faces[f].corner_count; ++k) {
            triangle[k < 2 ? k : 2] =
                po_sub(po_vec_at(overlap->vertices + 3 * corners[k]), po_vec_at(overlap->vertices));
            if (k >= 2) {
                volume += po_dot(triangle[0], po_cross(triangle[1], triangle[2])) / 6;
                triangle[1] = triangle[2];
            }
        }
    }
    return volume;
}

static result time_intersect(trial *t)
{
    po_overlap overlap = {0};
    result r = time_pass(t, "intersect", (pass){.run = run_intersect, .context = &overlap, .steps = 3});
    for (size_t i = 0; i < t->w->pair_count; ++i) {
        REQUIRE(po_intersect(PAIR_OF(t->w, i), &overlap));
        t->values[i] = volume_of(&overlap);
    }
    r.check = check_volumes(t, 1e-8);
    po_overlap_release(&overlap);
    return r;
}

void section_queries(const plan *p)
{
    report_table("queries", "Other queries, in ns a pair");
    for (size_t i = 0; i < p->trial_count; ++i)
        report(time_intersect(p->trials[i]));
}

void section_peers(const plan *p)
{
    report_table("peers", "Qhull and libccd, in ns a pair");
    for (size_t i = 0; i < p->trial_count; ++i) {
        trial *t = p->trials[i];
        if (!peers_can_run(t->w))
            continue;
        report(time_calls(t, "collide cold", false));
#ifdef BENCH_WITH_QHULL
        if (t->reference[0].volume > 0)
            report(time_qhull(t));
#endif
#ifdef BENCH_WITH_CCD
        report(time_ccd(t, CCD_TEST));
        report(time_ccd(t, CCD_MPR));
        report(time_ccd(t, CCD_EPA));
#endif
    }
}
