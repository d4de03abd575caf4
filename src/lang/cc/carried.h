/* Options that a driver carries to another program: -Wp,-MD,x.d, or -Xclang -MT -Xclang x.o. They
 * can write files and reshape -E's text just as the driver's own can, so each gets a class too. */
#ifndef CC_CARRIED_H
#define CC_CARRIED_H

#include "lang/cc/invocation.h"

/* Tells whether options of a class carry others. */
bool carried_by(enum option_class class);
/* Fills in what each of a call's arguments carries. */
void carried_parse(struct invocation *call);
/* Appends a carrier with only its words of the given classes; nothing, if it has none. */
void carried_add(const struct invocation *call, const struct argument *carrier, unsigned classes,
                 struct strvec *argv);

#endif
