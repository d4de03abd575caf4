#include "lang/syntax/charset.h"

#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>

const char *charset_of(const struct strvec *command)
{
    for (size_t i = command->count; i-- > 0;) {
        const char *const word = command->items[i];
        const char *const charset =
            word[0] && word[1] == 'f' ? text_after(word, "-finput-charset=") : NULL;
        if (charset)
            return charset;
    }
    return "";
}

static bool convert(const struct buf *text, const char *from, const char *to, struct buf *out)
{
    iconv_t converter = iconv_open(to, from);
    char *in = text->data, chunk[4096];
    size_t left = text->length;
    bool fine = (intptr_t)converter != -1;

    if (!fine)
        return false;
    buf_add(out, "", 0);
    while (fine && left > 0) {
        char *end = chunk;
        size_t room = sizeof chunk;
        fine = iconv(converter, &in, &left, &end, &room) != (size_t)-1 || errno == E2BIG;
        buf_add(out, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    return fine;
}

static size_t count_ascii(const struct buf *text)
{
    size_t count = 0;

    for (size_t i = 0; i < text->length; i++)
        count += (unsigned char)text->data[i] < 128;
    return count;
}

static bool replace_if(bool wanted, struct buf *text, struct buf *other)
{
    buf_free(wanted ? text : other);
    if (wanted)
        *text = *other;
    return wanted;
}

bool charset_make_readable(struct buf *text, const char *charset)
{
    struct buf read = {0};

    return replace_if(*charset && convert(text, charset, "UTF-8", &read) &&
                          count_ascii(&read) != count_ascii(text),
                      text, &read);
}

void charset_restore(struct buf *text, const char *charset)
{
    struct buf written = {0};

    replace_if(charset && *charset && convert(text, "UTF-8", charset, &written), text, &written);
}
