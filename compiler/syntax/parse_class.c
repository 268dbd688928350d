/* Classes, class types and the bodies of objects. */
#include "compiler/syntax/parser.h"

static AstClassType *parse_class_type(Parser *parser);
static AstClassExpr *parse_class_expr(Parser *parser);

/* [a, b], if that is next. */
static AstTypes parse_class_arguments(Parser *parser)
{
    AstTypes arguments = { 0 };
    Loc start = parser->token.loc;
    if (!parser_accept(parser, TOKEN_OPEN_BRACKET))
        return arguments;
    do
        vec_push(parser->arena, &arguments, parse_type(parser));
    while (parser_accept(parser, TOKEN_COMMA));
    parser_close(parser, TOKEN_CLOSE_BRACKET, TOKEN_OPEN_BRACKET, start);
    return arguments;
}

/* `let open M in` */
static AstOpen *parse_class_open(Parser *parser)
{
    parser_advance(parser);
    Loc start = parser->token.loc;
    AstAttribute *attributes = NULL;
    parser_expect(parser, TOKEN_OPEN);
    bool is_override = parser_accept(parser, TOKEN_BANG);
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &attributes);
    AstOpen *open = open_of_path(parser, parse_module_name_path(parser));
    open->loc = parser_since(parser, start);
    open->is_override = is_override;
    open->attributes = attributes;
    parser_expect(parser, TOKEN_IN);
    return open;
}

/* Members */

/* `virtual` and one other flag, in either order, then the name. */
static void parse_member_head(Parser *parser, AstMember *member, TokenKind flag, bool *is_set)
{
    member->is_virtual = parser_accept(parser, TOKEN_VIRTUAL);
    *is_set = parser_accept(parser, flag);
    member->is_virtual = member->is_virtual || parser_accept(parser, TOKEN_VIRTUAL);
    if (member->is_virtual && member->is_override)
        parser_fail(parser);
    member->name = parse_name(parser, TOKEN_LOWER_NAME);
}

static void parse_instance_variable(Parser *parser, AstMember *member, bool in_type)
{
    parse_member_head(parser, member, TOKEN_MUTABLE, &member->is_mutable);
    parser_declare(parser, member->name.symbol);
    if (in_type || member->is_virtual) {
        parser_expect(parser, TOKEN_COLON);
        member->type = parse_type(parser);
        return;
    }
    Annotation annotation = parse_annotation(parser);
    parser_expect(parser, TOKEN_EQUAL);
    member->value = annotation_apply(parser, annotation, member->name.loc, parse_sequence(parser));
}

static void parse_method(Parser *parser, AstMember *member, bool in_type)
{
    parse_member_head(parser, member, TOKEN_PRIVATE, &member->is_private);
    if (in_type || member->is_virtual) {
        parser_expect(parser, TOKEN_COLON);
        member->type = parse_poly_type(parser);
        parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &member->type->attributes);
    } else if (parser_accept(parser, TOKEN_COLON)) {
        member->value = parse_typed_value(parser, &member->type, NULL);
    } else if (parser_accept(parser, TOKEN_EQUAL)) {
        member->value = parse_sequence(parser);
    } else {
        member->value = parse_function(parser, TOKEN_EQUAL);
    }
}

static void parse_inherit(Parser *parser, AstMember *member, bool in_type)
{
    if (in_type) {
        member->parent_type = parse_class_type(parser);
        return;
    }
    member->parent = parse_class_expr(parser);
    if (parser_accept(parser, TOKEN_AS))
        member->name = parse_name(parser, TOKEN_LOWER_NAME);
}

static void parse_keyword_member(Parser *parser, AstMember *member, bool in_type)
{
    parser_advance(parser);
    bool may_override =
        member->kind != AST_MEMBER_CONSTRAINT && member->kind != AST_MEMBER_INITIALIZER && !in_type;
    member->is_override = may_override && parser_accept(parser, TOKEN_BANG);
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &member->attributes);
    if (member->kind == AST_MEMBER_INHERIT) {
        parse_inherit(parser, member, in_type);
    } else if (member->kind == AST_MEMBER_VALUE) {
        parse_instance_variable(parser, member, in_type);
    } else if (member->kind == AST_MEMBER_METHOD) {
        parse_method(parser, member, in_type);
    } else if (member->kind == AST_MEMBER_INITIALIZER) {
        member->value = parse_sequence(parser);
    } else {
        member->type = parse_type(parser);
        parser_expect(parser, TOKEN_EQUAL);
        member->equal_type = parse_type(parser);
    }
}

/* False when no member is next. */
static bool find_member_kind(const Parser *parser, bool in_type, AstMemberKind *kind)
{
    static const struct {
        TokenKind token;
        AstMemberKind kind;
    } openers[] = {
        { TOKEN_METHOD, AST_MEMBER_METHOD },
        { TOKEN_VAL, AST_MEMBER_VALUE },
        { TOKEN_INHERIT, AST_MEMBER_INHERIT },
        { TOKEN_CONSTRAINT, AST_MEMBER_CONSTRAINT },
        { TOKEN_INITIALIZER, AST_MEMBER_INITIALIZER },
        { TOKEN_OPEN_FLOATING_ATTRIBUTE, AST_MEMBER_ATTRIBUTE },
        { TOKEN_OPEN_ITEM_EXTENSION, AST_MEMBER_EXTENSION },
        { TOKEN_QUOTED_ITEM_EXTENSION, AST_MEMBER_EXTENSION },
    };
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        *kind = openers[i].kind;
        if (parser_at(parser, openers[i].token))
            return !in_type || *kind != AST_MEMBER_INITIALIZER;
    }
    return false;
}

/* Up to and including the `end` of the object opened at `opened`. */
static AstMembers parse_members(Parser *parser, Loc opened, bool in_type)
{
    AstMembers members = { 0 };
    for (AstMemberKind kind; find_member_kind(parser, in_type, &kind);) {
        AstMember *member = ARENA_NEW(parser->arena, AstMember);
        Loc start = parser->token.loc;
        member->kind = kind;
        if (kind == AST_MEMBER_ATTRIBUTE || kind == AST_MEMBER_EXTENSION)
            member->payload = parse_attribute(parser);
        else
            parse_keyword_member(parser, member, in_type);
        parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &member->attributes);
        member->loc = parser_since(parser, start);
        vec_push(parser->arena, &members, member);
    }
    parser_close(parser, TOKEN_END, TOKEN_OBJECT, opened);
    return members;
}

AstClassStructure *parse_class_structure(Parser *parser, Loc opened)
{
    AstClassStructure *structure = ARENA_NEW(parser->arena, AstClassStructure);
    structure->self = parser_at(parser, TOKEN_OPEN_PAREN)
                          ? parse_simple_pattern(parser, NULL)
                          : pattern_new(parser, AST_PATTERN_ANY, opened);
    structure->members = parse_members(parser, opened, false);
    return structure;
}

/* Class types */

static void parse_class_signature(Parser *parser, AstClassType *type)
{
    Keyword keyword = parse_keyword(parser);
    Loc start = parser->token.loc;
    type->kind = AST_CLASS_TYPE_SIGNATURE;
    type->attributes = keyword.attributes;
    if (parser_accept(parser, TOKEN_OPEN_PAREN)) {
        type->signature.self = parse_type(parser);
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    } else {
        type->signature.self = ast_type_new(parser, AST_TYPE_ANY, keyword.loc);
    }
    type->signature.members = parse_members(parser, keyword.loc, true);
}

/* `[t] c` names a class, while `[t | u]` and [`A] are types. */
static bool at_class_arguments(Parser *parser)
{
    if (!parser_at(parser, TOKEN_OPEN_BRACKET) || parser_peek(parser, 1) == TOKEN_BACKQUOTE ||
        parser_peek(parser, 1) == TOKEN_BAR)
        return false;
    Parser trial = *parser;
    parser_advance(&trial);
    parse_type(&trial);
    return !parser_at(&trial, TOKEN_BAR);
}

/* A class's name reads as a type, and only an arrow after it shows that it is one. */
static void parse_class_arrow_or_name(Parser *parser, AstClassType *type)
{
    AstLabel label = parse_arrow_label(parser);
    AstType *parameter = parse_tuple_type(parser);
    bool is_plain = label.kind == AST_LABEL_NONE && !parameter->parenthesised &&
                    !parser_at(parser, TOKEN_ARROW);
    if (is_plain && parameter->kind == AST_TYPE_EXTENSION) {
        type->kind = AST_CLASS_TYPE_EXTENSION;
        type->extension = parameter->extension;
    } else if (is_plain && parameter->kind == AST_TYPE_CONSTRUCTOR &&
               parameter->constructor.arguments.count == 0) {
        type->kind = AST_CLASS_TYPE_CONSTRUCTOR;
        type->constructor.path = parameter->constructor.path;
    } else {
        parser_expect(parser, TOKEN_ARROW);
        type->kind = AST_CLASS_TYPE_ARROW;
        type->arrow.label = label;
        type->arrow.parameter = parameter;
        type->arrow.result = parse_class_type(parser);
    }
}

static AstClassType *parse_class_type(Parser *parser)
{
    Loc start = parser->token.loc;
    Depth depth = parser_nest(parser);
    AstClassType *type = ARENA_NEW(parser->arena, AstClassType);
    if (parser_at(parser, TOKEN_OBJECT)) {
        parse_class_signature(parser, type);
    } else if (parser_at(parser, TOKEN_LET)) {
        type->kind = AST_CLASS_TYPE_OPEN;
        type->open.open = parse_class_open(parser);
        type->open.body = parse_class_type(parser);
    } else if (at_class_arguments(parser)) {
        type->kind = AST_CLASS_TYPE_CONSTRUCTOR;
        type->constructor.arguments = parse_class_arguments(parser);
        type->constructor.path = parse_type_path(parser);
    } else {
        parse_class_arrow_or_name(parser, type);
    }
    type->loc = parser_since(parser, start);
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &type->attributes);
    parser->depth = depth;
    return type;
}

/* Class expressions */

static AstClassExpr *class_new(Parser *parser, AstClassExprKind kind, Loc start)
{
    AstClassExpr *expr = ARENA_NEW(parser->arena, AstClassExpr);
    expr->kind = kind;
    expr->loc = parser_since(parser, start);
    return expr;
}

static AstClassExpr *constrain(Parser *parser, Loc start, AstClassExpr *value, AstClassType *type)
{
    if (type == NULL)
        return value;
    AstClassExpr *expr = class_new(parser, AST_CLASS_CONSTRAINT, start);
    expr->constraint.value = value;
    expr->constraint.type = type;
    return expr;
}

/* Parameters, then `-> c`, or `: t = c` when the separator is an equals sign. */
static AstClassExpr *parse_class_function(Parser *parser, TokenKind separator)
{
    Loc start = parser->token.loc;
    if (parser_at_role(parser, BEGINS_PARAMETER | IS_LABEL)) {
        Depth depth = parser_nest(parser);
        AstClassExpr *expr = class_new(parser, AST_CLASS_FUN, start);
        expr->fun.parameter = parse_parameter(parser);
        expr->fun.body = parse_class_function(parser, separator);
        expr->loc = parser_since(parser, start);
        parser->depth = depth;
        return expr;
    }
    bool is_constrained = separator == TOKEN_EQUAL && parser_accept(parser, TOKEN_COLON);
    AstClassType *type = is_constrained ? parse_class_type(parser) : NULL;
    parser_expect(parser, separator);
    return constrain(parser, start, parse_class_expr(parser), type);
}

static AstClassExpr *parse_simple_class_expr(Parser *parser)
{
    Loc start = parser->token.loc;
    if (parser_accept(parser, TOKEN_OPEN_PAREN)) {
        AstClassExpr *inner = parse_class_expr(parser);
        AstClassType *type = parser_accept(parser, TOKEN_COLON) ? parse_class_type(parser) : NULL;
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
        return constrain(parser, start, inner, type);
    }
    AstClassExpr *expr = class_new(parser, AST_CLASS_CONSTRUCTOR, start);
    if (parser_at(parser, TOKEN_OBJECT)) {
        expr->kind = AST_CLASS_STRUCTURE;
        expr->attributes = parse_keyword(parser).attributes;
        expr->structure = parse_class_structure(parser, start);
    } else {
        expr->constructor.arguments = parse_class_arguments(parser);
        expr->constructor.path = parse_lower_path(parser);
    }
    expr->loc = parser_since(parser, start);
    return expr;
}

static AstClassExpr *parse_class_let(Parser *parser)
{
    AstClassExpr *expr = class_new(parser, AST_CLASS_LET, parser->token.loc);
    if (parser_peek(parser, 1) == TOKEN_OPEN) {
        expr->kind = AST_CLASS_OPEN;
        expr->open.open = parse_class_open(parser);
        expr->open.body = parse_class_expr(parser);
        return expr;
    }
    Keyword keyword = parse_keyword(parser);
    expr->let.bindings = parse_bindings(parser, &keyword);
    parser_expect(parser, TOKEN_IN);
    expr->let.body = parse_class_expr(parser);
    return expr;
}

static AstClassExpr *parse_class_expr(Parser *parser)
{
    Loc start = parser->token.loc;
    Depth depth = parser_nest(parser);
    AstClassExpr *expr;
    if (parser_at(parser, TOKEN_FUN)) {
        Keyword keyword = parse_keyword(parser);
        if (parser_at(parser, TOKEN_ARROW))
            parser_fail(parser);
        expr = parse_class_function(parser, TOKEN_ARROW);
        expr->attributes = keyword.attributes;
    } else if (parser_at(parser, TOKEN_LET)) {
        expr = parse_class_let(parser);
    } else if (parser_at_extension(parser)) {
        expr = class_new(parser, AST_CLASS_EXTENSION, start);
        expr->extension = parse_attribute(parser);
    } else {
        expr = parse_simple_class_expr(parser);
        AstArguments arguments = parse_arguments(parser);
        if (arguments.count > 0) {
            AstClassExpr *callee = expr;
            expr = class_new(parser, AST_CLASS_APPLY, start);
            expr->apply.callee = callee;
            expr->apply.arguments = arguments;
        }
    }
    expr->loc = parser_since(parser, start);
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &expr->attributes);
    parser->depth = depth;
    return expr;
}

/* Declarations */

/* A class has a value unless a `type_separator` introduces its type. */
static AstClassDeclaration *parse_class_declaration(Parser *parser, const Keyword *keyword,
                                                    TokenKind type_separator)
{
    AstClassDeclaration *declaration = ARENA_NEW(parser->arena, AstClassDeclaration);
    declaration->is_virtual = parser_accept(parser, TOKEN_VIRTUAL);
    Loc opened = parser->token.loc;
    if (parser_accept(parser, TOKEN_OPEN_BRACKET)) {
        do
            vec_push(parser->arena, &declaration->parameters, parse_type_parameter(parser));
        while (parser_accept(parser, TOKEN_COMMA));
        parser_close(parser, TOKEN_CLOSE_BRACKET, TOKEN_OPEN_BRACKET, opened);
    }
    declaration->name = parse_name(parser, TOKEN_LOWER_NAME);
    if (type_separator == TOKEN_EOF) {
        declaration->value = parse_class_function(parser, TOKEN_EQUAL);
    } else {
        parser_expect(parser, type_separator);
        declaration->type = parse_class_type(parser);
        if (type_separator == TOKEN_EQUAL && declaration->type->kind == AST_CLASS_TYPE_ARROW)
            diag_fail(&parser->compiler->diag, declaration->type->loc,
                      "Syntax error: a class type takes no parameters");
    }
    declaration->attributes = keyword->attributes;
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &declaration->attributes);
    declaration->loc = parser_since(parser, keyword->loc);
    return declaration;
}

Keyword parse_class_item(Parser *parser, AstItem *item, bool in_signature)
{
    Loc start = parser->token.loc;
    parser_advance(parser);
    bool is_type = parser_accept(parser, TOKEN_TYPE);
    TokenKind type_separator = is_type ? TOKEN_EQUAL : in_signature ? TOKEN_COLON : TOKEN_EOF;
    Keyword keyword = parse_keyword_suffix(parser, start);
    item->kind = is_type ? AST_ITEM_CLASS_TYPE : AST_ITEM_CLASS;
    for (Keyword current = keyword;; current = parse_keyword(parser)) {
        vec_push(parser->arena, &item->classes,
                 parse_class_declaration(parser, &current, type_separator));
        if (!parser_at(parser, TOKEN_AND))
            return keyword;
    }
}
