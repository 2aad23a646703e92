/* Timing a workload as a simulation would run it, and checking what comes out. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "report.h"
#include "workload.h"

typedef struct settings {
    uint64_t seed;
    size_t pairs, steps, threads;
    size_t largest; /* The largest batch; point sets go up to a tenth of it. */
} settings;

/* A workload, with room for results and what they should be. */
typedef struct trial {
    workload *w;
    int steps;
    po_contact *reference; /* From single calls without caches, at the last step. */
    double hit_rate;       /* The part of the pairs that their caches settle, after the first step. */
    po_contact *contacts;
    po_cache *caches;
    double *values;
} trial;

/* Deep overlaps of large shapes get fewer pairs, and the mix more. An unknown name ends the program. */
trial *trial_create(const char *name, const settings *s);
void trial_destroy(trial *t);

/* The first four arguments of a query, for pair i. */
#define PAIR_OF(w, i)                                                                                        \
    (w)->shapes[(w)->body_shapes[(w)->pairs[i].a]], &(w)->poses[(w)->pairs[i].a],                            \
        (w)->shapes[(w)->body_shapes[(w)->pairs[i].b]], &(w)->poses[(w)->pairs[i].b]

/* In ns: the time that this thread has run, or the time that has passed. */
double cpu_clock(void);
double wall_clock(void);
double median(double *values, size_t count);

/* One pass over a trial's pairs. `prepare` may be NULL, and is not timed. */
typedef struct pass {
    void (*prepare)(trial *t, void *context);
    void (*run)(trial *t, void *context);
    void *context;
    bool parallel;
    int steps; /* Only so many of the last steps; 0: all. */
} pass;

/* Empties the caches, and runs a pass at each step. The value is the median after the first, in ns a pair. */
result time_pass(trial *t, const char *measure, pass p);

typedef struct batch_run {
    po_backend *backend;
    po_batch batch;
} batch_run;

/* Contacts, checked, from single calls or from a back end that has the trial's shapes. */
result time_calls(trial *t, const char *measure, bool cached);
result time_batch(trial *t, const char *measure, batch_run run, bool cached, size_t threads);

/* The same on a new CPU back end. `isa` may be NULL. */
result time_cpu_batch(trial *t, const char *measure, const char *isa, size_t threads, bool cached,
                      bool with_depth);

/* Of t->contacts; of t->values as volumes; of t->values as 1 for pairs that meet and 0 for others. */
check check_contacts(const trial *t, bool with_depth);
check check_volumes(const trial *t, double allowed);
check check_meetings(const trial *t);

/* Keeps the worse error, where NaN is the worst. */
static inline void check_add(check *c, double value, double error)
{
    c->checksum += value;
    if (error > c->error || error != error)
        c->error = error;
}

#endif
