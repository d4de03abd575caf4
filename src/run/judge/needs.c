#include "run/judge/needs.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/intake.h"
#include "lang/cc/language.h"
#include "lang/cc/option.h"
#include "lang/cc/words.h"

#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Options whose values are files that the tool writes, and those whose values are scripts. */
static const char outputs[] = "-o --output -Map --Map --dependency-file --out-implib --MD -MF";
static const char scripts[] = "-T -dT --script --default-script --version-script --dynamic-list";

static void scan(struct needs *needs, const char *path, enum need_kind kind);

/* Tells whether a name leads to a file. If not, it is noted only if its coming would matter. */
static bool try_file(struct needs *needs, const char *folder, const char *name, enum need_kind kind,
                     bool is_sought)
{
    char *const inner = path_join(folder, name), *const path = path_join(needs->directory, inner);
    struct stat status;
    const bool is_there = stat(path, &status) == 0, found = is_there && S_ISREG(status.st_mode);
    struct map_entry *const entry =
        found || (is_sought && !is_there) ? map_enter(&needs->files, path) : NULL;
    enum need_kind *const known = entry ? entry->value : NULL;

    if (known && kind == NEED_BYTES && found)
        *known = kind;
    if (entry && !known) {
        *(enum need_kind *)(entry->value = mem_alloc(1, sizeof kind)) = found ? kind : NEED_ABSENT;
        if (found && kind == NEED_BYTES && needs->loads_scripts && !language_of_file(path) &&
            rawfile_kind(AT_FDCWD, path) == FILE_TEXT)
            scan(needs, path, NEED_SCRIPT);
        else if (found && (kind != NEED_BYTES || text_ends(path, ".a")))
            scan(needs, path, kind);
    }
    free(inner);
    free(path);
    return found;
}

static void seek(struct needs *needs, const char *name, enum need_kind kind, bool is_sought)
{
    bool found = try_file(needs, ".", name, kind, is_sought);

    for (size_t i = 0; i < needs->folders.count && !found; i++)
        found = try_file(needs, needs->folders.items[i], name, kind, is_sought);
}

/* Whether the link is static is not worked out, so a shared library ends no search. */
static void seek_library(struct needs *needs, const char *name)
{
    char *const shared = mem_format("lib%s.so", name);
    char *const archive = *name == ':' ? mem_strdup(name + 1) : mem_format("lib%s.a", name);
    bool found = false;

    for (size_t i = 0; i < needs->folders.count && !found; i++) {
        try_file(needs, needs->folders.items[i], shared, NEED_BYTES, true);
        found = try_file(needs, needs->folders.items[i], archive, NEED_BYTES, true);
    }
    free(shared);
    free(archive);
}

/* Returns what follows a macro's parameter, such as \name or \name\(). */
static const char *after_parameter(const char *at)
{
    for (at++; isalnum((unsigned char)*at) || *at == '_';)
        at++;
    return text_after(at, "\\()") ? at + 3 : at;
}

/* Appends text with a star for each parameter. */
static void add_starred(struct buf *out, const char *text)
{
    buf_add_text(out, "");
    for (const char *at = text; *at; at = *at == '\\' ? after_parameter(at) : at + 1)
        buf_add(out, *at == '\\' ? "*" : at, 1);
}

/* A pattern is too wide to take a source for data. */
static void try_pattern(struct needs *needs, const char *folder, const char *name)
{
    char *const inner = path_join(folder, name), *const pattern =
                                                     path_join(needs->directory, inner);
    glob_t matches = {0};

    if (!try_file(needs, ".", pattern, NEED_BYTES, false) && strchr(name, '*'))
        glob(pattern, 0, NULL, &matches);
    for (size_t m = 0; m < matches.gl_pathc; m++)
        if (!language_of_file(matches.gl_pathv[m]))
            try_file(needs, ".", matches.gl_pathv[m], NEED_BYTES, false);
    globfree(&matches);
    free(inner);
    free(pattern);
}

/* A macro may be called from another file, or by another macro. So each word of all the assembly is
 * tried for a name's first parameter, and any name at all for the other parameters in either. */
static void seek_computed(struct needs *needs)
{
    struct strvec words = {0};
    struct buf text = {0};

    for (size_t i = 0; i < needs->assembly.count && needs->computed.count > 0; i++)
        add_starred(&text, needs->assembly.items[i]);
    intake_words(text.data ? text.data : "", &words);
    for (size_t i = 0; i < words.count * needs->computed.count; i++) {
        const char *const word = words.items[i % words.count];
        const char *const name = needs->computed.items[i / words.count];
        const char *const parameter = strchr(name, '\\');
        struct buf tried = {0};
        if (strchr(word, '*') && !word[strspn(word, "*/.")])
            continue;
        buf_format(&tried, "%.*s%s", (int)(parameter - name), name, word);
        add_starred(&tried, after_parameter(parameter));
        for (size_t place = 0; place <= needs->folders.count; place++)
            try_pattern(needs, place > 0 ? needs->folders.items[place - 1] : ".", tried.data);
        buf_free(&tried);
    }
    strvec_free(&words);
    buf_free(&text);
}

static void scan_assembly(struct needs *needs, const struct buf *text, bool is_c)
{
    struct strvec included = {0}, embedded = {0};

    strvec_add(&needs->assembly, text->data);
    intake_directives(text->data, text->length, is_c, &included, &embedded);
    for (size_t i = 0; i < included.count + embedded.count; i++) {
        const bool is_text = i < included.count;
        const char *const name = is_text ? included.items[i] : embedded.items[i - included.count];
        if (strchr(name, '\\'))
            strvec_add(&needs->computed, name);
        else
            seek(needs, name, is_text ? NEED_ASSEMBLY : NEED_BYTES, true);
    }
    strvec_free(&included);
    strvec_free(&embedded);
}

/* ld loads any file that a script names, even in a section's pattern. */
static void scan_script(struct needs *needs, const struct buf *text)
{
    char *const plain = intake_plain(text->data, false);
    struct strvec words = {0};

    for (const char *at = plain; *(at += strspn(at, " ,;(){}"));) {
        const bool is_quoted = *at == '"';
        const size_t length = strcspn(at += is_quoted, is_quoted ? "\"" : " \",;(){}");
        strvec_adopt(&words, mem_strndup(at, length));
        at += length + (is_quoted && at[length]);
    }
    for (size_t i = 1; i < words.count; i++) {
        const char *const word = words.items[i], *const before = words.items[i - 1];
        const bool is_included = text_is(before, "INCLUDE");
        if (text_is(before, "SEARCH_DIR"))
            strvec_add(&needs->folders, word);
        else if (text_after(word, "-l"))
            seek_library(needs, word + 2);
        else if (is_included || *path_suffix(word) || text_among(before, "INPUT GROUP STARTUP"))
            seek(needs, word,
                 is_included || text_among(path_suffix(word), ".ld .lds") ? NEED_SCRIPT
                                                                          : NEED_BYTES,
                 is_included);
    }
    strvec_free(&words);
    free(plain);
}

/* A thin archive has only its members' names. They are in a table after the header "//", each on a
 * line that ends in a slash. */
static void scan_archive(struct needs *needs, const char *path, const struct buf *text)
{
    static const char table[] = "//              ";
    const char *const header = text_after(text->data, "!<thin>\n")
                                   ? memmem(text->data, text->length, table, strlen(table))
                                   : NULL;
    char *const folder = path_parent(path);
    struct strvec lines = {0};

    strvec_split(&lines, header ? header : "", "\n");
    for (size_t i = 1; i < lines.count && text_ends(lines.items[i], "/"); i++) {
        *strrchr(lines.items[i], '/') = '\0';
        try_file(needs, folder, lines.items[i], NEED_BYTES, true);
    }
    strvec_free(&lines);
    free(folder);
}

static void scan(struct needs *needs, const char *path, enum need_kind kind)
{
    struct buf text = {0};

    if (!buf_read_file(&text, path) || text.length == 0)
        return;
    if (kind == NEED_BYTES)
        scan_archive(needs, path, &text);
    else if (kind == NEED_SCRIPT)
        scan_script(needs, &text);
    else
        scan_assembly(needs, &text, false);
    buf_free(&text);
}

/* Appends a word or, for @FILE, those of the file. One that names itself is read once. */
static void add_expanded(struct needs *needs, const char *word, struct strvec *pieces)
{
    const size_t known = needs->files.count;
    struct strvec inner = {0};
    struct buf text = {0};

    if (*word != '@')
        strvec_add(pieces, word);
    else if (try_file(needs, ".", word + 1, NEED_BYTES, true) && needs->files.count > known &&
             buf_read_file(&text, needs->files.entries[known].key))
        words_split(&inner, text.data, WORDS_RESPONSE);
    for (size_t i = 0; i < inner.count; i++)
        add_expanded(needs, inner.items[i], pieces);
    strvec_free(&inner);
    buf_free(&text);
}

/* Returns the words as the tool proper gets them, with each option apart from its value. With
 * for_assembler, those are only the ones that a driver hands to that. */
static struct strvec flatten(struct needs *needs, const struct strvec *words, bool for_assembler)
{
    struct strvec given = {0}, pieces = {0}, flat = {0};

    for (size_t i = 1; i < words->count; i++) {
        const char *const word = words->items[i], *const before = words->items[i - 1];
        const bool is_passed = text_after(word, "-Wl,") || text_after(word, "-Wa,");
        if (for_assembler ? text_after(word, "-Wa,") || text_after(word, "-I") ||
                                text_among(before, "-Xassembler -I")
                          : !text_among(word, "-Xlinker -Xassembler"))
            strvec_split(&given, is_passed ? word + strlen("-Wl,") : word, is_passed ? "," : "");
    }
    for (size_t i = 0; i < given.count; i++)
        add_expanded(needs, given.items[i], &pieces);
    strvec_free(&given);
    for (size_t i = 0; i < pieces.count; i++) {
        const char *const word = pieces.items[i];
        const bool is_short = *word == '-' && word[1] && strchr("BILRTlo", word[1]);
        const size_t head = is_short ? 2 : *word == '-' ? strcspn(word, "=") : strlen(word);
        if (text_after(word, "-a") && word[head]) /* the assembler's listing */
            continue;
        strvec_adopt(&flat, mem_strndup(word, head));
        if (word[head])
            strvec_add(&flat, word + head + !is_short);
    }
    strvec_free(&pieces);
    return flat;
}

static void add_folders(struct needs *needs, const struct strvec *flat, const char *options)
{
    for (size_t i = 1; i < flat->count; i++)
        if (text_among(flat->items[i - 1], options))
            strvec_add(&needs->folders, flat->items[i]);
}

void needs_add_file(struct needs *needs, const char *path)
{
    try_file(needs, ".", path, NEED_BYTES, false);
}

/* A driver's -B gives the start of the names under which it first seeks its parts. */
static void seek_part(struct needs *needs, const struct strvec *words, const char *part)
{
    for (size_t i = 1; i < words->count; i++) {
        const char *const joined = text_after(words->items[i], "-B");
        const char *const start = joined && !*joined ? words->items[i + 1] : joined;
        char *const name = start ? mem_format("%s%s", start, part) : NULL;
        if (start && !try_file(needs, ".", name, NEED_BYTES, false))
            try_file(needs, start, part, NEED_BYTES, false);
        free(name);
    }
}

void needs_of_tool(struct needs *needs, const struct strvec *words, enum artifact_kind kind)
{
    struct strvec flat = flatten(needs, words, false);
    const bool is_raw = strvec_has(&flat, "binary"), assembles = kind == ARTIFACT_ASSEMBLED;

    seek_part(needs, words, assembles ? "as" : "ld");
    needs->loads_scripts = kind == ARTIFACT_LINKED && !is_raw;
    add_folders(needs, &flat, "-I -L -B --library-path");
    for (size_t i = 0; i < flat.count; i++) {
        const char *const word = flat.items[i], *const before = i > 0 ? flat.items[i - 1] : "";
        const char *const suffix = is_raw ? "" : path_suffix(word);
        if (*word == '-' || text_among(before, outputs))
            continue;
        if (text_among(before, "-l --library"))
            seek_library(needs, word);
        else if (text_among(before, scripts) || text_among(suffix, ".ld .lds"))
            seek(needs, word, NEED_SCRIPT, true);
        else if (text_among(before, "-specs --specs"))
            seek(needs, word, NEED_BYTES, false);
        else /* objcopy has such values as .section=FILE */
            for (const char *name = word; name;
                 name = strchr(name, '=') ? strchr(name, '=') + 1 : NULL)
                try_file(needs, ".", name,
                         assembles || text_is(suffix, ".s") ? NEED_ASSEMBLY : NEED_BYTES, false);
    }
    seek_computed(needs);
    strvec_free(&flat);
}

void needs_of_unit(struct needs *needs, const struct strvec *words, const char *text_path,
                   bool is_c)
{
    struct strvec flat = flatten(needs, words, true);
    struct buf text = {0};

    seek_part(needs, words, "as");
    add_folders(needs, &flat, "-I");
    for (size_t i = 0; i < flat.count; i++) /* as in -Wa,macros.s */
        if (i == 0 || !text_among(flat.items[i - 1], outputs))
            try_file(needs, ".", flat.items[i], NEED_ASSEMBLY, false);
    if (text_path && buf_read_file(&text, text_path))
        scan_assembly(needs, &text, is_c);
    seek_computed(needs);
    /* Such as -fprofile-use=FILE, which -E does not open. */
    for (size_t i = 1; i < words->count; i++) {
        const char *const word = words->items[i], *const equals = strchr(word, '=');
        if (*word == '-' && equals && option_classify(READER_DRIVER, word).class == OPTION_OTHER &&
            !text_after(word, "-W") && !text_after(word, "-frandom-seed"))
            try_file(needs, ".", equals + 1, NEED_BYTES, false);
    }
    buf_free(&text);
    strvec_free(&flat);
}

void needs_free(struct needs *needs)
{
    strvec_free(&needs->folders);
    strvec_free(&needs->assembly);
    strvec_free(&needs->computed);
    map_free_all(&needs->files);
}
