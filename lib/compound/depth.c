/* The depth of a patch, and the normal of one without area. Neither adds up from the links' own, which are
 * measured along normals that the seams tilt.
 *
 * As body 1 moves along the normal, two pieces last touch at one point of each: their exit. If such a point
 * lies on a seam, the bodies may not yet have parted, and the pieces beyond the seam take over. They must
 * then overlap with volume; pieces that slide along each other, as in a flush fit, hold nothing back. */
#include "patches.h"
#include "polygon.h"
#include "polyoverlap/contact.h"

enum { MAX_AHEAD = 16, MAX_NORMALS = 8, MAX_TRIED_FACES = 16 };

/* The cosine above which the normals of two links count as one. */
#define SAME_NORMAL (1 - 0x1p-40)

static po_exit exit_of(const po_links *l, po_key key, po_vec normal, po_cast_hint *hint)
{
    const po_pose *poses = l->posed.poses;
    return po_cast_exit(po_piece_of(l, key, 0), &poses[0], po_piece_of(l, key, 1), &poses[1], normal, hint);
}

/* How far the pieces reach past each other along the normal: the support of their Minkowski difference. It
 * is an upper bound on their exit. */
static double extent_of(const po_links *l, po_key key, po_vec normal)
{
    const po_posed_pair *p = &l->posed;
    double extent = po_dot(normal, po_vec_at(p->poses[0].position));
    for (int body = 0; body < 2; ++body) {
        const po_vec along = po_multiply_transposed(&p->rotations[body], body ? po_negate(normal) : normal);
        extent += p->poses[body].scale * po_support_of(po_piece_of(l, key, body), along);
    }
    return extent;
}

/* Whether the pieces overlap with volume between two distances. Their penetration is a concave function of
 * the distance, so halfway it is at least half its greatest. */
static bool overlap_between(const po_links *l, po_key key, po_vec normal, double from, double to)
{
    const po_posed_pair *p = &l->posed;
    if (to <= from + p->tolerance)
        return false;
    po_pose moved = p->poses[1];
    po_put_vec(moved.position, po_scale((from + to) / 2, normal));
    po_contact contact;
    po_collide(po_piece_of(l, key, 0), &p->poses[0], po_piece_of(l, key, 1), &moved, NULL, &contact);
    return contact.depth > po_sliver_thickness(p);
}

/* The pieces of one body that hold a point, and that seams connect round it. */
typedef struct star {
    const po_compound *compound;
    po_vec point;
    double slack;
    int count;
    int32_t pieces[PO_MAX_AT_A_POINT];
} star;

static bool add_to_star(void *context, const po_seam *seam)
{
    star *s = context;
    po_shape *const *pieces = s->compound->pieces;
    if (po_height(po_plane_of(pieces[seam->piece], seam->face), s->point) < -s->slack)
        return true;
    for (int i = 0; i < s->count; ++i)
        if (s->pieces[i] == seam->neighbour)
            return true;
    if (s->count < PO_MAX_AT_A_POINT && po_height_over(pieces[seam->neighbour], s->point) <= s->slack)
        s->pieces[s->count++] = seam->neighbour;
    return s->count < PO_MAX_AT_A_POINT;
}

static void find_star(const po_posed_pair *p, int body, int32_t piece, po_vec point, star *s)
{
    s->compound = p->bodies[body];
    s->point = point;
    s->slack = 2 * (p->gap + p->tolerance) / p->poses[body].scale;
    s->count = 1;
    s->pieces[0] = piece;
    const po_aabb box = po_aabb_grown((po_aabb){point, point}, s->slack);
    for (int i = 0; i < s->count; ++i)
        po_visit_seams(s->compound, s->pieces[i], &box, add_to_star, s);
}

typedef struct parting {
    po_key key;
    po_exit last;
} parting;

/* A sweep over the distance, through the pairs that take over from one link. */
typedef struct sweep {
    const po_links *l;
    int32_t patch;
    po_vec normal;
    parting now;
    int body;              /* Whose seams are being visited. */
    po_similarity into[2]; /* As in po_posed_pair, at the present distance. */
    int count;
    parting ahead[MAX_AHEAD]; /* The pairs that still overlap. */
} sweep;

/* The patch's own links have their own turn. */
static bool may_take_over(const sweep *s, po_key key)
{
    const int32_t link = po_find_link(s->l, key);
    bool is_known = link >= 0 && s->l->roots[link] == s->patch;
    for (int i = 0; i < s->count; ++i)
        is_known |= s->ahead[i].key == key;
    return !is_known && extent_of(s->l, key, s->normal) > s->now.last.distance + s->l->posed.tolerance;
}

static parting take_first(sweep *s)
{
    int first = 0;
    for (int i = 1; i < s->count; ++i)
        first = s->ahead[i].last.distance < s->ahead[first].last.distance ? i : first;
    const parting taken = s->ahead[first];
    s->ahead[first] = s->ahead[--s->count];
    return taken;
}

static void try_pair(sweep *s, po_key key)
{
    const po_exit last = exit_of(s->l, key, s->normal, &(po_cast_hint){0});
    if (!overlap_between(s->l, key, s->normal, s->now.last.distance, last.distance))
        return;
    if (s->count == MAX_AHEAD)
        take_first(s);
    s->ahead[s->count++] = (parting){key, last};
}

/* How many vertices of one piece lie in the plane at which the present pair parts; at most 3. */
static int count_last_vertices(const sweep *s, int body)
{
    const po_posed_pair *p = &s->l->posed;
    const po_shape *piece = po_piece_of(s->l, s->now.key, body);
    const po_vec outward =
        po_scale(body ? -1 : 1, po_multiply_transposed(&p->rotations[body], s->now.last.normal));
    const double least = po_dot(outward, s->now.last.points[body]) -
                         po_norm1(outward) * (p->gap + p->tolerance) / p->poses[body].scale;
    int count = 0;
    for (int32_t i = 0; i < piece->vertices.count; ++i)
        count += po_dot(outward, po_vertex_of(piece, i)) >= least;
    return po_min_int(count, 3);
}

/* A face that leaves an edge or a face has many last points, of which the exit is just one. */
static bool parts_flat(const sweep *s)
{
    const int second = count_last_vertices(s, 1), first = second > 1 ? count_last_vertices(s, 0) : 0;
    return first > 1 && first + second > 4;
}

/* For pieces that part flat: a seam counts if the other piece then reaches any of it. */
static bool try_across_seam(void *context, const po_seam *seam)
{
    sweep *s = context;
    const po_posed_pair *p = &s->l->posed;
    const po_compound *own = p->bodies[s->body];
    const po_shape *other = po_piece_of(s->l, s->now.key, !s->body);
    const po_key key = po_key_with(s->now.key, s->body, seam->neighbour);
    const po_rows plane =
        po_plane_into(&s->into[!s->body], po_plane_of(own->pieces[seam->piece], seam->face));
    const double slack = p->gap + p->tolerance;
    if (po_top_over(other, plane) <= slack / p->poses[!s->body].scale || !may_take_over(s, key))
        return true;
    po_vec vertices[PO_VERTICES_ON_STACK];
    po_polygon polygon = {vertices, 0, PO_VERTICES_ON_STACK};
    po_load_seam_within(&polygon, own, seam, (const po_shape *[]){other, other},
                        slack / p->poses[s->body].scale, &s->into[s->body]);
    if (polygon.count > 0)
        try_pair(s, key);
    return true;
}

/* Adds the pairs that go on from the present one: round its exit, or across one of its seams. */
static void hand_over(sweep *s)
{
    const po_posed_pair *p = &s->l->posed;
    star stars[2];
    const bool flat = !po_has_sphere(p) && parts_flat(s);
    for (int body = 0; body < 2; ++body)
        find_star(p, body, po_key_at(s->now.key, body), s->now.last.points[body], &stars[body]);
    for (int body = 0; body < 2 && flat; ++body) {
        const double moved = (body ? -1 : 1) * s->now.last.distance / p->poses[body].scale;
        s->into[body] = p->into[body];
        s->into[body].rigid.offset = po_add_scaled(p->into[body].rigid.offset, moved,
                                                   po_multiply_transposed(&p->rotations[body], s->normal));
    }
    for (int k = 1; k < stars[0].count * stars[1].count; ++k) {
        const po_key key =
            po_key_of(stars[0].pieces[k % stars[0].count], stars[1].pieces[k / stars[0].count]);
        if (may_take_over(s, key))
            try_pair(s, key);
    }
    for (s->body = 0; s->body < 2 && flat; ++s->body)
        po_visit_seams_near(s->l, s->now.key, s->body, &s->into[s->body], try_across_seam, s);
}

double po_patch_depth(po_links *l, int32_t patch, po_vec normal, double enough)
{
    const po_posed_pair *p = &l->posed;
    /* Whatever is in a half-space is in the patch already. */
    const bool goes_on =
        !po_compound_is_half_space(p->bodies[0]) && (p->bodies[0]->seams || p->bodies[1]->seams);
    const bool several = l->links[patch].next >= 0;
    sweep s;
    s.l = l;
    s.patch = patch;
    s.normal = normal;
    double depth = 0;
    for (int32_t i = patch; i >= 0 && depth < enough; i = l->links[i].next) {
        s.now = (parting){l->keys[i], exit_of(l, l->keys[i], normal, &l->links[i].hint)};
        const bool is_sliver = l->overlaps[i].volume <= po_sliver_thickness(p) * l->overlaps[i].area;
        if (several && is_sliver && !overlap_between(l, s.now.key, normal, 0, s.now.last.distance))
            continue;
        for (s.count = 0; goes_on && s.now.last.distance < enough; s.now = take_first(&s)) {
            hand_over(&s);
            if (s.count == 0)
                break;
        }
        depth = po_max(depth, s.now.last.distance);
    }
    return depth;
}

/* The greatest extent of the patch's links: about 0 if a plane with this normal separates each. */
static double patch_extent(po_links *l, int32_t patch, po_vec normal, double enough)
{
    double extent = -INFINITY;
    for (int32_t i = patch; i >= 0 && extent < enough; i = l->links[i].next)
        extent = po_max(extent, extent_of(l, l->keys[i], normal));
    return extent;
}

typedef struct directions {
    int count;
    po_vec items[1 + MAX_NORMALS * MAX_NORMALS + 2 * MAX_TRIED_FACES];
} directions;

static void add_direction(directions *d, po_vec direction)
{
    if (po_dot(direction, direction) > 1 - SAME_NORMAL)
        d->items[d->count++] = po_normalize(direction);
}

/* Lists the links' different normals, and returns their number. */
static int list_normals(const po_links *l, int32_t patch, po_vec normals[MAX_NORMALS])
{
    int count = 0;
    for (int32_t i = patch; i >= 0 && count < MAX_NORMALS; i = l->links[i].next) {
        normals[count] = po_vec_at(l->overlaps[i].normal);
        int same = 0;
        while (same < count && po_dot(normals[same], normals[count]) < SAME_NORMAL)
            ++same;
        count += same == count;
    }
    return count;
}

/* The mean of the links' normals, each of them, and the normals of some faces of the largest link. Bodies
 * that touch are free in the cone n . x >= 0 of all those normals n, whose edges are their cross products. */
static void list_directions(const po_links *l, int32_t patch, bool touches, directions *d)
{
    po_vec normals[MAX_NORMALS], sum = {0, 0, 0};
    const int count = list_normals(l, patch, normals);
    d->count = 0;
    for (int i = 0; i < count; ++i)
        sum = po_add(sum, normals[i]);
    if (touches && count > 1)
        add_direction(d, sum);
    for (int i = 0; i < count; ++i)
        d->items[d->count++] = normals[i];
    const po_key largest = l->keys[po_largest_link(l, patch)];
    for (int body = 0; body < 2; ++body) {
        const po_shape *piece = po_piece_of(l, largest, body);
        for (int32_t face = 0; face < piece->planes.count; face += 1 + piece->planes.count / MAX_TRIED_FACES)
            d->items[d->count++] =
                po_scale(body ? -1 : 1, po_multiply(&l->posed.rotations[body], po_plane_of(piece, face).v));
    }
    for (int k = 0; touches && k < count * count; ++k)
        add_direction(d, po_cross(normals[k / count], normals[k % count]));
}

/* Finds the first direction of the least measure, and returns that. It stops at one of about 0. */
static double find_least(po_links *l, int32_t patch, const directions *d,
                         double (*measure)(po_links *, int32_t, po_vec, double), po_vec *best)
{
    double least = INFINITY;
    for (int i = 0; i < d->count && least > l->posed.tolerance; ++i) {
        const double length = measure(l, patch, d->items[i], least);
        if (length < least - l->posed.tolerance) {
            least = length;
            *best = d->items[i];
        }
    }
    return least;
}

po_vec po_fallback_normal(po_links *l, int32_t patch)
{
    const po_compound *const *bodies = l->posed.bodies;
    const bool touches = l->overlaps[patch].volume == 0;
    const bool is_convex = l->links[patch].next < 0 && (touches || (!bodies[0]->seams && !bodies[1]->seams));
    po_vec best = po_vec_at(l->overlaps[patch].normal);
    if (is_convex || po_compound_is_half_space(bodies[0]))
        return best;
    directions d;
    list_directions(l, patch, touches, &d);
    if (!touches || find_least(l, patch, &d, patch_extent, &best) > l->posed.tolerance)
        find_least(l, patch, &d, po_patch_depth, &best);
    return best;
}
