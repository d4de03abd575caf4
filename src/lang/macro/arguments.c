#include "lang/macro/arguments.h"

#include "base/mem.h"
#include "base/text.h"

/* With `#define F(...)`, F() could have one empty argument or none. The standard says one, so both
 * compilers keep the comma of `, ## __VA_ARGS__` under -std=c99, and drop it under -std=gnu99. */
static bool follows_standard(const struct trace *trace)
{
    static const char strict[] = "__STRICT_ANSI__", c99[] = "__STDC_VERSION__";

    return trace_macro(trace, strict, sizeof strict - 1, trace->macro_count) &&
           (!trace->dialect.clang || trace_macro(trace, c99, sizeof c99 - 1, trace->macro_count));
}

/* Commas part the arguments, except inside parentheses, or once the ... has been reached. No other
 * bracket protects them: F({1, 2}) has two. */
void arguments_split(const struct trace *trace, const struct definition *definition,
                     struct macro_step *step, struct macro_expansion *expansion)
{
    const size_t wanted = definition->parameter_count;
    const struct macro_tokens call = step->call;
    size_t found = 0, first = 2, depth = 0;

    step->arguments = mem_alloc(wanted, sizeof *step->arguments);
    step->argument_count = wanted;
    for (size_t at = first; at < call.count; at++) {
        const struct token *const token = &call.items[at].token;
        const bool takes_rest = definition->is_variadic && found + 1 == wanted;
        if (at + 1 == call.count || (depth == 0 && !takes_rest && lex_is(token, ","))) {
            call.items[first].firm_gap = false;
            if (found < wanted)
                step->arguments[found].written = macro_slice(call, first, at);
            found++;
            first = at + 1;
        }
        depth += lex_is(token, "(");
        depth -= lex_is(token, ")");
    }
    for (size_t i = 0; i < wanted; i++)
        step->arguments[i].parameter = definition->parameters[i].name;
    const bool is_empty = call.count == 3;
    if (definition->is_variadic &&
        (found + 1 == wanted || (wanted == 1 && is_empty && !follows_standard(trace))))
        step->arguments[wanted - 1].omitted = true;
    else if (found != wanted && !(wanted == 0 && is_empty))
        macro_refuse(expansion, mem_format("%s%s is given %zu argument%s", step->macro->name,
                                           step->macro->parameters, found, text_plural(found)));
}
