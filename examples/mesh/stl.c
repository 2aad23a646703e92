/* STL, as text or binary. Many binary files start with "solid" too, so the size tells them apart. */
#include <inttypes.h>
#include <math.h>

#include "binary.h"
#include "reader.h"

/* A title and a count; then for each triangle a normal, three vertices and two spare bytes. */
enum { TITLE_SIZE = 80, HEADER_SIZE = 84, TRIANGLE_SIZE = 50, FLOAT_SIZE = 4, VECTOR_SIZE = 12 };

static uint64_t stated_triangles(span data)
{
    return binary_unsigned(data.begin + TITLE_SIZE, HEADER_SIZE - TITLE_SIZE, false);
}

bool mesh_is_binary_stl(span data)
{
    /* Some writers add a few bytes at the end. */
    return span_length(data) >= HEADER_SIZE && span_has(data, '\0') &&
           (span_length(data) - HEADER_SIZE) / TRIANGLE_SIZE == stated_triangles(data);
}

static bool read_binary(reader *file)
{
    const size_t count = (size_t)stated_triangles(file->rest);
    for (size_t i = 0; i < 3 * count; ++i) {
        const char *bytes =
            file->rest.begin + HEADER_SIZE + i / 3 * TRIANGLE_SIZE + (1 + i % 3) * VECTOR_SIZE;
        double xyz[3];
        for (size_t axis = 0; axis < 3; ++axis) {
            xyz[axis] = binary_real(bytes + axis * FLOAT_SIZE, FLOAT_SIZE, false);
            if (!isfinite(xyz[axis]))
                return READER_FAIL(file, "triangle %zu has a coordinate that is not finite", i / 3 + 1);
        }
        if (!reader_add_vertex(file, xyz))
            return false;
    }
    return true;
}

typedef struct stl_reader {
    reader *file;
    size_t facet_start; /* The first vertex after the last complete facet. */
    bool in_solid;
} stl_reader;

static bool end_facet(stl_reader *stl)
{
    reader *file = stl->file;
    const size_t end = file->vertices.count;
    if (end - stl->facet_start < 3)
        return READER_FAIL(file, "a facet needs three vertices, and this has %zu", end - stl->facet_start);
    for (; stl->facet_start < end; ++stl->facet_start)
        if (!reader_add_corner(file,
                               (uint32_t)stl->facet_start | (stl->facet_start + 1 == end ? LAST_CORNER : 0)))
            return false;
    return true;
}

/* A vertex has the rest of its line, unless a writer has put more statements there. */
static bool read_vertex(reader *file, span *rest)
{
    span numbers = *rest, after = *rest;
    for (int i = 0; i < 3; ++i)
        span_take_word(&after);
    span probe = after;
    if (span_is_among(span_take_word(&probe), "vertex endloop"))
        numbers.end = after.begin;
    rest->begin = numbers.end;
    return reader_add_vertex_row(file, row_of(span_without_comment(numbers)));
}

static bool read_line(stl_reader *stl, span rest)
{
    reader *file = stl->file;
    bool good = true;
    for (span word; good && !span_is_empty(word = span_take_word(&rest)) && *word.begin != '#';) {
        if (span_is(word, "vertex") && stl->in_solid) {
            good = read_vertex(file, &rest);
        } else if (span_is(word, "endloop")) {
            good = end_facet(stl);
        } else if (span_is(word, "normal")) {
            for (int i = 0; i < 3; ++i)
                span_take_word(&rest);
        } else if (span_is_among(word, "facet outer loop endfacet")) {
            continue;
        } else if (span_is_among(word, "solid endsolid")) {
            if (stl->facet_start != file->vertices.count)
                return READER_FAIL(file, "the last facet lacks its 'endloop'");
            stl->in_solid = span_is(word, "solid");
            return !stl->in_solid || reader_start_group(file, span_trim(rest));
        } else if (span_is(word, "color") || (!stl->in_solid && !span_is(word, "vertex"))) {
            return true; /* Text round the solids is a title or a remark. */
        } else {
            return READER_FAIL(file,
                               stl->in_solid ? "'%.*s' is not an STL keyword" : "'%.*s' outside a solid",
                               SPAN_QUOTE(word));
        }
    }
    return good;
}

bool mesh_read_stl(reader *file)
{
    const span data = file->rest;
    if (mesh_is_binary_stl(data))
        return read_binary(file);
    if (span_length(data) >= HEADER_SIZE && span_has(data, '\0'))
        return READER_FAIL(file,
                           "the file is cut short, damaged or UTF-16: as a binary STL it states %" PRIu64
                           " triangles, and holds %zu",
                           stated_triangles(data), (span_length(data) - HEADER_SIZE) / TRIANGLE_SIZE);
    stl_reader stl = {.file = file};
    bool good = reader_expect_text(file);
    for (span line; good && reader_line(file, &line);)
        good = read_line(&stl, line);
    return good && (!stl.in_solid || READER_FAIL(file, "the file ends without 'endsolid': is it cut short?"));
}
