/* Reading goes on past damage, with empty values, and only the first damage is reported. */
#include "record/manifest.h"

#include "base/json.h"
#include "base/mem.h"
#include "base/text.h"
#include "record/key.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    const char *name;
    const char *list; /* such as "units", or NULL at the top */
    size_t index;
    char *error;
};

static void require(struct reader *reader, const char *key, bool holds)
{
    static const char complaint[] = "is missing or wrong; run gmpp again";

    if (holds || reader->error)
        return;
    reader->error = reader->list ? mem_format("%s: %s[%zu].%s %s", reader->name, reader->list,
                                              reader->index, key, complaint)
                                 : mem_format("%s: %s %s", reader->name, key, complaint);
}

static char *text_of(struct reader *reader, const char *key, const json_t *value)
{
    char *const text = json_bytes_value(value);

    require(reader, key, text != NULL);
    return text ? text : mem_strdup("");
}

static char *read_text(struct reader *reader, const json_t *object, const char *key)
{
    char *const text = text_of(reader, key, json_object_get(object, key));

    require(reader, key, *text != '\0');
    return text;
}

static char *read_absolute(struct reader *reader, const json_t *object, const char *key)
{
    char *const path = read_text(reader, object, key);

    require(reader, key, *path == '/');
    return path;
}

static const json_t *read_array(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *const array = json_object_get(object, key);

    require(reader, key, json_is_array(array));
    return array;
}

static struct strvec read_list(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *const array = read_array(reader, object, key);
    struct strvec list = {0};

    for (size_t i = 0; i < json_array_size(array); i++)
        strvec_adopt(&list, text_of(reader, key, json_array_get(array, i)));
    return list;
}

static struct file read_file(struct reader *reader, const json_t *object)
{
    char *const hash = read_text(reader, object, "hash");
    struct file file = {
        .path = read_absolute(reader, object, "path"),
        .size = json_integer_value(json_object_get(object, "size")),
        .mtime = json_integer_value(json_object_get(object, "mtime")),
        .hash = strtoull(hash, NULL, 16),
        .kept = json_is_true(json_object_get(object, "kept")),
        .system = json_is_true(json_object_get(object, "system")),
    };
    char *const version = mem_format("%s %" PRId64 " %" PRId64 " %s", hash, file.size,
                                     file.hash ? 0 : file.mtime, file.hash ? "" : file.path);

    file.digest = digest_bytes(version, strlen(version));
    free(version);
    free(hash);
    return file;
}

static void read_files(struct reader *reader, const json_t *root, struct config *config)
{
    const json_t *const files = read_array(reader, root, "files");
    const json_t *const inputs = read_array(reader, root, "inputs");

    reader->list = "files";
    for (reader->index = 0; reader->index < json_array_size(files); reader->index++) {
        const struct file file = read_file(reader, json_array_get(files, reader->index));
        *MEM_APPEND(config->files, config->file_count) = file;
        *MEM_APPEND(config->lookups, config->lookup_count) =
            (struct lookup){.kind = LOOKUP_READ,
                            .name = file.path,
                            .place = file.kept ? NULL : file.path,
                            .resolved = file.path,
                            .is_made = file.kept,
                            .file = (uint32_t)reader->index,
                            .digest = file.digest};
    }
    reader->list = "inputs";
    for (reader->index = 0; reader->index < json_array_size(inputs); reader->index++) {
        const struct file file = read_file(reader, json_array_get(inputs, reader->index));
        *MEM_APPEND(config->inputs, config->input_count) = (struct input){
            .path = file.path, .digest.low = file.hash, .stamp = {file.size, file.mtime, 0, 0}};
    }
    reader->list = NULL;
}

/* Returns a string's numbers, each of which must be below limit, and sets *count. */
static uint32_t *read_indices(struct reader *reader, const json_t *object, const char *key,
                              size_t limit, size_t *count)
{
    const char *next = json_string_value(json_object_get(object, key));
    uint32_t *indices = NULL;

    require(reader, key, next != NULL);
    for (char *end; next && *next && !reader->error; next = end) {
        const unsigned long index = strtoul(next, &end, 10);
        require(reader, key, end != next && index < limit);
        if (!reader->error)
            *MEM_APPEND(indices, *count) = (uint32_t)index;
    }
    return indices;
}

static struct strvec read_words(struct reader *reader, const json_t *object, const char *key,
                                const struct strvec *words)
{
    struct strvec list = {0};
    size_t count = 0;
    uint32_t *const indices = read_indices(reader, object, key, words->count, &count);

    for (size_t i = 0; i < count && words->items; i++)
        strvec_add(&list, words->items[indices[i]]);
    free(indices);
    return list;
}

static void read_unit(struct reader *reader, const json_t *object, const struct strvec *words,
                      struct unit *unit)
{
    unit->source = read_text(reader, object, "source");
    unit->object = read_text(reader, object, "object");
    unit->output = read_text(reader, object, "output");
    require(reader, "output", text_after(unit->output, "units/") != NULL);
    unit->directory = read_absolute(reader, object, "directory");
    unit->compiler = read_text(reader, object, "compiler");
    unit->profile = json_bytes_value(json_object_get(object, "profile"));
    unit->targets = read_list(reader, object, "targets");
    unit->arguments = read_words(reader, object, "arguments", words);
    require(reader, "arguments", unit->arguments.count >= 1);
    unit->preprocess = read_words(reader, object, "preprocess", words);
    require(reader, "preprocess", unit->preprocess.count >= 2);
    unit->environment = read_words(reader, object, "environment", words);
    unit->reads =
        read_indices(reader, object, "reads", unit->config->file_count, &unit->read_count);
    require(reader, "reads", unit->read_count >= 1);
    for (size_t i = 0; i < unit->read_count; i++)
        config_add_lookup(unit, unit->reads[i]);
    unit->key = key_of_unit(unit);
}

static void read_config(struct reader *reader, const json_t *root, struct config *config)
{
    config->tree = read_absolute(reader, root, "tree");
    config->problems = read_list(reader, root, "problems");
    read_files(reader, root, config);

    struct strvec words = read_list(reader, root, "words");
    const json_t *const units = read_array(reader, root, "units");
    reader->list = "units";
    for (reader->index = 0; reader->index < json_array_size(units); reader->index++) {
        struct unit *const unit = MEM_APPEND(config->units, config->unit_count);
        unit->config = config;
        read_unit(reader, json_array_get(units, reader->index), &words, unit);
    }
    strvec_free(&words);
}

char *manifest_parse(const char *name, const struct buf *text, struct config *config,
                     struct digest *record)
{
    const char *const start = text_skip_bom(text->data);
    struct reader reader = {.name = name};
    json_error_t error;
    json_t *const root = json_loadb(start, text->length - (size_t)(start - text->data), 0, &error);

    if (!root)
        return mem_format("%s:%d: %s; run gmpp again", name, error.line, error.text);
    const json_int_t format = json_integer_value(json_object_get(root, "format"));
    const char *const digits = json_string_value(json_object_get(root, "record"));
    if (format > MANIFEST_FORMAT)
        reader.error =
            mem_format("%s has format %lld, and this gmpp reads up to %d; use a newer one", name,
                       (long long)format, MANIFEST_FORMAT);
    require(&reader, "format", format >= 1);
    require(&reader, "record", format == 1 || (digits && digest_parse(digits, record)));
    config->format = (unsigned)format;
    read_config(&reader, root, config);
    json_decref(root);
    return reader.error;
}

static void free_unit(struct unit *unit)
{
    void *const parts[] = {unit->source,   unit->object,  unit->output, unit->directory,
                           unit->compiler, unit->profile, unit->reads,  unit->spans};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    strvec_free(&unit->targets);
    strvec_free(&unit->arguments);
    strvec_free(&unit->preprocess);
    strvec_free(&unit->environment);
}

void manifest_free(struct config *config)
{
    for (size_t i = 0; i < config->unit_count; i++)
        free_unit(&config->units[i]);
    for (size_t i = 0; i < config->file_count; i++)
        free(config->files[i].path);
    for (size_t i = 0; i < config->input_count; i++)
        free(config->inputs[i].path);
    free(config->units);
    free(config->files);
    free(config->lookups);
    free(config->inputs);
    free(config->tree);
    strvec_free(&config->problems);
    *config = (struct config){0};
}
