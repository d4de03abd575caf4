/* Maps a private copy's paths back to the user's. The copy of /a/b is PREFIX/a/b, and the prefix
 * has a random part, so every occurrence of it can go. With no copy, these do nothing. */
#ifndef JOURNAL_UNPREFIX_H
#define JOURNAL_UNPREFIX_H

#include "base/strvec.h"
#include "inject/wire/session.h"

/* Rewrites a string in place. */
void unprefix_text(const struct session *session, char *text);
/* Rewrites each item in place. */
void unprefix_list(const struct session *session, const struct strvec *list);
/* The same for any bytes; returns their new length. */
size_t unprefix_bytes(const struct session *session, char *bytes, size_t length);
/* The same for a text file; false, with errno, if it cannot be written. */
bool unprefix_file(const struct session *session, const char *path);
/* The same for a binary file, whose offsets must hold: the prefix becomes as many slashes. */
void unprefix_binary(const struct session *session, char *bytes, size_t length);

#endif
