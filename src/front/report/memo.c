#include "front/report/memo.h"

#include "base/mem.h"
#include "base/sorted.h"
#include "front/report/outcome.h"
#include "query/trace/survey.h"
#include "record/store.h"

#include <string.h>

/* Units may reach one output through different macros. This many lists of questions are tried. */
enum { MOST_LISTS = 16 };

/* A question is the index of one of the inclusion's stops, and then a terminated name. The index
 * after the last stands for the end of the unit. */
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
    const size_t stop = SORTED_FIND(inclusion->stops, inclusion->stop_count, moment, moment);

    if (stop < inclusion->stop_count && inclusion->stops[stop].moment == moment)
        add_question(listener, stop, name, length);
    if (moment == listener->trace->macro_count)
        add_question(listener, inclusion->stop_count, name, length);
}

/* Appends an inclusion's outcome, as outcome_write does, and each question that came up, once. */
static void overhear(const struct trace *trace, const struct inclusion *inclusion,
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

/* Another build of gmpp may word an outcome otherwise, so the program is part of every key. */
static struct digest take_digest(struct buf *buf)
{
    static struct digest program;

    if (!digest_is_known(program))
        program = stamp_program("/proc/self/exe");
    buf_add(buf, &program, sizeof program);
    const struct digest digest = digest_bytes(buf->data, buf->length);
    buf_free(buf);
    return digest;
}

static struct digest digest_of_output(struct memo *memo, const struct value_target *target,
                                      const struct inclusion *inclusion)
{
    const struct source *const source = inclusion->source;
    struct buf all = {0};

    if (memo->source != source)
        memo->text = digest_bytes(source->text.data, source->text.length);
    memo->source = source;
    buf_add(&all, &memo->text, sizeof memo->text);
    buf_format(&all, "%u %u %d %zu %s\n", lex_dialect_number(source->dialect),
               lex_dialect_number(target->trace->dialect), target->knows_ascii,
               inclusion->stop_count, inclusion->name);
    buf_add(&all, inclusion->taken, source->directive_count);
    for (size_t i = 1; i < inclusion->stop_count; i++) {
        const uint32_t stop = 2 * inclusion->stops[i].line +
                              (inclusion->stops[i].moment > inclusion->stops[i - 1].moment);
        buf_add(&all, &stop, sizeof stop);
    }
    for (size_t i = 0; i < inclusion->piece_count; i++) {
        const struct piece *const piece = &inclusion->pieces[i];
        buf_add(&all, (uint32_t[]){piece->line, piece->length}, 2 * sizeof(uint32_t));
        buf_add(&all, piece->text, piece->length);
    }
    return take_digest(&all);
}

/* Puts some questions to an inclusion that has the same stops as the one that raised them. */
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

static struct buf *questions_under(struct memo *memo, struct digest key)
{
    struct map_entry *const entry = map_enter(&memo->questions, digest_name(key).text);

    if (!entry->value)
        store_cache_get(memo->store, key, entry->value = mem_alloc(1, sizeof(struct buf)));
    return entry->value;
}

/* Returns the key of one of the lists of questions for an output. */
static struct digest list_key(struct digest output, size_t index)
{
    struct buf all = {0};

    buf_add(&all, &output, sizeof output);
    buf_format(&all, "list %zu", index);
    return take_digest(&all);
}

/* Returns the outcome that has a key, bringing it into the pool if the store has it; or NULL. */
static json_t *outcome_under(struct memo *memo, struct digest key, struct pool *pool)
{
    struct map_entry *const entry = map_enter(&memo->outcomes, digest_name(key).text);
    struct buf text = {0};

    if (!entry->value && store_cache_get(memo->store, key, &text))
        entry->value = encode_number(pool_merge(pool, text.data));
    buf_free(&text);
    return entry->value;
}

/* Puts questions in the first list that is empty, unless one has them; or else in the last. */
static void keep_questions(struct memo *memo, struct digest output, const struct buf *questions)
{
    for (size_t i = 1; i <= MOST_LISTS; i++) {
        const struct digest key = list_key(output, i);
        struct buf *const list = questions_under(memo, key);
        if (list->length > 0 && list->length == questions->length &&
            memcmp(list->data, questions->data, list->length) == 0)
            return;
        if (list->length > 0 && i < MOST_LISTS)
            continue;
        list->length = 0;
        buf_add(list, questions->data, questions->length);
        store_cache_put(memo->store, key, (struct digest){0}, list->data, list->length);
        return;
    }
}

/* Returns the key of an inclusion's outcome, which is then in the pool. */
static struct digest find_outcome(struct memo *memo, struct digest output,
                                  struct value_target *target, const struct inclusion *inclusion,
                                  struct pool *pool)
{
    struct buf text = {0}, questions = {0};

    for (size_t i = 1; i <= MOST_LISTS; i++) {
        const struct buf *const list = questions_under(memo, list_key(output, i));
        if (list->length == 0)
            break;
        const struct digest key = digest_of_answers(output, list, target, inclusion);
        if (outcome_under(memo, key, pool))
            return key;
    }
    overhear(target->trace, inclusion, &text, &questions);
    const struct digest key = digest_of_answers(output, &questions, target, inclusion);
    keep_questions(memo, output, &questions);
    buf_free(&questions);
    store_cache_put(memo->store, key, (struct digest){0}, text.data, text.length);
    struct map_entry *const entry = map_enter(&memo->outcomes, digest_name(key).text);
    if (!entry->value)
        entry->value = encode_number(pool_merge(pool, text.data));
    buf_free(&text);
    return key;
}

void memo_begin(struct memo_visit *visit, const struct trace *trace)
{
    const struct unit *const unit = trace->unit;
    struct buf all = {0};

    *visit = (struct memo_visit){0};
    value_open_target(&visit->target, trace);
    if (!unit->watched || survey_is_altered(unit))
        return;
    buf_add(&all, &unit->key, sizeof unit->key);
    buf_format(&all, "%s\n%s", unit->config->tree, unit->config->top ? unit->config->top : "");
    visit->key = take_digest(&all);
    store_cache_get(unit->config->store, visit->key, &visit->then);
}

json_t *memo_outcome(struct memo *memo, struct memo_visit *visit, const struct inclusion *inclusion,
                     struct pool *pool)
{
    const struct digest output = digest_of_output(memo, &visit->target, inclusion);
    struct {
        struct digest output, key;
    } note = {{0}, {0}};

    memo->store = visit->target.trace->unit->config->store;
    if (visit->now.length + sizeof note <= visit->then.length)
        memcpy(&note, visit->then.data + visit->now.length, sizeof note);
    if (!digest_same(note.output, output) || !outcome_under(memo, note.key, pool))
        note.key = find_outcome(memo, output, &visit->target, inclusion, pool);
    note.output = output;
    buf_add(&visit->now, &note, sizeof note);
    return outcome_under(memo, note.key, pool);
}

void memo_end(struct memo_visit *visit)
{
    if (digest_is_known(visit->key) && visit->now.length != visit->then.length)
        store_cache_put(visit->target.trace->unit->config->store, visit->key, (struct digest){0},
                        visit->now.data, visit->now.length);
    value_close_target(&visit->target);
    buf_free(&visit->then);
    buf_free(&visit->now);
}

void memo_print_text(const struct memo *memo, const struct source *source, struct buf *out)
{
    const struct digest text = digest_bytes(source->text.data, source->text.length);
    const size_t start = out->length;
    struct buf all = {0};

    buf_add(&all, &text, sizeof text);
    buf_format(&all, "text %u", lex_dialect_number(source->dialect));
    const struct digest key = take_digest(&all);
    if (store_cache_get(memo->store, key, out))
        return;
    out->length = start;
    const struct encoding encoding = encode_detect_source(source);
    buf_format(out, "{\"isLatin1\":%s,\"lines\":", encoding.is_latin1 ? "true" : "false");
    encode_print_lines(out, &source->text, encoding);
    buf_add_char(out, '}');
    store_cache_put(memo->store, key, (struct digest){0}, out->data + start, out->length - start);
}

void memo_free(struct memo *memo)
{
    for (size_t i = 0; i < memo->questions.count; i++)
        buf_free(memo->questions.entries[i].value);
    for (size_t i = 0; i < memo->outcomes.count; i++)
        json_decref(memo->outcomes.entries[i].value);
    map_free_all(&memo->questions);
    map_free(&memo->outcomes);
}
