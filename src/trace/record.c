#include "trace/record.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "trace/dialect.h"
#include "trace/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIALECTS = 16 };

/* What is known of one version of a file. */
struct known {
    bool stale, probes;
    const struct source *sources[DIALECTS];
};

static struct known *known_of(const struct config *config, const struct file *file)
{
    static struct map by_address, by_version;
    char address[32];

    snprintf(address, sizeof address, "%p", (const void *)file);
    struct map_entry *const entry = map_enter(&by_address, address);
    if (entry->value)
        return entry->value;

    const bool stale = config_file_is_stale(config, file);
    char *const key = mem_format("%" PRIx64 " %s", stale ? 0 : file->hash + 1, file->path);
    struct map_entry *const version = map_enter(&by_version, key);
    if (!version->value) {
        struct known *const known = version->value = mem_alloc(1, sizeof *known);
        known->stale = stale;
        if (stale)
            diag_warn("%s is stale: it has changed or gone since the run; run gmpp again",
                      config_short_path(config, file->path));
    }
    free(key);
    return entry->value = version->value;
}

bool record_is_own(const struct config *config, const struct file *file)
{
    static const char *const installed[] = {"/usr/include", "/usr/lib", "/usr/local/include"};

    if (file->kept || path_below(config->tree, file->path))
        return true;
    for (size_t i = 0; i < COUNT_OF(installed); i++)
        if (path_below(installed[i], file->path))
            return false;
    return !file->system;
}

bool record_is_fresh(const struct unit *unit)
{
    bool fresh = true;

    for (size_t i = 0; i < unit->read_count; i++)
        fresh &= !known_of(unit->config, &unit->config->files[unit->reads[i]])->stale;
    return fresh;
}

static bool same_directives(const struct source *a, const struct source *b)
{
    return a->directive_count == b->directive_count &&
           (a->directive_count == 0 ||
            memcmp(a->directives, b->directives, a->directive_count * sizeof *a->directives) == 0);
}

static struct source *load(const struct config *config, const struct file *file,
                           struct dialect dialect)
{
    const char *const name = config_short_path(config, file->path);
    char *const path = config_file_contents(config, file);
    struct source *source = NULL;
    struct buf text = {0};

    if (file->size > SOURCE_MOST_BYTES)
        diag_warn("%s is over the limit of 1 GiB", name);
    else if (!buf_read_file(&text, path))
        diag_warn("cannot read %s:", path);
    else
        source = source_scan(&text, dialect);
    free(path);
    if (!source || !source->unbalanced)
        return source;
    diag_warn("%s:%u: cannot find this conditional's other end", name, source->unbalanced);
    source_free(source);
    return NULL;
}

const struct source *record_source(const struct config *config, const struct file *file,
                                   struct dialect dialect)
{
    struct known *const known = known_of(config, file);
    const struct source **const slot =
        &known->sources[dialect.raw_strings + 2 * dialect.digit_separators + 4 * dialect.trigraphs +
                        8 * dialect.assembler];

    if (*slot || known->stale)
        return *slot;
    struct source *const source = load(config, file, dialect);
    if (!source)
        return NULL;
    known->probes = strstr(source->text.data, "__has_include") != NULL;
    for (size_t i = 0; i < DIALECTS; i++) {
        if (known->sources[i] && same_directives(known->sources[i], source)) {
            source_free(source);
            return *slot = known->sources[i];
        }
    }
    return *slot = source;
}

/* Finds the file behind a name. If the name went through a link that only the build had, it is
 * the first of that base name from `next` on, since reads are in the order of their first use. */
static struct file *file_named(const struct record *record, const char *name, size_t next)
{
    const struct unit *const unit = record->unit;
    char *path = strstr(name, "/../") ? path_locate(name) : path_clean("/", name);
    struct file *file = map_get(&record->names, path);

    if (!file) {
        free(path);
        file = map_get(&record->names, path = path_locate(name));
    }
    for (size_t i = 0; !file && i < unit->read_count; i++) {
        struct file *const read = &unit->config->files[unit->reads[(next + i) % unit->read_count]];
        if (text_is(path_base(read->path), path_base(name)))
            file = read;
    }
    free(path);
    return file;
}

static void read_names(struct record *record, const struct buf *text)
{
    const struct unit *const unit = record->unit;
    struct output output = output_start(text, record->dialect);
    size_t next = 1;

    for (struct output_line line; output_next(&output, &line);) {
        record->marked |= line.kind == OUTPUT_MARKER;
        if (!line.enters || !output_names_file(output.name.data))
            continue;
        char *const name = path_join(unit->directory, output.name.data);
        struct file *file = map_get(&record->names, name);
        if (!file && (file = file_named(record, name, next)))
            map_enter(&record->names, name)->value = file;
        next += next < unit->read_count && file == &unit->config->files[unit->reads[next]];
        free(name);
    }
    record->fingerprint = output.fingerprint;
}

static bool read_files(struct record *record)
{
    const struct unit *const unit = record->unit;
    const struct config *const config = unit->config;

    for (size_t i = 0; i < unit->read_count; i++) {
        struct file *const file = &config->files[unit->reads[i]];
        map_enter(&record->names, file->path)->value = file;
        if (!record_is_own(config, file))
            continue;
        if (!record_source(config, file, record->dialect))
            return false;
        record->probes |= known_of(config, file)->probes;
    }
    char *const source =
        path_join(unit->directory, unit->preprocess.items[unit->preprocess.count - 1]);
    map_enter(&record->names, source)->value = &config->files[unit->reads[0]];
    free(source);
    return true;
}

bool record_open(struct record *record, const struct unit *unit)
{
    char *const path = config_output_path(unit);
    struct buf text = {0};

    *record = (struct record){.unit = unit, .dialect = dialect_of(unit)};
    bool fine = record_is_fresh(unit) && read_files(record);
    if (fine && !(fine = buf_read_file(&text, path)))
        diag_warn("cannot read %s:", path);
    if (fine)
        read_names(record, &text);
    else
        record_close(record);
    buf_free(&text);
    free(path);
    return fine;
}

void record_close(struct record *record)
{
    map_free(&record->names);
}
