/* The shadows that a wall's triangles cast in a polyhedron (wall_pair.h). Its faces are clipped one by one,
 * and what is left of each is joined to its projection from the apex. */
#include "wall_polyhedron.h"

/* Whether one of the piece's planes is parallel to the wall's, within the tolerance. */
static bool is_parallel(const po_wall_view *view, po_vec normal)
{
    return po_norm1(po_cross(normal, view->plane.v)) * po_radius_of(view->piece) <= 4 * view->pair->tolerance;
}

/* Returns whether a side that it has met is parallel to the triangle. */
static bool clip_to_sides(po_wall_view *view, const po_vec corners[3], double margin)
{
    bool has_parallel = false;
    po_polygon *polygon = &view->polygon;
    for (polygon->count = 0; polygon->count < 3; ++polygon->count)
        polygon->vertices[polygon->count] = corners[polygon->count];
    for (int32_t k = view->link->sides.first; k < view->link->sides.end && polygon->count > 0; ++k) {
        po_rows plane = po_plane_of(view->piece, view->pair->sides.items[k]);
        /* One that is flush with the triangle would cut it anywhere. */
        const bool is_flush = is_parallel(view, plane.v);
        has_parallel |= is_flush;
        plane.w += is_flush ? 2 * view->pair->tolerance + margin : margin;
        po_clip_polygon(polygon, plane);
    }
    return has_parallel;
}

static void add_area(po_wall_sums *sums, const po_polygon *polygon, po_vec normal, double weight)
{
    const po_vec *v = polygon->vertices;
    double area = 0;
    po_vec first = {0, 0, 0};
    for (int32_t i = 2; i < polygon->count; ++i) {
        const double twice = po_dot(normal, po_cross(po_sub(v[i - 1], v[0]), po_sub(v[i], v[0])));
        area += twice / 2;
        first = po_add_scaled(first, twice / 6, po_add(v[0], po_add(v[i - 1], v[i])));
    }
    sums->gross_area += weight * area;
    sums->area = po_add_scaled(sums->area, weight * area, normal);
    sums->moment = po_add_scaled(sums->moment, weight, po_cross(first, normal));
}

/* The frustum between a triangle q and its projection p from the apex, as three tetrahedra. With
 * p_i = q_i + m_i (apex - q_i), they have the parts m_0, (1 - m_0) m_1 and (1 - m_0) (1 - m_1) m_2 of the
 * pyramid over q. The rest, which is the pyramid over p, goes to `gross_area`, and its product with the sum
 * of the p_i to `moment`. Each corner has q_i and m_i. */
static inline void add_frustum(po_wall_sums *sums, po_vec apex, double sign, const po_rows q[3])
{
    double pyramid = sign * (1.0 / 6) *
                     po_dot(po_cross(po_sub(q[1].v, q[0].v), po_sub(q[2].v, q[0].v)), po_sub(q[0].v, apex));
    po_vec corners = po_add(q[0].v, po_add(q[1].v, q[2].v));
    for (int k = 0; k < 3; ++k) {
        corners = po_add(corners, po_lerp(q[k].v, apex, q[k].w));
        sums->volume += q[k].w * pyramid;
        sums->centre = po_add_scaled(sums->centre, q[k].w * pyramid / 4, corners);
        corners = po_sub(corners, q[k].v);
        pyramid *= 1 - q[k].w;
    }
    sums->gross_area += pyramid;
    sums->moment = po_add_scaled(sums->moment, pyramid, corners);
}

static bool meets(const po_wall_view *view, po_vec from, po_vec to, double margin)
{
    double enters = 0, leaves = 1;
    for (int32_t k = view->link->sides.first; k < view->link->sides.end && enters <= leaves; ++k) {
        const po_rows plane = po_plane_of(view->piece, view->pair->sides.items[k]);
        const double start = po_height(plane, from) - margin, end = po_height(plane, to) - margin;
        if (start > 0 && end > 0)
            return false;
        if (start > 0)
            enters = po_max(enters, start / (start - end));
        else if (end > 0)
            leaves = po_min(leaves, start / (start - end));
    }
    return enters <= leaves;
}

/* Clips a face of the piece into the view's polygon. */
static void clip_face(po_wall_view *view, int32_t face, const po_rows *planes, int count)
{
    po_load_face(&view->polygon, view->piece, face);
    for (int k = 0; k < count && view->polygon.count > 0; ++k)
        po_clip_polygon(&view->polygon, planes[k]);
}

/* Adds the frustums from the view's polygon, and leaves its projection there. `height` is the apex's. */
static void add_frustums(po_wall_view *view, double height, po_wall_sums *sums)
{
    const double sign = copysign(1, height);
    po_rows q[3];
    for (int32_t i = 0; i < view->polygon.count; ++i) {
        po_vec *corner = &view->polygon.vertices[i];
        const double beyond = po_max(-sign * po_height(view->plane, *corner), 0);
        q[2] = (po_rows){*corner, beyond / (beyond + fabs(height))};
        *corner = po_lerp(*corner, view->apex, q[2].w);
        if (i >= 2)
            add_frustum(sums, view->apex, sign, q);
        q[i > 0] = q[2];
    }
}

static void add_shadow(po_wall_view *view, const po_vec corners[3], po_wall_sums *sums)
{
    const double height = po_height(view->plane, view->apex);
    if (height == 0)
        return;
    po_rows planes[4] = {height > 0 ? view->plane : po_opposite(view->plane)};
    int count = 1;
    for (int k = 0; k < 3; ++k) {
        /* An edge that misses the piece does not bound the shadow. */
        if (!meets(view, corners[k], corners[(k + 1) % 3], 4 * view->pair->tolerance))
            continue;
        const po_vec edge = po_sub(corners[(k + 1) % 3], corners[k]);
        const po_vec outward = po_scale(copysign(1, height), po_cross(edge, po_sub(view->apex, corners[k])));
        planes[count++] = (po_rows){outward, po_dot(outward, view->apex)};
    }
    const po_range faces = height > 0 ? view->link->sides : (po_range){0, view->piece->planes.count};
    po_wall_sums frustums = {0};
    for (int32_t k = faces.first; k < faces.end; ++k) {
        clip_face(view, height > 0 ? view->pair->sides.items[k] : k, planes, count);
        add_frustums(view, height, &frustums);
    }
    sums->volume = frustums.volume;
    sums->centre = frustums.centre;
}

/* The pyramids from the apex give the area too. */
uint32_t po_shade_within(po_wall_view *view, const po_cuts *c, po_wall_term *term)
{
    const double height = po_height(view->plane, view->apex);
    po_rows planes[1 + PO_MAX_CUT_BORDERS];
    planes[0] = view->plane;
    for (int k = 0; k < c->count; ++k) {
        const double tilt = po_height(c->planes[k], view->apex) / height;
        planes[k + 1] = (po_rows){po_add_scaled(c->planes[k].v, -tilt, view->plane.v),
                                  c->planes[k].w - tilt * view->plane.w};
    }
    po_wall_sums sums = {0};
    uint32_t crossed = 0;
    for (int32_t k = view->link->sides.first; k < view->link->sides.end; ++k) {
        clip_face(view, view->pair->sides.items[k], planes, 1 + c->count);
        add_frustums(view, height, &sums);
        crossed |= view->polygon.count > 0 ? po_cuts_along(view, c) : 0;
    }
    const double area = 3 * sums.gross_area / height;
    term->point = po_scale(1 / (3 * sums.gross_area + PO_TINY), sums.moment);
    term->sums = (po_wall_sums){sums.volume, area, sums.centre, po_scale(area, view->plane.v),
                                po_scale(1 / height, po_cross(sums.moment, view->plane.v))};
    return crossed;
}

/* A face that the two bodies share counts half, as its weight of 0 implies. But where it is a seam of the
 * grain, the wall's surface does pass through the grain, and the other half is added. */
static void add_seams(po_wall_view *view, const po_vec corners[3], po_wall_sums *sums)
{
    const po_compound *grain = view->pair->grain;
    for (int32_t k = grain->seam_starts[view->link->piece]; k < grain->seam_starts[view->link->piece + 1];
         ++k) {
        const po_seam *seam = &grain->seams[k];
        if (!is_parallel(view, po_plane_of(view->piece, seam->face).v) ||
            po_dot(po_plane_of(view->piece, seam->face).v, view->plane.v) < 0)
            continue;
        clip_to_sides(view, corners, 0);
        po_clip_to_prism(&view->polygon, grain->pieces[seam->neighbour], seam->neighbour_face, NULL);
        add_area(sums, &view->polygon, view->plane.v, 0.5);
    }
}

static bool shadow(po_wall_view *view, const po_vec corners[3], po_wall_term *term)
{
    const double tolerance = view->pair->tolerance;
    const bool has_parallel = clip_to_sides(view, corners, 0);
    const bool is_marginal = view->polygon.count == 0;
    if (is_marginal)
        clip_to_sides(view, corners, 2 * tolerance);
    if (view->polygon.count == 0)
        return false;
    const double bottom = has_parallel || is_marginal ? po_bottom_over(view->piece, view->plane) : -INFINITY;
    if (bottom > tolerance)
        return false;
    term->point = po_mean_of_vertices(&view->polygon);
    term->sums = (po_wall_sums){0};
    if (is_marginal || (bottom >= -tolerance && po_height(view->plane, view->apex) > 0))
        return true;
    const bool is_shared = term->is_shared = po_is_all_behind(view, tolerance);
    add_area(&term->sums, &view->polygon, view->plane.v, is_shared ? 0.5 : 1);
    if (is_shared)
        add_seams(view, corners, &term->sums);
    /* The cone over a triangle as small as rounding is noise. */
    if (!is_shared && term->sums.gross_area > tolerance * tolerance)
        add_shadow(view, corners, &term->sums);
    return true;
}

/* The deepest point of the piece in the prism that the triangle sweeps backwards. */
static double exit_of(po_wall_view *view, const po_vec corners[3], po_vec direction)
{
    po_rows planes[4] = {view->plane};
    for (int k = 0; k < 3; ++k) {
        const po_vec outward = po_cross(po_sub(corners[(k + 1) % 3], corners[k]), direction);
        planes[k + 1] = (po_rows){outward, po_dot(outward, corners[k])};
    }
    double deepest = 0;
    for (int32_t k = view->link->sides.first; k < view->link->sides.end; ++k) {
        clip_face(view, view->pair->sides.items[k], planes, 4);
        for (int32_t i = 0; i < view->polygon.count; ++i)
            deepest = po_max(deepest, -po_height(view->plane, view->polygon.vertices[i]));
    }
    return deepest / po_dot(direction, view->plane.v);
}

const po_piece_kind po_polyhedron_kind = {po_polyhedron_cap, po_polyhedron_cut_cap, shadow, meets, exit_of};
