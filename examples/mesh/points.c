/* A list of points, one a row, as scanners, spreadsheets and scripts write it. */
#include <ctype.h>

#include "reader.h"

typedef struct layout {
    size_t column[3]; /* Of x, y and z. */
    size_t width;     /* Of the first row. */
    size_t cells;     /* Of a table with one tab between columns; otherwise 0. */
    bool named;       /* A header has given the columns. */
} layout;

/* 0, 1 or 2 for names such as "X", "y (m)", "z_mm", "pos_x" and "Easting"; otherwise -1. */
static int axis_named(span name)
{
    static const char *const names[3] = {"x east easting points:0", "y north northing points:1",
                                         "z elevation elev height altitude points:2"};
    for (int axis = 0; axis < 3; ++axis)
        if (span_is_among(name, names[axis]))
            return axis;
    span word = {name.begin, name.begin};
    for (; word.begin < name.end; word.begin = word.end + (word.end < name.end)) {
        for (word.end = word.begin; word.end < name.end && isalnum((unsigned char)*word.end);)
            ++word.end;
        for (int axis = 0; axis < 3; ++axis)
            if (span_is_among(word, names[axis]))
                return axis;
        if (!span_is_empty(word) && !span_is_among(word, "pos position coord coordinate point vertex"))
            break;
    }
    return -1;
}

/* Of several names for an axis the shortest has it, so that x wins over x_error. */
static bool find_columns(row header, size_t column[3])
{
    size_t found[3] = {SIZE_MAX, SIZE_MAX, SIZE_MAX}, length[3] = {SIZE_MAX, SIZE_MAX, SIZE_MAX}, index = 0;
    for (span name; row_take(&header, &name); ++index) {
        const int axis = axis_named(name);
        if (axis >= 0 && span_length(name) < length[axis]) {
            found[axis] = index;
            length[axis] = span_length(name);
        }
    }
    if (found[0] == SIZE_MAX || found[1] == SIZE_MAX || found[2] == SIZE_MAX)
        return false;
    for (int axis = 0; axis < 3; ++axis)
        column[axis] = found[axis];
    return true;
}

/* Tabs may be a spreadsheet's separators, or stand in runs to line columns up. The first header or point that
 * has one between each two fields says how many cells a table has. A header's first may be empty. */
static size_t count_cells(reader ahead)
{
    size_t column[3];
    if (!span_has(ahead.rest, '\t'))
        return 0;
    for (row fields; reader_row(&ahead, &fields);) {
        const size_t width = row_length(fields);
        if (width < 3 || !span_has(fields.rest, '\t') || row_length(row_of_cells(fields.rest)) != width ||
            (fields.separator != ' ' && fields.separator != '\t'))
            continue;
        if (find_columns(fields, column))
            return row_length(row_of_cells(ahead.text));
        if (row_is_numeric(fields) && row_length(row_of_cells(ahead.text)) == width)
            return width;
    }
    return 0;
}

/* A line with just the table's cells, some of which may be empty, is cut at every tab. */
static row fit_to_table(const layout *columns, span line, row fields)
{
    if (columns->cells == 0)
        return fields;
    const row cells = row_of_cells(line);
    return span_count(line, '\t') + 1 >= columns->cells && row_length(cells) <= columns->cells ? cells
                                                                                               : fields;
}

static bool take_row(reader *file, const layout *columns, row *fields)
{
    if (!reader_row(file, fields))
        return false;
    *fields = fit_to_table(columns, file->text, *fields);
    return true;
}

/* Looks in the lines above the data for a header, which may be a comment. Returns whether a line that is no
 * comment has a name for each column, be they x, y and z or not. */
static bool read_header(span above, bool above_cells, layout *columns)
{
    bool has_header = false;
    while (!span_is_empty(above)) {
        const span whole = span_take_line(&above);
        span line = span_trim(whole);
        const char *start = line.begin;
        const bool comment = span_starts_with(line, "#");
        while (span_starts_with(line, "#") || span_starts_with(line, "/") || span_starts_with(line, "%"))
            ++line.begin;
        const row header =
            above_cells && line.begin == start ? fit_to_table(columns, whole, row_of(line)) : row_of(line);
        const size_t width = row_length(header);
        /* Only between separators can last cells be empty. */
        if (width == columns->width || (width > columns->width && header.separator != ' ' && !comment)) {
            columns->named |= find_columns(header, columns->column);
            has_header |= !comment;
        }
    }
    return has_header;
}

/* Without names, x is the first column of numbers. */
static bool choose_columns(reader *file, span above, row first, layout *columns)
{
    columns->width = row_length(first);
    const bool has_header = read_header(above, first.every_tab, columns);
    if (columns->named)
        return true;
    size_t labels = 0, numbers = 0;
    double number;
    for (span field; row_take(&first, &field);) {
        numbers += span_to_double(field, &number);
        labels += numbers == 0;
    }
    if (has_header && numbers > 3)
        return READER_FAIL(file, "the header above this line does not say which columns are x, y and z");
    /* In a faulty row, the text is more likely a coordinate than a label if there are only three fields. */
    const size_t room = columns->width > 3 ? columns->width - 3 : 0;
    for (size_t axis = 0; axis < 3; ++axis)
        columns->column[axis] = axis + (labels < room ? labels : room);
    return true;
}

static bool is_summary(row fields)
{
    span label;
    return row_take(&fields, &label) && span_is_among(label, "total totals total: subtotal sum mean average");
}

static bool read_point(reader *file, const layout *columns, row fields)
{
    if (is_summary(fields))
        return true;
    double xyz[3] = {0}, number;
    size_t index = 0, found = 0;
    for (span field; row_take(&fields, &field); ++index) {
        if (!columns->named && index < columns->column[0] && span_to_double(field, &number))
            return READER_FAIL(file, "column %zu has a number here, and text in the first row", index + 1);
        for (int axis = 0; axis < 3; ++axis) {
            if (index != columns->column[axis])
                continue;
            if (span_is_empty(field))
                return READER_FAIL(file, "%c is missing: column %zu is empty", "xyz"[axis], index + 1);
            if (!reader_coordinate(file, field, &xyz[axis]))
                return false;
            ++found;
        }
    }
    if (found < 3)
        return READER_FAIL(file, "a point needs three coordinates, and this has %zu", found);
    const bool keeps_empty_cells = fields.every_tab || (fields.separator != ' ' && fields.separator != '\t');
    if (index != columns->width && !(columns->named && keeps_empty_cells))
        return READER_FAIL(file, "this row has %zu columns, and the first has %zu", index, columns->width);
    return reader_add_vertex(file, xyz);
}

static bool starts_with_serial_numbers(const reader *file)
{
    const double *xyz = file->vertices.items;
    for (size_t i = 0; i < file->vertices.count; ++i)
        if (!(xyz[3 * i] >= 0 && xyz[3 * i] < 1e15) || xyz[3 * i] != (double)(int64_t)xyz[3 * i] ||
            (i > 0 && xyz[3 * i] <= xyz[3 * i - 3]))
            return false;
    return true;
}

/* Without a header, every row is a point and further columns are colours or normals; but not surely here. */
static bool check_doubtful_cases(reader *file, const layout *columns, row first)
{
    if (!columns->named && span_is(first.rest, "0,1,2") && file->marks.point_line)
        return READER_FAIL(file, "'0,1,2' could be a point or the columns' names: add or write 'x,y,z'");
    if (columns->named || columns->width <= columns->column[2] + 1)
        return true;
    if (starts_with_serial_numbers(file))
        return READER_FAIL(
            file, "the first column could be x or the points' numbers: add a header such as 'id x y z'");
    if (first.separator == ',' && !file->marks.point_line && !file->marks.comma_line)
        return READER_FAIL(file,
                           "the commas could be separators or decimal marks: use decimal points, or add a "
                           "header such as 'x,y,z,value'");
    return true;
}

static size_t count_numbers(row fields)
{
    size_t count = 0;
    double number;
    for (span field; row_take(&fields, &field);)
        count += span_to_double(field, &number);
    return count;
}

static bool has_digit(span text)
{
    while (text.begin < text.end && !isdigit((unsigned char)*text.begin))
        ++text.begin;
    return text.begin < text.end;
}

/* Skips titles, but not a faulty first point: a row with digits under the header, or one that has some
 * numbers and the columns of the next. */
static bool find_first_point(reader *file, const layout *columns, row *first)
{
    bool under_header = false;
    for (size_t column[3]; take_row(file, columns, first);) {
        const size_t width = row_length(*first);
        if (row_is_numeric(*first) ||
            (under_header && width >= 3 && has_digit(first->rest) && !find_columns(*first, column)))
            return true;
        under_header = under_header || find_columns(*first, column);
        reader ahead = *file;
        row next;
        if (width >= 3 && count_numbers(*first) > (first->separator == ' ') &&
            take_row(&ahead, columns, &next) && row_is_numeric(next) && row_length(next) == width)
            return true;
    }
    file->line = 0;
    return READER_FAIL(file, "no line holds three plain numbers, and the file is not OBJ, STL, OFF or PLY");
}

/* A quote that its line leaves open may be a ditto mark, so it counts only if the next line is no point. */
static bool read_rows(reader *file, const layout *columns, row fields)
{
    for (span previous = {fields.rest.begin, fields.rest.begin};;) {
        if (!read_point(file, columns, fields))
            return span_count(previous, '"') % 2 == 1 &&
                   READER_FAIL(file, "a quoted cell runs on from the line above: remove its line break");
        previous = fields.rest;
        if (!take_row(file, columns, &fields))
            return true;
    }
}

bool mesh_read_points(reader *file)
{
    const char *start = file->rest.begin;
    if (!reader_expect_text(file))
        return false;
    layout columns = {.cells = count_cells(*file)};
    row first;
    if (!find_first_point(file, &columns, &first))
        return false;
    const size_t first_line = file->line;
    if (!choose_columns(file, (span){start, first.rest.begin}, first, &columns) ||
        !read_rows(file, &columns, first))
        return false;
    file->line = first_line;
    return check_doubtful_cases(file, &columns, first);
}
