#include "weld.h"

#include "core/math/vector.h"
#include "forest.h"
#include "labels.h"
#include "rehull.h"

/* Half-edge 4 v + i stands for the edge that arrives at vertex v in the face of its corner i. */
typedef struct face_labels {
    int32_t of[2]; /* The face of the core's A and of its B. */
} face_labels;

typedef struct welder {
    const po_polytope *hull;
    const po_overlap_frame *traced;
    double tolerance;
    po_room room;
    /* Union-find forests over vertices and over half-edges. Once joined, each entry is its root. */
    int32_t *same_vertex, *same_face;
    int32_t *number;    /* By vertex: how many faces meet there, and later its index. */
    int32_t *last_face; /* By vertex. */
    int32_t *loop;
    face_labels *labels; /* By the root of a face. */
    bool *passed;        /* By half-edge. */
    uint32_t corner_count;
} welder;

size_t po_weld_size(int32_t capacity)
{
    return po_room_size(capacity) +
           (size_t)capacity * (10 * sizeof(int32_t) + 4 * sizeof(face_labels) + 4 * sizeof(bool));
}

static welder welder_in(void *room, const po_polytope *hull, const po_overlap_frame *traced)
{
    const size_t n = (size_t)hull->used;
    welder w = {
        .hull = hull, .traced = traced, .tolerance = po_weld_tolerance(traced), .room = po_room_in(room, n)};
    w.same_vertex = (int32_t *)((char *)room + po_room_size((int32_t)n));
    w.same_face = w.same_vertex + n;
    w.number = w.same_face + 4 * n;
    w.last_face = w.number + n;
    w.loop = w.last_face + n;
    w.labels = (face_labels *)(w.loop + 3 * n);
    w.passed = (bool *)(w.labels + 4 * n);
    return w;
}

static int32_t twin_of(const welder *w, int32_t edge)
{
    return w->hull->facets[po_edge_facet(edge)].twin[po_edge_corner(edge)];
}

static bool exists(const welder *w, int32_t edge)
{
    return po_edge_corner(edge) < 3 && po_is_alive(w->hull, po_edge_facet(edge));
}

static int32_t vertex_of(const welder *w, int32_t edge)
{
    return w->same_vertex[po_edge_facet(edge)];
}

static po_vec point_of(const welder *w, int32_t edge)
{
    return po_point_at(w->hull, vertex_of(w, edge));
}

static bool is_border(const welder *w, int32_t edge)
{
    return w->same_face[edge] != w->same_face[twin_of(w, edge)];
}

/* A point can stand for a vertex if it is on the vertex's planes. At a needle's tip that reaches well beyond
 * the tolerance, as does the rounding in the vertex itself. */
static bool stands_for(const welder *w, po_vec point, int32_t vertex)
{
    const double distance = po_norm_inf(po_sub(point, po_point_at(w->hull, vertex)));
    if (distance <= w->tolerance || distance > 0x1p20 * w->tolerance)
        return distance <= w->tolerance;
    for (int k = 0; k < 3; ++k)
        if (fabs(po_height(po_plane_in_frame(&w->traced->pair, w->hull->facets[vertex].corner[k]), point)) >
            po_max(po_tolerance(&w->traced->pair.frame), w->tolerance / 16))
            return false;
    return true;
}

static void join_vertices(welder *w)
{
    for (int32_t i = 0; i < w->hull->used; ++i)
        w->same_vertex[i] = i;
    for (int32_t i = 0; i < w->hull->used; ++i) {
        for (int k = 0; k < 3 && po_is_alive(w->hull, i); ++k) {
            const int32_t own = po_root(w->same_vertex, i),
                          other = po_root(w->same_vertex, po_edge_facet(w->hull->facets[i].twin[k]));
            if (stands_for(w, po_point_at(w->hull, other), own))
                w->same_vertex[own] = other;
        }
    }
    for (int32_t i = 0; i < w->hull->used; ++i)
        w->same_vertex[i] = po_root(w->same_vertex, i);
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
    const int32_t name = w->hull->facets[po_edge_facet(first)].corner[po_edge_corner(first)];
    const int32_t body = po_plane_body(name);
    w->labels[first].of[body] = po_plane_face(name);
    w->labels[first].of[!body] = w->hull->flush
                                     ? po_flush_face(&w->traced->pair, !body, po_scale(1.0 / count, sum),
                                                     po_plane_in_frame(&w->traced->pair, name).v)
                                     : PO_NO_FACE;
}

/* Neighbours with the same labels are one face. Only a flush hull has such. */
static void join_faces(welder *w)
{
    const int32_t edges = 4 * (int32_t)w->hull->used;
    for (int32_t edge = 0; edge < edges; ++edge)
        w->same_face[edge] = -1;
    for (int32_t edge = 0; edge < edges; ++edge)
        if (exists(w, edge) && w->same_face[edge] < 0)
            label_face(w, edge);
    if (!w->hull->flush)
        return;
    for (int32_t edge = 0; edge < edges; ++edge) {
        if (!exists(w, edge))
            continue;
        const int32_t own = po_root(w->same_face, edge), other = po_root(w->same_face, twin_of(w, edge));
        if (memcmp(&w->labels[own], &w->labels[other], sizeof(face_labels)) == 0)
            w->same_face[own] = other;
    }
    for (int32_t edge = 0; edge < edges; ++edge)
        if (exists(w, edge))
            w->same_face[edge] = po_root(w->same_face, edge);
}

/* Puts the next face's border in w->loop, without its collapsed edges, and returns its length; -1 after the
 * last face. *cursor starts at 0, and is left on one of the face's half-edges. */
static int32_t next_loop(welder *w, int32_t *cursor)
{
    const int32_t edges = 4 * (int32_t)w->hull->used;
    while (*cursor < edges && (!exists(w, *cursor) || w->passed[*cursor] || !is_border(w, *cursor)))
        ++*cursor;
    if (*cursor == edges)
        return -1;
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

/* Whether the loop lies in the plane, has a width, and passes no vertex twice. */
static bool is_sound(welder *w, int32_t count, po_rows plane)
{
    const po_vec start = point_of(w, w->loop[0]);
    double twice_area = 0, longest = 0;
    for (int32_t k = 0; k < count; ++k) {
        const po_vec from = point_of(w, twin_of(w, w->loop[k])),
                     along = po_sub(point_of(w, w->loop[k]), from);
        int32_t *last_face = &w->last_face[vertex_of(w, w->loop[k])];
        if (*last_face == w->loop[0] || po_norm_inf(along) <= w->tolerance ||
            !po_lies_in(w->traced, plane, from))
            return false;
        *last_face = w->loop[0];
        twice_area += po_dot(plane.v, po_exact_cross(po_sub(from, start), along));
        longest = po_max(longest, po_norm_inf(along));
    }
    return twice_area > 2 * w->tolerance * longest;
}

/* Writes the faces, with the hull's vertices as their corners, and counts those at each vertex. Loops of two
 * edges just vanish. False if a face is not sound. */
static bool write_faces(welder *w, po_overlap *overlap)
{
    memset(w->number, 0, (size_t)w->hull->used * sizeof *w->number);
    memset(w->last_face, 0xff, (size_t)w->hull->used * sizeof *w->last_face);
    for (int32_t cursor = 0, count; (count = next_loop(w, &cursor)) >= 0;) {
        if (count < 3)
            continue;
        const face_labels labels = w->labels[w->same_face[cursor]];
        const po_rows plane = po_labelled_plane(&w->traced->pair, labels.of);
        if (!is_sound(w, count, plane))
            return false;
        const po_vec normal = po_multiply(&w->traced->world.rotation, plane.v);
        w->room.faces[overlap->face_count++] =
            po_face_of(w->traced, normal, w->corner_count, (uint32_t)count, labels.of);
        for (int32_t k = 0; k < count; ++k) {
            const int32_t vertex = vertex_of(w, w->loop[k]);
            w->room.corners[w->corner_count++] = (uint32_t)vertex;
            ++w->number[vertex];
        }
    }
    return true;
}

/* Enters the newest vertex in a hash table in the hull's buckets; false if it is there already. */
static bool is_new(const welder *w, int32_t index)
{
    const double *vertex = &w->room.vertices[3 * index];
    const po_index mask = ((po_index)2 << PO_HIGHEST_BIT((uint64_t)(2 * w->hull->used - 1))) - 1;
    uint64_t bits[3];
    memcpy(bits, vertex, sizeof bits);
    if (index == 0)
        PO_FILL_WITH_MINUS_ONE(w->hull->buckets, (size_t)mask + 1);
    const uint64_t mixed = bits[0] + 3 * bits[1] + 5 * bits[2];
    po_index bucket = po_scattered_bucket((int32_t)(mixed ^ mixed >> 32), mask);
    for (; w->hull->buckets[bucket] >= 0; bucket = (bucket + 1) & mask)
        if (memcmp(&w->room.vertices[3 * w->hull->buckets[bucket]], vertex, sizeof bits) == 0)
            return false;
    w->hull->buckets[bucket] = index;
    return true;
}

/* False if a vertex is repeated, or is in only one or two faces and so lies on an edge. */
static bool write_vertices(welder *w, po_overlap *overlap)
{
    for (int32_t i = 0; i < w->hull->used; ++i) {
        if (w->number[i] == 0)
            continue;
        if (w->number[i] < 3)
            return false;
        const po_vec point = po_point_in_world(&w->traced->pair, &w->traced->world, po_point_at(w->hull, i));
        w->number[i] = (int32_t)overlap->vertex_count;
        po_put_vec(&w->room.vertices[3 * overlap->vertex_count++], point);
        if (!is_new(w, w->number[i]))
            return false;
    }
    return true;
}

/* Gives the corners the vertices' new indices. False unless the faces close a sphere, by Euler's formula. */
static bool renumber_corners(const welder *w, const po_overlap *overlap)
{
    for (uint32_t i = 0; i < w->corner_count; ++i)
        w->room.corners[i] = (uint32_t)w->number[w->room.corners[i]];
    return overlap->face_count >= 4 && overlap->vertex_count + overlap->face_count == 2 + w->corner_count / 2;
}

po_status po_weld(const po_polytope *polytope, const po_overlap_frame *traced, void *room,
                  po_overlap *overlap)
{
    welder w = welder_in(room, polytope, traced);
    overlap->vertices = w.room.vertices;
    overlap->faces = w.room.faces;
    overlap->corners = w.room.corners;
    memset(w.passed, 0, 4 * (size_t)polytope->used * sizeof(bool));
    join_vertices(&w);
    join_faces(&w);
    if (write_faces(&w, overlap) && write_vertices(&w, overlap) && renumber_corners(&w, overlap))
        return PO_OK;
    overlap->vertex_count = overlap->face_count = 0;
    return po_rehull(polytope, traced, w.room, overlap);
}
