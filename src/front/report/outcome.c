/* Much of an outcome is what a click on a macro shows. An *opening* is a call's text one level
 * down, with the openings of the calls in that text, and the call's value if it has one:
 *
 *     MAX(A, 2)    ((A) > (2) ? (A) : (2))    7
 *     A            (B + 1)                    7
 *     B            6
 *
 * The page only looks these up; it expands nothing itself.
 *
 * Each opening is expanded again, and is kept only if that gives what the compiler gave for the
 * call. Otherwise, and past the limits, the call opens straight to the compiler's result. */
#include "front/report/outcome.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/partial.h"
#include "lang/macro/substitute.h"
#include "lang/value/condition.h"
#include "lang/value/target.h"
#include "query/render/active.h"
#include "query/render/live.h"
#include "query/render/passage.h"
#include "query/why/why.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LEVELS = 100, MOST_SPENT = MACRO_MOST_TOKENS / 16, MOST_KNOWN = 20000 };

struct writer {
    struct pool *pool;
    struct encoding encoding;
    struct why why;
    struct value_target target;
    struct map openings; /* from a moment, a call and its result to an opening's number */
};

/* The opening of one passage. */
struct descent {
    struct writer *writer;
    struct macro_scope scope;
    const struct macro_expansion *checked;
    size_t spent; /* in tokens */
    unsigned level;
};

/* A call in some text that has been expanded. */
struct found {
    const struct token *tokens;
    size_t count;
    const struct macro_step *step;
    bool leads_on; /* more steps follow from that one */
    struct macro_tokens result;
    char *text, *result_text;
};

/* Turns places in a text into offsets, from left to right. */
struct ruler {
    const char *at;
    size_t offset;
    struct encoding encoding;
    json_t *offsets;
};

static void add_offset(struct ruler *ruler, const char *at)
{
    ruler->offset += encode_width(ruler->at, at, ruler->encoding);
    ruler->at = at;
    json_array_append_new(ruler->offsets, encode_number(ruler->offset));
}

/* Gives a computed macro, such as __LINE__, the value that the compiler gave it. */
static char *recall(struct macro_tokens call, void *context)
{
    const struct macro_expansion *const checked = ((const struct descent *)context)->checked;

    for (uint32_t i = 0; i < checked->step_count; i++)
        if (checked->steps[i].kind == STEP_COMPUTED && macro_same(checked->steps[i].call, call))
            return macro_text(checked->steps[i].replacement);
    return NULL;
}

static void add_calls(struct descent *descent, const struct token *tokens,
                      const struct macro_expansion *expansion, struct ruler *ruler, json_t *links);

/* Returns the macro's body with the arguments as they were written, to free. */
static char *fill_as_written(const struct descent *descent, const struct macro_step *step)
{
    const struct dialect dialect = descent->scope.trace->dialect;
    struct definition *const definition = definition_parse(step->macro, dialect);
    struct macro_tokens *const instead = mem_alloc(definition->length, sizeof *instead);
    struct macro_expansion scratch = {0};
    struct macro_space trailing;

    for (size_t i = 0; i < definition->length; i++)
        if (definition->body[i].role == BODY_PARAMETER)
            instead[i] = step->arguments[definition->body[i].index].written;
    const struct macro_tokens body =
        substitute(&(struct substitution){definition, step->arguments, dialect, *step->call.items,
                                          &scratch, MACRO_NONE, instead},
                   &trailing);
    char *const text = macro_text(body);
    free(body.items);
    free(instead);
    macro_free(&scratch);
    definition_free(definition);
    return text;
}

/* Where that would mean something else, as for XSTR(SIZE), this finds a form that does not. It
 * costs several times as much. */
static char *fill_with_care(struct descent *descent, const struct found *call)
{
    static const struct macro_policy one_level = {.has_depth = true, .depth = 1};
    struct macro_expansion whole = macro_expand(&descent->scope, call->tokens, call->count);
    struct macro_expansion opened =
        macro_partial(&descent->scope, &one_level, call->tokens, &whole);
    const bool opens =
        !opened.refusal && opened.result.count > 0 && opened.result.items->step != MACRO_NONE;
    char *const text = opens ? macro_text(opened.result) : mem_strdup(call->text);

    descent->spent += whole.cost + opened.cost;
    macro_free(&opened);
    macro_free(&whole);
    return text;
}

static struct ruler ruler_for(const struct descent *descent, const char *text)
{
    return (struct ruler){text, 0, encode_detect(text, strlen(text), descent->writer->encoding),
                          json_array()};
}

static json_t *add_opening(struct descent *descent, const struct found *call, const char *text,
                           json_t *links, struct ruler ruler)
{
    struct value value = condition_value(&descent->writer->target, call->result, false);
    json_t *const item =
        json_pack("[oooo]", links, encode_lines(text, strlen(text), ruler.encoding), ruler.offsets,
                  encode_text_in(value.text && !text_is(value.text, text) ? value.text : NULL,
                                 ruler.encoding));

    value_free(&value);
    return pool_add(descent->writer->pool, item);
}

/* Takes over a body, and adds it as a call's opening; NULL if it does not give the call's result.
 */
static json_t *try_body(struct descent *descent, const struct found *call, char *body)
{
    struct dialect dialect = descent->scope.trace->dialect;
    json_t *number = NULL;

    dialect.trigraphs = false;
    const struct tokens tokens = snippet_tokens(body, dialect, 0);
    struct macro_expansion again = macro_expand(&descent->scope, tokens.items, tokens.count);
    descent->spent += again.cost;
    if (!again.refusal && macro_same(again.result, call->result) && !text_is(body, call->text) &&
        !text_is(body, call->result_text)) {
        struct ruler ruler = ruler_for(descent, body);
        json_t *const links = json_array();
        descent->level++;
        add_calls(descent, tokens.items, &again, &ruler, links);
        descent->level--;
        number = add_opening(descent, call, body, links, ruler);
    }
    macro_free(&again);
    free(tokens.items);
    free(body);
    return number;
}

static json_t *open_call(struct descent *descent, const struct found *call)
{
    const bool has_levels = call->leads_on && call->step->kind == STEP_MACRO &&
                            descent->level < MOST_LEVELS && descent->spent < MOST_SPENT;
    json_t *number =
        has_levels ? try_body(descent, call, fill_as_written(descent, call->step)) : NULL;

    if (has_levels && !number)
        number = try_body(descent, call, fill_with_care(descent, call));
    return number ? number
                  : add_opening(descent, call, call->result_text, json_array(),
                                ruler_for(descent, call->result_text));
}

/* Returns the number of a call's opening, which stays the writer's. */
static json_t *opening_of(struct descent *descent, struct found call)
{
    struct map *const known = &descent->writer->openings;

    call.text = snippet_text(call.tokens, call.count);
    call.result_text = macro_text(call.result);
    char *const key = mem_format("%u %s\n%s", descent->scope.moment, call.text, call.result_text);
    json_t *number = map_get(known, key);
    if (!number) {
        number = open_call(descent, &call);
        struct map_entry *const entry = map_enter(known, key);
        json_decref(entry->value);
        entry->value = number;
    }
    free(key);
    free(call.result_text);
    free(call.text);
    return number;
}

static void add_calls(struct descent *descent, const struct token *tokens,
                      const struct macro_expansion *expansion, struct ruler *ruler, json_t *links)
{
    for (size_t i = 0; i < expansion->call_count; i++) {
        const struct macro_call *const call = &expansion->calls[i];
        const uint32_t next = i + 1 < expansion->call_count ? call[1].step : expansion->step_count;
        const struct found found = {
            &tokens[call->first], call->end - call->first, &expansion->steps[call->step],
            next > call->step + 1,
            .result = macro_slice(expansion->result, call->result_first, call->result_end)};
        if (descent->level == 0)
            descent->scope.moment =
                trace_moment(descent->writer->why.passages.scope.inclusion, found.tokens->line);
        add_offset(ruler, found.tokens->text);
        add_offset(ruler, tokens[call->end - 1].text + tokens[call->end - 1].length);
        json_array_append(links, opening_of(descent, found));
    }
}

static const char *line_start(const struct source *source, const char *at)
{
    const char *const top = text_skip_bom(source->text.data);

    return at < top ? top : text_line_start(top, at);
}

static void forget_openings(struct writer *writer)
{
    for (size_t i = 0; i < writer->openings.count; i++)
        json_decref(writer->openings.entries[i].value);
    map_free(&writer->openings);
}

/* Appends to links the opening of each call on some lines. Returns the calls' starts and ends, as
 * offsets from the start of the first line. A call that the compiler does not bear out has none. */
static json_t *add_openings(struct writer *writer, uint32_t first_line, uint32_t last_line,
                            json_t *links)
{
    const struct passages *const passages = &writer->why.passages;
    const struct token *const tokens = passages->written.items;
    size_t at = live_find_line(&passages->written, first_line);
    struct ruler ruler = {line_start(passages->scope.inclusion->source, tokens[at].text), 0,
                          writer->encoding, json_array()};

    if (writer->openings.count > MOST_KNOWN)
        forget_openings(writer);
    while (tokens[at].line <= last_line) {
        struct passage passage = passage_at(passages, at);
        struct descent descent = {writer, .checked = &passage.expansion};
        descent.scope = (struct macro_scope){passages->scope.trace, .compute = recall,
                                             .compute_context = &descent};
        if (!passage.expansion.refusal && passage.last_line <= last_line)
            add_calls(&descent, tokens + at, &passage.expansion, &ruler, links);
        macro_free(&passage.expansion);
        at = passage.end;
    }
    return ruler.offsets;
}

/* A use's depth and whether it was pasted vary from line to line, so they are the list's. */
static json_t *add_uses(const struct writer *writer, const struct uses *uses)
{
    json_t *const links = json_array(), *const stands = json_array();

    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        json_t *const macro =
            json_pack("[[]ooooo]", json_text(use->name), json_text(use->parameters),
                      encode_text_in(use->body, writer->encoding), encode_place(&use->origin),
                      encode_text_in(use->value, writer->encoding));
        json_array_append_new(links, pool_add(writer->pool, macro));
        json_array_append_new(stands, encode_number(2 * (size_t)use->depth + use->pasted));
    }
    return pool_add(writer->pool, json_pack("[oo]", links, stands));
}

json_t *outcome_macro_name(const char *item)
{
    return text_after(item, "[[],\"")
               ? json_loads(strchr(item, '"'), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL)
               : NULL;
}

static json_t *add_condition(const struct writer *writer, const struct why_condition *condition)
{
    return pool_add(writer->pool,
                    json_pack("[[o]oooio]", add_uses(writer, &condition->uses),
                              json_text(condition->file), encode_number(condition->line),
                              encode_text_in(condition->text, writer->encoding), condition->held,
                              json_text(condition->values)));
}

/* Adds each condition that the compiler tested. */
static json_t *add_conditions(const struct writer *writer)
{
    const struct inclusion *const inclusion = writer->why.inclusion;
    const struct directive *const directives = inclusion->source->directives;
    json_t *const links = json_array();

    for (uint32_t group = 0; group < inclusion->source->directive_count; group++) {
        if (directives[group].kind != DIRECTIVE_IF ||
            !active_is_live(inclusion->taken, directives[group].parent))
            continue;
        for (uint32_t i = group; directives[i].kind != DIRECTIVE_ENDIF; i = directives[i].next) {
            struct why_condition condition = why_condition(writer->why.trace, inclusion, i);
            uses_drop_helpers(&condition.uses);
            json_array_append_new(links, add_condition(writer, &condition));
            why_free_condition(&condition);
            if (inclusion->taken[i])
                break;
        }
    }
    return pool_add_list(writer->pool, links);
}

/* Adds each `if (...)` in the code whose outcome is fixed. */
static json_t *add_constants(struct writer *writer)
{
    const struct why *const why = &writer->why;
    const struct tokens *const written = &why->passages.written;
    json_t *const links = json_array();
    uint32_t done = 0;

    for (size_t i = 0; i < written->count; i++) {
        if (written->items[i].line == done || !lex_is(&written->items[i], "if"))
            continue;
        done = written->items[i].line;
        struct why_condition constant = why_constant(why, done, &writer->target);
        uses_drop_helpers(&constant.uses);
        if (constant.text)
            json_array_append_new(links, add_condition(writer, &constant));
        why_free_condition(&constant);
    }
    return pool_add_list(writer->pool, links);
}

static json_t *add_stretch(struct writer *writer, const struct stretch *stretch)
{
    const struct why *const why = &writer->why;
    json_t *const numbers = json_array();
    struct why_line answer = {0};
    struct listing part = {0};

    why_add_expansion(&answer, why, stretch, &writer->target);
    json_t *const links = json_pack("[o]", add_uses(writer, &answer.uses));
    json_t *const spans = add_openings(writer, stretch->first_line, stretch->last_line, links);
    buf_add_text(&part.text, "");
    listing_copy(&part, &why->expansion.listing, stretch->first, stretch->count);
    for (size_t i = 0; i < part.count; i++)
        json_array_append_new(numbers, encode_number(part.lines[i].number));
    json_t *const lines =
        encode_lines(part.text.data, part.text.length,
                     encode_detect(part.text.data, part.text.length, writer->encoding));
    json_t *const item = json_pack("[ooooooo]", links, encode_number(stretch->first_line),
                                   encode_number(stretch->last_line), lines, numbers, spans,
                                   json_text(answer.refusal));
    listing_free(&part);
    why_free_line(&answer);
    return pool_add(writer->pool, item);
}

static json_t *add_stretches(struct writer *writer)
{
    const struct why *const why = &writer->why;
    json_t *const links = json_array();

    for (size_t i = 0; i < why->expansion.stretch_count; i++)
        json_array_append_new(links, add_stretch(writer, &why->expansion.stretches[i]));
    forget_openings(writer);
    return pool_add_list(writer->pool, links);
}

static json_t *add_branches(struct pool *pool, const struct source *source)
{
    const struct directive *const directives = source->directives;
    json_t *const list = json_array();

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const branch = &directives[i];
        if (branch->kind >= DIRECTIVE_ENDIF)
            continue;
        const struct directive *const next = &directives[branch->next];
        const uint32_t numbers[] = {branch->first_line,    branch->line,
                                    branch->next_line - 1, next->first_line - 1,
                                    next->next_line - 1,   directives[branch->group].line};
        json_t *const item = json_array();
        for (size_t n = 0; n < COUNT_OF(numbers); n++)
            json_array_append_new(item, encode_number(numbers[n]));
        json_array_append_new(list, item);
    }
    return pool_add(pool, json_pack("[[]o]", list));
}

/* Adds the dead lines, and then those that the preprocessor left as they were. */
static void add_line_sets(struct pool *pool, const struct why *why, json_t *links)
{
    const struct inclusion *const inclusion = why->inclusion;
    const struct listing *const listing = &why->expansion.listing;
    struct unit_runs dead = {0}, unchanged = {0};

    for (uint32_t line = 1; line <= inclusion->source->line_count; line++)
        if (!active_is_live(inclusion->taken, source_branch_at(inclusion->source, line)))
            runs_add(&dead, line);
    for (size_t i = 0; i < listing->count; i++)
        if (!listing->lines[i].expanded)
            runs_add(&unchanged, listing->lines[i].number);
    json_array_append_new(links, pool_add_runs(pool, &dead));
    json_array_append_new(links, pool_add_runs(pool, &unchanged));
    free(dead.items);
    free(unchanged.items);
}

void outcome_write(const struct trace *trace, const struct inclusion *inclusion, struct buf *out)
{
    struct pool pool = {0};
    struct writer writer = {&pool, .encoding = encode_detect_source(inclusion->source)};
    json_t *const links = json_array();

    why_open(&writer.why, trace, inclusion);
    value_open_target(&writer.target, trace);
    json_array_append_new(links, add_branches(&pool, inclusion->source));
    add_line_sets(&pool, &writer.why, links);
    json_array_append_new(links, add_conditions(&writer));
    json_array_append_new(links, add_constants(&writer));
    json_array_append_new(links, add_stretches(&writer));
    value_close_target(&writer.target);
    why_close(&writer.why);
    json_decref(pool_add(&pool, json_pack("[ob]", links, inclusion->source->guarded)));
    pool_drain(&pool, out);
}

json_t *outcome_entry(const struct trace *trace, const struct inclusion *inclusion,
                      struct pool *pool)
{
    const struct writer writer = {.pool = pool};
    struct why_line entry = why_line(&(struct why){.trace = trace, .inclusion = inclusion}, 0);
    json_t *const numbers = json_array();

    why_drop_helpers(&entry);
    for (size_t i = 0; i < entry.condition_count; i++)
        json_array_append_new(numbers, add_condition(&writer, &entry.conditions[i]));
    why_free_line(&entry);
    return numbers;
}
