#include "run/judge/contents.h"

#include "base/fs.h"
#include "base/mem.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/intake.h"
#include "run/judge/object.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static struct digest digest_as(const char *path, enum need_kind kind)
{
    struct digest digest = {0};
    struct buf text = {0};

    if (fs_is_folder(path) || rawfile_placeholder(AT_FDCWD, path, NULL) ||
        object_digest(path, &digest))
        return digest;
    if (kind == NEED_BYTES) {
        digest_file(path, &digest);
    } else if (buf_read_file(&text, path)) {
        buf_add_text(&text, "");
        char *const plain = strlen(text.data) == text.length
                                ? intake_plain(text.data, kind == NEED_ASSEMBLY)
                                : NULL;
        digest = plain ? digest_bytes(plain, strlen(plain)) : digest_bytes(text.data, text.length);
        free(plain);
    }
    buf_free(&text);
    return digest;
}

struct digest contents_digest(struct map *known, const char *path, enum need_kind kind)
{
    struct map_entry *const entry = map_adopt(known, mem_format("%d%s", (int)kind, path));

    if (!entry->value)
        *(struct digest *)map_value(entry, sizeof(struct digest)) = digest_as(path, kind);
    return *(struct digest *)entry->value;
}
