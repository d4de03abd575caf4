/* One file's view, in each of the ways that the units have it, and how a user picks one. */
#ifndef QUERY_SHOW_H
#define QUERY_SHOW_H

#include "query/subject.h"
#include "query/variants.h"

struct show_request {
    enum view view;
    struct macro_policy policy;
    const char *function;           /* only its definitions; or NULL */
    uint32_t first_line, last_line; /* only those lines; 0 for all */
    bool holds_all;                 /* every text is wanted, even if there are many of the .i */
};

struct shown {
    struct editions editions; /* their units index the subject's; one may be empty */
    struct strvec functions;  /* if one was asked for, the names of those that are defined */
    struct strvec idle;       /* the policy's globs that fit no macro of any unit */
    uint32_t line_count;      /* of the file's longest version; 0 in the full view */
    bool complete;            /* false if some unit could not answer */
};

/* Returns the file's different texts. */
struct shown show_editions(const struct subject *subject, const struct show_request *request);
/* Returns, for each edition, the options that each choose it: by configuration or target where
 * that is enough, and otherwise by unit. The editions' units index the subject's. */
struct strvec *choices_of(const struct selection *selection, const struct subject *subject,
                          const struct editions *editions);

#endif
