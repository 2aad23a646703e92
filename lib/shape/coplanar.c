/* Merges coplanar facets. Faces grow from the largest triangles, over all that lie within the tolerance of
 * their planes.
 *
 * Where noise is about as large as the tolerance, a face may then surround others, or two faces may meet
 * twice with others between them. Such an island is always redundant: the part of a convex surface that lies
 * deep below two given planes is connected, so an island lies wholly within the tolerance of one plane or the
 * other. It joins the first face, which gains no vertex by that, since the island's own vertices are left
 * with fewer than three faces. */
#include "coplanar.h"

enum { UNASSIGNED = -1 };

/* A depth, in tolerances, that rounding cannot give a point of an island. */
#define CLEARLY_DEEP 1.25
/* Brings twice a facet's area, in cells, within the range of a float. */
#define AREA_SCALE 0x1p-54

typedef struct seed {
    float area;
    int32_t facet;
} seed;

/* A facet's mark is the last search that reached it. */
typedef struct merger {
    const po_point_hull *hull;
    po_facet *facets;
    po_row *planes;
    double tolerance;
    po_row *vertices;
    int32_t *leaving; /* For each vertex of a merged face, a half-edge that leaves it; else UNASSIGNED. */
    int32_t *members; /* The facets of the face that is growing, or the borders round a vertex. */
    int32_t *reached; /* The facets of the current search. */
    int32_t search;
} merger;

/* The two faces round a possible island, which may be the same. */
typedef struct enclosure {
    int32_t first, second;
    int32_t since; /* Searches after this one were between the same enclosing faces. */
} enclosure;

/* Sets a facet's plane, and returns a measure of its area. */
static float find_plane(const merger *m, int32_t facet)
{
    const po_row density = m->hull->grid.density;
    const double length = po_triangle_plane(&m->hull->grid, m->hull->points, m->vertices,
                                            m->facets[facet].corner, &m->planes[facet]);
    return (float)(AREA_SCALE * length / (density.x + density.y + density.z));
}

/* Whether the facet of a half-edge, which itself lies in a face's plane, lies in that plane too. */
static bool continues(const merger *m, int32_t face, int32_t edge)
{
    const int32_t tip = m->facets[po_edge_facet(edge)].corner[po_previous_corner(po_edge_corner(edge))];
    return po_row_height(m->planes[face], m->vertices[tip]) >= -m->tolerance;
}

/* Whether a facet's centroid is clearly below both enclosing planes, as no point of an island is. */
static bool is_deep(const merger *m, int32_t facet, enclosure between)
{
    const int32_t *corner = m->facets[facet].corner;
    const po_row sum =
        po_row_add(po_row_add(m->vertices[corner[0]], m->vertices[corner[1]]), m->vertices[corner[2]]);
    const po_row middle = po_row_scale(sum, 1.0 / 3);
    return po_max_double(po_row_height(m->planes[between.first], middle),
                         po_row_height(m->planes[between.second], middle)) < -CLEARLY_DEEP * m->tolerance;
}

/* If the enclosing faces cut `start` off from the rest of the surface, gives its island to the first.
 */
static bool fill_island(merger *m, int32_t start, enclosure between)
{
    int32_t count = 0;
    m->reached[count++] = start;
    m->facets[start].mark = ++m->search;
    for (int32_t i = 0; i < count; ++i) {
        if (is_deep(m, m->reached[i], between))
            return false;
        for (int k = 0; k < 3; ++k) {
            const int32_t next = po_edge_facet(m->facets[m->reached[i]].twin[k]);
            po_facet *beyond = &m->facets[next];
            if (beyond->tag == between.first || beyond->tag == between.second || beyond->mark == m->search)
                continue;
            if (beyond->mark > between.since)
                return false; /* An earlier search found the way out from there. */
            beyond->mark = m->search;
            m->reached[count++] = next;
        }
    }
    for (int32_t i = 0; i < count; ++i)
        m->facets[m->reached[i]].tag = between.first;
    return true;
}

/* Floods from a seed over the facets in its plane, then fills the holes that this leaves. */
static void grow_face(merger *m, int32_t face)
{
    int32_t count = 0;
    m->members[count++] = face;
    m->facets[face].tag = face;
    for (int32_t i = 0; i < count; ++i) {
        for (int k = 0; k < 3; ++k) {
            const int32_t edge = m->facets[m->members[i]].twin[k];
            if (po_edge_face(m->facets, edge) == UNASSIGNED && continues(m, face, edge)) {
                m->facets[po_edge_facet(edge)].tag = face;
                m->members[count++] = po_edge_facet(edge);
            }
        }
    }
    const enclosure itself = {face, face, m->search};
    for (int32_t i = 0; i < count; ++i) {
        const po_facet *member = &m->facets[m->members[i]];
        for (int k = 0; k < 3; ++k) {
            const int32_t beyond = po_edge_facet(member->twin[k]);
            m->leaving[member->corner[k]] = 4 * m->members[i] + k;
            if (m->facets[beyond].tag != face && m->facets[beyond].mark <= itself.since)
                (void)fill_island(m, beyond, itself);
        }
    }
}

/* Fills an island that reaches a vertex, if there is one. To keep the cost linear at the tip of a cone, the
 * enclosing faces that are tried are neighbours, or have only a few faces between them. */
static bool fill_island_at(merger *m, int32_t leaving)
{
    enum { WIDEST_GAP = 6 };
    int32_t count = 0, edge = leaving;
    do {
        if (po_edge_is_border(m->facets, edge))
            m->members[count++] = edge;
        edge = po_edge_around(m->facets, edge);
    } while (edge != leaving);

    for (int32_t i = 0; i < count; ++i) {
        const int32_t first = po_edge_face(m->facets, po_edge_twin(m->facets, m->members[i]));
        for (int32_t gap = 1; gap <= count - 2; ++gap) {
            gap = gap > WIDEST_GAP ? count - 2 : gap;
            const enclosure between = {first, po_edge_face(m->facets, m->members[(i + gap) % count]),
                                       m->search};
            if (fill_island(m, po_edge_facet(m->members[i]), between))
                return true;
        }
    }
    return false;
}

/* Filling one island can make another, so this repeats until none is left. */
static void fill_islands(merger *m)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int32_t vertex = 0; vertex < m->hull->point_count; ++vertex)
            while (m->leaving[vertex] != UNASSIGNED && fill_island_at(m, m->leaving[vertex]))
                changed = true;
    }
}

static int larger_first(const void *first, const void *second)
{
    const seed *a = first, *b = second;
    if (a->area != b->area)
        return a->area < b->area ? 1 : -1;
    return a->facet - b->facet;
}

/* Finds every plane, and lists the facets that have a neighbour in theirs, largest first. */
static int32_t find_seeds(const merger *m, seed *seeds)
{
    int32_t count = 0;
    for (int32_t facet = 0; facet < m->hull->facet_count; ++facet) {
        const float area = find_plane(m, facet);
        const int32_t *twin = m->facets[facet].twin;
        m->facets[facet].tag = UNASSIGNED;
        m->facets[facet].mark = 0;
        if (continues(m, facet, twin[0]) || continues(m, facet, twin[1]) || continues(m, facet, twin[2]))
            seeds[count++] = (seed){area, facet};
    }
    qsort(seeds, (size_t)count, sizeof *seeds, larger_first);
    return count;
}

static void merge(merger *m, seed *seeds)
{
    for (int32_t vertex = 0; vertex < m->hull->point_count; ++vertex) {
        m->vertices[vertex] = po_point_hull_vertex(m->hull, vertex);
        m->leaving[vertex] = UNASSIGNED;
    }
    const int32_t seed_count = find_seeds(m, seeds);
    for (int32_t i = 0; i < seed_count; ++i)
        if (m->facets[seeds[i].facet].tag == UNASSIGNED)
            grow_face(m, seeds[i].facet);
    for (int32_t facet = 0; facet < m->hull->facet_count; ++facet)
        if (m->facets[facet].tag == UNASSIGNED)
            m->facets[facet].tag = facet;
    fill_islands(m);
}

po_status po_merge_facets(po_point_hull *hull, double tolerance, po_row *planes)
{
    po_arena scratch = {0};
    merger m = {.hull = hull, .facets = hull->facets, .planes = planes, .tolerance = tolerance};
    m.vertices = PO_ARENA_ARRAY(&scratch, po_row, hull->point_count);
    m.leaving = PO_ARENA_ARRAY(&scratch, int32_t, hull->point_count);
    m.members = PO_ARENA_ARRAY(&scratch, int32_t, hull->facet_count);
    m.reached = PO_ARENA_ARRAY(&scratch, int32_t, hull->facet_count);
    seed *seeds = PO_ARENA_ARRAY(&scratch, seed, hull->facet_count);
    if (!scratch.failed)
        merge(&m, seeds);
    po_arena_release(&scratch);
    return scratch.failed ? PO_ERROR_MEMORY : PO_OK;
}
