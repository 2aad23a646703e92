/* What goes on from one call to the next for a wall's contacts: `previous`, and the nearest triangle.
 *
 * A new contact and a past one are matched if each is the other's nearest, of those that could be the same.
 * A patch's centroid is the weighted mean of its parts', so when patches split or join, the largest wins. */
#include "wall_pair.h"

/* The cosine above which one of the user's triangles may be the face that a contact lies on. */
#define SAME_FACE 0.999

/* The weight of the others' distances: over 1 / sin of any sharp crease's angle that is likely. */
#define OTHER_FACE 4

/* A contact that is over no triangle, as on a rim, keeps its own while it moves less than this part of it. */
#define STANDING_STILL 0x1p-10

enum { MATCHING_ROUNDS = 3, MAX_WALK = 16 };

/* How far the contact would have moved over the body on which it moved less; infinity if it cannot have. */
static double step_between(const po_wall_pair *p, const po_wall_patch *past, const po_wall_patch *now)
{
    if (past->face != now->face && po_dot(past->normal, now->normal) < p->wall->crease_cosine)
        return INFINITY;
    const double over_grain = po_length(po_sub(past->on_grain, now->on_grain));
    if (past->piece != now->piece && !po_could_slide(p->grain, past->piece, now->piece, past->on_grain,
                                                     now->on_grain, p->grain->widest_gap + p->tolerance))
        return INFINITY;
    return po_min(over_grain, po_length(po_sub(past->on_wall, now->on_wall)) / p->to_wall.scale);
}

static bool match_nearest(po_wall_pair *p, int32_t contact)
{
    const po_wall_patch *patches = p->patches.items;
    po_wall_patch *nearest = NULL;
    double least = INFINITY;
    for (int32_t n = 0; n < p->past.count; ++n) {
        po_wall_patch *past = &p->past.items[n];
        const double step = past->heir == PO_NO_CONTACT ? step_between(p, past, &patches[contact]) : INFINITY;
        nearest = step < least ? past : nearest;
        least = po_min(least, step);
    }
    for (int32_t i = 0; nearest && i < p->contacts.count; ++i)
        if (i != contact && p->previous.items[i] == PO_NO_CONTACT &&
            step_between(p, nearest, &patches[i]) < least)
            return false;
    if (nearest) {
        nearest->heir = contact;
        p->previous.items[contact] = (int32_t)(nearest - p->past.items);
    }
    return true;
}

static void match(po_wall_pair *p)
{
    const po_wall_patch *now = p->patches.items;
    if (p->contacts.count == 1 && p->past.count == 1 && now->face == p->past.items->face &&
        now->piece == p->past.items->piece) {
        p->previous.items[0] = 0;
        return;
    }
    for (int32_t i = 0; i < p->past.count; ++i)
        p->past.items[i].heir = PO_NO_CONTACT;
    for (int32_t i = 0; i < p->contacts.count; ++i)
        p->previous.items[i] = PO_NO_CONTACT;
    bool is_settled = false;
    for (int round = 0; round < MATCHING_ROUNDS && !is_settled; ++round) {
        is_settled = true;
        for (int32_t i = 0; i < p->contacts.count; ++i)
            is_settled &= p->previous.items[i] != PO_NO_CONTACT || match_nearest(p, i);
    }
}

/* The side that the point is beyond, or -1. */
static int side_beyond(const po_wall_part *part, po_vec point)
{
    for (int k = 0; k < 3; ++k)
        if (po_height(part->sides[k], point) > 0)
            return k;
    return -1;
}

/* False if the triangle does not lie along the face. */
static bool load_part(const po_wall *wall, int32_t triangle, po_vec point, po_vec facing, po_wall_part *part)
{
    po_vec corners[3];
    po_load_triangle(wall->source.triangles, triangle, corners);
    const po_vec normal = po_normalize(po_normal_of_corners(corners));
    part->triangle = triangle;
    part->index = (uint32_t)wall->source.labels[triangle];
    for (int k = 0; k < 3; ++k) {
        const po_vec outward = po_cross(po_sub(corners[(k + 1) % 3], corners[k]), normal);
        part->sides[k] = (po_rows){outward, po_dot(outward, corners[k])};
    }
    return fabs(po_dot(normal, facing)) > SAME_FACE &&
           fabs(po_dot(normal, po_sub(point, corners[0]))) <= 2 * wall->thickness;
}

typedef struct facing_query {
    po_triangles triangles;
    po_vec normal;
} facing_query;

/* In a corner, a contact may be nearer to the other side. Its own triangle lies along its face. */
static double weigh_by_facing(void *context, int32_t triangle)
{
    const facing_query *q = context;
    po_vec corners[3];
    po_load_triangle(q->triangles, triangle, corners);
    return fabs(po_dot(po_normalize(po_normal_of_corners(corners)), q->normal)) > SAME_FACE ? 1 : OTHER_FACE;
}

/* Walks there from the past contact's triangle, or else searches the BVH. */
static void find_part(const po_wall *wall, po_vec point, po_vec normal, const po_wall_part *past,
                      po_wall_part *part)
{
    for (int32_t step = 0, triangle = past ? past->triangle : -1; step < MAX_WALK && triangle >= 0; ++step) {
        const bool lies_along = load_part(wall, triangle, point, normal, part);
        const int side = side_beyond(part, point);
        if (side < 0 && lies_along)
            return;
        const int32_t twin = side < 0 ? -1 : wall->source.twins[3 * triangle + side];
        triangle = twin < 0 ? -1 : twin / 3;
    }
    const po_wall_mesh *source = &wall->source;
    const po_nearest nearest =
        po_nearest_triangle(source->triangles, &source->bvh, point, INFINITY, weigh_by_facing,
                            &(facing_query){source->triangles, normal});
    load_part(wall, po_max_int(nearest.triangle, 0), point, normal, part);
    for (po_rows *side = part->sides; side < part->sides + 3; ++side)
        if (po_height(*side, point) > 0)
            side->w = po_dot_plus(side->v, point, STANDING_STILL * po_dot(side->v, side->v));
}

static double group_volume(const po_wall_pair *p, int32_t region)
{
    double volume = 0;
    for (int32_t i = 0; i < p->contacts.count; ++i)
        volume += p->patches.items[i].region == region ? p->contacts.items[i].volume : 0;
    return volume;
}

void po_end_wall_pair(po_wall_pair *p)
{
    match(p);
    for (int32_t i = 0; i < p->contacts.count; ++i) {
        po_wall_patch *patch = &p->patches.items[i];
        const po_wall_patch *past = p->previous.items[i] < 0 ? NULL : &p->past.items[p->previous.items[i]];
        const po_rows plane = p->links.items[patch->link].plane;
        const po_vec foot = po_add_scaled(patch->on_wall, -po_height(plane, patch->on_wall), plane.v);
        patch->group_volume = group_volume(p, patch->region);
        patch->grain_part = (uint32_t)p->grain->parts[patch->piece];
        if (past && past->face == patch->face && side_beyond(&past->part, foot) < 0)
            patch->part = past->part;
        else
            find_part(p->wall, foot, plane.v, past ? &past->part : NULL, &patch->part);
    }
    po_wall_patch *const spare = p->past.items;
    const size_t capacity = p->past.capacity;
    p->past.items = p->patches.items;
    p->past.capacity = p->patches.capacity;
    p->past.count = p->contacts.count;
    p->patches.items = spare;
    p->patches.capacity = capacity;
}
