#include "shim/capture.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "cc/mimic.h"
#include "cc/words.h"
#include "journal/unprefix.h"
#include "shim/reads.h"
#include "shim/stand_in.h"
#include "wire/sniff.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *capture_text_path(const struct session *session, int64_t id)
{
    return mem_format("%s/raw/%" PRId64, session->stage, id);
}

static void add_environment(bool writes_depfile, struct strvec *env)
{
    strvec_add_all(env, environ);
    if (!writes_depfile) {
        env_set(env, "DEPENDENCIES_OUTPUT", NULL);
        env_set(env, "SUNPRO_DEPENDENCIES", NULL);
    }
}

/* Returns the status of a command whose output goes to text_path. */
static int run_compiler(const struct capture *capture, struct strvec *argv,
                        const struct strvec *env, const char *text_path, struct buf *messages)
{
    words_fit(argv, mem_format("%s/%s.args", capture->session->scratch, path_base(text_path)));
    const struct proc proc = {
        .argv = argv->items,
        .program = capture->compiler->program,
        .env = env->items,
        .out = open(text_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
    };
    if (proc.out < 0)
        diag_fatal("cannot write to the output folder:");
    const int status = proc_capture(&proc, NULL, messages);
    if (status == PROC_NOT_STARTED)
        buf_format(messages, "cannot run %s: %s; give it a profile with --compiler %s=PROFILE\n",
                   proc.program, strerror(errno), path_base(proc.program));
    else if (status != 0 && messages->length == 0)
        buf_format(messages, "%s ended with status %d\n", proc.program, status);
    if (close(proc.out) != 0)
        diag_fatal("cannot write to the output folder:");
    return status;
}

/* Runs the compiler with -E. On failure, messages says why. */
static bool preprocess(const struct capture *capture, const struct argument *source, int64_t id,
                       struct buf *messages)
{
    struct strvec depfile = {0}, argv = {0}, env = {0};
    const char *const text_path = capture_text_path(capture->session, id);

    add_environment(capture->writes_depfile, &env);
    if (capture->writes_depfile)
        invocation_add_depfile(capture->call, source, &depfile);
    const char *const objection =
        compiler_add_preprocess(capture->compiler, capture->call, source, &depfile, &argv);
    if (objection) {
        buf_format(messages, "%s\n", objection);
        return false;
    }
    const int status = run_compiler(capture, &argv, &env, text_path, messages);
    const struct profile *const profile = capture->compiler->profile;
    const bool fine =
        profile ? stand_in_review(profile, source->language->name, status == 0, text_path, messages)
                : status == 0;
    if (!fine)
        unlink(text_path);
    strvec_free(&depfile);
    strvec_free(&argv);
    strvec_free(&env);
    return fine;
}

static void put_and_free(struct entry *entry, struct strvec *list)
{
    entry_put_list(entry, list);
    strvec_free(list);
}

/* Under -P the text names no header, so the compiler runs again without. */
static void collect_reads(const struct capture *capture, const struct argument *source, int64_t id,
                          struct strvec *reads)
{
    struct session *const session = capture->session;
    struct strvec plain = {0}, argv = {0}, env = {0};
    struct buf ignored = {0};

    if (!strvec_has(&capture->call->words, "-P")) {
        reads_collect(session, source->value, capture_text_path(session, id), reads);
        return;
    }
    const char *const marked = capture_text_path(session, session_new_id(session));
    compiler_add_preprocess(capture->compiler, capture->call, source, NULL, &plain);
    for (size_t i = 0; i < plain.count; i++)
        if (!text_is(plain.items[i], "-P"))
            strvec_add(&argv, plain.items[i]);
    add_environment(false, &env);
    run_compiler(capture, &argv, &env, marked, &ignored);
    reads_collect(session, source->value, marked, reads);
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

static void send_unit(const struct capture *capture, const struct argument *source, int64_t id,
                      const char *object)
{
    struct session *const session = capture->session;
    const char *const text_path = capture_text_path(session, id);
    const struct profile *const profile = capture->compiler->profile;
    struct entry entry = {.kind = ENTRY_UNIT, .line = capture->line};
    struct strvec list = {0};

    entry_put_number(&entry, id);
    entry_put_number(&entry, session->pass);
    entry_put_number(&entry, capture->evidence);
    entry_put(&entry, path_locate(source->value));
    entry_put(&entry, object);
    entry_put(&entry, path_resolve("."));
    entry_put(&entry, capture->compiler->program);
    entry_put(&entry, profile ? profile->name : "");
    invocation_for_source(capture->call, source, &list);
    put_and_free(&entry, &list);
    compiler_add_preprocess(capture->compiler, capture->call, source, NULL, &list);
    put_and_free(&entry, &list);
    config_heeded_environment(&list);
    put_and_free(&entry, &list);
    collect_reads(capture, source, id, &list);
    put_and_free(&entry, &list);
    if (!unprefix_file(session, text_path))
        diag_fatal("cannot write to the output folder:");
    entry_send(&entry, session);
    session->units++;
    if (profile)
        note_overlooked(capture, source);
}

struct captured capture_take(struct entry *entry)
{
    struct captured captured = {.id = entry_take_number(entry)};
    struct unit *const unit = &captured.unit;

    captured.pass = (enum pass)entry_take_number(entry);
    captured.evidence = (unsigned)entry_take_number(entry);
    unit->source = mem_strdup(entry_take(entry));
    unit->object = mem_strdup(entry_take(entry));
    unit->directory = mem_strdup(entry_take(entry));
    unit->compiler = mem_strdup(entry_take(entry));
    const char *const profile = entry_take(entry);
    unit->profile = *profile ? mem_strdup(profile) : NULL;
    unit->arguments = entry_take_list(entry);
    unit->preprocess = entry_take_list(entry);
    unit->environment = entry_take_list(entry);
    unit->output = mem_format("raw/%" PRId64, captured.id);
    return captured;
}

struct batch {
    const struct capture *capture;
    size_t *sources; /* indices into the call's arguments */
};

static bool capture_one(size_t piece, void *context)
{
    const struct batch *const batch = context;
    const struct capture *const capture = batch->capture;
    const struct argument *const source = &capture->call->arguments[batch->sources[piece]];
    const int64_t id = capture->first_id + (int64_t)batch->sources[piece];
    const char *const output = invocation_output(capture->call, source);
    const char *const object = text_is(output, "-") ? output : path_locate(output);
    struct buf messages = {0};

    const bool fine = preprocess(capture, source, id, &messages);
    if (capture->writes_depfile)
        fs_write_all(STDERR_FILENO, messages.data, messages.length);
    if (fine)
        send_unit(capture, source, id, object);
    else if (strstr(messages.data, PLACEHOLDER_MARK))
        journal_note(capture->session, ENTRY_STUCK, capture->line,
                     mem_format("%s includes a compiler's output", source->value), NULL, NULL);
    else if (capture->evidence & EVIDENCE_CERTAIN)
        journal_note(capture->session, ENTRY_FAILED, capture->line, path_locate(source->value),
                     object, messages.data);
    buf_free(&messages);
    return fine;
}

bool capture_all(struct capture *capture, const struct jobs *jobs)
{
    const struct invocation *const call = capture->call;
    struct batch batch = {.capture = capture};
    size_t count = 0;

    capture->first_id =
        atomic_fetch_add(&capture->session->next_id, (long long)call->argument_count) + 1;
    for (size_t i = 0; i < call->argument_count; i++)
        if (invocation_is_unit(&call->arguments[i]))
            *MEM_APPEND(batch.sources, count) = i;
    const bool fine = jobs_each(jobs, count, capture_one, &batch);
    free(batch.sources);
    return fine;
}
