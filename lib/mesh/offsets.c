/* Finds what lies behind a sheet. Nothing that is added may come out through a front. So in a thin plate the
 * backs of the two sides meet halfway; and where else there is no room for a mitre, as behind a tight bend,
 * the back moves to where there is most, or comes nearer. A closed shell is filled instead. */
#include <string.h>

#include "obstacles.h"

/* The least that a back should keep from the front, as a part of its depth. */
#define CLEARANCE 0.7

/* A back may go this part of the way to an obstacle. Half is what it aims at. */
#define FARTHEST_PART 0.75

/* The cosine at which an ascent has turned back, having stepped over the middle of a plate. */
#define TURNED_BACK (-0.5)

/* How far inside a crease's ends its flap is probed, and above its plane, as parts of its length and of the
 * flap's. That keeps the probe off the faces that it runs along. */
#define INSET 0x1p-6

/* The most that a flap draws in at a bend, in its lengths. */
#define STEEPEST_SLANT 4

enum { ASCENT_STEPS = 12, YIELDING_ROUNDS = 4, SHRINKING_ROUNDS = 12 };

typedef struct finder {
    const po_sheet *sheet;
    const po_wall_mesh *mesh;
    const po_shell_pairs *pairs;
    po_layer *layer;
    po_layer_plan plan;
    int32_t shell; /* Whose layer is being fitted, */
    int32_t other; /* and the shell of the obstacle behind it there, or the same. */
} finder;

static void fit_shell_of(finder *f, int32_t half_edge)
{
    f->shell = f->other = f->sheet->shells[half_edge / 3];
}

static double weigh_obstacle(void *context, int32_t triangle)
{
    const finder *f = context;
    return f->sheet->shells[triangle] == f->shell || f->sheet->shells[triangle] == f->other ? 1 : INFINITY;
}

typedef struct probe {
    finder *f;
    po_vec from, to;
    double part;
} probe;

static bool cross_triangle(void *context, int32_t triangle)
{
    probe *p = context;
    const double rounding = p->f->sheet->rounding;
    const po_rows plane = po_plane_of_triangle(p->f->sheet, triangle);
    const double depth = -po_height(plane, p->from), height = po_height(plane, p->to);
    if (depth <= 4 * rounding || height <= 4 * rounding || weigh_obstacle(p->f, triangle) > 1)
        return true;
    const po_vec point = po_lerp(p->from, p->to, depth / (depth + height));
    if (po_distance_from_triangle(p->f->mesh->triangles, triangle, point) <= 4 * rounding)
        p->part = po_min(p->part, depth / (depth + height));
    return true;
}

/* The part of a segment after which it first comes out through the front; infinity if it does not. */
static double first_exit(finder *f, po_vec from, po_vec to)
{
    probe p = {f, from, to, INFINITY};
    po_bvh_query_segment(&f->mesh->bvh, from, to, 4 * f->sheet->rounding, cross_triangle, &p);
    return p.part;
}

/* Both ways are tried, since one end may have got in front of an open shell by going round its rim. */
static bool crosses_front(finder *f, po_vec first, po_vec second)
{
    return first_exit(f, first, second) <= 1 || first_exit(f, second, first) <= 1;
}

static po_nearest nearest_front(finder *f, po_vec point)
{
    return po_nearest_triangle(f->mesh->triangles, &f->mesh->bvh, point, CLEARANCE * f->plan.thickness,
                               weigh_obstacle, f);
}

/* Climbs the distance from the front, in steps too short to cross it. Returns whether it got clear. */
static bool ascend(finder *f, po_nearest nearest, po_vec *back)
{
    po_vec point = *back, way = {0, 0, 0};
    double best = nearest.distance, stride = 1;
    for (int step = 0; step < ASCENT_STEPS && nearest.triangle >= 0; ++step) {
        const po_vec away = po_normalize(po_sub(point, nearest.point));
        stride /= po_dot(away, way) < TURNED_BACK ? 2 : 1;
        way = away;
        point = po_add_scaled(
            point, stride * po_min(nearest.distance / 2, f->plan.thickness - nearest.distance), way);
        nearest = nearest_front(f, point);
        *back = nearest.distance > best ? point : *back;
        best = po_max(best, nearest.distance);
    }
    return nearest.triangle < 0;
}

static void fit_back(finder *f, int32_t vertex)
{
    const po_vec front = f->mesh->triangles.vertices[vertex];
    po_vec *back = &f->layer->backs[vertex];
    const double exit = first_exit(f, front, *back);
    double share = exit <= 1 ? exit / 2 : 1;
    if (f->plan.yields)
        share =
            po_min(share, po_first_obstacle(f->pairs, f->shell, front, po_lerp(front, *back, 2), &f->other));
    *back = share < 1 ? po_lerp(front, *back, share) : *back;
    const po_nearest nearest = nearest_front(f, *back);
    const bool is_clear =
        nearest.distance >= CLEARANCE * f->plan.thickness * share || ascend(f, nearest, back);
    f->layer->is_cramped[vertex] = share < 1 || !is_clear;
}

static bool has_room(finder *f, int32_t half_edge)
{
    const int32_t *corners = f->mesh->triangles.corners;
    const po_vec from = f->layer->backs[corners[half_edge]],
                 to = f->layer->backs[corners[po_next_half_edge(half_edge)]];
    return po_dot(po_sub(to, from), po_edge_vector(f->mesh, half_edge)) > 0 && !crosses_front(f, from, to);
}

/* `is_seen` is scratch, by vertex. */
static void choose_filled(finder *f, int8_t *is_seen)
{
    bool *is_filled = f->layer->is_filled;
    memset(is_filled, f->plan.filling == PO_FILL_ALL, (size_t)f->sheet->shell_limit);
    memset(is_seen, false, (size_t)f->mesh->vertex_count);
    for (int32_t h = 0; f->plan.filling == PO_FILL_THIN && h < 3 * f->mesh->triangles.count; ++h) {
        fit_shell_of(f, h);
        if (!po_is_solid(f->pairs, f->shell) || is_filled[f->shell])
            continue;
        const int32_t vertex = f->mesh->triangles.corners[h];
        const po_vec back = f->layer->backs[vertex];
        is_filled[f->shell] = (f->mesh->twins[h] > h && !has_room(f, h)) ||
                              (!is_seen[vertex] && (nearest_front(f, back).triangle >= 0 ||
                                                    first_exit(f, po_tail_point(f->mesh, h), back) <= 1));
        is_seen[vertex] = true;
    }
}

/* Whether the wall's surface has the edge behind this one. */
static bool has_back(const finder *f, int32_t half_edge)
{
    return !f->layer->is_filled[f->sheet->shells[half_edge / 3]] || f->layer->is_cut[half_edge];
}

/* Brings a triangle's backs nearer if an obstacle lies between them, where the vertices have not seen it. */
static void yield_triangle(finder *f, int32_t triangle)
{
    const int32_t *corners = f->mesh->triangles.corners + 3 * triangle;
    const po_rows plane = po_plane_of_triangle(f->sheet, triangle);
    po_vec *backs = f->layer->backs, fronts[3];
    po_load_triangle(f->mesh->triangles, triangle, fronts);
    for (int round = 0; round < YIELDING_ROUNDS; ++round) {
        const po_vec own[3] = {backs[corners[0]], backs[corners[1]], backs[corners[2]]};
        const double gap =
            po_least_gap(f->pairs, f->sheet->shells[triangle], plane, fronts, own, FARTHEST_PART);
        if (gap == INFINITY)
            return;
        for (int k = 0; k < 3; ++k) {
            const double depth = -po_height(plane, own[k]);
            if (depth <= gap / 2)
                continue;
            backs[corners[k]] = po_lerp(fronts[k], own[k], gap / (2 * depth));
            f->layer->is_cramped[corners[k]] = true;
        }
    }
}

/* Halves the backs of an edge that comes out; or just one, if the edge does so even from the other's front. A
 * vertex with no room then does not take its neighbours' layer with it. */
static void halve_edge(finder *f, const int32_t ends[2], int round, int8_t *rounds)
{
    const po_vec *fronts = f->mesh->triangles.vertices;
    po_vec *backs = f->layer->backs;
    const bool is_to_blame[2] = {crosses_front(f, backs[ends[0]], fronts[ends[1]]),
                                 crosses_front(f, backs[ends[1]], fronts[ends[0]])};
    for (int k = 0; k < 2; ++k) {
        if (rounds[ends[k]] == round || (is_to_blame[!k] && !is_to_blame[k]))
            continue;
        backs[ends[k]] = po_lerp(fronts[ends[k]], backs[ends[k]], 0.5);
        rounds[ends[k]] = (int8_t)round;
        f->layer->is_cramped[ends[k]] = true;
    }
}

/* Fits the vertices' backs, then the triangles', and then halves them until no edge between two comes out.
 * `rounds` has, for each vertex, the last round in which it moved. */
static void fit_backs(finder *f, int8_t *rounds)
{
    const int32_t *corners = f->mesh->triangles.corners;
    po_vec *backs = f->layer->backs;
    memset(rounds, -1, (size_t)f->mesh->vertex_count);
    for (int32_t h = 0; h < 3 * f->mesh->triangles.count; ++h) {
        fit_shell_of(f, h);
        if (has_back(f, h) && rounds[corners[h]] < 0) {
            fit_back(f, corners[h]);
            rounds[corners[h]] = 0;
        }
    }
    for (int32_t i = 0; f->plan.yields && i < f->mesh->triangles.count; ++i)
        if (!f->layer->is_filled[f->sheet->shells[i]])
            yield_triangle(f, i);
    for (int round = 1; round <= SHRINKING_ROUNDS && memchr(rounds, round - 1, (size_t)f->mesh->vertex_count);
         ++round) {
        for (int32_t h = 0; h < 3 * f->mesh->triangles.count; ++h) {
            const int32_t ends[2] = {corners[h], corners[po_next_half_edge(h)]};
            fit_shell_of(f, h);
            if (f->mesh->twins[h] > h || !has_back(f, h) ||
                po_max_int(rounds[ends[0]], rounds[ends[1]]) < round - 1 ||
                !crosses_front(f, backs[ends[0]], backs[ends[1]]))
                continue;
            halve_edge(f, ends, round, rounds);
        }
    }
}

static po_vec unit_across(po_vec v, po_vec axis)
{
    return po_normalize(po_add_scaled(v, -po_dot(v, axis), axis));
}

/* How far a flap draws in at one end, for its length. Where the crease bends, as round a post, the flap keeps
 * to its side of the plane that holds the vertex's mitre and halves the bend: flaps that crossed would take a
 * wedge out of the wall. Where the crease ends, it draws in by 45 degrees, to stay hidden. */
static double slant_of_flap(const finder *f, int32_t h, int end, po_vec outward)
{
    const int32_t *twins = f->mesh->twins;
    int32_t other = end ? po_next_half_edge(h) : po_previous_half_edge(h);
    while (twins[other] >= 0 && !f->layer->is_cut[other])
        other = end ? po_next_half_edge(twins[other]) : po_previous_half_edge(twins[other]);
    if (twins[other] < 0 || twins[other] == h)
        return 1;
    const int32_t vertex = f->mesh->triangles.corners[end ? other : h];
    const po_vec mitre = po_normalize(po_sub(f->layer->backs[vertex], f->mesh->triangles.vertices[vertex]));
    const po_vec along = po_normalize(po_edge_vector(f->mesh, h));
    const po_vec across =
        po_add(unit_across(along, mitre), unit_across(po_edge_vector(f->mesh, other), mitre));
    const double beyond = (end ? 1 : -1) * po_dot(across, outward);
    return beyond > 0 ? beyond / po_max(po_dot(across, along), beyond / STEEPEST_SLANT) : 0;
}

/* A flap goes on in its triangle's plane until it is half the thickness behind the other side, or halfway to
 * where it would come out again. */
static void find_flap(finder *f, int32_t h)
{
    const po_vec normal = f->layer->normals[f->mesh->labels[h / 3]], edge = po_edge_vector(f->mesh, h),
                 along = po_normalize(edge);
    const po_vec outward = po_normalize(po_cross(along, normal));
    const double sine =
        po_max(-po_dot(outward, f->layer->normals[f->mesh->labels[f->mesh->twins[h] / 3]]), 0.5);
    fit_shell_of(f, h);
    for (int end = 0; end < 2; ++end) {
        const int32_t vertex = f->mesh->triangles.corners[end ? po_next_half_edge(h) : h];
        const po_vec front = f->mesh->triangles.vertices[vertex];
        /* With a back in front of its plane, the flap would take a wedge out of the wall. */
        const double depth = po_max(po_dot(normal, po_sub(front, f->layer->backs[vertex])), 0);
        double length = po_min(f->plan.thickness, depth) / (2 * sine);
        const double inward = po_min(length * slant_of_flap(f, h, end, outward), po_length(edge) / 2),
                     sign = end ? -1 : 1;
        double part = 1;
        for (int k = 0; k < 2; ++k) {
            const po_vec start =
                po_add_scaled(po_add_scaled(front, sign * (k ? 0.5 : INSET), edge), INSET * length, normal);
            part = po_min(part, first_exit(f, start,
                                           po_add_scaled(po_add_scaled(start, 2 * length, outward),
                                                         k ? 0 : sign * inward, along)));
        }
        length *= part;
        f->layer->flaps[2 * h + end] = po_add_scaled(po_scale(length, outward), sign * part * inward, along);
    }
}

/* On a rough surface a flap may yet come out between the places that were probed. It is halved until the
 * edges from its knees stay hidden. */
static void hide_flap(finder *f, int32_t h)
{
    const int32_t ends[2] = {f->mesh->triangles.corners[h], f->mesh->triangles.corners[po_next_half_edge(h)]};
    const po_vec *fronts = f->mesh->triangles.vertices, *backs = f->layer->backs;
    po_vec *flaps = f->layer->flaps + 2 * h;
    for (int round = 0; round < SHRINKING_ROUNDS; ++round) {
        const po_vec knees[2] = {po_add(fronts[ends[0]], flaps[0]), po_add(fronts[ends[1]], flaps[1])};
        if (!crosses_front(f, knees[0], knees[1]) && !crosses_front(f, knees[0], backs[ends[0]]) &&
            !crosses_front(f, knees[1], backs[ends[1]]))
            return;
        for (int k = 0; k < 2; ++k)
            flaps[k] = po_scale(0.5, flaps[k]);
    }
}

static bool find_flaps(finder *f, po_arena *arena)
{
    const int32_t count = 3 * f->mesh->triangles.count;
    if (!memchr(f->layer->is_cut, true, (size_t)count))
        return true;
    if (!(f->layer->flaps = PO_ARENA_ARRAY(arena, po_vec, 2 * count)))
        return false;
    for (int32_t h = 0; h < count; ++h) {
        if (f->layer->is_cut[h]) {
            find_flap(f, h);
            hide_flap(f, h);
        }
    }
    return true;
}

/* `layer` has its normals. */
static bool fit_layer(const po_shell_pairs *pairs, po_layer_plan plan, po_arena *arena, po_layer *layer)
{
    const po_sheet *sheet = pairs->sheet;
    const int32_t vertices = sheet->mesh.vertex_count;
    layer->backs = PO_ARENA_ARRAY(arena, po_vec, vertices);
    layer->is_cramped = PO_ARENA_ARRAY(arena, bool, vertices);
    layer->is_cut = PO_ARENA_ARRAY(arena, bool, 3 * sheet->mesh.triangles.count);
    layer->is_filled = PO_ARENA_ARRAY(arena, bool, sheet->shell_limit);
    int8_t *scratch = PO_ARENA_ARRAY(arena, int8_t, vertices);
    if (arena->failed || !po_find_mitres(&sheet->mesh, plan, layer))
        return false;
    finder f = {sheet, &sheet->mesh, pairs, layer, plan, 0, 0};
    choose_filled(&f, scratch);
    fit_backs(&f, scratch);
    return find_flaps(&f, arena);
}

po_status po_find_layer(po_sheet *sheet, po_layer_plan plan, po_arena *arena, po_layer *layer)
{
    *layer = (po_layer){.normals = PO_ARENA_ARRAY(arena, po_vec, sheet->face_count)};
    if (arena->failed || po_build_triangle_bvh(sheet->mesh.triangles, &sheet->mesh.bvh) != PO_OK)
        return PO_ERROR_MEMORY;
    po_find_normals(sheet, layer->normals);
    po_shell_pairs pairs = {.sheet = sheet};
    const bool good = (plan.filling != PO_FILL_THIN || po_find_shell_pairs(&pairs, arena)) &&
                      (!plan.yields || po_refine_sheet(&pairs, plan.thickness)) &&
                      fit_layer(&pairs, plan, arena, layer);
    po_array_free(pairs.emerging.items);
    po_bvh_release(&sheet->mesh.bvh);
    return good ? PO_OK : PO_ERROR_MEMORY;
}
