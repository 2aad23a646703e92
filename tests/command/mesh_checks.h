/* Assertions about what the readers make of a text. */
#ifndef TESTS_MESH_CHECKS_H
#define TESTS_MESH_CHECKS_H

#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "mesh/mesh.h"

/* From a copy of the exact size, so that the address sanitizer sees a read past the end. */
static inline bool parse_copy(const void *data, size_t size, mesh_format format, mesh_split split,
                              mesh *result, mesh_error *error)
{
    char *copy = malloc(size + !size);
    memcpy(copy, data, size);
    const bool good = mesh_parse(copy, size, format, split, result, error);
    free(copy);
    return good;
}

static inline mesh parse_good(const void *data, size_t size, mesh_format format, mesh_split split)
{
    mesh result;
    mesh_error error;
    if (!parse_copy(data, size, format, split, &result, &error))
        fail_msg("line %zu: %s, in:\n%.*s", error.line, error.cause, (int)size, (const char *)data);
    return result;
}

static inline void assert_bytes_refused(const void *data, size_t size, mesh_format format, size_t line,
                                        const char *cause)
{
    mesh result;
    mesh_error error;
    if (parse_copy(data, size, format, MESH_SPLIT_AUTO, &result, &error) || error.line != line ||
        !strstr(error.cause, cause))
        fail_msg("expected line %zu: %s; got line %zu: %s", line, cause, error.line, error.cause);
    assert_int_equal(result.part_count, 0);
    assert_null(result.parts);
}

static inline void assert_refused(const char *text, mesh_format format, size_t line, const char *cause)
{
    assert_bytes_refused(text, strlen(text), format, line, cause);
}

#endif
