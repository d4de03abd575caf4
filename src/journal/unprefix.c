#include "journal/unprefix.h"

#include "base/text.h"

#include <string.h>

size_t unprefix_bytes(const struct session *session, char *bytes, size_t length)
{
    return text_remove_all(bytes, length, session->prefix);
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
