/* The ways in which a build looks at a path: the first field of an ENTRY_LOOKED. The second is the
 * path, absolute and otherwise as it was spelt. */
#ifndef WIRE_LOOK_H
#define WIRE_LOOK_H

enum look {
    LOOK_OPENED = 'o',   /* to read it, or to run it; it may not be there */
    LOOK_INCLUDED = 'i', /* the same, by make */
    LOOK_EXTENDED = 'e', /* to write to it, and keep what it had */
    LOOK_TESTED = 't',   /* whether it is there */
    LOOK_MEASURED = 'z', /* for its size */
    LOOK_TIMED = 'w',    /* for when it was written */
    LOOK_FOLLOWED = 'f', /* to learn where it leads, which matters if a link is on the way */
    LOOK_DATED = 'd',    /* as a prerequisite, by a make that tells its rules */
    LOOK_WEIGHED = 'D',  /* as a prerequisite, by a driver that does not */
    LOOK_COMPARED = '=', /* by cmp or diff, as is done before an output is replaced */
    LOOK_LISTED = 'l',   /* a folder */
    LOOK_SEARCHED = 's', /* a folder, by make, for the prerequisites of its rules */
    LOOK_MATCHED = 'm',  /* a glob. The other two fields are the current folder and the pattern. */
    LOOK_REF = 'r',      /* by git, for a ref or a folder of refs */
    LOOK_TRACKED = 'g',  /* git's index, for the files' names */
    LOOK_CHECKOUT = 'c', /* git's index, to tell what has been edited */
};

/* One of these may follow that letter. After the first two, what the line has read has a say. */
enum {
    LOOK_DECIDES = '!', /* the look is a driver's, or is for $(shell) */
    LOOK_LINKS = '+',   /* it stands for the making of a symbolic link */
    LOOK_UNSEEN = '?'   /* it is by or for a program whose writes are not noted */
};

/* Starts the names of the files, in the scratch folder, that hold each make's rules. */
#define LOOK_RULES_PREFIX "rules-"

#endif
