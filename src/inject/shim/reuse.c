/* A question is the command's key, and then for each name that has spoilt an offer: the name, the
 * kind of lookup that it would give, and a digest. An answer is empty, or an offer: the unit's
 * clock, time and text digest, then its lookups, the length of its effects, and those and the text
 * as they are. Effects are the messages, a NUL, and the depfile. */
#include "inject/shim/reuse.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/journal/unprefix.h"
#include "lang/cc/intake.h"
#include "record/key.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_OFFERS = 16, MOST_WRAPPER_BYTES = 256 << 10 };

static bool is_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool mentions(const struct buf *text, const char *name, size_t length)
{
    const char *const end = text->data + text->length;

    for (const char *at = text->data; (at = memmem(at, (size_t)(end - at), name, length)); at++)
        if ((at == text->data || !is_in_name(at[-1])) && !is_in_name(at[length]))
            return true;
    return false;
}

void reuse_add_variables(const char *program, char *const *env, const char *names,
                         struct strvec *asked)
{
    struct strvec variables = {0};
    struct buf text = {0};
    struct stat status;

    buf_format(&text, "%s ", names);
    if (stat(program, &status) == 0 && status.st_size <= MOST_WRAPPER_BYTES)
        buf_read_file(&text, program);
    for (char *const *variable = env; *variable; variable++) {
        const size_t length = strcspn(*variable, "=");
        if (isalpha((unsigned char)**variable) && mentions(&text, *variable, length))
            strvec_add(&variables, *variable);
    }
    strvec_sort_unique(&variables);
    strvec_add_all(asked, variables.items);
    strvec_free(&variables);
    buf_free(&text);
}

struct digest reuse_key(const struct reuse *reuse, const struct strvec *depfile_options)
{
    struct unit unit = *reuse->unit;
    struct strvec asked = {0};

    if (getenv("DEPENDENCIES_OUTPUT") || getenv("SUNPRO_DEPENDENCIES"))
        return (struct digest){0};
    unprefix_text(reuse->session, unit.directory = mem_strdup(unit.directory));
    unprefix_text(reuse->session, unit.compiler = mem_strdup(unit.compiler));
    strvec_add_all(&asked, depfile_options->items);
    reuse_add_variables(reuse->unit->compiler, environ, REUSE_MESSAGE_VARIABLES, &asked);
    const struct digest key = key_of_command(&unit, &asked);
    strvec_free(&asked);
    free(unit.directory);
    free(unit.compiler);
    return key;
}

/* A socket's name has to be short, so it goes by way of the folder's descriptor. */
int reuse_socket(const char *scratch, bool listens)
{
    const int folder = open(scratch, O_PATH | O_CLOEXEC);
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *const name = (const struct sockaddr *)&address;

    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" REUSE_SOCKET, folder);
    const bool fine =
        fd >= 0 && (listens ? bind(fd, name, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0
                            : connect(fd, name, sizeof address) == 0);
    close(folder);
    if (!fine && fd >= 0)
        close(fd);
    return fine ? fd : -1;
}

static bool ask(const struct session *session, const struct entry *question, struct entry *offer)
{
    const struct buf *const bytes = &question->bytes;
    const int fd = reuse_socket(session->scratch, false);

    if (fd < 0)
        return false;
    offer->bytes.length = offer->at = 0;
    const bool fine =
        send(fd, bytes->data, bytes->length, MSG_NOSIGNAL) == (ssize_t)bytes->length &&
        shutdown(fd, SHUT_WR) == 0 && buf_read_fd(&offer->bytes, fd);
    close(fd);
    return fine && offer->bytes.length > 0;
}

/* Makes the lookups this run's own: the files have the same contents, but may be newer. */
static void renew(struct lookups *lookups)
{
    struct stat status;

    for (size_t i = 0; i < lookups->count; i++) {
        struct lookup *const lookup = &lookups->items[i];
        free(lookup->place);
        free(lookup->resolved);
        lookup->place = lookup->resolved = NULL;
        lookup->digest = (struct digest){0};
        if (lookup->kind == LOOKUP_READ && stat(lookup->name, &status) == 0)
            lookup_set_read(lookup, status.st_size, fs_nanoseconds(status.st_mtim));
    }
}

/* The digest also shows an offer that was cut short. */
static bool accept_rest(const struct reuse *reuse, const struct unit *offered, struct entry *offer,
                        struct yield *yield)
{
    const size_t length = (size_t)entry_take_number(offer);

    if (offer->at > offer->bytes.length || length > offer->bytes.length - offer->at)
        return false;
    const char *const effects = offer->bytes.data + offer->at, *const text = effects + length;
    const size_t text_length = offer->bytes.length - offer->at - length;
    const size_t said = length > 0 ? strlen(effects) + 1 : 0;
    if (!digest_same(offered->text, digest_bytes(text, text_length)) ||
        (reuse->depfile_path &&
         !fs_write_file(reuse->depfile_path, effects + said, length - said)) ||
        !fs_write_file(reuse->text_path, text, text_length))
        return false;
    buf_add_text(&yield->messages, length > 0 ? effects : "");
    reuse->unit->watched = true;
    reuse->unit->may_take_files = intake_is_likely(text, text_length);
    reuse->unit->clock = offered->clock;
    reuse->unit->time = offered->time;
    reuse->unit->text = offered->text;
    renew(&yield->lookups);
    return true;
}

static void put_fact(const struct reuse *reuse, const char *name, struct entry *question)
{
    entry_put(question, name);
    entry_put_number(question, !fs_exists(name)     ? LOOKUP_ABSENT
                               : fs_is_folder(name) ? LOOKUP_FOLDER
                                                    : LOOKUP_READ);
    entry_put_digest(question, gather_digest(reuse->session, name));
}

bool reuse_take(const struct reuse *reuse, struct yield *yield)
{
    const struct vantage vantage = gather_vantage(reuse->session);
    struct entry question = {0}, offer = {0};
    bool taken = false;

    entry_put_digest(&question, reuse->unit->command);
    for (int round = 0; round < MOST_OFFERS && ask(reuse->session, &question, &offer); round++) {
        struct unit offered = {.clock = (unsigned)entry_take_number(&offer)};
        offered.time = entry_take_number(&offer);
        offered.text = entry_take_digest(&offer);
        yield->lookups = entry_take_lookups(&offer);
        const struct lookup *const spoilt =
            fresh_first_change(&yield->lookups, reuse->unit->directory, &vantage);
        if (!spoilt) {
            taken = accept_rest(reuse, &offered, &offer, yield);
            break;
        }
        put_fact(reuse, spoilt->name, &question);
        lookup_free_all(&yield->lookups);
    }
    if (!taken)
        lookup_free_all(&yield->lookups);
    buf_free(&question.bytes);
    buf_free(&offer.bytes);
    return taken;
}

static bool read_depfile(const char *path, struct buf *text)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && buf_read_file(text, path);
}

void reuse_keep(const struct reuse *reuse, const struct buf *messages)
{
    struct unit *const unit = reuse->unit;
    struct buf depfile = {0};

    if (!unit->watched || (reuse->depfile_path && !read_depfile(reuse->depfile_path, &depfile)))
        unit->command = (struct digest){0};
    if (!gather_effects(unit, reuse->session->stage, messages->data ? messages->data : "",
                        depfile.data ? depfile.data : ""))
        diag_fatal("cannot write to the output folder:");
    buf_free(&depfile);
}
