/* After each conditional, the copy has two more lines:
 *
 *     #line 41
 *     #undef __gmpp_passed_7
 *
 * The compiler prints the #undef only if the text after directive 7 is live. A directive adds no
 * token, so it is harmless among a macro's arguments, and the #line keeps __LINE__ true. */
#include "trace/instrument.h"

#include "base/mem.h"
#include "base/strvec.h"

#include <stdlib.h>

/* The most #lines in conditional branches that are told apart, since the last one outside. */
enum { MOST_RENUMBERINGS = 16 };

/* A #line of the source's own: from there on, lines are numbered shift higher. */
struct renumbering {
    uint32_t directive;
    long shift;
};

struct copy {
    const struct source *source;
    struct buf *out;
    long shift; /* set by the last #line that is in no branch */
    struct renumbering maybe[MOST_RENUMBERINGS];
    size_t maybe_count;
};

static long shifted(uint32_t line, long shift)
{
    return line + shift > 0 ? line + shift : 0;
}

static void add_mark(struct copy *copy, uint32_t index)
{
    const uint32_t line = copy->source->directives[index].next_line - 1;
    struct buf *const out = copy->out;

    if (!lex_newline(out->data + out->length - 1))
        buf_add_char(out, '\n');
    if (copy->maybe_count == 0) {
        buf_format(out, "#line %ld\n", shifted(line, copy->shift));
    } else {
        /* Which #line counts depends on the branches taken, so the compiler picks. */
        buf_add_text(out, "#undef " INSTRUMENT_PREFIX "line\n#if 0\n");
        for (size_t i = 0; i < copy->maybe_count && i < MOST_RENUMBERINGS; i++)
            buf_format(out,
                       "#elif " INSTRUMENT_PREFIX "last == %u\n#define " INSTRUMENT_PREFIX
                       "line %ld\n",
                       copy->maybe[i].directive, shifted(line, copy->maybe[i].shift));
        buf_format(out,
                   "#else\n#define " INSTRUMENT_PREFIX "line %ld\n#endif\n#line " INSTRUMENT_PREFIX
                   "line\n",
                   shifted(line, copy->shift));
    }
    buf_format(out, "#undef " INSTRUMENT_PASSED "%u\n", index);
}

/* The flags of a marker such as `# 3 "x.h" 1` are left out: they would pass for an #include. */
static void add_renumbering(struct copy *copy, uint32_t index)
{
    const struct directive *const directive = &copy->source->directives[index];
    struct lexer lexer = source_operands(copy->source, directive);
    const struct token number = lex_code(&lexer), name = lex_code(&lexer);
    const uint32_t line = (uint32_t)strtoul(number.text, NULL, 10);
    const long shift = number.kind == TOKEN_NUMBER ? (long)line - directive->next_line : 0;

    buf_format(copy->out, "#line %.*s %.*s\n", (int)number.length, number.text,
               name.kind == TOKEN_LITERAL ? (int)name.length : 0, name.text);
    if (directive->parent == SOURCE_NONE) {
        copy->shift = shift;
        copy->maybe_count = 0;
        return;
    }
    buf_format(copy->out,
               "#undef " INSTRUMENT_PREFIX "last\n#define " INSTRUMENT_PREFIX "last %u\n", index);
    copy->maybe[copy->maybe_count++ % MOST_RENUMBERINGS] = (struct renumbering){index, shift};
}

/* The marks in a skipped branch shift the line of the #elif after it, and nothing can run between
 * the two, so __LINE__ is written out there. */
static void add_elif(struct copy *copy, const struct directive *directive)
{
    const char *const text = copy->source->text.data;
    const char *done = text + directive->start;
    struct lexer lexer = source_operands(copy->source, directive);
    struct token before = {.text = ""};

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (lex_is(&token, "__LINE__") && !lex_is(&before, "defined")) {
            buf_add(copy->out, done, (size_t)(token.text - done));
            buf_format(copy->out, "%ld", shifted(token.line, copy->shift));
            done = token.text + token.length;
        }
        if (!lex_is(&token, "("))
            before = token;
    }
    buf_add(copy->out, done, (size_t)(text + directive->end - done));
}

void instrument_source(const struct source *source, instrument_filter *filter, void *context,
                       struct buf *out)
{
    struct copy copy = {.source = source, .out = out};
    const char *const text = source->text.data;
    /* Anything after a guard's #endif would make the compiler read the file at each #include. */
    const uint32_t count = source->directive_count - source->guarded;
    uint32_t done = 0;

    for (uint32_t i = 0; i < count; i++) {
        const struct directive *const directive = &source->directives[i];
        const enum directive_kind kind = directive->kind;
        const bool filtered = kind == DIRECTIVE_INCLUDE || kind == DIRECTIVE_DEFINE;

        buf_add(out, text + done, directive->start - done);
        done = directive->end;
        if (filtered)
            filter(text + directive->start, done - directive->start, out, context);
        else if (kind == DIRECTIVE_LINE)
            add_renumbering(&copy, i);
        else if (kind == DIRECTIVE_ELIF)
            add_elif(&copy, directive);
        else
            buf_add(out, text + directive->start, done - directive->start);
        if (!filtered && kind != DIRECTIVE_OTHER)
            add_mark(&copy, i);
    }
    buf_add(out, text + done, source->text.length - done);
}

void instrument_probe(struct buf *out)
{
    struct strvec names = {0};

    strvec_split(&names,
                 "__FILE__ __LINE__ __DATE__ __TIME__ __TIMESTAMP__ __COUNTER__ __BASE_FILE__ "
                 "__FILE_NAME__ __INCLUDE_LEVEL__ __STDC__ _Pragma __has_include "
                 "__has_include_next __has_attribute __has_c_attribute __has_cpp_attribute "
                 "__has_declspec_attribute __has_builtin __has_feature __has_extension "
                 "__has_warning __has_embed __is_identifier",
                 " ");
    for (size_t i = 0; i < names.count; i++)
        buf_format(out, "#ifdef %s\n#undef " INSTRUMENT_HAS "%s\n#endif\n", names.items[i],
                   names.items[i]);
    strvec_free(&names);
}
