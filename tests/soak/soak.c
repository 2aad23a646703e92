/* Long runs of the property tests. docs/accuracy.md describes them. */
#include <string.h>

#include "properties/trial.h"

static int usage(void)
{
    fputs("usage: soak scenes COUNT [FIRST]   judge scenes by the oracle\n"
          "       soak scene NUMBER           print one scene, and each wrong result in full\n",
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
    if (argc < 3 || argc > 4 || !read_number(argv[2], &number) ||
        (argc == 4 && !read_number(argv[3], &first)))
        return usage();
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    trial t = trial_create();
    t.verbose = strcmp(argv[1], "scene") == 0;
    if (strcmp(argv[1], "scenes") == 0)
        trial_run_numbers(&t, first, number);
    else if (t.verbose)
        trial_run_numbers(&t, number, 1);
    else
        return usage();
    trial_print_summary(&t);
    trial_release(&t);
    return t.fault_count > 0;
}
