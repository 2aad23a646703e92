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

/* What a property is to us. The coordinates come first, as their own axes. */
typedef enum ply_role { PLY_X, PLY_Y, PLY_Z, PLY_FACE, PLY_CELL, PLY_UNUSED } ply_role;

enum { ALL_AXES = 1 << PLY_X | 1 << PLY_Y | 1 << PLY_Z };

typedef struct ply_property {
    const ply_type *type;
    const ply_type *length_type; /* NULL unless it is a list. */
    ply_role role;
} ply_property;

typedef struct ply_element {
    span name;
    int64_t count;
    size_t first_property, property_count;
    unsigned roles; /* A bit for each. */
} ply_element;

typedef struct ply_reader {
    reader *file;
    bool has_format, binary, big_endian;
    po_list elements, properties;
    int64_t vertex_count, face_count; /* As the header states them. */
    po_list face_ends;                /* size_t: where each face's corners end. */
    po_list cells;                    /* uint32_t: the faces of each cell, its last with LAST_CORNER. */
} ply_reader;

static bool read_format(ply_reader *ply, span rest)
{
    const span format = po_span_take_word(&rest);
    ply->big_endian = po_span_is(format, "binary_big_endian");
    ply->binary = ply->big_endian || po_span_is(format, "binary_little_endian");
    ply->has_format = ply->binary || po_span_is(format, "ascii");
    return ply->has_format || READER_FAIL(ply->file, "'%.*s' is not a PLY format", SPAN_QUOTE(format));
}

static bool declare_element(ply_reader *ply, span rest)
{
    ply_element *element = po_list_add(&ply->elements, sizeof *element);
    if (!element)
        return READER_NO_MEMORY(ply->file);
    *element = (ply_element){.name = po_span_take_word(&rest), .first_property = ply->properties.count};
    if (!po_span_to_integer(po_span_take_word(&rest), &element->count) || element->count < 0)
        return READER_FAIL(ply->file, "an element needs a name and a count");
    return true;
}

static bool take_type(ply_reader *ply, span *rest, const ply_type **type)
{
    const span name = po_span_take_word(rest);
    for (*type = types; *type < types + sizeof types / sizeof *types; ++*type)
        if (po_span_is_among(name, (*type)->names))
            return true;
    return READER_FAIL(ply->file, "'%.*s' is not a PLY type", SPAN_QUOTE(name));
}

static ply_role role_of(span element, span property, const ply_property *declared)
{
    if (!declared->length_type) {
        if (!po_span_is_among(element, "vertex vertices") || !po_span_is_among(property, "x y z"))
            return PLY_UNUSED;
        return po_span_is(property, "x") ? PLY_X : po_span_is(property, "y") ? PLY_Y : PLY_Z;
    }
    if (po_span_is_among(element, "face faces polygon") && po_span_starts_with(property, "vert"))
        return PLY_FACE;
    return po_span_is(element, "cell") && po_span_starts_with(property, "face") ? PLY_CELL : PLY_UNUSED;
}

static bool declare_property(ply_reader *ply, span rest)
{
    if (ply->elements.count == 0)
        return READER_FAIL(ply->file, "a property comes before any element");
    ply_element *element = (ply_element *)ply->elements.items + ply->elements.count - 1;
    ply_property *property = po_list_add(&ply->properties, sizeof *property);
    if (!property)
        return READER_NO_MEMORY(ply->file);
    *property = (ply_property){0};
    ++element->property_count;

    span after_list = rest;
    if (po_span_is(po_span_take_word(&after_list), "list")) {
        rest = after_list;
        if (!take_type(ply, &rest, &property->length_type))
            return false;
    }
    if (!take_type(ply, &rest, &property->type))
        return false;
    const ply_role role = role_of(element->name, po_span_take_word(&rest), property);
    property->role = element->roles & 1U << role ? PLY_UNUSED : role;
    element->roles |= 1U << role;
    return true;
}

/* Lines that declare nothing are passed over. */
static bool read_header(ply_reader *ply)
{
    reader *file = ply->file;
    bool started = false, good = true;
    for (span rest; good && po_reader_line(file, &rest);) {
        const span keyword = po_span_take_word(&rest);
        if (!started)
            started = po_span_is(keyword, "ply");
        else if (po_span_is(keyword, "end_header"))
            return ply->has_format || READER_FAIL(file, "the header lacks its 'format' line");
        else if (po_span_is(keyword, "format"))
            good = read_format(ply, rest);
        else if (po_span_is(keyword, "element"))
            good = declare_element(ply, rest);
        else if (po_span_is(keyword, "property"))
            good = declare_property(ply, rest);
        else if (po_span_starts_with(keyword, "element") || po_span_starts_with(keyword, "property"))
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
    const uint64_t sign = type->kind == PLY_SIGNED ? (uint64_t)1 << (8 * type->size - 1) % 64 : 0;
    return bits & sign ? -(double)(sign - (bits ^ sign)) : (double)bits;
}

static bool read_value(ply_reader *ply, const ply_type *type, bool is_coordinate, double *value)
{
    reader *file = ply->file;
    if (ply->binary) {
        if (po_span_length(file->rest) < type->size)
            return READER_FAIL(file, "the file has less data than its header states: is it cut short?");
        *value = decode(file->rest.begin, type, ply->big_endian);
        file->rest.begin += type->size;
        return !is_coordinate || !isinf(*value) ||
               READER_FAIL(file, "vertex %zu has a coordinate that is not finite", file->vertices.count + 1);
    }
    span field;
    if (!po_reader_word(file, &field))
        return READER_FAIL(file, "this line has fewer numbers than the header states");
    if (is_coordinate)
        return po_reader_coordinate(file, field, value);
    int64_t whole;
    if (po_span_to_integer(field, &whole)) {
        *value = (double)whole;
        return true;
    }
    return po_span_to_double(field, value) || READER_FAIL(file, "'%.*s' is not a number", SPAN_QUOTE(field));
}

static bool add_index(ply_reader *ply, ply_role role, double index, bool is_last)
{
    reader *file = ply->file;
    const int64_t count = role == PLY_FACE ? ply->vertex_count : ply->face_count;
    if (!(index >= 0 && index < (double)count && index == floor(index)))
        return READER_FAIL(file, "a %s is not among the %" PRId64 " that the header states",
                           role == PLY_FACE ? "face's vertex" : "cell's face", count);
    if (role == PLY_FACE)
        return po_reader_add_corner(file, (uint32_t)index);
    uint32_t *added = po_list_add(&ply->cells, sizeof *added);
    if (!added)
        return READER_NO_MEMORY(file);
    *added = (uint32_t)index | (is_last ? LAST_CORNER : 0);
    return true;
}

static bool read_list(ply_reader *ply, const ply_property *property)
{
    reader *file = ply->file;
    const size_t first_corner = file->corners.count;
    double length, value;
    if (!read_value(ply, property->length_type, false, &length))
        return false;
    if (!(length >= 0 && length <= PO_MAX_FILE_SIZE && length == floor(length)))
        return READER_FAIL(file, "a list's length is no whole number: are the header's counts right?");
    for (size_t left = (size_t)length; left > 0; --left)
        if (!read_value(ply, property->type, false, &value) ||
            (property->role != PLY_UNUSED && !add_index(ply, property->role, value, left == 1)))
            return false;
    if (property->role != PLY_FACE)
        return true;
    po_reader_end_face(file, first_corner);
    size_t *end = po_list_add(&ply->face_ends, sizeof *end);
    if (!end)
        return READER_NO_MEMORY(file);
    *end = file->corners.count;
    return true;
}

static bool is_vertex(const ply_element *element)
{
    return (element->roles & ALL_AXES) == ALL_AXES;
}

static bool read_item(ply_reader *ply, const ply_element *element)
{
    double values[PLY_UNUSED + 1] = {0};
    const ply_property *property = (const ply_property *)ply->properties.items + element->first_property;
    for (size_t left = element->property_count; left > 0; --left, ++property)
        if (!(property->length_type
                  ? read_list(ply, property)
                  : read_value(ply, property->type, property->role <= PLY_Z, &values[property->role])))
            return false;
    po_reader_end_item(ply->file, is_vertex(element));
    return !is_vertex(element) || po_reader_add_vertex(ply->file, values);
}

static bool read_items(void *format)
{
    ply_reader *ply = format;
    const ply_element *elements = ply->elements.items;
    ply->face_ends.count = ply->cells.count = 0;
    for (size_t e = 0; e < ply->elements.count; ++e) {
        for (int64_t i = 0; i < elements[e].count && elements[e].property_count > 0; ++i) {
            if (!ply->binary && !po_reader_start_item(ply->file))
                return READER_FAIL(ply->file,
                                   "the file ends after %" PRId64 " of its %" PRId64 " '%.*s' lines", i,
                                   elements[e].count, SPAN_QUOTE(elements[e].name));
            if (!read_item(ply, &elements[e]))
                return false;
        }
    }
    return true;
}

static bool read_elements(ply_reader *ply)
{
    reader *file = ply->file;
    const ply_element *elements = ply->elements.items;
    bool has_vertices = false;
    for (size_t e = 0; e < ply->elements.count; ++e) {
        /* No file holds more, so the sums cannot overflow, and reading fails if a count was cut. */
        const int64_t count = elements[e].count < PO_MAX_FILE_SIZE ? elements[e].count : PO_MAX_FILE_SIZE;
        has_vertices |= is_vertex(&elements[e]);
        ply->vertex_count += is_vertex(&elements[e]) ? count : 0;
        ply->face_count += elements[e].roles & 1U << PLY_FACE ? count : 0;
    }
    if (!has_vertices)
        return READER_FAIL(file, "the header has no element 'vertex' with the properties x, y and z");
    if (!ply->binary)
        return po_reader_try_layouts(file, read_items, ply);
    file->line = 0;
    if (!read_items(ply))
        return false;
    const span rest = po_span_trim(file->rest);
    return po_span_count(rest, '\0') == po_span_length(rest) ||
           READER_FAIL(file, "the file has more data than its counts state");
}

/* Neper's tessellations list the faces of each grain as a cell. Each becomes an object, with copies of them.
 */
static bool copy_faces_to_cells(ply_reader *ply, const po_list *faces)
{
    reader *file = ply->file;
    const uint32_t *cells = ply->cells.items;
    const size_t *ends = ply->face_ends.items;
    for (size_t i = 0; i < ply->cells.count; ++i) {
        if ((i == 0 || cells[i - 1] & LAST_CORNER) &&
            !po_reader_start_object(file, po_reader_section(file)->object))
            return false;
        po_reader_section(file)->is_cell = true;
        const size_t face = cells[i] & ~LAST_CORNER;
        for (size_t corner = face ? ends[face - 1] : 0; corner < ends[face]; ++corner)
            if (!po_reader_add_corner(file, ((const uint32_t *)faces->items)[corner]))
                return false;
        if (file->corners.count > 2 * faces->count)
            return READER_FAIL(file, "a face belongs to more than two cells");
    }
    return true;
}

bool po_read_ply(reader *file)
{
    ply_reader ply = {.file = file};
    bool good = read_header(&ply) && read_elements(&ply);
    if (good && ply.cells.count > 0) {
        const po_list faces = file->corners;
        file->corners = (po_list){0};
        file->line = 0;
        good = copy_faces_to_cells(&ply, &faces);
        po_array_free(faces.items);
    }
    po_array_free(ply.elements.items);
    po_array_free(ply.properties.items);
    po_array_free(ply.face_ends.items);
    po_array_free(ply.cells.items);
    return good;
}
