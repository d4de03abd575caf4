/* What the commands that read code share. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "front/cli/command.h"
#include "query/subject.h"
#include "query/variants.h"

/* The options of a partial expansion, for a command's table. */
enum { READING_KEEP = 0x1000, READING_ONLY, READING_DEPTH };
/* clang-format off */
#define READING_POLICY_OPTIONS \
    {"keep", required_argument, NULL, READING_KEEP}, \
    {"only", required_argument, NULL, READING_ONLY}, \
    {"depth", required_argument, NULL, READING_DEPTH}
/* clang-format on */

/* Adds an option, with optarg, to a policy if it is one of those. Fatal for a bad value. */
void reading_policy(int option, struct macro_policy *policy);
/* Fatal if a policy is partial and the view is not the expanded one. */
void reading_check_policy(const struct macro_policy *policy, enum view view);
/* Returns a view's name. */
const char *reading_view_name(enum view view);
/* Returns the view of that name; fatal if there is none, or it is past the last that is allowed. */
enum view reading_view(const char *name, enum view last);
/* Cuts the line off FILE:LINE, or off FILE:LINE:COLUMN: as pasted from a compiler's message, and
 * returns it; UINT32_MAX if it is out of range. Fatal if there is none. */
uint32_t reading_cut_line(char *place);
/* Fatal if no version of the file of that name has the line. place is what the user typed. */
void reading_expect_line(const struct asked_line *asked, const char *name, const char *place);
/* Opens the chosen results, narrowed to --unit if that, which may be NULL, was given. */
void reading_select(const struct command_line *line, const char *unit, struct selection *selection);
/* Returns the file that a user means; fatal unless there is just one. */
struct subject reading_subject(const struct selection *selection, const char *wanted);
/* Repeats what the selected configurations' runs could not be sure of. */
void reading_warn_of_caveats(const struct selection *selection);
/* Tells whether every selected configuration holds all of its build's units. */
bool reading_is_complete(const struct selection *selection);
/* Returns the first few of some units' names, given their indices, to free. */
char *reading_unit_list(const struct unit *const *units, const size_t *indices, size_t count);

#endif
