#include "record/roster.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/sweep.h"

#include <stdlib.h>
#include <string.h>

static const char board_option[] = "--board=";

/* Appends the values of one of a request's options. */
static void add_values(const struct config *config, const char *option, struct strvec *values)
{
    for (char *const *word = config->request.items; word && *word && !text_is(*word, "--"); word++)
        if (text_after(*word, option))
            strvec_add(values, text_after(*word, option));
}

void roster_settings(const struct config *config, struct strvec *settings)
{
    add_values(config, board_option, settings);
}

void roster_list_files(const struct config *config, struct strvec *paths)
{
    struct strvec each = {0};

    add_values(config, "--each=", &each);
    for (size_t i = 0; i < each.count; i++) {
        const char *const file = text_after(each.items[i] + strcspn(each.items[i], "="), "=@");
        char *const typed_in = path_join(config->tree, *config->request.items);
        if (file)
            strvec_adopt(paths, path_join(typed_in, file));
        free(typed_in);
    }
    strvec_free(&each);
}

/* Returns a board's request with other settings. */
static struct strvec request_with(const struct config *config, const struct strvec *settings)
{
    struct strvec request = {0};
    char *const *word = config->request.items;

    for (; *word && !text_is(*word, "--"); word++)
        if (!text_after(*word, board_option))
            strvec_add(&request, *word);
    for (size_t i = 0; i < settings->count; i++)
        strvec_adopt(&request, mem_format("%s%s", board_option, settings->items[i]));
    strvec_add_all(&request, word);
    return request;
}

static char *joined(struct strvec list)
{
    char *const text = strvec_join(&list, "\n");

    strvec_free(&list);
    return text;
}

/* Returns the set of the boards' requests; empty if the list cannot be read. */
static struct map *enrol(struct roster *roster, const struct config *config)
{
    struct map *const requests = mem_alloc(1, sizeof *requests);
    char *const typed_in = path_join(config->tree, *config->request.items);
    struct strvec each = {0}, prefix = {0};
    struct sweep sweep;

    add_values(config, "--each=", &each);
    add_values(config, "--prefix=", &prefix);
    char *const fault = sweep_expand(&sweep, &each, typed_in, prefix.items ? *prefix.items : NULL);
    roster->fault = fault ? fault : roster->fault;
    for (size_t i = 0; !fault && i < sweep.count; i++) {
        const struct strvec request = request_with(config, &sweep.boards[i].settings);
        char *const key = strvec_join(&request, "\n");
        map_add(requests, key);
        free(key);
        if (!map_add(&roster->names, sweep.boards[i].name))
            continue;
        struct config *const board = mem_alloc(1, sizeof *board);
        *board = (struct config){.name = sweep.boards[i].name,
                                 .tree = config->tree,
                                 .request = request,
                                 .environment = config->environment,
                                 .is_foreign = config->is_foreign};
        *MEM_APPEND(roster->listed, roster->count) = board;
    }
    strvec_free(&each);
    strvec_free(&prefix);
    free(typed_in);
    return requests;
}

bool roster_add(struct roster *roster, const struct config *config)
{
    struct strvec settings = {0};

    roster_settings(config, &settings);
    if (settings.count == 0)
        return true;
    char *const shared = joined(request_with(config, &(struct strvec){0}));
    char *const own = joined(request_with(config, &settings));
    struct map_entry *const sweep = map_enter(&roster->sweeps, shared);
    if (!sweep->value)
        sweep->value = enrol(roster, config);
    const struct map *const requests = sweep->value;
    const bool is_listed = requests->count == 0 || map_find(requests, own);
    strvec_free(&settings);
    free(shared);
    free(own);
    return is_listed;
}
