/* The shell's tree is walked once, with no command run. At the command in question a failure is
 * put in, and from there every way that the shell could take is followed at once. In
 *
 *     cc -c a.c; rc=$?; rm -f tmp; test $rc = 0 || exit 1
 *
 * rc is known not to be 0, so the test fails, and no way ends well: the failure is fatal. If some
 * way does end well, what matters is whether the failure chose between ways on the road there. */
#include "inject/probe/fate.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/strvec.h"
#include "base/text.h"
#include "inject/probe/word.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KNOWN = 4 }; /* variables */

enum truth { TRUTH_NO, TRUTH_YES, TRUTH_EITHER };

/* What holds on all the ways that lead to some point. {0} is that there is none. */
struct state {
    bool reached;
    bool is_fresh;  /* the status is still that of the failure */
    bool is_heeded; /* the failure has chosen between ways */
    struct known {
        const char *assignment, *value;
    } known[MOST_KNOWN];
};

/* The ways to a point, by the status there. */
struct ways {
    struct state good, bad;
};

/* The value of $? after a failure. It is compared by its address. */
static const char state_not_zero[] = "not 0";

static bool is_same_name(const char *a, const char *b)
{
    return a && b && strncmp(a, b, strcspn(a, "=") + 1) == 0;
}

/* Returns what holds whichever of the two led here. */
static struct state state_join(struct state a, struct state b)
{
    if (!a.reached || !b.reached)
        return a.reached ? a : b;
    a.is_fresh |= b.is_fresh;
    a.is_heeded |= b.is_heeded;
    for (size_t i = 0; i < MOST_KNOWN; i++) {
        bool agrees = false;
        for (size_t j = 0; j < MOST_KNOWN; j++)
            agrees |= is_same_name(a.known[i].assignment, b.known[j].assignment) &&
                      text_is(a.known[i].value, b.known[j].value);
        if (!agrees)
            a.known[i].assignment = NULL;
    }
    return a;
}

/* Returns the ways of both. */
static struct ways ways_join(struct ways a, struct ways b)
{
    return (struct ways){state_join(a.good, b.good), state_join(a.bad, b.bad)};
}

/* Notes that the status is acted on, if it is the failure's. */
static struct state state_heed(struct state state)
{
    state.is_heeded |= state.is_fresh;
    return state;
}

/* Returns a word's value, or NULL if it is not known. status is that of $?. */
static const char *state_value(const struct state *state, const char *status, const char *word)
{
    if (!strstr(word, WORD_GAP))
        return word;
    if (word_is_variable(word, "?", 1))
        return status;
    for (size_t i = 0; i < MOST_KNOWN; i++) {
        const char *const assignment = state->known[i].assignment;
        if (assignment && word_is_variable(word, assignment, strcspn(assignment, "=")))
            return state->known[i].value;
    }
    return NULL;
}

/* Follows NAME=WORD. */
static void state_assign(struct state *state, const char *status, const char *assignment)
{
    const char *const value = state_value(state, status, strchr(assignment, '=') + 1);
    struct known *place = NULL;

    for (size_t i = MOST_KNOWN; i-- > 0;) {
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

/* Works out `test` or `[`, for the forms that check a saved status. */
static enum truth state_test(const struct state *state, const char *status,
                             const struct strvec *words)
{
    char *const *const word = words->items + 1;
    const size_t count = words->count - (text_is(words->items[0], "test") ? 1 : 2);

    if (count == 3)
        return compare(state_value(state, status, word[0]), word[1],
                       state_value(state, status, word[2]));
    const char *const value = count == 2 ? state_value(state, status, word[1]) : NULL;
    return value && text_among(word[0], "-z -n") ? !*value == text_is(word[0], "-z") : TRUTH_EITHER;
}

/* Returns the ways out of a command that succeeds, fails, or may do either. */
static struct ways ways_from(struct state state, enum truth succeeds)
{
    const struct state none = {0};
    return (struct ways){succeeds != TRUTH_NO ? state : none, succeeds != TRUTH_YES ? state : none};
}

enum { MOST_VISITS = 200000 };

struct walk {
    const struct shell *shell;
    const struct shell_node *failing;
    const char *output;
    bool exits_on_error, is_in_condition, has_failed, is_lost;
    size_t visits, depth;
    struct ways exits, returns, breaks;
};

static struct ways walk_list(struct walk *walk, const struct shell_node *list, struct ways ways);
static struct ways walk_node(struct walk *walk, const struct shell_node *node, struct ways ways);

/* A script may learn of the failure from $?, or by looking for the file that is not there. */
static struct state heed_words(const struct walk *walk, struct state state,
                               const struct strvec *words)
{
    for (size_t i = 0; i < words->count && state.reached; i++) {
        const char *const word = words->items[i];
        if (strstr(word, WORD_GAP "?"))
            state = state_heed(state);
        if (i > 0 && walk->output && text_among(words->items[0], "test [ [[") &&
            text_among(words->items[i - 1], "-e -f -r -s -x") && word_has_text(word) &&
            word_may_be(path_base(word), path_base(walk->output)))
            state.is_heeded = true;
    }
    return state;
}

/* Follows a simple command from one state, in which $? is status. */
static struct ways step(struct walk *walk, const struct shell_node *node, struct state state,
                        const char *status)
{
    const struct strvec *const words = &node->words;
    const char *const name = words->count > 0 ? words->items[0] : ":";

    state = heed_words(walk, heed_words(walk, state, &node->assignments), words);
    if (text_among(name, "exit return")) {
        const char *const value =
            words->count > 1 ? state_value(&state, status, words->items[1]) : status;
        struct ways *const end = text_is(name, "exit") ? &walk->exits : &walk->returns;
        *end = ways_join(*end, ways_from(state, value ? text_is(value, "0") : TRUTH_EITHER));
        return (struct ways){0};
    }
    state.is_fresh = false;
    for (size_t i = 0; words->count == 0 && i < node->assignments.count; i++)
        state_assign(&state, status, node->assignments.items[i]);
    if (text_among(name, "break continue")) {
        walk->breaks.good = state_join(walk->breaks.good, state);
        return (struct ways){0};
    }
    return ways_from(state, text_among(name, "test [ [[")       ? state_test(&state, status, words)
                            : text_is(path_base(name), "false") ? TRUTH_NO
                            : text_among(name, ": true echo")   ? TRUTH_YES
                                                                : TRUTH_EITHER);
}

/* Follows each node of a list as one that may be taken. */
static struct ways walk_choices(struct walk *walk, const struct shell_node *list, struct ways ways)
{
    struct ways after = {0};

    for (; list; list = list->next)
        after = ways_join(after, walk_node(walk, list, ways));
    return after;
}

static struct ways walk_function(struct walk *walk, const struct shell_node *body, struct ways ways)
{
    const struct ways outer = walk->returns;

    walk->returns = (struct ways){0};
    ways = walk_node(walk, body, ways);
    ways = ways_join(ways, walk->returns);
    walk->returns = outer;
    return ways;
}

static struct ways walk_simple(struct walk *walk, const struct shell_node *node, struct ways ways)
{
    const char *const name = node->words.count > 0 ? node->words.items[0] : "";
    const struct shell_node *const body = map_get(&walk->shell->functions, name);

    for (size_t i = 1; text_is(name, "set") && i < node->words.count; i++) {
        const char *const word = node->words.items[i], *const before = node->words.items[i - 1];
        if (text_is(word, "errexit"))
            walk->exits_on_error = *before == '-';
        else if (i == 1 && strchr("-+", *word) && strchr(word, 'e'))
            walk->exits_on_error = *word == '-';
    }
    if (body || node->first) {
        ways.bad = heed_words(walk, ways.bad, &node->words);
        return body ? walk_function(walk, body, ways) : walk_choices(walk, node->first, ways);
    }
    ways = ways_join(step(walk, node, ways.good, "0"), step(walk, node, ways.bad, state_not_zero));
    if (node == walk->failing) {
        ways.bad = state_join(ways.bad, (struct state){.reached = true, .is_fresh = true});
        walk->has_failed = true;
    }
    return ways;
}

/* Follows a node that has a process of its own, which exit ends and whose variables are lost. */
static struct ways walk_apart(struct walk *walk, const struct shell_node *node, struct ways ways)
{
    const struct ways outer = walk->exits;
    const struct state before = state_join(ways.good, ways.bad);
    const bool exits_on_error = walk->exits_on_error;

    walk->exits = (struct ways){0};
    if (node->kind == SHELL_PIPELINE) {
        /* What the later commands make of the failure's messages decides the status. */
        ways = walk_choices(walk, node->first, ways);
        ways = ways_join(ways, walk->exits);
        ways = ways_from(state_join(ways.good, ways.bad), TRUTH_EITHER);
    } else {
        ways = walk_list(walk, node->first, ways);
        ways = ways_join(ways, walk->exits);
    }
    if (node->kind == SHELL_BACKGROUND) /* wait may get the status */
        ways = ways_from(state_heed(state_join(ways.good, ways.bad)), TRUTH_YES);
    memcpy(ways.good.known, before.known, sizeof before.known);
    memcpy(ways.bad.known, before.known, sizeof before.known);
    walk->exits = outer;
    walk->exits_on_error = exits_on_error;
    return ways;
}

static struct ways walk_condition(struct walk *walk, const struct shell_node *list,
                                  struct ways ways)
{
    const bool outer = walk->is_in_condition;

    walk->is_in_condition = true;
    ways = walk_list(walk, list, ways);
    walk->is_in_condition = outer;
    return ways;
}

static struct ways walk_if(struct walk *walk, const struct shell_node *node, struct ways ways)
{
    ways = walk_condition(walk, node->first, ways);
    const struct state yes = state_heed(ways.good), no = state_heed(ways.bad);
    ways = walk_list(walk, node->second, ways_from(yes, TRUTH_YES));
    return ways_join(
        ways, walk_list(walk, node->third, ways_from(no, node->third ? TRUTH_NO : TRUTH_YES)));
}

/* The first round may put the failure in, and the second takes it through the whole loop. */
static struct ways walk_loop(struct walk *walk, const struct shell_node *node, struct ways ways)
{
    const struct ways outer = walk->breaks;
    struct ways after = {0};

    walk->breaks = (struct ways){0};
    for (int round = 0; round < 2; round++) {
        if (node->first) {
            ways = walk_condition(walk, node->first, ways);
            after.good = state_join(after.good, state_heed(ways.bad));
            ways = ways_from(state_heed(ways.good), TRUTH_YES);
        } else {
            after = ways_join(after, ways);
        }
        ways = walk_list(walk, node->second, ways);
        ways = ways_join(ways, walk->breaks);
        after = ways_join(after, ways);
        if (!ways.good.reached && !ways.bad.reached)
            break;
    }
    walk->breaks = outer;
    return after;
}

static struct ways walk_kind(struct walk *walk, const struct shell_node *node, struct ways ways)
{
    switch (node->kind) {
    case SHELL_SIMPLE:
        return walk_simple(walk, node, ways);
    case SHELL_GROUP:
        return walk_list(walk, node->first, ways);
    case SHELL_NOT:
        ways = walk_condition(walk, node->first, ways);
        return (struct ways){state_heed(ways.bad), ways.good};
    case SHELL_IF:
        return walk_if(walk, node, ways);
    case SHELL_WHILE:
        return walk_loop(walk, node, ways);
    case SHELL_CASE:
        ways.bad = heed_words(walk, ways.bad, &node->words);
        return ways_join(walk_choices(walk, node->first, ways),
                         ways_from(state_join(ways.good, ways.bad), TRUTH_YES));
    default:
        return walk_apart(walk, node, ways);
    }
}

static struct ways walk_node(struct walk *walk, const struct shell_node *node, struct ways ways)
{
    walk->is_lost |= ++walk->visits > MOST_VISITS || walk->depth > SHELL_MOST_DEPTH;
    if (walk->is_lost)
        return ways;
    walk->depth++;
    ways = walk_kind(walk, node, ways);
    walk->depth--;
    const bool may_exit = node->kind == SHELL_SIMPLE || node->kind == SHELL_SUBSHELL;
    if (may_exit && walk->exits_on_error && !walk->is_in_condition) {
        walk->exits.bad = state_join(walk->exits.bad, ways.bad);
        ways.bad = (struct state){0};
    }
    return ways;
}

static struct ways walk_list(struct walk *walk, const struct shell_node *list, struct ways ways)
{
    const bool outer = walk->is_in_condition;

    for (const struct shell_node *node = list; node; node = node->next) {
        struct ways past = {0};
        if (node->joint == SHELL_AND) {
            past.bad = state_heed(ways.bad);
            ways = ways_from(state_heed(ways.good), TRUTH_YES);
        } else if (node->joint == SHELL_OR) {
            past.good = state_heed(ways.good);
            ways = ways_from(state_heed(ways.bad), TRUTH_NO);
        }
        walk->is_in_condition = outer || (node->next && node->next->joint != SHELL_THEN);
        ways = ways_join(past, walk_node(walk, node, ways));
    }
    walk->is_in_condition = outer;
    return ways;
}

static enum fate follow(struct walk *walk)
{
    if (walk->failing->is_substituted)
        return FATE_TESTED;
    const struct ways end = walk_list(walk, walk->shell->list, (struct ways){0});
    const struct state good =
        state_join(state_join(end.good, walk->exits.good), walk->returns.good);

    if (walk->is_lost || !walk->has_failed)
        return FATE_UNKNOWN;
    return !good.reached ? FATE_FATAL : good.is_heeded ? FATE_TESTED : FATE_DROPPED;
}

/* `log=$(cc -c a.c 2>&1) || exit 1` only keeps the messages for a while. Returns that assignment,
 * which has the status of the node at index; or NULL. It comes next among the nodes. */
static const struct shell_node *keeper_of(const struct shell *shell, size_t index)
{
    const struct shell_node *const next = index + 1 < shell->count ? shell->nodes[index + 1] : NULL;

    return next && shell->nodes[index]->is_substituted &&
                   !(index > 0 && shell->nodes[index - 1]->is_substituted) &&
                   next->words.count == 0 && next->assignments.count == 1 &&
                   text_ends(next->assignments.items[0], "=" WORD_GAP WORD_GAP_END)
               ? next
               : NULL;
}

/* A command that is one gap, such as "$@" or `if $verbose`, could be any. So it counts only as a
 * last resort. */
static bool may_be(const struct shell_node *node, const char *command, bool is_last_resort)
{
    if (node->kind != SHELL_SIMPLE || node->words.count == 0 ||
        is_last_resort != (node->words.count == 1 && !word_has_text(node->words.items[0])))
        return false;
    char *const pattern = strvec_join(&node->words, "");
    const bool may = word_may_be(pattern, command);
    free(pattern);
    return may;
}

struct fate_answer fate_ask(const struct fate_question *question)
{
    struct fate_answer answer = {FATE_UNKNOWN, FATE_UNKNOWN, SHELL_TO_CALLER};
    struct strvec words = {0};
    struct shell shell;
    size_t found = 0, visits = 0;

    strvec_add_all(&words, question->argv);
    char *const command = strvec_join(&words, "");
    const bool is_parsed = shell_parse(&shell, question->text);
    for (int is_last_resort = 0; is_parsed && found == 0 && is_last_resort <= 1; is_last_resort++) {
        for (size_t i = 0; i < shell.count; i++) {
            const struct shell_node *const node = shell.nodes[i];
            if (!may_be(node, command, is_last_resort))
                continue;
            const struct shell_node *const keeper =
                question->output && !text_is(question->output, "-") ? keeper_of(&shell, i) : NULL;
            struct walk walk = {.shell = &shell,
                                .failing = keeper ? keeper : node,
                                .output = question->output,
                                .exits_on_error = question->exits_on_error,
                                .visits = visits};
            enum fate fate = follow(&walk);
            if (keeper)
                fate = fate == FATE_FATAL ? FATE_UNKNOWN : FATE_TESTED;
            visits = walk.visits;
            if (found++ == 0)
                answer = (struct fate_answer){fate, fate, node->output};
            answer.least = fate < answer.least ? fate : answer.least;
            answer.most = fate > answer.most ? fate : answer.most;
            answer.output = node->output == answer.output ? node->output : SHELL_TO_SHARED_FILE;
        }
    }
    shell_free(&shell);
    strvec_free(&words);
    free(command);
    return answer;
}
