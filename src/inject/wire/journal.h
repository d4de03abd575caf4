/* The one file to which a run's processes append what they saw. An entry is a size and then that
 * many bytes of terminated strings: its kind, the id of the recipe line, and the fields below.
 * Paths are absolute. Each entry is one write, so entries never mix. */
#ifndef WIRE_JOURNAL_H
#define WIRE_JOURNAL_H

#include "inject/wire/session.h"

enum entry_kind {
    ENTRY_UNIT = 'U',     /* see journal/captured.h */
    ENTRY_FAILED = 'F',   /* source, object, the compiler's message */
    ENTRY_FORGIVEN = 'f', /* a source that failed to compile, in a build that went on */
    ENTRY_PRODUCT = 'M',  /* see journal/product.h */
    ENTRY_STEP = 'N',     /* see shim/step.c */
    ENTRY_MOVED = 'V',    /* from, to */
    ENTRY_LINKED = 'L',   /* from, to: a hard link */
    ENTRY_READ = 'R',     /* a file that the build wrote */
    ENTRY_STEERED = 'K',  /* likewise, but read by make or for $(shell) */
    ENTRY_TESTED = 't',   /* a file that the build wrote and then asked after; "$(shell)" or none */
    ENTRY_PEEKED = 'k',   /* a placeholder that was read out of the hook's sight */
    ENTRY_WROTE = 'W',    /* a file */
    ENTRY_GUESS = 'G',    /* what was answered without the real object */
    ENTRY_UNREAL = 'X',   /* a file that was read but cannot be built here */
    ENTRY_STUCK = 'B',    /* why a step that was put off could not be done later */
    ENTRY_OUTPUT = 'O',   /* an earlier build's output that make looked at */
    ENTRY_SOURCE = 'S',   /* a source that make looked at */
    ENTRY_BLOB = 'I',     /* a binary file of no known kind that make looked at */
    ENTRY_STAMP = 'T',    /* a stamp file that make looked at */
    ENTRY_GIVEN = 'g',    /* an unknown program, a source that it got, any output that it got */
    ENTRY_STRANGER = '?', /* likewise, with such options as a compiler takes */
    ENTRY_PRINTED = '>',  /* where such a program's stdout goes */
    ENTRY_PRECOMPILED =
        'p',                /* a header's name without .gch, and the source that it was made from */
    ENTRY_REFUSED = '!',    /* a path not to be written; as spelt; from which folder, if relative */
    ENTRY_OUTSIDE = 'E',    /* a rule's output that is really written */
    ENTRY_PIPED = 'C',      /* a rule's output that was compiled from stdin, or from a .i */
    ENTRY_NO_UNIT = 'n',    /* the file of a database's entry, and why it gave no unit */
    ENTRY_OVERLOOKED = 'Q', /* an option that may change macros, and that a profile left out */
    ENTRY_PROBE = 'P',      /* the compiler of a feature probe that a profile had to answer */
    ENTRY_LOOKED = 'Z',     /* see wire/look.h */
    ENTRY_ASKED =
        'a', /* a path from before the run that a shell tested, or that a call could not make */
    ENTRY_HID = 'h',      /* a file from before the run; see hook/twin.c */
    ENTRY_SHELL = 'H',    /* see wire/trail.h */
    ENTRY_COMMAND = 'D',  /* likewise */
    ENTRY_MISSED = 'Y',   /* a file or folder that a line asked for, and that was not there */
    ENTRY_BROKE = 'J',    /* no field: the line ended in failure */
    ENTRY_ENDED = 'j',    /* no field: it ended well */
    ENTRY_COMPILED = 'c', /* a source that was really compiled, why, and who needed it */
    ENTRY_RECALLED = 'r', /* such a source, whose kept result served */
};

/* Appends an entry whose fields are already packed, and returns its place in the file. If that
 * fails, marks the session as broken. */
int64_t journal_append(struct session *session, enum entry_kind kind, int64_t line,
                       const char *fields, size_t length);
/* Appends an entry of up to three fields; NULL ends them. */
void journal_note(struct session *session, enum entry_kind kind, int64_t line, const char *first,
                  const char *second, const char *third);

#endif
