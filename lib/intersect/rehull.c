#include "rehull.h"

#include "core/math/vector.h"
#include "labels.h"
#include "shape/polyhedron.h"

static po_vec source_of(const po_polytope *polytope, const po_polyhedron *mesh, int32_t vertex)
{
    return po_point_at(polytope, polytope->queue[(int32_t)mesh->vertices[vertex].w]);
}

/* A face belongs to the plane near its middle that looks most nearly its way, and perhaps to one of the other
 * body too. Welding may have put the middle well under all planes, so nearness counts from the nearest. */
static void label(const po_overlap_frame *traced, po_vec middle, po_vec normal, int32_t labels[2])
{
    const po_pairs *pair = &traced->pair;
    const po_vec in_a = po_point_in_a(&pair->frame, middle);
    const double height = po_max(po_height_above(pair->a[0], po_lane_of(in_a, 0)) * pair->frame.ratio,
                                 po_height_above(pair->b[0], po_lane_of(middle, 0)));
    const double near = 4 * po_weld_tolerance(traced) + fabs(height);
    const po_label best[2] = {po_best_label(pair, PO_FROM_A, middle, normal, near),
                              po_best_label(pair, PO_FROM_B, middle, normal, near)};
    const int32_t body = best[PO_FROM_B].cosine > best[PO_FROM_A].cosine;
    labels[body] = best[body].face;
    labels[!body] = po_flush_face(pair, !body, middle, normal);
}

/* A face as narrow as rounding has a normal that is mostly noise. So it gets that of the body's plane, as a
 * welded face does, if it lies in that and looks its way. */
static po_vec normal_of(const po_polytope *polytope, const po_overlap_frame *traced,
                        const po_polyhedron *mesh, int32_t face, const int32_t labels[2])
{
    const po_vec own = po_rows_of(mesh->planes[face]).v;
    if (labels[PO_FROM_A] == PO_NO_FACE && labels[PO_FROM_B] == PO_NO_FACE)
        return own;
    const po_rows plane = po_labelled_plane(&traced->pair, labels);
    const po_vec of_plane = po_multiply(&traced->world.rotation, plane.v);
    bool lies_in = po_dot(of_plane, own) > 0.5;
    for (int32_t side = mesh->face_starts[face]; side < mesh->face_starts[face + 1]; ++side)
        lies_in &= po_lies_in(traced, plane, source_of(polytope, mesh, mesh->half_edges[side].from));
    return lies_in ? of_plane : own;
}

static void write_mesh(const po_polytope *polytope, const po_overlap_frame *traced, const po_polyhedron *mesh,
                       po_room room)
{
    for (int32_t i = 0; i < mesh->vertex_count; ++i) {
        const po_vec point = po_point_in_world(&traced->pair, &traced->world, source_of(polytope, mesh, i));
        po_put_vec(&room.vertices[3 * i], point);
    }
    for (int32_t face = 0; face < mesh->face_count; ++face) {
        const int32_t first = mesh->face_starts[face], count = mesh->face_starts[face + 1] - first;
        po_vec middle = po_vec_of(0, 0, 0);
        for (int32_t side = first; side < first + count; ++side) {
            room.corners[side] = (uint32_t)mesh->half_edges[side].from;
            middle =
                po_add_scaled(middle, 1.0 / count, source_of(polytope, mesh, mesh->half_edges[side].from));
        }
        const po_vec normal = po_rows_of(mesh->planes[face]).v;
        int32_t labels[2];
        label(traced, middle, po_multiply_transposed(&traced->world.rotation, normal), labels);
        room.faces[face] = po_face_of(traced, normal_of(polytope, traced, mesh, face, labels),
                                      (uint32_t)first, (uint32_t)count, labels);
    }
}

po_status po_rehull(const po_polytope *polytope, const po_overlap_frame *traced, po_room room,
                    po_overlap *overlap)
{
    /* The points are rounded as the user will get them, then taken from the first, in the frame's unit. */
    const size_t count = (size_t)po_vertex_count(polytope);
    const po_vec first =
        po_point_in_world(&traced->pair, &traced->world, po_point_at(polytope, polytope->queue[0]));
    double radius = PO_TINY;
    for (size_t i = 0; i < count; ++i) {
        const po_vec world =
            po_point_in_world(&traced->pair, &traced->world, po_point_at(polytope, polytope->queue[i]));
        const po_vec point = po_scale(1 / traced->world.unit, po_sub(world, first));
        po_put_vec(&room.vertices[3 * i], point);
        radius = po_max(radius, po_length(point));
    }
    po_arena arena = {0};
    po_polyhedron mesh;
    const double tolerance = po_min(po_weld_tolerance(traced), 0x1p-8 * radius) / (4 * radius);
    const po_status status = po_polyhedron_from_points(room.vertices, count, tolerance, &arena, &mesh);
    if (status == PO_OK) {
        write_mesh(polytope, traced, &mesh, room);
        overlap->vertex_count = (size_t)mesh.vertex_count;
        overlap->face_count = (size_t)mesh.face_count;
    }
    po_arena_release(&arena);
    return status == PO_ERROR_MEMORY || status == PO_ERROR_LIMIT ? status : PO_OK;
}
