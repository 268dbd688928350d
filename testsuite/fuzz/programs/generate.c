#include "testsuite/fuzz/programs/generate.h"

#include "compiler/support/hash.h"
#include "testsuite/fuzz/programs/rules.h"

#include <string.h>

enum { ITEMS_PER_UNIT = 2, ITEM_SIZE = 40, MAX_TYPE_DEPTH = 3, MAX_ARGUMENTS = 4 };

typedef struct {
    const char *text;
    const FuzzType *type;
    uint64_t seed;
} Variable;
typedef VEC(Variable) Variables;

/* What an expression may do where it stands. */
typedef struct {
    uint32_t first_local; /* local variables before this one are out of reach */
    bool is_pure, binds_nothing, is_for_inlay;
} Context;

typedef struct {
    Arena *arena;
    TypeTable types;
    Source *out;
    const Map *pruned;
    Seeds nodes;
    Variables scope, pending;
    Context context;
    uint32_t name_count;
} Generator;

/* One use of a template. */
typedef struct {
    uint64_t seed, draws;
    const FuzzType *types[128]; /* by letter, once asked for */
    uint32_t size;              /* for each hole, on average */
    VEC(const char *) names;
    const char *operands[MAX_ARGUMENTS + 1]; /* if they were named beforehand */
    uint32_t operand_count, effectful_operand;
    uint32_t scope_count, pending_count;
    Context context;
    Variables defined; /* by a definition's own names, until %* */
} Node;

static void expand(Generator *g, Node *node, const char *text);
static void expression(Generator *g, uint64_t seed, const FuzzType *type, uint32_t size);

static uint64_t draw(Node *node)
{
    return hash_combine(node->seed, ++node->draws);
}

static void say(Generator *g, const char *text)
{
    buffer_add_text(&g->out->inlay, text);
    if (!g->context.is_for_inlay)
        buffer_add_text(&g->out->plain, text);
}

#define SAY_ONE_OF(g, node, ...) \
    say(g, \
        (const char *[]){ __VA_ARGS__ }[draw(node) % COUNT_OF(((const char *[]){ __VA_ARGS__ }))])

static Node new_node(const Generator *g, uint64_t seed, const FuzzType *type)
{
    Node node = { .seed = seed,
                  .scope_count = g->scope.count,
                  .pending_count = g->pending.count,
                  .context = g->context };
    node.types['T'] = type;
    return node;
}

/* ---- Types ---- */

/* The variable that scores highest among those in reach that `fits`, or NULL. Taking another
 * variable away does not change the choice. Recent ones, and recursive calls, are favoured. */
static const Variable *choose_variable(const Generator *g, uint64_t seed, const FuzzType *type,
                                       bool (*fits)(const Variable *, const FuzzType *))
{
    const Variable *best = NULL;
    uint64_t best_score = 0;
    for (uint32_t i = 0; i < g->scope.count; i++) {
        const Variable *variable = &g->scope.items[i];
        bool is_plain = strpbrk(variable->text, " !(") == NULL;
        if ((fuzz_type_is_local(variable->type) && i < g->context.first_local) ||
            (g->context.is_pure && !is_plain) || !fits(variable, type))
            continue;
        uint64_t score = (hash_combine(seed, variable->seed) >> 8) * (is_plain ? 2 : 3);
        if (score >= best_score) {
            best = variable;
            best_score = score;
        }
    }
    return best;
}

static bool is_global(const Variable *variable, const FuzzType *unused)
{
    (void)unused;
    return !variable->type->has_local && variable->type->depth <= MAX_TYPE_DEPTH;
}

/* Often one that a variable in scope can give, so that variables get used. */
static const FuzzType *random_type(Generator *g, uint64_t seed, bool allows_code)
{
    const Variable *variable = seed % 3 == 0 ? choose_variable(g, seed, NULL, is_global) : NULL;
    const FuzzType *type = variable != NULL ? variable->type : NULL;
    for (uint64_t bits = seed >> 8; type != NULL && type->sort == SORT_ARROW && bits % 4 != 0;
         bits /= 4)
        type = type->second;
    if (type != NULL && (allows_code || !type->holds_code))
        return type;
    return fuzz_type_random(&g->types, seed, 2, allows_code);
}

static const FuzzType *type_of(Generator *g, Node *node, char letter);

static const FuzzType *derive_type(Generator *g, Node *node, char letter)
{
    /* h and q are the results of G and U. */
    static const struct {
        char letter, first, second;
        Sort sort;
    } derived[] = {
        { 'F', 'A', 'T', SORT_ARROW }, { 'G', 'A', 'h', SORT_ARROW }, { 'h', 'B', 'T', SORT_ARROW },
        { 'H', 'T', 'F', SORT_ARROW }, { 'J', 'A', 'B', SORT_ARROW }, { 'K', 'P', 'T', SORT_ARROW },
        { 'L', 'A', 0, SORT_LIST },    { 'O', 'A', 0, SORT_OPTION },  { 'P', 'A', 'B', SORT_PAIR },
        { 'R', 'D', 0, SORT_REF },     { 'Y', 'D', 0, SORT_ARRAY },   { 'Z', 'T', 0, SORT_LAZY },
        { 'N', 'C', 'A', SORT_ARROW }, { 'U', 'A', 'q', SORT_ARROW }, { 'q', 'Q', 'D', SORT_ARROW },
        { 'V', 'A', 'Q', SORT_ARROW }, { 'S', 'C', 0, SORT_LIST },
    };
    for (size_t i = 0; i < COUNT_OF(derived); i++)
        if (derived[i].letter == letter)
            return fuzz_type(&g->types, derived[i].sort, type_of(g, node, derived[i].first),
                             derived[i].second != 0 ? type_of(g, node, derived[i].second) : NULL);
    uint64_t seed = hash_combine(~node->seed, (uint64_t)letter);
    if (letter == 'Q')
        return fuzz_type_of_letter(&g->types, "xxyz"[seed % 4]);
    const FuzzType *simple = fuzz_type_of_letter(&g->types, letter);
    return simple != NULL ? simple : random_type(g, seed, letter != 'D');
}

static const FuzzType *type_of(Generator *g, Node *node, char letter)
{
    const FuzzType **type = &node->types[(unsigned char)letter];
    if (*type == NULL)
        *type = derive_type(g, node, letter);
    return *type;
}

static void say_type(Generator *g, const FuzzType *type)
{
    fuzz_type_print(&g->out->inlay, type);
    if (!g->context.is_for_inlay)
        fuzz_type_print(&g->out->plain, type);
}

static void leaf(Generator *g, uint64_t seed, const FuzzType *type)
{
    Context outer = g->context;
    g->context.is_pure = true;
    expression(g, seed, type, 0);
    g->context = outer;
}

static void say_digest(Generator *g, Node *node, const FuzzType *type)
{
    say(g, "(");
    say(g, fuzz_type_digest(type));
    const FuzzType *parts[] = { type->first, type->second };
    for (size_t i = 0; i < COUNT_OF(parts) && parts[i] != NULL; i++) {
        say(g, " ");
        if (i == 0 && type->sort == SORT_ARROW)
            leaf(g, draw(node), parts[i]);
        else
            say_digest(g, node, parts[i]);
    }
    say(g, ")");
}

/* ---- Choosing rules ---- */

static uint32_t weight_of(const Generator *g, const Rule *rule, const FuzzType *type, bool is_leaf)
{
    bool fits_type = rule->flags & RULE_ANY_TYPE
                         ? !fuzz_type_is_local(type) || rule->flags & RULE_ANY_MODE
                         : rule->sort == type->sort;
    if (!fits_type || (is_leaf && !(rule->flags & RULE_LEAF)) ||
        (g->context.is_pure && rule->flags & RULE_EFFECT) ||
        (type->holds_code && rule->flags & RULE_NO_CODE))
        return 0;
    return rule->weight * (rule->flags & RULE_ANY_TYPE ? 1 : 2);
}

/* A rule for one sort has the parameters of the type as A and B. */
static const char *choose_rule(Generator *g, Node *node, Rules rules, bool is_leaf)
{
    const FuzzType *type = node->types['T'];
    uint64_t total = 0;
    for (size_t i = 0; i < rules.count; i++)
        total += weight_of(g, &rules.items[i], type, is_leaf);
    CHECK(total > 0);
    const Rule *rule = rules.items;
    for (uint64_t rest = draw(node) % total; rest >= weight_of(g, rule, type, is_leaf); rule++)
        rest -= weight_of(g, rule, type, is_leaf);
    if (!(rule->flags & RULE_ANY_TYPE)) {
        node->types['A'] = type->first;
        node->types['B'] = type->second;
    }
    if (rule->flags & RULE_DEFINES) {
        node->types['T'] = NULL;
        node->types['I'] = type;
    }
    return rule->text;
}

/* ---- Patterns ---- */

static void pattern(Generator *g, uint64_t seed, const FuzzType *type, uint32_t depth)
{
    Node node = new_node(g, seed, type);
    node.size = depth;
    const char *text = choose_rule(g, &node, pattern_rules(), depth == 0);
    expand(g, &node, g->context.binds_nothing && strchr(text, '@') != NULL ? "_" : text);
    g->context = node.context;
}

static void say_cases(Generator *g, Node *outer, char subject)
{
    uint32_t count = 1 + draw(outer) % 4;
    for (uint32_t i = 0; i <= count; i++) {
        Node node = new_node(g, draw(outer), type_of(g, outer, 'T'));
        node.types['A'] = type_of(g, outer, subject);
        node.size = outer->size / 2;
        if (i == count)
            expand(g, &node, draw(&node) % 8 < (subject == 'e' ? 4 : 1) ? "" : " | @A -> %+#T%-");
        else if (draw(&node) % 4 == 0)
            expand(g, &node, " | %pA when %+%!#b -> %?#T%-");
        else
            expand(g, &node, " | %pA -> %+#T%-");
    }
}

/* ---- Expanding templates ---- */

static const char *new_name(Generator *g, Node *node)
{
    vec_push(g->arena, &node->names, arena_format(g->arena, "v%u", ++g->name_count));
    say(g, vec_last(&node->names));
    return vec_last(&node->names);
}

static void hole(Generator *g, Node *node, char letter)
{
    uint64_t seed = draw(node);
    uint32_t size = (uint32_t)(node->size * (2 + seed % 9) / 6);
    expression(g, seed, type_of(g, node, letter), size);
}

static void operand(Generator *g, Node *node, char letter)
{
    uint32_t index = node->operand_count++;
    if (node->operands[index] != NULL) {
        say(g, node->operands[index]);
        return;
    }
    Context outer = g->context;
    g->context.is_pure |= index != node->effectful_operand;
    hole(g, node, letter);
    g->context = outer;
}

/* Expands `text` up to its "%]", as the text of a variable. Returns what follows. */
static const char *define_phrase(Generator *g, Node *node, const char *text)
{
    const char *end = strstr(text, "%]");
    Source *out = g->out, phrase = { 0 };
    g->out = &phrase;
    expand(g, node, arena_string(g->arena, text + 1, (size_t)(end - text - 1)));
    g->out = out;
    Variable variable = { arena_format(g->arena, "%s", buffer_text(&phrase.inlay)),
                          type_of(g, node, text[0]), draw(node) };
    vec_push(g->arena, &g->scope, variable);
    buffer_free(&phrase.inlay);
    buffer_free(&phrase.plain);
    return end + 2;
}

static void say_literal(Generator *g, Node *node, char kind)
{
    if (kind == 'n')
        SAY_ONE_OF(g, node, "0", "1", "2", "2", "3", "3");
    else if (kind == 'I')
        SAY_ONE_OF(g, node, "0", "0", "1", "1", "2", "2", "3", "4", "5", "7", "8", "10", "63",
                   "255", "1000", "(-1)", "(-2)", "(-8)", "max_int", "min_int", "0x7fffffff",
                   "0x80000000", "0x123456789ab");
    else if (kind == 'F')
        SAY_ONE_OF(g, node, "0.", "1.", "1.", "1.5", "1.5", "2.", "0.1", "(-3.25)", "(-0.)", "1e10",
                   "7.", "1e308", "nan", "infinity");
    else if (kind == 'S')
        SAY_ONE_OF(g, node, "\"\"", "\"0\"", "\"1\"", "\"ab\"", "\"ac\"", "\"bc\"", "\"abcdefgh\"",
                   "\"abcdefgi\"");
    else if (kind == 'a')
        SAY_ONE_OF(g, node, "", "", "", "", "", "", "", "", "[@inline]", "[@inline]",
                   "[@inline never]", "[@inline never]", "[@specialise]", "[@loop never]",
                   "[@cold]", "[@local never]");
    else if (kind == 'c')
        SAY_ONE_OF(g, node, "", "", "", "", "", "", " [@inlined]", " [@inlined never]",
                   " [@unrolled 2]", " [@specialised]");
    else
        UNREACHABLE();
}

/* Returns whether `letter` changes the scope or the context. */
static bool change_scope(Generator *g, Node *node, char letter)
{
    if (letter == '+') {
        for (uint32_t i = node->pending_count; i < g->pending.count; i++)
            vec_push(g->arena, &g->scope, g->pending.items[i]);
        g->pending.count = node->pending_count;
    } else if (letter == '*') {
        for (uint32_t i = 0; i < node->defined.count; i++)
            vec_push(g->arena, &g->scope, node->defined.items[i]);
    } else if (letter == '-') {
        g->scope.count = node->scope_count;
        g->context = node->context;
    } else if (letter == '<') {
        g->context.first_local = g->scope.count;
        g->context.is_pure = false;
    } else if (letter == '!' || letter == '?') {
        g->context.is_pure = letter == '!';
    } else if (letter == '{' || letter == '}') {
        g->context.is_for_inlay = letter == '{' || node->context.is_for_inlay;
    } else if (letter == '_') {
        g->context.binds_nothing = true;
    } else {
        return false;
    }
    return true;
}

/* `text` follows a percent sign. Returns what follows the directive. */
static const char *directive(Generator *g, Node *node, const char *text)
{
    char letter = *text++;
    if (letter == '[')
        return define_phrase(g, node, text);
    if (letter == ':') {
        say_type(g, type_of(g, node, *text++));
    } else if (letter == 'd') {
        say_digest(g, node, type_of(g, node, *text++));
    } else if (letter == 'l') {
        leaf(g, draw(node), type_of(g, node, *text++));
    } else if (letter == 'p') {
        pattern(g, draw(node), type_of(g, node, *text++),
                node->size > 3 ? 3 : node->size - (node->size > 0));
    } else if (letter == 'D') {
        Variable variable = { new_name(g, node), type_of(g, node, *text++), draw(node) };
        vec_push(g->arena, &node->defined, variable);
    } else if (letter == 'h') {
        new_name(g, node);
    } else if (letter >= '0' && letter <= '9') {
        say(g, node->names.items[letter - '0']);
    } else if (letter == 'M' || letter == 'X') {
        say_cases(g, node, letter == 'M' ? 'A' : 'e');
    } else if (letter == '%') {
        say(g, "%");
    } else if (!change_scope(g, node, letter)) {
        say_literal(g, node, letter);
    }
    return text;
}

static void expand(Generator *g, Node *node, const char *text)
{
    for (char previous = 0; *text != '\0';) {
        char c = *text++;
        if (c == '%') {
            text = directive(g, node, text);
        } else if (c == '#') {
            hole(g, node, *text++);
        } else if (c == '$') {
            operand(g, node, *text++);
        } else if (c == '@' && previous != '[') {
            Variable variable = { new_name(g, node), type_of(g, node, *text++), draw(node) };
            vec_push(g->arena, &g->pending, variable);
        } else {
            say(g, (char[]){ c, '\0' });
        }
        previous = c;
    }
}

static uint32_t count_of(const char *text, char wanted)
{
    uint32_t count = 0;
    for (; *text != '\0'; text++)
        count += *text == wanted;
    return count;
}

static void apply_rule(Generator *g, Node *node, const char *text, uint32_t size)
{
    uint32_t operands = count_of(text, '$');
    uint32_t holes =
        operands + count_of(text, '#') + 2 * (strstr(text, "%M") || strstr(text, "%X"));
    node->size = size == 0 || holes == 0 ? 0 : (size - 1) / holes;
    node->effectful_operand = operands > 0 ? draw(node) % operands : 0;
    bool names_operands = operands > 1 && !g->context.is_pure && size > 2 && draw(node) % 2 == 0;
    say(g, names_operands ? "(" : "");
    const char *next = text;
    for (uint32_t i = 0; names_operands && i < operands; i++) {
        next = strchr(next, '$') + 1;
        node->operands[i] = arena_format(g->arena, "v%u", ++g->name_count);
        say(g, arena_format(g->arena, "let %s = ", node->operands[i]));
        hole(g, node, *next);
        say(g, " in ");
    }
    expand(g, node, text);
    say(g, names_operands ? ")" : "");
}

/* ---- Expressions ---- */

static bool has_type(const Variable *variable, const FuzzType *type)
{
    return variable->type == type;
}

/* How many arguments make a function give `type`; 0 if no number does. */
static uint32_t arguments_to(const FuzzType *function, const FuzzType *type)
{
    for (uint32_t count = 1; function->sort == SORT_ARROW && count <= MAX_ARGUMENTS; count++) {
        function = function->second;
        if (function == type)
            return count;
    }
    return 0;
}

static bool can_give(const Variable *variable, const FuzzType *type)
{
    return arguments_to(variable->type, type) > 0;
}

/* The template of a call. The digits stand for the types of its arguments. */
static const char *call_rule(Generator *g, Node *node, const Variable *callee)
{
    const char *text =
        arena_format(g->arena, strchr(callee->text, ' ') ? "(%s" : "((%s%%c)", callee->text);
    const FuzzType *function = callee->type;
    for (uint32_t i = 0, count = arguments_to(function, node->types['T']); i < count; i++) {
        node->types['0' + i] = function->first;
        function = function->second;
        text = arena_format(g->arena, "%s $%u", text, i);
    }
    return arena_format(g->arena, "%s%s)", text, callee->type->has_local ? " [@nontail]" : "");
}

static bool is_kept(Generator *g, uint64_t seed)
{
    if (map_get(g->pruned, seed) != NULL)
        return false;
    vec_push(g->arena, &g->nodes, seed);
    return true;
}

static void expression(Generator *g, uint64_t seed, const FuzzType *type, uint32_t size)
{
    if (size > 0 && !is_kept(g, seed))
        size = 0;
    Node node = new_node(g, seed, type);
    const Variable *variable = choose_variable(g, draw(&node), type, has_type);
    if (size == 0 && variable != NULL && draw(&node) % 5 != 0) {
        say(g,
            arena_format(g->arena, strpbrk(variable->text, " !") ? "(%s)" : "%s", variable->text));
        return;
    }
    const Variable *callee = choose_variable(g, draw(&node), type, can_give);
    bool calls =
        size > 0 && callee != NULL && !g->context.is_pure && draw(&node) % 8 < (size < 6 ? 6 : 2);
    const char *text =
        calls ? call_rule(g, &node, callee) : choose_rule(g, &node, expression_rules(), size == 0);
    apply_rule(g, &node, text, size);
    change_scope(g, &node, '-');
}

/* ---- Programs ---- */

/* Applies what the items, from `first` in the scope, have defined, and notes the results. */
static void observe(Generator *g, uint32_t first)
{
    for (uint32_t i = first, count = g->scope.count; i < count; i++) {
        Variable variable = g->scope.items[i];
        if (variable.type->has_local || !is_kept(g, ~variable.seed))
            continue;
        Node node = new_node(g, variable.seed, variable.type);
        while (node.types['T']->sort == SORT_ARROW &&
               arguments_to(variable.type, node.types['T']) < MAX_ARGUMENTS)
            node.types['T'] = node.types['T']->second;
        expand(g, &node, "  let () = try note (%dT ");
        if (variable.type->sort == SORT_ARROW)
            apply_rule(g, &node, call_rule(g, &node, &variable), 4);
        else
            say(g, arena_format(g->arena, "(%s)", variable.text));
        say(g, ") with e -> note (d_exn e)\n");
    }
}

static void structure(Generator *g, uint64_t seed)
{
    for (uint32_t i = 0; i < ITEMS_PER_UNIT; i++) {
        Node node = new_node(g, hash_combine(seed, i), fuzz_type_of_letter(&g->types, 'u'));
        if (!is_kept(g, node.seed))
            continue;
        const char *text = choose_rule(g, &node, item_rules(), false);
        node.types['T'] = NULL;
        say(g, "  ");
        apply_rule(g, &node, text, 1 + draw(&node) % ITEM_SIZE);
        say(g, "\n");
        g->context = node.context;
    }
}

Seeds generate_program(Arena *arena, uint32_t number, const Map *pruned, Source *library,
                       Source *main)
{
    Generator g = { .arena = arena, .types = { .arena = arena }, .out = library, .pruned = pruned };
    /* The prelude's values that no optimiser can know. Each name begins with its type's letter. */
    static const char *const unknown[] = { "i0", "i2", "i7", "b0", "b1",
                                           "f1", "w1", "W1", "s1", "t1" };
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        vec_push(arena, &g.scope,
                 (Variable){ arena_format(arena, "_%s", unknown[i]),
                             fuzz_type_of_letter(&g.types, unknown[i][0]), i });
    const char *ending = arena_format(arena, "  let () = finish %u\nend\n", number);
    say(&g, arena_format(arena, "module P%u = struct\n", number));
    structure(&g, hash_combine(number, 1));
    say(&g, ending);
    g.out = main;
    /* An interface hides some programs' definitions, which lets the optimiser change them. */
    say(&g, arena_format(arena, "module P%u%s = struct\n  open Library.P%u\n", number,
                         number % 2 == 0 ? " : sig end" : "", number));
    structure(&g, hash_combine(number, 2));
    observe(&g, COUNT_OF(unknown));
    say(&g, ending);
    return g.nodes;
}
