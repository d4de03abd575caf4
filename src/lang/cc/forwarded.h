/* Options that a driver forwards to another program: -Wp,-MD,x.d, or -Xclang -MT -Xclang x.o. They
 * can write files and reshape -E's text just as the driver's own can, so each gets a class too. */
#ifndef CC_FORWARDED_H
#define CC_FORWARDED_H

#include "lang/cc/invocation.h"

/* Tells whether options of a class forward others. */
bool forwarded_by(enum option_class class);
/* Fills in what each of a call's arguments forwards. */
void forwarded_parse(struct invocation *call);
/* Appends a forwarder with only its words of the given classes; nothing, if it has none. */
void forwarded_add(const struct invocation *call, const struct argument *forwarder,
                   unsigned classes, struct strvec *argv);

#endif
