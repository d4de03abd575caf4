/* Each carry_ function both writes and reads, so the two cannot disagree. A number takes seven
 * bits a byte, lowest first. A string is a number: 0 for NULL, 1 if its bytes follow, and otherwise
 * two more than its place among the strings so far. A list is its length and then its items. */
#include "record/pack.h"

#include "base/map.h"
#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum { NO_TEXT, NEW_TEXT, FIRST_OLD_TEXT };
enum { MORE = 0x80, BITS = 7 };

struct packer {
    struct buf *out; /* NULL when reading */
    struct map written;
    char *at, *end;
    char **texts;
    size_t text_count;
    bool is_damaged;
};

static uint64_t carry_number(struct packer *packer, uint64_t number)
{
    if (packer->out) {
        uint64_t rest = number;
        for (; rest >= MORE; rest >>= BITS)
            buf_add_char(packer->out, (char)(rest | MORE));
        buf_add_char(packer->out, (char)rest);
        return number;
    }
    number = 0;
    for (unsigned shift = 0; packer->at < packer->end && shift < 64; shift += BITS) {
        const unsigned char byte = (unsigned char)*packer->at++;
        number |= (uint64_t)(byte & (MORE - 1)) << shift;
        if (byte < MORE)
            return number;
    }
    packer->is_damaged = true;
    return 0;
}

/* Carries a field of any integer type. */
#define CARRY(packer, field) ((field) = (__typeof__(field))carry_number(packer, (uint64_t)(field)))

static void require(struct packer *packer, bool holds)
{
    packer->is_damaged |= !holds;
}

/* Carries an array's length, and returns the array. */
static void *carry_array(struct packer *packer, void *items, size_t *count, size_t size)
{
    CARRY(packer, *count);
    if (packer->out)
        return items;
    require(packer, *count <= (size_t)(packer->end - packer->at));
    if (packer->is_damaged)
        *count = 0;
    return *count > 0 ? mem_alloc(*count + 1, size) : NULL;
}

#define CARRY_ARRAY(packer, items, count)                                                          \
    ((items) = carry_array(packer, items, &(count), sizeof(__typeof__(*(items)))))

static void write_text(struct packer *packer, const char *text)
{
    const size_t known = packer->written.count;
    const struct map_entry *const entry = text ? map_enter(&packer->written, text) : NULL;
    const size_t index = entry ? (size_t)(entry - packer->written.entries) : 0;

    carry_number(packer, !text ? NO_TEXT : index == known ? NEW_TEXT : FIRST_OLD_TEXT + index);
    if (text && index == known)
        buf_add(packer->out, text, strlen(text) + 1);
}

static char *read_text(struct packer *packer)
{
    const uint64_t number = carry_number(packer, 0);

    if (number == NEW_TEXT) {
        char *const text = *MEM_APPEND(packer->texts, packer->text_count) = packer->at;
        packer->at += strlen(text);
        packer->at += packer->at < packer->end;
        return text;
    }
    require(packer, number < FIRST_OLD_TEXT + packer->text_count);
    return number == NO_TEXT || packer->is_damaged ? NULL : packer->texts[number - FIRST_OLD_TEXT];
}

static void carry_optional(struct packer *packer, char **text)
{
    if (packer->out)
        write_text(packer, *text);
    else
        *text = read_text(packer);
}

static void carry_text(struct packer *packer, char **text)
{
    carry_optional(packer, text);
    require(packer, *text != NULL);
}

static void carry_list(struct packer *packer, struct strvec *list)
{
    CARRY_ARRAY(packer, list->items, list->count);
    for (size_t i = 0; i < list->count; i++)
        carry_text(packer, &list->items[i]);
    if (!packer->out && list->items)
        list->capacity = list->count + 1;
}

static void carry_digest(struct packer *packer, struct digest *digest)
{
    CARRY(packer, digest->high);
    CARRY(packer, digest->low);
}

static void carry_stamp(struct packer *packer, struct stamp *stamp)
{
    CARRY(packer, stamp->size);
    CARRY(packer, stamp->mtime);
    CARRY(packer, stamp->ctime);
    CARRY(packer, stamp->inode);
}

static void carry_file(struct packer *packer, struct file *file)
{
    CARRY(packer, file->size);
    CARRY(packer, file->mtime);
    carry_digest(packer, &file->digest);
    CARRY(packer, file->hash);
    CARRY(packer, file->kept);
    CARRY(packer, file->system);
}

static void carry_lookup(struct packer *packer, struct lookup *lookup)
{
    CARRY(packer, lookup->kind);
    carry_text(packer, &lookup->name);
    carry_optional(packer, &lookup->place);
    carry_optional(packer, &lookup->resolved);
    CARRY(packer, lookup->is_made);
    if (lookup->kind < LOOKUP_READ)
        return;
    CARRY(packer, lookup->file);
    carry_digest(packer, &lookup->digest);
    carry_stamp(packer, &lookup->stamp);
}

static void carry_input(struct packer *packer, struct input *input)
{
    CARRY(packer, input->kind);
    carry_text(packer, &input->path);
    carry_digest(packer, &input->digest);
    carry_stamp(packer, &input->stamp);
    carry_list(packer, &input->names);
    carry_list(packer, &input->ignored);
}

static void carry_reads(struct packer *packer, const struct config *config, struct unit *unit)
{
    CARRY_ARRAY(packer, unit->reads, unit->read_count);
    for (size_t i = 0; i < unit->read_count; i++)
        require(packer, CARRY(packer, unit->reads[i]) < config->file_count);
    CARRY_ARRAY(packer, unit->spans, unit->span_count);
    for (size_t i = 0; i < unit->span_count; i++) {
        const uint64_t first = CARRY(packer, unit->spans[i].first);
        require(packer, first + CARRY(packer, unit->spans[i].count) <= config->lookup_count);
    }
    CARRY(packer, unit->watched);
    CARRY(packer, unit->clock);
    CARRY(packer, unit->time);
    carry_digest(packer, &unit->key);
    carry_digest(packer, &unit->command);
    carry_digest(packer, &unit->text);
    carry_digest(packer, &unit->effects);
}

static void carry_unit(struct packer *packer, const struct config *config, struct unit *unit)
{
    if (!packer->out)
        unit->config = config;
    CARRY(packer, unit->kind);
    carry_text(packer, &unit->source);
    carry_text(packer, &unit->object);
    carry_text(packer, &unit->output);
    carry_text(packer, &unit->directory);
    carry_text(packer, &unit->compiler);
    carry_optional(packer, &unit->profile);
    carry_optional(packer, &unit->failure);
    carry_list(packer, &unit->arguments);
    carry_list(packer, &unit->preprocess);
    carry_list(packer, &unit->environment);
    carry_list(packer, &unit->targets);
    carry_reads(packer, config, unit);
}

static void carry_config(struct packer *packer, struct config *config)
{
    carry_text(packer, &config->tree);
    carry_optional(packer, &config->top);
    carry_optional(packer, &config->other_tree);
    carry_list(packer, &config->problems);
    carry_list(packer, &config->caveats);
    carry_list(packer, &config->request);
    carry_list(packer, &config->environment);
    carry_list(packer, &config->copies);
    carry_list(packer, &config->originals);
    CARRY_ARRAY(packer, config->files, config->file_count);
    for (size_t i = 0; i < config->file_count; i++) {
        carry_text(packer, &config->files[i].path);
        carry_file(packer, &config->files[i]);
    }
    CARRY_ARRAY(packer, config->lookups, config->lookup_count);
    for (size_t i = 0; i < config->lookup_count; i++) {
        struct lookup *const lookup = &config->lookups[i];
        carry_lookup(packer, lookup);
        require(packer, lookup->resolved &&
                            (lookup->kind != LOOKUP_READ || lookup->file < config->file_count));
    }
    CARRY_ARRAY(packer, config->inputs, config->input_count);
    for (size_t i = 0; i < config->input_count; i++)
        carry_input(packer, &config->inputs[i]);

    size_t count = config->unit_count + config->failed_count;
    CARRY_ARRAY(packer, config->units, count);
    for (size_t i = 0; i < count; i++)
        carry_unit(packer, config, &config->units[i]);
    require(packer, CARRY(packer, config->failed_count) <= count);
    config->unit_count = count - config->failed_count;
}

static void carry_carried(struct packer *packer, struct config *config)
{
    CARRY(packer, config->knows_carried);
    CARRY_ARRAY(packer, config->carried, config->carried_count);
    for (size_t i = 0; i < config->carried_count; i++) {
        carry_text(packer, &config->carried[i].path);
        CARRY(packer, config->carried[i].owner);
        carry_digest(packer, &config->carried[i].found);
        carry_digest(packer, &config->carried[i].made);
    }
}

static void carry_artifact(struct packer *packer, struct artifact *artifact)
{
    require(packer, CARRY(packer, artifact->kind) <= ARTIFACT_WRITTEN);
    carry_text(packer, &artifact->name);
    carry_list(packer, &artifact->targets);
    carry_digest(packer, &artifact->command);
    carry_list(packer, &artifact->options);
    CARRY_ARRAY(packer, artifact->ingredients, artifact->ingredient_count);
    for (size_t i = 0; i < artifact->ingredient_count; i++) {
        carry_text(packer, &artifact->ingredients[i].path);
        carry_digest(packer, &artifact->ingredients[i].digest);
    }
    carry_list(packer, &artifact->scripts);
    carry_digest(packer, &artifact->outcome);
}

static void carry_image(struct packer *packer, struct image *image)
{
    CARRY(packer, image->is_known);
    CARRY_ARRAY(packer, image->artifacts, image->artifact_count);
    for (size_t i = 0; i < image->artifact_count; i++)
        carry_artifact(packer, &image->artifacts[i]);
    CARRY_ARRAY(packer, image->inputs, image->input_count);
    for (size_t i = 0; i < image->input_count; i++)
        carry_input(packer, &image->inputs[i]);
    carry_list(packer, &image->stamps);
    CARRY(packer, image->asks_git);
    carry_digest(packer, &image->makefiles);
}

static void carry_checkout(struct packer *packer, struct config *config)
{
    carry_optional(packer, &config->commit);
    carry_list(packer, &config->edits);
    for (size_t i = 0; i < config->edits.count && !packer->is_damaged; i++)
        require(packer, strlen(config->edits.items[i]) >= DIGEST_TEXT_BYTES);
}

/* What came after format 2. New fields go at the end. */
static void carry_additions(struct packer *packer, struct config *config)
{
    carry_carried(packer, config);
    carry_image(packer, &config->image);
    carry_checkout(packer, config);
}

void pack_config(const struct config *config, struct buf *bytes)
{
    struct packer packer = {.out = bytes};
    struct config copy = *config; /* writing gives each field the value that it has */

    carry_config(&packer, &copy);
    carry_additions(&packer, &copy);
    map_free(&packer.written);
}

bool pack_restore(const struct buf *bytes, struct config *config)
{
    struct packer packer = {.at = bytes->data, .end = bytes->data + bytes->length};

    carry_config(&packer, config);
    if (packer.at < packer.end)
        carry_additions(&packer, config);
    free(packer.texts);
    return !packer.is_damaged && packer.at == packer.end;
}

static void carry_lookups(struct packer *packer, struct lookups *lookups)
{
    CARRY_ARRAY(packer, lookups->items, lookups->count);
    for (size_t i = 0; i < lookups->count; i++) {
        struct lookup lookup = lookups->items[i];
        struct file version = lookup.version ? *lookup.version : (struct file){0};
        carry_lookup(packer, &lookup);
        if (lookup.kind == LOOKUP_READ)
            carry_file(packer, &version);
        if (!packer->out && !packer->is_damaged)
            lookups->items[i] = lookup_copy(&lookup, lookup.kind == LOOKUP_READ ? &version : NULL);
    }
    CARRY_ARRAY(packer, lookups->reads, lookups->read_count);
    for (size_t i = 0; i < lookups->read_count; i++)
        require(packer, CARRY(packer, lookups->reads[i]) < lookups->count);
}

void pack_lookups(const struct lookups *lookups, struct buf *bytes)
{
    struct packer packer = {.out = bytes};
    struct lookups copy = *lookups;

    carry_lookups(&packer, &copy);
    map_free(&packer.written);
}

bool pack_restore_lookups(const struct buf *bytes, size_t *at, struct lookups *lookups)
{
    struct packer packer = {.at = bytes->data + (*at < bytes->length ? *at : bytes->length),
                            .end = bytes->data + bytes->length};

    *lookups = (struct lookups){0};
    carry_lookups(&packer, lookups);
    free(packer.texts);
    *at = (size_t)(packer.at - bytes->data);
    if (packer.is_damaged)
        lookup_free_all(lookups);
    return !packer.is_damaged;
}
