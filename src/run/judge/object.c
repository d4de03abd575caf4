#include "run/judge/object.h"

#include "base/buf.h"
#include "base/path.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

static void read_symbols(Elf *elf, Elf_Data *table, size_t names, struct object *object)
{
    GElf_Sym symbol;

    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        const unsigned type = GELF_ST_TYPE(symbol.st_info);
        const char *const name = type == STT_FILE ? elf_strptr(elf, names, symbol.st_name) : NULL;
        if (name)
            strvec_add(&object->sources, path_base(name));
        object->defines |= type == STT_FUNC || type == STT_OBJECT;
    }
}

/* The signatures are in .comment, which is strings that take no memory. */
static bool is_signature(const GElf_Shdr *header, const Elf_Data *data)
{
    return header->sh_flags == (SHF_MERGE | SHF_STRINGS) && data && data->d_buf &&
           (memmem(data->d_buf, data->d_size, "GCC: (", strlen("GCC: (")) ||
            memmem(data->d_buf, data->d_size, "clang version", strlen("clang version")));
}

static void read_elf(Elf *elf, struct object *object)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header))
            continue;
        if (header.sh_type == SHT_SYMTAB)
            read_symbols(elf, elf_getdata(section, NULL), header.sh_link, object);
        object->is_compiled |= is_signature(&header, elf_getdata(section, NULL));
    }
}

static void read_archive(int fd, Elf *archive, struct object *object)
{
    Elf_Cmd next = ELF_C_READ_MMAP;

    for (Elf *member; (member = elf_begin(fd, next, archive)); elf_end(member)) {
        const Elf_Arhdr *const header = elf_getarhdr(member);
        if (header && header->ar_name[0] != '/')
            strvec_add(&object->members, header->ar_name);
        read_elf(member, object);
        next = elf_next(member);
    }
}

struct object object_read(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);

    elf_version(EV_CURRENT);
    Elf *const elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    struct object object = {.is_elf = elf_kind(elf) != ELF_K_NONE};
    if (elf_kind(elf) == ELF_K_AR)
        read_archive(fd, elf, &object);
    else
        read_elf(elf, &object);
    elf_end(elf);
    close(fd);
    return object;
}

static void add_section(Elf *elf, Elf_Scn *section, size_t names, struct buf *bytes)
{
    GElf_Shdr header;
    const char *const name =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    const Elf_Data *const data = elf_rawdata(section, NULL);

    if (!name || (!(header.sh_flags & SHF_ALLOC) && strstr(name, ".debug")))
        return;
    header.sh_offset = 0;
    buf_add(bytes, &header, sizeof header);
    if (data && data->d_buf)
        buf_add(bytes, data->d_buf, data->d_size);
}

bool object_digest(const char *path, struct digest *digest)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct buf bytes = {0};
    GElf_Ehdr header;
    size_t names;

    elf_version(EV_CURRENT);
    Elf *const elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    const bool is_object = gelf_getehdr(elf, &header) && header.e_type == ET_REL &&
                           elf_getshdrstrndx(elf, &names) == 0;
    if (is_object) {
        header.e_shoff = 0;
        buf_add(&bytes, &header, sizeof header);
        for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
            add_section(elf, section, names, &bytes);
        *digest = digest_bytes(bytes.data, bytes.length);
    }
    buf_free(&bytes);
    elf_end(elf);
    close(fd);
    return is_object;
}

void object_free(struct object *object)
{
    strvec_free(&object->sources);
    strvec_free(&object->members);
}
