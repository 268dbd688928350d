#include "compiler/convert/unroll.h"

#include "compiler/inlining/copy.h"

static bool is_waiting(const Code *code, const Code *callee, const CallAttributes *attributes)
{
    return callee != NULL && callee->group == code->group && call_asks_for_copy(attributes);
}

static bool has_waiting_call(const Code *code)
{
    for (uint32_t c = 0; c < code->body->conts.count; c++)
        for (const Let *let = code->body->conts.items[c]->first; let != NULL; let = let->next)
            if (let->op == OP_CALL && is_waiting(code, let->callee, let->attributes))
                return true;
    return false;
}

static Atom **write_call(Inliner *inliner, const Copy *copy, const Call *call)
{
    (void)copy;
    return is_waiting(inliner->builder->code, call->callee, call->attributes)
               ? inliner_call(inliner, call)
               : copy_call(inliner, call);
}

static Body *write_unrolled(Converter *c, Code *code)
{
    Frame frame;
    converter_open_body(c, &frame, code);
    Body *body = c->builder->body;
    for (uint32_t p = 0; p < body->param_count; p++)
        body->params[p] = body_new_var_like(c->work, body, code->body->params[p]);
    copy_body(&frame.inliner, &(Copy){ .source = code->body,
                                       .closure = builder_closure(c->builder),
                                       .args = body->params,
                                       .region = body->region,
                                       .is_own_body = true,
                                       .write_call = write_call });
    return converter_close_body(c);
}

void unroll_group(Converter *c, Recursion *members, uint32_t count)
{
    for (Recursion *member = members; member < members + count; member++)
        if (member->code->role != ROLE_WRAPPER && has_waiting_call(member->code))
            converter_set_body(c, member->code, write_unrolled(c, member->code));
}
