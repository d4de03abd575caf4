#include "query/choices.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/groups.h"

#include <stdlib.h>

struct chooser {
    const struct selection *selection;
    size_t *edition_of; /* for each selected unit, plus one; 0 if it has none */
    bool *covered;      /* an option has been given for it */
    struct strvec *choices;
};

/* Offers an option if the units that it picks agree, and some of them have no option yet. */
static void offer(struct chooser *chooser, const struct group *picked, const char *option,
                  const char *value)
{
    size_t edition = 0;
    bool news = false;

    for (size_t i = 0; i < picked->unit_count; i++) {
        const size_t own = chooser->edition_of[picked->units[i]];
        if (own && edition && own != edition)
            return;
        edition = own ? own : edition;
        news |= own && !chooser->covered[picked->units[i]];
    }
    if (!news)
        return;
    for (size_t i = 0; i < picked->unit_count; i++)
        chooser->covered[picked->units[i]] = true;
    struct buf words = {0};
    if (chooser->selection->config_count > 1)
        buf_format(&words, "--config %s%s", text_quoted(picked->config->name), option ? " " : "");
    if (option)
        buf_format(&words, "%s %s", option, text_quoted(value));
    strvec_adopt(&chooser->choices[edition - 1], buf_take(&words));
}

static void offer_config(struct chooser *chooser, const struct config *config)
{
    struct group all = {.config = config};

    for (size_t i = 0; i < chooser->selection->unit_count; i++)
        if (chooser->selection->units[i]->config == config)
            *MEM_APPEND(all.units, all.unit_count) = i;
    offer(chooser, &all, NULL, NULL);
    free(all.units);
}

static void offer_unit(struct chooser *chooser, size_t index)
{
    const struct selection *const selection = chooser->selection;
    const struct unit *const unit = selection->units[index];
    bool shared = false;

    for (size_t i = 0; i < selection->unit_count; i++)
        shared |= i != index && selection->units[i]->config == unit->config &&
                  text_is(selection->units[i]->object, unit->object);
    offer(chooser, &(struct group){.config = unit->config, .units = &index, .unit_count = 1},
          "--unit", shared ? unit->output : unit->object);
}

struct strvec *choices_of(const struct selection *selection, const struct subject *subject,
                          const struct editions *editions)
{
    const struct groups groups = groups_of(selection);
    struct chooser chooser = {.selection = selection,
                              .edition_of = mem_alloc(selection->unit_count, sizeof(size_t)),
                              .covered = mem_alloc(selection->unit_count, sizeof(bool)),
                              .choices = mem_alloc(editions->count, sizeof(struct strvec))};

    for (size_t e = 0; e < editions->count; e++)
        for (size_t i = 0; i < editions->items[e].unit_count; i++)
            chooser.edition_of[subject->indices[editions->items[e].units[i]]] = e + 1;
    for (size_t i = 0; i < selection->config_count && selection->config_count > 1; i++)
        offer_config(&chooser, selection->configs[i]);
    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i].target)
            offer(&chooser, &groups.items[i], "--target", groups.items[i].target);
    for (size_t i = 0; i < subject->unit_count; i++)
        if (!chooser.covered[subject->indices[i]])
            offer_unit(&chooser, subject->indices[i]);
    free(chooser.edition_of);
    free(chooser.covered);
    return chooser.choices;
}
