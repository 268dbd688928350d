/* Declarations of types, constructors, exceptions and values. */
#include "compiler/syntax/parser.h"

/* The lexer takes +! and its kin for operators. */
static bool parse_variance(Parser *parser, AstTypeParameter *parameter)
{
    if (!parser_at_role(parser, NAMES_VALUE))
        return false;
    for (const char *sign = parser->token.text->text; *sign != '\0'; sign++) {
        if (*sign == '!' && !parameter->is_injective)
            parameter->is_injective = true;
        else if ((*sign == '+' || *sign == '-') && parameter->variance == AST_INVARIANT)
            parameter->variance = *sign == '+' ? AST_COVARIANT : AST_CONTRAVARIANT;
        else
            parser_fail(parser);
    }
    parser_advance(parser);
    return true;
}

AstTypeParameter parse_type_parameter(Parser *parser)
{
    AstTypeParameter parameter = { 0 };
    while (parse_variance(parser, &parameter))
        continue;
    Loc start = parser->token.loc;
    if (parser_accept(parser, TOKEN_UNDERSCORE)) {
        parameter.type = ast_type_new(parser, AST_TYPE_ANY, start);
        return parameter;
    }
    if (!parser_accept(parser, TOKEN_QUOTE))
        parser_fail(parser);
    AstName name = parse_any_name(parser);
    parameter.type = ast_type_new(parser, AST_TYPE_VARIABLE, start);
    parameter.type->variable = name.symbol;
    return parameter;
}

static AstTypeParameters parse_type_parameters(Parser *parser)
{
    AstTypeParameters parameters = { 0 };
    Loc start = parser->token.loc;
    if (parser_accept(parser, TOKEN_OPEN_PAREN)) {
        do
            vec_push(parser->arena, &parameters, parse_type_parameter(parser));
        while (parser_accept(parser, TOKEN_COMMA));
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    } else if (!parser_at(parser, TOKEN_LOWER_NAME) && !parser_at(parser, TOKEN_UPPER_NAME)) {
        vec_push(parser->arena, &parameters, parse_type_parameter(parser));
    }
    return parameters;
}

/* Fields and constructors */

static void parse_modality(Parser *parser, AstField *field)
{
    if (!parser_accept(parser, TOKEN_AT_AT))
        return;
    AstName name = parse_name(parser, TOKEN_LOWER_NAME);
    if (!symbol_is(name.symbol, "global"))
        diag_fail(&parser->compiler->diag, name.loc,
                  "Unrecognized modality %s: the only one is global", name.symbol->text);
    field->is_global = true;
}

static AstFields parse_record_fields(Parser *parser)
{
    AstFields fields = { 0 };
    Loc opened = parser->token.loc;
    parser_advance(parser);
    for (bool has_more = true; has_more;) {
        AstField field = { .loc = parser->token.loc };
        field.is_mutable = parser_accept(parser, TOKEN_MUTABLE);
        field.is_global = parser_accept_word_before_type(parser, WORD_GLOBAL);
        field.name = parse_name(parser, TOKEN_LOWER_NAME);
        parser_expect(parser, TOKEN_COLON);
        field.type = parse_poly_type(parser);
        parse_modality(parser, &field);
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &field.attributes);
        has_more = parser_accept(parser, TOKEN_SEMICOLON);
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &field.attributes);
        field.loc = parser_since(parser, field.loc);
        vec_push(parser->arena, &fields, field);
        has_more &= !parser_at(parser, TOKEN_CLOSE_BRACE);
    }
    parser_close(parser, TOKEN_CLOSE_BRACE, TOKEN_OPEN_BRACE, opened);
    return fields;
}

static void parse_constructor_arguments(Parser *parser, AstConstructor *constructor)
{
    constructor->is_record = parser_at(parser, TOKEN_OPEN_BRACE);
    if (constructor->is_record) {
        constructor->arguments = parse_record_fields(parser);
        return;
    }
    do {
        AstField field = { .loc = parser->token.loc };
        field.is_global = parser_accept_word_before_type(parser, WORD_GLOBAL);
        field.type = parse_atomic_type(parser);
        parse_modality(parser, &field);
        field.loc = parser_since(parser, field.loc);
        vec_push(parser->arena, &constructor->arguments, field);
    } while (parser_accept(parser, TOKEN_STAR));
}

/* After the colon of `C : a * b -> t` or `C : t`. */
static void parse_constructor_type(Parser *parser, AstConstructor *constructor)
{
    constructor->variables = parse_type_binders(parser);
    parse_constructor_arguments(parser, constructor);
    if (!constructor->is_record && constructor->arguments.count == 1 &&
        !parser_at(parser, TOKEN_ARROW)) {
        constructor->result = vec_pop(&constructor->arguments).type;
        return;
    }
    parser_expect(parser, TOKEN_ARROW);
    constructor->result = parse_atomic_type(parser);
}

static AstName parse_constructor_name(Parser *parser)
{
    AstName name;
    return parser_accept_builtin_constructor(parser, &name) ? name
                                                            : parse_name(parser, TOKEN_UPPER_NAME);
}

static const AstPath *parse_constructor_path(Parser *parser)
{
    const AstPath *path = NULL;
    if (parser_at(parser, TOKEN_UPPER_NAME)) {
        path = parse_module_name_path(parser);
        if (!parser_accept(parser, TOKEN_DOT))
            return path;
    }
    return path_extend(parser, path, parse_constructor_name(parser));
}

AstConstructor *parse_constructor(Parser *parser, bool may_rebind)
{
    AstConstructor *constructor = ARENA_NEW(parser->arena, AstConstructor);
    constructor->name = parse_constructor_name(parser);
    if (parser_accept(parser, TOKEN_OF))
        parse_constructor_arguments(parser, constructor);
    else if (parser_accept(parser, TOKEN_COLON))
        parse_constructor_type(parser, constructor);
    else if (may_rebind && parser_accept(parser, TOKEN_EQUAL))
        constructor->rebind = parse_constructor_path(parser);
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &constructor->attributes);
    constructor->loc = parser_since(parser, constructor->name.loc);
    return constructor;
}

static bool at_constructor(Parser *parser)
{
    if (parser_at(parser, TOKEN_TRUE) || parser_at(parser, TOKEN_FALSE))
        return true;
    if (parser_at(parser, TOKEN_UPPER_NAME))
        return parser_peek(parser, 1) != TOKEN_DOT && parser_peek(parser, 1) != TOKEN_OPEN_PAREN;
    if (parser_at(parser, TOKEN_OPEN_PAREN))
        return parser_peek(parser, 1) == TOKEN_CLOSE_PAREN ||
               parser_peek(parser, 1) == TOKEN_COLON_COLON;
    return parser_at(parser, TOKEN_OPEN_BRACKET) && parser_peek(parser, 1) == TOKEN_CLOSE_BRACKET;
}

/* A constructor's location begins at its bar. A variant may have a bar and nothing else. */
static AstConstructors parse_constructors(Parser *parser, bool is_extension, bool may_rebind)
{
    AstConstructors constructors = { 0 };
    do {
        Loc start = parser->token.loc;
        if (parser_accept(parser, TOKEN_BAR) && !is_extension && constructors.count == 0 &&
            !at_constructor(parser))
            break;
        AstConstructor *constructor = parse_constructor(parser, may_rebind);
        constructor->loc = parser_since(parser, start);
        vec_push(parser->arena, &constructors, constructor);
    } while (parser_at(parser, TOKEN_BAR));
    return constructors;
}

/* Types */

/* Takes constructors, fields or `..` if one of them is next. */
static bool parse_representation(Parser *parser, AstTypeDeclaration *declaration)
{
    if (parser_accept(parser, TOKEN_DOT_DOT)) {
        declaration->kind = AST_DECLARATION_OPEN;
    } else if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        declaration->kind = AST_DECLARATION_RECORD;
        declaration->fields = parse_record_fields(parser);
    } else if (parser_at(parser, TOKEN_BAR) || at_constructor(parser)) {
        declaration->kind = AST_DECLARATION_VARIANT;
        declaration->constructors = parse_constructors(parser, false, false);
    }
    return declaration->kind != AST_DECLARATION_ABSTRACT;
}

static void parse_type_definition(Parser *parser, AstTypeDeclaration *declaration)
{
    declaration->is_private = parser_accept(parser, TOKEN_PRIVATE);
    if (parse_representation(parser, declaration))
        return;
    declaration->manifest = parse_type(parser);
    if (declaration->is_private || !parser_accept(parser, TOKEN_EQUAL))
        return;
    declaration->is_private = parser_accept(parser, TOKEN_PRIVATE);
    if (!parse_representation(parser, declaration))
        parser_fail(parser);
}

static void parse_type_constraints(Parser *parser, AstTypeDeclaration *declaration)
{
    while (parser_accept(parser, TOKEN_CONSTRAINT)) {
        AstTypeConstraint constraint = { .left = parse_type(parser) };
        parser_expect(parser, TOKEN_EQUAL);
        constraint.right = parse_type(parser);
        constraint.loc = parser_since(parser, constraint.left->loc);
        vec_push(parser->arena, &declaration->constraints, constraint);
    }
}

static AstTypeDeclaration *declaration_new(Parser *parser, AstTypeParameters parameters,
                                           AstName name)
{
    AstTypeDeclaration *declaration = ARENA_NEW(parser->arena, AstTypeDeclaration);
    declaration->parameters = parameters;
    declaration->name = name;
    parser_declare(parser, name.symbol);
    return declaration;
}

static AstTypeExtension *parse_type_extension(Parser *parser, const Keyword *keyword,
                                              bool in_signature)
{
    AstTypeExtension *extension = ARENA_NEW(parser->arena, AstTypeExtension);
    parser_expect(parser, TOKEN_PLUS_EQUAL);
    extension->is_private = parser_accept(parser, TOKEN_PRIVATE);
    extension->constructors = parse_constructors(parser, true, !in_signature);
    extension->attributes = keyword->attributes;
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &extension->attributes);
    extension->loc = parser_since(parser, keyword->loc);
    return extension;
}

void parse_type_item(Parser *parser, const Keyword *keyword, AstItem *item, bool in_signature)
{
    bool is_recursive = !parser_accept(parser, TOKEN_NONREC);
    AstTypeParameters parameters = parse_type_parameters(parser);
    const AstPath *path = parse_type_path(parser);
    if (is_recursive && (path->kind != AST_PATH_NAME || parser_at(parser, TOKEN_PLUS_EQUAL))) {
        item->kind = AST_ITEM_TYPE_EXTENSION;
        item->type_extension = parse_type_extension(parser, keyword, in_signature);
        item->type_extension->parameters = parameters;
        item->type_extension->path = path;
        return;
    }
    if (path->kind != AST_PATH_NAME)
        parser_fail(parser);

    bool substitutes = in_signature && is_recursive && parser_at(parser, TOKEN_COLON_EQUAL);
    item->kind = substitutes ? AST_ITEM_TYPE_SUBSTITUTION : AST_ITEM_TYPE;
    item->types.is_recursive = is_recursive && !substitutes;
    AstName name = { path->name, path->loc };
    for (Keyword current = *keyword;;) {
        AstTypeDeclaration *declaration = declaration_new(parser, parameters, name);
        if (substitutes)
            parser_expect(parser, TOKEN_COLON_EQUAL);
        if (substitutes || parser_accept(parser, TOKEN_EQUAL))
            parse_type_definition(parser, declaration);
        parse_type_constraints(parser, declaration);
        declaration->attributes = current.attributes;
        parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &declaration->attributes);
        declaration->loc = parser_since(parser, current.loc);
        vec_push(parser->arena, &item->types.declarations, declaration);
        if (!parser_at(parser, TOKEN_AND))
            return;
        current = parse_keyword(parser);
        parameters = parse_type_parameters(parser);
        name = parse_name(parser, TOKEN_LOWER_NAME);
    }
}

AstWith parse_with_type(Parser *parser)
{
    Loc start = parser->previous;
    AstTypeParameters parameters = parse_type_parameters(parser);
    AstWith with = { .kind = AST_WITH_TYPE, .path = parse_lower_path(parser) };
    with.type = declaration_new(parser, parameters, (AstName){ with.path->name, with.path->loc });
    with.is_destructive = parser_accept(parser, TOKEN_COLON_EQUAL);
    if (!with.is_destructive) {
        parser_expect(parser, TOKEN_EQUAL);
        with.type->is_private = parser_accept(parser, TOKEN_PRIVATE);
    }
    with.type->manifest = parse_type_without_attributes(parser);
    if (!with.is_destructive)
        parse_type_constraints(parser, with.type);
    with.type->loc = parser_since(parser, start);
    return with;
}

/* Values */

static bool at_string(const Parser *parser)
{
    return parser_at(parser, TOKEN_CONSTANT) && parser->token.constant.kind == AST_CONSTANT_STRING;
}

AstValueDescription *parse_value_description(Parser *parser, const Keyword *keyword,
                                             bool is_external)
{
    AstValueDescription *value = ARENA_NEW(parser->arena, AstValueDescription);
    value->name = parse_value_name(parser);
    parser_declare(parser, value->name.symbol);
    parser_expect(parser, TOKEN_COLON);
    Loc start = parser->token.loc;
    AstNames variables = parse_type_binders(parser);
    value->type = ast_type_poly(parser, start, variables, parse_type(parser));
    if (is_external) {
        parser_expect(parser, TOKEN_EQUAL);
        if (!at_string(parser))
            parser_fail_expecting(parser, "the name of a primitive");
        for (; at_string(parser); parser_advance(parser))
            vec_push(parser->arena, &value->primitives, parser->token.constant.string);
    }
    value->attributes = keyword->attributes;
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &value->attributes);
    value->loc = parser_since(parser, keyword->loc);
    return value;
}
