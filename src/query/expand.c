#include "query/expand.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/trace/survey.h"
#include "query/whatif.h"

#include <stdlib.h>

struct inquiry {
    const struct expand_request *request;
    struct question_needs needs;
    /* The units that gave a plain trace, their indices in the subject, and their paths for it. */
    const struct unit **units;
    size_t *indices;
    const char **paths;
    size_t count, first;
};

static bool is_asked(const struct inquiry *inquiry, const struct trace *trace, size_t index)
{
    const struct inclusion *const inclusion = &trace->inclusions[index];

    return text_is(inclusion->name, inquiry->request->subject->name) &&
           !trace_is_repeat(trace, inclusion);
}

static void give_accounts(const struct inquiry *inquiry, const struct trace *trace, size_t unit)
{
    const struct expand_request *const request = inquiry->request;
    struct account *accounts = NULL;
    size_t count = 0;
    struct value_target target;

    whatif_warn(trace, &trace->unit->config->what_if);
    value_open_target(&target, trace);
    for (size_t i = 0; i < trace->inclusion_count; i++)
        if (is_asked(inquiry, trace, i))
            *MEM_APPEND(accounts, count) =
                account_of(&target, &trace->inclusions[i], &request->question, &inquiry->needs);
    request->visit(accounts, count, unit, request->context);
    for (size_t i = 0; i < count; i++)
        account_free(&accounts[i]);
    free(accounts);
    value_close_target(&target);
}

/* A unit that needs nothing more from its compiler answers at once. */
static void visit_plain(const struct trace *trace, size_t unit, void *context)
{
    struct inquiry *const inquiry = context;
    const char *path = NULL;

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        if (is_asked(inquiry, trace, i) &&
            question_add_needs(trace, &trace->inclusions[i], &inquiry->request->question,
                               &inquiry->needs))
            path = trace->inclusions[i].file->path;
    }
    if (!path) {
        give_accounts(inquiry, trace, unit);
        return;
    }
    inquiry->units[inquiry->count] = trace->unit;
    inquiry->indices[inquiry->count] = unit;
    inquiry->paths[inquiry->count++] = path;
}

static void visit_again(const struct trace *trace, size_t unit, void *context)
{
    const struct inquiry *const inquiry = context;

    give_accounts(inquiry, trace, inquiry->indices[inquiry->first + unit]);
}

bool expand_run(const struct expand_request *request)
{
    const struct subject *const subject = request->subject;
    struct inquiry inquiry = {request,
                              .units = mem_alloc(subject->unit_count, sizeof(struct unit *)),
                              .indices = mem_alloc(subject->unit_count, sizeof(size_t)),
                              .paths = mem_alloc(subject->unit_count, sizeof(char *))};
    bool complete = survey_run(&(struct survey){subject->units, subject->unit_count,
                                                subject->system_file, visit_plain, &inquiry});
    char *const text = question_insertion(&inquiry.needs);

    /* Configurations that were recorded in different checkouts have different paths. */
    for (size_t end = 0; inquiry.first < inquiry.count; inquiry.first = end) {
        const char *const path = inquiry.paths[inquiry.first];
        while (end < inquiry.count && text_is(inquiry.paths[end], path))
            end++;
        complete &= survey_ask(&(struct survey){inquiry.units + inquiry.first, end - inquiry.first,
                                                subject->system_file, visit_again, &inquiry},
                               &(struct premise){.insertion = {path, inquiry.needs.line, text}});
    }
    free(text);
    free(inquiry.needs.text);
    strvec_free(&inquiry.needs.computed);
    free(inquiry.units);
    free(inquiry.indices);
    free(inquiry.paths);
    return complete;
}
