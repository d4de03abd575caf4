/* The tokens of POSIX's shell, and then its grammar, by recursive descent. It errs towards
 * accepting: the text is one that a real shell is running. */
#include "inject/probe/shell.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/cc/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum scan_kind { SCAN_END, SCAN_WORD, SCAN_OPERATOR, SCAN_REDIRECTION };

struct scan {
    struct shell *shell;
    const char *at; /* past the token in hand */
    unsigned depth;
    bool failed; /* from then on, every token is SCAN_END */

    enum scan_kind kind;
    struct buf text;
    bool is_bare; /* a word has no quote and no gap, so it may be a keyword */
    int fd;       /* the descriptor that a redirection is for */

    struct strvec here_ends; /* of the here-documents that start on the next line */
};

/* Parses the commands of a substitution, from text up to its end or to a ) that closes it, and
 * returns what follows. */
static const char *scan_substitution(struct scan *outer, const char *text);

/* The longer of two that start alike comes first. */
static const char *const redirections[] = {"<<<", "<<-", "<<", "<&", "<>",  "<",
                                           ">>",  ">&",  ">|", ">",  "&>>", "&>"};
static const char *const operators[] = {"&&", "&", "||", "|&", "|", ";;", ";", "(", ")", "\n"};

static void add_gap(struct scan *scan, const char *name, size_t length)
{
    buf_format(&scan->text, WORD_GAP "%.*s" WORD_GAP_END, (int)length, name);
    scan->is_bare = false;
}

/* Passes over what a bracket opens, as in ${a:-{b}} and $((1 + (2))). */
static void skip_brackets(struct scan *scan, char closer)
{
    const char opener = *scan->at;
    size_t open = 0;

    do {
        scan->at += scan->at[0] == '\\' && scan->at[1] ? 2 : 0;
        open += *scan->at == opener;
        open -= *scan->at == closer;
    } while (*scan->at && *++scan->at && open > 0);
    scan->failed |= open > 0;
}

static void scan_backquotes(struct scan *scan)
{
    struct buf inner = {0};

    buf_add_text(&inner, "");
    for (scan->at++; *scan->at && *scan->at != '`'; scan->at++) {
        scan->at += scan->at[0] == '\\' && scan->at[1] && strchr("`$\\", scan->at[1]);
        buf_add_char(&inner, *scan->at);
    }
    scan->failed |= !*scan->at;
    scan->at += *scan->at != '\0';
    scan_substitution(scan, inner.data);
    buf_free(&inner);
    add_gap(scan, "", 0);
}

static void scan_dollar(struct scan *scan)
{
    const char *const name = ++scan->at;

    if (*name == '{') {
        skip_brackets(scan, '}');
        const size_t length = scan->failed ? 0 : (size_t)(scan->at - name) - strlen("{}");
        add_gap(scan, name + 1, strcspn(name, WORD_GAP) > length ? length : 0);
    } else if (text_after(name, "((")) {
        skip_brackets(scan, ')');
        add_gap(scan, "", 0);
    } else if (*name == '(') {
        scan->at = scan_substitution(scan, name + 1);
        add_gap(scan, "", 0);
    } else {
        while (isalnum((unsigned char)*scan->at) || *scan->at == '_')
            scan->at++;
        scan->at += scan->at == name && *name && strchr("?@*#$!-", *name);
        add_gap(scan, name, (size_t)(scan->at - name));
    }
}

/* Takes one byte, escape or expansion of a word, outside single quotes. */
static void scan_piece(struct scan *scan, bool is_quoted)
{
    const char *const at = scan->at;

    if (*at == '\\' && at[1] && (!is_quoted || strchr("$`\"\\\n", at[1]))) {
        buf_add(&scan->text, at + 1, at[1] != '\n');
        scan->is_bare &= at[1] == '\n';
        scan->at += 2;
    } else if (*at == '$') {
        scan_dollar(scan);
    } else if (*at == '`') {
        scan_backquotes(scan);
    } else if (*at == *WORD_GAP) { /* in what eval is given */
        buf_add(&scan->text, at, strcspn(at, WORD_GAP_END));
        scan->at += strcspn(at, WORD_GAP_END);
    } else {
        buf_add_char(&scan->text, *scan->at++);
    }
}

static void scan_quotes(struct scan *scan)
{
    const char quote = *scan->at++;

    while (*scan->at && *scan->at != quote && !scan->failed)
        if (quote == '"')
            scan_piece(scan, true);
        else
            buf_add_char(&scan->text, *scan->at++);
    scan->failed |= !*scan->at;
    scan->at += *scan->at != '\0';
    scan->is_bare = false;
}

/* Returns the length of what the shell matches with files or multiplies, as [ab] and {a,b}. */
static size_t pattern_length(const char *at)
{
    if (*at != '[' && *at != '{')
        return strchr("*?~", *at) != NULL;
    const size_t length = strcspn(at, "]} \t\n;&|()<>'\"`");
    return at[length] == (*at == '[' ? ']' : '}') ? length + 1 : 0;
}

static void scan_word(struct scan *scan)
{
    scan->kind = SCAN_WORD;
    while (!strchr(" \t\n;&|()<>", *scan->at) && !scan->failed) {
        const size_t pattern = pattern_length(scan->at);
        if (pattern > 0) {
            scan->at += pattern;
            add_gap(scan, "", 0);
        } else if (text_after(scan->at, "=(")) { /* an array of bash's */
            scan_piece(scan, false);
            skip_brackets(scan, ')');
            add_gap(scan, "", 0);
        } else if (strchr("'\"", *scan->at)) {
            scan_quotes(scan);
        } else {
            scan_piece(scan, false);
        }
    }
}

static void skip_here_documents(struct scan *scan)
{
    for (size_t i = 0; i < scan->here_ends.count; i++) {
        for (bool ended = false; !ended && *scan->at;) {
            const char *const rest =
                text_after(scan->at + strspn(scan->at, "\t"), scan->here_ends.items[i]);
            ended = rest && strchr("\n", *rest);
            scan->at += strcspn(scan->at, "\n");
            scan->at += *scan->at != '\0';
        }
    }
    strvec_free(&scan->here_ends);
}

static bool take_one_of(struct scan *scan, const char *at, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (text_after(at, choices[i])) {
            buf_add_text(&scan->text, choices[i]);
            scan->at = at + strlen(choices[i]);
            return true;
        }
    }
    return false;
}

/* Takes the next token. */
static void scan_next(struct scan *scan)
{
    scan->text.length = 0;
    buf_add_text(&scan->text, "");
    scan->is_bare = true;
    while (text_after(scan->at += strspn(scan->at, " \t"), "\\\n"))
        scan->at += 2;
    if (*scan->at == '#')
        scan->at += strcspn(scan->at, "\n");
    const char *const start = scan->at, *const past_digit =
                                            start + !!isdigit((unsigned char)*start);

    if (take_one_of(scan, past_digit, redirections, COUNT_OF(redirections))) {
        scan->kind = SCAN_REDIRECTION;
        scan->fd = past_digit > start ? *start - '0' : *start != '<';
    } else if (take_one_of(scan, start, operators, COUNT_OF(operators))) {
        scan->kind = SCAN_OPERATOR;
        if (*start == '\n')
            skip_here_documents(scan);
    } else {
        scan_word(scan);
    }
    if (!*start || scan->failed)
        scan->kind = SCAN_END;
}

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

static const char *scan_substitution(struct scan *outer, const char *text)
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
