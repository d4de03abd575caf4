#include "shim/reads.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "journal/unprefix.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MARKER_BYTES = 4 * PATH_MAX + 64 };

static void keep(struct session *session, const char *name, struct file *file)
{
    char *const copy = mem_format("%s/raw/%" PRId64, session->stage, session_new_id(session));
    const bool rewritten = *session->prefix != '\0';
    struct stat status;

    if (rewritten && (!fs_copy_file(name, copy) || !unprefix_file(session, copy)))
        diag_fatal("cannot keep a copy of %s:", name);
    const char *const contents = rewritten ? copy : name;
    if (!hash_file(contents, &file->hash) || stat(contents, &status) != 0)
        diag_fatal("cannot read %s:", name);
    char *const kept = mem_format("%s/kept/%016" PRIx64, session->stage, file->hash);
    if (!fs_exists(kept) && (!fs_make_parents(kept) || (!rewritten && !fs_copy_file(name, copy)) ||
                             rename(copy, kept) != 0))
        diag_fatal("cannot keep a copy of %s:", name);
    file->kept = true;
    file->size = status.st_size;
    free(copy);
    free(kept);
}

static void add_read(struct session *session, const char *name, bool system, struct strvec *reads)
{
    struct file file = {.system = system, .size = -1};
    struct stat status;

    /* No build changes /usr, so its many headers are looked at once, when the run ends. */
    if (!system || !text_after(name, "/usr/") || session_holds(session, name)) {
        if (stat(name, &status) != 0 || !S_ISREG(status.st_mode))
            return; /* such as <built-in> */
        file.size = status.st_size;
        file.mtime = fs_nanoseconds(status.st_mtim);
        if (session_wrote(session, &status))
            keep(session, name, &file);
    }
    strvec_adopt(reads, mem_format("%d%d %" PRId64 " %" PRId64 " %" PRIx64 " %s", file.kept,
                                   file.system, file.size, file.mtime, file.hash, name));
}

struct file reads_parse(const char *description)
{
    struct file file = {.kept = description[0] == '1', .system = description[1] == '1'};
    char *rest;

    file.size = strtoll(description + 2, &rest, 10);
    file.mtime = strtoll(rest, &rest, 10);
    file.hash = strtoull(rest, &rest, 16);
    file.path = rest + 1;
    return file;
}

/* Undoes a marker's escapes in place, from after its opening quote. Returns its flags, or NULL. */
static const char *unquote(char *name)
{
    char *to = name;

    for (const char *from = name; *from; from++) {
        if (*from == '"') {
            *to = '\0';
            return from + 1;
        }
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 3;
        } else if (*from == '\\' && from[1]) {
            from++;
            *to++ = (char)(*from == 'n' ? '\n' : *from == 't' ? '\t' : *from);
        } else {
            *to++ = *from;
        }
    }
    return NULL;
}

void reads_collect(struct session *session, const char *source, const char *text_path,
                   struct strvec *reads)
{
    FILE *const text = fopen(text_path, "re");
    char piece[MOST_MARKER_BYTES];
    struct map seen = {0};

    if (!text)
        diag_fatal("cannot read %s:", text_path);
    map_add(&seen, source);
    add_read(session, source, false, reads);
    for (bool starts_line = true; fgets_unlocked(piece, sizeof piece, text);) {
        char *const quote =
            starts_line && piece[0] == '#' && piece[1] == ' ' && isdigit((unsigned char)piece[2])
                ? strchr(piece, '"')
                : NULL;
        starts_line = strchr(piece, '\n') != NULL;
        const char *const flags = quote ? unquote(quote + 1) : NULL;
        if (flags && text_after(flags, " 1") && map_add(&seen, quote + 1))
            add_read(session, quote + 1, strchr(flags, '3') != NULL, reads);
    }
    map_free(&seen);
    fclose(text);
}
