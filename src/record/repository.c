#include "record/repository.h"

#include "base/diag.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void set_ref(struct map *refs, const char *name, const char *value)
{
    struct map_entry *const entry = map_enter(refs, name);

    free(entry->value);
    entry->value = mem_strndup(value, strcspn(value, "\n"));
}

/* A line of packed-refs is a commit, a space and a name. A ref's own file has just the commit. */
static void add_packed(const char *path, struct map *refs)
{
    const char *const git = strstr(path, ".git/"), *const slash =
                                                       strstr(git ? git : path, "/refs/");
    char *const packed = mem_format("%.*s/packed-refs", slash ? (int)(slash - path) : 0, path);
    struct strvec lines = {0};
    struct buf text = {0};

    if (slash && buf_read_file(&text, packed) && text.data)
        strvec_split(&lines, text.data, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i];
        const char *const commit = strsep(&name, " ");
        const char *const below = name ? path_below(slash + 1, name) : NULL;
        if (below)
            set_ref(refs, below, commit);
    }
    strvec_free(&lines);
    buf_free(&text);
    free(packed);
}

static void add_loose(const char *top, const char *path, struct map *refs)
{
    struct strvec names = {0};
    struct buf text = {0};

    if (fs_is_folder(path))
        fs_list(path, &names);
    else if (buf_read_file(&text, path) && text.data)
        set_ref(refs, path_below(top, path), text.data);
    for (size_t i = 0; i < names.count; i++) {
        char *const below = path_join(path, names.items[i]);
        add_loose(top, below, refs);
        free(below);
    }
    strvec_free(&names);
    buf_free(&text);
}

struct digest repository_ref(const char *path)
{
    struct map refs = {0};
    struct buf value = {0};

    add_packed(path, &refs);
    add_loose(path, path, &refs);
    struct strvec names = map_sorted_keys(&refs);
    for (size_t i = 0; i < names.count; i++)
        buf_format(&value, "%s%s\n", (const char *)map_get(&refs, names.items[i]), names.items[i]);
    const struct digest digest = digest_bytes(value.data, value.length);
    strvec_free(&names);
    map_free_all(&refs);
    buf_free(&value);
    return digest;
}

bool repository_is_readers(const char *folder, const char *out)
{
    char *const here = path_resolve("."), *const resolved = path_resolve(folder);
    const char *const below = path_below(here, folder);
    /* A folder that holds both may have been unpacked here. */
    char *const parcel =
        below ? mem_strndup(folder, (size_t)(below - folder) + strcspn(below, "/")) : NULL;
    const bool is = text_is(resolved, folder) &&
                    (path_below(folder, here) || (below && !path_below(parcel, out)));

    free(here);
    free(resolved);
    free(parcel);
    return is;
}

bool repository_is_trusted(const struct config *config, const char *folder)
{
    char *const out =
        config->is_foreign ? path_resolve(config->folder ? config->folder : ".") : NULL;
    const bool is = !out || repository_is_readers(folder, out);

    free(out);
    return is;
}

const char *repository_enter(const struct config *config, const char *folder)
{
    if (fs_is_folder(folder) && !repository_is_trusted(config, folder))
        diag_fatal("the record of '%s' was not made here, and it names %s. With --trust, gmpp "
                   "would run git there, and so whatever its settings name",
                   config->name, text_quoted(folder));
    return folder;
}

/* All the boards of a sweep ask the same, so git is run once. */
static const struct buf *ask(const char *folder, const char *question)
{
    static struct map answers;
    char *const key = mem_format("%s\n%s", question, folder);
    struct map_entry *const entry = map_enter(&answers, key);

    if (!entry->value) {
        struct strvec argv = {0};
        struct buf ignored = {0};
        strvec_split(&argv, "git --no-optional-locks -c core.fsmonitor=false", " ");
        strvec_split(&argv, question, " ");
        entry->value = mem_alloc(1, sizeof(struct buf));
        proc_capture(&(struct proc){.argv = argv.items, .directory = folder}, entry->value,
                     &ignored);
        strvec_free(&argv);
        buf_free(&ignored);
    }
    free(key);
    return entry->value;
}

struct digest repository_tracked(const char *folder)
{
    const struct buf *const names = ask(folder, "ls-files -z :/");
    return digest_bytes(names->data, names->length);
}

const struct map *repository_files(const char *folder)
{
    static struct map sets;
    const struct buf *const names = ask(folder, "ls-files -z :/");
    struct map *const files = map_value(map_enter(&sets, folder), sizeof *files);

    for (size_t at = files->count ? names->length : 0; at < names->length;
         at += strlen(names->data + at) + 1) {
        char *const path = path_clean(folder, names->data + at);
        while (*path && map_add(files, path))
            *strrchr(path, '/') = '\0';
        free(path);
    }
    return files;
}

struct digest repository_edits(const char *folder)
{
    const struct buf *const names = ask(folder, "status --porcelain --untracked-files=all");
    const struct buf *const lines = ask(folder, "diff-index -p --binary HEAD");
    const struct digest parts[] = {digest_bytes(names->data, names->length),
                                   digest_bytes(lines->data, lines->length)};

    return digest_bytes(parts, sizeof parts);
}

struct digest repository_dirty(const char *folder)
{
    const bool is_dirty = ask(folder, "status --porcelain --untracked-files=no")->length > 0;
    return digest_bytes(&is_dirty, sizeof is_dirty);
}
