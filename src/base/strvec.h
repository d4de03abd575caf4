/* A list of strings that it owns, usable as an argv. {0} is an empty one. */
#ifndef BASE_STRVEC_H
#define BASE_STRVEC_H

#include <stdbool.h>
#include <stddef.h>

struct strvec {
    char **items; /* NULL while empty; otherwise ends with NULL */
    size_t count;
    size_t capacity;
};

/* Appends a copy of text. */
void strvec_add(struct strvec *vec, const char *text);
/* Appends text, which the list will free. */
void strvec_adopt(struct strvec *vec, char *text);
/* Appends copies of a NULL-terminated array, which may itself be NULL. */
void strvec_add_all(struct strvec *vec, char *const *texts);
/* Appends the non-empty pieces of text that lie between any of the separators. */
void strvec_split(struct strvec *vec, const char *text, const char *separators);
/* Appends the terminated strings that follow one another in some bytes, as from `git -z`. */
void strvec_split_nul(struct strvec *vec, const char *bytes, size_t length);
/* Tells whether an item equals text. */
bool strvec_has(const struct strvec *vec, const char *text);
/* The same, quickly, of a sorted list. */
bool strvec_has_sorted(const struct strvec *vec, const char *text);
/* Tells whether an item, taken as a glob, matches text. */
bool strvec_matches(const struct strvec *globs, const char *text);
/* Sorts by bytes, and drops repeats. */
void strvec_sort_unique(struct strvec *vec);
/* Returns the items with separator between them, for the caller to free. */
char *strvec_join(const struct strvec *vec, const char *separator);
/* Frees the items and leaves vec empty. */
void strvec_free(struct strvec *vec);

#endif
