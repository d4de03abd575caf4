#include "base/digest.h"

#include "base/diag.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Compiled in, since the shim starts once for each compile and loads no library but the C one. */
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { HALF_DIGITS = 16 };

static struct digest from_library(XXH128_hash_t hash)
{
    return (struct digest){hash.high64, hash.low64};
}

struct digest digest_bytes(const void *bytes, size_t length)
{
    return from_library(XXH3_128bits(length > 0 ? bytes : "", length));
}

struct digester *digest_begin(void)
{
    XXH3_state_t *const state = XXH3_createState();

    if (!state)
        diag_fatal("out of memory");
    XXH3_128bits_reset(state);
    return (struct digester *)state;
}

void digest_add(struct digester *digester, const void *bytes, size_t length)
{
    XXH3_128bits_update((XXH3_state_t *)digester, bytes, length);
}

struct digest digest_end(struct digester *digester)
{
    const XXH128_hash_t hash = XXH3_128bits_digest((XXH3_state_t *)digester);

    XXH3_freeState((XXH3_state_t *)digester);
    return from_library(hash);
}

bool digest_file(const char *path, struct digest *digest)
{
    char block[1 << 16];
    ssize_t got;

    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct digester *const digester = digest_begin();
    while ((got = read(fd, block, sizeof block)) > 0)
        digest_add(digester, block, (size_t)got);
    close(fd);
    *digest = digest_end(digester);
    return got == 0;
}

void digest_sum(struct digest *sum, struct digest more)
{
    sum->high += more.high;
    sum->low += more.low;
}

bool digest_same(struct digest a, struct digest b)
{
    return a.high == b.high && a.low == b.low;
}

bool digest_is_known(struct digest digest)
{
    return digest.high != 0 || digest.low != 0;
}

void digest_format(struct digest digest, char text[DIGEST_TEXT_BYTES])
{
    snprintf(text, DIGEST_TEXT_BYTES, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
}

struct digest_name digest_name(struct digest digest)
{
    struct digest_name name;

    digest_format(digest, name.text);
    return name;
}

static uint64_t parse_half(const char *text)
{
    char digits[HALF_DIGITS + 1] = "";

    memcpy(digits, text, HALF_DIGITS);
    return strtoull(digits, NULL, 16);
}

bool digest_parse(const char *text, struct digest *digest)
{
    if (strspn(text, "0123456789abcdef") < DIGEST_TEXT_BYTES - 1)
        return false;
    *digest = (struct digest){parse_half(text), parse_half(text + HALF_DIGITS)};
    return true;
}
