#include "lang/cc/words.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"

#include <ctype.h>
#include <string.h>

enum { MOST_FILES = 2000, SAFE_COMMAND_BYTES = 100000 };

static const char blanks[] = " \t\r\n\f\v";

static bool backslash_quotes(char next, char quote, enum words_syntax syntax)
{
    if (next == '\0')
        return false;
    return syntax == WORDS_RESPONSE || !quote || (quote == '"' && strchr("\"\\$`", next));
}

bool words_split(struct strvec *words, const char *text, enum words_syntax syntax)
{
    char quote = '\0';

    while (*(text += strspn(text, blanks))) {
        struct buf word = {0};
        for (; *text && (quote || !strchr(blanks, *text)); text++) {
            if (*text == '\\' && backslash_quotes(text[1], quote, syntax))
                buf_add_char(&word, *++text);
            else if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || (*text == '\'' && syntax != WORDS_DATABASE)))
                quote = *text;
            else
                buf_add_char(&word, *text);
        }
        strvec_adopt(words, buf_take(&word));
    }
    return !quote;
}

void words_expand(struct strvec *words, char *const *argv, struct strvec *files)
{
    for (; argv && *argv; argv++) {
        struct buf text = {0};
        struct strvec inner = {0};

        if (**argv != '@' || !buf_read_file(&text, *argv + 1)) {
            strvec_add(words, *argv);
        } else {
            strvec_add(files, *argv + 1);
            if (files->count > MOST_FILES)
                diag_fatal("%s: more than %d response files; does one name itself?", *argv + 1,
                           MOST_FILES);
            words_split(&inner, text.data, WORDS_RESPONSE);
            words_expand(words, inner.items, files);
        }
        strvec_free(&inner);
        buf_free(&text);
    }
}

void words_fit(struct strvec *argv, const char *response_path)
{
    struct strvec shorter = {0};
    struct buf text = {0};

    for (size_t i = 1; i < argv->count; i++) {
        buf_add_char(&text, '"');
        for (const char *byte = argv->items[i]; *byte; byte++) {
            if (*byte == '"' || *byte == '\\')
                buf_add_char(&text, '\\');
            buf_add_char(&text, *byte);
        }
        buf_add_text(&text, "\"\n");
    }
    if (text.length > SAFE_COMMAND_BYTES) {
        if (!fs_write_file(response_path, text.data, text.length))
            diag_fatal("cannot write %s:", response_path);
        strvec_add(&shorter, argv->items[0]);
        strvec_adopt(&shorter, mem_format("@%s", response_path));
        strvec_free(argv);
        *argv = shorter;
    }
    buf_free(&text);
}

bool words_is_assignment(const char *word)
{
    const char *end = word;

    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > word && *end == '=';
}
