#include "query/how/confirm.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/render/active.h"
#include "query/trace/survey.h"

#include <stdlib.h>
#include <string.h>

/* With a number: what a made-up header defines, to show that it was read. */
#define MADE_UP "GMPP_MADE_UP_HEADER_%zu"

struct trial {
    struct strvec words;
    struct map files;      /* from a path to a struct buf with other contents */
    struct strvec headers; /* the names of those that are made up */
};

char *confirm_spelling(const struct change *change)
{
    const char *const name = change->macro.name, *const body = change->macro.body;

    if (change->node != OUTLINE_NONE)
        return body ? mem_format("#define %s %s", name, body) : mem_format("#undef %s", name);
    if (change->has_value)
        return mem_format("-D%s=%s", name, body);
    return mem_format("-%c%s", body ? 'D' : 'U', name);
}

static struct buf *add_file(struct trial *trial, const char *path)
{
    return map_enter(&trial->files, path)->value = mem_alloc(1, sizeof(struct buf));
}

/* Copies a file with all its edits. Each takes up as many lines as what it replaces. */
static void add_edited(struct trial *trial, const struct outline *outline,
                       const struct changes *changes, const struct sheet *sheet)
{
    const struct source *const source = sheet->source;
    struct buf *const text = add_file(trial, sheet->path);
    uint32_t done = 0;

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        for (size_t c = 0; c < changes->count && done < directive->end; c++) {
            const struct change *const change = changes->items[c];
            if (change->node == OUTLINE_NONE || outline->nodes[change->node].directive != directive)
                continue;
            char *const spelling = confirm_spelling(change);
            buf_add(text, source->text.data + done, directive->start - done);
            buf_add_text(text, spelling);
            for (uint32_t line = directive->first_line; line < directive->next_line; line++)
                buf_add_char(text, '\n');
            done = directive->end;
            free(spelling);
        }
    }
    buf_add(text, source->text.data + done, source->text.length - done);
}

static void add_changes(struct trial *trial, const struct outline *outline,
                        const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *const change = changes->items[i];
        if (change->node == OUTLINE_NONE) {
            /* Under -Werror, a second definition would be an error. */
            if (change->macro.body)
                strvec_adopt(&trial->words, mem_format("-U%s", change->macro.name));
            strvec_adopt(&trial->words, confirm_spelling(change));
            continue;
        }
        const struct sheet *const sheet = &outline->sheets[outline->nodes[change->node].sheet];
        if (!map_find(&trial->files, sheet->path))
            add_edited(trial, outline, changes, sheet);
    }
}

/* A compiler stops at a header that it cannot find, such as <windows.h>. So each header that would
 * be newly included is made up, in a folder that is searched after all the others. */
static void add_headers(struct trial *trial, struct guess *guess)
{
    const struct outline *const outline = guess->outline;
    const char *const folder = outline->trace->unit->config->folder;

    for (uint32_t i = 0; i < outline->node_count; i++) {
        const struct node *const node = &outline->nodes[i];
        bool is_quoted;
        if (node->kind != NODE_INCLUDE || (node->was_live && !outline->trace->failure) ||
            !guess_enters(guess, node->parent))
            continue;
        char *const name =
            directive_header(outline->sheets[node->sheet].source, node->directive, &is_quoted);
        char *const path = name ? path_clean(folder, name) : NULL;
        if (path && path_below(folder, path) && !map_find(&trial->files, path)) {
            buf_format(add_file(trial, path), "#define " MADE_UP "\n", trial->headers.count);
            strvec_add(&trial->headers, name);
        }
        free(path);
        free(name);
    }
    if (trial->headers.count > 0) {
        strvec_add(&trial->words, "-idirafter");
        strvec_add(&trial->words, folder);
    }
}

static bool run(const struct how_question *question, const struct trial *trial, struct trace *trace)
{
    struct substitute *const substitutes = mem_alloc(trial->files.count, sizeof *substitutes);

    for (size_t i = 0; i < trial->files.count; i++)
        substitutes[i] =
            (struct substitute){trial->files.entries[i].key, trial->files.entries[i].value};
    const bool has_trace = survey_one(question->unit, question->system_file,
                                      &(struct premise){.words = &trial->words,
                                                        .substitutes = substitutes,
                                                        .substitute_count = trial->files.count,
                                                        .needs = TRACE_BRANCHES | TRACE_MACROS,
                                                        .takes_failed = true},
                                      trace);
    free(substitutes);
    return has_trace;
}

static bool is_live(const struct how_question *question, const struct trace *trace)
{
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        if (text_is(inclusion->name, question->file) &&
            (inclusion->cut == 0 || question->line <= inclusion->cut) &&
            active_is_live(inclusion->taken, source_branch_at(inclusion->source, question->line)))
            return true;
    }
    return false;
}

/* Returns the first line of a compiler's messages that tells of an error, to free. */
static char *first_error(const char *messages)
{
    const char *start = strstr(messages, "error: ");

    while (start && start > messages && start[-1] != '\n')
        start--;
    start = start ? start : messages;
    return mem_strndup(start, strcspn(start, "\n"));
}

/* Returns a held macro that one trace ends with, and another ends with otherwise; or NULL. */
static const char *moved_macro(const struct strvec *held, const struct trace *trace,
                               const struct trace *other)
{
    for (uint32_t i = 0; held->count > 0 && i < trace->macro_count; i++) {
        const struct macro *const macro = &trace->macros[i];
        if (macro->superseded || !macro->body || !strvec_matches(held, macro->name))
            continue;
        const struct macro *const own =
            trace_macro(other, macro->name, strlen(macro->name), other->macro_count);
        if (!own || own->body != macro->body)
            return macro->name;
    }
    return NULL;
}

/* A line that is itself an #error may fail, if it is the first to. */
static char *objection_to(const struct how_question *question, const struct trace *trace,
                          const struct trace *before, const struct node *own_error)
{
    const char *const lost = moved_macro(question->held, before, trace);
    const char *const moved = lost ? lost : moved_macro(question->held, trace, before);
    char *const error = trace->failure ? first_error(trace->failure) : NULL;
    char *const place =
        mem_format("%s:%u:", path_base(question->file), own_error ? own_error->directive->line : 0);
    char *objection = NULL;

    if (error && !(own_error && strstr(error, place)))
        objection = mem_format("the compiler fails: %s", error);
    else if (!is_live(question, trace))
        objection = mem_strdup("the compiler still skips the line");
    else if (moved)
        objection = mem_format("%s changes, which is held", moved);
    free(place);
    free(error);
    return objection;
}

/* Returns the changes, less each flag whose macro a system header then defines anyway. */
static struct changes not_overridden(const struct changes *changes, const struct trace *trace)
{
    struct changes kept = {0};

    for (size_t i = 0; i < changes->count; i++) {
        const struct change *const change = changes->items[i];
        const char *const name = change->macro.name;
        const struct macro *const last = trace_macro(trace, name, strlen(name), trace->macro_count);
        if (change->node != OUTLINE_NONE || !last || last->origin.kind != ORIGIN_SYSTEM_FILE)
            kept.items[kept.count++] = change;
    }
    return kept;
}

/* As confirm, for just those changes. Sets *fewer to the ones that seem to be needed. */
static char *try_once(const struct how_question *question, struct guess *guess,
                      const struct proposal *proposal, struct strvec *missing,
                      struct changes *fewer)
{
    const struct goal *const goal = proposal->goal;
    struct trial trial = {0};
    struct trace trace = {0};

    guess_suppose(guess, &proposal->changes);
    guess_grant(guess, &goal->needs);
    add_changes(&trial, guess->outline, &proposal->changes);
    add_headers(&trial, guess);
    const struct node *const own_error =
        goal->error == OUTLINE_NONE ? NULL : &guess->outline->nodes[goal->error];
    char *const objection = run(question, &trial, &trace)
                                ? objection_to(question, &trace, guess->outline->trace, own_error)
                                : mem_strdup("the compiler cannot be asked");
    *fewer = objection ? proposal->changes : not_overridden(&proposal->changes, &trace);
    for (size_t i = 0; !objection && i < trial.headers.count; i++) {
        char *const name = mem_format(MADE_UP, i);
        if (trace_macro(&trace, name, strlen(name), trace.macro_count))
            strvec_add(missing, trial.headers.items[i]);
        free(name);
    }
    for (size_t i = 0; i < trial.files.count; i++) {
        buf_free(trial.files.entries[i].value);
        free(trial.files.entries[i].value);
    }
    map_free(&trial.files);
    strvec_free(&trial.headers);
    strvec_free(&trial.words);
    trace_free(&trace);
    return objection;
}

/* The search cannot see into a system header that the unit has not read yet. If -DUSE_LIMITS brings
 * in <limits.h>, it may ask for -DINT_MAX=40000 too, and only the compiler shows that needless. */
char *confirm(const struct how_question *question, struct guess *guess, struct proposal *proposal,
              struct strvec *missing)
{
    struct proposal less = *proposal;
    struct changes unused;
    char *const objection = try_once(question, guess, proposal, missing, &less.changes);

    if (less.changes.count < proposal->changes.count) {
        struct strvec missing_again = {0};
        char *const second = try_once(question, guess, &less, &missing_again, &unused);
        strvec_free(&missing_again);
        if (!second)
            *proposal = less;
        free(second);
    }
    return objection;
}
