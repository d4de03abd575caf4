#include "query/compare/warnings.h"

#include "base/jobs.h"
#include "base/mem.h"
#include "base/text.h"
#include "query/trace/messages.h"
#include "query/trace/survey.h"

#include <stdlib.h>

struct checks {
    struct map units;  /* by their keys, so that alike boards share one */
    bool *have_failed; /* in step with those, and shared by the jobs */
};

static bool may_fail(const struct unit_pair *pair)
{
    bool is_strict = false;

    if (pair->verdict != PAIR_SAME || pair->match->sides[1].as_recorded)
        return false;
    for (char *const *word = pair->units[1]->preprocess.items; *word; word++)
        is_strict |= text_after(*word, "-Werror") || text_among(*word, "--Werror -pedantic-errors");
    return is_strict && survey_is_altered(pair->units[1]);
}

/* Returns the compiler's messages, to free, if it fails; and otherwise NULL. */
static char *failure_of(const struct unit *unit)
{
    struct rerun rerun;
    char *failure = survey_rerun(unit, unit->time, &rerun);

    if (!failure && rerun.status != 0)
        failure = messages_tidy(rerun.messages.data);
    watch_free_rerun(&rerun);
    return failure;
}

static bool check(size_t index, void *context)
{
    const struct checks *const checks = context;
    char *const failure = failure_of(checks->units.entries[index].value);

    checks->have_failed[index] = failure != NULL;
    free(failure);
    return true;
}

void warnings_check(struct unit_pairs *pairs, bool stops_early)
{
    struct checks checks = {0};
    const struct match *broken = NULL;
    struct jobs jobs;

    for (size_t i = 0; i < pairs->count; i++)
        if (may_fail(&pairs->items[i]))
            map_enter(&checks.units, digest_name(pairs->items[i].units[1]->key).text)->value =
                (void *)pairs->items[i].units[1];
    if (checks.units.count == 0)
        return;
    checks.have_failed = mem_share(checks.units.count * sizeof *checks.have_failed);
    jobs_open(&jobs, 0);
    const bool is_whole = jobs_each(&jobs, checks.units.count, check, &checks);
    for (size_t i = 0; i < pairs->count; i++) {
        struct unit_pair *const pair = &pairs->items[i];
        if (!may_fail(pair) || (stops_early && pair->match == broken))
            continue;
        const struct map_entry *const entry =
            map_find(&checks.units, digest_name(pair->units[1]->key).text);
        if ((!is_whole || checks.have_failed[entry - checks.units.entries]) &&
            (pair->failure = failure_of(pair->units[1]))) {
            pair->verdict = PAIR_FAILED;
            broken = pair->match;
        }
    }
    map_free(&checks.units);
}
