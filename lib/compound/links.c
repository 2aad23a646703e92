/* The links are the pieces within a skin of each other, as in a Verlet list. They serve, and their caches
 * stay where they are, until the bodies have moved that far against each other. */
#include "links.h"

#include <stdlib.h>
#include <string.h>

/* As a part of the pieces' size. A thicker skin adds links, and a thinner one searches. */
#define SKIN 0.02

/* A bound on the rounding of a box's place, as a part of the offset between the bodies: 32 ulps. */
#define OFFSET_ROUNDING 0x1p-47

enum { KEYS_ON_STACK = 256 };

/* x_own = R_own^T (p_other - p_own + s_other R_other x_other) / s_own. `offset` is p_0 - p_1. */
static inline void relate(po_posed_pair *p, po_vec offset)
{
    const po_matrix *rotations = p->rotations;
    const po_matrix r = po_relative_matrix(&rotations[0], &rotations[1]);
    const double scales[2] = {p->poses[0].scale, p->poses[1].scale}, per[2] = {1 / scales[0], 1 / scales[1]};
    p->into[0].rigid.rotation = r;
    p->into[0].rigid.offset = po_scale(-per[0], po_multiply_transposed(&rotations[0], offset));
    p->into[0].scale = scales[1] / scales[0];
    p->into[1].rigid.rotation =
        (po_matrix){{r.x.x, r.y.x, r.z.x}, {r.x.y, r.y.y, r.z.y}, {r.x.z, r.y.z, r.z.z}};
    p->into[1].rigid.offset = po_scale(per[1], po_multiply_transposed(&rotations[1], offset));
    p->into[1].scale = scales[0] / scales[1];
}

/* The order depends on the compounds alone, not on their scales, so that the links still serve when grains
 * grow, or the user swaps two different ones. */
static void pose_pair(const po_compound *const bodies[2], const po_pose *const poses[2], po_vec shift,
                      po_posed_pair *p)
{
    double radii[2];
    for (int i = 0; i < 2; ++i)
        radii[i] = po_compound_is_half_space(bodies[i]) ? INFINITY : po_compound_radius(bodies[i]);
    const int swap =
        radii[0] != radii[1] ? radii[0] < radii[1] : bodies[0]->fingerprint < bodies[1]->fingerprint;
    p->tolerance = p->gap = 0;
    for (int body = 0; body < 2; ++body) {
        p->bodies[body] = bodies[body ^ swap];
        p->poses[body] = *poses[body ^ swap];
        p->rotations[body] = po_pose_matrix(poses[body ^ swap]);
        const double radius = poses[body]->scale * po_compound_radius(bodies[body]);
        p->tolerance = po_max(p->tolerance, PO_FLUSH_TOLERANCE * radius);
        p->gap += poses[body]->scale * bodies[body]->widest_gap;
    }
    const po_vec a = po_vec_at(poses[0]->position), b = po_vec_at(poses[1]->position);
    p->sign = swap ? -1 : 1;
    p->origin = swap ? a : po_add(b, shift);
    const po_vec offset = po_scale(-p->sign, po_add(po_sub(b, a), shift));
    po_put_vec(p->poses[0].position, offset);
    po_put_vec(p->poses[1].position, po_vec_of(0, 0, 0));
    if (po_compound_is_half_space(p->bodies[0]))
        p->poses[0].scale = 1;
    relate(p, offset);
}

/* At most how far any point of body 1 has moved in the frame of body 0 since the search. */
static double drift(const po_links *l)
{
    const po_aabb *box = &l->posed.bodies[1]->bvh.nodes[0].box;
    return po_drift(&l->posed.into[0], &l->searched, po_aabb_centre(box), po_half_diagonal(*box),
                    po_compound_is_half_space(l->posed.bodies[0]));
}

po_aabb po_box_of_other_piece(const po_links *l, po_key key, int body, const po_similarity *into)
{
    const po_posed_pair *p = &l->posed;
    if (po_compound_is_half_space(p->bodies[!body]))
        return po_aabb_of(po_piece_of(l, key, body));
    const po_shape *other = po_piece_of(l, key, !body);
    const po_matrix *r = &into->rigid.rotation;
    const po_vec above = {po_support_of(other, r->x), po_support_of(other, r->y), po_support_of(other, r->z)};
    const po_vec below = {po_support_of(other, po_negate(r->x)), po_support_of(other, po_negate(r->y)),
                          po_support_of(other, po_negate(r->z))};
    const po_vec offset = into->rigid.offset;
    const po_aabb box = {po_add_scaled(offset, -into->scale, below),
                         po_add_scaled(offset, into->scale, above)};
    return po_aabb_grown(box, (p->gap + 2 * p->tolerance) / p->poses[body].scale);
}

/* A larger block with the same links and past. NULL, with the old one kept, if memory runs out. */
static po_links *enlarge(po_links *old, size_t capacity, int32_t vertex_capacity)
{
    const size_t head = sizeof(po_links) + 2 * (size_t)vertex_capacity * sizeof(po_vec);
    const size_t each = 3 * sizeof(po_key) + sizeof(po_cache) + 2 * sizeof(po_contact) +
                        sizeof(po_past_contact) + sizeof(po_link) + 3 * sizeof(int32_t);
    po_links *l = capacity < SIZE_MAX / 2 / each ? malloc(head + capacity * each) : NULL;
    if (!l)
        return NULL;
    *l = old ? *old : (po_links){0};
    l->capacity = (int32_t)capacity;
    l->vertex_capacity = vertex_capacity;
    l->vertices = (po_vec *)(l + 1);
    l->keys = (po_key *)(l->vertices + 2 * (size_t)vertex_capacity);
    l->caches = (po_cache *)(l->keys + capacity);
    l->overlaps = (po_contact *)(l->caches + capacity);
    l->contacts = l->overlaps + capacity;
    l->past = (po_past_contact *)(l->contacts + capacity);
    l->scratch = (po_key *)(l->past + capacity);
    l->links = (po_link *)(l->scratch + 2 * capacity);
    l->roots = (int32_t *)(l->links + capacity);
    l->patches = l->roots + capacity;
    l->previous = l->patches + capacity;
    if (old) {
        memcpy(l->keys, old->keys, (size_t)old->count * sizeof(po_key));
        memcpy(l->links, old->links, (size_t)old->count * sizeof(po_link));
        memcpy(l->caches, old->caches, (size_t)old->count * sizeof(po_cache));
        memcpy(l->past, old->past, (size_t)old->past_count * sizeof(po_past_contact));
    }
    free(old);
    return l;
}

static void move_link(po_links *l, int32_t to, int32_t from)
{
    if (to != from) {
        l->keys[to] = l->keys[from];
        l->links[to] = l->links[from];
        l->caches[to] = l->caches[from];
    }
}

/* Closes up the links that were found again, then spreads them from the end to let the new ones in. */
static void merge_links(po_links *l, po_key *found, int32_t count)
{
    int32_t kept = 0;
    po_sort_keys(found, (size_t)count);
    for (int32_t old = 0, k = 0; old < l->count; ++old) {
        while (k < count && found[k] < l->keys[old])
            ++k;
        if (k < count && found[k] == l->keys[old])
            move_link(l, kept++, old);
    }
    for (int32_t k = count; k-- > 0;) {
        if (kept > 0 && l->keys[kept - 1] == found[k]) {
            move_link(l, k, --kept);
        } else {
            l->keys[k] = found[k];
            l->links[k] = (po_link){.contact = PO_NO_CONTACT};
            l->caches[k] = (po_cache){{0}};
        }
    }
    l->count = count;
}

/* Keeps as many keys as there is room for, and counts them all. */
typedef struct search {
    const po_links *links;
    po_key *keys;
    size_t capacity, count;
    double reach; /* In the world. */
} search;

/* Boxes are loose round slanting pieces, so the pieces themselves are tested, unless that is plainly idle. */
static bool is_near(const search *s, po_key key)
{
    const po_links *l = s->links;
    const int32_t known = po_find_link(l, key);
    return (known >= 0 && l->links[known].contact != PO_NO_CONTACT) ||
           (l->posed.bodies[0]->piece_count == 1 && l->posed.bodies[1]->piece_count == 1) ||
           po_may_be_within(po_piece_of(l, key, 0), &l->posed.poses[0], po_piece_of(l, key, 1),
                            &l->posed.poses[1], s->reach);
}

static bool keep_pair(void *context, int32_t first, int32_t second)
{
    search *s = context;
    const po_key key = po_key_of(first, second);
    if (is_near(s, key) && s->count++ < s->capacity)
        s->keys[s->count - 1] = key;
    return s->count <= PO_MAX_KEYS;
}

static bool keep_piece_in_half_space(void *context, int32_t piece)
{
    return keep_pair(context, 0, piece);
}

/* False if there are too many. */
static bool find_keys(search *s)
{
    const po_posed_pair *p = &s->links->posed;
    const po_similarity *into = &p->into[0];
    s->reach = s->links->skin * p->poses[0].scale + p->tolerance + p->gap;
    const double margin = s->reach / p->poses[0].scale + OFFSET_ROUNDING * po_norm_inf(into->rigid.offset);
    if (!po_compound_is_half_space(p->bodies[0]))
        return po_bvh_query_pairs(&p->bodies[0]->bvh, &p->bodies[1]->bvh, into, margin, keep_pair, s);
    const po_rows surface = {po_scale(into->scale, into->rigid.rotation.z), margin - into->rigid.offset.z};
    return po_bvh_query_half_space(&p->bodies[1]->bvh, surface, keep_piece_in_half_space, s);
}

/* Of po_integrate_surfaces(), which clips a face or a square by a piece and by a prism of each body. 0 if the
 * stack serves. */
static int32_t vertices_needed(const po_posed_pair *p)
{
    const po_compound *a = p->bodies[0], *b = p->bodies[1];
    const int32_t count = 4 + po_max_int(a->max_edges + b->max_faces, b->max_edges + a->max_faces) +
                          (a->seams ? a->max_edges : 0) + (b->seams ? b->max_edges : 0);
    return count > PO_VERTICES_ON_STACK && (a->seams || b->seams) ? count : 0;
}

static po_status relist(po_compound_pair *pair)
{
    po_links *l = pair->storage;
    po_key few[KEYS_ON_STACK];
    search s = l->capacity > KEYS_ON_STACK ? (search){l, l->scratch, (size_t)l->capacity, 0, 0}
                                           : (search){l, few, KEYS_ON_STACK, 0, 0};
    if (!find_keys(&s))
        return PO_ERROR_LIMIT;
    const int32_t vertices = po_max_int(s.count > 1 ? vertices_needed(&l->posed) : 0, l->vertex_capacity);
    const bool grows = s.count > (size_t)l->capacity || vertices > l->vertex_capacity;
    if (grows) {
        if (!(l = enlarge(l, s.count > (size_t)l->capacity ? s.count + s.count / 2 : (size_t)l->capacity,
                          vertices)))
            return PO_ERROR_MEMORY;
        pair->storage = l;
    }
    if (s.count > s.capacity || (grows && s.keys != few)) {
        s = (search){l, l->scratch, (size_t)l->capacity, 0, 0};
        find_keys(&s);
    }
    merge_links(l, s.keys, (int32_t)s.count);
    l->searched = l->posed.into[0];
    return PO_OK;
}

/* A `searched` of scale 0 marks links that are not to be trusted. */
static po_status update(po_compound_pair *pair)
{
    po_links *l = pair->storage;
    const po_compound *const *bodies = l->posed.bodies;
    if (l->fingerprints[0] != bodies[0]->fingerprint || l->fingerprints[1] != bodies[1]->fingerprint) {
        l->fingerprints[0] = bodies[0]->fingerprint;
        l->fingerprints[1] = bodies[1]->fingerprint;
        l->count = l->past_count = 0;
    } else if (l->searched.scale > 0 && drift(l) <= l->skin) {
        return PO_OK;
    }
    const double size = l->posed.into[0].scale * bodies[1]->piece_size;
    l->skin = SKIN * (po_compound_is_half_space(bodies[0]) ? size : po_min(bodies[0]->piece_size, size));
    l->searched.scale = 0;
    return relist(pair);
}

po_status po_begin_links(const po_compound *const bodies[2], const po_pose *const poses[2], po_vec shift,
                         po_compound_pair *pair)
{
    if (!pair->storage && !(pair->storage = enlarge(NULL, 0, 0)))
        return PO_ERROR_MEMORY;
    pose_pair(bodies, poses, shift, &((po_links *)pair->storage)->posed);
    return update(pair);
}

/* What is left of the skin, or the clearance of the ball round body 1, whichever is more. */
double po_links_clearance(const po_links *l)
{
    const po_posed_pair *p = &l->posed;
    const double clearance = po_box_clearance(p->bodies[0], p->bodies[1], &p->into[0]);
    const double rounding = OFFSET_ROUNDING * po_norm_inf(p->into[0].rigid.offset);
    return p->poses[0].scale * (po_max(l->skin - drift(l), clearance) - rounding) - p->tolerance;
}
