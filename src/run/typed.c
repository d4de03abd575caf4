#include "run/typed.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/invocation.h"
#include "lang/cc/profile.h"
#include "lang/cc/words.h"

#include <stdlib.h>
#include <strings.h>

/* A kernel is for a device's compiler, which is never here. */
static const char *opencl_profile(const struct strvec *words)
{
    const char *version = "1.2";

    for (size_t i = 0; i < words->count; i++) {
        const char *const standard = text_after(words->items[i], "-cl-std=");
        if (standard && (strncasecmp(standard, "CL", 2) != 0 ||
                         !text_among(standard + 2, "1.0 1.1 1.2 2.0 3.0")))
            diag_fatal("-cl-std= takes CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0, not '%s'", standard);
        version = standard ? standard + 2 : version;
    }
    return mem_format("opencl-%s", version);
}

static void read_command(const struct strvec *typed, const char *profile, struct invocation *call)
{
    const char *const chosen = getenv("CC");
    struct strvec words = {0};

    if (chosen && !profile)
        words_split(&words, chosen, WORDS_SHELL);
    if (words.count == 0)
        strvec_add(&words, "cc");
    const size_t first_operand = words.count;
    strvec_add_all(&words, typed->items);
    invocation_parse(call, words.items);
    if (call->stage == STAGE_LINK && (!call->output || language_is_object(call->output))) {
        strvec_add(&words, "-c");
        invocation_parse(call, words.items);
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const input = &call->arguments[i];
        if (input->language && !fs_exists(input->value))
            diag_fatal("cannot read %s:", input->value);
        if (input->is_input && !invocation_is_unit(input) && call->stage != STAGE_LINK &&
            input->at >= first_operand)
            diag_fatal("%s is not named like a source; put -x %s before it", input->value,
                       strcasecmp(path_suffix(input->value), ".cl") == 0 ? "cl" : "c");
    }
    if (invocation_declined(call) || call->unit_count == 0)
        diag_fatal("that command makes no unit: %s",
                   invocation_declined(call) ? invocation_declined(call) : "it has no source");
}

struct typed typed_read(const struct strvec *words, const char *profile)
{
    struct typed typed = {0};
    struct invocation call;

    read_command(words, profile, &call);
    for (size_t i = 0; i < call.argument_count; i++) {
        const struct argument *const source = &call.arguments[i];
        if (!invocation_is_unit(source))
            continue;
        const char *const name = !profile && text_is(source->language->name, "cl")
                                     ? opencl_profile(&call.words)
                                     : profile;
        struct direct_command *const command = MEM_APPEND(typed.commands, typed.count);
        *command = (struct direct_command){.directory = path_resolve("."),
                                           .profile = name ? profile_load(name)->path : NULL};
        invocation_for_source(&call, source, &command->argv);
    }
    typed.response_files = call.response_files;
    return typed;
}
