#include "front/cli/why_print.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *key, *words;
} outcomes[] = {
    [HOW_FOUND] = {"found", "the compiler confirms that this makes it live"},
    [HOW_CONTRADICTION] = {"contradiction", "never live, for its conditions contradict each other"},
    [HOW_ERROR] = {"error", "never live without an #error"},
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

static void add_how(struct buf *text, const struct how *how)
{
    for (size_t i = 0; i < how->way_count; i++)
        add_way(text, &how->ways[i], i == 0 ? "  " : " or ");
    add_lines(text, "", &how->reasons);
}

static const char *verdict_of(const struct how *how)
{
    if (how->outcome == HOW_CONTRADICTION && how->reasons.count == 1)
        return "never live, for its condition is a contradiction";
    return outcomes[how->outcome].words;
}

/* Prints the first target that is not done yet, with all that have the same answer. */
static void print_alike(const struct boards *boards, char **texts, size_t first)
{
    char *const text = texts[first];

    putchar('\n');
    for (size_t i = first; i < boards->selected.count; i++) {
        const struct board *const board = &boards->items[i];
        if (!texts[i] || !text_is(texts[i], text))
            continue;
        char *const unit = groups_unit_name(board->unit);
        char *const heading = mem_format("%s, in %s", board->group->label, unit);
        why_print_heading(heading, verdict_of(board->how));
        free(heading);
        free(unit);
        if (i > first)
            free(texts[i]);
        texts[i] = NULL;
    }
    fputs(text, stdout);
    free(text);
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
    char **const texts = mem_alloc(boards->selected.count, sizeof *texts);
    struct strvec live = {0}, apart = {0};

    puts(boards->live_count > 0 ? "\nAs recorded, it is live in:"
                                : "\nIt is live in no recorded target.");
    for (size_t i = 0; i < boards->live_count; i++)
        printf("  %s\n", boards->live[i]->label);
    for (size_t i = 0; i < boards->selected.count; i++) {
        const struct board *const board = &boards->items[i];
        struct buf text = {0};
        if (board->how)
            add_how(&text, board->how);
        else
            strvec_add(board->is_live ? &live : &apart, board->group->label);
        texts[i] = board->how ? buf_take(&text) : NULL;
    }
    for (size_t i = 0; i < boards->selected.count; i++)
        if (texts[i])
            print_alike(boards, texts, i);
    print_list(&live, "live already");
    print_list(&apart, "no unit gets to the line, and no #include leads there");
    strvec_free(&live);
    strvec_free(&apart);
    free(texts);
}

static json_t *group_json(const struct group *group)
{
    return json_pack("{so so}", "config", json_text(group->config->name), "target",
                     json_text(group->target));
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
    json_t *const object = group_json(board->group), *const others = json_array();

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
        json_array_append_new(live, group_json(boards->live[i]));
    for (size_t i = 0; i < boards->selected.count; i++)
        json_array_append_new(targets, board_json(&boards->items[i]));
    json_object_set_new(object, "live_in", live);
    json_object_set_new(object, "targets", targets);
}
