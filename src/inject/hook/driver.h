/* A driver is a program that starts a build's commands, such as make or Ninja. Each command that
 * one starts is a recipe line. All that the hook knows of any one driver is in driver.c. */
#ifndef HOOK_DRIVER_H
#define HOOK_DRIVER_H

struct driver {
    /* Returns the file that a command is to make, from the driver's folder, or NULL. text is what
     * the command gives to sh -c, or NULL. */
    const char *(*target)(const char *text, char *const *env);
    /* Readies this process, before its main. */
    void (*start)(char **argv);
};

/* Returns the driver that this process is, or NULL. */
const struct driver *driver_recognise(char **argv);
/* Called before a file is opened. If that is where Ninja or SCons remembers an earlier build,
 * removes it from the sandbox, so that every command runs again. */
void driver_forget(int folder, const char *path);

#endif
