#include "record/manifest.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/format1.h"
#include "record/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_BYTES = 160 };

static struct manifest_head head_of(const json_t *root)
{
    const char *const tool = json_string_value(json_object_get(root, "tool"));
    const char *const record = json_string_value(json_object_get(root, "record"));
    struct manifest_head head = {.is_gmpps = tool && text_is(tool, "gmpp")};

    head.is_complete = head.is_gmpps && json_is_true(json_object_get(root, "complete"));
    if (record)
        digest_parse(record, &head.record);
    return head;
}

/* The first line is an object once its last comma is a brace, unless a tool has laid it out anew.
 */
struct manifest_head manifest_head_in(const char *folder)
{
    char *const path = path_join(folder, "manifest.json");
    FILE *const in = fopen(path, "re");
    char line[HEAD_BYTES];
    json_t *root = NULL;

    if (!in && errno == EMFILE)
        diag_fatal("cannot read %s:", path);
    if (in && fgets(line, sizeof line, in) && strchr(line, ',')) {
        *strrchr(line, ',') = '}';
        root = json_loads(text_skip_bom(line), 0, NULL);
    }
    if (in && !root)
        root = json_load_file(path, 0, NULL);
    const struct manifest_head head = head_of(root);
    if (in)
        fclose(in);
    json_decref(root);
    free(path);
    return head;
}

/* Parsing a large manifest takes longer than all the rest of a query. So the store's cache has the
 * record that each of ours names, under this key. */
static struct digest key_of(struct digest text)
{
    return digest_bytes((uint64_t[]){text.high, text.low, MANIFEST_FORMAT}, 3 * sizeof text.high);
}

static char *parse(const char *name, const struct buf *text, struct config *config,
                   struct digest *record)
{
    const char *const start = text_skip_bom(text->data);
    json_error_t fault;
    json_t *const root = json_loadb(start, text->length - (size_t)(start - text->data), 0, &fault);
    const json_int_t format = json_integer_value(json_object_get(root, "format"));
    char *error = NULL;

    *record = format == 1 ? (struct digest){0} : head_of(root).record;
    if (!root)
        error = mem_format("%s:%d: %s; run gmpp again", name, fault.line, fault.text);
    else if (format > MANIFEST_FORMAT)
        error = mem_format("%s has format %lld, and this gmpp reads up to %d; use a newer one",
                           name, (long long)format, MANIFEST_FORMAT);
    else if (format == 1 && !(error = format1_read(name, root, config)))
        format1_complete(config);
    else if (format != 1 && (format < 1 || !digest_is_known(*record)))
        error = mem_format("%s: %s is missing or wrong; run gmpp again", name,
                           format < 1 ? "format" : "record");
    json_decref(root);
    return error;
}

char *manifest_read(struct config *config, struct digest *record)
{
    struct buf text = {0}, known = {0};
    char *error = config_read_own(config, "manifest.json", &text);

    if (!error &&
        store_cache_get(config->store, key_of(digest_bytes(text.data, text.length)), &known) &&
        known.length == sizeof *record)
        memcpy(record, known.data, sizeof *record);
    else if (!error)
        error =
            parse(path_for_user(path_join(config->folder, "manifest.json")), &text, config, record);
    buf_free(&text);
    buf_free(&known);
    return error;
}

bool manifest_exists(const char *folder)
{
    return manifest_head_in(folder).is_gmpps ||
           (fs_holds(folder, "units/") &&
            (fs_holds(folder, "compile_commands.json") || fs_holds(folder, "make.log") ||
             fs_holds(folder, "manifest.json")));
}

static json_t *file_to_json(const struct file *file)
{
    char hash[17];

    snprintf(hash, sizeof hash, "%016" PRIx64, file->hash);
    return json_pack("{so sI sI ss sb sb}", "path", json_bytes(file->path), "size",
                     (json_int_t)file->size, "mtime", (json_int_t)file->mtime, "hash", hash, "kept",
                     file->kept, "system", file->system);
}

/* Units share nearly all their words, so each is written once. */
static json_t *words_to_json(struct map *words, const struct strvec *list)
{
    struct buf indices = {0};

    buf_add_text(&indices, "");
    for (size_t i = 0; i < list->count; i++) {
        const struct map_entry *const entry = map_enter(words, list->items[i]);
        buf_format(&indices, "%s%td", i > 0 ? " " : "", entry - words->entries);
    }
    json_t *const value = json_string(indices.data);
    buf_free(&indices);
    return value;
}

static json_t *unit_to_json(const struct config *config, struct map *words, const struct unit *unit)
{
    struct buf reads = {0};

    for (size_t i = 0; i < unit->read_count; i++)
        buf_format(&reads, "%s%" PRIu32, i > 0 ? " " : "", unit->reads[i]);
    json_t *const value =
        json_pack("{so so so so so so so so so so ss}", "source", json_bytes(unit->source),
                  "object", json_bytes(unit->object), "output",
                  json_bytes(config_is_record_only(config) ? NULL : unit->output), "targets",
                  json_list(&unit->targets, json_bytes), "directory", json_bytes(unit->directory),
                  "compiler", json_bytes(unit->compiler), "profile", json_bytes(unit->profile),
                  "arguments", words_to_json(words, &unit->arguments), "preprocess",
                  words_to_json(words, &unit->preprocess), "environment",
                  words_to_json(words, &unit->environment), "reads", reads.data ? reads.data : "");
    buf_free(&reads);
    return value;
}

static void write_units(FILE *out, const struct config *config)
{
    struct map words = {0};
    size_t count = 0;

    fputs(",\n\"units\": [", out);
    for (size_t i = 0; i < config->unit_count; i++)
        if (config->units[i].kind == UNIT_SOURCE)
            json_print_item(out, count++, unit_to_json(config, &words, &config->units[i]));
    fputs("\n],\n\"words\": [", out);
    for (size_t i = 0; i < words.count; i++)
        json_print_item(out, i, json_bytes(words.entries[i].key));
    map_free(&words);
}

static void write_files(FILE *out, const struct config *config)
{
    size_t count = 0;

    fputs("\n],\n\"files\": [", out);
    for (size_t i = 0; i < config->file_count; i++)
        json_print_item(out, i, file_to_json(&config->files[i]));
    fputs("\n],\n\"inputs\": [", out);
    for (size_t i = 0; i < config->input_count; i++) {
        const struct input *const input = &config->inputs[i];
        const struct file file = {
            .path = input->path, .size = input->stamp.size, .mtime = input->stamp.mtime};
        if (input->stamp.mtime != 0)
            json_print_item(out, count++, file_to_json(&file));
    }
}

static void write_value(FILE *out, const char *key, json_t *value)
{
    fprintf(out, ",\n\"%s\": ", key);
    json_print(out, value);
}

/* An item at a time, so that a large build is never in memory twice. */
bool manifest_write(const struct config *config, struct digest record)
{
    char *const path = path_join(config->folder, "manifest.json");
    FILE *const out = fopen(path, "we");
    char name[DIGEST_TEXT_BYTES];
    struct digest text;

    if (!out)
        return false;
    digest_format(record, name);
    fprintf(out, "{\"tool\": \"gmpp\", \"format\": %d, \"complete\": %s, \"record\": \"%s\"",
            MANIFEST_FORMAT, config->problems.count == 0 ? "true" : "false", name);
    write_value(out, "tree", json_bytes(config->tree));
    write_value(out, "problems", json_list(&config->problems, json_bytes));
    write_value(out, "caveats", json_list(&config->caveats, json_bytes));
    write_value(out, "request", json_list(&config->request, json_bytes));
    write_units(out, config);
    write_files(out, config);
    fputs("\n]}\n", out);
    if ((ferror(out) | fclose(out)) || !digest_file(path, &text))
        return false;
    store_cache_put(config->store, key_of(text), record, &record, sizeof record);
    free(path);
    return true;
}
