#include "query/where/usage.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/expand.h"
#include "lang/syntax/declared.h"
#include "lang/syntax/directive.h"
#include "query/render/active.h"
#include "query/render/live.h"
#include "query/texts.h"
#include "query/trace/survey.h"

#include <stdlib.h>
#include <string.h>

/* Where a file spells a name out. */
struct spelling {
    size_t usage;
    const struct directive *directive;
    uint32_t branch;
};

struct spellings {
    struct spelling *items;
    size_t count;
};

struct finder {
    const struct strvec *globs;
    struct usages usages;
    struct map places;  /* each usage's place and name, in order */
    struct map sources; /* from a name and a source's address to a struct spellings */
};

static bool is_wanted(const struct finder *finder, const char *name)
{
    for (size_t i = 0; i < finder->globs->count; i++)
        if (declared_fits(name, finder->globs->items[i]))
            return true;
    return false;
}

static bool may_hold(const struct finder *finder, const struct buf *text)
{
    for (size_t i = 0; i < finder->globs->count; i++)
        if (texts_may_hold(text->data, text->length, finder->globs->items[i]))
            return true;
    return false;
}

static size_t enter(struct finder *finder, const struct source *source, struct usage usage,
                    const char *name, const struct token *token, bool is_through)
{
    const size_t index =
        map_number(&finder->places, mem_format("%s:%u %s", usage.file, token->line, name));

    if (index == finder->usages.count) {
        usage.name = mem_strdup(name);
        usage.line = token->line;
        usage.text = source_token_line(source, token);
        usage.through = is_through ? lex_spelling(token) : NULL;
        *MEM_APPEND(finder->usages.items, finder->usages.count) = usage;
    }
    return index;
}

static struct spellings find_spellings(struct finder *finder, const struct source *source,
                                       const char *file)
{
    struct spellings found = {0};

    if (!may_hold(finder, &source->text))
        return found;
    for (struct mention at = {.source = source}; mention_next(&at);)
        if (at.role != MENTION_DEFINED && is_wanted(finder, at.name.data))
            *MEM_APPEND(found.items, found.count) = (struct spelling){
                enter(finder, source, (struct usage){.file = file, .role = at.role}, at.name.data,
                      &at.token, false),
                at.directive, at.branch};
    return found;
}

static void add_spelt(struct finder *finder, const struct inclusion *inclusion, uint32_t unit)
{
    struct map_entry *const entry = map_adopt(
        &finder->sources, mem_format("%p %s", (const void *)inclusion->source, inclusion->name));
    const bool is_new = !entry->value;
    struct spellings *const spellings = map_value(entry, sizeof *spellings);

    if (is_new)
        *spellings = find_spellings(finder, inclusion->source, inclusion->name);
    for (size_t i = 0; i < spellings->count; i++) {
        const struct spelling *const spelling = &spellings->items[i];
        if (spelling->directive && spelling->directive->kind <= DIRECTIVE_ELIF
                ? active_is_tested(inclusion->source, inclusion->taken, spelling->directive)
                : active_is_live(inclusion->taken, spelling->branch))
            runs_add(&finder->usages.items[spelling->usage].units, unit);
    }
}

/* Adds the names that the macros in some tokens lead to, and returns how many tokens were read. */
static size_t add_reached(struct finder *finder, const struct macro_scope *scope,
                          const struct inclusion *inclusion, struct tokens tokens, uint32_t unit)
{
    struct macro_expansion expansion = macro_expand(scope, tokens.items, tokens.count);
    const size_t used = expansion.used;

    for (size_t i = 0; i < expansion.name_count; i++) {
        const struct macro_name *const name = &expansion.names[i];
        if (name->made_by == MACRO_NONE || !is_wanted(finder, name->name))
            continue;
        const struct macro_token *call = expansion.steps[name->made_by].call.items;
        while (call->step != MACRO_NONE)
            call = expansion.steps[call->step].call.items;
        const size_t usage =
            enter(finder, inclusion->source,
                  (struct usage){.file = inclusion->name,
                                 .role = scope->is_condition ? MENTION_TEST : MENTION_CODE,
                                 .is_pasted = name->pasted},
                  name->name, &call->token, true);
        runs_add(&finder->usages.items[usage].units, unit);
    }
    macro_free(&expansion);
    return used;
}

static void add_expanded(struct finder *finder, const struct trace *trace,
                         const struct inclusion *inclusion, uint32_t unit)
{
    const struct source *const source = inclusion->source;
    const struct macro_scope scope = {trace, .inclusion = inclusion, .one_line = true};
    const struct tokens written = live_written(inclusion);

    for (size_t at = 0; at < written.count;) {
        const size_t used =
            add_reached(finder, &scope, inclusion,
                        (struct tokens){written.items + at, written.count - at}, unit);
        at += used > 0 ? used : 1;
    }
    free(written.items);
    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        struct tokens condition;
        const bool is_test = directive->kind <= DIRECTIVE_ELIF;
        if (is_test ? !active_is_tested(source, inclusion->taken, directive)
                    : directive->kind != DIRECTIVE_INCLUDE ||
                          directive_subject(source, directive).kind != TOKEN_NAME ||
                          !active_is_live(inclusion->taken, directive->parent))
            continue;
        condition.items = directive_condition(source, directive, &condition.count);
        add_reached(finder,
                    &(struct macro_scope){trace, trace_moment(inclusion, directive->line),
                                          .is_condition = is_test},
                    inclusion, condition, unit);
        free(condition.items);
    }
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        add_spelt(context, &trace->inclusions[i], (uint32_t)unit);
        if (!trace_is_repeat(trace, &trace->inclusions[i]))
            add_expanded(context, trace, &trace->inclusions[i], (uint32_t)unit);
    }
}

static int by_place(const void *a, const void *b)
{
    const struct usage *const left = a, *const right = b;
    const int order = strcmp(left->file, right->file);

    if (order != 0 || left->line == right->line)
        return order != 0 ? order : strcmp(left->name, right->name);
    return left->line < right->line ? -1 : 1;
}

struct usages usage_find(const struct selection *selection, const struct strvec *globs,
                         bool wants_unread)
{
    struct finder finder = {.globs = globs};
    const struct texts texts = wants_unread ? texts_list(selection) : (struct texts){0};
    struct buf bytes = {0};

    finder.usages.is_complete =
        survey_ask(&(struct survey){selection->units, selection->unit_count, NULL, visit, &finder},
                   &(struct premise){.needs = TRACE_BRANCHES | TRACE_MACROS});
    for (size_t i = 0; i < texts.count; i++) {
        const struct text *const text = &texts.items[i];
        if (!text->is_code || !texts_read(text, &bytes) || !may_hold(&finder, &bytes))
            continue;
        struct source *const source = texts_scan(text, &bytes);
        free(find_spellings(&finder, source, text->name).items);
        source_free(source);
    }
    if (finder.usages.count > 1)
        qsort(finder.usages.items, finder.usages.count, sizeof *finder.usages.items, by_place);
    for (size_t i = 0; i < finder.sources.count; i++)
        free(((struct spellings *)finder.sources.entries[i].value)->items);
    map_free_all(&finder.sources);
    map_free(&finder.places);
    buf_free(&bytes);
    free(texts.items);
    return finder.usages;
}
