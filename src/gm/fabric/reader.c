#include "gm/fabric/reader.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

static void start(struct reader *reader, const char *name, FILE *stream)
{
    *reader = (struct reader){.stream = stream, .name = name};
    reader->rest = reader->text;
    if (!stream)
        reader_fail_at(reader, 0, "%s", strerror(errno));
}

void reader_open(struct reader *reader, const char *path)
{
    if (text_is(path, "-"))
        start(reader, "standard input", stdin);
    else
        start(reader, path, fopen(path, "re"));
}

void reader_open_bytes(struct reader *reader, const char *name, const void *bytes, size_t length)
{
    start(reader, name, fmemopen((void *)bytes, length, "r"));
}

void reader_close(struct reader *reader)
{
    if (reader->stream && reader->stream != stdin)
        fclose(reader->stream);
    reader->stream = NULL;
}

bool reader_fail_at(struct reader *reader, size_t line, const char *format, ...)
{
    char what[sizeof reader->fault / 2], place[32] = "";
    va_list args;

    if (*reader->fault)
        return false;
    va_start(args, format);
    vsnprintf(what, sizeof what, format, args);
    va_end(args);
    if (line > 0)
        snprintf(place, sizeof place, ":%zu", line);
    snprintf(reader->fault, sizeof reader->fault, "%.400s%s: %s%s", reader->name, place, what,
             reader->ends_early && line == reader->line
                 ? " (the file ends in this line: is it cut off?)"
                 : "");
    return false;
}

bool reader_expected(struct reader *reader, const char *what)
{
    if (!*reader->rest)
        return READER_FAIL(reader, "expected %s, but the line ends", what);
    return READER_FAIL(reader, "expected %s, but found '%.40s'", what, reader->rest);
}

static char *skip_blanks(char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

/* Reads a line into text, with tabs as spaces, and without its comment or its last blanks. */
static bool read_line(struct reader *reader)
{
    FILE *const stream = reader->stream;
    size_t length = 0, kept = 0;
    bool quoted = false, comment = false;
    int c = getc_unlocked(stream);

    if (c == '\n' && reader->after_cr)
        c = getc_unlocked(stream);
    if (c != EOF)
        reader->line++;
    for (; c != '\n' && c != '\r' && c != EOF; c = getc_unlocked(stream)) {
        if (c < ' ' && !isspace(c))
            return READER_FAIL(reader, "byte %02x is not text; save the file as UTF-8, not UTF-16",
                               (unsigned)c);
        if (length == READER_LONGEST_LINE)
            return READER_FAIL(reader, "the line is longer than %d bytes", READER_LONGEST_LINE);
        quoted ^= c == '"';
        comment |= !quoted && (c == ';' || c == '#');
        reader->text[length++] = (char)(c < ' ' ? ' ' : c);
        if (c > ' ' && !comment)
            kept = length;
    }
    reader->text[kept] = '\0';
    reader->after_cr = c == '\r';
    reader->ends_early = c == EOF && length > 0 && kept == length;
    if (c == EOF && ferror(stream))
        return reader_fail_at(reader, 0, "%s", strerror(errno));
    return c != EOF || length > 0;
}

bool reader_next_line(struct reader *reader)
{
    while (!*reader->fault && read_line(reader)) {
        reader->rest = reader->text;
        if (reader->line == 1)
            reader->rest += text_skip_bom(reader->text) - reader->text;
        reader->rest = skip_blanks(reader->rest);
        if (*reader->rest)
            return true;
    }
    return false;
}

const char *reader_word(struct reader *reader, const char *what)
{
    const bool quoted = *reader->rest == '"';
    char *const word = reader->rest + quoted;
    char *const end = strchrnul(word, quoted ? '"' : ' ');

    if (!*reader->rest)
        reader_expected(reader, what);
    else if (quoted && !*end)
        READER_FAIL(reader, "%s has no closing quote", what);
    if (*reader->fault)
        return NULL;
    reader->rest = skip_blanks(end + (*end != '\0'));
    *end = '\0';
    return word;
}

const char *reader_name(struct reader *reader, const char *what)
{
    const char *const name = reader_word(reader, what);

    if (!name)
        return NULL;
    const size_t length = (size_t)(strchrnul(name, '"') - name);
    if (name[length])
        READER_FAIL(reader, "%s has a stray quote: %.40s", what, name);
    else if (length == 0 || length > READER_LONGEST_NAME)
        READER_FAIL(reader, "%s must be 1 to %d bytes long", what, READER_LONGEST_NAME);
    return *reader->fault ? NULL : name;
}

bool reader_number(struct reader *reader, const char *what, unsigned most, unsigned *number)
{
    char *end = reader->rest;
    uint64_t value = 0;

    for (; isdigit((unsigned char)*end); end++)
        if (value <= most)
            value = value * 10 + (uint64_t)(*end - '0');
    if (end == reader->rest || !strchr(" )", *end))
        return reader_expected(reader, what);
    if (value > most)
        return READER_FAIL(reader, "%s is %.*s, but can be at most %u", what,
                           (int)(end - reader->rest), reader->rest, most);
    reader->rest = skip_blanks(end);
    *number = (unsigned)value;
    return !*reader->fault;
}

bool reader_mark(struct reader *reader, char mark)
{
    if (*reader->rest != mark)
        return reader_expected(reader, (const char[]){'\'', mark, '\'', '\0'});
    reader->rest = skip_blanks(reader->rest + 1);
    return !*reader->fault;
}

bool reader_end_line(struct reader *reader)
{
    return *reader->rest ? reader_expected(reader, "the end of the line") : !*reader->fault;
}
