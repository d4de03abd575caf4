/* The lexer and the search for functions. */
#include "base/buf.h"
#include "lang/syntax/declared.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void expect_tokens(const char *text, struct dialect dialect, const char *wanted)
{
    struct lexer lexer = lex_start(text, strlen(text), dialect);
    struct buf found = {0};

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        char *const spelling = lex_spelling(&token);
        buf_format(&found, "%s%s", found.length ? "~" : "", spelling);
        free(spelling);
    }
    assert_string_equal(found.data, wanted);
    buf_free(&found);
}

static void takes_the_longest_token(void **state)
{
    const struct dialect c = {0};

    (void)state;
    expect_tokens("a+++++b<<=c..d...", c, "a~++~++~+~b~<<=~c~.~.~d~...");
    expect_tokens("0x1e+2 1.e-3+.5", c, "0x1e+2~1.e-3~+~.5");
    expect_tokens("L\"a\\\"b\" u8\"\\\\\" X\"c\"", c, "L\"a\\\"b\"~u8\"\\\\\"~X~\"c\"");
    expect_tokens("a\\\nb +\\\r\n+ /\\\n* c *\\\n/ d", c, "ab~++~d");
    expect_tokens("a /*/ b */ c /* open", c, "a~c");
}

static void follows_the_dialect(void **state)
{
    const struct dialect c = {0}, newer = {.raw_strings = true, .digit_separators = true};

    (void)state;
    expect_tokens("1'0'0 R\"(\")\"", newer, "1'0'0~R\"(\")\"");
    expect_tokens("1'0'0 R\"(\")", c, "1~'0'~0~R~\"(\"~)");
    expect_tokens("$a", c, "$a");
    expect_tokens("$a", (struct dialect){.assembler = true}, "$~a");
}

static void expect_functions(const char *text, const char *wanted)
{
    struct declarations all = declared_find(text, strlen(text), (struct dialect){0});
    struct buf found = {0};

    buf_add_text(&found, "");
    for (const struct declared *item = all.items; item && item < all.items + all.count; item++)
        if (item->kind == DECLARED_FUNCTION)
            buf_format(&found, "%s:%u-%u ", item->name, item->first, item->last);
    assert_string_equal(found.data, wanted);
    declared_free(&all);
    buf_free(&found);
}

static void finds_c_functions(void **state)
{
    (void)state;
    expect_functions("int f(void); /* f */\n/* g */\nint\ng(void) {\n if (f()) { \"}\"; }\n}\n",
                     "g:2-6 ");
    expect_functions("/* far */\n\n#define B {\nint (*f(int a))(int) { }\n", "f:4-4 ");
    expect_functions("T (f)(int a) { }\nint __attribute__((cold)) g(void) { }\n", "f:1-1 g:2-2 ");
    expect_functions("int f(a, b)\nint a;\nchar *b;\n{\n}\n", "f:1-5 ");
    expect_functions("struct s { int (*f)(void); } v = { g(1) };\nint t[N(2)] = { 1 };\n", "");
    expect_functions("} ) f( {", "");
}

static void finds_cxx_functions(void **state)
{
    (void)state;
    expect_functions("namespace n {\nclass A {\npublic:\n  int f() const { }\n};\n}\n",
                     "A::f:4-4 ");
    expect_functions("A::A() : a(1), b{2}, c{3}\n{\n}\nA::~A() { }\n", "A::A:1-3 A::~A:4-4 ");
    expect_functions("extern \"C\" {\nbool operator==(A a, A b) { }\n}\n", "operator==:2-2 ");
    expect_functions("template <class T = int>\nT f(T t = {}) { }\n", "f:1-2 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_the_longest_token),
        cmocka_unit_test(follows_the_dialect),
        cmocka_unit_test(finds_c_functions),
        cmocka_unit_test(finds_cxx_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
