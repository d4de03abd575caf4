#include "query/trace/filemap.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/family.h"
#include "query/trace/versions.h"
#include "record/fresh.h"
#include "record/inputs.h"
#include "record/unsaved.h"

#include <stdlib.h>
#include <string.h>

static char *lasting(char *text)
{
    static struct map texts;
    return map_adopt(&texts, text)->key;
}

static struct lookup *put(struct filemap *filemap, const char *name, struct lookup found)
{
    size_t count = filemap->names.count;
    const struct map_entry *const entry = map_enter(&filemap->names, name);
    const size_t place = (size_t)(entry - filemap->names.entries);
    struct lookup *const slot =
        place == count ? MEM_APPEND(filemap->items, count) : &filemap->items[place];

    *slot = found;
    return slot;
}

const struct lookup *filemap_find(const struct filemap *filemap, const char *name)
{
    const struct map_entry *const entry = map_find(&filemap->names, name);
    return entry ? &filemap->items[entry - filemap->names.entries] : NULL;
}

static struct lookup look_on_disk(const struct config *config, const char *path,
                                  enum lookup_kind kind)
{
    struct lookup found = {.kind = LOOKUP_ABSENT};
    struct stat status;

    if (kind == LOOKUP_PROGRAM)
        return (struct lookup){.kind = kind, .digest = stamp_program(path)};
    if (unsaved_has(path))
        return (struct lookup){.kind = LOOKUP_READ, .version = versions_now(config, path)};
    const char *const other = fresh_elsewhere(config, path);
    if (stat(other ? other : path, &status) != 0)
        return found;
    if (S_ISDIR(status.st_mode))
        return (struct lookup){.kind = LOOKUP_FOLDER, .resolved = lasting(path_resolve(path))};
    /* One that cannot be read is left for the compiler to complain of. */
    if (S_ISREG(status.st_mode) && kind != LOOKUP_PRESENT)
        found.version = versions_now(config, path);
    found.kind = found.version ? LOOKUP_READ : LOOKUP_PRESENT;
    return found;
}

static bool is_on_disk(const struct config *config, const char *path)
{
    return !unsaved_has(path) && !fresh_elsewhere(config, path);
}

/* Tells whether the premise has other contents for a path, and if so changes *found. */
static bool substitute(const struct filemap *filemap, const char *path, struct lookup *found)
{
    for (size_t i = 0; path && i < filemap->premise->substitute_count; i++) {
        const struct substitute *const other = &filemap->premise->substitutes[i];
        struct buf contents = {0};
        if (!text_is(other->path, path))
            continue;
        buf_add(&contents, other->contents->data, other->contents->length);
        const struct file model =
            found->version ? *found->version : (struct file){.path = (char *)path};
        *found =
            (struct lookup){.kind = LOOKUP_READ,
                            .is_made = true,
                            .version = versions_version(filemap->unit->config, &model, &contents)};
        return true;
    }
    return false;
}

/* Returns where a name leads, through the folders that the filemap has and the disk may not. */
static char *locate(const struct filemap *filemap, const char *name)
{
    char *const folder = mem_strdup(name);
    const struct lookup *known = NULL;
    char *slash = NULL;

    while ((!known || known->kind != LOOKUP_FOLDER) && (slash = strrchr(folder, '/'))) {
        *slash = '\0';
        known = filemap_find(filemap, folder);
    }
    char *const joined = slash ? mem_format("%s%s", known->resolved, name + (slash - folder))
                               : path_join(filemap->unit->directory, name);
    char *const path = path_locate(joined);
    free(joined);
    free(folder);
    return path;
}

static bool is_above_substitute(const struct filemap *filemap, const char *path)
{
    for (size_t i = 0; i < filemap->premise->substitute_count; i++) {
        const char *const below = path_below(path, filemap->premise->substitutes[i].path);
        if (below && *below)
            return true;
    }
    return false;
}

static bool same_inode(const char *a, const char *b)
{
    struct stat left, right;
    const bool has_left = stat(a, &left) == 0, has_right = stat(b, &right) == 0;

    return has_left == has_right &&
           (!has_left || (left.st_dev == right.st_dev && left.st_ino == right.st_ino));
}

const struct lookup *filemap_look(struct filemap *filemap, const char *name, enum lookup_kind kind)
{
    const struct config *const config = filemap->unit->config;

    filemap_make_whole(filemap);
    char *const path = locate(filemap, name), *const spelt =
                                                  path_join(filemap->unit->directory, name);
    struct file *const recorded = kind == LOOKUP_PROGRAM ? NULL : versions_find(config, path);
    struct lookup found = look_on_disk(config, path, kind);
    found.is_made = !same_inode(path, spelt) || !is_on_disk(config, path);
    if (recorded && (recorded->kept || filemap->as_recorded) && recorded != found.version)
        found = (struct lookup){.kind = LOOKUP_READ, .is_made = true, .version = recorded};
    else if (found.kind == LOOKUP_ABSENT &&
             (is_above_substitute(filemap, path) ||
              versions_has_folder(config, path, !filemap->as_recorded)))
        found = (struct lookup){
            .kind = LOOKUP_FOLDER, .resolved = lasting(mem_strdup(path)), .is_made = true};
    const char *const extra = map_enter(&filemap->extras, name)->key;
    if (!substitute(filemap, path, &found) && !recorded && found.kind != LOOKUP_FOLDER &&
        kind != LOOKUP_PROGRAM && inputs_was_written(config, path))
        filemap->lost = extra;
    free(path);
    free(spelt);
    return put(filemap, name, found);
}

struct digest filemap_digest(const struct lookup *found)
{
    const struct digest contents = found->version ? found->version->digest : found->digest;
    const char *const path = found->version    ? found->version->path
                             : found->resolved ? found->resolved
                                               : "";
    const struct digest place = digest_bytes(path, strlen(path));

    return (struct digest){contents.high + place.high + found->kind, contents.low + place.low};
}

static struct lookup recorded_as(const struct config *config, const struct lookup *lookup)
{
    return (struct lookup){
        .kind = lookup->kind,
        .is_made = true,
        .version = lookup->kind == LOOKUP_READ ? &config->files[lookup->file] : NULL,
        .resolved = lookup->kind == LOOKUP_FOLDER ? lookup->resolved : NULL,
        .digest = lookup->kind == LOOKUP_PROGRAM ? lookup->digest : (struct digest){0}};
}

/* Tells whether a lookup finds something else in this filemap, and if so changes *found. */
static bool alter(const struct filemap *filemap, const struct lookup *lookup, struct lookup *found)
{
    const struct config *const config = filemap->unit->config;
    const bool has_changed = !filemap->as_recorded && !fresh_lookup(config, lookup);
    /* `make clean` may have removed a folder whose files the record holds. */
    const bool is_builds_folder = has_changed && lookup->kind == LOOKUP_FOLDER &&
                                  versions_has_folder(config, lookup->resolved, true);

    if (has_changed) {
        char *const path = path_locate(lookup->place);
        const bool system = found->version && found->version->system;
        *found = look_on_disk(config, path, lookup->kind);
        found->is_made =
            lookup->is_made || !is_on_disk(config, path) || !same_inode(path, lookup->place);
        if (found->version)
            found->version->system |= system;
        free(path);
    }
    if (found->kind == LOOKUP_ABSENT && lookup->place &&
        (is_above_substitute(filemap, lookup->place) || is_builds_folder)) {
        *found = (struct lookup){.kind = LOOKUP_FOLDER,
                                 .resolved = is_builds_folder ? lookup->resolved : lookup->place,
                                 .is_made = true};
        return true;
    }
    return substitute(filemap, found->version ? found->version->path : lookup->place, found) ||
           has_changed;
}

static void add_text_to_key(struct buf *key, const char *text)
{
    buf_add(key, text, strlen(text) + 1);
}

static void add_premise_to_key(const struct filemap *filemap, struct buf *key)
{
    const struct insertion *const insertion = &filemap->premise->insertion;
    struct strvec words = {0};

    filemap_add_words(filemap, &words);
    for (size_t i = 0; i < words.count; i++)
        add_text_to_key(key, words.items[i]);
    if (insertion->text) {
        buf_format(key, "\n%u %s", insertion->line, insertion->path ? insertion->path : "");
        buf_add_char(key, '\0');
        add_text_to_key(key, insertion->text);
    }
    strvec_free(&words);
}

void filemap_open(struct filemap *filemap, const struct unit *unit, const struct premise *premise,
                  bool as_recorded)
{
    size_t count;
    const struct lookup **const lookups = config_lookups(unit, &count);
    struct buf key = {0};

    *filemap = (struct filemap){.unit = unit, .premise = premise, .as_recorded = as_recorded};
    buf_add(&key, &unit->key, sizeof unit->key);
    for (size_t i = 0; i < count; i++) {
        struct lookup found = recorded_as(unit->config, lookups[i]);
        const bool is_altered = alter(filemap, lookups[i], &found);
        if (is_altered) {
            const struct digest digest = filemap_digest(&found);
            add_text_to_key(&key, lookups[i]->name);
            buf_add(&key, &digest, sizeof digest);
        }
        if (is_altered || found.version)
            put(filemap, lookups[i]->name, found);
    }
    add_premise_to_key(filemap, &key);
    filemap->is_altered = key.length > sizeof unit->key;
    filemap->key = digest_bytes(key.data, key.length);
    buf_free(&key);
    free(lookups);
}

/* Where the compiler was not watched, the folders are known only from the names of the files. */
static void add_folders_above(struct filemap *filemap, const char *name)
{
    char *const folder = mem_strdup(name);

    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        if (filemap_find(filemap, folder))
            break;
        char *const joined = path_join(filemap->unit->directory, folder);
        put(filemap, folder,
            (struct lookup){
                .kind = LOOKUP_FOLDER, .resolved = lasting(path_resolve(joined)), .is_made = true});
        free(joined);
    }
    free(folder);
}

void filemap_make_whole(struct filemap *filemap)
{
    const struct unit *const unit = filemap->unit;
    size_t count;

    if (filemap->is_whole)
        return;
    filemap->is_whole = true;
    const struct lookup **const lookups = config_lookups(unit, &count);
    for (size_t i = 0; i < count; i++) {
        const struct lookup *const known = filemap_find(filemap, lookups[i]->name);
        const bool is_fresh = fresh_lookup(unit->config, lookups[i]);
        struct lookup found = recorded_as(unit->config, lookups[i]);
        filemap->is_replaced |= lookups[i]->kind == LOOKUP_PROGRAM && !is_fresh;
        found.is_made =
            !is_fresh || lookups[i]->is_made || fresh_elsewhere(unit->config, lookups[i]->place);
        if (found.resolved && !found.is_made && filemap->is_altered && !filemap->as_recorded)
            found.resolved = lasting(path_resolve(lookups[i]->place)); /* a link may have moved */
        if (!known || (found.version && known->version == found.version))
            put(filemap, lookups[i]->name, found);
    }
    for (size_t i = 0, named = filemap->names.count; !unit->watched && i < named; i++)
        add_folders_above(filemap, filemap->names.entries[i].key);
    free(lookups);
}

const char *filemap_source(const struct filemap *filemap)
{
    return filemap->unit->preprocess.items[filemap->unit->preprocess.count - 1];
}

/* A driver puts what -Wp gives it after its own -D and -U, so ours must then go the same way. */
static void add_last(const struct unit *unit, const struct strvec *more, struct strvec *words)
{
    bool forwards = false;

    for (size_t i = 1; more->count > 0 && i < unit->preprocess.count; i++) {
        const char *const word = unit->preprocess.items[i];
        forwards |= text_is(word, "-Xpreprocessor") || strstr(word, ",-D") || strstr(word, ",-U");
    }
    for (size_t i = 0; i < more->count; i++) {
        const char *const word = more->items[i];
        if (forwards && !family_named(unit->compiler)->to_cpp &&
            (text_after(word, "-D") || text_after(word, "-U")))
            strvec_add(words, "-Xpreprocessor");
        strvec_add(words, word);
    }
}

void filemap_add_words(const struct filemap *filemap, struct strvec *words)
{
    add_last(filemap->unit, &filemap->unit->config->what_if, words);
    if (filemap->premise->words)
        add_last(filemap->unit, filemap->premise->words, words);
}

void filemap_close(struct filemap *filemap)
{
    map_free(&filemap->names);
    map_free(&filemap->extras);
    free(filemap->items);
}
