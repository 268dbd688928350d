/* The local stack. No heap block points into it, so the other roots decide which of its blocks are
 * live. A dead one stays until its region ends, but is made opaque, and so keeps nothing alive. */
#include "runtime/gc/collector.h"

/* For each word of the stack, newest first: whether it heads a block that nothing has reached. */
static TABLE(bool) unreached;
static TABLE(value) unscanned;

static Range used_range(void)
{
    return (Range){ caml_state.local_top, range_end(caml_heap.local) - caml_state.local_top };
}

size_t caml_visit_local_blocks(RootVisitor *visit)
{
    value *end = (value *)range_end(caml_heap.local);
    for (value *header = (value *)caml_state.local_top; header < end;
         header += Wosize_hd(*header) + 1)
        visit_fields(visit, (value)(header + 1));
    return Wsize_bsize(used_range().size);
}

static void reach(value *root)
{
    Range used = used_range();
    if (!range_has_block(used, *root))
        return;
    value block = enclosing_block(*root);
    size_t index = Wsize_bsize((uintptr_t)block - used.start) - 1;
    if (index >= unreached.count || !unreached.items[index])
        return;
    unreached.items[index] = false;
    TABLE_PUSH(unscanned, block);
}

void caml_forget_dead_locals(void)
{
    header_t *words = (header_t *)caml_state.local_top;
    size_t count = Wsize_bsize(used_range().size);
    if (count == 0)
        return;
    unreached.count = 0;
    TABLE_RESERVE(unreached, count);
    unreached.count = count;
    memset(unreached.items, false, count);
    for (size_t i = 0; i < count; i += Wosize_hd(words[i]) + 1)
        unreached.items[i] = true;

    caml_visit_variables(reach);
    while (unscanned.count > 0)
        visit_fields(reach, unscanned.items[--unscanned.count]);
    for (size_t i = 0; i < count; i += Wosize_hd(words[i]) + 1)
        if (unreached.items[i])
            words[i] = Make_header(Wosize_hd(words[i]), Abstract_tag, 0);
}
