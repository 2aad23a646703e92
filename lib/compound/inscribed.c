/* The radius is the distance to the union's surface, which is what the seams leave of the pieces' faces. A
 * face that comes nearer than the best so far has its seams subtracted, one at a time, into convex fragments.
 */
#include "inscribed.h"

#include "array.h"
#include "polygon.h"

typedef struct search {
    const po_compound *compound;
    po_vec centre;
    double radius; /* The least distance so far. */
    double tolerance, gap;
    int32_t piece, face;
    po_vec normal;
    PO_LIST(po_polygon, size_t) fragments; /* Of this face, still to be examined. Each owns its vertices. */
    po_polygon fragment, work;
    const po_seam *cover; /* A seam over part of `fragment`. */
} search;

/* Whether free space lies over this point of the face. No point of a crack up to the gap is more than half of
 * that from a piece. */
static bool is_exposed(const search *s, po_vec point)
{
    return !po_compound_holds(s->compound, po_add_scaled(point, 0.6 * s->gap, s->normal), 0.5 * s->gap);
}

static bool misses_fragment(void *context, const po_seam *seam)
{
    search *s = context;
    if (seam->face != s->face)
        return true;
    po_copy_polygon(&s->work, &s->fragment);
    po_clip_to_prism(&s->work, s->compound->pieces[seam->neighbour], seam->neighbour_face, NULL);
    s->cover = po_is_wider_than(&s->work, s->normal, s->tolerance) ? seam : NULL;
    return !s->cover;
}

static po_status push(search *s, const po_polygon *polygon)
{
    if (!PO_RESERVE(s->fragments, s->fragments.count + 1))
        return PO_ERROR_MEMORY;
    po_polygon copy = {malloc((size_t)polygon->count * sizeof(po_vec)), 0, polygon->count};
    if (!copy.vertices)
        return PO_ERROR_MEMORY;
    po_copy_polygon(&copy, polygon);
    s->fragments.items[s->fragments.count++] = copy;
    return PO_OK;
}

/* Pushes what the fragment has outside each edge of the covering face in turn. */
static po_status subtract_cover(search *s)
{
    const po_shape *neighbour = s->compound->pieces[s->cover->neighbour];
    const int32_t face = s->cover->neighbour_face, *starts = po_face_starts_of(neighbour);
    po_status status = PO_OK;
    for (int32_t i = starts[face]; i < starts[face + 1] && status == PO_OK; ++i) {
        const po_rows plane = po_edge_plane(neighbour, face, i);
        po_copy_polygon(&s->work, &s->fragment);
        po_clip_polygon(&s->work, po_opposite(plane));
        po_clip_polygon(&s->fragment, plane);
        if (po_is_wider_than(&s->work, s->normal, s->tolerance))
            status = push(s, &s->work);
    }
    return status;
}

/* For a fragment that no seam covers. A narrow one may run from the surface into a crack. A wide one is tried
 * at several points, as another piece's edge may touch it at any one. */
static bool is_on_surface(const search *s, po_vec nearest)
{
    const po_vec middle = po_mean_of_vertices(&s->fragment);
    bool exposed = is_exposed(s, middle);
    if (!po_is_wider_than(&s->fragment, s->normal, 4 * s->gap))
        return exposed && is_exposed(s, nearest);
    for (int32_t i = 0; i < s->fragment.count && !exposed; ++i)
        exposed = is_exposed(s, po_lerp(middle, s->fragment.vertices[i], 0.5));
    return exposed;
}

static po_status examine_fragment(search *s)
{
    const po_vec nearest = po_nearest_point(&s->fragment, s->normal, s->centre);
    const double distance = po_length(po_sub(nearest, s->centre));
    if (distance >= s->radius)
        return PO_OK;
    po_aabb box = po_aabb_empty();
    for (int32_t i = 0; i < s->fragment.count; ++i)
        box = po_aabb_union(box, (po_aabb){s->fragment.vertices[i], s->fragment.vertices[i]});
    s->cover = NULL;
    po_visit_seams(s->compound, s->piece, &box, misses_fragment, s);
    if (s->cover)
        return subtract_cover(s);
    if (is_on_surface(s, nearest))
        s->radius = distance;
    return PO_OK;
}

static po_status examine_face(search *s)
{
    const po_shape *piece = s->compound->pieces[s->piece];
    s->normal = po_plane_of(piece, s->face).v;
    po_load_face(&s->fragment, piece, s->face);
    po_status status = examine_fragment(s);
    while (s->fragments.count > 0) {
        const po_polygon next = s->fragments.items[--s->fragments.count];
        po_copy_polygon(&s->fragment, &next);
        free(next.vertices);
        if (status == PO_OK)
            status = examine_fragment(s);
    }
    return status;
}

/* A fragment has an edge for each of its face's, and at most one for each edge of a face that covers it. */
static int32_t max_fragment_edges(const po_compound *c)
{
    int64_t most = c->max_edges;
    for (int32_t piece = 0; piece < c->piece_count; ++piece) {
        int64_t edges = c->max_edges;
        for (int32_t i = c->seam_starts[piece]; i < c->seam_starts[piece + 1]; ++i)
            edges += po_edge_count_of(c->pieces[c->seams[i].neighbour], c->seams[i].neighbour_face);
        most = edges > most ? edges : most;
    }
    return most < INT32_MAX ? (int32_t)most : INT32_MAX;
}

po_status po_inscribed_radius(const po_compound *compound, po_vec centre, double *radius)
{
    const double tolerance = PO_FLUSH_TOLERANCE * po_compound_radius(compound);
    const double gap = compound->seam_gap + tolerance;
    *radius = 0;
    if (!po_compound_holds(compound, centre, gap / 2))
        return PO_OK;
    const po_aabb *box = &compound->bvh.nodes[0].box;
    const po_vec room = po_min_vec(po_sub(centre, box->low), po_sub(box->high, centre));
    const int32_t capacity = max_fragment_edges(compound);
    po_vec *vertices = calloc(2 * (size_t)capacity, sizeof *vertices);
    if (!vertices)
        return PO_ERROR_MEMORY;
    search s = {compound,
                centre,
                po_min(po_min(room.x, room.y), room.z),
                tolerance,
                gap,
                .fragment = {vertices, 0, capacity},
                .work = {vertices + capacity, 0, capacity}};
    po_status status = PO_OK;
    for (s.piece = 0; s.piece < compound->piece_count; ++s.piece)
        for (s.face = 0; s.face < compound->pieces[s.piece]->planes.count && status == PO_OK; ++s.face)
            status = examine_face(&s);
    po_array_free(s.fragments.items);
    free(vertices);
    if (s.radius > gap || po_compound_holds(compound, centre, 0))
        *radius = s.radius;
    return status;
}
