#include "lang/cc/profile.h"

#include "base/buf.h"
#include "base/embed.h"
#include "base/fs.h"
#include "base/home.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1 << 20, MOST_USES = 64 };

EMBED(profile_usual_text, "src/lang/cc/usual.profile");

static const char blanks[] = " \t\r\f";
static const char *built_in_folder;

struct reader {
    struct profile *profile;
    const char *shown;  /* the file's name, for messages */
    const char *folder; /* that its relative names start from */
    size_t number;
    char *when;
    bool unless;
};

static void read_file(struct reader reader, const char *path);

static void add_line(struct reader *reader, struct profile_line line)
{
    line.when = reader->when;
    line.unless = reader->unless;
    *MEM_APPEND(reader->profile->lines, reader->profile->line_count) = line;
}

static void read_macro(struct reader *reader, const char *text, bool defines)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    const char *const close = text[length] == '(' ? strchr(text, ')') : text + length - 1;
    if (length == 0 || isdigit((unsigned char)*text) || !close)
        diag_fatal("%s:%zu: a macro's name is expected", reader->shown, reader->number);
    /* GCC 5 to 9 list these, in terms of something that later ones do not have. */
    if (defines && text_after(text, "__has_include"))
        return;
    char *const name = mem_strndup(text, length);
    const char *const body = close + 1 + strspn(close + 1, blanks);
    if (defines)
        add_line(reader, (struct profile_line){
                             .kind = PROFILE_DEFINE,
                             .name = name,
                             .text = mem_format("-D%.*s=%s", (int)(close + 1 - text), text, body),
                         });
    else
        add_line(reader, (struct profile_line){.kind = PROFILE_UNDEF, .name = name});
}

const char *profile_folder(void)
{
    if (!built_in_folder)
        built_in_folder = home_path("share/gmpp/profiles");
    return built_in_folder;
}

void profile_set_folder(const char *folder)
{
    built_in_folder = folder;
}

/* Returns the file of a built-in profile or part, to free; it may not exist. */
static char *built_in(const char *name)
{
    return mem_format("%s/%s%s", profile_folder(), name,
                      text_ends(name, ".part") || text_ends(name, ".profile") ? "" : ".profile");
}

/* The other file's first lines belong to this section, and its own sections end with it. */
static void read_use(const struct reader *reader, const char *name)
{
    const char *const beside = path_join(reader->folder, name);
    const char *const path = fs_exists(beside) && !fs_is_folder(beside) ? beside : built_in(name);

    if (path != beside)
        strvec_add(&reader->profile->files, beside);
    if (!fs_exists(path))
        diag_fatal("%s:%zu: '%s' is neither a file nor a built-in profile", reader->shown,
                   reader->number, name);
    if (++reader->profile->uses > MOST_USES)
        diag_fatal("%s:%zu: more than %d files are used; does one use itself?", reader->shown,
                   reader->number, MOST_USES);
    read_file(*reader, path);
}

static void read_setting(struct reader *reader, const char *key, const char *value)
{
    struct profile *const profile = reader->profile;
    struct strvec flags = {0};

    if (!*value)
        diag_fatal("%s:%zu: '%s' needs a value", reader->shown, reader->number, key);
    if (strcasecmp(key, "names") == 0) {
        strvec_split(&profile->names, value, blanks);
    } else if (strcasecmp(key, "version") == 0) {
        profile->version = mem_strdup(value);
    } else if (strcasecmp(key, "when") == 0) {
        reader->when = mem_strdup(value);
        reader->unless = false;
        strvec_split(&profile->heeded, value, blanks);
    } else if (strcasecmp(key, "unless") == 0) {
        reader->when = mem_strdup(value);
        reader->unless = true;
    } else if (strcasecmp(key, "use") == 0) {
        read_use(reader, value);
    } else if (strcasecmp(key, "error") == 0) {
        add_line(reader, (struct profile_line){.kind = PROFILE_ERROR, .text = mem_strdup(value)});
    } else if (strcasecmp(key, "cpp") == 0) {
        strvec_split(&flags, value, blanks);
    } else if (strcasecmp(key, "include") == 0) {
        strvec_adopt(&flags, mem_format("-idirafter%s", path_join(reader->folder, value)));
    } else {
        diag_fatal("%s:%zu: '%.40s' is not one of #define, #undef, names, version, cpp, include, "
                   "error, use, when and unless",
                   reader->shown, reader->number, key);
    }
    for (size_t i = 0; i < flags.count; i++)
        add_line(reader, (struct profile_line){.kind = PROFILE_CPP, .text = flags.items[i]});
    free(flags.items);
}

static void read_line(struct reader *reader, char *line)
{
    for (size_t end = strlen(line); end > 0 && strchr(blanks, line[end - 1]);)
        line[--end] = '\0';
    line += strspn(line, blanks);
    if (!*line || text_after(line, "//"))
        return;
    const bool directive = *line == '#';
    if (directive)
        line += 1 + strspn(line + 1, blanks);
    char *value = line + strcspn(line, blanks);
    if (*value)
        *value++ = '\0';
    value += strspn(value, blanks);
    if (!directive)
        read_setting(reader, line, value);
    else if (strcasecmp(line, "define") == 0 || strcasecmp(line, "undef") == 0)
        read_macro(reader, value, strcasecmp(line, "define") == 0);
    else
        diag_fatal("%s:%zu: only #define and #undef may start with '#'; a comment starts with //",
                   reader->shown, reader->number);
}

static void read_text(struct reader reader, char *text)
{
    const char *const line_end = strchr(text, '\n') ? "\n" : "\r";

    for (char *rest = text + (text_skip_bom(text) - text); rest;) {
        reader.number++;
        read_line(&reader, strsep(&rest, line_end));
    }
}

const struct profile *profile_usual(void)
{
    static struct profile usual;

    if (usual.line_count == 0)
        read_text((struct reader){.profile = &usual, .shown = "usual.profile"},
                  mem_strdup(profile_usual_text));
    return &usual;
}

static void read_file(struct reader reader, const char *path)
{
    struct buf text = {0};
    struct stat status;

    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > MOST_BYTES))
        diag_fatal("%s: a profile is an ordinary file of at most 1 MiB", path);
    if (!buf_read_file(&text, path))
        diag_fatal("cannot read the profile %s:", path);
    if (strlen(text.data) != text.length)
        diag_fatal("%s: holds NUL bytes; save a profile as UTF-8, not UTF-16", path);
    strvec_adopt(&reader.profile->files, path_locate(path));
    reader.shown = path;
    reader.folder = path_parent(path_locate(path));
    reader.number = 0;
    read_text(reader, text.data);
    buf_free(&text);
}

static struct profile *read_profile(const char *path)
{
    struct profile *const profile = mem_alloc(1, sizeof *profile);

    profile->path = path_locate(path);
    profile->name = text_ends(path, ".profile") ? path_with_suffix(path_base(path), "")
                                                : mem_strdup(path_base(path));
    read_file((struct reader){.profile = profile}, path);
    if (profile->line_count == 0)
        diag_fatal("%s: defines nothing; a profile holds a compiler's -dM -E output", path);
    return profile;
}

void profile_list(struct strvec *names)
{
    struct strvec files = {0};

    fs_list(profile_folder(), &files);
    for (size_t i = 0; i < files.count; i++)
        if (text_ends(files.items[i], ".profile"))
            strvec_adopt(names, path_with_suffix(files.items[i], ""));
    strvec_free(&files);
}

struct profile *profile_load(const char *name)
{
    struct strvec known = {0};

    if (strchr(name, '/'))
        return read_profile(name);
    profile_list(&known);
    for (size_t i = 0; i < known.count; i++) {
        const size_t length = strlen(known.items[i]);
        if (strncasecmp(name, known.items[i], length) == 0 &&
            (!name[length] || strcasecmp(name + length, "-gcc") == 0))
            return read_profile(built_in(known.items[i]));
    }
    if (!fs_exists(name))
        diag_fatal("no profile '%s'; name a file, or one of: %s", name, strvec_join(&known, ", "));
    return read_profile(name);
}
