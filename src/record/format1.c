/* Reading goes on past damage, with empty values, and only the first damage is reported. */
#include "record/format1.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/output.h"
#include "record/key.h"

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
    return (struct file){
        .path = read_absolute(reader, object, "path"),
        .size = json_integer_value(json_object_get(object, "size")),
        .mtime = json_integer_value(json_object_get(object, "mtime")),
        .hash = strtoull(read_text(reader, object, "hash"), NULL, 16),
        .kept = json_is_true(json_object_get(object, "kept")),
        .system = json_is_true(json_object_get(object, "system")),
    };
}

static void read_files(struct reader *reader, const json_t *root, struct config *config)
{
    const json_t *const files = read_array(reader, root, "files");
    const json_t *const inputs = read_array(reader, root, "inputs");

    reader->list = "files";
    for (reader->index = 0; reader->index < json_array_size(files); reader->index++)
        *MEM_APPEND(config->files, config->file_count) =
            read_file(reader, json_array_get(files, reader->index));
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
}

char *format1_read(const char *name, const json_t *root, struct config *config)
{
    struct reader *const reader = &(struct reader){.name = name};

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
    return reader->error;
}

/* Gives a file its contents and their digest, unless it has changed or gone. Returns its stamp. */
static struct stamp recover(const struct config *config, struct file *file)
{
    struct buf *const text = mem_alloc(1, sizeof *text);
    struct stamp stamp = {0};
    struct stat status;
    bool is_same = false;

    if (file->kept) {
        is_same = !config_read_own(config, config_kept_name(file), text);
    } else if (stat(file->path, &status) == 0 && S_ISREG(status.st_mode) &&
               status.st_size == file->size) {
        stamp = stamp_of(&status);
        is_same = buf_read_file(text, file->path) &&
                  (file->hash ? hash_bytes(HASH_START, text->data, text->length) == file->hash
                              : stamp.mtime == file->mtime);
    }
    if (!is_same)
        return (struct stamp){0};
    file->contents = text;
    file->digest = digest_bytes(text->data, text->length);
    return stamp;
}

struct naming {
    struct config *config;
    struct map lookups; /* in step with the config's, but for those of the files' own paths */
    struct unit *unit;
    struct map paths,
        names;   /* of that unit: from its files' paths to their indices, and those seen */
    size_t next; /* its reads are in the order of their first use */
};

/* A name that went through a link which only the build had is the next file with that base name. */
static void add_name(const char *name, bool system, void *context)
{
    struct naming *const naming = context;
    struct config *const config = naming->config;
    struct unit *const unit = naming->unit;

    (void)system;
    if (!map_add(&naming->names, name))
        return;
    char *const joined = path_join(unit->directory, name), *const path = path_locate(joined);
    char *const clean = path_clean(unit->directory, name);
    const uint32_t *const own = map_get(&naming->paths, path);
    const uint32_t *index = own ? own : map_get(&naming->paths, clean);
    for (size_t i = naming->next; !index && i < unit->read_count; i++)
        if (text_is(path_base(config->files[unit->reads[i]].path), path_base(name)))
            index = &unit->reads[i];
    naming->next += index == &unit->reads[naming->next];
    if (index && !text_is(name, config->files[*index].path)) {
        char *const key = mem_format("%u %d %s", *index, !own, name);
        const size_t known = naming->lookups.count;
        const struct map_entry *const entry = map_enter(&naming->lookups, key);
        if (naming->lookups.count > known) {
            struct lookup lookup = config->lookups[*index];
            lookup.name = mem_strdup(name);
            lookup.is_made |= !own;
            *MEM_APPEND(config->lookups, config->lookup_count) = lookup;
        }
        config_add_lookup(
            unit, (uint32_t)(config->file_count + (size_t)(entry - naming->lookups.entries)));
        free(key);
    }
    free(joined);
    free(path);
    free(clean);
}

/* The names under which a compiler found its files are in its text. */
static void add_lookups(struct naming *naming, struct unit *unit)
{
    struct buf text = {0};

    naming->unit = unit;
    naming->next = 0;
    for (size_t i = 0; i < unit->read_count; i++) {
        config_add_lookup(unit, unit->reads[i]);
        map_enter(&naming->paths, naming->config->files[unit->reads[i]].path)->value =
            &unit->reads[i];
    }
    add_name(unit->preprocess.items[unit->preprocess.count - 1], false, naming);
    free(config_read_output(unit, &text));
    output_entered(text.data ? text.data : "", text.length, add_name, naming);
    buf_free(&text);
    map_free(&naming->paths);
    map_free(&naming->names);
}

void format1_complete(struct config *config)
{
    struct naming naming = {.config = config};

    for (size_t i = 0; i < config->file_count; i++) {
        struct file *const file = &config->files[i];
        const struct stamp stamp = recover(config, file);
        *MEM_APPEND(config->lookups, config->lookup_count) =
            (struct lookup){.kind = LOOKUP_READ,
                            .name = file->path,
                            .place = file->kept ? NULL : file->path,
                            .resolved = path_resolve(file->path),
                            .is_made = file->kept,
                            .file = (uint32_t)i,
                            .digest = file->digest,
                            .stamp = stamp};
    }
    for (size_t i = 0; i < config->input_count; i++) {
        struct input *const input = &config->inputs[i];
        struct file file = {.path = input->path,
                            .size = input->stamp.size,
                            .mtime = input->stamp.mtime,
                            .hash = input->digest.low};
        input->stamp = recover(config, &file);
        input->digest = file.digest;
    }
    for (size_t i = 0; i < config->unit_count; i++) {
        add_lookups(&naming, &config->units[i]);
        config->units[i].may_be_watched = true;
        config->units[i].key = key_of_unit(&config->units[i]);
    }
    map_free(&naming.lookups);
}
