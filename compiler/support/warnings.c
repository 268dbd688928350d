/* The names and defaults of warnings, and the specifications of -w and -alert. */
#include "compiler/support/diag.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    char letter; /* of its group in -w, if any */
    bool is_default;
} WarningInfo;

static const WarningInfo warning_info[] = {
    [1] = { "comment-start", 'c', true },
    [2] = { "comment-not-end", 'c', true },
    [3] = { "deprecated", 'd', true },
    [4] = { "fragile-match", 'e', false },
    [5] = { "ignored-partial-application", 'f', true },
    [6] = { "labels-omitted", 'l', true },
    [7] = { "method-override", 'm', false },
    [8] = { "partial-match", 'p', true },
    [9] = { "missing-record-field-pattern", 'r', false },
    [10] = { "non-unit-statement", 's', true },
    [11] = { "redundant-case", 'u', true },
    [12] = { "redundant-subpat", 'u', true },
    [13] = { "instance-variable-override", 'v', true },
    [14] = { "illegal-backslash", 'x', true },
    [15] = { "implicit-public-methods", 'x', true },
    [16] = { "unerasable-optional-argument", 'x', true },
    [17] = { "undeclared-virtual-method", 'x', true },
    [18] = { "not-principal", 'x', true },
    [19] = { "non-principal-labels", 'x', true },
    [20] = { "ignored-extra-argument", 'x', true },
    [21] = { "nonreturning-statement", 'x', true },
    [22] = { "preprocessor", 'x', true },
    [23] = { "useless-record-with", 'x', true },
    [24] = { "bad-module-name", 'x', true },
    [25] = { "all-clauses-guarded", 0, true },
    [26] = { "unused-var", 'y', true },
    [27] = { "unused-var-strict", 'z', false },
    [28] = { "wildcard-arg-to-constant-constr", 0, true },
    [29] = { "eol-in-string", 0, false },
    [30] = { "duplicate-definitions", 'x', false },
    [31] = { "module-linked-twice", 0, true },
    [32] = { "unused-value-declaration", 'k', false },
    [33] = { "unused-open", 'k', false },
    [34] = { "unused-type-declaration", 'k', false },
    [35] = { "unused-for-index", 'k', false },
    [36] = { "unused-ancestor", 'k', false },
    [37] = { "unused-constructor", 'k', false },
    [38] = { "unused-extension", 'k', false },
    [39] = { "unused-rec-flag", 'k', false },
    [40] = { "name-out-of-scope", 0, false },
    [41] = { "ambiguous-name", 0, false },
    [42] = { "disambiguated-name", 0, false },
    [43] = { "nonoptional-label", 0, true },
    [44] = { "open-shadow-identifier", 0, false },
    [45] = { "open-shadow-label-constructor", 0, false },
    [46] = { "bad-env-variable", 0, true },
    [47] = { "attribute-payload", 0, true },
    [48] = { "eliminated-optional-arguments", 0, false },
    [49] = { "no-cmi-file", 0, true },
    [50] = { "unexpected-docstring", 0, false },
    [51] = { "wrong-tailcall-expectation", 0, true },
    [52] = { "fragile-literal-pattern", 0, true },
    [53] = { "misplaced-attribute", 0, true },
    [54] = { "duplicated-attribute", 0, true },
    [55] = { "inlining-impossible", 0, true },
    [56] = { "unreachable-case", 0, true },
    [57] = { "ambiguous-var-in-pattern-guard", 0, true },
    [58] = { "no-cmx-file", 0, true },
    [59] = { "flambda-assignment-to-non-mutable-value", 0, true },
    [60] = { "unused-module", 0, false },
    [61] = { "unboxable-type-in-prim-decl", 0, true },
    [62] = { "constraint-on-gadt", 0, true },
    [63] = { "erroneous-printed-signature", 0, true },
    [64] = { "unsafe-array-syntax-without-parsing", 0, true },
    [65] = { "redefining-unit", 0, true },
    [66] = { "unused-open-bang", 0, false },
    [67] = { "unused-functor-parameter", 0, false },
    [68] = { "match-on-mutable-state-prevent-uncurry", 0, false },
    [69] = { "unused-field", 0, false },
    [70] = { "missing-mli", 0, false },
    [71] = { "unused-tmc-attribute", 0, true },
    [72] = { "tmc-breaks-tailcall", 0, true },
};

enum { LAST_WARNING = COUNT_OF(warning_info) - 1, WARNING_LIMIT = 128 };

const char *warning_name(int number)
{
    return number >= 1 && number <= LAST_WARNING ? warning_info[number].name : NULL;
}

static void set_bit(uint64_t *bits, long number, bool value)
{
    uint64_t bit = (uint64_t)1 << (number % 64);
    bits[number / 64] = value ? bits[number / 64] | bit : bits[number / 64] & ~bit;
}

WarningState warnings_default(void)
{
    WarningState state = { .enabled = { UINT64_MAX, UINT64_MAX } };
    for (int number = 1; number <= LAST_WARNING; number++)
        set_bit(state.enabled, number, warning_info[number].is_default);
    return state;
}

typedef struct {
    WarningState state;
    bool fatal;
    char sign; /* +, - or @ */
} Edit;

static void edit_number(Edit *edit, long number)
{
    if (edit->sign == '@') {
        set_bit(edit->state.enabled, number, true);
        set_bit(edit->state.fatal, number, true);
    } else {
        set_bit(edit->fatal ? edit->state.fatal : edit->state.enabled, number, edit->sign == '+');
    }
}

static void edit_letter(Edit *edit, int letter)
{
    for (int number = 1; number < WARNING_LIMIT; number++)
        if (letter == 'a' || (number <= LAST_WARNING && warning_info[number].letter == letter))
            edit_number(edit, number);
}

/* N or N..M. Returns what follows, or NULL. */
static const char *edit_range(Edit *edit, const char *text)
{
    char *end;
    long first = strtol(text, &end, 10), last = first;
    if (end[0] == '.' && end[1] == '.') {
        if (!isdigit((unsigned char)end[2]))
            return NULL;
        last = strtol(end + 2, &end, 10);
    }
    for (long number = first; number <= last && number < WARNING_LIMIT; number++)
        edit_number(edit, number);
    return last < first ? NULL : end;
}

static bool is_sign(char c)
{
    return c == '+' || c == '-' || c == '@';
}

/* A warning's name must be the whole specification. */
static bool edit_name(Edit *edit, const char *text)
{
    edit->sign = is_sign(*text) ? *text++ : '+';
    for (int number = 1; number <= LAST_WARNING; number++) {
        if (strcmp(text, warning_info[number].name) == 0) {
            edit_number(edit, number);
            return true;
        }
    }
    return false;
}

static bool edit_list(Edit *edit, const char *text)
{
    while (text != NULL && *text != '\0') {
        bool is_signed = is_sign(*text);
        edit->sign = is_signed ? *text++ : isupper((unsigned char)*text) ? '+' : '-';
        if (isalpha((unsigned char)*text))
            edit_letter(edit, tolower((unsigned char)*text++));
        else if (is_signed && isdigit((unsigned char)*text))
            text = edit_range(edit, text);
        else
            return false;
    }
    return text != NULL;
}

bool warnings_parse(WarningState *state, const char *specification, bool fatal)
{
    Edit edit = { *state, fatal, '+' };
    if (!edit_name(&edit, specification) && !edit_list(&edit, specification))
        return false;
    *state = edit.state;
    return true;
}

void alerts_parse(WarningState *state, const char *specification)
{
    enum { DEPRECATED = 3 };
    for (const char *next = specification; *next != '\0';) {
        const char *sign = next, *name = sign + strspn(sign, "+-@");
        next = name + strcspn(name, "+-@");
        size_t length = (size_t)(next - name);
        if (length != strlen("all") && length != strlen("deprecated"))
            continue;
        if (strncmp(name, "all", length) != 0 && strncmp(name, "deprecated", length) != 0)
            continue;
        bool is_doubled = name - sign == 2;
        if (*sign == '@' || !is_doubled)
            set_bit(state->enabled, DEPRECATED, *sign != '-');
        if (*sign == '@' || is_doubled)
            set_bit(state->fatal, DEPRECATED, *sign != '-');
    }
}
