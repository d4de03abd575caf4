#include "query/trace/assemble.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/family.h"
#include "lang/syntax/output.h"
#include "query/trace/instrument.h"
#include "query/trace/messages.h"
#include "query/trace/versions.h"
#include "record/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct origin command_line = {.kind = ORIGIN_COMMAND_LINE, .name = "command line"};

/* A file that the compiler has open. */
struct frame {
    struct origin file;
    const struct origin *instead; /* set while the markers name no file */
    uint32_t inclusion;           /* SOURCE_NONE unless it is traced */
    uint32_t shift;               /* from the markers' line numbers to the file's, modulo 2^32 */
    uint32_t number;              /* the last that the markers gave it */
    bool is_fatal;                /* the fatal error names it */
    bool has_marks, has_macros;
};

/* A macro as #pragma push_macro found it. */
struct pushed {
    uint32_t id, moment;
};

struct assembler {
    struct trace *trace;
    struct filemap *filemap;
    const char *system_file;
    unsigned needs;
    struct remarks *remarks;
    struct strvec words; /* if the compiler's own macros come as options too: the user's options */
    struct pushed *pushed;
    size_t pushed_count;
    struct frame *frames, *top;
    size_t depth;
    struct inclusion *current; /* NULL while the text is in none */
    struct map entered;        /* the paths of trace->files */
    const struct event *last;
    bool is_inserting;
    struct message_place fatal;
    char *error;
};

bool assemble_traces(const struct config *config, const struct file *file, const char *system_file)
{
    return versions_is_own(config, file) || (system_file && text_is(system_file, file->path));
}

static void settle(struct assembler *assembler)
{
    struct frame *const top = assembler->top = &assembler->frames[assembler->depth - 1];

    assembler->current = top->inclusion == SOURCE_NONE || top->instead
                             ? NULL
                             : &assembler->trace->inclusions[top->inclusion];
}

static struct origin origin_at(const struct frame *frame, uint32_t number)
{
    struct origin origin = frame->instead ? *frame->instead : frame->file;

    origin.line = origin.kind <= ORIGIN_SYSTEM_FILE ? number + frame->shift : 0;
    return origin;
}

static void add_stop(const struct assembler *assembler, uint32_t line)
{
    struct inclusion *const inclusion = assembler->current;

    if (inclusion)
        *MEM_APPEND(inclusion->stops, inclusion->stop_count) =
            (struct stop){line, assembler->trace->macro_count};
}

static uint32_t add_inclusion(struct assembler *assembler, const struct origin *file)
{
    struct trace *const trace = assembler->trace;
    const struct frame *const parent = assembler->top;
    const struct source *source;
    char *const error = versions_scan(trace->unit, file->file, trace->dialect, false, &source);

    if (error || source->unbalanced) {
        if (assembler->error || (!error && trace->failure))
            free(error);
        else
            assembler->error = error ? error
                                     : mem_format("%s:%u: cannot find this conditional's other end",
                                                  file->name, source->unbalanced);
        return SOURCE_NONE;
    }
    *MEM_APPEND(trace->inclusions, trace->inclusion_count) =
        (struct inclusion){.file = file->file,
                           .name = file->name,
                           .source = source,
                           .parent = assembler->current ? parent->inclusion : SOURCE_NONE,
                           .from = parent ? origin_at(parent, parent->number) : command_line,
                           .taken = mem_alloc(source->directive_count + 1, sizeof(bool))};
    return (uint32_t)trace->inclusion_count - 1;
}

static const struct file *file_named(struct assembler *assembler, const char *name, bool system)
{
    if (!output_names_file(name) || text_ends(name, MARK_PROBE))
        return NULL;
    const struct lookup *found = filemap_find(assembler->filemap, name);
    if (!found || found->kind == LOOKUP_PRESENT)
        found = filemap_look(assembler->filemap, name, LOOKUP_READ);
    if (found->version && !found->version->system && system && assembler->filemap->is_altered &&
        !versions_find(assembler->trace->unit->config, found->version->path))
        found->version->system = true;
    return found->version;
}

static void enter(struct assembler *assembler, const char *name, bool system)
{
    struct trace *const trace = assembler->trace;
    const struct config *const config = trace->unit->config;
    const struct file *const file = file_named(assembler, name, system);
    struct frame frame = {.file = trace_built_in, .inclusion = SOURCE_NONE};

    frame.is_fatal = assembler->fatal.name && text_is(assembler->fatal.name, name);
    if (file) {
        frame.file = (struct origin){.kind = versions_is_own(config, file) ? ORIGIN_FILE
                                                                           : ORIGIN_SYSTEM_FILE,
                                     .file = file,
                                     .name = names_of(config, file->path)};
        if (assembler->needs & TRACE_BRANCHES) {
            if (map_add(&assembler->entered, file->path))
                *MEM_APPEND(trace->files, trace->file_count) = file;
            if (assemble_traces(config, file, assembler->system_file))
                frame.inclusion = add_inclusion(assembler, &frame.file);
        }
    } else if (output_names_file(name) && !text_ends(name, MARK_PROBE)) {
        frame.file = (struct origin){.kind = ORIGIN_SYSTEM_FILE, .name = name};
    }
    *MEM_APPEND(assembler->frames, assembler->depth) = frame;
    settle(assembler);
    add_stop(assembler, 0);
}

/* Tells whether a marked copy of a source would have left a mark.
 * Every conditional leaves one, except a guard that keeps all of its file out. */
static bool must_mark(const struct source *source, bool defined_macros)
{
    if (source->guarded)
        return defined_macros;
    for (uint32_t i = 0; i < source->directive_count; i++)
        if (source->directives[i].kind == DIRECTIVE_IF)
            return true;
    return false;
}

static void check_marks(const struct assembler *assembler, const struct frame *frame)
{
    if (assembler->remarks && frame->inclusion != SOURCE_NONE && !frame->has_marks &&
        must_mark(assembler->trace->inclusions[frame->inclusion].source, frame->has_macros))
        assembler->remarks->unmarked = frame->file.file;
}

/* The line on which an #include ends is the one before the compiler comes back. */
static void leave(struct assembler *assembler, uint32_t number)
{
    const uint32_t left = assembler->top->inclusion;
    struct inclusion *const inclusions = assembler->trace->inclusions;

    check_marks(assembler, assembler->top);
    assembler->depth--;
    settle(assembler);
    if (left != SOURCE_NONE && inclusions[left].from.file)
        inclusions[left].from.line = number - 1 + assembler->top->shift;
}

static void take_marker(struct assembler *assembler, const struct event *event)
{
    const bool leaves = event->kind == EVENT_LEAVE && assembler->depth > 1;

    if (event->kind == EVENT_ENTER)
        enter(assembler, event->name, event->place == PLACE_SYSTEM_FILE);
    else if (leaves)
        leave(assembler, event->next);
    const bool was_outside = assembler->top->instead != NULL;
    assembler->top->instead = event->place == PLACE_BUILT_IN       ? &trace_built_in
                              : event->place == PLACE_COMMAND_LINE ? &command_line
                                                                   : NULL;
    assembler->top->number = event->next;
    settle(assembler);
    if (leaves || was_outside)
        add_stop(assembler, leaves ? event->next + assembler->top->shift : 0);
}

/* Notes the event that came just before a mark.
 * In `F`, `#if 1`, `(x)`, only the directive keeps F from being called. */
static void note_text_before(const struct trace *trace, struct inclusion *inclusion,
                             const struct event *before)
{
    if (before->kind != EVENT_TEXT)
        return;
    const char *const end = before->text + before->length, *start = end;
    while (start > before->text && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    const struct macro *const macro =
        trace_macro(trace, start, (size_t)(end - start), trace->macro_count);
    inclusion->taken[inclusion->source->directive_count] |= macro && *macro->parameters;
}

/* Takes the mark that says that the text after a directive is live. */
static void pass_directive(struct assembler *assembler, const struct event *event)
{
    struct inclusion *const inclusion = assembler->current;
    const uint32_t index = event->directive;

    assembler->top->shift = event->line - event->number;
    assembler->top->has_marks = true;
    if (!inclusion || index >= inclusion->source->directive_count)
        return;
    const struct directive *const directives = inclusion->source->directives;
    inclusion->taken[index] = directives[index].kind <= DIRECTIVE_ENDIF;
    if (directives[index].kind == DIRECTIVE_ENDIF)
        for (uint32_t i = directives[index].group; i != index; i = directives[i].next)
            inclusion->taken[index] &= !inclusion->taken[i];
    if (assembler->needs & TRACE_PIECES)
        note_text_before(assembler->trace, inclusion, assembler->last);
}

static bool is_option_pragma(const struct event *event)
{
    static const char *const names[] = {"target", "optimize", "pop_options", "reset_options"};
    const char *const rest = text_after(event->text + strspn(event->text, " "), "#pragma GCC ");

    for (size_t i = 0; rest && i < COUNT_OF(names); i++)
        if (text_after(rest, names[i]))
            return true;
    return false;
}

static void take_text(struct assembler *assembler, const struct event *event)
{
    struct inclusion *const inclusion = assembler->current;
    struct trace *const trace = assembler->trace;
    struct remarks *const remarks = assembler->remarks;
    const uint32_t line = event->number + assembler->top->shift;

    if (assembler->is_inserting && inclusion) {
        buf_format(&inclusion->inserted, "%.*s\n", (int)event->length, event->text);
        return;
    }
    if (assembler->needs & TRACE_LINES)
        *MEM_APPEND(trace->lines, trace->line_count) =
            (struct printed){event->text, event->length, origin_at(assembler->top, event->number)};
    if (inclusion && (assembler->needs & TRACE_PIECES))
        *MEM_APPEND(inclusion->pieces, inclusion->piece_count) =
            (struct piece){event->text, event->length, line};
    if (inclusion && remarks && is_option_pragma(event))
        *MEM_APPEND(remarks->pragmas, remarks->pragma_count) =
            (struct option_pragma){inclusion->file, line};
}

static bool is_users_option(const struct strvec *command, const char *name)
{
    char *const *const words = command->items;

    for (size_t i = 1; i < command->count; i++) {
        for (const char *at = words[i]; *name && (at = strstr(at, name)); at++) {
            const char *const option = at == words[i] ? words[i - 1] : at - 2;
            if ((at == words[i] || at - words[i] >= 2) && strchr("=(,", at[strlen(name)]) &&
                (text_after(option, "-D") || text_after(option, "-U")))
                return true;
        }
    }
    return false;
}

static void pop_macro(struct assembler *assembler, const struct spelt_macro *name,
                      const struct origin *here)
{
    struct trace *const trace = assembler->trace;
    size_t i = assembler->pushed_count;

    while (i > 0 && assembler->pushed[i - 1].id != name->id)
        i--;
    if (i == 0)
        return;
    const struct macro *const old =
        trace_macro(trace, name->name, strlen(name->name), assembler->pushed[i - 1].moment);
    if (old)
        trace_add_macro(trace,
                        &(struct spelt_macro){old->name, old->parameters, old->body, old->id},
                        &old->origin)
            ->computed = old->computed;
    else if (trace->latest[name->id])
        trace_add_macro(trace, name, here);
    memmove(&assembler->pushed[i - 1], &assembler->pushed[i],
            (assembler->pushed_count - i) * sizeof *assembler->pushed);
    assembler->pushed_count--;
}

/* Takes an EVENT_MACRO, EVENT_PUSH, EVENT_POP or EVENT_HAS, which happened at that place. */
static void take_change(struct assembler *assembler, const struct event *event,
                        const struct origin *origin)
{
    const struct spelt_macro *const spelling = &event->spelling;
    struct trace *const trace = assembler->trace;

    if (event->kind == EVENT_MACRO) {
        const bool is_own = origin->kind == ORIGIN_COMMAND_LINE && assembler->words.count > 0 &&
                            !is_users_option(&assembler->words, spelling->name);
        trace_add_macro(trace, spelling, is_own ? &trace_built_in : origin);
    } else if (event->kind == EVENT_PUSH) {
        *MEM_APPEND(assembler->pushed, assembler->pushed_count) =
            (struct pushed){spelling->id, trace->macro_count};
    } else if (event->kind == EVENT_POP) {
        pop_macro(assembler, spelling, origin);
    } else if (!trace->latest[spelling->id]) {
        struct macro *const macro = trace_add_macro(trace, spelling, &trace_built_in);
        macro->body = "(computed)";
        macro->computed = true;
    }
}

static void take_changes(struct assembler *assembler, const struct event *events, size_t count)
{
    struct origin origin = origin_at(assembler->top, 0);
    const uint32_t shift = origin.line;

    for (size_t i = 0; (assembler->needs & TRACE_MACROS) && i < count; i++) {
        origin.line = origin.kind <= ORIGIN_SYSTEM_FILE ? events[i].number + shift : 0;
        take_change(assembler, &events[i], &origin);
        add_stop(assembler, origin.line + 1);
    }
}

static void take_event(struct assembler *assembler, const struct event *event)
{
    struct inclusion *const inclusion = assembler->current;
    struct remarks *const remarks = assembler->remarks;

    switch (event->kind) {
    case EVENT_TEXT:
        take_text(assembler, event);
        break;
    case EVENT_ENTER:
    case EVENT_LEAVE:
    case EVENT_PLACE:
        take_marker(assembler, event);
        break;
    case EVENT_PASSED:
        pass_directive(assembler, event);
        break;
    case EVENT_NUMBERED:
        if (inclusion && remarks && event->directive < inclusion->source->directive_count)
            *MEM_APPEND(remarks->numbered, remarks->numbered_count) = (struct numbered){
                inclusion->file, inclusion->source, event->directive, event->number};
        break;
    case EVENT_BEGIN:
    case EVENT_END:
        assembler->is_inserting = event->kind == EVENT_BEGIN;
        if (inclusion)
            buf_add(&inclusion->inserted, "", 0);
        break;
    default:
        take_changes(assembler, event, 1);
    }
}

/* After a missing header GCC stops, but clang goes on with a text that means nothing. */
static bool is_past_fatal(const struct assembler *assembler, const struct event *event)
{
    const struct inclusion *const inclusion = assembler->current;
    const uint32_t line = assembler->fatal.line;

    if (!inclusion || (assembler->top->number <= line && event->kind != EVENT_LEAVE))
        return false;
    const uint32_t branch = source_branch_at(inclusion->source, line + assembler->top->shift);
    return branch == SOURCE_NONE || inclusion->taken[branch];
}

/* Returns false if it stops at a fatal error. */
static bool take_part(struct assembler *assembler, const struct part *part)
{
    for (size_t i = 0; i < part->event_count; i++) {
        const struct event *const event = &part->events[i];
        if (event->number)
            assembler->top->number = event->number;
        if (assembler->top->is_fatal && is_past_fatal(assembler, event))
            return false;
        assembler->top->has_macros |= event->kind == EVENT_MACRO && !assembler->top->instead;
        if (event->kind == EVENT_MACRO && !assembler->top->is_fatal) {
            take_changes(assembler, event, event->run);
            i += event->run - 1;
        } else {
            take_event(assembler, event);
        }
        assembler->last = event;
    }
    assembler->top->number = part->last_number;
    return true;
}

static void cut_open_files(struct assembler *assembler)
{
    for (size_t i = 0; i < assembler->depth; i++) {
        const struct frame *const frame = &assembler->frames[i];
        const bool is_last = frame->is_fatal && frame == assembler->top;
        const uint32_t line = (is_last ? assembler->fatal.line : frame->number) + frame->shift;
        if (frame->inclusion != SOURCE_NONE)
            assembler->trace->inclusions[frame->inclusion].cut = line && !frame->instead ? line : 1;
    }
}

/* Fills in what has no mark, once all the output has been read. */
static void complete_branches(const struct trace *trace)
{
    bool counts = false;

    for (size_t i = 0; i < trace->inclusion_count; i++)
        counts |= trace->inclusions[i].source->uses_counter;
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct source *const source = trace->inclusions[i].source;
        bool *const taken = trace->inclusions[i].taken;
        if (source->guarded) /* its #endif has no mark */
            taken[source->directive_count - 1] = !taken[0];
        taken[source->directive_count] |= counts;
    }
}

static void list_embedded(struct assembler *assembler)
{
    struct trace *const trace = assembler->trace;
    bool embeds = false;

    for (size_t i = 0; i < trace->inclusion_count; i++)
        embeds |= trace->inclusions[i].source->embeds;
    for (size_t i = 0; embeds && i < assembler->filemap->names.count; i++) {
        const struct file *const file = assembler->filemap->items[i].version;
        if (file && (file->kept || path_below(versions_top(trace->unit->config), file->path)) &&
            map_add(&assembler->entered, file->path))
            *MEM_APPEND(trace->embedded, trace->embedded_count) = file;
    }
}

static void prepare_macros(struct assembler *assembler)
{
    struct trace *const trace = assembler->trace;
    size_t count = 0;

    for (size_t i = 0; i < trace->reel.count; i++)
        count += trace->reel.parts[i]->change_count;
    trace_reserve(trace, count);
    if (trace->unit->profile || family_named(trace->compiler)->defines_by_options) {
        strvec_add_all(&assembler->words, trace->arguments->items);
        filemap_add_words(assembler->filemap, &assembler->words);
    }
}

char *assemble_trace(struct trace *trace, struct filemap *filemap, const char *system_file,
                     unsigned needs, struct remarks *remarks)
{
    struct assembler assembler = {.trace = trace,
                                  .filemap = filemap,
                                  .system_file = system_file,
                                  .needs = needs ? needs : TRACE_USUAL,
                                  .remarks = remarks,
                                  .last = &(struct event){.kind = EVENT_PLACE},
                                  .fatal = messages_fatal_place(trace->failure)};

    trace->compiler = trace->unit->compiler;
    trace->arguments = &trace->unit->arguments;
    assembler.needs |= remarks ? TRACE_BRANCHES : 0;
    if (assembler.needs & TRACE_MACROS)
        prepare_macros(&assembler);
    enter(&assembler, filemap_source(filemap), false);
    for (size_t i = 0; i < trace->reel.count && take_part(&assembler, trace->reel.parts[i]); i++)
        continue;
    if (assembler.fatal.is_fatal || trace->reel.count == 0)
        cut_open_files(&assembler);
    else
        check_marks(&assembler, assembler.frames);
    complete_branches(trace);
    list_embedded(&assembler);
    strvec_free(&assembler.words);
    free(assembler.pushed);
    map_free(&assembler.entered);
    free(assembler.fatal.name);
    free(assembler.frames);
    return assembler.error;
}

void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        free(trace->inclusions[i].taken);
        free(trace->inclusions[i].pieces);
        free(trace->inclusions[i].stops);
        buf_free(&trace->inclusions[i].inserted);
    }
    free(trace->inclusions);
    free(trace->macros);
    free(trace->latest);
    free(trace->files);
    free(trace->embedded);
    free(trace->lines);
    free(trace->failure);
    part_release(&trace->reel);
    *trace = (struct trace){0};
}
