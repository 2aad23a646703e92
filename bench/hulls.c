#include "hulls.h"

#include "peers.h"
#include "random.h"
#include "require.h"

/* Small sets are many, and all different, so that the processor cannot learn one. */
typedef struct point_sets {
    po_vec *points;
    size_t size, count;
} point_sets;

typedef void hull_builder(double *xyz, size_t count, double *volume);

static void our_hull(double *xyz, size_t count, double *volume)
{
    po_shape *shape;
    REQUIRE(po_shape_from_points(xyz, count, NULL, &shape));
    if (volume)
        *volume = po_shape_volume(shape);
    po_shape_destroy(shape);
}

/* The best of a few passes, in ns a point. Qhull's volume costs extra, so the first pass alone asks for it.
 */
static double time_hulls(const point_sets *sets, hull_builder *build, double *volume)
{
    const int passes = sets->size < 100000 ? 4 : 2;
    double best = INFINITY;
    for (int i = 0; i < passes; ++i) {
        const double start = cpu_clock();
        for (size_t k = 0; k < sets->count; ++k)
            build((double *)(sets->points + k * sets->size), sets->size, i == 0 ? volume : NULL);
        best = fmin(best, cpu_clock() - start);
    }
    return best / (double)(sets->size * sets->count);
}

static void report_sets(const settings *s, size_t size, bool on_sphere)
{
    char name[64];
    snprintf(name, sizeof name, "%zu %s", size, on_sphere ? "on a sphere" : "in a ball");
    random_stream random = random_for(s->seed, name);
    point_sets sets = {.size = size, .count = 1 + 2 * s->pairs / size};
    sets.points = allocate(size * sets.count, sizeof(po_vec));
    for (size_t i = 0; i < size * sets.count; ++i) {
        const double radius = on_sphere ? 1 : cbrt(random_between(&random, 0, 1));
        sets.points[i] = po_scale(radius, random_direction(&random));
    }
    double volume = 0;
    result ours = {.workload = name, .measure = "shape from points", .count = size};
    ours.value = time_hulls(&sets, our_hull, &volume);
#ifdef BENCH_WITH_QHULL
    double right = 0;
    const double peer = time_hulls(&sets, qhull_of_points, &right);
    ours.check = (check){volume, fabs(volume / right - 1), 1e-10};
    report((result){.workload = name, .measure = "Qhull", .backend = "Qhull", .count = size, .value = peer});
    report(ours);
    report((result){
        .workload = name, .measure = "speed-up", .value = peer / ours.value, .unit = "x", .at_least = 1});
#else
    report(ours);
#endif
    free(sets.points);
}

void report_hulls(const settings *s)
{
    report_table("growth", "Hulls of points, in ns a point");
    for (int on_sphere = 0; on_sphere < 2; ++on_sphere)
        for (size_t size = 10; size <= s->largest / 10; size *= 10)
            report_sets(s, size == 10 ? 20 : size, on_sphere);
}
