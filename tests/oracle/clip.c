/* Measures a region by cutting its bounds with each plane in turn.
 *
 * A vertex exactly on a plane counts as inside it. Then each vertex has just three planes, however many meet
 * there, and edges may have no length. */
#include <string.h>

#include "region.h"

/* The sums are exact for vertices rounded to this many bits after the point. */
enum { VERTEX_BITS = 120 };

typedef struct vertex {
    int planes[3];     /* Anticlockwise as seen from outside. */
    int neighbours[3]; /* Along the edge that leaves planes[k]. */
    double rounded[3];
    bool lost;
} vertex;

typedef struct clipper {
    const region *region;
    vertex *vertices;
    int count, capacity;
    int *by_plane; /* A vertex for each plane. */
    integers point, work[3];
} clipper;

/* Cramer's rule, into c->point. */
static void locate(clipper *c, const vertex *v)
{
    const exact_plane *planes = c->region->planes;
    for (int k = 0; k < 3; ++k)
        mpz_set_ui(c->point.at[k], 0);
    for (int i = 0; i < 3; ++i) {
        integers_cross(c->work, &planes[v->planes[(i + 1) % 3]].exact, &planes[v->planes[(i + 2) % 3]].exact);
        for (int k = 0; k < 3; ++k)
            mpz_addmul(c->point.at[k], c->work->at[k], planes[v->planes[i]].exact.at[3]);
    }
    integers_dot(c->point.at[3], c->work, &planes[v->planes[2]].exact);
    if (mpz_sgn(c->point.at[3]) <= 0)
        abort();
}

static int add_vertex(clipper *c, vertex v)
{
    if (c->count == c->capacity)
        c->vertices = resized(c->vertices, (size_t)(c->capacity = 2 * c->capacity + 64), sizeof v);
    locate(c, &v);
    vec_store(times(1 / integer_to_real(c->point.at[3]), integers_to_vec(&c->point)), v.rounded);
    c->vertices[c->count] = v;
    return c->count++;
}

static bool is_outside(clipper *c, const vertex *v, const exact_plane *p)
{
    const int side = rounded_side(rounded_height(p, v->rounded));
    if (side != 0)
        return side > 0;
    locate(c, v);
    integers_dot(c->work->at[3], &p->exact, &c->point);
    mpz_submul(c->work->at[3], p->exact.at[3], c->point.at[3]);
    return mpz_sgn(c->work->at[3]) > 0;
}

/* Fills each lost vertex's place with the last one. */
static void drop_lost(clipper *c)
{
    for (int i = c->count; i-- > 0;) {
        if (!c->vertices[i].lost)
            continue;
        c->vertices[i] = c->vertices[--c->count];
        for (int k = 0; i < c->count && k < 9; ++k) {
            int *back = &c->vertices[c->vertices[i].neighbours[k / 3]].neighbours[k % 3];
            *back = *back == c->count ? i : *back;
        }
    }
}

static void cut(clipper *c, int by)
{
    const int old_count = c->count;
    bool any = false;
    for (int i = 0; i < old_count; ++i)
        any |= c->vertices[i].lost = is_outside(c, &c->vertices[i], &c->region->planes[by]);
    if (!any)
        return;
    for (int i = 0; i < 3 * old_count; ++i) {
        const int kept = i / 3, k = i % 3;
        const vertex *v = &c->vertices[kept];
        if (v->lost || !c->vertices[v->neighbours[k]].lost)
            continue;
        const vertex crossing = {{by, v->planes[(k + 2) % 3], v->planes[(k + 1) % 3]}, {kept}, {0}, false};
        const int added = c->by_plane[crossing.planes[1]] = add_vertex(c, crossing);
        c->vertices[kept].neighbours[k] = added;
    }
    for (int i = old_count; i < c->count; ++i) {
        const int next = c->by_plane[c->vertices[i].planes[2]];
        c->vertices[i].neighbours[1] = next;
        c->vertices[next].neighbours[2] = i;
    }
    drop_lost(c);
}

typedef struct ranked {
    double height;
    int plane;
} ranked;

static int highest_first(const void *a, const void *b)
{
    const double left = ((const ranked *)a)->height, right = ((const ranked *)b)->height;
    return (left < right) - (left > right);
}

static void cut_by_all(clipper *c, vec near)
{
    static const int corners[REGION_BOUNDS][3] = {{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};
    for (int i = 0; i < REGION_BOUNDS; ++i) {
        const int *p = corners[i];
        add_vertex(c, (vertex){.planes = {p[0], p[1], p[2]}, .neighbours = {p[0], p[1], p[2]}});
    }
    const int count = c->region->count - REGION_BOUNDS;
    ranked *order = resized(NULL, (size_t)count, sizeof *order);
    double point[3];
    vec_store(near, point);
    for (int i = 0; i < count; ++i)
        order[i] = (ranked){rounded_height(&c->region->planes[REGION_BOUNDS + i], point), REGION_BOUNDS + i};
    qsort(order, (size_t)count, sizeof *order, highest_first);
    for (int i = 0; i < count; ++i)
        cut(c, order[i].plane);
    free(order);
}

/* The vertices in fixed point, from the first one. */
static integers *fix_vertices(clipper *c, measure *m)
{
    integers *points = resized(NULL, m->vertex_count, sizeof *points);
    integers_init(points, m->vertex_count);
    for (int i = 0; i < c->count; ++i) {
        locate(c, &c->vertices[i]);
        for (int k = 0; k < 3; ++k) {
            mpz_mul_2exp(c->point.at[k], c->point.at[k], VERTEX_BITS);
            mpz_tdiv_q(points[i].at[k], c->point.at[k], c->point.at[3]);
        }
        m->vertices[i] = times(ldexpl(1, -VERTEX_BITS), integers_to_vec(&points[i]));
        for (int k = 0; k < 3; ++k)
            c->by_plane[c->vertices[i].planes[k]] = i;
    }
    for (int i = c->count; i-- > 0;)
        integers_subtract(&points[i], &points[i], &points[0]);
    return points;
}

/* Adds a triangle of a face, and the tetrahedron from it to the first vertex. No term is negative, so sums
 * in floating point lose nothing. */
static void add_triangle(clipper *c, const integers *const corners[3], face_measure *face, measure *m)
{
    const real length = ldexpl(1, -VERTEX_BITS);
    integers_subtract(&c->work[0], corners[1], corners[0]);
    integers_subtract(&c->work[1], corners[2], corners[0]);
    integers_cross(&c->work[2], &c->work[0], &c->work[1]);
    integers_dot(c->work[2].at[3], &c->work[2], corners[0]);
    const vec area = times(length * length / 2, integers_to_vec(&c->work[2]));
    const real volume = length * length * length / 6 * integer_to_real(c->work[2].at[3]);
    vec sum = {0, 0, 0};
    for (int k = 0; k < 4; ++k) {
        const vec x = k < 3 ? times(length, integers_to_vec(corners[k])) : sum;
        const vec weighted = times(norm(area) / 12, x);
        sum = k < 3 ? plus(sum, x) : sum;
        face->second[0] = plus(face->second[0], times(x.x, weighted));
        face->second[1] = plus(face->second[1], times(x.y, weighted));
        face->second[2] = plus(face->second[2], times(x.z, weighted));
    }
    face->first = plus(face->first, times(norm(area) / 3, sum));
    m->volume += volume;
    m->surface += norm(area);
    m->centroid = plus(m->centroid, times(volume / 4, sum));
    face->area = plus(face->area, area);
    face->moment = plus(face->moment, cross(times(1.0L / 3, sum), area));
}

static void integrate(clipper *c, measure *m)
{
    integers *points = fix_vertices(c, m);
    for (int i = 0; i < 3 * c->count; ++i) {
        const int from = i / 3, k = i % 3, face = c->vertices[from].planes[k];
        const int to = c->vertices[from].neighbours[(k + 1) % 3], hub = c->by_plane[face];
        m->edge_length += norm(minus(m->vertices[to], m->vertices[from])) / 2;
        if (from != hub && to != hub)
            add_triangle(c, (const integers *[]){&points[hub], &points[from], &points[to]}, &m->faces[face],
                         m);
    }
    const vec from_first = times(m->volume > 0 ? 1 / m->volume : 0, m->centroid);
    m->centroid = plus(m->vertices[0], from_first);
    for (int i = 0; i < c->region->count; ++i)
        m->faces[i].moment = minus(m->faces[i].moment, cross(from_first, m->faces[i].area));
    for (int i = 0; i < c->count; ++i)
        m->diameter = larger(m->diameter, 2 * norm(minus(m->vertices[i], m->centroid)));
    integers_clear(points, m->vertex_count);
    free(points);
}

measure region_measure(const region *r, vec near)
{
    clipper c = {.region = r, .by_plane = resized(NULL, (size_t)r->count, sizeof(int))};
    integers_init(&c.point, 1);
    integers_init(c.work, 3);
    cut_by_all(&c, near);
    measure m = {.faces = resized(NULL, (size_t)r->count, sizeof(face_measure)),
                 .vertex_count = (size_t)c.count,
                 .vertices = resized(NULL, (size_t)c.count, sizeof(vec))};
    memset(m.faces, 0, (size_t)r->count * sizeof *m.faces);
    if (c.count > 0)
        integrate(&c, &m);
    integers_clear(&c.point, 1);
    integers_clear(c.work, 3);
    free(c.vertices);
    free(c.by_plane);
    return m;
}

void measure_release(measure *m)
{
    free(m->faces);
    free(m->vertices);
    *m = (measure){0};
}
