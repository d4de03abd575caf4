/* Commands taken apart. Side files are checked against those that the compilers really write. */
#include "base/fs.h"
#include "base/path.h"
#include "base/proc.h"
#include "lang/cc/side.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static void expect_words(struct strvec *words, const char *wanted)
{
    char *const joined = strvec_join(words, " ");

    assert_string_equal(joined, wanted);
    free(joined);
    strvec_free(words);
}

/* Appends the side files of a command that ends with its source; false if they have no names. */
static bool name_side_files(const struct strvec *argv, struct strvec *names)
{
    const struct compiler compiler = {.family =
                                          family_named(*argv->items[0] == 'c' ? "clang" : "gcc")};
    struct invocation call;

    invocation_parse(&call, argv->items);
    const bool named =
        side_files(&compiler, &call, &call.arguments[call.argument_count - 1], names);
    invocation_free(&call);
    return named;
}

static void names_the_files_written(void **state)
{
    struct strvec argv = {0}, names = {0}, written = {0};
    char *const folder = fs_make_temporary();

    assert_int_equal(chdir(folder), 0);
    assert_true(fs_write_file("a.c", "int f(void) { return 0; }\n", 26));
    strvec_split(&argv, *state, " ");
    assert_true(name_side_files(&argv, &names));
    const int status = proc_run(&(struct proc){.argv = argv.items});
    fs_list(".", &written);
    fs_remove_tree(folder);
    free(folder);
    strvec_free(&argv);
    strvec_split(&names, "a.c x.o", " ");
    strvec_sort_unique(&names);
    if (status == PROC_NOT_STARTED)
        skip();
    char *const wanted = strvec_join(&written, " ");
    expect_words(&names, wanted);
    free(wanted);
    strvec_free(&written);
}

static void owns_up_to_unnamed_files(void **state)
{
    static const char *const commands[] = {"gcc -c -save-temps a.c", "gcc -c -Wa,-alh a.c",
                                           "gcc -fstack-usage -o program a.c",
                                           "gcc -c --coverage -dumpdir d/ a.c", NULL};

    (void)state;
    for (const char *const *command = commands; *command; command++) {
        struct strvec argv = {0}, names = {0};
        strvec_split(&argv, *command, " ");
        assert_false(name_side_files(&argv, &names));
        strvec_free(&argv);
        strvec_free(&names);
    }
}

static void makes_a_command_plain(void **state)
{
    struct strvec stored = {0}, plain = {0};

    (void)state;
    strvec_split(&stored,
                 "cc -P -Wp,-DA,-P,-MD,a.d -include -P -Xclang -fuse-line-directives -dDI "
                 "-Wa,-mthumb,-al=x -Xpreprocessor -C -E -x c a.txt",
                 " ");
    compiler_add_plain(&stored, &plain);
    expect_words(&plain, "cc -Wp,-DA -include -P -Wa,-mthumb -E -x c a.txt");
    strvec_free(&stored);
}

int main(void)
{
    static char gcc[] = "gcc -O -g --coverage -fstack-usage -gsplit-dwarf -fcallgraph-info=su "
                        "-Wa,-a,-ad,-alms=list -aux-info aux -fopt-info-all=info "
                        "-fsave-optimization-record -Xassembler --MD -Xassembler dep -c -o x.o a.c";
    static char clang[] = "clang --coverage -fstack-usage -ftime-trace -fsave-optimization-record "
                          "-serialize-diagnostics dia -c -o x.o a.c";
    const struct CMUnitTest tests[] = {
        {"gcc's side files", names_the_files_written, NULL, NULL, gcc},
        {"clang's side files", names_the_files_written, NULL, NULL, clang},
        cmocka_unit_test(owns_up_to_unnamed_files),
        cmocka_unit_test(makes_a_command_plain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
