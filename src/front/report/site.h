/* The site's folder: the embedded pages, and data in scripts, which alone load from file://. */
#ifndef REPORT_SITE_H
#define REPORT_SITE_H

#include "base/json.h"
#include "record/destination.h"

struct site {
    struct destination destination;
    char *data;        /* this report's folder of data, from the site's */
    char *out;         /* the output folder that holds the site's */
    int64_t published; /* publish_last, when the report began */
};

/* Waits to be the folder's only writer. Returns NULL or, if a file of the user's is in the way, a
 * message to free. */
char *site_open(struct site *site, const char *folder);
/* Writes JSON text, for a page to load by its key. */
void site_add(struct site *site, const char *key, const struct buf *json);
/* The same for a value, which it releases. */
void site_add_json(struct site *site, const char *key, json_t *value);
/* Writes the pages and the overview, which it releases, and replaces the earlier report. Returns
 * NULL or, leaving that one whole, a message to free. */
char *site_publish(struct site *site, json_t *overview);

#endif
