/* Active pairs with a compound. Each slot has a po_compound_pair, whose storage stays in the set when the
 * pair ends, for the next one to use. Their contacts follow the convex pairs' in the list.
 *
 * They run on the host's threads with any back end: finding their links and joining their patches is the
 * host's work anyway, and a device would have to be sent each link at each step. */
#include "compounds.h"

#include "compound/links.h"
#include "idle.h"

enum { SLOTS_A_TASK = 32, LINKS_A_CHUNK = 128 };

typedef struct compound_pass {
    const po_step *step;
    atomic_int status;
    atomic_size_t most_contacts;
} compound_pass;

/* The links of several pairs, gathered to fill the lanes. Each has two bodies of its own. */
typedef struct link_chunk {
    compound_pass *pass;
    int32_t count;
    po_links *owners[LINKS_A_CHUNK];
    int32_t links[LINKS_A_CHUNK];
    const po_shape *shapes[2 * LINKS_A_CHUNK];
    uint32_t indices[2 * LINKS_A_CHUNK];
    po_pose poses[2 * LINKS_A_CHUNK];
    po_pair pairs[LINKS_A_CHUNK];
    po_cache caches[LINKS_A_CHUNK];
    po_contact overlaps[LINKS_A_CHUNK];
} link_chunk;

static void flush_links(link_chunk *c)
{
    const uint32_t bodies = 2 * (uint32_t)c->count;
    const po_batch batch = {.flags = PO_SKIP_DEPTH,
                            .body_count = bodies,
                            .shapes = c->indices,
                            .poses = c->poses,
                            .pairs = c->pairs,
                            .caches = c->caches,
                            .contacts = c->overlaps};
    c->pass->step->scene->kernels->collide_chunk((po_shape_list){c->shapes, bodies}, &batch, 0, c->count,
                                                 NULL);
    for (int32_t i = 0; i < c->count; ++i) {
        c->owners[i]->caches[c->links[i]] = c->caches[i];
        c->owners[i]->overlaps[c->links[i]] = c->overlaps[i];
        if (c->overlaps[i].state == PO_INVALID)
            atomic_store(&c->pass->status, c->overlaps[i].status);
    }
    c->count = 0;
}

static void add_links(link_chunk *c, po_links *l)
{
    for (int32_t link = 0; link < l->count; ++link) {
        const uint32_t i = (uint32_t)c->count++;
        c->owners[i] = l;
        c->links[i] = link;
        c->caches[i] = l->caches[link];
        c->pairs[i] = (po_pair){2 * i, 2 * i + 1};
        for (uint32_t body = 0; body < 2; ++body) {
            c->shapes[2 * i + body] = po_piece_of(l, l->keys[link], (int)body);
            c->indices[2 * i + body] = 2 * i + body;
            c->poses[2 * i + body] = l->posed.poses[body];
        }
        if (c->count == LINKS_A_CHUNK)
            flush_links(c);
    }
}

/* Lists each pair's links and computes them. A pair with none has ended. */
static void begin_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    compound_pass *pass = context;
    const po_step *step = pass->step;
    const po_active_set *set = &step->scene->active[PO_COMPOUND_SET];
    link_chunk chunk;
    chunk.pass = pass;
    chunk.count = 0;
    size_t contacts = 0;
    for (size_t i = first; i < end; ++i) {
        const po_pair_key *key = &set->keys.items[i];
        po_compound_slot *slot = &step->scene->compound_slots.items[i];
        set->marks.items[i] = 1;
        if (key->a == PO_VACANT)
            continue;
        double shift[3];
        po_put_vec(shift, po_lattice_vector(step->cell.edges, key->image));
        const po_status status =
            po_begin_pair(po_shape_of_body(step, key->a)->compound, &step->bodies.poses[key->a],
                          po_shape_of_body(step, key->b)->compound, &step->bodies.poses[key->b], shift,
                          !(step->scene->flags & PO_SKIP_DEPTH), &slot->pair);
        const size_t bound = po_pair_contact_bound(&slot->pair);
        if (status != PO_OK && status != PO_ERROR_WALL) {
            atomic_store(&pass->status, status);
        } else if (bound == 0) {
            slot->clearance = po_pair_clearance(&slot->pair);
        } else {
            set->marks.items[i] = 0;
            contacts += bound;
            if (po_pair_link_count(&slot->pair) > 0)
                add_links(&chunk, slot->pair.storage);
        }
    }
    if (chunk.count > 0)
        flush_links(&chunk);
    atomic_fetch_add(&pass->most_contacts, contacts);
}

po_status po_begin_compounds(const po_step *step, size_t *most_contacts)
{
    po_scene *scene = step->scene;
    const size_t count = scene->active[PO_COMPOUND_SET].count;
    if (!PO_RESERVE(scene->compound_slots, count))
        return PO_ERROR_MEMORY;
    while (scene->compound_slot_count < count)
        scene->compound_slots.items[scene->compound_slot_count++] = (po_compound_slot){0};
    compound_pass pass = {.step = step};
    po_for(step, count, SLOTS_A_TASK, begin_range, &pass);
    *most_contacts = atomic_load(&pass.most_contacts);
    return (po_status)atomic_load(&pass.status);
}

static void end_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    const po_scene *scene = ((const compound_pass *)context)->step->scene;
    for (size_t i = first; i < end; ++i)
        po_end_pair(&scene->compound_slots.items[i].pair, NULL, !(scene->flags & PO_SKIP_DEPTH));
}

static void list_range(void *context, size_t first, size_t end, size_t thread)
{
    (void)thread;
    const po_step *step = ((const compound_pass *)context)->step;
    const po_scene *scene = step->scene;
    const po_list_storage *list = &scene->storage;
    for (size_t i = first; i < end; ++i) {
        const po_compound_slot *slot = &scene->compound_slots.items[i];
        for (size_t k = 0; k < slot->pair.contact_count; ++k) {
            const size_t entry = (size_t)slot->first_entry + k;
            const int32_t previous = slot->pair.previous[k];
            po_write_entry(step, entry, &scene->active[PO_COMPOUND_SET].keys.items[i]);
            list->contacts.items[entry] = slot->pair.contacts[k];
            list->parts.items[entry] = po_compound_pair_parts(&slot->pair, k);
            list->group_volumes.items[entry] = po_compound_pair_group_volume(&slot->pair, k);
            list->previous.items[entry] =
                previous < 0 || slot->last_entry < 0 ? PO_NO_CONTACT : slot->last_entry + previous;
        }
    }
}

/* The pairs that have ended become idle for as long as their clearance lasts. */
static void close_gaps(const po_step *step)
{
    po_scene *scene = step->scene;
    po_active_set *set = &scene->active[PO_COMPOUND_SET];
    po_compound_slot *slots = scene->compound_slots.items;
    for (size_t i = set->kept; i < set->count; ++i)
        slots[i].first_entry = PO_NO_CONTACT;
    PO_EACH_WITH (i, set->marks.items, 1, 0, set->count) {
        if (set->keys.items[i].a == PO_VACANT)
            continue;
        po_idle_pair *idle = &scene->idle.pairs.items[scene->idle.count++];
        idle->key = set->keys.items[i];
        po_set_gap(step, idle, po_vec_of(0, 0, 0), slots[i].clearance);
        set->keys.items[i].a = PO_VACANT;
    }
    po_close_gaps(scene, set);
    for (size_t n = 0; n < set->move_count; ++n) {
        const po_slot_move *move = &set->moves.items[n];
        const po_compound_slot spare = slots[move->to];
        slots[move->to] = slots[move->from];
        slots[move->from] = spare;
    }
}

size_t po_list_compounds(const po_step *step, size_t first_entry)
{
    po_scene *scene = step->scene;
    if (scene->active[PO_COMPOUND_SET].count == 0)
        return first_entry;
    close_gaps(step);
    const size_t count = scene->active[PO_COMPOUND_SET].count;
    compound_pass pass = {.step = step};
    po_for(step, count, SLOTS_A_TASK, end_range, &pass);
    for (size_t n = 0; n < count; ++n) {
        po_compound_slot *slot = &scene->compound_slots.items[n];
        slot->last_entry = slot->first_entry;
        slot->first_entry = (int32_t)first_entry;
        first_entry += slot->pair.contact_count;
    }
    po_for(step, count, 8 * SLOTS_A_TASK, list_range, &pass);
    return first_entry;
}

void po_release_compound_slots(po_scene *scene)
{
    for (size_t i = 0; i < scene->compound_slot_count; ++i)
        po_compound_pair_release(&scene->compound_slots.items[i].pair);
    po_array_free(scene->compound_slots.items);
}

double po_compound_gap(const po_step *step, const po_pair_key *key, po_vec offset)
{
    const po_scene *scene = step->scene;
    const bool in_b = scene->tracks.items[key->b].radius > scene->tracks.items[key->a].radius;
    const uint32_t large = in_b ? key->b : key->a, small = in_b ? key->a : key->b;
    if (po_is_boundary(po_shape_of_body(step, large)->compound) &&
        po_is_boundary(po_shape_of_body(step, small)->compound))
        return scene->tracks.items[large].radius; /* They never meet, so any gap will do. */
    if ((scene->body_flags.items[large] & PO_IS_COMPOUND) == 0 ||
        scene->body_flags.items[small] & PO_IS_HALF_SPACE)
        return 0;
    const po_scene_shape *shape = po_shape_of_body(step, large);
    const double scale = step->bodies.poses[large].scale;
    const po_matrix rotation = po_rotation(scene->tracks.items[large].rotation, (in_b ? -1 : 1) / scale);
    const po_vec centre = po_add(shape->centre, po_multiply_transposed(&rotation, offset));
    const double rounding = PO_CENTRE_ROUNDING * (po_norm1(scene->balls.items[large].centre) +
                                                  po_norm1(scene->balls.items[small].centre));
    const double radius =
        (scene->tracks.items[small].radius + rounding) / scale + PO_BOUNDS_TOLERANCE * shape->extent;
    return scale * po_ball_clearance(shape->compound, centre, radius);
}
