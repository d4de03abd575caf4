/* Puts a file into the program at build time. The object's rule must name it as a prerequisite. */
#ifndef BASE_EMBED_H
#define BASE_EMBED_H

/* Declares name as a terminated string holding the file at path, from the checkout's top. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name                    \
            ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                                      \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses): it is a declarator */

#endif
