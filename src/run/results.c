#include "run/results.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/shim/stamps.h"
#include "record/names.h"
#include "record/publish.h"
#include "run/judge/assemble.h"
#include "run/judge/finish.h"
#include "run/repeat.h"
#include "run/sandbox/revision.h"
#include "run/variables.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TARGETS_SHOWN = 12, MOST_PROBLEMS_SHOWN = 10 };

static void remark_on_options(struct results *results, const struct history *history)
{
    struct strvec options = {0};

    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_OVERLOOKED)
            strvec_add(&options, history->notes[i].first);
    strvec_sort_unique(&options);
    if (options.count > 0)
        strvec_adopt(&results->config.caveats,
                     mem_format("The profile has no `when` for %s. The macros of these are right "
                                "only if it was made with them.",
                                strvec_join(&options, " ")));
}

void results_gather(struct results *results, struct history *history)
{
    const struct session *const session = history->session;
    const struct note *const outside = history_find(history, ENTRY_OUTSIDE);
    const struct note *const probe = history_find(history, ENTRY_PROBE);
    const struct note *const piped = history_find(history, ENTRY_PIPED);

    build_inputs_gather(&results->inputs, history);
    finish_find(history, &results->inputs, &results->config);
    stamps_gather(session, &results->config.image);
    assemble_config(history, &results->config);
    if (session->broken)
        strvec_add(
            &results->config.problems,
            "the temporary folder could not be written, so units may be missing; is it full?");
    else if (session->busy != 0)
        strvec_add(
            &results->config.problems,
            "a step was killed or could not write, so units may be missing; is the disk full?");
    if (outside && !session->in_place)
        strvec_adopt(
            &results->config.caveats,
            mem_format("The build writes outside the tree, so such files as %s were really built.",
                       outside->first));
    remark_on_options(results, history);
    if (piped)
        strvec_adopt(&results->config.caveats,
                     mem_format("What is compiled from stdin, as for %s, is no unit.",
                                assemble_name(session, &results->config, piped->first)));
    if (probe)
        strvec_adopt(
            &results->config.caveats,
            mem_format("The build probes %s. A probe was taken to pass if it preprocesses.",
                       probe->first));
}

struct tally {
    const char *name;
    size_t units;
    const struct unit *example;
};

static void count(struct map *tallies, const char *name, const struct unit *unit)
{
    struct map_entry *const entry = map_enter(tallies, name);

    if (!entry->value)
        *(struct tally *)(entry->value = mem_alloc(1, sizeof(struct tally))) =
            (struct tally){entry->key, 0, unit};
    struct tally *const tally = entry->value;
    tally->units++;
    const char *const stem = path_with_suffix(path_base(unit->source), "");
    if (text_is(stem, "main") || text_is(stem, path_base(name)) ||
        !text_ends(tally->example->source, ".c"))
        tally->example = unit;
}

static int largest_first(const void *left, const void *right)
{
    const struct tally *const a = ((const struct map_entry *)left)->value;
    const struct tally *const b = ((const struct map_entry *)right)->value;
    const size_t a_length = strlen(a->name), b_length = strlen(b->name);

    if (a->units != b->units)
        return a->units < b->units ? 1 : -1;
    /* A program's name is usually shorter than those of the images made from it. */
    return a_length != b_length ? (a_length < b_length ? -1 : 1) : strcmp(a->name, b->name);
}

static void print_next(const struct folder *folder, const char *name, const char *source,
                       const char *target)
{
    const char *const where = mem_format(
        "%s%s",
        text_is(folder->shown, "preprocessed") ? ""
                                               : mem_format(" -o %s", text_quoted(folder->shown)),
        text_is(name, "default") ? "" : mem_format(" --config %s", text_quoted(name)));
    const char *const program = proc_find("gmpp", getenv("PATH"))
                                    ? "gmpp"
                                    : text_quoted(path_for_user(path_resolve("/proc/self/exe")));

    fprintf(stderr, "Next:\n  %s show%s %s%s%s\n  %s macros%s\n  %s report%s\n", program, where,
            text_quoted(source), target ? " --target " : "", target ? text_quoted(target) : "",
            program, where, program, where);
}

static void print_caveats(const struct results *results)
{
    for (size_t i = 0; i < results->config.caveats.count; i++)
        fprintf(stderr, "%s\n", results->config.caveats.items[i]);
}

/* Sorts the targets, and prints the largest. */
static void print_targets(struct map *targets, size_t orphans)
{
    if (targets->count == 0)
        return;
    qsort(targets->entries, targets->count, sizeof *targets->entries, largest_first);
    for (size_t i = 0; i < targets->count && i < MOST_TARGETS_SHOWN; i++) {
        const struct tally *const tally = targets->entries[i].value;
        fprintf(stderr, "%6zu  %s\n", tally->units, tally->name);
    }
    if (targets->count > MOST_TARGETS_SHOWN)
        fprintf(stderr, "        and %zu more; see gmpp list\n",
                targets->count - MOST_TARGETS_SHOWN);
    if (orphans > 0)
        fprintf(stderr, "%6zu  in no target\n", orphans);
}

/* A repeat hands its totals to the gmpp that started it, on stdout, and lists no targets. */
static void print_summary(const struct results *results, const struct folder *folder,
                          const char *name)
{
    const struct config *const config = &results->config;
    const bool is_repeat = results->request->is_repeat;
    FILE *const totals = is_repeat ? stdout : stderr;
    struct map targets = {0}, profiles = {0};
    size_t orphans = 0, scripts = 0;

    for (size_t i = 0; i < config->unit_count; i++) {
        const struct unit *const unit = &config->units[i];
        for (size_t t = 0; t < unit->targets.count; t++)
            if (names_is_shown(config, unit->targets.items[t], &(struct strvec){0}))
                count(&targets, unit->targets.items[t], unit);
        scripts += unit->kind == UNIT_SCRIPT;
        orphans += unit->kind == UNIT_SOURCE && unit->targets.count == 0;
        if (unit->profile)
            count(&profiles, unit->profile, unit);
    }
    const size_t units = config->unit_count - scripts;
    fprintf(totals, "%zu unit%s", units, text_plural(units));
    if (targets.count > 0)
        fprintf(totals, " of %zu target%s", targets.count, text_plural(targets.count));
    if (!is_repeat) {
        fprintf(stderr, " in %s/%s%s\n", folder->shown, name,
                config_is_record_only(config) ? ""
                : targets.count > 0           ? "/targets"
                                              : "/units");
        print_targets(&targets, orphans);
        if (scripts > 0)
            fprintf(stderr, "%6zu  script%s; see gmpp list --kind script\n", scripts,
                    text_plural(scripts));
    }
    for (size_t i = 0; i < profiles.count; i++) {
        const struct tally *const tally = profiles.entries[i].value;
        fprintf(stderr, "GNU cpp stood in for the compiler of %zu unit%s, with the profile %s.\n",
                tally->units, text_plural(tally->units), tally->name);
    }
    print_caveats(results);
    const struct tally *const first = targets.count > 0 ? targets.entries[0].value : NULL;
    if (config->problems.count == 0 && !is_repeat)
        print_next(folder, name, names_of(config, (first ? first->example : config->units)->source),
                   first ? first->name : NULL);
}

static void print_problems(const struct strvec *problems)
{
    for (size_t i = 0; i < problems->count && i < MOST_PROBLEMS_SHOWN; i++)
        diag_warn("%s", problems->items[i]);
    if (problems->count > MOST_PROBLEMS_SHOWN)
        diag_warn("and %zu more problems", problems->count - MOST_PROBLEMS_SHOWN);
}

/* A run with no unit leaves only make's log, and says where in as few lines as it can. */
static int publish_nothing(const struct results *results, const struct folder *folder, bool has_log)
{
    const struct strvec *const problems = &results->config.problems;
    const char *const where =
        has_log && publish_log(folder)
            ? mem_format(" (the build's output is in %s/%s" FOLDER_FAILED_LOG ")", folder->shown,
                         folder->config)
            : "";

    if (problems->count == 1 && !strchr(problems->items[0], '\n')) {
        diag_warn("%s%s", problems->items[0], where);
    } else {
        print_caveats(results);
        print_problems(problems);
        diag_warn("no unit was written%s%s%s", where, results->hint ? ". " : "",
                  results->hint ? results->hint : "");
    }
    return STATUS_FAILED;
}

int results_publish(struct results *results, const struct folder *folder)
{
    struct config *const config = &results->config;
    const bool is_complete = config->problems.count == 0;

    config->folder = folder_stage(folder);
    const bool has_log = fs_exists(path_join(config->folder, "make.log"));
    build_inputs_settle(&results->inputs, config);
    repeat_record(results->request, config);
    const char *const stop = variables_record(config);
    if (!variables_conceal(config, path_join(config->folder, "make.log")))
        diag_fatal("cannot write make.log:");
    if (stop)
        diag_warn("%s", stop);
    if (config->unit_count + config->failed_count == 0)
        return publish_nothing(results, folder, has_log);
    if (stop) {
        print_problems(&config->problems);
        return STATUS_FAILED;
    }
    revision_note(config, results->request->revision);
    const char *const error = publish_config(config, folder);
    if (error)
        diag_fatal("%s", error);
    const char *const name = config->name;
    print_summary(results, folder, name);
    print_problems(&config->problems);
    if (!is_complete)
        diag_warn("the results are incomplete%s%s",
                  text_is(name, folder->config) ? "" : ", so the earlier ones are kept beside them",
                  has_log
                      ? mem_format("; the build's output is in %s/%s/make.log", folder->shown, name)
                      : "");
    return is_complete ? STATUS_FINE : STATUS_FAILED;
}
