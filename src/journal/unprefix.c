#include "journal/unprefix.h"

#include "base/text.h"

#include <string.h>

size_t unprefix_bytes(const struct session *session, char *bytes, size_t length)
{
    return text_remove_all(bytes, length, session->prefix);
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
