#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/cli/diagnostics.h"
#include "front/cli/terminal.h"
#include "query/compare/difference.h"
#include "query/groups.h"
#include "run/sandbox/revision.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REMARKS_OF_A_KIND = 20 };

/* Of many configurations, one whose several targets are all there is named in their place. */
static struct strvec row_labels(const struct difference *difference, const struct indices *rows)
{
    const struct impact_row *const all = difference->impact.rows;
    struct strvec labels = {0};

    for (size_t i = 0; i < rows->count; i++) {
        const size_t first = rows->items[i];
        size_t count = 1;
        while (first + count < difference->impact.row_count &&
               all[first + count].config == all[first].config)
            count++;
        const bool is_whole = difference->comparison.match_count > 1 && count > 1 &&
                              (first == 0 || all[first - 1].config != all[first].config) &&
                              i + count <= rows->count &&
                              rows->items[i + count - 1] == first + count - 1;
        strvec_add(&labels, is_whole ? all[first].config->name : all[first].label);
        i += is_whole ? count - 1 : 0;
    }
    return labels;
}

/* Prints the first few of some names between two texts, and frees them. */
static void print_list(FILE *out, const char *before, struct strvec names, const char *after)
{
    char *const list = groups_brief_list(&names);

    fprintf(out, "%s%s%s", before, list, after);
    free(list);
    strvec_free(&names);
}

static void print_file_heading(const struct difference *difference, const struct hunk *hunk)
{
    for (int side = 0; side < 2; side++) {
        const char *const sign = side == 0 ? "---" : "+++";
        char *const line = hunk->present[side]
                               ? mem_format("%s %s/%s\n", sign, difference->labels[side],
                                            hunk->name + (hunk->name[0] == '/'))
                               : mem_format("%s /dev/null\n", sign);
        terminal_print(COLOUR_BOLD, line);
        free(line);
    }
}

static bool same_file(const struct hunk *a, const struct hunk *b)
{
    return a->name == b->name && memcmp(a->present, b->present, sizeof a->present) == 0;
}

static bool share_a_row(const struct indices *a, const struct indices *b)
{
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        if (a->items[i] == b->items[j])
            return true;
        *(a->items[i] < b->items[j] ? &i : &j) += 1;
    }
    return false;
}

/* Tells whether one target has another hunk for the same lines, so that only units tell them apart.
 */
static bool has_rival(const struct difference *difference, size_t index)
{
    const struct hunk *const hunk = &difference->hunks.items[index];

    for (int step = -1; step <= 1; step += 2) {
        for (size_t i = index + (size_t)step; i < difference->hunks.count; i += (size_t)step) {
            const struct hunk *const other = &difference->hunks.items[i];
            if (!same_file(hunk, other) || other->first[0] > hunk->first[0] + hunk->count[0] ||
                hunk->first[0] > other->first[0] + other->count[0])
                break;
            if (share_a_row(&difference->impact.rows_of_hunk[index],
                            &difference->impact.rows_of_hunk[i]))
                return true;
        }
    }
    return false;
}

static void print_hunk_heading(const struct difference *difference, size_t index)
{
    const struct hunk *const hunk = &difference->hunks.items[index];
    struct buf range = {0};

    buf_add_text(&range, "@@");
    for (int side = 0; side < 2; side++) {
        buf_format(&range, " %c%zu", "-+"[side], hunk -> first[side]);
        if (hunk->count[side] != 1)
            buf_format(&range, ",%zu", hunk->count[side]);
    }
    buf_add_text(&range, " @@");
    terminal_print(COLOUR_CYAN, range.data);
    printf("%s%s", *hunk->function ? " " : "", hunk->function);
    if (difference->comparison.is_patch)
        print_list(stdout, " [", row_labels(difference, &difference->impact.rows_of_hunk[index]),
                   "]");
    if (has_rival(difference, index))
        print_list(stdout, " as in ",
                   difference_unit_names(difference, hunk->pairs, hunk->pair_count), "");
    putchar('\n');
    buf_free(&range);
}

static void print_hunks(const struct difference *difference)
{
    for (size_t i = 0; i < difference->hunks.count; i++) {
        const struct hunk *const hunk = &difference->hunks.items[i];
        if (i == 0 || !same_file(hunk, hunk - 1))
            print_file_heading(difference, hunk);
        print_hunk_heading(difference, i);
        for (const struct hunk_line *line = hunk->lines; line < hunk->lines + hunk->line_count;
             line++) {
            struct buf text = {0};
            hunks_add_line(&text, line);
            terminal_write(line->sign == '+'   ? COLOUR_GREEN
                           : line->sign == '-' ? COLOUR_RED
                                               : COLOUR_NONE,
                           text.data, text.length);
            putchar('\n');
            buf_free(&text);
        }
    }
}

static void print_row(const struct impact_row *row, int width)
{
    printf("%-*s  ", width, row->label);
    terminal_print(row->outlook >= OUTLOOK_CHANGED ? COLOUR_BOLD : COLOUR_DIM,
                   impact_outlook_name(row->outlook));
    if (row->differing > 0)
        printf("  %zu of %zu unit%s, +%zu -%zu", row->differing, row->units,
               text_plural(row->units), row->lines[1], row->lines[0]);
    else if (row->reason && row->outlook == OUTLOOK_CHANGED)
        printf("  %s", row->reason);
    puts(row->has_other_flags && (row->differing > 0 || row->outlook < OUTLOOK_CHANGED)
             ? "  (other flags)"
             : "");
}

/* Prints a line for each target, and the changed lines that nothing compiles. is_narrowed tells
 * that some recorded boards may have been left out. */
static void print_stat(const struct difference *difference, bool is_narrowed)
{
    const struct impact *const impact = &difference->impact;
    size_t width = 0;

    for (size_t i = 0; i < impact->row_count; i++)
        width = strlen(impact->rows[i].label) > width ? strlen(impact->rows[i].label) : width;
    for (size_t i = 0; i < impact->row_count; i++)
        print_row(&impact->rows[i], (int)width);
    if (difference->untested.count > 0)
        terminal_print(COLOUR_YELLOW, is_narrowed
                                          ? "Changed lines that no selected board compiles:\n"
                                          : "Changed lines that no recorded board compiles:\n");
    for (size_t i = 0; i < difference->untested.count; i++) {
        const struct stretch *const stretch = &difference->untested.items[i];
        char *const reason = untested_reason(stretch);
        printf("  %s:%u", stretch->name, stretch->first);
        if (stretch->last > stretch->first)
            printf("-%u", stretch->last);
        printf(": %s\n", reason);
        free(reason);
    }
}

/* Returns the changed lines that nothing compiles, at their places in the tree now. */
static struct diagnostics untested_diagnostics(const struct difference *difference)
{
    static const struct diagnostic_rule rule = {
        "untested-change", "A change that no recorded board compiles", "warning"};
    struct diagnostics found = {.is_complete = difference->is_complete};

    for (size_t i = 0; i < difference->untested.count; i++) {
        const struct stretch *const stretch = &difference->untested.items[i];
        const char *const reason = untested_reason(stretch);
        *MEM_APPEND(found.items, found.count) =
            (struct diagnostic){&rule,
                                stretch->path,
                                stretch->now,
                                stretch->was_removed ? stretch->now : stretch->last,
                                mem_format("changed, and compiled by no board: %s", reason),
                                reason};
    }
    return found;
}

static void print_remark(const struct difference *difference, const struct remark *remark,
                         FILE *out)
{
    static const char *const leads[] = {[REMARK_UNSHOWN] = "Tokens differ outside this view in ",
                                        [REMARK_FAILED] = "Cannot preprocess ",
                                        [REMARK_UNKNOWN] = "Not compared: "};
    static const char *const patch_leads[] = {"Gone unit", "New unit"};
    const int side = remark->kind == REMARK_ONLY_SECOND;

    if (remark->kind == REMARK_FLAGS)
        fprintf(out, "Flags of %zu unit%s: %s", remark->pairs.count,
                text_plural(remark->pairs.count), remark->text);
    else if (remark->kind == REMARK_IMAGE)
        fprintf(out, "Image: %s", remark->text);
    else if (remark->kind <= REMARK_ONLY_SECOND && difference->comparison.is_patch)
        fprintf(out, "%s: %s", patch_leads[side], remark->text);
    else if (remark->kind <= REMARK_ONLY_SECOND)
        fprintf(out, "Only in %s: %s", difference->labels[side], remark->text);
    else
        print_list(out, leads[remark->kind],
                   difference_unit_names(difference, remark->pairs.items, remark->pairs.count), "");
    if (difference->comparison.is_patch || difference->impact.row_count > 1)
        print_list(out, " [", row_labels(difference, &remark->rows), "]");
    if (remark->kind == REMARK_FAILED)
        fprintf(out, ":\n%s", remark->text);
    if (remark->kind != REMARK_FAILED || !text_ends(remark->text, "\n"))
        fputc('\n', out);
}

/* Prints each reason once for which boards are new or in doubt. */
static void print_doubts(const struct difference *difference, FILE *out)
{
    struct map reasons = {0};

    for (size_t i = 0; i < difference->comparison.match_count && difference->comparison.is_patch;
         i++) {
        const struct match *const match = &difference->comparison.matches[i];
        if (!match->novelty && !match->doubt)
            continue;
        char *const line = match->novelty ? mem_format("New board: %s [", match->novelty)
                                          : mem_format("Unknown: %s [", match->doubt);
        strvec_add(map_value(map_adopt(&reasons, line), sizeof(struct strvec)),
                   match->sides[1].config->name);
    }
    for (size_t i = 0; i < reasons.count; i++)
        print_list(out, reasons.entries[i].key, *(struct strvec *)reasons.entries[i].value, "]\n");
    map_free_all(&reasons);
}

/* Prints what no hunk shows: flags, units that came or went, and what was ignored. */
static void print_remarks(const struct difference *difference, FILE *out)
{
    const struct changes *const changes = &difference->changes;

    print_doubts(difference, out);
    for (enum remark_kind kind = 0; kind < REMARK_KINDS; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < difference->impact.remark_count; i++)
            if (difference->impact.remarks[i].kind == kind && count++ < MOST_REMARKS_OF_A_KIND)
                print_remark(difference, &difference->impact.remarks[i], out);
        if (count > MOST_REMARKS_OF_A_KIND)
            fprintf(out, "  and %zu more like these; --json has all\n",
                    count - MOST_REMARKS_OF_A_KIND);
    }
    if (changes->installed.count > 0) {
        char *const list = groups_brief_list(&changes->installed);
        fprintf(out, "System headers that differ: %s. Give one as FILE to see how.\n", list);
        free(list);
    }
    if (changes->respelt + changes->moved > 0)
        fprintf(out, "%zu line%s ignored: %zu for comments or spacing, %zu for a moved __LINE__\n",
                changes->respelt + changes->moved, text_plural(changes->respelt + changes->moved),
                changes->respelt, changes->moved);
}

/* The comment for a pull request is made from the JSON answer, whose strings are all UTF-8.
 * Whatever comes from the project stands in a code span or a fenced block, where Markdown gives
 * nothing a meaning. */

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

/* Prints at most 60,000 bytes, given what difference_to_json returns. */
static void print_markdown(const json_t *answer)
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

/* Fatal if the options and the operands do not go together. */
static void check_line(const struct command_line *line, bool as_markdown, enum view view)
{
    if (as_markdown && (line->json || line->quickfix || line->sarif))
        diag_fatal("choose one of --json, --markdown, --quickfix and --sarif");
    if (as_markdown && line->operands.count > 1)
        diag_fatal("--markdown sums up a patch, so it takes no sides");
    command_check_policy(line, view);
    command_expect(line, 0, 3, "");
    if (line->since && line->operands.count > 1)
        diag_fatal("--since compares a revision with the tree, so it takes no sides");
    if (line->choice.as_recorded && !line->since && line->operands.count < 2)
        diag_fatal(
            "--as-recorded would compare the record with itself; name two sides, or --since");
}

static bool is_revision(const struct selection *selection, const char *name)
{
    const char *why;
    const char *const top = revision_top(selection->configs[0]);

    return top && revision_resolve(top, name, &why);
}

/* The file is the last operand. */
static void choose_file(struct comparison *comparison, const struct selection *selection,
                        const struct strvec *operands, const char *since)
{
    const bool may_be_side = operands->count == 1 && !since;
    struct subject subject;
    const char *const error =
        subject_find(&subject, selection, operands->items[operands->count - 1]);

    if (error && may_be_side && is_revision(selection, operands->items[0]))
        diag_fatal("to compare with a git revision, write --since %s",
                   text_quoted(operands->items[0]));
    if (error)
        diag_fatal("%s%s", error,
                   may_be_side ? ". To compare targets or configurations, name two" : "");
    comparison->table.only = subject.name;
    comparison->system_file = subject.system_file;
}

static void print_text(const struct difference *difference, const struct command_line *line,
                       bool stat)
{
    /* Two sides are expected to have other flags, and when they agree the output is empty. */
    const bool is_aside = !difference->comparison.is_patch && !stat && !difference->impact.differs;

    if (stat || difference->hunks.count > 0)
        terminal_open();
    if (stat)
        print_stat(difference, !difference->comparison.is_patch ||
                                   line->choice.configs.count + line->choice.targets.count > 0);
    print_remarks(difference, is_aside ? stderr : stdout);
    if (!stat)
        print_hunks(difference);
}

static bool has_two_sides(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->match_count; i++)
        if (!comparison->matches[i].lacks[0] && !comparison->matches[i].lacks[1])
            return true;
    return false;
}

int cmd_diff(int argc, char **argv)
{
    static const struct option options[] = {{"view", required_argument, NULL, 'V'},
                                            {"tokens", no_argument, NULL, 'T'},
                                            {"stat", no_argument, NULL, 'S'},
                                            {"markdown", no_argument, NULL, 'M'},
                                            {0}};
    struct command_line line = {argc, argv, .options = options,
                                .takes = TAKES_QUERY | TAKES_SINCE | TAKES_POLICY | TAKES_EXCLUDE |
                                         TAKES_PLACES | TAKES_FAILED};
    struct difference difference = {.comparison.table.policy = &line.policy};
    struct selection selection;
    bool as_stat = false, as_markdown = false;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'V')
            difference.comparison.view = command_view(optarg, VIEW_ACTIVE);
        difference.comparison.by_tokens |= option == 'T';
        as_stat |= option == 'S';
        as_markdown |= option == 'M';
    }
    check_line(&line, as_markdown, difference.comparison.view);
    difference.finds_untested = as_stat || as_markdown || line.json || line.quickfix || line.sarif;
    difference.comparison.excluded = line.excluded;
    const struct strvec *const operands = &line.operands;
    const bool is_patch = operands->count < 2;
    line.choice.ignores_build = is_patch;
    command_select(&line, &selection);
    if (operands->count % 2 == 1)
        choose_file(&difference.comparison, &selection, operands, line.since);
    command_check(is_patch ? difference_of_patch(&difference, &selection, line.since)
                           : difference_of_sides(&difference, &selection, operands->items));
    command_warn(&difference.warnings);
    if (line.json) {
        command_print_json(&selection, difference_to_json(&difference));
    } else if (as_markdown) {
        print_markdown(difference_to_json(&difference));
    } else if (line.quickfix || line.sarif) {
        const struct diagnostics found = untested_diagnostics(&difference);
        diagnostics_print(&found, line.sarif, selection.configs[0]);
    } else {
        print_text(&difference, &line, as_stat);
    }
    if (difference.impact.has_unknown || !has_two_sides(&difference.comparison))
        return STATUS_CANNOT_START;
    return difference.impact.differs || !difference.is_complete ? STATUS_FAILED : STATUS_FINE;
}
