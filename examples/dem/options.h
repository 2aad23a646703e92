/* Command-line options, from tables. A variable's value before parsing is its default. */
#ifndef DEM_OPTIONS_H
#define DEM_OPTIONS_H

#include <stddef.h>

/* Set one of number, count, choice, text and texts. A table ends with an entry that has no name. */
typedef struct option {
    const char *name;  /* With its dashes. */
    const char *value; /* How the help calls it. For a choice, the words with '|' between them. */
    const char *help;
    double *number; /* NaN for no default. */
    size_t *count;
    double low, high; /* Of a number or count, both allowed. */
    int *choice;      /* Receives the word's position. */
    const char **text;
    const char **texts; /* For an option that may be repeated: room for every argument, all NULL. */
} option;

/* Reads "--name value" and "--name=value" from arguments that end with NULL, by tables that do too.
 * Quits on a mistake, and after --help, which prints `usage` and then the options. */
void options_parse(char **arguments, const char *usage, const option *const *tables);

#endif
