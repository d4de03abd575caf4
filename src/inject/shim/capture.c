#include "inject/shim/capture.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/gather/review.h"
#include "inject/probe/probe.h"
#include "inject/shim/reuse.h"
#include "inject/shim/shim.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/mimic.h"
#include "lang/cc/words.h"
#include "lang/syntax/output.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_environment(const struct capture *capture, bool writes_depfile, struct strvec *env)
{
    strvec_add_all(env, environ);
    if (capture->compiler->profile)
        compiler_shield(capture->compiler->program, env);
    if (!writes_depfile) {
        env_set(env, "DEPENDENCIES_OUTPUT", NULL);
        env_set(env, "SUNPRO_DEPENDENCIES", NULL);
    }
}

/* One source on its way through. */
struct job {
    const struct capture *capture;
    const struct argument *source;
    int64_t id;
    char *text_path;
    char *marked_path; /* another text, if that one lacks the line markers; or NULL */
    struct unit unit;
    struct strvec depfile_options;
    struct yield yield;
};

/* Returns the status of a command whose output goes to text_path. */
static int run_compiler(const struct job *job, struct strvec *argv, const char *text_path,
                        struct buf *messages, struct lookups *seen)
{
    const struct capture *const capture = job->capture;
    struct strvec env = {0};

    add_environment(capture, text_path == job->text_path && capture->writes_depfile, &env);
    words_fit(argv, mem_format("%s/%s.args", capture->session->scratch, path_base(text_path)));
    const struct proc proc = {
        .argv = argv->items,
        .program = capture->compiler->program,
        .env = env.items,
        .out = open(text_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
    };
    if (proc.out < 0)
        diag_fatal("cannot write to the output folder:");
    const int status =
        watch_run(capture->session->watch, &proc, job->source->value, messages, seen);
    if (status == PROC_NOT_STARTED)
        buf_format(messages, "cannot run %s: %s; give it a profile with --compiler %s=PROFILE\n",
                   proc.program, strerror(errno), text_quoted(path_base(proc.program)));
    else if (status != 0 && messages->length == 0)
        buf_format(messages, "%s ended with status %d\n", proc.program, status);
    if (close(proc.out) != 0)
        diag_fatal("cannot write to the output folder:");
    strvec_free(&env);
    return status;
}

/* Under -P and the like the text names no header, so the compiler runs again without. Returns the
 * path of that text, to free. */
static char *write_marked(const struct job *job)
{
    struct session *const session = job->capture->session;
    char *const path = captured_text_path(session, session_new_id(session));
    struct lookups ignored;
    struct strvec argv = {0};
    struct buf messages = {0};

    compiler_add_plain(&job->unit.preprocess, &argv);
    run_compiler(job, &argv, path, &messages, &ignored);
    lookup_free_all(&ignored);
    buf_free(&messages);
    strvec_free(&argv);
    return path;
}

/* The scratch folder holds nothing of the user's: only response files, whose words we know. */
static bool is_own_file(const struct lookup *lookup, const void *context)
{
    const struct session *const session = context;
    return path_below(session->scratch, lookup->name) && !session_holds(session, lookup->name);
}

/* Puts a script's own text in place of the call's. False if they hold different code. */
static bool adopt_printed(struct job *job)
{
    const struct buf *const printed = job->capture->printed;
    struct buf text = {0};

    if (!buf_read_file(&text, job->text_path))
        diag_fatal("cannot read %s:", job->text_path);
    char *const ours = output_code(&text), *const theirs = output_code(printed);
    const bool is_same = text_is(ours, theirs);
    free(ours);
    free(theirs);
    buf_free(&text);
    if (is_same && !(job->capture->call->classes & CLASSES_SHAPE)) {
        job->marked_path =
            captured_text_path(job->capture->session, session_new_id(job->capture->session));
        rename(job->text_path, job->marked_path);
    }
    return is_same && fs_write_file(job->text_path, printed->data, printed->length);
}

/* A part of the compiler may take words from a variable: GCC's specs, in a file or in the driver,
 * as %:getenv(NAME /include), and a script as $NAME. That is known only now, too late for the key
 * by which a later run would ask for the unit. */
static bool heed_variables(struct session *session, const struct lookup *lookup, const char *path,
                           const struct proc *proc, struct strvec *heeded)
{
    enum { MOST_DRIVER_BYTES = 4 << 20 };
    struct buf text = {0};
    struct stat status;
    bool heeds = false, names = false;

    if ((lookup->kind != LOOKUP_READ &&
         (lookup->kind != LOOKUP_PROGRAM || !strstr(path_base(path), "gcc"))) ||
        stat(path, &status) != 0 || status.st_size > MOST_DRIVER_BYTES)
        return false;
    const int64_t identity[] = {(int64_t)status.st_ino, status.st_size,
                                fs_nanoseconds(status.st_ctim)};
    const uint64_t hash = digest_bytes(identity, sizeof identity).low;
    atomic_ullong *const plain = &session->plain_parts[hash % COUNT_OF(session->plain_parts)];
    if (*plain == hash || !buf_read_file(&text, path))
        return false;
    const bool is_script = text_after(text.data, "#!") && !text_is(path, proc->program);
    const char *const mark = is_script ? "$" : "%:getenv(";
    for (const char *at = text.data;
         (at = memmem(at, text.length - (size_t)(at - text.data), mark, strlen(mark)));) {
        at += strlen(mark);
        at += *at == '{';
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        char *const name = mem_strndup(at, length);
        const char *const value = env_get(proc->env, name);
        if (value && !is_script && heeded)
            env_set(heeded, name, value);
        heeds |= value != NULL;
        names = true;
        free(name);
    }
    if (!names && !text_after(text.data, "#!") && !session_wrote(session, &status))
        *plain = hash;
    buf_free(&text);
    return heeds;
}

bool capture_takes_variables(struct session *session, const struct lookup *lookup, const char *path,
                             const struct proc *proc)
{
    return heed_variables(session, lookup, path, proc, NULL);
}

static void find_variables(struct session *session, struct unit *unit,
                           const struct lookups *lookups)
{
    bool *const is_entered = mem_alloc(lookups->count, sizeof *is_entered);

    for (size_t i = 0; i < lookups->read_count; i++)
        is_entered[lookups->reads[i]] = true;
    for (size_t i = 0; i < lookups->count; i++) {
        const struct lookup *const lookup = &lookups->items[i];
        if (!is_entered[i] &&
            heed_variables(session, lookup, lookup->name,
                           &(struct proc){.program = unit->compiler, .env = environ},
                           &unit->environment))
            unit->command = (struct digest){0};
    }
    free(is_entered);
}

static void note_lookups(struct job *job, struct lookups *seen, time_t start)
{
    const struct session *const session = job->capture->session;

    if (job->capture->call->classes & CLASSES_SHAPE)
        job->marked_path = write_marked(job);
    lookup_drop(seen, is_own_file, session);
    if (!gather_text(&job->unit, &(struct new_text){job->text_path, job->marked_path, seen, start},
                     session, &job->yield.lookups))
        diag_fatal("cannot write to the output folder:");
    find_variables(job->capture->session, &job->unit, &job->yield.lookups);
    free(job->marked_path);
}

/* Runs the compiler with -E. On failure, the messages say why. */
static bool preprocess(struct job *job)
{
    const struct capture *const capture = job->capture;
    const struct profile *const profile = capture->compiler->profile;
    struct buf *const messages = &job->yield.messages;
    const time_t start = time(NULL);
    struct lookups seen;
    struct strvec argv = {0};

    compiler_add_preprocess(capture->compiler, capture->call, job->source, &job->depfile_options,
                            &argv);
    const bool passed = run_compiler(job, &argv, job->text_path, messages, &seen) == 0 &&
                        (!capture->printed || adopt_printed(job));
    const bool fine = profile ? review_stand_in(profile, job->source->language->name, passed,
                                                job->text_path, messages)
                              : passed;
    note_lookups(job, &seen, start);
    if (!fine)
        unlink(job->text_path);
    lookup_free_all(&seen);
    strvec_free(&argv);
    return fine;
}

static void note_overlooked(const struct capture *capture, const struct argument *source)
{
    const struct strvec *const words = &capture->call->words;

    for (size_t i = 0; i < words->count; i++) {
        const char *const word = i > 0 ? words->items[i] : source->language->name;
        if (mimic_overlooks(capture->compiler->profile, word))
            journal_note(capture->session, ENTRY_OVERLOOKED, capture->line, word, NULL, NULL);
    }
}

/* Fills in all that is known before the compiler runs. Returns a profile's objection, or NULL. */
static const char *plan(struct job *job)
{
    const struct capture *const capture = job->capture;
    const struct compiler *const compiler = capture->compiler;
    const char *const output = invocation_output(capture->call, job->source);
    struct unit *const unit = &job->unit;

    job->text_path = captured_text_path(capture->session, job->id);
    unit->kind = capture->kind;
    unit->source = path_locate(job->source->value);
    unit->object = text_is(output, "-") ? mem_strdup(output) : path_locate(output);
    unit->directory = path_resolve(".");
    unit->compiler = compiler->program;
    unit->profile = compiler->profile ? mem_strdup(compiler->profile->name) : NULL;
    invocation_for_source(capture->call, job->source, &unit->arguments);
    config_heeded_environment(&unit->environment);
    if (compiler->profile)
        compiler_shield(compiler->program, &unit->environment);
    if (capture->writes_depfile)
        invocation_add_depfile(capture->call, job->source, &job->depfile_options);
    return compiler_add_preprocess(compiler, capture->call, job->source, NULL, &unit->preprocess);
}

/* Gets the text, depfile and messages: from an earlier run if one had the same inputs. */
static bool obtain(struct job *job)
{
    const struct capture *const capture = job->capture;
    const struct reuse reuse = {
        .session = capture->session,
        .unit = &job->unit,
        .text_path = job->text_path,
        .depfile_path =
            job->depfile_options.count > 0 ? invocation_depfile(capture->call, job->source) : NULL,
    };

    job->unit.command = reuse_key(&reuse, &job->depfile_options);
    if (capture->seen &&
        fs_write_file(job->text_path, capture->printed->data, capture->printed->length))
        note_lookups(job, capture->seen, capture->start);
    else if (!reuse_take(&reuse, &job->yield) && !preprocess(job))
        return false;
    reuse_keep(&reuse, &job->yield.messages);
    return true;
}

/* Returns the entry's place in the journal. */
static int64_t send_unit(struct job *job)
{
    struct session *const session = job->capture->session;
    const struct captured captured = {job->id, session->pass, job->capture->evidence, job->unit};
    struct entry entry = {.kind = ENTRY_UNIT, .line = job->capture->line};

    gather_locate(&job->yield.lookups, job->unit.directory, session);
    captured_put(&captured, &entry);
    entry_put_lookups(&entry, &job->yield.lookups);
    return entry_send(&entry, session);
}

static bool load_unit(const struct session *session, int64_t place, struct unit *unit,
                      struct lookups *lookups)
{
    FILE *const journal = fopen(session->journal, "re");
    struct entry entry = {0};
    const bool is_there = journal && place > 0 && fseeko(journal, place, SEEK_SET) == 0 &&
                          entry_read(&entry, journal);

    *unit = is_there ? captured_take(&entry).unit : (struct unit){0};
    *lookups = is_there ? entry_take_lookups(&entry) : (struct lookups){0};
    if (journal)
        fclose(journal);
    buf_free(&entry.bytes);
    return is_there;
}

bool capture_is_current(const struct session *session, int64_t place)
{
    const struct vantage vantage = gather_vantage(session);
    struct lookups lookups;
    struct unit unit;
    const bool is_current = load_unit(session, place, &unit, &lookups) && unit.watched &&
                            !fresh_first_change(&lookups, unit.directory, &vantage);

    lookup_free_all(&lookups);
    return is_current;
}

bool capture_identify(const struct session *session, int64_t place, struct entry *key,
                      struct entry *written, struct strvec *sources)
{
    struct lookups lookups;
    struct unit unit;

    if (!load_unit(session, place, &unit, &lookups))
        return false;
    entry_put_digest(key, unit.command);
    entry_put_digest(key, unit.text);
    for (size_t i = 0; i < lookups.count; i++)
        if (lookups.items[i].version && lookups.items[i].version->kept)
            entry_put_digest(written, lookups.items[i].version->digest);
    strvec_adopt(sources, unit.source);
    lookup_free_all(&lookups);
    return digest_is_known(unit.command) && digest_is_known(unit.text);
}

static bool conclude(struct job *job, bool fine, int64_t *place)
{
    const struct capture *const capture = job->capture;
    const struct buf *const messages = &job->yield.messages;

    if (capture->writes_depfile)
        fs_write_all(STDERR_FILENO, messages->data, messages->length);
    if (fine) {
        *place = send_unit(job);
        capture->session->units++;
        if (capture->compiler->profile)
            note_overlooked(capture, job->source);
    } else if (messages->data && strstr(messages->data, PLACEHOLDER_MARK)) {
        journal_note(capture->session, ENTRY_STUCK, capture->line,
                     mem_format("%s includes a compiler's output", job->source->value), NULL, NULL);
    } else if (capture->evidence & SIGN_CERTAIN) {
        journal_note(capture->session, ENTRY_FAILED, capture->line, job->unit.source,
                     job->unit.object, messages->data);
        job->unit.failure = messages->data;
        send_unit(job);
    } else { /* a probe that failed may pass once any of these has changed */
        for (size_t i = 0; i < job->yield.lookups.count; i++)
            if (job->yield.lookups.items[i].kind != LOOKUP_PROGRAM)
                shim_note_input(capture->session, capture->line, job->yield.lookups.items[i].name);
    }
    return fine;
}

struct batch {
    const struct capture *capture;
    size_t *sources; /* indices into the call's arguments */
};

static bool capture_one(size_t piece, void *context)
{
    const struct batch *const batch = context;
    const struct capture *const capture = batch->capture;
    const size_t index = batch->sources[piece];
    struct job job = {.capture = capture,
                      .source = &capture->call->arguments[index],
                      .id = capture->first_id + (int64_t)index};

    const char *const objection = plan(&job);
    if (objection)
        buf_format(&job.yield.messages, "%s\n", objection);
    const bool fine = conclude(&job, !objection && obtain(&job), &capture->places[index]);
    lookup_free_all(&job.yield.lookups);
    buf_free(&job.yield.messages);
    strvec_free(&job.unit.arguments);
    strvec_free(&job.unit.preprocess);
    strvec_free(&job.unit.environment);
    strvec_free(&job.depfile_options);
    return fine;
}

bool capture_all(struct capture *capture, const struct jobs *jobs)
{
    const struct invocation *const call = capture->call;
    const struct profile *const profile = capture->compiler->profile;
    struct batch batch = {.capture = capture};
    size_t count = 0;

    for (size_t i = 0; i < call->response_files.count; i++)
        shim_note_input(capture->session, capture->line, call->response_files.items[i]);
    for (size_t i = 0; profile && i < profile->files.count; i++)
        shim_note_input(capture->session, capture->line, profile->files.items[i]);
    capture->first_id =
        atomic_fetch_add(&capture->session->next_id, (long long)call->argument_count) + 1;
    capture->places = mem_share((call->argument_count + 1) * sizeof *capture->places);
    for (size_t i = 0; i < call->argument_count; i++)
        if (invocation_is_unit(&call->arguments[i]))
            *MEM_APPEND(batch.sources, count) = i;
    const bool fine = jobs_each(jobs, count, capture_one, &batch);
    free(batch.sources);
    return fine;
}
