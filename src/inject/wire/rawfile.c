#include "inject/wire/rawfile.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { HEAD_BYTES = 1024 };

/* The linker's name for the header of the file that this code is in. */
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

static const char *const compiled_marks[] = {"!<arch>\n", "!<thin>\n", "BC\xc0\xde", "gpch",
                                             "CPCH"};

int rawfile_open(int folder, const char *path, int flags)
{
    return (int)syscall(SYS_openat, folder, path, flags | O_CLOEXEC | O_NONBLOCK, 0);
}

int rawfile_stat(int folder, const char *path, struct stat *status, int flags)
{
    return (int)syscall(SYS_newfstatat, folder, path, status, flags);
}

/* Leaves no access time, by which a placeholder shows that it was read out of sight. */
static int open_unmarked(int folder, const char *path)
{
    const int fd = rawfile_open(folder, path, O_RDONLY | O_NOATIME);
    return fd < 0 && errno == EPERM ? rawfile_open(folder, path, O_RDONLY) : fd;
}

/* Returns the running program's loader, which comes with its C library. */
static const char *own_loader(void)
{
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
        if (map->l_addr == getauxval(AT_BASE))
            return map->l_name;
    return "";
}

static enum file_kind elf_kind(int fd, const char *head)
{
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    char loader[256] = "";

    memcpy(&header, head, sizeof header);
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header.e_machine != __ehdr_start.e_machine)
        return FILE_FOREIGN;
    for (size_t i = 0; i < header.e_phnum; i++) {
        const off_t place = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(fd, &segment, sizeof segment, place) != sizeof segment)
            break;
        if (segment.p_type == PT_INTERP &&
            pread(fd, loader, sizeof loader - 1, (off_t)segment.p_offset) > 0)
            return text_is(loader, own_loader()) ? FILE_HOOKABLE : FILE_FOREIGN;
    }
    return FILE_STATIC;
}

static enum file_kind head_kind(int fd, const char *head, size_t length)
{
    if (text_after(head, PLACEHOLDER_MARK))
        return FILE_PLACEHOLDER;
    if (text_after(head, "#!"))
        return FILE_SCRIPT;
    if (text_after(head, ELFMAG))
        return elf_kind(fd, head);
    for (size_t i = 0; i < COUNT_OF(compiled_marks); i++)
        if (text_after(head, compiled_marks[i]))
            return FILE_COMPILED;
    if (*head == 'X' && length > 3 && strchr("HL", head[1]) && strchr("234", head[2]) &&
        strchr("\r\n", head[3])) /* SDCC's objects */
        return FILE_COMPILED;
    /* Intel's and Motorola's images in hexadecimal. */
    if ((*head == ':' || *head == 'S') && strspn(head + 1, "0123456789ABCDEF") >= 9)
        return FILE_COMPILED;
    return strlen(head) < length ? FILE_BINARY : FILE_TEXT;
}

enum file_kind rawfile_kind(int folder, const char *path)
{
    char head[HEAD_BYTES] = "";
    const int fd = open_unmarked(folder, path);

    if (fd < 0)
        return FILE_MISSING;
    const ssize_t length = pread(fd, head, sizeof head - 1, 0);
    const enum file_kind kind = length < 0 ? FILE_MISSING : head_kind(fd, head, (size_t)length);
    close(fd);
    return kind;
}

int64_t rawfile_placeholder(int folder, const char *path, const struct stat *status)
{
    char head[64] = "";
    struct stat own;

    if (!status && rawfile_stat(folder, path, &own, 0) == 0)
        status = &own;
    if (!status || !S_ISREG(status->st_mode) || status->st_size != PLACEHOLDER_SIZE)
        return 0;
    const int fd = open_unmarked(folder, path);
    if (fd < 0)
        return 0;
    const bool marked = read(fd, head, sizeof head - 1) > 0 && text_after(head, PLACEHOLDER_MARK);
    close(fd);
    return marked ? strtoll(head + strlen(PLACEHOLDER_MARK), NULL, 10) : 0;
}

bool rawfile_was_read(const struct stat *status)
{
    return fs_nanoseconds(status->st_atim) > fs_nanoseconds(status->st_mtim);
}
