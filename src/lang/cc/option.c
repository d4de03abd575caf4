#include "lang/cc/option.h"

#include "base/mem.h"
#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

enum form {
    FLAG,   /* -c */
    NEXT,   /* -Xlinker value */
    NEXT_2, /* -segaddr name address */
    NEXT_3, /* -sectcreate segment section file */
    JOINED, /* -Wl,value */
    EITHER, /* -Ivalue or -I value */
    LONG    /* --param=value or --param value */
};

static const size_t words_after[] = {
    [NEXT] = 1, [NEXT_2] = 2, [NEXT_3] = 3, [EITHER] = 1, [LONG] = 1};

static const struct row {
    enum option_reader reader;
    const char *name;
    enum form form;
    enum option_class class;
    const char *side_file;
} rows[] = {
#include "lang/cc/options.def"
};

/* Tells whether a word is a row's option. *joined gets the value that the word holds, or NULL. */
static bool fits(const struct row *row, const char *word, const char **joined)
{
    if (row->name[1] != word[1] && row->name[1] != '[') /* most rows end here */
        return false;
    if (strpbrk(row->name, "*[")) {
        const char *const equals = strchr(word, '=');
        *joined =
            equals && (row->form == FLAG || row->reader == READER_OBJCOPY) ? equals + 1 : NULL;
        return fnmatch(row->name, word, 0) == 0;
    }
    const char *const rest = text_after(word, row->name);
    *joined = rest && *rest ? rest + (row->form == LONG) : NULL;
    return rest && (!*rest || row->form == JOINED || row->form == EITHER ||
                    (row->form == LONG && *rest == '='));
}

struct option_match option_classify(enum option_reader reader, const char *word)
{
    for (size_t i = COUNT_OF(rows); i-- > 0;) {
        const struct row *const row = &rows[i];
        const bool applies =
            row->reader == reader || (reader == READER_CPP && row->reader == READER_DRIVER);
        const char *joined;

        if (applies && fits(row, word, &joined))
            return (struct option_match){.is_listed = true,
                                         .class = row->class,
                                         .following = joined ? 0 : words_after[row->form],
                                         .joined = joined ? joined : "",
                                         .side_file = row->side_file};
    }
    return (struct option_match){.class = OPTION_OTHER, .joined = ""};
}
