/* Makes a mesh an oriented manifold: each edge gets at most two triangles, and each vertex one fan. */
#include "sheet.h"

#include <string.h>

#include "forest.h"

/* Rounding, as a part of the mesh's size and of its largest coordinate. */
#define ROUNDING_OF_SIZE (2 * PO_TOLERANCE)
#define ROUNDING_OF_COORDINATES 0x1p-49

/* Triangles whose normals have a cosine below this lie back to back: their edge is free for both. */
#define FOLDED (-1 + 1e-9)

/* Those with a cosine below this, within 10 degrees of that, may be the faces at which two solids touch. A
 * warped quad that each has split by another diagonal leaves such an angle. */
#define TOUCHING (-0.985)

enum { MAX_AT_AN_EDGE = 16 }; /* With more triangles, an edge is free for all. */

po_status po_allocate_sheet(po_sheet *sheet, int32_t vertices, int32_t triangles)
{
    const size_t count = (size_t)triangles;
    po_wall_mesh *mesh = &sheet->mesh;
    mesh->vertex_count = vertices;
    mesh->triangles = (po_triangles){malloc((size_t)vertices * sizeof(po_vec)),
                                     malloc(count * sizeof(int32_t[3])), triangles};
    mesh->twins = malloc(count * sizeof(int32_t[3]));
    mesh->labels = malloc(count * sizeof(int32_t));
    sheet->shells = calloc(count, sizeof(int32_t));
    return mesh->triangles.vertices && mesh->triangles.corners && mesh->twins && mesh->labels && sheet->shells
               ? PO_OK
               : PO_ERROR_MEMORY;
}

po_status po_copy_sheet(const po_sheet *sheet, int32_t spare, po_sheet *copy)
{
    const po_wall_mesh *mesh = &sheet->mesh;
    const size_t count = (size_t)mesh->triangles.count;
    *copy = (po_sheet){.shell_limit = sheet->shell_limit, .size = sheet->size, .rounding = sheet->rounding};
    if (po_allocate_sheet(copy, mesh->vertex_count + spare, mesh->triangles.count + spare) != PO_OK)
        return PO_ERROR_MEMORY;
    copy->mesh.vertex_count = mesh->vertex_count;
    copy->mesh.triangles.count = mesh->triangles.count;
    memcpy(copy->mesh.triangles.vertices, mesh->triangles.vertices,
           (size_t)mesh->vertex_count * sizeof(po_vec));
    memcpy(copy->mesh.triangles.corners, mesh->triangles.corners, count * sizeof(int32_t[3]));
    memcpy(copy->mesh.twins, mesh->twins, count * sizeof(int32_t[3]));
    memcpy(copy->mesh.labels, mesh->labels, count * sizeof(int32_t));
    memcpy(copy->shells, sheet->shells, count * sizeof(int32_t));
    return PO_OK;
}

void po_release_sheet(po_sheet *sheet)
{
    po_wall_release(&(po_wall){.surface = sheet->mesh, .faces = sheet->faces});
    free(sheet->shells);
    free(sheet->regions);
    *sheet = (po_sheet){0};
}

void po_label_components(const po_wall_mesh *mesh, const bool *is_cut, int32_t *labels)
{
    for (int32_t i = 0; i < mesh->triangles.count; ++i)
        labels[i] = i;
    for (int32_t h = 0; h < 3 * mesh->triangles.count; ++h) {
        if (mesh->twins[h] > h && !(is_cut && is_cut[h]))
            po_unite(labels, h / 3, mesh->twins[h] / 3);
    }
    for (int32_t i = 0; i < mesh->triangles.count; ++i)
        labels[i] = po_root(labels, i);
}

/* Whether as many half-edges run one way along this one's edge as the other. */
static bool is_balanced(const po_topology *t, int32_t first)
{
    int sum = 1, count = 1;
    for (int32_t h = t->radial[first]; h != first && count++ <= MAX_AT_AN_EDGE; h = t->radial[h])
        sum += t->corners[h] == t->corners[first] ? 1 : -1;
    return sum == 0;
}

/* How well two triangles suit each other at an edge, which runs along `edge` in the first; FOLDED or less if
 * not at all. Among sheets, the flattest do: a floor goes on past a rib. Among solids, those with the least
 * angle behind them do: each stays closed, so the faces at which they touch get no layers of their own. */
static double fitness(po_vec first, po_vec second, po_vec edge, bool among_solids)
{
    const double cosine = po_dot(first, second);
    if (!among_solids || cosine < TOUCHING)
        return cosine;
    return PO_PI + atan2(po_dot(po_cross(first, second), po_normalize(edge)), cosine);
}

/* Pairs the half-edges on one edge, the fittest pair first. `is_open` is by shell of the topology. */
static void pair_edge(const po_topology *t, int32_t first, const int32_t *is_open, int32_t *twins)
{
    int32_t around[MAX_AT_AN_EDGE], count = 0;
    po_vec normals[MAX_AT_AN_EDGE];
    for (int32_t h = first; count == 0 || h != first; h = t->radial[h]) {
        if (count == MAX_AT_AN_EDGE || h < first)
            return;
        around[count++] = h;
    }
    bool among_solids = count > 2;
    for (int i = 0; i < count; ++i) {
        normals[i] = po_normalize(po_triangle_normal(t, around[i] / 3));
        among_solids &= !is_open[t->shells[around[i] / 3]];
    }
    for (int round = 0; round < count / 2; ++round) {
        int32_t pair[2] = {-1, -1};
        double best = FOLDED;
        for (int k = 0; k < count * count; ++k) {
            const int32_t a = around[k / count], b = around[k % count];
            const bool has_sliver = count == 2 && (po_is_sliver(t, a / 3) || po_is_sliver(t, b / 3));
            if (t->corners[a] >= t->corners[b] || twins[a] >= 0 || twins[b] >= 0)
                continue;
            const po_vec edge = po_sub(po_corner_of(t, b), po_corner_of(t, a));
            const double fit =
                has_sliver ? 0 : fitness(normals[k / count], normals[k % count], edge, among_solids);
            if (fit > best) {
                best = fit;
                pair[0] = a;
                pair[1] = b;
            }
        }
        po_link_twins(twins, pair[0], pair[1]);
    }
}

/* Gives each fan of triangles a vertex of its own. */
static void split_fans(const po_topology *t, po_wall_mesh *mesh)
{
    int32_t *corners = mesh->triangles.corners;
    memset(corners, -1, (size_t)t->triangle_count * sizeof(int32_t[3]));
    mesh->vertex_count = 0;
    for (int32_t first = 0; first < 3 * t->triangle_count; ++first) {
        if (corners[first] >= 0)
            continue;
        for (int32_t h = first; h >= 0 && corners[h] < 0; h = mesh->twins[po_previous_half_edge(h)])
            corners[h] = mesh->vertex_count;
        for (int32_t h = mesh->twins[first]; h >= 0 && corners[po_next_half_edge(h)] < 0;
             h = mesh->twins[po_next_half_edge(h)])
            corners[po_next_half_edge(h)] = mesh->vertex_count;
        mesh->triangles.vertices[mesh->vertex_count++] = po_add(po_corner_of(t, first), t->origin);
    }
}

po_status po_sheet_of(const po_topology *t, po_sheet *sheet)
{
    *sheet =
        (po_sheet){.shell_limit = t->triangle_count,
                   .size = t->size,
                   .rounding = ROUNDING_OF_SIZE * t->size + ROUNDING_OF_COORDINATES * po_norm_inf(t->origin)};
    if (po_allocate_sheet(sheet, 3 * t->triangle_count, t->triangle_count) != PO_OK)
        return PO_ERROR_MEMORY;
    po_wall_mesh *mesh = &sheet->mesh;
    memset(mesh->twins, -1, (size_t)t->triangle_count * sizeof(int32_t[3]));
    memcpy(mesh->labels, t->sources, (size_t)t->triangle_count * sizeof(int32_t));
    int32_t *is_open = sheet->shells; /* All zero, and free until the shells are labelled. */
    for (int32_t h = 0; h < 3 * t->triangle_count; ++h)
        is_open[t->shells[h / 3]] |= !is_balanced(t, h);
    for (int32_t h = 0; h < 3 * t->triangle_count; ++h)
        pair_edge(t, h, is_open, mesh->twins);
    split_fans(t, mesh);
    po_label_components(mesh, NULL, sheet->shells);
    return PO_OK;
}

void po_turn_shells(po_sheet *sheet, const bool *turns)
{
    for (int32_t i = 0; i < sheet->mesh.triangles.count; ++i) {
        if (turns && !turns[sheet->shells[i]])
            continue;
        int32_t *corners = sheet->mesh.triangles.corners + 3 * i, *twins = sheet->mesh.twins + 3 * i;
        memcpy(corners, (const int32_t[]){corners[0], corners[2], corners[1]}, sizeof(int32_t[3]));
        memcpy(twins, (const int32_t[]){po_mirrored(twins[2]), po_mirrored(twins[1]), po_mirrored(twins[0])},
               sizeof(int32_t[3]));
    }
}

/* Each shell's nearest triangle decides. Of those that tie, at an edge or a vertex, it is the one whose plane
 * is farthest from the point. */
po_status po_face_point(po_sheet *sheet, po_vec point)
{
    po_arena arena = {0};
    double *distances = PO_ARENA_ARRAY(&arena, double, sheet->shell_limit),
           *heights = PO_ARENA_ARRAY(&arena, double, sheet->shell_limit);
    bool *turns = PO_ARENA_ARRAY(&arena, bool, sheet->shell_limit);
    po_status status = arena.failed ? PO_ERROR_MEMORY : PO_OK;
    for (int32_t i = 0; status == PO_OK && i < sheet->shell_limit; ++i) {
        distances[i] = heights[i] = INFINITY;
        turns[i] = false;
    }
    for (int32_t i = 0; status == PO_OK && i < sheet->mesh.triangles.count; ++i) {
        const int32_t shell = sheet->shells[i];
        po_vec corners[3];
        po_load_triangle(sheet->mesh.triangles, i, corners);
        const po_vec offset = po_sub(point, po_nearest_on_triangle(corners, point));
        const double distance = po_length(offset),
                     height = po_dot(po_normalize(po_area_of_triangle(&sheet->mesh, i)), offset);
        const double tie = sheet->rounding + PO_TOLERANCE * distance;
        if (po_width_of_triangle(&sheet->mesh, i) <= sheet->rounding || distance > distances[shell] + tie ||
            (distance > distances[shell] - tie && fabs(height) <= heights[shell]))
            continue;
        distances[shell] = distance;
        heights[shell] = fabs(height);
        turns[shell] = height < 0;
    }
    for (int32_t i = 0; status == PO_OK && i < sheet->shell_limit; ++i)
        status = heights[i] > sheet->rounding ? PO_OK : PO_ERROR_OPTION;
    if (status == PO_OK)
        po_turn_shells(sheet, turns);
    po_arena_release(&arena);
    return status;
}
