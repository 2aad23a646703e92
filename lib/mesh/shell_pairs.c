/* How a sheet's shells lie to each other (obstacles.h). */
#include "obstacles.h"

static void find_volumes(const po_sheet *sheet, double *volumes)
{
    const po_wall_mesh *mesh = &sheet->mesh;
    memset(volumes, 0, (size_t)sheet->shell_limit * sizeof *volumes);
    for (int32_t i = 0; i < mesh->triangles.count; ++i) {
        const int32_t *twins = mesh->twins + 3 * i;
        const po_vec corner = po_sub(po_tail_point(mesh, 3 * i), mesh->triangles.vertices[0]);
        volumes[sheet->shells[i]] +=
            twins[0] < 0 || twins[1] < 0 || twins[2] < 0 ? NAN : po_dot(corner, po_area_of_triangle(mesh, i));
    }
}

/* Whether an edge of the other triangle leads from a point of this one to its front. */
static bool emerges(const po_sheet *sheet, int32_t triangle, int32_t other)
{
    const po_rows plane = po_plane_of_triangle(sheet, triangle);
    const double noise = po_noise_of(sheet);
    po_vec corners[3];
    po_load_triangle(sheet->mesh.triangles, other, corners);
    for (int k = 0; k < 3; ++k) {
        const po_vec from = corners[k], to = corners[(k + 1) % 3];
        const double start = po_height(plane, from), end = po_height(plane, to);
        if ((start > noise) == (end > noise))
            continue;
        const po_vec point = po_lerp(from, to, po_min(po_max(start / (start - end), 0), 1));
        if (po_distance_from_triangle(sheet->mesh.triangles, triangle, point) <= noise)
            return true;
    }
    return false;
}

static bool note_if_emerging(po_shell_pairs *p, int32_t triangle, int32_t other)
{
    const po_key key = po_key_of(p->sheet->shells[triangle], p->sheet->shells[other]);
    const po_key *keys = p->emerging.items;
    const bool is_known = (p->emerging.count > 0 && keys[p->emerging.count - 1] == key) ||
                          (p->emerging.count > 1 && keys[p->emerging.count - 2] == key);
    if (is_known || !emerges(p->sheet, triangle, other))
        return true;
    if (p->emerging.count == INT32_MAX || !PO_RESERVE(p->emerging, p->emerging.count + 1))
        return false;
    p->emerging.items[p->emerging.count++] = key;
    return true;
}

/* Two solids never ask about each other. */
static bool compare_triangles(void *context, int32_t first, int32_t second)
{
    po_shell_pairs *p = context;
    const int32_t a = p->sheet->shells[first], b = p->sheet->shells[second];
    return a == b || (po_is_solid(p, a) && po_is_solid(p, b)) ||
           (note_if_emerging(p, first, second) && note_if_emerging(p, second, first));
}

bool po_emerges_from(const po_shell_pairs *p, int32_t shell, int32_t other)
{
    const po_key key = po_key_of(shell, other);
    const size_t index = (size_t)po_lower_bound(p->emerging.items, (int32_t)p->emerging.count, key);
    return index < p->emerging.count && p->emerging.items[index] == key;
}

typedef struct nesting {
    const po_shell_pairs *pairs;
    int32_t *windings; /* By shell. */
    int32_t cavity, container;
} nesting;

static void count_crossing(void *context, int32_t triangle, int sign)
{
    const nesting *n = context;
    n->windings[n->pairs->sheet->shells[triangle]] += sign;
}

/* The container is the smallest solid round the cavity. This also sets the windings back to 0. */
static void try_container(void *context, int32_t triangle, int sign)
{
    (void)sign;
    nesting *n = context;
    const double *volumes = n->pairs->volumes;
    const int32_t shell = n->pairs->sheet->shells[triangle];
    if (n->windings[shell] > 0 && volumes[shell] > -volumes[n->cavity] &&
        (n->container == n->cavity || volumes[shell] < volumes[n->container]) &&
        !po_emerges_from(n->pairs, shell, n->cavity))
        n->container = shell;
    n->windings[shell] = 0;
}

static bool join_cavities(const po_shell_pairs *p, po_arena *arena)
{
    po_sheet *sheet = p->sheet;
    const size_t bytes = (size_t)sheet->shell_limit * sizeof(int32_t);
    int32_t *containers = PO_ARENA_ARRAY(arena, int32_t, sheet->shell_limit);
    nesting n = {p, PO_ARENA_ARRAY(arena, int32_t, sheet->shell_limit), 0, 0};
    if (arena->failed)
        return false;
    memset(n.windings, 0, bytes);
    memset(containers, -1, bytes);
    for (int32_t i = 0; i < sheet->mesh.triangles.count; ++i) {
        n.cavity = n.container = sheet->shells[i];
        if (containers[n.cavity] >= 0)
            continue;
        if (p->volumes[n.cavity] < 0) {
            const po_vec point = po_tail_point(&sheet->mesh, 3 * i);
            po_cast_ray(sheet->mesh.triangles, &sheet->mesh.bvh, point, count_crossing, &n);
            po_cast_ray(sheet->mesh.triangles, &sheet->mesh.bvh, point, try_container, &n);
        }
        containers[n.cavity] = n.container;
    }
    for (int32_t i = 0; i < sheet->mesh.triangles.count; ++i)
        sheet->shells[i] = containers[sheet->shells[i]];
    return true;
}

static bool find_emerging(po_shell_pairs *p)
{
    p->emerging.count = 0;
    if (!po_bvh_query_self(&p->sheet->mesh.bvh, compare_triangles, p))
        return false;
    po_sort_keys(p->emerging.items, p->emerging.count);
    return true;
}

bool po_find_shell_pairs(po_shell_pairs *p, po_arena *arena)
{
    const po_sheet *sheet = p->sheet;
    if (!(p->volumes = PO_ARENA_ARRAY(arena, double, sheet->shell_limit)))
        return false;
    find_volumes(sheet, p->volumes);
    bool has_several = false, has_solid = false, has_cavity = false, has_other = false;
    for (int32_t i = 0; i < sheet->mesh.triangles.count; ++i) {
        has_several |= sheet->shells[i] != sheet->shells[0];
        has_solid |= po_is_solid(p, sheet->shells[i]);
        has_other |= !po_is_solid(p, sheet->shells[i]);
        has_cavity |= p->volumes[sheet->shells[i]] < 0;
    }
    if (has_several && has_other && !find_emerging(p))
        return false;
    /* Joining them changes the shells' labels. */
    return !has_solid || !has_cavity || (join_cavities(p, arena) && find_emerging(p));
}
