/* Both tables pose one problem. With p = vertex - centre, or the polar point p = n / (d - n.centre), a row
 * matters along a direction u if (1 + slack) p.u >= q.u for every other row q. That is a convex cone, and
 * any few of the q bound it from outside. The row's neighbours bound it tightly, so each row rasterises its
 * cone on the cube, strip by strip, at a cost in proportion to the cells that it covers. */
#include "cube_map.h"

#include <string.h>

enum { MAX_CONSTRAINTS = 24, CUBE_FACES = 6, ENTRIES_PER_ROW = 16, SPARE_ENTRIES = 1 << 15 };

/* In cells. Covers the rounding of po_cube_map_cell(). */
#define CELL_MARGIN 1e-6

/* The slack of planes: what po_table promises, and a little for rounding. */
#define PLANE_SLACK (1.01 * PO_MAP_SLACK)
/* The least slope of a constraint across the strips. It keeps the division finite, and moves nothing. */
#define MIN_SLOPE 1e-100

/* The directions u with normals[i].u >= 0. */
typedef struct cone {
    double normals[MAX_CONSTRAINTS][3];
    int count;
    po_row inside;
} cone;

/* column = slope * strip + intercept, both measured in cells. */
typedef struct line {
    double slope, intercept;
} line;

/* A cone on one face of the cube: what lies above its lower bounds and below its upper bounds. */
typedef struct projection {
    /* Lower bounds, then negated upper bounds, so that the highest binds in both. */
    line bounds[2][MAX_CONSTRAINTS + 1];
    int counts[2];
    int32_t cube_face;
} projection;

typedef struct rasteriser {
    const po_polyhedron *mesh;
    po_table_kind kind;
    po_row *points; /* p for each row. */
    po_row centre;
    double slack;
    po_cube_map *map;
    int32_t entry_count;
    unsigned faces_reached; /* By the current row, a bit each. */
} rasteriser;

/* ((1 + slack) p - q).u >= 0. */
static void add_constraint(const rasteriser *p, int32_t row, int32_t other, cone *c)
{
    po_row_store(po_row_sub(po_row_scale(p->points[row], 1 + p->slack), p->points[other]),
                 c->normals[c->count++]);
}

/* The slack pushes a constraint out by slack / angle, which is far if the two faces are nearly coplanar. */
static bool is_loose(const rasteriser *p, int32_t face, int32_t neighbour)
{
    const po_row gap = po_row_sub(p->points[face], p->points[neighbour]);
    return po_row_dot(gap, gap) < 4 * p->slack * po_row_dot(p->points[face], p->points[face]);
}

/* Backs a loose constraint with those of other faces at both ends of its edge: the next ones, and any one,
 * which matters at the tip of a cone. */
static void tighten(const rasteriser *p, int32_t face, int32_t edge, cone *c)
{
    const po_polyhedron *mesh = p->mesh;
    const int32_t twin = mesh->half_edges[edge].twin, neighbour = mesh->half_edges[edge].neighbour;
    const int32_t after = po_next_in_face(mesh->face_starts, neighbour, twin);
    const int32_t others[] = {mesh->half_edges[mesh->around[twin]].twin, after,
                              mesh->leaving[mesh->half_edges[edge].from]};
    for (int i = 0; i < 3 && c->count < MAX_CONSTRAINTS; ++i)
        add_constraint(p, face, mesh->half_edges[others[i]].neighbour, c);
}

/* A face's cone holds its vertices. Of very many neighbours, an even sample is taken. */
static void find_face_cone(const rasteriser *p, int32_t face, cone *c)
{
    const po_polyhedron *mesh = p->mesh;
    const int32_t first = mesh->face_starts[face], end = mesh->face_starts[face + 1];
    const int32_t step = 1 + (end - first - 1) / MAX_CONSTRAINTS;
    c->inside = po_row_sub(mesh->vertices[mesh->half_edges[first].from], p->centre);
    for (int32_t edge = first; edge < end; edge += step)
        add_constraint(p, face, mesh->half_edges[edge].neighbour, c);
    for (int32_t edge = first; edge < end; edge += step)
        if (is_loose(p, face, mesh->half_edges[edge].neighbour))
            tighten(p, face, edge, c);
}

/* A vertex's cone holds the normals of its faces. */
static void find_vertex_cone(const rasteriser *p, int32_t vertex, cone *c)
{
    const po_polyhedron *mesh = p->mesh;
    int32_t edge = mesh->leaving[vertex], degree = 1;
    for (int32_t other = mesh->around[edge]; other != edge; other = mesh->around[other])
        ++degree;
    c->inside = mesh->planes[mesh->half_edges[edge].neighbour];
    for (int32_t i = 0, next = 0; i < degree; ++i, edge = mesh->around[edge]) {
        if (i == next) {
            add_constraint(p, vertex, mesh->half_edges[edge].to, c);
            next += 1 + (degree - 1) / MAX_CONSTRAINTS;
        }
    }
}

/* On a face of the cube, u = (distance, strip - middle, column - middle) along its three axes. Each
 * constraint n.u >= 0, solved for the column, is a line that bounds it from below or from above. */
static void project_cone(const cone *c, int32_t cube_face, int32_t resolution, projection *o)
{
    const int axis = cube_face >> 1, down = po_next_corner(axis), across = po_previous_corner(axis);
    const double middle = 0.5 * resolution, distance = cube_face & 1 ? -middle : middle;
    o->cube_face = cube_face;
    o->bounds[0][0] = (line){0, 0};
    o->bounds[1][0] = (line){0, -resolution};
    o->counts[0] = o->counts[1] = 1;
    for (int i = 0; i < c->count; ++i) {
        const double *normal = c->normals[i];
        const double constant = distance * normal[axis] - middle * (normal[down] + normal[across]);
        const double factor = -1 / po_max_double(fabs(normal[across]), MIN_SLOPE);
        const int kind = normal[across] < 0;
        o->bounds[kind][o->counts[kind]++] = (line){factor * normal[down], factor * constant};
    }
}

/* Of some lower bounds, the one whose lowest point between `from` and `to` is highest, and that point. */
static inline line binding(const line *bounds, int count, double from, double to, double *level)
{
    int best = 0;
    *level = bounds[0].intercept;
    for (int i = 1; i < count; ++i) {
        const double lowest =
            po_min_double(bounds[i].slope * from, bounds[i].slope * to) + bounds[i].intercept;
        best = lowest > *level ? i : best;
        *level = po_max_double(lowest, *level);
    }
    return bounds[best];
}

/* Enters the cells of a strip that the projection may reach. Returns whether there were any. */
static bool rasterise_strip(rasteriser *p, const projection *o, int32_t strip)
{
    const double from = strip - CELL_MARGIN, to = strip + 1 + CELL_MARGIN;
    double low, negated_high;
    const line below = binding(o->bounds[0], o->counts[0], from, to, &low);
    const line above = binding(o->bounds[1], o->counts[1], from, to, &negated_high);
    /* Past a thin wedge's tip, its lower bound is above its upper bound. */
    const double closing = below.slope + above.slope;
    if (po_min_double(closing * from, closing * to) + (below.intercept + above.intercept) > CELL_MARGIN ||
        low + negated_high > CELL_MARGIN)
        return false;

    const int32_t last = p->map->resolution - 1, axis = o->cube_face >> 1;
    const int32_t first_column = (int32_t)po_min_double(low - CELL_MARGIN, last);
    const int32_t last_column = (int32_t)po_min_double(CELL_MARGIN - negated_high, last);
    for (int32_t column = first_column; column <= last_column; ++column)
        p->map->entries[p->entry_count++] = (o->cube_face * (last + 1) + strip) * (last + 1) + column;
    /* Two bits an axis, for its positive and negative face: those whose edges the strip has reached. */
    const unsigned down = (strip == last) + 2U * (strip == 0);
    const unsigned across = (-negated_high > last + 1 - CELL_MARGIN) + 2U * (low < CELL_MARGIN);
    p->faces_reached |= down << 2 * po_next_corner(axis) | across << 2 * po_previous_corner(axis);
    return true;
}

/* Spreads from a direction that is known to be in the cone, over the edges of the cube where it reaches them.
 */
static void rasterise_cone(rasteriser *p, const cone *c)
{
    const int32_t resolution = p->map->resolution;
    const int32_t home = po_cube_map_cell(resolution, c->inside.x, c->inside.y, c->inside.z) / resolution;
    projection o;
    project_cone(c, home / resolution, resolution, &o);
    unsigned done = p->faces_reached = 1U << o.cube_face;
    for (int32_t strip = home % resolution; strip < resolution && rasterise_strip(p, &o, strip); ++strip)
        continue;
    for (int32_t strip = home % resolution - 1; strip >= 0 && rasterise_strip(p, &o, strip); --strip)
        continue;
    while (p->faces_reached != done) {
        project_cone(c, __builtin_ctz(p->faces_reached & ~done), resolution, &o);
        done |= 1U << o.cube_face;
        for (int32_t strip = 0; strip < resolution; ++strip)
            (void)rasterise_strip(p, &o, strip);
    }
}

/* How many entries the first rows may take. */
static int32_t budget(const po_cube_map *map, int32_t rows)
{
    return ENTRIES_PER_ROW * rows + 2 * map->row_count + SPARE_ENTRIES;
}

/* Returns how many rows were rasterised before the entries passed the budget. */
static int32_t rasterise_rows(rasteriser *p)
{
    p->entry_count = p->map->first_entries[0] = 0;
    for (int32_t row = 0; row < p->map->row_count; ++row) {
        cone c;
        c.count = 0;
        if (p->kind == PO_PLANE_TABLE)
            find_face_cone(p, row, &c);
        else
            find_vertex_cone(p, row, &c);
        rasterise_cone(p, &c);
        p->map->first_entries[row + 1] = p->entry_count;
        if (p->entry_count > budget(p->map, row))
            return row;
    }
    return p->map->row_count;
}

/* About a cell a row suits a round shape. The long thin cones of a drum cover cells in proportion to the
 * resolution, which is lowered until the entries fit the budget. An odd resolution puts the axes, along which
 * many rows may tie, in one cell each rather than four. */
static void rasterise_within_budget(rasteriser *p)
{
    po_cube_map *map = p->map;
    for (;;) {
        const int32_t done = rasterise_rows(p);
        if (done == map->row_count)
            break;
        const int32_t lower = (int32_t)(0.9 * map->resolution * ENTRIES_PER_ROW * done / p->entry_count);
        map->resolution = lower < 1 ? 1 : (lower - 1) | 1;
    }
    map->cell_count = CUBE_FACES * map->resolution * map->resolution;
}

/* Each row's p, with its weight in the tree as w: a plane's distance from the centre, or 1. */
static void find_points(const rasteriser *p)
{
    const bool polar = p->kind == PO_PLANE_TABLE;
    for (int32_t row = 0; row < p->map->row_count; ++row) {
        const double weight = polar ? -po_row_height(p->mesh->planes[row], p->centre) : 1;
        p->points[row] = polar ? po_row_scale(p->mesh->planes[row], 1 / weight)
                               : po_row_sub(p->mesh->vertices[row], p->centre);
        p->points[row].w = weight;
    }
}

/* A counting sort's offsets, in which a crowded cell gets no room. Returns whether there is one. */
static bool find_starts(po_cube_map *map)
{
    bool any_crowded = false;
    memset(map->starts, 0, ((size_t)map->cell_count + 1) * sizeof *map->starts);
    for (int32_t i = 0; i < map->first_entries[map->row_count]; ++i)
        ++map->starts[map->entries[i] + 1];
    for (int32_t cell = 0; cell < map->cell_count; ++cell) {
        const int32_t count = map->starts[cell + 1];
        PO_ASSERT(count > 0); /* The cones cover all directions. */
        any_crowded |= count > PO_MAX_CELL_ROWS;
        map->starts[cell + 1] = map->starts[cell] + (count > PO_MAX_CELL_ROWS ? 0 : po_padded_count(count));
    }
    return any_crowded;
}

/* The tree scores vertices as they are, not from the centre. */
static po_status build_tree(const rasteriser *p, po_arena *arena)
{
    po_cube_map *map = p->map;
    const bool polar = p->kind == PO_PLANE_TABLE;
    for (int32_t row = 0; !polar && row < map->row_count; ++row) {
        p->points[row] = p->mesh->vertices[row];
        p->points[row].w = 1;
    }
    return po_obb_tree_build(p->points, map->row_count, polar, map->starts[map->cell_count], arena,
                             &map->tree);
}

po_status po_cube_map_build(const po_polyhedron *mesh, po_table_kind kind, po_row centre, po_arena *arena,
                            po_cube_map *map)
{
    const int32_t rows = kind == PO_PLANE_TABLE ? mesh->face_count : mesh->vertex_count;
    /* The slack covers rounding, and the vertices' distance from their planes. It blurs each cone by an angle
     * of about its root, and cells finer than that would gain nothing. */
    const double slack = 4 * PO_FACE_TOLERANCE / centre.w + (kind == PO_PLANE_TABLE ? PLANE_SLACK : 0);
    const int32_t resolution =
        (int32_t)(sqrt(po_min_double((double)rows / CUBE_FACES, 0.1 / slack)) + 0.5) | 1;
    const int32_t cells = CUBE_FACES * resolution * resolution;
    *map = (po_cube_map){.resolution = resolution, .row_count = rows};
    map->first_entries = PO_ARENA_ARRAY(arena, int32_t, rows + 1);
    map->entries = PO_ARENA_ARRAY(arena, int32_t, budget(map, rows) + cells);
    map->starts = PO_ARENA_ARRAY(arena, int32_t, cells + 1);

    po_arena scratch = {0};
    rasteriser p = {.mesh = mesh, .kind = kind, .centre = centre, .slack = slack, .map = map};
    p.points = PO_ARENA_ARRAY(&scratch, po_row, rows);
    po_status status = arena->failed || scratch.failed ? PO_ERROR_MEMORY : PO_OK;
    if (status == PO_OK) {
        find_points(&p);
        rasterise_within_budget(&p);
        if (find_starts(map))
            status = build_tree(&p, arena);
    }
    po_arena_release(&scratch);
    return status;
}

void po_cube_map_write(po_cube_map *map, int32_t *cells, int32_t *lists, po_obb_node *tree)
{
    memcpy(cells, map->starts, ((size_t)map->cell_count + 1) * sizeof *cells);
    for (int32_t i = 0; i < cells[map->cell_count]; ++i)
        lists[i] = map->row_count;
    for (int32_t row = 0; row < map->row_count; ++row)
        for (int32_t i = map->first_entries[row]; i < map->first_entries[row + 1]; ++i)
            if (cells[map->entries[i] + 1] > cells[map->entries[i]])
                lists[map->starts[map->entries[i]]++] = row;
    if (map->tree.nodes) {
        memcpy(lists + cells[map->cell_count], map->tree.lists,
               (size_t)map->tree.list_length * sizeof *lists);
        memcpy(tree, map->tree.nodes, (size_t)map->tree.node_count * sizeof *tree);
    }
}
