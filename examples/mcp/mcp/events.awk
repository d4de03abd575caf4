# Turns events.tab into events.h: a prototype for each handler, and the rows of the dispatch table.
BEGIN { print "/* Made from events.tab. Do not edit. */\n#ifndef EVENTS_H\n#define EVENTS_H" }
/^[A-Z]/ { print "void " $2 "(void);"; rows = rows " \\\n    {" $1 ", " $2 "}," }
END { print "#define MCP_EVENTS" rows "\n#endif" }
