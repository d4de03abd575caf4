#include "query/trace/versions.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/charset.h"
#include "record/fresh.h"
#include "record/names.h"
#include "record/unsaved.h"

#include <stdlib.h>
#include <string.h>

/* One way of reading a version. */
struct scan {
    struct dialect dialect;
    const char *charset;
    struct source *source;
    bool is_guess; /* no unit is known to have source->dialect */
};

/* What is known of one version of a file. */
struct known {
    struct buf contents; /* only if the record does not have them */
    unsigned traits;
    bool has_traits;
    struct scan *scans;
    size_t scan_count;
};

/* A configuration's files. */
struct index {
    struct map versions; /* from a digest and a path to a file */
    struct map paths;    /* to one of the record's files */
    struct map now;      /* from a path to the version on the disk */
    struct map folders;  /* those above them; to a file that the build made, if one is below */
};

static char *version_key(const struct file *file)
{
    return mem_format("%s%s", digest_name(file->digest).text, file->path);
}

static struct map_entry *entry_at(struct map *map, const void *address)
{
    char key[2 * sizeof address + 1] = "";

    for (uintptr_t left = (uintptr_t)address, i = 0; left; left /= 16)
        key[i++] = (char)('a' + left % 16);
    return map_enter(map, key);
}

static struct known *known_of(const struct file *file)
{
    static struct map by_address, by_version;
    struct map_entry *const entry = entry_at(&by_address, file);

    if (!entry->value)
        entry->value = map_value(map_adopt(&by_version, version_key(file)), sizeof(struct known));
    return entry->value;
}

static void index_file(struct index *index, struct file *file)
{
    char *const folder = mem_strdup(file->path);

    map_adopt(&index->versions, version_key(file))->value = file;
    map_enter(&index->paths, file->path)->value = file;
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        struct map_entry *const entry = map_enter(&index->folders, folder);
        entry->value = file->kept ? file : entry->value;
    }
    free(folder);
}

static struct index *index_of(const struct config *config)
{
    static struct map indices;
    struct map_entry *const entry = entry_at(&indices, config);

    if (!entry->value) {
        entry->value = mem_alloc(1, sizeof(struct index));
        for (size_t i = 0; i < config->file_count; i++)
            index_file(entry->value, &config->files[i]);
    }
    return entry->value;
}

const char *versions_top(const struct config *config)
{
    return config->top ? config->top : config->tree;
}

bool versions_is_own(const struct config *config, const struct file *file)
{
    static const char *const installed[] = {"/usr/include", "/usr/lib", "/usr/local/include"};

    if (file->kept || path_below(versions_top(config), file->path))
        return true;
    for (size_t i = 0; i < COUNT_OF(installed); i++)
        if (path_below(installed[i], file->path))
            return false;
    return !file->system;
}

struct file *versions_version(const struct config *config, const struct file *model,
                              struct buf *contents)
{
    struct file version = *model;

    buf_add(contents, "", 0);
    version.size = (int64_t)contents->length;
    version.digest = digest_bytes(contents->data, contents->length);
    struct map_entry *const entry = map_adopt(&index_of(config)->versions, version_key(&version));
    if (!entry->value) {
        struct file *const file = entry->value = mem_alloc(1, sizeof *file);
        version.path = entry->key + DIGEST_TEXT_BYTES - 1;
        *file = version;
        struct known *const known = known_of(file);
        buf_free(&known->contents);
        known->contents = *contents;
        *contents = (struct buf){0};
    }
    buf_free(contents);
    return entry->value;
}

struct file *versions_now(const struct config *config, const char *path)
{
    struct map_entry *const entry = map_enter(&index_of(config)->now, path);
    struct file *const old = versions_find(config, path);
    struct buf contents = {0};
    struct stat status = {0};

    const char *const other = fresh_elsewhere(config, path), *const place = other ? other : path;
    if (!entry->value && (stat(place, &status) == 0 || unsaved_has(place)) &&
        unsaved_read_file(&contents, place))
        entry->value = versions_version(config,
                                        &(struct file){.path = entry->key,
                                                       .mtime = fs_nanoseconds(status.st_mtim),
                                                       .system = old && old->system},
                                        &contents);
    buf_free(&contents);
    return entry->value;
}

struct file *versions_find(const struct config *config, const char *path)
{
    return map_get(&index_of(config)->paths, path);
}

bool versions_has_folder(const struct config *config, const char *folder, bool only_made)
{
    const struct map_entry *const entry = map_find(&index_of(config)->folders, folder);
    return entry && (entry->value || !only_made);
}

char *versions_read(const struct config *config, const struct file *file, struct buf *bytes)
{
    const struct buf *const contents = &known_of(file)->contents;

    buf_add(bytes, contents->data, contents->length);
    return contents->data ? NULL : config_read_file(config, file, bytes);
}

static bool has(const struct buf *text, const char *word)
{
    return memmem(text->data, text->length, word, strlen(word)) != NULL;
}

/* A trait that is found by mistake, as in a comment, only costs time. */
static unsigned push_traits(const struct buf *text, const char *word)
{
    const char *const end = text->data + text->length;
    unsigned traits = 0;

    for (const char *at = text->data; (at = memmem(at, (size_t)(end - at), word, strlen(word)));
         at++) {
        const char *before = at;
        while (before > text->data && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        const bool is_directive =
            before < at && before - text->data >= 6 && text_after(before - 6, "pragma");
        traits |= is_directive ? TRAIT_PUSHES : TRAIT_HIDES_PUSHES;
    }
    return traits;
}

unsigned versions_traits(const struct config *config, const struct file *file)
{
    struct known *const known = known_of(file);
    struct buf text = {0};

    if (!known->has_traits) {
        free(versions_read(config, file, &text));
        known->traits = push_traits(&text, "push_macro") | push_traits(&text, "pop_macro") |
                        (has(&text, "_Pragma") ? TRAIT_PRAGMA : 0) |
                        (has(&text, "__DATE__") || has(&text, "__TIME") ? TRAIT_DATED : 0);
        known->has_traits = true;
        buf_free(&text);
    }
    return known->traits;
}

static bool same_scan(const struct source *a, const struct source *b)
{
    return a->text.length == b->text.length && a->directive_count == b->directive_count &&
           (a->directive_count == 0 ||
            memcmp(a->directives, b->directives, a->directive_count * sizeof *a->directives) == 0);
}

static char *add_scan(const struct config *config, const struct file *file, struct scan scan)
{
    struct known *const known = known_of(file);
    struct buf text = {0};
    char *const error = file->size > SOURCE_MOST_BYTES ? mem_format("%s is over the limit of 1 GiB",
                                                                    names_of(config, file->path))
                                                       : versions_read(config, file, &text);

    if (error) {
        buf_free(&text);
        return error;
    }
    const bool is_converted = charset_make_readable(&text, scan.charset);
    scan.source = source_scan(&text, scan.dialect);
    scan.source->charset = is_converted ? scan.charset : NULL;
    for (size_t i = 0; i < known->scan_count; i++) {
        if (same_scan(known->scans[i].source, scan.source)) {
            source_free(scan.source);
            scan.source = known->scans[i].source;
            break;
        }
    }
    *MEM_APPEND(known->scans, known->scan_count) = scan;
    return NULL;
}

/* The first dialect that is sure is the one that the source keeps. */
static void confirm(struct known *known, const struct scan *scan)
{
    scan->source->dialect = scan->dialect;
    for (size_t i = 0; i < known->scan_count; i++)
        if (known->scans[i].source == scan->source && !known->scans[i].is_guess)
            scan->source->dialect = known->scans[i].dialect;
}

static char *scan_file(const struct config *config, const struct file *file, struct scan wanted,
                       const struct source **source)
{
    struct known *const known = known_of(file);
    const bool is_guess = wanted.is_guess;
    size_t i = 0;

    while (i < known->scan_count &&
           (lex_dialect_number(known->scans[i].dialect) != lex_dialect_number(wanted.dialect) ||
            !text_is(known->scans[i].charset, wanted.charset)))
        i++;
    wanted.is_guess = true;
    char *const error = i == known->scan_count ? add_scan(config, file, wanted) : NULL;
    if (error)
        return error;
    if (known->scans[i].is_guess && !is_guess) {
        confirm(known, &known->scans[i]);
        known->scans[i].is_guess = false;
    }
    *source = known->scans[i].source;
    return NULL;
}

char *versions_scan(const struct unit *unit, const struct file *file, struct dialect dialect,
                    bool is_guess, const struct source **source)
{
    const struct scan wanted = {dialect, charset_of(&unit->preprocess), NULL, is_guess};
    return scan_file(unit->config, file, wanted, source);
}

const struct source *versions_source(const struct config *config, const struct file *file,
                                     struct dialect dialect)
{
    const struct source *source = NULL;

    if (!config->as_recorded && !file->kept && !(file = versions_now(config, file->path)))
        return NULL;
    free(scan_file(config, file, (struct scan){dialect, "", NULL, true}, &source));
    return source && !source->unbalanced ? source : NULL;
}
