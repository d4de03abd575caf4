#include "gm/cli/request.h"

#include "base/diag.h"
#include "base/text.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

extern const char gm_route_help[]; /* help.txt, embedded by the build */

enum { OPERAND = 1, USUAL_PORT = 2, LAST_PORT = 15, LAST_UNIT = 255 };
enum { USUAL_PATHS = 10, MOST_PATHS = 10000, MOST_MESSAGES = 1000000000 };

static const struct option options[] = {
    {"count", required_argument, NULL, 'c'}, {"down", required_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},        {"json", no_argument, NULL, 'j'},
    {"map", required_argument, NULL, 'm'},   {"max", required_argument, NULL, 'x'},
    {"port", required_argument, NULL, 'p'},  {"unit", required_argument, NULL, 'u'},
    {"via", required_argument, NULL, 'v'},   {0}};

void request_help(void)
{
    fputs(gm_route_help, stdout);
    exit(diag_finish(STATUS_FINE));
}

static bool read_number(const struct option *option, unsigned least, unsigned most,
                        unsigned *number)
{
    char *end;
    const unsigned long value = strtoul(optarg, &end, 10);

    *number = (unsigned)value;
    if (isdigit((unsigned char)*optarg) && !*end && value >= least && value <= most)
        return true;
    diag_warn("--%s takes a number from %u to %u, not '%s'", option->name, least, most, optarg);
    return false;
}

static bool take_option(struct request *request, const struct option *option)
{
    switch (option->val) {
    case 'c':
        return read_number(option, 1, MOST_MESSAGES, &request->count);
    case 'x':
        return read_number(option, 1, MOST_PATHS, &request->most);
    case 'p':
        return read_number(option, 0, LAST_PORT, &request->port_id);
    case 'u':
        return read_number(option, 0, LAST_UNIT, &request->unit);
    case 'd':
        strvec_add(&request->down, optarg);
        break;
    case 'j':
        request->json = true;
        break;
    case 'm':
        request->map = optarg;
        break;
    default:
        request->via = optarg;
    }
    return true;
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

static bool read_words(struct request *request, const struct request_shape *shape, int argc,
                       char **argv)
{
    int index = 0;

    for (int at = optind, word; (word = next_word(argc, argv, &index)) != -1; at = optind) {
        if (word == 'h')
            request_help();
        if (word == OPERAND) {
            strvec_add(&request->operands, optarg);
        } else if (word == ':') {
            diag_warn("%s needs a value", argv[at]);
            return false;
        } else if (word == '?' || !text_among(options[index].name, shape->options)) {
            diag_warn("%s takes no option %s", shape->name, argv[at]);
            return false;
        } else if (!take_option(request, &options[index])) {
            return false;
        }
    }
    strvec_add_all(&request->operands, argv + optind);
    return true;
}

bool request_parse(struct request *request, const struct request_shape *shape, int argc,
                   char **argv)
{
    *request = (struct request){.port_id = USUAL_PORT, .most = USUAL_PATHS};
    if (read_words(request, shape, argc, argv)) {
        if (request->operands.count < shape->least)
            diag_warn("too few arguments");
        else if (request->operands.count > shape->most)
            diag_warn("too many arguments; put quotes around one that has spaces");
        else if (!request->map && text_among("map", shape->options))
            diag_warn("%s needs the fabric's map", shape->name);
        else
            return true;
    }
    fprintf(stderr, "usage: %s %s %s\n", diag_program, shape->name, shape->usage);
    return false;
}

void request_free(struct request *request)
{
    strvec_free(&request->operands);
    strvec_free(&request->down);
}

bool request_route(const char *text, struct gmroute *route)
{
    struct gmroute_text why;

    if (!gmroute_parse(text, route, &why)) {
        diag_warn("bad route: %s", why.text);
        return false;
    }
    /* 90 to 99 need a switch of more than 16 ports, so they may well be a mistaken delta. */
    if (text[0] == '9' && isdigit((unsigned char)text[1]) && route->length == 1)
        diag_warn("warning: %s is too large for a delta, and is read as a byte: the delta %s", text,
                  gmroute_deltas(route).text);
    return true;
}

bool request_route_from(const struct request *request, size_t first, struct gmroute *route)
{
    const struct strvec words = {.items = request->operands.items + first,
                                 .count = request->operands.count - first};
    char *const text = strvec_join(&words, " ");
    const bool fine = request_route(text, route);

    free(text);
    return fine;
}
