#include "inject/shim/copier.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/shim/force.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct copy {
    const struct shim *shim;
    struct strvec sources;
    const char *destination;
    bool does_more;         /* than copy to those names, as with install -s */
    struct strvec to_force; /* placeholders whose copies must be real */
};

static void parse(struct copy *copy, const struct strvec *words)
{
    const bool installs = !text_is(path_base(copy->shim->program), "cp");

    for (size_t i = 1; i < words->count; i++) {
        const char *const word = words->items[i];
        if (word[0] != '-')
            strvec_add(&copy->sources, word);
        else if (text_is(word, "-t") && i + 1 < words->count)
            copy->destination = words->items[++i];
        else if (installs && text_among(word, "-m -o -g"))
            i++;
        else if (word[1] == '-' ? !text_among(word, "--recursive --archive --force --verbose")
                                : strpbrk(word, "stST") != NULL)
            copy->does_more = true;
    }
    if (!copy->destination && !copy->does_more && copy->sources.count >= 2)
        copy->destination = copy->sources.items[--copy->sources.count];
    copy->does_more |= !copy->destination;
}

static void note_file(struct copy *copy, const char *from, const char *to,
                      const struct stat *status)
{
    const struct shim *const shim = copy->shim;
    struct product_entry product = {.kind = PRODUCT_COPY};

    /* The loader reads a shared library with no call that the hook sees. */
    if (rawfile_placeholder(AT_FDCWD, from, status) &&
        (copy->does_more || !shim_may_write(shim, to) || strstr(path_base(to), ".so")))
        strvec_add(&copy->to_force, from);
    if (copy->does_more || !(session_wrote(shim->session, status) || language_is_object(from) ||
                             text_ends(from, ".a")))
        return;
    product.output = path_locate(to);
    strvec_adopt(&product.inputs, path_resolve(from));
    product_report(shim->session, shim->line.id, &product);
}

static void note_tree(struct copy *copy, const char *from, const char *to, bool follows_link)
{
    struct strvec names = {0};
    struct stat status;

    if ((follows_link ? stat : lstat)(from, &status) != 0)
        return;
    if (S_ISREG(status.st_mode))
        note_file(copy, from, to, &status);
    if (S_ISDIR(status.st_mode))
        fs_list(from, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const inner = path_join(from, names.items[i]), *const copied =
                                                                 path_join(to, names.items[i]);
        note_tree(copy, inner, copied, false);
        free(inner);
        free(copied);
    }
    strvec_free(&names);
}

void copier_run(const struct shim *shim, const struct strvec *words)
{
    struct copy copy = {.shim = shim};

    parse(&copy, words);
    const char *const destination = copy.destination ? copy.destination : ".";
    for (size_t i = 0; i < copy.sources.count; i++) {
        const char *const source = copy.sources.items[i];
        const char *const name = text_ends(source, "/.") ? "." : path_base(path_clean("/", source));
        note_tree(&copy, source,
                  fs_is_folder(destination) ? path_join(destination, name) : destination, true);
    }
    force_paths(shim, copy.to_force.items, NULL);
    shim_become(shim, shim->program, shim->argv, copy.does_more ? 0 : LINE_COPIES);
}
