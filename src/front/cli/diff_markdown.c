/* The comment is made from the JSON answer, whose strings are all UTF-8.
 * Whatever comes from the project stands in a code span or a fenced block, where Markdown gives
 * nothing a meaning. */
#include "front/cli/diff_markdown.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* GitHub takes 65,536 characters in a comment. Each list leaves room for those after it. */
enum { MOST_BYTES = 60000, MOST_LIST_BYTES = 9000, MOST_NAMES = 40, MOST_HUNK_LINES = 80 };

/* One part of the summary. Once an item does not fit, those after it are only counted. */
struct section {
    struct buf *page;
    size_t limit, left_out;
    struct buf item;
};

static long long number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* Appends more backticks in a row than a text has, and at least so many. */
static void add_ticks(struct buf *out, const char *text, size_t count)
{
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        count = strspn(at, "`") >= count ? strspn(at, "`") + 1 : count;
    while (count-- > 0)
        buf_add_char(out, '`');
}

static void add_code(struct buf *out, const char *text)
{
    const char *const gap = !*text || *text == '`' || text_ends(text, "`") ? " " : "";

    add_ticks(out, text, 1);
    buf_add_text(out, gap);
    for (const char *at = text; *at; at++)
        buf_add_char(out, (char)((unsigned char)*at < ' ' ? ' ' : *at));
    buf_add_text(out, gap);
    add_ticks(out, text, 1);
}

static void add_names(struct buf *out, const json_t *names)
{
    const size_t count = json_array_size(names);

    for (size_t i = 0; i < count && i < MOST_NAMES; i++) {
        buf_add_text(out, i > 0 ? ", " : "");
        add_code(out, json_string_value(json_array_get(names, i)));
    }
    if (count > MOST_NAMES)
        buf_format(out, " and %zu more", count - MOST_NAMES);
}

static struct section open_section(struct buf *page, const char *title, const json_t *items,
                                   size_t room)
{
    if (json_array_size(items) > 0)
        buf_format(page, "\n#### %s\n\n", title);
    return (struct section){page, .limit = page->length + room};
}

static void end_item(struct section *section)
{
    buf_add_char(&section->item, '\n');
    if (section->left_out == 0 && section->page->length + section->item.length <= section->limit)
        buf_add_text(section->page, section->item.data);
    else
        section->left_out++;
    buf_free(&section->item);
}

static void close_section(const struct section *section)
{
    if (section->left_out > 0)
        buf_format(section->page, "\n%zu more left out for size; `--json` has all.\n",
                   section->left_out);
}

/* Boards that have one verdict for one reason share a line. */
static void add_verdicts(struct buf *page, const json_t *boards, const char *verdict,
                         const char *title)
{
    json_t *const by_reason = json_object(), *names;
    const json_t *board;
    const char *reason;
    size_t i, count = 0;

    json_array_foreach(boards, i, board)
    {
        reason = json_string_at(board, "reason") ? json_string_at(board, "reason") : "";
        if (!text_is(json_string_at(board, "verdict"), verdict))
            continue;
        if (!json_object_get(by_reason, reason))
            json_object_set_new(by_reason, reason, json_array());
        json_array_append(json_object_get(by_reason, reason), json_object_get(board, "config"));
        count++;
    }
    char *const heading = mem_format("%s (%zu)", title, count);
    struct section section =
        open_section(page, heading, count > 0 ? boards : NULL, MOST_LIST_BYTES / 2);
    json_object_foreach(by_reason, reason, names)
    {
        buf_add_text(&section.item, "- ");
        add_names(&section.item, names);
        if (*reason) {
            buf_add_text(&section.item, ": ");
            add_code(&section.item, reason);
        }
        end_item(&section);
    }
    close_section(&section);
    json_decref(by_reason);
    free(heading);
}

static void add_untested(struct buf *page, const json_t *stretches)
{
    struct section section =
        open_section(page, "Changed lines that no board compiles", stretches, MOST_LIST_BYTES);
    const json_t *stretch;
    size_t i;

    json_array_foreach(stretches, i, stretch)
    {
        const long long first = number_at(stretch, "first"), last = number_at(stretch, "last");
        char *const place = mem_format(last > first ? "%s:%lld-%lld" : "%s:%lld",
                                       json_string_at(stretch, "file"), first, last);
        buf_add_text(&section.item, "- ");
        add_code(&section.item, place);
        buf_add_text(&section.item, ": ");
        add_code(&section.item, json_string_at(stretch, "reason"));
        end_item(&section);
        free(place);
    }
    close_section(&section);
}

static long long first_changed_line(const json_t *hunk)
{
    const json_t *line;
    size_t i;

    json_array_foreach(json_object_get(hunk, "lines"), i, line)
    {
        const char sign = *json_string_value(line);
        if (sign != ' ')
            return json_integer_value(
                json_array_get(json_array_get(json_object_get(hunk, "numbers"), i), sign == '+'));
    }
    return 0;
}

static void add_hunk(struct buf *out, const json_t *hunk)
{
    const json_t *const lines = json_object_get(hunk, "lines");
    const size_t count = json_array_size(lines);
    char *const place =
        mem_format("%s:%lld", json_string_at(hunk, "file"), first_changed_line(hunk));
    struct buf body = {0};

    buf_add_text(&body, "");
    for (size_t i = 0; i < count && i < MOST_HUNK_LINES; i++)
        buf_format(&body, "%s\n", json_string_value(json_array_get(lines, i)));
    if (count > MOST_HUNK_LINES)
        buf_format(&body, "  ... and %zu more lines\n", count - MOST_HUNK_LINES);
    buf_remove_all(&body, "\r");
    add_code(out, place);
    buf_add_text(out, ", in ");
    add_names(out, json_object_get(hunk, "targets"));
    buf_add_text(out, "\n\n");
    add_ticks(out, body.data, 3);
    buf_format(out, "diff\n%s", body.data);
    add_ticks(out, body.data, 3);
    buf_add_char(out, '\n');
    buf_free(&body);
    free(place);
}

void diff_print_markdown(const json_t *answer)
{
    const json_t *const boards = json_object_get(answer, "boards");
    const json_t *const hunks = json_object_get(answer, "hunks"), *item;
    const json_t *const sides = json_object_get(answer, "sides");
    struct buf page = {0};
    size_t i, affected = 0;

    json_array_foreach(boards, i, item) affected +=
        !text_is(json_string_at(item, "verdict"), "same");
    buf_format(&page, "### %zu of %zu board%s affected, from ", affected, json_array_size(boards),
               text_plural(json_array_size(boards)));
    add_code(&page, json_string_value(json_array_get(sides, 0)));
    buf_add_text(&page, " to ");
    add_code(&page, json_string_value(json_array_get(sides, 1)));
    buf_add_char(&page, '\n');
    add_verdicts(&page, boards, "changed", "Changed");
    add_verdicts(&page, boards, "new", "New");
    add_verdicts(&page, boards, "unknown", "Unknown");
    add_verdicts(&page, boards, "same", "Same");
    add_untested(&page, json_object_get(answer, "untested"));
    struct section section = open_section(&page, "What the compilers see", hunks, 0);
    section.limit = MOST_BYTES - sizeof "\n1234567890 more left out for size; `--json` has all.\n";
    json_array_foreach(hunks, i, item)
    {
        add_hunk(&section.item, item);
        end_item(&section);
    }
    close_section(&section);
    fputs(page.data, stdout);
    buf_free(&page);
}
