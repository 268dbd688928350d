/* Simple expressions: names, constants and brackets, with the projections, indices and
 * method calls that follow them. */
#include "compiler/syntax/parser.h"

static AstExpr *expr_construct(Parser *parser, const AstPath *path)
{
    AstExpr *expr = expr_new(parser, AST_EXPR_CONSTRUCT, path->loc);
    expr->construct.path = path;
    return expr;
}

static AstExpr *expr_items(Parser *parser, AstExprKind kind, Loc start, AstExprs items)
{
    AstExpr *expr = expr_new(parser, kind, start);
    expr->items = items;
    return expr;
}

/* [a; b], from the opener to `closer`. */
static AstExprs parse_items(Parser *parser, TokenKind closer)
{
    Token opener = parser->token;
    AstExprs items = { 0 };
    parser_advance(parser);
    while (!parser_at(parser, closer)) {
        vec_push(parser->arena, &items, parse_expr(parser));
        if (!parser_accept(parser, TOKEN_SEMICOLON))
            break;
    }
    parser_close(parser, closer, opener.kind, opener.loc);
    return items;
}

/* Atoms */

static AstExpr *parse_pack(Parser *parser, Loc start)
{
    Keyword keyword = parse_keyword(parser);
    AstModuleExpr *module = parse_module_expr(parser);
    Annotation annotation = { 0 };
    if (parser_accept(parser, TOKEN_COLON))
        annotation.type = parse_package_type(parser);
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    AstExpr *pack = expr_new(parser, AST_EXPR_PACK, start);
    pack->pack = module;
    keyword.loc = start;
    return keyword_apply(parser, &keyword, annotation_apply(parser, annotation, start, pack));
}

/* Brackets around a keyword's construct add no level to those that it counts itself. */
static AstExpr *parse_bracketed_sequence(Parser *parser)
{
    bool counts_itself = parser_at(parser, TOKEN_FUN) || parser_at(parser, TOKEN_FUNCTION) ||
                         parser_at(parser, TOKEN_MATCH) || parser_at(parser, TOKEN_TRY) ||
                         parser_at(parser, TOKEN_IF);
    Depth depth = counts_itself ? parser_chain(parser) : parser->depth;
    AstExpr *expr = parse_sequence(parser);
    parser->depth = depth;
    return expr;
}

static AstExpr *parse_parenthesised(Parser *parser)
{
    Loc start = parser->token.loc;
    parser_advance(parser);
    if (parser_at(parser, TOKEN_MODULE))
        return parse_pack(parser, start);
    AstExpr *expr = parse_bracketed_sequence(parser);
    expr = annotation_apply(parser, parse_annotation(parser), start, expr);
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    expr->loc = parser_since(parser, start);
    return expr;
}

static AstExpr *parse_begin(Parser *parser)
{
    Keyword keyword = parse_keyword(parser);
    AstExpr *expr = parser_at(parser, TOKEN_END)
                        ? expr_construct(parser, path_of_text(parser, "()", parser->token.loc))
                        : parse_bracketed_sequence(parser);
    parser_close(parser, TOKEN_END, TOKEN_BEGIN, keyword.loc);
    return keyword_apply(parser, &keyword, expr);
}

/* What follows the label in `label : t = e`. */
static AstExprField parse_field(Parser *parser, const AstPath *label)
{
    Annotation annotation = parse_annotation(parser);
    AstExpr *value =
        parser_accept(parser, TOKEN_EQUAL)
            ? parse_expr(parser)
            : expr_ident(parser, path_extend(parser, NULL, (AstName){ label->name, label->loc }));
    return (AstExprField){ label, annotation_apply(parser, annotation, label->loc, value) };
}

/* The fields whose first label has been read. */
static AstExprFields parse_fields(Parser *parser, const AstPath *label, TokenKind closer)
{
    AstExprFields fields = { 0 };
    for (;; label = parse_lower_path(parser)) {
        vec_push(parser->arena, &fields, parse_field(parser, label));
        if (!parser_accept(parser, TOKEN_SEMICOLON) || parser_at(parser, closer))
            return fields;
    }
}

static AstExpr *parse_record(Parser *parser)
{
    Loc start = parser->token.loc;
    AstExpr *record = expr_new(parser, AST_EXPR_RECORD, start);
    parser_advance(parser);
    bool begins_with_name =
        parser_at(parser, TOKEN_LOWER_NAME) || parser_at(parser, TOKEN_UPPER_NAME);
    Depth depth = parser_nest(parser);
    AstExpr *first = parse_simple_expr(parser, false);
    parser->depth = depth;
    if (!begins_with_name || first->kind != AST_EXPR_IDENT || parser_at(parser, TOKEN_WITH)) {
        parser_expect(parser, TOKEN_WITH);
        record->record.base = first;
    }
    const AstPath *label = record->record.base == NULL ? first->path : parse_lower_path(parser);
    record->record.fields = parse_fields(parser, label, TOKEN_CLOSE_BRACE);
    parser_close(parser, TOKEN_CLOSE_BRACE, TOKEN_OPEN_BRACE, start);
    record->loc = parser_since(parser, start);
    return record;
}

static AstExpr *parse_override(Parser *parser)
{
    Loc start = parser->token.loc;
    AstExprFields fields = { 0 };
    parser_advance(parser);
    if (!parser_at(parser, TOKEN_CLOSE_OVERRIDE))
        fields = parse_fields(parser, parse_lower_path(parser), TOKEN_CLOSE_OVERRIDE);
    for (uint32_t i = 0; i < fields.count; i++)
        if (fields.items[i].label->kind != AST_PATH_NAME)
            diag_fail(&parser->compiler->diag, fields.items[i].label->loc, "Syntax error");
    parser_close(parser, TOKEN_CLOSE_OVERRIDE, TOKEN_OPEN_OVERRIDE, start);
    AstExpr *expr = expr_new(parser, AST_EXPR_OVERRIDE, start);
    expr->override = fields;
    return expr;
}

static AstExpr *parse_atom(Parser *parser);

/* A.C, A.x, or A.(e) and its kin. */
static AstExpr *parse_qualified(Parser *parser)
{
    const AstPath *path = parse_module_name_path(parser);
    if (!parser_accept(parser, TOKEN_DOT))
        return expr_construct(parser, path);
    if (parser_at(parser, TOKEN_LOWER_NAME) || parser_at_operator_name(parser))
        return expr_ident(parser, path_extend(parser, path, parse_value_name(parser)));
    AstName name;
    if (parser_peek(parser, 1) == TOKEN_COLON_COLON &&
        parser_accept_builtin_constructor(parser, &name))
        return expr_construct(parser, path_extend(parser, path, name));
    if (index_closer(parser->token.kind) == TOKEN_EOF && !parser_at(parser, TOKEN_OPEN_ARRAY) &&
        !parser_at(parser, TOKEN_OPEN_OVERRIDE))
        parser_fail(parser);
    AstExpr *body = parse_atom(parser);
    AstExpr *expr = expr_new(parser, AST_EXPR_LET_OPEN, path->loc);
    expr->let_open.open = open_of_path(parser, path);
    expr->let_open.body = body;
    return expr;
}

static AstExpr *parse_prefixed(Parser *parser)
{
    const AstPath *name = path_extend(parser, NULL, parse_name(parser, parser->token.kind));
    Depth depth = parser_at(parser, TOKEN_OPEN_PAREN) ? parser->depth : parser_nest(parser);
    AstExpr *operand = parse_atom(parser);
    parser->depth = depth;
    return expr_apply(parser, name->loc, expr_ident(parser, name), &operand, 1);
}

static AstExpr *parse_new_or_object(Parser *parser)
{
    bool is_new = parser_at(parser, TOKEN_NEW);
    Keyword keyword = parse_keyword(parser);
    AstExpr *expr = expr_new(parser, is_new ? AST_EXPR_NEW : AST_EXPR_OBJECT, keyword.loc);
    if (is_new)
        expr->path = parse_lower_path(parser);
    else
        expr->object = parse_class_structure(parser, keyword.loc);
    return keyword_apply(parser, &keyword, expr);
}

static AstExpr *parse_atom(Parser *parser)
{
    Loc start = parser->token.loc;
    AstExpr *expr;
    AstName name;
    if (parser_at(parser, TOKEN_LOWER_NAME) || parser_at_operator_name(parser))
        return expr_ident(parser, path_extend(parser, NULL, parse_value_name(parser)));
    if (parser_accept_builtin_constructor(parser, &name))
        return expr_construct(parser, path_extend(parser, NULL, name));
    switch (parser->token.kind) {
    case TOKEN_UPPER_NAME:
        return parse_qualified(parser);
    case TOKEN_OPEN_PAREN:
        return parse_parenthesised(parser);
    case TOKEN_BEGIN:
        return parse_begin(parser);
    case TOKEN_OPEN_BRACE:
        return parse_record(parser);
    case TOKEN_OPEN_OVERRIDE:
        return parse_override(parser);
    case TOKEN_OPEN_BRACKET:
        return expr_items(parser, AST_EXPR_LIST, start, parse_items(parser, TOKEN_CLOSE_BRACKET));
    case TOKEN_OPEN_ARRAY:
        return expr_items(parser, AST_EXPR_ARRAY, start, parse_items(parser, TOKEN_CLOSE_ARRAY));
    case TOKEN_BANG:
    case TOKEN_PREFIX_OPERATOR:
        return parse_prefixed(parser);
    case TOKEN_NEW:
    case TOKEN_OBJECT:
        return parse_new_or_object(parser);
    case TOKEN_CONSTANT:
        expr = expr_new(parser, AST_EXPR_CONSTANT, start);
        expr->constant = parser->token.constant;
        parser_advance(parser);
        break;
    case TOKEN_BACKQUOTE:
        parser_advance(parser);
        expr = expr_new(parser, AST_EXPR_VARIANT, start);
        expr->variant.tag = parse_any_name(parser).symbol;
        break;
    case TOKEN_OPEN_EXTENSION:
    case TOKEN_QUOTED_EXTENSION:
        expr = expr_new(parser, AST_EXPR_EXTENSION, start);
        expr->extension = parse_attribute(parser);
        break;
    default:
        parser_fail(parser);
    }
    expr->loc = parser_since(parser, start);
    return expr;
}

/* Projections */

/* The operands of a projection from `subject`, gathered as they are read. */
typedef struct {
    Loc start;
    AstExprs operands;
    bool may_assign;
    bool assigns;
} Projection;

static void add_operand(Parser *parser, Projection *projection, AstExpr *operand)
{
    vec_push(parser->arena, &projection->operands, operand);
}

static void parse_assignment(Parser *parser, Projection *projection)
{
    projection->assigns = projection->may_assign && parser_accept(parser, TOKEN_LEFT_ARROW);
    if (projection->assigns)
        add_operand(parser, projection, parse_expr(parser));
}

static AstExpr *apply_projection(Parser *parser, const Projection *projection, const AstPath *path)
{
    return expr_apply(parser, projection->start, expr_ident(parser, path),
                      projection->operands.items, projection->operands.count);
}

/* Adds the coordinates in a.{i, j}, and returns the module that takes so many. */
static const char *add_coordinates(Parser *parser, Projection *projection, AstExpr *index)
{
    if (index->kind != AST_EXPR_TUPLE) {
        add_operand(parser, projection, index);
        return "Bigarray.Array1";
    }
    if (index->items.count > 3) {
        index->kind = AST_EXPR_ARRAY;
        add_operand(parser, projection, index);
        return "Bigarray.Genarray";
    }
    for (uint32_t i = 0; i < index->items.count; i++)
        add_operand(parser, projection, index->items.items[i]);
    return index->items.count == 2 ? "Bigarray.Array2" : "Bigarray.Array3";
}

static AstExpr *parse_builtin_index(Parser *parser, Projection *projection)
{
    Token opener = parser->token;
    parser_advance(parser);
    AstExpr *index = parse_sequence(parser);
    parser_close(parser, index_closer(opener.kind), opener.kind, opener.loc);
    const char *module = opener.kind == TOKEN_OPEN_PAREN ? "Array" : "String";
    bool is_unsafe = parser->compiler->options->unsafe;
    if (opener.kind == TOKEN_OPEN_BRACE) {
        is_unsafe &= index->kind != AST_EXPR_TUPLE || index->items.count <= 3;
        module = add_coordinates(parser, projection, index);
    } else {
        add_operand(parser, projection, index);
    }
    parse_assignment(parser, projection);

    static const char *const names[2][2] = { { "get", "set" }, { "unsafe_get", "unsafe_set" } };
    Loc loc = parser_since(parser, projection->start);
    AstName name = { symbol_of(parser->compiler->symbols, names[is_unsafe][projection->assigns]),
                     loc };
    return apply_projection(parser, projection,
                            path_extend(parser, path_of_text(parser, module, loc), name));
}

/* .%(i; j), which `module` qualifies unless it is NULL. */
static AstExpr *parse_user_index(Parser *parser, Projection *projection, const AstPath *module)
{
    AstName name = parse_name(parser, TOKEN_DOT_OPERATOR);
    Token opener = parser->token;
    TokenKind closer = index_closer(opener.kind);
    if (closer == TOKEN_EOF || parser_peek(parser, 1) == closer)
        parser_fail(parser);
    AstExprs indices = parse_items(parser, closer);
    bool has_many = indices.count > 1;
    add_operand(parser, projection,
                has_many ? expr_items(parser, AST_EXPR_ARRAY, opener.loc, indices)
                         : indices.items[0]);
    parse_assignment(parser, projection);
    name.symbol =
        index_operator_name(parser, name.symbol, opener.kind, has_many, projection->assigns);
    return apply_projection(parser, projection, path_extend(parser, module, name));
}

static AstExpr *parse_projection(Parser *parser, Projection *projection, AstExpr *subject)
{
    const AstPath *module = NULL;
    bool has_dot = parser_accept(parser, TOKEN_DOT);
    if (has_dot && parser_at(parser, TOKEN_UPPER_NAME)) {
        module = parse_module_name_path(parser);
        has_dot = parser_accept(parser, TOKEN_DOT);
    }
    if (!has_dot || (module == NULL && index_closer(parser->token.kind) != TOKEN_EOF)) {
        add_operand(parser, projection, subject);
        return has_dot ? parse_builtin_index(parser, projection)
                       : parse_user_index(parser, projection, module);
    }
    const AstPath *label = path_extend(parser, module, parse_name(parser, TOKEN_LOWER_NAME));
    parse_assignment(parser, projection);
    AstExpr *expr = expr_new(parser, projection->assigns ? AST_EXPR_SET_FIELD : AST_EXPR_FIELD,
                             projection->start);
    expr->field.record = subject;
    expr->field.label = label;
    expr->field.value = projection->assigns ? projection->operands.items[0] : NULL;
    return expr;
}

/* The right operand of a # operator binds its dots, but not the next #. */
static AstExpr *parse_suffixes(Parser *parser, bool may_assign, bool takes_hash)
{
    Loc start = parser->token.loc;
    Depth depth = parser->depth;
    AstExpr *expr = parse_atom(parser);
    for (Projection projection = { 0 }; !projection.assigns; parser_link(parser)) {
        if (parser_at(parser, TOKEN_DOT) || parser_at(parser, TOKEN_DOT_OPERATOR)) {
            projection = (Projection){ .start = start, .may_assign = may_assign };
            expr = parse_projection(parser, &projection, expr);
        } else if (takes_hash && parser_accept(parser, TOKEN_HASH)) {
            AstName method = parse_name(parser, TOKEN_LOWER_NAME);
            AstExpr *send = expr_new(parser, AST_EXPR_SEND, start);
            send->send.object = expr;
            send->send.method = method;
            expr = send;
        } else if (takes_hash && parser_at(parser, TOKEN_HASH_OPERATOR)) {
            const AstPath *name =
                path_extend(parser, NULL, parse_name(parser, TOKEN_HASH_OPERATOR));
            AstExpr *operands[] = { expr, parse_suffixes(parser, false, false) };
            expr = expr_apply(parser, start, expr_ident(parser, name), operands, 2);
        } else {
            break;
        }
    }
    parser->depth = depth;
    return expr;
}

AstExpr *parse_simple_expr(Parser *parser, bool may_assign)
{
    bool begins_with_name = parser_at(parser, TOKEN_LOWER_NAME);
    AstExpr *expr = parse_suffixes(parser, may_assign, true);
    if (!may_assign || !begins_with_name || expr->kind != AST_EXPR_IDENT ||
        !parser_accept(parser, TOKEN_LEFT_ARROW))
        return expr;
    AstExpr *value = parse_expr(parser);
    AstExpr *assignment = expr_new(parser, AST_EXPR_SET_VARIABLE, expr->loc);
    assignment->set_variable.name = (AstName){ expr->path->name, expr->loc };
    assignment->set_variable.value = value;
    return assignment;
}
