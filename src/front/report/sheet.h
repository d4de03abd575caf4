/* What the site holds of one file: its texts, and each different way in which units read them. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "front/report/memo.h"
#include "query/table/macros.h"

/* One text of the file. A generated file may have one for each configuration. */
struct version {
    const struct source *source;
    bool generated;
};

/* One way in which the file was read, and the units that read it so. */
struct reading {
    size_t version;
    const struct source *source; /* has the version's text, scanned as those units' language */
    bool *taken;                 /* as in struct inclusion */
    struct unit_runs units;
};

/* {0} is an empty one. */
struct sheet {
    struct version *versions;
    size_t version_count;
    struct map readings; /* from the JSON of each to its struct reading */
    struct map courses;  /* from the joined words of each to its struct course */
    bool is_read_twice;  /* by some unit */
    struct pool pool;
    struct memo memo;
    bool is_script;         /* it is the source of a script */
    uint32_t stale_lines;   /* its length as a stale unit would read it */
    struct unit_runs stale; /* the units that read the file but gave no answer */
};

/* Adds a unit's readings to a map from short paths to sheets. Units must come in order. */
void sheet_add_trace(struct map *sheets, const struct trace *trace, size_t unit);
/* Makes a sheet small, since no later unit is likely to read its file. */
void sheet_shelve(struct sheet *sheet);
/* Notes a unit that gave no answer in the sheet of each of the project's files that it read. */
void sheet_add_stale(struct map *sheets, const struct unit *unit, size_t index);
/* Appends a sheet as JSON, and frees it. */
void sheet_finish(struct sheet *sheet, const struct macro_table *macros, struct buf *out);

#endif
