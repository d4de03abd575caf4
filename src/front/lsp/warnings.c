#include "front/lsp/job.h"

#include "base/text.h"
#include "front/cli/diagnostics.h"
#include "front/lsp/position.h"
#include "front/lsp/study.h"
#include "query/lint/lint.h"

enum { SEVERITY_WARNING = 2 };

/* The findings are of the whole tree, and serve for each document in turn. */
static const struct lint_findings *findings_of(const struct fleet *fleet)
{
    static struct lint_findings findings;
    static bool are_found;

    if (!are_found)
        findings = lint_find(&fleet->selection);
    are_found = true;
    return &findings;
}

json_t *job_lint(struct job *job)
{
    const struct fleet *const fleet = study_fleet(job->workspace, true);
    const struct study *const study = study_of(fleet, job->document, TRACE_BRANCHES);
    struct ruler ruler = {.text = &job->document->text};
    json_t *const warnings = json_array();

    if (fleet->staleness || study->failure || study->subject.unit_count == 0)
        return warnings;
    const struct lint_findings *const findings = findings_of(fleet);
    for (size_t i = 0; i < findings->count; i++) {
        const struct lint_finding *const finding = &findings->items[i];
        if (text_is(finding->file, study->subject.name))
            json_array_append_new(warnings,
                                  json_pack("{so si ss ss so}", "range",
                                            position_name(&ruler, finding->line, finding->name),
                                            "severity", SEVERITY_WARNING, "source", "gmpp", "code",
                                            diagnostics_of_lint[finding->kind].name, "message",
                                            json_text(finding->message)));
    }
    return warnings;
}
