/* libFuzzer's entry for .map files. */
#include "gm_checks.h"

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length);

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length)
{
    check_map(bytes, length);
    return 0;
}
