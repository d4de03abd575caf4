#include "run/judge/contents.h"

#include "base/fs.h"
#include "base/mem.h"
#include "inject/journal/unprefix.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/intake.h"
#include "run/judge/object.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static struct digest digest_as(const struct session *session, const char *path, enum need_kind kind)
{
    struct digest digest = {0};
    struct buf text = {0};

    if (fs_is_folder(path) || rawfile_placeholder(AT_FDCWD, path, NULL) ||
        object_digest(path, &digest))
        return digest;
    if (kind == NEED_BYTES && !(*session->prefix && rawfile_kind(AT_FDCWD, path) == FILE_TEXT)) {
        digest_file(path, &digest);
    } else if (buf_read_file(&text, path)) {
        text.length = unprefix_bytes(session, text.data, text.length);
        buf_add_text(&text, "");
        char *const plain = kind != NEED_BYTES && strlen(text.data) == text.length
                                ? intake_plain(text.data, kind == NEED_ASSEMBLY)
                                : NULL;
        digest = plain ? digest_bytes(plain, strlen(plain)) : digest_bytes(text.data, text.length);
        free(plain);
    }
    buf_free(&text);
    return digest;
}

struct digest contents_digest(struct contents *contents, const char *path, enum need_kind kind)
{
    struct map_entry *const entry =
        map_adopt(&contents->known, mem_format("%d%s", (int)kind, path));

    if (!entry->value)
        *(struct digest *)map_value(entry, sizeof(struct digest)) =
            digest_as(contents->session, path, kind);
    return *(struct digest *)entry->value;
}
