/* The ways in which a build looks at a path: the first field of an ENTRY_LOOKED. The second is the
 * path, absolute and otherwise as it was spelt. */
#ifndef WIRE_LOOK_H
#define WIRE_LOOK_H

enum look {
    LOOK_OPENED = 'o',   /* to read it, or to run it; it may not be there */
    LOOK_TESTED = 't',   /* whether it is there */
    LOOK_FOLLOWED = 'f', /* to learn where it leads, which matters if a link is on the way */
    LOOK_DATED = 'd',    /* by a driver, as a prerequisite */
    LOOK_COMPARED = '=', /* by cmp or diff, as is done before an output is replaced */
    LOOK_LISTED = 'l',   /* a folder */
    LOOK_SEARCHED = 's', /* a folder, by make, for the prerequisites of its rules */
    LOOK_MATCHED = 'm',  /* a glob. The other two fields are the current folder and the pattern. */
    LOOK_CHECKOUT = 'c', /* git's index, by which git tells what has been edited */
};

#endif
