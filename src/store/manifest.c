#include "store/manifest.h"

#include "base/buf.h"
#include "base/json.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Looks in the first line, which answers for a manifest of any size. */
static bool head_holds(const char *folder, const char *text)
{
    char *const path = path_join(folder, "manifest.json");
    FILE *const in = fopen(path, "re");
    char head[128] = "";

    free(path);
    if (!in)
        return false;
    head[fread(head, 1, sizeof head - 1, in)] = '\0';
    fclose(in);
    return strstr(head, text) != NULL;
}

bool manifest_exists(const char *folder)
{
    return head_holds(folder, "\"gmpp\"");
}

bool manifest_is_complete(const char *folder)
{
    return manifest_exists(folder) && !head_holds(folder, "\"complete\": false");
}

static json_t *file_to_json(const struct file *file)
{
    char hash[17];

    snprintf(hash, sizeof hash, "%016" PRIx64, file->hash);
    return json_pack("{so sI sI ss sb sb}", "path", json_bytes(file->path), "size",
                     (json_int_t)file->size, "mtime", (json_int_t)file->mtime, "hash", hash, "kept",
                     file->kept, "system", file->system);
}

/* Units share nearly all their words, and every query reads the manifest, so each is written once.
 */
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

static json_t *unit_to_json(struct map *words, const struct unit *unit)
{
    struct buf reads = {0};

    for (size_t i = 0; i < unit->read_count; i++)
        buf_format(&reads, "%s%" PRIu32, i > 0 ? " " : "", unit->reads[i]);
    json_t *const value =
        json_pack("{so so so so so so so so so so ss}", "source", json_bytes(unit->source),
                  "object", json_bytes(unit->object), "output", json_bytes(unit->output), "targets",
                  json_list(&unit->targets, json_bytes), "directory", json_bytes(unit->directory),
                  "compiler", json_bytes(unit->compiler), "profile", json_bytes(unit->profile),
                  "arguments", words_to_json(words, &unit->arguments), "preprocess",
                  words_to_json(words, &unit->preprocess), "environment",
                  words_to_json(words, &unit->environment), "reads", reads.data ? reads.data : "");
    buf_free(&reads);
    return value;
}

static void write_files(FILE *out, const char *key, const struct file *files, size_t count)
{
    fprintf(out, "\n],\n\"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        json_print_item(out, i, file_to_json(&files[i]));
}

/* An item at a time, so that a large build is never in memory twice. */
void manifest_write(const struct config *config)
{
    char *const path = path_join(config->folder, "manifest.json");
    FILE *const out = fopen(path, "we");
    struct map words = {0};

    if (!out)
        diag_fatal("cannot write manifest.json:");
    fprintf(out,
            "{\"tool\": \"gmpp\", \"format\": %d, \"complete\": %s,\n\"tree\": ", MANIFEST_FORMAT,
            config->problems.count == 0 ? "true" : "false");
    json_print(out, json_bytes(config->tree));
    fputs(",\n\"problems\": ", out);
    json_print(out, json_list(&config->problems, json_bytes));
    fputs(",\n\"units\": [", out);
    for (size_t i = 0; i < config->unit_count; i++)
        json_print_item(out, i, unit_to_json(&words, &config->units[i]));
    fputs("\n],\n\"words\": [", out);
    for (size_t i = 0; i < words.count; i++)
        json_print_item(out, i, json_bytes(words.entries[i].key));
    map_free(&words);
    write_files(out, "files", config->files, config->file_count);
    write_files(out, "inputs", config->inputs, config->input_count);
    fputs("\n]}\n", out);
    if (ferror(out) | fclose(out))
        diag_fatal("cannot write manifest.json:");
    free(path);
}

struct place {
    const char *path;
    const char *list; /* such as "units", or NULL at the top */
    size_t index;
};

static _Noreturn void damaged(const struct place *place, const char *key)
{
    const char *const item = place->list ? mem_format("%s[%zu].", place->list, place->index) : "";
    diag_fatal("%s: %s%s is missing or wrong; run gmpp again", place->path, item, key);
}

static char *read_text(const struct place *place, const json_t *object, const char *key)
{
    char *const text = json_bytes_value(json_object_get(object, key));
    if (!text)
        damaged(place, key);
    return text;
}

static const json_t *read_array(const struct place *place, const json_t *object, const char *key)
{
    const json_t *const array = json_object_get(object, key);
    if (!json_is_array(array))
        damaged(place, key);
    return array;
}

static struct strvec read_list(const struct place *place, const json_t *object, const char *key)
{
    const json_t *const array = read_array(place, object, key);
    struct strvec list = {0};

    for (size_t i = 0; i < json_array_size(array); i++) {
        char *const text = json_bytes_value(json_array_get(array, i));
        if (!text)
            damaged(place, key);
        strvec_adopt(&list, text);
    }
    return list;
}

static struct file read_file(const struct place *place, const json_t *object)
{
    char *const hash = read_text(place, object, "hash");
    const struct file file = {
        .path = read_text(place, object, "path"),
        .size = json_integer_value(json_object_get(object, "size")),
        .mtime = json_integer_value(json_object_get(object, "mtime")),
        .hash = strtoull(hash, NULL, 16),
        .kept = json_is_true(json_object_get(object, "kept")),
        .system = json_is_true(json_object_get(object, "system")),
    };
    free(hash);
    if (file.path[0] != '/')
        damaged(place, "path");
    return file;
}

static struct file *read_files(struct place place, const json_t *root, const char *key,
                               size_t *count)
{
    const json_t *const array = read_array(&place, root, key);
    struct file *const files = mem_alloc(*count = json_array_size(array), sizeof *files);

    for (place.list = key, place.index = 0; place.index < *count; place.index++)
        files[place.index] = read_file(&place, json_array_get(array, place.index));
    return files;
}

/* Returns a string's numbers, each of which must be below limit, and sets *count. */
static uint32_t *read_indices(const struct place *place, const json_t *object, const char *key,
                              size_t limit, size_t *count)
{
    const char *next = json_string_value(json_object_get(object, key));
    uint32_t *indices = NULL;

    if (!next)
        damaged(place, key);
    for (char *end; *next; next = end) {
        const unsigned long index = strtoul(next, &end, 10);
        if (end == next || index >= limit)
            damaged(place, key);
        *MEM_APPEND(indices, *count) = (uint32_t)index;
    }
    return indices;
}

static struct strvec read_words(const struct place *place, const json_t *object, const char *key,
                                const struct strvec *words)
{
    struct strvec list = {0};
    size_t count = 0;
    uint32_t *const indices = read_indices(place, object, key, words->count, &count);

    for (size_t i = 0; i < count; i++)
        strvec_add(&list, words->items[indices[i]]);
    free(indices);
    return list;
}

static void read_unit(const struct place *place, const json_t *object, const struct strvec *words,
                      struct unit *unit)
{
    unit->source = read_text(place, object, "source");
    unit->object = read_text(place, object, "object");
    unit->output = read_text(place, object, "output");
    unit->directory = read_text(place, object, "directory");
    unit->compiler = read_text(place, object, "compiler");
    unit->profile = json_bytes_value(json_object_get(object, "profile"));
    unit->targets = read_list(place, object, "targets");
    unit->arguments = read_words(place, object, "arguments", words);
    unit->preprocess = read_words(place, object, "preprocess", words);
    unit->environment = read_words(place, object, "environment", words);
    if (unit->preprocess.count < 2)
        damaged(place, "preprocess");
    unit->reads = read_indices(place, object, "reads", unit->config->file_count, &unit->read_count);
    if (unit->read_count == 0)
        damaged(place, "reads");
}

static json_t *parse(const char *path)
{
    struct buf text = {0};
    json_error_t error;

    if (!buf_read_file(&text, path))
        diag_fatal("cannot read %s:", path);
    json_t *const root = json_loads(text_skip_bom(text.data), 0, &error);
    if (!root)
        diag_fatal("%s:%d: %s; run gmpp again", path, error.line, error.text);
    buf_free(&text);
    return root;
}

struct config *manifest_read(const char *folder)
{
    struct config *const config = mem_alloc(1, sizeof *config);
    struct place place = {.path = path_for_user(path_join(folder, "manifest.json"))};
    json_t *const root = parse(place.path);

    const json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format < 1)
        damaged(&place, "format");
    if (format > MANIFEST_FORMAT)
        diag_fatal("%s has format %lld, and this gmpp reads up to %d; use a newer one", place.path,
                   (long long)format, MANIFEST_FORMAT);
    config->name = mem_strdup(path_base(folder));
    config->folder = mem_strdup(folder);
    config->tree = read_text(&place, root, "tree");
    config->problems = read_list(&place, root, "problems");
    config->files = read_files(place, root, "files", &config->file_count);
    config->inputs = read_files(place, root, "inputs", &config->input_count);

    struct strvec words = read_list(&place, root, "words");
    const json_t *const units = read_array(&place, root, "units");
    config->unit_count = json_array_size(units);
    config->units = mem_alloc(config->unit_count, sizeof *config->units);
    for (place.list = "units", place.index = 0; place.index < config->unit_count; place.index++) {
        config->units[place.index].config = config;
        read_unit(&place, json_array_get(units, place.index), &words, &config->units[place.index]);
    }
    strvec_free(&words);
    json_decref(root);
    return config;
}
