/* Results, as Markdown tables on standard output and as rows of a CSV file. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How a result compares with a reference. All zero: not checked. */
typedef struct check {
    double checksum;       /* The sum of the values computed. */
    double error, allowed; /* The worst difference from the reference, and the most that is right. */
} check;

/* One cell of a table. */
typedef struct result {
    const char *workload, *measure; /* Its line and its column. */
    const char *backend;            /* NULL: the default instruction set. */
    size_t threads;                 /* 0: one. */
    size_t count;                   /* Of the pairs or items timed. */
    double value;
    const char *unit; /* NULL: ns a pair. */
    bool cached;
    double hit_rate; /* If cached. */
    check check;
    double at_least, at_most; /* The project's target for the value; 0 for none. */
} result;

/* `csv_path` may be NULL. */
void report_open(const char *csv_path, uint64_t seed, const char *default_backend);

/* Prints the table so far, and starts another. */
void report_table(const char *section, const char *title);
void report(result r);

/* False if a result failed its check. */
bool report_close(void);

#endif
