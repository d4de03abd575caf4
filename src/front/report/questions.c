/* A question is the index of one of the inclusion's stops, and then a terminated name. The index
 * after the last stands for the end of the unit. */
#include "front/report/questions.h"

#include "front/report/outcome.h"

#include <string.h>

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

void questions_overhear(const struct trace *trace, const struct inclusion *inclusion,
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

void questions_answer(const struct buf *questions, struct value_target *target,
                      const struct inclusion *inclusion, struct buf *answers)
{
    for (size_t at = 0; at < questions->length; at += strlen(questions->data + at) + 1) {
        uint32_t stop;
        memcpy(&stop, questions->data + at, sizeof stop);
        at += sizeof stop;
        add_answer(answers, target, questions->data + at,
                   stop < inclusion->stop_count ? inclusion->stops[stop].moment
                                                : target->trace->macro_count);
    }
}
