/* Making and releasing a wall, and questions about it alone. */
#include "wall.h"

#include <string.h>

#include "polyoverlap/primitives.h"

static void release_mesh(po_wall_mesh *mesh)
{
    free(mesh->triangles.vertices);
    free(mesh->triangles.corners);
    free(mesh->twins);
    free(mesh->labels);
    po_bvh_release(&mesh->bvh);
}

void po_wall_release(po_wall *wall)
{
    release_mesh(&wall->surface);
    release_mesh(&wall->source);
    free(wall->faces);
    *wall = (po_wall){0};
}

static uint64_t hash_words(uint64_t hash, const void *words, size_t bytes)
{
    for (size_t i = 0; i < bytes; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + i, sizeof word);
        hash = (hash ^ hash >> 32) * PO_HASH_FACTOR + word;
    }
    return hash;
}

static uint64_t hash_mesh(uint64_t hash, const po_wall_mesh *mesh)
{
    const size_t count = (size_t)mesh->triangles.count;
    hash = hash_words(hash, mesh->triangles.vertices, (size_t)mesh->vertex_count * sizeof(po_vec));
    hash = hash_words(hash, mesh->triangles.corners, count * sizeof(int32_t[3]));
    hash = hash_words(hash, mesh->twins, count * sizeof(int32_t[3]));
    return hash_words(hash, mesh->labels, count * sizeof(int32_t));
}

po_status po_compound_of_wall(po_wall *wall, po_compound **compound)
{
    po_compound *made = calloc(1, sizeof *made);
    if (!made || !(made->wall = malloc(sizeof *wall))) {
        free(made);
        po_wall_release(wall);
        return PO_ERROR_MEMORY;
    }
    po_wall *own = made->wall;
    *own = *wall;
    *wall = (po_wall){0};
    const po_triangles triangles = own->surface.triangles;
    own->shown = (po_mesh){&triangles.vertices->x, (size_t)own->surface.vertex_count,
                           (const uint32_t *)triangles.corners, own->shown.triangle_count};
    made->fingerprint = hash_mesh(hash_mesh(1, &own->surface), &own->source);
    double radius = 0;
    for (int32_t i = 0; i < own->surface.vertex_count; ++i)
        radius = po_max(radius, po_length(triangles.vertices[i]));
    po_shape *ball = NULL;
    po_status status = po_shape_sphere(radius, &ball);
    made->farthest = ball;
    if (status == PO_OK)
        status = po_build_triangle_bvh(triangles, &own->surface.bvh);
    if (status == PO_OK)
        status = po_build_triangle_bvh(own->source.triangles, &own->source.bvh);
    if (status == PO_OK)
        *compound = made;
    else
        po_compound_destroy(made);
    return status;
}

static void *duplicate(const void *items, int32_t count, size_t size)
{
    void *copy = malloc((size_t)count * size);
    return copy ? memcpy(copy, items, (size_t)count * size) : NULL;
}

static bool move_mesh(const po_wall_mesh *mesh, po_vec origin, const po_matrix *rotation, po_wall_mesh *copy)
{
    const int32_t count = mesh->triangles.count;
    po_vec *vertices = duplicate(mesh->triangles.vertices, mesh->vertex_count, sizeof(po_vec));
    for (int32_t i = 0; vertices && i < mesh->vertex_count; ++i)
        vertices[i] = po_multiply(rotation, po_sub(vertices[i], origin));
    *copy = (po_wall_mesh){
        .triangles = {vertices, duplicate(mesh->triangles.corners, count, sizeof(int32_t[3])), count},
        .vertex_count = mesh->vertex_count,
        .twins = duplicate(mesh->twins, count, sizeof(int32_t[3])),
        .labels = duplicate(mesh->labels, count, sizeof(int32_t))};
    return vertices && copy->triangles.corners && copy->twins && copy->labels;
}

po_status po_wall_moved(const po_wall *wall, po_vec origin, const po_matrix *rotation, po_compound **copy)
{
    po_wall moved = *wall;
    const bool has_surface = move_mesh(&wall->surface, origin, rotation, &moved.surface);
    const bool has_source = move_mesh(&wall->source, origin, rotation, &moved.source);
    moved.faces = duplicate(wall->faces, wall->face_count, sizeof *wall->faces);
    if (!has_surface || !has_source || !moved.faces) {
        po_wall_release(&moved);
        return PO_ERROR_MEMORY;
    }
    for (po_wall_face *face = moved.faces; face < moved.faces + moved.face_count; ++face)
        face->plane = (po_rows){po_multiply(rotation, face->plane.v), -po_height(face->plane, origin)};
    moved.flatness += PO_POSITION_ERROR * po_norm1(origin);
    return po_compound_of_wall(&moved, copy);
}

enum { SHELLS_A_PASS = 64 };

/* The winding numbers that are not 0, of the shells from `first` to before `end`. */
typedef struct windings {
    const po_wall *wall;
    int32_t first, end;
    int count;
    int32_t shells[SHELLS_A_PASS], numbers[SHELLS_A_PASS];
} windings;

static void drop_shell(windings *w, int i)
{
    w->shells[i] = w->shells[--w->count];
    w->numbers[i] = w->numbers[w->count];
}

/* Once the table is full, its highest shell and all above are left for another pass. */
static void count_crossing(void *context, int32_t triangle, int sign)
{
    windings *w = context;
    const int32_t shell = po_face_of_triangle(w->wall, triangle)->shell;
    if (shell < w->first || shell >= w->end)
        return;
    int i = 0, highest = 0;
    for (; i < w->count && w->shells[i] != shell; ++i)
        highest = w->shells[i] > w->shells[highest] ? i : highest;
    if (i == w->count) {
        w->shells[w->count++] = shell;
        w->numbers[i] = 0;
    }
    if ((w->numbers[i] += sign) == 0) {
        drop_shell(w, i);
    } else if (w->count == SHELLS_A_PASS) {
        highest = shell > w->shells[highest] ? i : highest;
        w->end = w->shells[highest];
        drop_shell(w, highest);
    }
}

bool po_visit_windings(const po_wall *wall, po_vec point, po_winding_visitor *visit, void *context)
{
    windings w;
    w.wall = wall;
    for (w.first = 0; w.first < INT32_MAX; w.first = w.end) {
        w.end = INT32_MAX;
        w.count = 0;
        po_cast_ray(wall->surface.triangles, &wall->surface.bvh, point, count_crossing, &w);
        for (int i = 0; i < w.count; ++i)
            if (!visit(context, w.shells[i], w.numbers[i]))
                return false;
    }
    return true;
}

static bool stop_at_first(void *context, int32_t shell, int32_t number)
{
    (void)context, (void)shell, (void)number;
    return false;
}

bool po_wall_holds(const po_wall *wall, po_vec point)
{
    return !po_visit_windings(wall, point, stop_at_first, NULL);
}

po_nearest po_nearest_on_wall(const po_wall *wall, po_vec point, double reach)
{
    return po_nearest_triangle(wall->surface.triangles, &wall->surface.bvh, point, reach, NULL, NULL);
}

static double weigh_unless_inner(void *wall, int32_t triangle)
{
    return po_is_inner(po_face_of_triangle(wall, triangle)->region) ? INFINITY : 1;
}

const po_wall_face *po_nearest_outer_face(const po_wall *wall, po_vec point)
{
    const po_nearest nearest = po_nearest_triangle(wall->surface.triangles, &wall->surface.bvh, point,
                                                   INFINITY, weigh_unless_inner, (po_wall *)wall);
    return po_face_of_triangle(wall, nearest.triangle);
}

typedef struct support_query {
    po_triangles triangles;
    po_vec direction;
} support_query;

static double support_of_triangle(void *context, int32_t triangle)
{
    const support_query *q = context;
    po_vec c[3];
    po_load_triangle(q->triangles, triangle, c);
    return po_max(po_dot(c[0], q->direction), po_max(po_dot(c[1], q->direction), po_dot(c[2], q->direction)));
}

double po_wall_support(const po_wall *wall, po_vec direction)
{
    return po_bvh_support(&wall->surface.bvh, direction, support_of_triangle,
                          &(support_query){wall->surface.triangles, direction});
}

const po_mesh *po_compound_wall_surface(const po_compound *compound)
{
    return compound && compound->wall ? &compound->wall->shown : NULL;
}
