/* A kept file starts with the digest of its rest. Then come the lookups, each a kind, a name, a
 * stamp and a digest, up to an empty field. Then the parts, each a mode, a length and the bytes:
 * stdout, stderr and the outputs. */
#include "inject/shim/recall.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/gather/clock.h"
#include "inject/journal/unprefix.h"
#include "inject/shim/capture.h"
#include "inject/shim/force.h"
#include "inject/shim/reuse.h"
#include "inject/wire/look.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_KEPT_BYTES = 64 << 20 };

/* What drivers, assemblers and linkers heed. A unit's key has the preprocessor's variables. */
static const char variables[] =
    "PATH COMPILER_PATH GCC_EXEC_PREFIX GCC_COMPARE_DEBUG CCC_OVERRIDE_OPTIONS LIBRARY_PATH "
    "LD_LIBRARY_PATH LD_RUN_PATH LDEMULATION GNUTARGET SOURCE_DATE_EPOCH SDCC_HOME SDCC_LIB "
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH OBJC_INCLUDE_PATH LANG LC_ALL LC_CTYPE "
    "PWD " REUSE_MESSAGE_VARIABLES;

bool recall_suits(const struct shim *shim, const char *program)
{
    const enum tool_kind kind = tool_identify(shim->session, program).kind;

    return kind == TOOL_COMPILER || kind == TOOL_LINKER;
}

/* Its name is another in each run. */
static bool is_passing(const struct session *session, const char *name)
{
    return path_below(session->scratch, name) &&
           !(*session->prefix && path_below(session->prefix, name));
}

/* Only the key can vouch for a passing file, since it has no lookup. */
static void put_word(const struct session *session, const char *directory, const char *word,
                     bool is_output, struct entry *key, struct entry *written)
{
    char *const path = path_join(directory, word);
    struct digest digest = {0};
    struct stat status;

    if (*word != '-' && !is_output && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        session_wrote(session, &status) && !rawfile_placeholder(AT_FDCWD, path, &status))
        digest_file(path, &digest);
    char *const lasting = mem_strdup(is_passing(session, word) ? path_base(word) : word);
    unprefix_text(session, lasting);
    entry_put(key, lasting);
    if (digest_is_known(digest))
        entry_put_digest(is_passing(session, path) ? key : written, digest);
    free(lasting);
    free(path);
}

void recall_name(struct recall *recall, const struct proc *proc, const int64_t *units,
                 size_t unit_count)
{
    const struct session *const session = recall->shim->session;
    struct strvec heeded = {0};
    struct entry key = {0}, written = {0};
    bool is_known = true;

    if (!*session->real || recall->shim->profile)
        return;
    entry_put(&key, session->real_seal);
    entry_put(&key, proc->directory);
    entry_put(&key, proc->program);
    reuse_add_variables(proc->program, proc->env, variables, &heeded);
    entry_put_list(&key, &heeded);
    key.bytes.length = unprefix_bytes(session, key.bytes.data, key.bytes.length);
    for (size_t i = 0; i < unit_count && is_known; i++)
        is_known = capture_identify(session, units[i], &key, &written, &recall->sources);
    for (char *const *word = proc->argv; *word; word++)
        put_word(session, proc->directory, *word, word > proc->argv && text_is(word[-1], "-o"),
                 &key, &written);
    if (is_known) {
        recall->bare_key = digest_bytes(key.bytes.data, key.bytes.length);
        buf_add(&key.bytes, written.bytes.data, written.bytes.length);
        recall->key = digest_bytes(key.bytes.data, key.bytes.length);
    }
    buf_free(&written.bytes);
    strvec_free(&heeded);
    buf_free(&key.bytes);
}

static char *kept_path(const struct recall *recall, struct digest key)
{
    return path_join(recall->shim->session->real, digest_name(key).text);
}

static bool take_bytes(struct entry *kept, size_t length, const char **bytes)
{
    if (kept->at > kept->bytes.length || length > kept->bytes.length - kept->at)
        return false;
    *bytes = kept->bytes.data + kept->at;
    kept->at += length;
    return true;
}

/* All before this lookup was the same, so the tool would make it too: it would force what it finds
 * to be a placeholder, and the hook might note it. */
static bool finds_same(const struct recall *recall, const struct lookup *lookup, const char *path)
{
    const struct shim *const shim = recall->shim;
    struct stat status;
    const bool exists = stat(path, &status) == 0;

    if (recall->is_noted &&
        (lookup->kind == LOOKUP_ABSENT ||
         (lookup->kind == LOOKUP_READ && exists && !session_wrote(shim->session, &status))))
        journal_note(shim->session, ENTRY_LOOKED, shim->line.id, (const char[]){LOOK_OPENED, '\0'},
                     path, NULL);
    if (!exists || lookup->kind < LOOKUP_READ)
        return lookup->kind == (!exists                   ? LOOKUP_ABSENT
                                : S_ISDIR(status.st_mode) ? LOOKUP_FOLDER
                                                          : LOOKUP_PRESENT);
    if (stamp_holds(&lookup->stamp, &status))
        return true;
    if (rawfile_placeholder(AT_FDCWD, path, &status)) {
        struct shim inner = *shim;
        inner.line.flags |= LINE_PASSIVE;
        force_paths(&inner, (char *const[]){(char *)path, NULL}, shim->need);
    }
    return stamp_same_file(path, &lookup->stamp, lookup->digest);
}

static bool take_lookups(const struct recall *recall, const char *directory, struct entry *kept)
{
    bool is_same = true;

    for (const char *name, *stamp; is_same && *(name = entry_take(kept));) {
        struct lookup lookup = {.kind = (enum lookup_kind)entry_take_number(kept)};
        char *const path = path_join(directory, name);
        lookup.digest = entry_take_digest(kept);
        if ((is_same = take_bytes(kept, sizeof lookup.stamp, &stamp))) {
            memcpy(&lookup.stamp, stamp, sizeof lookup.stamp);
            is_same = finds_same(recall, &lookup, path);
        }
        free(path);
    }
    return is_same;
}

static bool take_parts(struct recall *recall, struct entry *kept)
{
    struct buf *const streams[] = {&recall->out, &recall->err};

    for (size_t i = 0; i < COUNT_OF(streams) + recall->outputs.count; i++) {
        const mode_t mode = (mode_t)entry_take_number(kept);
        const size_t length = (size_t)entry_take_number(kept);
        const char *bytes;
        if (!take_bytes(kept, length, &bytes))
            return false;
        if (i < COUNT_OF(streams)) {
            buf_add(streams[i], bytes, length);
            continue;
        }
        const char *const path = recall->outputs.items[i - COUNT_OF(streams)];
        unlink(path);
        const int fd =
            open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0777 : 0666);
        const bool is_written = fd >= 0 && fs_write_all(fd, bytes, length);
        if (close(fd) != 0 || !is_written)
            return false;
    }
    return true;
}

static bool take(struct recall *recall, struct digest key, const char *directory)
{
    char *const path = kept_path(recall, key);
    struct entry kept = {0};
    struct digest digest = {0};
    const char *head;

    if (buf_read_file(&kept.bytes, path) && take_bytes(&kept, sizeof digest, &head))
        memcpy(&digest, head, sizeof digest);
    const bool is_taken =
        digest_is_known(digest) &&
        digest_same(digest, digest_bytes(kept.bytes.data + kept.at, kept.bytes.length - kept.at)) &&
        take_lookups(recall, directory, &kept) && take_parts(recall, &kept);
    if (is_taken) /* the oldest are dropped first */
        utimensat(AT_FDCWD, path, NULL, 0);
    else
        recall->out.length = recall->err.length = 0;
    buf_free(&kept.bytes);
    free(path);
    return is_taken;
}

static bool is_word(const struct proc *proc, const char *name)
{
    for (char *const *word = proc->argv; *word; word++)
        if (text_is(*word + (**word == '@'), name))
            return true;
    return false;
}

/* False if the lookup shows that the key and the lookups do not tell all. */
static bool put_lookup(struct session *session, const struct proc *proc,
                       const struct lookup *lookup, const char *path, struct entry *kept)
{
    struct digest digest = {0};
    struct stamp stamp = {0};
    struct stat status;

    if (is_passing(session, path))
        return lookup->kind != LOOKUP_READ || !fs_exists(path) || is_word(proc, lookup->name);
    if (lookup->kind >= LOOKUP_READ) {
        if (stat(path, &status) != 0 || (((status.st_mode & S_IXUSR) || text_ends(path, "specs")) &&
                                         capture_takes_variables(session, lookup, path, proc)))
            return false;
        stamp = stamp_of(&status);
        const bool is_read = lookup->kind == LOOKUP_READ;
        if (is_read &&
            (stamp.size != lookup->version->size || stamp.mtime != lookup->version->mtime))
            return false;
        if (stamp.ctime == 0 || session_wrote(session, &status) ||
            (is_read && !text_after(path, "/usr/")))
            digest_file(path, &digest);
    }
    entry_put(kept, lookup->name);
    entry_put_number(kept, lookup->kind);
    entry_put_digest(kept, digest);
    buf_add(&kept->bytes, &stamp, sizeof stamp);
    return true;
}

/* A part of the tool that cannot be watched, such as a static assembler, shows in that nobody was
 * seen to write the output. */
static bool wrote_outputs(const struct recall *recall, const char *directory,
                          const struct strvec *written)
{
    size_t seen = 0;

    for (size_t i = 0; i < written->count; i++) {
        char *const path = path_join(directory, written->items[i]);
        struct stat status, output;
        bool is_known = stat(path, &status) != 0 || !S_ISREG(status.st_mode);
        free(path);
        for (size_t o = 0; o < recall->outputs.count && !is_known; o++) {
            is_known =
                stat(recall->outputs.items[o], &output) == 0 && output.st_ino == status.st_ino;
            seen += is_known && o == 0;
        }
        if (!is_known)
            return false;
    }
    return seen > 0 || recall->outputs.count == 0;
}

static bool put_part(const struct recall *recall, mode_t mode, const struct buf *bytes,
                     struct entry *kept)
{
    entry_put_number(kept, mode);
    entry_put_number(kept, (int64_t)bytes->length);
    buf_add(&kept->bytes, bytes->data, bytes->length);
    return kept->bytes.length <= MOST_KEPT_BYTES && !(recall->is_text && clock_may_show(bytes));
}

static bool put_parts(const struct recall *recall, struct entry *kept)
{
    bool is_whole =
        put_part(recall, 0, &recall->out, kept) && put_part(recall, 0, &recall->err, kept);

    for (size_t i = 0; i < recall->outputs.count && is_whole; i++) {
        struct buf bytes = {0};
        struct stat status;
        is_whole = lstat(recall->outputs.items[i], &status) == 0 && S_ISREG(status.st_mode) &&
                   status.st_size <= MOST_KEPT_BYTES &&
                   buf_read_file(&bytes, recall->outputs.items[i]) &&
                   put_part(recall, status.st_mode, &bytes, kept);
        buf_free(&bytes);
    }
    return is_whole;
}

/* A build may put a key from the environment into an object, though no unit shows it. */
static bool holds_key(const struct buf *bytes, char *const *env)
{
    size_t length;

    for (char *const *setting = env ? env : environ; *setting; setting++)
        for (const char *key = strstr(*setting, "=/") ? "" : *setting;
             (key = text_find_key(key, &length)); key += length)
            if (key > *setting && key[-1] != '/' && memmem(bytes->data, bytes->length, key, length))
                return true;
    return false;
}

/* What holds the path of a private copy is of no use in the next one. */
static void keep(const struct recall *recall, const struct proc *proc, const struct lookups *seen)
{
    struct session *const session = recall->shim->session;
    struct entry kept = {0};
    struct digest digest = {0};
    bool is_whole = true, saw_input = false;

    buf_add(&kept.bytes, &digest, sizeof digest);
    for (size_t i = 0; i < seen->count && is_whole; i++) {
        char *const path = path_join(proc->directory, seen->items[i].name);
        is_whole = put_lookup(session, proc, &seen->items[i], path, &kept);
        saw_input |= seen->items[i].kind == LOOKUP_READ && is_word(proc, seen->items[i].name);
        free(path);
    }
    entry_put(&kept, "");
    if (is_whole && saw_input && put_parts(recall, &kept) && !holds_key(&kept.bytes, proc->env) &&
        !(*session->prefix &&
          memmem(kept.bytes.data, kept.bytes.length, session->prefix, strlen(session->prefix)))) {
        char *const path = kept_path(recall, recall->key);
        char *const work = mem_format("%s.%d", path, (int)getpid());
        digest = digest_bytes(kept.bytes.data + sizeof digest, kept.bytes.length - sizeof digest);
        memcpy(kept.bytes.data, &digest, sizeof digest);
        if (!fs_write_file(work, kept.bytes.data, kept.bytes.length) || rename(work, path) != 0)
            unlink(work);
        free(work);
        free(path);
    }
    buf_free(&kept.bytes);
}

int recall_run(struct recall *recall, const struct proc *proc)
{
    struct proc captured = *proc;
    struct strvec written = {0};
    struct watch watch;

    if (!digest_is_known(recall->key))
        return proc_capture(proc, proc->out ? NULL : &recall->out, &recall->err);
    if (take(recall, recall->key, proc->directory) ||
        (!digest_same(recall->key, recall->bare_key) &&
         take(recall, recall->bare_key, proc->directory))) {
        for (size_t i = 0; i < recall->sources.count; i++)
            shim_note(recall->shim, ENTRY_RECALLED, recall->sources.items[i]);
        return STATUS_FINE;
    }
    captured.out = proc_open_sink();
    captured.err = proc_open_sink();
    const pid_t pid = watch_start(&watch, recall->shim->session->watch, &captured, NULL);
    const int cause = errno, status = pid < 0 ? PROC_NOT_STARTED : proc_wait(pid);
    struct lookups seen = watch_finish_all(&watch, &written);
    proc_drain_sink(captured.out, &recall->out);
    proc_drain_sink(captured.err, &recall->err);
    if (status == STATUS_FINE && wrote_outputs(recall, proc->directory, &written))
        keep(recall, proc, &seen);
    if (recall->seen)
        *recall->seen = seen;
    else
        lookup_free_all(&seen);
    strvec_free(&written);
    errno = cause;
    return status;
}

void recall_free(struct recall *recall)
{
    strvec_free(&recall->outputs);
    strvec_free(&recall->sources);
    buf_free(&recall->out);
    buf_free(&recall->err);
}

int recall_run_now(struct recall *recall, const int64_t *units, size_t unit_count)
{
    const struct shim *const shim = recall->shim;
    struct strvec env = {0};
    int status = PROC_NOT_STARTED;

    strvec_add_all(&env, environ);
    shim_hook(shim, shim->program, LINE_PASSIVE, &env);
    const struct proc proc = {.argv = shim->argv,
                              .program = shim->program,
                              .directory = path_resolve("."),
                              .env = env.items};
    bool is_plain = !(shim->line.flags & (LINE_SHELL | LINE_NOTED)) && !is_word(&proc, "-");
    for (size_t i = 0; i < recall->outputs.count; i++)
        is_plain &= shim_may_write(shim, recall->outputs.items[i]);
    if (is_plain)
        recall_name(recall, &proc, units, unit_count);
    if (digest_is_known(recall->key))
        status = recall_run(recall, &proc);
    /* A reader that has had enough ends this process, which must not then count as lost. */
    shim->session->busy--;
    fs_write_all(STDERR_FILENO, recall->err.data, recall->err.length);
    fs_write_all(STDOUT_FILENO, recall->out.data, recall->out.length);
    shim->session->busy++;
    strvec_free(&env);
    recall_free(recall);
    return status == PROC_NOT_STARTED ? shim_run(shim, shim->argv) : status;
}
