/* replay JOBS compile_commands.json FOLDER
 * The floor: runs each command of Bear's database with -E in place of the compile, JOBS at once,
 * and does nothing else. FOLDER, which must be absolute, gets the output. */
#include "base/buf.h"
#include "base/diag.h"
#include "base/proc.h"
#include "base/strvec.h"
#include "base/text.h"

#include <jansson.h>
#include <stdlib.h>
#include <sys/wait.h>

static void start(const json_t *entry, const char *output)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    struct strvec argv = {0};

    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        if (text_among(word, "-o -MF -MT -MQ"))
            i++;
        else if (!text_among(word, "-c -S") && !text_after(word, "-M") &&
                 !text_after(word, "-Wp,-M"))
            strvec_add(&argv, word);
    }
    strvec_add(&argv, "-E");
    strvec_add(&argv, "-o");
    strvec_add(&argv, output);

    const char *directory = json_string_value(json_object_get(entry, "directory"));
    if (proc_start(&(struct proc){.argv = argv.items, .directory = directory}) < 0)
        diag_fatal("cannot run %s in %s:", argv.items[0], directory);
    strvec_free(&argv);
}

static void finish_one(void)
{
    int status = 0;

    if (wait(&status) < 0 || status != 0)
        diag_fatal("a command failed");
}

int main(int argc, char **argv)
{
    diag_program = "replay";
    if (argc != 4)
        diag_fatal("usage: replay JOBS compile_commands.json FOLDER");

    json_error_t error;
    json_t *entries = json_load_file(argv[2], 0, &error);
    if (!entries)
        diag_fatal("%s", error.text);

    long slots = strtol(argv[1], NULL, 10), running = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        struct buf output = {0};
        buf_format(&output, "%s/%zu.i", argv[3], i);
        start(json_array_get(entries, i), output.data);
        buf_free(&output);
        for (running++; running >= slots; running--)
            finish_one();
    }
    for (; running > 0; running--)
        finish_one();
    json_decref(entries);
    return STATUS_FINE;
}
