#include "run/judge/strangers.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"
#include "run/judge/assemble.h"

#include <fcntl.h>
#include <string.h>

/* What a stranger's line wrote. */
struct output {
    const struct note *stranger;
    bool was_read, was_printed;
};

static void blame(struct map *outputs, const char *path, const struct note *stranger)
{
    struct map_entry *const entry = map_enter(outputs, path);

    if (!entry->value)
        *(struct output *)(entry->value = mem_alloc(1, sizeof(struct output))) =
            (struct output){.stranger = stranger};
}

/* As libtool is, whose object is a text. */
static bool is_wrapper(const struct history *history, const struct note *stranger)
{
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->line == stranger->line && candidate->time > stranger->time &&
            candidate->captured.unit.read_count > 0 &&
            text_is(history->files[*candidate->captured.unit.reads].path, stranger->second))
            return true;
    }
    return false;
}

/* Of a driver and its parts, which get the same source, the first is the stranger. A program that
 * has no compiler's options, and whose source has a unit, only looks something up in it. */
static struct map find_outputs(const struct history *history, const struct map *read)
{
    struct map outputs = {0}, strangers = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        const struct note *stranger = map_get(&strangers, history_key(note->line).text);
        if (note->kind == ENTRY_STRANGER ||
            (note->kind == ENTRY_GIVEN && !map_find(read, note->second))) {
            if (!stranger || !text_is(stranger->second, note->second))
                map_enter(&strangers, history_key(note->line).text)->value =
                    (void *)(stranger = note);
            if (note->third)
                blame(&outputs, note->third, stranger);
        } else if (stranger && (note->kind == ENTRY_WROTE || note->kind == ENTRY_MOVED)) {
            blame(&outputs, note->kind == ENTRY_WROTE ? note->first : note->second, stranger);
        } else if (note->kind == ENTRY_READ && map_get(&outputs, note->first)) {
            ((struct output *)map_get(&outputs, note->first))->was_read = true;
        }
    }
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_PRINTED && map_get(&outputs, history->notes[i].first))
            ((struct output *)map_get(&outputs, history->notes[i].first))->was_printed = true;
    /* A driver may pipe its code to the assembler. */
    for (size_t i = 0; i < history->graph.count; i++) {
        const struct product *const product = history->graph.products[i];
        const struct note *const stranger = map_get(&strangers, history_key(product->line).text);
        if (stranger && stranger->time < product->time &&
            path_below(history->session->temporary, product->path) &&
            !is_wrapper(history, stranger))
            blame(&outputs, product->path, stranger);
    }
    map_free(&strangers);
    return outputs;
}

static bool has_stem_of(const char *path, const char *source)
{
    const size_t length = (size_t)(path_suffix(path) - path_base(path));

    return length == (size_t)(path_suffix(source) - path_base(source)) &&
           strncmp(path_base(path), path_base(source), length) == 0;
}

static bool is_code(const struct history *history, const struct map *read, const char *path,
                    const struct output *output)
{
    const struct product *const product = map_get(&history->graph.at, path);
    const struct product *const taker = map_get(&history->graph.taken, path);
    const enum file_kind kind = rawfile_kind(AT_FDCWD, path);
    struct stat status;

    if (product) /* by a known assembler, if from nothing known */
        return product->kind == PRODUCT_OBJECT && product->units.count + product->input_count == 0;
    if ((stat(path, &status) == 0 && !session_wrote(history->session, &status)) ||
        map_find(&history->graph.copies, path) || map_find(read, path))
        return false;
    if ((kind >= FILE_HOOKABLE && kind <= FILE_COMPILED) ||
        (taker && (kind != FILE_TEXT || taker->kind == PRODUCT_OBJECT)))
        return true;
    /* Neither the format nor the linker is known. Then it takes the source's name, and two of four
     * signs: an object's suffix, a compiler's options, binary contents, and a later reader.
     * What a filter prints, as gzip -c does, is no object. */
    const bool is_named = language_is_object(path),
               is_called = output->stranger->kind == ENTRY_STRANGER;
    return !output->was_printed && has_stem_of(path, output->stranger->second) &&
           (kind != FILE_MISSING || output->was_read) &&
           is_named + is_called + (kind == FILE_BINARY) + output->was_read >= 2 &&
           !is_wrapper(history, output->stranger);
}

void strangers_check(const struct history *history, const struct map *read, struct config *config,
                     struct map *accounted)
{
    struct map outputs = find_outputs(history, read), named = {0};

    for (size_t i = 0; i < outputs.count; i++) {
        const struct output *const output = outputs.entries[i].value;
        const char *const program = output->stranger->first;
        if (!is_code(history, read, outputs.entries[i].key, output))
            continue;
        map_add(accounted, outputs.entries[i].key);
        if (map_add(&named, program))
            strvec_adopt(
                &config->problems,
                mem_format("%s compiled %s, but is no compiler that gmpp knows. Name it: "
                           "gmpp run --compiler %s",
                           program,
                           assemble_name(history->session, config, output->stranger->second),
                           text_quoted(program)));
    }
    map_free_all(&outputs);
    map_free(&named);
}
