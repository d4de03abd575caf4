/* Each name in an #include, an #embed or a __has_include is sought along the command's include path
 * as a compiler would seek it. So is each entered file's name from its folder on that path, which
 * stands for an #include of a macro. */
#include "inject/gather/misses.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct search {
    const struct unit *unit;
    struct strvec folders; /* in the order of the search */
    size_t quoted_count;   /* the first few are only for "name" */
    struct map kinds;      /* the names that were visited; those that are there have a value */
    void (*visit)(const char *name, enum lookup_kind kind, void *context);
    void *context;
};

static void add_values(const struct strvec *words, const char *option, struct strvec *values)
{
    for (size_t i = 1; i + 1 < words->count; i++) {
        const char *const joined = text_after(words->items[i], option);
        if (joined)
            strvec_add(values, *joined ? joined : words->items[++i]);
    }
}

static void add_variable(struct search *search, const char *name)
{
    const char *const value = env_get(search->unit->environment.items, name);
    strvec_split(&search->folders, value ? value : "", ":");
}

/* Tells whether a name is there. One miss of a folder stands for all that would be in it. */
static bool look(struct search *search, const char *name, enum lookup_kind kind)
{
    const struct map_entry *const known = map_find(&search->kinds, name);

    if (known && (!known->value || kind != LOOKUP_READ))
        return known->value != NULL;
    char *const path = path_join(search->unit->directory, name), *const parent = path_parent(name);
    const bool is_there = fs_exists(path);
    if (is_there && kind != LOOKUP_FOLDER)
        search->visit(name, fs_is_folder(path) ? LOOKUP_FOLDER : kind, search->context);
    else if (!is_there && (text_is(parent, name) || look(search, parent, LOOKUP_FOLDER)))
        search->visit(name, LOOKUP_ABSENT, search->context);
    map_enter(&search->kinds, name)->value = is_there ? search : NULL;
    free(path);
    free(parent);
    return is_there;
}

/* beside is the folder of the file that asks, for "name"; NULL for <name>. */
static void seek(struct search *search, const char *beside, const char *name, enum lookup_kind kind,
                 bool goes_on)
{
    bool is_found = false;

    for (size_t i = beside ? 0 : search->quoted_count + 1; i <= search->folders.count && !is_found;
         i++) {
        const char *const folder = i == 0 ? beside : search->folders.items[i - 1];
        char *const spelt =
            i == 0 && text_is(folder, ".") ? mem_strdup(name) : path_join(folder, name);
        is_found = look(search, spelt, kind) && !goes_on;
        free(spelt);
    }
}

static void seek_mentions(struct search *search, const char *beside, const char *text,
                          const char *word)
{
    for (const char *at = text; (at = strstr(at, word));) {
        at += strlen(word);
        const char *const next = text_after(at, "_next"), *open = next ? next : at;
        open += strspn(open, " \t(");
        const size_t length = *open && strchr("<\"", *open) ? strcspn(open + 1, ">\"\n") : 0;
        if (length == 0 || open[length + 1] != (*open == '<' ? '>' : '"'))
            continue;
        char *const name = mem_strndup(open + 1, length);
        seek(search, *open == '"' ? beside : NULL, name,
             text_is(word, "embed") ? LOOKUP_READ : LOOKUP_PRESENT, next != NULL);
        free(name);
    }
}

static void seek_for_file(struct search *search, const char *name, const char *source_folder)
{
    char *const path = path_join(search->unit->directory, name), *const beside = path_parent(name);
    struct buf text = {0};

    if (buf_read_file(&text, path) && text.data) {
        seek_mentions(search, beside, text.data, "include");
        seek_mentions(search, beside, text.data, "embed");
    }
    for (size_t i = 0; i < search->folders.count; i++) {
        const char *const rest = text_after(name, search->folders.items[i]);
        if (rest && (*rest == '/' || text_ends(search->folders.items[i], "/")))
            seek(search, source_folder, rest + strspn(rest, "/"), LOOKUP_PRESENT, false);
    }
    buf_free(&text);
    free(path);
    free(beside);
}

/* The compiler's own folders are known only by the files that came from them. */
static void add_own_folders(struct search *search, const struct strvec *entered)
{
    for (size_t i = 0; i < entered->count; i++) {
        const char *const name = entered->items[i], *const include = strstr(name, "/include/");
        char *const folder = mem_strndup(name, include ? (size_t)(include - name) + 8 : 0);
        if (*folder == '/' && !strvec_has(&search->folders, folder))
            strvec_add(&search->folders, folder);
        free(folder);
    }
}

void misses_each(const struct unit *unit, const struct strvec *entered,
                 void (*visit)(const char *name, enum lookup_kind kind, void *context),
                 void *context)
{
    const struct strvec *const words = &unit->preprocess;
    char *const source_folder = path_parent(words->items[words->count - 1]);
    struct search search = {unit, .visit = visit, .context = context};
    struct strvec forced = {0};

    add_values(words, "-iquote", &search.folders);
    search.quoted_count = search.folders.count;
    add_values(words, "-I", &search.folders);
    add_variable(&search, "CPATH");
    add_values(words, "-isystem", &search.folders);
    add_variable(&search, "C_INCLUDE_PATH");
    add_variable(&search, "CPLUS_INCLUDE_PATH");
    add_own_folders(&search, entered);
    add_values(words, "-idirafter", &search.folders);
    add_values(words, "-include", &forced);
    add_values(words, "-imacros", &forced);
    for (size_t i = 0; i < forced.count; i++)
        seek(&search, ".", forced.items[i], LOOKUP_PRESENT, false);
    for (size_t i = 0; i < entered->count; i++)
        seek_for_file(&search, entered->items[i], source_folder);
    strvec_free(&forced);
    strvec_free(&search.folders);
    map_free(&search.kinds);
    free(source_folder);
}
