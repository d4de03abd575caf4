#include "query/compare/artifacts.h"

#include "base/mem.h"
#include "query/compare/flags.h"
#include "query/project.h"
#include "record/names.h"

#include <stdlib.h>

struct contest {
    struct match *match;
    const struct config *config;
    const struct strvec *excluded;
};

static struct map wanted_of(const struct side *side)
{
    const struct image *const image = &side->config->image;
    struct map artifacts = {0};

    for (size_t i = 0; i < image->artifact_count; i++) {
        struct artifact *const artifact = &image->artifacts[i];
        if (artifact->targets.count == 0 || sides_share_target(&artifact->targets, &side->targets))
            map_adopt(&artifacts, mem_format("%d%s", (int)artifact->kind, artifact->name))->value =
                artifact;
    }
    return artifacts;
}

static void add(const struct contest *contest, const struct artifact *artifact, const char *text)
{
    struct match *const match = contest->match;

    *MEM_APPEND(match->image_changes, match->image_change_count) =
        (struct image_change){text, &artifact->targets};
}

static char *command_change(const struct artifact *old, const struct artifact *new,
                            const char *name)
{
    char *const options = flags_list_difference(&old->options, &new->options);
    char *const text = new->kind == ARTIFACT_WRITTEN ? mem_format("the recipe of %s differs", name)
                       : !options ? mem_format("%s is made from other files", name)
                       : new->kind == ARTIFACT_LINKED
                           ? mem_format("link options differ: %s", options)
                           : mem_format("the options for %s differ: %s", name, options);
    free(options);
    return text;
}

static void add_ingredient(const struct contest *contest, const struct artifact *artifact,
                           const char *path, const char *how)
{
    if (!project_excludes(contest->excluded, contest->config, path))
        add(contest, artifact, mem_format("%s %s", names_of(contest->config, path), how));
}

/* A recipe also goes by the variables that makefiles export. Its outcome alone proves nothing,
 * since a signature may differ each time. */
static bool is_swayed(const struct contest *contest, const struct artifact *old,
                      const struct artifact *new)
{
    const struct side *const sides = contest->match->sides;

    return new->kind == ARTIFACT_WRITTEN &&digest_is_known(old->outcome) &&
           digest_is_known(new->outcome) &&
           !digest_same(sides[0].config->image.makefiles, sides[1].config->image.makefiles);
}

/* Another command says enough about the files that have come and gone with it. */
static void compare_two(const struct contest *contest, const struct artifact *old,
                        const struct artifact *new)
{
    const bool same_command = digest_same(old->command, new->command);
    const size_t before = contest->match->image_change_count;
    struct map left = {0};

    if (digest_is_known(new->outcome) && digest_same(old->outcome, new->outcome))
        return;
    if (!same_command)
        add(contest, new, command_change(old, new, names_of(contest->config, new->name)));
    for (size_t i = 0; i < old->ingredient_count; i++)
        map_enter(&left, old->ingredients[i].path)->value = &old->ingredients[i].digest;
    for (size_t i = 0; i < new->ingredient_count; i++) {
        const struct ingredient *const ingredient = &new->ingredients[i];
        struct map_entry *const was = map_enter(&left, ingredient->path);
        if (was->value ? !digest_same(*(struct digest *)was->value, ingredient->digest)
                       : same_command)
            add_ingredient(contest, new, ingredient->path, was->value ? "differs" : "is taken in");
        was->value = NULL;
    }
    for (size_t i = 0; i < left.count && same_command; i++)
        if (left.entries[i].value)
            add_ingredient(contest, new, left.entries[i].key, "is no longer taken in");
    map_free(&left);
    if (before == contest->match->image_change_count && is_swayed(contest, old, new))
        add(contest, new,
            mem_format("%s comes out differently, and a makefile has changed",
                       names_of(contest->config, new->name)));
}

static void add_lone(const struct contest *contest, const struct artifact *artifact,
                     const char *how)
{
    if (artifact->kind != ARTIFACT_COMPILED)
        add(contest, artifact, mem_format("%s %s", names_of(contest->config, artifact->name), how));
    for (size_t i = 0; artifact->kind == ARTIFACT_COMPILED && i < artifact->ingredient_count; i++)
        add_ingredient(contest, artifact, artifact->ingredients[i].path,
                       "is taken in on one side only");
}

void artifacts_compare(struct match *match, const struct strvec *excluded)
{
    const struct contest contest = {match, match->sides[1].config, excluded};
    struct map olds = wanted_of(&match->sides[0]), news = wanted_of(&match->sides[1]);
    /* An incomplete build lacks what it did not reach. */
    const bool is_whole =
        match->sides[0].config->problems.count + match->sides[1].config->problems.count == 0;

    for (size_t i = 0; i < news.count; i++) {
        const struct artifact *const new = news.entries[i].value;
        const struct artifact *const old = map_get(&olds, news.entries[i].key);
        if (old && old != new)
            compare_two(&contest, old, new);
        else if (!old && is_whole)
            add_lone(&contest, new, "is new");
    }
    for (size_t i = 0; i < olds.count && is_whole; i++)
        if (!map_find(&news, olds.entries[i].key))
            add_lone(&contest, olds.entries[i].value, "is no longer made");
    map_free(&olds);
    map_free(&news);
}
