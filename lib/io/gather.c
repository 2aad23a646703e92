#include "gather.h"

#include <math.h>
#include <string.h>

#include "shells.h"
#include "triangulate.h"

bool po_gather_start(po_gatherer *gatherer, reader *file)
{
    *gatherer = (po_gatherer){.file = file, .new_index = calloc(file->vertices.count, sizeof(uint32_t))};
    return gatherer->new_index != NULL;
}

void po_gather_release(po_gatherer *gatherer)
{
    po_array_free(gatherer->points.items);
    po_array_free(gatherer->corners.items);
    po_array_free(gatherer->triangles.items);
    po_array_free(gatherer->used.items);
    free(gatherer->new_index);
}

static bool append(reader *file, po_list *indices, uint32_t index)
{
    uint32_t *added = po_list_add(indices, sizeof *added);
    if (!added)
        return READER_NO_MEMORY(file);
    *added = index;
    return true;
}

static bool is_missing(const reader *file, size_t vertex)
{
    const double *xyz = (const double *)file->vertices.items + 3 * vertex;
    return isnan(xyz[0]) || isnan(xyz[1]) || isnan(xyz[2]);
}

bool po_gather_section(po_gatherer *gatherer, const section *own)
{
    reader *file = gatherer->file;
    for (size_t i = own->first_corner; i < own[1].first_corner; ++i) {
        const uint32_t corner = ((const uint32_t *)file->corners.items)[i];
        if (is_missing(file, corner & ~LAST_CORNER)) {
            file->line = file->first_nan_line;
            return READER_FAIL(file, "a face uses a vertex that is not finite");
        }
        if (!append(file, &gatherer->corners, corner))
            return false;
    }
    if (own->first_corner < own[1].first_corner)
        return true;
    for (size_t vertex = own->first_vertex; vertex < own[1].first_vertex; ++vertex) {
        if (is_missing(file, vertex))
            ++file->result->missing_points;
        else if (!append(file, &gatherer->points, (uint32_t)vertex))
            return false;
    }
    return true;
}

/* Gives the body being copied these vertices, each once, in the order in which they are first met. */
static bool use_vertices(po_gatherer *gatherer, const uint32_t *corners, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        const uint32_t vertex = corners[i] & ~LAST_CORNER;
        if (gatherer->new_index[vertex])
            continue;
        if (!append(gatherer->file, &gatherer->used, vertex))
            return false;
        gatherer->new_index[vertex] = (uint32_t)gatherer->used.count;
    }
    return true;
}

/* Adds a body with the vertices in use and these triangles. One block holds them and its name. */
static bool add_body(po_gatherer *gatherer, const section *first, span name, const uint32_t *triangles,
                     size_t count)
{
    reader *file = gatherer->file;
    const size_t vertex_count = gatherer->used.count;
    if (vertex_count == 0)
        return true;
    double *xyz =
        malloc(vertex_count * sizeof(double[3]) + count * sizeof(uint32_t[3]) + po_span_length(name) + 1);
    po_file_body *body = xyz ? po_list_add(&gatherer->bodies, sizeof *body) : NULL;
    if (!body) {
        free(xyz);
        return READER_NO_MEMORY(file);
    }
    uint32_t *corners = (uint32_t *)(xyz + 3 * vertex_count);
    for (size_t i = 0; i < 3 * count; ++i)
        corners[i] = gatherer->new_index[triangles[i]] - 1;
    for (size_t i = 0; i < vertex_count; ++i) {
        const size_t vertex = ((const uint32_t *)gatherer->used.items)[i];
        memcpy(xyz + 3 * i, (const double *)file->vertices.items + 3 * vertex, sizeof(double[3]));
        gatherer->new_index[vertex] = 0;
    }
    gatherer->used.count = 0;
    char *text = memcpy(corners + 3 * count, name.begin, po_span_length(name));
    text[po_span_length(name)] = '\0';
    *body = (po_file_body){
        text, first->line, {xyz, vertex_count, corners, count}, first->rounding_radius, !first->is_cell};
    file->result->bodies = gatherer->bodies.items;
    file->result->body_count = gatherer->bodies.count;
    return true;
}

bool po_gather_finish(po_gatherer *gatherer, const section *first, span name, bool by_shells)
{
    enum { LONGEST_NAME = 1000 };
    reader *file = gatherer->file;
    file->line = first->line;
    if (po_span_length(name) > LONGEST_NAME)
        return READER_FAIL(file, "a name is longer than %d bytes", LONGEST_NAME);
    po_list ends = {0};
    bool good = (po_triangulate(file->vertices.items, &gatherer->corners, &gatherer->triangles) &&
                 (!by_shells || po_sort_by_shells(file->vertices.items, &gatherer->triangles, &ends))) ||
                READER_NO_MEMORY(file);
    const uint32_t *triangles = gatherer->triangles.items;
    if (ends.count <= 1)
        good = good && use_vertices(gatherer, gatherer->corners.items, gatherer->corners.count) &&
               use_vertices(gatherer, gatherer->points.items, gatherer->points.count) &&
               add_body(gatherer, first, name, triangles, gatherer->triangles.count);
    for (size_t i = 0, start = 0; good && ends.count > 1 && i < ends.count; ++i) {
        const size_t count = ((const size_t *)ends.items)[i] - start;
        good = use_vertices(gatherer, triangles + 3 * start, 3 * count) &&
               add_body(gatherer, first, name, triangles + 3 * start, count);
        start += count;
    }
    po_array_free(ends.items);
    gatherer->points.count = gatherer->corners.count = gatherer->triangles.count = 0;
    return good;
}
