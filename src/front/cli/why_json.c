#include "front/cli/why_print.h"

#include <stdlib.h>

static json_t *place_json(const struct origin *origin)
{
    char *const place = origin->name ? trace_origin_text(origin) : NULL;
    json_t *const value = json_text(place);

    free(place);
    return value;
}

static json_t *leads_json(const struct leads *leads)
{
    static const char *const kinds[] = {
        [LEAD_UNDEF] = "undef",   [LEAD_DEAD] = "dead",      [LEAD_LATER] = "later",
        [LEAD_HEADER] = "header", [LEAD_VERSION] = "config", [LEAD_FLAG] = "flag"};
    json_t *const list = json_array();

    for (size_t i = 0; i < leads->count; i++)
        json_array_append_new(list, json_pack("{ss so so}", "kind", kinds[leads->items[i].kind],
                                              "place", json_text(leads->items[i].place), "detail",
                                              json_text(leads->items[i].detail)));
    return list;
}

static json_t *uses_json(const struct uses *uses)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        json_array_append_new(
            list,
            json_pack("{so sb so so so so si sb sb so}", "name", json_text(use->name), "defined",
                      use->body != NULL, "parameters",
                      json_text(*use->parameters ? use->parameters : NULL), "value",
                      json_text(use->body), "comes_to", json_text(use->value), "place",
                      place_json(&use->origin), "depth", (int)use->depth, "pasted", use->pasted,
                      "helper", use->is_helper, "leads", leads_json(&use->leads)));
    }
    return list;
}

static json_t *condition_json(const struct why_condition *condition)
{
    return json_pack("{so sI so sb so so}", "file", json_text(condition->file), "line",
                     (json_int_t)condition->line, "text", json_text(condition->text), "holds",
                     condition->held, "values", json_text(condition->values), "macros",
                     uses_json(&condition->uses));
}

static json_t *expansion_json(const struct why_line *line)
{
    return json_pack("{sI sI so so so}", "first", (json_int_t)line->first_line, "last",
                     (json_int_t)line->last_line, "text", json_text(line->expansion), "macros",
                     uses_json(&line->uses), "refusal", json_text(line->refusal));
}

/* The #include tells readings apart, but is no reason to tell units apart. */
static json_t *reading_json(const struct reading *reading, bool is_one_of_several)
{
    const struct why_line *const line = &reading->line;
    json_t *const conditions = json_array();

    for (size_t i = 0; i < line->condition_count; i++)
        json_array_append_new(conditions, condition_json(&line->conditions[i]));
    return json_pack("{so sb sb so so so}", "from",
                     is_one_of_several ? place_json(&reading->from) : json_null(), "live",
                     line->live, "error", line->fires, "conditions", conditions, "constant",
                     line->constant.text ? condition_json(&line->constant) : json_null(),
                     "expansion", line->expansion ? expansion_json(line) : json_null());
}

json_t *why_json(const struct explanation *explanation)
{
    static const char *const verdicts[] = {
        [VERDICT_LIVE] = "live",           [VERDICT_DEAD] = "dead",
        [VERDICT_MIXED] = "mixed",         [VERDICT_NO_LINE] = "no-line",
        [VERDICT_UNREACHED] = "unreached", [VERDICT_UNREAD] = "unread"};
    const struct route *const route = &explanation->route;
    json_t *const readings = json_array();

    for (size_t i = 0; i < explanation->reading_count; i++)
        json_array_append_new(
            readings, reading_json(&explanation->readings[i], explanation->reading_count > 1));
    return json_pack("{ss so so so so}", "verdict", verdicts[explanation->verdict], "failure",
                     json_text(explanation->error), "other_text",
                     json_text(explanation->other_text), "include",
                     route->file ? json_pack("{so sI}", "file", json_text(route->file), "line",
                                             (json_int_t)route->line)
                                 : json_null(),
                     "readings", readings);
}
