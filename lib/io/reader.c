#include "reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void po_reader_describe(reader *file, po_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(file->result->message, sizeof file->result->message, format, arguments);
    va_end(arguments);
    file->result->line = file->line;
    file->status = status;
}

bool po_reader_line(reader *file, span *line)
{
    if (po_span_is_empty(file->rest))
        return false;
    ++file->line;
    *line = file->text = po_span_take_line(&file->rest);
    return true;
}

bool po_reader_row(reader *file, row *fields)
{
    for (span line; po_reader_line(file, &line);) {
        *fields = po_row_of(po_span_without_comment(line));
        row probe = *fields;
        for (span field; po_row_take(&probe, &field);)
            if (!po_span_is_empty(field))
                return true;
    }
    return false;
}

bool po_reader_start_item(reader *file)
{
    return !po_span_is_empty(po_span_trim(file->fields.rest)) || po_reader_row(file, &file->fields);
}

bool po_reader_word(reader *file, span *word)
{
    return (file->layout == ITEMS_ARE_LINES || po_reader_start_item(file)) &&
           po_row_take(&file->fields, word);
}

void po_reader_end_item(reader *file, bool is_vertex)
{
    if (file->layout >= (is_vertex ? ITEMS_ARE_LINES : FACES_END_LINES))
        file->fields.rest.begin = file->fields.rest.end;
}

/* Numbers after the last item mean that a count is wrong. A remark does no harm. */
static bool expect_no_more_numbers(reader *file)
{
    while (po_reader_start_item(file)) {
        span word;
        double number;
        if (po_row_take(&file->fields, &word) && po_span_to_double(word, &number))
            return READER_FAIL(file, "the file has more data than its counts state");
        file->fields.rest.begin = file->fields.rest.end;
    }
    return true;
}

bool po_reader_try_layouts(reader *file, bool (*read_items)(void *format), void *format)
{
    reader start = *file;
    for (start.layout = ITEMS_IN_STREAM;; ++start.layout) {
        *file = start;
        if (read_items(format) && expect_no_more_numbers(file))
            return true;
        if (start.layout == ITEMS_ARE_LINES || file->status == PO_ERROR_MEMORY)
            return false;
        start.vertices = (po_list){file->vertices.items, 0, file->vertices.capacity};
        start.corners = (po_list){file->corners.items, 0, file->corners.capacity};
    }
}

bool po_reader_expect_text(reader *file)
{
    if (po_span_has(file->rest, '\0'))
        return READER_FAIL(file, "the file has NUL bytes, so it is UTF-16 or binary: save it as UTF-8 text");
    return true;
}

/* As in 1,234 and -12,345, but not in 0,123 or 1234,567. */
static bool may_group_thousands(span number)
{
    number.begin += *number.begin == '-' || *number.begin == '+';
    const size_t length = po_span_length(number);
    int64_t thousand;
    return length >= 5 && length <= 7 && *number.begin != '0' && number.end[-4] == ',' &&
           po_span_to_integer((span){number.end - 3, number.end}, &thousand);
}

bool po_reader_coordinate(reader *file, span field, double *value)
{
    if (po_span_is_empty(field))
        return READER_FAIL(file, "a coordinate is missing");
    const bool point = po_span_has(field, '.'), comma = po_span_has(field, ',');
    if (!po_span_to_double(field, value))
        return READER_FAIL(file, "'%.*s' is not a number%s", SPAN_QUOTE(field),
                           comma ? ": write it without separators of thousands" : "");
    if (isinf(*value))
        return READER_FAIL(file, "the coordinate '%.*s' is not finite", SPAN_QUOTE(field));

    if (isnan(*value) && !file->first_nan_line)
        file->first_nan_line = file->line;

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

bool po_reader_check_decimal_marks(reader *file)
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

bool po_reader_add_vertex(reader *file, const double xyz[3])
{
    double *vertex = po_list_add(&file->vertices, sizeof(double[3]));
    if (!vertex)
        return READER_NO_MEMORY(file);
    memcpy(vertex, xyz, sizeof(double[3]));
    return true;
}

bool po_reader_add_vertex_row(reader *file, row fields)
{
    double xyz[3];
    span field;
    for (int axis = 0; axis < 3; ++axis) {
        if (!po_row_take(&fields, &field))
            return READER_FAIL(file, "a vertex needs three coordinates, and this has %d", axis);
        if (!po_reader_coordinate(file, field, &xyz[axis]))
            return false;
    }
    return po_reader_add_vertex(file, xyz);
}

bool po_reader_add_corner(reader *file, uint32_t corner)
{
    uint32_t *added = po_list_add(&file->corners, sizeof *added);
    if (!added)
        return READER_NO_MEMORY(file);
    *added = corner;
    return true;
}

void po_reader_end_face(reader *file, size_t first_corner)
{
    if (file->corners.count - first_corner < 3)
        file->corners.count = first_corner;
    else
        ((uint32_t *)file->corners.items)[file->corners.count - 1] |= LAST_CORNER;
}

bool po_reader_counted_face(reader *file, size_t first_vertex, int64_t vertex_count)
{
    const size_t first_corner = file->corners.count;
    span word;
    int64_t left, index;
    bool good = po_reader_word(file, &word) && po_span_to_integer(word, &left) && left > 0;
    for (; good && left > 0; --left) {
        good = po_reader_word(file, &word) && po_span_to_integer(word, &index) && index >= 0 &&
               index < vertex_count;
        if (good && !po_reader_add_corner(file, (uint32_t)(first_vertex + (size_t)index)))
            return false;
    }
    po_reader_end_face(file, first_corner);
    return good || READER_FAIL(file, "expected a face: a count, and that many vertex indices below %" PRId64,
                               vertex_count);
}

/* A section with nothing in it gives way to the next. */
static bool start_section(reader *file, section next)
{
    next.line = file->line;
    next.has_lines = false;
    next.first_vertex = file->vertices.count;
    next.first_corner = file->corners.count;
    section *last = file->sections.count ? po_reader_section(file) : NULL;
    if (!last || last->first_vertex != next.first_vertex || last->first_corner != next.first_corner)
        last = po_list_add(&file->sections, sizeof *last);
    if (!last)
        return READER_NO_MEMORY(file);
    *last = next;
    return true;
}

bool po_reader_start_object(reader *file, span name)
{
    const size_t id = file->sections.count ? po_reader_section(file)->object_id + 1 : 0;
    return start_section(file, (section){.object = name, .group = {name.end, name.end}, .object_id = id});
}

bool po_reader_start_group(reader *file, span name)
{
    section next = *po_reader_section(file);
    next.group = name;
    return start_section(file, next);
}
