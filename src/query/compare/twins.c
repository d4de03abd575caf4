#include "query/compare/twins.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/trace/versions.h"

#include <stdlib.h>
#include <string.h>

struct model {
    const struct unit_pair *pair;
    struct entered entered; /* by both of its units */
    struct map names;       /* that have been looked for; to the model if it has them */
};

static bool is_macro_option(const char *word)
{
    return (text_after(word, "-D") || text_after(word, "-U")) && word[2];
}

static void add_words(struct buf *bytes, const struct strvec *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (!is_macro_option(words->items[i]))
            buf_add(bytes, words->items[i], strlen(words->items[i]) + 1);
}

static struct digest_name twin_key(const struct unit_pair *pair)
{
    struct buf bytes = {0};

    for (int side = 0; side < 2; side++) {
        const struct unit *const unit = pair->units[side];
        buf_format(&bytes, "%d %s\n%s\n", pair->match->sides[side].as_recorded, unit->compiler,
                   unit->directory);
        add_words(&bytes, &unit->preprocess);
        add_words(&bytes, &unit->environment);
        buf_add(&bytes, &unit->text, sizeof unit->text);
        for (size_t i = 0; i < unit->read_count; i++)
            buf_add(&bytes, &unit->config->files[unit->reads[i]].digest, sizeof(struct digest));
    }
    const struct digest key = digest_bytes(bytes.data, bytes.length);
    buf_free(&bytes);
    return digest_name(key);
}

void twins_add_model(struct map *models, const struct unit_pair *pair,
                     const struct entered sides[2])
{
    struct model *const model = map_value(map_enter(models, twin_key(pair).text), sizeof *model);

    if (model->pair)
        return;
    model->pair = pair;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            *MEM_APPEND(model->entered.files, model->entered.count) = sides[side].files[i];
}

/* Tells whether a model's files, or the values of its own options, may have a name. */
static bool has_name(struct model *model, const char *name)
{
    const struct unit *const unit = model->pair->units[1];

    if (!map_add(&model->names, name))
        return map_get(&model->names, name) != NULL;
    bool has = false;
    for (char *const *word = unit->preprocess.items; *word && !has; word++)
        has = strstr(*word + strcspn(*word, "="), name) != NULL;
    for (size_t i = 0; i < model->entered.count && !has; i++) {
        struct buf text = {0};
        char *const error = versions_read(unit->config, model->entered.files[i], &text);
        has = error || (text.data && memmem(text.data, text.length, name, strlen(name)));
        free(error);
        buf_free(&text);
    }
    map_enter(&model->names, name)->value = has ? model : NULL;
    return has;
}

/* Appends the macro options of a unit that could matter to a model. */
static void add_heeded(struct model *model, const struct unit *unit, struct buf *options)
{
    for (char *const *word = unit->preprocess.items; *word; word++) {
        char *const name =
            is_macro_option(*word) ? mem_strndup(*word + 2, strcspn(*word + 2, "=(")) : NULL;
        if (name && has_name(model, name))
            buf_format(options, "%s\n", *word);
        free(name);
    }
    buf_add_char(options, '\n');
}

const struct match *twins_find(const struct map *models, const struct unit_pair *pair)
{
    struct buf its = {0}, ours = {0};

    if (models->count == 0 || !pair->units[0] || !pair->units[1])
        return NULL;
    struct model *const model = map_get(models, twin_key(pair).text);
    for (int side = 0; side < 2 && model; side++) {
        add_heeded(model, model->pair->units[side], &its);
        add_heeded(model, pair->units[side], &ours);
    }
    const bool is_twin = model && text_is(its.data, ours.data);
    buf_free(&its);
    buf_free(&ours);
    return is_twin ? model->pair->match : NULL;
}
