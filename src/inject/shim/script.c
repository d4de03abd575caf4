/* The build's command runs first, as it is, and what it prints is the script's text. Then the
 * script is captured like a unit, by a command that reads a file and that queries can repeat. For
 * a plain source, that is the build's own command, and it is not run twice. */
#include "inject/shim/script.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/journal/product.h"
#include "inject/journal/started.h"
#include "inject/probe/probe.h"
#include "inject/shim/capture.h"
#include "inject/shim/recall.h"
#include "inject/shim/stand_in.h"
#include "inject/watch/watch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct script {
    const struct shim *shim;
    const struct invocation *call;
    const struct argument *input;
    bool is_piped;      /* the input is stdin */
    const char *output; /* absolute; what stands for it, if it is a pipe */
    struct buf source, text;
    struct lookups *seen; /* by the build's command */
    time_t start;
};

void script_parse_cpp(struct invocation *call, const struct strvec *words)
{
    struct strvec argv = {0};
    size_t inputs = 0;

    invocation_parse(call, words->items);
    strvec_add(&argv, words->items[0]);
    strvec_add(&argv, "-E");
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        if (argument->is_input && ++inputs == 2)
            strvec_add(&argv, "-o");
        for (size_t w = 0; w < argument->count; w++)
            strvec_add(&argv, call->words.items[argument->at + w]);
    }
    if (inputs == 0)
        strvec_add(&argv, "-");
    invocation_parse(call, argv.items);
}

/* Returns the one input of a call that prints its text, and no list of dependencies or macros. */
static const struct argument *find_input(const struct invocation *call)
{
    const struct argument *input = NULL;

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        const char *const word = call->words.items[argument->at];
        if (argument->is_input ? input != NULL
                               : text_among(word, "-dM -M -MM --dependencies --user-dependencies"))
            return NULL;
        input = argument->is_input ? argument : input;
    }
    return call->stage == STAGE_TEXT && input && !text_is(input->value, "/dev/null") ? input : NULL;
}

static bool goes_to_stdout(const struct invocation *call)
{
    return !call->output || text_is(call->output, "-");
}

/* Returns the file that the text is for; NULL if it is thrown away or only shown. */
static const char *find_output(const struct shim *shim, const struct invocation *call)
{
    const char *const output =
        path_resolve(goes_to_stdout(call) ? "/proc/self/fd/1" : call->output);

    if (text_after(output, "/dev/") ||
        (goes_to_stdout(call) && line_inode(STDOUT_FILENO) == shim->line.output))
        return NULL;
    return text_after(output, "/proc/") ? "-" : output;
}

static int run_real(const struct shim *shim, const struct invocation *call, struct lookups *seen)
{
    struct recall recall = {.shim = shim, .is_noted = true, .is_text = true, .seen = seen};
    const struct argument *input = NULL;

    if (shim->profile)
        return stand_in_call(shim, call);
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].is_input)
            input = &call->arguments[i];
        recall.is_noted &= !text_among(call->words.items[call->arguments[i].at], "-M -MM");
    }
    if (!input || text_among(input->value, "- /dev/stdin /dev/null"))
        return shim_run(shim, shim->argv);
    char *const depfile = invocation_depfile(call, input);
    if (!goes_to_stdout(call))
        strvec_add(&recall.outputs, call->output);
    if (depfile && (recall.is_noted || (call->classes & CLASS_BIT(OPTION_DEPEND_FILE))))
        strvec_add(&recall.outputs, depfile);
    free(depfile);
    return recall_run_now(&recall, NULL, 0);
}

/* Runs the build's command, and keeps both what it reads and what it prints. */
static int run_kept(struct script *script)
{
    const int in = proc_open_sink(), out = proc_open_sink();
    const int own_out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);

    if (!script->is_piped) {
        buf_read_file(&script->source, script->input->value);
    } else if (!buf_read_fd(&script->source, STDIN_FILENO) ||
               !fs_write_all(in, script->source.data, script->source.length) ||
               lseek(in, 0, SEEK_SET) != 0 || dup2(in, STDIN_FILENO) < 0) {
        diag_fatal("cannot read the preprocessor's input:");
    }
    dup2(out, STDOUT_FILENO);
    const int status = run_real(script->shim, script->call, script->seen);
    dup2(own_out, STDOUT_FILENO);
    proc_drain_sink(out, &script->text);
    return status;
}

/* A .i or a .s may be compiled next. It is then no script, but a unit that is made in two steps. */
static void report_product(const struct script *script, int64_t id)
{
    const struct language *const language = language_of_file(script->output);
    struct product_entry product = {.kind = PRODUCT_OBJECT, .output = script->output};

    if (!language || language->kind != LANGUAGE_CODE || language->preprocessed)
        return;
    strvec_adopt(&product.units, mem_format("%" PRId64, id));
    product_report(script->shim->session, script->shim->line.id, &product);
}

/* Captures the call as if its input were source. False, and no script, if that prints other code.
 */
static bool capture_as(const struct script *script, const char *source, const char *folder)
{
    const struct shim *const shim = script->shim;
    const struct compiler compiler = compiler_at(shim->program, shim->profile);
    struct strvec argv = {0};
    struct invocation call;

    /* Headers in quotes are first sought beside the true input. */
    strvec_add(&argv, script->call->words.items[0]);
    if (!text_is(path_resolve(path_parent(source)), path_resolve(folder)))
        strvec_adopt(&argv, mem_format("-iquote%s", folder));
    const size_t added = argv.count - 1;
    strvec_add_all(&argv, script->call->words.items + 1);
    argv.items[script->input->at + added] = mem_strdup(source);
    invocation_parse(&call, argv.items);
    const size_t index = (size_t)(script->input - script->call->arguments) + added;
    struct argument *const input = &call.arguments[index];
    if (!input->language_given && (!invocation_is_unit(input) || script->is_piped ||
                                   input->language != script->input->language)) {
        input->language =
            invocation_is_unit(script->input) ? script->input->language : language_named("c");
        input->language_given = true;
    }
    call.output =
        text_is(script->output, "-") && *shim->line.target ? shim->line.target : script->output;
    script->seen->watched = text_is(source, script->input->value) &&
                            invocation_is_unit(script->input) && watch_saw(script->seen, source);
    struct capture capture = {.session = shim->session,
                              .line = shim->line.id,
                              .compiler = &compiler,
                              .call = &call,
                              .kind = UNIT_SCRIPT,
                              .printed = &script->text,
                              .seen = script->seen->watched ? script->seen : NULL,
                              .start = script->start};
    if (!capture_all(&capture, &shim->jobs))
        return false;
    report_product(script, capture.first_id + (int64_t)index);
    return true;
}

/* Captures a text that is in no file, from one that is there meanwhile. */
static bool capture_text(const struct script *script, const struct buf *text, const char *folder)
{
    const struct shim *const shim = script->shim;
    const char *const named = *shim->line.target ? shim->line.target : script->output;
    const char *const source =
        path_join(folder, mem_format("%s.input", text_is(named, "-") ? "stdin" : path_base(named)));
    const int fd = shim->session->in_place || shim_may_write(shim, source)
                       ? open(source, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                       : -1;

    if (fd < 0)
        return false;
    const bool captured =
        fs_write_all(fd, text->data, text->length) && capture_as(script, source, folder);
    close(fd);
    unlink(source);
    return captured;
}

/* The user's files in a text that a recipe has put together. U-Boot's device trees are
 * preprocessed as in
 *
 *     (cat board.dts; echo '#include "extra.dtsi"') >tmp; cc -E tmp
 *
 * Here board.dts is named by a command of the line, and all of it is in tmp. */
struct origin {
    const char *file; /* from the current folder, if the text is one file and no more */
    struct buf text;  /* otherwise the text with an #include in place of each file; or empty */
};

/* Appends the words of the line's commands so far, as paths. They follow its first in the journal.
 */
static void list_named(const struct shim *shim, struct strvec *paths)
{
    FILE *const journal = fopen(shim->session->journal, "re");
    struct started first = started_load(journal, shim->line.command);
    struct entry entry = {0};

    while (first.above && first.by != TRAIL_BY_DRIVER)
        first = started_load(journal, first.above);
    if (first.by != TRAIL_BY_DRIVER && journal)
        rewind(journal);
    while (journal && entry_read(&entry, journal)) {
        if (entry.kind != ENTRY_COMMAND || entry.line != shim->line.id)
            continue;
        struct started command = started_take(&entry);
        for (size_t i = 1; i < command.argv.count; i++)
            if (command.argv.items[i][0] != '-')
                strvec_adopt(paths, path_join(command.directory, command.argv.items[i]));
        started_free(&command);
    }
    if (journal)
        fclose(journal);
}

/* Returns where text has all of a file of the user's as whole lines, and sets its length. */
static const char *find_file(const struct shim *shim, const struct buf *text, const char *path,
                             size_t *length)
{
    struct buf contents = {0};
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        (size_t)status.st_size > text->length || session_wrote(shim->session, &status) ||
        strpbrk(path, "\"\n") || !buf_read_file(&contents, path))
        return NULL;
    const char *const at =
        memmem(text->data, text->length, contents.data, *length = contents.length);
    buf_free(&contents);
    return at && (at == text->data || at[-1] == '\n') && (at[*length - 1] == '\n' || !at[*length])
               ? at
               : NULL;
}

/* Looks for the files that the line has named, and for other, which may be NULL. The #includes are
 * written for a file in folder. */
static struct origin origin_find(const struct shim *shim, const struct buf *text, const char *other,
                                 const char *folder)
{
    struct origin origin = {0};
    struct strvec paths = {0};
    size_t length;

    if (other)
        strvec_add(&paths, other);
    list_named(shim, &paths);
    for (size_t i = 0; i < paths.count && !origin.file; i++) {
        const struct buf before = origin.text.data ? origin.text : *text;
        const char *const at = find_file(shim, &before, paths.items[i], &length);
        const char *const path = at ? path_locate(paths.items[i]) : NULL;
        if (at && length == text->length) {
            origin.file = path_relative(path_resolve("."), path);
        } else if (at) {
            origin.text = (struct buf){0};
            buf_add(&origin.text, before.data, (size_t)(at - before.data));
            buf_format(&origin.text, "#include \"%s\"\n%s",
                       path_relative(path_resolve(folder), path), at + length);
        }
    }
    strvec_free(&paths);
    return origin;
}

/* Queries are about the user's files. So where the input is one of them in another guise, or has
 * some of them pasted in, the capture reads those. */
static void capture_script(const struct script *script, const char *redirected)
{
    const char *const folder = script->is_piped ? "." : path_parent(script->input->value);
    struct stat status;

    if (script->is_piped || (stat(script->input->value, &status) == 0 &&
                             session_wrote(script->shim->session, &status))) {
        const struct origin origin = origin_find(script->shim, &script->source, redirected, folder);
        if (origin.file ? capture_as(script, origin.file, folder)
                        : origin.text.length > 0 && capture_text(script, &origin.text, folder))
            return;
    }
    if (script->is_piped)
        capture_text(script, &script->source, folder);
    else
        capture_as(script, script->input->value, folder);
}

int script_run(const struct shim *shim, const struct invocation *call)
{
    struct script script = {.shim = shim,
                            .call = call,
                            .input = find_input(call),
                            .seen = &(struct lookups){0},
                            .start = time(NULL)};
    struct stat status;

    script.is_piped = script.input && text_among(script.input->value, "- /dev/stdin");
    if (script.input &&
        (script.is_piped || (stat(script.input->value, &status) == 0 && S_ISREG(status.st_mode))))
        script.output = find_output(shim, call);
    if (!script.output || probe_is_named(shim->session, call) ||
        !probe_may_be_script(probe_signs(shim->session, &shim->line, script.output)))
        return run_real(shim, call, NULL);
    const char *const redirected = script.is_piped ? path_resolve("/proc/self/fd/0") : NULL;
    const int result = run_kept(&script);
    if (!goes_to_stdout(call))
        shim_note(shim, ENTRY_WROTE, script.output);
    const size_t printed = script.text.length;
    if (result == STATUS_FINE &&
        (goes_to_stdout(call) || buf_read_file(&script.text, script.output)))
        capture_script(&script, redirected);
    /* A reader that has had enough ends this process, which must not then count as lost. */
    shim->session->busy--;
    fs_write_all(STDOUT_FILENO, script.text.data, printed);
    shim->session->busy++;
    return result;
}
