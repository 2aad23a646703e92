/* Users' text on its way out: whatever its bytes, it stays one line of valid UTF-8. */
#ifndef COMMAND_PRINT_H
#define COMMAND_PRINT_H

#include <stdbool.h>
#include <stdio.h>

/* For a terminal or an OBJ file. Control characters and invalid bytes become U+FFFD. */
void print_text(FILE *stream, const char *text);

/* The number of characters that print_text() writes. */
int text_width(const char *text);

/* In quotes, and escaped. Invalid bytes become U+FFFD. */
void print_json_string(FILE *stream, const char *text);

/* Writes "polyoverlap: " and a message to standard error. The macros give false, for the caller to return. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);
#define FAIL(...) (complain(__VA_ARGS__), false)
#define FAIL_NO_MEMORY FAIL("out of memory")

/* Puts "path:line: " before the message, or "path: " if the line is 0. */
__attribute__((format(printf, 3, 4))) void complain_at(const char *path, size_t line, const char *format,
                                                       ...);
#define FAIL_AT(...) (complain_at(__VA_ARGS__), false)

#endif
