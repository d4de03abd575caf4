/* clang-format sees the whole view, for context, but only the long lines are taken from its
 * answer. It changes nothing but spacing, so they are found there by their other characters. */
#include "query/render/tidy.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/proc.h"
#include "base/strvec.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 80 };

static const char style[] =
    "--style={BasedOnStyle: LLVM, IndentWidth: 4, ColumnLimit: 80, SortIncludes: false, "
    "SortUsingDeclarations: false, BreakStringLiterals: false, ReflowComments: false, "
    "FixNamespaceComments: false, AlignAfterOpenBracket: DontAlign}";

static bool is_long(const struct listing *listing, size_t line)
{
    return listing->lines[line].expanded && listing->lines[line].pin.line == 0 &&
           listing_length(listing, line) > WIDTH + 1;
}

static bool run_formatter(const struct listing *listing, struct buf *formatted)
{
    const int input = proc_open_sink();
    struct strvec argv = {0};

    strvec_add(&argv, "clang-format");
    strvec_add(&argv, style);
    for (size_t i = 0, first = 0; i < listing->count; i++) {
        first = i > 0 && is_long(listing, i - 1) ? first : i;
        if (is_long(listing, i) && (i + 1 == listing->count || !is_long(listing, i + 1)))
            strvec_adopt(&argv, mem_format("--lines=%zu:%zu", first + 1, i + 1));
    }
    const bool ran =
        fs_write_all(input, listing->text.data, listing->text.length) &&
        lseek(input, 0, SEEK_SET) == 0 &&
        proc_capture(&(struct proc){.argv = argv.items, .in = input}, formatted, NULL) == 0;
    close(input);
    strvec_free(&argv);
    return ran;
}

/* Steps through the formatted text past what a line holds; NULL if more than spacing changed. */
static const char *past_line(const char *formatted, const char *line, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (isspace((unsigned char)line[i]) || line[i] == '\\')
            continue;
        formatted += strspn(formatted, " \t\n\r\f\v\\");
        if (*formatted++ != line[i])
            return NULL;
    }
    return formatted;
}

/* Appends formatted text in a line's place, moved sideways to that line's indentation. */
static void add_formatted(struct listing *out, const struct listing *in, size_t line,
                          const char *all, const char *start, const char *end)
{
    const char *const old = in->text.data + in->lines[line].start;
    const uint32_t number = in->lines[line].number;
    const char *row = start += strspn(start, " \t\n\r\f\v\\");

    while (row > all && row[-1] != '\n')
        row--;
    const size_t margin = strspn(row, " ");
    while (start < end) {
        const size_t length = strcspn(start, "\n");
        listing_add(out, old, strspn(old, " \t"), number);
        listing_add(out, start, start + length < end ? length : (size_t)(end - start), number);
        listing_add(out, "\n", 1, number);
        out->lines[out->count - 1].expanded = true;
        start += length + (start[length] != '\0');
        start += strspn(start, " ") < margin ? strspn(start, " ") : margin;
    }
}

bool tidy_listing(struct listing *listing)
{
    struct listing tidy = {0};
    struct buf formatted = {0};
    bool any = false;

    for (size_t i = 0; i < listing->count; i++)
        any |= is_long(listing, i);
    if (!any)
        return true;
    const char *at = run_formatter(listing, &formatted) ? formatted.data : NULL;
    for (size_t i = 0; at && i < listing->count; i++) {
        const char *const end =
            past_line(at, listing->text.data + listing->lines[i].start, listing_length(listing, i));
        if (end && is_long(listing, i))
            add_formatted(&tidy, listing, i, formatted.data, at, end);
        else
            listing_copy(&tidy, listing, i, 1);
        at = end;
    }
    const bool done = at != NULL;
    listing_free(done ? listing : &tidy);
    if (done)
        *listing = tidy;
    else
        diag_warn("long lines are left as they are: --format needs a working clang-format");
    buf_free(&formatted);
    return done;
}
