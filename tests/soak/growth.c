/* How the time grows with the number of points, on the worst inputs. Usage: growth POINTS... */
#include <time.h>

#include "polyoverlap/polyoverlap.h"
#include "properties/draw.h"

typedef enum form { SPHERE, DRUM, CONE, LATTICE, FORMS } form;

static vec point_of(form f, size_t i, size_t count, dice *d)
{
    const size_t side = (size_t)cbrt((double)count), pair = i / 2, row = i / side, layer = row / side;
    const real angle = 2 * PI * (f == DRUM ? 2 * pair : i) / count;
    switch (f) {
    case SPHERE:
        return draw_direction(d);
    case DRUM:
        return (vec){cosl(angle), sinl(angle), i % 2 ? 1 : -1};
    case CONE:
        return i ? (vec){cosl(angle), sinl(angle), -1} : (vec){0, 0, 1};
    default: /* Turned, so that its faces are flat but for rounding. */
        return rotate(turn_about(unit((vec){1, 2, 3}), 1),
                      minus(times(2.0L / side, (vec){i % side, row % side, layer % side}), (vec){1, 1, 1}));
    }
}

/* Prints the processor time since `start`, in ms. */
static void report(clock_t start, po_status status)
{
    if (status == PO_OK)
        printf(" %10.2f", 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
    else
        printf(" (%s, after %.1f s)", po_status_string(status), (double)(clock() - start) / CLOCKS_PER_SEC);
    fflush(stdout);
}

/* The shape against itself: end to end and pressed, nearly in the same place, and in the same place. */
static void time_queries(const po_shape *shape)
{
    const po_pose origin = {{0, 0, 0}, {1, 0, 0, 0}, 1};
    const po_pose poses[] = {
        {{0, 0, 1.99}, {0, 1, 0.1, 0}, 1}, {{0.01, 0, 0.02}, {1, 0.01, 0.02, 0.1}, 1}, origin};
    for (int i = 0; i < 3; ++i) {
        po_contact contact;
        const clock_t start = clock();
        report(start, po_collide(shape, &origin, shape, &poses[i], NULL, &contact));
    }
    po_separation separation;
    clock_t start = clock();
    report(start, po_distance(shape, &origin, shape, &poses[1], NULL, &separation));
    po_overlap overlap = {0};
    start = clock();
    report(start, po_intersect(shape, &origin, shape, &poses[1], &overlap));
    po_overlap_release(&overlap);
}

int main(int argc, char **argv)
{
    static const char *const names[FORMS] = {"sphere", "drum", "cone", "lattice"};
    printf("%-8s %9s %10s %10s %10s %10s %10s %10s (ms)\n", "form", "points", "hull", "shallow", "deep",
           "twins", "way out", "polyhedron");
    for (form f = SPHERE; f < FORMS; ++f) {
        for (int argument = 1; argument < argc; ++argument) {
            const size_t count = (size_t)fmin(fmax(strtod(argv[argument], NULL), 8), PO_MAX_POINTS);
            double *xyz = resized(NULL, 3 * count, sizeof *xyz);
            dice d = dice_for(count, 0);
            for (size_t i = 0; i < count; ++i)
                vec_store(point_of(f, i, count, &d), &xyz[3 * i]);
            printf("%-8s %9zu", names[f], count);
            po_shape *shape;
            const clock_t start = clock();
            report(start, po_shape_from_points(xyz, count, NULL, &shape));
            if (shape)
                time_queries(shape);
            putchar('\n');
            po_shape_destroy(shape);
            free(xyz);
        }
    }
    return 0;
}
