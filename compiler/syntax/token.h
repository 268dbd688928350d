/* The tokens of OCaml. The locality words (local_, stack_, ...) are plain identifiers
 * here, because plain OCaml may use them as names; the parser tells the two apart. */
#ifndef INLAY_TOKEN_H
#define INLAY_TOKEN_H
#include "compiler/syntax/ast.h"

/* How tightly an operator binds in an expression, loosest first. */
typedef enum {
    PRECEDENCE_NONE,
    PRECEDENCE_ASSIGN,
    PRECEDENCE_COMMA,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_COMPARE,
    PRECEDENCE_APPEND,
    PRECEDENCE_ATTRIBUTE,
    PRECEDENCE_CONS,
    PRECEDENCE_ADD,
    PRECEDENCE_MULTIPLY,
    PRECEDENCE_POWER,
} Precedence;

/* What a token can begin or be. */
enum {
    BEGINS_EXPR = 1,
    BEGINS_ARGUMENT = 2, /* a simple expression */
    BEGINS_PATTERN = 4,
    BEGINS_PARAMETER = 8, /* a simple pattern */
    NAMES_VALUE = 16,     /* between parentheses */
    IS_LABEL = 32,

    SIMPLE_EXPR = BEGINS_EXPR | BEGINS_ARGUMENT,
    SIMPLE_PATTERN = BEGINS_PATTERN | BEGINS_PARAMETER,
    SIMPLE = SIMPLE_EXPR | SIMPLE_PATTERN,
};

/* Name, spelling ("" when it varies), precedence and roles. */
#define TOKENS(X) \
    X(EOF, "", NONE, 0) \
    X(LOWER_NAME, "", NONE, SIMPLE) \
    X(UPPER_NAME, "", NONE, SIMPLE) \
    X(CONSTANT, "", NONE, SIMPLE) \
    X(QUOTED_EXTENSION, "", NONE, SIMPLE) \
    X(QUOTED_ITEM_EXTENSION, "", NONE, 0) \
    X(LABEL, "", NONE, IS_LABEL) \
    X(OPTIONAL_LABEL, "", NONE, IS_LABEL) \
    X(PREFIX_OPERATOR, "", NONE, SIMPLE_EXPR | NAMES_VALUE) \
    X(COMPARE_OPERATOR, "", COMPARE, NAMES_VALUE) \
    X(APPEND_OPERATOR, "", APPEND, NAMES_VALUE) \
    X(ADD_OPERATOR, "", ADD, NAMES_VALUE) \
    X(MULTIPLY_OPERATOR, "", MULTIPLY, NAMES_VALUE) \
    X(POWER_OPERATOR, "", POWER, NAMES_VALUE) \
    X(HASH_OPERATOR, "", NONE, NAMES_VALUE) \
    X(DOT_OPERATOR, "", NONE, NAMES_VALUE) \
    X(LET_OPERATOR, "", NONE, BEGINS_EXPR | NAMES_VALUE) \
    X(AND_OPERATOR, "", NONE, NAMES_VALUE) \
    X(AND, "and", NONE, 0) \
    X(AS, "as", NONE, 0) \
    X(ASR, "asr", POWER, NAMES_VALUE) \
    X(ASSERT, "assert", NONE, BEGINS_EXPR) \
    X(BEGIN, "begin", NONE, SIMPLE_EXPR) \
    X(CLASS, "class", NONE, 0) \
    X(CONSTRAINT, "constraint", NONE, 0) \
    X(DO, "do", NONE, 0) \
    X(DONE, "done", NONE, 0) \
    X(DOWNTO, "downto", NONE, 0) \
    X(ELSE, "else", NONE, 0) \
    X(END, "end", NONE, 0) \
    X(EXCEPTION, "exception", NONE, BEGINS_PATTERN) \
    X(EXTERNAL, "external", NONE, 0) \
    X(FALSE, "false", NONE, SIMPLE) \
    X(FOR, "for", NONE, BEGINS_EXPR) \
    X(FUN, "fun", NONE, BEGINS_EXPR) \
    X(FUNCTION, "function", NONE, BEGINS_EXPR) \
    X(FUNCTOR, "functor", NONE, 0) \
    X(IF, "if", NONE, BEGINS_EXPR) \
    X(IN, "in", NONE, 0) \
    X(INCLUDE, "include", NONE, 0) \
    X(INHERIT, "inherit", NONE, 0) \
    X(INITIALIZER, "initializer", NONE, 0) \
    X(LAND, "land", MULTIPLY, NAMES_VALUE) \
    X(LAZY, "lazy", NONE, BEGINS_EXPR | BEGINS_PATTERN) \
    X(LET, "let", NONE, BEGINS_EXPR) \
    X(LOR, "lor", MULTIPLY, NAMES_VALUE) \
    X(LSL, "lsl", POWER, NAMES_VALUE) \
    X(LSR, "lsr", POWER, NAMES_VALUE) \
    X(LXOR, "lxor", MULTIPLY, NAMES_VALUE) \
    X(MATCH, "match", NONE, BEGINS_EXPR) \
    X(METHOD, "method", NONE, 0) \
    X(MOD, "mod", MULTIPLY, NAMES_VALUE) \
    X(MODULE, "module", NONE, 0) \
    X(MUTABLE, "mutable", NONE, 0) \
    X(NEW, "new", NONE, SIMPLE_EXPR) \
    X(NONREC, "nonrec", NONE, 0) \
    X(OBJECT, "object", NONE, SIMPLE_EXPR) \
    X(OF, "of", NONE, 0) \
    X(OPEN, "open", NONE, 0) \
    X(OR, "or", OR, NAMES_VALUE) \
    X(PRIVATE, "private", NONE, 0) \
    X(REC, "rec", NONE, 0) \
    X(SIG, "sig", NONE, 0) \
    X(STRUCT, "struct", NONE, 0) \
    X(THEN, "then", NONE, 0) \
    X(TO, "to", NONE, 0) \
    X(TRUE, "true", NONE, SIMPLE) \
    X(TRY, "try", NONE, BEGINS_EXPR) \
    X(TYPE, "type", NONE, 0) \
    X(VAL, "val", NONE, 0) \
    X(VIRTUAL, "virtual", NONE, 0) \
    X(WHEN, "when", NONE, 0) \
    X(WHILE, "while", NONE, BEGINS_EXPR) \
    X(WITH, "with", NONE, 0) \
    X(UNDERSCORE, "_", NONE, SIMPLE_PATTERN) \
    X(AMPERSAND, "&", AND, NAMES_VALUE) \
    X(AMPERSAND_AMPERSAND, "&&", AND, NAMES_VALUE) \
    X(ARROW, "->", NONE, 0) \
    X(AT, "@", APPEND, NAMES_VALUE) \
    X(AT_AT, "@@", APPEND, NAMES_VALUE) \
    X(BACKQUOTE, "`", NONE, SIMPLE) \
    X(BANG, "!", NONE, SIMPLE_EXPR | NAMES_VALUE) \
    X(BAR, "|", NONE, 0) \
    X(BAR_BAR, "||", OR, NAMES_VALUE) \
    X(COLON, ":", NONE, 0) \
    X(COLON_COLON, "::", CONS, 0) \
    X(COLON_EQUAL, ":=", ASSIGN, NAMES_VALUE) \
    X(COLON_GREATER, ":>", NONE, 0) \
    X(COMMA, ",", COMMA, 0) \
    X(DOT, ".", NONE, 0) \
    X(DOT_DOT, "..", NONE, 0) \
    X(EQUAL, "=", COMPARE, NAMES_VALUE) \
    X(GREATER, ">", COMPARE, NAMES_VALUE) \
    X(HASH, "#", NONE, SIMPLE_PATTERN) \
    X(LEFT_ARROW, "<-", NONE, 0) \
    X(LESS, "<", COMPARE, NAMES_VALUE) \
    X(MINUS, "-", ADD, BEGINS_EXPR | SIMPLE_PATTERN | NAMES_VALUE) \
    X(MINUS_DOT, "-.", ADD, BEGINS_EXPR | NAMES_VALUE) \
    X(NOT_EQUAL, "!=", COMPARE, NAMES_VALUE) \
    X(PERCENT, "%", MULTIPLY, NAMES_VALUE) \
    X(PLUS, "+", ADD, BEGINS_EXPR | SIMPLE_PATTERN | NAMES_VALUE) \
    X(PLUS_DOT, "+.", ADD, BEGINS_EXPR | NAMES_VALUE) \
    X(PLUS_EQUAL, "+=", ADD, NAMES_VALUE) \
    X(QUESTION, "?", NONE, IS_LABEL) \
    X(QUOTE, "'", NONE, 0) \
    X(SEMICOLON, ";", NONE, 0) \
    X(SEMICOLON_SEMICOLON, ";;", NONE, 0) \
    X(STAR, "*", MULTIPLY, NAMES_VALUE) \
    X(TILDE, "~", NONE, IS_LABEL) \
    X(OPEN_PAREN, "(", NONE, SIMPLE) \
    X(CLOSE_PAREN, ")", NONE, 0) \
    X(OPEN_BRACKET, "[", NONE, SIMPLE) \
    X(CLOSE_BRACKET, "]", NONE, 0) \
    X(OPEN_BRACE, "{", NONE, SIMPLE) \
    X(CLOSE_BRACE, "}", NONE, 0) \
    X(OPEN_ARRAY, "[|", NONE, SIMPLE) \
    X(CLOSE_ARRAY, "|]", NONE, 0) \
    X(OPEN_OVERRIDE, "{<", NONE, SIMPLE_EXPR) \
    X(CLOSE_OVERRIDE, ">}", NONE, 0) \
    X(OPEN_AT_MOST, "[<", NONE, 0) \
    X(OPEN_AT_LEAST, "[>", NONE, 0) \
    X(OPEN_ATTRIBUTE, "[@", ATTRIBUTE, 0) \
    X(OPEN_ITEM_ATTRIBUTE, "[@@", NONE, 0) \
    X(OPEN_FLOATING_ATTRIBUTE, "[@@@", NONE, 0) \
    X(OPEN_EXTENSION, "[%", NONE, SIMPLE) \
    X(OPEN_ITEM_EXTENSION, "[%%", NONE, 0)

#define AS_ENUM(id, spelling, precedence, roles) TOKEN_##id,
enum { TOKENS(AS_ENUM) TOKEN_COUNT };
#undef AS_ENUM

/* Not an enum type: the grammar only ever asks for a few kinds at a time. */
typedef uint8_t TokenKind;

typedef struct {
    char spelling[12];
    uint8_t precedence, roles;
} TokenInfo;

extern const TokenInfo token_info[TOKEN_COUNT];

typedef struct {
    TokenKind kind;
    Loc loc;
    /* Its spelling; a label's or a quoted extension's name. NULL for a constant. */
    const Symbol *text;
    AstConstant constant; /* also a quoted extension's string */
} Token;

#endif
