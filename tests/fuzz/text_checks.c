#include "text_checks.h"

#include "lang/syntax/declared.h"
#include "lang/syntax/output.h"
#include "query/trace/instrument.h"
#include "query/trace/messages.h"
#include "query/trace/part.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

static struct dialect take(const unsigned char *bytes, size_t length, struct buf *text)
{
    const unsigned bits = length > 0 ? bytes[0] : 0;

    buf_add(text, bytes + (length > 0), length - (length > 0));
    return (struct dialect){bits & 1, bits & 2, bits & 4, bits & 8, bits & 16};
}

static void check_tokens(const struct buf *text, struct dialect dialect)
{
    struct lexer lexer = lex_start(text->data, text->length, dialect);
    const char *done = text->data;
    uint32_t line = 1;

    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END; line = token.line) {
        REQUIRE(token.text - token.gap == done && token.length > 0 && token.line >= line);
        done = token.text + token.length;
        free(lex_spelling(&token));
    }
    REQUIRE(lexer.at == text->data + text->length);
}

static void check_directives(const struct source *source)
{
    uint32_t done = 0;

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        REQUIRE(done <= directive->start && directive->start < directive->operands);
        REQUIRE(directive->operands <= directive->end && directive->end <= source->text.length);
        REQUIRE(directive->parent == SOURCE_NONE || directive->parent < i);
        if (directive->kind < DIRECTIVE_ENDIF && !source->unbalanced)
            REQUIRE(directive->next > i &&
                    source->directives[directive->next].group == directive->group);
        done = directive->end;
        free(source_directive_text(source, directive));
    }
}

size_t check_source(const void *bytes, size_t length)
{
    struct buf text = {0}, copy = {0};
    const struct dialect dialect = take(bytes, length, &text);

    check_tokens(&text, dialect);
    struct declarations declared = declared_find(text.data, text.length, dialect);
    declared_free(&declared);
    struct source *const source = source_scan(&text, dialect);
    const size_t count = source->directive_count;
    check_directives(source);
    if (!source->unbalanced) {
        struct patch patch = {source_logical_line(source, 3, false), 3, "inserted\n"};
        instrument_source(source, &(struct marking){true, NULL, &patch, 1}, &copy);
        struct source *const marked = source_scan(&copy, dialect);
        REQUIRE(!marked->unbalanced);
        source_free(marked);
    }
    source_free(source);
    return count;
}

static void check_name(const char *name, bool system, void *context)
{
    (void)system;
    REQUIRE(strlen(name) < ((const struct buf *)context)->length);
}

size_t check_output(const void *bytes, size_t length)
{
    struct buf text = {0};
    struct dialect dialect = take(bytes, length, &text);
    struct reel reel = {0};
    size_t done = 0, count = 0;

    part_cut(&reel, &text, dialect);
    for (size_t i = 0; i < reel.count; i++) {
        const struct part *const part = reel.parts[i];
        REQUIRE(memcmp(part->text.data, text.data + done, part->text.length) == 0);
        for (size_t e = 0; e < part->event_count; e++, count++) {
            const struct event *const event = &part->events[e];
            REQUIRE(event->kind != EVENT_TEXT ||
                    (event->text >= part->text.data &&
                     event->text + event->length <= part->text.data + part->text.length));
        }
        done += part->text.length;
    }
    REQUIRE(done == text.length);
    part_fingerprint(&reel);
    part_release(&reel);
    output_entered(text.data, text.length, check_name, &text);
    instrument_dialect(&text, &dialect);
    char *const messages = messages_tidy(text.data);
    free(messages_fatal_place(messages).name);
    free(messages_first_error(messages));
    free(messages);
    buf_free(&text);
    return count;
}
