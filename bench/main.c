/* The benchmark's command line. docs/performance.md describes what is measured. */
#include <fnmatch.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

#include "require.h"
#include "sections.h"

enum { MOST_WORKLOADS = 100 };

static const char USAGE[] =
    "Usage: polyoverlap-bench [OPTION]...\n"
    "Times polyoverlap, checks its results, and prints tables. Lists are separated by commas.\n\n"
    "  --sections LIST   of contacts, backends, steps, queries, peers, shapes, compounds, growth\n"
    "  --workloads LIST  names or patterns, such as 'box-*,rock500-deep' (default: each section's own)\n"
    "  --list            print the usual workloads\n"
    "  --csv FILE        also write every result there\n"
    "  --seed N          default: 1\n"
    "  --pairs N         in a workload (default: 2000)\n"
    "  --steps N         timed, after the first (default: 11)\n"
    "  --threads N       for the section backends (default: all processors)\n"
    "  --largest N       the largest batch; point sets go up to a tenth of it (default: 10000000)\n\n"
    "The exit status is 1 if a result is wrong, and 2 for any other failure.\n";

#define SAMPLE "box-*,cell-*,rock32-*,rock128-*"

static const struct section {
    const char *name;
    void (*run)(const plan *);
    const char *workloads; /* NULL if it makes its own. */
} sections[] = {{"contacts", section_contacts, "*"},    {"backends", section_backends, SAMPLE ",mixed"},
                {"steps", section_steps, SAMPLE},       {"queries", section_queries, SAMPLE},
                {"peers", section_peers, SAMPLE},       {"shapes", section_shapes, NULL},
                {"compounds", section_compounds, NULL}, {"growth", section_growth, NULL}};
enum { SECTION_COUNT = sizeof sections / sizeof *sections };

typedef struct command {
    settings settings;
    const char *sections, *workloads, *csv;
} command;

/* Copies out the list's next item. */
static bool next_item(const char **list, char item[64])
{
    int length = 0;
    *list += strspn(*list, ", ");
    const bool found = sscanf(*list, "%63[^, ]%n", item, &length) == 1;
    *list += length;
    return found;
}

static size_t number(const char *option, size_t least, size_t most)
{
    char *end;
    const double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= (double)least && value <= (double)most) ||
        value != (double)(size_t)value) {
        fprintf(stderr, "--%s needs a whole number from %zu to %zu\n", option, least, most);
        exit(2);
    }
    return (size_t)value;
}

static void apply_option(command *c, int key, const char *name)
{
    switch (key) {
    case 's':
        c->sections = optarg;
        break;
    case 'w':
        c->workloads = optarg;
        break;
    case 'c':
        c->csv = optarg;
        break;
    case 'r':
        c->settings.seed = number(name, 0, UINT32_MAX);
        break;
    case 'p':
        c->settings.pairs = number(name, 1, 10000000);
        break;
    case 'n':
        c->settings.steps = number(name, 1, 100000);
        break;
    case 't':
        c->settings.threads = number(name, 1, 4096);
        break;
    case 'g':
        c->settings.largest = number(name, 100, 1000000000);
        break;
    case 'l':
        for (const char *const *known = workload_names; *known; ++known)
            puts(*known);
        exit(0);
    default:
        fputs(USAGE, key == 'h' ? stdout : stderr);
        exit(key == 'h' ? 0 : 2);
    }
}

static command read_command(int argc, char **argv)
{
    static const struct option options[] = {{"sections", required_argument, NULL, 's'},
                                            {"workloads", required_argument, NULL, 'w'},
                                            {"csv", required_argument, NULL, 'c'},
                                            {"seed", required_argument, NULL, 'r'},
                                            {"pairs", required_argument, NULL, 'p'},
                                            {"steps", required_argument, NULL, 'n'},
                                            {"threads", required_argument, NULL, 't'},
                                            {"largest", required_argument, NULL, 'g'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    command c = {.settings = {.seed = 1,
                              .pairs = 2000,
                              .steps = 11,
                              .threads = (size_t)sysconf(_SC_NPROCESSORS_ONLN),
                              .largest = 10000000}};
    for (int key, index = 0; (key = getopt_long(argc, argv, "h", options, &index)) != -1;)
        apply_option(&c, key, options[index].name);
    if (optind < argc)
        give_up(argv[optind], "not an option; see --help");
    return c;
}

static void choose_sections(const char *list, bool chosen[SECTION_COUNT])
{
    for (size_t i = 0; i < SECTION_COUNT; ++i)
        chosen[i] = !list;
    for (char item[64]; list && next_item(&list, item);) {
        size_t i = 0;
        while (i < SECTION_COUNT && strcmp(item, sections[i].name) != 0)
            ++i;
        if (i == SECTION_COUNT)
            give_up(item, "no section has this name; see --help");
        chosen[i] = true;
    }
}

static void add_trial(plan *p, const char *name)
{
    if (p->trial_count == MOST_WORKLOADS)
        give_up(name, "too many workloads");
    p->trials[p->trial_count++] = trial_create(name, &p->settings);
}

static void run_section(const struct section *section, const command *c)
{
    trial *trials[MOST_WORKLOADS];
    plan p = {c->settings, trials, 0};
    const char *list = section->workloads && c->workloads ? c->workloads : section->workloads;
    for (char item[64]; list && next_item(&list, item);) {
        const size_t before = p.trial_count;
        for (const char *const *name = workload_names; *name; ++name)
            if (fnmatch(item, *name, 0) == 0)
                add_trial(&p, *name);
        if (p.trial_count == before)
            add_trial(&p, item);
    }
    section->run(&p);
    report_table(NULL, NULL);
    for (size_t i = 0; i < p.trial_count; ++i)
        trial_destroy(trials[i]);
}

int main(int argc, char **argv)
{
    const command c = read_command(argc, argv);
    bool chosen[SECTION_COUNT];
    choose_sections(c.sections, chosen);
    po_backend *backend;
    REQUIRE(po_backend_create_cpu(NULL, &backend));
    report_open(c.csv, c.settings.seed, po_backend_name(backend));
    for (size_t i = 0; i < SECTION_COUNT; ++i)
        if (chosen[i])
            run_section(&sections[i], &c);
    const bool correct = report_close();
    po_backend_destroy(backend);
    return !correct;
}
