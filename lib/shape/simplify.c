/* The faces are joined into as many clusters as the budget allows, and each cluster is replaced by its mean
 * plane. As in Lloyd's algorithm, the faces are then shared out again among the planes that cover them. Of
 * the shapes met on the way, each scaled and moved to the right volume and centroid, the closest is kept. */
#include "polyoverlap/simplify.h"

#include <string.h>

#include "arguments.h"
#include "core/overlap/duality.h"
#include "double_description.h"
#include "face_clusters.h"
#include "hausdorff.h"
#include "pack.h"
#include "polyoverlap/planes.h"

typedef struct simplifier {
    const po_shape *original;
    po_round_frame frame;
    po_cluster *faces, *clusters;
    int32_t budget;
    po_description description;
    po_shape *best;
    double deviation; /* Of the best. */
} simplifier;

/* Each cluster's mean plane, v.y <= v.middle in the round frame, taken back to the user's. */
static po_status build_from_clusters(simplifier *s, int32_t count, po_shape **shape)
{
    s->description.plane_count = 0;
    for (const po_cluster *cluster = s->clusters; cluster < s->clusters + count; ++cluster) {
        const po_row normal = po_from_axes(s->frame.duals, cluster->vector);
        if (po_row_dot(normal, normal) > 0)
            po_description_add_plane(&s->description, normal,
                                     po_row_dot(cluster->vector, cluster->middle) +
                                         po_row_dot(normal, s->frame.centre));
    }
    return po_shape_from_half_spaces(s->description.planes, s->description.plane_count, NULL, shape);
}

/* Scales about the centroid by the cube root of the volumes' ratio, and moves that to the original's. */
static po_status match_volume(simplifier *s, const po_shape *rough, po_shape **shape)
{
    const double scale = cbrt(po_shape_volume(s->original) / po_shape_volume(rough)) * rough->unit;
    s->description.plane_count = 0;
    for (int32_t i = 0; i < rough->planes.count; ++i) {
        const po_row plane = po_planes_of(rough)[i];
        po_description_add_plane(&s->description, plane,
                                 po_row_dot(plane, s->frame.centre) -
                                     scale * po_row_height(plane, rough->centre));
    }
    return po_shape_from_half_spaces(s->description.planes, s->description.plane_count, NULL, shape);
}

static po_status keep_if_best(simplifier *s, const po_shape *rough)
{
    po_shape *shape;
    double deviation = HUGE_VAL;
    const po_status status = match_volume(s, rough, &shape);
    if (status == PO_OK && shape->planes.count <= s->budget)
        deviation = po_hausdorff_distance(s->original, shape);
    if (deviation < s->deviation) {
        po_shape *former = s->best;
        s->best = shape;
        s->deviation = deviation;
        shape = former;
    }
    po_shape_destroy(shape);
    return status;
}

/* Lloyd's assignment step: each face of the original joins the face of `rough` that covers its centroid. */
static void assign_faces(simplifier *s, const po_shape *rough)
{
    const po_row shift = po_row_sub(s->frame.centre, po_row_scale(rough->centre, rough->unit));
    memset(s->clusters, 0, (size_t)rough->planes.count * sizeof *s->clusters);
    for (int32_t i = 0; i < s->original->planes.count; ++i) {
        const po_row direction = po_row_add(po_from_axes(s->frame.axes, s->faces[i].middle), shift);
        po_cluster_absorb(&s->clusters[po_exit_face(rough, direction)], &s->faces[i]);
    }
}

/* Planes that bound no solid only end the search; running out of memory is the one error. */
static po_status refine(simplifier *s, int32_t count)
{
    enum { ROUNDS = 10 };
    po_status status = PO_OK;
    for (int round = 0; round < ROUNDS && status == PO_OK; ++round) {
        po_shape *rough;
        status = build_from_clusters(s, count, &rough);
        if (status == PO_OK && rough->planes.count > s->original->planes.count)
            status = PO_ERROR_LIMIT; /* Rounding has split more faces than the arrays hold. */
        if (status == PO_OK)
            status = keep_if_best(s, rough);
        if (status == PO_OK) {
            assign_faces(s, rough);
            count = rough->planes.count;
        }
        po_shape_destroy(rough);
    }
    return status == PO_ERROR_MEMORY ? status : PO_OK;
}

static po_status simplify(simplifier *s)
{
    po_clusters_of_faces(s->original, &s->frame, s->faces);
    memcpy(s->clusters, s->faces, (size_t)s->original->planes.count * sizeof *s->faces);
    po_status status = po_clusters_join(s->original, s->clusters, s->budget);
    if (status == PO_OK)
        status = refine(s, s->budget);
    if (status == PO_OK && (!s->best || s->budget < 6)) { /* So few clusters may bound a tube, or nearly. */
        for (int i = 0; i < 4; ++i)
            s->clusters[i] =
                (po_cluster){.vector = po_tetrahedron_normal(i), .middle = po_tetrahedron_normal(i)};
        status = refine(s, 4);
    }
    return status == PO_OK && !s->best ? PO_ERROR_FLAT : status;
}

po_status po_shape_simplify(const po_shape *shape, size_t max_faces, po_shape **simpler, double *deviation)
{
    if (deviation)
        *deviation = 0;
    po_status status = po_start_derived_shape(shape, simpler);
    if (status != PO_OK)
        return status;
    if (max_faces < 4)
        return PO_ERROR_OPTION;
    if (max_faces >= po_shape_face_count(shape))
        return po_shape_copy(shape, simpler);

    po_arena arena = {0};
    simplifier s = {.original = shape,
                    .frame = po_shape_round_frame(shape),
                    .budget = (int32_t)max_faces,
                    .deviation = HUGE_VAL};
    s.faces = PO_ARENA_ARRAY(&arena, po_cluster, shape->planes.count);
    s.clusters = PO_ARENA_ARRAY(&arena, po_cluster, shape->planes.count);
    s.description = po_description_in(&arena, 0, shape->planes.count, 1);
    status = arena.failed ? PO_ERROR_MEMORY : simplify(&s);
    po_arena_release(&arena);
    if (status != PO_OK) {
        po_shape_destroy(s.best);
        return status;
    }
    *simpler = s.best;
    if (deviation)
        *deviation = s.deviation;
    return PO_OK;
}
