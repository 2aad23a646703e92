/* What a po_compound_pair keeps: the pairs of pieces that are near each other, with their caches.
 *
 * Side 0 is the body of larger radius, or the half-space. Contacts are computed from it to side 1, with the
 * world moved so that side 1 is at the origin: the sums then lose nothing, however far out the bodies are. */
#ifndef PO_COMPOUND_LINKS_H
#define PO_COMPOUND_LINKS_H

#include "body.h"

/* Two bodies at one step. */
typedef struct po_meeting {
    const po_compound *bodies[2];
    po_pose poses[2];
    po_matrix turns[2];
    po_similarity into[2]; /* From the other side's frame into this side's. */
    double tolerance;      /* A length in the world. */
    po_vec origin;         /* Where side 1 really is. */
    double sign;           /* -1 if the user's A is side 1. */
} po_meeting;

/* A pair of pieces. */
typedef struct po_link {
    po_key key;
    uint32_t portal[3]; /* The depth's hint. */
    int32_t contact;    /* The patch that it was last part of, or PO_NO_CONTACT. */
    int32_t next;       /* While patches are joined: the next link of its patch, or -1. */
    bool adjoins_volume;
} po_link;

/* The head of one block, which the arrays follow. */
typedef struct po_links {
    po_meeting meeting; /* Valid only during a call. */
    size_t place_in_batch;
    uint64_t fingerprints[2];
    po_similarity searched; /* meeting.into[0] when the links were listed. */
    double skin;            /* How far they then reached, in the frame of side 0. */
    int32_t count, capacity;
    po_link *links; /* Sorted by key. */
    po_cache *caches;
    po_contact *parts, *contacts;
    po_key *found;
    int32_t *previous;
    int32_t *roots; /* While patches are joined: a forest of links, with each patch's first as its root. */
} po_links;

/* Checks the poses, and brings the pair's links up to date. `shift` may be NULL. Leaves the pair with no
 * contacts, and with the status that it returns. */
po_status po_begin_pair(const po_compound *a, const po_pose *pose_a, const po_compound *b,
                        const po_pose *pose_b, const double *shift, po_compound_pair *pair);

/* Joins the parts, once they are computed, into the pair's contacts. */
po_status po_end_pair(po_compound_pair *pair, bool with_depth);

static inline po_status po_clear_pair(po_compound_pair *pair, po_status status)
{
    *pair = (po_compound_pair){.storage = pair->storage, .status = status};
    return status;
}

static inline const po_shape *po_piece_of(const po_links *l, po_key key, int side)
{
    return l->meeting.bodies[side]->pieces[po_key_piece(key, side)];
}

/* Two pieces as the core sees them. Returns -1 if its A is of side 1. */
static inline double po_load_link(const po_links *l, po_key key, po_pairs *pair, po_world *world)
{
    const po_pose *poses = l->meeting.poses;
    const po_job job = po_job_of(po_piece_of(l, key, 0), &poses[0], po_piece_of(l, key, 1), &poses[1]);
    po_load_pairs((const po_job *[]){&job}, pair, world);
    return job.sign;
}

/* The first link whose key is not less than this. */
static inline int32_t po_first_link_from(const po_links *l, po_key key)
{
    int32_t low = 0;
    for (int32_t high = l->count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        low = l->links[middle].key < key ? middle + 1 : low;
        high = l->links[middle].key < key ? high : middle;
    }
    return low;
}

/* The link with this key, or -1. */
static inline int32_t po_find_link(const po_links *l, po_key key)
{
    const int32_t link = po_first_link_from(l, key);
    return link < l->count && l->links[link].key == key ? link : -1;
}

#endif
