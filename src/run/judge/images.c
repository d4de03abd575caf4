/* Targets that cp or objcopy made from one product are a family, and one of them stands for all.
 * A family that comes straight from an object is an image if its unit has no other target, as with
 * a boot sector. If the unit is linked too, it is only a dump of some section.
 *
 * kbuild gathers each folder's objects in an archive, so U-Boot has forty on the way to one image.
 * Like dumps, they keep their names and are not shown. */
#include "run/judge/images.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "run/judge/assemble.h"

#include <stdlib.h>

static const struct product *root_of(const struct product *product)
{
    while (product->is_copy)
        product = product->inputs[0];
    return product;
}

/* Returns a map from each of the configuration's targets, oldest first, to its family's root. */
static struct map roots_of(const struct history *history, const struct config *config)
{
    struct strvec targets = {0};
    struct map roots = {0};

    config_targets(config, &targets);
    for (size_t i = 0; i < history->graph.count; i++) {
        const struct product *const product = history->graph.products[i];
        if (!graph_is_target(product))
            continue;
        char *const name = assemble_name(history->session, config, product->path);
        if (strvec_has(&targets, name))
            map_enter(&roots, name)->value = (void *)root_of(product);
        free(name);
    }
    strvec_free(&targets);
    return roots;
}

static bool is_of_object(const struct map *roots, const char *target)
{
    const struct product *const root = map_get(roots, target);

    return root && root->kind == PRODUCT_OBJECT;
}

static bool is_dump(const struct config *config, const struct map *roots, const char *target)
{
    for (size_t i = 0; i < config->unit_count && is_of_object(roots, target); i++) {
        const struct strvec *const targets = &config->units[i].targets;
        for (size_t t = 0; t < targets->count; t++)
            if (!is_of_object(roots, targets->items[t]) && strvec_has(targets, target))
                return true;
    }
    return false;
}

static bool is_gathering(const char *target)
{
    return text_among(path_base(target), "built-in.a built-in.o");
}

/* Returns the gatherings that must be shown, since they hold a unit that went no further. */
static struct map last_gatherings(const struct config *config)
{
    struct map last = {0};

    for (size_t i = 0; i < config->unit_count; i++) {
        const struct strvec *const targets = &config->units[i].targets;
        bool goes_further = false;
        for (size_t t = 0; t < targets->count; t++)
            goes_further |= !is_gathering(targets->items[t]);
        for (size_t t = 0; t < targets->count && !goes_further; t++)
            map_add(&last, targets->items[t]);
    }
    return last;
}

/* The oldest stands for a family, unless its name only adds to another's, as tool_unstripped's. */
static const char *head_of(const struct map *roots, const void *root)
{
    const char *head = NULL;

    for (size_t i = 0; i < roots->count; i++)
        if (roots->entries[i].value == root && (!head || text_after(head, roots->entries[i].key)))
            head = roots->entries[i].key;
    return head;
}

void images_find(const struct history *history, struct config *config)
{
    struct map roots = roots_of(history, config), last = last_gatherings(config);
    struct strvec targets = map_sorted_keys(&roots); /* parallel jobs end in any order */

    for (size_t i = 0; i < targets.count; i++) {
        const char *const target = targets.items[i];
        const bool is_hidden =
            is_gathering(target) ? !map_find(&last, target) : is_dump(config, &roots, target);
        const char *const head = is_hidden ? "" : head_of(&roots, map_get(&roots, target));
        if (text_is(head, target))
            continue;
        strvec_add(&config->copies, target);
        strvec_add(&config->originals, head);
    }
    strvec_free(&targets);
    map_free(&roots);
    map_free(&last);
}
