#include "pack.h"

#include <string.h>

#include "borders.h"
#include "cube_map.h"
#include "memory.h"
#include "moments.h"

#define ARRAY(type, shape, offset) ((type *)((char *)(shape) + (offset)))

/* Chooses the unit, moves the mesh to it, and finds the radius and the bounds. */
static void rescale(po_polyhedron *mesh, struct po_shape *head)
{
    double farthest = 0;
    for (int32_t i = 0; i < mesh->vertex_count; ++i)
        farthest = po_max_double(farthest, po_row_dot(mesh->vertices[i], mesh->vertices[i]));
    int exponent;
    head->radius = frexp(sqrt(farthest), &exponent);
    head->unit = ldexp(1, exponent);
    const double shrink = 1 / head->unit;
    for (int axis = 0; axis < 3; ++axis) {
        head->low[axis] = 1;
        head->high[axis] = -1;
    }
    for (int32_t i = 0; i < mesh->vertex_count; ++i) {
        double xyz[3];
        po_row_store(po_row_scale(mesh->vertices[i], shrink), xyz);
        mesh->vertices[i] = (po_row){xyz[0], xyz[1], xyz[2], i};
        for (int axis = 0; axis < 3; ++axis) {
            head->low[axis] = po_min_double(head->low[axis], xyz[axis]);
            head->high[axis] = po_max_double(head->high[axis], xyz[axis]);
        }
    }
    for (int32_t i = 0; i < mesh->face_count; ++i)
        mesh->planes[i].w *= shrink;
}

/* Sets the volume and the centroid, with its distance from the nearest plane. */
static void find_centre(const po_polyhedron *mesh, struct po_shape *head)
{
    const po_surface surface = {mesh->vertices, mesh->planes, mesh->face_starts, mesh->half_edges,
                                mesh->face_count};
    head->centre = po_surface_centroid(&surface);
    head->volume = head->centre.w;
    head->centre.w = 1;
    for (int32_t i = 0; i < mesh->face_count; ++i)
        head->centre.w = po_min_double(head->centre.w, -po_row_height(mesh->planes[i], head->centre));
}

/* Appends an array to the block's plan. PO_MAX_VERTICES keeps the total within 32 bits. */
static uint32_t reserve(struct po_shape *head, int32_t count, size_t size)
{
    const uint32_t offset = head->size;
    PO_ASSERT((uint64_t)count * size + PO_SHAPE_ALIGNMENT <= UINT32_MAX - offset);
    head->size += (uint32_t)((size_t)count * size + PO_SHAPE_ALIGNMENT - 1) & -(uint32_t)PO_SHAPE_ALIGNMENT;
    return offset;
}

static void plan_table(struct po_shape *head, po_table *table, int32_t count, const po_cube_map *map)
{
    table->count = count;
    table->resolution = map->resolution;
    table->rows = reserve(head, count + 1, sizeof(po_row));
    if (map->resolution == 0) {
        table->columns = reserve(head, po_padded_count(count), sizeof(po_row));
    } else {
        table->cells = reserve(head, map->cell_count + 1, sizeof(int32_t));
        table->lists = reserve(head, map->starts[map->cell_count] + map->tree.list_length, sizeof(int32_t));
        table->columns = reserve(head, map->tree.node_count, sizeof(po_obb_node));
    }
}

/* Sets the offsets of all the block's arrays, and its size. */
static void plan(struct po_shape *head, const po_polyhedron *mesh, const po_cube_map maps[2])
{
    (void)reserve(head, 1, sizeof *head);
    plan_table(head, &head->vertices, mesh->vertex_count, &maps[PO_VERTEX_TABLE]);
    plan_table(head, &head->planes, mesh->face_count, &maps[PO_PLANE_TABLE]);
    head->half_edge_count = mesh->half_edge_count;
    head->dual_count = 2 * mesh->face_count - 4;
    head->face_starts = reserve(head, mesh->face_count + 1, sizeof(int32_t));
    head->half_edges = reserve(head, mesh->half_edge_count + PO_TABLE_PADDING - 1, sizeof(po_half_edge));
    head->last_face = po_min_int(mesh->face_count, PO_MAX_CACHED_FACES) - 1;
    head->border_blocks = po_border_blocks(mesh);
    head->borders = reserve(head, head->border_blocks * (head->last_face + 1), sizeof(po_border));
    if (mesh->vertex_count <= PO_MAX_CLIPPED_VERTICES)
        head->edges = reserve(
            head, 1, mesh->half_edge_count / 2 * sizeof(po_edge) + mesh->vertex_count * sizeof(float[3]));
    head->stars = mesh->vertex_count <= PO_MAX_STARS ? reserve(head, mesh->vertex_count, sizeof(po_row)) : 0;
    head->dual =
        reserve(head, head->dual_count, po_has_narrow_dual(head) ? PO_FACET_NUMBERS : sizeof(po_facet));
}

static void write_table(struct po_shape *shape, const po_table *table, const po_row *rows, po_row filler,
                        po_cube_map *map)
{
    memcpy(ARRAY(po_row, shape, table->rows), rows, (size_t)table->count * sizeof *rows);
    ARRAY(po_row, shape, table->rows)[table->count] = filler;
    if (table->resolution > 0) {
        po_cube_map_write(map, ARRAY(int32_t, shape, table->cells), ARRAY(int32_t, shape, table->lists),
                          ARRAY(po_obb_node, shape, table->columns));
        return;
    }
    for (int32_t i = 0; i < po_padded_count(table->count); ++i)
        po_store_in_columns(i < table->count ? rows[i] : filler, i, ARRAY(double, shape, table->columns));
}

/* What overlap/clip.h reads. */
static void write_edges(const po_polyhedron *mesh, po_edge *edge)
{
    for (int32_t i = 0; i < mesh->half_edge_count; ++i) {
        const po_half_edge h = mesh->half_edges[i];
        *edge = (po_edge){(uint8_t)h.from, (uint8_t)h.to, (uint8_t)mesh->half_edges[h.twin].neighbour,
                          (uint8_t)h.neighbour};
        edge += i < h.twin; /* No branch: the other half of each edge is overwritten. */
    }
    float *xyz = (float *)edge;
    for (const po_row *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; ++v) {
        *xyz++ = (float)v->x;
        *xyz++ = (float)v->y;
        *xyz++ = (float)v->z;
    }
}

/* See po_shape.stars. Six times the volume of each of an edge's two tetrahedra is foot.(from x to) / 2. */
static void write_stars(const po_polyhedron *mesh, po_row *stars)
{
    for (int32_t face = 0; face < mesh->face_count; ++face) {
        const po_row foot = po_row_scale(mesh->planes[face], mesh->planes[face].w);
        const po_half_edge *edge = &mesh->half_edges[mesh->face_starts[face]],
                           *end = &mesh->half_edges[mesh->face_starts[face + 1]];
        po_row previous = mesh->vertices[end[-1].from], here = mesh->vertices[edge->from];
        double before = 0.5 * po_row_dot(foot, po_row_cross(previous, here));
        for (; edge < end; ++edge) {
            const po_row next = mesh->vertices[edge->to];
            const double after = 0.5 * po_row_dot(foot, po_row_cross(here, next));
            const po_row own = po_row_scale(po_row_add(foot, po_row_scale(here, 1.5)), before + after),
                         others = po_row_add(po_row_scale(previous, 0.5 * before),
                                             po_row_scale(next, 0.5 * after));
            po_row *star = &stars[edge->from];
            const double volume = star->w + (before + after);
            *star = po_row_add(*star, po_row_add(own, others));
            star->w = volume;
            previous = here;
            here = next;
            before = after;
        }
    }
}

/* The faces round a vertex are a polygon of the dual hull, which is cut into a fan. A half-edge that leaves
 * the vertex is the dual half-edge from its neighbour to its own face; `edges` records which that is. */
static void write_fan(const po_polyhedron *mesh, int32_t vertex, po_facet *dual, int32_t *next_free,
                      int32_t *edges)
{
    const int32_t first = mesh->leaving[vertex];
    int32_t facet = vertex, edge = mesh->around[first];
    edges[first] = 4 * facet;
    for (;;) {
        const int32_t next = mesh->around[edge];
        dual[facet].corner[0] = mesh->half_edges[first].neighbour;
        dual[facet].corner[1] = mesh->half_edges[edge].neighbour;
        dual[facet].corner[2] = mesh->half_edges[next].neighbour;
        dual[facet].tag = vertex;
        dual[facet].mark = 0;
        edges[edge] = 4 * facet + 1;
        edge = next;
        if (mesh->around[edge] == first)
            break;
        po_hull_join(dual, *next_free, 0, 4 * facet + 2);
        facet = (*next_free)++;
    }
    edges[edge] = 4 * facet + 2;
}

/* A fan for each vertex; then twins across the fans, as the half-edges have them. */
static void write_fans(const po_polyhedron *mesh, po_facet *dual, int32_t *edges)
{
    int32_t next_free = mesh->vertex_count;
    for (int32_t vertex = 0; vertex < mesh->vertex_count; ++vertex)
        write_fan(mesh, vertex, dual, &next_free, edges);
    for (int32_t edge = 0; edge < mesh->half_edge_count; ++edge)
        dual[po_edge_facet(edges[edge])].twin[po_edge_corner(edges[edge])] =
            edges[mesh->half_edges[edge].twin];
    PO_ASSERT(next_free == 2 * mesh->face_count - 4);
}

/* See po_shape.dual. False for lack of memory. */
static bool write_dual(const po_polyhedron *mesh, po_arena *scratch, struct po_shape *shape)
{
    if (!po_has_narrow_dual(shape)) {
        int32_t *edges = PO_ARENA_ARRAY(scratch, int32_t, mesh->half_edge_count);
        if (edges)
            write_fans(mesh, ARRAY(po_facet, shape, shape->dual), edges);
        return edges;
    }
    union {
        po_facet facets[PO_MAX_NARROW_FACETS];
        int32_t numbers[PO_MAX_NARROW_FACETS * PO_FACET_NUMBERS];
    } wide;
    int32_t edges[3 * PO_MAX_NARROW_FACETS];
    write_fans(mesh, wide.facets, edges);
    uint8_t *narrow = ARRAY(uint8_t, shape, shape->dual);
    for (int32_t i = 0, count = shape->dual_count * PO_FACET_NUMBERS; i < count; ++i)
        narrow[i] = (uint8_t)wide.numbers[i];
    return true;
}

enum { HASH_LANES = 4 }; /* One multiply-and-fold hash would wait on its own multiplications. */

/* Of an array of rows' size. */
static void hash_rows(uint64_t lanes[HASH_LANES], const void *rows, int32_t count)
{
    for (size_t row = 0; row < (size_t)count; ++row) {
        uint64_t words[HASH_LANES];
        memcpy(words, (const po_row *)rows + row, sizeof words);
        for (int i = 0; i < HASH_LANES; ++i)
            lanes[i] = (lanes[i] ^ lanes[i] >> 32 ^ words[i]) * PO_HASH_MULTIPLIER;
    }
}

/* The rest of the block follows from what this reads. */
static uint64_t fingerprint_of(const struct po_shape *shape)
{
    uint64_t lanes[HASH_LANES] = {1, 2, 3, 4}, hash;
    memcpy(&hash, &shape->unit, sizeof hash);
    hash_rows(lanes, po_vertices_of(shape), shape->vertices.count);
    hash_rows(lanes, po_planes_of(shape), shape->planes.count);
    hash_rows(lanes, po_half_edges_of(shape), shape->half_edge_count / 2);
    for (int i = 0; i < HASH_LANES; ++i)
        hash = (hash ^ hash >> 32 ^ lanes[i]) * PO_HASH_MULTIPLIER;
    return hash ^ hash >> 32;
}

static po_status write_block(struct po_shape *head, const po_polyhedron *mesh, po_arena *scratch,
                             struct po_shape **result)
{
    po_cube_map maps[2] = {{0}};
    po_status status = PO_OK;
    if (mesh->vertex_count > PO_MAX_SCAN_LENGTH)
        status = po_cube_map_build(mesh, PO_VERTEX_TABLE, head->centre, scratch, &maps[PO_VERTEX_TABLE]);
    if (status == PO_OK && mesh->face_count > PO_MAX_SCAN_LENGTH)
        status = po_cube_map_build(mesh, PO_PLANE_TABLE, head->centre, scratch, &maps[PO_PLANE_TABLE]);
    if (status != PO_OK)
        return status;
    plan(head, mesh, maps);
    struct po_shape *shape = po_allocate_aligned(PO_SHAPE_ALIGNMENT, head->size);
    if (!shape)
        return PO_ERROR_MEMORY;

    memset(shape, 0, head->size);
    *shape = *head;
    write_table(shape, &shape->vertices, mesh->vertices, mesh->vertices[0], &maps[PO_VERTEX_TABLE]);
    write_table(shape, &shape->planes, mesh->planes, PO_FILLER_PLANE, &maps[PO_PLANE_TABLE]);
    memcpy(ARRAY(int32_t, shape, shape->face_starts), mesh->face_starts,
           ((size_t)mesh->face_count + 1) * sizeof(int32_t));
    memcpy(ARRAY(po_half_edge, shape, shape->half_edges), mesh->half_edges,
           (size_t)mesh->half_edge_count * sizeof(po_half_edge));
    po_write_borders(mesh, shape);
    if (shape->edges)
        write_edges(mesh, ARRAY(po_edge, shape, shape->edges));
    if (shape->stars)
        write_stars(mesh, ARRAY(po_row, shape, shape->stars));
    if (!write_dual(mesh, scratch, shape)) {
        po_free_aligned(shape);
        return PO_ERROR_MEMORY;
    }
    shape->fingerprint = fingerprint_of(shape);
    shape->rank = (uint64_t)mesh->face_count << 32 | shape->fingerprint >> 32;
    *result = shape;
    return PO_OK;
}

po_status po_pack_shape(po_polyhedron *mesh, struct po_shape **shape)
{
    struct po_shape head = {0};
    rescale(mesh, &head);
    find_centre(mesh, &head);
    if (head.centre.w < PO_TOLERANCE * head.radius)
        return PO_ERROR_FLAT;
    po_arena scratch = {0};
    const po_status status = write_block(&head, mesh, &scratch, shape);

    po_arena_release(&scratch);
    return status;
}

po_status po_shape_copy(const struct po_shape *shape, struct po_shape **copy)
{
    *copy = po_allocate_aligned(PO_SHAPE_ALIGNMENT, shape->size);
    if (!*copy)
        return PO_ERROR_MEMORY;
    memcpy(*copy, shape, shape->size);
    return PO_OK;
}
