/* Asks the selected units about one line of one file. */
#ifndef WHY_INQUIRY_H
#define WHY_INQUIRY_H

#include "query/groups.h"
#include "query/subject.h"
#include "query/why/why.h"

enum verdict {
    VERDICT_LIVE,
    VERDICT_DEAD,
    VERDICT_MIXED,     /* the unit reads the file several times, and the line is live in some */
    VERDICT_NO_LINE,   /* its version of the file is shorter */
    VERDICT_UNREACHED, /* it fails before it gets there */
    VERDICT_UNREAD     /* it does not read the file */
};

/* An #include in a file that a unit reads. It names the unread file, or another unread one that
 * leads there. */
struct route {
    size_t unit;      /* the first that reads the file, as an index into the selection */
    const char *file; /* the short path of the file that holds it; NULL if there is no route */
    uint32_t line;
};

/* One reading of the file. */
struct reading {
    struct origin from; /* its #include */
    struct why_line line;
};

/* What one unit has to say. */
struct explanation {
    enum verdict verdict;
    char *error;      /* if the compiler stops before the line, its first error */
    char *other_text; /* the line, if this unit's version of it is not inquiry.asked.text */
    /* For an unread file: the #include that would lead to it, if any. The readings are then about
     * that line. */
    struct route route;
    struct reading *readings;
    size_t reading_count;
};

struct inquiry {
    const struct selection *selection;
    const struct selection *everything; /* the whole output folder */
    uint32_t line;
    enum { DETAIL_VERDICT, DETAIL_USUAL, DETAIL_HELPERS } detail; /* the first gives no readings */
    /* Called with each unit's index in the selection. The explanation is freed afterwards. */
    void (*visit)(const struct explanation *explanation, size_t unit, void *context);
    void *context;
    /* Set by inquiry_open: */
    struct subject subject;
    struct subject elsewhere; /* if no selected unit reads the file, those in everything that do */
    /* Set by inquiry_run: */
    struct asked_line asked;
};

/* Finds the file that a user means, even if nothing reads it. Returns NULL, or a message to free.
 */
char *inquiry_open(struct inquiry *inquiry, const char *wanted);
/* Visits each unit that reads the file and, of a target that has none, the first unit with a route
 * to it. False, with a warning, if some unit gave no answer. */
bool inquiry_run(struct inquiry *inquiry);
/* Appends the label of each group with a unit that reads a subject. */
void inquiry_readers(const struct selection *selection, const struct subject *subject,
                     struct strvec *labels);

#endif
