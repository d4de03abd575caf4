#include "inject/watch/watch.h"

#include "base/env.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/wire/rawfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Room for about a million notes. Only the pages that are written take memory. */
enum { NOTE_BYTES = 128 << 20 };

static uint32_t put_text(struct channel *channel, const char *text)
{
    const uint32_t at = (uint32_t)channel->first_note;

    memcpy((char *)channel + at, text, strlen(text) + 1);
    channel->first_note += strlen(text) + 1;
    return at;
}

static void put_replay(struct channel *channel, const struct replay *replay)
{
    channel->directory = put_text(channel, replay->directory);
    channel->keeps_settings = replay->keeps_settings;
    channel->scratch = put_text(channel, replay->scratch);
    for (size_t i = 0; i < replay->count; i++) {
        const struct disguise *const disguise = &replay->disguises[i];
        struct channel_slot *const slot = channel_slot(channel, disguise->name);
        if (slot->name)
            continue;
        slot->name = put_text(channel, disguise->name);
        slot->to = put_text(channel, disguise->to ? disguise->to : "");
        slot->kind = disguise->kind;
    }
}

static size_t text_bytes(const struct replay *replay)
{
    size_t bytes = strlen(replay->directory) + strlen(replay->scratch) + 2;

    for (size_t i = 0; i < replay->count; i++) {
        const struct disguise *const disguise = &replay->disguises[i];
        bytes += strlen(disguise->name) + (disguise->to ? strlen(disguise->to) : 0) + 2;
    }
    return bytes;
}

/* The descriptor is left open for the compiler. False, with errno, if there is no room. */
static bool open_channel(struct watch *watch, const struct replay *replay)
{
    uint32_t slot_count = 1;
    struct rlimit limit;

    while (replay && slot_count < 2 * replay->count + 1)
        slot_count *= 2;
    const size_t table = sizeof(struct channel) + slot_count * sizeof(struct channel_slot);
    const size_t least = table + (replay ? text_bytes(replay) : 0) + sizeof(int64_t);
    watch->size = least + NOTE_BYTES;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < watch->size)
        watch->size = limit.rlim_cur;
    errno = EFBIG;
    if (watch->size < least || (watch->fd = memfd_create("watch", 0)) < 0)
        return false;
    struct channel *const channel =
        ftruncate(watch->fd, (off_t)watch->size) == 0
            ? mmap(NULL, watch->size, PROT_READ | PROT_WRITE, MAP_SHARED, watch->fd, 0)
            : MAP_FAILED;
    if (channel == MAP_FAILED) {
        close(watch->fd);
        return false;
    }
    *channel = (struct channel){
        .magic = CHANNEL_MAGIC, .slot_count = slot_count, .first_note = table, .size = watch->size};
    if (replay)
        put_replay(channel, replay);
    channel->end = channel->first_note = (channel->first_note + 7) / 8 * 8;
    watch->channel = channel;
    return true;
}

static char *descriptor_name(int fd)
{
    return mem_format("/proc/%jd/fd/%d", (intmax_t)getpid(), fd);
}

/* The library goes last, since a sanitizer's run time insists on being first. */
static void add_settings(const struct watch *watch, const char *library, struct strvec *env)
{
    static int library_fd = -1; /* for a name that LD_PRELOAD would split */
    const char *const old = env_get(env->items, "LD_PRELOAD");

    if (library_fd < 0 && strpbrk(library, " :"))
        library_fd = open(library, O_RDONLY | O_CLOEXEC);
    char *const name = library_fd < 0 ? mem_strdup(library) : descriptor_name(library_fd);
    char *const preload = mem_format("%s%s%s", old ? old : "", old ? ":" : "", name);
    char *const channel = descriptor_name(watch->fd);
    env_set(env, "LD_PRELOAD", preload);
    env_set(env, CHANNEL_VARIABLE, channel);
    free(name);
    free(preload);
    free(channel);
}

pid_t watch_start(struct watch *watch, const char *library, const struct proc *proc,
                  const struct replay *replay)
{
    struct proc watched = *proc;
    struct strvec env = {0};

    *watch = (struct watch){0};
    if (rawfile_kind(AT_FDCWD, proc->program ? proc->program : proc->argv[0]) == FILE_FOREIGN)
        return proc_start(proc);
    if (!open_channel(watch, replay))
        return replay ? -1 : proc_start(proc);
    watch->channel->is_elsewhere = replay && !text_is(replay->directory, proc->directory);
    strvec_add_all(&env, proc->env ? proc->env : environ);
    struct buf command = {0};
    for (char *const *word = proc->argv; *word; word++)
        buf_format(&command, "%s ", *word);
    watch->command = buf_take(&command);
    add_settings(watch, library, &env);
    watched.env = env.items;
    const pid_t pid = proc_start(&watched);
    const int cause = errno;
    fcntl(watch->fd, F_SETFD, FD_CLOEXEC);
    strvec_free(&env);
    errno = cause;
    return pid;
}

/* A driver tests a hundred places for libraries and for other toolchains. Only its specs, and the
 * folders that the command names, bear on a unit. */
static bool is_noise(const struct channel_note *note, const char *command)
{
    static const char *const devices[] = {"/proc", "/sys", "/dev/fd"};
    static const char *const installed[] = {"/usr", "/lib", "/lib32", "/lib64", "/bin", "/etc"};

    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (path_below(devices[i], note->name))
            return true;
    if (note->opened || strstr(note->name, "/include") || text_ends(note->name, "/specs") ||
        strstr(command, note->name))
        return false;
    for (size_t i = 0; i < COUNT_OF(installed); i++)
        if (path_below(installed[i], note->name))
            return true;
    return false;
}

static void read_notes(const struct watch *watch, struct lookups *lookups)
{
    const struct channel *const channel = watch->channel;
    struct map places = {0}; /* a name's place in the map is its place among the lookups */

    for (uint64_t at = channel->first_note; at < channel->end;) {
        const struct channel_note *const note = (const void *)((const char *)channel + at);
        if (note->length == 0) /* its process was killed */
            break;
        at += note->length;
        if (is_noise(note, watch->command))
            continue;
        const struct map_entry *const entry = map_enter(&places, note->name);
        const size_t place = (size_t)(entry - places.entries);
        struct lookup *const lookup = place < lookups->count
                                          ? &lookups->items[place]
                                          : MEM_APPEND(lookups->items, lookups->count);
        if (!lookup->name)
            lookup->name = mem_strdup(note->name);
        if (note->kind == LOOKUP_READ && lookup->kind < LOOKUP_READ)
            lookup_set_read(lookup, note->size, note->mtime);
        else if (note->kind > lookup->kind)
            lookup->kind = note->kind;
    }
    map_free(&places);
}

static bool is_written(const struct lookup *lookup, const void *context)
{
    (void)context;
    return lookup->kind == LOOKUP_WRITTEN;
}

struct lookups watch_finish_all(struct watch *watch, struct strvec *written)
{
    struct lookups lookups = {0};

    if (!watch->channel)
        return lookups;
    if (watch->channel->end <= watch->size)
        read_notes(watch, &lookups);
    free(watch->command);
    munmap(watch->channel, watch->size);
    close(watch->fd);
    *watch = (struct watch){0};
    for (size_t i = 0; written && i < lookups.count; i++)
        if (lookups.items[i].kind == LOOKUP_WRITTEN)
            strvec_add(written, lookups.items[i].name);
    lookup_drop(&lookups, is_written, NULL);
    return lookups;
}

bool watch_saw(const struct lookups *lookups, const char *source)
{
    for (size_t i = 0; i < lookups->count; i++) {
        const struct lookup lookup = lookups->items[i];
        /* A wrapper may respell the source, and a driver that only finds it proves nothing. */
        if ((lookup.kind == LOOKUP_READ ||
             (lookup.kind == LOOKUP_ABSENT && text_is(lookup.name, source))) &&
            text_is(path_base(lookup.name), path_base(source)))
            return true;
    }
    return false;
}

struct lookups watch_finish(struct watch *watch, const char *source)
{
    struct lookups lookups = watch_finish_all(watch, NULL);

    if (!(lookups.watched = watch_saw(&lookups, source)))
        lookup_free_all(&lookups);
    return lookups;
}

int watch_run(const char *library, const struct proc *proc, const char *source,
              struct buf *messages, struct lookups *lookups)
{
    struct proc captured = *proc;
    struct buf said = {0};
    struct watch watch;

    captured.err = proc_open_sink();
    const pid_t pid = watch_start(&watch, library, &captured, NULL);
    const int cause = errno;
    int status = pid < 0 ? PROC_NOT_STARTED : proc_wait(pid);
    *lookups = watch_finish(&watch, source);
    proc_drain_sink(captured.err, &said);
    errno = cause;
    /* Behind a script there may be a program for another C library, whose loader complains. */
    if (!lookups->watched && strstr(said.data, path_base(library)) &&
        ftruncate(proc->out, 0) == 0 && lseek(proc->out, 0, SEEK_SET) == 0)
        status = proc_capture(proc, NULL, messages);
    else
        buf_add(messages, said.data, said.length);
    buf_free(&said);
    return status;
}

void watch_free_rerun(struct rerun *rerun)
{
    buf_free(&rerun->text);
    buf_free(&rerun->messages);
    lookup_free_all(&rerun->seen);
}
