#include "store/inputs.h"

#include "base/mem.h"

char *inputs_change(const struct config *config, const struct input *input)
{
    (void)config;
    return stamp_same_file(input->path, &input->stamp, input->digest) ? NULL
                                                                      : mem_strdup(input->path);
}
