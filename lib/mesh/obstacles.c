#include "obstacles.h"

#include "compound/polygon.h"

/* An obstacle looks within 60 degrees of the way that the layer goes. */
#define OPPOSING_COSINE 0.5

/* A back that is steeper than this covers next to nothing of its front. */
#define EDGE_ON_COSINE 1e-3

typedef struct search {
    const po_shell_pairs *pairs;
    int32_t shell;
    po_vec way;      /* A unit vector. */
    po_vec from, to; /* Of a segment. */
    double least;
    int32_t other;
} search;

/* The part of the segment after which it passes the triangle, either way; infinity if it does not. */
static double crossing_of(const search *s, int32_t triangle)
{
    const po_sheet *sheet = s->pairs->sheet;
    const po_rows plane = po_plane_of_triangle(sheet, triangle);
    const double start = po_height(plane, s->from), end = po_height(plane, s->to), noise = po_noise_of(sheet);
    if (fabs(start) <= noise || (start > 0) == (end > 0))
        return INFINITY;
    const double part = start / (start - end);
    return po_distance_from_triangle(sheet->mesh.triangles, triangle, po_lerp(s->from, s->to, part)) <= noise
               ? part
               : INFINITY;
}

static bool misses_shell(void *context, int32_t triangle)
{
    const search *s = context;
    return s->pairs->sheet->shells[triangle] != s->shell || crossing_of(s, triangle) == INFINITY;
}

static bool looks_at_own_shell(const po_shell_pairs *pairs, int32_t triangle)
{
    const po_sheet *sheet = pairs->sheet;
    po_vec c[3];
    po_load_triangle(sheet->mesh.triangles, triangle, c);
    search s = {pairs, sheet->shells[triangle], .from = po_lerp(c[0], po_lerp(c[1], c[2], 0.5), 2.0 / 3)};
    s.to = po_add_scaled(s.from, 2 * sheet->size, po_plane_of_triangle(sheet, triangle).v);
    return !po_bvh_query_segment(&sheet->mesh.bvh, s.from, s.to, po_noise_of(sheet), misses_shell, &s);
}

static bool opposes(const search *s, int32_t triangle)
{
    return po_dot(po_plane_of_triangle(s->pairs->sheet, triangle).v, s->way) > OPPOSING_COSINE;
}

static bool is_free_in_front(const search *s, int32_t triangle)
{
    const int32_t other = s->pairs->sheet->shells[triangle];
    return other == s->shell ||
           (!po_is_solid(s->pairs, s->shell) &&
            (!po_emerges_from(s->pairs, s->shell, other) || looks_at_own_shell(s->pairs, triangle)));
}

static bool cut_segment(void *context, int32_t triangle)
{
    search *s = context;
    const double part = opposes(s, triangle) ? crossing_of(s, triangle) : INFINITY;
    if (part < s->least && is_free_in_front(s, triangle)) {
        s->least = part;
        s->other = s->pairs->sheet->shells[triangle];
    }
    return true;
}

double po_first_obstacle(const po_shell_pairs *pairs, int32_t shell, po_vec from, po_vec to, int32_t *other)
{
    search s = {pairs, shell, po_normalize(po_sub(to, from)), from, to, INFINITY, shell};
    po_bvh_query_segment(&pairs->sheet->mesh.bvh, from, to, po_noise_of(pairs->sheet), cut_segment, &s);
    *other = s.other;
    return s.least;
}

enum { PRISM_PLANES = 8 };

typedef struct prism {
    search search;
    po_rows front, planes[PRISM_PLANES];
} prism;

static bool clip_obstacle(void *context, int32_t triangle)
{
    prism *p = context;
    if (!opposes(&p->search, triangle))
        return true;
    const po_sheet *sheet = p->search.pairs->sheet;
    po_vec vertices[3 + PRISM_PLANES];
    po_polygon polygon = {vertices, 3, 3 + PRISM_PLANES};
    po_load_triangle(sheet->mesh.triangles, triangle, vertices);
    for (int k = 0; k < PRISM_PLANES && polygon.count > 0; ++k)
        po_clip_polygon(&polygon, p->planes[k]);
    /* Where it passes through the front there is no gap to share. */
    double least = INFINITY;
    for (int32_t i = 0; i < polygon.count; ++i) {
        const double depth = -po_height(p->front, vertices[i]);
        least = depth > 2 * po_noise_of(sheet) ? po_min(least, depth) : least;
    }
    if (least < p->search.least && is_free_in_front(&p->search, triangle))
        p->search.least = least;
    return true;
}

/* Those points fill a prism along the front's normal, under both the front and the back. It ends at the
 * back's image under a stretch of the depths by 1 / part. */
double po_least_gap(const po_shell_pairs *pairs, int32_t shell, po_rows front, const po_vec corners[3],
                    const po_vec back[3], double part)
{
    const double noise = po_noise_of(pairs->sheet);
    prism p = {.search = {pairs, shell, po_negate(front.v), .least = INFINITY}, .front = front};
    po_vec end[3];
    po_aabb box = po_aabb_empty();
    for (int k = 0; k < 3; ++k) {
        const po_vec foot = po_add_scaled(back[k], -po_height(front, back[k]), front.v);

        end[k] = po_lerp(foot, back[k], 1 / part);
        box = po_aabb_union(box, (po_aabb){po_min_vec(foot, end[k]), po_max_vec(foot, end[k])});
    }
    const po_vec away = po_negate(po_normalize(po_normal_of_corners(end)));
    if (po_dot(away, front.v) > -EDGE_ON_COSINE)
        return INFINITY;
    for (int k = 0; k < 6; ++k) {
        const po_vec *c = k < 3 ? corners : back;
        const po_vec outward = po_normalize(po_cross(po_sub(c[(k + 1) % 3], c[k % 3]), front.v));
        p.planes[k] = (po_rows){outward, po_dot(outward, c[k % 3]) - noise};
    }
    p.planes[6] = (po_rows){away, po_dot(away, end[0])};
    p.planes[7] = (po_rows){front.v, front.w - noise};
    po_bvh_query_box(&pairs->sheet->mesh.bvh, &box, clip_obstacle, &p);
    return p.search.least;
}
