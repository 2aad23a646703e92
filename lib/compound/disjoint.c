/* The parts are put in a cut order, and each has those before it subtracted. Any order gives the union: a
 * point stays with the first part that holds it. What a part has outside another takes one convex piece for
 * each of the other's faces that bounds their overlap, so the order is chosen to make those faces few. */
#include "disjoint.h"

#include "polyoverlap/contact.h"
#include "polyoverlap/overlap.h"
#include "polyoverlap/planes.h"
#include "shape/pack.h"

enum { ORDERING_SWEEPS = 6, MAX_TRIED_PLACES = 64 };

/* An overlap counts as rounding only if it is shallower than this part of either part's inner radius. */
#define SHALLOW 0x1p-6

static const po_pose IDENTITY = PO_POSE_IDENTITY;

/* Two parts that overlap. It is listed for each of them. */
typedef struct overlap_edge {
    int32_t part, other;
    int32_t cost; /* The pieces made if `part` is cut, less those made if `other` is. */
} overlap_edge;

typedef struct cutter {
    po_shape **parts;
    size_t part_count;
    double rounding;
    PO_LIST(overlap_edge, size_t) edges; /* Sorted by part. */
    size_t *edge_starts;                 /* [part_count + 1]. */
    double *ranks;                       /* Higher ones come first in the cut order. */
    po_overlap overlap;
} cutter;

static double tolerance_of(const po_shape *a, const po_shape *b)
{
    return PO_TOLERANCE * po_max(po_radius_of(a), po_radius_of(b));
}

/* Not 0 only for an overlap that the accuracy resolves. A face that separates settles most neighbours. */
static po_status find_depth(const po_shape *a, const po_shape *b, double *depth)
{
    const double flush = PO_FLUSH_TOLERANCE * po_max(po_radius_of(a), po_radius_of(b));
    *depth = 0;
    for (int32_t face = 0; face < a->planes.count; ++face)
        if (po_bottom_over(b, po_plane_of(a, face)) >= -flush)
            return PO_OK;
    po_contact contact;
    const po_status status = po_collide(a, &IDENTITY, b, &IDENTITY, NULL, &contact);
    *depth = contact.depth > flush ? contact.depth : 0;
    return status;
}

/* What is known of a face of the hole, in the order of preference for the next cut. */
enum { DONE, UNLABELLED, BOUNDS_OVERLAP };

/* The next face of the hole to cut `rest` along, or -1 once it lies under them all. Of equal preference, that
 * is the one farthest behind the centroid: the first piece is then large, and little is left to cut. */
static int32_t next_face(const po_shape *rest, const po_shape *hole, unsigned char *faces)
{
    int32_t best = -1;
    double best_height = 0;
    for (int32_t face = 0; face < hole->planes.count; ++face) {
        const po_rows plane = po_plane_of(hole, face);
        if (faces[face] == DONE || po_top_over(rest, plane) <= tolerance_of(rest, hole)) {
            faces[face] = DONE;
            continue;
        }
        const double height = po_height(plane, po_centroid_of(rest));
        if (best < 0 || faces[face] > faces[best] || (faces[face] == faces[best] && height > best_height)) {
            best = face;
            best_height = height;
        }
    }
    return best;
}

/* Appends convex pieces that fill what `shape` has outside `hole`, and destroys the shape. The labels of
 * their overlap only order the cuts: nothing is dropped until it lies under every plane of the hole. */
static po_status subtract(cutter *c, po_shape *shape, const po_shape *hole, po_pieces *pieces)
{
    unsigned char *faces = malloc((size_t)hole->planes.count);
    po_status status = faces ? po_intersect(shape, &IDENTITY, hole, &IDENTITY, &c->overlap) : PO_ERROR_MEMORY;
    if (status == PO_OK) {
        memset(faces, UNLABELLED, (size_t)hole->planes.count);
        for (size_t i = 0; i < c->overlap.face_count; ++i)
            if (c->overlap.faces[i].face_a == PO_NO_FACE)
                faces[c->overlap.faces[i].face_b] = BOUNDS_OVERLAP;
    }
    for (int32_t face; status == PO_OK && shape && (face = next_face(shape, hole, faces)) >= 0;) {
        const po_rows p = po_plane_of(hole, face);
        po_shape *inside, *outside;
        status = po_shape_cut(shape, (const double[]){p.v.x, p.v.y, p.v.z, p.w}, &inside, &outside);
        po_shape_destroy(shape);
        shape = inside;
        faces[face] = DONE;
        if (outside &&
            po_inner_radius(outside) <= 2 * tolerance_of(outside, hole)) /* Thinner than the accuracy. */
            po_shape_destroy(outside);
        else if (status == PO_OK)
            status = po_pieces_add(pieces, outside);
    }
    po_shape_destroy(shape);
    free(faces);
    return status;
}

/* Subtracts the other part only if that just pushes a face back. */
static po_status trim(cutter *c, int32_t part, int32_t other)
{
    po_pieces rest = {0};
    po_shape *copy;
    po_status status = po_shape_copy(c->parts[part], &copy);
    if (status == PO_OK)
        status = subtract(c, copy, c->parts[other], &rest);
    if (status == PO_OK && rest.count == 1 && rest.items[0]->planes.count <= c->parts[part]->planes.count) {
        po_shape_destroy(c->parts[part]);
        c->parts[part] = po_pieces_take(&rest, 0);
    }
    po_pieces_release(&rest);
    return status;
}

/* Lists a real overlap. One by rounding is trimmed away if a single face bounds it, and else is left. */
static po_status examine(cutter *c, int32_t first, int32_t second)
{
    const po_shape *a = c->parts[first], *b = c->parts[second];
    double depth;
    po_status status = find_depth(a, b, &depth);
    if (status == PO_OK && depth > 0)
        status = po_intersect(a, &IDENTITY, b, &IDENTITY, &c->overlap);
    if (status != PO_OK || depth == 0)
        return status;
    int32_t of_a = 0, of_b = 0;
    for (size_t i = 0; i < c->overlap.face_count; ++i) {
        of_a += c->overlap.faces[i].face_b == PO_NO_FACE;
        of_b += c->overlap.faces[i].face_a == PO_NO_FACE;
    }
    if (depth <= po_min(c->rounding, SHALLOW * po_min(po_inner_radius(a), po_inner_radius(b))))
        return of_a == 1 ? trim(c, second, first) : of_b == 1 ? trim(c, first, second) : PO_OK;
    if (!PO_RESERVE(c->edges, c->edges.count + 2))
        return PO_ERROR_MEMORY;
    c->edges.items[c->edges.count++] = (overlap_edge){first, second, of_b - of_a};
    c->edges.items[c->edges.count++] = (overlap_edge){second, first, of_a - of_b};
    return PO_OK;
}

static int by_parts(const void *left, const void *right)
{
    const overlap_edge *a = left, *b = right;
    return a->part != b->part ? a->part - b->part : a->other - b->other;
}

static po_status list_overlaps(cutter *c, const po_keys *near)
{
    po_status status = PO_OK;
    for (size_t k = 0; k < near->count && status == PO_OK; ++k)
        status = examine(c, po_key_at(near->items[k], 0), po_key_at(near->items[k], 1));
    if (c->edges.count > 0)
        qsort(c->edges.items, c->edges.count, sizeof *c->edges.items, by_parts);
    for (size_t i = 0; i < c->edges.count; ++i)
        ++c->edge_starts[c->edges.items[i].part + 1];
    for (size_t part = 0; part < c->part_count; ++part)
        c->edge_starts[part + 1] += c->edge_starts[part];
    return status;
}

/* Whether the edge's part, if it had this rank, would be the one that is cut. */
static bool is_cut(const cutter *c, const overlap_edge *edge, double rank)
{
    return rank != c->ranks[edge->other] ? rank < c->ranks[edge->other] : edge->part > edge->other;
}

static int64_t cost_at(const cutter *c, size_t part, double rank)
{
    int64_t cost = 0;
    for (size_t i = c->edge_starts[part]; i < c->edge_starts[part + 1]; ++i)
        cost += is_cut(c, &c->edges.items[i], rank) ? c->edges.items[i].cost : 0;
    return cost;
}

/* A step of local search: moves a part to the cheapest rank just above or below a part that it overlaps. */
static void improve_rank(cutter *c, size_t part, double step)
{
    const size_t first = c->edge_starts[part], count = c->edge_starts[part + 1] - first;
    int64_t least = cost_at(c, part, c->ranks[part]);
    for (size_t i = 0; i < 2 * count && i < MAX_TRIED_PLACES; ++i) {
        const double rank = c->ranks[c->edges.items[first + i / 2].other] + (i % 2 ? step : -step);
        const int64_t cost = cost_at(c, part, rank);
        if (cost < least) {
            least = cost;
            c->ranks[part] = rank;
        }
    }
}

static po_status add_remains(cutter *c, size_t part, po_pieces *pieces)
{
    const size_t first = pieces->count;
    po_shape *whole = c->parts[part];
    po_status status = PO_OK;
    if (c->edge_starts[part] < c->edge_starts[part + 1])
        status = po_shape_copy(c->parts[part], &whole);
    else
        c->parts[part] = NULL; /* No other part needs it. */
    if (status == PO_OK)
        status = po_pieces_add(pieces, whole);
    for (size_t k = c->edge_starts[part]; k < c->edge_starts[part + 1]; ++k) {
        if (!is_cut(c, &c->edges.items[k], c->ranks[part]))
            continue;
        const po_shape *hole = c->parts[c->edges.items[k].other];
        for (size_t i = pieces->count; i-- > first && status == PO_OK;) {
            double depth;
            status = find_depth(pieces->items[i], hole, &depth);
            if (depth > 0)
                status = subtract(c, po_pieces_take(pieces, i), hole, pieces);
        }
    }
    return status;
}

po_status po_make_disjoint(po_pieces *parts, po_keys *near, double rounding, po_pieces *pieces, size_t *ends)
{
    cutter c = {.parts = parts->items,
                .part_count = parts->count,
                .rounding = rounding,
                .edge_starts = calloc(parts->count + 1, sizeof(size_t)),
                .ranks = calloc(parts->count, sizeof(double))};
    po_status status = c.edge_starts && c.ranks ? list_overlaps(&c, near) : PO_ERROR_MEMORY;
    for (int sweep = 0; sweep < ORDERING_SWEEPS && status == PO_OK; ++sweep)
        for (size_t part = 0; part < c.part_count; ++part)
            improve_rank(&c, part, ldexp(1, -3 * sweep));
    for (size_t part = 0; part < c.part_count && status == PO_OK; ++part) {
        status = add_remains(&c, part, pieces);
        ends[part] = pieces->count;
    }
    if (c.edges.count > 0)
        po_keys_release(near);
    po_overlap_release(&c.overlap);
    po_array_free(c.edges.items);
    free(c.edge_starts);
    free(c.ranks);
    return status;
}
