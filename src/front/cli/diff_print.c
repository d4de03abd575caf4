#include "front/cli/diff_print.h"

#include "base/mem.h"
#include "base/text.h"
#include "front/cli/terminal.h"
#include "query/groups.h"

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

void diff_print_hunks(const struct difference *difference)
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

void diff_print_stat(const struct difference *difference, bool is_narrowed)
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

void diff_print_remarks(const struct difference *difference, FILE *out)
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
