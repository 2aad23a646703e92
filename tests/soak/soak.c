/* Long runs of the property tests. docs/accuracy.md describes them. */
#include <string.h>

#include "properties/flight.h"

static int usage(void)
{
    fputs("usage: soak scenes COUNT [FIRST]      judge scenes by the oracle\n"
          "       soak flights CONTACTS [FIRST]  step through scenes with caches, checking invariants\n"
          "       soak scene NUMBER              replay one scene, and print what is wrong in full\n"
          "       soak flight NUMBER             replay the flight through one scene, likewise\n"
          "A last argument \"opencl\" adds that back end to those of the CPU.\n",
          stderr);
    return 2;
}

/* Takes 1e9 as well as 1000000000. */
static bool read_number(const char *text, uint64_t *number)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= 0 && value <= 0x1p53))
        return false;
    *number = (uint64_t)value;
    return true;
}

int main(int argc, char **argv)
{
    uint64_t number, first = 0;
    const bool opencl = strcmp(argv[argc - 1], "opencl") == 0;
    argc -= opencl;
    if (argc < 3 || argc > 4 || !read_number(argv[2], &number) ||
        (argc == 4 && !read_number(argv[3], &first)))
        return usage();
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    const bool scenes = strcmp(argv[1], "scenes") == 0, one_scene = strcmp(argv[1], "scene") == 0;
    const bool flights = strcmp(argv[1], "flights") == 0, one_flight = strcmp(argv[1], "flight") == 0;
    if (!scenes && !one_scene && !flights && !one_flight)
        return usage();
    trial t = trial_create();
    const po_status status = opencl ? trial_add_opencl(&t) : PO_OK;
    if (status != PO_OK) {
        fprintf(stderr, "soak: %s\n", po_status_string(status));
        trial_release(&t);
        return 2;
    }
    t.verbose = one_scene || one_flight;
    (scenes || one_scene ? trial_run_numbers : fly_numbers)(&t, t.verbose ? number : first,
                                                            t.verbose ? 1 : number);
    trial_print_summary(&t);
    trial_release(&t);
    return t.fault_count > 0;
}
