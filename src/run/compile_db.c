#include "run/compile_db.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/words.h"

#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1 << 30 };

static json_t *parse(const char *path)
{
    struct buf text = {0};
    struct stat status;
    json_error_t error;

    if (stat(path, &status) == 0 && status.st_size > MOST_BYTES)
        diag_fatal("%s is larger than 1 GiB", path);
    if (!buf_read_file(&text, path))
        diag_fatal("cannot read %s:", path);
    json_t *const root = json_loads(text_skip_bom(text.data), 0, &error);
    if (!root)
        diag_fatal("%s:%d:%d: %s%s", path, error.line, error.column, error.text,
                   json_error_code(&error) == json_error_invalid_utf8
                       ? "; JSON must be saved as UTF-8"
                       : "");
    if (!json_is_array(root))
        diag_fatal("%s: a compilation database is an array of commands", path);
    buf_free(&text);
    return root;
}

static const char *read_text(const char *path, size_t index, const json_t *value, const char *what)
{
    if (!json_is_string(value))
        diag_fatal("%s: entry %zu lacks %s", path, index + 1, what);
    return json_string_value(value);
}

/* By the format's rules only " and \ are special, but most tools that write it quote as a shell
 * does. So an apostrophe quotes, unless it would be left open. */
static bool split_command(struct strvec *argv, const char *text)
{
    if (words_split(argv, text, WORDS_SHELL))
        return true;
    strvec_free(argv);
    return words_split(argv, text, WORDS_DATABASE);
}

/* Takes the variables off the front of `A=1 env -u B C=2 cc ...`. */
static void take_variables(struct direct_command *command)
{
    struct strvec words = command->argv;
    size_t at = 0;

    for (; at < words.count; at++) {
        const char *const word = words.items[at];
        if (words_is_assignment(word))
            strvec_add(&command->variables, word);
        else if (text_among(word, "-u --unset") && at + 1 < words.count)
            strvec_add(&command->variables, words.items[++at]);
        else if (!text_is(path_base(word), "env"))
            break;
    }
    command->argv = (struct strvec){0};
    strvec_add_all(&command->argv, words.items ? words.items + at : NULL);
    strvec_free(&words);
}

struct direct_command *compile_db_read(const char *path, size_t *count)
{
    if (fs_is_folder(path))
        path = path_join(path, "compile_commands.json");
    json_t *const root = parse(path);
    const char *const home = path_parent(path_locate(path));
    struct direct_command *const commands =
        mem_alloc(*count = json_array_size(root), sizeof *commands);

    for (size_t i = 0; i < *count; i++) {
        const json_t *const entry = json_array_get(root, i);
        const json_t *const arguments = json_object_get(entry, "arguments");
        struct direct_command *const command = &commands[i];
        command->directory = path_join(
            home, read_text(path, i, json_object_get(entry, "directory"), "\"directory\""));
        command->source = path_join(command->directory,
                                    read_text(path, i, json_object_get(entry, "file"), "\"file\""));
        for (size_t a = 0; a < json_array_size(arguments); a++)
            strvec_add(&command->argv, read_text(path, i, json_array_get(arguments, a),
                                                 "strings in \"arguments\""));
        if (command->argv.count == 0 &&
            !split_command(&command->argv, read_text(path, i, json_object_get(entry, "command"),
                                                     "\"arguments\" or \"command\"")))
            diag_fatal("%s: entry %zu leaves a quote open in \"command\"", path, i + 1);
        take_variables(command);
        if (command->argv.count > 0 && command->argv.items[0][0] == '-')
            diag_fatal("%s: entry %zu has %s before its compiler; only NAME=VALUE, env and -u NAME "
                       "may come there",
                       path, i + 1, command->argv.items[0]);
        if (command->argv.count == 0)
            diag_fatal("%s: entry %zu has an empty command", path, i + 1);
    }
    json_decref(root);
    return commands;
}
