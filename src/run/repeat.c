#include "run/repeat.h"

#include "base/mem.h"

char *repeat_config(const struct config *config, const struct repeat *how)
{
    (void)how;
    return mem_format("the record of %s does not say how it was run; run gmpp again once",
                      config->name);
}
