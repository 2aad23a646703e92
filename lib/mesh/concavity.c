/* The proof that a hull H fits is a convex core K that lies in the solid, and has all of H within the
 * tolerance.
 *
 * 1. For each fragment, one face of H is pushed in until it has passed it, or else H is cut by the fragment's
 *    own plane. What is left is K. No surface passes through it.
 * 2. So K lies in the solid if its centroid does.
 * 3. The distance from K is convex, so over H it is greatest at a vertex. That is the Hausdorff distance.
 *
 * Any choice in step 1 gives a valid proof. A good one keeps K large, and so saves cuts. */
#include "concavity.h"

#include "core/overlap/duality.h"
#include "polyoverlap/planes.h"
#include "shape/hausdorff.h"

/* A face lies over a fragment if the cosine between their normals is above this. Others serve only fragments
 * that are much nearer to them, as beside a cut. Otherwise the flat side of a thin plate would pass its whole
 * rim, and leave no core. */
#define FACING 0.1
#define AVERTED_PENALTY 4

enum { OWN_PLANE = -1, FEW_FACES = 32 };

/* A plane that keeps a fragment out of the core: a face of the hull, pushed in by `depth`. */
typedef struct cover {
    int32_t face;
    double depth, cost;
} cover;

typedef struct patch {
    const po_vec *points;
    int32_t count;
    po_vec normal;
} patch;

static po_rows plane_of(const po_shape *hull, int32_t face)
{
    const po_rows plane = po_rows_of(po_planes_of(hull)[face]);
    return (po_rows){plane.v, plane.w * hull->unit};
}

static inline void try_face(const po_gauge *gauge, const patch *p, int32_t face, cover *best)
{
    const po_rows plane = plane_of(gauge->hull, face);
    if (-po_height(plane, p->points[0]) >= best->cost)
        return;
    const double depth = -po_heights_over(plane, p->points, p->count).low;
    const bool faces_it = po_dot(plane.v, p->normal) > FACING;
    const double cost = faces_it ? depth : AVERTED_PENALTY * depth;
    if (cost < best->cost && (faces_it || depth < po_inner_radius(gauge->hull) / 2))
        *best = (cover){face, depth, cost};
}

/* From the face that hides the patch from the centroid, on to better neighbours. */
static cover descend(const po_gauge *gauge, const patch *p)
{
    const po_shape *hull = gauge->hull;
    po_vec middle = po_negate(po_centroid_of(hull));
    for (int32_t i = 0; i < p->count; ++i)
        middle = po_add_scaled(middle, 1.0 / p->count, p->points[i]);
    cover best = {OWN_PLANE, INFINITY, INFINITY};
    try_face(gauge, p, po_exit_face(hull, po_lane_of(po_scale(1 / hull->unit, middle), 0)), &best);
    for (int32_t face = OWN_PLANE; face != best.face && best.depth > gauge->precision->noise;) {
        face = best.face;
        for (int32_t h = po_face_starts_of(hull)[face]; h < po_face_starts_of(hull)[face + 1]; ++h)
            try_face(gauge, p, po_half_edges_of(hull)[h].neighbour, &best);
    }
    return best;
}

static cover find_cover(const po_gauge *gauge, const patch *p)
{
    const po_shape *hull = gauge->hull;
    cover best = {OWN_PLANE, INFINITY, INFINITY};
    if (hull->planes.count > FEW_FACES)
        best = descend(gauge, p);
    if (best.cost <= gauge->precision->tolerance / 2)
        return best;
    for (int32_t face = 0; face < hull->planes.count; ++face)
        try_face(gauge, p, face, &best);
    const double depth =
        hull->unit * po_support_value(hull, po_lane_of(p->normal, 0)) - po_dot(p->normal, p->points[0]);
    return depth < best.cost ? (cover){OWN_PLANE, depth, depth} : best;
}

double po_depth_in_hull(const po_gauge *gauge, const po_vec *points, int32_t count, po_vec normal)
{
    return find_cover(gauge, &(patch){points, count, normal}).depth;
}

/* Steps 2 and 3. */
static po_status judge_core(const po_gauge *gauge, const po_rows *planes, size_t count, const po_solid *solid,
                            po_verdict *verdict)
{
    _Static_assert(sizeof(po_rows) == sizeof(double[4]), "a plane is laid out as the public API takes it");
    po_shape *core;
    const po_status status = po_shape_from_half_spaces((const double *)planes, count, NULL, &core);
    if (status != PO_OK) /* Mostly, nothing is left. */
        return status == PO_ERROR_MEMORY ? status : PO_OK;
    if (po_solid_contains(solid, po_centroid_of(core)) &&
        po_hausdorff_distance(gauge->hull, core) <= gauge->precision->tolerance)
        *verdict = PO_HULL_FITS;
    po_shape_destroy(core);
    return PO_OK;
}

/* Step 1, into `planes`, which start as the hull's. It stops at a fragment that is too deep, and visits them
 * in strides, so as to meet one early. Returns the greatest depth. */
static double push_faces(const po_gauge *gauge, const po_cell *cell, po_rows *planes, size_t *count,
                         const po_fragment **deepest)
{
    enum { STRIDE = 61 };
    double greatest = -INFINITY;
    for (size_t start = 0; start < STRIDE; ++start) {
        for (size_t i = start; i < cell->fragments.count && greatest <= gauge->precision->tolerance;
             i += STRIDE) {
            const po_fragment *f = (const po_fragment *)cell->fragments.items + i;
            const cover found =
                find_cover(gauge, &(patch){po_fragment_points(cell, f), f->count, f->plane.v});
            *deepest = found.depth > greatest ? f : *deepest;
            greatest = po_max_double(greatest, found.depth);
            if (found.depth <= gauge->precision->rounding)
                continue;
            if (found.face == OWN_PLANE)
                planes[(*count)++] = f->plane;
            else
                planes[found.face].w =
                    po_min_double(planes[found.face].w, plane_of(gauge->hull, found.face).w - found.depth);
        }
    }
    return greatest;
}

po_status po_judge_hull(const po_gauge *gauge, const po_cell *cell, const po_solid *solid,
                        po_verdict *verdict, const po_fragment **deepest)
{
    const po_shape *hull = gauge->hull;
    const double tolerance = gauge->precision->tolerance;
    size_t count = (size_t)hull->planes.count;
    po_rows *planes = malloc((count + cell->fragments.count) * sizeof *planes);
    if (!planes)
        return PO_ERROR_MEMORY;
    for (int32_t face = 0; face < hull->planes.count; ++face)
        planes[face] = plane_of(hull, face);
    const double depth = push_faces(gauge, cell, planes, &count, deepest);
    double low[3], high[3];
    po_shape_bounds(hull, low, high);
    const double diagonal = po_length(po_sub(po_vec_at(high), po_vec_at(low)));
    /* Shrunk about its centroid by this part, the hull is a core without further ado. */
    const double shrinking = depth / po_inner_radius(hull);
    po_status status = PO_OK;
    *verdict = PO_HULL_MISFITS;
    if (depth <= gauge->precision->rounding)
        *verdict = po_solid_contains(solid, po_centroid_of(hull)) ? PO_HULL_FITS : PO_HULL_IS_VOID;
    else if (diagonal <= tolerance || /* All of it is near any fragment. */
             (shrinking * diagonal <= tolerance && po_solid_contains(solid, po_centroid_of(hull))))
        *verdict = PO_HULL_FITS;
    else if (depth <= tolerance)
        status = judge_core(gauge, planes, count, solid, verdict);
    free(planes);
    return status;
}
