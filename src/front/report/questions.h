/* The macros that an outcome depends on, as questions that any unit can be asked. See memo.h. */
#ifndef REPORT_QUESTIONS_H
#define REPORT_QUESTIONS_H

#include "lang/value/target.h"

/* Appends an inclusion's outcome, as outcome_write does, and each question that came up, once. */
void questions_overhear(const struct trace *trace, const struct inclusion *inclusion,
                        struct buf *outcome, struct buf *questions);
/* Appends the answers of an inclusion that has the same stops. They are fit only to be compared. */
void questions_answer(const struct buf *questions, struct value_target *target,
                      const struct inclusion *inclusion, struct buf *answers);

#endif
