#include "base/choose.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/command.h"
#include "front/cli/terminal.h"
#include "front/cli/where_print.h"
#include "query/groups.h"
#include "query/render/paint.h"
#include "query/render/tidy.h"
#include "query/show.h"
#include "query/trace/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct request {
    struct show_request show;
    bool tidies, numbers, json;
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
                                   const struct editions *editions, bool is_narrowed)
{
    const struct strvec *const choices = choices_of(selection, subject, editions);

    diag_warn("%s has %zu different texts; choose one by adding an option from its line",
              subject->name, editions->count);
    for (size_t i = 0; i < editions->count; i++)
        fprintf(stderr, "  %s%s\n", groups_brief_list(&choices[i]),
                is_narrowed && editions->items[i].listing.count == 0 ? "  # not live there" : "");
    exit(STATUS_CANNOT_START);
}

static struct dialect dialect_for(const struct subject *subject, const struct edition *edition)
{
    return dialect_of(subject->units[edition->units[0]]);
}

static json_t *lines_json(const struct listing *listing)
{
    json_t *const lines = json_array();

    for (size_t i = 0; i < listing->count; i++) {
        const struct listing_line *const line = &listing->lines[i];
        const char *const text = listing->text.data + line->start;
        size_t length = listing_length(listing, i);
        while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '\r'))
            length--;
        json_array_append_new(
            lines,
            json_pack("{so so sb}", "line", line->number ? json_integer(line->number) : json_null(),
                      "text", json_text_n(text, length), "expanded", line->expanded));
    }
    return lines;
}

static void print_json(const struct selection *selection, const struct subject *subject,
                       enum view view, const struct editions *editions)
{
    const struct groups groups = groups_of(selection);
    json_t *const texts = json_array();

    for (size_t i = 0; i < editions->count; i++) {
        const struct edition *const edition = &editions->items[i];
        bool *const marked = mem_alloc(selection->unit_count, sizeof *marked);
        for (size_t u = 0; u < edition->unit_count; u++)
            marked[subject->indices[edition->units[u]]] = true;
        json_array_append_new(texts, json_pack("{so so}", "targets",
                                               answers_targets_json(selection, &groups, marked),
                                               "lines", lines_json(&edition->listing)));
        free(marked);
    }
    command_print_json(selection, json_pack("{so ss so}", "file", json_text(subject->name), "view",
                                            command_view_name(view), "texts", texts));
}

/* Says why there is nothing to print. That is fatal if what was asked for does not exist. */
static void explain_emptiness(const struct subject *subject, const struct show_request *request,
                              const struct shown *shown)
{
    for (size_t i = 0; i < shown->editions.count; i++)
        if (shown->editions.items[i].listing.count > 0)
            return;
    if (request->function && shown->functions.count == 0)
        diag_fatal("no live function '%s'; %s defines none", request->function, subject->name);
    if (request->function)
        choose_expect("live function", &shown->functions, request->function);
    if (request->first_line > shown->line_count)
        diag_fatal("%s has no line %u; it ends at line %u", subject->name, request->first_line,
                   shown->line_count);
    if (request->view == VIEW_EXPANDED && request->first_line > 0)
        diag_warn("%s has no live code in those lines; `gmpp why %s:%u` tells why, and --view "
                  "active shows directives too",
                  subject->name, text_quoted(subject->name), request->first_line);
    else if (request->view == VIEW_EXPANDED)
        diag_warn("%s has no live code; --view active shows its directives too", subject->name);
    else if (request->first_line > 0)
        diag_warn("%s has nothing live in those lines; `gmpp why %s:%u` tells why", subject->name,
                  text_quoted(subject->name), request->first_line);
}

static int show(const struct selection *selection, const struct subject *subject,
                const struct request *request)
{
    const struct shown shown = show_editions(subject, &request->show);
    const struct editions *const editions = &shown.editions;
    const int status = shown.complete ? STATUS_FINE : STATUS_FAILED;

    if (editions->count == 0 && shown.complete)
        diag_fatal("%s is not read now by any selected unit", subject->name);
    if (editions->count == 0)
        return STATUS_FAILED;
    if (editions->count > 1 && !request->json)
        list_choices(selection, subject, editions,
                     request->show.function || request->show.first_line > 0);
    explain_emptiness(subject, &request->show, &shown);
    for (size_t i = 0; i < shown.idle.count; i++)
        diag_warn("no macro fits '%s' in the units that read %s", shown.idle.items[i],
                  subject->name);
    if (!shown.complete)
        diag_warn("this is the text for the other units only");
    for (size_t i = 0; i < editions->count; i++) {
        if (request->tidies && !dialect_for(subject, &editions->items[i]).assembler)
            tidy_listing(&editions->items[i].listing);
        if (!request->numbers && !request->json)
            listing_add_pins(&editions->items[i].listing);
    }
    if (request->json) {
        print_json(selection, subject, request->show.view, editions);
        return status;
    }
    terminal_open();
    print_listing(&editions->items->listing, dialect_for(subject, editions->items),
                  request->numbers);
    return status;
}

/* Reads a line's number, and moves past it; absent if there are no digits. */
static uint32_t read_line(const char **at, uint32_t absent)
{
    const size_t digits = strspn(*at, "0123456789");
    const unsigned long line = digits > 0 ? strtoul(*at, NULL, 10) : absent;

    *at += digits;
    return line < UINT32_MAX ? (uint32_t)line : UINT32_MAX;
}

/* Cuts :FIRST-LAST off a name, or :LINE, :FIRST- or :-LAST. */
static void cut_range(char *name, struct show_request *request)
{
    char *const colon = strrchr(name, ':');

    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789-")] || fs_exists(name))
        return;
    const char *at = colon + 1;
    request->first_line = request->last_line = read_line(&at, 1);
    if (*at == '-') {
        at++;
        request->last_line = read_line(&at, UINT32_MAX);
    }
    if (*at || request->first_line == 0 || request->last_line < request->first_line)
        diag_fatal("'%s' is no range of lines; write FILE:FIRST-LAST, as in main.c:10-20",
                   colon + 1);
    if (request->view == VIEW_FULL)
        diag_fatal("the full view holds many files, so it takes no range of lines");
    *colon = '\0';
}

/* Returns the file with the definition that is in force; fatal unless there is just one. */
static const char *file_of_function(const struct selection *selection, const char *function)
{
    const struct where where = where_expect(selection, function);
    const struct groups groups = where_groups(selection);
    struct strvec files = {0};

    for (const struct where_name *name = where.names; name && name < where.names + where.count;
         name++)
        for (const struct meaning *meaning = name->meanings;
             meaning && meaning < name->meanings + name->count; meaning++)
            for (size_t g = 0; g < groups.count && meaning->site.kind == DECLARED_FUNCTION; g++) {
                const enum where_fate fate = where_fate(selection, name, meaning, &groups.items[g]);
                if (fate == FATE_IN_FORCE || fate == FATE_IN_DOUBT)
                    strvec_add(&files, meaning->site.origin.name);
            }
    strvec_sort_unique(&files);
    if (files.count == 1)
        return files.items[0];
    if (files.count == 0)
        diag_warn(
            "no selected target compiles a function '%s'; `gmpp where %s` tells what there is",
            function, text_quoted(function));
    else
        diag_warn("%zu files define '%s'; name one, or choose with --config or --target: %s",
                  files.count, function, strvec_join(&files, ", "));
    exit(files.count == 0 ? STATUS_FAILED : STATUS_CANNOT_START);
}

int cmd_show(int argc, char **argv)
{
    static const struct option options[] = {{"view", required_argument, NULL, 'V'},
                                            {"function", required_argument, NULL, 'F'},
                                            {"format", no_argument, NULL, 'T'},
                                            {"number", no_argument, NULL, 'n'},
                                            {0}};
    struct command_line line = {argc, argv, "n", options, .takes = TAKES_QUESTION | TAKES_POLICY};
    struct request request = {.show.view = VIEW_EXPANDED};
    struct selection selection;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'V')
            request.show.view = command_view(optarg, VIEW_FULL);
        else if (option == 'F')
            request.show.function = optarg;
        request.tidies |= option == 'T';
        request.numbers |= option == 'n';
    }
    command_expect(&line, !request.show.function, 1, "a file, or --function");
    request.json = request.show.holds_all = line.json;
    request.show.policy = line.policy;
    command_check_policy(&line, request.show.view);
    if (line.operands.count > 0)
        cut_range(line.operands.items[0], &request.show);
    command_select(&line, &selection);
    const struct subject subject = command_subject(
        &selection, line.operands.count > 0 ? line.operands.items[0]
                                            : file_of_function(&selection, request.show.function));
    return show(&selection, &subject, &request);
}
