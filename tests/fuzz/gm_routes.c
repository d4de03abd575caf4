/* libFuzzer's entry for .routes files. */
#include "gm_checks.h"

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length);

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length)
{
    check_routes(bytes, length);
    return 0;
}
