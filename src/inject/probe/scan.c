#include "inject/probe/scan.h"

#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

void scan_next(struct scan *scan)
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
