#include "run/judge/graph.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"

#include <stdlib.h>

static struct product *put(struct graph *graph, const char *path, enum product_kind kind)
{
    struct product *const product = mem_alloc(1, sizeof *product);

    *product = (struct product){.path = mem_strdup(path), .kind = kind};
    *MEM_APPEND(graph->products, graph->count) = product;
    map_enter(&graph->at, path)->value = product;
    return product;
}

static struct product *put_copy(struct graph *graph, struct product *original, const char *path)
{
    /* objcopy can make an image straight from an object. */
    const bool is_image = original->kind <= PRODUCT_PARTIAL && !language_is_object(path);
    struct product *const copy = put(graph, path, is_image ? PRODUCT_PROGRAM : original->kind);

    copy->is_copy = original->copied = true;
    *MEM_APPEND(copy->inputs, copy->input_count) = original;
    return copy;
}

static void unpack(struct graph *graph, const struct product *archive, const char *folder)
{
    for (size_t i = 0; i < archive->input_count; i++) {
        char *const path = path_join(folder, path_base(archive->inputs[i]->path));
        put_copy(graph, archive->inputs[i], path);
        free(path);
    }
}

static struct product *combine(struct graph *graph, const struct product_entry *told)
{
    struct product *const before = map_get(&graph->at, told->output);
    const bool extends = before && before->kind == PRODUCT_ARCHIVE && told->kind == before->kind &&
                         strvec_has(&told->inputs, told->output);
    struct product *const product = extends ? before : put(graph, told->output, told->kind);

    for (size_t i = 0; i < told->inputs.count; i++) {
        const char *const path = told->inputs.items[i];
        const bool is_output = text_is(path, told->output);
        struct product *const input = is_output ? before : map_get(&graph->at, path);
        if (input && input != product) {
            *MEM_APPEND(product->inputs, product->input_count) = input;
            input->consumed = true;
            continue;
        }
        if (!is_output)
            map_enter(&graph->taken, path)->value = product;
        if (!is_output && text_among(path_suffix(path), ".o .obj .os .rel .a .lib")) {
            strvec_add(&product->strays, path);
            map_add(&graph->prebuilt, path);
        }
    }
    strvec_add_all(&product->units, told->units.items);
    product->wanted |= told->wanted;
    product->unwritten = told->unwritten;
    product->step = told->step;
    return product;
}

void graph_add(struct graph *graph, struct entry *entry, size_t time)
{
    struct product_entry told = product_take(entry);
    struct product *const first =
        told.inputs.count ? map_get(&graph->at, *told.inputs.items) : NULL;
    if (told.kind < PRODUCT_COPY) {
        struct product *const product = combine(graph, &told);
        product->line = entry->line;
        product->time = time;
    } else if (first && told.kind == PRODUCT_MEMBERS)
        unpack(graph, first, told.output);
    else if (first && !text_is(first->path, told.output))
        put_copy(graph, first, told.output)->unwritten = told.unwritten;
    else if (!first && told.inputs.count > 0)
        map_enter(&graph->copies, told.output)->value = mem_strdup(*told.inputs.items);
    strvec_free(&told.inputs);
    strvec_free(&told.units);
}

void graph_move(struct graph *graph, const char *from, const char *to, bool stays)
{
    struct product *const product = map_get(&graph->at, from);

    if (product && stays) {
        put_copy(graph, product, to);
    } else if (product) {
        map_enter(&graph->at, from)->value = NULL;
        map_enter(&graph->at, to)->value = product;
        free(product->path);
        product->path = mem_strdup(to);
    }
}

const char *graph_original(const struct graph *graph, const char *path)
{
    char *const folder = path_parent(path);
    const char *const copied = map_get(&graph->copies, path);
    const char *const unpacked = map_get(&graph->copies, folder);

    free(folder);
    return copied ? copied : unpacked ? unpacked : path;
}

bool graph_survives(const struct graph *graph, const struct product *product)
{
    return map_get(&graph->at, product->path) == product &&
           (product->unwritten || fs_exists(product->path));
}

static void spread(struct product *product, unsigned marks)
{
    if (!(marks & ~product->marks))
        return;
    product->marks |= marks;
    for (size_t i = 0; i < product->input_count; i++)
        spread(product->inputs[i], marks);
}

void graph_mark(struct graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        struct product *const product = graph->products[i];
        spread(product, (product->wanted ? MARK_WANTED : 0U) | (product->used ? MARK_USED : 0U) |
                            (graph_survives(graph, product) ? MARK_LASTS : 0U));
    }
}

bool graph_is_target(const struct product *product)
{
    return product->kind == PRODUCT_PARTIAL ? !product->consumed : product->kind != PRODUCT_OBJECT;
}

static void gather(struct product *product, size_t visit, struct strvec *ids)
{
    if (product->visit == visit)
        return;
    product->visit = visit;
    strvec_add_all(ids, product->units.items);
    for (size_t i = 0; i < product->input_count; i++)
        if (product->is_copy || product->inputs[i]->kind != PRODUCT_PROGRAM)
            gather(product->inputs[i], visit, ids);
}

void graph_units(struct graph *graph, struct product *product, struct strvec *ids)
{
    gather(product, ++graph->visits, ids);
}
