/* What every gmpp command shares. A command NAME lives in cmd_NAME.c, and its help in
 * help/NAME.txt, which is embedded at build time. commands.def lists them. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/strvec.h"
#include "record/selection.h"

#include <getopt.h>

/* Each takes the arguments from the command's name on, and returns the exit status. */
#define COMMAND(name, summary) int cmd_##name(int argc, char **argv);
#include "front/cli/commands.def"
#undef COMMAND

struct command_line {
    int argc;
    char **argv;
    const char *letters;          /* the command's own short options, as for getopt */
    const struct option *options; /* its own long options, ending with {0}; or NULL */
    bool reads;                   /* it reads results, so it takes --target and --as-recorded */
    bool takes_json;              /* it takes --json */
    bool takes_what_if;           /* it takes -D and -U */
    bool takes_failed;            /* it can answer for a unit that failed to preprocess */
    bool takes_exclude;           /* it takes --exclude */
    bool takes_places;            /* it takes --quickfix and --sarif; see diagnostics.h */
    /* Filled in by command_option: */
    const char *out;        /* -o, or "preprocessed"; for a query, the nearest here or above */
    struct strvec configs;  /* each --config */
    struct strvec targets;  /* each --target */
    struct strvec what_if;  /* each -D and -U, as one word */
    struct strvec excluded; /* each --exclude, for project_excludes */
    bool as_recorded, json, quickfix, sarif;
    struct strvec operands; /* once the options are done */
};

/* Returns the command's next own option as getopt_long does, or -1 after the last. Takes --help
 * and the options above itself. An unknown option is fatal. */
int command_option(struct command_line *line);
/* Fatal unless the number of operands is within these bounds; what names them for the message. */
void command_expect(const struct command_line *line, size_t least, size_t most, const char *what);
/* Returns what the shared options chose. */
struct choice command_choice(const struct command_line *line);
/* Opens those results, and prints any warning about them; fatal on an error. If they may be stale,
 * so say the text after terminal_open, each object that json_print writes, and the exit status. */
void command_open(const struct choice *choice, struct selection *selection);
/* Does both. */
void command_select(const struct command_line *line, struct selection *selection);
/* Returns the status to exit with, given a command's. */
int command_finish(int status);
/* Returns the name of the configuration that the command is to write. */
const char *command_config(const struct command_line *line);
/* Reads the value of -j; fatal if it is no number of jobs. */
unsigned command_jobs(const char *text);

#endif
