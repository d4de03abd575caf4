#include "inject/shim/pch.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/intake.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The file in the scratch folder that holds the line for a header. */
static char *memo_path(const struct shim *shim, const char *header)
{
    return mem_format("%s/pch-%" PRIx64, shim->session->scratch, hash_text(HASH_START, header));
}

static bool is_option(const struct invocation *call, const struct argument *argument,
                      const char *name)
{
    return !argument->is_input && text_after(call->words.items[argument->at], name);
}

/* CMake precompiles a file that holds only a comment, and names the header by -include. */
static const char *true_source(const struct invocation *call, const char *input)
{
    struct buf text = {0};
    const char *const plain = buf_read_file(&text, input) ? intake_plain(text.data, false) : input;
    const char *source = input;

    for (size_t i = 0; i < call->argument_count && !plain[strspn(plain, " \n")]; i++)
        if (is_option(call, &call->arguments[i], "-include"))
            source = call->arguments[i].value;
    return path_locate(source);
}

void pch_remember(const struct shim *shim, const struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const input = &call->arguments[i];
        if (!input->language || input->language->kind != LANGUAGE_HEADER)
            continue;
        const char *const output = call->output ? call->output : mem_format("%s.gch", input->value);
        const char *const suffix = strstr(output, ".gch");
        if (!suffix)
            continue;
        const char *const header = path_locate(mem_strndup(output, (size_t)(suffix - output)));
        const char *const source = true_source(call, input->value);
        journal_note(shim->session, ENTRY_PRECOMPILED, shim->line.id, header, source, NULL);
        const char *const line =
            mem_format("#include \"%s\"\n", path_relative(path_parent(header), source));
        fs_write_file(memo_path(shim, header), line, strlen(line));
    }
}

/* Looks for a header where GCC would. Returns the first place at which it was precompiled; NULL if
 * there is none, or if the header itself is anywhere on the way. */
static const char *find_missing(const struct shim *shim, const struct invocation *call,
                                const char *name)
{
    const char *found = NULL;

    for (size_t i = 0; i <= call->argument_count; i++) {
        const struct argument *const folder = i > 0 ? &call->arguments[i - 1] : NULL;
        if (folder && !is_option(call, folder, "-I") && !is_option(call, folder, "-iquote"))
            continue;
        const char *const header = path_locate(path_join(folder ? folder->value : ".", name));
        if (fs_exists(header))
            return NULL;
        if (!found && fs_exists(memo_path(shim, header)))
            found = header;
    }
    return found;
}

void pch_supply(const struct shim *shim, const struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const option = &call->arguments[i];
        const char *const header = is_option(call, option, "-include") && !fs_exists(option->value)
                                       ? find_missing(shim, call, option->value)
                                       : NULL;
        if (!header || !shim_may_write(shim, header))
            continue;
        /* Other compiles may be doing the same, or reading it already. */
        const char *const work = mem_format("%s.%d", header, (int)getpid());
        if (fs_copy_file(memo_path(shim, header), work) && link(work, header) == 0)
            shim_note(shim, ENTRY_WROTE, header);
        unlink(work);
    }
}
