#include "compiler/lambda/dump.h"

#include <inttypes.h>

/* Deeper terms are no further indented, so that the text stays linear in size. */
enum { MAX_INDENT = 60 };

static void dump(Buffer *out, const Lambda *term, int depth);

static void dump_line(Buffer *out, const Lambda *term, int depth)
{
    buffer_format(out, "\n%*s", depth < MAX_INDENT ? 2 * depth : 2 * MAX_INDENT, "");
    if (term != NULL)
        dump(out, term, depth);
}

static void dump_shape(Buffer *out, const Shape *shape)
{
    static const char *const names[] = {
        [SHAPE_IMMEDIATE] = "int",       [SHAPE_FLOAT] = "float",
        [SHAPE_INT32] = "int32",         [SHAPE_INT64] = "int64",
        [SHAPE_NATIVEINT] = "nativeint", [SHAPE_STRING] = "string",
        [SHAPE_VALUE_ARRAY] = "array",   [SHAPE_FLOAT_ARRAY] = "floatarray",
        [SHAPE_TUPLE] = "tuple",         [SHAPE_FLOAT_RECORD] = "floats",
    };
    if (shape_kind(shape) != SHAPE_ANY)
        buffer_format(out, ":%s", names[shape->kind]);
}

static void dump_variable(Buffer *out, const LambdaVariable *variable)
{
    buffer_format(out, "%s/%u", variable->name->text, variable->stamp);
}

static void dump_binder(Buffer *out, const LambdaVariable *variable)
{
    buffer_add_text(out, variable->is_mutable ? " mutable " : variable->is_local ? " local " : " ");
    dump_variable(out, variable);
    dump_shape(out, variable->shape);
}

static void dump_binders(Buffer *out, LambdaVariables variables)
{
    for (uint32_t i = 0; i < variables.count; i++)
        dump_binder(out, variables.items[i]);
}

static void dump_string(Buffer *out, const Symbol *string)
{
    buffer_add_char(out, '"');
    for (uint32_t i = 0; i < string->length; i++) {
        unsigned char c = string->text[i];
        buffer_format(out, c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\%03d" : "%c", c);
    }
    buffer_add_char(out, '"');
}

static void dump_literal(Buffer *out, const LambdaLiteral *literal)
{
    static const char *const suffixes[] = {
        [LITERAL_INT] = "", [LITERAL_INT32] = "l", [LITERAL_INT64] = "L", [LITERAL_NATIVEINT] = "n"
    };
    switch (literal->kind) {
    case LITERAL_INT:
    case LITERAL_INT32:
    case LITERAL_INT64:
    case LITERAL_NATIVEINT:
        buffer_format(out, "%" PRId64 "%s", literal->integer, suffixes[literal->kind]);
        break;
    case LITERAL_FLOAT:
        buffer_format(out, "%.17gf", literal->real);
        break;
    case LITERAL_STRING:
        dump_string(out, literal->string);
        break;
    case LITERAL_BLOCK:
    case LITERAL_FLOAT_RECORD:
        if (literal->kind == LITERAL_BLOCK)
            buffer_format(out, "[%u:", literal->block.tag);
        else
            buffer_add_text(out, "[floats:");
        for (uint32_t i = 0; i < literal->block.count; i++) {
            buffer_add_char(out, ' ');
            dump_literal(out, literal->block.fields[i]);
        }
        buffer_add_char(out, ']');
        break;
    }
}

static void dump_builtin(Buffer *out, const LambdaPrimitive *operation)
{
    static const char *const operands[] = { "",       ".int",   ".float",    ".string",
                                            ".int32", ".int64", ".nativeint" };
    static const char *const elements[] = { "", ".value", ".int", ".float" };
    Builtin id = operation->builtin.id;
    buffer_add_text(out, builtin_name(id));
    if (id >= BUILTIN_EQUAL && id <= BUILTIN_COMPARE)
        buffer_add_text(out, operands[operation->builtin.operands]);
    if (id >= BUILTIN_ARRAY_LENGTH && id <= BUILTIN_ARRAY_UNSAFE_SET)
        buffer_add_text(out, elements[operation->builtin.elements]);
}

static void dump_operation(Buffer *out, const LambdaPrimitive *operation)
{
    static const char *const raises[] = { "raise", "reraise", "raise_notrace" };
    static const char *const names[] = {
        [PRIMITIVE_MAKE_BLOCK] = "block",
        [PRIMITIVE_MAKE_FLOAT_RECORD] = "float_record",
        [PRIMITIVE_MAKE_ARRAY] = "array",
        [PRIMITIVE_FIELD] = "field",
        [PRIMITIVE_SET_FIELD] = "set_field",
        [PRIMITIVE_FLOAT_FIELD] = "float_field",
        [PRIMITIVE_SET_FLOAT_FIELD] = "set_float_field",
        [PRIMITIVE_IS_INT] = "is_int",
        [PRIMITIVE_TAG] = "tag",
        [PRIMITIVE_MUTABLE_TAG] = "mutable_tag",
        [PRIMITIVE_MARKER] = "marker",
        [PRIMITIVE_PROBE] = "probe",
        [PRIMITIVE_PROBE_IS_ENABLED] = "probe_is_enabled",
    };
    const char *name = operation->kind < COUNT_OF(names) ? names[operation->kind] : NULL;
    buffer_add_text(out, operation->is_local ? "local " : "");
    switch (operation->kind) {
    case PRIMITIVE_MAKE_BLOCK:
    case PRIMITIVE_MAKE_FLOAT_RECORD:
        buffer_format(out, "%s%s %u", operation->block.is_mutable ? "mutable " : "", name,
                      operation->block.tag);
        break;
    case PRIMITIVE_FIELD:
    case PRIMITIVE_SET_FIELD:
    case PRIMITIVE_FLOAT_FIELD:
    case PRIMITIVE_SET_FLOAT_FIELD:
        buffer_format(out, "%s%s %u", operation->field.is_mutable ? "mutable " : "", name,
                      operation->field.index);
        dump_shape(out, operation->field.shape);
        break;
    case PRIMITIVE_MAKE_ARRAY:
    case PRIMITIVE_IS_INT:
    case PRIMITIVE_TAG:
    case PRIMITIVE_MUTABLE_TAG:
    case PRIMITIVE_MARKER:
        buffer_add_text(out, name);
        break;
    case PRIMITIVE_RAISE:
        buffer_add_text(out, raises[operation->raise]);
        break;
    case PRIMITIVE_EXTERNAL:
        buffer_format(out, "external %s", operation->external.name->text);
        break;
    case PRIMITIVE_UNIT:
    case PRIMITIVE_PREDEFINED_EXCEPTION:
        buffer_format(out, "global %s", operation->name->text);
        break;
    case PRIMITIVE_PROBE:
    case PRIMITIVE_PROBE_IS_ENABLED:
        buffer_format(out, "%s %s", name, operation->probe.name->text);
        break;
    case PRIMITIVE_BUILTIN:
        dump_builtin(out, operation);
        break;
    }
}

/* On the same line, unless it holds control flow. */
static void dump_operand(Buffer *out, const Lambda *term, int depth)
{
    if (term->kind == LAMBDA_VARIABLE || term->kind == LAMBDA_LITERAL ||
        term->kind == LAMBDA_PRIMITIVE || term->kind == LAMBDA_APPLY) {
        buffer_add_char(out, ' ');
        dump(out, term, depth);
    } else {
        dump_line(out, term, depth + 1);
    }
}

static void dump_operands(Buffer *out, Lambdas terms, int depth)
{
    for (uint32_t i = 0; i < terms.count; i++)
        dump_operand(out, terms.items[i], depth);
}

static void dump_function(Buffer *out, const LambdaFunction *function, int depth)
{
    buffer_format(out, "%sfunction %s%s%s%s", function->is_local ? "local " : "",
                  function->definition->name->text, function->is_tupled ? " tupled" : "",
                  function->attributes.is_stub ? " stub" : "",
                  function->allocates_in_caller_region ? " allocates_in_caller_region" : "");
    dump_binders(out, function->parameters);
    if (function->result_shape != NULL)
        buffer_add_text(out, " ->");
    dump_shape(out, function->result_shape);
    dump_line(out, function->body, depth + 1);
}

static void dump_switch(Buffer *out, const LambdaSwitch *switch_, int depth)
{
    buffer_add_text(out, "switch");
    dump_operand(out, switch_->scrutinee, depth);
    for (uint32_t i = 0; i < switch_->cases.count; i++)
        buffer_format(out, " %" PRId64 "=>#%u", switch_->cases.items[i].value,
                      switch_->cases.items[i].arm);
    for (uint32_t i = 0; i < switch_->arms.count; i++) {
        dump_line(out, NULL, depth + 1);
        buffer_format(out, "#%u:", i);
        dump_operand(out, switch_->arms.items[i], depth + 1);
    }
    if (switch_->otherwise != NULL) {
        dump_line(out, NULL, depth + 1);
        buffer_add_text(out, "otherwise:");
        dump_operand(out, switch_->otherwise, depth + 1);
    }
}

/* Prints the first link of a chain, and returns the rest; NULL if `term` is no chain. */
static const Lambda *dump_link(Buffer *out, const Lambda *term, int depth)
{
    if (term->kind == LAMBDA_LET) {
        buffer_add_text(out, "let");
        dump_binder(out, term->let.variable);
        buffer_add_text(out, " =");
        dump_operand(out, term->let.value, depth);
        return term->let.body;
    }
    if (term->kind == LAMBDA_SEQUENCE) {
        buffer_add_text(out, "do");
        dump_operand(out, term->sequence.first, depth);
        return term->sequence.second;
    }
    if (term->kind != LAMBDA_LETREC)
        return NULL;
    buffer_add_text(out, "letrec");
    for (uint32_t i = 0; i < term->letrec.bindings.count; i++) {
        dump_line(out, NULL, depth + 1);
        dump_variable(out, term->letrec.bindings.items[i].variable);
        buffer_add_text(out, " = (");
        dump_function(out, term->letrec.bindings.items[i].function, depth + 1);
        buffer_add_char(out, ')');
    }
    return term->letrec.body;
}

static void dump(Buffer *out, const Lambda *term, int depth)
{
    for (const Lambda *rest; (rest = dump_link(out, term, depth)) != NULL; term = rest)
        dump_line(out, NULL, depth);
    bool is_bare = term->kind == LAMBDA_VARIABLE || term->kind == LAMBDA_LITERAL;
    buffer_add_text(out, is_bare ? "" : "(");
    switch (term->kind) {
    case LAMBDA_VARIABLE:
        dump_variable(out, term->variable);
        break;
    case LAMBDA_LITERAL:
        dump_literal(out, term->literal.value);
        break;
    case LAMBDA_FUNCTION:
        dump_function(out, term->function, depth);
        break;
    case LAMBDA_APPLY:
        buffer_add_text(out, term->apply->is_local ? "local apply" : "apply");
        dump_operand(out, term->apply->callee, depth);
        dump_operands(out, term->apply->arguments, depth);
        break;
    case LAMBDA_PRIMITIVE:
        dump_operation(out, term->primitive.operation);
        dump_operands(out, term->primitive.arguments, depth);
        break;
    case LAMBDA_ASSIGN:
        buffer_add_text(out, "assign ");
        dump_variable(out, term->assign.variable);
        dump_operand(out, term->assign.value, depth);
        break;
    case LAMBDA_IF:
        buffer_add_text(out, "if");
        dump_operand(out, term->if_.condition, depth);
        dump_line(out, term->if_.then, depth + 1);
        dump_line(out, NULL, depth);
        buffer_add_text(out, " else");
        dump_line(out, term->if_.otherwise, depth + 1);
        break;
    case LAMBDA_SWITCH:
        dump_switch(out, term->switch_, depth);
        break;
    case LAMBDA_CATCH:
        buffer_add_text(out, "catch");
        dump_line(out, term->catch_.body, depth + 1);
        dump_line(out, NULL, depth);
        buffer_format(out, " with k%u", term->catch_.label->stamp);
        dump_binders(out, term->catch_.label->parameters);
        dump_line(out, term->catch_.handler, depth + 1);
        break;
    case LAMBDA_EXIT:
        buffer_format(out, "exit k%u", term->exit.label->stamp);
        dump_operands(out, term->exit.arguments, depth);
        break;
    case LAMBDA_TRY:
        buffer_add_text(out, "try");
        dump_line(out, term->try_.body, depth + 1);
        dump_line(out, NULL, depth);
        buffer_add_text(out, " with");
        dump_binder(out, term->try_.exception);
        dump_line(out, term->try_.handler, depth + 1);
        break;
    case LAMBDA_WHILE:
        buffer_add_text(out, "while");
        dump_operand(out, term->while_.condition, depth);
        dump_line(out, term->while_.body, depth + 1);
        break;
    case LAMBDA_FOR:
        buffer_add_text(out, term->for_.is_downward ? "for_down" : "for");
        dump_binder(out, term->for_.index);
        dump_operand(out, term->for_.first, depth);
        dump_operand(out, term->for_.last, depth);
        dump_line(out, term->for_.body, depth + 1);
        break;
    case LAMBDA_REGION:
    case LAMBDA_EXCLAVE:
        buffer_add_text(out, term->kind == LAMBDA_REGION ? "region" : "exclave");
        dump_line(out, term->region.body, depth + 1);
        break;
    case LAMBDA_UNREACHABLE:
        buffer_add_text(out, "unreachable");
        break;
    case LAMBDA_LET:
    case LAMBDA_LETREC:
    case LAMBDA_SEQUENCE:
        UNREACHABLE();
    }
    buffer_add_text(out, is_bare ? "" : ")");
}

void lambda_dump(Buffer *out, const LambdaUnit *unit)
{
    dump(out, unit->body, 0);
    buffer_add_char(out, '\n');
}
