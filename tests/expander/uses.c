/* uses OUT EVERY: holds what `gmpp where --uses` finds, for all names at once, against the steps of
 * each expansion that the compiler has borne out. It takes every EVERYth unit. */
#include "base/mem.h"
#include "lang/macro/expansion.h"
#include "query/render/passage.h"
#include "query/trace/survey.h"
#include "query/where/usage.h"

#include <stdio.h>
#include <stdlib.h>

struct tally {
    struct map uses; /* from a place and a name to a struct usage */
    struct map met;  /* the same keys, for each name that some expansion looked up */
    size_t expansions, differences;
};

static bool has_unit(const struct usage *usage, size_t unit)
{
    for (size_t i = 0; usage && i < usage->units.count; i++)
        if (usage->units.items[i].first <= unit && unit <= usage->units.items[i].last)
            return true;
    return false;
}

static void check_passage(struct tally *tally, const char *file, const struct passage *passage,
                          size_t unit)
{
    for (size_t i = 0; i < passage->expansion.name_count; i++) {
        const struct macro_name *const name = &passage->expansion.names[i];
        bool is_listed = false;
        for (uint32_t line = passage->first_line; line <= passage->last_line; line++) {
            char *const key = mem_format("%s:%u: %s", file, line, name->name);
            const struct usage *const usage = map_get(&tally->uses, key);
            is_listed |= has_unit(usage, unit);
            if (usage)
                map_add(&tally->met, key);
            free(key);
        }
        tally->expansions += name->expanded;
        if (name->expanded && !is_listed && !passage->expansion.refusal) {
            printf("%s:%u: %s is expanded, and not listed\n", file, passage->first_line,
                   name->name);
            tally->differences++;
        }
    }
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        struct passages passages = passage_open(trace, &trace->inclusions[i]);
        for (size_t at = 0; at < passages.written.count;) {
            struct passage passage = passage_at(&passages, at);
            check_passage(context, trace->inclusions[i].name, &passage, unit);
            macro_free(&passage.expansion);
            at = passage.end;
        }
        passage_close(&passages);
    }
}

int main(int argc, char **argv)
{
    static struct selection selection;
    static struct strvec globs;
    static struct tally tally;
    static struct usages usages;
    const size_t every = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;

    if (every == 0)
        diag_fatal("usage: uses OUT EVERY");
    const char *const error = selection_load(&selection, &(struct choice){.out = argv[1]});
    if (error)
        diag_fatal("%s", error);
    selection.unit_count = (selection.unit_count + every - 1) / every;
    for (size_t u = 0; u < selection.unit_count; u++)
        selection.units[u] = selection.units[u * every];
    strvec_add(&globs, "*");
    usages = usage_find(&selection, &globs, false);
    for (struct usage *usage = usages.items; usage < usages.items + usages.count; usage++) {
        char *const key = mem_format("%s:%u: %s", usage->file, usage->line, usage->name);
        map_enter(&tally.uses, key)->value = usage;
        free(key);
    }
    const bool is_complete =
        survey_run(&(struct survey){selection.units, selection.unit_count, NULL, visit, &tally});
    for (size_t i = 0; i < tally.uses.count; i++) {
        const struct usage *const usage = tally.uses.entries[i].value;
        if (usage->through && usage->role == MENTION_CODE &&
            !map_find(&tally.met, tally.uses.entries[i].key)) {
            printf("%s is listed, and no expansion leads to it\n", tally.uses.entries[i].key);
            tally.differences++;
        }
    }
    printf("%zu units, %zu expansions of a macro, %zu differences\n", selection.unit_count,
           tally.expansions, tally.differences);
    return is_complete && tally.differences == 0 ? STATUS_FINE : STATUS_FAILED;
}
