/* A wall and a grain, which is any other finite body.
 *
 * Take a point c of a convex piece P: the apex. The segment from c to any x of P lies in P, so the wall's
 * winding number at x is that at c, plus the signed crossings of the triangles in P. Hence
 *
 *     V = w(c) vol(P) + sum of (+ or -) vol(P within the shadow that a triangle casts from c),
 *
 * with + if c is in front of it, and likewise the first moment. S and G are integrals over the wall's surface
 * in P alone. So the wall's inside is never cut into cells, and no seam can leave a gap or a step. Mostly,
 * P's section by a face's plane lies within that face; the shadow is then P's cap, as for a half-space. On a
 * curved wall it lies over a few convex faces. Each of those then has one term: the cap, cut off at the
 * face's borders.
 *
 *   wall_search.c                       lists the triangles near each piece, as a Verlet list;
 *   wall_caps.c, wall_polyhedron.c      integrate a polyhedron's cap, or a triangle's shadow: each is a term;
 *   wall_sphere.c                       does both for a sphere;
 *   wall_overlap.c                      joins the terms into patches;
 *   wall_contacts.c, wall_history.c     give those their depths, parts and `previous`.
 *
 * All is computed in the grain's frame. A sphere's has the wall's axes, as turning it changes nothing. */
#ifndef PO_COMPOUND_WALL_PAIR_H
#define PO_COMPOUND_WALL_PAIR_H

#include "array.h"
#include "pair.h"
#include "polygon.h"
#include "wall.h"

/* PO_RESERVE(), up to a count that leaves an int32_t room for the sums and multiples that are taken of it. */
#define PO_WALL_RESERVE(list, wanted) ((wanted) <= 1 << 28 && PO_RESERVE(list, wanted))

typedef struct po_range {
    int32_t first, end;
} po_range;

enum { PO_MAX_CUT_FACES = 32, PO_MAX_CUT_BORDERS = 8 };

/* An edge at which a face ends. */
typedef struct po_wall_border {
    po_rows plane;  /* Square to the face, and looking out of it. In the wall's frame. */
    int32_t beyond; /* The piece's link with the face there, or -1. */
} po_wall_border;

/* A piece of the grain, and a face of the wall that is near it. */
typedef struct po_wall_link {
    po_rows plane; /* The face's, in the wall's frame. */
    int32_t piece;
    int32_t face; /* -1 in the one link that ends a deep piece's: the wall may hold that one's centroid. */
    int32_t region;
    po_range triangles; /* The face's that are near. */
    po_range borders;   /* The edges among those at which the face ends. */
    po_range sides;     /* The piece's faces that may reach behind the plane. */
    po_range
        tip; /* If just one vertex may: it, then its neighbours anticlockwise round the normal. In `sides`. */
    bool may_hold_cap; /* Else it is one of many. */
    bool is_convex;    /* Its triangles here are all within all its borders. */
    bool may_cut_cap;  /* All the piece's faces may. If neither holds, `borders` need not be listed. */
    bool shares_tip;   /* All the piece's links have the same tip. */
} po_wall_link;

/* The sums of a term or a patch. Moments are about the grain's origin. */
typedef struct po_wall_sums {
    double volume, gross_area;
    po_vec centre; /* The first moment of the volume. */
    po_vec area, moment;
} po_wall_sums;

enum { PO_WHOLE_CAP = -1, PO_CUT_CAP = -2 };

typedef struct po_wall_term {
    po_wall_sums sums;
    double depth;  /* Of a cap. */
    double shadow; /* Of a root, while a piece is joined: the signed volume of its sheet. */
    po_vec point;  /* Of a term that may only touch: one that both bodies have. */
    int32_t link;
    int32_t triangle; /* Or a kind of cap. A whole piece has PO_WHOLE_CAP. */
    int32_t shell;    /* Of a whole piece. */
    int32_t bodies;   /* How many times the whole piece is yet to be added. */
    int32_t next;     /* In its patch, or -1. */
    bool is_shared;   /* The piece has a face in it, and lies behind it. */
} po_wall_term;

/* The triangle that was last found nearest to a contact. In the wall's frame. */
typedef struct po_wall_part {
    po_rows sides[3]; /* It still is, for a point under all of these. */
    int32_t triangle; /* Of the source. */
    uint32_t index;   /* The user's. */
} po_wall_part;

/* What is known of a contact besides its numbers. */
typedef struct po_wall_patch {
    po_vec on_wall, on_grain; /* Its point in each frame, */
    po_vec normal;            /* and its normal in the wall's. */
    double group_volume;
    int32_t link, piece, face, region; /* Of its largest term. */
    uint32_t grain_part;
    int32_t heir; /* Scratch, for a past contact. */
    po_wall_part part;
} po_wall_patch;

typedef struct po_wall_pair {
    po_pair_head head;
    /* Valid during a call. */
    const po_wall *wall;
    const po_compound *body, *grain; /* The first is the wall's. */
    double scale;                    /* The wall's. */
    po_similarity to_wall;
    double per_scale; /* 1 / to_wall.scale. */
    double tolerance; /* In the grain's lengths. */
    double sign;      /* -1 if the grain is the user's A. */
    /* The search. */
    uint64_t fingerprints[2];
    po_similarity searched; /* to_wall then. Its scale is 0 if the links are not to be trusted. */
    po_vec middle;          /* Of the grain's box; and how far from there turning moves its points. */
    double lever;
    double skin;                          /* In the grain's lengths. */
    int32_t age;                          /* In calls since. */
    bool is_deep;                         /* Some piece is. */
    PO_LIST(po_wall_link, int32_t) links; /* By piece, then by face. */
    PO_LIST(int32_t, int32_t) sides;
    PO_LIST(po_wall_border, int32_t) borders;
    PO_LIST(po_contact, int32_t) contacts;
    PO_LIST(po_wall_patch, int32_t) patches;
    PO_LIST(po_wall_patch, int32_t) past;
    PO_ARRAY(int32_t) previous;
    PO_LIST(po_key, int32_t) triangles; /* The face and the triangle, in order for each piece. */
    /* Scratch that does not fit on the stack. */
    PO_ARRAY(po_wall_term) terms;
    PO_ARRAY(int32_t) roots;
    PO_ARRAY(po_vec) vertices;
} po_wall_pair;

/* One link at one instant. */
typedef struct po_wall_view {
    const po_wall_pair *pair;
    const po_wall_link *link;
    const po_shape *piece;
    po_rows plane;
    po_vec apex;
    po_polygon polygon; /* Scratch, with room for a face or a section of any piece, and four more cuts. */
} po_wall_view;

static inline po_vec po_point_in_grain(const po_wall_pair *p, po_vec point)
{
    const po_transform *rigid = &p->to_wall.rigid;
    return po_scale(p->per_scale, po_multiply_transposed(&rigid->rotation, po_sub(point, rigid->offset)));
}

static inline po_rows po_plane_in_grain(const po_wall_pair *p, po_rows plane)
{
    const po_rows pulled = po_pull_back(&p->to_wall.rigid, plane);
    return (po_rows){pulled.v, pulled.w * p->per_scale};
}

static inline void po_triangle_in_grain(const po_wall_pair *p, int32_t triangle, po_vec corners[3])
{
    po_load_triangle(p->wall->surface.triangles, triangle, corners);
    for (int k = 0; k < 3; ++k)
        corners[k] = po_point_in_grain(p, corners[k]);
}

static inline void po_view_link(po_wall_view *view, int32_t link)
{
    view->link = &view->pair->links.items[link];
    view->piece = view->pair->grain->pieces[view->link->piece];
    view->plane = po_plane_in_grain(view->pair, view->link->plane);
}

static inline po_rows po_border_in_grain(const po_wall_view *view, int32_t border)
{
    return po_plane_in_grain(view->pair, view->pair->borders.items[view->link->borders.first + border].plane);
}

/* How a piece's section by a face's plane lies. */
typedef enum po_section { PO_SECTION_MISSES, PO_SECTION_WITHIN, PO_SECTION_UNKNOWN } po_section;

/* How a kind of piece meets a face. */
typedef struct po_piece_kind {
    /* Fills in the term for a section within the face. */
    po_section (*cap)(po_wall_view *view, po_wall_term *term);
    /* The same for the section's part within a convex face. `crossed` gets a bit for each border that bounds
     * it. It is unknown if it only just meets a border or the plane. */
    po_section (*cut_cap)(po_wall_view *view, po_wall_term *term, uint32_t *crossed);
    /* Fills in the term for a triangle, unless it is apart. */
    bool (*shadow)(po_wall_view *view, const po_vec corners[3], po_wall_term *term);
    /* Whether a segment in the face's plane meets the piece, grown by a margin. */
    bool (*meets)(const po_wall_view *view, po_vec from, po_vec to, double margin);
    /* How far the piece must move along a direction, which leaves the face's front, to clear a triangle. */
    double (*exit)(po_wall_view *view, const po_vec corners[3], po_vec direction);
} po_piece_kind;

extern const po_piece_kind po_polyhedron_kind, po_sphere_kind;

static inline const po_piece_kind *po_kind_of_piece(const po_shape *piece)
{
    return po_is_sphere(piece) ? &po_sphere_kind : &po_polyhedron_kind;
}

/* Judges a section that lies in the hull of some points, grown by a margin, by the face's borders. */
po_section po_place_section(const po_wall_view *view, const po_vec *points, int32_t count, double margin);

/* Does po_begin_pair() for a pair with a wall and valid poses, and computes its contacts too. */
po_status po_begin_wall_pair(const po_compound *const bodies[2], const po_pose *const poses[2], po_vec shift,
                             bool with_depth, po_wall_pair *pair);
/* Gives the contacts their parts and `previous`, and makes them the past. */
void po_end_wall_pair(po_wall_pair *pair);
void po_release_wall_pair(po_wall_pair *pair);

/* Brings the links up to date. */
po_status po_update_wall_links(po_wall_pair *pair);
/* As po_pair_clearance(), for a pair with no links. */
double po_wall_pair_clearance(const po_wall_pair *pair);

/* Lists the terms, chains those of each patch from its root in the forest `roots`, and returns their number.
 * There must be room for one a triangle, and for `wholes` that stand for a whole piece. It returns -1 if
 * those are too few. */
int32_t po_join_wall_terms(po_wall_pair *pair, po_wall_view *view, po_wall_term *terms, int32_t *roots,
                           int32_t wholes);

#endif
