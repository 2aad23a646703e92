/* A scene's two passes over everything, with bodies or pairs in the lanes: how far each body has moved, and
 * which idle pairs that may have brought together. lib/scene/state.h explains the records. */
#ifndef PO_CPU_MOTION_H
#define PO_CPU_MOTION_H

#include "kernels.h"

/* Bounds the rounding of a centre and of the sums that it enters, as a part of the lengths in them. */
#define PO_CENTRE_ROUNDING 0x1p-46

/* Where the doubles of a po_scene_shape and a po_track are. A po_ball is a po_row. */
enum { PO_SHAPE_RADIUS = 3, PO_SHAPE_LEVER = 4 };
enum { PO_TRACK_PER_SQUARE = 4, PO_TRACK_ANCHOR = 6, PO_TRACK_CLEARANCE = 10 };

/* What a body's motion calls for. They are among its flags. */
enum {
    PO_SEARCHED = 4,   /* All its pairs are found anew. */
    PO_NEAR_PLANE = 8, /* Its pairs with half-spaces are. */
    PO_RENEWED = 16    /* It is new, or as good as new: what its pairs knew is void. Implies PO_SEARCHED. */
};

/* So many bodies or pairs at a time, which have a bit each in a word. */
enum { PO_MOTION_BATCH = 64 };

/* What is the same for all bodies at a step. */
typedef struct po_motion {
    double strain[9], strain_norm; /* As in po_step. */
    /* No half-space has moved at a point x by more than slide + tilt |x - pivot|. */
    double pivot[3], slide, tilt;
    double share; /* Of its room that a body may have used. */
    bool has_planes;
} po_motion;

/* Consecutive bodies. One that has no past has zeros for its track and its last ball. */
typedef struct po_moving_bodies {
    const po_pose *poses;
    double *tracks; /* Each is `track_size` doubles after the one before. */
    size_t track_size;
    po_row *balls;
    int32_t count;
    const double *shapes[PO_MOTION_BATCH];
    const po_row *last_balls[PO_MOTION_BATCH];
    int32_t slender[PO_MOTION_BATCH];
    /* Out: a bit for each body whose pose is not po_is_ordinary, and for each with a flag. */
    uint64_t unusual, searched, near_plane, renewed;
} po_moving_bodies;

/* B's image lies `image` edges of the cell from B. A has the lower id. */
typedef struct po_pair_key {
    uint32_t a, b;
    int32_t image[3];
} po_pair_key;

/* With d the offset from A's centre to that of B's image, and T the sum of their travels, it is apart while
 * - of two convex bodies: vector . d - T > limit, where `vector` is an axis that separated them;
 * - of any others: -|d - vector| - T > limit, where `vector` is what d was.
 * The first has the image's offset in the reference cell folded into its limit, to spare the scan that. */
typedef struct po_idle_pair {
    po_pair_key key;
    float vector[3];
    double limit;
} po_idle_pair;

/* Writes the balls, and updates the tracks. A pose that is invalid counts as the identity. */
void PO_FOR_ISA(follow_bodies)(const po_motion *motion, po_moving_bodies *bodies);

/* A bit for each of up to PO_MOTION_BATCH pairs that fails the first test above. `change` is the cell's edges
 * less the reference's, or NULL if they are the same. */
uint64_t PO_FOR_ISA(find_due_pairs)(const po_idle_pair *pairs, int32_t count, const po_row *balls,
                                    const double *change);

#endif
