/* From a path or a buffer to the reader of its format. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "reader.h"

static mesh_format format_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    const span extension = {dot ? dot : path, path + strlen(path)};
    if (span_is(extension, ".obj"))
        return MESH_OBJ;
    if (span_is(extension, ".stl"))
        return MESH_STL;
    if (span_is(extension, ".off"))
        return MESH_OFF;
    return span_is(extension, ".ply") ? MESH_PLY : MESH_DETECT;
}

/* The first line that only one format can have decides. */
static mesh_format format_of_content(span data)
{
    if (mesh_is_binary_stl(data))
        return MESH_STL;
    while (!span_is_empty(data)) {
        const span line = span_without_comment(span_take_line(&data));
        span rest = line;
        const span word = span_take_word(&rest);
        if (span_is(line, "ply"))
            return MESH_PLY;
        if (mesh_is_off_keyword(word) && (span_is_empty(rest) || row_is_numeric(row_of(rest))))
            return MESH_OFF;
        if (span_is(word, "facet"))
            return MESH_STL;
        if (span_is(word, "v") && row_is_numeric(row_of(rest)))
            return MESH_OBJ;
        if (!span_is_among(word, "o g f solid vn vt") && row_is_numeric(row_of(line)))
            break;
    }
    return MESH_POINTS;
}

static bool read_format(reader *file, mesh_format format)
{
    if (span_length(file->rest) > MESH_LARGEST_FILE)
        return READER_FAIL(file, "the file is too large: the limit is 2 GiB");
    const bool binary = mesh_is_binary_stl(file->rest);
    if (!binary && span_length(file->rest) >= 3 && memcmp(file->rest.begin, "\xef\xbb\xbf", 3) == 0)
        file->rest.begin += 3;
    if (span_is_empty(span_trim(file->rest)))
        return READER_FAIL(file, "the file is empty");
    switch (format == MESH_DETECT ? format_of_content(file->rest) : format) {
    case MESH_OBJ:
        return mesh_read_obj(file);
    case MESH_STL:
        return mesh_read_stl(file);
    case MESH_OFF:
        return mesh_read_off(file);
    case MESH_PLY:
        return mesh_read_ply(file);
    default:
        return mesh_read_points(file);
    }
}

bool mesh_parse(const void *data, size_t size, mesh_format format, mesh_split split, mesh *result,
                mesh_error *error)
{
    const char *text = size ? data : "";
    reader file = {.rest = {text, text + size}, .error = error};
    *result = (mesh){0};
    *error = (mesh_error){0};
    const bool good = reader_start_object(&file, (span){text, text}) && read_format(&file, format) &&
                      reader_check_decimal_marks(&file) && mesh_make_parts(&file, split, result);
    free(file.vertices.items);
    free(file.corners.items);
    free(file.sections.items);
    if (!good)
        mesh_release(result);
    return good;
}

/* Returns 0, or an errno. A file's size is asked for after the first block, so that a directory fails as one,
 * and one that is too large is refused unread. A pipe has no size, and is read up to the limit. */
static int load(FILE *stream, list *bytes)
{
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        void *items = realloc(bytes->items, capacity);
        if (!items)
            return ENOMEM;
        bytes->items = items;
        bytes->count += fread((char *)items + bytes->count, 1, capacity - bytes->count, stream);
        if (ferror(stream))
            return errno;
        if (bytes->count < capacity)
            return 0;
        const long place = ftell(stream);
        const bool has_size = place >= 0 && fseek(stream, 0, SEEK_END) == 0;
        if (bytes->count > MESH_LARGEST_FILE ||
            (has_size && (unsigned long)ftell(stream) > MESH_LARGEST_FILE))
            return EFBIG;
        if (has_size && fseek(stream, place, SEEK_SET) != 0)
            return errno;
    }
}

bool mesh_read(const char *path, mesh_split split, mesh *result, mesh_error *error)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    list bytes = {0};
    const int fault = stream ? load(stream, &bytes) : errno;
    if (stream && stream != stdin)
        fclose(stream);
    *result = (mesh){0};
    *error = (mesh_error){0};
    if (fault)
        snprintf(error->cause, sizeof error->cause, "%s%s", strerror(fault),
                 fault == EFBIG ? ": the limit is 2 GiB" : "");
    const bool good =
        !fault && mesh_parse(bytes.items, bytes.count, format_of_path(path), split, result, error);
    free(bytes.items);
    return good;
}

void mesh_release(mesh *parts)
{
    for (size_t i = 0; i < parts->part_count; ++i) {
        free(parts->parts[i].name);
        free(parts->parts[i].xyz);
    }
    free(parts->parts);
    *parts = (mesh){0};
}
