/* The recipe of `make preprocess` and `make path/file.i`. mk/preprocess.mk hands over make's
 * variables in the environment, where they need no quoting. */
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "cc/words.h"
#include "cli/command.h"
#include "cli/run_options.h"
#include "run/outer_make.h"
#include "run/run.h"
#include "store/folder.h"
#include "store/lookup.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

static int64_t time_of(const char *out, const char *config)
{
    struct stat status;
    const bool found = stat(mem_format("%s/%s/manifest.json", out, config), &status) == 0;
    return found ? fs_nanoseconds(status.st_mtim) : 0;
}

/* Runs make, and points the request's configuration at the results, which may be incomplete and
 * set aside. If there are none, it is NULL. */
static int run_and_find(struct request *request)
{
    const char *const out = request->out, *const usual = request->config;
    const char *const aside = mem_format("%s" FOLDER_INCOMPLETE, usual);
    const int64_t usual_time = time_of(out, usual), aside_time = time_of(out, aside);
    const int status = run_make(request);

    if (status != STATUS_FINE && time_of(out, usual) == usual_time)
        request->config = time_of(out, aside) == aside_time ? NULL : aside;
    return status;
}

static int export_view(const struct request *request, const char *view)
{
    struct strvec words = {0};

    strvec_split(&words, "gmpp export --view", " ");
    strvec_add(&words, view);
    strvec_adopt(&words, mem_format("-o%s", request->out));
    strvec_adopt(&words, mem_format("--config=%s", request->config));
    strvec_adopt(&words, mem_format("%s/%s/%s", path_resolve(request->out), request->config, view));
    execv("/proc/self/exe", words.items);
    diag_fatal("cannot run gmpp export:");
}

static void write_texts(const struct request *request, const struct strvec *wanted)
{
    struct strvec configs = {0};
    struct selection selection;

    strvec_add(&configs, request->config);
    selection_open(&selection, request->out, &configs, &(struct strvec){0});
    for (size_t i = 0; i < wanted->count; i++) {
        const struct unit *const unit = lookup_text(selection.configs[0], wanted->items[i]);
        if (!fs_make_parents(wanted->items[i]) ||
            !fs_copy_file(config_output_path(unit), wanted->items[i]))
            diag_fatal("cannot write %s:", wanted->items[i]);
    }
}

int cmd_goal(int argc, char **argv)
{
    const char *const view = setting("GMPP_GOAL_VIEW", NULL);
    const char *const tree = setting("GMPP_GOAL_TREE", NULL);
    struct strvec words = {0}, texts = {0};
    struct request request;

    if (argc != 2)
        diag_fatal("`gmpp goal` is for mk/preprocess.mk; see `gmpp run --help`");
    if (view && !text_among(view, "expanded active"))
        diag_fatal("VIEW is expanded or active, not '%s'", view);
    strvec_add(&words, "run");
    strvec_adopt(&words, mem_format("-C%s", tree ? tree : "."));
    strvec_adopt(&words, mem_format("-o%s", setting("GMPP_GOAL_OUT", "preprocessed")));
    strvec_adopt(&words, mem_format("--config=%s", setting("GMPP_GOAL_CONFIG", "default")));
    add_words(&words, "GMPP_GOAL_GMPP_FLAGS");
    strvec_add(&words, "--");
    add_words(&words, "GMPP_GOAL_GOALS");
    strvec_split(&texts, setting("GMPP_GOAL_TEXTS", ""), " ");
    run_options_read((int)words.count, words.items, &request);
    outer_make_undo(argv[1], tree != NULL, &request.make_words);

    const int status = run_and_find(&request);
    if (request.config && texts.count > 0)
        write_texts(&request, &texts);
    return request.config && view ? export_view(&request, view) : status;
}
