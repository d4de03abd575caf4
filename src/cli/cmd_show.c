#include "base/choose.h"
#include "base/mem.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "query/choices.h"
#include "query/groups.h"
#include "query/show.h"
#include "render/paint.h"
#include "render/tidy.h"
#include "trace/dialect.h"

#include <stdio.h>
#include <stdlib.h>

struct request {
    enum view view;
    const char *function, *unit;
    bool tidies, numbers;
};

static void print_line(const char *text, const unsigned char *paints, size_t start, size_t end)
{
    static const enum colour colours[] = {
        [PAINT_PLAIN] = COLOUR_NONE,        [PAINT_COMMENT] = COLOUR_CYAN,
        [PAINT_DIRECTIVE] = COLOUR_MAGENTA, [PAINT_LITERAL] = COLOUR_GREEN,
        [PAINT_NUMBER] = COLOUR_RED,        [PAINT_KEYWORD] = COLOUR_YELLOW};

    for (size_t stop; start < end; start = stop) {
        for (stop = paints ? start : end; stop < end && paints[stop] == paints[start];)
            stop++;
        terminal_write(paints ? colours[paints[start]] : COLOUR_NONE, text + start, stop - start);
    }
}

static void print_listing(const struct listing *listing, struct dialect dialect, bool numbers)
{
    unsigned char *const paints =
        terminal_has_colour() && listing->count > 0
            ? paint_text(listing->text.data, listing->text.length, dialect)
            : NULL;

    for (size_t i = 0; i < listing->count; i++) {
        const struct listing_line *const line = &listing->lines[i];
        char number[16];
        snprintf(number, sizeof number, "%6.u\t", line->number);
        if (numbers)
            terminal_print(line->expanded ? COLOUR_BOLD : COLOUR_DIM, number);
        print_line(listing->text.data, paints, line->start,
                   line->start + listing_length(listing, i));
    }
    free(paints);
}

static _Noreturn void list_choices(const struct selection *selection, const struct subject *subject,
                                   const struct editions *editions)
{
    const struct strvec *const choices = choices_of(selection, subject, editions);

    diag_warn("%s has %zu different texts; choose one by adding an option from its line",
              subject->name, editions->count);
    for (size_t i = 0; i < editions->count; i++)
        fprintf(stderr, "  %s\n", groups_brief_list(&choices[i]));
    exit(STATUS_CANNOT_START);
}

static int show(const struct selection *selection, const struct subject *subject,
                const struct request *request)
{
    struct strvec functions = {0};
    struct editions editions;

    bool fine = show_editions(subject, request->view, request->function, &editions, &functions);
    if (editions.count == 0 && fine)
        diag_fatal("%s is in a folder of the compiler's own; try --view full", subject->name);
    if (editions.count == 0)
        return STATUS_FAILED;
    if (editions.count > 1)
        list_choices(selection, subject, &editions);
    struct edition *const edition = &editions.items[0];
    if (request->function && edition->listing.count == 0)
        choose_one("live function", &functions, request->function);
    if (edition->listing.count == 0 && request->view == VIEW_EXPANDED)
        diag_warn("%s has no live code; --view active shows its directives too", subject->name);
    if (!fine)
        diag_warn("this is the text for the other units only");
    const struct dialect dialect = dialect_of(subject->units[edition->units[0]]);
    if (request->tidies && !dialect.assembler)
        tidy_listing(&edition->listing);
    terminal_open();
    print_listing(&edition->listing, dialect, request->numbers);
    return terminal_close(fine ? STATUS_FINE : STATUS_FAILED);
}

int cmd_show(int argc, char **argv)
{
    static const struct option options[] = {
        {"view", required_argument, NULL, 'V'}, {"function", required_argument, NULL, 'F'},
        {"format", no_argument, NULL, 'T'},     {"number", no_argument, NULL, 'n'},
        {"unit", required_argument, NULL, 'U'}, {0}};
    struct command_line line = {argc, argv, "n", options, .reads = true};
    struct request request = {.view = VIEW_EXPANDED};
    struct selection selection;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'V')
            request.view = reading_view(optarg, VIEW_FULL);
        else if (option == 'F')
            request.function = optarg;
        else if (option == 'U')
            request.unit = optarg;
        request.tidies |= option == 'T';
        request.numbers |= option == 'n';
    }
    command_expect(&line, 1, 1, "a file");
    reading_select(&line, request.unit, &selection);
    const struct subject subject = subject_find(&selection, line.operands.items[0]);
    return show(&selection, &subject, &request);
}
