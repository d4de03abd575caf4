#include "query/texts.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/project.h"
#include "query/trace/versions.h"
#include "record/inputs.h"
#include "record/names.h"
#include "record/unsaved.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A NUL among the first bytes marks a binary file, as it does for git. */
enum { SNIFFED_BYTES = 8000, LARGEST_OTHER_TEXT = 16 << 20 };

static void enter(struct map *texts, const struct config *config, const char *path,
                  const struct file *file)
{
    char version[DIGEST_TEXT_BYTES] = "";

    if (file && (file->kept || config->as_recorded))
        digest_format(file->digest, version);
    struct text *const text =
        map_value(map_adopt(texts, mem_format("%s\1%s", path, version)), sizeof *text);
    if (!text->path)
        *text = (struct text){path, names_of(config, path), config, file,
                              .is_code = file || project_is_code(path)};
}

struct texts texts_list(const struct selection *selection)
{
    static struct strvec paths; /* the texts point into it */
    struct map found = {0};

    for (size_t c = 0; c < selection->config_count; c++) {
        const struct config *const config = selection->configs[c];
        for (size_t i = 0; i < config->file_count; i++)
            if (versions_is_own(config, &config->files[i]))
                enter(&found, config, config->files[i].path, &config->files[i]);
    }
    for (size_t c = 0; c < selection->config_count; c++) {
        const struct config *const config = selection->configs[c];
        for (size_t i = 0; i < config->input_count && !config->as_recorded; i++)
            if (config->inputs[i].kind == INPUT_FILE || config->inputs[i].kind == INPUT_DEFAULT)
                enter(&found, config, config->inputs[i].path, NULL);
    }
    if (!selection->configs[0]->as_recorded) {
        paths = project_files(selection, true);
        for (size_t i = 0; i < paths.count; i++)
            enter(&found, selection->configs[0], paths.items[i], NULL);
    }
    struct strvec keys = map_sorted_keys(&found);
    const struct texts texts = {mem_alloc(keys.count, sizeof *texts.items), keys.count};
    for (size_t i = 0; i < keys.count; i++)
        texts.items[i] = *(struct text *)map_get(&found, keys.items[i]);
    strvec_free(&keys);
    map_free_all(&found);
    return texts;
}

bool texts_read(const struct text *text, struct buf *bytes)
{
    struct stat status;

    bytes->length = 0;
    if (text->file && (text->file->kept || text->config->as_recorded))
        free(versions_read(text->config, text->file, bytes));
    else if (stat(text->path, &status) == 0 && S_ISREG(status.st_mode) &&
             status.st_size <= (text->is_code ? SOURCE_MOST_BYTES : LARGEST_OTHER_TEXT))
        unsaved_read_file(bytes, text->path);
    return bytes->length > 0 &&
           !memchr(bytes->data, 0, bytes->length < SNIFFED_BYTES ? bytes->length : SNIFFED_BYTES);
}

bool texts_is_assembly(const struct text *text)
{
    return text_among(path_suffix(text->path), ".S .sx .s");
}

struct source *texts_scan(const struct text *text, struct buf *bytes)
{
    return source_scan(bytes, (struct dialect){.assembler = texts_is_assembly(text)});
}

bool texts_may_hold(const char *bytes, size_t length, const char *glob)
{
    const char *longest = glob;
    size_t most = 0;

    for (const char *at = glob; *at && *at != '['; at += *at && *at != '[') {
        const size_t plain = strcspn(at, "*?[\\:");
        longest = plain > most ? at : longest;
        most = plain > most ? plain : most;
        at += plain;
    }
    return memmem(bytes, length, longest, most) != NULL;
}

const char *texts_find_word(const char *text, const char *at, const char *word)
{
    for (; (at = strstr(at, word)); at++) {
        const bool is_flag = at - text >= 2 && text_after(at - 2, "-D");
        if ((at == text || is_flag || !texts_is_name_byte(at[-1])) &&
            !texts_is_name_byte(at[strlen(word)]))
            return at;
    }
    return NULL;
}

bool texts_has_word(const char *text, const char *word)
{
    return texts_find_word(text, text, word) != NULL;
}

bool texts_is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}
