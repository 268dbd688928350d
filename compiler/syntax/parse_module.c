/* Module expressions and module types. */
#include "compiler/syntax/parser.h"

static AstModuleExpr *module_new(Parser *parser, AstModuleExprKind kind, Loc start)
{
    AstModuleExpr *module = ARENA_NEW(parser->arena, AstModuleExpr);
    module->kind = kind;
    module->loc = parser_since(parser, start);
    return module;
}

static AstModuleType *module_type_new(Parser *parser, AstModuleTypeKind kind, Loc start)
{
    AstModuleType *type = ARENA_NEW(parser->arena, AstModuleType);
    type->kind = kind;
    type->loc = parser_since(parser, start);
    return type;
}

AstModuleExpr *module_of_path(Parser *parser, const AstPath *path)
{
    AstModuleExpr *module = ARENA_NEW(parser->arena, AstModuleExpr);
    *module = (AstModuleExpr){ AST_MODULE_IDENT, path->loc, .path = path };
    return module;
}

AstModuleType *module_alias(Parser *parser, const AstPath *path)
{
    AstModuleType *type = module_type_new(parser, AST_MODULE_TYPE_ALIAS, path->loc);
    type->path = path;
    return type;
}

AstOpen *open_of_path(Parser *parser, const AstPath *path)
{
    AstOpen *open = ARENA_NEW(parser->arena, AstOpen);
    open->loc = path->loc;
    open->module = module_of_path(parser, path);
    return open;
}

static AstName parse_module_name(Parser *parser)
{
    return parser_accept(parser, TOKEN_UNDERSCORE) ? (AstName){ NULL, parser->previous }
                                                   : parse_name(parser, TOKEN_UPPER_NAME);
}

static AstFunctorParameter parse_functor_parameter(Parser *parser)
{
    Loc start = parser->token.loc;
    AstFunctorParameter parameter = { { NULL, start }, NULL };
    parser_expect(parser, TOKEN_OPEN_PAREN);
    if (!parser_at(parser, TOKEN_CLOSE_PAREN)) {
        parameter.name = parse_module_name(parser);
        parser_expect(parser, TOKEN_COLON);
        parameter.type = parse_module_type(parser);
    }
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    return parameter;
}

/* Module types */

/* Parameters, `separator` and the result. */
static AstModuleType *parse_functor_type(Parser *parser, TokenKind separator)
{
    if (!parser_at(parser, TOKEN_OPEN_PAREN)) {
        parser_expect(parser, separator);
        return parse_module_type(parser);
    }
    Depth depth = parser_nest(parser);
    AstModuleType *type = module_type_new(parser, AST_MODULE_TYPE_FUNCTOR, parser->token.loc);
    type->functor.parameter = parse_functor_parameter(parser);
    type->functor.result = parse_functor_type(parser, separator);
    type->loc = parser_since(parser, type->loc);
    parser->depth = depth;
    return type;
}

static AstModuleType *parse_module_type_atom(Parser *parser)
{
    Token first = parser->token;
    AstAttribute *attributes = NULL;
    AstModuleType *type;
    if (parser_accept(parser, TOKEN_OPEN_PAREN)) {
        type = parse_module_type(parser);
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, first.loc);
        return type;
    }
    if (first.kind == TOKEN_SIG) {
        attributes = parse_keyword(parser).attributes;
        type = module_type_new(parser, AST_MODULE_TYPE_SIGNATURE, first.loc);
        type->signature = parse_signature(parser);
        parser_close(parser, TOKEN_END, TOKEN_SIG, first.loc);
    } else if (first.kind == TOKEN_FUNCTOR) {
        attributes = parse_keyword(parser).attributes;
        if (!parser_at(parser, TOKEN_OPEN_PAREN))
            parser_fail(parser);
        type = parse_functor_type(parser, TOKEN_ARROW);
    } else if (parser_accept(parser, TOKEN_MODULE)) {
        parser_expect(parser, TOKEN_TYPE);
        parser_expect(parser, TOKEN_OF);
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &attributes);
        type = module_type_new(parser, AST_MODULE_TYPE_OF, first.loc);
        type->module = parse_module_expr(parser);
    } else if (parser_at_extension(parser)) {
        type = module_type_new(parser, AST_MODULE_TYPE_EXTENSION, first.loc);
        type->extension = parse_attribute(parser);
    } else {
        type = module_type_new(parser, AST_MODULE_TYPE_IDENT, first.loc);
        type->path = parse_module_type_path(parser);
    }
    type->attributes = attributes;
    type->loc = parser_since(parser, first.loc);
    return type;
}

static AstModuleType *parse_module_type_suffixes(Parser *parser, bool takes_with);

static AstWith parse_with(Parser *parser)
{
    if (parser_accept(parser, TOKEN_TYPE))
        return parse_with_type(parser);
    parser_expect(parser, TOKEN_MODULE);
    bool is_type = parser_accept(parser, TOKEN_TYPE);
    AstWith with = { .kind = is_type ? AST_WITH_MODULE_TYPE : AST_WITH_MODULE };
    with.path = is_type ? parse_module_type_path(parser) : parse_module_name_path(parser);
    with.is_destructive = parser_accept(parser, TOKEN_COLON_EQUAL);
    if (!with.is_destructive)
        parser_expect(parser, TOKEN_EQUAL);
    if (is_type)
        with.module_type = parse_module_type_suffixes(parser, false);
    else
        with.module = parse_extended_path(parser);
    return with;
}

static AstModuleType *parse_module_type_suffixes(Parser *parser, bool takes_with)
{
    Loc start = parser->token.loc;
    Depth depth = parser_nest(parser);
    AstModuleType *type = parse_module_type_atom(parser);
    for (;; parser_nest(parser)) {
        AstModuleType *node;
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &type->attributes);
        if (takes_with && parser_accept(parser, TOKEN_WITH)) {
            node = module_type_new(parser, AST_MODULE_TYPE_WITH, start);
            node->with.type = type;
            do
                vec_push(parser->arena, &node->with.constraints, parse_with(parser));
            while (
                parser_at(parser, TOKEN_AND) &&
                (parser_peek(parser, 1) == TOKEN_TYPE || parser_peek(parser, 1) == TOKEN_MODULE) &&
                parser_accept(parser, TOKEN_AND));
        } else if (parser_accept(parser, TOKEN_ARROW)) {
            node = module_type_new(parser, AST_MODULE_TYPE_FUNCTOR, start);
            node->functor.parameter = (AstFunctorParameter){ { NULL, type->loc }, type };
            node->functor.result = parse_module_type(parser);
        } else {
            parser->depth = depth;
            return type;
        }
        node->loc = parser_since(parser, start);
        type = node;
    }
}

AstModuleType *parse_module_type(Parser *parser)
{
    return parse_module_type_suffixes(parser, true);
}

/* Module expressions */

static AstModuleExpr *constrain(Parser *parser, Loc start, AstModuleExpr *module,
                                AstModuleType *type)
{
    AstModuleExpr *constraint = module_new(parser, AST_MODULE_CONSTRAINT, start);
    constraint->constraint.module = module;
    constraint->constraint.type = type;
    return constraint;
}

/* Parameters, then `-> M`, or `: S = M` when the separator is an equals sign. */
static AstModuleExpr *parse_functor(Parser *parser, TokenKind separator)
{
    Loc start = parser->token.loc;
    if (parser_at(parser, TOKEN_OPEN_PAREN)) {
        Depth depth = parser_nest(parser);
        AstModuleExpr *module = module_new(parser, AST_MODULE_FUNCTOR, start);
        module->functor.parameter = parse_functor_parameter(parser);
        module->functor.body = parse_functor(parser, separator);
        module->loc = parser_since(parser, start);
        parser->depth = depth;
        return module;
    }
    bool is_constrained = separator == TOKEN_EQUAL && parser_accept(parser, TOKEN_COLON);
    AstModuleType *type = is_constrained ? parse_module_type(parser) : NULL;
    parser_expect(parser, separator);
    AstModuleExpr *body = parse_module_expr(parser);
    return is_constrained ? constrain(parser, start, body, type) : body;
}

static AstModuleExpr *parse_unpack(Parser *parser, Loc start)
{
    AstModuleExpr *module = module_new(parser, AST_MODULE_UNPACK, start);
    module->attributes = parse_keyword(parser).attributes;
    AstExpr *value = parse_expr(parser);
    Annotation annotation = { 0 };
    if (parser_accept(parser, TOKEN_COLON))
        annotation.type = parse_package_type(parser);
    if (parser_accept(parser, TOKEN_COLON_GREATER))
        annotation.coercion = parse_package_type(parser);
    module->unpack = annotation_apply(parser, annotation, value->loc, value);
    return module;
}

static AstModuleExpr *parse_parenthesised_module(Parser *parser)
{
    Loc start = parser->token.loc;
    parser_advance(parser);
    bool is_unpack = parser_at(parser, TOKEN_VAL);
    AstModuleExpr *module = is_unpack ? parse_unpack(parser, start) : parse_module_expr(parser);
    AstModuleType *type = parser_accept(parser, TOKEN_COLON) ? parse_module_type(parser) : NULL;
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    if (is_unpack)
        module->loc = parser_since(parser, start);
    return type == NULL ? module : constrain(parser, start, module, type);
}

static AstModuleExpr *parse_module_atom(Parser *parser)
{
    Token first = parser->token;
    AstModuleExpr *module;
    if (first.kind == TOKEN_OPEN_PAREN)
        return parse_parenthesised_module(parser);
    if (first.kind == TOKEN_STRUCT) {
        module = module_new(parser, AST_MODULE_STRUCTURE, first.loc);
        module->attributes = parse_keyword(parser).attributes;
        module->structure = parse_structure(parser);
        parser_close(parser, TOKEN_END, TOKEN_STRUCT, first.loc);
    } else if (first.kind == TOKEN_FUNCTOR) {
        Keyword keyword = parse_keyword(parser);
        if (!parser_at(parser, TOKEN_OPEN_PAREN))
            parser_fail(parser);
        module = parse_functor(parser, TOKEN_ARROW);
        module->attributes = keyword.attributes;
    } else if (parser_at_extension(parser)) {
        module = module_new(parser, AST_MODULE_EXTENSION, first.loc);
        module->extension = parse_attribute(parser);
    } else {
        return module_of_path(parser, parse_module_name_path(parser));
    }
    module->loc = parser_since(parser, first.loc);
    return module;
}

static AstModuleExpr *parse_functor_argument(Parser *parser)
{
    if (parser_peek(parser, 1) != TOKEN_CLOSE_PAREN)
        return parse_parenthesised_module(parser);
    Loc start = parser->token.loc;
    parser_advance(parser);
    parser_advance(parser);
    return module_new(parser, AST_MODULE_STRUCTURE, start);
}

AstModuleExpr *parse_module_expr(Parser *parser)
{
    Loc start = parser->token.loc;
    Depth depth = parser_nest(parser);
    AstModuleExpr *module = parse_module_atom(parser);
    for (;; parser_nest(parser)) {
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &module->attributes);
        if (!parser_at(parser, TOKEN_OPEN_PAREN))
            break;
        AstModuleExpr *argument = parse_functor_argument(parser);
        AstModuleExpr *application = module_new(parser, AST_MODULE_APPLY, start);
        application->apply.functor = module;
        application->apply.argument = argument;
        module = application;
    }
    parser->depth = depth;
    return module;
}

AstModuleBinding *parse_module_binding(Parser *parser, Loc start, bool is_declaration)
{
    AstModuleBinding *binding = ARENA_NEW(parser->arena, AstModuleBinding);
    binding->name = parse_module_name(parser);
    if (!is_declaration)
        binding->value = parse_functor(parser, TOKEN_EQUAL);
    else if (parser_accept(parser, TOKEN_EQUAL))
        binding->type = module_alias(parser, parse_module_name_path(parser));
    else
        binding->type = parse_functor_type(parser, TOKEN_COLON);
    binding->loc = parser_since(parser, start);
    return binding;
}
