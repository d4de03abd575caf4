/* A language server takes one command for each file, so a source that is compiled for four boards
 * needs four databases.
 *
 * The files that the build made went with the sandbox, and the tree may hold another board's in
 * their place. No -I can mend that, since #include "config.h" looks beside the source first. So
 * each command names a map in clang's -ivfsoverlay format, which puts them back where they were:
 *
 *     /tree/config.h    ->  OUT/NAME/editors/.made/3f09...-config.h    a generated file
 *     /tree/arch/io.h   ->  /tree/boards/a/io.h                        through a link that it made
 *     /tree/radio.h     ->  OUT/NAME/editors/.made/absent              one that it removed
 */
#include "record/compile_commands.h"

#include "base/fs.h"
#include "base/json.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/compiler.h"
#include "lang/cc/family.h"
#include "record/inputs.h"
#include "record/names.h"
#include "record/search_path.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct writer {
    const struct config *config;
    const char *home;
    bool *hides; /* for each of its lookups */
    char *fault; /* the first */
};

/* The units of one target, and what the build made for them. */
struct target {
    const struct unit **units;
    size_t unit_count;
    struct map made;   /* from an absolute name to the file that holds its contents */
    struct map hidden; /* names under which the compiler found nothing, though the tree may */
};

static void fail(struct writer *writer, const char *name)
{
    if (!writer->fault)
        writer->fault = mem_format("cannot write %s: %s", name, strerror(errno));
}

static FILE *create(struct writer *writer, const char *name)
{
    char *const path = path_join(writer->config->folder, name);
    FILE *const out = fs_make_parents(path) ? fopen(path, "we") : NULL;

    if (!out)
        fail(writer, name);
    free(path);
    return out;
}

static void finish(struct writer *writer, FILE *out, const char *name)
{
    if (ferror(out) | fclose(out))
        fail(writer, name);
}

/* Puts text under editors/.made, and returns the file's final name, to free. It is never named like
 * a source, lest a Makefile that compiles all it finds should take it. */
static char *keep(struct writer *writer, const char *base, const struct buf *text)
{
    char *const name = mem_format("editors/.made/%016" PRIx64 "-%.200s%s",
                                  digest_bytes(text->data, text->length).low, base,
                                  language_is_source(base) ? ".inc" : "");
    char *const path = path_join(writer->config->folder, name);
    char *const final = path_join(writer->home, name);

    if (!fs_exists(path) &&
        !(fs_make_parents(path) && fs_write_file(path, text->data, text->length)))
        fail(writer, name);
    free(name);
    free(path);
    return final;
}

static char *copy_generated(struct writer *writer, const struct file *file)
{
    struct buf text = {0};

    buf_add_text(&text, "");
    if (!writer->fault)
        writer->fault = config_read_file(writer->config, file, &text);
    char *const final = keep(writer, path_base(file->path), &text);
    buf_free(&text);
    return final;
}

/* A real build for another target may put such a file into the tree at any time. */
static bool must_hide(const struct config *config, const struct lookup *lookup)
{
    return lookup->kind == LOOKUP_ABSENT &&
           (lookup->place ? inputs_was_written(config, lookup->place)
                          : !fs_is_folder(lookup->resolved));
}

static void note_made(struct writer *writer, const struct unit *unit, struct target *target)
{
    size_t count;
    const struct lookup **const lookups = config_lookups(unit, &count);

    for (size_t i = 0; i < count; i++) {
        const struct lookup *const lookup = lookups[i];
        if (writer->hides[lookup - writer->config->lookups]) {
            char *const absent = path_clean(unit->directory, lookup->name);
            map_add(&target->hidden, absent);
            free(absent);
        }
        if (!lookup->is_made || lookup->kind != LOOKUP_READ)
            continue;
        char *const name = path_clean(unit->directory, lookup->name);
        struct map_entry *const entry = map_enter(&target->made, name);
        if (!entry->value)
            entry->value = lookup->place
                               ? mem_strdup(lookup->place)
                               : copy_generated(writer, &writer->config->files[lookup->file]);
        free(name);
    }
    free(lookups);
}

static void write_map(struct writer *writer, const char *name, const struct map *made)
{
    FILE *const out = create(writer, name);

    if (!out)
        return;
    fputs("{\"version\": 0, \"roots\": [", out);
    for (size_t i = 0; i < made->count; i++)
        json_print_item(out, i,
                        json_pack("{ss so so}", "type", "file", "name",
                                  json_text(made->entries[i].key), "external-contents",
                                  json_text(made->entries[i].value)));
    fputs("\n]}\n", out);
    finish(writer, out, name);
}

/* An editor cannot ask an absent compiler for its macros, so it gets the stand-in's options. */
static void add_command(const struct unit *unit, struct strvec *argv)
{
    if (!unit->profile) {
        strvec_add_all(argv, unit->arguments.items);
        return;
    }
    strvec_add(argv, "gcc");
    for (size_t i = 1; i < unit->preprocess.count; i++)
        strvec_add(argv,
                   text_is(unit->preprocess.items[i], "-E") ? "-c" : unit->preprocess.items[i]);
}

/* Tells whether a word defines a name such as `lanai`, of which the build's command says nothing.
 */
static bool defines_plain_name(const struct unit *unit, const char *word)
{
    if (!text_after(word, "-D") || word[2] == '_' || !strchr(word, '='))
        return false;
    char *const name = mem_strndup(word + 2, strcspn(word + 2, "(="));
    bool is_profiles = true;
    for (size_t i = 1; i < unit->arguments.count; i++) {
        const char *const given = unit->arguments.items[i];
        const bool is_joined = text_after(given, "-D") || text_after(given, "-U");
        const char *const rest = text_after(given + (is_joined ? 2 : 0), name);
        is_profiles &= !rest || !strchr("(=", *rest);
    }
    free(name);
    return is_profiles;
}

/* Old code often takes such a name back with #undef. clangd repeats every -D after a file's first
 * includes, which would undo that, so these definitions move to a header. */
static void move_plain_names(struct writer *writer, const struct unit *unit, struct strvec *argv)
{
    struct strvec words = *argv, rest = {0};
    struct buf header = {0};

    for (size_t i = 1; i < words.count; i++) {
        const char *const word = words.items[i], *const equals = strchr(word, '=');
        if (defines_plain_name(unit, word))
            buf_format(&header, "#define %.*s %s\n", (int)(equals - word - 2), word + 2,
                       equals + 1);
        else
            strvec_add(&rest, word);
    }
    *argv = (struct strvec){0};
    strvec_add(argv, words.items[0]);
    if (header.length > 0) {
        strvec_add(argv, "-include");
        strvec_adopt(argv, keep(writer, "profile.h", &header));
    }
    strvec_add_all(argv, rest.items);
    strvec_free(&words);
    strvec_free(&rest);
    buf_free(&header);
}

/* clangd marks every file as wrong for an option that only GCC has. Of the hundreds that start with
 * -f, it needs only those that bear on the language or on a macro. */
static bool is_only_gccs(const char *word)
{
    static const char needed[] =
        "-f?(no-)@(?(un)signed-char|short-enums|short-wchar|pack-struct*|freestanding|hosted|"
        "builtin*|pic|PIC|pie|PIE|exceptions|rtti|openmp|ms-extensions|gnu89-inline|gnu-keywords|"
        "asm|"
        "operator-names|char8_t|sized-deallocation|aligned-new|threadsafe-statics|permissive|"
        "dollars-in-identifiers|inline|common|wrapv|fast-math|finite-math-only|math-errno|"
        "lax-vector-conversions|stack-protector?(-all|-strong)|sanitize=@(address|thread)|"
        "@(macro|file)-prefix-map=*|template-depth*|constexpr-depth=*)";
    static const char unknown[] =
        "-m?(no-)@(thumb-interwork|word-relocations|apcs*|sched-prolog|single-pic-base|"
        "pic-register=*|pic-data-is-text-relative|poke-function-name|fp16-format=*|"
        "indirect-branch*|function-return=*|@(preferred|incoming)-stack-boundary=*|fp-ret-in-387|"
        "accumulate-outgoing-args|skip-rax-setup|record-mcount|call-prologues|longcalls|"
        "text-section-literals|isa-spec=*|riscv-attribute|align-data=*|branch-cost=*|push-args|"
        "*stringop-strategy=*|direct-extern-access|slow-flash-data|asm-syntax-unified|fdpic|fix-"
        "cortex-m3-ldrd|structure-size-boundary=*)";

    return text_after(word, "-f")
               ? fnmatch(needed, word, FNM_EXTMATCH) != 0
               : text_after(word, "-m") && fnmatch(unknown, word, FNM_EXTMATCH) == 0;
}

static void suit_clang(struct strvec *argv)
{
    struct strvec words = *argv;

    *argv = (struct strvec){0};
    for (size_t i = 0; i < words.count; i++)
        if (i == 0 || text_after(words.items[i - 1], "-X") || !is_only_gccs(words.items[i]))
            strvec_add(argv, words.items[i]);
    if (strvec_has(&words, "-Werror"))
        strvec_add(argv, "-Wno-unknown-warning-option");
    strvec_free(&words);
}

/* Tells whether an argument is a path that would lead elsewhere from another working folder. A file
 * for -include may be one, or may be found along the include path. */
static bool is_relative(const struct unit *unit, const struct target *target, const char *word,
                        const struct argument *argument)
{
    if (!*argument->value || strchr("/=-", *argument->value))
        return false;
    if (!text_after(word, "-include") && !text_after(word, "-imacros"))
        return argument->is_input || text_after(word, "-I") || text_after(word, "-iquote") ||
               text_after(word, "-isystem") || text_after(word, "-idirafter");
    char *const path = path_clean(unit->directory, argument->value);
    const bool found = map_find(&target->made, path) || fs_exists(path);
    free(path);
    return found;
}

/* Makes a command do without its working folder, for when the build made that too. */
static void make_absolute(const struct unit *unit, const struct target *target, struct strvec *argv)
{
    struct invocation call;

    invocation_parse(&call, argv->items);
    for (size_t i = 0; i < call.argument_count; i++) {
        const struct argument *const argument = &call.arguments[i];
        char **const word = &call.words.items[argument->at + argument->count - 1];
        if (!is_relative(unit, target, call.words.items[argument->at], argument))
            continue;
        char *const old = *word, *const path = path_clean(unit->directory, argument->value);
        *word = mem_format("%.*s%s", (int)(argument->value - old), old, path);
        free(old);
        free(path);
    }
    strvec_free(argv);
    strvec_add_all(argv, call.words.items);
    invocation_free(&call);
}

/* With a target and the name of its map, the command works in the tree as it is. Without, it is the
 * build's own. */
static json_t *describe(struct writer *writer, const struct unit *unit, const struct target *target,
                        const char *map)
{
    const struct config *const config = unit->config;
    const bool is_gone = target && !fs_is_folder(unit->directory);
    char *const source = path_clean(config->tree, unit->source);
    char *const object = path_join(config->tree, unit->object);
    struct strvec argv = {0};

    add_command(unit, &argv);
    if (target && unit->profile)
        move_plain_names(writer, unit, &argv);
    if (target && text_is(family_named(unit->compiler)->name, "gcc"))
        suit_clang(&argv);
    if (target)
        search_path_add(unit, &argv);
    if (is_gone)
        make_absolute(unit, target, &argv);
    json_t *const arguments = json_list(&argv, json_text);
    if (target && target->made.count > 0) {
        json_array_insert_new(arguments, 1, json_string("-ivfsoverlay"));
        json_array_insert_new(arguments, 2, json_text(map));
    }
    json_t *const entry =
        json_pack("{so so so so}", "directory", json_text(is_gone ? config->tree : unit->directory),
                  "file", json_text(source), "output", json_text(object), "arguments", arguments);
    strvec_free(&argv);
    free(source);
    free(object);
    return entry;
}

/* Returns an entry with another source in the place of its own. */
static json_t *with_source(const json_t *entry, const char *source)
{
    json_t *const copy = json_deep_copy(entry);
    json_t *const words = json_object_get(copy, "arguments");
    const char *const own = path_base(json_string_value(json_object_get(entry, "file")));

    for (size_t i = json_array_size(words); i-- > 1;) {
        if (text_is(path_base(json_string_value(json_array_get(words, i))), own)) {
            json_array_set_new(words, i, json_text(source));
            break;
        }
    }
    json_object_set_new(copy, "file", json_text(source));
    return copy;
}

/* In a unity build, the sources that people edit are included by one that the build compiles. */
static void write_members(struct writer *writer, FILE *out, const struct target *target,
                          const char *map)
{
    struct map listed = {0};

    for (size_t i = 0; i < target->unit_count; i++)
        if (target->units[i]->read_count > 0)
            map_add(&listed, writer->config->files[target->units[i]->reads[0]].path);
    for (size_t i = 0; i < target->unit_count; i++) {
        const struct unit *const unit = target->units[i];
        for (size_t r = 1; r < unit->read_count; r++) {
            const struct file *const file = &writer->config->files[unit->reads[r]];
            if (file->system || !language_is_source(file->path) || !map_add(&listed, file->path))
                continue;
            json_t *const entry = describe(writer, unit, target, map);
            json_print_item(out, 1, with_source(entry, file->path));
            json_decref(entry);
        }
    }
    map_free(&listed);
}

static void write_database(struct writer *writer, const char *name, const struct target *target,
                           const char *map)
{
    FILE *const out = create(writer, name);

    if (!out)
        return;
    fputc('[', out);
    for (size_t i = 0; i < target->unit_count; i++)
        json_print_item(out, i, describe(writer, target->units[i], map ? target : NULL, map));
    if (map)
        write_members(writer, out, target, map);
    fputs("\n]\n", out);
    finish(writer, out, name);
}

static void write_target(struct writer *writer, const char *folder, struct target *target)
{
    char *const database = mem_format("editors/%s/compile_commands.json", folder);
    char *const map = mem_format("editors/%s/made.json", folder);
    char *const final_map = path_join(writer->home, map);

    for (size_t i = 0; i < target->unit_count; i++)
        note_made(writer, target->units[i], target);
    for (size_t i = 0; i < target->hidden.count; i++) {
        struct map_entry *const entry = map_enter(&target->made, target->hidden.entries[i].key);
        if (!entry->value)
            entry->value = path_join(writer->home, "editors/.made/absent");
    }
    if (target->made.count > 0)
        write_map(writer, map, &target->made);
    write_database(writer, database, target, final_map);
    map_free_all(&target->made);
    map_free(&target->hidden);
    free(database);
    free(map);
    free(final_map);
}

static void join(struct map *targets, const struct unit *unit, const char *path)
{
    char *const name = names_confined(unit->config, path);
    struct map_entry *const entry = map_enter(targets, name);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct target));
    struct target *const target = entry->value;
    *MEM_APPEND(target->units, target->unit_count) = unit;
    free(name);
}

char *compile_commands_write(const struct config *config, const char *home)
{
    struct writer writer = {.config = config, .home = home};
    struct target all = {0};
    struct map targets = {0};

    writer.hides = mem_alloc(config->lookup_count, sizeof *writer.hides);
    for (size_t i = 0; i < config->lookup_count; i++)
        writer.hides[i] = must_hide(config, &config->lookups[i]);
    for (const struct unit *unit = config->units; unit < config->units + config->unit_count;
         unit++) {
        if (unit->kind != UNIT_SOURCE || unit->failure)
            continue;
        *MEM_APPEND(all.units, all.unit_count) = unit;
        for (size_t i = 0; i < unit->targets.count; i++)
            join(&targets, unit, unit->targets.items[i]);
        if (unit->targets.count == 0)
            join(&targets, unit, "no-target");
    }
    write_database(&writer, "compile_commands.json", &all, NULL);
    for (size_t i = 0; i < targets.count; i++) {
        struct target *const target = targets.entries[i].value;
        write_target(&writer, targets.entries[i].key, target);
        free(target->units);
        free(target);
    }
    map_free(&targets);
    free(all.units);
    free(writer.hides);
    return writer.fault;
}
