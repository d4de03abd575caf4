/* The grammar of POSIX's shell, by recursive descent. It errs towards accepting: the text is one
 * that a real shell is running. */
#include "inject/probe/shell.h"

#include "base/mem.h"
#include "base/text.h"
#include "inject/probe/scan.h"
#include "lang/cc/words.h"

#include <stdlib.h>
#include <string.h>

static struct shell_node *parse_list(struct scan *scan);
static struct shell_node *parse_command(struct scan *scan);

static struct shell_node *add_node(struct scan *scan, enum shell_kind kind)
{
    struct shell_node *const node = mem_alloc(1, sizeof *node);

    node->kind = kind;
    return *MEM_APPEND(scan->shell->nodes, scan->shell->count) = node;
}

static struct shell_node *wrap(struct scan *scan, enum shell_kind kind, struct shell_node *first)
{
    struct shell_node *const node = add_node(scan, kind);

    node->first = first;
    return node;
}

/* Tells whether the token in hand is one of these keywords and operators. */
static bool is_at(const struct scan *scan, const char *choices)
{
    return scan->kind != SCAN_END && scan->is_bare && scan->text.length > 0 &&
           text_among(scan->text.data, choices);
}

static bool take(struct scan *scan, const char *choices)
{
    const bool found = is_at(scan, choices);

    if (found)
        scan_next(scan);
    return found;
}

static void expect(struct scan *scan, const char *choices)
{
    if (!take(scan, choices)) {
        scan->failed = true;
        scan->kind = SCAN_END;
    }
}

static void skip_all(struct scan *scan, const char *choices)
{
    while (take(scan, choices))
        continue;
}

static void take_words(struct scan *scan, struct strvec *words)
{
    for (; scan->kind == SCAN_WORD; scan_next(scan))
        strvec_add(words, scan->text.data);
}

/* Takes a redirection, and returns what it does with stdout. */
static enum shell_output take_redirection(struct scan *scan)
{
    const bool starts_document = is_at(scan, "<< <<-"), truncates = is_at(scan, "> >|");
    const bool writes = scan->fd == 1 && !is_at(scan, ">&");

    scan_next(scan);
    if (is_at(scan, "(")) { /* bash's <(...) */
        scan->at = scan_substitution(scan, scan->at);
        scan->kind = SCAN_WORD;
    }
    const bool to_file = writes && !text_after(scan->text.data, "/dev/");
    if (starts_document)
        strvec_add(&scan->here_ends, scan->text.data);
    scan->failed |= scan->kind != SCAN_WORD;
    scan_next(scan);
    return !to_file ? SHELL_TO_CALLER : truncates ? SHELL_TO_OWN_FILE : SHELL_TO_SHARED_FILE;
}

/* Notes that the output of the nodes from that one on reaches a file. */
static void share_output(const struct scan *scan, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        if (scan->shell->nodes[i]->output == SHELL_TO_CALLER)
            scan->shell->nodes[i]->output = SHELL_TO_SHARED_FILE;
}

static struct shell_node *parse_simple(struct scan *scan)
{
    struct shell_node *const node = add_node(scan, SHELL_SIMPLE);

    while (scan->kind == SCAN_WORD || scan->kind == SCAN_REDIRECTION) {
        if (scan->kind == SCAN_REDIRECTION) {
            const enum shell_output output = take_redirection(scan);
            node->output = output ? output : node->output;
            continue;
        }
        if (node->words.count == 0 && words_is_assignment(scan->text.data))
            strvec_add(&node->assignments, scan->text.data);
        else if (node->words.count > 0 || !is_at(scan, "exec command time function"))
            strvec_add(&node->words, scan->text.data);
        scan_next(scan);
    }
    if (node->words.count == 1 && take(scan, "(")) {
        expect(scan, ")");
        skip_all(scan, "\n");
        struct shell_node *const body = parse_command(scan);
        map_enter(&scan->shell->functions, node->words.items[0])->value = body;
        strvec_free(&node->words);
    }
    return node;
}

static struct shell_node *parse_if(struct scan *scan)
{
    struct shell_node *const outermost = add_node(scan, SHELL_IF), *node = outermost;

    for (;; node = node->third = add_node(scan, SHELL_IF)) {
        node->first = parse_list(scan);
        expect(scan, "then");
        node->second = parse_list(scan);
        if (!take(scan, "elif"))
            break;
    }
    if (take(scan, "else"))
        node->third = parse_list(scan);
    expect(scan, "fi");
    return outermost;
}

static struct shell_node *parse_loop(struct scan *scan)
{
    struct shell_node *const node = add_node(scan, SHELL_WHILE);

    if (take(scan, "for")) {
        scan_next(scan);
        skip_all(scan, "\n");
        if (take(scan, "in"))
            take_words(scan, &node->words);
        skip_all(scan, "; \n");
    } else if (take(scan, "until")) {
        node->first = wrap(scan, SHELL_NOT, parse_list(scan));
    } else {
        expect(scan, "while");
        node->first = parse_list(scan);
    }
    expect(scan, "do");
    node->second = parse_list(scan);
    expect(scan, "done");
    return node;
}

static struct shell_node *parse_case(struct scan *scan)
{
    struct shell_node *const node = add_node(scan, SHELL_CASE), **end = &node->first;

    strvec_add(&node->words, scan->text.data);
    scan_next(scan);
    skip_all(scan, "\n");
    expect(scan, "in");
    for (skip_all(scan, "\n"); scan->kind != SCAN_END && !is_at(scan, "esac");
         skip_all(scan, ";; \n")) {
        while (scan->kind == SCAN_WORD || is_at(scan, "( |"))
            scan_next(scan);
        expect(scan, ")");
        *end = wrap(scan, SHELL_GROUP, parse_list(scan));
        end = &(*end)->next;
    }
    expect(scan, "esac");
    return node;
}

static struct shell_node *parse_group(struct scan *scan, enum shell_kind kind, const char *closer)
{
    struct shell_node *const node = wrap(scan, kind, parse_list(scan));

    expect(scan, closer);
    return node;
}

static struct shell_node *parse_command(struct scan *scan)
{
    const size_t from = scan->shell->count;

    if (++scan->depth > SHELL_MOST_DEPTH)
        expect(scan, "");
    struct shell_node *const node = take(scan, "(")    ? parse_group(scan, SHELL_SUBSHELL, ")")
                                    : take(scan, "{")  ? parse_group(scan, SHELL_GROUP, "}")
                                    : take(scan, "if") ? parse_if(scan)
                                    : is_at(scan, "for while until") ? parse_loop(scan)
                                    : take(scan, "case")             ? parse_case(scan)
                                                                     : parse_simple(scan);
    while (scan->kind == SCAN_REDIRECTION)
        if (take_redirection(scan) != SHELL_TO_CALLER)
            share_output(scan, from, scan->shell->count);
    scan->depth--;
    return node;
}

static struct shell_node *parse_pipeline(struct scan *scan)
{
    const size_t from = scan->shell->count;
    const bool is_negated = take(scan, "!");
    struct shell_node *node = parse_command(scan), *last = node;

    while (take(scan, "| |&")) {
        const size_t to = scan->shell->count;
        skip_all(scan, "\n");
        last = last->next = parse_command(scan);
        if (last->output != SHELL_TO_CALLER)
            share_output(scan, from, to);
    }
    if (node->next)
        node = wrap(scan, SHELL_PIPELINE, node);
    return is_negated ? wrap(scan, SHELL_NOT, node) : node;
}

/* Parses up to a keyword or operator that closes a list. */
static struct shell_node *parse_list(struct scan *scan)
{
    struct shell_node *list = NULL, **end = &list;

    for (skip_all(scan, "\n");
         scan->kind != SCAN_END && !is_at(scan, ") } ;; then elif else fi do done esac");
         skip_all(scan, "; \n")) {
        const char *const start = scan->at;
        struct shell_node *last = *end = parse_pipeline(scan);
        while (is_at(scan, "&& ||")) {
            const bool is_and = is_at(scan, "&&");
            scan_next(scan);
            skip_all(scan, "\n");
            last = last->next = parse_pipeline(scan);
            last->joint = is_and ? SHELL_AND : SHELL_OR;
        }
        if (take(scan, "&"))
            last = *end = wrap(scan, SHELL_BACKGROUND, *end);
        if (scan->at == start && scan->kind != SCAN_END && !is_at(scan, "; \n"))
            expect(scan, "");
        end = &last->next;
    }
    return list;
}

/* Parses a text inside outer's, and returns where it stopped: at its end, or past a ). */
static const char *parse_inner(struct scan *outer, const char *text, struct shell_node **list)
{
    struct scan scan = {.shell = outer->shell, .at = text, .depth = outer->depth + 1};

    scan.failed = scan.depth > SHELL_MOST_DEPTH;
    scan_next(&scan);
    *list = parse_list(&scan);
    outer->failed |= scan.failed || (scan.kind != SCAN_END && !is_at(&scan, ")"));
    buf_free(&scan.text);
    strvec_free(&scan.here_ends);
    return scan.at;
}

const char *scan_substitution(struct scan *outer, const char *text)
{
    const size_t from = outer->shell->count;
    struct shell_node *list;
    const char *const rest = parse_inner(outer, text, &list);

    for (size_t i = from; i < outer->shell->count; i++)
        outer->shell->nodes[i]->is_substituted = true;
    return rest;
}

/* Lists what an eval may be given: for `eval $step`, each value that the text assigns to step. */
static void list_evaluated(const struct shell *shell, const struct strvec *words,
                           struct strvec *texts)
{
    if (words->count != 2 || word_has_text(words->items[1])) {
        strvec_adopt(texts,
                     strvec_join(&(struct strvec){words->items + 1, words->count - 1, 0}, " "));
        return;
    }
    for (size_t i = 0; i < shell->count; i++) {
        for (size_t a = 0; a < shell->nodes[i]->assignments.count; a++) {
            const char *const assignment = shell->nodes[i]->assignments.items[a];
            const size_t length = strcspn(assignment, "=");
            if (word_is_variable(words->items[1], assignment, length))
                strvec_add(texts, assignment + length + 1);
        }
    }
}

/* What an eval runs may hold another, so their number and size are bounded. */
static void parse_evals(struct scan *scan)
{
    size_t evals = 0, bytes = 0;

    for (size_t i = 0; i < scan->shell->count && !scan->failed; i++) {
        struct shell_node *const node = scan->shell->nodes[i], **end = &node->first;
        struct strvec texts = {0};
        if (node->kind != SHELL_SIMPLE || node->words.count < 2 ||
            !text_is(node->words.items[0], "eval"))
            continue;
        scan->failed = ++evals > SHELL_MOST_DEPTH;
        list_evaluated(scan->shell, &node->words, &texts);
        for (size_t t = 0; t < texts.count && !scan->failed; t++, end = &(*end)->next) {
            const size_t from = scan->shell->count;
            scan->failed = (bytes += strlen(texts.items[t])) > SHELL_MOST_BYTES;
            *end = add_node(scan, SHELL_GROUP);
            parse_inner(scan, texts.items[t], &(*end)->first);
            if (node->output != SHELL_TO_CALLER)
                share_output(scan, from, scan->shell->count);
            for (size_t n = from; n < scan->shell->count; n++)
                scan->shell->nodes[n]->is_substituted |= node->is_substituted;
        }
        strvec_free(&texts);
    }
}

bool shell_parse(struct shell *shell, const char *text)
{
    struct scan scan = {.shell = shell};

    *shell = (struct shell){0};
    if (strlen(text) > SHELL_MOST_BYTES || *parse_inner(&scan, text, &shell->list))
        return false;
    parse_evals(&scan);
    return !scan.failed;
}

void shell_free(struct shell *shell)
{
    for (size_t i = 0; i < shell->count; i++) {
        strvec_free(&shell->nodes[i]->assignments);
        strvec_free(&shell->nodes[i]->words);
        free(shell->nodes[i]);
    }
    free(shell->nodes);
    map_free(&shell->functions);
}
