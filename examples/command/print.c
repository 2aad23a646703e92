#include "print.h"

#include <stdarg.h>
#include <stdint.h>

enum { REPLACEMENT = 0xfffd };

/* Decodes one character of UTF-8 and returns its length. An invalid byte is REPLACEMENT, of length 1. */
static size_t decode(const char *text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = (unsigned char)*text;
    const size_t length = lead < 0xc0 || lead >= 0xf8 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *character = lead < 0x80 ? lead : REPLACEMENT;
    uint32_t value = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; ++i) {
        if (((unsigned char)text[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | ((unsigned char)text[i] & 0x3f);
    }
    if (length == 1 || value < least[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 1;
    *character = value;
    return length;
}

static bool is_control(uint32_t character)
{
    return character < ' ' || (character >= 0x7f && character < 0xa0);
}

void print_text(FILE *stream, const char *text)
{
    for (size_t length; *text; text += length) {
        uint32_t character;
        length = decode(text, &character);
        if (character == '\t')
            fputc(' ', stream);
        else if (character == REPLACEMENT || is_control(character))
            fputs("\xef\xbf\xbd", stream);
        else
            fwrite(text, 1, length, stream);
    }
}

int text_width(const char *text)
{
    int width = 0;
    for (uint32_t character; *text; text += decode(text, &character))
        ++width;
    return width;
}

void print_json_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (size_t length; *text; text += length) {
        uint32_t character;
        length = decode(text, &character);
        if (character == '"' || character == '\\')
            fprintf(stream, "\\%c", *text);
        else if (character == REPLACEMENT || is_control(character))
            fprintf(stream, "\\u%04x", (unsigned)character);
        else
            fwrite(text, 1, length, stream);
    }
    fputc('"', stream);
}

__attribute__((format(printf, 3, 0))) static void write_complaint(const char *path, size_t line,
                                                                  const char *format, va_list arguments)
{
    char message[8192];
    vsnprintf(message, sizeof message, format, arguments);
    fputs("polyoverlap: ", stderr);
    if (path) {
        print_text(stderr, path);
        if (line)
            fprintf(stderr, ":%zu", line);
        fputs(": ", stderr);
    }
    print_text(stderr, message);
    fputc('\n', stderr);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_complaint(NULL, 0, format, arguments);
    va_end(arguments);
}

void complain_at(const char *path, size_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_complaint(path, line, format, arguments);
    va_end(arguments);
}
