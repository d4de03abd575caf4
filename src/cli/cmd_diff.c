#include "base/mem.h"
#include "base/text.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "query/compare.h"
#include "query/subject.h"
#include "trace/survey.h"

#include <stdlib.h>
#include <string.h>

static void print_diff(const struct buf *diff)
{
    bool in_header = false;

    for (size_t at = 0, length; at < diff->length; at += length) {
        const char *const line = diff->data + at;
        const char *const end = memchr(line, '\n', diff->length - at);
        length = end ? (size_t)(end + 1 - line) : diff->length - at;
        in_header = text_after(line, "--- ") ? text_after(line + length, "+++ ") != NULL
                                             : in_header && *line == '+';
        terminal_write(in_header      ? COLOUR_BOLD
                       : *line == '@' ? COLOUR_CYAN
                       : *line == '+' ? COLOUR_GREEN
                       : *line == '-' ? COLOUR_RED
                                      : COLOUR_NONE,
                       line, length);
    }
}

/* Keeps only the units that wanted marks, and keeps the sides in step. */
static void keep_units(struct selection *selection, struct side sides[2], const bool *wanted)
{
    size_t kept = 0;

    for (size_t i = 0; i < selection->unit_count; i++) {
        if (wanted ? !wanted[i] : !sides[0].chosen[i] && !sides[1].chosen[i])
            continue;
        sides[0].chosen[kept] = sides[0].chosen[i];
        sides[1].chosen[kept] = sides[1].chosen[i];
        selection->units[kept++] = selection->units[i];
    }
    selection->unit_count = kept;
}

static struct subject keep_readers(struct selection *selection, struct side sides[2],
                                   const char *file)
{
    const struct subject subject = subject_find(selection, file);
    bool *const reads = mem_alloc(selection->unit_count, sizeof *reads);

    for (size_t i = 0; i < subject.unit_count; i++)
        reads[subject.indices[i]] = true;
    keep_units(selection, sides, reads);
    free(reads);
    return subject;
}

int cmd_diff(int argc, char **argv)
{
    static const struct option options[] = {{"view", required_argument, NULL, 'V'}, {0}};
    struct command_line line = {argc, argv, "", options, .reads = true};
    enum view view = VIEW_EXPANDED;
    struct selection selection;
    struct subject subject = {0};
    struct buf diff = {0};

    while (command_option(&line) != -1)
        view = reading_view(optarg, VIEW_ACTIVE);
    command_expect(&line, 2, 3, "two targets or configurations, and perhaps a file");
    command_select(&line, &selection);
    struct side sides[] = {compare_side(&selection, line.operands.items[0]),
                           compare_side(&selection, line.operands.items[1])};
    keep_units(&selection, sides, NULL);
    if (line.operands.count == 3)
        subject = keep_readers(&selection, sides, line.operands.items[2]);

    struct variant_table table = {.expands = view == VIEW_EXPANDED, .only = subject.name};
    if (!survey_run(&(struct survey){selection.units, selection.unit_count, subject.system_file,
                                     variants_add, &table}))
        diag_fatal("nothing was compared");
    const struct strvec names = variants_names(&table);
    for (size_t i = 0; i < names.count; i++)
        compare_file(&selection, sides, names.items[i], map_get(&table.files, names.items[i]), view,
                     &diff);
    if (diff.length == 0)
        return STATUS_FINE;
    terminal_open();
    print_diff(&diff);
    return terminal_close(STATUS_FAILED);
}
