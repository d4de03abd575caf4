#include "inject/probe/state.h"

#include "base/text.h"
#include "inject/probe/word.h"

#include <string.h>

const char state_not_zero[] = "not 0";

static bool is_same_name(const char *a, const char *b)
{
    return a && b && strncmp(a, b, strcspn(a, "=") + 1) == 0;
}

struct state state_join(struct state a, struct state b)
{
    if (!a.reached || !b.reached)
        return a.reached ? a : b;
    a.is_fresh |= b.is_fresh;
    a.is_heeded |= b.is_heeded;
    for (size_t i = 0; i < STATE_MOST_KNOWN; i++) {
        bool agrees = false;
        for (size_t j = 0; j < STATE_MOST_KNOWN; j++)
            agrees |= is_same_name(a.known[i].assignment, b.known[j].assignment) &&
                      text_is(a.known[i].value, b.known[j].value);
        if (!agrees)
            a.known[i].assignment = NULL;
    }
    return a;
}

struct ways ways_join(struct ways a, struct ways b)
{
    return (struct ways){state_join(a.good, b.good), state_join(a.bad, b.bad)};
}

struct state state_heed(struct state state)
{
    state.is_heeded |= state.is_fresh;
    return state;
}

const char *state_value(const struct state *state, const char *status, const char *word)
{
    if (!strstr(word, WORD_GAP))
        return word;
    if (word_is_variable(word, "?", 1))
        return status;
    for (size_t i = 0; i < STATE_MOST_KNOWN; i++) {
        const char *const assignment = state->known[i].assignment;
        if (assignment && word_is_variable(word, assignment, strcspn(assignment, "=")))
            return state->known[i].value;
    }
    return NULL;
}

void state_assign(struct state *state, const char *status, const char *assignment)
{
    const char *const value = state_value(state, status, strchr(assignment, '=') + 1);
    struct known *place = NULL;

    for (size_t i = STATE_MOST_KNOWN; i-- > 0;) {
        if (is_same_name(state->known[i].assignment, assignment))
            state->known[i].assignment = NULL;
        if (!state->known[i].assignment)
            place = &state->known[i];
    }
    if (place && value)
        *place = (struct known){assignment, value};
}

static enum truth compare(const char *left, const char *relation, const char *right)
{
    if (!left || !right || (left == state_not_zero && !text_is(right, "0")) ||
        (right == state_not_zero && !text_is(left, "0")))
        return TRUTH_EITHER;
    if (text_among(relation, "= == -eq"))
        return text_is(left, right);
    if (text_among(relation, "!= -ne") || (text_is(relation, "-gt") && text_is(right, "0")))
        return !text_is(left, right);
    return TRUTH_EITHER;
}

enum truth state_test(const struct state *state, const char *status, const struct strvec *words)
{
    char *const *const word = words->items + 1;
    const size_t count = words->count - (text_is(words->items[0], "test") ? 1 : 2);

    if (count == 3)
        return compare(state_value(state, status, word[0]), word[1],
                       state_value(state, status, word[2]));
    const char *const value = count == 2 ? state_value(state, status, word[1]) : NULL;
    return value && text_among(word[0], "-z -n") ? !*value == text_is(word[0], "-z") : TRUTH_EITHER;
}

struct ways ways_from(struct state state, enum truth succeeds)
{
    const struct state none = {0};
    return (struct ways){succeeds != TRUTH_NO ? state : none, succeeds != TRUTH_YES ? state : none};
}
