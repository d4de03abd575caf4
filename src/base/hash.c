#include "base/hash.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    const unsigned char *const data = bytes;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ data[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

bool hash_file(const char *path, uint64_t *hash)
{
    char block[1 << 16];
    ssize_t got;

    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    *hash = HASH_START;
    while ((got = read(fd, block, sizeof block)) > 0)
        *hash = hash_bytes(*hash, block, (size_t)got);
    close(fd);
    return got == 0;
}
