#include "query/trace/world.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/trace/versions.h"
#include "record/fresh.h"
#include "record/inputs.h"
#include "record/unsaved.h"

#include <stdlib.h>
#include <string.h>

static const char *lasting(char *text)
{
    static struct map texts;
    const char *const kept = map_enter(&texts, text)->key;

    free(text);
    return kept;
}

static struct world_entry *put(struct world *world, const char *name, struct world_entry finding)
{
    size_t count = world->names.count;
    const struct map_entry *const entry = map_enter(&world->names, name);
    const size_t place = (size_t)(entry - world->names.entries);
    struct world_entry *const slot =
        place == count ? MEM_APPEND(world->findings, count) : &world->findings[place];

    *slot = finding;
    return slot;
}

const struct world_entry *world_find(const struct world *world, const char *name)
{
    const struct map_entry *const entry = map_find(&world->names, name);
    return entry ? &world->findings[entry - world->names.entries] : NULL;
}

static struct world_entry look_on_disk(const struct config *config, const char *path,
                                       enum lookup_kind kind)
{
    struct world_entry finding = {.kind = LOOKUP_ABSENT};
    struct stat status;

    if (kind == LOOKUP_PROGRAM)
        return (struct world_entry){.kind = kind, .digest = stamp_program(path)};
    if (unsaved_has(path))
        return (struct world_entry){.kind = LOOKUP_READ, .file = versions_now(config, path)};
    const char *const other = fresh_elsewhere(config, path);
    if (stat(other ? other : path, &status) != 0)
        return finding;
    if (S_ISDIR(status.st_mode))
        return (struct world_entry){.kind = LOOKUP_FOLDER, .resolved = lasting(path_resolve(path))};
    /* One that cannot be read is left for the compiler to complain of. */
    if (S_ISREG(status.st_mode) && kind != LOOKUP_PRESENT)
        finding.file = versions_now(config, path);
    finding.kind = finding.file ? LOOKUP_READ : LOOKUP_PRESENT;
    return finding;
}

static bool is_on_disk(const struct config *config, const char *path)
{
    return !unsaved_has(path) && !fresh_elsewhere(config, path);
}

/* Tells whether the premise has other contents for a path, and if so changes the finding. */
static bool substitute(const struct world *world, const char *path, struct world_entry *finding)
{
    for (size_t i = 0; path && i < world->premise->substitute_count; i++) {
        const struct substitute *const other = &world->premise->substitutes[i];
        struct buf contents = {0};
        if (!text_is(other->path, path))
            continue;
        buf_add(&contents, other->contents->data, other->contents->length);
        const struct file model =
            finding->file ? *finding->file : (struct file){.path = (char *)path};
        *finding = (struct world_entry){
            .kind = LOOKUP_READ, .file = versions_version(world->unit->config, &model, &contents)};
        return true;
    }
    return false;
}

/* Returns where a name leads, through the folders that the world has and the disk may not. */
static char *locate(const struct world *world, const char *name)
{
    char *const folder = mem_strdup(name);
    const struct world_entry *known = NULL;
    char *slash = NULL;

    while ((!known || known->kind != LOOKUP_FOLDER) && (slash = strrchr(folder, '/'))) {
        *slash = '\0';
        known = world_find(world, folder);
    }
    char *const joined = slash ? mem_format("%s%s", known->resolved, name + (slash - folder))
                               : path_join(world->unit->directory, name);
    char *const path = path_locate(joined);
    free(joined);
    free(folder);
    return path;
}

static bool is_above_substitute(const struct world *world, const char *path)
{
    for (size_t i = 0; i < world->premise->substitute_count; i++) {
        const char *const below = path_below(path, world->premise->substitutes[i].path);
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

const struct world_entry *world_look(struct world *world, const char *name, enum lookup_kind kind)
{
    const struct config *const config = world->unit->config;

    world_make_whole(world);
    char *const path = locate(world, name), *const spelt = path_join(world->unit->directory, name);
    struct file *const recorded = kind == LOOKUP_PROGRAM ? NULL : versions_find(config, path);
    struct world_entry finding = look_on_disk(config, path, kind);
    finding.is_real = same_inode(path, spelt) && is_on_disk(config, path);
    if (recorded && (recorded->kept || world->as_recorded) && recorded != finding.file)
        finding = (struct world_entry){.kind = LOOKUP_READ, .file = recorded};
    else if (finding.kind == LOOKUP_ABSENT &&
             (is_above_substitute(world, path) ||
              versions_has_folder(config, path, !world->as_recorded)))
        finding =
            (struct world_entry){.kind = LOOKUP_FOLDER, .resolved = lasting(mem_strdup(path))};
    finding.is_lost = !substitute(world, path, &finding) && !recorded &&
                      finding.kind != LOOKUP_FOLDER && kind != LOOKUP_PROGRAM &&
                      inputs_was_written(config, path);
    finding.is_extra = true;
    free(path);
    free(spelt);
    return put(world, name, finding);
}

struct digest world_digest(const struct world_entry *finding)
{
    const struct digest contents = finding->file ? finding->file->digest : finding->digest;
    const char *const path = finding->file       ? finding->file->path
                             : finding->resolved ? finding->resolved
                                                 : "";
    const struct digest place = digest_bytes(path, strlen(path));

    return (struct digest){contents.high + place.high + finding->kind, contents.low + place.low};
}

static struct world_entry finding_of(const struct config *config, const struct lookup *lookup)
{
    return (struct world_entry){
        .kind = lookup->kind,
        .file = lookup->kind == LOOKUP_READ ? &config->files[lookup->file] : NULL,
        .resolved = lookup->kind == LOOKUP_FOLDER ? lookup->resolved : NULL,
        .digest = lookup->kind == LOOKUP_PROGRAM ? lookup->digest : (struct digest){0}};
}

/* Tells whether a lookup finds something else in this world, and if so changes the finding. */
static bool alter(const struct world *world, const struct lookup *lookup,
                  struct world_entry *finding)
{
    const struct config *const config = world->unit->config;
    const bool has_changed = !world->as_recorded && !fresh_lookup(config, lookup);

    if (has_changed) {
        char *const path = path_locate(lookup->place);
        const bool system = finding->file && finding->file->system;
        *finding = look_on_disk(config, path, lookup->kind);
        finding->is_real = !lookup->is_made && is_on_disk(config, path);
        if (finding->file)
            finding->file->system |= system;
        free(path);
    }
    if (finding->kind == LOOKUP_ABSENT && lookup->place &&
        is_above_substitute(world, lookup->place)) {
        *finding = (struct world_entry){.kind = LOOKUP_FOLDER, .resolved = lookup->place};
        return true;
    }
    return substitute(world, finding->file ? finding->file->path : lookup->place, finding) ||
           has_changed;
}

static void add_text_to_key(struct buf *key, const char *text)
{
    buf_add(key, text, strlen(text) + 1);
}

static void add_premise_to_key(const struct world *world, struct buf *key)
{
    const struct insertion *const insertion = &world->premise->insertion;
    struct strvec words = {0};

    world_add_words(world, &words);
    for (size_t i = 0; i < words.count; i++)
        add_text_to_key(key, words.items[i]);
    if (insertion->text) {
        buf_format(key, "\n%u %s", insertion->line, insertion->path ? insertion->path : "");
        buf_add_char(key, '\0');
        add_text_to_key(key, insertion->text);
    }
    strvec_free(&words);
}

void world_open(struct world *world, const struct unit *unit, const struct premise *premise,
                bool as_recorded)
{
    size_t count;
    const struct lookup **const lookups = config_lookups(unit, &count);
    struct buf key = {0};

    *world = (struct world){.unit = unit, .premise = premise, .as_recorded = as_recorded};
    buf_add(&key, &unit->key, sizeof unit->key);
    for (size_t i = 0; i < count; i++) {
        struct world_entry finding = finding_of(unit->config, lookups[i]);
        const bool is_altered = alter(world, lookups[i], &finding);
        if (is_altered) {
            const struct digest digest = world_digest(&finding);
            add_text_to_key(&key, lookups[i]->name);
            buf_add(&key, &digest, sizeof digest);
        }
        if (is_altered || finding.file)
            put(world, lookups[i]->name, finding);
    }
    add_premise_to_key(world, &key);
    world->is_altered = key.length > sizeof unit->key;
    world->key = digest_bytes(key.data, key.length);
    buf_free(&key);
    free(lookups);
}

/* Where the compiler was not watched, the folders are known only from the names of the files. */
static void add_folders_above(struct world *world, const char *name)
{
    char *const folder = mem_strdup(name);

    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        if (world_find(world, folder))
            break;
        char *const joined = path_join(world->unit->directory, folder);
        put(world, folder,
            (struct world_entry){.kind = LOOKUP_FOLDER, .resolved = lasting(path_resolve(joined))});
        free(joined);
    }
    free(folder);
}

void world_make_whole(struct world *world)
{
    const struct unit *const unit = world->unit;
    size_t count;

    if (world->is_whole)
        return;
    world->is_whole = true;
    const struct lookup **const lookups = config_lookups(unit, &count);
    for (size_t i = 0; i < count; i++) {
        const struct world_entry *const known = world_find(world, lookups[i]->name);
        const bool is_fresh = fresh_lookup(unit->config, lookups[i]);
        struct world_entry finding = finding_of(unit->config, lookups[i]);
        world->is_replaced |= lookups[i]->kind == LOOKUP_PROGRAM && !is_fresh;
        finding.is_real =
            is_fresh && !lookups[i]->is_made && !fresh_elsewhere(unit->config, lookups[i]->place);
        if (finding.resolved && finding.is_real && world->is_altered && !world->as_recorded)
            finding.resolved = lasting(path_resolve(lookups[i]->place)); /* a link may have moved */
        if (!known || (finding.file && known->file == finding.file))
            put(world, lookups[i]->name, finding);
    }
    for (size_t i = 0, named = world->names.count; !unit->watched && i < named; i++)
        add_folders_above(world, world->names.entries[i].key);
    free(lookups);
}

const char *world_source(const struct world *world)
{
    return world->unit->preprocess.items[world->unit->preprocess.count - 1];
}

void world_add_words(const struct world *world, struct strvec *words)
{
    strvec_add_all(words, world->unit->config->what_if.items);
    if (world->premise->words)
        strvec_add_all(words, world->premise->words->items);
}

void world_close(struct world *world)
{
    map_free(&world->names);
    free(world->findings);
}
