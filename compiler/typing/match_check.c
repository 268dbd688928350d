/* One search serves every check: it looks for a value that a pattern accepts and a matrix
 * does not, building the example as it goes. */
#include "compiler/typing/match_check.h"

#include "compiler/support/hash.h"
#include "compiler/typing/expression.h"
#include "compiler/typing/match_matrix.h"
#include "compiler/typing/print.h"
#include "compiler/typing/scheme.h"

/* The places in the example that correspond to the remaining columns. */
typedef struct Hole {
    TypedPattern **slot;
    const struct Hole *next;
} Hole;

typedef struct {
    Typer *typer;
    Arena *arena;
    Env *env;
    Type *scrutinee;
    bool asks_types; /* an example counts only if it is well typed */
    bool is_thorough;
    const TypeDecl *extended; /* a variant that is imagined to have one more constructor */
    uint32_t rejected;        /* examples that the types ruled out */
    uint64_t compared;        /* earlier cases that later ones were held against */
    TypedPattern *example;
} Search;

/* Cases that all overlap take quadratic time, so past this the rest are taken to be used. */
enum { MAX_COMPARED = 200000 };

static bool search(Search *s, Matrix matrix, const MatrixRow *wanted, const Hole *holes);

static bool accept_example(Search *s, const MatrixRow *wanted, const Hole *holes)
{
    for (; wanted != NULL; wanted = wanted->rest, holes = holes->next)
        *holes->slot = wanted->pattern != NULL ? wanted->pattern : pattern_wildcard(s->arena);
    if (!s->asks_types ||
        pattern_is_inhabited(s->typer, s->env, s->scrutinee, s->example, s->is_thorough))
        return true;
    s->rejected++;
    return false;
}

static bool search_under(Search *s, const Column *column, const TypedPattern *head,
                         const MatrixRow *wanted, const Hole *holes)
{
    TypedPattern *blank = *holes->slot = head_blank(s->arena, head);
    holes = holes->next;
    for (uint32_t i = head_arity(head); i-- > 0;)
        holes = arena_copy(s->arena, &(Hole){ head_slot(blank, i), holes }, sizeof(Hole));
    return search(s, column_specialise(s->arena, column, head),
                  matrix_push_arguments(s->arena, head, wanted->pattern, wanted->rest), holes);
}

static bool search_any(Search *s, const Column *column, const MatrixRow *wanted, const Hole *holes)
{
    if (column->groups.count == 0) {
        *holes->slot = pattern_wildcard(s->arena);
        return search(s, column->others, wanted->rest, holes->next);
    }
    const TypedPattern *head = column->groups.items[0]->head;
    if (s->extended != NULL && head->kind == TYPED_PATTERN_CONSTRUCT &&
        head->construct.constructor->owner == s->extended)
        return search(s, column->others, wanted->rest, holes->next);
    if (!column_is_complete(s->typer, column, false)) {
        if (matrix_has_total_row(column->others))
            return false;
        TypedPatterns missing = column_missing(s->typer, s->arena, column, 1);
        for (uint32_t i = 0; i < missing.count; i++) {
            uint32_t rejected = s->rejected;
            *holes->slot = missing.items[i];
            if (search(s, column->others, wanted->rest, holes->next))
                return true;
            /* With no help from types, the other rows cover the rest under every head. */
            if (s->rejected == rejected)
                return false;
            if (i == 0)
                missing = column_missing(s->typer, s->arena, column, UINT32_MAX);
        }
    }
    for (uint32_t i = 0; i < column->groups.count; i++)
        if (search_under(s, column, column->groups.items[i]->head, wanted, holes))
            return true;
    return false;
}

static bool search_alternatives(Search *s, const Column *column, const MatrixRow *wanted,
                                const Hole *holes)
{
    const TypedPattern *head = wanted->pattern;
    if (head == NULL)
        return search_any(s, column, wanted, holes);
    if (head->kind != TYPED_PATTERN_OR)
        return search_under(s, column, head, wanted, holes);
    const MatrixRow *left = matrix_push(s->arena, head->either.left, wanted->rest);
    const MatrixRow *right = matrix_push(s->arena, head->either.right, wanted->rest);
    return search_alternatives(s, column, left, holes) ||
           search_alternatives(s, column, right, holes);
}

static bool search(Search *s, Matrix matrix, const MatrixRow *wanted, const Hole *holes)
{
    if (matrix.count == 0)
        return accept_example(s, wanted, holes);
    if (matrix_has_total_row(matrix))
        return false;
    ArenaMark mark = arena_mark(s->arena);
    Column column = column_split(s->arena, matrix);
    /* Heads of two types mean that the GADT constructors above contradict each other. */
    if (column.is_incoherent && s->asks_types) {
        s->rejected++;
        return false;
    }
    if (column.is_incoherent || search_alternatives(s, &column, wanted, holes))
        return true;
    arena_rewind(s->arena, mark);
    return false;
}

/* Whether `pattern` accepts a value that no row does; if so, `s->example` is one. */
static bool find_example(Search *s, Matrix matrix, TypedPattern *pattern)
{
    return search(s, matrix, matrix_push(s->arena, pattern, NULL), &(Hole){ &s->example, NULL });
}

static const char *example_text(const Search *s)
{
    Buffer buffer = { 0 };
    pattern_describe(&buffer, s->example);
    const char *text = arena_string(s->typer->arena, buffer.data, buffer.length);
    buffer_free(&buffer);
    return text;
}

typedef VEC(const ConstructorDesc *) Witnesses;

/* One constructor of each variant that the pattern tests and that a user could extend. */
static void collect_variants(Arena *arena, TypedPattern *pattern, Witnesses *found)
{
    const TypedPattern *head = head_strip(pattern);
    if (head == NULL)
        return;
    if (head->kind == TYPED_PATTERN_OR) {
        collect_variants(arena, head->either.left, found);
        collect_variants(arena, head->either.right, found);
        return;
    }
    if (head->kind == TYPED_PATTERN_CONSTRUCT) {
        const ConstructorDesc *constructor = head->construct.constructor;
        bool is_new = constructor->owner != NULL &&
                      path_head(type_repr(constructor->result)->constr.path)->kind != IDENT_PREDEF;
        for (uint32_t i = 0; is_new && i < found->count; i++)
            is_new = found->items[i]->owner != constructor->owner;
        if (is_new)
            vec_push(arena, found, constructor);
    }
    for (uint32_t i = 0; i < head_arity(head); i++)
        collect_variants(arena, head_argument(head, i), found);
}

static void warn_if_fragile(Search *s, Matrix matrix, Loc loc)
{
    Witnesses variants = { 0 };
    for (uint32_t i = 0; i < matrix.count; i++)
        collect_variants(s->arena, matrix.items[i]->pattern, &variants);
    s->asks_types = false;
    for (uint32_t i = 0; i < variants.count; i++) {
        s->extended = variants.items[i]->owner;
        Path *path = type_repr(variants.items[i]->result)->constr.path;
        if (!find_example(s, matrix, NULL))
            diag_warn(s->typer->diag, 4, loc,
                      "this pattern-matching is fragile.\nIt will remain exhaustive when "
                      "constructors are added to type %s.",
                      print_path(printer_new(s->typer, s->env), path));
    }
}

bool match_check_cases(Typer *typer, Env *env, Loc loc, Type *scrutinee, TypedCases cases)
{
    Search s = { typer, &typer->compiler->scratch, env, scrutinee, .asks_types = true };
    ArenaMark mark = arena_mark(s.arena);
    Matrix matrix = { 0 };
    uint32_t guarded = 0;
    for (uint32_t i = 0; i < cases.count; i++) {
        if (cases.items[i].pattern != NULL && cases.items[i].guard == NULL)
            vec_push(s.arena, &matrix, matrix_push(s.arena, cases.items[i].pattern, NULL));
        guarded += cases.items[i].pattern != NULL && cases.items[i].guard != NULL;
    }
    s.is_thorough = matrix.count + guarded <= 1;
    bool is_partial = find_example(&s, matrix, NULL);
    if (is_partial && matrix.count == 0)
        diag_warn(typer->diag, 8, loc,
                  "this pattern-matching is not exhaustive.\n"
                  "All clauses in this pattern-matching are guarded.");
    else if (is_partial)
        diag_warn(typer->diag, 8, loc,
                  "this pattern-matching is not exhaustive.\n"
                  "Here is an example of a case that is not matched:\n%s%s",
                  example_text(&s),
                  guarded > 0 ? "\n(However, some guarded clause may match this value.)" : "");
    else if (diag_warning_enabled(typer->diag, 4))
        warn_if_fragile(&s, matrix, loc);
    arena_rewind(s.arena, mark);
    return is_partial;
}

/* The earlier patterns, in a trie over their heads in prefix order, so that a case is held
 * only against those that may overlap it. An inner or-pattern counts as a wildcard. */
typedef struct TrieNode {
    struct TrieNode *wildcard, *first_head, *sibling;
    Matrix rows;
} TrieNode;

typedef struct {
    Arena *arena;
    TrieNode root;
    Map edges;
} Trie;

static const TypedPattern *indexed_head(const MatrixRow *row)
{
    return row->pattern != NULL && row->pattern->kind != TYPED_PATTERN_OR ? row->pattern : NULL;
}

static uint64_t edge_key(const TrieNode *node, const TypedPattern *head)
{
    return hash_combine(MAP_KEY(node), head_key(head));
}

static void trie_add(Trie *trie, TypedPattern *pattern)
{
    const MatrixRow *whole = matrix_push(trie->arena, pattern, NULL);
    TrieNode *node = &trie->root;
    for (const MatrixRow *row = whole; row != NULL && !row->is_total;) {
        const TypedPattern *head = indexed_head(row);
        TrieNode **child =
            head == NULL ? &node->wildcard
                         : (TrieNode **)map_slot(trie->arena, &trie->edges, edge_key(node, head));
        if (*child == NULL) {
            *child = ARENA_NEW(trie->arena, TrieNode);
            if (head != NULL) {
                (*child)->sibling = node->first_head;
                node->first_head = *child;
            }
        }
        node = *child;
        row = head == NULL ? row->rest : matrix_push_arguments(trie->arena, head, head, row->rest);
    }
    vec_push(trie->arena, &node->rows, whole);
}

/* Adds the rows below `node` that may overlap `wanted`, or all of them if it is NULL. */
static void trie_collect(const Trie *trie, const TrieNode *node, const MatrixRow *wanted,
                         Matrix *out)
{
    if (node == NULL)
        return;
    for (uint32_t i = 0; i < node->rows.count; i++)
        vec_push(trie->arena, out, node->rows.items[i]);
    trie_collect(trie, node->wildcard, wanted != NULL ? wanted->rest : NULL, out);
    const TypedPattern *head = wanted != NULL ? indexed_head(wanted) : NULL;
    if (head != NULL) {
        trie_collect(trie, map_get(&trie->edges, edge_key(node, head)),
                     matrix_push_arguments(trie->arena, head, head, wanted->rest), out);
        return;
    }
    for (const TrieNode *child = node->first_head; child != NULL; child = child->sibling)
        trie_collect(trie, child, NULL, out);
}

/* `shadows` precede the pattern, as do the trie's rows. */
static bool is_reachable(Search *s, const Trie *trie, TypedPatterns shadows, TypedPattern *pattern)
{
    if (s->compared > MAX_COMPARED && !s->asks_types)
        return true;
    Matrix earlier = { 0 };
    for (uint32_t i = 0; i < shadows.count; i++)
        vec_push(s->arena, &earlier, matrix_push(s->arena, shadows.items[i], NULL));
    trie_collect(trie, &trie->root, matrix_push(s->arena, pattern, NULL), &earlier);
    s->compared += earlier.count;
    return find_example(s, earlier, pattern);
}

typedef struct {
    Search *search;
    Trie *trie;
    bool is_guarded;
    uint32_t inner_checks;
    VEC(Loc) unused;
} CaseCheck;

static bool same_place(Loc a, Loc b)
{
    return a.line == b.line && a.column == b.column && a.end_line == b.end_line &&
           a.end_column == b.end_column;
}

/* Each costs a search, so a case with more inner alternatives has only these checked. */
enum { MAX_INNER_CHECKS = 64 };

/* Reports the alternatives within `part` of `whole` that no value reaches. */
static void check_inner_alternatives(CaseCheck *check, TypedPattern *whole, TypedPattern *part,
                                     TypedPatterns shadows)
{
    Search *s = check->search;
    const TypedPattern *head = head_strip(part);
    if (head == NULL)
        return;
    if (head->kind != TYPED_PATTERN_OR) {
        for (uint32_t i = 0; i < head_arity(head); i++)
            check_inner_alternatives(check, whole, head_argument(head, i), shadows);
        return;
    }
    TypedPattern *sides[] = { head->either.left, head->either.right };
    if (same_place(sides[0]->loc, sides[1]->loc))
        return;
    shadows.capacity = shadows.count;
    for (size_t i = 0; i < COUNT_OF(sides) && check->inner_checks++ < MAX_INNER_CHECKS; i++) {
        TypedPattern *narrowed = pattern_replace(s->arena, whole, head, sides[i]);
        if (is_reachable(s, check->trie, shadows, narrowed))
            check_inner_alternatives(check, narrowed, sides[i], shadows);
        else
            vec_push(s->arena, &check->unused, sides[i]->loc);
        vec_push(s->arena, &shadows, narrowed);
    }
}

/* Returns whether a value reaches one of the outermost alternatives of `pattern`. */
static bool check_alternatives(CaseCheck *check, TypedPattern *pattern)
{
    Search *s = check->search;
    TypedPattern *head = head_strip(pattern);
    uint32_t reported = check->unused.count;
    bool is_used;
    if (head != NULL && head->kind == TYPED_PATTERN_OR) {
        is_used = check_alternatives(check, head->either.left);
        is_used = check_alternatives(check, head->either.right) || is_used;
        /* The parts of a range or of #t were not written, so they are not reported. */
        if (!is_used || same_place(head->either.left->loc, head->either.right->loc))
            check->unused.count = reported;
    } else {
        ArenaMark mark = arena_mark(s->arena);
        is_used = is_reachable(s, check->trie, (TypedPatterns){ 0 }, pattern);
        if (is_used && s->asks_types)
            diag_fail(s->typer->diag, pattern->loc,
                      "This match case could not be refuted.\n"
                      "       Here is an example of a value that would reach it: %s",
                      example_text(s));
        arena_rewind(s->arena, mark);
        if (is_used && diag_warning_enabled(s->typer->diag, 12))
            check_inner_alternatives(check, pattern, pattern, (TypedPatterns){ 0 });
        if (is_used && !check->is_guarded)
            trie_add(check->trie, pattern);
    }
    if (!is_used)
        vec_push(s->arena, &check->unused, pattern->loc);
    return is_used;
}

static bool is_refutation(const TypedCase *c)
{
    return c->body != NULL && c->body->kind == TYPED_UNREACHABLE;
}

typedef struct {
    Typer *typer;
    Env *env;
    uint32_t mark;
    bool found;
} RefinementSearch;

static void find_refining_type(void *context, Type *type)
{
    RefinementSearch *search = context;
    type = type_repr(type);
    if (search->found || (type->kind != TYPE_CONSTR && type->kind != TYPE_TUPLE) ||
        !type_visit(type, search->mark))
        return;
    TypeDecl *decl;
    type_concrete(search->typer, search->env, type, &decl);
    if (decl != NULL && decl->kind == DECL_VARIANT) {
        search->found = decl->constructors.count == 0;
        for (uint32_t i = 0; i < decl->constructors.count; i++)
            search->found |= decl->constructors.items[i]->is_gadt;
    }
    type_each_child(type, find_refining_type, search);
}

/* Asking the types about every case would be slow, so that is left for the matches whose own type
 * names a GADT or an empty variant. */
static bool types_may_exclude_cases(Typer *typer, Env *env, Type *scrutinee)
{
    RefinementSearch search = { typer, env, type_new_mark(typer), false };
    find_refining_type(&search, scrutinee);
    return search.found;
}

static bool is_excluded_by_types(Search *s, const Trie *trie, TypedPattern *pattern)
{
    if (s->compared > MAX_COMPARED)
        return false;
    ArenaMark mark = arena_mark(s->arena);
    s->asks_types = true;
    bool is_excluded = !is_reachable(s, trie, (TypedPatterns){ 0 }, pattern);
    arena_rewind(s->arena, mark);
    return is_excluded;
}

void match_check_unused(Typer *typer, Env *env, Type *scrutinee, TypedCases cases)
{
    bool seeks_unreachable = cases.count > 1 && diag_warning_enabled(typer->diag, 56) &&
                             types_may_exclude_cases(typer, env, scrutinee);
    bool is_wanted =
        cases.count > 0 && (seeks_unreachable || diag_warning_enabled(typer->diag, 11) ||
                            diag_warning_enabled(typer->diag, 12));
    for (uint32_t i = 0; i < cases.count && !is_wanted; i++)
        is_wanted = is_refutation(&cases.items[i]);
    if (!is_wanted)
        return;
    Search s = { typer, &typer->compiler->scratch, env, scrutinee, .is_thorough = true };
    ArenaMark mark = arena_mark(s.arena);
    Trie trie = { .arena = s.arena };
    for (uint32_t i = 0; i < cases.count; i++) {
        const TypedCase *c = &cases.items[i];
        if (c->pattern == NULL)
            continue;
        bool is_excluded = seeks_unreachable && i > 0 && !is_refutation(c) &&
                           is_excluded_by_types(&s, &trie, c->pattern);
        s.asks_types = is_refutation(c);
        CaseCheck check = { .search = &s, .trie = &trie, .is_guarded = c->guard != NULL };
        bool is_used = check_alternatives(&check, c->pattern);
        if (s.asks_types)
            trie_add(&trie, c->pattern);
        else if (!is_used)
            diag_warn(typer->diag, 11, c->pattern->loc, "this match case is unused.");
        else if (is_excluded)
            diag_warn(typer->diag, 56, c->pattern->loc,
                      "no value of this type can reach this case.\nWriting '-> .' says so, and has "
                      "it checked.");
        for (uint32_t j = 0; is_used && j < check.unused.count; j++)
            diag_warn(typer->diag, 12, check.unused.items[j], "this sub-pattern is unused.");
    }
    arena_rewind(s.arena, mark);
}
