/* libFuzzer's entry for a compiler's output. */
#include "text_checks.h"

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length);

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length)
{
    check_output(bytes, length);
    return 0;
}
