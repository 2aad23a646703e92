/* Reads the bodies in OBJ, STL, OFF and PLY files and in lists of points, in double precision.
 * A body is a convex hull, so a file yields only points, divided into parts. docs/mesh-files.md has the
 * rules. Numbers are read with strtod, so LC_NUMERIC must be "C", as it is until a program changes it. */
#ifndef MESH_MESH_H
#define MESH_MESH_H

#include <stdbool.h>
#include <stddef.h>

#include <polyoverlap/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest file, in bytes: 2 GiB, less one. */
#define MESH_LARGEST_FILE 0x7fffffff

typedef enum mesh_format { MESH_DETECT, MESH_OBJ, MESH_STL, MESH_OFF, MESH_PLY, MESH_POINTS } mesh_format;

/* What makes a part. */
typedef enum mesh_split {
    MESH_SPLIT_AUTO,   /* An object or group, but groups that are patches of one surface stay together. */
    MESH_SPLIT_GROUP,  /* Every object and group. */
    MESH_SPLIT_OBJECT, /* Every object, whatever its groups. */
    MESH_SPLIT_FILE    /* The whole file. */
} mesh_split;

typedef struct mesh_part {
    char *name;  /* The file's bytes, in whatever encoding; "" if it gives none. */
    size_t line; /* Where the part is declared; 0 if nowhere. */
    size_t point_count;
    double *xyz;
} mesh_part;

typedef struct mesh {
    size_t part_count; /* At least 1, after a successful read. */
    mesh_part *parts;
} mesh;

typedef struct mesh_error {
    size_t line; /* From 1; 0 if the fault has no line. */
    char cause[256];
} mesh_error;

/* Reads `size` bytes, which need no terminator. On failure the mesh is empty, and `error` says why. */
bool mesh_parse(const void *data, size_t size, mesh_format format, mesh_split split, mesh *result,
                mesh_error *error);

/* The same from a file, or from standard input if the path is "-". The format follows from the extension or,
 * failing that, from the content. */
bool mesh_read(const char *path, mesh_split split, mesh *result, mesh_error *error);

/* Frees the parts, and leaves the mesh empty. */
void mesh_release(mesh *parts);

/* Makes a part's hull in a frame close to it, because the library's accuracy is relative to a body's distance
 * from its own origin. The shift to that frame is exact; `origin` is the position that puts the body back. */
po_status mesh_part_shape(const mesh_part *part, double origin[3], po_shape **shape);

#ifdef __cplusplus
}
#endif

#endif
