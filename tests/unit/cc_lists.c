/* Holds the table of options against the installed compilers.
 *
 * A driver lists its options for shell completion. We give it each of them followed by one word
 * more than the table says that it takes, all of them words that it must complain of. It then
 * complains of the last word and of no other, unless the table is wrong. */
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/proc.h"
#include "base/strvec.h"
#include "base/text.h"
#include "lang/cc/option.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

struct driver {
    const char *program; /* NULL: the value of variable */
    const char *variable;
    bool is_clang;
};

/* Options that end the driver before it has read the rest, or that need a true value. Then those
 * that take a word in one driver, and that no working command gives alone to the other. */
static const char untried[] = "--diagnostics-color --diagnostics-plain-output --std "
                              "-J -R -Ttext -Tdata -Tbss";

/* Returns all that a command prints, to free. */
static char *said_by(struct strvec *argv)
{
    struct buf said = {0};

    buf_add_text(&said, "");
    proc_capture(&(struct proc){.argv = argv->items}, &said, &said);
    strvec_free(argv);
    return buf_take(&said);
}

static void start_command(const struct driver *driver, const char *word, struct strvec *argv)
{
    char *const program = proc_find(driver->program            ? driver->program
                                    : getenv(driver->variable) ? getenv(driver->variable)
                                                               : "",
                                    getenv("PATH"));

    if (!program || !*program)
        skip();
    strvec_adopt(argv, program);
    strvec_add(argv, word);
}

/* Lists the options that could take another word. Warnings and negations take none. */
static void list_options(const struct driver *driver, struct strvec *names)
{
    struct strvec argv = {0}, lines = {0};

    start_command(driver, driver->is_clang ? "--autocomplete=-" : "--completion=-", &argv);
    char *const list = said_by(&argv);
    strvec_split(&lines, list, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *const name = lines.items[i];
        name[strcspn(name, " \t")] = '\0';
        const enum option_class class = option_classify(READER_DRIVER, name).class;
        if (name[0] == '-' && !strpbrk(name, "=,") && !strstr(name, "no-") && name[1] != 'W' &&
            !text_after(name, "--warn-") && !text_after(name, "--machine") &&
            !text_among(name, untried) && class != OPTION_QUERY && class != OPTION_END)
            strvec_add(names, name);
    }
    strvec_sort_unique(names);
    strvec_free(&lines);
    free(list);
}

static void agrees_on_following_words(void **state)
{
    const struct driver *const driver = *state;
    struct strvec names = {0}, argv = {0}, quoted = {0};
    struct map refused = {0};
    size_t wrong = 0;

    list_options(driver, &names);
    assert_true(names.count > 500);
    start_command(driver, "-###", &argv);
    for (size_t i = 0; i < names.count; i++) {
        strvec_add(&argv, names.items[i]);
        for (size_t n = option_classify(READER_DRIVER, names.items[i]).following + 1; n-- > 0;)
            strvec_adopt(&argv, mem_format("%s%zu%s", driver->is_clang ? "" : "-ftls-model=", i,
                                           n > 0 ? "value" : "after"));
    }
    char *const said = said_by(&argv);
    for (const char *at = said; (at = strstr(at, driver->is_clang ? "directory: '" : "model '"));) {
        at = strchr(at, '\'') + 1;
        strvec_adopt(&quoted, mem_strndup(at, strcspn(at, "'")));
        map_add(&refused, quoted.items[quoted.count - 1]);
    }
    for (size_t i = 0; i < names.count; i++) {
        char *const after = mem_format("%zuafter", i), *const value = mem_format("%zuvalue", i);
        if (!map_find(&refused, after) || map_find(&refused, value)) {
            print_error("%s takes %s words\n", names.items[i],
                        map_find(&refused, value) ? "fewer" : "more");
            wrong++;
        }
        free(after);
        free(value);
    }
    assert_int_equal(wrong, 0);
    map_free(&refused);
    strvec_free(&names);
    strvec_free(&quoted);
    free(said);
}

/* Even under -###, some options make a driver write the file that they name. */
static char *folder;

static int enter_folder(void **state)
{
    (void)state;
    folder = fs_make_temporary();
    return chdir(folder);
}

static int leave_folder(void **state)
{
    (void)state;
    return chdir("/") != 0 || !fs_remove_tree(folder);
}

int main(void)
{
    static struct driver gcc = {"gcc", NULL, false}, new_gcc = {NULL, "GCC15", false};
    static struct driver clang = {"clang", NULL, true}, new_clang = {NULL, "CLANG19", true};
    const struct CMUnitTest tests[] = {
        {"gcc's options", agrees_on_following_words, NULL, NULL, &gcc},
        {"a newer gcc's options", agrees_on_following_words, NULL, NULL, &new_gcc},
        {"clang's options", agrees_on_following_words, NULL, NULL, &clang},
        {"a newer clang's options", agrees_on_following_words, NULL, NULL, &new_clang},
    };
    setenv("LC_ALL", "C", 1);
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
