/* The terms of a polyhedron against a wall (wall_pair.h). Its faces are clipped one by one, and what is left
 * of each is joined to its projection on the wall's plane. No cut is ever closed with a new face, and no sum
 * has terms much larger than itself, however shallow the contact. */
#include "wall_pair.h"

/* As a part of the radius. The pyramids from a lower apex are too flat to tell their bases' areas. */
#define LOWEST_APEX 0x1p-6

/* A cap: twice its section's area, and six times that's first moment; six times its volume, and 24 times
 * that's. */
typedef struct columns {
    double area, volume;
    po_vec section, centre;
} columns;

/* The column between a triangle and the plane. Its corners are d_i deep, and the middles of its edges there
 * are y_i. With the projected area A, its volume is A (sum d_i) / 3, and its first moment is
 * A (sum d_i y_i + sum d_i sum y_i) / 12. */
static inline void add_column(columns *sum, po_vec normal, const po_rows *a, const po_rows *b,
                              const po_rows *c)
{
    const double area = po_dot(normal, po_cross(po_sub(c->v, a->v), po_sub(b->v, a->v)));
    const double depths = a->w + b->w + c->w;
    const po_vec middles = po_add(a->v, po_add(b->v, c->v));
    const po_vec weighted =
        po_add_scaled(po_add_scaled(po_scale(a->w + depths, a->v), b->w + depths, b->v), c->w + depths, c->v);
    sum->area += area;
    sum->volume += area * depths;
    sum->section = po_add_scaled(sum->section, area, middles);
    sum->centre = po_add_scaled(sum->centre, area, weighted);
}

/* A fan of columns, corner by corner. */
typedef struct fan {
    po_rows first, last;
    int count;
} fan;

static inline void add_to_fan(fan *f, columns *sum, po_vec normal, po_rows corner)
{
    if (f->count >= 2)
        add_column(sum, normal, &f->first, &f->last, &corner);
    f->first = f->count++ ? f->first : corner;
    f->last = corner;
}

/* Sums the columns over the piece's surface behind the plane, and puts the corners of its section into the
 * view's polygon, in no order. Returns its depth. */
static double sum_cap(po_wall_view *view, columns *total)
{
    const po_shape *piece = view->piece;
    const po_rows plane = view->plane;
    const po_half_edge *edges = po_half_edges_of(piece);
    const int32_t *starts = po_face_starts_of(piece), *sides = view->pair->sides.items;
    po_polygon *section = &view->polygon;
    columns sum = {0};
    double deepest = -INFINITY;
    section->count = 0;
    for (int32_t k = view->link->sides.first; k < view->link->sides.end; ++k) {
        const po_half_edge *edge = edges + starts[sides[k]], *end = edges + starts[sides[k] + 1];
        po_vec from = po_vertex_of(piece, edge->from);
        double from_depth = -po_height(plane, from);
        fan f;
        f.count = 0;
        for (; edge < end; ++edge) {
            const po_vec to = po_vertex_of(piece, edge->to);
            const double depth = -po_height(plane, to);
            if ((depth > 0) != (from_depth > 0)) {
                const po_vec cut = depth > 0 ? po_lerp(to, from, depth / (depth - from_depth))
                                             : po_lerp(from, to, from_depth / (from_depth - depth));
                add_to_fan(&f, &sum, plane.v, (po_rows){cut, 0});
                if (depth > 0 && section->count < section->capacity)
                    section->vertices[section->count++] = cut;
            }
            if (depth > 0)
                add_to_fan(&f, &sum, plane.v, (po_rows){po_add_scaled(to, depth / 2, plane.v), depth});
            deepest = po_max(deepest, depth);
            from = to;
            from_depth = depth;
        }
    }
    *total = sum;
    return deepest;
}

static inline po_vec tip_of(const po_wall_view *view)
{
    return po_vertex_of(view->piece, view->pair->sides.items[view->link->tip.first]);
}

/* Where only one vertex can be behind the plane, as in most contacts, the cap is a pyramid. This puts its
 * base into the view's polygon, and returns its depth. */
static inline double cut_tip(po_wall_view *view)
{
    const int32_t *ring = view->pair->sides.items + view->link->tip.first + 1,
                  count = view->link->tip.end - view->link->tip.first - 1;
    const po_vec tip = tip_of(view), normal = view->plane.v;
    const double depth = -po_height(view->plane, tip);
    view->polygon.count = depth > 0 ? count : 0;
    for (int32_t i = 0; i < view->polygon.count; ++i) {
        const po_vec edge = po_sub(po_vertex_of(view->piece, ring[i]), tip);
        view->polygon.vertices[i] = po_add_scaled(tip, depth / po_dot(normal, edge), edge);
    }
    return depth;
}

static inline columns sum_pyramid(const po_wall_view *view, double depth)
{
    const po_vec *base = view->polygon.vertices;
    po_vec first = {0, 0, 0};
    double area = 0;
    for (int32_t i = 2; i < view->polygon.count; ++i) {
        const double added =
            po_dot(view->plane.v, po_cross(po_sub(base[i - 1], base[0]), po_sub(base[i], base[0])));
        area += added;
        first = po_add_scaled(first, added, po_add(base[0], po_add(base[i - 1], base[i])));
    }
    return (columns){area, area * depth, first, po_scale(depth, po_add_scaled(first, area, tip_of(view)))};
}

static inline void fill_term(const po_wall_view *view, columns sum, po_wall_term *term)
{
    const po_vec normal = view->plane.v;
    term->sums =
        (po_wall_sums){sum.volume * (1.0 / 6), sum.area / 2, po_scale(1.0 / 24, sum.centre),
                       po_scale(sum.area / 2, normal), po_scale(1.0 / 6, po_cross(sum.section, normal))};
    term->point = view->polygon.vertices[0];
}

/* Whether the piece reaches no farther than the tolerance in front of the plane. */
static bool is_all_behind(const po_wall_view *view, double tolerance)
{
    return view->link->sides.end - view->link->sides.first == view->piece->planes.count &&
           po_top_over(view->piece, view->plane) <= tolerance;
}

static bool has_tip(const po_wall_link *link)
{
    return link->tip.end > link->tip.first;
}

/* Puts the section into the view's polygon, as if the face had no borders. But for a tip, it sums the cap
 * too. */
static inline po_section find_section(po_wall_view *view, po_wall_term *term, columns *sum)
{
    const double tolerance = view->pair->tolerance;
    term->depth = has_tip(view->link) ? cut_tip(view) : sum_cap(view, sum);
    if (term->depth < -tolerance)
        return PO_SECTION_MISSES;
    return term->depth <= 2 * tolerance || is_all_behind(view, tolerance) ? PO_SECTION_UNKNOWN
                                                                          : PO_SECTION_WITHIN;
}

static po_section cap(po_wall_view *view, po_wall_term *term)
{
    columns sum;
    const po_section section = find_section(view, term, &sum);
    if (section != PO_SECTION_WITHIN)
        return section;
    fill_term(view, has_tip(view->link) ? sum_pyramid(view, term->depth) : sum, term);
    return po_place_section(view, view->polygon.vertices, view->polygon.count, 0);
}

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

/* The borders that cross a section. */
typedef struct cuts {
    po_rows planes[PO_MAX_CUT_BORDERS];
    uint32_t bits[PO_MAX_CUT_BORDERS];
    int count;
} cuts;

static inline po_section find_cuts(const po_wall_view *view, cuts *c)
{
    const double slack = 4 * view->pair->tolerance;
    c->count = 0;
    for (int32_t k = 0; k < view->link->borders.end - view->link->borders.first; ++k) {
        const po_rows border = po_border_in_grain(view, k);
        const po_extent heights = po_heights_over(border, view->polygon.vertices, view->polygon.count);
        if (heights.high < -slack)
            continue;
        if (heights.low > -slack || heights.high < slack)
            return heights.low > slack ? PO_SECTION_MISSES : PO_SECTION_UNKNOWN;
        c->planes[c->count] = border;
        c->bits[c->count++] = 1U << k;
    }
    return PO_SECTION_WITHIN;
}

/* Those that the view's polygon lies along. One may have cut off all that lay along another. */
static uint32_t cuts_along(const po_wall_view *view, const cuts *c)
{
    uint32_t bits = c->count == 1 ? c->bits[0] : 0;
    for (int k = 0; c->count > 1 && k < c->count; ++k)
        if (po_heights_over(c->planes[k], view->polygon.vertices, view->polygon.count).high >
            -4 * view->pair->tolerance)
            bits |= c->bits[k];
    return bits;
}

/* The shadow of the section's part within the cuts. The pyramids from the apex give that part's area too. */
static uint32_t shade_within(po_wall_view *view, const cuts *c, po_wall_term *term)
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
        crossed |= view->polygon.count > 0 ? cuts_along(view, c) : 0;
    }
    const double area = 3 * sums.gross_area / height;
    term->point = po_scale(1 / (3 * sums.gross_area + PO_TINY), sums.moment);
    term->sums = (po_wall_sums){sums.volume, area, sums.centre, po_scale(area, view->plane.v),
                                po_scale(1 / height, po_cross(sums.moment, view->plane.v))};
    return crossed;
}

/* Where all the piece's faces in the overlap have one tip, the overlap is the sum of the pyramids from there
 * to the wall's faces, and no shadow is needed. */
static po_section cut_cap(po_wall_view *view, po_wall_term *term, uint32_t *crossed)
{
    cuts c;
    columns sum;
    po_section section = find_section(view, term, &sum);
    if (section != PO_SECTION_WITHIN || (section = find_cuts(view, &c)) != PO_SECTION_WITHIN)
        return section;
    if (c.count == 0 || view->link->shares_tip) {
        for (int k = 0; k < c.count; ++k)
            po_clip_polygon(&view->polygon, c.planes[k]);
        fill_term(view, has_tip(view->link) ? sum_pyramid(view, term->depth) : sum, term);
        *crossed = cuts_along(view, &c);
    } else if (po_height(view->plane, view->apex) > LOWEST_APEX * po_radius_of(view->piece)) {
        *crossed = shade_within(view, &c, term);
    } else {
        return PO_SECTION_UNKNOWN;
    }
    return *crossed || c.count == 0 ? PO_SECTION_WITHIN : PO_SECTION_MISSES;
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
    const bool is_shared = term->is_shared = is_all_behind(view, tolerance);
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

const po_piece_kind po_polyhedron_kind = {cap, cut_cap, shadow, meets, exit_of};
