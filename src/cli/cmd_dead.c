#include "base/mem.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "query/dead.h"
#include "query/subject.h"
#include "trace/survey.h"

#include <stdio.h>
#include <stdlib.h>

struct search {
    struct variant_table table;
    bool *answered;
};

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct search *const search = context;

    search->answered[unit] = true;
    variants_add(trace, unit, &search->table);
}

/* A unit that could not answer may compile any line of the files that it reads. */
static struct map doubtful_files(const struct survey *survey, const bool *answered)
{
    struct map names = {0};

    for (size_t u = 0; u < survey->unit_count; u++) {
        const struct config *const config = survey->units[u]->config;
        for (size_t i = 0; !answered[u] && i < survey->units[u]->read_count; i++)
            map_add(&names,
                    config_short_path(config, config->files[survey->units[u]->reads[i]].path));
    }
    return names;
}

static void print_file(const struct survey *survey, const char *name,
                       const struct file_variants *file)
{
    struct dead_ranges ranges = dead_ranges(file);

    for (size_t i = 0; i < ranges.count; i++) {
        const struct dead_range *const range = &ranges.items[i];
        terminal_print(COLOUR_MAGENTA, name);
        printf(":%u", range->first);
        if (range->last > range->first)
            printf("-%u", range->last);
        printf(": %s", range->condition);
        if (range->variant->file->kept)
            printf("  [generated in %s]", survey->units[range->variant->units[0]]->config->name);
        putchar('\n');
    }
    dead_free(&ranges);
}

int cmd_dead(int argc, char **argv)
{
    struct command_line line = {argc, argv, "", NULL, .reads = true};
    struct selection selection;
    struct search search = {0};

    while (command_option(&line) != -1)
        continue;
    command_expect(&line, 0, 1, "at most a file");
    command_select(&line, &selection);
    struct survey survey = {selection.units, selection.unit_count, NULL, visit, &search};
    if (line.operands.count == 1) {
        const struct subject subject = subject_find(&selection, line.operands.items[0]);
        survey =
            (struct survey){subject.units, subject.unit_count, subject.system_file, visit, &search};
        search.table.only = subject.name;
    }
    search.answered = mem_alloc(survey.unit_count, sizeof *search.answered);
    bool complete = survey_run(&survey);
    if (!complete)
        diag_warn("the files that stale units read are left out");
    complete &= reading_is_complete(&selection);

    const struct map doubtful = doubtful_files(&survey, search.answered);
    const struct strvec names = variants_names(&search.table);
    terminal_open();
    for (size_t i = 0; i < names.count; i++)
        if (!map_find(&doubtful, names.items[i]))
            print_file(&survey, names.items[i], map_get(&search.table.files, names.items[i]));
    return terminal_close(complete ? STATUS_FINE : STATUS_FAILED);
}
