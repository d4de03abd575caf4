#include "query/compare/compare.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/compare/fingerprint.h"
#include "query/compare/flags.h"
#include "query/compare/twins.h"
#include "query/compare/warnings.h"
#include "query/project.h"
#include "query/trace/survey.h"
#include "record/fresh.h"
#include "record/key.h"
#include "record/names.h"

#include <stdlib.h>

/* What one tracing gave. */
struct tracing {
    struct slot slot;
    const struct fingerprint *pinned; /* whose masks apply, or NULL */
    bool answered;
    char *failure;
    struct fingerprint print;
    struct entered entered; /* if the comparison stops early */
};

/* One survey. Where it is of whole pairs, their first and second units alternate. */
struct round {
    struct comparison *comparison;
    struct tracing *tracings;
    size_t count;
    bool keeps_texts;
    size_t first_slot;
    struct map known_texts; /* from a side, a system header and a digest to an edition's index */
};

/* Takes over the text. */
static void add_system_text(struct round *round, const char *name, struct listing *text,
                            size_t index)
{
    const int side = round->tracings[index].slot.side;
    struct editions *const sides =
        map_value(map_enter(&round->comparison->system_texts, name), 2 * sizeof *sides);
    struct map_entry *const known =
        map_adopt(&round->known_texts,
                  mem_format("%d%s%s", side, listing_name(text, 0, text->count).text, name));

    if (known->value) {
        listing_free(text);
    } else {
        *(size_t *)map_value(known, sizeof(size_t)) = sides[side].count;
        MEM_APPEND(sides[side].items, sides[side].count)->listing = *text;
    }
    struct edition *const edition = &sides[side].items[*(size_t *)known->value];
    *MEM_APPEND(edition->units, edition->unit_count) = round->first_slot + index;
}

/* A system header has no view, so its text is the lines that the compiler printed. */
static void add_system_texts(struct round *round, const struct trace *trace, size_t index)
{
    struct map texts = {0};

    for (size_t i = 0; i < trace->line_count; i++) {
        const struct printed *const line = &trace->lines[i];
        if (line->origin.kind != ORIGIN_SYSTEM_FILE)
            continue;
        struct listing *const text = map_value(map_enter(&texts, line->origin.name), sizeof *text);
        listing_add(text, line->text, line->length, line->origin.line);
        listing_add(text, "\n", 1, line->origin.line);
    }
    for (size_t i = 0; i < texts.count; i++)
        add_system_text(round, texts.entries[i].key, texts.entries[i].value, index);
    map_free_all(&texts);
}

static bool excuses_lines(const struct comparison *comparison)
{
    return comparison->by_tokens && !comparison->heeds_lines;
}

static void visit(const struct trace *trace, size_t index, void *context)
{
    struct round *const round = context;
    struct comparison *const comparison = round->comparison;
    struct tracing *const tracing = &round->tracings[index];

    tracing->answered = true;
    if (trace->failure) {
        tracing->failure = mem_strdup(trace->failure);
        return;
    }
    tracing->print =
        fingerprint_take(trace, comparison->relocates,
                         comparison->is_patch && !excuses_lines(comparison), tracing->pinned);
    for (size_t i = 0; comparison->stops_early && i < trace->file_count; i++)
        *MEM_APPEND(tracing->entered.files, tracing->entered.count) = trace->files[i];
    if (round->keeps_texts)
        variants_add(trace, round->first_slot + index, &comparison->table);
    if (round->keeps_texts && !comparison->table.only)
        add_system_texts(round, trace, index);
}

static struct tracing *add_tracing(struct round *round, size_t pair, int side)
{
    struct tracing *const tracing = MEM_APPEND(round->tracings, round->count);

    tracing->slot = (struct slot){pair, side};
    return tracing;
}

static void run_round(struct round *round, const struct strvec *words)
{
    struct comparison *const comparison = round->comparison;
    const struct unit **const units = mem_alloc(round->count, sizeof(struct unit *));
    bool *const as_recorded = mem_alloc(round->count, sizeof *as_recorded);

    round->first_slot = comparison->slot_count;
    for (size_t i = 0; i < round->count; i++) {
        const struct slot slot = round->tracings[i].slot;
        const struct unit_pair *const pair = &comparison->pairs.items[slot.pair];
        units[i] = pair->units[slot.side];
        as_recorded[i] = pair->match->sides[slot.side].as_recorded;
        *MEM_APPEND(comparison->slots, comparison->slot_count) = slot;
    }
    if (round->count > 0)
        survey_ask(&(struct survey){units, round->count, comparison->system_file, visit, round},
                   &(struct premise){.as_recorded = as_recorded,
                                     .words = words,
                                     .needs = TRACE_LINES |
                                              (round->keeps_texts ? TRACE_USUAL : TRACE_MACROS),
                                     .takes_failed = true});
    free(units);
    free(as_recorded);
}

static void end_round(struct round *round)
{
    for (size_t i = 0; i < round->count; i++) {
        free(round->tracings[i].print.masks);
        free(round->tracings[i].failure);
        free(round->tracings[i].entered.files);
    }
    map_free_all(&round->known_texts);
    free(round->tracings);
}

static bool have_texts(const struct tracing two[2])
{
    return two[0].answered && two[1].answered && !two[0].failure && !two[1].failure;
}

static bool have_same_tokens(const struct tracing two[2])
{
    return have_texts(two) && digest_same(two[0].print.tokens, two[1].print.tokens);
}

/* Finds the pairs in a round that differ only by __LINE__ or the clock; compare/fingerprint.h says
 * how. All of its pairs are shown with those macros pinned. */
static void excuse_moves(struct round *pinned)
{
    struct comparison *const comparison = pinned->comparison;
    struct round masked = {.comparison = comparison};
    struct strvec pins = {0};

    fingerprint_pins(&pins, excuses_lines(comparison));
    run_round(pinned, &pins);
    for (size_t i = 0; i < pinned->count; i += 2) {
        const struct tracing *const two = &pinned->tracings[i];
        for (int side = 0; side < 2 && have_texts(two); side++) {
            comparison->pairs.items[two->slot.pair].slots[side] =
                pinned->first_slot + i + (size_t)side;
            if (have_same_tokens(two))
                add_tracing(&masked, two->slot.pair, side)->pinned = &two[side].print;
        }
    }
    run_round(&masked, NULL);
    for (size_t i = 0; i < masked.count; i += 2)
        if (have_same_tokens(&masked.tracings[i]))
            comparison->pairs.items[masked.tracings[i].slot.pair].verdict = PAIR_SAME;
    end_round(&masked);
    strvec_free(&pins);
}

static bool reads_any(const struct unit *unit, const struct map *names)
{
    for (size_t i = 0; i < unit->read_count; i++)
        if (map_find(names, names_of(unit->config, unit->config->files[unit->reads[i]].path)))
            return true;
    return false;
}

static bool is_excluded(const struct comparison *comparison, const struct config *config,
                        const struct lookup *lookup)
{
    return comparison->excluded.count > 0 &&
           project_excludes(&comparison->excluded, config, lookup->resolved);
}

static bool is_altered(const struct comparison *comparison, const struct unit *unit)
{
    size_t count;
    bool altered = false;

    if (!fresh_unit_change(unit))
        return false;
    const struct lookup **const lookups = config_lookups(unit, &count);
    for (size_t i = 0; i < count && !altered; i++)
        altered = !fresh_lookup(unit->config, lookups[i]) &&
                  !is_excluded(comparison, unit->config, lookups[i]);
    free(lookups);
    return altered;
}

/* Returns a digest of a unit's command, and of the files that it read and that are not excluded. */
static struct digest key_less_excluded(const struct comparison *comparison, const struct unit *unit)
{
    size_t count;
    const struct lookup **const lookups = config_lookups(unit, &count);
    struct strvec reads = {0};

    for (size_t i = 0; i < count; i++)
        if (lookups[i]->kind == LOOKUP_READ && !is_excluded(comparison, unit->config, lookups[i]))
            strvec_add(&reads, digest_name(lookups[i]->digest).text);
    const struct digest key = key_of_command(unit, &reads);
    strvec_free(&reads);
    free(lookups);
    return key;
}

static bool have_same_inputs(const struct comparison *comparison, const struct unit *const units[2])
{
    return digest_same(units[0]->key, units[1]->key) ||
           (comparison->excluded.count > 0 && digest_same(key_less_excluded(comparison, units[0]),
                                                          key_less_excluded(comparison, units[1])));
}

/* only is empty, or holds the name of the one file that counts. */
static bool needs_tracing(const struct comparison *comparison, const struct unit_pair *pair,
                          const struct map *only)
{
    const struct unit *const *const units = pair->units;
    bool matters = only->count == 0;

    for (int side = 0; side < 2; side++) {
        if (!units[side])
            continue;
        if (units[side]->failure ||
            (!pair->match->sides[side].as_recorded && is_altered(comparison, units[side])))
            return true;
        matters = matters || reads_any(units[side], only);
    }
    return matters && !(units[0] && units[1] && have_same_inputs(comparison, units));
}

/* Tells whether both units have been edited since the run, so that no record tells which files
 * their assemblers take in. */
static bool is_past_record(const struct unit_pair *pair)
{
    const struct side *const sides = pair->match->sides;

    return pair->match->base && !sides[0].as_recorded && !sides[1].as_recorded &&
           fresh_unit_change(pair->units[0]) && fresh_unit_change(pair->units[1]);
}

/* Judges a pair by its tracings, of which it has as many as it has units. Returns that number. */
static size_t judge(struct unit_pair *pair, const struct tracing *tracings, size_t first_slot)
{
    const size_t count = pair->units[0] && pair->units[1] ? 2 : 1;

    pair->verdict = count == 1                   ? PAIR_LONE
                    : have_same_tokens(tracings) ? PAIR_SAME
                                                 : PAIR_DIFFERENT;
    for (size_t i = 0; i < count; i++) {
        pair->slots[tracings[i].slot.side] = first_slot + i;
        if (tracings[i].failure) {
            free(pair->failure);
            pair->failure = mem_strdup(tracings[i].failure);
        }
        if (!tracings[i].answered)
            pair->verdict = PAIR_UNKNOWN;
    }
    if (pair->verdict == PAIR_SAME && tracings->print.takes_files && is_past_record(pair))
        pair->verdict = PAIR_UNKNOWN;
    if (pair->failure)
        pair->verdict = PAIR_FAILED;
    return count;
}

static bool may_have_moved(const struct comparison *comparison, const struct unit_pair *pair,
                           const struct tracing two[2])
{
    return pair->verdict == PAIR_DIFFERENT &&
           ((pair->units[0]->clock && pair->units[1]->clock) ||
            (excuses_lines(comparison) &&
             fingerprint_may_have_moved(&two[0].print, &two[1].print)));
}

/* Makes a model of each pair that a round has shown to differ. */
static void add_models(struct map *models, const struct round *round)
{
    for (size_t i = 0; i + 1 < round->count; i++) {
        const struct tracing *const two = &round->tracings[i];
        const struct unit_pair *const pair = &round->comparison->pairs.items[two->slot.pair];
        if (pair->verdict == PAIR_DIFFERENT && two[1].slot.pair == two->slot.pair)
            twins_add_model(models, pair, (struct entered[]){two[0].entered, two[1].entered});
    }
}

/* How far a match has been looked at. */
struct progress {
    size_t next;   /* its first pair that has not been; SIZE_MAX once it is known to differ */
    size_t traced; /* how many pairs have */
};

struct pace {
    struct progress *matches;
    size_t width;      /* how many matches the next round may take pairs of */
    struct map only;   /* empty, or holds the name of the one file that counts */
    struct map models; /* for twins, by a digest of all that they share */
};

/* Adds a match's next pairs that need tracing: all or, to stop early, one more than so far. */
static void take_pairs(struct round *round, struct pace *pace, size_t index)
{
    const struct comparison *const comparison = round->comparison;
    struct match *const match = &comparison->matches[index];
    struct progress *const progress = &pace->matches[index];
    const size_t most = comparison->stops_early ? 2 * progress->traced + 1 : SIZE_MAX;

    for (; progress->next < match->first_pair + match->pair_count && progress->traced < most;
         progress->next++) {
        const struct unit_pair *const pair = &comparison->pairs.items[progress->next];
        if (!needs_tracing(comparison, pair, &pace->only))
            continue;
        if ((match->twin = twins_find(&pace->models, pair))) {
            progress->next = SIZE_MAX;
            return;
        }
        for (int side = 0; side < 2; side++)
            if (pair->units[side])
                add_tracing(round, progress->next, side);
        progress->traced++;
    }
}

/* Traces and judges some more pairs. False if there was none. */
static bool run_some(struct comparison *comparison, struct pace *pace)
{
    struct round real = {.comparison = comparison, .keeps_texts = true}, pinned = real;

    for (size_t i = 0, taken = 0; i < comparison->match_count && taken < pace->width; i++) {
        const size_t before = real.count;
        take_pairs(&real, pace, i);
        taken += real.count > before;
    }
    pace->width += pace->width < comparison->match_count ? pace->width : 0;
    run_round(&real, NULL);
    for (size_t i = 0; i < real.count;) {
        const struct tracing *const tracings = &real.tracings[i];
        struct unit_pair *const pair = &comparison->pairs.items[tracings->slot.pair];
        i += judge(pair, tracings, real.first_slot + i);
        for (int side = 0; side < 2 && may_have_moved(comparison, pair, tracings); side++)
            add_tracing(&pinned, tracings->slot.pair, side);
    }
    excuse_moves(&pinned);
    if (comparison->stops_early)
        add_models(&pace->models, &real);
    end_round(&real);
    end_round(&pinned);
    return real.count > 0;
}

/* Tells whether a match differs by what is known of it so far. */
static bool is_decided(const struct comparison *comparison, const struct match *match)
{
    bool decided =
        match->novelty || match->lacks[0] || match->lacks[1] || match->image_change_count > 0;

    for (size_t i = 0; i < match->pair_count && !decided; i++) {
        const struct unit_pair *const pair = &comparison->pairs.items[match->first_pair + i];
        decided = pair->verdict > PAIR_SAME || !pair->units[0] || !pair->units[1] || pair->flags;
    }
    return decided;
}

void compare_run(struct comparison *comparison)
{
    struct unit_pairs *const pairs = &comparison->pairs;
    struct pace pace = {mem_alloc(comparison->match_count, sizeof *pace.matches),
                        .width = comparison->stops_early ? 1 : comparison->match_count};

    if (comparison->table.only)
        map_add(&pace.only, comparison->table.only);
    comparison->table.expands = comparison->table.keeps_turns = comparison->view == VIEW_EXPANDED;
    for (size_t i = 0; i < comparison->match_count; i++) {
        const struct side *const sides = comparison->matches[i].sides;
        comparison->relocates |= !text_is(sides[0].config->tree, sides[1].config->tree);
        pace.matches[i].next = pairs->count;
        sides_pair(&comparison->matches[i], pairs);
    }
    for (size_t i = 0; i < pairs->count && !comparison->table.only; i++) {
        const struct unit *const *const units = pairs->items[i].units;
        if (units[0] && units[1] && units[0] != units[1])
            pairs->items[i].flags = flags_difference(units[0], units[1]);
    }
    do {
        for (size_t i = 0; i < comparison->match_count && comparison->stops_early; i++)
            if (pace.matches[i].next != SIZE_MAX && is_decided(comparison, &comparison->matches[i]))
                pace.matches[i].next = SIZE_MAX;
    } while (run_some(comparison, &pace));
    if (comparison->is_patch)
        warnings_check(pairs, comparison->stops_early);
    map_free(&pace.only);
    free(pace.matches);
}

void compare_add_readers(struct comparison *comparison, const struct map *names)
{
    struct round readers = {.comparison = comparison, .keeps_texts = true};

    for (size_t i = 0; i < comparison->pairs.count && names->count > 0; i++) {
        const struct unit_pair *const pair = &comparison->pairs.items[i];
        if (pair->verdict == PAIR_UNTOUCHED && pair->units[1] && reads_any(pair->units[1], names))
            add_tracing(&readers, i, 1);
    }
    run_round(&readers, NULL);
    end_round(&readers);
}
