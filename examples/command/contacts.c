/* Candidate pairs go to the library a batch at a time, so memory follows the contacts that are kept. */
#include "contacts.h"

#include <polyoverlap/polyoverlap.h>

#include "broad_phase.h"
#include "print.h"

enum { BATCH_SIZE = 1 << 14 };

typedef struct search {
    const scene *bodies;
    double min_volume;
    po_backend *backend;
    box_node *tree;
    uint32_t *shapes;
    po_pose *poses;
    po_contact *contacts; /* One body's pairs may run over BATCH_SIZE by the number of bodies. */
    list pairs, kept;
} search;

void complain_of_pair(const scene *bodies, po_pair pair, po_status status)
{
    const body *a = &bodies->bodies[pair.a], *b = &bodies->bodies[pair.b];
    complain_at(a->path, a->line, "body '%s' against '%s' of %s: %s", a->name, b->name, b->path,
                po_status_string(status));
}

static bool prepare(search *work)
{
    const size_t count = work->bodies->count;
    work->tree = broad_phase_build(work->bodies);
    work->shapes = calloc(count, sizeof *work->shapes);
    work->poses = calloc(count, sizeof *work->poses);
    work->contacts = calloc(BATCH_SIZE + count, sizeof *work->contacts);
    if (!work->tree || !work->shapes || !work->poses || !work->contacts)
        return FAIL_NO_MEMORY;
    po_status status = po_backend_create_cpu(NULL, &work->backend);
    for (size_t i = 0; status == PO_OK && i < count; ++i) {
        work->poses[i] = work->bodies->bodies[i].pose;
        status = po_backend_add_shape(work->backend, work->bodies->bodies[i].shape, &work->shapes[i]);
    }
    return status == PO_OK || FAIL("%s", po_status_string(status));
}

static bool collide_pairs(search *work)
{
    const po_batch batch = {.struct_size = sizeof batch,
                            .body_count = work->bodies->count,
                            .shapes = work->shapes,
                            .poses = work->poses,
                            .pair_count = work->pairs.count,
                            .pairs = work->pairs.items,
                            .contacts = work->contacts};
    work->pairs.count = 0;
    const po_status status = po_backend_collide(work->backend, &batch);
    if (status != PO_OK && status != PO_ERROR_INVALID_PAIRS)
        return FAIL("%s", po_status_string(status));
    for (size_t i = 0; i < batch.pair_count; ++i) {
        const po_contact *contact = &batch.contacts[i];
        if (contact->state == PO_INVALID) {
            complain_of_pair(work->bodies, batch.pairs[i], (po_status)contact->status);
            return false;
        }
        if (contact->state == PO_SEPARATED || contact->volume <= work->min_volume)
            continue;
        pair_contact *kept = list_add(&work->kept, sizeof *kept);
        if (!kept)
            return FAIL_NO_MEMORY;
        *kept = (pair_contact){batch.pairs[i], *contact};
    }
    return true;
}

bool contacts_find(const scene *bodies, double min_volume, contact_set *found)
{
    search work = {.bodies = bodies, .min_volume = min_volume};
    bool good = prepare(&work);
    for (size_t a = 0; good && a < bodies->count; ++a) {
        good = broad_phase_add_pairs(work.tree, bodies, (uint32_t)a, &work.pairs) || FAIL_NO_MEMORY;
        if (good && work.pairs.count >= (a + 1 < bodies->count ? BATCH_SIZE : 1))
            good = collide_pairs(&work);
    }
    *found = (contact_set){work.kept.items, work.kept.count};
    po_backend_destroy(work.backend);
    free(work.tree);
    free(work.shapes);
    free(work.poses);
    free(work.contacts);
    free(work.pairs.items);
    return good;
}
