/* Decides which sections of a file make one body, and gathers each body's points.
 *
 * Exporters use groups both for separate solids and for the materials or sides of one. What tells them apart
 * is the surface: a solid's is closed, and patches end in edges that they share with each other. */
#include <string.h>

#include "reader.h"

#define NONE SIZE_MAX

typedef struct piece {
    size_t parent; /* Union-find; the root of a body is its first section. */
    size_t next;   /* The body's next section, or NONE. */
    bool empty;
} piece;

/* An edge of a section, known by a hash of where it lies, since exporters repeat vertices along seams. */
typedef struct edge {
    uint64_t key;
    size_t section;
} edge;

typedef struct splitter {
    reader *file;
    const section *sections; /* One more than count: the last marks the end of the file. */
    size_t count;
    piece *pieces;
    size_t *taken_by; /* For each vertex, the stamp of the last pass that met it; 0 if none has. */
} splitter;

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}

static uint64_t hash_name(uint64_t hash, span name)
{
    for (const char *byte = name.begin; byte < name.end; ++byte)
        hash = mix(hash + 1 + (unsigned char)*byte);
    return hash;
}

static size_t vertex_at(const reader *file, size_t corner)
{
    return ((const uint32_t *)file->corners.items)[corner] & ~LAST_CORNER;
}

static uint64_t hash_corner(const reader *file, size_t corner)
{
    uint64_t hash = 1, bits;
    for (size_t axis = 0; axis < 3; ++axis) {
        const double coordinate =
            ((const double *)file->vertices.items)[3 * vertex_at(file, corner) + axis] + 0.0;
        memcpy(&bits, &coordinate, sizeof bits); /* The sum has turned -0 into 0. */
        hash = mix(hash + bits);
    }
    return hash;
}

static bool add_edge(splitter *split, list *edges, uint64_t key, size_t index)
{
    edge *added = list_add(edges, sizeof *added);
    if (!added)
        return READER_NO_MEMORY(split->file);
    *added = (edge){key, index};
    return true;
}

/* Lists a section's edges, unless it is closed: then each comes twice, and their keys cancel. A group that is
 * taken up again continues, so its name counts as an edge too. */
static bool list_edges(splitter *split, size_t index, list *edges)
{
    const reader *file = split->file;
    const section *own = &split->sections[index];
    const size_t count_before = edges->count;
    uint64_t parity = 0;
    for (size_t corner = own->first_corner, face = corner; corner < own[1].first_corner; ++corner) {
        const bool last = ((const uint32_t *)file->corners.items)[corner] & LAST_CORNER;
        const uint64_t from = hash_corner(file, corner), to = hash_corner(file, last ? face : corner + 1);
        face = last ? corner + 1 : face;
        if (from == to)
            continue;
        const uint64_t key = mix(from + to + own->object_line);
        parity ^= key;
        if (!add_edge(split, edges, key, index))
            return false;
    }
    if (parity == 0)
        edges->count = count_before;
    return parity == 0 || add_edge(split, edges, hash_name(mix(own->object_line), own->group), index);
}

static size_t root_of(piece *pieces, size_t index)
{
    while (pieces[index].parent != index)
        index = pieces[index].parent = pieces[pieces[index].parent].parent;
    return index;
}

static void join(piece *pieces, size_t one, size_t other)
{
    const size_t a = root_of(pieces, one), b = root_of(pieces, other);
    pieces[a < b ? b : a].parent = a < b ? a : b;
}

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->section > b->section) - (a->section < b->section);
}

/* An edge is on a section's rim if that section has it an odd number of times. */
static void join_along_rims(piece *pieces, edge *edges, size_t count)
{
    qsort(edges, count, sizeof *edges, compare_edges);
    const edge *previous = NULL;
    for (size_t i = 0, end; i < count; i = end) {
        for (end = i + 1; end < count && compare_edges(&edges[i], &edges[end]) == 0;)
            ++end;
        if ((end - i) % 2 == 0)
            continue;
        if (previous && previous->key == edges[i].key)
            join(pieces, previous->section, edges[i].section);
        previous = &edges[i];
    }
}

static bool shares_object(const splitter *split, size_t index)
{
    const section *own = &split->sections[index];
    return (index > 0 && own[-1].object_line == own->object_line) ||
           (index + 1 < split->count && own[1].object_line == own->object_line);
}

static bool join_patches(splitter *split)
{
    list edges = {0};
    bool good = true;
    for (size_t i = 0; good && i < split->count; ++i)
        good = !shares_object(split, i) || list_edges(split, i, &edges);
    if (good && edges.count > 0)
        join_along_rims(split->pieces, edges.items, edges.count);
    free(edges.items);
    return good;
}

static bool join_sections(splitter *split, mesh_split rule)
{
    if (rule == MESH_SPLIT_AUTO)
        return join_patches(split);
    for (size_t i = 0, last = NONE; i < split->count; ++i) {
        if (split->pieces[i].empty)
            continue;
        if (last != NONE &&
            (rule == MESH_SPLIT_FILE || (rule == MESH_SPLIT_OBJECT && split->sections[i].object_line ==
                                                                          split->sections[last].object_line)))
            join(split->pieces, last, i);
        last = i;
    }
    return true;
}

/* A section without faces is a cloud of points, unless it declares vertices for the faces of others, or is a
 * curve among solids. */
static void mark_empty_sections(splitter *split)
{
    for (size_t corner = 0; corner < split->file->corners.count; ++corner)
        split->taken_by[vertex_at(split->file, corner)] = NONE;
    for (size_t i = 0; i < split->count; ++i) {
        const section *own = &split->sections[i];
        bool is_cloud =
            own->first_vertex < own[1].first_vertex && !(own->has_lines && split->file->corners.count > 0);
        for (size_t vertex = own->first_vertex; is_cloud && vertex < own[1].first_vertex; ++vertex)
            is_cloud = split->taken_by[vertex] == 0;
        split->pieces[i] = (piece){i, NONE, own->first_corner == own[1].first_corner && !is_cloud};
    }
}

/* Returns the number of bodies. */
static size_t chain_sections(splitter *split)
{
    size_t bodies = 0;
    for (size_t i = split->count; i-- > 0;) {
        const size_t root = root_of(split->pieces, i);
        if (root != i) {
            split->pieces[i].next = split->pieces[root].next;
            split->pieces[root].next = i;
        }
        bodies += root == i && !split->pieces[i].empty;
    }
    return bodies;
}

static bool is_body(const splitter *split, size_t index)
{
    return split->pieces[index].parent == index && !split->pieces[index].empty;
}

/* Copies a body's points, each vertex once, to xyz if that is not NULL. Returns their number. */
static size_t gather(splitter *split, size_t root, double *xyz)
{
    const size_t stamp = 2 * root + 1 + (xyz != NULL);
    size_t count = 0;
    for (size_t i = root; i != NONE; i = split->pieces[i].next) {
        const section *own = &split->sections[i];
        const bool has_faces = own->first_corner < own[1].first_corner;
        const size_t end = has_faces ? own[1].first_corner : own[1].first_vertex;
        for (size_t at = has_faces ? own->first_corner : own->first_vertex; at < end; ++at) {
            const size_t vertex = has_faces ? vertex_at(split->file, at) : at;
            if (split->taken_by[vertex] == stamp)
                continue;
            split->taken_by[vertex] = stamp;
            if (xyz)
                memcpy(xyz + 3 * count, (const double *)split->file->vertices.items + 3 * vertex,
                       sizeof(double[3]));
            ++count;
        }
    }
    return count;
}

/* Whether another body starts in the same object. Only the sections up to the next body are looked at. */
static bool has_sibling(const splitter *split, size_t root)
{
    const size_t object = split->sections[root].object_line;
    for (size_t i = root; i-- > 0 && split->sections[i].object_line == object;)
        if (is_body(split, i))
            return true;
    for (size_t i = root + 1; i < split->count && split->sections[i].object_line == object; ++i)
        if (is_body(split, i))
            return true;
    return false;
}

/* An object's only body has the object's name, and one that is made of several patches no patch's name. */
static span name_of(const splitter *split, size_t root)
{
    const section *own = &split->sections[root];
    const span none = {own->group.end, own->group.end};
    bool one_object = true, one_name = true;
    for (size_t i = root; i != NONE; i = split->pieces[i].next) {
        const span group = split->sections[i].group;
        one_object = one_object && split->sections[i].object_line == own->object_line;
        one_name = one_name && span_length(group) == span_length(own->group) &&
                   memcmp(group.begin, own->group.begin, span_length(group)) == 0;
    }
    if (!one_object)
        return none;
    if (has_sibling(split, root))
        return span_is_empty(own->group) ? own->object : own->group;
    return span_is_empty(own->object) && one_name ? own->group : own->object;
}

static bool make_part(splitter *split, size_t root, mesh_part *part)
{
    enum { LONGEST_NAME = 1000 };
    const span name = name_of(split, root);
    part->line = split->file->line = split->sections[root].line;
    if (span_length(name) > LONGEST_NAME)
        return READER_FAIL(split->file, "a name is longer than %d bytes", LONGEST_NAME);
    part->name = calloc(span_length(name) + 1, 1);
    part->point_count = gather(split, root, NULL);
    part->xyz = malloc((part->point_count + 1) * sizeof(double[3]));
    if (!part->name || !part->xyz)
        return READER_NO_MEMORY(split->file);
    memcpy(part->name, name.begin, span_length(name));
    gather(split, root, part->xyz);
    return true;
}

static bool make_parts(splitter *split, mesh_split rule, mesh *result)
{
    mark_empty_sections(split);
    if (!join_sections(split, rule))
        return false;
    result->parts = calloc(chain_sections(split) + 1, sizeof *result->parts);
    if (!result->parts)
        return READER_NO_MEMORY(split->file);
    for (size_t i = 0; i < split->count; ++i)
        if (is_body(split, i) && !make_part(split, i, &result->parts[result->part_count++]))
            return false;
    return true;
}

bool mesh_make_parts(reader *file, mesh_split split, mesh *result)
{
    file->line = 0;
    if (file->vertices.count == 0)
        return READER_FAIL(file, "the file holds no vertices");
    const size_t count = file->sections.count;
    section *end = list_add(&file->sections, sizeof *end);
    if (!end)
        return READER_NO_MEMORY(file);
    *end = (section){.first_vertex = file->vertices.count, .first_corner = file->corners.count};

    splitter work = {file, file->sections.items, count, calloc(count, sizeof(piece)),
                     calloc(file->vertices.count, sizeof(size_t))};
    const bool good =
        work.pieces && work.taken_by ? make_parts(&work, split, result) : READER_NO_MEMORY(file);
    free(work.pieces);
    free(work.taken_by);
    return good;
}
