/* The caps of a polyhedron in a wall (wall_pair.h). Its faces are clipped one by one, and what is left
 * of each is joined to its projection on the wall's plane. No cut is ever closed with a new face, and no sum
 * has terms much larger than itself, however shallow the contact. */
#include "wall_polyhedron.h"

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
    return term->depth <= 2 * tolerance || po_is_all_behind(view, tolerance) ? PO_SECTION_UNKNOWN
                                                                             : PO_SECTION_WITHIN;
}

po_section po_polyhedron_cap(po_wall_view *view, po_wall_term *term)
{
    columns sum;
    const po_section section = find_section(view, term, &sum);
    if (section != PO_SECTION_WITHIN)
        return section;
    fill_term(view, has_tip(view->link) ? sum_pyramid(view, term->depth) : sum, term);
    return po_place_section(view, view->polygon.vertices, view->polygon.count, 0);
}

static inline po_section find_cuts(const po_wall_view *view, po_cuts *c)
{
    const double slack = 4 * view->pair->tolerance;
    c->count = 0;
    for (int32_t k = 0; k < view->link->borders.end - view->link->borders.first; ++k) {
        const po_rows border = po_border_in_grain(view, k);
        const po_interval heights = po_heights_over(border, view->polygon.vertices, view->polygon.count);
        if (heights.high < -slack)
            continue;
        if (heights.low > -slack || heights.high < slack)
            return heights.low > slack ? PO_SECTION_MISSES : PO_SECTION_UNKNOWN;
        c->planes[c->count] = border;
        c->bits[c->count++] = 1U << k;
    }
    return PO_SECTION_WITHIN;
}

/* Where all the piece's faces in the overlap have one tip, the overlap is the sum of the pyramids from there
 * to the wall's faces, and no shadow is needed. */
po_section po_polyhedron_cut_cap(po_wall_view *view, po_wall_term *term, uint32_t *crossed)
{
    po_cuts c;
    columns sum;
    po_section section = find_section(view, term, &sum);
    if (section != PO_SECTION_WITHIN || (section = find_cuts(view, &c)) != PO_SECTION_WITHIN)
        return section;
    if (c.count == 0 || view->link->shares_tip) {
        for (int k = 0; k < c.count; ++k)
            po_clip_polygon(&view->polygon, c.planes[k]);
        fill_term(view, has_tip(view->link) ? sum_pyramid(view, term->depth) : sum, term);
        *crossed = po_cuts_along(view, &c);
    } else if (po_height(view->plane, view->apex) > LOWEST_APEX * po_radius_of(view->piece)) {
        *crossed = po_shade_within(view, &c, term);
    } else {
        return PO_SECTION_UNKNOWN;
    }
    return *crossed || c.count == 0 ? PO_SECTION_WITHIN : PO_SECTION_MISSES;
}
