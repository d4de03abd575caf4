/* Bytes into JSON strings and back. Paths and flags are bytes, and JSON must be UTF-8. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/strvec.h"

#include <jansson.h>

/* Returns the length of the UTF-8 character that some bytes start with, or 0 if they start with
 * none. */
size_t json_character_length(const char *bytes, size_t left);
/* For people and other tools: reads bytes as UTF-8, and each that is no part of that as Latin-1. */
json_t *json_text_n(const char *bytes, size_t length);
/* The same for a string; JSON's null for NULL. */
json_t *json_text(const char *bytes);
/* The same, and frees the string. */
json_t *json_adopt(char *bytes);
/* For reading back exactly: reads every byte as Latin-1, so that each is one character. */
json_t *json_bytes_n(const char *bytes, size_t length);
/* The same for a string; JSON's null for NULL. */
json_t *json_bytes(const char *bytes);
/* Undoes json_bytes, for the caller to free; NULL if value is no such string. */
char *json_bytes_value(const json_t *value);
/* Returns an array of the items, each through json_text or json_bytes. */
json_t *json_list(const struct strvec *items, json_t *(*convert)(const char *));
/* Returns an object's member if that is a string, and otherwise NULL. */
const char *json_string_at(const json_t *object, const char *key);
/* Prints a value on one line, and releases it. */
void json_print(FILE *out, json_t *value);
/* The same for the item at index of an array whose brackets the caller prints. */
void json_print_item(FILE *out, size_t index, json_t *value);

#endif
