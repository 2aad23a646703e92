#include "invariants.h"

#include <stdlib.h>
#include <string.h>

#include "clouds.h"
#include "core/overlap/duality.h"

/* Cheaper than assert_true in the inner loops. */
#define REQUIRE(condition) ((condition) ? (void)0 : fail_at(#condition, __LINE__))

static void fail_at(const char *condition, int line)
{
    fail_msg("%s is false (line %d)", condition, line);
    abort();
}

static long double height(po_row plane, po_row point)
{
    return (long double)plane.x * point.x + (long double)plane.y * point.y + (long double)plane.z * point.z -
           plane.w;
}

/* The half-edge of a face that borders on another, which must be the only one; -1 if there is none. */
static int32_t half_edge_between(const po_shape *shape, int32_t face, int32_t neighbour)
{
    int32_t found = -1;
    for (int32_t edge = po_face_starts_of(shape)[face]; edge < po_face_starts_of(shape)[face + 1]; ++edge) {
        if (po_half_edges_of(shape)[edge].neighbour == neighbour) {
            REQUIRE(found < 0);
            found = edge;
        }
    }
    return found;
}

static void check_loops(const po_shape *shape)
{
    const int32_t *first = po_face_starts_of(shape);
    const po_half_edge *half_edges = po_half_edges_of(shape);
    struct {
        int32_t faces, last;
    } *vertices = calloc((size_t)shape->vertices.count, sizeof *vertices);
    REQUIRE(vertices && first[0] == 0 && first[shape->planes.count] == shape->half_edge_count);
    REQUIRE(2 * (shape->vertices.count + shape->planes.count - 2) == shape->half_edge_count);
    for (int32_t face = 0; face < shape->planes.count; ++face) {
        REQUIRE(first[face + 1] - first[face] >= 3);
        for (int32_t i = first[face], previous = first[face + 1] - 1; i < first[face + 1]; previous = i++) {
            const po_half_edge edge = half_edges[i];
            REQUIRE(edge.from == half_edges[previous].to && edge.neighbour != face);
            REQUIRE(vertices[edge.from].last != face + 1);
            vertices[edge.from].last = face + 1;
            ++vertices[edge.from].faces;
            const int32_t twin = half_edge_between(shape, edge.neighbour, face);
            REQUIRE(twin == edge.twin && half_edges[twin].from == edge.to &&
                    half_edges[twin].to == edge.from);
        }
    }
    for (int32_t vertex = 0; vertex < shape->vertices.count; ++vertex)
        REQUIRE(vertices[vertex].faces >= 3);
    free(vertices);
}

static void check_dual(const po_shape *shape)
{
    REQUIRE(shape->dual_count == 2 * shape->planes.count - 4);
    for (int32_t facet = 0; facet < shape->dual_count; ++facet) {
        const po_facet own = po_dual_facet(shape, facet);
        REQUIRE(own.mark == 0 && (facet >= shape->vertices.count || own.tag == facet));
        for (int32_t i = 0; i < 3; ++i) {
            const po_facet other = po_dual_facet(shape, po_edge_facet(own.twin[i]));
            const int32_t j = po_edge_corner(own.twin[i]), from = own.corner[i],
                          to = own.corner[po_next_corner(i)];
            REQUIRE(other.twin[j] == 4 * facet + i && other.corner[j] == to && from != to);
            REQUIRE(other.corner[po_next_corner(j)] == from);
            const int32_t edge = half_edge_between(shape, to, from);
            REQUIRE((edge < 0) == (other.tag == own.tag));
            REQUIRE(edge < 0 || (po_half_edges_of(shape)[edge].from == own.tag &&
                                 po_half_edges_of(shape)[edge].to == other.tag));
        }
    }
}

/* Cube maps need a direction per check; this gives the ties and the seams of the cube their share. */
static po_row test_direction(const po_shape *shape, int i, uint64_t *seed)
{
    const size_t pick = (size_t)(1e6 * (cloud_random(seed) + 1));
    const po_half_edge edge = po_half_edges_of(shape)[pick % (size_t)shape->half_edge_count];
    const po_row any = cloud_direction(seed), vertex = po_vertices_of(shape)[edge.from];
    switch (i % 4) {
    case 0:
        return po_planes_of(shape)[edge.neighbour];
    case 1:
        return po_row_sub(vertex, shape->centre);
    case 2:
        return (po_row){round(2 * any.x), round(2 * any.y), round(2 * any.z), 0};
    default:
        return any;
    }
}

static bool is_listed(const po_shape *shape, const po_table *table, po_row direction, int32_t row)
{
    const int32_t cell = po_cube_map_cell(table->resolution, direction.x, direction.y, direction.z);
    const int32_t *starts = PO_SHAPE_ARRAY(int32_t, shape, table->cells);
    REQUIRE(starts[cell] % PO_TABLE_PADDING == 0 && starts[cell + 1] % PO_TABLE_PADDING == 0);
    for (int32_t i = starts[cell]; i < starts[cell + 1]; ++i)
        if (PO_SHAPE_ARRAY(int32_t, shape, table->lists)[i] == row)
            return true;
    return false;
}

/* How far a vertex is along a direction, or the reciprocal of the distance at which a ray meets a plane. */
static double score(const po_shape *shape, const po_table *table, int32_t index, po_row direction)
{
    const po_row row = PO_SHAPE_ARRAY(po_row, shape, table->rows)[index];
    return po_row_dot(row, direction) / (table == &shape->planes ? -po_row_height(row, shape->centre) : 1);
}

/* The tree's answers against a scan of every plane: inside, on and outside the surface along one ray. */
static void check_plane_tree(const po_shape *shape, po_row to_surface)
{
    static const double parts[] = {0.5, 1 - 1e-9, 1, 1 + 1e-12, 1 + 1e-9, 2};
    for (int i = 0; i < 6; ++i) {
        const po_row point = po_row_add(shape->centre, po_row_scale(to_surface, parts[i]));
        double highest = -HUGE_VAL;
        int32_t near = 0;
        for (int32_t face = 0; face < shape->planes.count; ++face) {
            const po_row plane = po_planes_of(shape)[face];
            const double above = po_height(po_rows_of(plane), po_rows_of(point).v);
            highest = po_max_double(highest, above);
            near += above >= -PO_TOLERANCE;
        }
        const int32_t found = po_tree_classify(shape, point.x, point.y, point.z, PO_TOLERANCE);
        REQUIRE(highest > PO_TOLERANCE ? found == PO_OUTSIDE
                                       : found <= near && po_min_int(found, 4) == po_min_int(near, 4));
        const po_span leaf = po_best_leaf(shape, &shape->planes, point.x, point.y, point.z);
        REQUIRE(po_scan_heights(leaf, point) == highest);
        if (highest > PO_TOLERANCE) {
            const po_row first =
                po_planes_of(shape)[po_tree_farthest_dual_point(shape, shape->centre, point, PO_TOLERANCE)];
            const double score =
                po_height(po_rows_of(first), po_rows_of(point).v) /
                po_max(-po_height(po_rows_of(first), po_rows_of(shape->centre).v), PO_TOLERANCE);
            const po_row met = po_meeting_point(shape->centre, point, score);
            for (int32_t face = 0; face < shape->planes.count; ++face)
                REQUIRE(po_row_height(po_planes_of(shape)[face], met) <= 2 * PO_TOLERANCE);
        }
    }
}

static void check_map(const po_shape *shape, const po_table *table)
{
    uint64_t seed = shape->fingerprint;
    for (int i = 0; i < 80; ++i) {
        const po_row direction = test_direction(shape, i, &seed);
        double best = -HUGE_VAL;
        for (int32_t row = 0; row < table->count; ++row)
            best = po_max_double(best, score(shape, table, row, direction));
        const double least =
            table == &shape->planes ? best / (1 + 1e-6) : best - 1e-14 * po_row_length(direction);
        if (po_is_crowded(po_span_toward(shape, table, direction.x, direction.y, direction.z))) {
            if (table == &shape->planes)
                check_plane_tree(shape, po_row_divide(direction, best));
            else
                REQUIRE(fabs(po_support_value(shape, direction) - best) <= 1e-15 * po_row_length(direction));
            continue;
        }
        for (int32_t row = 0; row < table->count; ++row)
            REQUIRE(score(shape, table, row, direction) < least || is_listed(shape, table, direction, row));
    }
}

static void check_table(const po_shape *shape, const po_table *table, po_row filler)
{
    const po_row *rows = PO_SHAPE_ARRAY(po_row, shape, table->rows);
    REQUIRE(table->rows % PO_SHAPE_ALIGNMENT == 0 &&
            memcmp(&rows[table->count], &filler, sizeof filler) == 0);

    REQUIRE((table->resolution > 0) == (table->count > PO_MAX_SCAN_LENGTH));
    if (table->resolution > 0) {
        check_map(shape, table);
        return;
    }
    for (int32_t i = 0; i < table->count || i % PO_TABLE_PADDING != 0; ++i) {
        const double *column = PO_SHAPE_ARRAY(double, shape, table->columns) + po_column_offset(i);
        const po_row row = {column[0], column[4], column[8], column[12]};
        REQUIRE(memcmp(&row, i < table->count ? &rows[i] : &filler, sizeof row) == 0);
    }
}

/* How often the surface wraps the centre: its crossings of one ray, with their signs. If that is once, and
 * each face lies in its plane, then the planes moved in by the tolerance bound a body within the vertices'
 * hull. */
static int winding(const po_shape *shape)
{
    const int32_t *first = po_face_starts_of(shape);
    const po_half_edge *half_edges = po_half_edges_of(shape);
    uint64_t seed = 1;
    const po_row ray = cloud_direction(&seed), u = po_row_cross(ray, cloud_direction(&seed)),
                 v = po_row_cross(ray, u);
    int crossings = 0;
    for (int32_t face = 0; face < shape->planes.count; ++face) {
        if (po_row_dot(po_planes_of(shape)[face], ray) <= 0)
            continue;
        for (int32_t edge = first[face]; edge < first[face + 1]; ++edge) {
            const po_row a = po_row_sub(po_vertices_of(shape)[half_edges[edge].from], shape->centre);
            const po_row b = po_row_sub(po_vertices_of(shape)[half_edges[edge].to], shape->centre);
            const double ay = po_row_dot(a, v), by = po_row_dot(b, v);
            const double turn = po_row_dot(a, u) * by - ay * po_row_dot(b, u);
            crossings += (ay <= 0 && by > 0 && turn > 0) - (ay > 0 && by <= 0 && turn < 0);
        }
    }
    return crossings;
}

static void check_below_planes(const po_shape *shape, po_row point)
{
    const double tolerance = PO_FACE_TOLERANCE * shape->radius;
    for (int32_t face = 0; face < shape->planes.count; ++face) {
        const po_row plane = po_planes_of(shape)[face];
        REQUIRE(po_row_height(plane, point) < 0 || height(plane, point) <= tolerance);
    }
}

static void check_geometry(const po_shape *shape)
{
    double radius = 0, clearance = 1;
    for (int32_t i = 0; i < shape->vertices.count; ++i) {
        REQUIRE(po_vertices_of(shape)[i].w == i);
        radius = po_max_double(radius, po_row_length(po_vertices_of(shape)[i]));
        check_below_planes(shape, po_vertices_of(shape)[i]);
    }
    for (int32_t face = 0; face < shape->planes.count; ++face) {
        const po_row plane = po_planes_of(shape)[face];
        REQUIRE(fabs(po_row_length(plane) - 1) < 5e-16);
        clearance = po_min_double(clearance, -po_row_height(plane, shape->centre));
        for (int32_t edge = po_face_starts_of(shape)[face]; edge < po_face_starts_of(shape)[face + 1]; ++edge)
            REQUIRE(height(plane, po_vertices_of(shape)[po_half_edges_of(shape)[edge].from]) >=
                    -PO_FACE_TOLERANCE * radius);
    }
    REQUIRE(radius == shape->radius && radius >= 0.5 && radius < 1);
    REQUIRE(clearance == shape->centre.w && clearance > 0 && shape->volume > 0);
    REQUIRE(winding(shape) == 1);
}

void assert_sound(const po_shape *shape)
{
    REQUIRE(shape && (uintptr_t)shape % PO_SHAPE_ALIGNMENT == 0 && shape->size % PO_SHAPE_ALIGNMENT == 0);
    check_loops(shape);
    check_dual(shape);
    check_geometry(shape);
    check_table(shape, &shape->vertices, po_vertices_of(shape)[0]);
    check_table(shape, &shape->planes, (po_row){0, 0, 0, 1e100});
}

void assert_hull_of(const po_shape *shape, const double *xyz, size_t count)
{
    assert_sound(shape);
    for (size_t i = 0; i < count; ++i)
        check_below_planes(shape, po_row_divide(po_row_load(&xyz[3 * i]), shape->unit));
    for (int32_t vertex = 0; vertex < shape->vertices.count; ++vertex) {
        const po_row point = po_row_scale(po_vertices_of(shape)[vertex], shape->unit);
        size_t i = 0;
        while (i < count && memcmp(&point, &xyz[3 * i], 3 * sizeof(double)) != 0)
            ++i;
        REQUIRE(i < count);
    }
}

void assert_solid_and_destroy(po_shape *shape, size_t vertices, size_t faces, double volume)
{
    assert_sound(shape);
    assert_int_equal(po_shape_vertex_count(shape), vertices);
    assert_int_equal(po_shape_face_count(shape), faces);
    assert_near(po_shape_volume(shape), volume, 1e-13 * volume);
    po_shape_destroy(shape);
}

po_shape *hull_of(const double *xyz, size_t count)
{
    po_shape *shape;
    assert_int_equal(po_shape_from_points(xyz, count, NULL, &shape), PO_OK);
    return shape;
}
