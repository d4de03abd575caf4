/* Names for contents: xxHash's 128-bit XXH3. It is no defence against forgery. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* {0} stands for contents that are not known. */
struct digest {
    uint64_t high, low;
};

enum { DIGEST_TEXT_BYTES = 33 };

struct digest_name {
    char text[DIGEST_TEXT_BYTES];
};

/* Returns the digest of some bytes. */
struct digest digest_bytes(const void *bytes, size_t length);
/* Digests a file's contents; false, with errno, if it cannot be read. */
bool digest_file(const char *path, struct digest *digest);
/* These three give the digest of bytes that come in pieces. The last frees what the first made. */
struct digester *digest_begin(void);
void digest_add(struct digester *digester, const void *bytes, size_t length);
struct digest digest_end(struct digester *digester);
/* Adds a digest to a sum of others, for a set whose order does not count. */
void digest_sum(struct digest *sum, struct digest more);
/* Tells whether two digests are equal. */
bool digest_same(struct digest a, struct digest b);
/* Tells whether a digest is other than {0}. */
bool digest_is_known(struct digest digest);
/* Writes 32 hexadecimal digits and a terminator. */
void digest_format(struct digest digest, char text[DIGEST_TEXT_BYTES]);
/* Returns those digits, for use within the caller's expression. */
struct digest_name digest_name(struct digest digest);
/* Reads 32 such digits; false if text does not start with them. */
bool digest_parse(const char *text, struct digest *digest);

#endif
