#include "reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void reader_describe(reader *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(file->error->cause, sizeof file->error->cause, format, arguments);
    va_end(arguments);
    file->error->line = file->line;
}

bool reader_line(reader *file, span *line)
{
    if (span_is_empty(file->rest))
        return false;
    ++file->line;
    *line = file->text = span_take_line(&file->rest);
    return true;
}

bool reader_row(reader *file, row *fields)
{
    for (span line; reader_line(file, &line);) {
        *fields = row_of(span_without_comment(line));
        row probe = *fields;
        for (span field; row_take(&probe, &field);)
            if (!span_is_empty(field))
                return true;
    }
    return false;
}

bool reader_expect_text(reader *file)
{
    if (span_has(file->rest, '\0'))
        return READER_FAIL(file, "the file has NUL bytes, so it is UTF-16 or binary: save it as UTF-8 text");
    return true;
}

/* As in 1,234 and -12,345, but not in 0,123 or 1234,567. */
static bool may_group_thousands(span number)
{
    number.begin += *number.begin == '-' || *number.begin == '+';
    const size_t length = span_length(number);
    int64_t thousand;
    return length >= 5 && length <= 7 && *number.begin != '0' && number.end[-4] == ',' &&
           span_to_integer((span){number.end - 3, number.end}, &thousand);
}

bool reader_coordinate(reader *file, span field, double *value)
{
    if (span_is_empty(field))
        return READER_FAIL(file, "a coordinate is missing");
    const bool point = span_has(field, '.'), comma = span_has(field, ',');
    if (!span_to_double(field, value))
        return READER_FAIL(file, "'%.*s' is not a number%s", SPAN_QUOTE(field),
                           comma ? ": write it without separators of thousands" : "");
    if (!isfinite(*value))
        return READER_FAIL(file, "the coordinate '%.*s' is not finite", SPAN_QUOTE(field));

    decimal_marks *marks = &file->marks;
    if (point && !marks->point_line)
        marks->point_line = file->line;
    if (comma && !marks->comma_line) {
        marks->comma_line = file->line;
        snprintf(marks->first_with_comma, sizeof marks->first_with_comma, "%.*s", SPAN_QUOTE(field));
    }
    marks->comma_is_decimal |= comma && !may_group_thousands(field);
    return true;
}

bool reader_check_decimal_marks(reader *file)
{
    const decimal_marks *marks = &file->marks;
    if (!marks->comma_line || (marks->comma_is_decimal && !marks->point_line))
        return true;
    file->line = marks->comma_line;
    if (marks->point_line)
        return READER_FAIL(file,
                           "'%s' has a comma, but line %zu has a decimal point: use one decimal mark, "
                           "and no separators of thousands",
                           marks->first_with_comma, marks->point_line);
    return READER_FAIL(file,
                       "the comma in '%s' could be a decimal mark or a separator of thousands: "
                       "use decimal points",
                       marks->first_with_comma);
}

bool reader_add_vertex(reader *file, const double xyz[3])
{
    double *vertex = list_add(&file->vertices, sizeof(double[3]));
    if (!vertex)
        return READER_NO_MEMORY(file);
    memcpy(vertex, xyz, sizeof(double[3]));
    return true;
}

bool reader_add_vertex_row(reader *file, row fields)
{
    double xyz[3], extra;
    span field;
    for (int axis = 0; axis < 3; ++axis) {
        if (!row_take(&fields, &field))
            return READER_FAIL(file, "a vertex needs three coordinates, and this has %d", axis);
        if (!reader_coordinate(file, field, &xyz[axis]))
            return false;
    }
    while (row_take(&fields, &field))
        if (!span_to_double(field, &extra))
            return READER_FAIL(file, "'%.*s' is not a number", SPAN_QUOTE(field));
    return reader_add_vertex(file, xyz);
}

bool reader_add_corner(reader *file, uint32_t corner)
{
    uint32_t *added = list_add(&file->corners, sizeof *added);
    if (!added)
        return READER_NO_MEMORY(file);
    *added = corner;
    return true;
}

/* A section with nothing in it gives way to the next. */
static bool start_section(reader *file, section next)
{
    next.line = file->line;
    next.has_lines = false;
    next.first_vertex = file->vertices.count;
    next.first_corner = file->corners.count;
    const size_t count = file->sections.count;
    section *last = count ? (section *)file->sections.items + count - 1 : NULL;
    if (!last || last->first_vertex != next.first_vertex || last->first_corner != next.first_corner)
        last = list_add(&file->sections, sizeof *last);
    if (!last)
        return READER_NO_MEMORY(file);
    *last = next;
    return true;
}

bool reader_start_object(reader *file, span name)
{
    return start_section(file,
                         (section){.object = name, .group = {name.end, name.end}, .object_line = file->line});
}

bool reader_start_group(reader *file, span name)
{
    section next = ((const section *)file->sections.items)[file->sections.count - 1];
    next.group = name;
    return start_section(file, next);
}
