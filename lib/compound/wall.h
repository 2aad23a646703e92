/* A wall is a compound with no pieces. It is kept as its surface: closed shells of triangles, whose winding
 * number says how often a point is in it. That is 1 in the layer, and 2 in the hidden strip behind a sharp
 * concave crease, where each side goes on into the other (mesh/thicken.c). */
#ifndef PO_COMPOUND_WALL_H
#define PO_COMPOUND_WALL_H

#include "body.h"
#include "polyoverlap/mesh.h"
#include "spatial/triangles.h"

/* Connected triangles in one plane. It need not be convex. */
typedef struct po_wall_face {
    po_rows plane; /* Looks out of the wall. Zero for a sliver that lies in no other face. */
    int32_t shell; /* Equal for the faces of one closed surface. */
    /* Equal for those that are connected without crossing a sharp concave crease. An inner face has the
     * complement of its own: it is a back within a thin plate, where it meets that of the plate's other side.
     */
    int32_t region;
} po_wall_face;

static inline bool po_is_inner(int32_t region)
{
    return region < 0;
}

typedef struct po_wall_mesh {
    po_triangles triangles;
    int32_t vertex_count;
    int32_t *twins;  /* By half-edge: the opposite one, or -1. */
    int32_t *labels; /* By triangle. */
    po_bvh bvh;
} po_wall_mesh;

typedef struct po_wall {
    po_wall_mesh surface; /* Labelled by face. */
    po_wall_mesh source;  /* The user's triangles, labelled by index. They only give contacts their parts. */
    po_wall_face *faces;
    int32_t face_count;
    po_mesh shown;        /* The surface's first triangles: all but those of the hidden strips. */
    double flatness;      /* How far a vertex may be from its face's plane. */
    double crease_cosine; /* Of the sharpest concave crease that a patch crosses. */
    double thickness;
} po_wall;

/* Takes the wall's arrays over, also on failure. It builds the BVHs, and completes `shown`, of which only the
 * triangle count is set. */
po_status po_compound_of_wall(po_wall *wall, po_compound **compound);

/* A copy under x -> R (x - origin). */
po_status po_wall_moved(const po_wall *wall, po_vec origin, const po_matrix *rotation, po_compound **copy);

/* Frees its arrays. */
void po_wall_release(po_wall *wall);

/* Takes a shell, and its winding number. Returns false to end the visit, which then returns false too. */
typedef bool po_winding_visitor(void *context, int32_t shell, int32_t number);

/* Visits the shells that hold a point. */
bool po_visit_windings(const po_wall *wall, po_vec point, po_winding_visitor *visit, void *context);
bool po_wall_holds(const po_wall *wall, po_vec point);

po_nearest po_nearest_on_wall(const po_wall *wall, po_vec point, double reach);

/* The nearest face that is not inner. */
const po_wall_face *po_nearest_outer_face(const po_wall *wall, po_vec point);

static inline const po_wall_face *po_face_of_triangle(const po_wall *wall, int32_t triangle)
{
    return &wall->faces[wall->surface.labels[triangle]];
}

/* The greatest x . direction. */
double po_wall_support(const po_wall *wall, po_vec direction);

#endif
