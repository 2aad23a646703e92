#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static const char *find_or_end(span text, char byte)
{
    const char *found = memchr(text.begin, byte, span_length(text));
    return found ? found : text.end;
}

bool span_has(span text, char byte)
{
    return find_or_end(text, byte) != text.end;
}

size_t span_count(span text, char byte)
{
    size_t count = 0;
    for (const char *at = text.begin; at < text.end; ++at)
        count += *at == byte;
    return count;
}

span span_trim(span text)
{
    while (text.begin < text.end && is_blank(*text.begin))
        ++text.begin;
    while (text.begin < text.end && is_blank(text.end[-1]))
        --text.end;
    return text;
}

/* Not the # inside a label, nor that of a spreadsheet's error, whose row must not pass unnoticed. */
static bool starts_comment(span line, const char *hash)
{
    static const char *const errors[] = {"#n/a", "#ref!", "#div/0!", "#value!", "#name?", "#num!", "#null!"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; ++i)
        if (span_starts_with((span){hash, line.end}, errors[i]))
            return false;
    return hash == line.begin || is_blank(hash[-1]) || isdigit((unsigned char)hash[-1]);
}

span span_without_comment(span line)
{
    bool quoted = false;
    const char *end = find_or_end(line, '#');
    if (end != line.end)
        for (end = line.begin; end < line.end && (quoted || *end != '#' || !starts_comment(line, end)); ++end)
            quoted ^= *end == '"';
    return span_trim((span){line.begin, end});
}

/* How many bytes of a word, which a space or NUL ends, the text starts with. */
static size_t common_length(span text, const char *word)
{
    size_t length = 0;
    while (length < span_length(text) && word[length] > ' ' &&
           tolower((unsigned char)text.begin[length]) == word[length])
        ++length;
    return length;
}

bool span_starts_with(span text, const char *prefix)
{
    return prefix[common_length(text, prefix)] <= ' ';
}

bool span_is(span text, const char *word)
{
    const size_t length = common_length(text, word);
    return length == span_length(text) && word[length] <= ' ';
}

bool span_is_among(span text, const char *words)
{
    while (!span_is(text, words)) {
        words = strchr(words, ' ');
        if (!words)
            return false;
        ++words;
    }
    return true;
}

span span_take_line(span *text)
{
    span line = {text->begin, text->begin};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        ++line.end;
    text->begin = line.end;
    if (text->begin < text->end && *text->begin == '\r')
        ++text->begin;
    if (text->begin < text->end && *text->begin == '\n')
        ++text->begin;
    return line;
}

span span_take_word(span *text)
{
    while (text->begin < text->end && is_blank(*text->begin))
        ++text->begin;
    span word = {text->begin, text->begin};
    while (word.end < text->end && !is_blank(*word.end))
        ++word.end;
    text->begin = word.end;
    return word;
}

bool span_to_integer(span text, int64_t *value)
{
    const bool negative = !span_is_empty(text) && *text.begin == '-';
    text.begin += negative || (!span_is_empty(text) && *text.begin == '+');
    if (span_is_empty(text) || span_length(text) > 18)
        return false;
    int64_t size = 0;
    for (const char *digit = text.begin; digit < text.end; ++digit) {
        if (*digit < '0' || *digit > '9')
            return false;
        size = 10 * size + (*digit - '0');
    }
    *value = negative ? -size : size;
    return true;
}

bool span_to_double(span text, double *value)
{
    char plain[400], *end; /* Holds any double that "%f" has written. */
    const size_t length = span_length(text);
    if (length == 0 || length >= sizeof plain)
        return false;
    for (size_t i = 0; i < length; ++i) {
        const char byte = text.begin[i];
        if (byte == 'x' || byte == 'X') /* Not hexadecimal, whose digit D would pass for an exponent. */
            return false;
        plain[i] = (char)(byte == ',' ? '.' : byte == 'D' || byte == 'd' ? 'e' : byte);
    }
    plain[length] = '\0';
    *value = strtod(plain, &end);
    return end == plain + length;
}

static bool has_unquoted(span line, char byte)
{
    if (!span_has(line, byte))
        return false;
    bool quoted = false;
    for (const char *at = line.begin; at < line.end; ++at) {
        quoted ^= *at == '"';
        if (!quoted && *at == byte)
            return true;
    }
    return false;
}

/* As in "1,5 2,5 3": three words or more, and commas only inside those that start as numbers do. */
static bool commas_are_inside_numbers(span line)
{
    size_t count = 0;
    for (span word; !span_is_empty(word = span_take_word(&line)); ++count)
        if (span_has(word, ',') && (word.end[-1] == ',' || !strchr("+-0123456789", *word.begin)))
            return false;
    return count >= 3;
}

/* Whether some word is text, or could be the three digits after the space in "1 250". */
static bool spaces_may_be_inside_fields(span line)
{
    const char *start = line.begin;
    double number;
    for (span word; !span_is_empty(word = span_take_word(&line));) {
        const char *mark = find_or_end(word, span_has(word, ',') ? ',' : '.');
        const bool follows_digits =
            word.begin - start >= 2 && word.begin[-1] == ' ' && isdigit((unsigned char)word.begin[-2]);
        if (!span_to_double(word, &number) ||
            (follows_digits && mark - word.begin == 3 && *word.begin != '-'))
            return true;
    }
    return false;
}

static char separator_of(span line)
{
    if (has_unquoted(line, ';'))
        return ';';
    if (has_unquoted(line, '|'))
        return '|';
    if (span_has(line, '\t') && span_has(line, ' ') &&
        (!span_has(line, ',') || commas_are_inside_numbers(line)) &&
        row_length((row){line, '\t', false}) >= 3 && spaces_may_be_inside_fields(line))
        return '\t';
    return has_unquoted(line, ',') && !commas_are_inside_numbers(line) ? ',' : ' ';
}

row row_of(span line)
{
    while (line.begin < line.end && (is_blank(line.end[-1]) || strchr(",;|", line.end[-1])))
        --line.end;
    return (row){line, separator_of(line), false};
}

row row_of_cells(span line)
{
    return (row){{line.begin, span_without_comment(line).end}, '\t', true};
}

bool row_take(row *fields, span *field)
{
    span rest = span_trim(fields->rest);
    if (span_is_empty(rest))
        return false;
    if (fields->every_tab)
        rest.begin = fields->rest.begin;
    const char *end = rest.begin;
    for (bool quoted = false; end < rest.end; ++end) {
        if (!quoted && (fields->separator == ' ' ? is_blank(*end) : *end == fields->separator))
            break;
        quoted ^= *end == '"' && *rest.begin == '"';
    }
    fields->rest.begin = end + (end < rest.end);
    *field = span_trim((span){rest.begin, end});
    if (span_length(*field) >= 2 && *field->begin == '"' && field->end[-1] == '"')
        *field = span_trim((span){field->begin + 1, field->end - 1});
    return true;
}

size_t row_length(row fields)
{
    size_t count = 0;
    for (span field; row_take(&fields, &field);)
        ++count;
    return count;
}

/* As in "1.5mm", or a number with a typographic minus. */
static bool has_digit_before_letters(span text)
{
    while (text.begin < text.end && !isalnum((unsigned char)*text.begin))
        ++text.begin;
    return text.begin < text.end && isdigit((unsigned char)*text.begin);
}

bool row_is_numeric(row fields)
{
    size_t numbers = 0, near_numbers = 0, words = 0;
    double number;
    for (span field; row_take(&fields, &field);) {
        if (span_to_double(field, &number))
            ++numbers;
        else if (has_digit_before_letters(field))
            ++near_numbers;
        else
            words += !span_is_empty(field);
    }
    return numbers + near_numbers >= 3 + (numbers < 3 ? words : 0) || (numbers == 2 && words < 2);
}
