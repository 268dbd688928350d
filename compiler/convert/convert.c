/* The unit, and the bodies of its functions. */
#include "compiler/convert/convert.h"

#include "compiler/convert/emit.h"
#include "compiler/convert/unit_log.h"
#include "compiler/cps/cleanup.h"
#include "compiler/cps/finish.h"
#include "compiler/inlining/summary.h"

void converter_open_body(Converter *c, Frame *frame, Code *code)
{
    *frame = (Frame){ .enclosing = c->frame, .mark = arena_mark(c->work) };
    c->frame = frame;
    c->builder = &frame->builder;
    builder_start(c->builder, c->unit, c->work, code);
    inliner_start(&frame->inliner, c->builder, PASS_CLOSURE_CONVERSION);
    c->builder->loc = &code->definition->loc;
    if (c->logs_allocations)
        c->builder->allocations = &code->decisions;
}

Body *converter_close_body(Converter *c)
{
    Frame *frame = c->frame;
    body_cleanup(c->unit, c->work, c->builder->code, c->builder->body);
    Body *body = body_clone(c->arena, c->work, c->builder->body);
    arena_rewind(c->work, frame->mark);
    c->frame = frame->enclosing;
    c->builder = c->frame != NULL ? &c->frame->builder : NULL;
    return body;
}

void converter_set_body(Converter *c, Code *code, Body *body)
{
    code->converted = code->body = body;
    code->state = CODE_CONVERTED;
    code_summarise(c->unit, code);
    code->size_before = code->summary.size;
}

static uint32_t module_size(const Lambda *block)
{
    if (block == NULL)
        return 0;
    if (block->kind == LAMBDA_PRIMITIVE)
        return block->primitive.arguments.count;
    const LambdaLiteral *literal = block->literal.value;
    return literal->kind == LITERAL_BLOCK ? literal->block.count : 0;
}

Atom *convert_module_block(Converter *c)
{
    const Lambda *term = c->usage.module_block;
    Static *block = c->unit->module_block;
    for (uint32_t i = block->count; i-- > 0;) {
        if (term->kind == LAMBDA_LITERAL) {
            block->fields[i] = convert_literal(c, term->literal.value->block.fields[i], NULL);
            continue;
        }
        const Lambda *field = term->primitive.arguments.items[i];
        const Place *place =
            field->kind == LAMBDA_VARIABLE ? &c->places[field->variable->stamp] : NULL;
        if (place == NULL || place->kind != PLACE_STATIC || place->atom != &block->atom ||
            place->index != i)
            emit_init_static(c, block, i, convert_top_level_value(c, NULL, field));
    }
    return emit_unit(c);
}

/* Each goes to the nearest function around its site that is still one. */
static void adopt_simplif_decisions(Converter *c, const Decisions *decisions)
{
    const Codes *codes = &c->unit->codes;
    Map by_definition = { 0 };
    for (uint32_t i = 0; decisions->count > 0 && i < codes->count; i++)
        if (codes->items[i]->role != ROLE_WRAPPER)
            map_put(c->work, &by_definition, MAP_KEY(codes->items[i]->definition), codes->items[i]);
    for (uint32_t i = 0; i < decisions->count; i++) {
        Code *host = NULL;
        for (const Definition *owner = decisions->items[i]->origin->site->owner;
             owner != NULL && host == NULL; owner = owner->parent)
            host = map_get(&by_definition, MAP_KEY(owner));
        if (host == NULL)
            host = c->unit->initialiser;
        vec_push(c->arena, &host->decisions, decisions->items[i]);
    }
}

Unit *convert_unit(const LambdaUnit *source)
{
    Compiler *compiler = source->compiler;
    Unit *unit = unit_new(compiler, source->sites);
    unit->replay = source->replay;
    Converter c = {
        .unit = unit,
        .arena = &compiler->arena,
        .work = &compiler->scratch,
        .usage = usage_analyse(source),
        .places = ARENA_ARRAY(&compiler->front_arena, Place, source->variable_count),
        .labels = ARENA_ARRAY(&compiler->front_arena, Cont *, source->label_count),
        .logs_allocations = unit_log_is_needed(compiler->options),
    };
    unit->module_block = static_new(unit, STATIC_BLOCK, module_size(c.usage.module_block));
    unit->module_block->symbol = unit_symbol(compiler->symbols, compiler->unit_name, "");
    unit->module_block->text = source->definition->name;
    unit->initialiser = code_new(unit, source->definition, NULL, 0, 0);
    unit->initialiser->role = ROLE_INITIALISER;

    Frame frame;
    converter_open_body(&c, &frame, unit->initialiser);
    Atom *result = convert_value(&c, source->body);
    builder_return(c.builder, &result, 1);
    converter_set_body(&c, unit->initialiser, converter_close_body(&c));

    ArenaMark mark = arena_mark(c.work);
    adopt_simplif_decisions(&c, &source->decisions);
    arena_rewind(c.work, mark);
    return unit;
}
