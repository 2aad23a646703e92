/* What the readers of all formats share: the place in the file, and what has been gathered from it. */
#ifndef MESH_READER_H
#define MESH_READER_H

#include "list.h"
#include "mesh.h"
#include "text.h"

/* The faces and vertices between one statement that names something (o, g, solid) and the next. */
typedef struct section {
    span object, group; /* Names; empty if there is none. */
    size_t object_line, line;
    size_t first_vertex, first_corner;
    bool has_lines;
} section;

/* Set in the vertex index of a face's last corner. */
#define LAST_CORNER 0x80000000u

/* The evidence for the file's decimal mark. Lines are those of the first case; 0 if there is none. */
typedef struct decimal_marks {
    size_t point_line, comma_line;
    char first_with_comma[41];
    bool comma_is_decimal; /* Some number's comma cannot be a separator of thousands. */
} decimal_marks;

typedef struct reader {
    span rest;
    size_t line; /* The last one taken; 0 in binary data. */
    span text;   /* Of that line, whole. */
    mesh_error *error;
    decimal_marks marks;
    list vertices; /* double[3]. */
    list corners;  /* uint32_t. */
    list sections; /* At least one. */
} reader;

/* Every function that returns a bool has described the fault when it returns false, but for reader_line()
 * and reader_row(), which then are at the end of the file. */

/* Describes a fault in the current line. */
__attribute__((format(printf, 2, 3))) void reader_describe(reader *file, const char *format, ...);
#define READER_FAIL(file, ...) (reader_describe(file, __VA_ARGS__), false)
#define READER_NO_MEMORY(file) READER_FAIL(file, "out of memory")

bool reader_line(reader *file, span *line);

/* The next line that holds a field, without its comment. */
bool reader_row(reader *file, row *fields);

/* Refuses what cannot be text. */
bool reader_expect_text(reader *file);

/* A finite number. */
bool reader_coordinate(reader *file, span field, double *value);

/* Refuses a file whose commas could be either decimal marks or separators of thousands. */
bool reader_check_decimal_marks(reader *file);

bool reader_add_vertex(reader *file, const double xyz[3]);

/* Adds the first three fields as a vertex. Any others, such as a colour, must be numbers. */
bool reader_add_vertex_row(reader *file, row fields);

bool reader_add_corner(reader *file, uint32_t corner);
bool reader_start_object(reader *file, span name);
bool reader_start_group(reader *file, span name);

/* The formats. */
bool mesh_read_obj(reader *file);
bool mesh_read_stl(reader *file);
bool mesh_read_off(reader *file);
bool mesh_read_ply(reader *file);
bool mesh_read_points(reader *file);

/* Whether the size is that of a binary STL with the number of triangles that its header states. */
bool mesh_is_binary_stl(span data);

/* Whether a word is OFF, or one of its variants such as COFF. */
bool mesh_is_off_keyword(span word);

/* Divides what was gathered into parts. */
bool mesh_make_parts(reader *file, mesh_split split, mesh *result);

#endif
