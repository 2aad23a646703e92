#include "weld.h"

#include <float.h>

#include "core/features.h"

/* Half-edge 4 v + i stands for the edge that arrives at vertex v in the face of its corner i. */
typedef struct face_labels {
    int32_t of[2]; /* The face of the core's A and of its B. */
} face_labels;

typedef struct welder {
    const po_polytope *hull;
    const po_traced *traced;
    double tolerance;
    double *vertices;
    po_overlap_face *faces;
    uint32_t *corners;
    int32_t *same_vertex, *same_face; /* Union-find forests over vertices and over half-edges. */
    int32_t *number;                  /* By vertex: how many faces meet there, and later its index. */
    int32_t *loop, *slivers;
    face_labels *labels; /* By the root of a face. */
    bool *passed;        /* By half-edge. */
} welder;

size_t po_weld_size(int32_t capacity)
{
    return (size_t)capacity * (3 * sizeof(double) + sizeof(po_overlap_face) + 3 * sizeof(uint32_t) +
                               12 * sizeof(int32_t) + 4 * sizeof(face_labels) + 4 * sizeof(bool));
}

static welder welder_in(void *room, const po_polytope *hull, const po_traced *traced)
{
    const size_t n = (size_t)hull->used;
    welder w = {.hull = hull, .traced = traced, .vertices = room};
    w.faces = (po_overlap_face *)(w.vertices + 3 * n);
    w.corners = (uint32_t *)(w.faces + n);
    w.same_vertex = (int32_t *)(w.corners + 3 * n);
    w.same_face = w.same_vertex + n;
    w.number = w.same_face + 4 * n;
    w.loop = w.number + n;
    w.slivers = w.loop + 3 * n;
    w.labels = (face_labels *)(w.slivers + 3 * n);
    w.passed = (bool *)(w.labels + 4 * n);
    /* Vertices must stay distinct in the world's coordinates too. */
    const double spacing = 4 * DBL_EPSILON * po_longest(traced->world.position) / traced->world.unit;
    w.tolerance = po_max(0.5 * po_tolerance(&traced->pair.frame), spacing);
    return w;
}

static int32_t root(int32_t *parents, int32_t i)
{
    while (parents[i] != i)
        i = parents[i] = parents[parents[i]];
    return i;
}

static int32_t twin_of(const welder *w, int32_t edge)
{
    return w->hull->facets[po_edge_facet(edge)].twin[po_edge_side(edge)];
}

static bool exists(const welder *w, int32_t edge)
{
    return po_edge_side(edge) < 3 && po_is_alive(w->hull, po_edge_facet(edge));
}

static int32_t vertex_of(const welder *w, int32_t edge)
{
    return root(w->same_vertex, po_edge_facet(edge));
}

static po_vec point_of(const welder *w, int32_t edge)
{
    return po_point_at(w->hull, vertex_of(w, edge));
}

static bool is_border(const welder *w, int32_t edge)
{
    return root(w->same_face, edge) != root(w->same_face, twin_of(w, edge));
}

/* With a unit normal, in the frame. */
static po_rows plane_of(const welder *w, int32_t name)
{
    const po_pairs *pair = &w->traced->pair;
    if (po_plane_body(name) == PO_FROM_B)
        return po_rows_of(po_planes_of(pair->b[0])[po_plane_face(name)]);
    const po_rows own = po_rows_of(po_planes_of(pair->a[0])[po_plane_face(name)]);
    const po_vec normal = po_scale(1 / pair->frame.ratio, po_turn(&pair->frame.a_to_b.turn, own.v));
    return (po_rows){normal, po_dot_plus(normal, pair->frame.a_to_b.offset, own.w * pair->frame.ratio)};
}

/* A point can stand for a vertex if it is on the vertex's planes. At a needle's tip that reaches well beyond
 * the tolerance, as does the rounding in the vertex itself. */
static bool stands_for(const welder *w, po_vec point, int32_t vertex)
{
    const double distance = po_longest(po_sub(point, po_point_at(w->hull, vertex)));
    if (distance <= w->tolerance || distance > 0x1p20 * w->tolerance)
        return distance <= w->tolerance;
    for (int k = 0; k < 3; ++k)
        if (fabs(po_height(plane_of(w, w->hull->facets[vertex].corner[k]), point)) > w->tolerance / 16)
            return false;
    return true;
}

static void join_vertices(welder *w)
{
    for (int32_t i = 0; i < w->hull->used; ++i)
        w->same_vertex[i] = i;
    for (int32_t edge = 0; edge < 4 * w->hull->used; ++edge)
        if (exists(w, edge) && stands_for(w, point_of(w, twin_of(w, edge)), vertex_of(w, edge)))
            w->same_vertex[vertex_of(w, edge)] = vertex_of(w, twin_of(w, edge));
}

static void label_face(welder *w, int32_t first)
{
    po_vec sum = po_vec_of(0, 0, 0);
    int32_t edge = first, count = 0;
    do {
        w->same_face[edge] = first;
        sum = po_add(sum, point_of(w, edge));
        ++count;
        edge = po_edge_around(w->hull->facets, edge);
    } while (edge != first);
    const int32_t name = w->hull->facets[po_edge_facet(first)].corner[po_edge_side(first)];
    const int32_t body = po_plane_body(name);
    w->labels[first].of[body] = po_plane_face(name);
    w->labels[first].of[!body] =
        w->hull->flush
            ? po_shared_face(&w->traced->pair, 0, body, po_scale(1.0 / count, sum), plane_of(w, name).v)
            : PO_NO_FACE;
}

/* Neighbours with the same labels are one face. */
static void join_faces(welder *w)
{
    const int32_t edges = 4 * (int32_t)w->hull->used;
    for (int32_t edge = 0; edge < edges; ++edge)
        w->same_face[edge] = -1;
    for (int32_t edge = 0; edge < edges; ++edge)
        if (exists(w, edge) && w->same_face[edge] < 0)
            label_face(w, edge);
    for (int32_t edge = 0; edge < edges; ++edge) {
        if (!exists(w, edge))
            continue;
        const int32_t own = root(w->same_face, edge), other = root(w->same_face, twin_of(w, edge));
        if (memcmp(&w->labels[own], &w->labels[other], sizeof(face_labels)) == 0)
            w->same_face[own] = other;
    }
}

/* Puts the next face's border in w->loop, without its collapsed edges, and returns its length; -1 after the
 * last face. *cursor starts at 0, and is left on one of the face's half-edges. */
static int32_t next_loop(welder *w, int32_t *cursor)
{
    const int32_t edges = 4 * (int32_t)w->hull->used;
    while (*cursor < edges && (!exists(w, *cursor) || w->passed[*cursor] || !is_border(w, *cursor)))
        ++*cursor;
    if (*cursor == edges) {
        memset(w->passed, 0, (size_t)edges * sizeof(bool));
        return -1;
    }
    int32_t count = 0;
    for (int32_t edge = *cursor; !w->passed[edge];) {
        w->passed[edge] = true;
        if (vertex_of(w, edge) != vertex_of(w, twin_of(w, edge)))
            w->loop[count++] = edge;
        edge = po_edge_around(w->hull->facets, edge);
        while (!is_border(w, edge))
            edge = po_edge_around(w->hull->facets, twin_of(w, edge));
    }
    return count;
}

/* The loop's longest edge if the face is no wider than the tolerance, else -1. */
static int32_t spine_of_sliver(const welder *w, int32_t count)
{
    const po_vec start = point_of(w, w->loop[0]);
    po_vec twice_area = po_vec_of(0, 0, 0);
    double longest = 0;
    int32_t spine = w->loop[0];
    for (int32_t k = 0; k < count; ++k) {
        const po_vec from = point_of(w, twin_of(w, w->loop[k])),
                     along = po_sub(point_of(w, w->loop[k]), from);
        twice_area = po_add(twice_area, po_exact_cross(po_sub(from, start), along));
        spine = po_dot(along, along) > longest ? w->loop[k] : spine;
        longest = po_max(longest, po_dot(along, along));
    }
    return po_dot(twice_area, twice_area) <= w->tolerance * w->tolerance * longest ? spine : -1;
}

/* Gives each sliver to the face beyond its longest edge, and counts the faces at each vertex. Returns whether
 * there was a sliver: two that went to each other are still one. Loops of two edges need no help. */
static bool dissolve_slivers(welder *w)
{
    int32_t sliver_count = 0;
    memset(w->number, 0, (size_t)w->hull->used * sizeof *w->number);
    for (int32_t cursor = 0, count; (count = next_loop(w, &cursor)) >= 0;) {
        if (count < 3)
            continue;
        w->slivers[sliver_count] = spine_of_sliver(w, count);
        sliver_count += w->slivers[sliver_count] >= 0;
        for (int32_t k = 0; k < count; ++k)
            ++w->number[vertex_of(w, w->loop[k])];
    }
    for (int32_t i = 0; i < sliver_count; ++i)
        w->same_face[root(w->same_face, w->slivers[i])] = root(w->same_face, twin_of(w, w->slivers[i]));
    return sliver_count > 0;
}

/* A vertex in fewer than three faces lies on an edge, and is left out. */
static size_t write_vertices(welder *w)
{
    size_t count = 0;
    for (int32_t i = 0; i < w->hull->used; ++i) {
        w->number[i] = w->number[i] >= 3 ? (int32_t)count : -1;
        if (w->number[i] < 0)
            continue;
        const po_vec point = po_point_in_world(&w->traced->pair, &w->traced->world, po_point_at(w->hull, i));
        memcpy(&w->vertices[3 * count++], &point, sizeof point);
    }
    return count;
}

static size_t write_faces(welder *w)
{
    const int swapped = w->traced->world.sign < 0;
    size_t face_count = 0;
    uint32_t first = 0;
    for (int32_t cursor = 0, count; (count = next_loop(w, &cursor)) >= 0;) {
        uint32_t end = first;
        for (int32_t k = 0; k < count; ++k)
            if (w->number[vertex_of(w, w->loop[k])] >= 0)
                w->corners[end++] = (uint32_t)w->number[vertex_of(w, w->loop[k])];
        if (end - first < 3)
            continue;
        const face_labels labels = w->labels[root(w->same_face, cursor)];
        const int32_t body = labels.of[PO_FROM_A] == PO_NO_FACE;
        const po_vec normal =
            po_turn(&w->traced->world.turn, plane_of(w, po_plane_name(labels.of[body], body)).v);
        w->faces[face_count++] = (po_overlap_face){
            {normal.x, normal.y, normal.z}, first, end - first, labels.of[swapped], labels.of[!swapped]};
        first = end;
    }
    return face_count;
}

void po_weld(po_polytope *polytope, const po_traced *traced, void *room, po_overlap *overlap)
{
    welder w = welder_in(room, polytope, traced);
    memset(w.passed, 0, 4 * (size_t)polytope->used * sizeof(bool));
    join_vertices(&w);
    join_faces(&w);
    while (dissolve_slivers(&w))
        continue;
    const size_t vertex_count = write_vertices(&w), face_count = write_faces(&w);
    if (face_count < 4)
        return;
    overlap->vertex_count = vertex_count;
    overlap->face_count = face_count;
    overlap->vertices = w.vertices;
    overlap->faces = w.faces;
    overlap->corners = w.corners;
}
