#include "query/trace/part.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/output.h"
#include "query/trace/instrument.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_PART_BYTES = 4096,    /* smaller ones would cost more to find than to read */
    MOST_IDLE_BYTES = 32 << 20, /* of the parts that no trace is using */
    KEY_BYTES = DIGEST_TEXT_BYTES + 1
};

static struct map at_hand; /* from a key to a part */
static size_t idle_bytes;

static const struct {
    const char *prefix;
    enum event_kind kind;
} marks[] = {
    {MARK_PASSED, EVENT_PASSED}, {MARK_NUMBERED, EVENT_NUMBERED}, {MARK_PUSH, EVENT_PUSH},
    {MARK_POP, EVENT_POP},       {MARK_HAS, EVENT_HAS},           {MARK_BEGIN, EVENT_BEGIN},
    {MARK_END, EVENT_END},
};

static struct event *add_event(struct part *part, enum event_kind kind, uint32_t number)
{
    struct event *const event = MEM_APPEND(part->events, part->event_count);

    event->kind = kind;
    event->number = number;
    part->change_count += kind == EVENT_MACRO || kind == EVENT_POP || kind == EVENT_HAS;
    return event;
}

static void decode_macro(struct part *part, const struct output_line *line)
{
    const char *const name = strchr(line->text, ' ') + 1, *const end = line->text + line->length;
    const char *rest;
    char *after;

    if (!text_after(name, MARK)) {
        static struct buf unhooked;
        unhooked.length = 0;
        buf_add(&unhooked, name, (size_t)(end - name));
        buf_remove_all(&unhooked, MARK_HOOK);
        add_event(part, EVENT_MACRO, line->number)->spelling =
            *spelling_of(unhooked.data, unhooked.length, line->kind == OUTPUT_DEFINE);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (!(rest = text_after(name, marks[i].prefix)))
            continue;
        struct event *const event = add_event(part, marks[i].kind, line->number);
        if (event->kind >= EVENT_PUSH) {
            event->spelling = *spelling_of(rest, (size_t)(end - rest), false);
        } else {
            event->directive = (uint32_t)strtoul(rest, &after, 10);
            event->line = *after == '_' ? (uint32_t)strtoul(after + 1, NULL, 10) : 0;
        }
        return;
    }
}

/* From #pragma __gmpp_said "push_macro(\"X\")". */
static void decode_said(struct part *part, const struct output_line *line, const char *said)
{
    const char *const end = line->text + line->length;
    const char *const word = said + strspn(said, " L\"");
    const char *const quote = memmem(word, (size_t)(end - word), "\\\"", 2);
    const bool pushes = text_after(word, "push_macro") != NULL;

    if (quote && (pushes || text_after(word, "pop_macro")))
        add_event(part, pushes ? EVENT_PUSH : EVENT_POP, line->number)->spelling =
            *spelling_of(quote + 2, strcspn(quote + 2, "\\\n"), false);
}

static void decode_text(struct part *part, const struct output_line *line)
{
    const char *const start = line->text + strspn(line->text, " ");
    const char *const said = text_after(start, "#pragma " MARK_SAID);

    if (said) {
        decode_said(part, line, said);
    } else {
        struct event *const event = add_event(part, EVENT_TEXT, line->number);
        event->text = line->text;
        event->length = (uint32_t)line->length;
    }
}

/* The compiler is run in English, so these names are not translated. */
static enum place place_of(const char *name, bool system)
{
    if (text_is(name, "<built-in>"))
        return PLACE_BUILT_IN;
    if (text_is(name, "<command-line>") || text_is(name, "<command line>"))
        return PLACE_COMMAND_LINE;
    return system ? PLACE_SYSTEM_FILE : PLACE_FILE;
}

static void decode(struct part *part)
{
    static struct map names;
    struct output output = output_start(&part->text, part->dialect);
    enum place last = PLACE_FILE;

    for (struct output_line line; output_next(&output, &line);) {
        if (line.kind != OUTPUT_MARKER) {
            (line.kind == OUTPUT_TEXT ? decode_text : decode_macro)(part, &line);
            continue;
        }
        const enum place place = place_of(output.name.data, line.system);
        const bool stays = place == last || (place < PLACE_BUILT_IN && last < PLACE_BUILT_IN);
        last = place;
        if (stays && part->event_count > 0 && !line.enters && !line.leaves)
            continue;
        struct event *const event = add_event(part,
                                              line.enters   ? EVENT_ENTER
                                              : line.leaves ? EVENT_LEAVE
                                                            : EVENT_PLACE,
                                              line.text == part->text.data ? 0 : line.number);
        event->name = line.enters ? map_enter(&names, output.name.data)->key : NULL;
        event->next = output.number;
        event->place = place;
    }
    part->last_number = output.number;
    for (size_t i = part->event_count, run = 0; i-- > 0;) {
        run = part->events[i].kind == EVENT_MACRO ? run + 1 : 0;
        if (run > 0)
            part->events[i].run = (uint32_t)run;
    }
}

static void format_key(struct digest digest, struct dialect dialect, char key[KEY_BYTES])
{
    key[0] = (char)('A' + lex_dialect_number(dialect));
    digest_format(digest, key + 1);
}

static size_t bytes_of(const struct part *part)
{
    return part->text.length + part->event_count * sizeof *part->events;
}

static bool add_known(struct reel *reel, const char *key)
{
    struct part *const part = map_get(&at_hand, key);

    if (!part)
        return false;
    if (part->users++ == 0)
        idle_bytes -= bytes_of(part);
    *MEM_APPEND(reel->parts, reel->count) = part;
    return true;
}

static void add_new(struct reel *reel, const char *key, struct part fresh)
{
    struct part *const part = map_enter(&at_hand, key)->value = mem_alloc(1, sizeof *part);

    *part = fresh;
    part->users = 1;
    decode(part);
    *MEM_APPEND(reel->parts, reel->count) = part;
}

/* A long stretch of one file is a part by itself, so two outputs that differ soon cut at the same
 * places again. *next is where the stretch at `at` ends, and becomes that for the next part. */
static const char *part_end(const char *at, const char **next, const char *end)
{
    const char *stop;

    do {
        stop = *next;
        *next = output_next_change(stop, end);
    } while (stop < end && stop - at < LEAST_PART_BYTES && *next - stop < LEAST_PART_BYTES);
    return stop;
}

void part_cut(struct reel *reel, const struct buf *output, struct dialect dialect)
{
    char key[KEY_BYTES];

    if (output->length == 0)
        return;
    const char *const end = output->data + output->length;
    const char *next = output_next_change(output->data, end);
    for (const char *at = output->data, *stop; at < end; at = stop) {
        stop = part_end(at, &next, end);
        struct part part = {.digest = digest_bytes(at, (size_t)(stop - at)), .dialect = dialect};
        format_key(part.digest, dialect, key);
        if (add_known(reel, key))
            continue;
        buf_add(&part.text, at, (size_t)(stop - at));
        add_new(reel, key, part);
    }
}

bool part_load(struct reel *reel, struct store *store, struct digest digest, struct dialect dialect)
{
    struct part part = {.digest = digest, .dialect = dialect, .saved_in = store};
    char key[KEY_BYTES];

    format_key(digest, dialect, key);
    if (add_known(reel, key))
        return true;
    if (!store_cache_get(store, digest, &part.text)) {
        buf_free(&part.text);
        return false;
    }
    add_new(reel, key, part);
    return true;
}

void part_save(const struct reel *reel, struct store *store, struct digest owner)
{
    for (size_t i = 0; i < reel->count; i++) {
        struct part *const part = reel->parts[i];
        if (part->saved_in != store)
            store_cache_put(store, part->digest, owner, part->text.data, part->text.length);
        part->saved_in = store;
    }
}

static void drop_idle(void)
{
    struct map kept = {0};

    for (size_t i = 0; i < at_hand.count; i++) {
        struct part *const part = at_hand.entries[i].value;
        if (part->users > 0) {
            map_enter(&kept, at_hand.entries[i].key)->value = part;
            continue;
        }
        buf_free(&part->text);
        free(part->events);
        free(part);
    }
    map_free(&at_hand);
    at_hand = kept;
    idle_bytes = 0;
}

void part_release(struct reel *reel)
{
    if (idle_bytes > MOST_IDLE_BYTES)
        drop_idle();
    for (size_t i = 0; i < reel->count; i++)
        if (--reel->parts[i]->users == 0)
            idle_bytes += bytes_of(reel->parts[i]);
    free(reel->parts);
    *reel = (struct reel){0};
}

uint64_t part_fingerprint(const struct reel *reel)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < reel->count; i++) {
        struct part *const part = reel->parts[i];
        struct dialect dialect = part->dialect;
        dialect.trigraphs = false;
        for (size_t e = 0; !part->is_summed && e < part->event_count; e++) {
            const struct event *const event = &part->events[e];
            if (event->kind != EVENT_TEXT)
                continue;
            struct lexer lexer = lex_start(event->text, event->length, dialect);
            for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
                if (token.kind > TOKEN_NEWLINE && token.kind != TOKEN_LITERAL)
                    part->sum += hash_bytes(HASH_START, token.text, token.length);
        }
        part->is_summed = true;
        sum += part->sum;
    }
    return sum;
}
