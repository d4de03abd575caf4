#include "front/cli/diagnostics.h"

#include "base/json.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

char *diagnostics_uri(const char *path)
{
    struct buf uri = {0};

    buf_add_text(&uri, *path == '/' ? "file://" : "");
    for (const char *at = path; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        buf_format(&uri, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return buf_take(&uri);
}

/* In a message, SARIF reads brackets as a link and braces as an argument's place. */
static json_t *message_of(const char *text)
{
    struct buf escaped = {0};

    for (const char *at = text; *at; at++) {
        if (strchr("[]\\{}", *at))
            buf_add_char(&escaped, (char)(strchr("{}", *at) ? *at : '\\'));
        buf_add_char(&escaped, *at);
    }
    json_t *const message = json_pack("{so}", "text", json_text_n(escaped.data, escaped.length));
    buf_free(&escaped);
    return message;
}

/* Remarks that are alike in one file are told apart by their order. */
static json_t *fingerprint_of(const struct diagnostic *item, const char *uri, struct map *seen)
{
    char *const key = mem_format("%s %s %s", item->rule->name, uri, item->identity);
    const struct digest digest = digest_bytes(key, strlen(key));
    size_t *const count = map_value(map_adopt(seen, key), sizeof *count);

    return json_sprintf("%s:%zu", digest_name(digest).text, ++*count);
}

static json_t *result_of(const struct diagnostic *item, const char *top, struct map *seen)
{
    const char *const below = path_below(top, item->path);
    char *const uri = diagnostics_uri(below ? below : item->path);
    json_t *const result = json_pack(
        "{ss ss so s[{s{s{ss ss*} s{sI sI}}}] s{so}}", "ruleId", item->rule->name, "level",
        item->rule->level, "message", message_of(item->message), "locations", "physicalLocation",
        "artifactLocation", "uri", uri, "uriBaseId", below ? "SRCROOT" : NULL, "region",
        "startLine", (json_int_t)item->first, "endLine", (json_int_t)item->last,
        "partialFingerprints", "gmpp/v1", fingerprint_of(item, uri, seen));

    free(uri);
    return result;
}

static void print_sarif(const struct diagnostics *diagnostics, const struct config *config)
{
    const char *const top = config->top ? config->top : config->tree;
    json_t *const rules = json_array(), *const results = json_array();
    struct map named = {0}, seen = {0};

    for (size_t i = 0; i < diagnostics->count; i++) {
        const struct diagnostic_rule *const rule = diagnostics->items[i].rule;
        if (map_add(&named, rule->name))
            json_array_append_new(rules, json_pack("{ss s{ss}}", "id", rule->name,
                                                   "shortDescription", "text", rule->summary));
        json_array_append_new(results, result_of(&diagnostics->items[i], top, &seen));
    }
    json_t *const log =
        json_pack("{ss s[{s{s{ss ss so}} s[{sb}] so}]}", "version", "2.1.0", "runs", "tool",
                  "driver", "name", "gmpp", "version", GMPP_VERSION, "rules", rules, "invocations",
                  "executionSuccessful", diagnostics->is_complete, "results", results);
    json_dumpf(log, stdout, JSON_INDENT(1));
    putchar('\n');
    json_decref(log);
    map_free(&named);
    map_free_all(&seen);
}

void diagnostics_print(const struct diagnostics *diagnostics, bool as_sarif,
                       const struct config *config)
{
    if (as_sarif)
        print_sarif(diagnostics, config);
    for (size_t i = 0; i < diagnostics->count && !as_sarif; i++) {
        const struct diagnostic *const item = &diagnostics->items[i];
        char *const path = path_for_user(item->path);
        printf("%s:%u: %s\n", path, item->first, item->message);
        free(path);
    }
}
