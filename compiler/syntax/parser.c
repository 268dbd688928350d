#include "compiler/syntax/parser.h"

#include "compiler/syntax/source_hash.h"

#include <string.h>

/* Tokens */

void parser_advance(Parser *parser)
{
    parser->previous = parser->token.loc;
    if (parser->ahead_count == 0) {
        lexer_next(&parser->lexer, &parser->token);
        return;
    }
    parser->token = parser->ahead[0];
    parser->ahead_count--;
    for (int i = 0; i < parser->ahead_count; i++)
        parser->ahead[i] = parser->ahead[i + 1];
}

TokenKind parser_peek(Parser *parser, int distance)
{
    CHECK(distance <= LOOKAHEAD);
    while (parser->ahead_count < distance)
        lexer_next(&parser->lexer, &parser->ahead[parser->ahead_count++]);
    return parser->ahead[distance - 1].kind;
}

void parser_fail(Parser *parser)
{
    diag_fail(&parser->compiler->diag, parser->token.loc, "Syntax error");
}

void parser_fail_expecting(Parser *parser, const char *what)
{
    diag_fail(&parser->compiler->diag, parser->token.loc, "Syntax error: %s expected", what);
}

void parser_expect(Parser *parser, TokenKind kind)
{
    if (!parser_accept(parser, kind))
        parser_fail_expecting(parser,
                              arena_format(parser->arena, "'%s'", token_info[kind].spelling));
}

void parser_close(Parser *parser, TokenKind closer, TokenKind opener, Loc opened)
{
    if (parser_accept(parser, closer))
        return;
    diag_fail_with_note(
        &parser->compiler->diag, parser->token.loc,
        arena_format(parser->arena, "Syntax error: '%s' expected", token_info[closer].spelling),
        opened,
        arena_format(parser->arena, "This '%s' might be unmatched", token_info[opener].spelling));
}

Depth parser_nest(Parser *parser)
{
    Depth before = parser->depth;
    if (++parser->depth.nesting > PARSE_NESTING_LIMIT)
        diag_fail(&parser->compiler->diag, parser->token.loc,
                  "This is nested too deeply: the limit is %d levels", PARSE_NESTING_LIMIT);
    return before;
}

Depth parser_link(Parser *parser)
{
    Depth before = parser->depth;
    if (++parser->depth.links > PARSE_CHAIN_LIMIT)
        diag_fail(&parser->compiler->diag, parser->token.loc,
                  "This chain is too long: the limit is %d links", PARSE_CHAIN_LIMIT);
    return before;
}

Depth parser_chain(Parser *parser)
{
    Depth before = parser_link(parser);
    parser->depth.nesting -= parser->depth.nesting > 0;
    return before;
}

static bool at_word(const Parser *parser, ModeWord word)
{
    return parser_at(parser, TOKEN_LOWER_NAME) && parser->token.text == parser->mode_words[word];
}

bool parser_accept_word(Parser *parser, ModeWord word, int roles)
{
    return at_word(parser, word) && (token_info[parser_peek(parser, 1)].roles & roles) != 0 &&
           parser_accept(parser, TOKEN_LOWER_NAME);
}

bool parser_accept_word_before_type(Parser *parser, ModeWord word)
{
    return at_word(parser, word) && token_begins_type(parser_peek(parser, 1)) &&
           parser_accept(parser, TOKEN_LOWER_NAME);
}

void parser_declare(Parser *parser, const Symbol *name)
{
    for (int word = 0; word < MODE_WORD_COUNT; word++)
        if (parser->mode_words[word] == name)
            parser->mode_words[word] = NULL;
}

/* Names */

AstName parse_name(Parser *parser, TokenKind kind)
{
    AstName name = { parser->token.text, parser->token.loc };
    if (!parser_accept(parser, kind))
        parser_fail(parser);
    return name;
}

AstName parse_any_name(Parser *parser)
{
    return parse_name(parser,
                      parser_at(parser, TOKEN_UPPER_NAME) ? TOKEN_UPPER_NAME : TOKEN_LOWER_NAME);
}

bool parser_at_operator_name(Parser *parser)
{
    if (!parser_at(parser, TOKEN_OPEN_PAREN))
        return false;
    TokenKind kind = parser_peek(parser, 1);
    return (token_info[kind].roles & NAMES_VALUE) != 0 &&
           (kind == TOKEN_DOT_OPERATOR || parser_peek(parser, 2) == TOKEN_CLOSE_PAREN);
}

TokenKind index_closer(TokenKind opener)
{
    return opener == TOKEN_OPEN_PAREN     ? TOKEN_CLOSE_PAREN
           : opener == TOKEN_OPEN_BRACKET ? TOKEN_CLOSE_BRACKET
           : opener == TOKEN_OPEN_BRACE   ? TOKEN_CLOSE_BRACE
                                          : TOKEN_EOF;
}

const Symbol *index_operator_name(Parser *parser, const Symbol *dot, TokenKind opener,
                                  bool has_many, bool assigns)
{
    return symbol_format(parser->compiler->symbols, "%s%s%s%s%s", dot->text,
                         token_info[opener].spelling, has_many ? ";.." : "",
                         token_info[index_closer(opener)].spelling, assigns ? "<-" : "");
}

/* What follows the `dot` in ( .%(;..)<- ). */
static const Symbol *parse_index_operator(Parser *parser, const Symbol *dot)
{
    TokenKind opener = parser->token.kind;
    if (index_closer(opener) == TOKEN_EOF)
        parser_fail(parser);
    parser_advance(parser);
    bool has_many = parser_accept(parser, TOKEN_SEMICOLON);
    if (has_many)
        parser_expect(parser, TOKEN_DOT_DOT);
    parser_expect(parser, index_closer(opener));
    return index_operator_name(parser, dot, opener, has_many,
                               parser_accept(parser, TOKEN_LEFT_ARROW));
}

AstName parse_value_name(Parser *parser)
{
    if (!parser_at_operator_name(parser))
        return parse_name(parser, TOKEN_LOWER_NAME);
    Loc start = parser->token.loc;
    parser_advance(parser);
    Token sign = parser->token;
    parser_advance(parser);
    const Symbol *name =
        sign.kind == TOKEN_DOT_OPERATOR ? parse_index_operator(parser, sign.text) : sign.text;
    parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, start);
    return (AstName){ name, parser_since(parser, start) };
}

bool parser_accept_builtin_constructor(Parser *parser, AstName *name)
{
    const char *text;
    int length = 2;
    if (parser_at(parser, TOKEN_TRUE) || parser_at(parser, TOKEN_FALSE)) {
        *name = parse_name(parser, parser->token.kind);
        return true;
    }
    if (parser_at(parser, TOKEN_OPEN_BRACKET) && parser_peek(parser, 1) == TOKEN_CLOSE_BRACKET) {
        text = "[]";
    } else if (parser_at(parser, TOKEN_OPEN_PAREN) && parser_peek(parser, 1) == TOKEN_CLOSE_PAREN) {
        text = "()";
    } else if (parser_at(parser, TOKEN_OPEN_PAREN) && parser_peek(parser, 1) == TOKEN_COLON_COLON &&
               parser_peek(parser, 2) == TOKEN_CLOSE_PAREN) {
        text = "::";
        length = 3;
    } else {
        return false;
    }
    Loc start = parser->token.loc;
    while (length-- > 0)
        parser_advance(parser);
    *name = (AstName){ symbol_of(parser->compiler->symbols, text), parser_since(parser, start) };
    return true;
}

/* Paths */

const AstPath *path_extend(Parser *parser, const AstPath *prefix, AstName name)
{
    AstPath *path = ARENA_NEW(parser->arena, AstPath);
    path->kind = prefix == NULL ? AST_PATH_NAME : AST_PATH_DOT;
    path->loc = prefix == NULL ? name.loc : loc_span(prefix->loc, name.loc);
    path->name = name.symbol;
    path->prefix = prefix;
    return path;
}

const AstPath *path_of_text(Parser *parser, const char *text, Loc loc)
{
    for (const AstPath *path = NULL;; text++) {
        size_t length = strcspn(text, ".");
        const Symbol *name = symbol_intern(parser->compiler->symbols, text, length);
        path = path_extend(parser, path, (AstName){ name, loc });
        text += length;
        if (*text == '\0')
            return path;
    }
}

static const AstPath *parse_path_of_modules(Parser *parser, bool may_apply)
{
    Depth depth = parser_nest(parser);
    const AstPath *path = path_extend(parser, NULL, parse_name(parser, TOKEN_UPPER_NAME));
    for (;; parser_nest(parser)) {
        Loc opened = parser->token.loc;
        if (parser_at(parser, TOKEN_DOT) && parser_peek(parser, 1) == TOKEN_UPPER_NAME) {
            parser_advance(parser);
            path = path_extend(parser, path, parse_name(parser, TOKEN_UPPER_NAME));
        } else if (may_apply && parser_accept(parser, TOKEN_OPEN_PAREN)) {
            AstPath *application = ARENA_NEW(parser->arena, AstPath);
            application->kind = AST_PATH_APPLY;
            application->prefix = path;
            application->argument = parse_extended_path(parser);
            parser_close(parser, TOKEN_CLOSE_PAREN, TOKEN_OPEN_PAREN, opened);
            application->loc = parser_since(parser, path->loc);
            path = application;
        } else {
            parser->depth = depth;
            return path;
        }
    }
}

const AstPath *parse_module_name_path(Parser *parser)
{
    return parse_path_of_modules(parser, false);
}

const AstPath *parse_extended_path(Parser *parser)
{
    return parse_path_of_modules(parser, true);
}

static const AstPath *parse_qualified_name(Parser *parser, bool may_apply)
{
    const AstPath *prefix = NULL;
    if (parser_at(parser, TOKEN_UPPER_NAME)) {
        prefix = parse_path_of_modules(parser, may_apply);
        parser_expect(parser, TOKEN_DOT);
    }
    return path_extend(parser, prefix, parse_name(parser, TOKEN_LOWER_NAME));
}

const AstPath *parse_lower_path(Parser *parser)
{
    return parse_qualified_name(parser, false);
}

const AstPath *parse_type_path(Parser *parser)
{
    return parse_qualified_name(parser, true);
}

const AstPath *parse_module_type_path(Parser *parser)
{
    const AstPath *path = NULL;
    if (parser_at(parser, TOKEN_UPPER_NAME)) {
        path = parse_extended_path(parser);
        if (path->kind != AST_PATH_APPLY && !parser_at(parser, TOKEN_DOT))
            return path;
        parser_expect(parser, TOKEN_DOT);
    }
    return path_extend(parser, path, parse_name(parser, TOKEN_LOWER_NAME));
}

/* Entry points */

static AstUnit *parse_unit(Compiler *compiler, const Symbol *file, Bytes source, bool is_interface)
{
    static const char *const words[MODE_WORD_COUNT] = {
        [WORD_LOCAL] = "local_",
        [WORD_GLOBAL] = "global_",
        [WORD_STACK] = "stack_",
        [WORD_EXCLAVE] = "exclave_",
    };
    ArenaMark mark = arena_mark(&compiler->scratch);
    Parser parser = { .compiler = compiler, .arena = &compiler->front_arena };
    parser.lexer = lexer_new(compiler, file, source);
    for (int word = 0; word < MODE_WORD_COUNT; word++)
        parser.mode_words[word] = symbol_of(compiler->symbols, words[word]);
    parser_advance(&parser);

    AstUnit *unit = ARENA_NEW(parser.arena, AstUnit);
    unit->items = is_interface ? parse_signature(&parser) : parse_structure(&parser);
    if (!parser_at(&parser, TOKEN_EOF))
        parser_fail(&parser);
    arena_rewind(&compiler->scratch, mark);
    source_hash_unit(compiler, unit, is_interface);
    return unit;
}

AstUnit *parse_implementation(Compiler *compiler, const Symbol *file, Bytes source)
{
    return parse_unit(compiler, file, source, false);
}

AstUnit *parse_interface(Compiler *compiler, const Symbol *file, Bytes source)
{
    return parse_unit(compiler, file, source, true);
}

const AstPath *parse_module_path(Compiler *compiler, const char *text)
{
    Parser parser = { .compiler = compiler, .arena = &compiler->front_arena };
    const AstPath *path = path_of_text(&parser, text, (Loc){ 0 });
    for (const AstPath *part = path; part != NULL; part = part->prefix)
        if (!is_module_name(part->name->text, part->name->length))
            return NULL;
    return path;
}
