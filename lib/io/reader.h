/* What the readers of all formats share: the place in the file, and what has been gathered from it. */
#ifndef PO_IO_READER_H
#define PO_IO_READER_H

#include "array.h"
#include "polyoverlap/io.h"
#include "text.h"
#include "triangulate.h"

/* The faces and vertices between one statement that names something (o, g, solid) and the next. */
typedef struct section {
    span object, group; /* Names; empty if there is none. */
    size_t object_id, line;
    size_t first_vertex, first_corner;
    double rounding_radius;
    bool has_lines;
    bool is_cell; /* The format says that it is one body, and gives its faces no winding. */
} section;

/* The evidence for the file's decimal mark. Lines are those of the first case; 0 if there is none. */
typedef struct decimal_marks {
    size_t point_line, comma_line;
    char first_with_comma[41];
    bool comma_is_decimal; /* Some number's comma cannot be a separator of thousands. */
} decimal_marks;

/* How the items of a text PLY or OFF file lie in its lines. By the formats they are a stream of words, but
 * many writers end a line with numbers that nothing declares. */
typedef enum item_layout {
    ITEMS_IN_STREAM,
    FACES_END_LINES, /* What follows a face in its line is passed over. */
    ITEMS_ARE_LINES  /* So is what follows a vertex, and no item runs on. */
} item_layout;

typedef struct reader {
    span rest;
    size_t line; /* The last one taken; 0 in binary data. */
    span text;   /* Of that line, whole. */
    row fields;  /* What po_reader_word() has left of it. */
    item_layout layout;
    po_status status;     /* Of the fault. */
    po_mesh_file *result; /* Takes the fault's line and cause. */
    decimal_marks marks;
    size_t first_nan_line;
    char *joined;     /* Holds continued lines, into which names may point. */
    po_list vertices; /* double[3]. */
    po_list corners;  /* uint32_t. */
    po_list sections; /* At least one. */
} reader;

static inline section *po_reader_section(const reader *file)
{
    return (section *)file->sections.items + file->sections.count - 1;
}

/* Every function that returns a bool has described the fault when it returns false, but for po_reader_line(),
 * po_reader_row(), po_reader_word() and po_reader_start_item(), which then are at the end of their text. */

/* Describes a fault in the current line. */
__attribute__((format(printf, 3, 4))) void po_reader_describe(reader *file, po_status status,
                                                              const char *format, ...);
#define READER_FAIL(file, ...) (po_reader_describe(file, PO_ERROR_FORMAT, __VA_ARGS__), false)
#define READER_NO_MEMORY(file) (po_reader_describe(file, PO_ERROR_MEMORY, "out of memory"), false)

bool po_reader_line(reader *file, span *line);

/* The next line that holds a field, without its comment. */
bool po_reader_row(reader *file, row *fields);

/* The next field, in whichever line the layout allows. */
bool po_reader_word(reader *file, span *word);

/* Go round each item of a PLY or OFF file. */
bool po_reader_start_item(reader *file);
void po_reader_end_item(reader *file, bool is_vertex);

/* Calls `read_items` with each layout in turn, until one uses up just the file's numbers. The fault is that
 * of the last. */
bool po_reader_try_layouts(reader *file, bool (*read_items)(void *format), void *format);

/* Refuses what cannot be text. */
bool po_reader_expect_text(reader *file);

/* A finite number, or NaN for a point that is missing. */
bool po_reader_coordinate(reader *file, span field, double *value);

/* Refuses a file whose commas could be either decimal marks or separators of thousands. */
bool po_reader_check_decimal_marks(reader *file);

bool po_reader_add_vertex(reader *file, const double xyz[3]);

/* Adds the first three fields as a vertex. Any others, such as a colour, are passed over. */
bool po_reader_add_vertex_row(reader *file, row fields);

bool po_reader_add_corner(reader *file, uint32_t corner);

/* Ends the face whose corners start at `first_corner`. One with fewer than three, a point or a line, goes. */
void po_reader_end_face(reader *file, size_t first_corner);

/* Reads a count and that many indices, from 0, of the `vertex_count` vertices that start at `first_vertex`.
 */
bool po_reader_counted_face(reader *file, size_t first_vertex, int64_t vertex_count);

bool po_reader_start_object(reader *file, span name);
bool po_reader_start_group(reader *file, span name);

/* The formats. */
bool po_read_obj(reader *file);
bool po_read_stl(reader *file);
bool po_read_off(reader *file);
bool po_read_ply(reader *file);
bool po_read_shp(reader *file);
bool po_read_points(reader *file);

/* Whether the size suffices for a binary STL with the number of triangles that its header states. */
bool po_is_binary_stl(span data);

/* Whether a word is OFF, or one of its variants such as COFF. */
bool po_is_off_keyword(span word);

/* Divides what was gathered into the result's bodies. */
bool po_make_bodies(reader *file, po_split split);

#endif
