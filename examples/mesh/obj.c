/* Wavefront OBJ. Faces matter only because they say which vertices belong to which object or group. */
#include <inttypes.h>
#include <string.h>

#include "reader.h"

/* The statements that say nothing about a solid's points. */
static const char ignored[] =
    "vn vt s usemtl mtllib l p vp vc vw mg usemap maplib lod bevel c_interp d_interp "
    "shadow_obj trace_obj ctech stech cstype deg bmat step curv curv2 parm end";

typedef struct obj_reader {
    reader *file;
    bool started;        /* A statement has been read, so what follows is no title. */
    int64_t highest;     /* A face may come before its vertices, so the range is checked at the end. */
    size_t highest_line; /* Where that index stands. */
} obj_reader;

/* The next line, and those that a final backslash joins to it. `joined` holds the text if there are any. */
static bool take_statement(reader *file, list *joined, span *statement)
{
    reader_line(file, statement);
    *statement = span_trim(*statement);
    span start = *statement;
    if (span_is_empty(start) || start.end[-1] != '\\' ||
        !span_is_among(span_take_word(&start), "v vn vt f l p curv parm"))
        return true;
    joined->count = 0;
    span line = *statement;
    for (bool more = true; more;) {
        line = span_trim(line);
        more = !span_is_empty(line) && line.end[-1] == '\\';
        for (size_t i = 0, length = span_length(line) - more; i <= length; ++i) {
            char *byte = list_add(joined, 1);
            if (!byte)
                return READER_NO_MEMORY(file);
            *byte = (char)(i < length ? line.begin[i] : ' ');
        }
        more = more && reader_line(file, &line);
    }
    *statement = (span){joined->items, (const char *)joined->items + joined->count};
    return true;
}

/* A corner is v, v/vt, v//vn or v/vt/vn. A negative v counts back from the last vertex so far. */
static bool read_corner(obj_reader *obj, span corner)
{
    reader *file = obj->file;
    const char *slash = memchr(corner.begin, '/', span_length(corner));
    int64_t index;
    if (!span_to_integer((span){corner.begin, slash ? slash : corner.end}, &index) || index == 0)
        return READER_FAIL(file, "'%.*s' is not a vertex index; they count from 1", SPAN_QUOTE(corner));
    if (-index > (int64_t)file->vertices.count)
        return READER_FAIL(file, "a face uses vertex %" PRId64 ", but only %zu come before it", index,
                           file->vertices.count);
    if (index > obj->highest) {
        obj->highest = index;
        obj->highest_line = file->line;
    }
    return reader_add_corner(file, (uint32_t)(index < 0 ? (int64_t)file->vertices.count + index : index - 1));
}

static bool read_face(obj_reader *obj, row corners)
{
    reader *file = obj->file;
    size_t count = 0;
    for (span corner; row_take(&corners, &corner); ++count)
        if (!read_corner(obj, corner))
            return false;
    if (count < 3)
        return READER_FAIL(file, "a face needs three vertices, and this has %zu", count);
    ((uint32_t *)file->corners.items)[file->corners.count - 1] |= LAST_CORNER;
    return true;
}

static bool read_statement(obj_reader *obj, span statement)
{
    reader *file = obj->file;
    span rest = statement;
    const span keyword = span_take_word(&rest);
    if (span_is_empty(keyword) || *keyword.begin == '#')
        return true;
    const bool may_be_title = !obj->started;
    obj->started = true;
    if (span_is(keyword, "v"))
        return reader_add_vertex_row(file, row_of(span_without_comment(rest)));
    if (span_is(keyword, "f") || span_is(keyword, "fo"))
        return read_face(obj, row_of(span_without_comment(rest)));
    if (span_is(keyword, "o"))
        return reader_start_object(file, span_trim(rest));
    if (span_is(keyword, "g"))
        return reader_start_group(file, span_trim(rest));
    if (span_is_among(keyword, "l curv"))
        ((section *)file->sections.items)[file->sections.count - 1].has_lines = true;
    if (span_is_among(keyword, ignored))
        return true;
    if (span_is(keyword, "surf"))
        return READER_FAIL(file, "free-form surfaces are not supported: export the model as a polygon mesh");
    obj->started = !may_be_title || row_is_numeric(row_of(statement));
    return !obj->started || READER_FAIL(file, "'%.*s' is not an OBJ statement", SPAN_QUOTE(keyword));
}

bool mesh_read_obj(reader *file)
{
    obj_reader obj = {.file = file};
    list joined = {0};
    bool good = reader_expect_text(file);
    for (span statement; good && !span_is_empty(file->rest);)
        good = take_statement(file, &joined, &statement) && read_statement(&obj, statement);
    free(joined.items);
    if (!good || obj.highest <= (int64_t)file->vertices.count)
        return good;
    file->line = obj.highest_line;
    return READER_FAIL(file, "a face uses vertex %" PRId64 ", but the file has %zu", obj.highest,
                       file->vertices.count);
}
