/* Decides which sections of a file make one body, and gathers each body's faces.
 *
 * Exporters use groups both for separate solids and for the materials or sides of one. What tells them apart
 * is the surface: a solid's is closed, and patches end in edges that they share with each other. */
#include <string.h>

#include "forest.h"
#include "gather.h"
#include "hash.h"

#define NONE SIZE_MAX

typedef struct piece {
    size_t next; /* The body's next section, or NONE. */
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
    int32_t *parents; /* A forest, in which the root of a body is its first section. */
    bool *is_used;    /* For each vertex, by some face. */
    po_gatherer gatherer;
} splitter;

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
    return hash_point((const double *)file->vertices.items + 3 * vertex_at(file, corner));
}

static bool add_edge(splitter *split, po_list *edges, uint64_t key, size_t index)
{
    edge *added = po_list_add(edges, sizeof *added);
    if (!added)
        return READER_NO_MEMORY(split->file);
    *added = (edge){key, index};
    return true;
}

/* Lists a section's edges, unless it is closed: then each comes twice, and their keys cancel. A group that is
 * taken up again continues, so its name counts as an edge too. */
static bool list_edges(splitter *split, size_t index, po_list *edges)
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
        const uint64_t key = mix(from + to + own->object_id);
        parity ^= key;
        if (!add_edge(split, edges, key, index))
            return false;
    }
    if (parity == 0)
        edges->count = count_before;
    return parity == 0 || add_edge(split, edges, hash_name(mix(own->object_id), own->group), index);
}

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->section > b->section) - (a->section < b->section);
}

/* An edge is on a section's rim if that section has it an odd number of times. */
static void join_along_rims(int32_t *parents, edge *edges, size_t count)
{
    qsort(edges, count, sizeof *edges, compare_edges);
    const edge *previous = NULL;
    for (size_t i = 0, end; i < count; i = end) {
        for (end = i + 1; end < count && compare_edges(&edges[i], &edges[end]) == 0;)
            ++end;
        if ((end - i) % 2 == 0)
            continue;
        if (previous && previous->key == edges[i].key)
            po_unite(parents, (int32_t)previous->section, (int32_t)edges[i].section);
        previous = &edges[i];
    }
}

static bool shares_object(const splitter *split, size_t index)
{
    const section *own = &split->sections[index];
    return (index > 0 && own[-1].object_id == own->object_id) ||
           (index + 1 < split->count && own[1].object_id == own->object_id);
}

static bool join_patches(splitter *split)
{
    po_list edges = {0};
    bool good = true;
    for (size_t i = 0; good && i < split->count; ++i)
        good = !shares_object(split, i) || list_edges(split, i, &edges);
    if (good && edges.count > 0)
        join_along_rims(split->parents, edges.items, edges.count);
    po_array_free(edges.items);
    return good;
}

static bool join_sections(splitter *split, po_split rule)
{
    if (rule == PO_SPLIT_AUTO)
        return join_patches(split);
    for (size_t i = 0, last = NONE; i < split->count; ++i) {
        if (split->pieces[i].empty)
            continue;
        if (last != NONE &&
            (rule == PO_SPLIT_FILE ||
             (rule == PO_SPLIT_OBJECT && split->sections[i].object_id == split->sections[last].object_id)))
            po_unite(split->parents, (int32_t)last, (int32_t)i);
        last = i;
    }
    return true;
}

/* A section without faces is a cloud of points, unless it declares vertices for the faces of others, or is a
 * curve among solids. */
static void mark_empty_sections(splitter *split)
{
    for (size_t corner = 0; corner < split->file->corners.count; ++corner)
        split->is_used[vertex_at(split->file, corner)] = true;
    for (size_t i = 0; i < split->count; ++i) {
        const section *own = &split->sections[i];
        bool is_cloud =
            own->first_vertex < own[1].first_vertex && !(own->has_lines && split->file->corners.count > 0);
        for (size_t vertex = own->first_vertex; is_cloud && vertex < own[1].first_vertex; ++vertex)
            is_cloud = !split->is_used[vertex];
        split->parents[i] = (int32_t)i;
        split->pieces[i] = (piece){NONE, own->first_corner == own[1].first_corner && !is_cloud};
    }
}

static void chain_sections(splitter *split)
{
    for (size_t i = split->count; i-- > 0;) {
        const size_t root = (size_t)po_root(split->parents, (int32_t)i);
        if (root != i) {
            split->pieces[i].next = split->pieces[root].next;
            split->pieces[root].next = i;
        }
    }
}

static bool is_body(const splitter *split, size_t index)
{
    return (size_t)split->parents[index] == index && !split->pieces[index].empty;
}

/* Whether another body starts in the same object. Only the sections up to the next body are looked at. */
static bool has_sibling(const splitter *split, size_t root)
{
    const size_t object = split->sections[root].object_id;
    for (size_t i = root; i-- > 0 && split->sections[i].object_id == object;)
        if (is_body(split, i))
            return true;
    for (size_t i = root + 1; i < split->count && split->sections[i].object_id == object; ++i)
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
        one_object = one_object && split->sections[i].object_id == own->object_id;
        one_name = one_name && po_span_length(group) == po_span_length(own->group) &&
                   memcmp(group.begin, own->group.begin, po_span_length(group)) == 0;
    }
    if (!one_object)
        return none;
    if (has_sibling(split, root))
        return po_span_is_empty(own->group) ? own->object : own->group;
    return po_span_is_empty(own->object) && one_name ? own->group : own->object;
}

static bool make_bodies(splitter *split, po_split rule)
{
    mark_empty_sections(split);
    if (!join_sections(split, rule))
        return false;
    chain_sections(split);
    for (size_t root = 0; root < split->count; ++root) {
        if (!is_body(split, root))
            continue;
        for (size_t i = root; i != NONE; i = split->pieces[i].next)
            if (!po_gather_section(&split->gatherer, &split->sections[i]))
                return false;
        const section *first = &split->sections[root];
        if (!po_gather_finish(&split->gatherer, first, name_of(split, root),
                              rule == PO_SPLIT_AUTO && !first->is_cell))
            return false;
    }
    split->file->line = 0;
    return split->file->result->body_count > 0 || READER_FAIL(split->file, "every point of the file is NaN");
}

bool po_make_bodies(reader *file, po_split split)
{
    file->line = 0;
    if (file->vertices.count == 0)
        return READER_FAIL(file, "the file holds no vertices");
    const size_t count = file->sections.count;
    section *end = po_list_add(&file->sections, sizeof *end);
    if (!end)
        return READER_NO_MEMORY(file);
    *end = (section){.first_vertex = file->vertices.count, .first_corner = file->corners.count};

    splitter work = {.file = file,
                     .sections = file->sections.items,
                     .count = count,
                     .pieces = calloc(count, sizeof(piece)),
                     .parents = calloc(count, sizeof(int32_t)),
                     .is_used = calloc(file->vertices.count, sizeof(bool))};
    const bool ready = po_gather_start(&work.gatherer, file) && work.pieces && work.parents && work.is_used;
    const bool good = ready ? make_bodies(&work, split) : READER_NO_MEMORY(file);
    po_gather_release(&work.gatherer);
    free(work.pieces);
    free(work.parents);
    free(work.is_used);
    return good;
}
