/* Stores an overlap in a cache as a surface, which surface.h validates. One pair at a time.
 *
 * A traced mesh has its feature ids. A hull has three planes at each vertex, so a body's vertex with more
 * faces appears in it several times. Here those become one. An overlap is left out if it is too large, if
 * it has no crossing, or if planes that meet only by rounding leave a vertex without an id. */
#ifndef PO_CORE_CACHE_SURFACE_STORE_H
#define PO_CORE_CACHE_SURFACE_STORE_H

#include "core/cache/draft.h"
#include "core/features/surface.h"

#if PO_LANES == 1

enum { PO_MAX_STORED_FACETS = 128 };

/* Whether one or two of the vertex's three planes are B's. */
PO_INLINE int32_t po_is_crossing(PO_SCRATCH const po_facet *facet)
{
    return (0x6 >> po_corners_from_b(facet)) & 1;
}

/* The half-edge of a face that borders on another, or -1. */
PO_INLINE int32_t po_half_edge_toward(po_shape_ref shape, int32_t face, int32_t other)
{
    PO_GLOBAL const int32_t *first = po_face_starts_of(shape) + face;
    int32_t found = -1;
    for (int32_t half_edge = first[0]; half_edge < first[1]; ++half_edge)
        found = po_half_edges_of(shape)[half_edge].neighbour == other ? half_edge : found;
    return found;
}

/* Either half-edge between two faces, or -1. */
PO_INLINE int32_t po_half_edge_between(po_shape_ref shape, int32_t face, int32_t other)
{
    PO_GLOBAL const int32_t *first = po_face_starts_of(shape);
    const bool shorter = first[face + 1] - first[face] <= first[other + 1] - first[other];
    return po_half_edge_toward(shape, shorter ? face : other, shorter ? other : face);
}

PO_INLINE bool po_face_has_vertex(po_shape_ref shape, int32_t face, int32_t vertex)
{
    PO_GLOBAL const int32_t *first = po_face_starts_of(shape) + face;
    bool found = false;
    for (int32_t half_edge = first[0]; half_edge < first[1]; ++half_edge)
        found |= po_half_edges_of(shape)[half_edge].from == vertex;
    return found;
}

/* The vertex where three faces meet, or -1. */
PO_INLINE int32_t po_vertex_of_faces(po_shape_ref shape, PO_SCRATCH const int32_t planes[3])
{
    PO_GLOBAL const int32_t *first = po_face_starts_of(shape);
    int32_t faces[3], shortest = 0;
    for (int k = 0; k < 3; ++k) {
        faces[k] = po_plane_face(planes[k]);
        if (first[faces[k] + 1] - first[faces[k]] < first[faces[shortest] + 1] - first[faces[shortest]])
            shortest = k;
    }
    for (int32_t half_edge = first[faces[shortest]]; half_edge < first[faces[shortest] + 1]; ++half_edge) {
        const int32_t vertex = po_half_edges_of(shape)[half_edge].from;
        if (po_face_has_vertex(shape, faces[po_next_corner(shortest)], vertex) &&
            po_face_has_vertex(shape, faces[po_previous_corner(shortest)], vertex))
            return vertex;
    }
    return -1;
}

/* The list that a hull's vertex belongs in. */
PO_INLINE int po_list_of(PO_SCRATCH const po_facet *facet)
{
    const int32_t from_b = po_corners_from_b(facet);
    return po_is_crossing(facet) ? PO_CROSSINGS_OF_A + (from_b == 2) : PO_VERTICES_OF_A + (from_b == 3);
}

/* Appends a feature id to the last list, and returns its index; -1 if it does not fit. */
PO_INLINE int32_t po_draft_id(po_draft *draft, int list, uint32_t id)
{
    if (draft->count == PO_CACHE_VERTICES)
        return -1;
    ++draft->lengths[list];
    draft->ids[draft->count] = id;
    return draft->count++;
}

/* As po_draft_id, and -1 too for a crossing that has no half-edge, or no id. */
PO_INLINE int32_t po_draft_crossing(po_draft *draft, po_shape_ref shape, int32_t body, int32_t half_edge,
                                    int32_t face)
{
    if (half_edge < 0 || half_edge >> PO_ID_OWN_BITS || face >= PO_MAX_CACHED_FACES)
        return -1;
    return po_draft_id(draft, PO_CROSSINGS_OF_A + body,
                       po_pack_feature_id(po_edge_id(shape, half_edge), face));
}

/* Of a crossing's planes, two are one body's and meet in the edge; the lone one is the face. A body's vertex
 * may have been drafted already. */
PO_INLINE int32_t po_draft_facet(po_draft *draft, const po_pairs *pair, int list,
                                 PO_SCRATCH const po_facet *facet)
{
    const int32_t body = list % 2;
    const po_shape_ref shape = body ? pair->b[0] : pair->a[0];
    if (list < PO_VERTICES_OF_A) {
        const int32_t lone =
            (po_plane_body(facet->corner[1]) != body) + 2 * (po_plane_body(facet->corner[2]) != body);
        const int32_t half_edge =
            po_half_edge_between(shape, po_plane_face(facet->corner[po_next_corner(lone)]),
                                 po_plane_face(facet->corner[po_previous_corner(lone)]));
        return po_draft_crossing(draft, shape, body, half_edge, po_plane_face(facet->corner[lone]));
    }
    const int32_t vertex = po_vertex_of_faces(shape, facet->corner);
    for (int32_t i = draft->count - draft->lengths[list]; i < draft->count; ++i)
        if (draft->ids[i] == (uint32_t)vertex)
            return i;
    return vertex < 0 || vertex >> PO_ID_OWN_BITS ? -1 : po_draft_id(draft, list, (uint32_t)vertex);
}

/* Leaves each facet's index among the ids in its tag. */
PO_INLINE bool po_draft_facets(po_draft *draft, const po_pairs *pair, const po_polytope *p)
{
    for (int list = 0; list < PO_VERTEX_LISTS; ++list) {
        for (po_index i = 0; i < po_vertex_count(p); ++i) {
            PO_SCRATCH po_facet *facet = &p->facets[p->queue[i]];
            if (po_list_of(facet) == list && (facet->tag = po_draft_facet(draft, pair, list, facet)) < 0)
                return false;
        }
    }
    return true;
}

/* The vertices must be listed. Leaves the cache as it is if the surface cannot be held. */
PO_STEP void po_store_hull(const po_pairs *pair, const po_polytope *p, PO_GLOBAL po_cache_data *cache)
{
    po_draft draft;
    po_begin_draft(&draft);
    if (po_vertex_count(p) > PO_MAX_STORED_FACETS || !po_draft_facets(&draft, pair, p))
        return;
    const po_index mask = po_begin_listing(p, pair);
    for (po_index i = 0; i < po_vertex_count(p); ++i) {
        po_listed_triangle list[3];
        const po_index count = po_list_triangles(p, mask, p->queue[i], list, 0);
        for (po_index k = 0; k < count && po_triangle_count(&draft) <= PO_CACHE_TRIANGLES; ++k) {
            const int32_t a = p->facets[list[k].corner[0]].tag, b = p->facets[list[k].corner[1]].tag,
                          c = p->facets[list[k].corner[2]].tag;
            if (b != c) /* Else it has collapsed, as its vertices became one. */
                po_draft_triangle(&draft, po_plane_body(list[k].plane), a, b, c);
        }
    }
    if (po_write_draft(&draft, cache))
        cache->checksum = po_checksum(cache, pair->a[0], pair->b[0]);
}

/* As po_store_hull. The mesh must have no more than PO_CACHE_VERTICES. */
PO_STEP void po_store_trace(const po_pairs *pair, const po_trace *mesh, PO_GLOBAL po_cache_data *cache)
{
    po_draft draft;
    int32_t next[PO_VERTEX_LISTS], places[PO_CACHE_VERTICES];
    po_begin_draft(&draft);
    for (int32_t i = 0; i < mesh->vertex_count; ++i)
        ++draft.lengths[mesh->features[i].body + (mesh->features[i].loop < 0 ? PO_VERTICES_OF_A : 0)];
    po_list_starts(&draft, next);
    for (int32_t i = 0; i < mesh->vertex_count; ++i) {
        const po_feature_id id = mesh->features[i];
        const po_shape_ref shape = id.body ? pair->b[0] : pair->a[0];
        places[i] = next[id.body + (id.loop < 0 ? PO_VERTICES_OF_A : 0)]++;
        draft.ids[places[i]] = id.loop < 0 ? (uint32_t)po_half_edges_of(shape)[id.half_edge].from
                                           : po_pack_feature_id(po_edge_id(shape, id.half_edge), id.face);
    }
    for (int32_t i = 0; i < mesh->triangle_count; ++i) {
        const po_listed_triangle triangle = mesh->triangles[i];
        po_draft_triangle(&draft, po_plane_body(triangle.plane), places[triangle.corner[0]],
                          places[triangle.corner[1]], places[triangle.corner[2]]);
    }
    if (po_write_draft(&draft, cache))
        cache->checksum = po_checksum(cache, pair->a[0], pair->b[0]);
}

PO_STATIC_ASSERT(a_traced_crossing_has_an_id, PO_MAX_TRACED_HALF_EDGES <= 1 << PO_ID_OWN_BITS &&
                                                  PO_MAX_TRACED_HALF_EDGES / 3 <= PO_MAX_CACHED_FACES);

#endif
#endif
