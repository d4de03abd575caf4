#include "base/env.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

static const char *value_in(const char *entry, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : NULL;
}

const char *env_get(char *const *env, const char *name)
{
    const char *value = NULL;

    for (; env && *env && !value; env++)
        value = value_in(*env, name);
    return value;
}

char *env_name(const char *entry)
{
    return mem_strndup(entry, strcspn(entry, strchr(entry, '=') ? "=" : " "));
}

void env_set(struct strvec *env, const char *name, const char *value)
{
    char *const entry = value ? mem_format("%s=%s", name, value) : NULL;
    size_t kept = 0;

    for (size_t i = 0; i < env->count; i++) {
        if (value_in(env->items[i], name))
            free(env->items[i]);
        else
            env->items[kept++] = env->items[i];
    }
    env->count = kept;
    if (entry)
        strvec_adopt(env, entry);
    else if (env->items)
        env->items[kept] = NULL;
}
