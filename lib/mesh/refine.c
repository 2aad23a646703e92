/* A triangle's back is flat, so an obstacle behind one corner of a large triangle would thin the layer all
 * over it. Such triangles are split by longest-edge bisection, which keeps their shapes from degrading. The
 * front stays where it is, and keeps its faces. */
#include "obstacles.h"

/* In thicknesses: no edge this short is split. */
#define SHORTEST_EDGE 2

/* By this part a flat back may be deeper or shallower than halfway to the obstacles. */
#define SLACK 0.25

/* In thicknesses: how far within its corners a triangle is probed, to keep off the rims that it shares. */
#define INSET 0.0625

/* Triangles that turn by less than 30 degrees have much the same behind them. */
#define CREASE_COSINE 0.866

enum {
    MAX_SPOKES = 16,          /* That are looked at, each way round a vertex. */
    SPARE_TRIANGLES = 1 << 17 /* A sheet may get this many more, and as many again as it has. */
};

typedef struct refiner {
    const po_shell_pairs *pairs; /* Whose sheet stays as it is until the end. */
    double thickness;
    po_sheet fine;
    int32_t capacity;
    bool *is_settled; /* By triangle. */
} refiner;

/* How deep the layer may be at a point. */
static double depth_at(const refiner *r, int32_t shell, po_vec point, po_vec normal)
{
    int32_t other;
    const po_vec end = po_add_scaled(point, -2 * r->thickness, normal);
    return r->thickness * po_min(1, po_first_obstacle(r->pairs, shell, point, end, &other));
}

static po_rows plane_of(const refiner *r, const po_wall_mesh *mesh, int32_t triangle)
{
    return r->pairs->sheet->faces[mesh->labels[triangle]].plane;
}

/* A point just within the corner that a half-edge leaves. */
static po_vec within_corner(const refiner *r, const po_wall_mesh *mesh, int32_t half_edge)
{
    const po_vec median = po_add_scaled(po_edge_vector(mesh, half_edge), 0.5,
                                        po_edge_vector(mesh, po_next_half_edge(half_edge)));
    return po_add_scaled(po_tail_point(mesh, half_edge),
                         INSET * r->thickness / (po_length(median) + r->thickness), median);
}

/* The least depth that the triangles beyond a crease allow at that corner. They share its back, so a floor
 * is as thin at its edge as the side that stands on it. Where two of them look opposite ways, as at the foot
 * of two ribs that are out of line, no point is behind them all. */
static double depth_beyond_crease(const refiner *r, const po_sheet *sheet, int32_t first)
{
    const po_wall_mesh *mesh = &sheet->mesh;
    po_vec normals[1 + 2 * MAX_SPOKES];
    normals[0] = plane_of(r, mesh, first / 3).v;
    int count = 1;
    double least = r->thickness;
    for (int clockwise = 0; clockwise < 2; ++clockwise) {
        for (int32_t step = 0, h = first; step < MAX_SPOKES; ++step) {
            h = po_next_spoke(mesh, h, clockwise);
            if (h < 0 || h == first)
                break;
            const po_vec normal = plane_of(r, mesh, h / 3).v;
            if (po_dot(normals[0], normal) >= CREASE_COSINE)
                continue;
            for (int k = 0; k < count; ++k)
                if (po_dot(normals[k], normal) < -CREASE_COSINE)
                    return 0;
            normals[count++] = normal;
            least = po_min(least, depth_at(r, sheet->shells[h / 3], within_corner(r, mesh, h), normal));
        }
    }
    return least;
}

static bool needs_splitting(const refiner *r, const po_sheet *sheet, int32_t triangle)
{
    const po_wall_mesh *mesh = &sheet->mesh;
    const int32_t shell = sheet->shells[triangle];
    if (po_is_solid(r->pairs, shell) ||
        po_length(po_edge_vector(mesh, po_longest_edge(mesh, triangle))) <= SHORTEST_EDGE * r->thickness)
        return false;
    const po_rows plane = plane_of(r, mesh, triangle);
    const bool is_wide = po_width_of_triangle(mesh, triangle) > r->thickness;
    po_vec corners[3], back[3];
    double depths[3];
    for (int k = 0; k < 3; ++k) {
        corners[k] = within_corner(r, mesh, 3 * triangle + k);
        depths[k] = depth_at(r, shell, corners[k], plane.v);
        back[k] = po_add_scaled(corners[k], -depths[k], plane.v);
        depths[k] = is_wide ? po_min(depths[k], depth_beyond_crease(r, sheet, 3 * triangle + k)) : depths[k];
    }
    for (int k = 0; k < 3; ++k) {
        const double mean = (depths[k] + depths[(k + 1) % 3]) / 2;
        if (mean < (1 - SLACK) * r->thickness &&
            mean < (1 - SLACK) * depth_at(r, shell, po_lerp(corners[k], corners[(k + 1) % 3], 0.5), plane.v))
            return true;
    }
    return po_least_gap(r->pairs, shell, plane, corners, back, (1 + SLACK) / 2) < INFINITY;
}

/* Ends a half-edge at a new vertex, and returns the one that goes on from there, in a new triangle. */
static int32_t split_side(refiner *r, int32_t half_edge, int32_t vertex)
{
    po_wall_mesh *mesh = &r->fine.mesh;
    int32_t *corners = mesh->triangles.corners;
    const int32_t next = po_next_half_edge(half_edge), added = mesh->triangles.count++;
    memcpy(corners + 3 * added,
           (const int32_t[]){vertex, corners[next], corners[po_previous_half_edge(half_edge)]},
           sizeof(int32_t[3]));
    corners[next] = vertex;
    po_link_twins(mesh->twins, 3 * added + 1, mesh->twins[next]);
    po_link_twins(mesh->twins, 3 * added + 2, next);
    mesh->labels[added] = mesh->labels[half_edge / 3];
    r->fine.shells[added] = r->fine.shells[half_edge / 3];
    r->is_settled[added] = r->is_settled[half_edge / 3] = false;
    return 3 * added;
}

static void split_edge(refiner *r, int32_t half_edge)
{
    po_wall_mesh *mesh = &r->fine.mesh;
    const int32_t twin = mesh->twins[half_edge], vertex = mesh->vertex_count++;
    mesh->triangles.vertices[vertex] =
        po_add_scaled(po_tail_point(mesh, half_edge), 0.5, po_edge_vector(mesh, half_edge));
    po_link_twins(mesh->twins, split_side(r, half_edge, vertex), twin);
    if (twin >= 0)
        po_link_twins(mesh->twins, split_side(r, twin, vertex), half_edge);
}

/* Follows ever longer edges from a triangle, to one that is the longest on both its sides. */
static int32_t terminal_edge(const po_wall_mesh *mesh, int32_t triangle)
{
    int32_t h = po_longest_edge(mesh, triangle);
    while (mesh->twins[h] >= 0) {
        const int32_t longer = po_longest_edge(mesh, mesh->twins[h] / 3);
        if (po_length(po_edge_vector(mesh, longer)) <= po_length(po_edge_vector(mesh, h)))
            break;
        h = longer;
    }
    return h;
}

/* Goes in rounds, so that all places have had their turn if the room runs out. */
static void split_triangles(refiner *r)
{
    const po_wall_mesh *mesh = &r->fine.mesh;
    for (int32_t count = 0; count < mesh->triangles.count;) {
        count = mesh->triangles.count;
        for (int32_t i = 0; i < count && mesh->triangles.count + 2 <= r->capacity; ++i) {
            r->is_settled[i] = r->is_settled[i] || !needs_splitting(r, &r->fine, i);
            for (bool is_split = r->is_settled[i]; !is_split && mesh->triangles.count + 2 <= r->capacity;) {
                const int32_t edge = terminal_edge(mesh, i);
                is_split = edge / 3 == i;
                split_edge(r, edge);
            }
        }
    }
}

bool po_refine_sheet(const po_shell_pairs *pairs, double thickness)
{
    po_sheet *sheet = pairs->sheet;
    const int32_t count = sheet->mesh.triangles.count, spare = count + SPARE_TRIANGLES;
    refiner r = {pairs, thickness, .capacity = count + spare};
    int32_t settled = 0;
    while (settled < count && !needs_splitting(&r, sheet, settled))
        ++settled;
    if (settled == count)
        return true;
    const bool good = po_copy_sheet(sheet, spare, &r.fine) == PO_OK &&
                      (r.is_settled = calloc((size_t)r.capacity, sizeof(bool)));
    if (good) {
        memset(r.is_settled, true, (size_t)settled);
        split_triangles(&r);
        const po_sheet coarse = *sheet;
        sheet->mesh = r.fine.mesh;
        sheet->shells = r.fine.shells;
        r.fine = (po_sheet){.mesh = coarse.mesh, .shells = coarse.shells};
    }
    free(r.is_settled);
    po_release_sheet(&r.fine);
    return good && po_build_triangle_bvh(sheet->mesh.triangles, &sheet->mesh.bvh) == PO_OK;
}
