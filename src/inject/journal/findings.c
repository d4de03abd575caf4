#include "inject/journal/findings.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

static void put_finding(const struct finding *finding, struct entry *entry)
{
    const char flags[] = {(char)('0' + finding->kind), finding->system ? 's' : '-',
                          finding->is_new ? 'n' : '-', '\0'};

    entry_put(entry, flags);
    entry_put(entry, finding->name);
    entry_put(entry, finding->located ? finding->located : "");
    entry_put(entry, finding->resolved ? finding->resolved : "");
    if (finding->kind != LOOKUP_READ)
        return;
    entry_put_number(entry, finding->size);
    entry_put_number(entry, finding->mtime);
    entry_put_number(entry, (int64_t)finding->hash);
    entry_put_digest(entry, finding->digest);
}

void findings_put(const struct findings *findings, struct entry *entry)
{
    entry_put_number(entry, (int64_t)findings->count);
    for (size_t i = 0; i < findings->count; i++)
        put_finding(&findings->items[i], entry);
    entry_put_number(entry, (int64_t)findings->read_count);
    for (size_t i = 0; i < findings->read_count; i++)
        entry_put_number(entry, findings->reads[i]);
}

static void take_finding(struct entry *entry, struct finding *finding)
{
    const char *const flags = entry_take(entry);

    finding->kind = (enum lookup_kind)(flags[0] - '0');
    finding->system = strchr(flags, 's') != NULL;
    finding->is_new = strchr(flags, 'n') != NULL;
    finding->name = mem_strdup(entry_take(entry));
    finding->located = entry_take_optional(entry);
    finding->resolved = entry_take_optional(entry);
    if (finding->kind != LOOKUP_READ)
        return;
    finding->size = entry_take_number(entry);
    finding->mtime = entry_take_number(entry);
    finding->hash = (uint64_t)entry_take_number(entry);
    finding->digest = entry_take_digest(entry);
}

struct findings findings_take(struct entry *entry)
{
    struct findings findings = {.count = (size_t)entry_take_number(entry)};

    findings.items = mem_alloc(findings.count, sizeof *findings.items);
    for (size_t i = 0; i < findings.count; i++)
        take_finding(entry, &findings.items[i]);
    findings.read_count = (size_t)entry_take_number(entry);
    findings.reads = mem_alloc(findings.read_count, sizeof *findings.reads);
    for (size_t i = 0; i < findings.read_count; i++)
        findings.reads[i] = (uint32_t)entry_take_number(entry);
    return findings;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->items[i].name);
        free(findings->items[i].located);
        free(findings->items[i].resolved);
    }
    free(findings->items);
    free(findings->reads);
    *findings = (struct findings){0};
}
