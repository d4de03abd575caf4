/* The compiler's tokens are laid over the lines as written, to keep their layout. The written line
 * is a pattern: a macro's use stands for any tokens, and the rest for themselves. Whatever the
 * match, the tokens that come out are the compiler's, in its order. A poor one can only put a space
 * or a comment in an odd place. */
#include "query/render/expanded.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/sorted.h"
#include "base/text.h"
#include "lang/macro/check.h"
#include "lang/macro/tokens.h"
#include "query/render/passage.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ALIAS_CHAIN = 16 };

struct alignment {
    const struct token *written; /* whole lines, ending with a newline */
    const bool *is_call;         /* for each of those: it is part of a macro's use */
    size_t written_count;
    const struct token *printed;
    size_t printed_count;
};

struct writer {
    const struct alignment *in;
    struct listing *out;
    size_t written, printed; /* the next of each */
    size_t *held;            /* the comments inside calls, for the end of the line */
    size_t held_count;
    const struct token *last; /* the last token put out on this line, or NULL */
    bool seam;                /* last is from an expansion, or one came after it */
    bool breaks;              /* the next token needs a new line */
    uint32_t line;
};

/* Line endings come out as LF, however the file has them. */
static void put(struct writer *writer, const char *text, size_t length, uint32_t line)
{
    for (const char *cr; (cr = memchr(text, '\r', length));) {
        const size_t before = (size_t)(cr - text);
        listing_add(writer->out, text, before, line);
        listing_add(writer->out, "\n", 1, line++);
        length -= before + lex_newline(cr);
        text = cr + lex_newline(cr);
    }
    listing_add(writer->out, text, length, line);
}

static void put_gap(struct writer *writer, const struct token *token)
{
    const char *const gap = token->text - token->gap;
    uint32_t line = token->line;

    for (uint32_t i = 0; i < token->gap; i++)
        line -= lex_newline(gap + i) == 1;
    put(writer, gap, token->gap, line);
}

static bool ends_in_space(const struct writer *writer)
{
    const struct buf *const text = &writer->out->text;
    return text->length == 0 || isspace((unsigned char)text->data[text->length - 1]);
}

static void put_token(struct writer *writer, const struct token *token, bool spaced)
{
    const struct token *const first = writer->in->written;

    if (writer->breaks && writer->last) {
        put(writer, "\n", 1, writer->line);
        put(writer, first->text - first->gap, strspn(first->text - first->gap, " \t"),
            writer->line);
    } else if (writer->last && !ends_in_space(writer) &&
               (spaced || (writer->seam && macro_would_join(writer->last, token)))) {
        put(writer, " ", 1, writer->line);
    }
    put(writer, token->text, token->length, writer->line);
    writer->last = token;
    writer->breaks = token->kind == TOKEN_COMMENT && token->text[1] != '*';
    writer->seam = false;
}

static void end_line(struct writer *writer)
{
    struct buf *const text = &writer->out->text;

    for (size_t i = 0; i < writer->held_count; i++)
        put_token(writer, &writer->in->written[writer->held[i]], true);
    while (writer->seam && text->length > 0 && strchr(" \t", text->data[text->length - 1]) &&
           text->length - 1 > writer->out->lines[writer->out->count - 1].start)
        text->data[--text->length] = '\0';
    put(writer, "\n", 1, writer->line);
    writer->held_count = 0;
    writer->last = NULL;
    writer->breaks = writer->seam = false;
}

static void keep(struct writer *writer)
{
    const struct token *const token = &writer->in->written[writer->written++];
    const bool breaks = writer->breaks && writer->last;

    /* What vanished at the start of a line leaves its indentation, and no more. */
    if (!breaks && !(writer->seam && ends_in_space(writer)))
        put_gap(writer, token);
    writer->line = token->line;
    if (token->kind == TOKEN_NEWLINE)
        end_line(writer);
    else
        put_token(writer, token, false);
}

/* Puts the printed tokens before printed_end in the place of the written ones before written_end.
 */
static void replace(struct writer *writer, size_t written_end, size_t printed_end)
{
    const struct alignment *const in = writer->in;

    if (writer->written < written_end && !(writer->seam && ends_in_space(writer))) {
        put_gap(writer, &in->written[writer->written]);
        writer->line = in->written[writer->written].line;
    }
    for (; writer->written < written_end; writer->written++)
        if (in->written[writer->written].kind == TOKEN_COMMENT)
            *MEM_APPEND(writer->held, writer->held_count) = writer->written;
    for (const size_t first = writer->printed; writer->printed < printed_end; writer->printed++) {
        const struct token *const token = &in->printed[writer->printed];
        writer->seam = writer->printed == first;
        if (token->kind == TOKEN_NEWLINE)
            writer->breaks = true;
        else
            put_token(writer, token, token->gap > 0 && writer->printed > first);
    }
    writer->seam = true;
}

static bool is_blank(const struct token *token)
{
    return token->kind == TOKEN_COMMENT || token->kind == TOKEN_NEWLINE;
}

/* Returns where the written tokens from start to end stop matching the printed ones from at on,
 * or SIZE_MAX if they differ. */
static size_t match(const struct alignment *in, size_t start, size_t end, size_t at)
{
    for (; start < end; start++)
        if (!is_blank(&in->written[start]) &&
            (at == in->printed_count || !lex_same(&in->written[start], &in->printed[at++])))
            return SIZE_MAX;
    return at;
}

static int depth_change(const struct token *token)
{
    if (token->kind != TOKEN_SIGN)
        return 0;
    return strchr("([{", *token->text) ? 1 : strchr(")]}", *token->text) ? -1 : 0;
}

/* Finds the plain tokens that lie between two calls, outside the first one's brackets if it can. */
static size_t find_plain(const struct alignment *in, size_t start, size_t end, size_t from)
{
    size_t nested = SIZE_MAX;
    int depth = 0;

    for (size_t at = from; at <= in->printed_count; at++) {
        if (match(in, start, end, at) != SIZE_MAX) {
            if (depth <= 0)
                return at;
            nested = nested == SIZE_MAX ? at : nested;
        }
        depth += at < in->printed_count ? depth_change(&in->printed[at]) : 0;
    }
    return nested;
}

/* Replaces all that is left, but for the tokens with which both sides end. */
static void replace_rest(struct writer *writer)
{
    const struct alignment *const in = writer->in;
    size_t written = in->written_count - 1, printed = in->printed_count;

    for (; written > writer->written && !in->is_call[written - 1]; written--) {
        if (is_blank(&in->written[written - 1]))
            continue;
        if (printed == writer->printed ||
            !lex_same(&in->written[written - 1], &in->printed[printed - 1]))
            break;
        printed--;
    }
    replace(writer, written, printed);
    while (writer->written < in->written_count)
        keep(writer);
}

static void replace_call(struct writer *writer)
{
    const struct alignment *const in = writer->in;
    size_t plain = writer->written, next;

    /* Calls with nothing between them cannot be told apart. */
    for (next = plain; next < in->written_count; next++) {
        if (in->is_call[next])
            plain = next + 1;
        else if (!is_blank(&in->written[next]))
            break;
    }
    while (next < in->written_count && !in->is_call[next])
        next++;
    const size_t found =
        next < in->written_count ? find_plain(in, plain, next, writer->printed) : SIZE_MAX;
    if (found == SIZE_MAX)
        replace_rest(writer);
    else
        replace(writer, plain, found);
}

/* Appends the printed tokens, with the comments and spacing of the written ones. */
static void align_lines(const struct alignment *in, struct listing *listing)
{
    struct writer writer = {.in = in, .out = listing, .line = in->written->line};

    while (writer.written < in->written_count) {
        const struct token *const token = &in->written[writer.written];
        const bool more = writer.printed < in->printed_count;
        const bool last = writer.written + 1 == in->written_count;

        if (in->is_call[writer.written]) {
            replace_call(&writer);
        } else if (is_blank(token) && !(last && more)) {
            keep(&writer);
        } else if (more && !last && lex_same(token, &in->printed[writer.printed])) {
            keep(&writer);
            writer.printed++;
        } else {
            replace_rest(&writer);
        }
    }
    free(writer.held);
}

struct expander {
    struct passages in;
    const struct macro_policy *policy; /* NULL unless it is partial */
    struct expansion *expansion;
    bool *is_call; /* for each written token */
    size_t next_printed;
    uint32_t next_line; /* the line after the last that was put out */
    bool after_blank;   /* that one was blank, or there was none */
};

/* A macro that is only another name for one with parameters takes arguments too. */
static bool takes_arguments(const struct trace *trace, const struct macro *macro, uint32_t moment)
{
    for (int i = 0; macro && macro->body && i < LONGEST_ALIAS_CHAIN; i++) {
        if (*macro->parameters || strcmp(macro->name, "_Pragma") == 0)
            return true;
        macro = trace_macro(trace, macro->body, strlen(macro->body), moment);
    }
    return false;
}

/* Returns the end of the macro's use that starts at a token, or at itself if none does. */
static size_t call_end(const struct expander *expander, size_t at)
{
    const struct token *const tokens = expander->in.written.items;

    if (tokens[at].kind != TOKEN_NAME)
        return at;
    const uint32_t moment = trace_moment(expander->in.scope.inclusion, tokens[at].line);
    const struct macro *const macro =
        trace_macro(expander->in.scope.trace, tokens[at].text, tokens[at].length, moment);
    if (!macro || !macro->body)
        return at;
    size_t end = live_skip_blank(&expander->in.written, at + 1);
    if (!lex_is(&tokens[end], "(") || !takes_arguments(expander->in.scope.trace, macro, moment))
        return *macro->parameters ? at : at + 1;
    for (size_t depth = 0; tokens[end].kind != TOKEN_END && tokens[end].kind != TOKEN_INCLUDE;) {
        depth += lex_is(&tokens[end], "(");
        if (lex_is(&tokens[end++], ")") && --depth == 0)
            return end;
    }
    return at + 1;
}

/* Marks the calls, and returns the end of the line, or of the lines that calls tie to it. */
static size_t mark_calls(struct expander *expander, size_t at)
{
    while (expander->in.written.items[at].kind != TOKEN_NEWLINE) {
        const size_t end = call_end(expander, at);
        memset(expander->is_call + at, true, end - at);
        at = end > at ? end : at + 1;
    }
    return at + 1;
}

/* Tells whether the compiler printed just the written tokens. A #pragma's newlines do not count. */
static bool is_unchanged(const struct alignment *lines)
{
    size_t at = 0;

    for (size_t i = 0; i < lines->written_count; i++) {
        const struct token *const token = &lines->written[i];
        while (at < lines->printed_count && lines->printed[at].kind == TOKEN_NEWLINE)
            at++;
        if (token->kind > TOKEN_COMMENT &&
            (at == lines->printed_count || !lex_same(token, &lines->printed[at++])))
            return false;
    }
    return at == lines->printed_count;
}

static struct alignment lines_between(const struct expander *expander, size_t start, size_t end)
{
    const struct tokens *const printed = &expander->in.printed;
    const uint32_t last_line = expander->in.written.items[end - 1].line;
    size_t stop = expander->next_printed;

    while (stop < printed->count &&
           (printed->items[stop].line <= last_line || end == expander->in.written.count))
        stop++;
    return (struct alignment){expander->in.written.items + start, expander->is_call + start,
                              end - start, printed->items + expander->next_printed,
                              stop - expander->next_printed};
}

static void add_verbatim(struct listing *listing, const struct alignment *lines)
{
    const struct token *const first = lines->written, *const last =
                                                          first + lines->written_count - 1;
    const char *const start = first->text - first->gap;
    const char *const end = last > first ? last[-1].text + last[-1].length : start;
    const struct token whole = {start, (uint32_t)(end - start), 0, first->line, TOKEN_COMMENT};
    const struct token line[] = {whole, *last};

    align_lines(&(struct alignment){line, (bool[]){false, false}, 2, NULL, 0}, listing);
}

/* Many units read one header, and one warning is enough. */
static void warn_once(const struct passages *passages, const struct passage *passage,
                      const char *outcome, const char *reason)
{
    static struct map warned;
    char *const place = mem_format("%s:%u", passages->scope.inclusion->name, passage->first_line);

    if (map_add(&warned, place))
        diag_warn("%s is %s, since %s", place, outcome, reason);
    free(place);
}

/* Marks the written tokens that are not in their places in the result. */
static bool *mark_replaced(const struct token *written, size_t count, struct macro_tokens result)
{
    bool *const replaced = mem_alloc(count + 1, sizeof *replaced);
    size_t next = 0;

    for (size_t at = 0; at < count; at++) {
        while (next < result.count && result.items[next].step != MACRO_NONE)
            next++;
        if (written[at].kind <= TOKEN_COMMENT)
            continue;
        const struct token *const kept = next < result.count ? &result.items[next].token : NULL;
        replaced[at] = !kept || kept->text != written[at].text;
        /* A token that was written over two lines has been joined in a copy. */
        next += kept && (!replaced[at] ||
                         (kept->line == written[at].line && kept->length < written[at].length &&
                          memchr(written[at].text, '\n', written[at].length)));
    }
    return replaced;
}

static bool is_expanded(const struct macro_expansion *expansion, const char *names)
{
    for (size_t i = 0; i < expansion->name_count; i++)
        if (expansion->names[i].expanded && text_among(expansion->names[i].name, names))
            return true;
    return false;
}

/* Returns the place that a passage must seem to have for its __LINE__ and __FILE__ to come out as
 * they did. In a call of several lines, __LINE__ is the first for GCC and the last for clang. */
static struct listing_pin place_of(const struct passage *passage, bool is_one_line)
{
    static struct map files;
    struct listing_pin pin = {passage->first_line, NULL};

    for (uint32_t i = 0; i < passage->expansion.step_count; i++) {
        const struct macro_step *const step = &passage->expansion.steps[i];
        if (step->kind != STEP_COMPUTED)
            continue;
        char *const value = macro_text(step->replacement);
        const uint32_t line = (uint32_t)strtoul(value, NULL, 10);
        if (text_is(step->macro->name, "__FILE__") ||
            (text_is(step->macro->name, "__FILE_NAME__") && !pin.file))
            pin.file = map_enter(&files, value)->key;
        else if (text_is(step->macro->name, "__LINE__") && is_one_line)
            pin.line = line;
        else if (text_is(step->macro->name, "__LINE__") &&
                 (line < passage->first_line || line > passage->last_line))
            pin.line = line - (step->call.items->token.line - passage->first_line);
        free(value);
    }
    return pin;
}

static bool has_pragma(const struct token *written, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (written[at].kind > TOKEN_COMMENT && macro_next_code(written, count, at, true) > at)
            return true;
    return false;
}

/* Lays the result over the written lines; false, with nothing added, if that text does not give the
 * compiler's tokens. Spacing that is taken from the written lines can change what a # makes. */
static bool add_if_agrees(const struct passages *passages, const struct passage *passage,
                          const struct alignment *lines, struct listing *listing)
{
    const size_t first = listing->count, start = listing->text.length;
    struct tokens text = {0};

    align_lines(lines, listing);
    struct lexer lexer = lex_start(listing->text.data + start, listing->text.length - start,
                                   passages->scope.trace->dialect);
    lexer.line = passage->first_line;
    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END;)
        *MEM_APPEND(text.items, text.count) = token;
    struct macro_expansion rest = macro_check(&passages->scope, text.items, text.count,
                                              passage->printed.items, passage->printed.count);
    const bool agrees = !rest.refusal;
    for (size_t i = first; memchr(lines->is_call, true, lines->written_count) && i < listing->count;
         i++)
        listing->lines[i].expanded = true;
    if (is_expanded(&rest, "__LINE__ __FILE__ __FILE_NAME__"))
        listing->lines[first].pin = place_of(passage, listing->count == first + 1);
    if (!agrees)
        listing_truncate(listing, first);
    macro_free(&rest);
    free(text.items);
    return agrees;
}

/* Keeps the written layout if it can, and else only the indentation and the comments. */
static bool add_result(const struct passages *passages, const struct passage *passage,
                       struct macro_tokens result, struct listing *listing)
{
    const struct token *const written = passages->written.items + passage->first;
    const size_t count = passage->end - passage->first;
    struct token *const printed = macro_as_text(result);
    bool *const replaced = mark_replaced(written, count, result);
    const struct alignment lines = {written, replaced, count, printed, result.count};
    bool added = add_if_agrees(passages, passage, &lines, listing);

    for (size_t i = 0; i < count; i++)
        replaced[i] = written[i].kind > TOKEN_COMMENT;
    added = added || add_if_agrees(passages, passage, &lines, listing);
    free(replaced);
    free(printed);
    return added;
}

/* Appends a passage with only some of its macros expanded. False, with nothing appended, if only
 * the compiler's result will do.
 */
static bool add_partly(const struct passages *passages, const struct passage *passage,
                       const struct macro_policy *policy, struct listing *listing)
{
    const struct token *const written = passages->written.items + passage->first;

    if (passage->expansion.refusal) {
        warn_once(passages, passage, "expanded in full", passage->expansion.refusal);
        return false;
    }
    if (has_pragma(written, passage->end - passage->first))
        return false;
    struct macro_expansion partial =
        macro_partial(&passages->scope, policy, written, &passage->expansion);
    if (!partial.refusal && !add_result(passages, passage, partial.result, listing))
        macro_refuse(&partial, mem_strdup("gmpp found no other text that means the same"));
    const bool fails = partial.refusal != NULL;
    if (fails) {
        warn_once(passages, passage, "left as written", partial.refusal);
        macro_free(&partial);
        partial = macro_expand_none(passages->scope.trace, written, passage->end - passage->first);
    }
    const bool added = !fails || add_result(passages, passage, partial.result, listing);
    macro_free(&partial);
    return added;
}

/* Returns the end of the lines that calls tie to the one that starts at a token. */
static size_t add_changed(struct expander *expander, size_t at)
{
    struct expansion *const expansion = expander->expansion;
    struct listing *const listing = &expansion->listing;
    const size_t first = listing->count, start = listing->text.length;
    struct passage passage = expander->policy ? passage_at(&expander->in, at) : (struct passage){0};
    const bool partly =
        expander->policy && add_partly(&expander->in, &passage, expander->policy, listing);
    const size_t end = partly ? passage.end : mark_calls(expander, at);
    const struct alignment lines = lines_between(expander, at, end);

    if (!partly)
        align_lines(&lines, listing);
    if (start + strspn(listing->text.data + start, " \t\f\n") == listing->text.length)
        listing_truncate(listing, first);
    for (size_t i = first; !partly && i < listing->count; i++)
        listing->lines[i].expanded = true;
    if (listing->count > first)
        listing->lines[listing->count - 1].through = lines.written[lines.written_count - 1].line;
    *MEM_APPEND(expansion->stretches, expansion->stretch_count) =
        (struct stretch){lines.written->line, lines.written[lines.written_count - 1].line, first,
                         listing->count - first};
    macro_free(&passage.expansion);
    return end;
}

/* Puts out the line that starts at a token, and returns the start of the next. */
static size_t expand_line(struct expander *expander, size_t start)
{
    struct listing *const listing = &expander->expansion->listing;
    const struct token *const first = &expander->in.written.items[start];
    const size_t before = listing->count;
    size_t end = start + 1;

    while (expander->in.written.items[end - 1].kind != TOKEN_NEWLINE)
        end++;
    struct alignment lines = lines_between(expander, start, end);
    const bool blank = first->kind == TOKEN_NEWLINE && lines.printed_count == 0;
    if (first->kind == TOKEN_INCLUDE) {
        lines.printed_count = 0;
        add_verbatim(listing, &lines);
    } else if (!is_unchanged(&lines)) {
        end = add_changed(expander, start);
        lines = lines_between(expander, start, end);
    } else if (!blank || !expander->after_blank || first->line == expander->next_line) {
        /* Blank lines are kept, but do not pile up where something between them is gone. */
        add_verbatim(listing, &lines);
    }
    expander->next_printed += lines.printed_count;
    if (listing->count > before) {
        expander->after_blank = blank;
        expander->next_line = expander->in.written.items[end - 1].line + 1;
    }
    return end;
}

void expanded_inclusion(const struct trace *trace, const struct inclusion *inclusion,
                        const struct macro_policy *policy, struct expansion *expansion)
{
    struct expander expander = {.in = passage_open(trace, inclusion),
                                .policy = policy && macro_is_partial(policy) ? policy : NULL,
                                .expansion = expansion,
                                .next_line = 1,
                                .after_blank = true};

    expander.is_call = mem_alloc(expander.in.written.count + 1, sizeof *expander.is_call);
    for (size_t at = 0; at < expander.in.written.count;)
        at = expand_line(&expander, at);
    free(expander.is_call);
    passage_close(&expander.in);
}

const struct stretch *expanded_stretch_at(const struct expansion *expansion, uint32_t line)
{
    const struct stretch *const all = expansion->stretches;
    const size_t at = SORTED_FIND(all, expansion->stretch_count, last_line, line);

    return at < expansion->stretch_count && all[at].first_line <= line ? &all[at] : NULL;
}

void expanded_free(struct expansion *expansion)
{
    listing_free(&expansion->listing);
    free(expansion->stretches);
    *expansion = (struct expansion){0};
}

struct reading {
    struct listing listing;
    const struct origin *from;
};

static const char heading_lead[] = "/* gmpp: as included from ";

bool expanded_is_heading(const struct listing *listing, size_t line)
{
    return line < listing->count && listing->lines[line].number == 0 &&
           strncmp(listing->text.data + listing->lines[line].start, heading_lead,
                   strlen(heading_lead)) == 0;
}

static void add_heading(struct listing *listing, const struct origin *from)
{
    char *const place = trace_origin_text(from);

    for (char *close; (close = strstr(place, "*/"));)
        *close = '_';
    char *const heading = mem_format("%s%s */\n", heading_lead, place);
    listing_add(listing, heading, strlen(heading), 0);
    free(heading);
    free(place);
}

void expanded_file(const struct trace *trace, const struct file *file,
                   const struct macro_policy *policy, bool keeps_repeats, struct listing *listing)
{
    struct reading *readings = NULL;
    size_t count = 0;
    struct map seen = {0};

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        struct expansion expansion = {0};
        if (inclusion->file != file || trace_is_repeat(trace, inclusion))
            continue;
        expanded_inclusion(trace, inclusion, policy, &expansion);
        if (keeps_repeats ||
            map_add(&seen, listing_name(&expansion.listing, 0, expansion.listing.count).text)) {
            *MEM_APPEND(readings, count) = (struct reading){expansion.listing, &inclusion->from};
            expansion.listing = (struct listing){0};
        }
        expanded_free(&expansion);
    }
    for (size_t i = 0; i < count; i++) {
        if (count > 1)
            add_heading(listing, readings[i].from);
        listing_copy(listing, &readings[i].listing, 0, readings[i].listing.count);
        listing_free(&readings[i].listing);
    }
    free(readings);
    map_free(&seen);
}
