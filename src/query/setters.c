#include "query/setters.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/project.h"
#include "query/trace/versions.h"
#include "record/inputs.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OF_A_RANK = 3, MOST_SHOWN_BYTES = 160, BANNER_BYTES = 200 };

/* How a line has the name. Each of the last two is given only if there is no better. */
enum rank { RANK_SETS, RANK_KCONFIG, RANK_MENTIONS, RANK_GENERATED, RANK_COUNT };

/* A file that is searched. A process reads each once. */
struct page {
    const char *path, *name;
    const struct buf *bytes;
};

struct shelf {
    struct page *items;
    size_t count;
};

struct search {
    const char *sought;
    const struct page *page;
    bool has_namesake; /* another of the project's files has the source's base name */
    struct setters ranks[RANK_COUNT];
};

static struct strvec project_paths; /* once shelve_others has been called */

static void shelve(struct shelf *shelf, const struct config *config, const char *path)
{
    static struct map read;
    const struct text text = {path, names_of(config, path), config, NULL, false};
    struct map_entry *const entry = map_enter(&read, path);

    if (!entry->value && !texts_read(&text, entry->value = mem_alloc(1, sizeof(struct buf))))
        buf_free(entry->value);
    if (((struct buf *)entry->value)->data)
        *MEM_APPEND(shelf->items, shelf->count) = (struct page){path, text.name, entry->value};
}

static bool is_kconfig(const char *path)
{
    return text_after(path_base(path), "Kconfig") || text_after(path_base(path), "Config.");
}

static bool is_makefile(const char *path)
{
    return text_after(path_base(path), "Makefile") || text_after(path_base(path), "Kbuild") ||
           text_among(path_suffix(path), ".mk .mak .cmake") ||
           text_among(path_base(path), "makefile GNUmakefile CMakeLists.txt meson.build");
}

/* Shelves a configuration's inputs, other than code. */
static void shelve_inputs(struct shelf *shelf, const struct config *config, struct map *seen)
{
    for (size_t i = 0; i < config->input_count && !config->as_recorded; i++) {
        const struct input *const input = &config->inputs[i];
        if ((input->kind == INPUT_FILE || input->kind == INPUT_DEFAULT) &&
            !project_is_code(input->path) && map_add(seen, input->path))
            shelve(shelf, config, input->path);
    }
}

/* Shelves more of the project's files, since a build reads only those that it needs just then. */
static void shelve_others(struct shelf *shelf, const struct selection *selection,
                          bool (*is_wanted)(const char *), struct map *seen)
{
    if (project_paths.count == 0 && !selection->configs[0]->as_recorded)
        project_paths = project_files(selection, false);
    for (size_t i = 0; i < project_paths.count; i++)
        if (is_wanted(project_paths.items[i]) && map_add(seen, project_paths.items[i]))
            shelve(shelf, selection->configs[0], project_paths.items[i]);
}

static bool has_banner(const struct buf *text)
{
    return text->data &&
           memmem(text->data, text->length < BANNER_BYTES ? text->length : BANNER_BYTES, "enerated",
                  strlen("enerated"));
}

bool setters_is_generated(const struct config *config, const struct file *file)
{
    const char *const base = path_base(file->path);
    struct buf text = {0};

    if (file->kept)
        return true;
    for (size_t i = 0; i < config->input_count; i++) {
        const struct input *const input = &config->inputs[i];
        const char *const rest =
            input->kind == INPUT_FILE ? text_after(path_base(input->path), base) : NULL;
        if (rest && text_among(rest, ".in .cmake .cmake.in"))
            return true;
    }
    free(versions_read(config, file, &text));
    const bool says = has_banner(&text);
    buf_free(&text);
    return says;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* Appends the line at `at` with single spaces. A long one is cut down to what is around focus. */
static void add_line(struct buf *text, const char *at, const char *focus)
{
    const size_t limit = text->length + MOST_SHOWN_BYTES;

    if (focus - at > MOST_SHOWN_BYTES / 2) {
        at = focus - MOST_SHOWN_BYTES / 4;
        buf_add_text(text, "...");
    }
    for (at = skip_blanks(at); !strchr("\r\n", *at) && text->length < limit; at++)
        if (!strchr(" \t", *at) || !strchr(" \t\r\n", at[1]))
            buf_add_char(text, (char)(*at == '\t' ? ' ' : *at));
    buf_add_text(text, strchr("\r\n", *at) ? "" : "...");
}

/* Takes over text. */
static void add(struct search *search, enum rank rank, const char *at, char *text)
{
    struct setters *const list = &search->ranks[rank];
    uint32_t line = 1;

    for (const char *byte = search->page->bytes->data; list->count < MOST_OF_A_RANK && byte < at;
         byte++)
        line += *byte == '\n';
    const struct setter *const last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (list->count < MOST_OF_A_RANK &&
        !(last && last->path == search->page->path && last->line == line))
        *MEM_APPEND(list->items, list->count) =
            (struct setter){search->sought, search->page->path, search->page->name, line, text};
    else
        free(text);
}

/* BusyBox keeps its entries in comments of its sources. */
static const char *kconfig_words(const char *line)
{
    return skip_blanks(text_after(line, "//config:") ? strchr(line, ':') + 1 : line);
}

const char *setters_kconfig_entry(const char *line, size_t *length)
{
    line = kconfig_words(line);
    const char *const rest = text_after(text_after(line, "menu") ? line + 4 : line, "config");
    const char *const name = rest ? skip_blanks(rest) : NULL;

    for (*length = 0; name && texts_is_name_byte(name[*length]);)
        ++*length;
    return *length > 0 && name > rest && strchr("#\r\n", *skip_blanks(name + *length)) ? name
                                                                                       : NULL;
}

static void add_kconfig(struct search *search, const char *entry)
{
    struct buf text = {0};

    add_line(&text, kconfig_words(entry), entry);
    for (const char *line = entry; (line = strchr(line, '\n')) && *++line;) {
        const char *const words = kconfig_words(line);
        char *const first = mem_strndup(words, strcspn(words, " \t\r\n"));
        const char *const rest = skip_blanks(words + strlen(first));
        const bool ends =
            text_among(first, "help ---help--- config menuconfig choice endchoice menu "
                              "endmenu comment if endif source");
        const bool is_quoted = *rest == '"' || *rest == '\'';
        if (text_ends(text.data, "\\")) {
            text.length--;
            add_line(&text, words, words);
        } else if (text_is(first, "depends") ||
                   (is_quoted && text_among(first, "bool tristate int hex string prompt"))) {
            buf_add_text(&text, ", ");
            add_line(&text, is_quoted ? rest : words, words);
        }
        free(first);
        if (ends)
            break;
    }
    add(search, RANK_KCONFIG, entry, buf_take(&text));
}

/* Tells whether the base name at `at`, with the folders written before it, may mean a source. It
 * does not if it leads from the makefile to another. With no folders, or a variable in their place,
 * the makefile must be in a folder above a source that has a namesake. */
static bool fits_source(const struct search *search, const char *at, const char *source)
{
    const struct page *const page = search->page;
    const char *start = at;

    while (start > page->bytes->data && (texts_is_name_byte(start[-1]) || strchr("/.-", start[-1])))
        start--;
    while (start < at && strchr("/.", *start))
        start++;
    const size_t length = (size_t)(at - start), whole = (size_t)(path_base(source) - source);
    const size_t home = (size_t)(path_base(page->path) - page->path);
    char *const nearest =
        mem_format("%.*s%.*s%s", (int)home, page->path, (int)length, start, path_base(source));
    const bool fits = length > 0
                          ? length < whole && strncmp(source + whole - length, start, length) == 0
                          : !search->has_namesake || strncmp(source, page->path, home) == 0;
    const bool is_meant = fits && (text_is(nearest, source) || !fs_exists(nearest));
    free(nearest);
    return is_meant;
}

/* Adds the lines that have a macro's name or, if there is a source, the base name of that. */
static void search_lines(struct search *search, const char *word, const char *source)
{
    const struct buf *const bytes = search->page->bytes;

    for (const char *at = bytes->data; (at = texts_find_word(bytes->data, at, word)); at++) {
        const char *const line = text_line_start(bytes->data, at), *const after = skip_blanks(
                                                                       at + strlen(word));
        const bool is_unset = text_after(after, "is not set") != NULL;
        const bool is_assigned = after[*after && strchr(":?+", *after)] == '=';
        struct buf text = {0};
        if (source && !fits_source(search, at, source))
            continue;
        add_line(&text, line, at);
        add(search,
            has_banner(bytes) && !text_ends(search->page->path, "config") ? RANK_GENERATED
            : is_unset || (*skip_blanks(line) != '#' &&
                           (source || is_assigned || (at > line && at[-1] == 'D')))
                ? RANK_SETS
                : RANK_MENTIONS,
            at, buf_take(&text));
    }
}

static void search_kconfig(struct search *search, const char *word)
{
    for (const char *at = search->page->bytes->data;
         (at = texts_find_word(search->page->bytes->data, at, word)); at++) {
        const char *const line = text_line_start(search->page->bytes->data, at);
        size_t length;
        if (setters_kconfig_entry(line, &length) == at)
            add_kconfig(search, line);
    }
}

static const struct setters *conclude(struct search *search, struct map_entry *entry)
{
    struct setters *const all = entry->value = mem_alloc(1, sizeof *all);

    for (enum rank rank = RANK_SETS; rank < RANK_COUNT; rank++) {
        const bool is_wanted = rank < RANK_MENTIONS || all->count == 0;
        for (size_t i = 0; i < search->ranks[rank].count; i++)
            if (is_wanted)
                *MEM_APPEND(all->items, all->count) = search->ranks[rank].items[i];
            else
                free(search->ranks[rank].items[i].text);
        free(search->ranks[rank].items);
    }
    return all;
}

static struct map_entry *remembered(const char *config, const char *name)
{
    static struct map known;
    return map_adopt(&known, mem_format("%s %s", config, name));
}

static void search_request(struct search *search, const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->request.count; i++) {
        const char *const word = config->request.items[i];
        struct setters *const list = &search->ranks[RANK_SETS];
        if (list->count == 0 && word[0] != '-' && strchr(word, '=') && texts_has_word(word, name))
            *MEM_APPEND(list->items, list->count) = (struct setter){
                search->sought, NULL, "the command of the run", 0, mem_strdup(word)};
    }
}

/* A makefile may put the name together, as in -DBOARD_$(BOARD). */
static void search_stems(struct search *search, const struct shelf *shelf, const char *name)
{
    size_t found = 0;

    for (enum rank rank = RANK_SETS; rank < RANK_COUNT; rank++)
        found += search->ranks[rank].count;
    for (const char *cut = name; found == 0 && *cut && (cut = strchr(cut + 1, '_'));) {
        char *const stem = mem_format("-D%.*s", (int)(cut + 1 - name), name);
        for (size_t i = 0; i < shelf->count; i++) {
            search->page = &shelf->items[i];
            search_lines(search, stem, NULL);
        }
        free(stem);
    }
}

/* Kconfig's FOO is CONFIG_FOO in .config, and has that or another first word in a header. */
const struct setters *setters_of_macro(const struct selection *selection,
                                       const struct config *config, const char *name)
{
    struct map_entry *const entry = remembered(config->name, name);
    struct search search = {.sought = entry->key + strlen(config->name) + 1};
    struct shelf shelf = {0};
    struct map seen = {0};

    if (entry->value)
        return entry->value;
    const char *const cut = strchr(name, '_');
    const char *const tail = cut && cut > name && cut[1] ? cut + 1 : name;
    char *const saved = mem_format("CONFIG_%s", tail);
    bool is_option = text_is(name, saved);
    search_request(&search, config, name);
    shelve_inputs(&shelf, config, &seen);
    for (size_t i = 0; i < shelf.count; i++) {
        const struct page *const page = search.page = &shelf.items[i];
        const bool saves =
            text_ends(page->path, "config") && texts_has_word(page->bytes->data, saved);
        is_option |= saves;
        if (!is_kconfig(page->path) && !text_ends(page->path, "/auto.conf"))
            search_lines(&search, saves ? saved : name, NULL);
    }
    if (is_option)
        shelve_others(&shelf, selection, is_kconfig, &seen);
    for (size_t i = 0; is_option && i < shelf.count; i++) {
        search.page = &shelf.items[i];
        search_kconfig(&search, tail);
    }
    search_stems(&search, &shelf, name);
    map_free(&seen);
    free(shelf.items);
    free(saved);
    return conclude(&search, entry);
}

const struct setters *setters_of_source(const struct selection *selection, const char *path)
{
    static struct shelf shelf;
    struct map_entry *const entry = remembered("", path);
    struct search search = {.sought = path_base(entry->key)};

    if (entry->value)
        return entry->value;
    char *const object = path_with_suffix(path, ".o");
    if (shelf.count == 0) {
        struct map seen = {0};
        for (size_t i = 0; i < selection->config_count; i++)
            shelve_inputs(&shelf, selection->configs[i], &seen);
        shelve_others(&shelf, selection, is_makefile, &seen);
        map_free(&seen);
    }
    for (size_t i = 0; i < project_paths.count && !search.has_namesake; i++)
        search.has_namesake |= text_is(path_base(project_paths.items[i]), search.sought) &&
                               !text_is(project_paths.items[i], path);
    for (size_t i = 0; i < shelf.count; i++) {
        search.page = &shelf.items[i];
        search_lines(&search, path_base(path), path);
        search_lines(&search, path_base(object), path);
    }
    free(object);
    return conclude(&search, entry);
}

void setters_merge(struct setters *all, const struct setters *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const struct setter *const setter = &more->items[i];
        size_t known = 0;
        while (known < all->count && !(all->items[known].line == setter->line &&
                                       text_is(all->items[known].name, setter->name) &&
                                       text_is(all->items[known].text, setter->text)))
            known++;
        if (known == all->count)
            *MEM_APPEND(all->items, all->count) = *setter;
    }
}

char *setters_text(const struct setter *setter)
{
    return setter->path ? mem_format("%s:%u: %s", setter->name, setter->line, setter->text)
                        : mem_format("%s: %s", setter->name, setter->text);
}
