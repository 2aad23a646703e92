/* The pairs that may touch, found on a grid. They are listed with a margin, the skin, so that the list holds
 * until some point of a body has moved half that far. */
#ifndef DEM_NEIGHBOURS_H
#define DEM_NEIGHBOURS_H

#include "bodies.h"

/* What the force law remembers about a contact. */
typedef struct history {
    double shear[3];
    bool pressing;
} history;

/* The same for each contact of two compounds. */
typedef struct patch_histories {
    size_t capacity;
    history *items;
} patch_histories;

/* In order of a, and then of b. Body a is never a fixture. */
typedef struct pair_list {
    size_t count, capacity;
    po_pair *pairs;
    po_cache *caches; /* With histories, if all bodies are convex. */
    history *histories;
    po_compound_pair *patches; /* With patch_histories, if not. */
    patch_histories *patch_histories;
} pair_list;

/* All zero but the skin, to start with. */
typedef struct neighbours {
    double skin;
    pair_list now, before;
    size_t body_count;
    po_pose *listed_at;
    size_t builds;
} neighbours;

/* Builds the list again if it no longer holds. Pairs that stay on it keep their caches and histories. */
void neighbours_update(neighbours *near, const bodies *all);

void neighbours_release(neighbours *near);

#endif
