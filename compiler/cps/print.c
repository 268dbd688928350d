#include "compiler/cps/print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_DEPTH = 2, SHOWN_FIELDS = 4, SHOWN_COLUMNS = 32 };

typedef struct {
    Buffer *out;
    Unit *unit;
    const Body *body;
    uint32_t *ranks; /* by variable: which of its namesakes it is, from 1 */
    Map namesakes;
    uint32_t unnamed_count;
} Printer;

static inline void add(const Printer *p, const char *text)
{
    buffer_add_text(p->out, text);
}

static void add_symbol(const Printer *p, const Symbol *symbol)
{
    buffer_add(p->out, symbol->text, symbol->length);
}

static void add_numbered(const Printer *p, const char *text, int64_t number)
{
    add(p, text);
    buffer_add_int(p->out, number);
}

static void print_var(Printer *p, const Atom *var)
{
    if (var == p->body->closure || var == p->body->region) {
        add(p, var == p->body->closure ? "%closure" : "%region");
        return;
    }
    uint32_t *rank = &p->ranks[var->id];
    if (var->name == NULL) {
        if (*rank == 0)
            *rank = ++p->unnamed_count;
        add_numbered(p, "%", *rank);
        return;
    }
    if (*rank == 0)
        *rank = map_count(&p->unit->compiler->scratch, &p->namesakes, MAP_KEY(var->name));
    add_symbol(p, var->name);
    if (*rank > 1)
        add_numbered(p, "/", *rank);
}

static void print_float(const Printer *p, double real)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", real);
    if (strtod(text, NULL) != real)
        snprintf(text, sizeof text, "%.17g", real);
    add(p, text);
    if (strpbrk(text, ".en") == NULL)
        add(p, ".");
}

static void print_string(const Printer *p, const Symbol *text)
{
    add(p, "\"");
    size_t limit = p->out->length + SHOWN_COLUMNS;
    uint32_t shown = 0;
    for (; shown < text->length && p->out->length < limit; shown++) {
        unsigned char c = (unsigned char)text->text[shown];
        if (c < ' ' || c > '~' || c == '"' || c == '\\')
            buffer_add(p->out, (char[]){ '\\', '0' + c / 100, '0' + c / 10 % 10, '0' + c % 10 }, 4);
        else
            buffer_add_char(p->out, (char)c);
    }
    add(p, shown < text->length ? "\"..." : "\"");
}

static void print_atom(Printer *p, const Atom *atom, uint32_t depth);

static void print_block(Printer *p, const Static *block, uint32_t depth)
{
    if (block->text != NULL) {
        add(p, "&");
        add_symbol(p, block->text);
        return;
    }
    add_numbered(p, "[", block->tag);
    add(p, ":");
    uint32_t shown = depth == 0 ? 0 : SHOWN_FIELDS;
    for (uint32_t i = 0; i < block->count && i < shown; i++) {
        add(p, " ");
        if (block->fields[i] != NULL)
            print_atom(p, block->fields[i], depth - 1);
        else
            add(p, "_");
    }
    add(p, block->count > shown ? " ...]" : "]");
}

static void print_static(Printer *p, const Static *data, uint32_t depth)
{
    switch (data->kind) {
    case STATIC_BLOCK:
        print_block(p, data, depth);
        return;
    case STATIC_BOX:
        add(p, "[");
        print_atom(p, data->fields[0], 0);
        add(p, "]");
        return;
    case STATIC_STRING:
        print_string(p, data->text);
        return;
    case STATIC_CLOSURE:
        add(p, "&");
        add_symbol(p, data->group->functions[data->index]->name);
        return;
    case STATIC_FOREIGN:
        add(p, "&");
        add_symbol(p, data->symbol);
        return;
    }
}

static void print_atom(Printer *p, const Atom *atom, uint32_t depth)
{
    switch (atom->form) {
    case ATOM_VAR:
        print_var(p, atom);
        return;
    case ATOM_WORD:
        if (atom->kind == KIND_VALUE)
            buffer_add_int(p->out, atom->word >> 1);
        else
            add_numbered(p, "#", atom->word);
        return;
    case ATOM_FLOAT:
        print_float(p, atom->real);
        return;
    case ATOM_STATIC:
        print_static(p, static_force(p->unit, atom->data), depth);
        return;
    }
}

static void print_uses(Printer *p, Atom *const *atoms, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        buffer_add_char(p->out, ' ');
        print_atom(p, atoms[i], SHOWN_DEPTH);
    }
}

static void print_binders(Printer *p, Atom *const *vars, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0)
            add(p, ", ");
        print_var(p, vars[i]);
        if (vars[i]->kind == KIND_INT || vars[i]->kind == KIND_FLOAT)
            add(p, vars[i]->kind == KIND_INT ? ":int" : ":float");
    }
}

/* The word after the operation's name that spells its `imm`, or NULL. */
static const char *variant_of(const Let *let)
{
    static const char *const conditions[] = { "eq", "ne",    "lt",        "ge",    "gt",
                                              "le", "below", "not_below", "above", "not_above" };
    static const char *const boxes[] = { "float", "int32", "int64", "nativeint" };
    static const char *const memories[] = { "u8",  "s8",   "u16",     "s16",
                                            "s32", "word", "float32", "float64" };
    Op op = let->op;
    if (op == OP_COMPARE || op == OP_FCOMPARE)
        return conditions[let->imm];
    if (op == OP_BOX || op == OP_UNBOX)
        return boxes[let->imm];
    return op == OP_LOAD || op == OP_STORE ? memories[let->imm] : NULL;
}

static bool has_number(Op op)
{
    return op == OP_SIGN_EXTEND || op == OP_BYTE_SWAP || op == OP_MAKE_BLOCK || op == OP_FIELD ||
           op == OP_MUTABLE_FIELD || op == OP_SET_FIELD || op == OP_INIT_STATIC ||
           op == OP_SIBLING || op == OP_CAPTURED;
}

/* The function or probe that the operation names, or NULL. */
static const Symbol *subject_of(const Let *let)
{
    if (let->op == OP_CALL)
        return let->callee->name;
    if (let->op == OP_C_CALL)
        return let->foreign->symbol;
    if (let->op == OP_MAKE_CLOSURE)
        return let->group->functions[0]->name;
    return let->op == OP_PROBE_ENABLED ? let->name : NULL;
}

static void print_operation(Printer *p, const Let *let)
{
    static const char *const stores[] = { "", ".plain", ".immediate", ".initialise" };
    add(p, op_info[let->op].name);
    const char *variant = variant_of(let);
    if (variant != NULL) {
        add(p, ".");
        add(p, variant);
    } else if (has_number(let->op)) {
        add_numbered(p, ".", let->imm);
    }
    if (let->op == OP_SET_FIELD || let->op == OP_ARRAY_SET)
        add(p, stores[let->store]);
    if (let->op == OP_MAKE_BLOCK && let->is_mutable)
        add(p, ".mutable");
    if (let->op == OP_CALL && let->callee->summary.is_specialised)
        add(p, ".specialised");
    const Symbol *subject = subject_of(let);
    if (subject != NULL) {
        add(p, " ");
        add_symbol(p, subject);
    }
}

static void print_let(Printer *p, const Let *let, bool is_tail)
{
    if (let->op == OP_MARKER) {
        if (let->name != NULL) {
            add(p, "  inlined ");
            add_symbol(p, let->name);
            add(p, "\n");
        }
        return;
    }
    add(p, is_tail ? "  tail " : "  ");
    print_binders(p, let->results, let->result_count);
    if (let->result_count > 0)
        add(p, " = ");
    print_operation(p, let);
    uint32_t first = let_ignores_closure(let);
    print_uses(p, let->args + first, let->arg_count - first);
    if (let->has_region) {
        add(p, " in ");
        print_var(p, let_region(let));
    }
    buffer_add_char(p->out, '\n');
}

static void print_switch(Printer *p, const Exit *exit)
{
    add(p, "  switch");
    print_uses(p, exit->args, 1);
    for (uint32_t t = 0; t < exit->target_count; t++) {
        add_numbered(p, " | ", exit->low + t);
        uint32_t first = t;
        while (t + 1 < exit->target_count && exit->targets[t + 1] == exit->targets[t])
            t++;
        if (t > first)
            add_numbered(p, "..", exit->low + t);
        add_numbered(p, " -> k", exit->targets[t]->index);
    }
}

static void print_exit(Printer *p, const Exit *exit)
{
    static const char *const raises[] = { "  raise", "  reraise", "  raise_notrace" };
    switch (exit->kind) {
    case EXIT_TAIL_CALL:
        return;
    case EXIT_UNREACHABLE:
        add(p, "  unreachable");
        break;
    case EXIT_JUMP:
        add_numbered(p, "  jump k", exit->targets[0]->index);
        print_uses(p, exit->args, exit->arg_count);
        break;
    case EXIT_IF:
        add(p, "  if");
        print_uses(p, exit->args, 1);
        add_numbered(p, " then k", exit->targets[0]->index);
        add_numbered(p, " else k", exit->targets[1]->index);
        break;
    case EXIT_SWITCH:
        print_switch(p, exit);
        break;
    case EXIT_RETURN:
    case EXIT_RAISE:
        add(p, exit->kind == EXIT_RETURN ? "  return" : raises[exit->raise_kind]);
        print_uses(p, exit->args, exit->arg_count);
        break;
    }
    buffer_add_char(p->out, '\n');
}

static void print_label(Printer *p, const Cont *cont)
{
    add_numbered(p,
                 cont->is_handler       ? "handler k"
                 : cont->is_loop_header ? "loop k"
                                        : "k",
                 cont->index);
    if (cont->param_count > 0) {
        add(p, "(");
        print_binders(p, cont->params, cont->param_count);
        add(p, ")");
    }
    if (cont->handler != NULL)
        add_numbered(p, " under k", cont->handler->index);
    add(p, ":\n");
}

void print_body(Buffer *out, Unit *unit, const Code *code, const Body *body)
{
    static const char *const roles[] = { [ROLE_FUNCTION] = "function ",
                                         [ROLE_WRAPPER] = "wrapper ",
                                         [ROLE_WORKER] = "function ",
                                         [ROLE_INITIALISER] = "initialiser " };
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    Printer p = { .out = out, .unit = unit, .body = body };
    p.ranks = ARENA_ARRAY(scratch, uint32_t, body->var_count);
    add(&p, roles[code->role]);
    add_symbol(&p, code->name);
    add(&p, "(");
    print_binders(&p, body->params, body->param_count);
    add(&p, "):\n");
    for (uint32_t c = 0; c < body->conts.count; c++) {
        const Cont *cont = body->conts.items[c];
        if (c > 0)
            print_label(&p, cont);
        for (const Let *let = cont->first; let != NULL; let = let->next)
            print_let(&p, let, let->next == NULL && cont->exit.kind == EXIT_TAIL_CALL);
        print_exit(&p, &cont->exit);
    }
    arena_rewind(scratch, mark);
}

void print_unit(Buffer *out, Unit *unit)
{
    const Codes *codes = unit->live_codes.count > 0 ? &unit->live_codes : &unit->codes;
    for (uint32_t i = 0; i < codes->count; i++) {
        if (codes->items[i]->body == NULL)
            continue;
        print_body(out, unit, codes->items[i], codes->items[i]->body);
        buffer_add_char(out, '\n');
    }
}
