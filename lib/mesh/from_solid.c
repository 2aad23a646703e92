/* Cuts a closed mesh into convex pieces, by a binary space partition of each of its solids.
 *
 * A cell's piece is the hull of the solid's part in it. So the pieces cover the solid, lie in disjoint cells,
 * and meet in flat seams. A cell is cut until its hull is proved to be within the tolerance (concavity.c).
 * No cut is ever closed with a cap, so there is no topology for rounding to break: all that is asked of the
 * mesh is whether it winds round a point. */
#include "choose_cut.h"
#include "closure.h"
#include "core/shape/layout.h"
#include "sized.h"

/* The most of the tolerance that the noise may take. A raised plane is off by twice it. */
#define NOISE_OF_TOLERANCE 0.125

typedef struct partition {
    po_precision precision;
    double thinnest; /* A hull whose centroid is no deeper is flat, at least in the user's frame. */
    po_pose pose;    /* Of the pieces in that frame. */
    po_list cells;   /* po_cell: those that wait. */
    po_list parts;   /* po_part: owns the shapes. */
} partition;

/* Takes the cell over, also on failure. */
static po_status push_cell(partition *p, po_cell *cell)
{
    if (!cell->region) {
        po_cell_release(cell);
        return PO_OK;
    }
    po_cell *added = po_list_add(&p->cells, sizeof *added);
    if (!added) {
        po_cell_release(cell);
        return PO_ERROR_MEMORY;
    }
    *added = *cell;
    return PO_OK;
}

/* Takes the hull over if it succeeds. */
static po_status add_piece(partition *p, po_shape **hull)
{
    if (p->parts.count == PO_MAX_PIECES)
        return PO_ERROR_LIMIT;
    po_part *added = po_list_add(&p->parts, sizeof *added);
    if (!added)
        return PO_ERROR_MEMORY;
    const bool is_moved = po_norm_inf(po_vec_at(p->pose.position)) > 0;
    *added = (po_part){*hull, is_moved ? &p->pose : NULL};
    *hull = NULL;
    return PO_OK;
}

static po_status cut_cell(partition *p, const po_cell *cell, po_cut cut)
{
    po_cell halves[2];
    po_status status = po_split_cell(cell, cut, &p->precision, halves);
    for (int i = 0; i < 2; ++i) {
        if (status == PO_OK)
            status = push_cell(p, &halves[i]);
        else
            po_cell_release(&halves[i]);
    }
    return status;
}

static po_status settle_cell(partition *p, po_cell *cell, const po_solid *solid)
{
    po_shape *hull;
    po_status status = po_cell_hull(cell, solid, &hull);
    if (hull && po_inner_radius(hull) > p->thinnest) {
        const po_gauge gauge = {hull, &p->precision};
        po_verdict verdict = PO_HULL_IS_VOID;
        const po_fragment *deepest = NULL;
        status = po_judge_hull(&gauge, cell, solid, &verdict, &deepest);
        if (status == PO_OK && verdict == PO_HULL_FITS)
            status = add_piece(p, &hull);
        if (status == PO_OK && verdict == PO_HULL_MISFITS)
            status = cut_cell(p, cell, po_choose_cut(&gauge, cell, deepest));
    }
    po_shape_destroy(hull);
    return status;
}

static po_status partition_solid(partition *p, const po_solid *solid)
{
    po_cell cell;
    po_status status = po_root_cell(solid, &p->precision, &cell);
    for (;;) {
        if (status == PO_OK)
            status = settle_cell(p, &cell, solid);
        po_cell_release(&cell);
        if (p->cells.count == 0)
            return status;
        cell = ((po_cell *)p->cells.items)[--p->cells.count];
    }
}

static po_status build(const po_topology *topology, double tolerance, po_compound **compound)
{
    const double rounding = topology->rounding;
    const double noise =
        fmax(rounding, fmin(PO_NOISE_OF_SIZE * topology->size, NOISE_OF_TOLERANCE * tolerance));
    partition p = {.precision = {rounding, noise, fmax(tolerance, rounding)},
                   .thinnest = fmax(rounding, 2 * PO_TOLERANCE * po_length(topology->origin)),
                   .pose = PO_POSE_IDENTITY};
    po_put_vec(p.pose.position, topology->origin);
    po_arena arena = {0};
    po_bvh bvh = {0};
    po_solid *solids = NULL;
    int32_t count = 0;
    po_status status = po_build_triangle_bvh(po_triangles_of(topology), &bvh);
    if (status == PO_OK)
        status = po_find_solids(topology, &bvh, &arena, &solids, &count);
    for (int32_t i = 0; i < count && status == PO_OK; ++i)
        status = partition_solid(&p, &solids[i]);
    po_bvh_release(&bvh);
    po_arena_release(&arena);

    const po_part *parts = p.parts.items;
    if (status == PO_OK)
        status = p.parts.count ? po_compound_create(parts, p.parts.count, NULL, compound) : PO_ERROR_FLAT;
    for (size_t i = 0; i < p.parts.count; ++i)
        po_shape_destroy((po_shape *)parts[i].shape);
    po_array_free(p.parts.items);
    po_array_free(p.cells.items);
    return status;
}

po_status po_compound_from_solid(const po_mesh *mesh, double tolerance, const po_mesh_options *options,
                                 po_compound **compound)
{
    if (!compound)
        return PO_ERROR_NULL;
    *compound = NULL;
    po_mesh_options known;
    po_status status = po_read_sized(&known, sizeof known, options, sizeof known.struct_size);
    if (status != PO_OK)
        return status;
    if (!(tolerance >= 0 && isfinite(tolerance)))
        return PO_ERROR_OPTION;
    po_topology topology;
    status = po_topology_build(mesh, &topology);
    if (status == PO_OK)
        status = po_close_mesh(&topology);
    if (status == PO_OK)
        status = build(&topology, tolerance, compound);
    po_topology_release(&topology);
    return status;
}
