/* Each report puts its data in a new folder, which overview.js names. That file is written last, so
 * a browser meets the old report or the new one, and never parts of both. FOLDER_REPORT_STAMP names
 * the folder too, until a run removes it. */
#include "front/report/site.h"

#include "base/digest.h"
#include "base/embed.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "front/report/encode.h"
#include "record/publish.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PAGE(symbol, name) EMBED(report_##symbol, "src/front/report/web/" name);
#include "front/report/pages.def"
#undef PAGE

static const struct {
    const char *name, *text;
} pages[] = {
#define PAGE(symbol, name) {name, report_##symbol},
#include "front/report/pages.def"
#undef PAGE
};

static const char overview_name[] = "overview.js";

typedef void destination_step(struct destination *, const char *name, const struct buf *text);

/* A browser may keep the scripts of an earlier gmpp, so the first page asks for each with the
 * digest of them all. */
static void add_page(struct buf *out, const char *text)
{
    static const char blank[] = "?EDITION";
    static char edition[DIGEST_TEXT_BYTES];

    if (!*edition) {
        struct buf all = {0};
        for (size_t i = 0; i < COUNT_OF(pages); i++)
            buf_add_text(&all, pages[i].text);
        digest_format(digest_bytes(all.data, all.length), edition);
        buf_free(&all);
    }
    for (const char *at; (at = strstr(text, blank)); text = at + strlen(blank))
        buf_format(out, "%.*s?%.8s", (int)(at - text), text, edition);
    buf_add_text(out, text);
}

static void each_page(struct site *site, destination_step *step)
{
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        struct buf text = {0};
        add_page(&text, pages[i].text);
        step(&site->destination, pages[i].name, &text);
        buf_free(&text);
    }
}

static void write_script(struct site *site, const char *name, const char *key,
                         const struct buf *json)
{
    struct buf text = {0};

    buf_format(&text, "receive(\"%s\",", key);
    buf_add(&text, json->data, json->length);
    buf_add_text(&text, ");\n");
    destination_check(&site->destination, name, &text);
    destination_write(&site->destination, name, &text);
    buf_free(&text);
}

char *site_open(struct site *site, const char *folder)
{
    struct timespec now;

    site->out = path_parent(folder);
    site->published = publish_last(site->out);
    if (!fs_make_folders(folder))
        return mem_format("cannot make the folder %s: %s", folder, strerror(errno));
    destination_open(&site->destination, folder);
    each_page(site, destination_check);
    destination_check(&site->destination, overview_name, &(struct buf){0});
    if (site->destination.error)
        return destination_close(&site->destination);
    clock_gettime(CLOCK_REALTIME, &now);
    site->data = mem_format("data/%" PRIx64, (uint64_t)fs_nanoseconds(now));
    return NULL;
}

void site_add(struct site *site, const char *key, const struct buf *json)
{
    char *const name = mem_format("%s/%s.js", site->data, key);

    write_script(site, name, key, json);
    free(name);
}

void site_add_json(struct site *site, const char *key, json_t *value)
{
    struct buf json = {0};

    encode_print(&json, value);
    site_add(site, key, &json);
    buf_free(&json);
}

char *site_publish(struct site *site, json_t *overview)
{
    struct buf json = {0}, stamp = {0};

    json_object_set_new(overview, "data", json_string(site->data));
    encode_print(&json, overview);
    each_page(site, destination_write);
    write_script(site, overview_name, "overview", &json);
    buf_format(&stamp, "\"%s\"", site->data);
    write_script(site, FOLDER_REPORT_STAMP, "current", &stamp);
    destination_prune(&site->destination, "app");
    destination_prune(&site->destination, "data");
    char *const error = destination_close(&site->destination);
    if (!error && publish_last(site->out) != site->published) /* a run has overtaken this report */
        unlink(path_join(site->destination.folder, FOLDER_REPORT_STAMP));
    buf_free(&stamp);
    free(site->out);
    free(site->data);
    buf_free(&json);
    return error;
}
