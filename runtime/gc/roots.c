/* Finds the roots: OCaml frames, local blocks, static blocks and the variables of C code. */
#include <search.h>

#include "runtime/frames.h"
#include "runtime/gc/collector.h"

struct caml_roots *caml_local_roots;
WeakClient *caml_weak_clients;

/* A search tree of addresses. */
static void *global_roots;

static int compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

void caml_register_global_root(value *root)
{
    if (tsearch(root, &global_roots, compare_addresses) == NULL)
        caml_raise_out_of_memory();
}

void caml_remove_global_root(value *root)
{
    tdelete(root, &global_roots, compare_addresses);
}

void caml_register_weak_client(WeakClient *client)
{
    if (client->is_registered)
        return;
    client->is_registered = true;
    client->next = caml_weak_clients;
    caml_weak_clients = client;
}

typedef struct {
    RootVisitor *visit;
    size_t count;
} GlobalWalk;

static void visit_global_root(const void *node, VISIT order, void *context)
{
    GlobalWalk *walk = context;
    if (order == postorder || order == leaf) {
        walk->visit(*(value *const *)node);
        walk->count++;
    }
}

static void visit_values(RootVisitor *visit, value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        visit(&values[i]);
}

static size_t visit_frames(RootVisitor *visit)
{
    size_t frames = 0;
    for (StackWalk walk = stack_walk_start(); walk.top != NULL; frames++) {
        const AbiLayout *layout = frame_layout(stack_walk_address(&walk));
        if (UNLIKELY(layout == NULL)) {
            size_t count;
            value *arguments = caml_stack_walk_runtime_frame(&walk, &count);
            if (arguments == NULL)
                caml_fatal_error("no frame descriptor for %p", stack_walk_address(&walk));
            visit_values(visit, arguments, count);
            continue;
        }
        for (uint32_t mask = layout->registers; mask != 0; mask &= mask - 1)
            visit(&walk.registers[__builtin_ctz(mask)]);
        for (uint32_t i = 0; i < layout->slot_count; i++)
            visit((value *)(walk.top + layout->slots[i]));
        visit_values(visit, (value *)(walk.top + layout->size) - layout->pinned, layout->pinned);
        stack_walk_pop(&walk, layout);
    }
    return frames;
}

size_t caml_visit_variables(RootVisitor *visit)
{
    for (struct caml_roots *roots = caml_local_roots; roots != NULL; roots = roots->next)
        visit_values(visit, roots->first, roots->count);
    GlobalWalk globals = { visit, 0 };
    twalk_r(global_roots, visit_global_root, &globals);
    return globals.count + 2 * visit_frames(visit);
}

size_t caml_visit_roots(RootVisitor *visit)
{
    size_t work = caml_visit_variables(visit);
    return work + caml_visit_local_blocks(visit) / 2;
}

void caml_visit_static_roots(RootVisitor *visit)
{
    for (const AbiUnit *const *unit = caml_units; *unit != NULL; unit++)
        for (size_t i = 0; i < (*unit)->root_count; i++)
            visit_fields(visit, enclosing_block((*unit)->roots[i]));
}
