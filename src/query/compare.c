#include "query/compare.h"

#include "base/choose.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/proc.h"
#include "base/text.h"
#include "query/groups.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct config *config_named(const struct selection *selection, const char *name,
                                         size_t length)
{
    for (size_t i = 0; i < selection->config_count; i++) {
        const char *const own = selection->configs[i]->name;
        if (strlen(own) == length && strncmp(own, name, length) == 0)
            return selection->configs[i];
    }
    return NULL;
}

/* Returns the one configuration that has a target. */
static const struct config *config_with(const struct selection *selection, const char *target)
{
    const struct config *found = NULL;
    struct strvec choices = {0};

    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        if (unit->config != found && strvec_has(&unit->targets, target)) {
            found = unit->config;
            strvec_adopt(&choices, mem_format("%s:%s", found->name, target));
        }
    }
    if (choices.count > 1)
        diag_fatal("several configurations have that target; name one of: %s",
                   strvec_join(&choices, ", "));
    strvec_free(&choices);
    return found;
}

struct side compare_side(const struct selection *selection, const char *name)
{
    const struct side side = {name, mem_alloc(selection->unit_count, sizeof(bool))};
    const struct config *config = config_named(selection, name, strlen(name));
    const char *const colon = strchr(name, ':');
    const char *target = NULL;
    struct strvec known = {0};

    if (!config && colon && (config = config_named(selection, name, (size_t)(colon - name)))) {
        config_targets(config, &known);
        target = choose_one("target", &known, colon + 1);
    } else if (!config) {
        for (size_t i = 0; i < selection->config_count; i++) {
            config_targets(selection->configs[i], &known);
            strvec_add(&known, selection->configs[i]->name);
        }
        target = choose_one("target or configuration", &known, name);
        config = config_with(selection, target);
    }
    for (size_t i = 0; i < selection->unit_count; i++)
        side.chosen[i] = selection->units[i]->config == config &&
                         (!target || strvec_has(&selection->units[i]->targets, target));
    strvec_free(&known);
    return side;
}

/* One side's texts of a file. */
struct texts {
    const struct side *side;
    struct editions editions;
    struct buf *plain; /* for each edition */
    bool *paired;
};

struct comparison {
    const struct selection *selection;
    const char *name;
    struct texts texts[2];
    struct map done;
    struct buf *diff;
};

/* Where a tree is kept shows in __FILE__, and is no difference. */
static void add_plain(struct buf *plain, const struct listing *listing, const char *tree)
{
    char *const prefix = mem_format("\"%s/", tree);
    const char *at = listing->text.data ? listing->text.data : "";
    const char *const end = at + listing->text.length;

    for (const char *found; (found = memmem(at, (size_t)(end - at), prefix, strlen(prefix)));) {
        buf_add(plain, at, (size_t)(found + 1 - at));
        at = found + strlen(prefix);
    }
    buf_add(plain, at, (size_t)(end - at));
    free(prefix);
}

static const struct unit *unit_of(const struct comparison *comparison, int side, size_t edition,
                                  size_t index)
{
    return comparison->selection
        ->units[comparison->texts[side].editions.items[edition].units[index]];
}

static bool same_text(const struct comparison *comparison, size_t a, size_t b)
{
    const struct buf *const left = &comparison->texts[0].plain[a];
    const struct buf *const right = &comparison->texts[1].plain[b];
    return left->length == right->length && memcmp(left->data, right->data, left->length) == 0;
}

static int add_operand(const struct comparison *comparison, int side, size_t edition,
                       struct strvec *argv)
{
    const struct texts *const texts = &comparison->texts[side];
    const bool there = edition < texts->editions.count;
    const int fd = proc_open_sink();

    if (there && !fs_write_all(fd, texts->plain[edition].data, texts->plain[edition].length))
        diag_fatal("cannot hold a text to compare:");
    fcntl(fd, F_SETFD, 0);
    char *const unit =
        texts->editions.count > 1 ? groups_unit_name(unit_of(comparison, side, edition, 0)) : NULL;
    strvec_adopt(argv, !there ? mem_strdup("--label=/dev/null")
                              : mem_format("--label=%s/%s%s%s", texts->side->label,
                                           comparison->name + (comparison->name[0] == '/'),
                                           unit ? "\tas in " : "", unit ? unit : ""));
    strvec_adopt(argv, mem_format("/dev/fd/%d", fd));
    free(unit);
    return fd;
}

/* An index past a side's editions stands for no file. */
static void add_pair(struct comparison *comparison, size_t a, size_t b)
{
    char *const key = mem_format("%zu %zu", a, b);
    const bool both =
        a < comparison->texts[0].editions.count && b < comparison->texts[1].editions.count;
    struct strvec argv = {0};

    comparison->texts[0].paired[a] = comparison->texts[1].paired[b] = true;
    if (map_add(&comparison->done, key) && !(both && same_text(comparison, a, b))) {
        strvec_split(&argv, "diff --unified --text --show-c-function", " ");
        const int left = add_operand(comparison, 0, a, &argv);
        const int right = add_operand(comparison, 1, b, &argv);
        const int status = proc_capture(&(struct proc){.argv = argv.items}, comparison->diff, NULL);
        if (status != 0 && status != 1)
            diag_fatal("cannot run diff (Debian's package diffutils)");
        close(left);
        close(right);
    }
    strvec_free(&argv);
    free(key);
}

static void pair_by(struct comparison *comparison, bool by_object)
{
    const struct texts *const left = &comparison->texts[0], *const right = &comparison->texts[1];
    struct map theirs = {0};

    for (size_t b = 0; b < right->editions.count; b++) {
        for (size_t i = 0; i < right->editions.items[b].unit_count; i++) {
            const struct unit *const unit = unit_of(comparison, 1, b, i);
            map_enter(&theirs, by_object ? unit->output : unit->source)->value = &right->paired[b];
        }
    }
    for (size_t a = 0; a < left->editions.count; a++) {
        const bool open = !left->paired[a];
        for (size_t i = 0; open && i < left->editions.items[a].unit_count; i++) {
            const struct unit *const unit = unit_of(comparison, 0, a, i);
            const bool *const partner = map_get(&theirs, by_object ? unit->output : unit->source);
            if (partner)
                add_pair(comparison, a, (size_t)(partner - right->paired));
        }
    }
    map_free(&theirs);
}

/* A side may have a header in several ways. Each is set against the other side's for the same unit
 * or source and, failing that, against an equal one or the first. */
static void pair_editions(struct comparison *comparison)
{
    const struct texts *const left = &comparison->texts[0], *const right = &comparison->texts[1];

    pair_by(comparison, true);
    pair_by(comparison, false);
    for (size_t a = 0; a < left->editions.count; a++)
        for (size_t b = 0; b < right->editions.count; b++)
            if (same_text(comparison, a, b))
                add_pair(comparison, a, b);
    for (size_t a = 0; a < left->editions.count; a++)
        if (!left->paired[a])
            add_pair(comparison, a, 0);
    for (size_t b = 0; b < right->editions.count; b++)
        if (!right->paired[b])
            add_pair(comparison, 0, b);
}

void compare_file(const struct selection *selection, const struct side sides[2], const char *name,
                  const struct file_variants *file, enum view view, struct buf *diff)
{
    struct comparison comparison = {.selection = selection, .name = name, .diff = diff};

    for (int side = 0; side < 2; side++) {
        struct texts *const texts = &comparison.texts[side];
        texts->side = &sides[side];
        texts->editions = variants_editions(file, view, sides[side].chosen);
        texts->plain = mem_alloc(texts->editions.count, sizeof *texts->plain);
        texts->paired = mem_alloc(texts->editions.count + 1, sizeof *texts->paired);
        for (size_t i = 0; i < texts->editions.count; i++)
            add_plain(&texts->plain[i], &texts->editions.items[i].listing,
                      unit_of(&comparison, side, i, 0)->config->tree);
    }
    pair_editions(&comparison);
    for (int side = 0; side < 2; side++) {
        struct texts *const texts = &comparison.texts[side];
        for (size_t i = 0; i < texts->editions.count; i++)
            buf_free(&texts->plain[i]);
        free(texts->plain);
        free(texts->paired);
        variants_free_editions(&texts->editions);
    }
    map_free(&comparison.done);
}
