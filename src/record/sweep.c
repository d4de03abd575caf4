#include "record/sweep.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/folder.h"
#include "record/load.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t";

/* One variable's values. */
struct axis {
    char *variable;
    struct map values;
};

/* Returns what is wrong with a value, which ends at length, or NULL. */
static char *add_value(struct axis *axis, const char *text, size_t length, const char *place)
{
    while (length > 0 && strchr(blanks, text[length - 1]))
        length--;
    char *const spaced = mem_strndup(text, length);
    const char *const value = spaced + strspn(spaced, blanks);
    char *const fault = !*value ? mem_format("%s: a value is empty", place)
                        : !map_add(&axis->values, value)
                            ? mem_format("%s: '%s' is there twice", place, value)
                            : NULL;
    free(spaced);
    return fault;
}

static char *add_listed(struct axis *axis, const char *list)
{
    const char *const place = mem_format("--each %s", axis->variable);
    char *fault = NULL;

    for (bool more = true; more && !fault;) {
        const size_t length = strcspn(list, ",");
        fault = add_value(axis, list, length, place);
        more = list[length] == ',';
        list += length + 1;
    }
    return fault;
}

/* Returns the length of a line before its comment: a # at its start, or after a blank. */
static size_t before_comment(const char *line)
{
    const size_t length = strcspn(line, "\r\n");

    for (size_t i = 0; i < length; i++)
        if (line[i] == '#' && (i == 0 || strchr(blanks, line[i - 1])))
            return i;
    return length;
}

static char *add_file(struct axis *axis, const char *folder, const char *file)
{
    struct buf text = {0};
    char *fault = NULL;

    buf_add_text(&text, "");
    if (!buf_read_file(&text, path_join(folder, file)))
        return mem_format("--each %s: cannot read %s: %s", axis->variable, file, strerror(errno));
    if (strlen(text.data) < text.length)
        return mem_format("%s holds zero bytes, as UTF-16 does; save it as UTF-8", file);
    const char *line = text_skip_bom(text.data);
    for (size_t number = 1; *line && !fault && axis->values.count <= SWEEP_MOST_BOARDS; number++) {
        const size_t length = before_comment(line);
        if (strspn(line, blanks) < length)
            fault = add_value(axis, line, length, mem_format("%s:%zu", file, number));
        line += strcspn(line, "\r\n");
        line += text_after(line, "\r\n") ? 2 : *line != '\0';
    }
    buf_free(&text);
    return fault || axis->values.count > 0 ? fault : mem_format("%s lists no value", file);
}

static char *read_axis(struct axis *axis, const char *word, const char *folder)
{
    size_t length = 0;

    while (isalnum((unsigned char)word[length]) || word[length] == '_')
        length++;
    if (length == 0 || word[length] != '=' || isdigit((unsigned char)*word))
        return mem_format("--each takes VAR=a,b,c or VAR=@FILE, not '%s'", word);
    *axis = (struct axis){.variable = mem_strndup(word, length)};
    const char *const values = word + length + 1;
    return *values == '@' ? add_file(axis, folder, values + 1) : add_listed(axis, values);
}

/* Replaces each board by one for each of the axis's values. */
static void multiply(struct sweep *sweep, const struct axis *axis)
{
    struct sweep product = {0};

    for (size_t b = 0; b < sweep->count; b++) {
        const struct board *const old = &sweep->boards[b];
        for (size_t v = 0; v < axis->values.count; v++) {
            const char *const value = axis->values.entries[v].key;
            struct board *const board = MEM_APPEND(product.boards, product.count);
            board->name = old->name ? mem_format("%s-%s", old->name, value) : mem_strdup(value);
            strvec_add_all(&board->settings, old->settings.items);
            strvec_adopt(&board->settings, mem_format("%s=%s", axis->variable, value));
        }
    }
    *sweep = product;
}

char *sweep_name(const char *text)
{
    char *const name = mem_strdup(text);

    for (char *at = name; (at = strpbrk(at, "/:"));)
        *at = '_';
    return name;
}

static char *settle_names(const struct sweep *sweep, const char *prefix)
{
    struct map names = {0};
    char *fault = NULL;

    for (size_t i = 0; i < sweep->count && !fault; i++) {
        const char *const typed = sweep->boards[i].name;
        const char *const name = sweep->boards[i].name = sweep_name(typed);
        fault = map_add(&names, name) ? folder_name_fault(strchr(".-", *name) ? typed : name)
                                      : mem_format("two boards would both be named '%s'", name);
        if (fault && !prefix && strchr(".-", *name))
            fault = mem_format("%s; --config NAME puts a name before each value", fault);
    }
    map_free(&names);
    return fault;
}

char *sweep_expand(struct sweep *sweep, const struct strvec *each, const char *folder,
                   const char *prefix)
{
    struct map variables = {0};

    *sweep = (struct sweep){0};
    MEM_APPEND(sweep->boards, sweep->count)->name = prefix ? mem_strdup(prefix) : NULL;
    for (size_t i = 0; i < each->count; i++) {
        struct axis axis = {0};
        char *const fault = read_axis(&axis, each->items[i], folder);
        if (fault)
            return fault;
        if (!map_add(&variables, axis.variable))
            return mem_format("--each names %s twice; list all its values in one", axis.variable);
        if (sweep->count * axis.values.count > SWEEP_MOST_BOARDS)
            return mem_strdup("--each gives more than 4,096 combinations, which is the limit");
        multiply(sweep, &axis);
    }
    return settle_names(sweep, prefix);
}

/* Returns a digest of a board's units; {0} if it has no record. */
static struct digest digest_of(const char *out, const struct board *board)
{
    struct config config = {0};
    struct buf keys = {0};

    if (load_config(out, board->name, &config))
        return (struct digest){0};
    for (size_t i = 0; i < config.unit_count; i++)
        buf_add(&keys, &config.units[i].key, sizeof config.units[i].key);
    const struct digest digest = digest_bytes(keys.data, keys.length);
    buf_free(&keys);
    load_release(&config);
    return digest;
}

/* Tells whether there are boards that differ in one variable alone, and all such are alike. */
static bool is_idle(const struct sweep *sweep, const char *out, size_t variable)
{
    struct map firsts = {0}; /* by the other variables' settings */
    struct digest *const digests = mem_alloc(sweep->count, sizeof *digests);
    bool alike = true;

    for (size_t b = 0; b < sweep->count && alike; b++) {
        const struct strvec *const settings = &sweep->boards[b].settings;
        struct buf others = {0};
        for (size_t s = 0; s < settings->count; s++)
            buf_format(&others, "%s\n", s == variable ? "" : settings->items[s]);
        struct map_entry *const first = map_enter(&firsts, others.data);
        buf_free(&others);
        digests[b] = digest_of(out, &sweep->boards[b]);
        if (!first->value)
            first->value = &digests[b];
        alike =
            digest_is_known(digests[b]) && digest_same(digests[b], *(struct digest *)first->value);
    }
    const bool idle = alike && firsts.count < sweep->count;
    map_free(&firsts);
    free(digests);
    return idle;
}

void sweep_find_idle(const struct sweep *sweep, const char *out, struct strvec *variables)
{
    const struct strvec *const settings = &sweep->boards->settings;

    for (size_t s = 0; s < settings->count; s++)
        if (is_idle(sweep, out, s))
            strvec_adopt(variables,
                         mem_strndup(settings->items[s], strcspn(settings->items[s], "=")));
}
