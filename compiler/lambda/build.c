#include "compiler/lambda/build.h"

Lambdas lambda_list(LambdaUnit *unit, Lambda *const *terms, uint32_t count)
{
    return (Lambdas){ arena_copy(lambda_arena(unit), terms, count * sizeof *terms), count, count };
}

LambdaVariable *lambda_variable(LambdaUnit *unit, const Symbol *name, const Shape *shape)
{
    LambdaVariable *variable = ARENA_NEW(lambda_arena(unit), LambdaVariable);
    *variable = (LambdaVariable){ .name = name, .shape = shape, .stamp = unit->variable_count++ };
    return variable;
}

LambdaVariable *lambda_temporary(LambdaUnit *unit, const char *name, const Shape *shape)
{
    return lambda_variable(unit, symbol_of(unit->compiler->symbols, name), shape);
}

LambdaVariable *lambda_variable_like(LambdaUnit *unit, const LambdaVariable *model)
{
    LambdaVariable *variable = arena_copy(lambda_arena(unit), model, sizeof *model);
    variable->stamp = unit->variable_count++;
    return variable;
}

LambdaLabel *lambda_label(LambdaUnit *unit)
{
    LambdaLabel *label = ARENA_NEW(lambda_arena(unit), LambdaLabel);
    label->stamp = unit->label_count++;
    return label;
}

Lambda *lambda_new(LambdaUnit *unit, LambdaKind kind)
{
    Lambda *term = ARENA_NEW(lambda_arena(unit), Lambda);
    term->kind = kind;
    return term;
}

Lambda *lambda_move(LambdaUnit *unit, const Lambda *term)
{
    return arena_copy(lambda_arena(unit), term, sizeof *term);
}

Lambda *lambda_use(LambdaUnit *unit, LambdaVariable *variable)
{
    Lambda *term = lambda_new(unit, LAMBDA_VARIABLE);
    term->variable = variable;
    return term;
}

Lambdas lambda_uses(LambdaUnit *unit, LambdaVariables variables)
{
    Lambdas uses = { 0 };
    for (uint32_t i = 0; i < variables.count; i++)
        vec_push(lambda_arena(unit), &uses, lambda_use(unit, variables.items[i]));
    return uses;
}

Lambda *lambda_literal(LambdaUnit *unit, LambdaLiteral literal)
{
    Lambda *term = lambda_new(unit, LAMBDA_LITERAL);
    term->literal.value = arena_copy(lambda_arena(unit), &literal, sizeof literal);
    return term;
}

Lambda *lambda_int(LambdaUnit *unit, int64_t value)
{
    return lambda_literal(unit, (LambdaLiteral){ .kind = LITERAL_INT, .integer = value });
}

Lambda *lambda_string(LambdaUnit *unit, const Symbol *text)
{
    return lambda_literal(unit, (LambdaLiteral){ .kind = LITERAL_STRING, .string = text });
}

LambdaFunction *lambda_function_new(LambdaUnit *unit, Definition *owner, Definition *definition)
{
    LambdaFunction *function = ARENA_NEW(lambda_arena(unit), LambdaFunction);
    function->definition = definition;
    function->closure_site = site_new(unit->sites, owner, SITE_ALLOC, definition->loc);
    return function;
}

Lambda *lambda_function(LambdaUnit *unit, LambdaFunction *function)
{
    Lambda *term = lambda_new(unit, LAMBDA_FUNCTION);
    term->loc = function->definition->loc;
    term->function = function;
    return term;
}

Lambda *lambda_apply(LambdaUnit *unit, Definition *owner, Loc loc, Lambda *callee,
                     Lambdas arguments)
{
    Lambda *term = lambda_new(unit, LAMBDA_APPLY);
    term->loc = loc;
    term->apply = ARENA_NEW(lambda_arena(unit), LambdaApply);
    term->apply->callee = callee;
    term->apply->arguments = arguments;
    term->apply->site = site_new(unit->sites, owner, SITE_CALL, loc);
    return term;
}

Lambda *lambda_primitive(LambdaUnit *unit, LambdaPrimitive operation, Lambdas arguments, Loc loc)
{
    Lambda *term = lambda_new(unit, LAMBDA_PRIMITIVE);
    term->loc = loc;
    term->primitive.operation = arena_copy(lambda_arena(unit), &operation, sizeof operation);
    term->primitive.arguments = arguments;
    return term;
}

Lambda *lambda_allocation(LambdaUnit *unit, Definition *owner, LambdaPrimitive operation,
                          Lambdas arguments, Loc loc)
{
    Lambda *term = lambda_primitive(unit, operation, arguments, loc);
    term->primitive.site = site_new(unit->sites, owner, SITE_ALLOC, loc);
    return term;
}

Lambda *lambda_block(LambdaUnit *unit, Definition *owner, uint32_t tag, Lambdas fields, Loc loc)
{
    for (uint32_t i = 0; i < fields.count; i++) {
        if (fields.items[i]->kind != LAMBDA_LITERAL) {
            LambdaPrimitive make = { .kind = PRIMITIVE_MAKE_BLOCK, .block = { .tag = tag } };
            return lambda_allocation(unit, owner, make, fields, loc);
        }
    }
    const LambdaLiteral **values =
        ARENA_ARRAY(lambda_arena(unit), const LambdaLiteral *, fields.count);
    const Site *site = NULL;
    for (uint32_t i = 0; i < fields.count; i++) {
        values[i] = fields.items[i]->literal.value;
        /* One site stands for the whole constant. */
        if (site == NULL)
            site = fields.items[i]->literal.site;
    }
    LambdaLiteral block = { .kind = LITERAL_BLOCK, .block = { tag, fields.count, values } };
    Lambda *term = lambda_literal(unit, block);
    term->loc = loc;
    if (site == NULL && owner != NULL)
        site = site_new(unit->sites, owner, SITE_ALLOC, loc);
    term->literal.site = site;
    return term;
}

Lambda *lambda_mutable_block(LambdaUnit *unit, Definition *owner, uint32_t tag, Lambdas fields,
                             Loc loc)
{
    LambdaPrimitive make = { .kind = PRIMITIVE_MAKE_BLOCK, .block = { tag, true, NULL } };
    return lambda_allocation(unit, owner, make, fields, loc);
}

Lambda *lambda_field(LambdaUnit *unit, Lambda *block, uint32_t index, const Shape *shape)
{
    LambdaPrimitive load = { .kind = PRIMITIVE_FIELD, .field = { index, false, shape } };
    return lambda_primitive(unit, load, lambda_list(unit, &block, 1), block->loc);
}

Lambda *lambda_mutable_field(LambdaUnit *unit, Lambda *block, uint32_t index, const Shape *shape)
{
    LambdaPrimitive load = { .kind = PRIMITIVE_FIELD, .field = { index, true, shape } };
    return lambda_primitive(unit, load, lambda_list(unit, &block, 1), block->loc);
}

Lambda *lambda_set_field(LambdaUnit *unit, Lambda *block, uint32_t index, Lambda *value,
                         const Shape *shape)
{
    LambdaPrimitive store = { .kind = PRIMITIVE_SET_FIELD, .field = { index, true, shape } };
    return lambda_primitive(unit, store, LAMBDAS(unit, block, value), block->loc);
}

Lambda *lambda_unary(LambdaUnit *unit, LambdaPrimitiveKind kind, Lambda *operand)
{
    LambdaPrimitive operation = { .kind = kind };
    return lambda_primitive(unit, operation, lambda_list(unit, &operand, 1), operand->loc);
}

Lambda *lambda_builtin(LambdaUnit *unit, Builtin id, Lambdas arguments)
{
    LambdaPrimitive operation = {
        .kind = PRIMITIVE_BUILTIN,
        .builtin = { id, OPERANDS_IMMEDIATE, ELEMENTS_NOT_FLOAT, NULL, -1, -1 },
    };
    return lambda_primitive(unit, operation, arguments, arguments.items[0]->loc);
}

Lambda *lambda_external(LambdaUnit *unit, const char *name, bool is_noalloc, Lambdas arguments,
                        Loc loc)
{
    LambdaPrimitive call = {
        .kind = PRIMITIVE_EXTERNAL,
        .external = { .name = symbol_of(unit->compiler->symbols, name), .is_noalloc = is_noalloc },
    };
    return lambda_primitive(unit, call, arguments, loc);
}

Lambda *lambda_raise(LambdaUnit *unit, LambdaRaise kind, Lambda *exception, Loc loc)
{
    LambdaPrimitive raise = { .kind = PRIMITIVE_RAISE, .raise = kind };
    return lambda_primitive(unit, raise, lambda_list(unit, &exception, 1), loc);
}

Lambda *lambda_raise_located(LambdaUnit *unit, const char *exception, Loc loc)
{
    SymbolTable *symbols = unit->compiler->symbols;
    LambdaPrimitive constructor = { .kind = PRIMITIVE_PREDEFINED_EXCEPTION,
                                    .name = symbol_of(symbols, exception) };
    const Symbol *file = loc.file != NULL ? loc.file : symbol_of(symbols, "_none_");
    Lambdas position = LAMBDAS(unit, lambda_string(unit, file), lambda_int(unit, loc.line),
                               lambda_int(unit, loc.column));
    Lambdas fields = LAMBDAS(unit, lambda_primitive(unit, constructor, (Lambdas){ 0 }, loc),
                             lambda_block(unit, NULL, 0, position, loc));
    LambdaPrimitive make = { .kind = PRIMITIVE_MAKE_BLOCK };
    return lambda_raise(unit, LAMBDA_RAISE_PLAIN, lambda_primitive(unit, make, fields, loc), loc);
}

Lambda *lambda_let(LambdaUnit *unit, LambdaVariable *variable, Lambda *value, Lambda *body)
{
    Lambda *term = lambda_new(unit, LAMBDA_LET);
    term->let.variable = variable;
    term->let.value = value;
    term->let.body = body;
    return term;
}

Lambda *lambda_sequence(LambdaUnit *unit, Lambda *first, Lambda *second)
{
    Lambda *term = lambda_new(unit, LAMBDA_SEQUENCE);
    term->sequence.first = first;
    term->sequence.second = second;
    return term;
}

Lambda *lambda_if(LambdaUnit *unit, Lambda *condition, Lambda *then, Lambda *otherwise)
{
    Lambda *term = lambda_new(unit, LAMBDA_IF);
    term->loc = condition->loc;
    term->if_.condition = condition;
    term->if_.then = then;
    term->if_.otherwise = otherwise;
    return term;
}

Lambda *lambda_catch(LambdaUnit *unit, LambdaLabel *label, Lambda *body, Lambda *handler)
{
    Lambda *term = lambda_new(unit, LAMBDA_CATCH);
    term->catch_.label = label;
    term->catch_.body = body;
    term->catch_.handler = handler;
    return term;
}

Lambda *lambda_exit(LambdaUnit *unit, LambdaLabel *label, Lambdas arguments)
{
    Lambda *term = lambda_new(unit, LAMBDA_EXIT);
    term->exit.label = label;
    term->exit.arguments = arguments;
    return term;
}

Lambda *lambda_try(LambdaUnit *unit, Lambda *body, LambdaVariable *exception, Lambda *handler)
{
    Lambda *term = lambda_new(unit, LAMBDA_TRY);
    term->try_.body = body;
    term->try_.exception = exception;
    term->try_.handler = handler;
    return term;
}

Lambda *lambda_region(LambdaUnit *unit, LambdaKind kind, Lambda *body)
{
    Lambda *term = lambda_new(unit, kind);
    term->loc = body->loc;
    term->region.body = body;
    return term;
}

Lambda *lambda_shaped(Lambda *term, const Shape *shape)
{
    if (shape == NULL)
        return term;
    Lambda *last = term;
    while (last->kind == LAMBDA_LET || last->kind == LAMBDA_SEQUENCE)
        last = last->kind == LAMBDA_LET ? last->let.body : last->sequence.second;
    last->shape = shape;
    return term;
}

bool lambda_is_atom(const Lambda *term)
{
    if (term->kind == LAMBDA_VARIABLE)
        return !term->variable->is_mutable;
    return term->kind == LAMBDA_LITERAL;
}

void chain_append(LambdaChain *chain, Lambda *term, Lambda **hole)
{
    *(chain->hole != NULL ? chain->hole : &chain->first) = term;
    chain->hole = hole;
}

void chain_let(LambdaUnit *unit, LambdaChain *chain, LambdaVariable *variable, Lambda *value)
{
    Lambda *term = lambda_let(unit, variable, value, NULL);
    chain_append(chain, term, &term->let.body);
}

void chain_effect(LambdaUnit *unit, LambdaChain *chain, Lambda *effect)
{
    Lambda *term = lambda_sequence(unit, effect, NULL);
    chain_append(chain, term, &term->sequence.second);
}

LambdaVariable *chain_name(LambdaUnit *unit, LambdaChain *chain, Lambda *value, const Shape *shape)
{
    if (value->kind == LAMBDA_VARIABLE && !value->variable->is_mutable)
        return value->variable;
    LambdaVariable *variable = lambda_temporary(unit, "value", shape);
    chain_let(unit, chain, variable, value);
    return variable;
}

void chain_operands(LambdaUnit *unit, LambdaChain *chain, Lambdas operands)
{
    for (uint32_t i = operands.count; i-- > 0;)
        if (!lambda_is_atom(operands.items[i]))
            operands.items[i] = lambda_use(unit, chain_name(unit, chain, operands.items[i], NULL));
}

Lambda *chain_end(LambdaChain *chain, Lambda *last)
{
    chain_append(chain, last, NULL);
    return chain->first;
}
