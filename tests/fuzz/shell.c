/* libFuzzer's entry for the shell reader. The sanitizers judge it, and so do the bounds below. */
#include "base/mem.h"
#include "inject/probe/fate.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length);

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length)
{
    char *const text = mem_strndup((const char *)bytes, length);
    char *const argv[] = {(char[]){"cc"}, (char[]){"-c"}, (char[]){"a.c"}, NULL};

    for (int exits = 0; exits <= 1; exits++) {
        const struct fate_answer answer =
            fate_ask(&(struct fate_question){text, exits, argv, "a.o"});
        if (answer.least > answer.most || answer.most > FATE_UNKNOWN)
            abort();
    }
    free(text);
    return 0;
}
