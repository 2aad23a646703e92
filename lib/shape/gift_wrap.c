/* Gift wrapping (Chand and Kapur 1970) turns a face's plane about one of its edges until it meets a point,
 * which gives the next face. That reads every point for each face, but has no branch to mispredict and makes
 * no face that it must remove, so it beats quickhull on a few points.
 *
 * It runs in single precision, and is only a guess. The proof is that the triangles close up, and that each
 * has all other points clearly below its plane. */
#include "gift_wrap.h"

#include "core/math/singles.h"
#include "grid.h"

enum {
    MAX_POINTS = 32, /* A set of points is the bits of a word. */
    MAX_FACES = 2 * MAX_POINTS - 4,
    BLOCKS = MAX_POINTS / PO_SINGLES
};

typedef struct triple {
    float x, y, z;
} triple;

typedef struct wrapping {
    int32_t count, face_count;
    po_singles x[BLOCKS], y[BLOCKS], z[BLOCKS]; /* The points, stretched to fill a cube: the hull is alike. */
    triple points[MAX_POINTS];
    int32_t corners[3 * MAX_FACES]; /* Half-edge 3 f + k of face f leaves its corner k. */
    uint32_t open[MAX_POINTS];      /* Bit q of open[p]: the half-edge p -> q has no twin yet. */
    uint32_t has_open, used;        /* The points that such a half-edge leaves, and that any does. */
    uint8_t half_edge[MAX_POINTS][MAX_POINTS];
} wrapping;

/* The mesh's arrays, in one allocation. */
typedef struct arrays {
    po_row vertices[MAX_POINTS], planes[MAX_FACES];
    po_half_edge half_edges[3 * MAX_FACES];
    int32_t face_starts[MAX_FACES + 1], around[3 * MAX_FACES], leaving[MAX_POINTS];
} arrays;

static inline triple minus(triple a, triple b)
{
    return (triple){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline triple cross(triple a, triple b)
{
    return (triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Returns a point with the least x. */
static int32_t load_points(wrapping *w, const po_grid *grid, const po_grid_point *points)
{
    const po_row stretch = {1 / grid->reach.x, 1 / grid->reach.y, 1 / grid->reach.z, 0};
    int32_t first = 0;
    for (int32_t i = 0; i < w->count; ++i) {
        const po_row p = po_row_multiply(po_grid_row(&points[i]), stretch);
        w->points[i] = (triple){(float)p.x, (float)p.y, (float)p.z};
        w->open[i] = 0;
        first = points[i].x < points[first].x ? i : first;
    }
    for (int32_t i = w->count; i % PO_SINGLES; ++i)
        w->points[i] = w->points[0];
    for (int32_t block = 0; block * PO_SINGLES < w->count; ++block) {
        for (int32_t k = 0; k < PO_SINGLES; ++k) {
            w->x[block][k] = w->points[block * PO_SINGLES + k].x;
            w->y[block][k] = w->points[block * PO_SINGLES + k].y;
            w->z[block][k] = w->points[block * PO_SINGLES + k].z;
        }
    }
    return first;
}

/* The first point that the plane of a face meets as it turns about the face's edge from point p to `end`,
 * which is point q. `third` is in the face. With a point at `out` beyond the edge and `up` above the face,
 * the score out / (|out| + |up|) falls as the angle grows. Its low bits carry the point's index. */
static inline int32_t turn_about_edge(const wrapping *w, int32_t p, int32_t q, triple end, triple third)
{
    const triple start = w->points[p], edge = minus(end, start), normal = cross(edge, minus(third, start));
    const triple outward = cross(edge, normal);
    po_singles_mask index;
    for (int32_t k = 0; k < PO_SINGLES; ++k)
        index[k] = k;
    po_singles best = po_singles_splat(0);
    for (int32_t block = 0; block * PO_SINGLES < w->count; ++block, index += PO_SINGLES) {
        const po_singles x = w->x[block] - start.x, y = w->y[block] - start.y, z = w->z[block] - start.z;
        const po_singles out = x * outward.x + y * outward.y + z * outward.z,
                         up = x * normal.x + y * normal.y + z * normal.z;
        const po_singles score = 2 + out / (po_singles_abs(out) + po_singles_abs(up) + (float)(1 / PO_LARGE));
        const po_singles tagged = (po_singles)(((po_singles_mask)score & -MAX_POINTS) | index);
        best =
            po_singles_max(best, po_singles_keep((index != p) & (index != q) & (index < w->count), tagged));
    }
    return ((po_singles_mask)po_singles_reduce_max(best))[0] & (MAX_POINTS - 1);
}

/* It closes its twin if that is open, and is open itself if not. */
static inline void add_half_edge(wrapping *w, int32_t index, int32_t from, int32_t to)
{
    const uint32_t has_twin = w->open[to] >> from & 1;
    w->corners[index] = from;
    w->half_edge[from][to] = (uint8_t)index;
    w->open[to] ^= has_twin << from;
    w->open[from] |= (has_twin ^ 1) << to;
}

static inline void add_face(wrapping *w, int32_t a, int32_t b, int32_t c)
{
    const int32_t first = 3 * w->face_count++;
    const uint32_t all = 1U << a | 1U << b | 1U << c;
    add_half_edge(w, first, a, b);
    add_half_edge(w, first + 1, b, c);
    add_half_edge(w, first + 2, c, a);
    w->used |= all;
    w->has_open = (w->has_open & ~all) | (uint32_t)(w->open[a] != 0) << a | (uint32_t)(w->open[b] != 0) << b |
                  (uint32_t)(w->open[c] != 0) << c;
}

/* Two turns of the plane across x give the first face. */
static void add_first_face(wrapping *w, int32_t a)
{
    const triple at = w->points[a], along_y = {at.x, at.y + 1, at.z}, along_z = {at.x, at.y, at.z + 1};
    const int32_t b = turn_about_edge(w, a, a, along_z, along_y);
    add_face(w, b, a, turn_about_edge(w, a, b, w->points[b], along_z));
}

/* The third corner of the face beyond an open half-edge. */
static inline int32_t corner_beyond(const wrapping *w, int32_t p, int32_t q)
{
    const int32_t edge = w->half_edge[p][q];
    return turn_about_edge(w, p, q, w->points[q], w->points[w->corners[edge + (edge % 3 ? -1 : 2)]]);
}

/* False unless the triangles close up. Each turn waits for the face before it, so two run side by side. */
static bool add_other_faces(wrapping *w)
{
    while (w->has_open && w->face_count < 2 * w->count - 4) {
        const int32_t p = PO_LOWEST_BIT(w->has_open), q = PO_LOWEST_BIT(w->open[p]);
        const int32_t r = PO_HIGHEST_BIT((uint64_t)w->has_open), s = PO_LOWEST_BIT(w->open[r]);
        const int32_t first = corner_beyond(w, p, q), second = corner_beyond(w, r, s);
        add_face(w, q, p, first);
        if (w->open[r] >> s & 1 && w->face_count < MAX_FACES)
            add_face(w, s, r, second);
    }
    return !w->has_open;
}

/* The points in double precision, for the proof. */
typedef struct cloud {
    po_grid grid;
    po_grid_point snapped[MAX_POINTS];
    po_row rows[MAX_POINTS];
    po_wide x[MAX_POINTS / PO_WIDE], y[MAX_POINTS / PO_WIDE], z[MAX_POINTS / PO_WIDE];
    int32_t blocks;
    double margin; /* A point that is less deep under a face is on it. */
} cloud;

/* The points' mean, which is inside their hull, pads the last block. */
static void load_cloud(cloud *c, const double *xyz, int32_t count, double tolerance)
{
    po_row sum = {0, 0, 0, 0};
    for (int32_t i = 0; i < count; ++i) {
        c->rows[i] = po_row_load(&xyz[3 * (size_t)i]);
        c->rows[i].w = i;
        sum = po_row_add(sum, c->rows[i]);
    }
    c->blocks = (count + PO_WIDE - 1) / PO_WIDE;
    for (int32_t i = 0; i < c->blocks * PO_WIDE; ++i) {
        const po_row p = i < count ? c->rows[i] : po_row_scale(sum, 1.0 / count);
        c->x[i / PO_WIDE][i % PO_WIDE] = p.x;
        c->y[i / PO_WIDE][i % PO_WIDE] = p.y;
        c->z[i / PO_WIDE][i % PO_WIDE] = p.z;
    }
    c->margin = (tolerance + PO_FACE_TOLERANCE) * c->grid.radius;
}

/* Finds the planes of the faces [first, end). True if none has a point on or above it but its corners. */
static bool prove_faces(const wrapping *w, const cloud *c, int32_t first, int32_t end, po_row *planes)
{
    for (int32_t face = first; face < end; ++face)
        (void)po_triangle_plane(&c->grid, c->snapped, c->rows, &w->corners[3 * (size_t)face], &planes[face]);
    po_wide_mask met = {0};
    for (int32_t face = first; face < end; ++face) {
        const po_row plane = planes[face];
        for (int32_t i = 0; i < c->blocks; ++i)
            met -= c->x[i] * plane.x + c->y[i] * plane.y + c->z[i] * plane.z >= plane.w - c->margin;
    }
    int64_t total = 0;
    PO_EACH_WIDE (i)
        total += met[i];
    return total == 3 * (int64_t)(end - first);
}

static void write_mesh(const wrapping *w, const cloud *c, arrays *room, po_polyhedron *mesh)
{
    int32_t numbers[MAX_POINTS], vertex_count = 0;
    for (int32_t i = 0; i < w->count; ++i) {
        room->vertices[vertex_count] = c->rows[i];
        numbers[i] = vertex_count;
        vertex_count += (int32_t)(w->used >> i & 1);
    }
    for (int32_t face = 0; face <= w->face_count; ++face)
        room->face_starts[face] = 3 * face;
    for (int32_t first = 0; first < 3 * w->face_count; first += 3) {
        PO_UNROLL for (int32_t k = 0; k < 3; ++k)
        {
            const int32_t next = first + po_next_corner(k), from = w->corners[first + k],
                          to = w->corners[next];
            const int32_t twin = w->half_edge[to][from];
            room->half_edges[first + k] = (po_half_edge){numbers[from], numbers[to], twin / 3, twin};
            room->around[next] = twin;
            room->leaving[numbers[from]] = first + k;
        }
    }
    *mesh =
        (po_polyhedron){vertex_count,      w->face_count,    3 * w->face_count, room->vertices, room->planes,
                        room->face_starts, room->half_edges, room->around,      room->leaving};
}

bool po_gift_wrap(const double *xyz, size_t count, double tolerance, po_arena *arena, po_polyhedron *mesh)
{
    cloud c;
    if (count < 4 || count > MAX_POINTS || po_grid_snap(xyz, (int32_t)count, &c.grid, c.snapped) != PO_OK)
        return false;
    wrapping w;
    w.count = (int32_t)count;
    w.face_count = 0;
    w.has_open = w.used = 0;
    load_cloud(&c, xyz, w.count, tolerance);
    add_first_face(&w, load_points(&w, &c.grid, c.snapped));
    po_row first_plane; /* Where faces have more corners, the first mostly shows it. */
    if (!prove_faces(&w, &c, 0, 1, &first_plane) || !add_other_faces(&w))
        return false;
    arrays *room = PO_ARENA_ARRAY(arena, arrays, 1);
    if (!room || !prove_faces(&w, &c, 1, w.face_count, room->planes))
        return false;
    room->planes[0] = first_plane;
    write_mesh(&w, &c, room, mesh);
    return true;
}
