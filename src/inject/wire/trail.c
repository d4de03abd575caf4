#include "inject/wire/trail.h"

#include "base/path.h"
#include "base/text.h"

#include <alloca.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The entry is packed on the stack. */
enum { MOST_ARGV_BYTES = 256 * 1024, HEAD_BYTES = 2 * PATH_MAX + 64 };

int64_t trail_note(struct session *session, enum entry_kind kind, int64_t line,
                   const struct trail *trail)
{
    size_t count = 0, bytes = 0;

    for (; trail->argv[count]; count++)
        bytes += strlen(trail->argv[count]) + 1;
    if (bytes > MOST_ARGV_BYTES)
        count = bytes = 0;
    char *const packed = alloca(HEAD_BYTES + bytes), *end = packed;
    end += sprintf(end, "%" PRId64 "%c%" PRId64 "%c%.*s%c", trail->above, 0, trail->by, 0, PATH_MAX,
                   trail->starter, 0);
    if (!getcwd(end, PATH_MAX))
        *end = '\0';
    end += strlen(end) + 1;
    end += sprintf(end, "%zu", count) + 1;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, trail->argv[i]) + 1;
    return journal_append(session, kind, line, packed, (size_t)(end - packed)) + 1;
}

bool trail_is_shell(const char *program)
{
    return text_among(path_base(program), "sh dash bash ash ksh mksh zsh");
}
