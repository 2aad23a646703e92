/* Lists the wall's triangles within a skin of each piece of a grain, face by face. The list serves until the
 * grain has moved that far. The skin follows the motion: it is thin for a grain at rest, whose links then
 * have little in them that is not in contact. */
#include "wall_pair.h"

/* As parts of the size of the grain's pieces. */
#define FIRST_SKIN 0x1p-5
#define THINNEST_SKIN 0x1p-9
#define THICKEST_SKIN 0x1p-3

/* A piece is deep if the wall comes this near to its centroid, as a part of its inner radius. */
#define CORE 0.5

/* Borders whose normals have a cosine above this have no corner that could be found well. */
#define STRAIGHT_ON (1 - 1e-6)

enum {
    SHORT_LIFE = 32, /* In calls. A list that lasts no longer doubles the skin, */
    LONG_LIFE = 256, /* and one that lasts this long halves it. */
    FEW_TRIANGLES = 32,
    FEW_FACES = 6
};

typedef struct search {
    po_wall_pair *pair;
    int32_t index;
    const po_shape *piece;
    double reach;
    bool is_deep;
} search;

/* May also be true for a triangle somewhat beyond the reach. */
static bool is_near(search *s, int32_t triangle)
{
    const po_wall_pair *p = s->pair;
    const po_vec centroid = po_centroid_of(s->piece);
    const po_rows plane = po_plane_in_grain(p, po_face_of_triangle(p->wall, triangle)->plane);
    if (po_bottom_over(s->piece, plane) > s->reach)
        return false;
    enum { ROOM = 32 }; /* A polygon that outgrows it stays too large, which is safe. */
    po_vec corners[3], vertices[ROOM];
    po_triangle_in_grain(p, triangle, corners);
    const double core = CORE * po_inner_radius(s->piece) + s->reach;
    const bool is_sphere = po_is_sphere(s->piece);
    if (is_sphere || fabs(po_height(plane, centroid)) <= core) {
        const double distance = po_length(po_sub(po_nearest_on_triangle(corners, centroid), centroid));
        s->is_deep |= distance <= core;
        if (is_sphere)
            return distance <= po_radius_of(s->piece) + s->reach;
    }
    po_polygon polygon = {vertices, 0, ROOM};
    po_copy_polygon(&polygon, &(po_polygon){corners, 3, 3});
    po_clip_to_shape(&polygon, s->piece, s->reach, NULL);
    return polygon.count > 0;
}

/* A node is tested by the piece's box; a small one also by its ball against the piece's planes. */
static bool list_triangles(search *s)
{
    po_wall_pair *p = s->pair;
    const po_aabb own = po_aabb_of(s->piece);
    const po_vec centre = po_similarity_apply(&p->to_wall, po_aabb_centre(&own));
    const double size = po_is_sphere(s->piece) ? po_radius_of(s->piece) : po_half_diagonal(own);
    const po_aabb box = po_aabb_grown((po_aabb){centre, centre}, p->to_wall.scale * (size + s->reach));
    const po_bvh *bvh = &p->wall->surface.bvh;
    for (int32_t k = 0; k < 2 * bvh->count - 1;) {
        const po_bvh_node *node = &bvh->nodes[k];
        bool meets = po_aabbs_meet(&node->box, &box);
        const double radius = meets ? po_half_diagonal(node->box) / p->to_wall.scale : size;
        if (radius < size)
            meets = po_height_over(s->piece, po_point_in_grain(p, po_aabb_centre(&node->box))) <=
                    radius + s->reach;
        if (meets && node->count == 1 && is_near(s, node->item)) {
            if (!PO_WALL_RESERVE(p->triangles, p->triangles.count + 1))
                return false;
            p->triangles.items[p->triangles.count++] =
                po_key_of(p->wall->surface.labels[node->item], node->item);
        }
        k += meets ? 1 : 2 * node->count - 1;
    }
    return true;
}

/* `spoke` is a half-edge that leaves the tip, or -1. */
static bool list_tip(const search *s, int32_t spoke, po_wall_link *link)
{
    po_wall_pair *p = s->pair;
    const po_half_edge *edges = po_half_edges_of(s->piece);
    const int32_t valence = link->sides.end - link->sides.first;
    link->tip = (po_range){p->sides.count, p->sides.count + (spoke < 0 ? 0 : 1 + valence)};
    if (!PO_WALL_RESERVE(p->sides, link->tip.end))
        return false;
    if (spoke >= 0)
        p->sides.items[p->sides.count++] = edges[spoke].from;
    for (; p->sides.count < link->tip.end;
         spoke = po_next_in_face(po_face_starts_of(s->piece), edges[spoke].neighbour, edges[spoke].twin))
        p->sides.items[p->sides.count++] = edges[spoke].to;
    return true;
}

static bool list_sides(const search *s, po_wall_link *link)
{
    po_wall_pair *p = s->pair;
    const po_rows plane = po_plane_in_grain(p, link->plane);
    const po_half_edge *edges = po_half_edges_of(s->piece);
    int32_t spoke = -1;
    bool is_tip = true;
    link->sides.first = p->sides.count;
    for (int32_t face = 0; face < s->piece->planes.count; ++face) {
        const int32_t *starts = po_face_starts_of(s->piece);
        bool reaches = false;
        for (int32_t i = starts[face]; i < starts[face + 1]; ++i) {
            if (po_height(plane, po_vertex_of(s->piece, edges[i].from)) > s->reach)
                continue;
            is_tip &= spoke < 0 || edges[spoke].from == edges[i].from;
            spoke = i;
            reaches = true;
        }
        if (reaches && !PO_WALL_RESERVE(p->sides, p->sides.count + 1))
            return false;
        if (reaches)
            p->sides.items[p->sides.count++] = face;
    }
    link->sides.end = p->sides.count;
    return list_tip(s, is_tip ? spoke : -1, link);
}

static bool are_within(const po_wall_pair *p, po_range triangles, po_rows border)
{
    for (int32_t i = triangles.first; i < triangles.end; ++i) {
        po_vec corners[3];
        po_load_triangle(p->wall->surface.triangles, po_key_at(p->triangles.items[i], 1), corners);
        for (int k = 0; k < 3; ++k)
            if (po_height(border, corners[k]) > p->tolerance * p->to_wall.scale)
                return false;
    }
    return true;
}

/* Of the links from `first` on, the one with this face; or -1. */
static int32_t find_link(const po_wall_pair *p, int32_t first, int32_t face)
{
    while (first < p->links.count && p->links.items[first].face != face)
        ++first;
    return first < p->links.count ? first : -1;
}

static bool list_borders(const search *s, int32_t first_link, po_wall_link *link)
{
    po_wall_pair *p = s->pair;
    const po_wall_mesh *mesh = &p->wall->surface;
    po_wall_view view = {.pair = p, .link = link, .piece = s->piece};
    link->borders.first = p->borders.count;
    link->is_convex = link->triangles.end - link->triangles.first <= FEW_TRIANGLES;
    for (int32_t i = 3 * link->triangles.first; i < 3 * link->triangles.end; ++i) {
        const int32_t h = 3 * po_key_at(p->triangles.items[i / 3], 1) + i % 3;
        const int32_t beyond = mesh->labels[mesh->twins[h] / 3];
        if (beyond == link->face)
            continue;
        const po_vec from = mesh->triangles.vertices[mesh->triangles.corners[h]];
        const po_vec to = mesh->triangles.vertices[mesh->triangles.corners[po_next_half_edge(h)]];
        if (!po_kind_of_piece(s->piece)->meets(&view, po_point_in_grain(p, from), po_point_in_grain(p, to),
                                               s->reach))
            continue;
        if (!PO_WALL_RESERVE(p->borders, p->borders.count + 1))
            return false;
        const po_vec outward = po_normalize(po_cross(po_sub(to, from), link->plane.v));
        const po_rows border = {outward, po_dot(outward, from)};
        p->borders.items[p->borders.count++] = (po_wall_border){border, find_link(p, first_link, beyond)};
        link->is_convex = link->is_convex && are_within(p, link->triangles, border);
    }
    link->borders.end = p->borders.count;
    return true;
}

/* No seam of the grain may come near, as those are followed triangle by triangle. */
static bool suits_cut_cap(const search *s, const po_wall_link *link)
{
    const po_wall_pair *p = s->pair;
    const int32_t *sides = p->sides.items;
    if (po_is_inner(link->region) || po_norm1(link->plane.v) == 0)
        return false;
    for (int32_t k = p->grain->seam_starts[s->index]; k < p->grain->seam_starts[s->index + 1]; ++k)
        for (int32_t i = link->sides.first; i < link->sides.end; ++i)
            if (p->grain->seams[k].face == sides[i])
                return false;
    return true;
}

/* Whether the borders are few, and make proper corners. */
static bool is_plain_polygon(const po_wall_pair *p, const po_wall_link *link)
{
    if (!link->is_convex || link->borders.end - link->borders.first > PO_MAX_CUT_BORDERS)
        return false;
    for (int32_t i = link->borders.first; i < link->borders.end; ++i)
        for (int32_t k = link->borders.first; k < i; ++k)
            if (po_dot(p->borders.items[i].plane.v, p->borders.items[k].plane.v) > STRAIGHT_ON)
                return false;
    return true;
}

/* Completes a piece's links. */
static bool describe_links(const search *s, int32_t first)
{
    po_wall_pair *p = s->pair;
    po_wall_link *const begin = p->links.items + first, *const end = p->links.items + p->links.count;
    bool may_cut = end - begin <= PO_MAX_CUT_FACES, shares_tip = true;
    for (po_wall_link *link = begin; link < end; ++link) {
        if (!list_sides(s, link))
            return false;
        may_cut = may_cut && suits_cut_cap(s, link);
        shares_tip = shares_tip && link->tip.end > link->tip.first &&
                     p->sides.items[link->tip.first] == p->sides.items[begin->tip.first];
    }
    for (po_wall_link *link = begin; link < end; ++link) {
        link->may_hold_cap = end - begin <= FEW_FACES && po_norm1(link->plane.v) > 0;
        if ((link->may_hold_cap || may_cut) && !list_borders(s, first, link))
            return false;
        may_cut = may_cut && is_plain_polygon(p, link);
    }
    for (po_wall_link *link = begin; link < end; ++link) {
        link->may_cut_cap = may_cut;
        link->shares_tip = shares_tip;
    }
    return true;
}

/* Makes the links of the triangles from `first` on. */
static bool list_links(const search *s, int32_t first)
{
    po_wall_pair *p = s->pair;
    const po_key *keys = p->triangles.items;
    const int32_t first_link = p->links.count;
    for (int32_t end = first; first < p->triangles.count; first = end) {
        const int32_t index = po_key_at(keys[first], 0);
        while (end < p->triangles.count && po_key_at(keys[end], 0) == index)
            ++end;
        if (!PO_WALL_RESERVE(p->links, p->links.count + 1))
            return false;
        const po_wall_face *face = &p->wall->faces[index];
        p->links.items[p->links.count++] = (po_wall_link){.plane = face->plane,
                                                          .piece = s->index,
                                                          .face = index,
                                                          .region = face->region,
                                                          .triangles = {first, end}};
    }
    return describe_links(s, first_link);
}

/* `travel` is how far the grain has moved since all its pieces were clear of being deep. */
static bool search_piece(po_wall_pair *p, int32_t index, double travel)
{
    search s = {p, index, p->grain->pieces[index], p->skin + 4 * p->tolerance + p->grain->widest_gap, false};
    const int32_t first = p->triangles.count;
    if (!list_triangles(&s))
        return false;
    if (p->triangles.count > first) {
        po_sort_keys(p->triangles.items + first, (size_t)(p->triangles.count - first));
        if (!list_links(&s, first))
            return false;
    }
    if (!s.is_deep && !(travel < CORE * po_inner_radius(s.piece)))
        s.is_deep = po_wall_holds(p->wall, po_similarity_apply(&p->to_wall, po_centroid_of(s.piece)));
    if (!s.is_deep)
        return true;
    if (!PO_WALL_RESERVE(p->links, p->links.count + 1))
        return false;
    p->links.items[p->links.count++] =
        (po_wall_link){.piece = index, .face = -1, .triangles = {p->triangles.count, p->triangles.count}};
    p->is_deep = true;
    return true;
}

/* In the grain's lengths. */
static double skin_left(const po_wall_pair *p)
{
    return p->skin - po_drift(&p->to_wall, &p->searched, p->middle, p->lever, false) /
                         po_min(p->to_wall.scale, p->searched.scale);
}

/* A sphere of the same size has only slid, which is quicker to measure. */
static bool is_within_skin(const po_wall_pair *p)
{
    if (po_is_sphere(p->grain->farthest) && p->to_wall.scale == p->searched.scale)
        return po_norm1(po_sub(p->to_wall.rigid.offset, p->searched.rigid.offset)) * p->per_scale <= p->skin;
    return skin_left(p) >= 0;
}

static void start_anew(po_wall_pair *p)
{
    const po_aabb *box = &p->grain->bvh.nodes[0].box;
    p->fingerprints[0] = p->body->fingerprint;
    p->fingerprints[1] = p->grain->fingerprint;
    p->middle = po_aabb_centre(box);
    p->lever = po_half_diagonal(*box);
    p->skin = FIRST_SKIN * p->grain->piece_size;
    p->past.count = 0;
}

po_status po_update_wall_links(po_wall_pair *p)
{
    double travel = INFINITY;
    if (p->fingerprints[0] != p->body->fingerprint || p->fingerprints[1] != p->grain->fingerprint) {
        start_anew(p);
    } else if (p->searched.scale > 0) {
        const double size = p->grain->piece_size;
        p->age += p->age < LONG_LIFE;
        const bool thins = p->age == LONG_LIFE && p->skin > THINNEST_SKIN * size;
        if (!thins && is_within_skin(p))
            return PO_OK;
        travel = p->is_deep ? INFINITY : p->skin - skin_left(p);
        const double thickest = (p->triangles.count > FEW_TRIANGLES ? FIRST_SKIN : THICKEST_SKIN) * size;
        p->skin = thins ? p->skin / 2 : po_min(p->age <= SHORT_LIFE ? 2 * p->skin : p->skin, thickest);
    }
    p->searched.scale = 0;
    p->links.count = p->triangles.count = p->borders.count = p->sides.count = p->age = 0;
    p->is_deep = false;
    for (int32_t i = 0; i < p->grain->piece_count; ++i)
        if (!search_piece(p, i, travel))
            return PO_ERROR_MEMORY;
    p->searched = p->to_wall;
    return PO_OK;
}

double po_wall_pair_clearance(const po_wall_pair *p)
{
    const double of_ball = po_box_clearance(p->body, p->grain, &p->to_wall);
    return p->scale *
           (po_max(p->to_wall.scale * skin_left(p), of_ball) - 2 * p->to_wall.scale * p->tolerance);
}
