#include "front/cli/why_print.h"

#include "base/mem.h"
#include "base/text.h"
#include "front/cli/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LEADS = 4 };

const char *why_verdict_text(enum verdict verdict)
{
    static const char *const texts[] = {
        [VERDICT_LIVE] = "live",
        [VERDICT_DEAD] = "dead",
        [VERDICT_MIXED] = "live in some inclusions",
        [VERDICT_NO_LINE] = "its version of the file has no such line",
        [VERDICT_UNREACHED] = "the compiler stops at an error before it gets there",
        [VERDICT_UNREAD] = "the file is not read"};

    return texts[verdict];
}

static void add_lead(struct buf *text, const struct lead *lead)
{
    switch (lead->kind) {
    case LEAD_UNDEF:
        buf_format(text, "%s removes it with #undef%s%s", lead->place,
                   lead->detail ? ", under " : "", lead->detail ? lead->detail : "");
        break;
    case LEAD_DEAD:
        buf_format(text, "%s would define it, but is dead: %s", lead->place, lead->detail);
        break;
    case LEAD_LATER:
        buf_format(text, "%s defines it, but only later", lead->place);
        break;
    case LEAD_HEADER:
        buf_format(text, "%s defines it, but is not included here; %s includes it", lead->place,
                   lead->detail);
        break;
    case LEAD_VERSION:
        buf_format(text, "%s defines it in the configuration %s", lead->place, lead->detail);
        break;
    case LEAD_FLAG:
        buf_format(text, "%s is given for %s", lead->place, lead->detail);
        break;
    }
}

static void add_use(struct buf *text, const struct use *use)
{
    const int indent = 4 + 2 * (int)use->depth;

    buf_format(text, "%*s%s%s", indent, "", use->name, use->parameters);
    if (!use->body || !*use->body)
        buf_add_text(text, use->body ? " is empty" : " is undefined");
    else
        buf_format(text, " = %s", use->body);
    if (use->origin.name) {
        char *const place = trace_origin_text(&use->origin);
        buf_format(text, "  [%s%s]", place, use->pasted ? "; named by pasting" : "");
        free(place);
    } else if (use->pasted) {
        buf_add_text(text, "  [named by pasting]");
    }
    if (use->value)
        buf_format(text, "  comes to %s", use->value);
    for (size_t i = 0; i < use->leads.count && i <= MOST_LEADS; i++) {
        buf_format(text, "\n%*s", indent + 2, "");
        if (i == MOST_LEADS && use->leads.count > i + 1)
            buf_format(text, "and %zu more places", use->leads.count - i);
        else
            add_lead(text, &use->leads.items[i]);
    }
    buf_add_char(text, '\n');
}

static void add_uses(struct buf *text, const struct uses *uses)
{
    for (size_t i = 0; i < uses->count; i++)
        add_use(text, &uses->items[i]);
}

static void add_condition(struct buf *text, const struct why_condition *condition)
{
    buf_format(text, "  %s:%u: %s  is %s\n", condition->file, condition->line, condition->text,
               text_is(condition->text, "#else") ? "taken"
               : condition->held                 ? "true"
                                                 : "false");
    if (condition->values)
        buf_format(text, "    with its values: %s\n", condition->values);
    add_uses(text, &condition->uses);
}

static void add_expansion(struct buf *text, const struct why_line *answer)
{
    if (answer->first_line < answer->last_line)
        buf_format(text, "  lines %u-%u expand to", answer->first_line, answer->last_line);
    else
        buf_add_text(text, "  expands to");
    buf_add_text(text, *answer->expansion ? ": " : " nothing");
    for (const char *at = answer->expansion; *at; at++)
        buf_add(text, *at == '\n' ? "\n      " : at, *at == '\n' ? 7 : 1);
    buf_add_char(text, '\n');
    if (answer->refusal)
        buf_format(text, "    its macros are not listed: %s\n", answer->refusal);
    add_uses(text, &answer->uses);
}

static void add_line(struct buf *text, const struct why_line *answer)
{
    for (size_t i = 0; i < answer->condition_count; i++)
        add_condition(text, &answer->conditions[i]);
    if (answer->fires)
        buf_add_text(text, "  so this #error fires, and the unit does not compile\n");
    if (answer->constant.text) {
        buf_format(text, "  its condition comes to a constant: if (%s) is always %s\n",
                   answer->constant.text, answer->constant.held ? "true" : "false");
        add_uses(text, &answer->constant.uses);
    }
    if (answer->expansion)
        add_expansion(text, answer);
}

char *why_text(const struct explanation *explanation)
{
    struct buf text = {0};

    buf_add_text(&text, "");
    if (explanation->other_text)
        buf_format(&text, "  in its version of the file, the line is: %s\n",
                   explanation->other_text + strspn(explanation->other_text, " \t"));
    if (explanation->error)
        buf_format(&text, "  %s\n", explanation->error);
    if (explanation->route.file)
        buf_format(&text, "  the #include at %s:%u would bring it in, but %s\n",
                   explanation->route.file, explanation->route.line,
                   explanation->reading_count > 0 && explanation->readings->line.live
                       ? "finds another file"
                       : "is dead");
    for (size_t i = 0; i < explanation->reading_count; i++) {
        const struct reading *const reading = &explanation->readings[i];
        if (explanation->reading_count > 1) {
            char *const place = trace_origin_text(&reading->from);
            buf_format(&text, " as included from %s: %s\n", place,
                       reading->line.live ? "live" : "dead");
            free(place);
        }
        add_line(&text, &reading->line);
    }
    return buf_take(&text);
}

void why_print_heading(const char *heading, const char *verdict)
{
    terminal_print(COLOUR_BOLD, heading);
    fputs(": ", stdout);
    terminal_print(text_is(verdict, "live")   ? COLOUR_GREEN
                   : text_is(verdict, "dead") ? COLOUR_RED
                                              : COLOUR_YELLOW,
                   verdict);
    putchar('\n');
}
