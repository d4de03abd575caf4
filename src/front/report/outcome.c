#include "front/report/outcome.h"

#include "base/text.h"
#include "front/report/openings.h"
#include "query/render/active.h"
#include "query/why/why.h"

#include <string.h>

struct writer {
    struct pool *pool;
    struct encoding encoding;
};

/* A use's depth and whether it was pasted vary from line to line, so they are the list's. */
static json_t *add_uses(const struct writer *writer, const struct uses *uses)
{
    json_t *const links = json_array(), *const stands = json_array();

    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        json_t *const macro =
            json_pack("[[]ooooo]", encode_text(use->name), encode_text(use->parameters),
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
                              encode_text(condition->file), encode_number(condition->line),
                              encode_text_in(condition->text, writer->encoding), condition->held,
                              encode_text(condition->values)));
}

/* Adds each condition that the compiler tested. */
static json_t *add_conditions(const struct writer *writer, const struct why *why)
{
    const struct inclusion *const inclusion = why->inclusion;
    const struct directive *const directives = inclusion->source->directives;
    json_t *const links = json_array();

    for (uint32_t group = 0; group < inclusion->source->directive_count; group++) {
        if (directives[group].kind != DIRECTIVE_IF ||
            !active_is_live(inclusion->taken, directives[group].parent))
            continue;
        for (uint32_t i = group; directives[i].kind != DIRECTIVE_ENDIF; i = directives[i].next) {
            struct why_condition condition = why_condition(why->trace, inclusion, i);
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
static json_t *add_constants(const struct writer *writer, const struct why *why,
                             struct value_target *target)
{
    const struct tokens *const written = &why->passages.written;
    json_t *const links = json_array();
    uint32_t done = 0;

    for (size_t i = 0; i < written->count; i++) {
        if (written->items[i].line == done || !lex_is(&written->items[i], "if"))
            continue;
        done = written->items[i].line;
        struct why_condition constant = why_constant(why, done, target);
        uses_drop_helpers(&constant.uses);
        if (constant.text)
            json_array_append_new(links, add_condition(writer, &constant));
        why_free_condition(&constant);
    }
    return pool_add_list(writer->pool, links);
}

static json_t *add_stretch(const struct writer *writer, const struct why *why,
                           const struct stretch *stretch, struct opener *opener)
{
    json_t *const numbers = json_array();
    struct why_line answer = {0};
    struct listing part = {0};

    why_add_expansion(&answer, why, stretch, opener->target);
    json_t *const links = json_pack("[o]", add_uses(writer, &answer.uses));
    json_t *const spans = openings_add(opener, stretch->first_line, stretch->last_line, links);
    buf_add_text(&part.text, "");
    listing_copy(&part, &why->expansion.listing, stretch->first, stretch->count);
    for (size_t i = 0; i < part.count; i++)
        json_array_append_new(numbers, encode_number(part.lines[i].number));
    json_t *const lines =
        encode_lines(part.text.data, part.text.length,
                     encode_detect(part.text.data, part.text.length, writer->encoding));
    json_t *const item = json_pack("[ooooooo]", links, encode_number(stretch->first_line),
                                   encode_number(stretch->last_line), lines, numbers, spans,
                                   encode_text(answer.refusal));
    listing_free(&part);
    why_free_line(&answer);
    return pool_add(writer->pool, item);
}

static json_t *add_stretches(const struct writer *writer, const struct why *why,
                             struct value_target *target)
{
    struct opener opener = {&why->passages, target, writer->pool, .encoding = writer->encoding};
    json_t *const links = json_array();

    for (size_t i = 0; i < why->expansion.stretch_count; i++)
        json_array_append_new(links,
                              add_stretch(writer, why, &why->expansion.stretches[i], &opener));
    openings_forget(&opener);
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
        for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++)
            json_array_append_new(item, encode_number(numbers[n]));
        json_array_append_new(list, item);
    }
    return pool_add(pool, json_pack("[[]o]", list));
}

static json_t *add_dead_lines(struct pool *pool, const struct inclusion *inclusion)
{
    json_t *const runs = json_array();

    for (uint32_t line = 1; line <= inclusion->source->line_count; line++)
        if (!active_is_live(inclusion->taken, source_branch_at(inclusion->source, line)))
            encode_add_to_runs(runs, line);
    return pool_add(pool, json_pack("[[]o]", runs));
}

static json_t *add_unchanged_lines(struct pool *pool, const struct listing *listing)
{
    json_t *const runs = json_array();

    for (size_t i = 0; i < listing->count; i++)
        if (!listing->lines[i].expanded)
            encode_add_to_runs(runs, listing->lines[i].number);
    return pool_add(pool, json_pack("[[]o]", runs));
}

void outcome_write(const struct trace *trace, const struct inclusion *inclusion, struct buf *out)
{
    struct pool pool = {0};
    const struct writer writer = {&pool, encode_detect_source(inclusion->source)};
    json_t *const links = json_array();
    struct value_target target;
    struct why why;

    why_open(&why, trace, inclusion);
    value_open_target(&target, trace);
    json_array_append_new(links, add_branches(&pool, inclusion->source));
    json_array_append_new(links, add_dead_lines(&pool, inclusion));
    json_array_append_new(links, add_unchanged_lines(&pool, &why.expansion.listing));
    json_array_append_new(links, add_conditions(&writer, &why));
    json_array_append_new(links, add_constants(&writer, &why, &target));
    json_array_append_new(links, add_stretches(&writer, &why, &target));
    value_close_target(&target);
    why_close(&why);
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
