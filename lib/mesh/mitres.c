/* Mitres each vertex of a sheet: its back is a thickness behind all its faces' planes, by least squares. */
#include "sheet.h"

/* The longest mitre, in thicknesses. */
#define MITRE_LIMIT 3

/* Tikhonov's damping of the least squares: for planes that meet in one point, and for those that do not. */
#define LIGHT_DAMPING 1e-5
#define HEAVY_DAMPING 0.03

/* A triangle that is narrower than this part of its length, and than a file's noise, has no normal to trust.
 */
#define NEEDLE 1e-3

/* In thicknesses: a back that is less deep behind one of its faces is too shallow. */
#define SHALLOW 0.25

enum { EXACT_ROUNDS = 8, GILBERT_STEPS = 64 };

void po_find_normals(const po_sheet *sheet, po_vec *normals)
{
    const po_wall_mesh *mesh = &sheet->mesh;
    for (int32_t i = 0; i < mesh->triangles.count; ++i) {
        const int32_t longest = po_longest_edge(mesh, i), *twins = mesh->twins + 3 * i;
        bool is_alone = mesh->twins[longest] >= 0;
        for (int k = 0; k < 3; ++k)
            is_alone &= twins[k] < 0 || mesh->labels[twins[k] / 3] != mesh->labels[i];
        const double narrow =
            po_min(PO_NOISE_OF_SIZE * sheet->size, NEEDLE * po_length(po_edge_vector(mesh, longest)));
        const bool borrows = is_alone && po_width_of_triangle(mesh, i) < narrow;
        normals[mesh->labels[i]] = po_plane_of_triangle(sheet, borrows ? mesh->twins[longest] / 3 : i).v;
    }
}

static void find_creases(const po_wall_mesh *mesh, double cosine, po_layer *layer)
{
    for (int32_t h = 0; h < 3 * mesh->triangles.count; ++h) {
        const int32_t twin = mesh->twins[h];
        if (twin < h) {
            layer->is_cut[h] = twin >= 0 && layer->is_cut[twin];
            continue;
        }
        const po_vec own = layer->normals[mesh->labels[h / 3]],
                     other = layer->normals[mesh->labels[twin / 3]];
        layer->is_cut[h] =
            po_dot(own, other) < cosine && po_dot(po_cross(own, other), po_edge_vector(mesh, h)) < 0;
    }
}

/* The normal equations of n . m = 1 over a vertex's triangles, weighted by their angles. */
typedef struct equations {
    po_matrix matrix;
    po_vec sum;
    double weight;
} equations;

/* One damped step from m, by Cramer's rule. */
static po_vec refine(const equations *e, po_vec m, double damping)
{
    po_matrix a = e->matrix;
    a.x.x += damping * e->weight;
    a.y.y += damping * e->weight;
    a.z.z += damping * e->weight;
    const po_matrix adjugate = {po_cross(a.y, a.z), po_cross(a.z, a.x), po_cross(a.x, a.y)};
    const po_vec residual = po_sub(e->sum, po_multiply(&e->matrix, m));
    return po_add_scaled(m, 1 / po_dot(a.x, adjugate.x), po_multiply(&adjugate, residual));
}

static po_vec mitre(const equations *e)
{
    if (po_norm1(e->sum) <= PO_TOLERANCE * e->weight || e->weight < PO_TOLERANCE)
        return po_vec_of(0, 0, 0);
    /* By Cauchy-Schwarz the curvature is at least square^2 / weight. Where the normals nearly cancel, it can
     * round to 0. A floor at half that bound leaves flat vertices, which attain it, alone. */
    const double square = po_dot(e->sum, e->sum);
    const double curvature =
        po_max(po_dot(e->sum, po_multiply(&e->matrix, e->sum)), square * square / (2 * e->weight));
    const po_vec start = po_scale(square / curvature, e->sum);
    po_vec m = start;
    for (int round = 0;
         round < EXACT_ROUNDS && po_norm1(po_sub(e->sum, po_multiply(&e->matrix, m))) > 0x1p-48 * e->weight;
         ++round)
        m = refine(e, m, LIGHT_DAMPING);
    const double error = po_dot(m, po_multiply(&e->matrix, m)) - 2 * po_dot(m, e->sum) + e->weight;
    m = error <= PO_TOLERANCE * e->weight ? m : refine(e, start, HEAVY_DAMPING);
    return po_scale(po_min(1, MITRE_LIMIT / po_length(m)), m);
}

/* Of the normals round the vertex that a half-edge leaves, the one least along a direction. */
static po_vec least_along(const po_wall_mesh *mesh, const po_vec *normals, int32_t first, po_vec direction)
{
    po_vec least = normals[mesh->labels[first / 3]];
    for (int clockwise = 0; clockwise < 2; ++clockwise) {
        for (int32_t h = po_next_spoke(mesh, first, clockwise); h >= 0;
             h = po_next_spoke(mesh, h, clockwise)) {
            if (h == first)
                return least;
            const po_vec normal = normals[mesh->labels[h / 3]];
            least =
                po_norm1(normal) > 0 && po_dot(normal, direction) < po_dot(least, direction) ? normal : least;
        }
    }
    return least;
}

/* At a saddle, least squares may leave a back in front of one of its faces. The shortest m with n . m >= 1
 * for all of them is c / |c|^2, where c is the point of the normals' hull that is nearest to the origin.
 * Gilbert's algorithm finds that. `m` stays if it is no worse. */
static po_vec deepen(const po_wall_mesh *mesh, const po_vec *normals, int32_t half_edge, po_vec m)
{
    po_vec c = normals[mesh->labels[half_edge / 3]];
    for (int step = 0; step < GILBERT_STEPS; ++step)
        c = po_nearest_on_segment(c, least_along(mesh, normals, half_edge, c), po_vec_of(0, 0, 0));
    const po_vec deeper = po_scale(po_min(1 / (po_length(c) + PO_TINY), MITRE_LIMIT), po_normalize(c));
    const double gain = po_dot(least_along(mesh, normals, half_edge, deeper), deeper);
    return gain > po_max(po_dot(least_along(mesh, normals, half_edge, m), m), 0) + SHALLOW ? deeper : m;
}

bool po_find_mitres(const po_wall_mesh *mesh, po_layer_plan plan, po_layer *layer)
{
    find_creases(mesh, plan.crease_cosine, layer);
    equations *all = calloc((size_t)mesh->vertex_count, sizeof *all);
    for (int32_t h = 0; all && h < 3 * mesh->triangles.count; ++h) {
        const po_vec n = layer->normals[mesh->labels[h / 3]], out = po_normalize(po_edge_vector(mesh, h));
        const po_vec in = po_normalize(po_edge_vector(mesh, po_previous_half_edge(h)));
        const double angle = po_dot(n, n) * atan2(po_length(po_cross(in, out)), -po_dot(in, out));
        equations *e = &all[mesh->triangles.corners[h]];
        *e = (equations){{po_add_scaled(e->matrix.x, angle * n.x, n),
                          po_add_scaled(e->matrix.y, angle * n.y, n),
                          po_add_scaled(e->matrix.z, angle * n.z, n)},
                         po_add_scaled(e->sum, angle, n),
                         e->weight + angle};
    }
    po_vec *mitres = layer->backs;
    for (int32_t i = 0; all && i < mesh->vertex_count; ++i)
        mitres[i] = mitre(&all[i]);
    for (int32_t h = 0; all && h < 3 * mesh->triangles.count; ++h) {
        const int32_t vertex = mesh->triangles.corners[h];
        const po_vec n = layer->normals[mesh->labels[h / 3]];
        if (all[vertex].weight > 0 && po_norm1(n) > 0 && po_dot(n, mitres[vertex]) < SHALLOW) {
            mitres[vertex] = deepen(mesh, layer->normals, h, mitres[vertex]);
            all[vertex].weight = 0; /* Once is enough. */
        }
    }
    for (int32_t i = 0; all && i < mesh->vertex_count; ++i)
        layer->backs[i] = po_add_scaled(mesh->triangles.vertices[i], -plan.thickness, mitres[i]);
    free(all);
    return all != NULL;
}
