#include "front/cli/why_print.h"

#include "base/mem.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LEADS = 4 };

static const struct {
    const char *key, *words;
} verdicts[] = {
    [VERDICT_LIVE] = {"live", "live"},
    [VERDICT_DEAD] = {"dead", "dead"},
    [VERDICT_MIXED] = {"mixed", "live in some inclusions"},
    [VERDICT_NO_LINE] = {"no-line", "its version of the file has no such line"},
    [VERDICT_UNREACHED] = {"unreached", "the compiler stops at an error before it gets there"},
    [VERDICT_UNREAD] = {"unread", "the file is not read"}};

const char *why_verdict_text(enum verdict verdict)
{
    return verdicts[verdict].words;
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

static json_t *place_json(const struct origin *origin)
{
    return json_adopt(origin->name ? trace_origin_text(origin) : NULL);
}

static json_t *leads_json(const struct leads *leads)
{
    static const char *const kinds[] = {
        [LEAD_UNDEF] = "undef",   [LEAD_DEAD] = "dead",      [LEAD_LATER] = "later",
        [LEAD_HEADER] = "header", [LEAD_VERSION] = "config", [LEAD_FLAG] = "flag"};
    json_t *const list = json_array();

    for (size_t i = 0; i < leads->count; i++)
        json_array_append_new(list, json_pack("{ss so so}", "kind", kinds[leads->items[i].kind],
                                              "place", json_text(leads->items[i].place), "detail",
                                              json_text(leads->items[i].detail)));
    return list;
}

static json_t *uses_json(const struct uses *uses)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        json_array_append_new(
            list,
            json_pack("{so sb so so so so si sb sb so}", "name", json_text(use->name), "defined",
                      use->body != NULL, "parameters",
                      json_text(*use->parameters ? use->parameters : NULL), "value",
                      json_text(use->body), "comes_to", json_text(use->value), "place",
                      place_json(&use->origin), "depth", (int)use->depth, "pasted", use->pasted,
                      "helper", use->is_helper, "leads", leads_json(&use->leads)));
    }
    return list;
}

static json_t *condition_json(const struct why_condition *condition)
{
    return json_pack("{so sI so sb so so}", "file", json_text(condition->file), "line",
                     (json_int_t)condition->line, "text", json_text(condition->text), "holds",
                     condition->held, "values", json_text(condition->values), "macros",
                     uses_json(&condition->uses));
}

static json_t *expansion_json(const struct why_line *line)
{
    return json_pack("{sI sI so so so}", "first", (json_int_t)line->first_line, "last",
                     (json_int_t)line->last_line, "text", json_text(line->expansion), "macros",
                     uses_json(&line->uses), "refusal", json_text(line->refusal));
}

/* The #include tells readings apart, but is no reason to tell units apart. */
static json_t *reading_json(const struct reading *reading, bool is_one_of_several)
{
    const struct why_line *const line = &reading->line;
    json_t *const conditions = json_array();

    for (size_t i = 0; i < line->condition_count; i++)
        json_array_append_new(conditions, condition_json(&line->conditions[i]));
    return json_pack("{so sb sb so so so}", "from",
                     is_one_of_several ? place_json(&reading->from) : json_null(), "live",
                     line->live, "error", line->fires, "conditions", conditions, "constant",
                     line->constant.text ? condition_json(&line->constant) : json_null(),
                     "expansion", line->expansion ? expansion_json(line) : json_null());
}

json_t *why_json(const struct explanation *explanation)
{
    const struct route *const route = &explanation->route;
    json_t *const readings = json_array();

    for (size_t i = 0; i < explanation->reading_count; i++)
        json_array_append_new(
            readings, reading_json(&explanation->readings[i], explanation->reading_count > 1));
    return json_pack("{ss so so so so}", "verdict", verdicts[explanation->verdict].key, "failure",
                     json_text(explanation->error), "other_text",
                     json_text(explanation->other_text), "include",
                     route->file ? json_pack("{so sI}", "file", json_text(route->file), "line",
                                             (json_int_t)route->line)
                                 : json_null(),
                     "readings", readings);
}

static const struct {
    const char *key, *words;
} outcomes[] = {
    [HOW_FOUND] = {"found", "the compiler confirms that this makes it live"},
    [HOW_CONTRADICTION] = {"contradiction", "never live, for its conditions contradict each other"},
    [HOW_ERROR] = {"error", "never live without an #error"},
    [HOW_LANGUAGE] = {"language", "never live in this unit's language"},
    [HOW_NOT_FOUND] = {"not-found", "the search ran out, and found no way"},
};

static void add_lines(struct buf *text, const char *lead, const struct strvec *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        buf_format(text, "  %s%s\n", lead, lines->items[i]);
}

static void add_way(struct buf *text, const struct how_way *way, const char *lead)
{
    for (size_t i = 0; i < way->flags.count; i++)
        buf_format(text, "%s%s%s", i == 0 ? lead : " ", text_quoted(way->flags.items[i]),
                   i + 1 == way->flags.count ? "\n" : "");
    for (size_t i = 0; i < way->edit_count; i++) {
        const struct how_edit *const edit = &way->edits[i];
        buf_format(text, "%sedit %s:%u: change `%s` to `%s`\n",
                   i + way->flags.count == 0 ? lead : "  ", edit->file, edit->line, edit->before,
                   edit->after);
        if (edit->is_generated && (i + 1 == way->edit_count || !text_is(edit->file, edit[1].file)))
            buf_format(text, "  note: the build writes %s, so change what it is made from\n",
                       edit->file);
    }
    add_lines(text, "note: ", &way->notes);
}

static char *how_text(const struct how *how)
{
    struct buf text = {0};

    for (size_t i = 0; i < how->way_count; i++)
        add_way(&text, &how->ways[i], i == 0 ? "  " : " or ");
    add_lines(&text, "", &how->reasons);
    return buf_take(&text);
}

static const char *verdict_of(const struct how *how)
{
    if (how->outcome == HOW_CONTRADICTION && how->reasons.count == 1)
        return "never live, for its condition is a contradiction";
    return outcomes[how->outcome].words;
}

/* Prints an answer under the targets that have it. given has each target's, or NULL. */
static void print_shared(const struct boards *boards, const char *const *given, const char *text)
{
    putchar('\n');
    for (size_t i = 0; i < boards->selected.count; i++) {
        const struct board *const board = &boards->items[i];
        if (given[i] == text)
            why_print_heading(
                mem_format("%s, in %s", board->group->label, groups_unit_name(board->unit)),
                verdict_of(board->how));
    }
    fputs(text, stdout);
}

static void print_list(const struct strvec *labels, const char *verdict)
{
    char *const list = groups_brief_list(labels);

    if (labels->count > 0) {
        putchar('\n');
        why_print_heading(list, verdict);
    }
    free(list);
}

void why_print_how(const struct boards *boards)
{
    const char **const given = mem_alloc(boards->selected.count, sizeof *given);
    struct map texts = {0};
    struct strvec live = {0}, apart = {0};

    puts(boards->live_count > 0 ? "\nAs recorded, it is live in:"
                                : "\nIt is live in no recorded target.");
    for (size_t i = 0; i < boards->live_count; i++)
        printf("  %s\n", boards->live[i]->label);
    for (size_t i = 0; i < boards->selected.count; i++) {
        const struct board *const board = &boards->items[i];
        if (board->how)
            given[i] = map_adopt(&texts, how_text(board->how))->key;
        else
            strvec_add(board->is_live ? &live : &apart, board->group->label);
    }
    for (size_t i = 0; i < texts.count; i++)
        print_shared(boards, given, texts.entries[i].key);
    print_list(&live, "live already");
    print_list(&apart, "no unit gets to the line, and no #include leads there");
    strvec_free(&live);
    strvec_free(&apart);
    map_free(&texts);
    free(given);
}

static json_t *way_json(const struct how_way *way)
{
    json_t *const edits = json_array();

    for (size_t i = 0; i < way->edit_count; i++) {
        const struct how_edit *const edit = &way->edits[i];
        json_array_append_new(
            edits, json_pack("{so sI so so sb}", "file", json_text(edit->file), "line",
                             (json_int_t)edit->line, "before", json_text(edit->before), "after",
                             json_text(edit->after), "generated", edit->is_generated));
    }
    return json_pack("{so so so so}", "flags", json_list(&way->flags, json_text), "edits", edits,
                     "missing", json_list(&way->missing, json_text), "notes",
                     json_list(&way->notes, json_text));
}

static json_t *board_json(const struct board *board)
{
    static const struct how nothing;
    const struct how *const how = board->how ? board->how : &nothing;
    const char *const unsought = board->is_live ? "live" : "unread";
    json_t *const object = answers_group_json(board->group), *const others = json_array();

    for (size_t i = 1; i < how->way_count; i++)
        json_array_append_new(others, way_json(&how->ways[i]));
    json_object_update_new(
        object, json_pack("{so ss}", "unit", json_text(board->unit ? board->unit->object : NULL),
                          "outcome", board->how ? outcomes[how->outcome].key : unsought));
    json_object_update_new(object, way_json(how->ways));
    json_object_update_new(
        object,
        json_pack("{so so}", "reasons", json_list(&how->reasons, json_text), "others", others));
    return object;
}

void why_add_how_json(json_t *object, const struct boards *boards)
{
    json_t *const live = json_array(), *const targets = json_array();

    for (size_t i = 0; i < boards->live_count; i++)
        json_array_append_new(live, answers_group_json(boards->live[i]));
    for (size_t i = 0; i < boards->selected.count; i++)
        json_array_append_new(targets, board_json(&boards->items[i]));
    json_object_set_new(object, "live_in", live);
    json_object_set_new(object, "targets", targets);
}
