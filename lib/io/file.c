/* From a path or a buffer to the reader of its format. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "polyoverlap/status.h"
#include "reader.h"
#include "sized.h"

static po_format format_of_path(const char *path)
{
    static const char *const extensions[] = {[PO_FORMAT_OBJ] = ".obj",
                                             [PO_FORMAT_STL] = ".stl",
                                             [PO_FORMAT_OFF] = ".off",
                                             [PO_FORMAT_PLY] = ".ply",
                                             [PO_FORMAT_SHP] = ".shp"};
    const char *dot = strrchr(path, '.');
    for (po_format format = PO_FORMAT_OBJ; dot && format <= PO_FORMAT_SHP; ++format)
        if (po_span_is((span){dot, dot + strlen(dot)}, extensions[format]))
            return format;
    return PO_FORMAT_DETECT;
}

/* The name of a format that is not read, whose numbers must not pass for points; or NULL. */
static const char *foreign_format(span data)
{
    /* A file starts with `start`, and has `mark` among its first bytes. */
    static const struct {
        const char *start, *mark, *name;
    } formats[] = {{"# vtk DataFile", "", "VTK"}, {"<", "<VTKFile", "VTK XML"},
                   {"<", "<COLLADA", "COLLADA"},  {"<?xml", "", "XML"},
                   {"glTF\x02", "", "glTF"},      {"{", "", "glTF or other JSON"},
                   {"Kaydara FBX", "", "FBX"},    {"; FBX", "", "FBX"},
                   {"#VRML", "", "VRML"},         {"ISO-10303-21", "", "STEP"},
                   {"$MeshFormat", "", "Gmsh"},   {"LASF", "", "LAS"},
                   {"# .PCD", "", "PCD"},         {"PK\x03\x04", "", "ZIP (such as 3MF or XLSX)"},
                   {"\x1f\x8b", "", "gzip"}};
    char head[512] = "";
    data = po_span_trim(data);
    memcpy(head, data.begin, po_span_length(data) < sizeof head ? po_span_length(data) : sizeof head - 1);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; ++i)
        if (strncmp(head, formats[i].start, strlen(formats[i].start)) == 0 && strstr(head, formats[i].mark))
            return formats[i].name;
    const char esri_code[] = {0, 0, 0x27, 0x0a};
    return memcmp(head, esri_code, sizeof esri_code) == 0 ? "ESRI shape" : NULL;
}

static bool has_word(span text, const char *word)
{
    while (!po_span_is_empty(text))
        if (po_span_is(po_span_take_word(&text), word))
            return true;
    return false;
}

/* The first line that only one format can have decides. */
static po_format format_of_content(span data)
{
    if (po_is_binary_stl(data))
        return PO_FORMAT_STL;
    while (!po_span_is_empty(data)) {
        const span line = po_span_without_comment(po_span_take_line(&data));
        span rest = line;
        const span word = po_span_take_word(&rest);
        if (po_span_is(line, "ply"))
            return PO_FORMAT_PLY;
        if (po_is_off_keyword(word) && (po_span_is_empty(rest) || po_row_is_numeric(po_row_of(rest))))
            return PO_FORMAT_OFF;
        if (po_span_is(line, "<") || (po_span_is(word, "<") && po_span_is(po_span_take_word(&rest), "name")))
            return PO_FORMAT_SHP;
        if (po_span_is(word, "facet") || (po_span_starts_with(word, "solid") && has_word(rest, "facet")))
            return PO_FORMAT_STL;
        if (po_span_is(word, "v") && po_row_is_numeric(po_row_of(rest)))
            return PO_FORMAT_OBJ;
        if (!po_span_is_among(word, "o g f solid vn vt vp") && po_row_is_numeric(po_row_of(line)))
            break;
    }
    return PO_FORMAT_POINTS;
}

static bool read_format(reader *file, po_format format)
{
    const bool binary = po_is_binary_stl(file->rest);
    if (!binary && po_span_length(file->rest) >= 3 && memcmp(file->rest.begin, "\xef\xbb\xbf", 3) == 0)
        file->rest.begin += 3;
    if (po_span_is_empty(po_span_trim(file->rest)))
        return READER_FAIL(file, "the file is empty");
    const char *foreign = binary && format == PO_FORMAT_STL ? NULL : foreign_format(file->rest);
    if (foreign)
        return READER_FAIL(file, "%s files are not read: save the model as OBJ, STL, OFF or PLY", foreign);
    switch (format == PO_FORMAT_DETECT ? format_of_content(file->rest) : format) {
    case PO_FORMAT_OBJ:
        return po_read_obj(file);
    case PO_FORMAT_STL:
        return po_read_stl(file);
    case PO_FORMAT_OFF:
        return po_read_off(file);
    case PO_FORMAT_PLY:
        return po_read_ply(file);
    case PO_FORMAT_SHP:
        return po_read_shp(file);
    default:
        return po_read_points(file);
    }
}

/* For a fault that has no line. */
static po_status refuse(po_mesh_file *file, po_status status, const char *cause)
{
    if (file) {
        *file = (po_mesh_file){0};
        snprintf(file->message, sizeof file->message, "%s", cause ? cause : po_status_string(status));
    }
    return status;
}

static po_status read_options(const po_read_options *given, po_read_options *known)
{
    const po_status status = po_read_sized(known, sizeof *known, given, sizeof known->struct_size);
    known->struct_size = sizeof *known;
    const bool in_range = known->format >= 0 && known->format <= PO_FORMAT_POINTS && known->split >= 0 &&
                          known->split <= PO_SPLIT_FILE;
    return status == PO_OK && !in_range ? PO_ERROR_OPTION : status;
}

static const char too_large[] = "the file is too large: the limit is 2 GiB";

po_status po_mesh_file_parse(const void *data, size_t size, const po_read_options *options,
                             po_mesh_file *file)
{
    po_read_options known;
    const po_status status = file && (data || size == 0) ? read_options(options, &known) : PO_ERROR_NULL;
    if (status != PO_OK)
        return refuse(file, status, NULL);
    if (size > PO_MAX_FILE_SIZE)
        return refuse(file, PO_ERROR_LIMIT, too_large);
    const char *text = size ? data : "";
    const span none = {text, text};
    reader r = {.rest = {text, text + size}, .fields = {none, ' ', false}, .result = file};
    *file = (po_mesh_file){0};
    const bool good = po_reader_start_object(&r, none) && read_format(&r, (po_format)known.format) &&
                      po_reader_check_decimal_marks(&r) && po_make_bodies(&r, (po_split)known.split);
    free(r.joined);
    po_array_free(r.vertices.items);
    po_array_free(r.corners.items);
    po_array_free(r.sections.items);
    if (!good) {
        po_mesh_file_release(file);
        return r.status;
    }
    file->line = 0; /* A layout that did not fit may have left its fault. */
    file->message[0] = '\0';
    return PO_OK;
}

/* Returns 0, or an errno. A file's size is asked for after the first block, so that a directory fails as one,
 * and one that is too large is refused unread. A pipe has no size, and is read up to the limit. */
static int load(FILE *stream, po_list *bytes)
{
    for (size_t wanted = 1 << 16;; wanted = bytes->capacity + 1) {
        if (!po_list_reserve(bytes, wanted, 1))
            return ENOMEM;
        const size_t end =
            bytes->capacity <= PO_MAX_FILE_SIZE ? bytes->capacity : (size_t)PO_MAX_FILE_SIZE + 1;
        bytes->count += fread((char *)bytes->items + bytes->count, 1, end - bytes->count, stream);
        if (ferror(stream))
            return errno;
        if (bytes->count < end)
            return 0;
        const long place = ftell(stream);
        const bool has_size = place >= 0 && fseek(stream, 0, SEEK_END) == 0;
        if (bytes->count > PO_MAX_FILE_SIZE || (has_size && (unsigned long)ftell(stream) > PO_MAX_FILE_SIZE))
            return EFBIG;
        if (has_size && fseek(stream, place, SEEK_SET) != 0)
            return errno;
    }
}

po_status po_mesh_file_read(const char *path, const po_read_options *options, po_mesh_file *file)
{
    po_read_options known;
    po_status status = file && path ? read_options(options, &known) : PO_ERROR_NULL;
    if (status != PO_OK)
        return refuse(file, status, NULL);
    if (known.format == PO_FORMAT_DETECT)
        known.format = format_of_path(path);
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    po_list bytes = {0};
    const int fault = stream ? load(stream, &bytes) : errno;
    if (stream && stream != stdin)
        fclose(stream);
    if (fault == EFBIG)
        status = refuse(file, PO_ERROR_LIMIT, too_large);
    else if (fault)
        status = refuse(file, fault == ENOMEM ? PO_ERROR_MEMORY : PO_ERROR_FILE, strerror(fault));
    else
        status = po_mesh_file_parse(bytes.items, bytes.count, &known, file);
    po_array_free(bytes.items);
    errno = fault;
    return status;
}

void po_mesh_file_release(po_mesh_file *file)
{
    if (!file)
        return;
    for (size_t i = 0; i < file->body_count; ++i)
        free((double *)file->bodies[i].mesh.xyz); /* The block also holds the triangles and the name. */
    po_array_free((po_file_body *)file->bodies);
    file->bodies = NULL;
    file->body_count = file->missing_points = 0;
}
