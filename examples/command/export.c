#define _POSIX_C_SOURCE 200809L

#include "export.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <polyoverlap/polyoverlap.h>

#include "print.h"

static const char signature[] = "# Written by polyoverlap\n";

static bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return strcmp(one, other) == 0 ||
           (stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

/* "--overlaps a.obj b.obj", with the output's name forgotten, must not cost the user a.obj. */
static bool holds_foreign_mesh(const char *path)
{
    struct stat facts;
    FILE *stream = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "r") : NULL;
    if (!stream)
        return false;
    char start[sizeof signature];
    const bool ours = fgets(start, sizeof start, stream) && strcmp(start, signature) == 0;
    fclose(stream);
    mesh parts;
    mesh_error error;
    if (ours || !mesh_read(path, MESH_SPLIT_FILE, &parts, &error))
        return false;
    mesh_release(&parts);
    return true;
}

static bool check_path(const options *chosen, const char *path)
{
    for (size_t i = 0; i < chosen->input_count; ++i)
        if (same_file(path, chosen->inputs[i].path))
            return FAIL_AT(path, 0, "this is an input, and will not be overwritten");
    return !holds_foreign_mesh(path) || FAIL_AT(path, 0,
                                                "this holds a mesh from elsewhere, and will not be "
                                                "overwritten: remove it, or give the output another name");
}

bool export_check_paths(const options *chosen)
{
    const char *shapes = chosen->shapes_path, *overlaps = chosen->overlaps_path;
    if (shapes && overlaps && same_file(shapes, overlaps))
        return FAIL_AT(shapes, 0, "--shapes and --overlaps need a file each");
    return (!shapes || check_path(chosen, shapes)) && (!overlaps || check_path(chosen, overlaps));
}

typedef struct obj_writer {
    const char *path;
    FILE *stream;
    size_t first_vertex, vertex_count; /* Of the current object, and of the file so far. */
} obj_writer;

static bool open_obj(const char *path, obj_writer *obj)
{
    *obj = (obj_writer){.path = path, .stream = fopen(path, "w")};
    if (!obj->stream)
        return FAIL_AT(path, 0, "%s", strerror(errno));
    fputs(signature, obj->stream);
    return true;
}

static bool close_obj(obj_writer *obj)
{
    const bool failed = ferror(obj->stream);
    return (fclose(obj->stream) == 0 && !failed) || FAIL_AT(obj->path, 0, "%s", strerror(errno));
}

/* Ends the line that names an object, and starts on its geometry. */
static void write_vertices(obj_writer *obj, const double *xyz, size_t count)
{
    fputc('\n', obj->stream);
    for (size_t i = 0; i < count; ++i)
        fprintf(obj->stream, "v %.17g %.17g %.17g\n", xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]);
    obj->first_vertex = obj->vertex_count + 1;
    obj->vertex_count += count;
}

static void write_face(obj_writer *obj, const uint32_t *corners, size_t count)
{
    fputc('f', obj->stream);
    for (size_t i = 0; i < count; ++i)
        fprintf(obj->stream, " %zu", obj->first_vertex + corners[i]);
    fputc('\n', obj->stream);
}

static bool write_body(obj_writer *obj, const body *solid)
{
    const size_t vertex_count = po_shape_vertex_count(solid->shape);
    double *xyz = body_vertices(solid);
    uint32_t *corners = calloc(vertex_count, sizeof *corners);
    const bool good = xyz && corners;
    if (good) {
        fputs("o ", obj->stream);
        print_text(obj->stream, solid->name);
        write_vertices(obj, xyz, vertex_count);
        for (size_t face = 0, count; face < po_shape_face_count(solid->shape); ++face) {
            po_shape_face(solid->shape, face, corners, vertex_count, &count);
            write_face(obj, corners, count);
        }
    }
    free(xyz);
    free(corners);
    return good || FAIL_NO_MEMORY;
}

static bool write_shapes(const char *path, const scene *bodies)
{
    obj_writer obj;
    if (!open_obj(path, &obj))
        return false;
    bool good = true;
    for (size_t i = 0; good && i < bodies->count; ++i)
        good = write_body(&obj, &bodies->bodies[i]);
    return close_obj(&obj) && good;
}

static bool write_overlap(obj_writer *obj, const scene *bodies, po_pair pair, po_overlap *overlap)
{
    const body *a = &bodies->bodies[pair.a], *b = &bodies->bodies[pair.b];
    const po_status status = po_intersect(a->shape, &a->pose, b->shape, &b->pose, overlap);
    if (status != PO_OK) {
        complain_of_pair(bodies, pair, status);
        return false;
    }
    if (overlap->vertex_count == 0)
        return true;
    fprintf(obj->stream, "o overlap_%zu_%zu", (size_t)pair.a, (size_t)pair.b);
    write_vertices(obj, overlap->vertices, overlap->vertex_count);
    for (const po_overlap_face *face = overlap->faces; face < overlap->faces + overlap->face_count; ++face)
        write_face(obj, overlap->corners + face->first_corner, face->corner_count);
    return true;
}

static bool write_overlaps(const char *path, const scene *bodies, const contact_set *contacts)
{
    obj_writer obj;
    if (!open_obj(path, &obj))
        return false;
    po_overlap overlap = {0};
    bool good = true;
    for (size_t i = 0; good && i < contacts->count; ++i)
        good = contacts->items[i].contact.state == PO_TOUCHING ||
               write_overlap(&obj, bodies, contacts->items[i].pair, &overlap);
    po_overlap_release(&overlap);
    return close_obj(&obj) && good;
}

bool export_files(const options *chosen, const scene *bodies, const contact_set *contacts)
{
    /* Two spellings of one path can be told only once the file exists, so the paths are checked again. */
    if (chosen->shapes_path && !(write_shapes(chosen->shapes_path, bodies) && export_check_paths(chosen)))
        return false;
    return !chosen->overlaps_path || write_overlaps(chosen->overlaps_path, bodies, contacts);
}
