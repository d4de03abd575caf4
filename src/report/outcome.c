/* Most units read a header to the same effect. Turning an outcome into JSON costs far more than
 * hashing it, so only one with a new hash is encoded. */
#include "report/outcome.h"

#include "base/hash.h"
#include "base/mem.h"
#include "render/active.h"

#include <stdlib.h>

static void add_conditions(struct outcome *outcome, uint32_t group)
{
    const struct inclusion *const inclusion = outcome->why.inclusion;
    const struct directive *const directives = inclusion->source->directives;

    for (uint32_t i = group; directives[i].kind != DIRECTIVE_ENDIF; i = directives[i].next) {
        *MEM_APPEND(outcome->conditions, outcome->condition_count) =
            why_condition(outcome->why.trace, inclusion, i);
        if (inclusion->taken[i])
            return;
    }
}

void outcome_open(struct outcome *outcome, const struct trace *trace,
                  const struct inclusion *inclusion)
{
    const struct source *const source = inclusion->source;
    const struct expansion *const expansion = &outcome->why.expansion;

    *outcome = (struct outcome){0};
    why_open(&outcome->why, trace, inclusion);
    outcome->entry = why_line(&outcome->why, 0);
    for (uint32_t i = 0; i < source->directive_count; i++)
        if (source->directives[i].kind == DIRECTIVE_IF &&
            active_is_live(inclusion->taken, source->directives[i].parent))
            add_conditions(outcome, i);
    outcome->uses = mem_alloc(expansion->stretch_count, sizeof *outcome->uses);
    for (size_t i = 0; i < expansion->stretch_count; i++)
        outcome->uses[i] = why_uses(&outcome->why, &expansion->stretches[i]);
}

static uint64_t hash_uses(uint64_t hash, const struct uses *uses)
{
    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        const uint32_t numbers[] = {use->origin.line, use->depth, use->pasted, !use->body};
        hash = hash_text(hash_text(hash, use->name), use->parameters);
        hash = hash_text(hash, use->body ? use->body : "");
        hash = hash_text(hash, use->origin.name ? use->origin.name : "");
        hash = hash_bytes(hash, numbers, sizeof numbers);
    }
    return hash_text(hash, "");
}

uint64_t outcome_hash(const struct outcome *outcome)
{
    const struct inclusion *const inclusion = outcome->why.inclusion;
    const struct expansion *const expansion = &outcome->why.expansion;
    const uintptr_t source = (uintptr_t)inclusion->source;
    uint64_t hash = hash_bytes(HASH_START, &source, sizeof source);

    hash = hash_bytes(hash, inclusion->taken, inclusion->source->directive_count);
    hash = hash_bytes(hash, expansion->listing.text.data, expansion->listing.text.length);
    for (size_t i = 0; i < outcome->condition_count; i++)
        hash = hash_uses(hash, &outcome->conditions[i].uses);
    for (size_t i = 0; i < expansion->stretch_count; i++) {
        const struct stretch *const stretch = &expansion->stretches[i];
        const size_t numbers[] = {stretch->first_line, stretch->last_line, stretch->count};
        hash = hash_uses(hash_bytes(hash, numbers, sizeof numbers), &outcome->uses[i]);
    }
    return hash;
}

static json_t *dead_lines(const struct inclusion *inclusion)
{
    json_t *const runs = json_array();

    for (uint32_t line = 1; line <= inclusion->source->line_count; line++)
        if (!active_is_live(inclusion->taken, source_branch_at(inclusion->source, line)))
            encode_add_to_runs(runs, line);
    return runs;
}

static json_t *unchanged_lines(const struct listing *listing)
{
    json_t *const runs = json_array();

    for (size_t i = 0; i < listing->count; i++)
        if (!listing->lines[i].expanded)
            encode_add_to_runs(runs, listing->lines[i].number);
    return runs;
}

json_t *outcome_encode(const struct outcome *outcome, struct map *pool)
{
    const struct inclusion *const inclusion = outcome->why.inclusion;
    const struct expansion *const expansion = &outcome->why.expansion;
    json_t *const conditions = json_array(), *const stretches = json_array();

    for (size_t i = 0; i < outcome->condition_count; i++)
        json_array_append_new(conditions, encode_condition(pool, &outcome->conditions[i]));
    for (size_t i = 0; i < expansion->stretch_count; i++)
        json_array_append_new(
            stretches,
            encode_stretch(pool, &outcome->why, &expansion->stretches[i], &outcome->uses[i]));
    return json_pack("{so sb so so so so}", "branches", encode_branches(pool, inclusion->source),
                     "guarded", inclusion->source->guarded, "dead",
                     encode_pooled(pool, dead_lines(inclusion)), "unchanged",
                     encode_pooled(pool, unchanged_lines(&expansion->listing)), "conditions",
                     encode_pooled(pool, conditions), "stretches", encode_pooled(pool, stretches));
}

void outcome_close(struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->condition_count; i++)
        why_free_condition(&outcome->conditions[i]);
    for (size_t i = 0; i < outcome->why.expansion.stretch_count; i++)
        uses_free(&outcome->uses[i]);
    free(outcome->conditions);
    free(outcome->uses);
    why_free_line(&outcome->entry);
    why_close(&outcome->why);
}
