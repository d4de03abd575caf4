/* gm-route. A command works either on the local card, through GM, or on a map, with no GM. */
#include "base/embed.h"
#include "base/mem.h"
#include "base/text.h"
#include "gm/cli/command.h"

#include <ctype.h>
#include <getopt.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define ANY SIZE_MAX

enum { OPERAND = 1, USUAL_PORT = 2, LAST_PORT = 15, LAST_UNIT = 255 };
enum { USUAL_PATHS = 10, MOST_PATHS = 10000, MOST_MESSAGES = 1000000000 };

EMBED(gm_route_help, "src/gm/cli/help.txt");

static const struct command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *options; /* the long options that it takes, with spaces between */
    size_t least, most;  /* operands */
    int (*run)(const struct request *);
} commands[] = {
    {"table", "[--json]", "unit json", 0, 0, command_table},
    {"set", "HOST ROUTE", "unit", 2, ANY, command_set},
    {"send", "HOST [--via ROUTE] [--port N] MESSAGE", "unit via port", 2, 2, command_send},
    {"listen", "[--port N] [--count N]", "unit port count", 0, 0, command_listen},
    {"save", "[FILE.routes]", "unit", 0, 1, command_save},
    {"load", "FILE.routes", "unit", 1, 1, command_load},
    {"trace", "--map MAP FROM ROUTE", "map down", 2, ANY, command_trace},
    {"paths", "--map MAP [--max N] FROM TO", "map down max", 2, 2, command_paths},
    {"verify", "--map MAP FILE.routes", "map down", 1, 1, command_verify},
    {"dot", "--map MAP [FROM ROUTE]", "map down", 0, ANY, command_dot},
};

static const struct option options[] = {
    {"count", required_argument, NULL, 'c'}, {"down", required_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},        {"json", no_argument, NULL, 'j'},
    {"map", required_argument, NULL, 'm'},   {"max", required_argument, NULL, 'x'},
    {"port", required_argument, NULL, 'p'},  {"unit", required_argument, NULL, 'u'},
    {"via", required_argument, NULL, 'v'},   {0}};

static _Noreturn void help(void)
{
    fputs(gm_route_help, stdout);
    exit(diag_finish(STATUS_FINE));
}

/* Frees the reason. */
static _Noreturn void refuse(const struct command *command, char *reason)
{
    diag_warn("%s", reason);
    free(reason);
    fprintf(stderr, "usage: %s %s %s\n", diag_program, command->name, command->usage);
    exit(STATUS_CANNOT_START);
}

static unsigned read_number(const struct command *command, const struct option *option,
                            unsigned least, unsigned most)
{
    char *end;
    const unsigned long value = strtoul(optarg, &end, 10);

    if (!isdigit((unsigned char)*optarg) || *end || value < least || value > most)
        refuse(command, mem_format("--%s takes a number from %u to %u, not '%s'", option->name,
                                   least, most, optarg));
    return (unsigned)value;
}

static void take_option(struct request *request, const struct command *command,
                        const struct option *option)
{
    if (option->val == 'c')
        request->count = read_number(command, option, 1, MOST_MESSAGES);
    else if (option->val == 'x')
        request->most = read_number(command, option, 1, MOST_PATHS);
    else if (option->val == 'p')
        request->port_id = read_number(command, option, 0, LAST_PORT);
    else if (option->val == 'u')
        request->unit = read_number(command, option, 0, LAST_UNIT);
    else if (option->val == 'd')
        strvec_add(&request->down, optarg);
    else if (option->val == 'j')
        request->json = true;
    else if (option->val == 'm')
        request->map = optarg;
    else
        request->via = optarg;
}

/* As getopt_long, but a route such as -8,-2 is an operand. */
static int next_word(int argc, char **argv, int *index)
{
    if (optind < argc && argv[optind][0] == '-' && isdigit((unsigned char)argv[optind][1])) {
        optarg = argv[optind++];
        return OPERAND;
    }
    return getopt_long(argc, argv, "-:h", options, index);
}

/* Takes the arguments from the command's name on. */
static int run(const struct command *command, int argc, char **argv)
{
    static struct request request = {.port_id = USUAL_PORT, .most = USUAL_PATHS};
    int index = 0;

    for (int at = optind, word; (word = next_word(argc, argv, &index)) != -1; at = optind) {
        if (word == 'h')
            help();
        else if (word == OPERAND)
            strvec_add(&request.operands, optarg);
        else if (word == ':')
            refuse(command, mem_format("%s needs a value", argv[at]));
        else if (word == '?' || !text_among(options[index].name, command->options))
            refuse(command, mem_format("%s takes no option %s", command->name, argv[at]));
        else
            take_option(&request, command, &options[index]);
    }
    strvec_add_all(&request.operands, argv + optind);
    if (request.operands.count < command->least)
        refuse(command, mem_strdup("too few arguments"));
    if (request.operands.count > command->most)
        refuse(command, mem_strdup("too many arguments; put quotes around one that has spaces"));
    if (!request.map && text_among("map", command->options))
        refuse(command, mem_format("%s needs the fabric's map", command->name));
    return command->run(&request);
}

struct gmroute request_route(const char *text)
{
    struct gmroute_text why;
    struct gmroute route;

    if (!gmroute_parse(text, &route, &why))
        diag_fatal("bad route: %s", why.text);
    /* 90 to 99 need a switch of more than 16 ports, so they may well be a mistaken delta. */
    if (text[0] == '9' && isdigit((unsigned char)text[1]) && route.length == 1)
        diag_warn("warning: %s is too large for a delta, and is read as a byte: the delta %s", text,
                  gmroute_deltas(&route).text);
    return route;
}

struct gmroute request_last_route(const struct request *request)
{
    const struct strvec words = {.items = request->operands.items + 1,
                                 .count = request->operands.count - 1};
    char *const text = strvec_join(&words, " ");
    const struct gmroute route = request_route(text);

    free(text);
    return route;
}

int main(int argc, char **argv)
{
    diag_program = "gm-route";
    if (argc < 2)
        diag_fatal("no command; `gm-route --help` lists them");
    if (text_among(argv[1], "help --help -h"))
        help();
    if (text_is(argv[1], "--version")) {
        puts("gm-route " GMPP_VERSION);
        return diag_finish(STATUS_FINE);
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_is(argv[1], commands[i].name))
            return diag_finish(run(&commands[i], argc - 1, argv + 1));
    if (argv[1][0] == '-')
        diag_fatal("the command comes before %s; `gm-route --help` lists them", argv[1]);
    diag_fatal("unknown command '%s'; `gm-route --help` lists them", argv[1]);
}
