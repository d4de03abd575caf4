#include "query/compare/twins.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/trace/versions.h"

#include <stdlib.h>
#include <string.h>

struct model {
    const struct unit_pair *pair;
    const struct file **files;
    size_t file_count;
    struct map names; /* that have been looked for; to the model if it has them */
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

static void write_key(const struct unit_pair *pair, char key[DIGEST_TEXT_BYTES])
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
    digest_format(digest_bytes(bytes.data, bytes.length), key);
    buf_free(&bytes);
}

void twins_add(struct twins *twins, const struct unit_pair *pair, const struct file *const *files,
               size_t count)
{
    char key[DIGEST_TEXT_BYTES];

    write_key(pair, key);
    struct map_entry *const entry = map_enter(&twins->models, key);
    if (entry->value)
        return;
    struct model *const model = entry->value = mem_alloc(1, sizeof *model);
    *model = (struct model){pair, mem_alloc(count, sizeof(struct file *)), .file_count = count};
    memcpy(model->files, files, count * sizeof(struct file *));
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
    for (size_t i = 0; i < model->file_count && !has; i++) {
        struct buf text = {0};
        char *const error = versions_read(unit->config, model->files[i], &text);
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

const struct match *twins_find(const struct twins *twins, const struct unit_pair *pair)
{
    struct buf its = {0}, ours = {0};
    char key[DIGEST_TEXT_BYTES];

    if (twins->models.count == 0 || !pair->units[0] || !pair->units[1])
        return NULL;
    write_key(pair, key);
    struct model *const model = map_get(&twins->models, key);
    for (int side = 0; side < 2 && model; side++) {
        add_heeded(model, model->pair->units[side], &its);
        add_heeded(model, pair->units[side], &ours);
    }
    const bool is_twin = model && text_is(its.data, ours.data);
    buf_free(&its);
    buf_free(&ours);
    return is_twin ? model->pair->match : NULL;
}
