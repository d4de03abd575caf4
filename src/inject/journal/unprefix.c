#include "inject/journal/unprefix.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/pieces.h"
#include "base/text.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

size_t unprefix_bytes(const struct session *session, char *bytes, size_t length)
{
    return text_remove_all(bytes, length, session->prefix);
}

struct rewrite {
    const struct session *session;
    int fd;
    bool is_fine;
};

static void rewrite_lines(const char *lines, size_t length, void *context)
{
    struct rewrite *const rewrite = context;
    struct buf text = {0};

    buf_add(&text, lines, length);
    buf_remove_all(&text, rewrite->session->prefix);
    rewrite->is_fine = rewrite->is_fine && fs_write_all(rewrite->fd, text.data, text.length);
    buf_free(&text);
}

/* The text only shrinks, so the writing never overtakes the reading. */
bool unprefix_file(const struct session *session, const char *path)
{
    if (!*session->prefix)
        return true;
    struct rewrite rewrite = {session, open(path, O_WRONLY | O_CLOEXEC), true};
    if (rewrite.fd < 0)
        return false;
    pieces_each(path, rewrite_lines, &rewrite);
    const bool is_cut =
        rewrite.is_fine && ftruncate(rewrite.fd, lseek(rewrite.fd, 0, SEEK_CUR)) == 0;
    return close(rewrite.fd) == 0 && is_cut;
}

void unprefix_binary(const struct session *session, char *bytes, size_t length)
{
    const size_t width = strlen(session->prefix);
    const char *const end = bytes + length;

    while (width > 0 && (bytes = memmem(bytes, (size_t)(end - bytes), session->prefix, width)))
        memset(bytes, '/', width);
}

void unprefix_text(const struct session *session, char *text)
{
    unprefix_bytes(session, text, strlen(text) + 1);
}

void unprefix_list(const struct session *session, const struct strvec *list)
{
    for (size_t i = 0; i < list->count; i++)
        unprefix_text(session, list->items[i]);
}
