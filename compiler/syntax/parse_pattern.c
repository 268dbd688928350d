/* Patterns, and the parameters of functions and classes. */
#include "compiler/syntax/parser.h"

typedef enum { LEVEL_ALIAS, LEVEL_OR, LEVEL_COMMA, LEVEL_ATTRIBUTE, LEVEL_CONS } PatternLevel;

AstPattern *pattern_new(Parser *parser, AstPatternKind kind, Loc start)
{
    AstPattern *pattern = ARENA_NEW(parser->arena, AstPattern);
    pattern->kind = kind;
    pattern->loc = parser_since(parser, start);
    return pattern;
}

static AstPattern *pattern_variable(Parser *parser, AstName name)
{
    AstPattern *pattern = ARENA_NEW(parser->arena, AstPattern);
    *pattern = (AstPattern){ AST_PATTERN_VARIABLE, name.loc, .variable = name };
    parser_declare(parser, name.symbol);
    return pattern;
}

AstPattern *pattern_constraint(Parser *parser, AstPattern *pattern, AstType *type)
{
    AstPattern *constraint = pattern_new(parser, AST_PATTERN_CONSTRAINT, pattern->loc);
    constraint->loc = loc_span(pattern->loc, type->loc);
    constraint->constraint.pattern = pattern;
    constraint->constraint.type = type;
    return constraint;
}

static AstPattern *pattern_construct(Parser *parser, Loc start, const AstPath *path,
                                     AstPattern *argument)
{
    AstPattern *pattern = pattern_new(parser, AST_PATTERN_CONSTRUCT, start);
    pattern->construct.path = path;
    pattern->construct.argument = argument;
    return pattern;
}

static AstPattern *apply_keyword(Parser *parser, const Keyword *keyword, AstPattern *pattern)
{
    attributes_append(&pattern->attributes, keyword->attributes);
    if (keyword->extension.symbol == NULL)
        return pattern;
    AstPattern *node = pattern_new(parser, AST_PATTERN_EXTENSION, keyword->loc);
    node->extension = keyword_extension(parser, keyword, AST_PAYLOAD_PATTERN);
    node->extension->pattern = pattern;
    return node;
}

bool constant_apply_sign(AstConstant *constant, TokenKind sign)
{
    bool negates = sign == TOKEN_MINUS || sign == TOKEN_MINUS_DOT;
    if (constant->kind == AST_CONSTANT_FLOAT) {
        constant->real = negates ? -constant->real : constant->real;
        return true;
    }
    if (constant->kind == AST_CONSTANT_CHAR || constant->kind == AST_CONSTANT_STRING ||
        sign == TOKEN_MINUS_DOT || sign == TOKEN_PLUS_DOT)
        return false;
    if (negates)
        constant->integer = integer_wrap(constant->kind, -(uint64_t)constant->integer);
    return true;
}

static AstConstant parse_signed_constant(Parser *parser)
{
    TokenKind sign = parser->token.kind;
    bool is_signed = parser_accept(parser, TOKEN_MINUS) || parser_accept(parser, TOKEN_PLUS);
    AstConstant constant = parser->token.constant;
    if (!parser_at(parser, TOKEN_CONSTANT) || (is_signed && !constant_apply_sign(&constant, sign)))
        parser_fail(parser);
    parser_advance(parser);
    return constant;
}

static AstPattern *parse_constant_pattern(Parser *parser)
{
    AstPattern *pattern = pattern_new(parser, AST_PATTERN_CONSTANT, parser->token.loc);
    AstConstant low = pattern->constant = parse_signed_constant(parser);
    if (parser_accept(parser, TOKEN_DOT_DOT)) {
        pattern->kind = AST_PATTERN_INTERVAL;
        pattern->interval.low = low;
        pattern->interval.high = parse_signed_constant(parser);
    }
    pattern->loc = parser_since(parser, pattern->loc);
    return pattern;
}

static AstPatternField parse_pattern_field(Parser *parser)
{
    AstPatternField field = { parse_lower_path(parser), NULL };
    AstType *type = parser_accept(parser, TOKEN_COLON) ? parse_type(parser) : NULL;
    field.pattern =
        parser_accept(parser, TOKEN_EQUAL)
            ? parse_pattern(parser)
            : pattern_variable(parser, (AstName){ field.label->name, field.label->loc });
    if (type != NULL) {
        field.pattern = pattern_constraint(parser, field.pattern, type);
        field.pattern->loc = parser_since(parser, field.label->loc);
    }
    return field;
}

static AstPattern *parse_record_pattern(Parser *parser)
{
    Loc start = parser->token.loc;
    AstPattern *pattern = pattern_new(parser, AST_PATTERN_RECORD, start);
    parser_advance(parser);
    do
        vec_push(parser->arena, &pattern->record.fields, parse_pattern_field(parser));
    while (parser_accept(parser, TOKEN_SEMICOLON) && !parser_at(parser, TOKEN_CLOSE_BRACE) &&
           !(pattern->record.is_open = parser_accept(parser, TOKEN_UNDERSCORE)));
    if (pattern->record.is_open)
        parser_accept(parser, TOKEN_SEMICOLON);
    parser_close(parser, TOKEN_CLOSE_BRACE, TOKEN_OPEN_BRACE, start);
    pattern->loc = parser_since(parser, start);
    return pattern;
}

static AstPattern *parse_pattern_items(Parser *parser, AstPatternKind kind, TokenKind closer)
{
    Token opener = parser->token;
    AstPatterns items = { 0 };
    parser_advance(parser);
    while (!parser_at(parser, closer)) {
        vec_push(parser->arena, &items, parse_pattern(parser));
        if (!parser_accept(parser, TOKEN_SEMICOLON))
            break;
    }
    parser_close(parser, closer, opener.kind, opener.loc);
    AstPattern *pattern = pattern_new(parser, kind, opener.loc);
    pattern->items = items;
    return pattern;
}

static AstPattern *parse_unpack_pattern(Parser *parser)
{
    Keyword keyword = parse_keyword(parser);
    AstName name = { NULL, parser->token.loc };
    if (!parser_accept(parser, TOKEN_UNDERSCORE))
        name = parse_name(parser, TOKEN_UPPER_NAME);
    AstPattern *pattern = pattern_new(parser, AST_PATTERN_UNPACK, name.loc);
    pattern->variable = name;
    if (parser_accept(parser, TOKEN_COLON))
        pattern = pattern_constraint(parser, pattern, parse_package_type(parser));
    return apply_keyword(parser, &keyword, pattern);
}

/* What parentheses may hold: `local_ p : t @ local`. Without `mode`, no mode is taken. */
static AstPattern *parse_annotated_pattern(Parser *parser, AstMode *mode)
{
    if (mode != NULL && parser_accept_word(parser, WORD_LOCAL, BEGINS_PATTERN))
        *mode = AST_MODE_LOCAL;
    AstPattern *pattern = parse_pattern_and_mode(parser, mode);
    if (mode != NULL)
        parse_mode(parser, mode);
    if (parser_accept(parser, TOKEN_COLON))
        pattern = pattern_constraint(parser, pattern, parse_type_and_mode(parser, mode));
    return pattern;
}

static AstPattern *parse_parenthesised_pattern(Parser *parser, AstMode *mode)
{
    Loc start = parser->token.loc;
    parser_advance(parser);
    AstPattern *pattern = parser_at(parser, TOKEN_MODULE) ? parse_unpack_pattern(parser)
                                                          : parse_annotated_pattern(parser, mode);
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    pattern->loc = parser_since(parser, start);
    return pattern;
}

/* A.C, or A.(p) and its kin. */
static AstPattern *parse_qualified_pattern(Parser *parser)
{
    const AstPath *path = parse_module_name_path(parser);
    if (!parser_accept(parser, TOKEN_DOT))
        return pattern_construct(parser, path->loc, path, NULL);
    AstName name;
    if (parser_peek(parser, 1) == TOKEN_COLON_COLON &&
        parser_accept_builtin_constructor(parser, &name))
        return pattern_construct(parser, path->loc, path_extend(parser, path, name), NULL);
    if (index_closer(parser->token.kind) == TOKEN_EOF && !parser_at(parser, TOKEN_OPEN_ARRAY))
        parser_fail(parser);
    AstPattern *inner = parse_simple_pattern(parser, NULL);
    AstPattern *pattern = pattern_new(parser, AST_PATTERN_OPEN, path->loc);
    pattern->open.path = path;
    pattern->open.pattern = inner;
    return pattern;
}

AstPattern *parse_simple_pattern(Parser *parser, AstMode *mode)
{
    Loc start = parser->token.loc;
    AstPattern *pattern;
    AstName name;
    if (parser_at(parser, TOKEN_LOWER_NAME) || parser_at_operator_name(parser))
        return pattern_variable(parser, parse_value_name(parser));
    if (parser_accept_builtin_constructor(parser, &name))
        return pattern_construct(parser, start, path_extend(parser, NULL, name), NULL);
    switch (parser->token.kind) {
    case TOKEN_UPPER_NAME:
        return parse_qualified_pattern(parser);
    case TOKEN_CONSTANT:
    case TOKEN_MINUS:
    case TOKEN_PLUS:
        return parse_constant_pattern(parser);
    case TOKEN_OPEN_PAREN:
        return parse_parenthesised_pattern(parser, mode);
    case TOKEN_OPEN_BRACE:
        return parse_record_pattern(parser);
    case TOKEN_OPEN_BRACKET:
        return parse_pattern_items(parser, AST_PATTERN_LIST, TOKEN_CLOSE_BRACKET);
    case TOKEN_OPEN_ARRAY:
        return parse_pattern_items(parser, AST_PATTERN_ARRAY, TOKEN_CLOSE_ARRAY);
    case TOKEN_UNDERSCORE:
        parser_advance(parser);
        return pattern_new(parser, AST_PATTERN_ANY, start);
    case TOKEN_BACKQUOTE:
        parser_advance(parser);
        pattern = pattern_new(parser, AST_PATTERN_VARIANT, start);
        pattern->variant.tag = parse_any_name(parser).symbol;
        break;
    case TOKEN_HASH:
        parser_advance(parser);
        pattern = pattern_new(parser, AST_PATTERN_TYPE, start);
        pattern->path = parse_type_path(parser);
        break;
    case TOKEN_OPEN_EXTENSION:
    case TOKEN_QUOTED_EXTENSION:
        pattern = pattern_new(parser, AST_PATTERN_EXTENSION, start);
        pattern->extension = parse_attribute(parser);
        break;
    default:
        parser_fail_expecting(parser, "pattern");
    }
    pattern->loc = parser_since(parser, start);
    return pattern;
}

static AstPattern *parse_applied_pattern(Parser *parser, AstMode *mode);

static AstPattern *parse_pattern_argument(Parser *parser)
{
    /* Parentheses count for themselves. */
    Depth depth = parser_at(parser, TOKEN_OPEN_PAREN) ? parser->depth : parser_nest(parser);
    AstPattern *argument = parse_applied_pattern(parser, NULL);
    parser->depth = depth;
    return argument;
}

static AstPattern *parse_applied_pattern(Parser *parser, AstMode *mode)
{
    Token first = parser->token;
    if (first.kind == TOKEN_LAZY || first.kind == TOKEN_EXCEPTION) {
        Keyword keyword = parse_keyword(parser);
        bool is_lazy = first.kind == TOKEN_LAZY;
        AstPattern *inner =
            is_lazy ? parse_simple_pattern(parser, NULL) : parse_pattern_argument(parser);
        AstPattern *pattern =
            pattern_new(parser, is_lazy ? AST_PATTERN_LAZY : AST_PATTERN_EXCEPTION, first.loc);
        pattern->inner = inner;
        return apply_keyword(parser, &keyword, pattern);
    }

    AstPattern *pattern = parse_simple_pattern(parser, mode);
    if (!parser_at_role(parser, BEGINS_PATTERN))
        return pattern;
    if (first.kind == TOKEN_BACKQUOTE) {
        pattern->variant.argument = parse_pattern_argument(parser);
    } else if (pattern->kind == AST_PATTERN_CONSTRUCT &&
               loc_same_start(pattern->construct.path->loc, first.loc)) {
        if (parser_at_abstract_types(parser))
            pattern->construct.existentials = parse_abstract_types(parser);
        pattern->construct.argument = parse_pattern_argument(parser);
    }
    pattern->loc = parser_since(parser, first.loc);
    return pattern;
}

static AstPattern *parse_pattern_above(Parser *parser, PatternLevel level, AstMode *mode);

static AstPattern *parse_cons_pattern(Parser *parser, Loc start, AstPattern *head)
{
    const AstPath *cons = path_extend(parser, NULL, parse_name(parser, TOKEN_COLON_COLON));
    AstPattern *items[] = { head, parse_pattern_above(parser, LEVEL_CONS, NULL) };
    AstPattern *pair = pattern_new(parser, AST_PATTERN_TUPLE, start);
    pair->items = (AstPatterns){ arena_copy(parser->arena, items, sizeof items), 2, 2 };
    return pattern_construct(parser, start, cons, pair);
}

static AstPattern *parse_pattern_above(Parser *parser, PatternLevel level, AstMode *mode)
{
    Loc start = parser->token.loc;
    Depth depth = parser_link(parser);
    for (AstPattern *left = parse_applied_pattern(parser, mode);; parser_link(parser)) {
        AstPattern *node = left;
        if (parser_at(parser, TOKEN_COLON_COLON)) {
            node = parse_cons_pattern(parser, start, left);
        } else if (level <= LEVEL_ATTRIBUTE && parser_at(parser, TOKEN_OPEN_ATTRIBUTE)) {
            parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &left->attributes);
            continue;
        } else if (level <= LEVEL_COMMA && parser_at(parser, TOKEN_COMMA)) {
            node = pattern_new(parser, AST_PATTERN_TUPLE, start);
            vec_push(parser->arena, &node->items, left);
            while (parser_accept(parser, TOKEN_COMMA))
                vec_push(parser->arena, &node->items,
                         parse_pattern_above(parser, LEVEL_ATTRIBUTE, NULL));
        } else if (level <= LEVEL_OR && parser_accept(parser, TOKEN_BAR)) {
            node = pattern_new(parser, AST_PATTERN_OR, start);
            node->either.left = left;
            node->either.right = parse_pattern_above(parser, LEVEL_COMMA, NULL);
        } else if (level <= LEVEL_ALIAS && parser_accept(parser, TOKEN_AS)) {
            node = pattern_new(parser, AST_PATTERN_ALIAS, start);
            node->alias.pattern = left;
            node->alias.name = parse_value_name(parser);
            parser_declare(parser, node->alias.name.symbol);
        } else {
            parser->depth = depth;
            return left;
        }
        node->loc = parser_since(parser, start);
        left = node;
    }
}

AstPattern *parse_pattern_and_mode(Parser *parser, AstMode *mode)
{
    Depth depth = parser_nest(parser);
    AstPattern *pattern = parse_pattern_above(parser, LEVEL_ALIAS, mode);
    parser->depth = depth;
    return pattern;
}

AstPattern *parse_pattern(Parser *parser)
{
    return parse_pattern_and_mode(parser, NULL);
}

bool parser_at_abstract_types(Parser *parser)
{
    return parser_at(parser, TOKEN_OPEN_PAREN) && parser_peek(parser, 1) == TOKEN_TYPE;
}

AstNames parse_abstract_types(Parser *parser)
{
    Loc start = parser->token.loc;
    bool is_parenthesised = parser_accept(parser, TOKEN_OPEN_PAREN);
    AstNames names = { 0 };
    parser_expect(parser, TOKEN_TYPE);
    do
        vec_push(parser->arena, &names, parse_name(parser, TOKEN_LOWER_NAME));
    while (parser_at(parser, TOKEN_LOWER_NAME));
    if (is_parenthesised)
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    return names;
}

/* After the sign of ~x, ?x, ~(x : t) or ?(x : t = e), or after the label of ?l:(p = e). */
static void parse_labelled_pattern(Parser *parser, AstParameter *parameter)
{
    Loc start = parser->token.loc;
    if (!parser_accept(parser, TOKEN_OPEN_PAREN)) {
        parameter->pattern = pattern_variable(parser, parse_name(parser, TOKEN_LOWER_NAME));
        return;
    }
    parameter->pattern = parse_annotated_pattern(parser, &parameter->mode);
    if (parameter->label.kind == AST_LABEL_OPTIONAL && parser_accept(parser, TOKEN_EQUAL))
        parameter->default_value = parse_sequence(parser);
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
}

AstParameter *parse_parameter(Parser *parser)
{
    AstParameter *parameter = ARENA_NEW(parser->arena, AstParameter);
    Token first = parser->token;
    if (parser_at_role(parser, IS_LABEL)) {
        bool is_named = first.kind == TOKEN_LABEL || first.kind == TOKEN_TILDE;
        parameter->label =
            (AstLabel){ is_named ? AST_LABEL_NAMED : AST_LABEL_OPTIONAL, first.text };
        parser_advance(parser);
    }
    if (first.kind == TOKEN_TILDE || first.kind == TOKEN_QUESTION) {
        parse_labelled_pattern(parser, parameter);
        const AstPattern *named = parameter->pattern;
        if (named->kind == AST_PATTERN_CONSTRAINT)
            named = named->constraint.pattern;
        if (named->kind != AST_PATTERN_VARIABLE)
            diag_fail(&parser->compiler->diag, named->loc, "Syntax error: a label expected");
        parameter->label.name = named->variable.symbol;
    } else if (first.kind == TOKEN_OPTIONAL_LABEL && !parser_at(parser, TOKEN_UNDERSCORE)) {
        parse_labelled_pattern(parser, parameter);
    } else {
        parameter->pattern = parse_simple_pattern(parser, &parameter->mode);
    }
    return parameter;
}
