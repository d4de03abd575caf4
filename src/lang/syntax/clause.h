/* A condition as a tree of !, && and ||, whose leaves are the single tests:
 *
 *     defined A && !(B > 1 || C)        all(defined A, not(any(B > 1, C))) */
#ifndef SYNTAX_CLAUSE_H
#define SYNTAX_CLAUSE_H

#include "lang/syntax/lex.h"

/* What is nested more deeply than this counts as one test. */
enum { CLAUSE_MOST_DEPTH = 100 };

struct clause {
    enum { CLAUSE_TEST, CLAUSE_NOT, CLAUSE_ALL, CLAUSE_ANY } kind;
    const struct token *tokens;
    size_t count;
    struct clause *parts;
    size_t part_count;
};

enum truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN };

/* Returns the tree for some tokens, which must outlast it. */
struct clause clause_parse(const struct token *tokens, size_t count);
/* Returns the index of the bracket that closes the one at tokens[0], or count. */
size_t clause_closing(const struct token *tokens, size_t count);
/* Returns what a clause comes to, given what each of its tests does. */
enum truth clause_truth(const struct clause *clause,
                        enum truth (*judge)(const struct clause *test, void *context),
                        void *context);
/* Tells whether a name is written in a clause. */
bool clause_names(const struct clause *clause, const char *name);
/* Frees a tree. */
void clause_free(struct clause *clause);

#endif
