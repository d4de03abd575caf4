/* What every gmpp command shares. A command NAME lives in cmd_NAME.c, and its help in
 * help/NAME.txt, which is embedded at build time. commands.def lists them. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/json.h"
#include "query/subject.h"
#include "query/variants.h"

#include <getopt.h>

/* Each takes the arguments from the command's name on, and returns the exit status. */
#define COMMAND(name, summary) int cmd_##name(int argc, char **argv);
#include "front/cli/commands.def"
#undef COMMAND

/* The shared options that a command takes, besides -o, --config and --trust. */
enum {
    TAKES_QUERY = 1 << 0,   /* --target, --as-recorded and --json */
    TAKES_WHAT_IF = 1 << 1, /* -D and -U */
    TAKES_UNIT = 1 << 2,
    TAKES_SINCE = 1 << 3,
    TAKES_DEPTH = 1 << 4,
    TAKES_POLICY = 1 << 5, /* --keep, --only and --depth */
    TAKES_EXCLUDE = 1 << 6,
    TAKES_PLACES = 1 << 7, /* --quickfix and --sarif; see diagnostics.h */
    TAKES_FAILED = 1 << 8, /* no option: it can answer for a unit that failed to preprocess */
    /* For a question that can be put to any one unit: */
    TAKES_QUESTION = TAKES_QUERY | TAKES_WHAT_IF | TAKES_UNIT | TAKES_FAILED
};

struct command_line {
    int argc;
    char **argv;
    const char *letters;          /* the command's own short options, as for getopt; or NULL */
    const struct option *options; /* its own long options, ending with {0}; or NULL */
    unsigned takes;
    /* Filled in by command_option: */
    struct choice
        choice; /* without -o, out is "preprocessed"; for a query, the nearest here or above */
    const char *unit, *since; /* NULL if not given */
    struct macro_policy policy;
    struct strvec excluded; /* each --exclude, for project_excludes */
    bool json, quickfix, sarif;
    struct strvec operands; /* once the options are done */
};

/* Prints a command's help; fatal if there is none of that name. */
void command_help(const char *name);
/* Returns the command's next own option as getopt_long does, or -1 after the last. Takes --help
 * and the shared options itself. An unknown option is fatal. */
int command_option(struct command_line *line);
/* Fatal unless the number of operands is within these bounds; what names them for the message. */
void command_expect(const struct command_line *line, size_t least, size_t most, const char *what);
/* Returns the name of the configuration that the command is to write. */
const char *command_config(const struct command_line *line);
/* Reads the value of -j; fatal if it is no number of jobs. */
unsigned command_jobs(const char *text);
/* Returns a view's name. */
const char *command_view_name(enum view view);
/* Returns the view of that name; fatal if there is none, or it is past the last that is allowed. */
enum view command_view(const char *name, enum view last);
/* Fatal if the policy is partial and the view is not the expanded one. */
void command_check_policy(const struct command_line *line, enum view view);
/* Cuts the line off FILE:LINE, or off FILE:LINE:COLUMN: as pasted from a compiler's message, and
 * returns it; UINT32_MAX if it is out of range. Fatal if there is none. */
uint32_t command_cut_line(char *place);
/* Fatal if no version of the file of that name has the line. place is what the user typed. */
void command_expect_line(const struct asked_line *asked, const char *name, const char *place);

/* Fatal, with that message, unless error is NULL. */
void command_check(const char *error);
/* Warns of each message. */
void command_warn(const struct strvec *messages);
/* Opens the chosen results, narrowed to any --unit, and prints any warning about them; fatal on an
 * error. If they may be stale, so say the text after terminal_open, and the exit status. */
void command_select(const struct command_line *line, struct selection *selection);
/* Repeats what the selected configurations' runs could not be sure of. */
void command_warn_of_caveats(const struct selection *selection);
/* Returns the file that a user means; fatal unless there is just one. */
struct subject command_subject(const struct selection *selection, const char *wanted);

/* Prints an answer, and releases it. An object also tells what is stale or missing in selection. */
void command_print_json(const struct selection *selection, json_t *answer);
/* The same for the item at index of an array whose brackets the caller prints. */
void command_print_item(const struct selection *selection, size_t index, json_t *item);
/* Closes an array of that many findings. One that is empty and stale gets an item to say so. */
void command_end_findings(const struct selection *selection, size_t count);
/* Waits for the pager, and returns the status to exit with, given a command's. */
int command_finish(int status);

#endif
