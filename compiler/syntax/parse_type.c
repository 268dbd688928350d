/* Type expressions. */
#include "compiler/syntax/parser.h"

AstType *ast_type_new(Parser *parser, AstTypeKind kind, Loc start)
{
    AstType *type = ARENA_NEW(parser->arena, AstType);
    type->kind = kind;
    type->loc = parser_since(parser, start);
    return type;
}

bool token_begins_type(TokenKind kind)
{
    switch (kind) {
    case TOKEN_LOWER_NAME:
    case TOKEN_UPPER_NAME:
    case TOKEN_QUOTE:
    case TOKEN_UNDERSCORE:
    case TOKEN_HASH:
    case TOKEN_LESS:
    case TOKEN_QUESTION:
    case TOKEN_OPTIONAL_LABEL:
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_OPEN_AT_LEAST:
    case TOKEN_OPEN_AT_MOST:
    case TOKEN_OPEN_EXTENSION:
    case TOKEN_QUOTED_EXTENSION:
        return true;
    default:
        return false;
    }
}

void parse_mode(Parser *parser, AstMode *mode)
{
    if (!parser_accept(parser, TOKEN_AT))
        return;
    AstName name = parse_name(parser, TOKEN_LOWER_NAME);
    if (!symbol_is(name.symbol, "local") && !symbol_is(name.symbol, "global"))
        diag_fail(&parser->compiler->diag, name.loc,
                  "Unrecognized mode %s: the modes are local and global", name.symbol->text);
    if (*mode != AST_MODE_NONE)
        diag_fail(&parser->compiler->diag, name.loc, "The locality has already been given");
    *mode = symbol_is(name.symbol, "local") ? AST_MODE_LOCAL : AST_MODE_GLOBAL;
}

static bool at_constructor(const Parser *parser)
{
    return parser_at(parser, TOKEN_LOWER_NAME) || parser_at(parser, TOKEN_UPPER_NAME) ||
           parser_at(parser, TOKEN_HASH);
}

static bool is_abstract_type(const Parser *parser, const AstPath *path)
{
    for (uint32_t i = 0; path->kind == AST_PATH_NAME && i < parser->abstract_types.count; i++)
        if (parser->abstract_types.items[i].symbol == path->name)
            return true;
    return false;
}

/* t or #c, after its arguments. */
static AstType *parse_constructor_type(Parser *parser, Loc start, AstTypes arguments)
{
    bool is_class = parser_accept(parser, TOKEN_HASH);
    const AstPath *path = parse_type_path(parser);
    AstType *type = ast_type_new(parser, is_class ? AST_TYPE_CLASS : AST_TYPE_CONSTRUCTOR, start);
    if (!is_class && arguments.count == 0 && is_abstract_type(parser, path)) {
        type->kind = AST_TYPE_VARIABLE;
        type->variable = path->name;
    } else {
        type->constructor.path = path;
        type->constructor.arguments = arguments;
    }
    return type;
}

AstType *parse_package_type(Parser *parser)
{
    AstType *type = ast_type_new(parser, AST_TYPE_PACKAGE, parser->token.loc);
    AstModuleType *module = parse_module_type(parser);
    Diag *diag = &parser->compiler->diag;
    type->loc = module->loc;
    type->attributes = module->attributes;
    for (uint32_t i = 0; module->kind == AST_MODULE_TYPE_WITH && i < module->with.constraints.count;
         i++) {
        AstWith with = module->with.constraints.items[i];
        if (with.kind != AST_WITH_TYPE || with.is_destructive || with.type->is_private ||
            with.type->parameters.count > 0 || with.type->constraints.count > 0)
            diag_fail(diag, module->loc,
                      "invalid package type: only 'with type t = ...' constraints are supported");
        vec_push(parser->arena, &type->package.constraints,
                 (AstPackageConstraint){ with.path, with.type->manifest });
    }
    if (module->kind == AST_MODULE_TYPE_WITH)
        module = module->with.type;
    if (module->kind != AST_MODULE_TYPE_IDENT)
        diag_fail(diag, module->loc, "invalid package type: it must name a module type");
    type->package.path = module->path;
    return type;
}

/* (t), (a, b) t or (module S) */
static AstType *parse_parenthesised_type(Parser *parser)
{
    Loc start = parser->token.loc;
    parser_advance(parser);
    if (parser_at(parser, TOKEN_MODULE)) {
        Keyword keyword = parse_keyword(parser);
        AstType *package = parse_package_type(parser);
        attributes_append(&package->attributes, keyword.attributes);
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
        package->loc = parser_since(parser, start);
        return package;
    }
    AstType *type = parse_type(parser);
    if (!parser_at(parser, TOKEN_COMMA)) {
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
        type->parenthesised = true;
        return type;
    }
    AstTypes arguments = { 0 };
    vec_push(parser->arena, &arguments, type);
    while (parser_accept(parser, TOKEN_COMMA))
        vec_push(parser->arena, &arguments, parse_type(parser));
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    return parse_constructor_type(parser, start, arguments);
}

static AstType *parse_object_type(Parser *parser)
{
    AstType *type = ast_type_new(parser, AST_TYPE_OBJECT, parser->token.loc);
    Loc start = parser->token.loc;
    parser_advance(parser);
    for (bool has_more = true; has_more && !parser_at(parser, TOKEN_GREATER);) {
        if (parser_accept(parser, TOKEN_DOT_DOT)) {
            type->object.is_open = true;
            break;
        }
        AstObjectField field = { 0 };
        if (parser_at(parser, TOKEN_LOWER_NAME) && parser_peek(parser, 1) == TOKEN_COLON) {
            field.name = parse_name(parser, TOKEN_LOWER_NAME);
            parser_advance(parser);
            field.type = parse_poly_type(parser);
        } else {
            field.type = parse_atomic_type(parser);
        }
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &field.attributes);
        has_more = parser_accept(parser, TOKEN_SEMICOLON);
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &field.attributes);
        vec_push(parser->arena, &type->object.fields, field);
    }
    parser_close(parser, TOKEN_GREATER, TOKEN_LESS, start);
    type->loc = parser_since(parser, start);
    return type;
}

static AstRowField parse_row_field(Parser *parser)
{
    AstRowField field = { 0 };
    if (!parser_accept(parser, TOKEN_BACKQUOTE)) {
        vec_push(parser->arena, &field.arguments, parse_type(parser));
        return field;
    }
    field.tag = parse_any_name(parser);
    field.has_constant = true;
    if (parser_accept(parser, TOKEN_OF)) {
        field.has_constant = parser_accept(parser, TOKEN_AMPERSAND);
        do
            vec_push(parser->arena, &field.arguments, parse_type_without_attributes(parser));
        while (parser_accept(parser, TOKEN_AMPERSAND));
    }
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &field.attributes);
    return field;
}

static AstType *parse_variant_type(Parser *parser)
{
    Token opener = parser->token;
    AstType *type = ast_type_new(parser, AST_TYPE_VARIANT, opener.loc);
    parser_advance(parser);
    type->variant.is_open = opener.kind == TOKEN_OPEN_AT_LEAST;
    type->variant.has_lower = opener.kind == TOKEN_OPEN_AT_MOST;
    bool needs_tag = !parser_accept(parser, TOKEN_BAR) && opener.kind == TOKEN_OPEN_BRACKET;
    if (!type->variant.is_open || !parser_at(parser, TOKEN_CLOSE_BRACKET)) {
        do
            vec_push(parser->arena, &type->variant.fields, parse_row_field(parser));
        while (parser_accept(parser, TOKEN_BAR));
    }
    if (needs_tag && type->variant.fields.count == 1 &&
        type->variant.fields.items[0].tag.symbol == NULL)
        parser_fail(parser);
    if (type->variant.has_lower && parser_accept(parser, TOKEN_GREATER)) {
        do {
            parser_expect(parser, TOKEN_BACKQUOTE);
            vec_push(parser->arena, &type->variant.lower, parse_any_name(parser));
        } while (parser_at(parser, TOKEN_BACKQUOTE));
    }
    parser_close(parser, TOKEN_CLOSE_BRACKET, opener.kind, opener.loc);
    type->loc = parser_since(parser, opener.loc);
    return type;
}

static AstType *parse_type_atom(Parser *parser)
{
    Loc start = parser->token.loc;
    AstType *type;
    switch (parser->token.kind) {
    case TOKEN_QUOTE: {
        parser_advance(parser);
        AstName name = parse_any_name(parser);
        type = ast_type_new(parser, AST_TYPE_VARIABLE, start);
        type->variable = name.symbol;
        if (is_abstract_type(parser, &(AstPath){ .name = name.symbol }))
            diag_fail(&parser->compiler->diag, type->loc,
                      "In this scoped type, variable '%s is reserved for the local type %s.",
                      name.symbol->text, name.symbol->text);
        return type;
    }
    case TOKEN_UNDERSCORE:
        parser_advance(parser);
        return ast_type_new(parser, AST_TYPE_ANY, start);
    case TOKEN_OPEN_PAREN:
        return parse_parenthesised_type(parser);
    case TOKEN_LESS:
        return parse_object_type(parser);
    case TOKEN_OPEN_BRACKET:
    case TOKEN_OPEN_AT_LEAST:
    case TOKEN_OPEN_AT_MOST:
        return parse_variant_type(parser);
    case TOKEN_OPEN_EXTENSION:
    case TOKEN_QUOTED_EXTENSION:
        type = ast_type_new(parser, AST_TYPE_EXTENSION, start);
        type->extension = parse_attribute(parser);
        type->loc = type->extension->loc;
        return type;
    default:
        if (!at_constructor(parser))
            parser_fail_expecting(parser, "type");
        return parse_constructor_type(parser, start, (AstTypes){ 0 });
    }
}

AstType *parse_atomic_type(Parser *parser)
{
    Loc start = parser->token.loc;
    Depth depth = parser_nest(parser);
    AstType *type = parse_type_atom(parser);
    for (; at_constructor(parser); parser_nest(parser)) {
        AstTypes arguments = { arena_copy(parser->arena, &type, sizeof type), 1, 1 };
        type = parse_constructor_type(parser, start, arguments);
    }
    parser->depth = depth;
    return type;
}

AstType *parse_tuple_type(Parser *parser)
{
    Loc start = parser->token.loc;
    AstType *first = parse_atomic_type(parser);
    if (!parser_at(parser, TOKEN_STAR))
        return first;
    AstTypes items = { 0 };
    vec_push(parser->arena, &items, first);
    while (parser_accept(parser, TOKEN_STAR))
        vec_push(parser->arena, &items, parse_atomic_type(parser));
    AstType *tuple = ast_type_new(parser, AST_TYPE_TUPLE, start);
    tuple->tuple = items;
    return tuple;
}

AstLabel parse_arrow_label(Parser *parser)
{
    if (parser_at(parser, TOKEN_OPTIONAL_LABEL))
        return (AstLabel){ AST_LABEL_OPTIONAL, parse_name(parser, TOKEN_OPTIONAL_LABEL).symbol };
    bool is_optional = parser_accept(parser, TOKEN_QUESTION);
    if (!is_optional &&
        (!parser_at(parser, TOKEN_LOWER_NAME) || parser_peek(parser, 1) != TOKEN_COLON))
        return (AstLabel){ AST_LABEL_NONE, NULL };
    AstName name = parse_name(parser, TOKEN_LOWER_NAME);
    parser_expect(parser, TOKEN_COLON);
    return (AstLabel){ is_optional ? AST_LABEL_OPTIONAL : AST_LABEL_NAMED, name.symbol };
}

/* The mode of a type that no arrow follows goes to `outer`, and is an error without one. */
static AstType *parse_arrow_type(Parser *parser, AstMode *outer)
{
    Loc start = parser->token.loc;
    AstLabel label = parse_arrow_label(parser);
    AstMode mode =
        parser_accept_word_before_type(parser, WORD_LOCAL) ? AST_MODE_LOCAL : AST_MODE_NONE;
    AstType *parameter = parse_tuple_type(parser);
    parse_mode(parser, &mode);
    if (label.kind == AST_LABEL_NONE && !parser_at(parser, TOKEN_ARROW)) {
        if (mode != AST_MODE_NONE && outer == NULL)
            diag_fail(&parser->compiler->diag, parser_since(parser, start),
                      "Syntax error: a mode belongs on the parameter or the result of an arrow");
        if (mode != AST_MODE_NONE)
            *outer = mode;
        return parameter;
    }
    parser_expect(parser, TOKEN_ARROW);
    Depth depth = parser_nest(parser);
    AstType *arrow = ast_type_new(parser, AST_TYPE_ARROW, start);
    arrow->arrow.label = label;
    arrow->arrow.parameter = parameter;
    arrow->arrow.parameter_mode = mode;
    arrow->arrow.result = parse_arrow_type(parser, &arrow->arrow.result_mode);
    arrow->loc = parser_since(parser, start);
    parser->depth = depth;
    return arrow;
}

static AstType *parse_alias_type(Parser *parser, AstMode *mode)
{
    Loc start = parser->token.loc;
    Depth depth = parser->depth;
    AstType *type = parse_arrow_type(parser, mode);
    for (; parser_accept(parser, TOKEN_AS); parser_nest(parser)) {
        parser_expect(parser, TOKEN_QUOTE);
        AstName name = parse_any_name(parser);
        AstType *alias = ast_type_new(parser, AST_TYPE_ALIAS, start);
        alias->alias.type = type;
        alias->alias.variable = name.symbol;
        type = alias;
    }
    parser->depth = depth;
    return type;
}

AstType *parse_type_without_attributes(Parser *parser)
{
    return parse_alias_type(parser, NULL);
}

AstType *parse_type_and_mode(Parser *parser, AstMode *mode)
{
    AstType *type = parse_alias_type(parser, mode);
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &type->attributes);
    return type;
}

AstType *parse_type(Parser *parser)
{
    return parse_type_and_mode(parser, NULL);
}

AstNames parse_type_binders(Parser *parser)
{
    AstNames names = { 0 };
    if (!parser_at(parser, TOKEN_QUOTE) ||
        (parser_peek(parser, 2) != TOKEN_DOT && parser_peek(parser, 2) != TOKEN_QUOTE))
        return names;
    while (parser_accept(parser, TOKEN_QUOTE))
        vec_push(parser->arena, &names, parse_any_name(parser));
    parser_expect(parser, TOKEN_DOT);
    return names;
}

AstType *ast_type_poly(Parser *parser, Loc start, AstNames variables, AstType *body)
{
    if (variables.count == 0)
        return body;
    AstType *type = ast_type_new(parser, AST_TYPE_POLY, start);
    type->poly.variables = variables;
    type->poly.body = body;
    return type;
}

AstType *parse_poly_type(Parser *parser)
{
    Loc start = parser->token.loc;
    AstNames variables = parse_type_binders(parser);
    return ast_type_poly(parser, start, variables, parse_type_without_attributes(parser));
}
