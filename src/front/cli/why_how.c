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

static void add_how(struct buf *text, const struct how *how)
{
    for (size_t i = 0; i < how->flags.count; i++)
        buf_format(text, "%s%s%s", i == 0 ? "  " : " ", text_quoted(how->flags.items[i]),
                   i + 1 == how->flags.count ? "\n" : "");
    for (size_t i = 0; i < how->edit_count; i++) {
        const struct how_edit *const edit = &how->edits[i];
        buf_format(text, "  edit %s:%u: change `%s` to `%s`\n", edit->file, edit->line,
                   edit->before, edit->after);
        if (edit->is_generated && (i + 1 == how->edit_count || !text_is(edit->file, edit[1].file)))
            buf_format(text, "  note: the build writes %s, so change what it is made from\n",
                       edit->file);
    }
    for (size_t i = 0; i < how->missing.count; i++)
        buf_format(text, "  it needs %s, which is not installed; an empty header stood in\n",
                   how->missing.items[i]);
    add_lines(text, "note: ", &how->notes);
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

static json_t *board_json(const struct board *board)
{
    static const struct how nothing;
    const struct how *const how = board->how ? board->how : &nothing;
    json_t *const object = group_json(board->group), *const edits = json_array();

    for (size_t i = 0; i < how->edit_count; i++) {
        const struct how_edit *const edit = &how->edits[i];
        json_array_append_new(
            edits, json_pack("{so sI so so sb}", "file", json_text(edit->file), "line",
                             (json_int_t)edit->line, "before", json_text(edit->before), "after",
                             json_text(edit->after), "generated", edit->is_generated));
    }
    json_object_update_new(object,
                           json_pack("{so ss so so so so so}", "unit",
                                     json_text(board->unit ? board->unit->object : NULL), "outcome",
                                     board->how       ? outcomes[how->outcome].key
                                     : board->is_live ? "live"
                                                      : "unread",
                                     "flags", json_list(&how->flags, json_text), "edits", edits,
                                     "missing", json_list(&how->missing, json_text), "notes",
                                     json_list(&how->notes, json_text), "reasons",
                                     json_list(&how->reasons, json_text)));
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
