#include "run/database.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "cc/words.h"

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

struct direct_command *database_read(const char *path, size_t *count)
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
            !words_split(&command->argv,
                         read_text(path, i, json_object_get(entry, "command"),
                                   "\"arguments\" or \"command\""),
                         WORDS_SHELL))
            diag_fatal("%s: entry %zu leaves a quote open in \"command\"", path, i + 1);
        if (command->argv.count == 0)
            diag_fatal("%s: entry %zu has an empty command", path, i + 1);
    }
    json_decref(root);
    return commands;
}
