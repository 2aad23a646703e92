/* PLY, as text or in either byte order. Every element is walked, since a wrong count shows only at the end.
 */
#include <inttypes.h>
#include <math.h>

#include "binary.h"
#include "reader.h"

typedef enum ply_kind { PLY_SIGNED, PLY_UNSIGNED, PLY_REAL } ply_kind;

typedef struct ply_type {
    const char *names;
    size_t size;
    ply_kind kind;
} ply_type;

static const ply_type types[] = {{"char int8", 1, PLY_SIGNED},   {"uchar uint8", 1, PLY_UNSIGNED},
                                 {"short int16", 2, PLY_SIGNED}, {"ushort uint16", 2, PLY_UNSIGNED},
                                 {"int int32", 4, PLY_SIGNED},   {"uint uint32", 4, PLY_UNSIGNED},
                                 {"int64", 8, PLY_SIGNED},       {"uint64", 8, PLY_UNSIGNED},
                                 {"float float32", 4, PLY_REAL}, {"double float64", 8, PLY_REAL}};

typedef struct ply_property {
    const ply_type *type;
    const ply_type *length_type; /* NULL unless it is a list. */
    int axis;                    /* 0, 1 or 2 for a vertex's coordinate; otherwise -1. */
} ply_property;

typedef struct ply_element {
    span name;
    int64_t count;
    size_t first_property, property_count;
    unsigned axes; /* A bit for each coordinate that it has. */
} ply_element;

enum { ALL_AXES = 7 };

typedef struct ply_reader {
    reader *file;
    bool has_format, binary, big_endian;
    list elements, properties;
    row fields; /* What is left of the current item, in text. */
} ply_reader;

static bool read_format(ply_reader *ply, span rest)
{
    const span format = span_take_word(&rest);
    ply->big_endian = span_is(format, "binary_big_endian");
    ply->binary = ply->big_endian || span_is(format, "binary_little_endian");
    ply->has_format = ply->binary || span_is(format, "ascii");
    return ply->has_format || READER_FAIL(ply->file, "'%.*s' is not a PLY format", SPAN_QUOTE(format));
}

static bool declare_element(ply_reader *ply, span rest)
{
    ply_element *element = list_add(&ply->elements, sizeof *element);
    if (!element)
        return READER_NO_MEMORY(ply->file);
    *element = (ply_element){.name = span_take_word(&rest), .first_property = ply->properties.count};
    if (!span_to_integer(span_take_word(&rest), &element->count) || element->count < 0)
        return READER_FAIL(ply->file, "an element needs a name and a count");
    return true;
}

static bool take_type(ply_reader *ply, span *rest, const ply_type **type)
{
    const span name = span_take_word(rest);
    for (*type = types; *type < types + sizeof types / sizeof *types; ++*type)
        if (span_is_among(name, (*type)->names))
            return true;
    return READER_FAIL(ply->file, "'%.*s' is not a PLY type", SPAN_QUOTE(name));
}

static bool declare_property(ply_reader *ply, span rest)
{
    if (ply->elements.count == 0)
        return READER_FAIL(ply->file, "a property comes before any element");
    ply_element *element = (ply_element *)ply->elements.items + ply->elements.count - 1;
    ply_property *property = list_add(&ply->properties, sizeof *property);
    if (!property)
        return READER_NO_MEMORY(ply->file);
    *property = (ply_property){.axis = -1};
    ++element->property_count;

    span after_list = rest;
    if (span_is(span_take_word(&after_list), "list"))
        return take_type(ply, &after_list, &property->length_type) &&
               take_type(ply, &after_list, &property->type);
    if (!take_type(ply, &rest, &property->type))
        return false;
    const span name = span_take_word(&rest);
    if (span_is_among(element->name, "vertex vertices") && span_is_among(name, "x y z")) {
        property->axis = span_is(name, "x") ? 0 : span_is(name, "y") ? 1 : 2;
        element->axes |= 1U << property->axis;
    }
    return true;
}

static bool read_header(ply_reader *ply)
{
    reader *file = ply->file;
    bool started = false, good = true;
    for (span rest; good && reader_line(file, &rest);) {
        const span keyword = span_take_word(&rest);
        if (!started)
            started = span_is(keyword, "ply");
        else if (span_is(keyword, "end_header"))
            return ply->has_format || READER_FAIL(file, "the header lacks its 'format' line");
        else if (span_is(keyword, "format"))
            good = read_format(ply, rest);
        else if (span_is(keyword, "element"))
            good = declare_element(ply, rest);
        else if (span_is(keyword, "property"))
            good = declare_property(ply, rest);
        else if (!span_is_empty(keyword) && *keyword.begin != '#' &&
                 !span_is_among(keyword, "comment obj_info created"))
            good = READER_FAIL(file, "'%.*s' is not a keyword of a PLY header", SPAN_QUOTE(keyword));
    }
    if (good && !started) {
        file->line = 1;
        return READER_FAIL(file, "this is not a PLY file, which starts with 'ply'");
    }
    return good && READER_FAIL(file, "the header lacks 'end_header'");
}

static double decode(const char *bytes, const ply_type *type, bool big_endian)
{
    if (type->kind == PLY_REAL)
        return binary_real(bytes, type->size, big_endian);
    const uint64_t bits = binary_unsigned(bytes, type->size, big_endian);
    const uint64_t sign = type->kind == PLY_SIGNED ? (uint64_t)1 << (8 * type->size - 1) : 0;
    return bits & sign ? -(double)(sign - (bits ^ sign)) : (double)bits;
}

static bool read_value(ply_reader *ply, const ply_type *type, bool is_coordinate, double *value)
{
    reader *file = ply->file;
    if (ply->binary) {
        if (span_length(file->rest) < type->size)
            return READER_FAIL(file, "the file has less data than its header states: is it cut short?");
        *value = decode(file->rest.begin, type, ply->big_endian);
        file->rest.begin += type->size;
        return !is_coordinate || isfinite(*value) ||
               READER_FAIL(file, "vertex %zu has a coordinate that is not finite", file->vertices.count + 1);
    }
    span field;
    if (!row_take(&ply->fields, &field))
        return READER_FAIL(file, "this line has fewer numbers than the header states");
    if (is_coordinate)
        return reader_coordinate(file, field, value);
    int64_t whole;
    if (span_to_integer(field, &whole)) {
        *value = (double)whole;
        return true;
    }
    return span_to_double(field, value) || READER_FAIL(file, "'%.*s' is not a number", SPAN_QUOTE(field));
}

static bool skip_list(ply_reader *ply, const ply_property *property)
{
    double length, value;
    if (!read_value(ply, property->length_type, false, &length))
        return false;
    if (!(length >= 0 && length <= MESH_LARGEST_FILE && length == floor(length)))
        return READER_FAIL(ply->file, "a list cannot have %g entries: are the header's counts right?",
                           length);
    for (size_t left = (size_t)length; left > 0; --left)
        if (!read_value(ply, property->type, false, &value))
            return false;
    return true;
}

static bool read_item(ply_reader *ply, const ply_element *element)
{
    double xyz[3] = {0}, other;
    const ply_property *property = (const ply_property *)ply->properties.items + element->first_property;
    for (size_t left = element->property_count; left > 0; --left, ++property) {
        const int axis = property->axis;
        if (!(property->length_type
                  ? skip_list(ply, property)
                  : read_value(ply, property->type, axis >= 0, axis >= 0 ? &xyz[axis] : &other)))
            return false;
    }
    if (!ply->binary && row_length(ply->fields) > 0)
        return READER_FAIL(ply->file, "this line has more numbers than the header states for a '%.*s'",
                           SPAN_QUOTE(element->name));
    return element->axes != ALL_AXES || reader_add_vertex(ply->file, xyz);
}

static bool read_elements(ply_reader *ply)
{
    reader *file = ply->file;
    const ply_element *elements = ply->elements.items;
    bool has_vertices = false;
    for (size_t e = 0; e < ply->elements.count; ++e)
        has_vertices |= elements[e].axes == ALL_AXES;
    if (!has_vertices)
        return READER_FAIL(file, "the header has no element 'vertex' with the properties x, y and z");
    if (ply->binary)
        file->line = 0;

    for (size_t e = 0; e < ply->elements.count; ++e) {
        for (int64_t i = 0; i < elements[e].count && elements[e].property_count > 0; ++i) {
            if (!ply->binary && !reader_row(file, &ply->fields))
                return READER_FAIL(file, "the file ends after %" PRId64 " of its %" PRId64 " '%.*s' lines", i,
                                   elements[e].count, SPAN_QUOTE(elements[e].name));
            if (!read_item(ply, &elements[e]))
                return false;
        }
    }
    if (ply->binary ? !span_is_empty(span_trim(file->rest)) : reader_row(file, &ply->fields))
        return READER_FAIL(file, "the file has more data than its header states");
    return true;
}

bool mesh_read_ply(reader *file)
{
    ply_reader ply = {.file = file};
    const bool good = read_header(&ply) && read_elements(&ply);
    free(ply.elements.items);
    free(ply.properties.items);
    return good;
}
