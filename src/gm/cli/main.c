/* gm-route. A command works either on the local card, through GM, or on a map, with no GM. */
#include "base/mem.h"
#include "base/text.h"
#include "gm/cli/commands.h"
#include "gm/fabric/mapfile.h"

#include <stdlib.h>

#define ANY SIZE_MAX

static const struct command {
    struct request_shape shape;
    int (*on_card)(const struct request *, struct card *);
    int (*on_map)(const struct request *, const struct fabric *);
} commands[] = {
    {{"table", "[--json]", "unit json", 0, 0}, command_table, NULL},
    {{"set", "HOST ROUTE", "unit", 2, ANY}, command_set, NULL},
    {{"send", "HOST [--via ROUTE] [--port N] MESSAGE", "unit via port", 2, 2}, command_send, NULL},
    {{"listen", "[--port N] [--count N]", "unit port count", 0, 0}, command_listen, NULL},
    {{"save", "[FILE.routes]", "unit", 0, 1}, command_save, NULL},
    {{"load", "FILE.routes", "unit", 1, 1}, command_load, NULL},
    {{"trace", "--map MAP FROM ROUTE", "map down", 2, ANY}, NULL, command_trace},
    {{"paths", "--map MAP [--max N] FROM TO", "map down max", 2, 2}, NULL, command_paths},
    {{"verify", "--map MAP FILE.routes", "map down", 1, 1}, NULL, command_verify},
    {{"dot", "--map MAP [FROM ROUTE]", "map down", 0, ANY}, NULL, command_dot},
};

static int run_on_card(const struct command *command, const struct request *request)
{
    struct card card;

    if (!card_open(&card, request->unit, request->port_id, command->on_card == command_listen))
        return STATUS_CANNOT_START;
    const int status = command->on_card(request, &card);
    card_close(&card);
    return status;
}

static bool mark_down(struct fabric *fabric, const struct strvec *lists)
{
    for (size_t i = 0; i < lists->count; i++) {
        char *const fault = fabric_mark_down(fabric, lists->items[i]);
        if (fault) {
            diag_warn("--down: %s", fault);
            free(fault);
            return false;
        }
    }
    return true;
}

static int run_on_map(const struct command *command, const struct request *request)
{
    struct fabric fabric = {0};
    struct reader reader;
    int status = STATUS_CANNOT_START;

    reader_open(&reader, request->map);
    const bool whole = mapfile_read(&reader, &fabric);
    reader_close(&reader);
    if (!whole)
        diag_warn("%s", reader.fault);
    else if (mark_down(&fabric, &request->down))
        status = command->on_map(request, &fabric);
    fabric_free(&fabric);
    return status;
}

static int run(const struct command *command, int argc, char **argv)
{
    struct request request;
    int status = STATUS_CANNOT_START;

    if (request_parse(&request, &command->shape, argc, argv))
        status = command->on_card ? run_on_card(command, &request) : run_on_map(command, &request);
    request_free(&request);
    return status;
}

int main(int argc, char **argv)
{
    diag_program = "gm-route";
    if (argc < 2)
        diag_fatal("no command; `gm-route --help` lists them");
    if (text_among(argv[1], "help --help -h"))
        request_help();
    if (text_is(argv[1], "--version")) {
        puts("gm-route " GMPP_VERSION);
        return diag_finish(STATUS_FINE);
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_is(argv[1], commands[i].shape.name))
            return diag_finish(run(&commands[i], argc - 1, argv + 1));
    if (argv[1][0] == '-')
        diag_fatal("the command comes before %s; `gm-route --help` lists them", argv[1]);
    diag_fatal("unknown command '%s'; `gm-route --help` lists them", argv[1]);
}
