/* The steps from a user's triangles to a wall's surface (compound/wall.h):
 *
 *   sheet.c         makes them a manifold that faces the free side;
 *   flats.c         finds its flat faces, and removes the vertices that those do not need;
 *   shell_pairs.c   finds the cavities, and the shells that pass through others;
 *   obstacles.c     finds the fronts through which a layer would come out into free space;
 *   refine.c        splits the triangles behind which the room varies;
 *   mitres.c        finds the point behind each vertex, and the sharp concave creases;
 *   offsets.c       fits those points into the room that there is;
 *   thicken.c       adds the back, the rims, and the strips that carry each side of such a crease on. */
#ifndef PO_MESH_SHEET_H
#define PO_MESH_SHEET_H

#include "compound/wall.h"
#include "shape/arena.h"
#include "topology.h"

/* An oriented manifold, perhaps with borders, in the user's frame. Starts all zero. */
typedef struct po_sheet {
    po_wall_mesh mesh; /* Labelled by face, once those are found. */
    /* By triangle, as in po_wall_face.  Only a wall's surface has regions. */
    int32_t *shells, *regions;
    int32_t shell_limit; /* Above every shell. */
    po_wall_face *faces;
    int32_t face_count;
    double size;
    double rounding; /* Points this near to a plane lie in it. */
} po_sheet;

/* Sheets must be released also where these fail. */

/* Its labels are the user's indices of the triangles. */
po_status po_sheet_of(const po_topology *topology, po_sheet *sheet);
po_status po_allocate_sheet(po_sheet *sheet, int32_t vertices, int32_t triangles);
/* Without its faces and its BVH, and with room for `spare` more vertices and triangles. */
po_status po_copy_sheet(const po_sheet *sheet, int32_t spare, po_sheet *copy);
void po_release_sheet(po_sheet *sheet);

/* Labels the sets of triangles that edges connect, other than those marked in `is_cut`, which may be NULL. */
void po_label_components(const po_wall_mesh *mesh, const bool *is_cut, int32_t *labels);

/* Turns over the shells that are marked; all, for NULL. */
void po_turn_shells(po_sheet *sheet, const bool *turns);
po_status po_face_point(po_sheet *sheet, po_vec point);

/* Returns how far the vertices are from their faces' planes, or -1 if memory runs out. */
double po_find_faces(po_sheet *sheet);
po_status po_simplify_faces(po_sheet *sheet);

/* What lies behind a sheet. The arrays are the arena's. */
typedef struct po_layer {
    po_vec *backs;    /* By vertex: the point behind it. */
    bool *is_cramped; /* By vertex: there is no room for the layer there. */
    po_vec *normals;  /* By face. */
    bool *is_cut;     /* By half-edge: a sharp concave crease. */
    po_vec *flaps; /* By half-edge that is cut: how far its triangle goes on, at its start and at its end. */
    bool *is_filled; /* By shell: it has no back. */
} po_layer;

typedef enum po_filling { PO_FILL_NONE, PO_FILL_THIN, PO_FILL_ALL } po_filling;

typedef struct po_layer_plan {
    double thickness, crease_cosine;
    po_filling filling;
    bool yields; /* The space in front of the sheet is free, so the layer yields to obstacles. */
} po_layer_plan;

/* The sheet needs its faces. If the layer yields, the sheet may get more triangles. */
po_status po_find_layer(po_sheet *sheet, po_layer_plan plan, po_arena *arena, po_layer *layer);

/* Its first steps: the normals; then the creases, and the backs as if there were room. */
void po_find_normals(const po_sheet *sheet, po_vec *normals);
bool po_find_mitres(const po_wall_mesh *mesh, po_layer_plan plan, po_layer *layer);

/* The first `shown` triangles of the result bound the layer itself. */
po_status po_thicken(const po_sheet *sheet, const po_layer *layer, po_sheet *surface, int32_t *shown);

static inline po_vec po_tail_point(const po_wall_mesh *mesh, int32_t half_edge)
{
    return mesh->triangles.vertices[mesh->triangles.corners[half_edge]];
}

static inline po_vec po_edge_vector(const po_wall_mesh *mesh, int32_t half_edge)
{
    return po_sub(po_tail_point(mesh, po_next_half_edge(half_edge)), po_tail_point(mesh, half_edge));
}

/* The next half-edge that leaves the same vertex, or -1 at a border. */
static inline int32_t po_next_spoke(const po_wall_mesh *mesh, int32_t spoke, bool clockwise)
{
    const int32_t twin = mesh->twins[clockwise ? spoke : po_previous_half_edge(spoke)];
    return clockwise && twin >= 0 ? po_next_half_edge(twin) : twin;
}

static inline po_rows po_plane_of_triangle(const po_sheet *sheet, int32_t triangle)
{
    return sheet->faces[sheet->mesh.labels[triangle]].plane;
}

/* Twice a triangle's area vector. */
static inline po_vec po_area_of_triangle(const po_wall_mesh *mesh, int32_t triangle)
{
    return po_exact_cross(po_edge_vector(mesh, 3 * triangle + 2), po_edge_vector(mesh, 3 * triangle));
}

static inline int32_t po_longest_edge(const po_wall_mesh *mesh, int32_t triangle)
{
    int32_t longest = 3 * triangle;
    for (int32_t h = longest + 1; h < 3 * triangle + 3; ++h)
        longest = po_length(po_edge_vector(mesh, h)) > po_length(po_edge_vector(mesh, longest)) ? h : longest;
    return longest;
}

/* Across its longest edge. */
static inline double po_width_of_triangle(const po_wall_mesh *mesh, int32_t triangle)
{
    return po_length(po_area_of_triangle(mesh, triangle)) /
           (po_length(po_edge_vector(mesh, po_longest_edge(mesh, triangle))) + PO_TINY);
}

/* The same edge, in the triangle turned over by swapping its last two corners. */
static inline int32_t po_mirrored(int32_t half_edge)
{
    return half_edge < 0 ? half_edge : half_edge + 2 - 2 * (half_edge % 3);
}

static inline void po_link_twins(int32_t *twins, int32_t first, int32_t second)
{
    if (first >= 0)
        twins[first] = second;
    if (second >= 0)
        twins[second] = first;
}

#endif
