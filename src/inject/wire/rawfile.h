/* Files as they really are, behind the hook's back. Their first bytes tell their kind. */
#ifndef WIRE_RAWFILE_H
#define WIRE_RAWFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* A placeholder has this size, so that stat alone clears nearly every other file. It opens with
 * the mark and a number. As text it stops a compiler, and as a script it does nothing. */
enum { PLACEHOLDER_SIZE = 4093 };
#define PLACEHOLDER_MARK "#error gmpp placeholder "

/* Placeholders' ids that lead to no step. Whatever is made from one of these gets the same id. */
enum {
    STEP_FAILED = 1, /* a unit in it could not be preprocessed */
    STEP_UNREAL = 2, /* it takes a tool that cannot run here */
    STEP_FIRST
};

enum file_kind {
    FILE_MISSING,
    FILE_PLACEHOLDER,
    FILE_SCRIPT,   /* starts with #! */
    FILE_HOOKABLE, /* a program that loads our C library */
    FILE_STATIC,   /* an ELF file that loads none: a static program, an object or a library */
    FILE_FOREIGN,  /* an ELF file for another processor or C library */
    FILE_COMPILED, /* an archive, or an object or image of another format */
    FILE_BINARY,
    FILE_TEXT
};

/* Opens an existing file, to be closed on exec. */
int rawfile_open(int folder, const char *path, int flags);
/* Does as the C library's fstatat. */
int rawfile_stat(int folder, const char *path, struct stat *status, int flags);
/* Returns the kind of the file at path, from the folder with that descriptor. */
enum file_kind rawfile_kind(int folder, const char *path);
/* Returns a placeholder's number, or 0 for any other file. status is the file's, or NULL. */
int64_t rawfile_placeholder(int folder, const char *path, const struct stat *status);
/* Tells whether a placeholder with that status has been read. The hook lets nobody do that, so the
 * reader is a program that makes its own system calls. */
bool rawfile_was_read(const struct stat *status);

#endif
