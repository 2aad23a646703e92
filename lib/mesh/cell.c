#include "cell.h"

#include "core/shape/layout.h"
#include "polyoverlap/planes.h"

/* The cosine of the angle within which two faces are parallel, for the sake of lying in one plane. */
#define PARALLEL 0.999

void po_cell_release(po_cell *cell)
{
    po_shape_destroy(cell->region);
    po_array_free(cell->points.items);
    po_array_free(cell->fragments.items);
    po_array_free(cell->edges.items);
    *cell = (po_cell){0};
}

static bool add_point(po_cell *cell, po_vec point)
{
    po_vec *added = po_list_add(&cell->points, sizeof *added);
    if (added)
        *added = point;
    return added != NULL;
}

/* Of the points from `first` on. */
static bool add_fragment(po_cell *cell, po_rows plane, size_t first)
{
    po_fragment *added = po_list_add(&cell->fragments, sizeof *added);
    if (added)
        *added = (po_fragment){plane, first, (int32_t)(cell->points.count - first)};
    return added != NULL;
}

static bool add_edge(po_cell *cell, const po_reflex_edge *edge)
{
    po_reflex_edge *added = po_list_add(&cell->edges, sizeof *added);
    if (added)
        *added = *edge;
    return added != NULL;
}

static po_vec outward_normal(const po_solid *solid, int32_t triangle)
{
    return po_scale(solid->outward, po_normalize(po_triangle_normal(solid->topology, triangle)));
}

/* An edge is as deep as the lower of its wings rises over the other's plane. */
static bool add_if_reflex(const po_solid *solid, int32_t half_edge, double tolerance, po_cell *cell)
{
    const po_topology *t = solid->topology;
    const int32_t twin = t->twins[half_edge];
    if (twin < half_edge || po_is_sliver(t, twin / 3))
        return true;
    const po_reflex_edge edge = {{po_corner_of(t, half_edge), po_corner_of(t, twin)},
                                 {outward_normal(solid, half_edge / 3), outward_normal(solid, twin / 3)},
                                 {t->vertices[po_apex_of(t, half_edge)], t->vertices[po_apex_of(t, twin)]}};
    const double depth = fmin(po_dot(edge.normals[0], po_sub(edge.wings[1], edge.ends[0])),
                              po_dot(edge.normals[1], po_sub(edge.wings[0], edge.ends[0])));
    return depth <= tolerance || add_edge(cell, &edge);
}

po_status po_root_cell(const po_solid *solid, const po_precision *precision, po_cell *cell)
{
    const po_topology *t = solid->topology;
    *cell = (po_cell){.skin = precision->rounding};
    for (int32_t i = 0; i < solid->triangle_count; ++i) {
        const int32_t triangle = solid->triangles[i];
        if (po_is_sliver(t, triangle))
            continue;
        for (int32_t h = 3 * triangle; h < 3 * triangle + 3; ++h)
            if (!add_point(cell, po_corner_of(t, h)) || !add_if_reflex(solid, h, precision->tolerance, cell))
                return PO_ERROR_MEMORY;
        const po_vec normal = outward_normal(solid, triangle);
        if (!add_fragment(cell, (po_rows){normal, po_dot(normal, po_corner_of(t, 3 * triangle))},
                          cell->points.count - 3))
            return PO_ERROR_MEMORY;
    }
    const po_aabb box = po_aabb_grown(solid->box, t->size / 16);
    double corners[8][3];
    for (int i = 0; i < 8; ++i)
        po_put_vec(corners[i], po_vec_of(i & 1 ? box.high.x : box.low.x, i & 2 ? box.high.y : box.low.y,
                                         i & 4 ? box.high.z : box.low.z));
    return po_shape_from_points(corners[0], 8, NULL, &cell->region);
}

/* Where a segment crosses the plane. Starting from the lower end gives its two fragments the same bits. */
static po_vec crossing(po_vec a, double height_a, po_vec b, double height_b)
{
    return height_a < 0 ? po_lerp(a, b, height_a / (height_a - height_b))
                        : po_lerp(b, a, height_b / (height_b - height_a));
}

/* Adds to a half the part of a fragment that is on its side of the plane: -1 below, or 1 above (Sutherland
 * and Hodgman). Corners within rounding of the plane belong to both sides. */
static bool add_clipped(po_cell *half, const po_vec *points, const po_fragment *fragment, po_rows plane,
                        int side, double rounding)
{
    const size_t first = half->points.count;
    po_vec from = points[fragment->count - 1];
    double start = po_height(plane, from);
    for (int32_t i = 0; i < fragment->count; ++i) {
        const double end = po_height(plane, points[i]);
        const bool crosses = (start < -rounding && end > rounding) || (start > rounding && end < -rounding);
        if ((crosses && !add_point(half, crossing(from, start, points[i], end))) ||
            (side * end >= -rounding && !add_point(half, points[i])))
            return false;
        from = points[i];
        start = end;
    }
    return add_fragment(half, fragment->plane, first);
}

int po_side_of_edge(const po_reflex_edge *edge, po_rows plane, double noise)
{
    const po_interval ends = po_heights_over(plane, edge->ends, 2);
    if (ends.low < -noise)
        return ends.high > noise ? PO_EDGE_CROSSES : -1;
    if (ends.high > noise)
        return 1;
    const po_interval wings = po_heights_over(plane, edge->wings, 2);
    return (wings.low > noise) - (wings.high < -noise);
}

static bool split_edge(const po_reflex_edge *edge, po_rows plane, double noise, po_cell halves[2])
{
    const int side = po_side_of_edge(edge, plane, noise);
    if (side != PO_EDGE_CROSSES)
        return side == 0 || add_edge(&halves[side > 0], edge);
    const double heights[2] = {po_height(plane, edge->ends[0]), po_height(plane, edge->ends[1])};
    for (int kept = 0; kept < 2; ++kept) {
        po_reflex_edge part = *edge;
        part.ends[1 - kept] = crossing(edge->ends[0], heights[0], edge->ends[1], heights[1]);
        if (!add_edge(&halves[heights[kept] > 0], &part))
            return false;
    }
    return true;
}

/* A file's rounding scatters the triangles of a flat face about its plane, and a cut along one of them would
 * shave slivers off the others. So the plane is raised over them all. Those that look the other way have
 * their slivers below it: returns how deep they reach. */
static double clear_noisy_faces(const po_cell *cell, const po_precision *precision, po_rows *plane)
{
    const po_fragment *fragments = cell->fragments.items;
    double raised = 0, lowest = INFINITY;
    for (const po_fragment *f = fragments; f < fragments + cell->fragments.count; ++f) {
        const double cosine = po_dot(f->plane.v, plane->v);
        if (fabs(cosine) < PARALLEL)
            continue;
        const po_interval heights = po_heights_over(*plane, po_fragment_points(cell, f), f->count);
        if (heights.low < -precision->noise || heights.high > precision->noise)
            continue;
        if (cosine < 0)
            lowest = fmin(lowest, heights.low);
        else if (heights.high > precision->rounding)
            raised = fmax(raised, heights.high);
    }
    plane->w += raised;
    return raised - lowest > precision->rounding ? raised - lowest : 0;
}

po_status po_split_cell(const po_cell *cell, po_cut cut, const po_precision *precision, po_cell halves[2])
{
    const double rounding = precision->rounding;
    const double skin = rounding + (cut.may_rise ? clear_noisy_faces(cell, precision, &cut.plane) : 0);
    halves[0] = (po_cell){.skin = fmax(cell->skin, skin), .level = cell->level + 1};
    halves[1] = (po_cell){.skin = cell->skin, .level = cell->level + 1};
    const po_fragment *fragments = cell->fragments.items;
    for (const po_fragment *f = fragments; f < fragments + cell->fragments.count; ++f) {
        const po_vec *points = po_fragment_points(cell, f);
        const po_interval heights = po_heights_over(cut.plane, points, f->count);
        if (f == cut.fragment)
            continue;
        if ((heights.low < -skin && !add_clipped(&halves[0], points, f, cut.plane, -1, rounding)) ||
            (heights.high > rounding && !add_clipped(&halves[1], points, f, cut.plane, 1, rounding)))
            return PO_ERROR_MEMORY;
    }
    const po_reflex_edge *edges = cell->edges.items;
    for (size_t i = 0; i < cell->edges.count; ++i)
        if (&edges[i] != cut.edge && !split_edge(&edges[i], cut.plane, 2 * precision->noise, halves))
            return PO_ERROR_MEMORY;
    const double plane[4] = {cut.plane.v.x, cut.plane.v.y, cut.plane.v.z, cut.plane.w};
    return po_shape_cut(cell->region, plane, &halves[0].region, &halves[1].region);
}

/* Adds a corner of the region if the solid has it. It often lies on the surface, so it is judged by a point
 * on the way to the region's centroid, just clear of the skin. From a sharp corner that is a long way, and
 * the surface may pass between the two with no fragment left there. Then that point stands in for the corner.
 */
static bool add_corner(po_cell *cell, const po_solid *solid, po_vec corner)
{
    const double margin = 2 * cell->skin, part = fmin(margin / po_inner_radius(cell->region), 1);
    const po_vec inner = po_lerp(corner, po_centroid_of(cell->region), part);
    if (!po_solid_contains(solid, inner))
        return true;
    const bool has_corner = po_solid_contains(solid, corner) || po_solid_touches(solid, corner, margin);
    return add_point(cell, has_corner ? corner : inner);
}

/* The extreme points of the solid's part are corners of fragments, or of the region. */
po_status po_cell_hull(po_cell *cell, const po_solid *solid, po_shape **hull)
{
    *hull = NULL;
    const size_t fragment_points = cell->points.count;
    const po_shape *region = cell->region;
    for (int32_t i = 0; i < region->vertices.count; ++i) {
        const po_vec corner = po_scale(region->unit, po_rows_of(po_vertices_of(region)[i]).v);
        if (!add_corner(cell, solid, corner))
            return PO_ERROR_MEMORY;
    }
    const po_status status = po_shape_from_points(cell->points.items, cell->points.count, NULL, hull);
    cell->points.count = fragment_points;
    return status == PO_ERROR_FLAT || status == PO_ERROR_TOO_FEW_POINTS ? PO_OK : status;
}
