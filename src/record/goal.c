#include "record/goal.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/folder.h"

#include <string.h>
#include <sys/stat.h>

static const char *goal_of(const struct unit *unit, bool by_source)
{
    return by_source ? path_with_suffix(unit->source, ".i") : unit->output + strlen("units/");
}

char *goal_find(const struct config *config, const char *goal, const struct unit **found)
{
    const char *const wanted = config_short_path(config, path_locate(goal));
    struct strvec choices = {0};
    bool differ = false;

    *found = NULL;
    for (int by_source = 0; by_source <= 1 && !*found; by_source++) {
        for (size_t i = 0; i < config->unit_count; i++) {
            const struct unit *const unit = &config->units[i];
            if (!text_is(goal_of(unit, by_source), wanted))
                continue;
            differ |= *found && !digest_same((*found)->text, unit->text);
            strvec_add(&choices, goal_of(*found = unit, false));
        }
    }
    if (!*found)
        return mem_format("the build compiles nothing that gives %s; `gmpp list` shows its units",
                          goal);
    if (differ)
        return mem_format("%s is compiled in several ways; make one of: %s", (*found)->source,
                          strvec_join(&choices, " "));
    return NULL;
}

const char *goal_find_results(const char *out, const char *config, struct timespec start)
{
    const char *const names[] = {config, mem_format("%s" FOLDER_INCOMPLETE, config)};
    struct stat status;

    for (size_t i = COUNT_OF(names); i-- > 0;)
        if (stat(mem_format("%s/%s/manifest.json", out, names[i]), &status) == 0 &&
            fs_nanoseconds(status.st_mtim) >= fs_nanoseconds(start))
            return names[i];
    return NULL;
}
