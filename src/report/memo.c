/* A question is the index of one of the inclusion's stops, and then a terminated name. The index
 * after the last stands for the end of the unit. */
#include "report/memo.h"

#include "base/mem.h"
#include "report/outcome.h"
#include "store/store.h"

#include <stdlib.h>
#include <string.h>

/* Units may reach one output through different macros. This many lists of questions are tried. */
enum { MOST_LISTS = 16 };

struct listener {
    const struct trace *trace;
    const struct inclusion *inclusion;
    struct map asked;
    struct buf key, *questions;
};

static void add_number(struct buf *buf, uint32_t number)
{
    buf_add(buf, &number, sizeof number);
}

static void add_string(struct buf *buf, const char *text)
{
    buf_add(buf, text ? text : "\n", text ? strlen(text) + 1 : 2);
}

static struct digest take_digest(struct buf *buf)
{
    const struct digest digest = digest_bytes(buf->data, buf->length);

    buf_free(buf);
    return digest;
}

/* Another build of gmpp may word an outcome otherwise, so the program counts too. */
static struct digest digest_of_output(struct memo *memo, const struct value_target *target,
                                      const struct inclusion *inclusion)
{
    static struct digest program;
    const struct source *const source = inclusion->source;
    struct buf all = {0};

    if (!digest_is_known(program))
        program = stamp_program("/proc/self/exe");
    if (memo->source != source)
        memo->text = digest_bytes(source->text.data, source->text.length);
    memo->source = source;
    buf_add(&all, &program, sizeof program);
    buf_add(&all, &memo->text, sizeof memo->text);
    buf_format(&all, "%u %u %d %zu %s\n", lex_dialect_number(source->dialect),
               lex_dialect_number(target->trace->dialect), target->knows_ascii,
               inclusion->stop_count, inclusion->name);
    buf_add(&all, inclusion->taken, source->directive_count);
    for (size_t i = 1; i < inclusion->stop_count; i++)
        add_number(&all, 2 * inclusion->stops[i].line +
                             (inclusion->stops[i].moment > inclusion->stops[i - 1].moment));
    for (size_t i = 0; i < inclusion->piece_count; i++) {
        const struct piece *const piece = &inclusion->pieces[i];
        buf_add(&all, (uint32_t[]){piece->line, piece->length}, 2 * sizeof(uint32_t));
        buf_add(&all, piece->text, piece->length);
    }
    return take_digest(&all);
}

/* A name that is no macro may be a typedef, which decides the value of a cast. */
static void add_answer(struct buf *answers, struct value_target *target, const char *name,
                       uint32_t moment)
{
    const struct token token = {name, (uint32_t)strlen(name), .kind = TOKEN_NAME};
    const struct macro *const macro = trace_macro(target->trace, name, token.length, moment);
    struct integer_type type;

    if (macro) {
        add_number(answers, macro->origin.line);
        add_string(answers, macro->origin.name);
        add_string(answers, macro->parameters);
        add_string(answers, macro->body);
    }
    /* The typedefs are read at the first need. Few names are among them. */
    const bool is_type = (!target->has_typedefs || map_find(&target->typedefs, name)) &&
                         value_read_type(target, target->machines, &token, 1, &type) > 0 &&
                         map_find(&target->typedefs, name);
    add_number(answers, is_type ? 1 + 2 * (uint32_t)type.rank + type.is_unsigned : 0);
}

static struct digest digest_of_answers(struct digest output, const struct buf *questions,
                                       struct value_target *target,
                                       const struct inclusion *inclusion)
{
    struct buf all = {0};

    buf_add(&all, &output, sizeof output);
    buf_add(&all, questions->data, questions->length);
    for (size_t at = 0; at < questions->length; at += strlen(questions->data + at) + 1) {
        uint32_t stop;
        memcpy(&stop, questions->data + at, sizeof stop);
        at += sizeof stop;
        add_answer(&all, target, questions->data + at,
                   stop < inclusion->stop_count ? inclusion->stops[stop].moment
                                                : target->trace->macro_count);
    }
    return take_digest(&all);
}

static void add_question(struct listener *listener, size_t stop, const char *name, size_t length)
{
    listener->key.length = 0;
    for (size_t rest = stop; rest > 0; rest /= 64)
        buf_add_char(&listener->key, (char)('0' + rest % 64));
    buf_add_char(&listener->key, ' ');
    buf_add(&listener->key, name, length);
    if (!map_add(&listener->asked, listener->key.data))
        return;
    add_number(listener->questions, (uint32_t)stop);
    buf_add(listener->questions, name, strnlen(name, length));
    buf_add_char(listener->questions, '\0');
}

static void hear_lookup(const char *name, size_t length, uint32_t moment, void *context)
{
    struct listener *const listener = context;
    const struct inclusion *const inclusion = listener->inclusion;
    size_t low = 0;

    for (size_t high = inclusion->stop_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (inclusion->stops[middle].moment < moment)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < inclusion->stop_count && inclusion->stops[low].moment == moment)
        add_question(listener, low, name, length);
    if (moment == listener->trace->macro_count)
        add_question(listener, inclusion->stop_count, name, length);
}

static void work_out(const struct trace *trace, const struct inclusion *inclusion,
                     struct buf *outcome, struct buf *questions)
{
    struct listener listener = {trace, inclusion, .questions = questions};
    struct trace overheard = *trace;

    overheard.on_lookup = hear_lookup;
    overheard.lookup_context = &listener;
    outcome_write(&overheard, inclusion, outcome);
    map_free(&listener.asked);
    buf_free(&listener.key);
}

static struct map_entry *enter_digest(struct map *map, struct digest key)
{
    char name[DIGEST_TEXT_BYTES];

    digest_format(key, name);
    return map_enter(map, name);
}

static struct buf *questions_under(struct memo *memo, struct store *store, struct digest key)
{
    struct map_entry *const entry = enter_digest(&memo->questions, key);

    if (!entry->value)
        store_cache_get(store, key, entry->value = mem_alloc(1, sizeof(struct buf)));
    return entry->value;
}

/* Returns the outcome that has a key, from text if that has one or else from the store; or NULL. */
static json_t *outcome_under(struct memo *memo, struct store *store, struct digest key,
                             struct buf *text, struct pool *pool)
{
    struct map_entry *const entry = enter_digest(&memo->outcomes, key);

    if (!entry->value && (text->data || store_cache_get(store, key, text)))
        entry->value = encode_number(pool_merge(pool, text->data));
    buf_free(text);
    return entry->value;
}

/* Puts questions in the first list that is empty, unless one has them; or else in the last. */
static void keep_questions(struct memo *memo, struct store *store, struct digest output,
                           const struct buf *questions)
{
    for (size_t i = 1; i <= MOST_LISTS; i++, output.low++) {
        struct buf *const list = questions_under(memo, store, output);
        if (list->length == questions->length &&
            memcmp(list->data, questions->data, list->length) == 0)
            return;
        if (list->length > 0 && i < MOST_LISTS)
            continue;
        list->length = 0;
        buf_add(list, questions->data, questions->length);
        store_cache_put(store, output, (struct digest){0}, list->data, list->length);
        return;
    }
}

json_t *memo_outcome(struct memo *memo, struct value_target *target,
                     const struct inclusion *inclusion, struct pool *pool)
{
    struct store *const store = target->trace->unit->config->store;
    const struct digest output = digest_of_output(memo, target, inclusion);
    struct buf text = {0}, questions = {0};

    for (size_t i = 0; i < MOST_LISTS; i++) {
        const struct buf *const list =
            questions_under(memo, store, (struct digest){output.high, output.low + i});
        if (list->length == 0)
            break;
        json_t *const known = outcome_under(
            memo, store, digest_of_answers(output, list, target, inclusion), &text, pool);
        if (known)
            return known;
    }
    work_out(target->trace, inclusion, &text, &questions);
    const struct digest key = digest_of_answers(output, &questions, target, inclusion);
    keep_questions(memo, store, output, &questions);
    store_cache_put(store, key, (struct digest){0}, text.data, text.length);
    buf_free(&questions);
    return outcome_under(memo, store, key, &text, pool);
}

void memo_free(struct memo *memo)
{
    for (size_t i = 0; i < memo->questions.count; i++) {
        buf_free(memo->questions.entries[i].value);
        free(memo->questions.entries[i].value);
    }
    for (size_t i = 0; i < memo->outcomes.count; i++)
        json_decref(memo->outcomes.entries[i].value);
    map_free(&memo->questions);
    map_free(&memo->outcomes);
}
