/* The recipe of `make preprocess` and `make path/file.i`. mk/preprocess.mk hands over make's
 * variables in the environment, where they need no quoting. */
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/cli/run_options.h"
#include "lang/cc/words.h"
#include "record/goal.h"
#include "record/privacy.h"
#include "run/outer_make.h"
#include "run/start.h"

#include <stdlib.h>

static const char *setting(const char *name, const char *otherwise)
{
    const char *const value = getenv(name);
    return value && *value ? mem_strdup(value) : otherwise;
}

static void add_words(struct strvec *words, const char *variable)
{
    if (!words_split(words, setting(variable, ""), WORDS_SHELL))
        diag_fatal("a quote is left open in %s", text_after(variable, "GMPP_GOAL_"));
}

static int export_view(const struct request *request, const char *view)
{
    struct strvec words = {0};

    strvec_split(&words, "gmpp export --view", " ");
    strvec_add(&words, view);
    strvec_adopt(&words, mem_format("-o%s", request->out));
    strvec_adopt(&words, mem_format("--config=%s", request->config));
    strvec_adopt(&words, mem_format("%s/%s/%s", path_resolve(request->out), request->config, view));
    const int status = proc_run(&(struct proc){.argv = words.items, .program = "/proc/self/exe"});
    if (status == PROC_NOT_STARTED)
        diag_fatal("cannot run gmpp export:");
    return status;
}

static void write_texts(const struct request *request, const struct strvec *wanted)
{
    struct command_line line = {.choice = {.out = request->out, .ignores_build = true}};
    struct selection selection;

    strvec_add(&line.choice.configs, request->config);
    command_select(&line, &selection);
    privacy_adopt(selection.configs[0], selection.out, path_resolve("."));
    for (size_t i = 0; i < wanted->count; i++) {
        const struct unit *unit;
        struct buf text = {0};
        command_check(goal_find(selection.configs[0], wanted->items[i], &unit));
        command_check(config_read_output(unit, &text));
        if (!fs_make_parents(wanted->items[i]) ||
            !fs_write_file(wanted->items[i], text.data, text.length))
            diag_fatal("cannot write %s:", wanted->items[i]);
        buf_free(&text);
    }
}

int cmd_goal(int argc, char **argv)
{
    const char *const view = setting("GMPP_GOAL_VIEW", NULL);
    const char *const tree = setting("GMPP_GOAL_TREE", NULL);
    const char *const config = setting("GMPP_GOAL_CONFIG", NULL);
    struct strvec words = {0}, each = {0}, texts = {0}, names = {0};
    struct timespec start;
    struct request request;

    if (argc != 2)
        diag_fatal("`gmpp goal` is for mk/preprocess.mk; see `gmpp run --help`");
    if (view && !text_among(view, "expanded active"))
        diag_fatal("VIEW is expanded or active, not '%s'", view);
    strvec_add(&words, "run");
    strvec_adopt(&words, mem_format("-C%s", tree ? tree : "."));
    strvec_adopt(&words, mem_format("-o%s", setting("GMPP_GOAL_OUT", "preprocessed")));
    if (config)
        strvec_adopt(&words, mem_format("--config=%s", config));
    add_words(&each, "GMPP_GOAL_EACH");
    for (size_t i = 0; i < each.count; i++)
        strvec_adopt(&words, mem_format("--each=%s", each.items[i]));
    add_words(&words, "GMPP_GOAL_GMPP_FLAGS");
    strvec_add(&words, "--");
    add_words(&words, "GMPP_GOAL_GOALS");
    strvec_split(&texts, setting("GMPP_GOAL_TEXTS", ""), " ");
    run_options_read((int)words.count, words.items, &request);
    outer_make_undo(argv[1], tree != NULL, &request.make_words);
    if (request.each.count > 0 && texts.count > 0)
        diag_fatal("%s would have a text for each board; leave EACH out", texts.items[0]);

    clock_gettime(CLOCK_REALTIME_COARSE, &start);
    int status = start_run(&request, &names);
    for (size_t i = 0; i < names.count; i++) {
        request.config = status == STATUS_FINE
                             ? names.items[i]
                             : goal_find_results(request.out, names.items[i], start);
        if (request.config && texts.count > 0)
            write_texts(&request, &texts);
        const int exported = request.config && view ? export_view(&request, view) : STATUS_FINE;
        status = exported > status ? exported : status;
    }
    return status;
}
