/* Each opening is expanded again, and is kept only if that gives what the compiler gave for the
 * call. Otherwise, and past the limits, the call opens straight to the compiler's result. */
#include "front/report/openings.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/partial.h"
#include "lang/macro/substitute.h"
#include "lang/value/condition.h"
#include "query/render/snippet.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LEVELS = 100, MOST_SPENT = MACRO_MOST_TOKENS / 16, MOST_KNOWN = 20000 };

/* The opening of one passage. */
struct descent {
    struct opener *opener;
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
    return (struct ruler){text, 0, encode_detect(text, strlen(text), descent->opener->encoding),
                          json_array()};
}

static json_t *add_opening(struct descent *descent, const struct found *call, const char *text,
                           json_t *links, struct ruler ruler)
{
    struct value value = condition_value(descent->opener->target, call->result, false);
    json_t *const item =
        json_pack("[oooo]", links, encode_lines(text, strlen(text), ruler.encoding), ruler.offsets,
                  encode_text_in(value.text && !text_is(value.text, text) ? value.text : NULL,
                                 ruler.encoding));

    value_free(&value);
    return pool_add(descent->opener->pool, item);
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

/* Returns the number of a call's opening, which stays the opener's. */
static json_t *opening_of(struct descent *descent, struct found call)
{
    struct map *const known = &descent->opener->known;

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
                trace_moment(descent->opener->passages->scope.inclusion, found.tokens->line);
        add_offset(ruler, found.tokens->text);
        add_offset(ruler, tokens[call->end - 1].text + tokens[call->end - 1].length);
        json_array_append(links, opening_of(descent, found));
    }
}

static const char *line_start(const struct source *source, const char *at)
{
    const char *const top = text_skip_bom(source->text.data);

    while (at > top && at[-1] != '\n' && at[-1] != '\r')
        at--;
    return at < top ? top : at;
}

json_t *openings_add(struct opener *opener, uint32_t first_line, uint32_t last_line, json_t *links)
{
    const struct passages *const passages = opener->passages;
    const struct token *const tokens = passages->written.items;
    size_t at = live_find_line(&passages->written, first_line);
    struct ruler ruler = {line_start(passages->scope.inclusion->source, tokens[at].text), 0,
                          opener->encoding, json_array()};

    if (opener->known.count > MOST_KNOWN)
        openings_forget(opener);
    while (tokens[at].line <= last_line) {
        struct passage passage = passage_at(passages, at);
        struct descent descent = {opener, .checked = &passage.expansion};
        descent.scope = (struct macro_scope){passages->scope.trace, .compute = recall,
                                             .compute_context = &descent};
        if (!passage.expansion.refusal && passage.last_line <= last_line)
            add_calls(&descent, tokens + at, &passage.expansion, &ruler, links);
        macro_free(&passage.expansion);
        at = passage.end;
    }
    return ruler.offsets;
}

void openings_forget(struct opener *opener)
{
    for (size_t i = 0; i < opener->known.count; i++)
        json_decref(opener->known.entries[i].value);
    map_free(&opener->known);
}
