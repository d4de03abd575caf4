/* After each conditional, the copy has two more lines:
 *
 *     #line 41
 *     #undef __gmpp_passed_7_41
 *
 * The compiler prints the #undef only if the text after directive 7 is live. A directive adds no
 * token, so it is harmless among a macro's arguments, and the #line keeps __LINE__ true. */
#include "query/trace/instrument.h"

#include "base/mem.h"
#include "base/strvec.h"

#include <stdlib.h>
#include <string.h>

/* The most #lines in conditional branches that are told apart, since the last one outside. */
enum { MOST_RENUMBERINGS = 16 };

/* A #line of the source's own: from there on, lines are numbered shift higher. */
struct renumbering {
    uint32_t directive;
    long shift;
};

struct copy {
    const struct source *source;
    const struct marking *marking;
    struct buf *out;
    uint32_t done;     /* the bytes that have been copied */
    size_t next_patch; /* and the patches */
    long shift;        /* set by the last #line that is in no branch */
    struct renumbering maybe[MOST_RENUMBERINGS];
    size_t maybe_count;
};

static long shifted(uint32_t line, long shift)
{
    return line + shift > 0 ? line + shift : 0;
}

/* Makes the next line count as that line of the source. */
static void renumber(struct copy *copy, uint32_t line)
{
    struct buf *const out = copy->out;

    if (out->length > 0 && !lex_newline(out->data + out->length - 1))
        buf_add_char(out, '\n');
    if (copy->maybe_count == 0) {
        buf_format(out, "#line %ld\n", shifted(line, copy->shift));
        return;
    }
    /* Which #line counts depends on the branches taken, so the compiler picks. */
    buf_add_text(out, "#undef " MARK "line\n#if 0\n");
    for (size_t i = 0; i < copy->maybe_count && i < MOST_RENUMBERINGS; i++)
        buf_format(out, "#elif " MARK "last == %u\n#define " MARK "line %ld\n",
                   copy->maybe[i].directive, shifted(line, copy->maybe[i].shift));
    buf_format(out, "#else\n#define " MARK "line %ld\n#endif\n#line " MARK "line\n",
               shifted(line, copy->shift));
}

static void add_mark(struct copy *copy, uint32_t index)
{
    const uint32_t line = copy->source->directives[index].next_line - 1;

    renumber(copy, line);
    buf_format(copy->out, "#undef " MARK_PASSED "%u_%u\n", index, line);
}

/* Neither compiler prints these pragmas, nor the definition that pop_macro brings back. */
static void add_push_or_pop(struct copy *copy, const struct directive *directive)
{
    struct lexer lexer = source_operands(copy->source, directive);
    struct token token = lex_code(&lexer);

    while (token.kind != TOKEN_LITERAL && token.kind != TOKEN_END)
        token = lex_code(&lexer);
    if (token.length < 3)
        return;
    lexer = lex_start(token.text + 1, token.length - 2, copy->source->dialect);
    if ((token = lex_next(&lexer)).kind != TOKEN_NAME)
        return;
    renumber(copy, directive->next_line - 1);
    buf_format(copy->out, "#undef %s%.*s\n",
               directive->kind == DIRECTIVE_PUSH_MACRO ? MARK_PUSH : MARK_POP, (int)token.length,
               token.text);
}

static void copy_bytes(struct copy *copy, uint32_t end)
{
    buf_add(copy->out, copy->source->text.data + copy->done, end - copy->done);
    copy->done = end;
}

/* Copies up to the end of a line, with the hook before each use of _Pragma. */
static void copy_lines(struct copy *copy, uint32_t end)
{
    if (copy->marking->hooks_pragma) {
        struct lexer lexer = source_lexer(copy->source, copy->done, end, 1);
        for (struct token before = {0}, token; (token = lex_code(&lexer)).kind != TOKEN_END;
             before = token) {
            struct lexer ahead = lexer;
            if (!lex_is(&token, "_Pragma") || (before.text && lex_is(&before, "define")) ||
                *lex_code(&ahead).text != '(')
                continue;
            copy_bytes(copy, (uint32_t)(token.text - copy->source->text.data));
            buf_add_text(copy->out, MARK_HOOK);
        }
    }
    copy_bytes(copy, end);
}

/* Copies up to the start of a line, with the patches that come before that line. */
static void copy_up_to(struct copy *copy, uint32_t end)
{
    for (; copy->next_patch < copy->marking->patch_count; copy->next_patch++) {
        const struct patch *const patch = &copy->marking->patches[copy->next_patch];
        if (patch->place.offset > end)
            break;
        copy_lines(copy, patch->place.offset > copy->done ? patch->place.offset : copy->done);
        renumber(copy, patch->line);
        buf_add_text(copy->out, patch->text);
        renumber(copy, patch->place.line);
    }
    copy_lines(copy, end);
}

/* A macro may give the number, which then has to be learnt from the compiler. The flags of a marker
 * such as `# 3 "x.h" 1` are left out: they would pass for an #include. */
static void add_renumbering(struct copy *copy, uint32_t index)
{
    const struct directive *const directive = &copy->source->directives[index];
    struct lexer lexer = source_operands(copy->source, directive);
    const struct token number = lex_code(&lexer), name = lex_code(&lexer);
    long line = strtol(number.text, NULL, 10);

    if (number.kind == TOKEN_NUMBER && name.kind != TOKEN_NAME) {
        buf_format(copy->out, "#line %.*s %.*s\n", (int)number.length, number.text,
                   name.kind == TOKEN_LITERAL ? (int)name.length : 0, name.text);
        copy->done = directive->end;
    } else {
        copy_bytes(copy, directive->end);
        buf_format(copy->out, "%s#undef " MARK_NUMBERED "%u\n",
                   lex_newline(copy->out->data + copy->out->length - 1) ? "" : "\n", index);
        line = copy->marking->numbers ? copy->marking->numbers[index] : 0;
    }
    const long shift = line - directive->next_line;
    if (directive->parent == SOURCE_NONE) {
        copy->shift = shift;
        copy->maybe_count = 0;
        return;
    }
    buf_format(copy->out, "#undef " MARK "last\n#define " MARK "last %u\n", index);
    copy->maybe[copy->maybe_count++ % MOST_RENUMBERINGS] = (struct renumbering){index, shift};
}

/* The marks in a skipped branch shift the line of the #elif after it, and nothing can run between
 * the two, so __LINE__ is written out there. */
static void add_elif(struct copy *copy, const struct directive *directive)
{
    struct lexer lexer = source_operands(copy->source, directive);
    struct token before = {.text = ""};

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (lex_is(&token, "__LINE__") && !lex_is(&before, "defined")) {
            copy_bytes(copy, (uint32_t)(token.text - copy->source->text.data));
            buf_format(copy->out, "%ld", shifted(token.line, copy->shift));
            copy->done += token.length;
        }
        if (!lex_is(&token, "("))
            before = token;
    }
    copy_bytes(copy, directive->end);
}

void instrument_source(const struct source *source, const struct marking *marking, struct buf *out)
{
    struct copy copy = {.source = source, .marking = marking, .out = out};

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        const enum directive_kind kind = directive->kind;

        copy_up_to(&copy, directive->start);
        if (kind == DIRECTIVE_LINE)
            add_renumbering(&copy, i);
        else if (kind == DIRECTIVE_ELIF)
            add_elif(&copy, directive);
        else
            copy_lines(&copy, directive->end);
        if (kind == DIRECTIVE_PUSH_MACRO || kind == DIRECTIVE_POP_MACRO)
            add_push_or_pop(&copy, directive);
        /* A mark after a guard's #endif would make the compiler read the file at each #include. */
        else if (kind == DIRECTIVE_LINE ||
                 (kind <= DIRECTIVE_ENDIF && i + source->guarded < source->directive_count))
            add_mark(&copy, i);
    }
    copy_up_to(&copy, (uint32_t)source->text.length);
}

/* Each comment in the first line is kept, as part of a literal, only by some dialects. */
void instrument_probe(struct buf *out)
{
    struct strvec names = {0};

    buf_add_text(out, "#define " MARK_DIALECT " R\"(\"/*raw*/\")\" 1'0/*plain*/+1'0 \"?\?-\"\n"
                      "#ifdef __ASSEMBLER__\n#undef " MARK_DIALECT "_assembler\n#endif\n"
                      "#ifdef __is_identifier\n#undef " MARK_DIALECT "_clang\n#endif\n"
                      "#undef " MARK_DIALECT "_end\n");
    strvec_split(&names,
                 "__FILE__ __LINE__ __DATE__ __TIME__ __TIMESTAMP__ __COUNTER__ __BASE_FILE__ "
                 "__FILE_NAME__ __INCLUDE_LEVEL__ __STDC__ _Pragma __has_include "
                 "__has_include_next __has_attribute __has_c_attribute __has_cpp_attribute "
                 "__has_declspec_attribute __has_builtin __has_feature __has_extension "
                 "__has_warning __has_embed __is_identifier",
                 " ");
    for (size_t i = 0; i < names.count; i++)
        buf_format(out, "#ifdef %s\n#undef " MARK_HAS "%s\n#endif\n", names.items[i],
                   names.items[i]);
    strvec_free(&names);
}

bool instrument_dialect(const struct buf *output, struct dialect *dialect)
{
    const char *const start = strstr(output->data, "\n#define " MARK_DIALECT " ");
    const char *const end = start ? strstr(start, MARK_DIALECT "_end") : NULL;

    if (!end)
        return false;
    char *const said = mem_strndup(start, (size_t)(end - start));
    *dialect = (struct dialect){.raw_strings = strstr(said, "/*raw*/") != NULL,
                                .digit_separators = !strstr(said, "/*plain*/"),
                                .trigraphs = strstr(said, "\"~\"") != NULL,
                                .assembler = strstr(said, MARK_DIALECT "_assembler") != NULL,
                                .clang = strstr(said, MARK_DIALECT "_clang") != NULL};
    free(said);
    return true;
}

void instrument_add_hook(struct strvec *argv)
{
    strvec_add(argv, "-D" MARK_HOOK "_Pragma(x)=_Pragma(x) " MARK "say(" MARK_SAID " x)");
    strvec_add(argv, "-D" MARK "say(x)=_Pragma(#x)");
}
