/* A scene's whole step, search included, inside a running simulation. */
#include "scenes.h"

#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bed.h"
#include "require.h"

/* A tiled bed's rocks all get their skins at once, so its first steps are not timed. Beds of up to 100,000
 * are timed over the same steps, so that their skins are alike. */
enum {
    SMALL_BED = 1000,
    FLOW_STEPS = 400,
    WARM_STEPS = 40,
    MIN_TIMED_STEPS = 30,
    TIMED_STEPS = 160,
    TIMED_ROCK_STEPS = 100 * SMALL_BED * TIMED_STEPS
};

typedef struct timing {
    double first, step, adding, sorting; /* In ns a rock. */
    double contacts, bytes;              /* A rock. */
    double checksum;                     /* Of the last list, in its order. */
} timing;

/* The process's, or 0 where the system does not say. */
static double resident_bytes(void)
{
#ifdef __GLIBC__
    malloc_trim(0); /* Else a scene would seem to get an earlier one's memory for nothing. */
#endif
    double pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    char line[128], *rest;
    if (file && fgets(line, sizeof line, file) && strtod(line, &rest) > 0)
        pages = strtod(rest, NULL);
    if (file)
        fclose(file);
    return pages * (double)sysconf(_SC_PAGESIZE);
}

static double time_step(bed *b, double (*now)(void), const po_contact_list **list)
{
    const double start = now();
    *list = bed_collide(b);
    return (now() - start) / (double)b->bodies.count;
}

/* A step in which ten rocks are added, and one in which all have other indices. The bed stands still. */
static void time_edits(bed *b, double (*now)(void), timing *t)
{
    const size_t count = b->bodies.count;
    const po_contact_list *list;
    uint64_t *ids = allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; ++i)
        ids[i] = i;
    b->bodies.ids = ids;
    for (int round = 0; round < 2; ++round) { /* The first one allocates. */
        b->bodies.count = count - 10;
        bed_collide(b);
        b->bodies.count = count;
        t->adding = time_step(b, now, &list);
        for (size_t i = 0, j = count - 1; i < j; ++i, --j) {
            const po_pose pose = b->poses[i];
            const uint32_t shape = b->shapes[i];
            const uint64_t id = ids[i];
            b->poses[i] = b->poses[j], b->shapes[i] = b->shapes[j], ids[i] = ids[j];
            b->poses[j] = pose, b->shapes[j] = shape, ids[j] = id;
        }
        t->sorting = time_step(b, now, &list);
    }
    free(ids);
}

static timing time_bed(const bed *small, const size_t copies[3], po_backend *backend, double (*now)(void),
                       bool flows)
{
    bed *b = bed_tiled(small, copies, backend);
    const double count = (double)b->bodies.count, before = resident_bytes();
    const int steps = (int)fmin(fmax(TIMED_ROCK_STEPS / count, MIN_TIMED_STEPS), TIMED_STEPS);
    const po_contact_list *list;
    timing t = {.first = time_step(b, now, &list)};
    for (int step = -WARM_STEPS; step < steps; ++step) {
        bed_advance(b, list, flows);
        t.step += time_step(b, now, &list) * (step >= 0) / steps;
    }
    t.bytes = (resident_bytes() - before) / count;
    t.contacts = (double)list->count / count;
    for (size_t i = 0; i < list->count; ++i)
        t.checksum += list->contacts[i].volume * (double)(1 + i % 7);
    if (!flows)
        time_edits(b, now, &t);
    bed_destroy(b);
    return t;
}

/* Two small beds: one at rest, and one in flow. */
static void make_beds(const settings *s, bool round, bed *beds[2])
{
    const size_t count = s->largest / 10 >= SMALL_BED ? SMALL_BED : 27;
    beds[0] = bed_create(count, round, s->seed);
    beds[1] = bed_tiled(beds[0], (const size_t[]){1, 1, 1}, NULL);
    for (int step = 0; step < FLOW_STEPS; ++step)
        bed_advance(beds[1], bed_collide(beds[1]), true);
}

static const size_t tilings[][3] = {{1, 1, 1}, {2, 5, 1}, {4, 5, 5}, {10, 10, 10}};

static void report_timing(result r, const timing *t, bool flows, double smaller)
{
    const struct {
        const char *measure, *unit;
        double value;
    } cells[] = {{"step", "ns", t->step},
                 {"a contact", "ns", t->step / t->contacts},
                 {"first step", "ns", t->first},
                 {"adding 10", "ns", t->adding},
                 {"sorting", "ns", t->sorting}};
    for (size_t k = 0; k < (flows ? 3 : 5); ++k) {
        r.measure = cells[k].measure, r.unit = cells[k].unit, r.value = cells[k].value;
        report(r);
    }
    if (r.count >= 100 * SMALL_BED && t->bytes > 0) { /* A smaller one may reuse memory that was freed. */
        r.measure = "bytes a rock", r.unit = "", r.value = t->bytes;
        report(r);
    }
    if (smaller > 0) {
        r.measure = "over a tenth the rocks", r.unit = "x", r.value = 10 * t->step / smaller, r.at_most = 13;
        report(r);
    }
}

static void report_beds(const settings *s, bool round, po_backend *other, size_t threads)
{
    bed *beds[2];
    make_beds(s, round, beds);
    po_backend *one;
    REQUIRE(
        po_backend_create_cpu(&(po_cpu_options){.struct_size = sizeof(po_cpu_options), .threads = 1}, &one));
    for (int flows = 0; flows < 2; ++flows) {
        double smaller = 0;
        for (size_t k = 0; k < sizeof tilings / sizeof *tilings; ++k) {
            const size_t count = beds[0]->bodies.count * tilings[k][0] * tilings[k][1] * tilings[k][2];
            if (k > 0 && count > s->largest / 10)
                break;
            char name[64];
            snprintf(name, sizeof name, "%zu %s %s", count, round ? "spheres" : "rocks",
                     flows ? "in flow" : "at rest");
            const timing t = time_bed(beds[flows], tilings[k], one, cpu_clock, flows);
            result r = {.workload = name, .count = count, .check.checksum = t.checksum};
            report_timing(r, &t, flows, smaller);
            smaller = t.step;
            if (!other || k == 0)
                continue;
            const timing shared = time_bed(beds[flows], tilings[k], other, wall_clock, flows);
            r.check =
                (check){shared.checksum, fabs(shared.checksum / t.checksum - 1), threads ? 0 : INFINITY};
            r.measure = threads ? "speed on all threads" : "speed on the device";
            r.backend = po_backend_name(other), r.threads = threads, r.unit = "x",
            r.value = t.step / shared.step;
            report(r);
        }
    }
    po_backend_destroy(one);
    bed_destroy(beds[1]);
    bed_destroy(beds[0]);
}

void report_scenes(const settings *s, po_backend *other, size_t threads)
{
    report_table("scenes", "A scene's step in a periodic bed, in ns a rock on one thread");
    report_beds(s, false, other, threads);
    report_beds(s, true, other, threads);
}
