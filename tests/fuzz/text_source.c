/* libFuzzer's entry for sources. */
#include "text_checks.h"

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length);

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length)
{
    check_source(bytes, length);
    return 0;
}
