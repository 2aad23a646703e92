#include "options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"

/* The word at a position among "one|two|three", or NULL after the last. */
static const char *word_at(const char *words, int position, size_t *size)
{
    for (; words && position > 0; --position) {
        words = strchr(words, '|');
        words = words ? words + 1 : NULL;
    }
    *size = words ? strcspn(words, "|") : 0;
    return words;
}

static void print_option(const option *entry)
{
    const int width = printf("  %s %s", entry->name, entry->value);
    printf("%*s%s", width < 30 ? 30 - width : 2, "", entry->help);
    if (entry->number && !isnan(*entry->number))
        printf(" [%g]", *entry->number);
    if (entry->count)
        printf(" [%zu]", *entry->count);
    if (entry->choice) {
        size_t size;
        const char *word = word_at(entry->value, *entry->choice, &size);
        printf(" [%.*s]", (int)size, word);
    }
    putchar('\n');
}

static _Noreturn void print_help(const char *usage, const option *const *tables)
{
    printf("%s\nOptions, with their defaults:\n", usage);
    for (; *tables; ++tables)
        for (const option *entry = *tables; entry->name; ++entry)
            print_option(entry);
    exit(0);
}

static double read_number(const option *entry, const char *value)
{
    char *end;
    const double number = strtod(value, &end);
    if (end == value || *end || !(number >= entry->low && number <= entry->high) ||
        (entry->count && number != floor(number)))
        quit(EXIT_USAGE, "%s needs a %s from %g to %g, not '%s'", entry->name,
             entry->count ? "whole number" : "number", entry->low, entry->high, value);
    return number;
}

static int read_choice(const option *entry, const char *value)
{
    size_t size;
    const char *word;
    for (int position = 0; (word = word_at(entry->value, position, &size)); ++position)
        if (strlen(value) == size && strncmp(value, word, size) == 0)
            return position;
    quit(EXIT_USAGE, "%s needs one of %s, not '%s'", entry->name, entry->value, value);
}

static void set_option(const option *entry, const char *value)
{
    if (!value || !*value || strncmp(value, "--", 2) == 0)
        quit(EXIT_USAGE, "%s needs a value: %s", entry->name, entry->value);
    if (entry->number)
        *entry->number = read_number(entry, value);
    if (entry->count)
        *entry->count = (size_t)read_number(entry, value);
    if (entry->choice)
        *entry->choice = read_choice(entry, value);
    if (entry->text)
        *entry->text = value;
    if (entry->texts) {
        const char **free_slot = entry->texts;
        while (*free_slot)
            ++free_slot;
        *free_slot = value;
    }
}

static const option *find_option(const char *argument, size_t size, const option *const *tables)
{
    for (; *tables; ++tables)
        for (const option *entry = *tables; entry->name; ++entry)
            if (strlen(entry->name) == size && strncmp(argument, entry->name, size) == 0)
                return entry;
    quit(EXIT_USAGE, "there is no option '%s': see --help", argument);
}

void options_parse(char **arguments, const char *usage, const option *const *tables)
{
    for (char **at = arguments; *at; ++at)
        if (strcmp(*at, "--help") == 0 || strcmp(*at, "-h") == 0)
            print_help(usage, tables);
    for (char **at = arguments; *at; ++at) {
        const char *argument = *at;
        const size_t size = strcspn(argument, "=");
        const option *entry = find_option(argument, size, tables);
        set_option(entry, argument[size] ? argument + size + 1 : *++at);
    }
}
