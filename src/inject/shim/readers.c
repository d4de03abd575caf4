/* Where an answer is made up, the journal gets a guess. If judge/dataflow.c finds that one reached
 * a unit or make, the whole run is done again with real compiles. */
#include "inject/shim/readers.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/probe/listener.h"
#include "inject/shim/defer.h"
#include "inject/shim/force.h"
#include "inject/wire/sniff.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static bool is_placeholder(const char *path)
{
    return sniff_placeholder(AT_FDCWD, path, NULL) != 0;
}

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

/* Returns a valid object with nothing in it, from the step's compiler; NULL if that fails. */
static char *empty_object(const struct shim *shim, const struct step *step)
{
    struct strvec argv = {0};
    struct buf ignored = {0};
    uint64_t hash = hash_text(HASH_START, step->program);

    for (size_t i = 0; i < step->argv.count; i++) {
        const char *const word = step->argv.items[i];
        if (i == 0 || text_after(word, "--target=") || text_among(word, "-m16 -m32 -m64 -mx32")) {
            strvec_add(&argv, word);
            hash = hash_text(hash, word);
        }
    }
    char *const path = mem_format("%s/empty-%" PRIx64 ".o", shim->session->scratch, hash);
    char *const work = mem_format("%s.%d", path, (int)getpid());
    strvec_split(&argv, "-c -x assembler /dev/null -o", " ");
    strvec_add(&argv, work);
    const struct proc proc = {.argv = argv.items, .program = step->program};
    return fs_exists(path) || (proc_capture(&proc, NULL, &ignored) == 0 && rename(work, path) == 0)
               ? path
               : NULL;
}

/* Returns an empty object to check in place of one that this very rule has compiled, or NULL. */
static char *stand_in_for_own(const struct shim *shim, const char *path)
{
    const int64_t id = sniff_placeholder(AT_FDCWD, path, NULL);

    if (id < STEP_FIRST || (shim->line.flags & LINE_SHELL))
        return NULL;
    const struct step step = step_load(shim, id);
    const bool is_own = step.kind == STEP_COMPILE && text_is(path_locate(path), shim->line.target);
    return is_own ? empty_object(shim, &step) : NULL;
}

/* Every rule asks the same of the same empty object, so the first answer serves them all. */
static int inspect_empty(const struct shim *shim, const struct strvec *words)
{
    const uint64_t hash = hash_text(hash_text(HASH_START, shim->program), strvec_join(words, "\n"));
    const char *const saved = mem_format("%s/answer-%" PRIx64, shim->session->scratch, hash);
    const char *const work = mem_format("%s.%d", saved, (int)getpid());
    struct buf answer = {0}, ignored = {0};

    if (!buf_read_file(&answer, saved)) {
        const struct proc proc = {.argv = words->items, .program = shim->program};
        if (proc_capture(&proc, &answer, &ignored) != 0)
            shim_become(shim, shim->program, words->items, 0);
        if (fs_write_file(work, answer.data, answer.length))
            rename(work, saved);
    }
    fwrite(answer.data, 1, answer.length, stdout);
    return STATUS_FINE;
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
    const char *const name = path_base(shim->program);
    size_t at = 0, count = 0;

    for (size_t i = 1; i < words->count; i++) {
        if (is_placeholder(words->items[i])) {
            at = i;
            count++;
        }
    }
    if (shim->profile) {
        shim_note(shim, ENTRY_UNREAL, path_locate(words->items[at ? at : words->count - 1]));
        return STATUS_FINE;
    }
    if (count == 0)
        run_on_real_files(shim, words);
    if (output_is_unread(shim))
        return STATUS_FINE;
    const struct listeners listeners = listener_find(shim->session, &shim->line, NULL);
    const char *const listing = path_resolve("/proc/self/fd/1");
    if (listeners.output == SHELL_TO_OWN_FILE && lseek(STDOUT_FILENO, 0, SEEK_END) == 0 &&
        shim_may_write(shim, listing))
        return put_off_listing(shim, words, listing);
    /* Meson lists a library's symbols only to know when to link its users again. */
    const bool is_for_meson = listeners.unknown && text_ends(shim->line.target, ".symbols");
    char *const empty = count == 1 && listeners.output == SHELL_TO_CALLER
                            ? stand_in_for_own(shim, words->items[at])
                            : NULL;
    if (!empty && !is_for_meson)
        run_on_real_files(shim, words);
    shim_note(shim, ENTRY_GUESS, mem_format("%s on %s", name, words->items[at]));
    words->items[at] = empty;
    return empty ? inspect_empty(shim, words) : STATUS_FINE;
}

int readers_measure(const struct shim *shim, const struct strvec *words)
{
    bool shows_size = !text_is(path_base(shim->program), "ls");

    for (size_t i = 1; i < words->count; i++)
        shows_size |= words->items[i][0] == '-' && strpbrk(words->items[i], "lnsog");
    if (shows_size && !output_is_unread(shim))
        run_on_real_files(shim, words);
    shim_become(shim, shim->program, shim->argv, 0);
}
