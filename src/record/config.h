/* One configuration's record, as held in memory. docs/output.md describes it on disk. */
#ifndef RECORD_CONFIG_H
#define RECORD_CONFIG_H

#include "base/buf.h"
#include "base/strvec.h"
#include "record/hold.h"
#include "record/image.h"
#include "record/lookup.h"

/* The indices first, first + 1... Units look at the same things in the same order, so a few of
 * these hold hundreds of indices. */
struct span {
    uint32_t first, count;
};

enum unit_kind { UNIT_SOURCE, UNIT_SCRIPT };

/* What a unit's text took from a clock. */
enum unit_clock { UNIT_DATE = 1, UNIT_TIME = 2, UNIT_TIMESTAMP = 4 };

struct unit {
    const struct config *config;
    enum unit_kind kind;
    char *source;              /* from the tree's top; absolute if outside the tree */
    char *object;              /* likewise; for a source linked at once, the program */
    char *output;              /* its .i, from the configuration's folder. None if it failed. */
    char *directory;           /* absolute. The build may have made it, so it may be gone. */
    char *compiler;            /* the program that prints the .i: under a profile, GNU cpp */
    char *profile;             /* NULL unless one stood in */
    char *failure;             /* the compiler's message if it could not preprocess; else NULL */
    struct strvec arguments;   /* the real command, less its other inputs, with @files read in */
    struct strvec preprocess;  /* the argv that prints the .i to stdout and writes no file. It
                                * ends with the source, spelt as in the real command. */
    struct strvec environment; /* NAME=VALUE, for the variables that a compiler heeds */
    struct strvec targets;     /* sorted; from the tree's top */
    uint32_t *reads;           /* indices into config->files: the source, then each header once */
    size_t read_count;
    struct span *spans; /* of config->lookups; see config_lookups */
    size_t span_count;
    bool watched;        /* if not, its lookups are only the files that its line markers name */
    bool may_be_watched; /* it was not, but nobody has tried */
    bool may_take_files; /* during a run: its text may have an .incbin or an .include */
    unsigned clock;      /* enum unit_clock */
    int64_t time;        /* if it took any, when it was preprocessed; in seconds */
    struct digest key;   /* from key_of_unit: units with equal keys have equal traces */
    /* What another run needs to use it again: */
    struct digest command; /* from key_of_command */
    struct digest text;    /* of its .i */
    struct digest effects; /* of its depfile and messages, which the store holds; or {0} */
};

/* Something that the build read to decide its commands. record/inputs.h gives the meaning. */
struct input {
    unsigned kind;
    char *path;
    struct digest digest;
    struct stamp stamp;
    struct strvec names, ignored;
};

/* Whose a carried file is, by what the build did with it hidden. */
enum carried_owner {
    CARRIED_USERS,   /* it made none */
    CARRIED_DOUBTED, /* it made another, which no unit reads. The run kept the one it found. */
    CARRIED_BUILDS   /* the run made it again, and went by that */
};

/* A file that git does not track, and that the build went by without having written it. */
struct carried_file {
    char *path; /* absolute */
    enum carried_owner owner;
    struct digest found, made; /* in the tree, and by the build; made is {0} for the user's */
};

struct config {
    char *name;
    char *folder;           /* absolute */
    char *tree;             /* absolute and resolved */
    char *top;              /* of the checkout that holds the tree; or NULL */
    char *other_tree;       /* config_other_tree at the time of the run */
    int64_t started;        /* nanoseconds. Once it is loaded, the time of its manifest. */
    struct store *store;    /* that of its output folder */
    struct strvec problems; /* why the run was incomplete; empty if it was not */
    struct strvec caveats;  /* what a complete run could not be sure of */
    struct strvec request, environment; /* the words and variables that repeat the run */
    struct strvec copies, originals;    /* in step: a target, and what it is another form of */
    struct unit *units;                 /* sorted by source, then by object */
    size_t unit_count;
    size_t failed_count; /* that many units that failed follow the others */
    struct file *files;
    size_t file_count;
    struct lookup *lookups;
    size_t lookup_count;
    struct input *inputs;
    size_t input_count;
    struct carried_file *carried;
    size_t carried_count;
    bool knows_carried; /* false for a record that is older than that list */
    struct image image;
    char *commit;        /* that its checkout was at, or NULL */
    struct strvec edits; /* how that differed from it: a digest's digits, and then a path */
    /* For the present query only: */
    /* From a resolved path to where its contents are instead; or NULL: */
    const struct map *elsewhere;
    bool as_recorded;      /* the tree is not to be looked at */
    bool is_foreign;       /* no run of ours wrote it where it lies; see trace/trust.h */
    struct strvec what_if; /* words to add to each command: -DNAME, -DNAME=VALUE and -UNAME */
    struct hold hold;      /* on its folder, while no run may clear that away */
    unsigned char *known;  /* what record/fresh.c has found out about each lookup */
};

/* Returns a unit's lookups in the order of first use, in an array to free, and sets *count. */
const struct lookup **config_lookups(const struct unit *unit, size_t *count);
/* Adds an index to a unit's spans. */
void config_add_lookup(struct unit *unit, uint32_t index);
/* Tells whether the run wrote no .i files, so that the store has the texts. */
bool config_is_record_only(const struct config *config);
/* Returns the absolute path of a unit's .i, to free. A later run may have replaced that file. */
char *config_output_path(const struct unit *unit);
/* Appends a file of the configuration's own folder. Returns NULL, or a message to free. */
char *config_read_own(const struct config *config, const char *name, struct buf *text);
/* Returns the name there, to free, of the copy of a file that the build wrote. */
char *config_kept_name(const struct file *file);
/* Returns the name in a run's stage, to free, of a unit's effects. */
char *config_effects_name(struct digest effects);
/* Appends the unit's own .i, whatever has run since. Returns NULL, or a message to free. */
char *config_read_output(const struct unit *unit, struct buf *text);
/* Appends a file's recorded contents. Returns NULL, or a message to free. */
char *config_read_file(const struct config *config, const struct file *file, struct buf *text);
/* Returns an absolute path as users see it: from the tree's top if it is inside. */
const char *config_short_path(const struct config *config, const char *path);
/* Returns a folder above an output folder that has the configuration's sources and is not its tree,
 * to free; or NULL. */
char *config_other_tree(const struct config *config, const char *out);
/* Appends the configuration's targets, and sorts the list. */
void config_targets(const struct config *config, struct strvec *targets);
/* Appends those of our own variables that a compiler heeds. */
void config_heeded_environment(struct strvec *env);
/* Appends the environment for running unit->preprocess: ours, with the unit's variables. */
void config_unit_environment(const struct unit *unit, struct strvec *env);

#endif
