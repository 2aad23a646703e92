#include "oracle.h"

/* Vertices must be distinct in the world's coordinates, so they may be welded over this many of their steps.
 */
enum { WELDED_STEPS = 4 };

static int ascending(const void *a, const void *b)
{
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static uint32_t corner_of(const po_overlap *overlap, const po_overlap_face *face, uint32_t k)
{
    return overlap->corners[face->first_corner + k % face->corner_count];
}

/* Closed: each side is met once in each direction, and Euler's formula holds. */
static const char *judge_topology(const po_overlap *overlap)
{
    size_t count = 0;
    for (size_t f = 0; f < overlap->face_count; ++f) {
        if (overlap->faces[f].corner_count < 3)
            return "polyhedron: a face of fewer than three corners";
        count += overlap->faces[f].corner_count;
    }
    uint64_t *sides = resized(NULL, count, sizeof *sides), *next = sides;
    for (const po_overlap_face *face = overlap->faces; face < overlap->faces + overlap->face_count; ++face)
        for (uint32_t k = 0; k < face->corner_count; ++k)
            *next++ = (uint64_t)corner_of(overlap, face, k) << 32 | corner_of(overlap, face, k + 1);
    qsort(sides, count, sizeof *sides, ascending);
    const char *fault = NULL;
    for (size_t i = 0; i < count && !fault; ++i) {
        const uint64_t twin = sides[i] << 32 | sides[i] >> 32;
        if (sides[i] >> 32 >= overlap->vertex_count || twin == sides[i] ||
            (i > 0 && sides[i - 1] == sides[i]))
            fault = "polyhedron: a side is repeated, or has no two ends";
        else if (!bsearch(&twin, sides, count, sizeof *sides, ascending))
            fault = "polyhedron: not closed";
    }
    free(sides);
    if (!fault && overlap->vertex_count + overlap->face_count != 2 + count / 2)
        return "polyhedron: Euler's formula fails";
    return fault;
}

static vec vertex_of(const oracle *o, const po_overlap *overlap, size_t index)
{
    return oracle_point(o, &overlap->vertices[3 * index]);
}

static const char *judge_vertices(const oracle *o, const po_overlap *overlap, real rounding)
{
    for (size_t i = 0; i < overlap->vertex_count; ++i) {
        const double *v = &overlap->vertices[3 * i];
        if (!(fabsl(oracle_height(o, vertex_of(o, overlap, i))) <= o->slack + rounding))
            return "polyhedron: a vertex is off the overlap's surface";
        for (const double *w = overlap->vertices; w < v; w += 3)
            if (v[0] == w[0] && v[1] == w[1] && v[2] == w[2])
                return "polyhedron: a repeated vertex";
    }
    return NULL;
}

/* Adds the cone from the first vertex to the face. */
static const char *judge_face(const oracle *o, const po_overlap *overlap, const po_overlap_face *face,
                              real rounding, real *volume)
{
    const vec normal = vec_load(face->normal), hub = vertex_of(o, overlap, corner_of(overlap, face, 0));
    if (!(fabsl(norm(normal) - 1) < 1e-14) || (face->face_a == PO_NO_FACE && face->face_b == PO_NO_FACE))
        return "polyhedron: a face has no normal or no source";
    vec area = {0, 0, 0};
    for (uint32_t k = 1; k < face->corner_count; ++k) {
        const vec spoke = minus(vertex_of(o, overlap, corner_of(overlap, face, k)), hub);
        if (fabsl(dot(normal, spoke)) > 2 * (o->slack + rounding))
            return "polyhedron: a face is not flat";
        area = plus(area, cross(spoke, minus(vertex_of(o, overlap, corner_of(overlap, face, k + 1)), hub)));
    }
    *volume += dot(area, minus(hub, vertex_of(o, overlap, 0))) / 6;
    return rounding < 0.04 * ACCURACY && dot(area, normal) <= 0 ? "polyhedron: a face has no area" : NULL;
}

const char *oracle_judge_overlap(oracle *o, const po_overlap *overlap)
{
    if (overlap->vertex_count == 0) {
        const bool thick = o->ball.radius > o->slack + 2 * WELDED_STEPS * 0x1p-52 * norm(o->origin) / o->unit;
        return overlap->face_count > 0 || thick ? "polyhedron: empty, but the bodies overlap" : NULL;
    }
    real rounding = 0, volume = 0;
    for (size_t i = 0; i < overlap->vertex_count; ++i)
        rounding = larger(rounding, WELDED_STEPS * oracle_rounding(o, &overlap->vertices[3 * i]));
    const char *fault = judge_topology(overlap);
    fault = fault ? fault : judge_vertices(o, overlap, rounding);
    for (size_t f = 0; f < overlap->face_count && !fault; ++f)
        fault = judge_face(o, overlap, &overlap->faces[f], rounding, &volume);
    if (fault)
        return fault;
    const measure *m = oracle_measure(o, AS_GIVEN);
    const real error = rounding * (m->surface + rounding * m->edge_length) + 0x1p-60 * powl(m->diameter, 3);
    return oracle_admits_volume(o, volume, error) ? NULL : "polyhedron: volume";
}
