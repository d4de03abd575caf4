#include "shim/node.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "journal/entry.h"
#include "wire/sniff.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

int64_t node_save(const struct step *step, const struct node *node)
{
    struct entry entry = {.kind = ENTRY_NODE, .line = step->line.id};
    struct strvec env = {0};

    strvec_add_all(&env, environ);
    entry_put_number(&entry, node->kind);
    entry_put(&entry, node->output);
    entry_put(&entry, step->line.target);
    entry_put(&entry, path_resolve("."));
    entry_put(&entry, path_locate(step->program));
    entry_put_list(&entry, &node->argv);
    entry_put_list(&entry, &env);
    entry_put_number(&entry, (int64_t)node->output_at);
    entry_put_number(&entry, (int64_t)node->output_skip);
    entry_put_number(&entry, node->base);
    entry_put_number(&entry, (int64_t)node->input_count);
    for (size_t i = 0; i < node->input_count; i++) {
        entry_put_number(&entry, (int64_t)node->inputs[i].at);
        entry_put(&entry, node->inputs[i].path);
        entry_put_number(&entry, node->inputs[i].id);
        entry_put_number(&entry, node->inputs[i].mtime);
    }
    strvec_free(&env);
    const int64_t place = entry_send(&entry, step->session);
    return step->session->broken ? NODE_FAILED : NODE_FIRST + place;
}

struct node node_load(const struct step *step, int64_t id)
{
    FILE *const journal = fopen(step->session->journal, "re");
    struct entry entry = {0};
    struct node node = {0};

    if (!journal || fseeko(journal, id - NODE_FIRST, SEEK_SET) != 0 ||
        !entry_read(&entry, journal) || entry.kind != ENTRY_NODE)
        diag_fatal("the placeholder %" PRId64 " is not from this run", id);
    fclose(journal);
    node.kind = (unsigned)entry_take_number(&entry);
    node.output = entry_take(&entry);
    node.target = entry_take(&entry);
    node.directory = entry_take(&entry);
    node.program = entry_take(&entry);
    node.argv = entry_take_list(&entry);
    node.env = entry_take_list(&entry);
    node.output_at = (size_t)entry_take_number(&entry);
    node.output_skip = (size_t)entry_take_number(&entry);
    node.base = entry_take_number(&entry);
    node.input_count = (size_t)entry_take_number(&entry);
    node.inputs = mem_alloc(node.input_count, sizeof *node.inputs);
    for (size_t i = 0; i < node.input_count; i++) {
        node.inputs[i].at = (size_t)entry_take_number(&entry);
        node.inputs[i].path = mem_strdup(entry_take(&entry));
        node.inputs[i].id = entry_take_number(&entry);
        node.inputs[i].mtime = entry_take_number(&entry);
    }
    return node;
}

bool node_place(int64_t id, const char *path, bool is_program)
{
    char bytes[PLACEHOLDER_SIZE];

    memset(bytes, '\n', sizeof bytes);
    bytes[snprintf(bytes, sizeof bytes, PLACEHOLDER_MARK "%" PRId64, id)] = '\n';
    unlink(path);
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, is_program ? 0777 : 0666);
    if (fd >= 0 && fs_write_all(fd, bytes, sizeof bytes) && close(fd) == 0)
        return true;
    diag_warn("cannot write %s:", path);
    return false;
}
