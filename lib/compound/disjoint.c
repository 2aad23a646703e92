/* Of two parts that overlap, the one of lower rank yields. What it has outside the other takes one convex
 * piece for each of the other's faces that bounds their overlap, so the ranks are chosen to make those faces
 * few. */
#include "disjoint.h"

#include "body.h"
#include "polyoverlap/planes.h"
#include "shape/pack.h"
#include "shape/rotation.h"

enum { RANKING_SWEEPS = 6 };

/* An overlap, as one of its parts lists it. */
typedef struct rival {
    int32_t part;
    int32_t cost; /* The pieces made if the owner yields, less those made if this part does. */
} rival;

typedef struct contest {
    const po_pieces *parts;
    size_t *first_rivals; /* [parts + 1]. */
    rival *rivals;
    double *ranks;
    po_overlap overlap;
} contest;

po_status po_intersect_in_frame(const po_shape *a, const po_shape *b, po_overlap *overlap)
{
    return po_intersect(a, &PO_IDENTITY_POSE, b, &PO_IDENTITY_POSE, overlap);
}

/* Of the faces still to cut along, takes the one farthest behind the centroid. The first piece is then large,
 * and what remains for later parts to cut is small. */
static po_rows take_best_plane(const po_shape *rest, const po_shape *hole, int32_t *faces, int32_t count)
{
    const po_vec centroid = po_centroid_of(rest);
    int32_t best = 0;
    for (int32_t i = 1; i < count; ++i)
        if (po_height(po_plane_of(hole, faces[i]), centroid) >
            po_height(po_plane_of(hole, faces[best]), centroid))
            best = i;
    const po_rows plane = po_plane_of(hole, faces[best]);
    faces[best] = faces[count - 1];
    return plane;
}

po_status po_subtract(po_shape *shape, const po_shape *hole, const po_overlap *overlap, po_pieces *pieces)
{
    int32_t *faces = malloc(overlap->face_count * sizeof *faces), count = 0;
    po_status status = faces ? PO_OK : PO_ERROR_MEMORY;
    for (size_t i = 0; faces && i < overlap->face_count; ++i)
        if (overlap->faces[i].face_a == PO_NO_FACE)
            faces[count++] = overlap->faces[i].face_b;
    for (; count > 0 && shape && status == PO_OK; --count) {
        const po_rows plane = take_best_plane(shape, hole, faces, count);
        po_shape *inside, *outside;
        status = po_shape_cut(shape, (const double[]){plane.v.x, plane.v.y, plane.v.z, plane.w}, &inside,
                              &outside);
        po_shape_destroy(shape);
        shape = inside;
        if (status == PO_OK)
            status = po_pieces_add(pieces, outside);
    }
    po_shape_destroy(shape);
    free(faces);
    return status;
}

/* The keys are sorted, and have each pair both ways. */
static po_status list_rivals(contest *c, const po_keys *near)
{
    size_t count = 0, k = 0;
    for (size_t part = 0; part < c->parts->count; ++part) {
        for (; k < near->count && (size_t)po_key_piece(near->keys[k], 0) == part; ++k) {
            const size_t other = (size_t)po_key_piece(near->keys[k], 1);
            if (other == part)
                continue;
            const po_status status =
                po_intersect_in_frame(c->parts->items[part], c->parts->items[other], &c->overlap);
            if (status != PO_OK)
                return status;
            rival found = {(int32_t)other, 0};
            for (size_t i = 0; i < c->overlap.face_count; ++i)
                found.cost +=
                    (c->overlap.faces[i].face_a == PO_NO_FACE) - (c->overlap.faces[i].face_b == PO_NO_FACE);
            if (c->overlap.face_count > 0)
                c->rivals[count++] = found;
        }
        c->first_rivals[part + 1] = count;
    }
    return PO_OK;
}

/* Any total order is right: each point stays with the highest part that holds it. */
static bool yields(const contest *c, size_t part, double rank, size_t other)
{
    return rank != c->ranks[other] ? rank < c->ranks[other] : part > other;
}

static int64_t cost_at(const contest *c, size_t part, double rank)
{
    int64_t cost = 0;
    for (size_t i = c->first_rivals[part]; i < c->first_rivals[part + 1]; ++i)
        cost += yields(c, part, rank, (size_t)c->rivals[i].part) ? c->rivals[i].cost : 0;
    return cost;
}

/* Moves a part to the cheapest rank just above or below one of its rivals. */
static void sift(contest *c, size_t part, double step)
{
    enum { MOST_TRIED = 64 };
    const size_t first = c->first_rivals[part], count = c->first_rivals[part + 1] - first;
    int64_t least = cost_at(c, part, c->ranks[part]);
    for (size_t i = 0; i < 2 * count && i < MOST_TRIED; ++i) {
        const double rank = c->ranks[c->rivals[first + i / 2].part] + (i % 2 ? step : -step);
        const int64_t cost = cost_at(c, part, rank);
        if (cost < least) {
            least = cost;
            c->ranks[part] = rank;
        }
    }
}

static po_status subtract_from_all(contest *c, const po_shape *hole, po_pieces *pieces, size_t first)
{
    po_status status = PO_OK;
    for (size_t i = pieces->count; i-- > first && status == PO_OK;) {
        status = po_intersect_in_frame(pieces->items[i], hole, &c->overlap);
        if (c->overlap.face_count > 0)
            status = po_subtract(po_pieces_take(pieces, i), hole, &c->overlap, pieces);
    }
    return status;
}

static po_status add_remains(contest *c, size_t part, po_pieces *pieces)
{
    const size_t first = pieces->count;
    po_shape *whole;
    po_status status = po_shape_copy(c->parts->items[part], &whole);
    if (status == PO_OK)
        status = po_pieces_add(pieces, whole);
    for (size_t i = c->first_rivals[part]; i < c->first_rivals[part + 1] && status == PO_OK; ++i)
        if (yields(c, part, c->ranks[part], (size_t)c->rivals[i].part))
            status = subtract_from_all(c, c->parts->items[c->rivals[i].part], pieces, first);
    return status;
}

static po_status settle(contest *c, const po_keys *near, po_pieces *pieces)
{
    po_status status = list_rivals(c, near);
    if (status != PO_OK)
        return status;
    for (int sweep = 0; sweep < RANKING_SWEEPS; ++sweep)
        for (size_t part = 0; part < c->parts->count; ++part)
            sift(c, part, ldexp(1, -3 * sweep));
    for (size_t part = 0; part < c->parts->count && status == PO_OK; ++part)
        status = add_remains(c, part, pieces);
    return status;
}

po_status po_make_disjoint(const po_pieces *parts, po_pieces *pieces)
{
    po_keys near = {0};
    po_node *tree = po_tree_build(parts->items, (int32_t)parts->count);
    po_status status = tree ? po_tree_neighbours(tree, tree, 0, &near) : PO_ERROR_MEMORY;
    contest c = {.parts = parts,
                 .first_rivals = calloc(parts->count + 1, sizeof(size_t)),
                 .rivals = calloc(near.count + 1, sizeof(rival)),
                 .ranks = calloc(parts->count + 1, sizeof(double))};
    if (status == PO_OK)
        status = c.first_rivals && c.rivals && c.ranks ? settle(&c, &near, pieces) : PO_ERROR_MEMORY;
    po_overlap_release(&c.overlap);
    free(c.first_rivals);
    free(c.rivals);
    free(c.ranks);
    free(near.keys);
    free(tree);
    return status;
}
