/* Closes a sheet into a wall's surface. The back is the sheet's copy, turned over. A strip of two quads joins
 * them along each border, which is a free edge or one side of a sharp concave crease:
 *
 *     front ------- a                 front ------- a ---- knee      The flap, from a to the knee, carries
 *                   |  knee                                /         the front on behind the crease's other
 *     back -------- a'                back -------------- a'         side, so that a grain in the corner has
 *                                                                    a half-space's contact with each.
 *
 * Where two strips meet with different knees, two triangles fill the gap. A filled shell has no back: there,
 * the strips of a crease's two sides join each other. */
#include <string.h>

#include "sheet.h"

/* Triangles of a strip, and the most that go with one. */
enum { STRIP = 4, STRIP_AND_FILLERS = STRIP + 2 };

/* A strip's half-edges, from its first: along its start and its end, a diagonal, and along the back. */
enum {
    START_OF_FLAP = 1,
    END_OF_FLAP = 5,
    START_OF_REST = 7,
    ACROSS_REST = 8,
    ALONG_BACK = 10,
    END_OF_REST = 11
};

typedef struct builder {
    const po_sheet *sheet;
    const po_layer *layer;
    po_sheet *surface;
    int32_t *backs;  /* By triangle: its copy's first half-edge. */
    int32_t *strips; /* By border: its strip's. */
} builder;

static bool is_border(const builder *b, int32_t half_edge)
{
    return b->sheet->mesh.twins[half_edge] < 0 || b->layer->is_cut[half_edge];
}

static bool is_filled(const builder *b, int32_t triangle)
{
    return b->layer->is_filled[b->sheet->shells[triangle]];
}

/* Adds a triangle that goes with one of the sheet's, and returns its first half-edge. */
static int32_t add_triangle(const builder *b, int32_t owner, int32_t first, int32_t second, int32_t third)
{
    po_sheet *s = b->surface;
    const int32_t index = s->mesh.triangles.count++;
    memcpy(s->mesh.triangles.corners + 3 * index, (const int32_t[]){first, second, third},
           sizeof(int32_t[3]));
    s->shells[index] = s->shells[owner];
    s->regions[index] = s->regions[owner];
    return 3 * index;
}

/* Carries an open half-edge on to two vertices. The quad's half-edge 4 is then the open one. */
static int32_t add_quad(const builder *b, int32_t open, int32_t start, int32_t end)
{
    const po_wall_mesh *mesh = &b->surface->mesh;
    const int32_t tail = mesh->triangles.corners[open],
                  head = mesh->triangles.corners[po_next_half_edge(open)];
    const int32_t first = add_triangle(b, open / 3, head, tail, start);
    po_link_twins(mesh->twins, first + 2, add_triangle(b, open / 3, head, start, end));
    po_link_twins(mesh->twins, first, open);
    return first;
}

static void add_backs(const builder *b)
{
    const po_wall_mesh *front = &b->sheet->mesh;
    const int32_t shift = front->vertex_count;
    for (int32_t i = 0; i < front->triangles.count; ++i) {
        const int32_t *c = front->triangles.corners + 3 * i;
        b->backs[i] = is_filled(b, i) ? -1 : add_triangle(b, i, c[0] + shift, c[2] + shift, c[1] + shift);
        const bool *is_cramped = b->layer->is_cramped;
        if (b->backs[i] >= 0 && is_cramped[c[0]] && is_cramped[c[1]] && is_cramped[c[2]])
            b->surface->regions[b->backs[i] / 3] = ~b->surface->regions[i];
    }
    for (int32_t h = 0; h < 3 * front->triangles.count; ++h)
        if (!is_border(b, h) && !is_filled(b, h / 3))
            b->surface->mesh.twins[b->backs[h / 3] + 2 - h % 3] =
                b->backs[front->twins[h] / 3] + 2 - front->twins[h] % 3;
}

static void add_strip(const builder *b, int32_t h)
{
    const po_wall_mesh *front = &b->sheet->mesh;
    po_wall_mesh *mesh = &b->surface->mesh;
    const int32_t ends[2] = {front->triangles.corners[h], front->triangles.corners[po_next_half_edge(h)]};
    const int32_t knee = mesh->vertex_count, twin = front->twins[h];
    for (int k = 0; k < 2; ++k) {
        const po_vec point = front->triangles.vertices[ends[k]];
        mesh->triangles.vertices[mesh->vertex_count++] = twin < 0
                                                             ? po_lerp(point, b->layer->backs[ends[k]], 0.5)
                                                             : po_add(point, b->layer->flaps[2 * h + k]);
    }
    b->strips[h] = add_quad(b, h, knee, knee + 1);
    add_quad(b, b->strips[h] + 4, ends[0] + front->vertex_count, ends[1] + front->vertex_count);
    if (!is_filled(b, h / 3))
        po_link_twins(mesh->twins, b->strips[h] + ALONG_BACK, b->backs[h / 3] + 2 - h % 3);
    else if (twin < h)
        po_link_twins(mesh->twins, b->strips[h] + ALONG_BACK, b->strips[twin] + ALONG_BACK);
}

/* Joins a border's strip to that of the next border round its head. */
static void join_strips(const builder *b, int32_t h)
{
    int32_t next = po_next_half_edge(h);
    while (!is_border(b, next))
        next = po_next_half_edge(b->sheet->mesh.twins[next]);
    const po_wall_mesh *mesh = &b->surface->mesh;
    int32_t *corners = mesh->triangles.corners;
    const int32_t own = b->strips[h], other = b->strips[next];
    const int32_t vertex = corners[next],
                  knees[2] = {corners[own + END_OF_FLAP], corners[other + START_OF_REST]};
    const po_vec *points = mesh->triangles.vertices;
    if (po_norm1(po_sub(points[knees[0]], points[knees[1]])) <= b->sheet->rounding) {
        /* They become one vertex, which has one back if this surface is thickened in its turn. */
        for (int32_t k = other; k < other + 3 * STRIP; ++k)
            corners[k] = corners[k] == knees[1] ? knees[0] : corners[k];
        po_link_twins(mesh->twins, own + END_OF_FLAP, other + START_OF_FLAP);
        po_link_twins(mesh->twins, own + END_OF_REST, other + START_OF_REST);
        return;
    }
    const int32_t upper = add_triangle(b, h / 3, vertex, knees[0], knees[1]);
    const int32_t lower = add_triangle(b, h / 3, vertex + b->sheet->mesh.vertex_count, knees[1], knees[0]);
    po_link_twins(mesh->twins, upper, own + END_OF_FLAP);
    po_link_twins(mesh->twins, upper + 1, lower + 1);
    po_link_twins(mesh->twins, upper + 2, other + START_OF_FLAP);
    po_link_twins(mesh->twins, lower, other + START_OF_REST);
    po_link_twins(mesh->twins, lower + 2, own + END_OF_REST);
}

/* Flips the diagonal of a twisted quad if it is concave. The strips of a crease's two sides then overlap,
 * where they could have left a gap between them. */
static void make_convex(po_wall_mesh *mesh, int32_t h)
{
    int32_t *corners = mesh->triangles.corners, *twins = mesh->twins;
    const int32_t sides[2] = {h, twins[h]};
    const po_vec beyond =
        po_sub(po_tail_point(mesh, po_previous_half_edge(sides[1])), po_tail_point(mesh, h));
    if (po_dot(po_area_of_triangle(mesh, h / 3), beyond) <= 0)
        return;
    int32_t tips[2], tails[2], before[2], after[2];
    for (int k = 0; k < 2; ++k) {
        tips[k] = corners[po_previous_half_edge(sides[k])];
        tails[k] = corners[sides[k]];
        before[k] = twins[po_previous_half_edge(sides[k])];
        after[k] = twins[po_next_half_edge(sides[k])];
    }
    for (int k = 0; k < 2; ++k) {
        const int32_t next = po_next_half_edge(sides[k]), previous = po_previous_half_edge(sides[k]);
        corners[sides[k]] = tips[!k];
        corners[next] = tips[k];
        corners[previous] = tails[k];
        po_link_twins(twins, next, before[k]);
        po_link_twins(twins, previous, after[!k]);
    }
}

/* A region with a back is closed by itself. A filled shell keeps the sheet's label, above those of regions.
 */
static void add_front(const builder *b)
{
    const po_wall_mesh *front = &b->sheet->mesh;
    po_sheet *s = b->surface;
    const size_t vertices = (size_t)front->vertex_count, count = (size_t)front->triangles.count;
    memcpy(s->mesh.triangles.vertices, front->triangles.vertices, vertices * sizeof(po_vec));
    memcpy(s->mesh.triangles.vertices + vertices, b->layer->backs, vertices * sizeof(po_vec));
    memcpy(s->mesh.triangles.corners, front->triangles.corners, count * sizeof(int32_t[3]));
    memcpy(s->mesh.twins, front->twins, count * sizeof(int32_t[3]));
    s->mesh.vertex_count = 2 * front->vertex_count;
    s->mesh.triangles.count = front->triangles.count;
    s->shell_limit = front->triangles.count + b->sheet->shell_limit;
    po_label_components(front, b->layer->is_cut, s->regions);
    for (int32_t i = 0; i < front->triangles.count; ++i)
        s->shells[i] = is_filled(b, i) ? front->triangles.count + b->sheet->shells[i] : s->regions[i];
}

/* Moves the vertices that no triangle has onto one that is used, so that they do not widen any bounds. */
static void park_unused_backs(const builder *b)
{
    const po_wall_mesh *front = &b->sheet->mesh;
    po_vec *points = b->surface->mesh.triangles.vertices + front->vertex_count;
    const int32_t *corners = front->triangles.corners;
    for (int32_t h = 0; h < 3 * front->triangles.count; ++h)
        points[corners[h]] = po_tail_point(front, h);
    for (int32_t h = 0; h < 3 * front->triangles.count; ++h)
        if (!is_filled(b, h / 3) || is_border(b, h))
            points[corners[h]] = b->layer->backs[corners[h]];
}

po_status po_thicken(const po_sheet *sheet, const po_layer *layer, po_sheet *surface, int32_t *shown)
{
    const int32_t count = 3 * sheet->mesh.triangles.count;
    builder b = {sheet, layer, surface, NULL, NULL};
    int64_t borders = 0;
    for (int32_t h = 0; h < count; ++h)
        borders += is_border(&b, h);
    const int64_t most = 2 * (int64_t)sheet->mesh.triangles.count + STRIP_AND_FILLERS * borders;
    *surface = (po_sheet){.size = sheet->size, .rounding = sheet->rounding};
    if (most > INT32_MAX / 6)
        return PO_ERROR_LIMIT;
    if (po_allocate_sheet(surface, 2 * (sheet->mesh.vertex_count + (int32_t)borders), (int32_t)most) !=
            PO_OK ||
        !(surface->regions = calloc((size_t)most, sizeof(int32_t))) ||
        !(b.backs = calloc((size_t)sheet->mesh.triangles.count, sizeof(int32_t[4]))))
        return PO_ERROR_MEMORY;
    b.strips = b.backs + sheet->mesh.triangles.count;
    add_front(&b);
    park_unused_backs(&b);
    add_backs(&b);
    for (int32_t h = 0; h < count; ++h)
        if (sheet->mesh.twins[h] < 0)
            add_strip(&b, h);
    *shown = surface->mesh.triangles.count;
    for (int32_t h = 0; h < count; ++h)
        if (layer->is_cut[h])
            add_strip(&b, h);
    for (int32_t h = 0; h < count; ++h)
        if (is_border(&b, h))
            join_strips(&b, h);
    for (int32_t h = 0; h < count; ++h)
        if (layer->is_cut[h])
            make_convex(&surface->mesh, b.strips[h] + ACROSS_REST);
    free(b.backs);
    return PO_OK;
}
