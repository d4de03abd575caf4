/* A git revision, presented in a private copy of a checkout. */
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "run/sandbox/checkout.h"
#include "run/sandbox/copy.h"
#include "run/sandbox/revision.h"
#include "run/setup.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* The sandbox is made once in a brief process, which leaves its memory to exit. */
#include "inject/journal/fill.h"
#include "sanitizer.c" // NOLINT(bugprone-suspicious-include)

/* Two commits, the second of which also moves a submodule on; then edits that are not committed. */
static const char history[] =
    "commit() { git add -A && git -c user.name=t -c user.email=t@t commit -qm t; }\n"
    "git init -q top; git init -q top/lib; cd top; mkdir app; touch .gitmodules\n"
    "(cd lib; echo 1 >l.h; commit); echo 1 | tee app/a.c gone.h >same.h; commit\n"
    "(cd lib; echo 2 >l.h; commit); echo 2 | tee app/a.c >added.h; rm gone.h; commit\n"
    "echo 3 | tee app/a.c app/untracked.c >.config; echo .config >.git/info/exclude; touch -d "
    "2001-01-01 same.h\n";

static const char listing[] = "find top -printf '%p %s %T@ %C@\\n'";

/* Returns what a script prints. It must succeed. */
static const char *shell(const char *folder, const char *script)
{
    char *const argv[] = {mem_strdup("sh"), mem_strdup("-ec"), mem_strdup(script), NULL};
    struct buf out = {0}, ignored = {0};

    assert_int_equal(proc_capture(&(struct proc){argv, .directory = folder}, &out, &ignored), 0);
    return out.data;
}

static void presents_a_revision(void **state)
{
    static struct session session;
    const char *const folder = *state, *const top = path_join(folder, "top");
    const char *const tree = path_join(top, "app"), *why;

    if (!proc_find("git", getenv("PATH")))
        skip();
    shell(folder, history);
    const char *const before = shell(folder, listing);
    assert_string_equal(checkout_top(tree), top);
    assert_string_equal(checkout_top(path_join(top, "lib")), top);
    assert_null(revision_resolve(tree, "--all", &why));
    assert_non_null(strstr(why, "no revision '--all'"));

    FILL_FIELD(session.roots[0], top);
    FILL_FIELD(session.scratch, folder);
    copy_sandbox(&session, "", &(struct copy_extras){0});
    assert_null(revision_present(&session, folder, tree, mem_format("HEAD~:%s", top)));
    assert_string_equal(
        shell(session.roots[0],
              "grep . .config *.h */*.[ch]; git ls-files '*.h'; date +%Y -r same.h"),
        ".config:3\ngone.h:1\nsame.h:1\napp/a.c:1\nlib/l.h:1\ngone.h\nsame.h\n2001\n");
    assert_string_equal(shell(folder, listing), before);
}

static int make_folder(void **state)
{
    *state = fs_make_temporary();
    return 0;
}

static int remove_folder(void **state)
{
    return !fs_remove_tree(*state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(presents_a_revision, make_folder, remove_folder)};

    setenv("LC_ALL", "C", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
