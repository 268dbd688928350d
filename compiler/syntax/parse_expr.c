/* Expressions: sequences, the constructs that begin with a keyword, operators and
 * application. Such a construct is an operand that reaches as far right as it can. */
#include "compiler/syntax/parser.h"

AstExpr *expr_new(Parser *parser, AstExprKind kind, Loc start)
{
    AstExpr *expr = ARENA_NEW(parser->arena, AstExpr);
    expr->kind = kind;
    expr->loc = parser_since(parser, start);
    return expr;
}

AstExpr *expr_ident(Parser *parser, const AstPath *path)
{
    AstExpr *expr = ARENA_NEW(parser->arena, AstExpr);
    expr->kind = AST_EXPR_IDENT;
    expr->loc = path->loc;
    expr->path = path;
    return expr;
}

AstExpr *expr_around(Parser *parser, AstExprKind kind, Loc start, AstExpr *inner)
{
    AstExpr *expr = expr_new(parser, kind, start);
    expr->inner = inner;
    return expr;
}

AstExpr *expr_apply(Parser *parser, Loc start, AstExpr *callee, AstExpr *const *arguments,
                    uint32_t count)
{
    AstExpr *expr = expr_new(parser, AST_EXPR_APPLY, start);
    expr->apply.callee = callee;
    expr->apply.arguments =
        (AstArguments){ ARENA_ARRAY(parser->arena, AstArgument, count), count, count };
    for (uint32_t i = 0; i < count; i++)
        expr->apply.arguments.items[i].value = arguments[i];
    return expr;
}

/* Keywords */

static AstCase parse_case(Parser *parser)
{
    AstCase arm = { parse_pattern(parser), NULL, NULL };
    if (parser_accept(parser, TOKEN_WHEN))
        arm.guard = parse_sequence(parser);
    parser_expect(parser, TOKEN_ARROW);
    arm.body = arm.guard == NULL && parser_accept(parser, TOKEN_DOT)
                   ? expr_new(parser, AST_EXPR_UNREACHABLE, parser->previous)
                   : parse_sequence(parser);
    return arm;
}

static AstCases parse_cases(Parser *parser)
{
    AstCases cases = { 0 };
    parser_accept(parser, TOKEN_BAR);
    do
        vec_push(parser->arena, &cases, parse_case(parser));
    while (parser_accept(parser, TOKEN_BAR));
    return cases;
}

static void parse_branches(Parser *parser, AstExpr *expr)
{
    expr->branch.condition = parse_sequence(parser);
    parser_expect(parser, TOKEN_THEN);
    expr->branch.then = parse_expr(parser);
    if (!parser_accept(parser, TOKEN_ELSE))
        return;
    Depth depth = parser_at(parser, TOKEN_IF) ? parser_chain(parser) : parser->depth;
    expr->branch.otherwise = parse_expr(parser);
    parser->depth = depth;
}

static AstExpr *parse_loop_body(Parser *parser)
{
    Loc opened = parser->token.loc;
    parser_expect(parser, TOKEN_DO);
    AstExpr *body = parse_sequence(parser);
    parser_close(parser, TOKEN_DONE, TOKEN_DO, opened);
    return body;
}

static void parse_for(Parser *parser, AstExpr *expr)
{
    expr->for_loop.index = parse_pattern(parser);
    parser_expect(parser, TOKEN_EQUAL);
    expr->for_loop.from = parse_sequence(parser);
    expr->for_loop.is_downward = parser_accept(parser, TOKEN_DOWNTO);
    if (!expr->for_loop.is_downward)
        parser_expect(parser, TOKEN_TO);
    expr->for_loop.to = parse_sequence(parser);
    expr->for_loop.body = parse_loop_body(parser);
}

static AstExpr *parse_keyword_expr(Parser *parser, AstExprKind kind)
{
    Keyword keyword = parse_keyword(parser);
    if (kind == AST_EXPR_FUN)
        return keyword_apply(parser, &keyword, parse_function(parser, TOKEN_ARROW));
    AstExpr *expr = expr_new(parser, kind, keyword.loc);
    if (kind == AST_EXPR_FUNCTION) {
        expr->function.cases = parse_cases(parser);
    } else if (kind == AST_EXPR_MATCH || kind == AST_EXPR_TRY) {
        expr->match.subject = parse_sequence(parser);
        parser_expect(parser, TOKEN_WITH);
        expr->match.cases = parse_cases(parser);
    } else if (kind == AST_EXPR_IF) {
        parse_branches(parser, expr);
    } else if (kind == AST_EXPR_WHILE) {
        expr->while_loop.condition = parse_sequence(parser);
        expr->while_loop.body = parse_loop_body(parser);
    } else if (kind == AST_EXPR_FOR) {
        parse_for(parser, expr);
    } else {
        expr->inner = parse_simple_expr(parser, false);
    }
    return keyword_apply(parser, &keyword, expr);
}

/* Let chains and sequences */

/* Reads any kind of let up to its `in`, and returns where its body goes. */
static AstExpr **parse_let_head(Parser *parser, AstExpr *expr, Keyword *keyword)
{
    Loc start = parser->token.loc;
    *keyword = (Keyword){ .loc = start };
    if (parser_at(parser, TOKEN_LET_OPERATOR)) {
        expr->kind = AST_EXPR_LET_OPERATOR;
        do
            vec_push(parser->arena, &expr->let_operator.bindings, parse_binding_operator(parser));
        while (parser_at(parser, TOKEN_AND_OPERATOR));
        return &expr->let_operator.body;
    }
    parser_advance(parser);
    Loc second = parser->token.loc;
    if (parser_accept(parser, TOKEN_MODULE)) {
        *keyword = parse_keyword_suffix(parser, start);
        expr->kind = AST_EXPR_LET_MODULE;
        expr->let_module.binding = parse_module_binding(parser, second, false);
        return &expr->let_module.body;
    }
    if (parser_accept(parser, TOKEN_EXCEPTION)) {
        *keyword = parse_keyword_suffix(parser, start);
        expr->kind = AST_EXPR_LET_EXCEPTION;
        expr->let_exception.constructor = parse_constructor(parser, false);
        return &expr->let_exception.body;
    }
    if (parser_accept(parser, TOKEN_OPEN)) {
        AstOpen *open = ARENA_NEW(parser->arena, AstOpen);
        open->is_override = parser_accept(parser, TOKEN_BANG);
        *keyword = parse_keyword_suffix(parser, start);
        open->module = parse_module_expr(parser);
        open->loc = parser_since(parser, second);
        expr->kind = AST_EXPR_LET_OPEN;
        expr->let_open.open = open;
        return &expr->let_open.body;
    }
    *keyword = parse_keyword_suffix(parser, start);
    expr->let.bindings = parse_bindings(parser, keyword);
    keyword->attributes = NULL; /* the first binding took them */
    return &expr->let.body;
}

AstExpr *parse_sequence(Parser *parser)
{
    uint32_t outer_links = parser->unfinished.count;
    Depth depth = parser->depth;
    AstExpr *whole, **hole = &whole;
    for (;; parser_link(parser)) {
        Keyword keyword = { .loc = parser->token.loc };
        AstExpr *link, **rest;
        if (parser_at(parser, TOKEN_LET) || parser_at(parser, TOKEN_LET_OPERATOR)) {
            link = expr_new(parser, AST_EXPR_LET, keyword.loc);
            rest = parse_let_head(parser, link, &keyword);
            parser_expect(parser, TOKEN_IN);
        } else {
            *hole = parse_expr(parser);
            if (!parser_accept(parser, TOKEN_SEMICOLON))
                break;
            if (parser_at(parser, TOKEN_PERCENT))
                keyword = parse_keyword_suffix(parser, keyword.loc);
            else if (!parser_at_role(parser, BEGINS_EXPR))
                break;
            link = expr_new(parser, AST_EXPR_SEQUENCE, keyword.loc);
            link->sequence.first = *hole;
            rest = &link->sequence.rest;
        }
        *hole = keyword_apply(parser, &keyword, link);
        hole = rest;
        vec_push(parser->arena, &parser->unfinished, &link->loc);
    }
    while (parser->unfinished.count > outer_links) {
        Loc *loc = vec_pop(&parser->unfinished);
        *loc = parser_since(parser, *loc);
    }
    parser->depth = depth;
    return whole;
}

/* Application */

static AstArgument parse_argument(Parser *parser)
{
    Token first = parser->token;
    if (!parser_at_role(parser, IS_LABEL))
        return (AstArgument){ .value = parse_simple_expr(parser, false) };
    bool is_named = first.kind == TOKEN_LABEL || first.kind == TOKEN_TILDE;
    AstArgument argument = { { is_named ? AST_LABEL_NAMED : AST_LABEL_OPTIONAL, first.text },
                             NULL };
    parser_advance(parser);
    if (first.kind == TOKEN_LABEL || first.kind == TOKEN_OPTIONAL_LABEL) {
        argument.value = parse_simple_expr(parser, false);
        return argument;
    }
    Loc opened = parser->token.loc;
    bool is_annotated = is_named && parser_accept(parser, TOKEN_OPEN_PAREN);
    AstName name = parse_name(parser, TOKEN_LOWER_NAME);
    argument.label.name = name.symbol;
    argument.value = expr_ident(parser, path_extend(parser, NULL, name));
    if (is_annotated) {
        argument.value = annotation_apply(parser, parse_annotation(parser), opened, argument.value);
        parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, opened);
    }
    return argument;
}

AstArguments parse_arguments(Parser *parser)
{
    AstArguments arguments = { 0 };
    while (parser_at_role(parser, BEGINS_ARGUMENT | IS_LABEL))
        vec_push(parser->arena, &arguments, parse_argument(parser));
    return arguments;
}

static AstExpr *parse_application(Parser *parser)
{
    Token first = parser->token;
    AstExpr *head = parse_simple_expr(parser, true);
    if (!parser_at_role(parser, BEGINS_ARGUMENT | IS_LABEL))
        return head;
    AstExpr **argument = NULL;
    if (head->kind == AST_EXPR_VARIANT && first.kind == TOKEN_BACKQUOTE)
        argument = &head->variant.argument;
    if (head->kind == AST_EXPR_CONSTRUCT && loc_same_start(head->construct.path->loc, first.loc))
        argument = &head->construct.argument;
    if (argument != NULL && parser_at_role(parser, BEGINS_ARGUMENT)) {
        *argument = parse_simple_expr(parser, false);
        head->loc = parser_since(parser, first.loc);
        return head;
    }
    AstArguments arguments = parse_arguments(parser);
    AstExpr *expr = expr_new(parser, AST_EXPR_APPLY, first.loc);
    expr->apply.callee = head;
    expr->apply.arguments = arguments;
    return expr;
}

/* Operators */

static AstExpr *parse_operand(Parser *parser);

static AstExpr *parse_nested_operand(Parser *parser)
{
    Depth depth = parser_at(parser, TOKEN_OPEN_PAREN) ? parser->depth : parser_nest(parser);
    AstExpr *operand = parse_operand(parser);
    parser->depth = depth;
    return operand;
}

static AstExpr *parse_signed(Parser *parser)
{
    Token sign = parser->token;
    parser_advance(parser);
    AstExpr *operand = parse_nested_operand(parser);
    if (operand->kind == AST_EXPR_CONSTANT && constant_apply_sign(&operand->constant, sign.kind)) {
        operand->loc = parser_since(parser, sign.loc);
        return operand;
    }
    AstName name = { symbol_format(parser->compiler->symbols, "~%s", sign.text->text), sign.loc };
    return expr_apply(parser, sign.loc, expr_ident(parser, path_extend(parser, NULL, name)),
                      &operand, 1);
}

static AstExpr *parse_nested_sequence(Parser *parser)
{
    Depth depth = parser_nest(parser);
    AstExpr *sequence = parse_sequence(parser);
    parser->depth = depth;
    return sequence;
}

static AstExpr *parse_operand(Parser *parser)
{
    Loc start = parser->token.loc;
    switch (parser->token.kind) {
    case TOKEN_LET:
    case TOKEN_LET_OPERATOR:
        return parse_sequence(parser);
    case TOKEN_FUN:
        return parse_keyword_expr(parser, AST_EXPR_FUN);
    case TOKEN_FUNCTION:
        return parse_keyword_expr(parser, AST_EXPR_FUNCTION);
    case TOKEN_MATCH:
        return parse_keyword_expr(parser, AST_EXPR_MATCH);
    case TOKEN_TRY:
        return parse_keyword_expr(parser, AST_EXPR_TRY);
    case TOKEN_IF:
        return parse_keyword_expr(parser, AST_EXPR_IF);
    case TOKEN_WHILE:
        return parse_keyword_expr(parser, AST_EXPR_WHILE);
    case TOKEN_FOR:
        return parse_keyword_expr(parser, AST_EXPR_FOR);
    case TOKEN_ASSERT:
        return parse_keyword_expr(parser, AST_EXPR_ASSERT);
    case TOKEN_LAZY:
        return parse_keyword_expr(parser, AST_EXPR_LAZY);
    case TOKEN_MINUS:
    case TOKEN_MINUS_DOT:
    case TOKEN_PLUS:
    case TOKEN_PLUS_DOT:
        return parse_signed(parser);
    default:
        if (parser_accept_word(parser, WORD_LOCAL, BEGINS_EXPR))
            return annotation_apply(parser, (Annotation){ .mode = AST_MODE_LOCAL }, start,
                                    parse_nested_sequence(parser));
        if (parser_accept_word(parser, WORD_EXCLAVE, BEGINS_EXPR))
            return expr_around(parser, AST_EXPR_EXCLAVE, start, parse_nested_sequence(parser));
        if (parser_accept_word(parser, WORD_STACK, BEGINS_EXPR))
            return expr_around(parser, AST_EXPR_STACK, start, parse_nested_operand(parser));
        return parse_application(parser);
    }
}

static AstExpr *parse_operators(Parser *parser, Precedence lowest);

static AstExpr *parse_tuple(Parser *parser, Loc start, AstExpr *first)
{
    AstExprs items = { 0 };
    vec_push(parser->arena, &items, first);
    while (parser_accept(parser, TOKEN_COMMA))
        vec_push(parser->arena, &items, parse_operators(parser, PRECEDENCE_COMMA + 1));
    AstExpr *tuple = expr_new(parser, AST_EXPR_TUPLE, start);
    tuple->items = items;
    return tuple;
}

static AstExpr *parse_infix(Parser *parser, Loc start, AstExpr *left, Precedence level)
{
    bool groups_left =
        level == PRECEDENCE_COMPARE || level == PRECEDENCE_ADD || level == PRECEDENCE_MULTIPLY;
    const AstPath *name = path_extend(parser, NULL, parse_name(parser, parser->token.kind));
    AstExpr *operands[] = { left, parse_operators(parser, level + groups_left) };
    if (level != PRECEDENCE_CONS)
        return expr_apply(parser, start, expr_ident(parser, name), operands, 2);
    AstExpr *pair = expr_new(parser, AST_EXPR_TUPLE, start);
    pair->items = (AstExprs){ arena_copy(parser->arena, operands, sizeof operands), 2, 2 };
    AstExpr *cons = expr_new(parser, AST_EXPR_CONSTRUCT, start);
    cons->construct.path = name;
    cons->construct.argument = pair;
    return cons;
}

static AstExpr *parse_operators(Parser *parser, Precedence lowest)
{
    Loc start = parser->token.loc;
    Depth depth = parser->depth;
    AstExpr *left = parse_operand(parser);
    for (Precedence level; (level = token_info[parser->token.kind].precedence) >= lowest;) {
        parser_link(parser);
        if (level == PRECEDENCE_ATTRIBUTE)
            parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &left->attributes);
        else if (level == PRECEDENCE_COMMA)
            left = parse_tuple(parser, start, left);
        else
            left = parse_infix(parser, start, left, level);
    }
    parser->depth = depth;
    return left;
}

AstExpr *parse_expr(Parser *parser)
{
    Depth depth = parser_nest(parser);
    AstExpr *expr = parse_operators(parser, PRECEDENCE_ASSIGN);
    parser->depth = depth;
    return expr;
}
