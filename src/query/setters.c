#include "query/setters.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/inputs.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OF_A_RANK = 3, MOST_SHOWN_BYTES = 160, BANNER_BYTES = 200 };

/* How a line has the name. Lines that only mention it are given if there are no better. */
enum rank { RANK_SETS, RANK_KCONFIG, RANK_MENTIONS, RANK_COUNT };

struct search {
    const struct text *text;
    struct buf bytes;
    struct setters ranks[RANK_COUNT];
};

static const struct texts *texts_of(const struct selection *selection)
{
    static const struct selection *listed;
    static struct texts texts;

    if (listed != selection)
        texts = texts_list(listed = selection);
    return &texts;
}

bool setters_is_generated(const struct inclusion *inclusion)
{
    const struct buf *const text = &inclusion->source->text;

    return inclusion->file->kept ||
           memmem(text->data, text->length < BANNER_BYTES ? text->length : BANNER_BYTES, "enerated",
                  strlen("enerated"));
}

static const char *line_start(const struct buf *bytes, const char *at)
{
    while (at > bytes->data && at[-1] != '\n')
        at--;
    return at;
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

    for (const char *byte = search->bytes.data; list->count < MOST_OF_A_RANK && byte < at; byte++)
        line += *byte == '\n';
    if (list->count < MOST_OF_A_RANK)
        *MEM_APPEND(list->items, list->count) =
            (struct setter){search->text->path, search->text->name, line, text};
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
        if (text_is(first, "depends") ||
            (*rest == '"' && text_among(first, "bool tristate int hex string prompt"))) {
            buf_add_text(&text, ", ");
            add_line(&text, *rest == '"' ? rest : words, words);
        }
        free(first);
        if (ends)
            break;
    }
    add(search, RANK_KCONFIG, entry, buf_take(&text));
}

/* Returns the next place from `at` on where a word stands alone, or after -D; or NULL. */
static const char *find_word(const struct buf *bytes, const char *at, const char *word)
{
    for (; (at = strstr(at, word)); at++) {
        const bool is_flag = at - bytes->data >= 2 && text_after(at - 2, "-D");
        if ((at == bytes->data || is_flag || !texts_is_name_byte(at[-1])) &&
            !texts_is_name_byte(at[strlen(word)]))
            return at;
    }
    return NULL;
}

static void search_lines(struct search *search, const char *word, bool is_macro)
{
    const struct buf *const bytes = &search->bytes;

    for (const char *at = bytes->data; (at = find_word(bytes, at, word)); at += strcspn(at, "\n")) {
        const char *const line = line_start(bytes, at), *const after =
                                                            skip_blanks(at + strlen(word));
        const bool is_unset = text_after(after, "is not set") != NULL;
        const bool is_assigned = after[*after && strchr(":?+", *after)] == '=';
        struct buf text = {0};
        add_line(&text, line, at);
        add(search,
            is_unset || (*skip_blanks(line) != '#' &&
                         (!is_macro || is_assigned || (at > line && at[-1] == 'D')))
                ? RANK_SETS
                : RANK_MENTIONS,
            at, buf_take(&text));
    }
}

static void search_kconfig(struct search *search, const char *word)
{
    for (const char *at = search->bytes.data; (at = find_word(&search->bytes, at, word)); at++) {
        const char *const line = line_start(&search->bytes, at);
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
    buf_free(&search->bytes);
    return all;
}

static struct map_entry *remembered(const struct config *config, const char *name)
{
    static struct map known;
    char *const key = mem_format("%s %s", config ? config->name : "", name);
    struct map_entry *const entry = map_enter(&known, key);

    free(key);
    return entry;
}

static bool is_input_of(const struct text *text, const struct config *config)
{
    for (size_t i = 0; text->is_input && config && i < config->input_count; i++)
        if (text_is(config->inputs[i].path, text->path))
            return true;
    return text->is_input && !config;
}

static void search_request(struct search *search, const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->request.count; i++) {
        const struct buf word = {config->request.items[i], strlen(config->request.items[i]), 0};
        struct setters *const list = &search->ranks[RANK_SETS];
        if (list->count == 0 && strchr(word.data, '=') && find_word(&word, word.data, name))
            *MEM_APPEND(list->items, list->count) =
                (struct setter){NULL, "the command of the run", 0, mem_strdup(word.data)};
    }
}

/* Kconfig's FOO is CONFIG_FOO in .config, and has that or another first word in a header. */
const struct setters *setters_of_macro(const struct selection *selection,
                                       const struct config *config, const char *name)
{
    struct map_entry *const entry = remembered(config, name);
    struct search search = {0};

    if (entry->value)
        return entry->value;
    const struct texts *const texts = texts_of(selection);
    const char *const tail = name[0] != '_' && strchr(name, '_') ? strchr(name, '_') + 1 : name;
    char *const saved = mem_format("CONFIG_%s", tail);
    if (config)
        search_request(&search, config, name);
    for (search.text = texts->items; search.text < texts->items + texts->count; search.text++) {
        const char *const base = path_base(search.text->path);
        const bool is_kconfig = text_after(base, "Kconfig") || text_after(base, "Config.");
        const bool is_input = !search.text->is_code && is_input_of(search.text, config);
        if (!*tail || !(is_kconfig || is_input) || !texts_read(search.text, &search.bytes))
            continue;
        search_kconfig(&search, tail);
        if (!is_kconfig)
            search_lines(
                &search,
                strstr(base, "config") && !find_word(&search.bytes, search.bytes.data, name) ? saved
                                                                                             : name,
                true);
    }
    free(saved);
    return conclude(&search, entry);
}

/* A makefile may name the source from its own folder or from the top. Where it gives only the last
 * part, the makefile must be in a folder above the source. */
const struct setters *setters_of_source(const struct selection *selection, const char *path)
{
    struct map_entry *const entry = remembered(NULL, path);
    struct search search = {0};

    if (entry->value)
        return entry->value;
    const struct texts *const texts = texts_of(selection);
    char *const folder = path_parent(path);
    char *const tail = path_join(path_base(folder), path_base(path));
    for (search.text = texts->items; search.text < texts->items + texts->count; search.text++) {
        const char *const base = path_base(search.text->path);
        if (search.text->is_code ||
            !(search.text->is_input || text_after(base, "Makefile") || text_after(base, "Kbuild") ||
              text_ends(base, ".mk")) ||
            !texts_read(search.text, &search.bytes))
            continue;
        char *const own = path_parent(search.text->path);
        const char *const below = path_below(own, path);
        const char *const word = below && !strstr(search.bytes.data, tail) ? path_base(path) : tail;
        char *const object = path_with_suffix(word, ".o");
        search_lines(&search, word, false);
        search_lines(&search, object, false);
        free(object);
        free(own);
    }
    free(tail);
    free(folder);
    return conclude(&search, entry);
}

char *setters_text(const struct setter *setter)
{
    return setter->path ? mem_format("%s:%u: %s", setter->name, setter->line, setter->text)
                        : mem_format("%s: %s", setter->name, setter->text);
}
