/* The contacts of a wall's patches (wall_pair.h). */
#include "polyoverlap/mass.h"
#include "wall_pair.h"

/* The rounding of a wall's points in the grain's frame, as a part of the wall's radius. */
#define WALL_ROUNDING 0x1p-49

/* A face that turns less than this toward a normal only slides along it. */
#define SLIDING_COSINE 1e-6

enum { FEW_WHOLES = 4, TERMS_ON_STACK = 32, VERTICES_ON_STACK = 128 };

/* An inner face counts only where there is no other. */
static bool is_larger(const po_wall_pair *p, const po_wall_term *first, const po_wall_term *second)
{
    const bool is_inner = po_is_inner(p->links.items[second->link].region);
    return is_inner != po_is_inner(p->links.items[first->link].region)
               ? is_inner
               : first->sums.gross_area > second->sums.gross_area;
}

/* Also finds the largest term. */
static po_wall_sums sum_patch(const po_wall_pair *p, const po_wall_term *terms, int32_t root,
                              int32_t *largest)
{
    po_wall_sums sum = terms[root].sums;
    *largest = root;
    for (int32_t i = terms[root].next; i >= 0; i = terms[i].next) {
        const po_wall_sums *s = &terms[i].sums;
        sum = (po_wall_sums){sum.volume + s->volume, sum.gross_area + s->gross_area,
                             po_add(sum.centre, s->centre), po_add(sum.area, s->area),
                             po_add(sum.moment, s->moment)};
        *largest = is_larger(p, &terms[i], &terms[*largest]) ? i : *largest;
    }
    /* A piece's terms follow each other, so that its whole copies cancel exactly. */
    for (int32_t i = root, bodies = 0; i >= 0; i = terms[i].next) {
        const int32_t piece = p->links.items[terms[i].link].piece, next = terms[i].next;
        bodies += terms[i].bodies;
        if (bodies == 0 || (next >= 0 && p->links.items[terms[next].link].piece == piece))
            continue;
        const double volume = bodies * po_shape_volume(p->grain->pieces[piece]);
        sum.volume += volume;
        sum.centre = po_add_scaled(sum.centre, volume, po_centroid_of(p->grain->pieces[piece]));
        bodies = 0;
    }
    return sum;
}

static bool has_area(const po_wall_view *view, const po_wall_term *term)
{
    return term->sums.gross_area > 4 * view->pair->tolerance * po_radius_of(view->piece);
}

/* The greater of a depth and that of the view's cut cap. Not all its link's triangles need be in the piece.
 */
static double deepen_by_cut_cap(po_wall_view *view, po_vec normal, double depth)
{
    const po_piece_kind *kind = po_kind_of_piece(view->piece);
    const po_range triangles = view->link->triangles;
    for (int32_t i = triangles.first; i < triangles.end; ++i) {
        po_vec corners[3];
        po_wall_term term;
        po_triangle_in_grain(view->pair, po_key_at(view->pair->triangles.items[i], 1), corners);
        const double own = kind->exit(view, corners, normal);
        if (own > depth && (triangles.end - triangles.first == 1 ||
                            (kind->shadow(view, corners, &term) && has_area(view, &term))))
            depth = own;
    }
    return depth;
}

static double depth_of(po_wall_view *view, const po_wall_term *terms, int32_t root, po_vec normal)
{
    if (terms[root].next < 0 && terms[root].triangle == PO_WHOLE_CAP)
        return terms[root].depth;
    double depth = 0;
    for (int32_t i = root; i >= 0; i = terms[i].next) {
        po_view_link(view, terms[i].link);
        view->apex = po_centroid_of(view->piece);
        const double cosine = po_dot(normal, view->plane.v);
        if (cosine < SLIDING_COSINE || !has_area(view, &terms[i]))
            continue;
        if (terms[i].triangle == PO_WHOLE_CAP) {
            depth = po_max(depth, terms[i].depth / cosine);
        } else if (terms[i].triangle == PO_CUT_CAP) {
            depth = deepen_by_cut_cap(view, normal, depth);
        } else {
            po_vec corners[3];
            po_triangle_in_grain(view->pair, terms[i].triangle, corners);
            depth = po_max(depth, po_kind_of_piece(view->piece)->exit(view, corners, normal));
        }
    }
    return depth;
}

/* A patch with no area leaves by the nearest face. */
static void find_way_out(const po_wall_pair *p, const po_wall_term *terms, int32_t root, po_wall_patch *patch,
                         po_contact *contact)
{
    const po_wall_face *face =
        po_nearest_outer_face(p->wall, po_similarity_apply(&p->to_wall, patch->on_grain));
    po_rows plane = po_plane_in_grain(p, face->plane);
    plane.v = po_norm1(plane.v) > 0 ? plane.v : po_vec_of(0, 0, 1);
    patch->region = patch->face < 0 ? face->region : patch->region;
    patch->normal = plane.v;
    for (int32_t i = root; i >= 0; i = terms[i].next)
        contact->depth = po_max(
            contact->depth, -po_bottom_over(p->grain->pieces[p->links.items[terms[i].link].piece], plane));
}

/* For bodies that touch: a face of the wall that the piece stays in front of, or else the piece's own face
 * that the wall's point is least behind. */
static po_vec touching_normal(po_wall_view *view, const po_wall_term *terms, int32_t root, po_vec point)
{
    po_vec sum = {0, 0, 0};
    for (int32_t i = root, last = -1; i >= 0; last = terms[i].link, i = terms[i].next) {
        po_view_link(view, terms[i].link);
        if (terms[i].link != last && po_bottom_over(view->piece, view->plane) >= -4 * view->pair->tolerance)
            sum = po_add(sum, view->plane.v);
    }
    if (po_norm1(sum) > SLIDING_COSINE)
        return po_normalize(sum);
    po_rows highest = {
        po_norm1(point) > view->pair->tolerance / 16 ? po_normalize(point) : po_vec_of(0, 0, 1), INFINITY};
    for (int32_t face = 0; face < view->piece->planes.count; ++face)
        if (po_height(po_plane_of(view->piece, face), point) > po_height(highest, point))
            highest = po_plane_of(view->piece, face);
    return po_negate(highest.v);
}

/* In the grain's frame, from the wall to the grain. The point and the normal go into the patch. */
static void report_patch(po_wall_view *view, const po_wall_term *terms, int32_t root, bool with_depth,
                         po_wall_patch *patch, po_contact *contact)
{
    const po_wall_pair *p = view->pair;
    int32_t largest;
    const po_wall_sums sum = sum_patch(p, terms, root, &largest);
    const po_wall_link *link = &p->links.items[terms[largest].link];
    patch->link = terms[largest].link;
    patch->piece = link->piece;
    patch->face = link->face;
    patch->region = po_is_inner(link->region) ? ~link->region : link->region;
    contact->status = PO_OK;
    contact->area = contact->depth = 0;
    const double size = po_compound_radius(p->grain), tolerance = p->tolerance;
    const bool is_cap = terms[largest].triangle == PO_WHOLE_CAP;
    if (sum.volume <= (is_cap ? 0 : tolerance * po_max(sum.gross_area, 64 * tolerance * size))) {
        *contact = (po_contact){.state = PO_TOUCHING};
        patch->on_grain = terms[largest].point;
        patch->normal = touching_normal(view, terms, root, patch->on_grain);
        return;
    }
    const double area = po_length(sum.area);
    contact->volume = sum.volume;
    patch->on_grain = po_scale(1 / sum.volume, sum.centre);
    po_put_vec(contact->moment, po_sub(sum.moment, po_cross(patch->on_grain, sum.area)));
    if (area <= 4 * tolerance * size && area <= sum.gross_area / 256) {
        contact->state = PO_ENCLOSED;
        find_way_out(p, terms, root, patch, contact);
        contact->depth = with_depth ? contact->depth : 0;
        return;
    }
    contact->state = PO_OVERLAPPING;
    contact->area = area;
    patch->normal = po_scale(1 / area, sum.area);
    contact->depth = with_depth ? depth_of(view, terms, root, patch->normal) : 0;
}

/* From the grain's frame to the world, and to the wall's frame. */
static void place_contact(const po_wall_pair *p, const po_similarity *to_world, po_wall_patch *patch,
                          po_contact *contact)
{
    const po_matrix *rotation = &to_world->rigid.rotation;
    const double scale = to_world->scale, cube = scale * scale * scale;
    contact->volume *= cube;
    contact->area *= scale * scale;
    contact->depth *= scale;
    po_put_vec(contact->point, po_similarity_apply(to_world, patch->on_grain));
    po_put_vec(contact->normal, po_scale(p->sign, po_multiply(rotation, patch->normal)));
    po_put_vec(contact->moment, po_scale(p->sign * cube, po_multiply(rotation, po_vec_at(contact->moment))));
    patch->on_wall = po_similarity_apply(&p->to_wall, patch->on_grain);
    patch->normal = po_multiply(&p->to_wall.rigid.rotation, patch->normal);
}

static po_status find_contacts(po_wall_pair *p, const po_similarity *to_world, bool with_depth)
{
    po_wall_term few_terms[TERMS_ON_STACK];
    int32_t few_roots[TERMS_ON_STACK];
    po_vec few_vertices[VERTICES_ON_STACK];
    const int32_t room = p->grain->max_edges + 2 * p->grain->max_faces + 8;
    if (room > VERTICES_ON_STACK && !PO_WALL_RESERVE(p->vertices, room))
        return PO_ERROR_MEMORY;
    po_wall_view view;
    view.pair = p;
    view.polygon = (po_polygon){room > VERTICES_ON_STACK ? p->vertices.items : few_vertices, 0, room};
    po_wall_term *terms = few_terms;
    int32_t *roots = few_roots;
    int32_t count = -1;
    for (int32_t wholes = FEW_WHOLES; count < 0; wholes *= 2) {
        const int32_t most = p->triangles.count + wholes;
        if (most > TERMS_ON_STACK && (!PO_WALL_RESERVE(p->terms, most) || !PO_WALL_RESERVE(p->roots, most)))
            return PO_ERROR_MEMORY;
        terms = most > TERMS_ON_STACK ? p->terms.items : few_terms;
        roots = most > TERMS_ON_STACK ? p->roots.items : few_roots;
        count = po_join_wall_terms(p, &view, terms, roots, wholes);
    }
    for (int32_t i = 0; i < count; ++i) {
        if (roots[i] != i)
            continue;
        const int32_t k = p->contacts.count;
        if (!PO_WALL_RESERVE(p->contacts, k + 1) || !PO_WALL_RESERVE(p->patches, k + 1) ||
            !PO_WALL_RESERVE(p->past, k + 1) || !PO_WALL_RESERVE(p->previous, k + 1))
            return PO_ERROR_MEMORY;
        report_patch(&view, terms, i, with_depth, &p->patches.items[k], &p->contacts.items[k]);
        place_contact(p, to_world, &p->patches.items[k], &p->contacts.items[k]);
        ++p->contacts.count;
    }
    return PO_OK;
}

po_status po_begin_wall_pair(const po_compound *const bodies[2], const po_pose *const poses[2], po_vec shift,
                             bool with_depth, po_wall_pair *p)
{
    const int wall = bodies[1]->wall != NULL;
    const po_pose *own = poses[wall], *other = poses[!wall];
    p->body = bodies[wall];
    p->wall = p->body->wall;
    p->scale = own->scale;
    p->grain = bodies[!wall];
    p->sign = wall ? -1 : 1;
    p->contacts.count = 0;
    const po_vec a = po_vec_at(poses[0]->position), b = po_vec_at(poses[1]->position);
    const po_matrix rotation = po_pose_matrix(own);
    const bool is_sphere = po_is_sphere(p->grain->farthest);
    const po_similarity to_world = {
        {is_sphere ? rotation : po_pose_matrix(other), wall ? a : po_add(b, shift)}, other->scale};
    p->to_wall = (po_similarity){
        {is_sphere ? (po_matrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
                   : po_relative_matrix(&rotation, &to_world.rigid.rotation),
         po_scale(p->sign / own->scale, po_multiply_transposed(&rotation, po_add(po_sub(b, a), shift)))},
        other->scale / own->scale};
    p->per_scale = own->scale / other->scale;
    p->tolerance = PO_TOLERANCE * po_compound_radius(p->grain) +
                   (WALL_ROUNDING * po_compound_radius(bodies[wall]) + p->wall->flatness) * p->per_scale;
    const po_status status = po_update_wall_links(p);
    return status == PO_OK && p->links.count > 0 ? find_contacts(p, &to_world, with_depth) : status;
}

void po_release_wall_pair(po_wall_pair *p)
{
    void *const blocks[] = {p->links.items,   p->sides.items, p->borders.items,  p->contacts.items,
                            p->patches.items, p->past.items,  p->previous.items, p->triangles.items,
                            p->terms.items,   p->roots.items, p->vertices.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; ++i)
        po_array_free(blocks[i]);
    free(p);
}
