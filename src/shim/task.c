#include "shim/task.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "shim/force.h"
#include "wire/sniff.h"

#include <fcntl.h>

static void add(struct task *task, struct node_input input)
{
    *MEM_APPEND(task->node.inputs, task->node.input_count) = input;
    task->placeholders += input.id != 0;
}

void task_add_input(struct task *task, size_t at, const char *path)
{
    char *const resolved = path_resolve(path);
    struct stat status;

    strvec_adopt(&task->made.inputs, resolved);
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        add(task, (struct node_input){at, resolved, sniff_placeholder(AT_FDCWD, path, &status),
                                      fs_nanoseconds(status.st_mtim)});
}

void task_add_compiled(struct task *task, size_t at, int64_t id)
{
    add(task, (struct node_input){.at = at, .path = mem_strdup(""), .id = id});
}

void task_set_output(struct task *task, size_t at, size_t skip)
{
    const char *const name = task->node.argv.items[at] + skip;
    const char *const output = task->updates ? path_resolve(name) : path_locate(name);

    task->node.kind = NODE_TOOL;
    task->node.output_at = at;
    task->node.output_skip = skip;
    task->node.output = task->made.output = text_is(name, "-") ? name : output;
    if (task->updates) {
        task->node.base = sniff_placeholder(AT_FDCWD, output, NULL);
        task->placeholders += task->node.base != 0;
        if (fs_exists(output))
            strvec_add(&task->made.inputs, output);
    }
}

bool task_can_wait(const struct step *step, const struct task *task)
{
    return step->profile || (task->placeholders > 0 && step_may_write(step, task->node.output));
}

static int64_t save(const struct step *step, struct task *task)
{
    struct node *const node = &task->node;

    if (step->profile)
        return NODE_UNREAL;
    if (node->base != 0 && node->base < NODE_FIRST)
        return node->base;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i].id != 0 && node->inputs[i].id < NODE_FIRST)
            return node->inputs[i].id;
    if (task->updates && node->base == 0 && fs_exists(node->output))
        node->base = force_remember(step, node->output);
    return node_save(step, node);
}

static bool place_side(const struct step *step, const char *path, int64_t id)
{
    struct node_input link = {.path = mem_strdup(""), .id = id};
    const struct node side = {
        .kind = NODE_SIDE, .output = path_locate(path), .inputs = &link, .input_count = 1};

    return node_place(id < NODE_FIRST ? id : node_save(step, &side), path, false);
}

int task_put_off(const struct step *step, struct task *task)
{
    const char *const output = task->node.output;
    const int64_t id = save(step, task);
    const bool is_program = task->made.kind == PRODUCT_PROGRAM || task->made.kind == PRODUCT_COPY;

    task->made.unwritten = !step_may_write(step, output);
    if (!task->made.unwritten && !node_place(id, output, is_program))
        return STATUS_FAILED;
    if (task->side && step_may_write(step, task->side) && !place_side(step, task->side, id))
        return STATUS_FAILED;
    graph_report(step->session, step->line.id, &task->made);
    return STATUS_FINE;
}

int task_run(const struct step *step, struct task *task, char *const *argv)
{
    if (!force_paths(step, (char *const[]){(char *)step->program, NULL}) ||
        !force_paths(step, task->made.inputs.items)) {
        diag_warn("cannot make %s, since an input could not be built", task->node.output);
        return STATUS_FAILED;
    }
    const int status = step_run(step, argv);
    if (status == 0)
        graph_report(step->session, step->line.id, &task->made);
    return status;
}

int task_do(const struct step *step, struct task *task, char *const *argv)
{
    if (task->made.wanted && !step_may_go_on(step, task->made.output))
        return STATUS_FAILED;
    return task_can_wait(step, task) ? task_put_off(step, task) : task_run(step, task, argv);
}
