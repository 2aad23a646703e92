/* Geomview's OFF: a keyword, the counts, a line for each vertex, and a line for each face. The faces are read
 * only to check the counts, since a wrong one would drop vertices, or take faces for them. */
#include <ctype.h>
#include <inttypes.h>

#include "reader.h"

/* What follows [ST][C][N]OFF in a word, where some writers put the first count; NULL for another word. */
static const char *after_keyword(span word)
{
    word.begin += span_starts_with(word, "st") ? 2 : 0;
    while (span_starts_with(word, "c") || span_starts_with(word, "n"))
        ++word.begin;
    if (!span_starts_with(word, "off") || (span_length(word) > 3 && !isdigit((unsigned char)word.begin[3])))
        return NULL;
    return word.begin + 3;
}

bool mesh_is_off_keyword(span word)
{
    return after_keyword(word) != NULL;
}

/* Some writers label a count with a letter. */
static bool take_count(row *fields, int64_t *count)
{
    span field;
    if (!row_take(fields, &field))
        return false;
    field.begin += span_starts_with(field, "v") || span_starts_with(field, "f");
    return span_to_integer(field, count) && *count >= 0;
}

/* The keyword is optional, and a title may come before it. */
static bool read_counts(reader *file, int64_t *vertices, int64_t *faces)
{
    bool has_keyword = false;
    for (row fields; reader_row(file, &fields);) {
        span rest = fields.rest;
        const span word = span_take_word(&rest);
        if (span_is_among(word, "4off 4noff") || span_is(span_trim(rest), "binary"))
            return READER_FAIL(file, "only OFF text in three dimensions is supported");
        if (!has_keyword && mesh_is_off_keyword(word)) {
            has_keyword = true;
            fields = row_of((span){after_keyword(word), rest.end});
            if (row_length(fields) == 0)
                continue;
        }
        const row whole = fields;
        if (take_count(&fields, vertices) && take_count(&fields, faces))
            return true;
        if (has_keyword || row_is_numeric(whole))
            return READER_FAIL(file, "expected the numbers of vertices and faces, not '%.*s'",
                               SPAN_QUOTE(span_trim(whole.rest)));
    }
    return READER_FAIL(file, "the file ends before the numbers of vertices and faces");
}

static bool is_face(row fields, int64_t vertices)
{
    int64_t corners, index;
    if (!take_count(&fields, &corners) || corners == 0)
        return false;
    while (corners-- > 0)
        if (!take_count(&fields, &index) || index >= vertices)
            return false;
    return true;
}

bool mesh_read_off(reader *file)
{
    int64_t vertices, faces;
    if (!reader_expect_text(file) || !read_counts(file, &vertices, &faces))
        return false;
    row fields;
    size_t width = 0;
    for (int64_t i = 0; i < vertices; ++i) {
        if (!reader_row(file, &fields))
            return READER_FAIL(file, "the file ends after %" PRId64 " of its %" PRId64 " vertices", i,
                               vertices);
        if (!reader_add_vertex_row(file, fields))
            return false;
        width = i == 0 ? row_length(fields) : width;
        if (row_length(fields) != width)
            return READER_FAIL(
                file, "this vertex has %zu numbers and the first has %zu: are there %" PRId64 " vertices?",
                row_length(fields), width, vertices);
    }
    for (int64_t i = 0; i < faces; ++i) {
        if (!reader_row(file, &fields))
            return READER_FAIL(file, "the file ends after %" PRId64 " of its %" PRId64 " faces", i, faces);
        if (!is_face(fields, vertices))
            return READER_FAIL(file, "expected a face: a count, and that many vertex indices below %" PRId64,
                               vertices);
    }
    if (reader_row(file, &fields))
        return READER_FAIL(file, "there are more lines than %" PRId64 " vertices and %" PRId64 " faces need",
                           vertices, faces);
    return true;
}
