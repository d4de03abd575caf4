#include "lang/cc/mimic.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { ALWAYS = 10000, FIRST_USUAL_GCC = 300, FIRST_FINAL_C23 = 1500 };

/* What cpp defines even under -undef, and the first GCC (major * 100 + minor) that has it. Each is
 * removed, unless the profile's compiler is that new. -dM lists only those marked ALWAYS. */
static const struct {
    const char *name;
    long since;
} cpp_macros[] = {
    {"__STDC__", ALWAYS},         {"__STDC_HOSTED__", ALWAYS}, {"__STDC_VERSION__", ALWAYS},
    {"__STDC_UTF_16__", ALWAYS},  {"__STDC_UTF_32__", ALWAYS}, {"__COUNTER__", 403},
    {"__has_include", 500},       {"__has_include_next", 500}, {"__has_attribute", 500},
    {"__has_cpp_attribute", 500}, {"__has_builtin", 1000},     {"__has_c_attribute", 1100},
    {"__FILE_NAME__", 1200},      {"__has_feature", 1400},     {"__has_extension", 1400},
    {"__has_embed", 1500},
};

/* What changes GCC's macros, beyond the sections of usual.profile. */
static const char changes_macros[] =
    "-m* -f[pP][iI][cCeE] -f*signed-char -fshort-* -ffast-math -fopenmp -fstack-protector* "
    "-fsanitize=* -f*exceptions -fgnu89-inline -pthread c++";

/* Tells whether a section's conditions hold a pattern that fits word. */
static bool fits(const char *when, const char *word)
{
    struct strvec patterns = {0};

    if (!when || !word)
        return when == word;
    strvec_split(&patterns, when, " \t\r\f");
    const bool found = strvec_matches(&patterns, word);
    strvec_free(&patterns);
    return found;
}

struct state {
    const struct strvec *command;
    const char *language;
    struct map macros; /* from a name to its -D option, or to NULL */
    struct strvec flags;
    const char *error;
};

/* Tells whether a line's section applies at word. An `unless` applies at the start, or never. */
static bool applies(const struct profile_line *line, const char *word, const struct state *state)
{
    if (!line->unless)
        return fits(line->when, word);
    for (size_t i = 1; i < state->command->count && !word; i++)
        if (fits(line->when, state->command->items[i]))
            return false;
    return !word && !fits(line->when, state->language);
}

/* Applies the sections that fit word; for NULL, the lines before any section. */
static void apply(const struct profile *profile, const char *word, struct state *state)
{
    bool active = false;

    for (size_t i = 0; i < profile->line_count; i++) {
        const struct profile_line *const line = &profile->lines[i];
        if (i == 0 || line->when != line[-1].when)
            active = applies(line, word, state);
        if (!active)
            continue;
        if (line->kind == PROFILE_CPP)
            strvec_add(&state->flags, line->text);
        else if (line->kind == PROFILE_ERROR)
            state->error = line->text;
        else
            map_enter(&state->macros, line->name)->value = line->text;
    }
}

bool mimic_overlooks(const struct profile *profile, const char *word)
{
    return fits(changes_macros, word) && !strvec_matches(&profile->heeded, word);
}

static void apply_word(const struct profile *profile, long gcc, const char *word,
                       struct state *state)
{
    if (gcc < FIRST_USUAL_GCC || strvec_matches(&profile->heeded, word)) {
        apply(profile, word, state);
        return;
    }
    apply(profile_usual(), word, state);
    if (gcc >= FIRST_FINAL_C23 && fits("-std=*2x", word))
        apply(profile_usual(), text_after(word, "-std=gnu") ? "-std=gnu23" : "-std=c23", state);
    /* A strict standard leaves names such as `linux` to the user. */
    for (size_t i = 0; fits("-ansi -std=c* -std=iso*", word) && i < state->macros.count; i++)
        if (text_among(state->macros.entries[i].key, "linux unix i386 sparc sun mips mc68000 AVR"))
            state->macros.entries[i].value = NULL;
}

static long number_of(const struct map *macros, const char *name)
{
    const char *const option = map_get(macros, name);
    return option ? strtol(strchr(option, '=') + 1, NULL, 10) % 1000000 : 0;
}

const char *mimic_add_options(const struct profile *profile, const struct strvec *command,
                              const char *language, struct strvec *argv)
{
    struct state state = {.command = command, .language = language};
    const struct map *const macros = &state.macros;

    apply(profile, NULL, &state);
    const long gcc = number_of(macros, "__GNUC__") * 100 + number_of(macros, "__GNUC_MINOR__");
    const bool before_c99 = number_of(macros, "__STDC_VERSION__") < 199901;
    for (size_t i = 1; i < command->count; i++)
        if (command->items[i][0] == '-')
            apply_word(profile, gcc, command->items[i], &state);
    apply_word(profile, gcc, language, &state);

    strvec_split(argv, "-undef -nostdinc -w", " ");
    if (text_is(language, "c"))
        strvec_add(argv, before_c99 ? "-std=gnu89" : "-std=gnu11");
    strvec_add_all(argv, state.flags.items);
    for (size_t i = 0; i < COUNT_OF(cpp_macros); i++)
        if (gcc < cpp_macros[i].since || cpp_macros[i].since == ALWAYS)
            strvec_adopt(argv, mem_format("-U%s", cpp_macros[i].name));
    /* A profile that was made for C has none, and cpp's own follows -std. */
    if (map_get(macros, "__cplusplus"))
        strvec_add(argv, "-U__cplusplus");
    for (size_t i = 0; i < macros->count; i++)
        if (macros->entries[i].value)
            strvec_add(argv, macros->entries[i].value);
    map_free(&state.macros);
    strvec_free(&state.flags);
    return state.error;
}
