/* The accounts of one line, from each unit that reads its file. */
#ifndef QUERY_EXPAND_H
#define QUERY_EXPAND_H

#include "query/account.h"
#include "query/subject.h"

struct expand_request {
    const struct subject *subject;
    struct question question;
    /* Called for each unit, by its index in the subject, with an account for each time that it read
     * the file. They are freed afterwards. */
    void (*visit)(struct account *accounts, size_t count, size_t unit, void *context);
    void *context;
};

/* Gives the accounts; false if some unit could not answer. On units that have been traced, a line
 * of code takes no run of the compiler, and a condition or some text takes at most one for each. */
bool expand_run(const struct expand_request *request);

#endif
