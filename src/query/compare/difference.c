#include "query/compare/difference.h"

#include "base/mem.h"
#include "query/compare/patch.h"
#include "query/groups.h"

static char *find(struct difference *difference, const char *out)
{
    struct comparison *const comparison = &difference->comparison;

    difference->is_complete = true;
    for (size_t i = 0; i < comparison->match_count; i++) {
        struct match *const match = &comparison->matches[i];
        for (int side = 0; side < 2 && !match->doubt; side++)
            if (match->sides[side].config->problems.count > 0)
                match->doubt = "its record is incomplete";
        difference->is_complete &= !match->doubt;
    }
    compare_run(comparison);
    char *const error = changes_find(&difference->changes, comparison);
    difference->hunks = hunks_of(&difference->changes, difference->is_patch);
    difference->impact = impact_of(comparison, &difference->hunks);
    if (error || !difference->finds_untested)
        return error;
    return untested_find(&difference->untested, comparison, out, &difference->excluded);
}

char *difference_of_patch(struct difference *difference, const struct selection *selection,
                          const char *revision)
{
    struct patch patch = {revision, &difference->excluded,
                          .is_quick = difference->comparison.stops_early};
    char *error = patch_open(&patch, selection);

    difference->is_patch = difference->comparison.is_patch = true;
    difference->comparison.excluded = difference->excluded;
    difference->labels[0] = revision ? revision : "recorded";
    difference->labels[1] = selection->as_recorded ? "recorded" : "now";
    difference->warnings = patch.problems;
    difference->comparison.matches = patch.matches;
    difference->comparison.match_count = patch.match_count;
    if (!error)
        error = find(difference, selection->out);
    patch_close(&patch);
    return error;
}

char *difference_of_sides(struct difference *difference, const struct selection *selection,
                          char *const names[2])
{
    struct match *const match = difference->comparison.matches = mem_alloc(1, sizeof *match);
    char *const error = sides_named(match, selection, names);

    if (error)
        return error;
    difference->comparison.match_count = 1;
    difference->labels[0] = names[0];
    difference->labels[1] = names[1];
    const char *const change = sides_moved_on(match);
    if (change)
        strvec_adopt(&difference->warnings,
                     mem_format("these are compared as recorded; the tree has moved on, since %s "
                                "has changed",
                                change));
    return find(difference, selection->out);
}

struct strvec difference_unit_names(const struct difference *difference, const size_t *pairs,
                                    size_t count)
{
    struct strvec names = {0};

    for (size_t i = 0; i < count; i++) {
        const struct unit *const *const units = difference->comparison.pairs.items[pairs[i]].units;
        strvec_adopt(&names, groups_unit_name(units[1] ? units[1] : units[0]));
    }
    strvec_sort_unique(&names);
    return names;
}
