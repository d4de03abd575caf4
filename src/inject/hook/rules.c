/* As make exits, it is asked for its rules, which tell what a file that it left alone would be made
 * from. They go to a file of the scratch folder, after a line with make's folder and a comment
 * with its makefiles. */
#include "inject/hook/hook.h"
#include "inject/hook/lineage.h"
#include "inject/hook/notice.h"

#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* GNU make exports these. The last two are the parts of -p that are about files and patterns. */
extern char *gmk_expand(const char *text) __attribute__((weak));
extern void print_file_data_base(void) __attribute__((weak));
extern void print_rule_data_base(void) __attribute__((weak));

bool notice_gets_rules(void)
{
    return hook.in_make && gmk_expand && print_file_data_base && print_rule_data_base;
}

static void write_rules(void)
{
    static char room[1 << 16];
    char path[SESSION_PATH + 32];

    snprintf(path, sizeof path, "%s/" LOOK_RULES_PREFIX "%" PRId64, hook.session->scratch,
             session_new_id(hook.session));
    if (fflush(stdout) != 0)
        return;
    const int old = dup(STDOUT_FILENO);
    const int fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (old >= 0 && fd >= 0 && dup2(fd, STDOUT_FILENO) >= 0) {
        setlocale(LC_ALL, "C");
        setvbuf(stdout, room, _IOFBF, sizeof room); /* make has it write each line */
        puts(gmk_expand("$(CURDIR)"));
        printf("# %s\n", gmk_expand("$(MAKEFILE_LIST)"));
        print_rule_data_base();
        print_file_data_base();
        fflush(stdout);
        dup2(old, STDOUT_FILENO);
    }
}

HOOK_EXPORT void exit(int status)
{
    if (notice_gets_rules() && !lineage_is_child())
        write_rules();
    HOOK_NEXT(exit)(status);
    _exit(status);
}
