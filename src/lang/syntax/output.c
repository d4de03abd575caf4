#include "lang/syntax/output.h"

#include "base/strvec.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct output output_start(const struct buf *text, struct dialect dialect)
{
    dialect.trigraphs = false;
    return (struct output){
        .at = text->data, .end = text->data + text->length, .dialect = dialect, .number = 1};
}

/* Reads a quoted file name, and returns what follows it. */
static const char *read_name(const char *at, const char *end, struct buf *name)
{
    name->length = 0;
    buf_add(name, "", 0);
    while (at < end && *at != '"') {
        const size_t plain = strcspn(at, "\\\"\n");
        buf_add(name, at, plain);
        at += plain;
        if (*at != '\\' || end - at < 2)
            break;
        int byte = at[1] == 'n' ? '\n' : at[1] == 't' ? '\t' : at[1];
        if (end - at > 3 && isdigit((unsigned char)at[1])) {
            byte = (at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0');
            at += 2;
        }
        buf_add_char(name, (char)byte);
        at += 2;
    }
    return at;
}

static bool read_marker(struct output *output, struct output_line *line)
{
    const char *const end = line->text + line->length;
    char *rest;

    if (!text_after(line->text, "# ") || !isdigit((unsigned char)line->text[2]))
        return false;
    const uint32_t number = (uint32_t)strtoul(line->text + 2, &rest, 10);
    if (!text_after(rest, " \""))
        return false;
    for (const char *flag = read_name(rest + 2, end, &output->name); flag < end; flag++) {
        line->enters |= *flag == '1';
        line->leaves |= *flag == '2';
        line->system |= *flag == '3';
    }
    output->number = number;
    return true;
}

/* Only a raw string can take text over several lines, so few lines need the lexer. */
static void read_text(struct output *output, struct output_line *line)
{
    struct lexer lexer = lex_start(line->text, (size_t)(output->end - line->text), output->dialect);
    struct token token;

    while ((token = lex_code(&lexer)).kind > TOKEN_NEWLINE)
        continue;
    line->length = (size_t)(token.text - line->text);
    output->at = lexer.at;
    output->number += output->dialect.clang ? 1 : lexer.line - 1;
}

bool output_next(struct output *output, struct output_line *line)
{
    for (; output->at < output->end && *output->at == '\n'; output->at++)
        output->number++;
    if (output->at >= output->end) {
        buf_free(&output->name);
        return false;
    }
    const char *const newline = memchr(output->at, '\n', (size_t)(output->end - output->at));
    *line = (struct output_line){.text = output->at,
                                 .length = (size_t)((newline ? newline : output->end) - output->at),
                                 .number = output->number};
    if (*line->text == '#')
        line->kind = text_after(line->text, "#define ")  ? OUTPUT_DEFINE
                     : text_after(line->text, "#undef ") ? OUTPUT_UNDEF
                     : read_marker(output, line)         ? OUTPUT_MARKER
                                                         : OUTPUT_TEXT;
    if (line->kind == OUTPUT_TEXT && output->dialect.raw_strings &&
        memmem(line->text, line->length, "R\"", 2)) {
        read_text(output, line);
    } else {
        output->at += line->length + (newline != NULL);
        output->number += line->kind != OUTPUT_MARKER;
    }
    return true;
}

bool output_names_file(const char *name)
{
    return name[0] != '<' || name[strlen(name) - 1] != '>';
}

const char *output_next_change(const char *at, const char *end)
{
    const char *const name = at + strcspn(at, "\"\n");

    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        if (at[1] != '#' || at[2] != ' ')
            continue;
        const char *const quote = at + 3 + strspn(at + 3, "0123456789");
        if (quote[0] != ' ' || quote[1] != '"')
            continue;
        const char *const close = memrchr(quote, '"', (size_t)(strchrnul(quote, '\n') - quote));
        if ((close[1] == ' ' && (close[2] == '1' || close[2] == '2')) ||
            (quote[2] == '<' && strncmp(quote + 1, name, 3) != 0))
            return at + 1;
    }
    return end;
}

void output_entered(const char *text, size_t length,
                    void (*visit)(const char *name, bool system, void *context), void *context)
{
    const char *const end = text + length;
    struct output output = {0};

    for (const char *at = text; at < end && (at = memchr(at, '#', (size_t)(end - at))); at++) {
        if (at > text && at[-1] != '\n')
            continue;
        struct output_line line = {.text = at, .length = strcspn(at, "\n")};
        if (read_marker(&output, &line) && line.enters && output_names_file(output.name.data))
            visit(output.name.data, line.system, context);
    }
    buf_free(&output.name);
}

char *output_code(const struct buf *text)
{
    struct strvec lines = {0};
    struct buf code = {0};

    buf_add_text(&code, "");
    strvec_split(&lines, text->data ? text->data : "", "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const bool is_marker = text_after(line, "# ") && strspn(line + 2, "0123456789") > 0;
        for (; *line && !is_marker; line++)
            buf_add(&code, line, *line != ' ' && *line != '\t');
    }
    strvec_free(&lines);
    return buf_take(&code);
}
