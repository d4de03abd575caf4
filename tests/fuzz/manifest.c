/* libFuzzer's entry for a manifest.json of format 1. What is accepted must be safe to use. */
#include "record/format1.h"
#include "record/pack.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length);

static void check(const struct config *config)
{
    struct buf packed = {0};

    for (size_t u = 0; u < config->unit_count; u++) {
        const struct unit *const unit = &config->units[u];
        if (unit->directory[0] != '/' || unit->read_count == 0 || unit->preprocess.count < 2)
            abort();
        for (size_t i = 0; i < unit->read_count; i++)
            if (config->files[unit->reads[i]].path[0] != '/')
                abort();
    }
    pack_config(config, &packed);
    buf_free(&packed);
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length)
{
    struct config config = {0};
    json_t *const root = json_loadb((const char *)bytes, length, 0, NULL);
    char *const error = format1_read("fuzzed", root, &config);

    if (!error)
        check(&config);
    else if (strncmp(error, "fuzzed", strlen("fuzzed")) != 0)
        abort();
    free(error);
    json_decref(root);
    return 0;
}
