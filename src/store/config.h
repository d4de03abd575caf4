/* One configuration's results, as held in memory. docs/output.md describes them on disk. */
#ifndef STORE_CONFIG_H
#define STORE_CONFIG_H

#include "base/strvec.h"

#include <stdint.h>

/* One version of a file that some unit read. */
struct file {
    char *path;    /* absolute and clean; its folders are resolved, its last part is not */
    int64_t size;  /* size and mtime are from the moment it was read */
    int64_t mtime; /* nanoseconds */
    uint64_t hash; /* hash_file of its contents, or 0 if that is not known */
    bool kept;     /* the build wrote it, so the configuration's folder holds a copy */
    bool system;   /* the compiler entered it as a system header */
};

struct unit {
    const struct config *config;
    char *source;              /* from the tree's top; absolute if outside the tree */
    char *object;              /* likewise; for a source linked at once, the program */
    char *output;              /* its .i, from the configuration's folder */
    char *directory;           /* absolute. The build may have made it, so it may be gone. */
    char *compiler;            /* the program that prints the .i: under a profile, GNU cpp */
    char *profile;             /* NULL unless one stood in */
    struct strvec arguments;   /* the real command, less its other inputs, with @files read in */
    struct strvec preprocess;  /* the argv that prints the .i to stdout and writes no file. It
                                * ends with the source, spelt as in the real command. */
    struct strvec environment; /* NAME=VALUE, for the variables that a compiler heeds */
    struct strvec targets;     /* sorted; from the tree's top */
    uint32_t *reads;           /* indices into config->files: the source, then each header once */
    size_t read_count;
};

struct config {
    char *name;
    char *folder;           /* absolute */
    char *tree;             /* absolute and resolved */
    struct strvec problems; /* why the run was incomplete; empty if it was not */
    struct unit *units;     /* sorted by source, then by object */
    size_t unit_count;
    struct file *files;
    size_t file_count;
    struct file *inputs; /* what make went by and no unit read, such as makefiles and templates */
    size_t input_count;
};

/* Returns the absolute path of a unit's .i, to free. */
char *config_output_path(const struct unit *unit);
/* Returns where a file's recorded contents are, to free: the kept copy, or else its own path. */
char *config_file_contents(const struct config *config, const struct file *file);
/* Tells whether those contents are gone, or are no longer what the units read. */
bool config_file_is_stale(const struct config *config, const struct file *file);
/* Returns an absolute path as users see it: from the tree's top if it is inside. */
const char *config_short_path(const struct config *config, const char *path);
/* Appends the configuration's targets, and sorts the list. */
void config_targets(const struct config *config, struct strvec *targets);
/* Appends those of our own variables that a compiler heeds. */
void config_heeded_environment(struct strvec *env);
/* Appends the environment for running unit->preprocess: ours, with the unit's variables. */
void config_unit_environment(const struct unit *unit, struct strvec *env);

#endif
