/* Functions, annotations and the bindings of a let. */
#include "compiler/syntax/parser.h"

Annotation parse_annotation(Parser *parser)
{
    Annotation annotation = { 0 };
    if (parser_accept(parser, TOKEN_COLON)) {
        parse_mode(parser, &annotation.mode);
        if (annotation.mode == AST_MODE_NONE)
            annotation.type = parse_type_and_mode(parser, &annotation.mode);
    }
    if (parser_accept(parser, TOKEN_COLON_GREATER))
        annotation.coercion = parse_type(parser);
    return annotation;
}

AstExpr *annotation_apply(Parser *parser, Annotation annotation, Loc start, AstExpr *expr)
{
    AstExpr *node = expr;
    if (annotation.coercion != NULL) {
        node = expr_new(parser, AST_EXPR_COERCE, start);
        node->coerce.value = expr;
        node->coerce.from = annotation.type;
        node->coerce.to = annotation.coercion;
    } else if (annotation.type != NULL) {
        node = expr_new(parser, AST_EXPR_CONSTRAINT, start);
        node->constraint.value = expr;
        node->constraint.type = annotation.type;
    }
    if (annotation.mode == AST_MODE_NONE)
        return node;
    AstExpr *moded = expr_new(parser, AST_EXPR_MODE, start);
    moded->moded.value = node;
    moded->moded.mode = annotation.mode;
    return moded;
}

static AstExpr *abstract_over(Parser *parser, Loc start, AstNames types, AstExpr *body)
{
    for (uint32_t i = types.count; i-- > 0;) {
        AstExpr *expr = expr_new(parser, AST_EXPR_NEWTYPE, start);
        expr->newtype.name = types.items[i];
        expr->newtype.body = body;
        body = expr;
    }
    return body;
}

static bool at_parameter(const Parser *parser)
{
    return parser_at_role(parser, BEGINS_PARAMETER | IS_LABEL);
}

static AstExpr *parse_function_body(Parser *parser, TokenKind separator)
{
    Loc start = parser->token.loc;
    Annotation annotation = { 0 };
    if (separator == TOKEN_EQUAL)
        annotation = parse_annotation(parser);
    else if (parser_accept(parser, TOKEN_COLON))
        annotation.type = parse_atomic_type(parser);
    parse_mode(parser, &annotation.mode);
    parser_expect(parser, separator);
    AstExpr *body = annotation_apply(parser, annotation, start, parse_sequence(parser));
    if (annotation.mode != AST_MODE_NONE)
        body->moded.is_result = true;
    return body;
}

static AstExpr *parse_remaining_parameters(Parser *parser, TokenKind separator)
{
    if (!at_parameter(parser))
        return parse_function_body(parser, separator);
    Depth depth = parser_link(parser);
    AstExpr *expr = parse_function(parser, separator);
    parser->depth = depth;
    if (expr->kind == AST_EXPR_FUN)
        expr->fun.follows_parameter = true;
    return expr;
}

AstExpr *parse_function(Parser *parser, TokenKind separator)
{
    Loc start = parser->token.loc;
    if (parser_at_abstract_types(parser)) {
        AstNames types = parse_abstract_types(parser);
        return abstract_over(parser, start, types, parse_remaining_parameters(parser, separator));
    }
    AstParameter *parameter = parse_parameter(parser);
    AstExpr *body = parse_remaining_parameters(parser, separator);
    AstExpr *expr = expr_new(parser, AST_EXPR_FUN, start);
    expr->fun.parameter = parameter;
    expr->fun.body = body;
    return expr;
}

/* `type a. t = e` is `'a. t['a/a] = fun (type a) -> (e : t)`, so `t` is read twice. */
static AstExpr *parse_abstractly_typed_value(Parser *parser, AstType **type, AstMode *mode)
{
    Loc start = parser->token.loc;
    AstNames types = parse_abstract_types(parser);
    parser_expect(parser, TOKEN_DOT);
    Parser again = *parser;
    AstMode same_mode = AST_MODE_NONE;
    again.abstract_types = types;
    *type = ast_type_poly(&again, start, types, parse_type_and_mode(&again, &same_mode));
    Annotation annotation = { .type = parse_type_and_mode(parser, mode) };
    parser_expect(parser, TOKEN_EQUAL);
    AstExpr *value = annotation_apply(parser, annotation, start, parse_sequence(parser));
    return abstract_over(parser, start, types, value);
}

AstExpr *parse_typed_value(Parser *parser, AstType **type, AstMode *mode)
{
    if (parser_at(parser, TOKEN_TYPE))
        return parse_abstractly_typed_value(parser, type, mode);
    Loc start = parser->token.loc;
    AstNames variables = parse_type_binders(parser);
    *type = ast_type_poly(parser, start, variables, parse_type_and_mode(parser, mode));
    parser_expect(parser, TOKEN_EQUAL);
    return parse_sequence(parser);
}

static bool at_polymorphic_annotation(Parser *parser)
{
    return parser_at(parser, TOKEN_COLON) &&
           (parser_peek(parser, 1) == TOKEN_TYPE ||
            (parser_peek(parser, 1) == TOKEN_QUOTE &&
             (parser_peek(parser, 3) == TOKEN_DOT || parser_peek(parser, 3) == TOKEN_QUOTE)));
}

/* What follows the variable that a binding defines. */
static void parse_variable_definition(Parser *parser, AstBinding *binding)
{
    AstType *type = NULL;
    if (at_parameter(parser)) {
        binding->value = parse_function(parser, TOKEN_EQUAL);
    } else if (at_polymorphic_annotation(parser)) {
        parser_advance(parser);
        binding->value = parse_typed_value(parser, &type, &binding->mode);
    } else {
        Annotation annotation = parse_annotation(parser);
        if (annotation.mode != AST_MODE_NONE)
            binding->mode = annotation.mode;
        annotation.mode = AST_MODE_NONE;
        type = annotation.coercion != NULL ? annotation.coercion : annotation.type;
        parser_expect(parser, TOKEN_EQUAL);
        binding->value =
            annotation_apply(parser, annotation, binding->pattern->loc, parse_sequence(parser));
    }
    if (type != NULL)
        binding->pattern = pattern_constraint(parser, binding->pattern, type);
}

/* With `may_pun`, `x` alone means `x = x`. */
static void parse_definition(Parser *parser, AstBinding *binding, bool may_pun)
{
    if (parser_accept_word(parser, WORD_LOCAL, BEGINS_PARAMETER))
        binding->mode = AST_MODE_LOCAL;
    if (parser_at(parser, TOKEN_EXCEPTION))
        parser_fail(parser);
    AstPattern *pattern = binding->pattern = parse_pattern_and_mode(parser, &binding->mode);
    parse_mode(parser, &binding->mode);
    if (pattern->kind != AST_PATTERN_VARIABLE) {
        if (parser_accept(parser, TOKEN_COLON))
            binding->pattern =
                pattern_constraint(parser, pattern, parse_type_and_mode(parser, &binding->mode));
        parser_expect(parser, TOKEN_EQUAL);
        binding->value = parse_sequence(parser);
    } else if (may_pun && !at_parameter(parser) && !parser_at(parser, TOKEN_EQUAL) &&
               !parser_at(parser, TOKEN_COLON) && !parser_at(parser, TOKEN_COLON_GREATER)) {
        binding->value = expr_ident(parser, path_extend(parser, NULL, pattern->variable));
    } else {
        parse_variable_definition(parser, binding);
    }
}

AstBindings parse_bindings(Parser *parser, const Keyword *keyword)
{
    AstBindings bindings = { .is_recursive = parser_accept(parser, TOKEN_REC) };
    for (Keyword current = *keyword;; current = parse_keyword(parser)) {
        AstBinding *binding = ARENA_NEW(parser->arena, AstBinding);
        binding->attributes = current.attributes;
        parse_definition(parser, binding, keyword->extension.symbol != NULL);
        parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &binding->attributes);
        binding->loc = parser_since(parser, current.loc);
        vec_push(parser->arena, &bindings.bindings, binding);
        if (!parser_at(parser, TOKEN_AND))
            return bindings;
    }
}

AstBindingOperator parse_binding_operator(Parser *parser)
{
    AstName name = parse_name(parser, parser->token.kind);
    AstBinding binding = { 0 };
    parse_definition(parser, &binding, true);
    if (binding.mode != AST_MODE_NONE)
        diag_fail(&parser->compiler->diag, binding.pattern->loc,
                  "A binding operator takes no mode");
    return (AstBindingOperator){ parser_since(parser, name.loc), name, binding.pattern,
                                 binding.value };
}
