/* The program that answers for a call: the compiler itself, or GNU cpp under a profile. */
#ifndef CC_COMPILER_H
#define CC_COMPILER_H

#include "lang/cc/invocation.h"
#include "lang/cc/profile.h"

struct compiler {
    char *program;                 /* absolute */
    const struct profile *profile; /* NULL if program is the compiler itself */
    const char *replaced;          /* under a profile, the compiler that the build named */
    const struct family *family;
};

/* Describes the compiler at that path or, given a profile, its stand-in. */
struct compiler compiler_at(const char *program, const struct profile *profile);
/* Tells whether the program at that path starts and answers --version. */
bool compiler_runs(const char *program);
/* Takes out of an environment all that could lead a stand-in into the dead compiler's programs or
 * libraries. program is the stand-in's path. */
void compiler_shield(const char *program, struct strvec *env);
/* Appends the argv that prints a source's preprocessed text, and writes no file. If extra is not
 * NULL, its options go in too. The source comes last. Returns a profile's objection, or NULL. */
const char *compiler_add_preprocess(const struct compiler *compiler, const struct invocation *call,
                                    const struct argument *source, const struct strvec *extra,
                                    struct strvec *argv);
/* Appends such an argv less all that reshapes its text, such as -P, so that it prints ordinary line
 * markers and expanded code. The source stays last. */
void compiler_add_plain(const struct strvec *preprocess, struct strvec *argv);
/* Appends the argv, all but -o, that compiles a source's preprocessed text. */
void compiler_add_resume(const struct compiler *compiler, const struct invocation *call,
                         const struct argument *source, const char *text_path, struct strvec *argv);

#endif
