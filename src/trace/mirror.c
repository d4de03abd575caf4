#include "trace/mirror.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "trace/instrument.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void mirror_open(struct mirror *mirror, const char *root, const char *also)
{
    *mirror = (struct mirror){.root = mem_strdup(root), .also = also};
    if (!fs_make_folders(root))
        diag_fatal("cannot make %s:", root);
    map_enter(&mirror->folders, "/")->value = mem_strdup("/");
}

static char *inside(const struct mirror *mirror, const char *path)
{
    return mem_format("%s%s", mirror->root, path);
}

static void add_link(const struct mirror *mirror, const char *path, const char *to)
{
    char *const link = inside(mirror, path);

    if (symlink(to, link) != 0 && errno != EEXIST)
        diag_fatal("cannot make %s:", link);
    free(link);
}

/* Mirrors a folder whose parent is mirrored and resolved, and returns where it leads. */
static char *add_folder(struct mirror *mirror, const char *path)
{
    char *real = realpath(path, NULL);

    if (!real || !fs_is_folder(real)) {
        free(real);
        real = mem_strdup(path);
    }
    char *const place = inside(mirror, real);
    if (!text_is(real, path)) {
        mirror_folder(mirror, real);
        add_link(mirror, path, place);
    } else if (mkdir(place, 0700) != 0 && errno != EEXIST && errno != ENOTDIR) {
        diag_fatal("cannot make %s:", place);
    }
    free(place);
    return real;
}

const char *mirror_folder(struct mirror *mirror, const char *name)
{
    char *real = map_get(&mirror->folders, name);

    if (real)
        return real;
    char *const parent = path_parent(name);
    char *const path =
        path_clean(mirror_folder(mirror, parent), *path_base(name) ? path_base(name) : ".");
    real = text_is(path, name) ? add_folder(mirror, path) : mem_strdup(mirror_folder(mirror, path));
    free(parent);
    free(path);
    return map_enter(&mirror->folders, name)->value = real;
}

const struct mirrored *mirror_find(const struct mirror *mirror, const char *name)
{
    const struct mirrored *found = map_get(&mirror->files, name);

    if (found)
        return found;
    char *const parent = path_parent(name);
    const char *const folder = map_get(&mirror->folders, parent);
    char *const path = folder ? path_join(folder, path_base(name)) : path_locate(name);
    found = map_get(&mirror->files, path);
    free(parent);
    free(path);
    return found;
}

void mirror_redirect(const char *bytes, size_t length, struct buf *out, void *context)
{
    const struct mirror *const mirror = context;
    const char *const end = bytes + length;
    const char *done = bytes;

    for (const char *at = bytes; (at = memchr(at, '/', (size_t)(end - at))); at++) {
        if (at == bytes || (at[-1] != '"' && at[-1] != '<'))
            continue;
        char *const name = mem_strndup(at, strcspn(at, "\">\n"));
        const struct mirrored *const found = mirror_find(mirror, name);
        if (found && found->source) {
            buf_add(out, done, (size_t)(at - done));
            buf_add_text(out, mirror->root);
            done = at;
        }
        free(name);
    }
    buf_add(out, done, (size_t)(end - done));
}

/* #pragma once tells files apart by inode in clang, and by time and contents in GCC. */
static void add_copy(struct mirror *mirror, const char *path, const struct mirrored *mirrored)
{
    const struct file *const file = mirrored->file;
    const struct timespec time = {file->mtime / 1000000000, file->mtime % 1000000000};
    char *const copy = inside(mirror, path);
    struct buf text = {0};
    struct stat status;

    char *const identity =
        !file->kept && stat(file->path, &status) == 0
            ? mem_format("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
            : mem_strdup(file->path);
    struct map_entry *const first = map_enter(&mirror->copies, identity);
    if (!first->value || link(first->value, copy) != 0) {
        instrument_source(mirrored->source, mirror_redirect, mirror, &text);
        if (!fs_write_file(copy, text.data, text.length))
            diag_fatal("cannot write %s:", copy);
        utimensat(AT_FDCWD, copy, (struct timespec[]){time, time}, 0);
    }
    free(first->value);
    first->value = copy;
    buf_free(&text);
    free(identity);
}

static bool enter(struct mirror *mirror, const struct record *record, const struct map_entry *name)
{
    const struct config *const config = record->unit->config;
    const struct file *const file = name->value;
    const bool copied =
        record_is_own(config, file) || (mirror->also && text_is(mirror->also, file->path));
    const struct source *const source =
        copied ? record_source(config, file, record->dialect) : NULL;
    /* The compiler finds a system header in its real place, unless the way there is relative. */
    const bool linked =
        !copied && (!mirror->sparse || path_below(record->unit->directory, name->key));
    char *const parent = path_parent(name->key);
    char *const path =
        path_join(copied || linked ? mirror_folder(mirror, parent) : parent, path_base(name->key));
    struct map_entry *const entry = map_enter(&mirror->files, path);
    struct mirrored *mirrored = entry->value;

    if (!mirrored) {
        entry->value = mirrored = mem_alloc(1, sizeof *mirrored);
        *mirrored = (struct mirrored){file, source, linked};
    }
    free(parent);
    free(path);
    return mirrored->source == source && text_is(mirrored->file->path, file->path);
}

bool mirror_add(struct mirror *mirror, const struct record *record)
{
    const size_t old = mirror->files.count;
    bool fits = true;

    mirror_folder(mirror, record->unit->directory);
    for (size_t i = 0; i < record->names.count; i++)
        fits &= enter(mirror, record, &record->names.entries[i]);
    for (size_t i = old; i < mirror->files.count; i++) {
        const struct map_entry *const entry = &mirror->files.entries[i];
        const struct mirrored *const mirrored = entry->value;
        if (mirrored->source)
            add_copy(mirror, entry->key, mirrored);
        else if (mirrored->linked)
            add_link(mirror, entry->key, mirrored->file->path);
    }
    return fits;
}

static void fill_folder(struct mirror *mirror, const char *folder)
{
    struct strvec names = {0};

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        char *const real = realpath(path, NULL);
        const bool held =
            real && (map_get(&mirror->folders, real) || map_get(&mirror->files, real));
        char *const to = held ? inside(mirror, real) : mem_strdup(path);
        add_link(mirror, path, to);
        free(path);
        free(real);
        free(to);
    }
    strvec_free(&names);
}

void mirror_fill(struct mirror *mirror, const struct strvec *folders)
{
    for (size_t i = 0; i < mirror->folders.count; i++) {
        const struct map_entry *const entry = &mirror->folders.entries[i];
        bool wanted = false;
        for (size_t f = 0; f < folders->count && text_is(entry->key, entry->value); f++)
            wanted |= path_below(folders->items[f], entry->key) != NULL;
        if (wanted)
            fill_folder(mirror, entry->key);
    }
}

static void free_values(struct map *map)
{
    for (size_t i = 0; i < map->count; i++)
        free(map->entries[i].value);
    map_free(map);
}

void mirror_close(struct mirror *mirror)
{
    fs_remove_tree(mirror->root);
    free(mirror->root);
    free_values(&mirror->folders);
    free_values(&mirror->files);
    free_values(&mirror->copies);
    *mirror = (struct mirror){0};
}
