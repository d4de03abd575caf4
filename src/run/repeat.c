#include "run/repeat.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/home.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/tether.h"
#include "base/text.h"
#include "query/trace/trust.h"
#include "run/makeflags.h"
#include "run/variables.h"
#include "run/withhold.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void repeat_record(const struct request *request, struct config *config)
{
    char *const here = path_resolve(".");

    strvec_adopt(&config->request, path_relative(config->tree, here));
    strvec_add_all(&config->request, request->command.items);
    for (size_t i = 0; i < request->board.count; i++)
        strvec_adopt(&config->request, mem_format("--board=%s", request->board.items[i]));
    strvec_add(&config->request, "--");
    strvec_add_all(&config->request, request->make_words.items);
    free(here);
}

static void add_words(const struct config *config, const struct repeat *how, struct strvec *argv)
{
    char *const *word = config->request.items + 1;
    char *const out = path_resolve(how->out);
    char *const own = config->folder ? path_parent(config->folder) : mem_strdup(out);
    const bool is_aside = !text_is(own, out);

    strvec_adopt(argv, home_path("bin/gmpp"));
    strvec_add(argv, *word++);
    strvec_add(argv, "--repeat");
    strvec_adopt(argv, mem_format("-C%s", config->tree));
    strvec_adopt(argv, mem_format("-o%s", out));
    strvec_adopt(argv, mem_format("--config=%s", config->name));
    if (is_aside)
        strvec_adopt(argv, mem_format("--lender=%s", own));
    if (is_aside && !config->is_foreign)
        strvec_add(argv, "--trust");
    if (how->revision)
        strvec_adopt(argv, mem_format("--revision=%s", how->revision));
    if (how->explains)
        strvec_add(argv, "--explain");
    if (how->verbose)
        strvec_add(argv, "--verbose");
    for (; *word && !text_is(*word, "--"); word++)
        if (!is_aside || !text_is(*word, "--in-place")) /* only an update may build in the tree */
            strvec_add(argv, *word);
    for (; *word; word++)
        strvec_add(argv, withhold_reveal(*word));
    free(own);
    free(out);
}

static void add_jobs(const struct jobs *jobs, struct strvec *env)
{
    char *const flags =
        makeflags_for_build(env_get(env->items, "MAKEFLAGS"), *jobs->flags ? jobs->flags : "-j1");
    env_set(env, "MAKEFLAGS", flags);
    free(flags);
}

static struct running refusal(char *message)
{
    return (struct running){.pid = -1, .refusal = message};
}

struct running repeat_start(const struct config *config, const struct repeat *how)
{
    struct strvec argv = {0}, env = {0};

    if (config->request.count < 2)
        return refusal(mem_format("the record of %s does not say how it was run, since an earlier "
                                  "gmpp wrote it; type that run once more\n",
                                  config->name));
    if (!fs_is_folder(config->tree))
        return refusal(mem_format("the tree %s is gone\n", config->tree));
    char *const typed_in = path_join(config->tree, config->request.items[0]);
    if (config->environment.count > 0)
        variables_restore(config, &env);
    else
        strvec_add_all(&env, environ);
    const char *const distrust = trust_build(
        config, config->folder ? path_parent(config->folder) : path_resolve(how->out), &env);
    if (distrust)
        return refusal(mem_format("%s\n", distrust));
    add_words(config, how, &argv);
    if (strvec_has(&argv, "--in-place") && withhold_missing(config))
        return refusal(mem_format("the record does not keep the value of %s, and this build is in "
                                  "the tree itself; export it as for the run\n",
                                  withhold_missing(config)));
    add_jobs(how->jobs, &env);
    const struct proc proc = {.argv = argv.items,
                              .directory = fs_is_folder(typed_in) ? typed_in : config->tree,
                              .env = env.items,
                              .out = proc_open_sink(),
                              .err = how->verbose ? 0 : proc_open_sink(),
                              .is_foreground = true};
    struct running running = {proc_start(&proc), proc.out, proc.err, NULL};
    if (running.pid < 0)
        running.refusal = mem_format("cannot run %s: %s\n", *argv.items, strerror(errno));
    tether_outlast(running.pid);
    strvec_free(&argv);
    strvec_free(&env);
    free(typed_in);
    return running;
}

struct outcome repeat_finish(struct running running)
{
    const int status = running.pid < 0 ? STATUS_CANNOT_START : proc_wait(running.pid);
    struct buf tally = {0}, messages = {0};

    if (running.tally)
        proc_drain_sink(running.tally, &tally);
    if (running.messages)
        proc_drain_sink(running.messages, &messages);
    return (struct outcome){status, buf_take(&tally),
                            running.refusal ? running.refusal : buf_take(&messages)};
}

struct outcome repeat_run(const struct config *config, const struct repeat *how)
{
    return repeat_finish(repeat_start(config, how));
}

char *repeat_config(const struct config *config, const struct repeat *how)
{
    const struct outcome outcome = repeat_run(config, how);
    char *const said = outcome.messages;

    free(outcome.tally);
    if (outcome.status == STATUS_FINE) {
        free(said);
        return NULL;
    }
    if (text_ends(said, "\n"))
        said[strlen(said) - 1] = '\0';
    return said;
}
