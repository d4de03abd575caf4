/* Tells a depfile by what it says, whatever it is called. It lists what objects were compiled from,
 * which decides when to compile them again, and never how. */
#ifndef RECORD_DEPFILE_H
#define RECORD_DEPFILE_H

enum depfile_verdict {
    DEPFILE_NO,    /* it may have a say in commands, or cannot be read */
    DEPFILE_BLANK, /* it has only comments */
    DEPFILE_YES
};

/* Reads as much of a file as it takes to tell. */
enum depfile_verdict depfile_judge(const char *path);

#endif
