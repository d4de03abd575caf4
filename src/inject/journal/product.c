#include "inject/journal/product.h"

#include "base/path.h"

void product_report(struct session *session, int64_t line, const struct product_entry *told)
{
    struct entry entry = {.kind = ENTRY_PRODUCT, .line = line};

    entry_put_number(&entry, told->kind);
    entry_put_number(&entry, told->wanted);
    entry_put_number(&entry, told->unwritten);
    entry_put(&entry, told->output);
    entry_put_list(&entry, &told->inputs);
    entry_put_list(&entry, &told->units);
    entry_put_number(&entry, told->step);
    entry_put_list(&entry, &told->words);
    entry_put_list(&entry, &told->linker);
    entry_put_number(&entry, told->is_noted);
    entry_put(&entry, told->words.count > 0 ? path_resolve(".") : "");
    entry_send(&entry, session);
}

struct product_entry product_take(struct entry *entry)
{
    struct product_entry told = {.kind = (enum product_kind)entry_take_number(entry)};

    told.wanted = entry_take_number(entry) != 0;
    told.unwritten = entry_take_number(entry) != 0;
    told.output = entry_take(entry);
    told.inputs = entry_take_list(entry);
    told.units = entry_take_list(entry);
    told.step = entry_take_number(entry);
    told.words = entry_take_list(entry);
    told.linker = entry_take_list(entry);
    told.is_noted = entry_take_number(entry) != 0;
    told.directory = entry_take(entry);
    return told;
}

const char *product_take_output(struct entry *entry)
{
    for (int numbers = 0; numbers < 3; numbers++)
        entry_take(entry);
    return entry_take(entry);
}
