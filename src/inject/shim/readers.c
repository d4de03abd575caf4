/* Where an answer is made up, the journal gets a guess. If judge/dataflow.c finds that one reached
 * a unit or make, the whole run is done again with real compiles. */
#include "inject/shim/readers.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/probe/listener.h"
#include "inject/shim/defer.h"
#include "inject/shim/force.h"
#include "inject/wire/rawfile.h"

#include <fcntl.h>
#include <unistd.h>

static bool output_is_unread(const struct shim *shim)
{
    return (line_inode(STDOUT_FILENO) == shim->line.output && !(shim->line.flags & LINE_HEARD)) ||
           text_is(path_resolve("/proc/self/fd/1"), "/dev/null");
}

static _Noreturn void run_on_real_files(const struct shim *shim, const struct strvec *words)
{
    force_paths(shim, words->items + 1, NULL);
    shim_become(shim, shim->program, shim->argv, 0);
}

bool readers_has_own_file(const struct shim *shim)
{
    return listener_find(shim->session, &shim->line, NULL).output == SHELL_TO_OWN_FILE &&
           lseek(STDOUT_FILENO, 0, SEEK_END) == 0 &&
           shim_may_write(shim, path_resolve("/proc/self/fd/1"));
}

/* For `objdump -d prog >prog.lst`, the listing becomes a placeholder. */
static int put_off_listing(const struct shim *shim, const struct strvec *words, const char *listing)
{
    struct step step = {.kind = STEP_TOOL, .output = listing};

    strvec_add_all(&step.argv, words->items);
    for (size_t i = 1; i < words->count; i++)
        step_add_input(&step, i, words->items[i]);
    return defer_step(shim, &step);
}

int readers_inspect(const struct shim *shim, const struct strvec *words)
{
    size_t at = 0;

    for (size_t i = 1; i < words->count; i++)
        if (rawfile_placeholder(AT_FDCWD, words->items[i], NULL))
            at = i;
    if (shim->profile) {
        shim_note(shim, ENTRY_UNREAL, path_locate(words->items[at ? at : words->count - 1]));
        return STATUS_FINE;
    }
    if (at == 0)
        run_on_real_files(shim, words);
    if (output_is_unread(shim))
        return STATUS_FINE;
    if (readers_has_own_file(shim))
        return put_off_listing(shim, words, path_resolve("/proc/self/fd/1"));
    /* Meson lists a library's symbols only to know when to link its users again. */
    if (!text_ends(shim->line.target, ".symbols") ||
        !listener_find(shim->session, &shim->line, NULL).unknown)
        run_on_real_files(shim, words);
    shim_note(shim, ENTRY_GUESS,
              mem_format("%s on %s", path_base(shim->program), words->items[at]));
    return STATUS_FINE;
}
