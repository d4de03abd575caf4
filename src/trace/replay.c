/* Relative names follow the working directory into the mirror. Absolute ones get the mirror's root
 * put before them, and it is taken out of the output again. */
#include "trace/replay.h"

#include "base/env.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum value { VALUE_FOLDER, VALUE_FILE, VALUE_PREFIX_MAP, VALUE_DEFINITION };

/* The options whose value, joined or next, may name what a unit reads. */
static const struct {
    const char *name;
    enum value value;
} options[] = {
    {"-I", VALUE_FOLDER},
    {"-iquote", VALUE_FOLDER},
    {"-isystem", VALUE_FOLDER},
    {"-idirafter", VALUE_FOLDER},
    {"-iprefix", VALUE_FOLDER},
    {"-isysroot", VALUE_FOLDER},
    {"--sysroot", VALUE_FOLDER},
    {"--include-directory-after", VALUE_FOLDER},
    {"--include-directory", VALUE_FOLDER},
    {"-include", VALUE_FILE},
    {"--include", VALUE_FILE},
    {"-imacros", VALUE_FILE},
    {"--imacros", VALUE_FILE},
    {"-ffile-prefix-map", VALUE_PREFIX_MAP},
    {"-fmacro-prefix-map", VALUE_PREFIX_MAP},
    {"-D", VALUE_DEFINITION},
};

/* These would take the line markers out of the output, or leave other things in. */
static const char unwanted[] = "-P -C -CC -dM -dN -dI -dU -fdirectives-only";

struct turn {
    struct replay *replay;
    struct mirror *mirror;
    const struct record *record;
    size_t awaited; /* the option whose value comes next, plus one */
};

/* Tells whether the unit reached a copied file through a folder. */
static bool leads_to_copy(const struct turn *turn, const char *folder)
{
    const struct map *const names = &turn->record->names;

    for (size_t i = 0; i < names->count; i++) {
        const char *const name = names->entries[i].key;
        const char *const rest = text_after(name, folder);
        const bool below = rest && (*rest == '/' || text_ends(folder, "/"));
        const struct mirrored *const found = below ? mirror_find(turn->mirror, name) : NULL;
        if (found && found->source)
            return true;
    }
    return false;
}

static void add_folder(struct turn *turn, const char *folder, struct buf *out)
{
    const struct unit *const unit = turn->record->unit;
    char *const name = path_join(unit->directory, folder);
    char *const clean = path_clean("/", name);

    if (folder[0] != '/' || path_below(unit->config->tree, clean) || leads_to_copy(turn, folder)) {
        strvec_add(&turn->replay->folders, mirror_folder(turn->mirror, name));
        buf_add_text(out, folder[0] == '/' ? turn->mirror->root : "");
    }
    buf_add_text(out, folder);
    free(name);
    free(clean);
}

static void add_value(struct turn *turn, enum value kind, const char *value, struct buf *out)
{
    if (kind == VALUE_FOLDER && !text_is(value, "-") && value[0] != '=') {
        add_folder(turn, value, out);
    } else if (kind == VALUE_DEFINITION) {
        mirror_redirect(value, strlen(value), out, turn->mirror);
    } else {
        const bool moved =
            value[0] == '/' && (kind == VALUE_PREFIX_MAP || mirror_find(turn->mirror, value));
        buf_format(out, "%s%s", moved ? turn->mirror->root : "", value);
    }
}

static void add_word(struct turn *turn, const char *word, struct buf *out)
{
    if (turn->awaited && !text_among(word, "-Xpreprocessor -Xclang")) {
        add_value(turn, options[turn->awaited - 1].value, word, out);
        turn->awaited = 0;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *value = text_after(word, options[i].name);
        if (!value)
            continue;
        value += *value == '=' && (word[1] == '-' || options[i].value == VALUE_PREFIX_MAP);
        buf_add(out, word, (size_t)(value - word));
        if (*value)
            add_value(turn, options[i].value, value, out);
        else
            turn->awaited = i + 1;
        return;
    }
    buf_add_text(out, text_among(word, unwanted) ? "-dD" : word);
}

static char *turned_word(struct turn *turn, const char *word)
{
    struct strvec pieces = {0};
    struct buf out = {0};

    if (text_after(word, "-Wp,"))
        strvec_split(&pieces, word, ",");
    else
        strvec_add(&pieces, word);
    for (size_t i = 0; i < pieces.count; i++) {
        buf_add_text(&out, i > 0 ? "," : "");
        add_word(turn, pieces.items[i], &out);
    }
    strvec_free(&pieces);
    return buf_take(&out);
}

static void turn_search_path(struct turn *turn, const char *variable)
{
    const char *const value = env_get(turn->replay->env.items, variable);
    char *const list = value ? mem_strdup(value) : NULL;
    struct buf out = {0};

    for (char *rest = list; rest;) {
        add_folder(turn, strsep(&rest, ":"), &out);
        buf_add_text(&out, rest ? ":" : "");
    }
    env_set(&turn->replay->env, variable, out.data);
    buf_free(&out);
    free(list);
}

/* The compiler's own folders are in no option, so to reach the copy of a system header, it is
 * asked for them, and they are named in its place. */
static void turn_system_folders(struct turn *turn)
{
    const struct unit *const unit = turn->record->unit;
    struct replay *const replay = turn->replay;
    struct strvec argv = {0}, lines = {0};
    struct buf ignored = {0}, told = {0};
    bool listed = false;

    strvec_add_all(&argv, replay->argv.items);
    strvec_add(&argv, "-v");
    strvec_add(&argv, unit->preprocess.items[unit->preprocess.count - 1]);
    env_set(&replay->env, "LC_ALL", "C");
    proc_capture(
        &(struct proc){argv.items, unit->compiler, replay->directory, replay->env.items, 0, 0, 0},
        &ignored, &told);
    strvec_split(&lines, told.data, "\n");
    strvec_add(&replay->argv, "-nostdinc");
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i];
        listed = line[0] == ' ' ? listed : text_after(line, "#include <...>") != NULL;
        if (!listed || !text_after(line, " /") || text_after(line + 1, turn->mirror->root) ||
            strvec_has(&unit->preprocess, line + 1))
            continue;
        strvec_add(&replay->folders, mirror_folder(turn->mirror, line + 1));
        strvec_adopt(&replay->argv, mem_format("-isystem%s%s", turn->mirror->root, line + 1));
    }
    /* -nostdinc also stops GCC from including this by itself. */
    if (unit->read_count > 1 &&
        text_ends(unit->config->files[unit->reads[1]].path, "/stdc-predef.h"))
        strvec_split(&replay->argv, "-include stdc-predef.h", " ");
    strvec_free(&argv);
    strvec_free(&lines);
    buf_free(&ignored);
    buf_free(&told);
}

void replay_make(struct replay *replay, struct mirror *mirror, const struct record *record,
                 const char *probe)
{
    static const char *const search_paths[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                               "OBJC_INCLUDE_PATH"};
    const struct unit *const unit = record->unit;
    char *const *const words = unit->preprocess.items;
    const size_t last = unit->preprocess.count - 1;
    struct turn turn = {.replay = replay, .mirror = mirror, .record = record};
    struct buf source = {0};

    *replay = (struct replay){.directory = mem_format("%s%s", mirror->root, unit->directory)};
    strvec_add(&replay->folders, unit->config->tree);
    for (size_t i = 0; i < unit->read_count; i++)
        if (record_is_own(unit->config, &unit->config->files[unit->reads[i]]))
            strvec_adopt(&replay->folders, path_parent(unit->config->files[unit->reads[i]].path));
    config_unit_environment(unit, &replay->env);
    for (size_t i = 0; i < COUNT_OF(search_paths); i++)
        turn_search_path(&turn, search_paths[i]);
    /* A driver finds its parts from its own name, which a relative one no longer tells. */
    strvec_add(&replay->argv, strchr(words[0], '/') ? unit->compiler : words[0]);
    for (size_t i = 1; i < last; i++)
        strvec_adopt(&replay->argv, turned_word(&turn, words[i]));
    if (mirror->also)
        turn_system_folders(&turn);
    strvec_split(&replay->argv, "-dD -w -include", " ");
    strvec_add(&replay->argv, probe);
    add_value(&turn, VALUE_FILE, words[last], &source);
    strvec_adopt(&replay->argv, buf_take(&source));
    strvec_sort_unique(&replay->folders);
}

void replay_free(struct replay *replay)
{
    strvec_free(&replay->argv);
    strvec_free(&replay->env);
    strvec_free(&replay->folders);
    free(replay->directory);
}
