/* Lists the terms of a grain's overlap with a wall (wall_pair.h), and joins them into patches by union-find:
 * across the wall's edges that pass through a piece, and across the grain's seams that reach into the wall.
 */
#include "forest.h"
#include "polyoverlap/mass.h"
#include "wall_pair.h"

/* The cosine above which an inner face may be in the plate that a face bounds. */
#define SAME_PLATE 0.5

typedef struct joiner {
    po_wall_pair *pair;
    po_wall_view *view;
    po_wall_term *terms; /* In the order of their links, and then of their triangles. */
    int32_t *roots;
    int32_t count;
    int32_t wholes; /* The room that is left for terms of whole pieces. Negative once it has run out. */
} joiner;

po_section po_place_section(const po_wall_view *view, const po_vec *points, int32_t count, double margin)
{
    const po_wall_pair *p = view->pair;
    const double slack = margin + 4 * p->tolerance;
    po_section section = PO_SECTION_WITHIN;
    for (int32_t k = 0; k < view->link->borders.end - view->link->borders.first; ++k) {
        const po_interval heights = po_heights_over(po_border_in_grain(view, k), points, count);
        if (heights.low > slack && view->link->is_convex)
            return PO_SECTION_MISSES;
        section = heights.high < -slack ? section : PO_SECTION_UNKNOWN;
    }
    return section;
}

static void keep_term(joiner *j, int32_t link, int32_t triangle, int32_t bodies)
{
    po_wall_term *term = &j->terms[j->count];
    term->link = link;
    term->triangle = triangle;
    term->bodies = bodies;
    term->next = -1;
    j->roots[j->count] = j->count;
    ++j->count;
}

static void add_link(joiner *j, int32_t index)
{
    po_wall_view *view = j->view;
    po_view_link(view, index);
    const po_piece_kind *kind = po_kind_of_piece(view->piece);
    j->terms[j->count].is_shared = false;
    const po_section section =
        view->link->may_hold_cap ? kind->cap(view, &j->terms[j->count]) : PO_SECTION_UNKNOWN;
    /* From behind, the shadow is the rest of the piece, and is negative. */
    if (section == PO_SECTION_WITHIN)
        keep_term(j, index, PO_WHOLE_CAP, -(po_height(view->plane, view->apex) < 0));
    for (int32_t i = view->link->triangles.first;
         section == PO_SECTION_UNKNOWN && i < view->link->triangles.end; ++i) {
        const int32_t triangle = po_key_at(j->pair->triangles.items[i], 1);
        po_vec corners[3];
        po_triangle_in_grain(j->pair, triangle, corners);
        j->terms[j->count].is_shared = false;
        if (kind->shadow(view, corners, &j->terms[j->count]))
            keep_term(j, index, triangle, 0);
    }
}

/* Gives each of a piece's links one term at most, and joins them across the borders that cut them. It returns
 * false if that leaves a doubt. No shadow is negative, so nothing else joins them. */
static bool add_cut_caps(joiner *j, po_range links)
{
    int32_t terms[PO_MAX_CUT_FACES];
    uint32_t crossed[PO_MAX_CUT_FACES];
    po_wall_view *view = j->view;
    for (int32_t i = 0; i < links.end - links.first; ++i) {
        po_view_link(view, links.first + i);
        crossed[i] = 0;
        const po_section section =
            po_height(view->plane, view->apex) > 0
                ? po_kind_of_piece(view->piece)->cut_cap(view, &j->terms[j->count], &crossed[i])
                : PO_SECTION_UNKNOWN;
        if (section == PO_SECTION_UNKNOWN)
            return false;
        terms[i] = section == PO_SECTION_WITHIN ? j->count : -1;
        if (section == PO_SECTION_WITHIN)
            keep_term(j, links.first + i, crossed[i] ? PO_CUT_CAP : PO_WHOLE_CAP, 0);
    }
    for (int32_t i = 0; i < links.end - links.first; ++i) {
        const int32_t first = j->pair->links.items[links.first + i].borders.first;
        for (uint32_t left = terms[i] < 0 ? 0 : crossed[i]; left; left &= left - 1) {
            const int32_t beyond = j->pair->borders.items[first + PO_LOWEST_BIT(left)].beyond;
            if (beyond < 0 || terms[beyond - links.first] < 0)
                return false;
            po_unite(j->roots, terms[i], terms[beyond - links.first]);
        }
    }
    return true;
}

static po_key key_of(const joiner *j, int32_t term)
{
    return po_key_of(j->pair->links.items[j->terms[term].link].face, j->terms[term].triangle + 1);
}

/* The first of one piece's terms that is not before this face and triangle. */
static int32_t find_term(const joiner *j, po_range terms, int32_t face, int32_t triangle)
{
    while (terms.first < terms.end) {
        const int32_t middle = terms.first + (terms.end - terms.first) / 2;
        *(key_of(j, middle) < po_key_of(face, triangle + 1) ? &terms.first : &terms.end) =
            middle + (key_of(j, middle) < po_key_of(face, triangle + 1));
    }
    return terms.first;
}

static void cross_edges(joiner *j, int32_t first)
{
    const po_wall_mesh *mesh = &j->pair->wall->surface;
    for (int32_t i = first; i < j->count - 1; ++i) {
        const int32_t triangle = j->terms[i].triangle;
        for (int k = 0; k < 3 && triangle >= 0; ++k) {
            const int32_t neighbour = mesh->twins[3 * triangle + k] / 3;
            const int32_t other =
                find_term(j, (po_range){i + 1, j->count}, mesh->labels[neighbour], neighbour);
            if (other == j->count || j->terms[other].triangle != neighbour ||
                po_root(j->roots, i) == po_root(j->roots, other))
                continue;
            po_vec corners[3];
            po_triangle_in_grain(j->pair, triangle, corners);
            po_view_link(j->view, j->terms[i].link);
            if (po_kind_of_piece(j->view->piece)
                    ->meets(j->view, corners[k], corners[(k + 1) % 3], 2 * j->pair->tolerance))
                po_unite(j->roots, i, other);
        }
    }
}

/* The winding number at the apex must agree with the sides from which the faces see it. So it keeps clear of
 * them, along one of a few directions that no mesh is likely to have. A sphere moves as a whole. */
static void choose_apex(joiner *j, const po_shape *piece)
{
    static const po_vec ways[] = {{0, 0, 0},           {0.31, 0.53, 0.79},  {-0.83, 0.47, 0.29},
                                  {0.43, -0.89, 0.17}, {0.59, 0.23, -0.73}, {-0.37, -0.61, -0.67}};
    po_wall_pair *p = j->pair;

    const double step = po_is_sphere(piece) ? 4 * p->tolerance : po_inner_radius(piece) / 2;
    double best = -1;
    for (size_t k = 0; k < sizeof ways / sizeof *ways && best < step / 8; ++k) {
        const po_vec apex = po_add_scaled(po_centroid_of(piece), step, ways[k]),
                     in_wall = po_similarity_apply(&p->to_wall, apex);
        const double least =
            po_nearest_on_wall(p->wall, in_wall, step * p->to_wall.scale).distance / p->to_wall.scale;
        j->view->apex = least > best ? apex : j->view->apex;
        best = po_max(best, least);
    }
    if (po_is_sphere(piece)) {
        p->to_wall.rigid.offset = po_similarity_apply(&p->to_wall, j->view->apex);
        j->view->apex = po_vec_of(0, 0, 0);
    }
}

/* Adds a term for a shell that holds the apex of the view's piece. */
static bool add_whole(void *context, int32_t shell, int32_t number)
{
    joiner *j = context;
    if (--j->wholes < 0)
        return false;
    j->terms[j->count] = (po_wall_term){.point = j->view->apex, .shell = shell};
    keep_term(j, (int32_t)(j->view->link - j->pair->links.items), PO_WHOLE_CAP, number);
    return true;
}

static int32_t shell_of(const joiner *j, const po_wall_term *term)
{
    const int32_t face = j->pair->links.items[term->link].face;
    return face < 0 ? term->shell : j->pair->wall->faces[face].shell;
}

/* A piece that the wall passes through, or whose apex it holds, has an overlap with several bounding sheets.
 * One of them then has a negative shadow or is a shared face, or there is a term for the whole piece. Either
 * way, all the piece's terms in that shell are one patch. */
static void join_sheets(joiner *j, int32_t first, const po_shape *piece)
{
    po_wall_term *terms = j->terms;
    const double whole = po_shape_volume(piece),
                 noise = j->pair->tolerance * po_radius_of(piece) * po_radius_of(piece);
    for (int32_t i = first; i < j->count; ++i)
        terms[i].shadow = 0;
    for (int32_t i = first; i < j->count; ++i)
        terms[po_root(j->roots, i)].shadow += terms[i].sums.volume + terms[i].bodies * whole;
    for (int32_t i = first; i < j->count; ++i) {
        const bool is_whole = j->pair->links.items[terms[i].link].face < 0;
        const bool is_negative =
            terms[i].shadow < -noise || (terms[i].is_shared && terms[po_root(j->roots, i)].shadow < noise);
        for (int32_t k = first; (is_whole || is_negative) && k < j->count; ++k)
            if (shell_of(j, &terms[k]) == shell_of(j, &terms[i]))
                po_unite(j->roots, i, k);
    }
}

/* Past the middle of a thin plate, a piece leaves one side's layer and enters the other's. That inner face
 * looks the way of the front through which the piece came, and goes with its patch. */
static void join_plates(joiner *j, int32_t first)
{
    const po_wall_link *links = j->pair->links.items;
    for (int32_t i = first; i < j->count; ++i) {
        const po_wall_link *own = &links[j->terms[i].link];
        int32_t front = i;
        double best = SAME_PLATE;
        for (int32_t k = first; po_is_inner(own->region) && k < j->count; ++k) {
            const po_wall_link *other = &links[j->terms[k].link];
            const double cosine = po_is_inner(other->region) ? 0 : po_dot(own->plane.v, other->plane.v);
            front = cosine > best ? k : front;
            best = po_max(best, cosine);
        }
        po_unite(j->roots, i, front);
    }
}

static void add_piece(joiner *j, po_range links)
{
    const po_wall_link *last = &j->pair->links.items[links.end - 1];
    const po_shape *piece = j->pair->grain->pieces[last->piece];
    const bool is_deep = last->face < 0;
    const int32_t first = j->count;
    j->view->apex = po_centroid_of(piece);
    if (last->may_cut_cap && add_cut_caps(j, links))
        return;
    j->count = first;
    if (is_deep)
        choose_apex(j, piece);
    for (int32_t i = links.first; i < links.end - is_deep; ++i)
        add_link(j, i);
    cross_edges(j, first);
    if (is_deep) {
        j->view->link = last;
        po_visit_windings(j->pair->wall, po_similarity_apply(&j->pair->to_wall, j->view->apex), add_whole, j);
    }
    if (j->count - first > 1) {
        join_sheets(j, first, piece);
        join_plates(j, first);
    }
}

static int32_t piece_of(const joiner *j, int32_t term)
{
    return j->pair->links.items[j->terms[term].link].piece;
}

/* The first term whose piece is not before this one. */
static int32_t first_of_piece(const joiner *j, int32_t piece)
{
    int32_t low = 0;
    for (int32_t high = j->count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        low = piece_of(j, middle) < piece ? middle + 1 : low;
        high = piece_of(j, middle) < piece ? high : middle;
    }
    return low;
}

/* Whether the seam passes through the term's cap, or meets its triangle. */
static bool reaches(joiner *j, const po_seam *seam, const po_wall_term *term)
{
    po_wall_view *view = j->view;
    const po_shape *neighbour = j->pair->grain->pieces[seam->neighbour];
    const double slack = seam->gap + 2 * j->pair->tolerance;
    po_view_link(view, term->link);
    if (term->triangle >= 0) {
        po_triangle_in_grain(j->pair, term->triangle, view->polygon.vertices);
        view->polygon.count = 3;
        po_clip_to_shape(&view->polygon, view->piece, slack, NULL);
    } else {
        po_load_face(&view->polygon, view->piece, seam->face);
        po_clip_polygon(&view->polygon, (po_rows){view->plane.v, view->plane.w + slack});
    }
    po_clip_to_shape(&view->polygon, neighbour, slack, NULL);
    return view->polygon.count > 0;
}

/* Whether the seam's middle is behind both terms' faces, and in the wall. */
static bool is_immersed(joiner *j, const po_seam *seam, const po_wall_term *first, const po_wall_term *second)
{
    const po_wall_pair *p = j->pair;
    po_polygon *polygon = &j->view->polygon;
    po_load_face(polygon, p->grain->pieces[seam->piece], seam->face);
    po_clip_to_shape(polygon, p->grain->pieces[seam->neighbour], seam->gap + 2 * p->tolerance, NULL);
    if (polygon->count == 0)
        return false;
    const po_vec middle = po_similarity_apply(&p->to_wall, po_mean_of_vertices(polygon));
    return po_height(p->links.items[first->link].plane, middle) <= 0 &&
           po_height(p->links.items[second->link].plane, middle) <= 0 && po_wall_holds(p->wall, middle);
}

/* Joins a term to the neighbour's in the same place. With `immersed`, it tries instead the seams that lie in
 * the wall and that no triangle meets, which is slower and seldom needed. */
static void cross_seam(joiner *j, const po_seam *seam, int32_t own, bool immersed)
{
    const po_wall_term *term = &j->terms[own];
    const int32_t face = j->pair->links.items[term->link].face;
    const po_range others = {first_of_piece(j, seam->neighbour), first_of_piece(j, seam->neighbour + 1)};
    for (int32_t k = others.first; k < others.end; ++k) {
        const po_wall_term *other = &j->terms[k];
        if (po_root(j->roots, own) == po_root(j->roots, k))
            continue;
        const bool is_same = face >= 0 && j->pair->links.items[other->link].face == face &&
                             (other->triangle == term->triangle || other->triangle < 0);
        if (immersed ? k > own && shell_of(j, other) == shell_of(j, term) && is_immersed(j, seam, term, other)
                     : is_same && reaches(j, seam, term))
            po_unite(j->roots, own, k);
    }
}

int32_t po_join_wall_terms(po_wall_pair *pair, po_wall_view *view, po_wall_term *terms, int32_t *roots,
                           int32_t wholes)
{
    joiner j = {pair, view, terms, roots, 0, wholes};
    const po_wall_link *links = pair->links.items;
    for (int32_t first = 0, end = 0; first < pair->links.count; first = end) {
        while (end < pair->links.count && links[end].piece == links[first].piece)
            ++end;
        add_piece(&j, (po_range){first, end});
        if (j.wholes < 0)
            return -1;
    }
    const po_compound *grain = pair->grain;
    for (int immersed = 0; j.count > 1 && grain->seams && immersed < 2; ++immersed)
        for (int32_t i = 0; i < j.count; ++i)
            for (int32_t k = grain->seam_starts[piece_of(&j, i)]; k < grain->seam_starts[piece_of(&j, i) + 1];
                 ++k)
                cross_seam(&j, &grain->seams[k], i, immersed);
    for (int32_t i = j.count; i-- > 1;) {
        const int32_t root = po_root(roots, i);
        if (root != i) {
            terms[i].next = terms[root].next;
            terms[root].next = i;
        }
    }
    return j.count;
}
