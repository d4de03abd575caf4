/* What the build made from what, which tells the units of each target. */
#ifndef JUDGE_GRAPH_H
#define JUDGE_GRAPH_H

#include "base/map.h"
#include "inject/journal/product.h"

/* What is known of a product, and holds for all that went into it. */
enum product_mark { MARK_WANTED = 1, MARK_LASTS = 2, MARK_USED = 4 };

struct product {
    char *path;
    enum product_kind kind;
    bool is_copy, wanted, unwritten, used, consumed, copied;
    int64_t step, line; /* the id in its placeholder, or 0; the line that made it */
    size_t time;        /* see history.h */
    unsigned marks;     /* set by graph_mark */
    size_t visit;
    struct strvec units;
    struct product **inputs;
    size_t input_count;
    struct strvec strays; /* its inputs that are objects or archives, and no step's product */
};

struct graph {
    struct product **products; /* oldest first */
    size_t count;
    struct map at;       /* from a path to the product that was last put there */
    struct map prebuilt; /* objects and archives that were linked, but not made */
    struct map copies;   /* from a copy of a file that no step made, or the folder into which such
                          * an archive was unpacked, to that file */
    struct map taken;    /* from any file that no step made to a product that it went into */
    struct map derived;  /* the strays that a script made from products */
    size_t visits;
};

/* Adds an ENTRY_PRODUCT. */
void graph_add(struct graph *graph, struct entry *entry, size_t time);
/* Follows a renaming or, if the old name stays, a hard link. */
void graph_move(struct graph *graph, const char *from, const char *to, bool stays);
/* Returns the file that no step made, of which path is a copy or a member; otherwise path. */
const char *graph_original(const struct graph *graph, const char *path);
/* Tells whether a product is still where it was put. */
bool graph_survives(const struct graph *graph, const struct product *product);
/* Sets every product's marks. */
void graph_mark(struct graph *graph);
/* Tells whether a product is a program, an image or a library, and no mere step towards one. */
bool graph_is_target(const struct product *product);
/* Appends the ids of the units that a product contains. */
void graph_units(struct graph *graph, struct product *product, struct strvec *ids);

#endif
