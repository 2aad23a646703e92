#include "report.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/utsname.h>

#include "require.h"

enum { MOST_LINES = 128, MOST_COLUMNS = 24, LABEL = 72, CELL = 40 };

typedef struct labels {
    char text[MOST_LINES][LABEL];
    int count;
} labels;

static struct {
    FILE *csv;
    char machine[256];
    uint64_t seed;
    const char *backend, *section, *title;
    labels lines, columns;
    char cells[MOST_LINES][MOST_COLUMNS][CELL];
    int wrong_count;
} out;

static void name_machine(void)
{
    struct utsname system;
    char line[256], model[128] = "";
    uname(&system);
    FILE *info = fopen("/proc/cpuinfo", "r");
    while (info && fgets(line, sizeof line, info) && sscanf(line, "model name : %127[^\n\"]", model) != 1) {
    }
    if (info)
        fclose(info);
    snprintf(out.machine, sizeof out.machine, "%s%s%s, compiler %s", model, *model ? ", " : "",
             system.machine, __VERSION__);
}

void report_open(const char *csv_path, uint64_t seed, const char *default_backend)
{
    name_machine();
    out.seed = seed;
    out.backend = default_backend;
    if (csv_path && !(out.csv = fopen(csv_path, "w")))
        give_up(csv_path, strerror(errno));
    if (out.csv)
        fputs(
            "section,workload,measure,value,unit,count,hit_rate,checksum,error,correct,backend,threads,seed,"
            "machine\n",
            out.csv);
    printf("polyoverlap %s on %s, %s; seed %llu.\n", po_version(), out.machine, default_backend,
           (unsigned long long)seed);
}

static int index_of(labels *list, const char *text, int most)
{
    for (int i = 0; i < list->count; ++i)
        if (strncmp(list->text[i], text, LABEL - 1) == 0)
            return i;
    if (list->count == most)
        give_up(out.title, "the table is too large");
    snprintf(list->text[list->count], LABEL, "%s", text);
    return list->count++;
}

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_table(void)
{
    static const char rule[] = "------------------------------------------------------------------------";
    int first = 1, widths[MOST_COLUMNS] = {0};
    for (int line = 0; line < out.lines.count; ++line)
        first = wider(first, out.lines.text[line]);
    for (int column = 0; column < out.columns.count; ++column) {
        widths[column] = wider(1, out.columns.text[column]);
        for (int line = 0; line < out.lines.count; ++line)
            widths[column] = wider(widths[column], out.cells[line][column]);
    }
    printf("\n### %s\n\n| %*s |", out.title, first, "");
    for (int column = 0; column < out.columns.count; ++column)
        printf(" %*s |", widths[column], out.columns.text[column]);
    printf("\n|-%.*s-|", first, rule);
    for (int column = 0; column < out.columns.count; ++column)
        printf("-%.*s:|", widths[column], rule);
    for (int line = 0; line < out.lines.count; ++line) {
        printf("\n| %-*s |", first, out.lines.text[line]);
        for (int column = 0; column < out.columns.count; ++column)
            printf(" %*s |", widths[column], out.cells[line][column]);
    }
    putchar('\n');
    fflush(stdout);
}

void report_table(const char *section, const char *title)
{
    if (out.lines.count > 0)
        print_table();
    out.section = section;
    out.title = title;
    out.lines.count = out.columns.count = 0;
    memset(out.cells, 0, sizeof out.cells);
}

static void write_row(const result *r, const char *verdict)
{
    fprintf(out.csv, "%s,\"%s\",\"%s\",%.5g,%s,%zu,", out.section, r->workload, r->measure, r->value,
            r->unit ? r->unit : "ns", r->count);
    if (r->cached)
        fprintf(out.csv, "%.4f", r->hit_rate);
    if (r->check.allowed > 0)
        fprintf(out.csv, ",%.10g,%.2g,%s", r->check.checksum, r->check.error, verdict);
    else
        fputs(",,,", out.csv);
    fputs(",\"", out.csv);
    for (const char *c = r->backend ? r->backend : out.backend; *c; ++c) /* A driver names its device. */
        fputc(*c == '"' ? '\'' : *c, out.csv);
    fprintf(out.csv, "\",%zu,%llu,\"%s\"\n", r->threads ? r->threads : 1, (unsigned long long)out.seed,
            out.machine);
}

static char *cell_at(const char *line, const char *column)
{
    const int i = index_of(&out.lines, line, MOST_LINES);
    return out.cells[i][index_of(&out.columns, column, MOST_COLUMNS)];
}

void report(result r)
{
    const bool correct = r.check.error <= r.check.allowed;
    const double size = fabs(r.value);
    snprintf(cell_at(r.workload, r.measure), CELL, "%s%.*f%s", correct ? "" : "WRONG ",
             size >= 99.95 || (size >= 10 && !r.unit) ? 0 : 1 + (size < 10), r.value,
             r.unit && strcmp(r.unit, "ns") != 0 ? r.unit : "");
    if (r.at_least > 0 || r.at_most > 0) {
        const bool met = r.at_most > 0 ? r.value <= r.at_most : r.value >= r.at_least;
        snprintf(cell_at(r.workload, "target"), CELL, "%s%s %g", met ? "" : "MISSED ",
                 r.at_most > 0 ? "at most" : "at least", r.at_least + r.at_most);
    }
    if (!correct) {
        fprintf(stderr, "%s, %s: the error is %g, and %g is allowed\n", r.workload, r.measure, r.check.error,
                r.check.allowed);
        ++out.wrong_count;
    }
    if (out.csv)
        write_row(&r, correct ? "yes" : "no");
}

bool report_close(void)
{
    report_table(NULL, NULL);
    if (out.csv && (ferror(out.csv) || fclose(out.csv) != 0))
        give_up("the CSV file", "writing failed");
    return out.wrong_count == 0;
}
