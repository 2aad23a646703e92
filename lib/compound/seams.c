/* Finding the seams of a compound, and looking them up. The cuts on a seam's two sides need not match. */
#include "array.h"
#include "forest.h"
#include "polygon.h"

typedef struct finder {
    po_compound *compound;
    PO_LIST(po_seam, size_t) seams; /* The compound owns the items. */
    po_polygon polygon;
} finder;

static po_status add_seam(finder *f, po_seam seam)
{
    po_compound *c = f->compound;
    if (f->seams.count > INT32_MAX - 2)
        return PO_ERROR_LIMIT;
    if (!PO_RESERVE(f->seams, f->seams.count + 2))
        return PO_ERROR_MEMORY;
    po_seam *seams = c->seams = f->seams.items;
    seams[f->seams.count++] = seam;
    seams[f->seams.count++] = (po_seam){seam.neighbour, seam.piece, seam.neighbour_face, seam.face, seam.gap};
    c->widest_gap = po_max(c->widest_gap, seam.gap);
    return PO_OK;
}

/* Two faces are a seam if they look at each other, cover each other in more than a line, and lie within the
 * gap on average there. Faces that open like a wedge from a common edge are not. Sets the seam's gap. */
static bool is_seam(finder *f, po_seam *seam, double tolerance)
{
    const po_shape *piece = f->compound->pieces[seam->piece],
                   *neighbour = f->compound->pieces[seam->neighbour];
    const po_vec normal = po_plane_of(piece, seam->face).v;
    const po_rows opposite = po_plane_of(neighbour, seam->neighbour_face);
    if (po_dot(normal, opposite.v) > -PO_ROUGHLY_PARALLEL)
        return false;
    po_load_face(&f->polygon, piece, seam->face);
    po_clip_to_prism(&f->polygon, neighbour, seam->neighbour_face, NULL);
    if (!po_is_wider_than(&f->polygon, normal, tolerance))
        return false;
    double sum = 0;
    for (int32_t i = 0; i < f->polygon.count; ++i) {
        const double distance = fabs(po_height(opposite, f->polygon.vertices[i]));
        seam->gap = po_max(seam->gap, distance);
        sum += distance;
    }
    if (sum > f->polygon.count * (f->compound->seam_gap + tolerance))
        return false;
    /* A face that is behind the other must be in its piece. The two sides of a thin plate are not. */
    const po_vec middle = po_mean_of_vertices(&f->polygon);
    const double height = po_height(opposite, middle);
    return height >= -tolerance || po_height_over(neighbour, middle) <= height / 2;
}

static po_status add_seams_between(finder *f, int32_t first, int32_t second)
{
    const po_shape *piece = f->compound->pieces[first], *neighbour = f->compound->pieces[second];
    const double tolerance = PO_FLUSH_TOLERANCE * po_max(po_radius_of(piece), po_radius_of(neighbour));
    const double margin = f->compound->seam_gap + tolerance;
    po_status status = PO_OK;
    for (int32_t face = 0; face < piece->planes.count; ++face) {
        const po_rows plane = po_plane_of(piece, face);
        if (po_top_over(neighbour, plane) < -margin || po_bottom_over(neighbour, plane) > margin)
            continue;
        po_load_face(&f->polygon, piece, face);
        po_clip_to_shape(&f->polygon, neighbour, margin, NULL);
        if (f->polygon.count == 0)
            continue;
        for (int32_t other = 0; other < neighbour->planes.count && status == PO_OK; ++other) {
            po_seam seam = {first, second, face, other, 0};
            if (is_seam(f, &seam, tolerance))
                status = add_seam(f, seam);
        }
    }
    return status;
}

static int by_pieces_and_faces(const void *left, const void *right)
{
    const po_seam *a = left, *b = right;
    return a->piece != b->piece           ? a->piece - b->piece
           : a->neighbour != b->neighbour ? a->neighbour - b->neighbour
           : a->face != b->face           ? a->face - b->face
                                          : a->neighbour_face - b->neighbour_face;
}

static void index_seams(po_compound *c, size_t count)
{
    if (count > 0)
        qsort(c->seams, count, sizeof(po_seam), by_pieces_and_faces);
    for (int32_t i = 0; i < c->piece_count; ++i)
        c->components[i] = i;
    for (size_t i = 0; i < count; ++i) {
        const int32_t own = po_root(c->components, c->seams[i].piece);
        c->components[po_root(c->components, c->seams[i].neighbour)] = own;
        ++c->seam_starts[c->seams[i].piece + 1];
    }
    for (int32_t i = 0; i < c->piece_count; ++i) {
        c->components[i] = po_root(c->components, i);
        c->seam_starts[i + 1] += c->seam_starts[i];
    }
}

po_status po_find_seams(po_compound *compound, po_keys *near)
{
    finder f = {.compound = compound};
    f.polygon.capacity = compound->max_edges + compound->max_faces;
    f.polygon.vertices = malloc((size_t)f.polygon.capacity * sizeof(po_vec));
    po_status status = f.polygon.vertices ? PO_OK : PO_ERROR_MEMORY;
    if (status == PO_OK && !near->items)
        status =
            po_find_neighbours(compound->pieces, (size_t)compound->piece_count, compound->seam_gap, near);
    for (size_t k = 0; k < near->count && status == PO_OK; ++k)
        status = add_seams_between(&f, po_key_at(near->items[k], 0), po_key_at(near->items[k], 1));
    if (status == PO_OK)
        index_seams(compound, f.seams.count);
    free(f.polygon.vertices);
    return status;
}

typedef struct look_up {
    const po_seam *first, *end; /* The piece's seams. */
    po_seam_visitor *visit;
    void *context;
} look_up;

static bool visit_seams_with(void *context, int32_t neighbour)
{
    const look_up *l = context;
    const po_seam *seam = l->first;
    for (const po_seam *high = l->end; seam < high;) {
        const po_seam *middle = seam + (high - seam) / 2;
        if (middle->neighbour < neighbour)
            seam = middle + 1;
        else
            high = middle;
    }
    for (; seam < l->end && seam->neighbour == neighbour; ++seam)
        if (!l->visit(l->context, seam))
            return false;
    return true;
}

void po_look_up_seams(const po_compound *compound, int32_t piece, const po_aabb *box, po_seam_visitor *visit,
                      void *context)
{
    const int32_t *starts = &compound->seam_starts[piece];
    const double margin = 2 * (compound->widest_gap + PO_FLUSH_TOLERANCE * po_compound_radius(compound));
    const po_aabb own = po_aabb_of(compound->pieces[piece]);
    const po_aabb common =
        po_aabb_grown((po_aabb){po_max_vec(own.low, box->low), po_min_vec(own.high, box->high)}, margin);
    look_up l = {compound->seams + starts[0], compound->seams + starts[1], visit, context};
    po_bvh_query_box(&compound->bvh, &common, visit_seams_with, &l);
}
