#include "trace/parse.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "trace/instrument.h"
#include "trace/output.h"

#include <stdlib.h>
#include <string.h>

static const struct origin built_in = {.kind = ORIGIN_BUILT_IN, .name = "built in"};
static const struct origin command_line = {.kind = ORIGIN_COMMAND_LINE, .name = "command line"};

/* A file that the compiler has open. */
struct frame {
    struct origin file;
    const struct origin *instead; /* set while the markers name no file */
    uint32_t inclusion;           /* SOURCE_NONE unless it is instrumented */
    uint32_t shift;               /* from the markers' line numbers to the file's, modulo 2^32 */
};

/* A macro as #pragma push_macro found it. */
struct pushed {
    char *name;
    uint32_t moment;
};

struct parser {
    struct trace *trace;
    const struct record *record;
    const struct mirror *mirror;
    const char *probe;
    struct frame *frames;
    size_t depth;
    struct pushed *pushed;
    size_t pushed_count;
    char *objection;
};

static struct frame *top(const struct parser *parser)
{
    return &parser->frames[parser->depth - 1];
}

static struct inclusion *current(const struct parser *parser)
{
    const struct frame *const frame = top(parser);

    if (frame->inclusion == SOURCE_NONE || frame->instead)
        return NULL;
    return &parser->trace->inclusions[frame->inclusion];
}

static struct origin origin_at(const struct parser *parser, uint32_t number)
{
    const struct frame *const frame = top(parser);
    struct origin origin = frame->instead ? *frame->instead : frame->file;

    origin.line = origin.kind <= ORIGIN_SYSTEM_FILE ? number + frame->shift : 0;
    return origin;
}

static void add_stop(const struct parser *parser, uint32_t line)
{
    struct inclusion *const inclusion = current(parser);

    if (inclusion)
        *MEM_APPEND(inclusion->stops, inclusion->stop_count) =
            (struct stop){line, parser->trace->macro_count};
}

static void push_frame(struct parser *parser, const struct mirrored *entered, uint32_t number)
{
    struct trace *const trace = parser->trace;
    const struct config *const config = trace->unit->config;
    struct frame frame = {.file = built_in, .inclusion = SOURCE_NONE};

    if (entered)
        frame.file = (struct origin){
            .kind = record_is_own(config, entered->file) ? ORIGIN_FILE : ORIGIN_SYSTEM_FILE,
            .file = entered->file,
            .name = config_short_path(config, entered->file->path)};
    if (entered && entered->source) {
        const bool nested = parser->depth > 0;
        const struct inclusion inclusion = {
            .file = entered->file,
            .name = frame.file.name,
            .source = entered->source,
            .parent = nested && current(parser) ? top(parser)->inclusion : SOURCE_NONE,
            .from = nested ? origin_at(parser, number) : command_line,
            .taken = mem_alloc(entered->source->directive_count + 1, sizeof(bool))};
        frame.inclusion = (uint32_t)trace->inclusion_count;
        *MEM_APPEND(trace->inclusions, trace->inclusion_count) = inclusion;
    }
    *MEM_APPEND(parser->frames, parser->depth) = frame;
    add_stop(parser, 0);
}

/* A compiler, or a wrapper, may have folders of its own that no option names. Their headers are
 * read where they are, and are not traced. */
static bool is_compilers(const struct record *record, const struct file *file)
{
    return !file->kept && (file->system || !path_below(record->unit->config->tree, file->path));
}

static void enter(struct parser *parser, const char *spelt, uint32_t number)
{
    const struct record *const record = parser->record;
    const char *const rooted = text_after(spelt, parser->mirror->root);
    char *const name = path_join(record->unit->directory, rooted ? rooted : spelt);
    const struct mirrored *const found =
        output_names_file(spelt) ? mirror_find(parser->mirror, name) : NULL;
    struct mirrored entered = {0};

    if (found)
        entered =
            (struct mirrored){map_get(&record->names, found->file->path), found->source, false};
    const bool is_file = output_names_file(spelt) && !text_is(spelt, parser->probe);
    const bool escaped = entered.source && spelt[0] == '/' && !rooted;
    if (is_file && !entered.file && record->marked && !parser->objection)
        parser->objection =
            mem_format("its record is stale: it now reads %s; run gmpp again", name);
    if (escaped && entered.file && !is_compilers(record, entered.file) && !parser->objection)
        parser->objection = mem_format("gmpp cannot follow the way that it names %s", name);
    entered.source = escaped ? NULL : entered.source;
    push_frame(parser, entered.file ? &entered : NULL, number);
    if (is_file && !entered.file) {
        static struct map unrecorded; /* by a name that a .i made with -P could not show */
        top(parser)->file =
            (struct origin){.kind = ORIGIN_SYSTEM_FILE, .name = map_enter(&unrecorded, name)->key};
    }
    free(name);
}

/* The line on which an #include ends is the one before the compiler comes back. */
static void leave(struct parser *parser, uint32_t number)
{
    const uint32_t left = top(parser)->inclusion;

    parser->depth--;
    if (left != SOURCE_NONE && parser->trace->inclusions[left].from.file)
        parser->trace->inclusions[left].from.line = number - 1 + top(parser)->shift;
}

static void parse_marker(struct parser *parser, const struct output *output,
                         const struct output_line *line)
{
    const char *const name = output->name.data;
    const bool leaves = line->leaves && parser->depth > 1;

    if (line->enters)
        enter(parser, name, line->number);
    else if (leaves)
        leave(parser, output->number);
    const bool was_outside = top(parser)->instead != NULL;
    top(parser)->instead = text_is(name, "<built-in>") ? &built_in
                           : text_is(name, "<command-line>") || text_is(name, "<command line>")
                               ? &command_line
                               : NULL;
    if (leaves || was_outside)
        add_stop(parser, leaves ? output->number + top(parser)->shift : 0);
}

/* Neither compiler prints the definition that #pragma pop_macro brings back. */
static void push_or_pop(struct parser *parser, const struct source *source,
                        const struct directive *directive)
{
    struct trace *const trace = parser->trace;
    struct lexer lexer = source_operands(source, directive);
    struct token token = lex_code(&lexer);

    while (token.kind != TOKEN_LITERAL && token.kind != TOKEN_END)
        token = lex_code(&lexer);
    if (token.length < 2)
        return;
    char *const name = mem_strndup(token.text + 1, token.length - 2);
    if (directive->kind == DIRECTIVE_PUSH_MACRO) {
        *MEM_APPEND(parser->pushed, parser->pushed_count) =
            (struct pushed){name, trace->macro_count};
        return;
    }
    for (size_t i = parser->pushed_count; i-- > 0;) {
        struct pushed *const pushed = &parser->pushed[i];
        if (!text_is(pushed->name, name))
            continue;
        const struct macro *const old = trace_macro(trace, name, strlen(name), pushed->moment);
        const struct macro *const now = trace_macro(trace, name, strlen(name), trace->macro_count);
        const struct origin here = origin_at(parser, directive->line - top(parser)->shift);
        if (now)
            trace_add_macro(
                trace,
                old ? *old : (struct macro){.name = now->name, .parameters = "", .origin = here});
        pushed->name[0] = '\0';
        break;
    }
    add_stop(parser, directive->next_line);
    free(name);
}

static void pass_directive(struct parser *parser, unsigned long index, uint32_t number)
{
    struct inclusion *const inclusion = current(parser);

    if (!inclusion || index >= inclusion->source->directive_count)
        return;
    const struct directive *const directives = inclusion->source->directives;
    const struct directive *const directive = &directives[index];
    top(parser)->shift = directive->next_line - 1 - number;
    inclusion->taken[index] = directive->kind <= DIRECTIVE_ENDIF;
    if (directive->kind == DIRECTIVE_ENDIF)
        for (uint32_t i = directive->group; i != index; i = directives[i].next)
            inclusion->taken[index] &= !inclusion->taken[i];
    if (directive->kind == DIRECTIVE_PUSH_MACRO || directive->kind == DIRECTIVE_POP_MACRO)
        push_or_pop(parser, inclusion->source, directive);
}

/* Under a profile, the compiler's own macros come as options too, though not as the user's. */
static bool is_users_option(const struct unit *unit, const char *name)
{
    char *const *const words = unit->arguments.items;

    for (size_t i = 1; i < unit->arguments.count; i++) {
        for (const char *at = words[i]; (at = strstr(at, name)); at++) {
            const char *const option = at == words[i] ? words[i - 1] : at - 2;
            if ((at == words[i] || at - words[i] >= 2) && strchr("=(,", at[strlen(name)]) &&
                (text_after(option, "-D") || text_after(option, "-U")))
                return true;
        }
    }
    return false;
}

/* Splits "#define NAME(a) body" in place, moving the first parts left to make room. */
static struct macro split_macro(const struct output_line *line)
{
    char *const name = strchr(line->text, ' ') + 1;
    const size_t name_length = strcspn(name, " (");
    char *rest = name + name_length;
    const size_t list_length = *rest == '(' ? strcspn(rest, ")") + (strchr(rest, ')') != NULL) : 0;
    char *const list = line->text + name_length + 1;

    memmove(line->text, name, name_length);
    memmove(list, rest, list_length);
    list[-1] = list[list_length] = '\0';
    rest += list_length;
    for (char *end = line->text + line->length; end > rest && end[-1] == ' ';)
        *--end = '\0';
    return (struct macro){.name = line->text,
                          .parameters = list,
                          .body = line->kind == OUTPUT_DEFINE ? rest + (*rest == ' ') : NULL};
}

static void parse_macro(struct parser *parser, const struct output_line *line)
{
    struct trace *const trace = parser->trace;
    const char *rest;

    line->text[line->length] = '\0';
    struct macro macro = split_macro(line);
    if (!text_after(macro.name, INSTRUMENT_PREFIX)) {
        macro.origin = origin_at(parser, line->number);
        if (macro.origin.kind == ORIGIN_COMMAND_LINE && trace->unit->profile &&
            !is_users_option(trace->unit, macro.name))
            macro.origin = built_in;
        trace_add_macro(trace, macro);
        add_stop(parser, macro.origin.line + 1);
    } else if ((rest = text_after(macro.name, INSTRUMENT_PASSED))) {
        pass_directive(parser, strtoul(rest, NULL, 10), line->number);
    } else if ((rest = text_after(macro.name, INSTRUMENT_HAS)) &&
               !trace_macro(trace, rest, strlen(rest), trace->macro_count)) {
        trace_add_macro(trace, (struct macro){rest, "", "(computed)", built_in, .computed = true});
    }
}

/* Takes the mirror's root out of __FILE__ and the like. */
static void remove_root(struct output_line *line, const char *root)
{
    if (!memchr(line->text, '/', line->length))
        return;
    const size_t length = strlen(root);
    for (char *at = line->text;
         (at = memmem(at, (size_t)(line->text + line->length - at), root, length));) {
        line->length -= length;
        memmove(at, at + length, (size_t)(line->text + line->length - at));
        line->text[line->length] = '\0';
    }
}

static void complete_outcomes(const struct trace *trace)
{
    bool counts = false;

    for (size_t i = 0; i < trace->inclusion_count; i++)
        counts |= trace->inclusions[i].source->uses_counter;
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct source *const source = trace->inclusions[i].source;
        bool *const taken = trace->inclusions[i].taken;
        if (source->guarded) /* its #endif has no mark */
            taken[source->directive_count - 1] = !taken[0];
        taken[source->directive_count] = counts;
    }
}

char *parse_trace(struct trace *trace, const struct record *record, const struct mirror *mirror,
                  const char *probe)
{
    struct parser parser = {.trace = trace, .record = record, .mirror = mirror, .probe = probe};
    struct output output = output_start(&trace->output, record->dialect);

    trace->unit = record->unit;
    trace->dialect = record->dialect;
    const struct file *const source = &trace->unit->config->files[trace->unit->reads[0]];
    push_frame(&parser,
               &(struct mirrored){source, mirror_find(mirror, source->path)->source, false}, 0);
    for (struct output_line line; output_next(&output, &line);) {
        struct inclusion *const inclusion = current(&parser);
        if (line.kind == OUTPUT_MARKER) {
            parse_marker(&parser, &output, &line);
            continue;
        }
        remove_root(&line, mirror->root);
        if (line.kind != OUTPUT_TEXT)
            parse_macro(&parser, &line);
        else if (inclusion)
            *MEM_APPEND(inclusion->pieces, inclusion->piece_count) =
                (struct piece){line.text, (uint32_t)line.length, line.number + top(&parser)->shift};
    }
    complete_outcomes(trace);
    for (size_t i = 0; i < parser.pushed_count; i++)
        free(parser.pushed[i].name);
    free(parser.pushed);
    free(parser.frames);
    if (!parser.objection && output.fingerprint != record->fingerprint)
        return mem_strdup(
            "its record is stale: its compiler now prints other text; run gmpp again");
    return parser.objection;
}
