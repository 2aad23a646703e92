/* Making a compound. */
#include "disjoint.h"
#include "polygon.h"
#include "shape/double_description.h"
#include "shape/pack.h"
#include "sized.h"
#include "wall.h"

/* As a part of a typical part's diagonal. It covers coordinates that were saved with six digits. */
#define DEFAULT_GAP 1e-4

/* Likewise, the deepest overlap that is put down to rounding. It is less, as a gap that is closed changes no
 * volume, but an overlap that is left does. It covers single precision, and six decimals of a part's size. */
#define MAX_ROUNDING 2e-6

/* The shape's image under x -> transform(x - origin). */
static po_status copy_transformed(const po_shape *shape, po_vec origin, const po_similarity *transform,
                                  po_shape **copy)
{
    po_arena arena = {0};
    po_description image = po_description_in(&arena, shape->vertices.count, shape->planes.count, 1);
    for (int32_t i = 0; i < shape->vertices.count && !arena.failed; ++i) {
        const po_vec vertex = po_similarity_apply(transform, po_sub(po_vertex_of(shape, i), origin));
        po_description_add_vertex(&image, po_lane_of(vertex, 0));
    }
    for (int32_t i = 0; i < shape->planes.count && !arena.failed; ++i) {
        const po_rows own = po_plane_of(shape, i);
        const po_rows plane = po_plane_into(transform, (po_rows){own.v, -po_height(own, origin)});
        po_description_add_plane(&image, po_lane_of(plane.v, 0), plane.w);
    }
    const po_status status = arena.failed ? PO_ERROR_MEMORY : po_description_build(&image, copy);
    po_arena_release(&arena);
    return status == PO_ERROR_TOO_FEW_POINTS ? PO_ERROR_FLAT : status;
}

static po_status add_part(po_part part, bool alone, po_pieces *placed)
{
    if (!part.shape)
        return PO_ERROR_NULL;
    if (po_is_half_space(part.shape) && (part.pose || !alone))
        return PO_ERROR_HALF_SPACE;
    if (po_is_sphere(part.shape) && (part.pose || !alone))
        return PO_ERROR_SPHERE;
    po_shape *copy = NULL;
    po_status status = part.pose ? po_body_status(part.shape, part.pose) : po_shape_copy(part.shape, &copy);
    if (status == PO_OK && part.pose) {
        const po_similarity pose = {{po_pose_matrix(part.pose), po_vec_at(part.pose->position)},
                                    part.pose->scale};
        status = copy_transformed(part.shape, po_vec_of(0, 0, 0), &pose, &copy);
    }
    return status == PO_OK ? po_pieces_add(placed, copy) : status;
}

/* The geometric mean of the boxes' half diagonals, which one huge or tiny shape hardly moves. */
static double typical_size(const po_pieces *shapes)
{
    double logarithms = 0;
    for (size_t i = 0; i < shapes->count; ++i)
        logarithms += log(po_half_diagonal(po_aabb_of(shapes->items[i])));
    return exp(logarithms / (double)shapes->count);
}

static po_status build_bvh(po_compound *compound)
{
    po_aabb *boxes = malloc((size_t)compound->piece_count * sizeof *boxes);
    for (int32_t i = 0; boxes && i < compound->piece_count; ++i)
        boxes[i] = po_aabb_of(compound->pieces[i]);
    const po_status status =
        boxes ? po_bvh_build(&compound->bvh, boxes, (size_t)compound->piece_count) : PO_ERROR_MEMORY;
    free(boxes);
    return status;
}

/* Takes the pieces over, and works out all that follows from them. The parts are left 0. `near` is as for
 * po_find_seams(). */
static po_status adopt_pieces(po_compound *compound, po_pieces *pieces, po_keys *near)
{
    const po_pieces own = *pieces;
    *pieces = (po_pieces){0};
    compound->pieces = own.items;
    compound->piece_count = (int32_t)own.count;
    if (own.count == 0) /* Every part was as thin as rounding, and was cut away. */
        return PO_ERROR_FLAT;
    compound->farthest = own.items[0];
    for (size_t i = 0; i < own.count; ++i) {
        if (po_radius_of(own.items[i]) > po_compound_radius(compound))
            compound->farthest = own.items[i];
        compound->max_faces = po_max_int(compound->max_faces, own.items[i]->planes.count);
        for (int32_t face = 0; face < own.items[i]->planes.count; ++face)
            compound->max_edges = po_max_int(compound->max_edges, po_edge_count_of(own.items[i], face));
        compound->fingerprint = compound->fingerprint * PO_HASH_FACTOR + own.items[i]->fingerprint;
    }
    if (!(compound->parts = calloc(3 * own.count + 1, sizeof(int32_t))))
        return PO_ERROR_MEMORY;
    compound->components = compound->parts + own.count;
    compound->seam_starts = compound->components + own.count;
    if (po_is_half_space(compound->farthest))
        return PO_OK;
    compound->piece_size = typical_size(&own);
    const po_status status = build_bvh(compound);
    return status == PO_OK ? po_find_seams(compound, near) : status;
}

static po_status unite(po_compound *compound, po_pieces *parts, po_keys *near)
{
    const double diagonal = 2 * typical_size(parts), default_gap = DEFAULT_GAP * diagonal;
    compound->seam_gap = compound->seam_gap > 0 ? compound->seam_gap : default_gap;
    po_pieces pieces = {0};
    size_t *ends = malloc(parts->count * sizeof *ends);
    const double margin = po_min(compound->seam_gap, default_gap);
    po_status status = ends ? po_find_neighbours(parts->items, parts->count, margin, near) : PO_ERROR_MEMORY;
    if (status == PO_OK)
        status = po_make_disjoint(parts, near, po_min(margin, MAX_ROUNDING * diagonal), &pieces, ends);
    if (compound->seam_gap > margin)
        po_keys_release(near);
    if (status == PO_OK)
        status = adopt_pieces(compound, &pieces, near);
    for (size_t part = 0, piece = 0; status == PO_OK && part < parts->count; ++part)
        for (; piece < ends[part]; ++piece)
            compound->parts[piece] = (int32_t)part;
    po_pieces_release(&pieces);
    free(ends);
    return status;
}

static void release(po_compound *compound)
{
    if (compound->wall) {
        po_wall_release(compound->wall);
        free(compound->wall);
        po_shape_destroy((po_shape *)compound->farthest);
    }
    po_pieces_release(&(po_pieces){.items = compound->pieces, .count = (size_t)compound->piece_count});
    po_bvh_release(&compound->bvh);
    po_array_free(compound->seams);
    free(compound->parts);
    free(compound);
}

/* Hands the compound out, or releases it. */
static po_status conclude(po_status status, po_compound *made, po_compound **compound)
{
    if (status == PO_OK)
        *compound = made;
    else if (made)
        release(made);
    return status;
}

po_status po_compound_create(const po_part *parts, size_t count, const po_compound_options *options,
                             po_compound **compound)
{
    if (compound)
        *compound = NULL;
    if (!compound || (!parts && count > 0))
        return PO_ERROR_NULL;
    po_compound_options known;
    po_status status = po_read_sized(&known, sizeof known, options, sizeof known.struct_size);
    if (status != PO_OK)
        return status;
    if (count == 0 || !isfinite(known.seam_gap) || known.seam_gap < 0 || known.seam_gap > PO_MAX_RADIUS)
        return PO_ERROR_OPTION;
    if (count > PO_MAX_PIECES)
        return PO_ERROR_LIMIT;
    po_compound *made = calloc(1, sizeof *made);
    if (!made)
        return PO_ERROR_MEMORY;
    made->seam_gap = known.seam_gap;
    po_pieces placed = {0};
    po_keys near = {0};
    for (size_t i = 0; i < count && status == PO_OK; ++i)
        status = add_part(parts[i], count == 1, &placed);
    if (status == PO_OK)
        status = count > 1 ? unite(made, &placed, &near) : adopt_pieces(made, &placed, &near);
    po_keys_release(&near);
    po_pieces_release(&placed);
    return conclude(status, made, compound);
}

po_status po_compound_moved(const po_compound *compound, po_vec origin, po_quaternion rotation,
                            po_compound **copy)
{
    const po_similarity transform = {{po_rotation(rotation, 1), {0, 0, 0}}, 1};
    if (compound->wall)
        return po_wall_moved(compound->wall, origin, &transform.rigid.rotation, copy);
    po_compound *made = calloc(1, sizeof *made);
    int32_t *parts = malloc((size_t)compound->piece_count * sizeof *parts);
    po_status status = made && parts ? PO_OK : PO_ERROR_MEMORY;
    po_pieces pieces = {0};
    for (int32_t i = 0; i < compound->piece_count && status == PO_OK; ++i) {
        po_shape *piece = NULL;
        parts[pieces.count] = compound->parts[i];
        status = copy_transformed(compound->pieces[i], origin, &transform, &piece);
        if (status == PO_OK || status == PO_ERROR_FLAT) /* A sliver as thin as rounding may vanish. */
            status = po_pieces_add(&pieces, piece);
    }
    if (status == PO_OK) {
        /* Pieces that were flush far from the origin stay joined where the accuracy is finer. */
        made->seam_gap = compound->seam_gap + PO_FLUSH_TOLERANCE * po_compound_radius(compound);
        po_keys near = {0};
        status = adopt_pieces(made, &pieces, &near);
        po_keys_release(&near);
    }
    if (status == PO_OK)
        memcpy(made->parts, parts, (size_t)made->piece_count * sizeof *parts);
    po_pieces_release(&pieces);
    free(parts);
    return conclude(status, made, copy);
}

po_compound *po_compound_retain(const po_compound *compound)
{
    po_compound *owned = (po_compound *)compound;
    ++owned->other_owners;
    return owned;
}

void po_compound_destroy(po_compound *compound)
{
    if (compound && compound->other_owners-- == 0)
        release(compound);
}
