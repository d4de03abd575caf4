#include "query/trace/retarget.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/trace/versions.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* One pragma, however often it is reached. */
struct site {
    struct lesson *lesson;
    struct source_place before, after;
};

struct sites {
    struct site *items;
    size_t count;
};

static void add_name(struct strvec *names, const struct token *token)
{
    static const char computed[] = "__FILE__ __LINE__ __DATE__ __TIME__ __TIMESTAMP__ __COUNTER__ "
                                   "__VA_ARGS__ __VA_OPT__";
    char *const name = lex_spelling(token);

    if (text_after(name, "__") && text_ends(name, "__") && !text_among(name, computed) &&
        !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")])
        strvec_add(names, name);
    free(name);
}

/* The macros that a pragma can change all look like __AVX2__, and matter if a file names them. */
static struct strvec candidates(const struct plan *plan, const struct config *config)
{
    struct strvec names = {0};

    for (size_t i = 0; i < plan->lessons.count; i++) {
        const struct lesson *const lesson = plan->lessons.entries[i].value;
        struct buf text = {0};
        free(versions_read(config, lesson->file, &text));
        struct lexer lexer = lex_start(text.data, text.length, plan->dialect);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
            if (token.kind == TOKEN_NAME && *token.text == '_')
                add_name(&names, &token);
        buf_free(&text);
    }
    strvec_sort_unique(&names);
    return names;
}

static int compare_sites(const void *a, const void *b)
{
    const struct site *const left = a, *const right = b;
    const int order = strcmp(left->lesson->file->path, right->lesson->file->path);

    return order ? order
                 : (left->before.offset > right->before.offset) -
                       (left->before.offset < right->before.offset);
}

static struct sites sites_of(struct plan *plan, const struct unit *unit,
                             const struct remarks *remarks)
{
    struct sites sites = {0};
    struct map seen = {0};

    for (size_t i = 0; i < remarks->pragma_count; i++) {
        const struct option_pragma *const pragma = &remarks->pragmas[i];
        char *const key = mem_format("%u %s", pragma->line, pragma->file->path);
        const struct source *source = NULL;
        if (map_add(&seen, key))
            free(versions_scan(unit, pragma->file, plan->dialect, false, &source));
        if (source)
            *MEM_APPEND(sites.items, sites.count) =
                (struct site){copies_lesson(plan, unit->config, pragma->file),
                              source_logical_line(source, pragma->line, false),
                              source_logical_line(source, pragma->line, true)};
        free(key);
    }
    if (sites.count > 1)
        qsort(sites.items, sites.count, sizeof *sites.items, compare_sites);
    map_free(&seen);
    return sites;
}

/* The lesson takes the text over. */
static void add_patch(struct lesson *lesson, struct source_place place, uint32_t line,
                      const char *text)
{
    *MEM_APPEND(lesson->patches, lesson->patch_count) = (struct patch){place, line, text};
}

static void drop_patches(const struct plan *plan)
{
    for (size_t i = 0; i < plan->lessons.count; i++)
        copies_drop_patches(plan->lessons.entries[i].value);
}

/* It prints "__gmpp_7>" and then "VALUE;" for each name. An undefined name is its own value. */
static char *report_text(size_t number, const struct strvec *names)
{
    struct buf text = {0};

    buf_format(&text,
               "#define " MARK "quote(...) #__VA_ARGS__\n#define " MARK "value(x) " MARK
               "quote(x)\n#pragma message(\"" MARK "%zu\" \">\"",
               number);
    for (size_t i = 0; i < names->count; i++)
        buf_format(&text, " " MARK "value(%s) \" ;\"", names->items[i]);
    buf_add_text(&text, ")\n");
    return buf_take(&text);
}

/* False unless the report was printed, and was the same each time. */
static bool read_report(const char *messages, size_t number, size_t count, struct strvec *values)
{
    char *const start = mem_format(MARK "%zu>", number);
    const char *const first = strstr(messages, start);
    const size_t length = first ? strcspn(first, "\n") : 0;
    bool is_steady = first != NULL;

    for (const char *at = first; at && (at = strstr(at + 1, start));)
        is_steady &= strncmp(at, first, length) == 0;
    char *const line =
        is_steady ? mem_strndup(first + strlen(start), length - strlen(start)) : NULL;
    if (line)
        strvec_split(values, line, ";");
    free(line);
    free(start);
    return is_steady && values->count >= count;
}

static bool add_changes(const struct site *site, size_t number, const struct strvec *names,
                        const char *messages)
{
    struct strvec before = {0}, after = {0};
    const bool is_known = read_report(messages, 2 * number, names->count, &before) &&
                          read_report(messages, 2 * number + 1, names->count, &after);

    for (size_t i = 0; is_known && i < names->count; i++) {
        const char *const name = names->items[i], *const value = after.items[i];
        if (text_is(before.items[i], value))
            continue;
        add_patch(site->lesson, site->after, site->before.line, mem_format("#undef %s\n", name));
        if (!text_after(value, name))
            add_patch(site->lesson, site->after, site->before.line,
                      mem_format("#define %s %s\n", name, value));
    }
    strvec_free(&before);
    strvec_free(&after);
    return is_known;
}

bool retarget_plan(struct plan *plan, struct filemap *filemap, const struct remarks *remarks,
                   bool is_laid_out, char **notice)
{
    const struct config *const config = filemap->unit->config;
    struct launch launch = {.kind = LAUNCH_COMPILE, .is_laid_out = is_laid_out};
    const struct sites sites = sites_of(plan, filemap->unit, remarks);
    struct strvec names = candidates(plan, config);

    drop_patches(plan);
    for (size_t i = 0; i < sites.count; i++) {
        const struct site *const site = &sites.items[i];
        add_patch(site->lesson, site->before, site->before.line, report_text(2 * i, &names));
        add_patch(site->lesson, site->after, site->before.line, report_text(2 * i + 1, &names));
    }
    char *const error = launch_start(&launch, filemap, plan);
    if (!error)
        launch_finish(&launch, filemap);
    drop_patches(plan);
    free(*notice);
    *notice = NULL;
    bool is_patched = false;
    for (size_t i = 0; i < sites.count; i++) {
        if (!add_changes(&sites.items[i], i, &names, error ? "" : launch.result.messages.data) &&
            !*notice)
            *notice = mem_format("%s:%u: cannot tell which macros this pragma changes in the real "
                                 "compile; what follows it is shown as -E has it",
                                 names_of(config, sites.items[i].lesson->file->path),
                                 sites.items[i].before.line);
        is_patched |= sites.items[i].lesson->patch_count > 0;
    }
    watch_free_rerun(&launch.result);
    strvec_free(&names);
    free(sites.items);
    free(error);
    return is_patched;
}
