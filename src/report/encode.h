/* gmpp's answers as the JSON that the site's scripts read. web/app/data.js has the types. */
#ifndef REPORT_ENCODE_H
#define REPORT_ENCODE_H

#include "base/json.h"
#include "query/why.h"

/* Returns a string, read as Latin-1 if it is not UTF-8; null for NULL. */
json_t *encode_text(const char *text);
/* Returns a whole number. */
json_t *encode_number(size_t number);
/* Adds a number to a list of runs, first and last by turns. None there may be greater. */
void encode_add_to_runs(json_t *runs, size_t number);
/* Returns a place as a name and a line, which is 0 outside files; null if it has no name. */
json_t *encode_place(const struct origin *origin);
/* Returns the lines of a terminated text, each cut into pieces of one colour. */
json_t *encode_lines(const char *text, size_t length, struct dialect dialect);

/* Releases a value, and returns its index in a pool: a map whose keys are values' texts. */
json_t *encode_pooled(struct map *pool, json_t *value);
/* Returns the index in the pool of a tested condition. */
json_t *encode_condition(struct map *pool, const struct why_condition *condition);
/* Returns the index in the pool of a stretch of an expansion, with the macros behind it. */
json_t *encode_stretch(struct map *pool, const struct why *why, const struct stretch *stretch,
                       const struct uses *uses);
/* Returns the index in the pool of the list of a source's branches. */
json_t *encode_branches(struct map *pool, const struct source *source);
/* Releases a value, and appends its text, which is all ASCII. */
void encode_print(struct buf *out, json_t *value);

#endif
