/* gmpp's own files. The build folder and an installation have one layout, found from the running
 * program, so either can be moved. */
#ifndef BASE_HOME_H
#define BASE_HOME_H

/* Returns the absolute name of a path such as "share/gmpp/mk"; fatal if it is not there. */
char *home_path(const char *path);

#endif
