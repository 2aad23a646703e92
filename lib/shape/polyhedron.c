/* Traces the borders of the merged faces. Only the vertices where three or more faces meet are kept. */
#include "polyhedron.h"

#include "coplanar.h"
#include "gift_wrap.h"
#include "polyoverlap/shape.h"

enum { DROPPED = -1 };

/* A facet's mark is the number of the face that it names. */
typedef struct tracer {
    po_point_hull hull;
    po_row *planes;        /* For each facet. */
    int32_t *numbers;      /* For each of the hull's vertices, its number in the mesh, or DROPPED. */
    int32_t *starts;       /* For each face, a half-edge on its border that leaves a vertex of the mesh. */
    int32_t *half_edge_at; /* For each half-edge of the hull that starts one of the mesh, that one. */
} tracer;

/* A vertex has as many faces as border half-edges leave it. */
static void number_vertices(const tracer *t, po_polyhedron *mesh)
{
    const po_facet *facets = t->hull.facets;
    for (int32_t vertex = 0; vertex < t->hull.point_count; ++vertex)
        t->numbers[vertex] = 0;
    for (int32_t facet = 0; facet < t->hull.facet_count; ++facet)
        for (int32_t k = 0; k < 3; ++k)
            t->numbers[facets[facet].corner[k]] += po_edge_is_border(facets, 4 * facet + k);
    for (int32_t vertex = 0; vertex < t->hull.point_count; ++vertex) {
        const int32_t faces = t->numbers[vertex];
        t->numbers[vertex] = faces < 3 ? DROPPED : mesh->vertex_count;
        if (faces >= 3) {
            mesh->vertices[mesh->vertex_count++] = po_point_hull_vertex(&t->hull, vertex);
            mesh->half_edge_count += faces;
        }
    }
}

/* Numbers the faces, and finds where to start round each. */
static void number_faces(const tracer *t, po_polyhedron *mesh)
{
    po_facet *facets = t->hull.facets;
    for (int32_t facet = 0; facet < t->hull.facet_count; ++facet) {
        if (facets[facet].tag == facet) {
            facets[facet].mark = mesh->face_count;
            mesh->planes[mesh->face_count++] = t->planes[facet];
        }
    }
    for (int32_t facet = 0; facet < t->hull.facet_count; ++facet) {
        for (int32_t k = 0; k < 3; ++k) {
            if (t->numbers[facets[facet].corner[k]] != DROPPED && po_edge_is_border(facets, 4 * facet + k)) {
                t->starts[facets[facets[facet].tag].mark] = 4 * facet + k;
                break;
            }
        }
    }
}

/* Turns about a border half-edge's end, within its face, to the next one. */
static int32_t next_on_border(const po_facet *facets, int32_t edge)
{
    edge = po_edge_next(edge);
    while (!po_edge_is_border(facets, edge))
        edge = po_edge_next(po_edge_twin(facets, edge));
    return edge;
}

/* Writes a face's half-edges. Each twin is for now the hull's half-edge that starts it. */
static void trace_face(const tracer *t, int32_t face, po_polyhedron *mesh)
{
    const po_facet *facets = t->hull.facets;
    int32_t edge = t->starts[face], index = mesh->face_starts[face];
    do {
        const int32_t from = t->numbers[po_edge_origin(facets, edge)];
        int32_t to, twin;
        t->half_edge_at[edge] = index;
        do {
            twin = po_edge_twin(facets, edge);
            edge = next_on_border(facets, edge);
            to = t->numbers[po_edge_origin(facets, edge)];
        } while (to == DROPPED);
        mesh->half_edges[index] = (po_half_edge){from, to, facets[po_edge_face(facets, twin)].mark, twin};
        mesh->leaving[from] = index++;
    } while (edge != t->starts[face]);
    mesh->face_starts[face + 1] = index;
}

/* Writes all half-edges, then links twins, and those that leave one vertex. */
static po_status trace_faces(const tracer *t, po_polyhedron *mesh)
{
    mesh->face_starts[0] = 0;
    for (int32_t face = 0; face < mesh->face_count; ++face)
        trace_face(t, face, mesh);
    for (int32_t index = 0; index < mesh->half_edge_count; ++index)
        mesh->half_edges[index].twin = t->half_edge_at[mesh->half_edges[index].twin];
    for (int32_t face = 0; face < mesh->face_count; ++face) {
        const int32_t first = mesh->face_starts[face], end = mesh->face_starts[face + 1];
        if (end - first < 3)
            return PO_ERROR_FLAT;
        for (int32_t index = first, previous = end - 1; index < end; previous = index++)
            mesh->around[index] = mesh->half_edges[previous].twin;
    }
    return PO_OK;
}

static po_status trace(tracer *t, po_arena *scratch, po_arena *arena, po_polyhedron *mesh)
{
    const int32_t facet_count = t->hull.facet_count;
    t->numbers = PO_ARENA_ARRAY(scratch, int32_t, t->hull.point_count);
    t->starts = PO_ARENA_ARRAY(scratch, int32_t, facet_count);
    t->half_edge_at = PO_ARENA_ARRAY(scratch, int32_t, 4 * facet_count);
    mesh->vertices = PO_ARENA_ARRAY(arena, po_row, t->hull.point_count);
    mesh->planes = t->planes;
    mesh->face_starts = PO_ARENA_ARRAY(arena, int32_t, facet_count + 1);
    mesh->half_edges = PO_ARENA_ARRAY(arena, po_half_edge, 3 * facet_count);
    mesh->around = PO_ARENA_ARRAY(arena, int32_t, 3 * facet_count);
    mesh->leaving = PO_ARENA_ARRAY(arena, int32_t, t->hull.point_count);
    if (scratch->failed || arena->failed)
        return PO_ERROR_MEMORY;
    number_vertices(t, mesh);
    if (mesh->vertex_count < 4)
        return PO_ERROR_FLAT;
    number_faces(t, mesh);
    return trace_faces(t, mesh);
}

po_status po_polyhedron_from_points(const double *xyz, size_t count, double tolerance, po_arena *arena,
                                    po_polyhedron *mesh)
{
    if (po_gift_wrap(xyz, count, tolerance, arena, mesh))
        return PO_OK;
    po_arena scratch = {0};
    tracer t = {0};
    *mesh = (po_polyhedron){0};
    po_status status = po_point_hull_build(xyz, count, PO_MAX_VERTICES, &scratch, &t.hull);
    if (status == PO_OK) {
        t.planes = PO_ARENA_ARRAY(arena, po_row, t.hull.facet_count);
        status =
            t.planes ? po_merge_facets(&t.hull, tolerance * t.hull.grid.radius, t.planes) : PO_ERROR_MEMORY;
    }
    if (status == PO_OK)
        status = trace(&t, &scratch, arena, mesh);
    po_arena_release(&scratch);
    return status;
}
