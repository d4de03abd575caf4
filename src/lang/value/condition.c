#include "lang/value/condition.h"

#include "base/hash.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const struct token zero = {"0", 1, .kind = TOKEN_NUMBER};

/* Frees the value. */
static enum truth truth_of(struct value value)
{
    const enum truth truth = value.kind != VALUE_INTEGER ? TRUTH_UNKNOWN
                             : value.bits                ? TRUTH_TRUE
                                                         : TRUTH_FALSE;

    value_free(&value);
    return truth;
}

struct value condition_value(struct value_target *target, struct macro_tokens tokens, bool is_if)
{
    struct token *const plain = macro_plain(tokens);
    const struct value value = is_if ? value_of_condition(target, plain, tokens.count)
                                     : value_of(target, plain, tokens.count);

    free(plain);
    return value;
}

enum truth condition_truth(struct value_target *target, const struct macro_expansion *expansion)
{
    if (expansion->refusal || expansion->unknown > 0)
        return TRUTH_UNKNOWN;
    return truth_of(condition_value(target, expansion->result, true));
}

static enum truth code_truth(const struct clause *test, void *target)
{
    return truth_of(value_of(target, test->tokens, test->count));
}

enum truth condition_code_truth(struct value_target *target, const struct token *tokens,
                                size_t count)
{
    struct clause clause = clause_parse(tokens, count);
    const enum truth truth = clause_truth(&clause, code_truth, target);

    clause_free(&clause);
    return truth;
}

/* Returns the value of what a call gave, if that is all in one pair of brackets. */
static struct value bracketed_value(struct value_target *target, struct macro_tokens given)
{
    struct token *const plain = macro_plain(given);
    struct value value = {0};
    bool is_known = given.count > 2 && clause_closing(plain, given.count) + 1 == given.count;

    for (size_t i = 0; i < given.count; i++)
        is_known &= !given.items[i].blocked;
    if (is_known)
        value = value_of_condition(target, plain, given.count);
    free(plain);
    return value;
}

/* A name that is left is 0, unless the compiler gives it a meaning, as it does __LINE__. */
static bool is_zero(const struct macro_expansion *expansion, const struct macro_token *token)
{
    return token->token.kind == TOKEN_NAME && !(token->blocked && expansion->unknown > 0) &&
           !lex_is(&token->token, "true");
}

static char *with_values(struct value_target *target, const struct macro_expansion *expansion)
{
    const struct macro_call *call = expansion->calls;
    struct macro_tokens shown = {0};
    struct strvec spellings = {0};

    for (size_t at = 0, calls = expansion->call_count; at < expansion->result.count;) {
        struct macro_token token = expansion->result.items[at];
        struct value value = {0};
        for (; calls > 0 && call->result_end <= at; calls--)
            call++;
        if (calls > 0 && call->result_first == at)
            value = bracketed_value(target, macro_slice(expansion->result, at, call->result_end));
        at = value.text ? call->result_end : at + 1;
        if (value.text || is_zero(expansion, &token)) {
            strvec_add(&spellings, value.text ? value.text : zero.text);
            token.token.text = spellings.items[spellings.count - 1];
            token.token.length = (uint32_t)strlen(token.token.text);
            token.token.kind = TOKEN_NUMBER;
        }
        macro_add(&shown, token);
        value_free(&value);
    }
    char *const text = macro_text(shown);
    free(shown.items);
    strvec_free(&spellings);
    return text;
}

static enum truth text_truth(struct value_target *target, const char *text)
{
    struct lexer lexer = lex_start(text, strlen(text), target->trace->dialect);
    struct macro_tokens tokens = {0};

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        macro_add(&tokens, (struct macro_token){.token = token});
    const enum truth truth = truth_of(condition_value(target, tokens, true));
    free(tokens.items);
    return truth;
}

char *condition_text(struct value_target *target, const struct macro_expansion *expansion,
                     bool held)
{
    if (expansion->refusal)
        return NULL;
    char *const text = with_values(target, expansion);
    if (expansion->unknown > 0 || text_truth(target, text) == (held ? TRUTH_TRUE : TRUTH_FALSE))
        return text;
    free(text);
    return NULL;
}

uint64_t condition_signature(const struct macro_expansion *expansion)
{
    uint64_t hash = HASH_START;

    for (size_t i = 0; !expansion->refusal && i < expansion->result.count; i++) {
        const struct macro_token *const item = &expansion->result.items[i];
        const struct token *const token = is_zero(expansion, item) ? &zero : &item->token;
        if (i > 0 && item[-1].token.kind == TOKEN_NUMBER &&
            (token->kind != TOKEN_SIGN || lex_is(token, "(")))
            return HASH_START;
        hash = hash_text(hash_bytes(hash, token->text, token->length), "");
    }
    return hash;
}

struct trial {
    const struct macro_scope *scope;
    struct macro macro;
};

static const struct macro *look_up(const char *name, const struct macro *traced, void *context)
{
    const struct trial *const trial = context;
    const struct macro_scope *const scope = trial->scope;

    if (text_is(name, trial->macro.name))
        return &trial->macro;
    return scope->lookup ? scope->lookup(name, traced, scope->context) : traced;
}

uint64_t condition_try(const struct macro_scope *scope, const struct token *tokens, size_t count,
                       const char *name, const char *body)
{
    struct trial trial = {scope, {.name = name, .parameters = "", .body = body}};
    struct macro_scope changed = *scope;

    changed.lookup = look_up;
    changed.context = &trial;
    struct macro_expansion expansion = macro_expand(&changed, tokens, count);
    const uint64_t signature = condition_signature(&expansion);
    macro_free(&expansion);
    return signature;
}
