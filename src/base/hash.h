/* FNV-1a, for tables and for telling contents apart. It is no defence against forgery. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

/* Continues hash, which is HASH_START at first, over some bytes. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
/* Continues hash over a string and its terminator. */
uint64_t hash_text(uint64_t hash, const char *text);
/* Hashes a file's contents from HASH_START; false if it cannot be read. */
bool hash_file(const char *path, uint64_t *hash);

#endif
