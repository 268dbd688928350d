#include "compiler/lambda/translate/match.h"

#include "compiler/lambda/translate/match_test.h"
#include "compiler/support/hash.h"
#include "compiler/typing/pattern_head.h"

/* The budget for copies, in pattern nodes. A larger pattern counts as MAX_WEIGHT. */
enum { BASE_BUDGET = 200, BUDGET_PER_NODE = 4, MAX_WEIGHT = 64 };

/* A part of the subject. It is loaded when it is first tested, unless that could change it. */
typedef struct Part {
    LambdaVariable *variable; /* NULL where it is not loaded */
    const struct Part *parent;
    const TypedPattern *parent_head;
    uint32_t index;
} Part;

/* What a row still asks of a part, from left to right: the order in which GADTs refine types. */
typedef struct Demand {
    Part *part;
    TypedPattern *pattern;
    const struct Demand *next;
} Demand;

typedef struct Bound {
    const Ident *ident;
    const Part *part;
    const struct Bound *next;
} Bound;

typedef struct {
    const Demand *demands;
    const Bound *bound;
    const Action *action;
} MatchRow;
typedef VEC(MatchRow) MatchRows;

/* A row, or one alternative of its or-pattern, seen from the part being tested. */
typedef struct {
    MatchRow row;
    const Demand *demand; /* the row's on that part, or NULL */
    TypedPattern *head;   /* NULL if it accepts anything there */
} Entry;
typedef VEC(Entry) Entries;

typedef struct {
    Translator *translator;
    Arena *arena;
    Subject subject;
    uint64_t budget;
} Matcher;

/* `failure` is where to go when no row matches, and NULL if that cannot happen. */
static Lambda *compile_rows(Matcher *m, MatchRows rows, LambdaLabel *failure);

/* ---- Rows ---- */

static MatchRows rows_between(MatchRows rows, uint32_t from, uint32_t to)
{
    return (MatchRows){ rows.items + from, to - from, 0 };
}

/* Binds the names that stand at the top of `pattern`, and returns what is left to test. */
static TypedPattern *bind_names(Matcher *m, MatchRow *row, const Part *part, TypedPattern *pattern)
{
    while (pattern != NULL &&
           (pattern->kind == TYPED_PATTERN_ALIAS || pattern->kind == TYPED_PATTERN_VARIABLE)) {
        Bound *bound = ARENA_NEW(m->arena, Bound);
        *bound = (Bound){ pattern->binding.ident, part, row->bound };
        row->bound = bound;
        pattern = pattern->kind == TYPED_PATTERN_ALIAS ? pattern->binding.pattern : NULL;
    }
    return head_strip(pattern);
}

static void prepend_demand(Matcher *m, MatchRow *row, Part *part, TypedPattern *pattern)
{
    pattern = bind_names(m, row, part, pattern);
    if (pattern == NULL)
        return;
    Demand *demand = ARENA_NEW(m->arena, Demand);
    *demand = (Demand){ part, pattern, row->demands };
    row->demands = demand;
}

/* The entry's row, with the demands on `arguments` in place of that on their parent. */
static MatchRow advance(Matcher *m, const Entry *entry, Part *arguments)
{
    MatchRow row = entry->row;
    if (entry->demand == NULL)
        return row;
    row.demands = entry->demand->next;
    for (uint32_t i = entry->head != NULL ? head_arity(entry->head) : 0; i-- > 0;)
        prepend_demand(m, &row, &arguments[i], head_argument(entry->head, i));
    const Demand *rest = row.demands, **link = &row.demands;
    for (const Demand *earlier = entry->row.demands; earlier != entry->demand;
         earlier = earlier->next) {
        Demand *copy = arena_copy(m->arena, earlier, sizeof *earlier);
        *link = copy;
        link = &copy->next;
    }
    *link = rest;
    return row;
}

/* Counts nodes into `*weight`, until it reaches `limit`. */
static void weigh(TypedPattern *pattern, uint64_t *weight, uint64_t limit)
{
    const TypedPattern *head = head_strip(pattern);
    if (head == NULL || ++*weight >= limit)
        return;
    if (head->kind == TYPED_PATTERN_OR) {
        weigh(head->either.left, weight, limit);
        weigh(head->either.right, weight, limit);
        return;
    }
    for (uint32_t i = 0; i < head_arity(head) && *weight < limit; i++)
        weigh(head_argument(head, i), weight, limit);
}

/* What a copy of the entry costs, once its part has been tested. */
static uint64_t entry_weight(const Entry *entry)
{
    uint64_t weight = 0;
    for (const Demand *demand = entry->row.demands; demand != NULL && weight < MAX_WEIGHT;
         demand = demand->next)
        if (demand != entry->demand)
            weigh(demand->pattern, &weight, MAX_WEIGHT);
    return weight;
}

static bool afford(Matcher *m, uint64_t cost)
{
    if (cost > m->budget)
        return false;
    m->budget -= cost;
    return true;
}

/* Rows that hash alike compile to the same code. */
static uint64_t hash_rows(MatchRows rows)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        const MatchRow *row = &rows.items[i];
        hash = hash_combine(hash_combine(hash, MAP_KEY(row->action)), MAP_KEY(row->bound));
        for (const Demand *demand = row->demands; demand != NULL; demand = demand->next)
            hash =
                hash_combine(hash_combine(hash, MAP_KEY(demand->part)), MAP_KEY(demand->pattern));
    }
    return hash | 1;
}

/* ---- Leaves ---- */

static Lambda *fail_to(Matcher *m, LambdaLabel *failure)
{
    LambdaUnit *unit = m->translator->unit;
    return failure != NULL ? lambda_exit(unit, failure, (Lambdas){ 0 })
                           : lambda_new(unit, LAMBDA_UNREACHABLE);
}

static Lambda *part_value(Matcher *m, const Part *part, const Shape *shape)
{
    Translator *t = m->translator;
    if (part->variable != NULL)
        return lambda_use(t->unit, part->variable);
    if (part->parent != NULL)
        return match_load(t, part->parent->variable, part->parent_head, part->index, shape);
    return translate_block(t, 0, lambda_uses(t->unit, m->subject.components), m->subject.mode,
                           m->subject.loc);
}

static Lambda *enter_action(Matcher *m, const MatchRow *row)
{
    const Action *action = row->action;
    Map parts = { 0 };
    for (const Bound *bound = row->bound; bound != NULL; bound = bound->next)
        map_put(m->arena, &parts, MAP_KEY(bound->ident), bound->part);
    Lambdas arguments = { 0 };
    for (uint32_t i = 0; i < action->idents.count; i++) {
        Lambda *value = part_value(m, map_get(&parts, MAP_KEY(action->idents.items[i])),
                                   action->label->parameters.items[i]->shape);
        vec_push(m->arena, &arguments, value);
    }
    return lambda_exit(m->translator->unit, action->label, arguments);
}

/* Puts the guard and its action around `entry`, which exits to them. */
static Lambda *attach_guard(Matcher *m, const Action *action, Lambda *entry, Lambda *refusal)
{
    LambdaUnit *unit = m->translator->unit;
    return lambda_catch(unit, action->label, entry,
                        lambda_if(unit, action->guard, action->body, refusal));
}

static Lambda *compile_leaf(Matcher *m, MatchRows rows, LambdaLabel *failure)
{
    const Action *action = rows.items[0].action;
    Lambda *entry = enter_action(m, &rows.items[0]);
    if (action->guard == NULL)
        return entry;
    return attach_guard(m, action, entry,
                        compile_rows(m, rows_between(rows, 1, rows.count), failure));
}

/* ---- Testing one part ---- */

/* The rows that go on when the part has one head. */
typedef struct {
    const TypedPattern *head;
    Part *arguments;
    bool *is_wanted; /* for each argument */
    MatchRows rows;
} Group;
typedef VEC(Group *) Groups;

static Group *new_group(Matcher *m, const Part *part, const TypedPattern *head)
{
    uint32_t arity = head_arity(head);
    Group *group = ARENA_NEW(m->arena, Group);
    group->head = head;
    group->arguments = ARENA_ARRAY(m->arena, Part, arity);
    group->is_wanted = ARENA_ARRAY(m->arena, bool, arity);
    for (uint32_t i = 0; i < arity; i++)
        group->arguments[i] =
            (Part){ part->variable == NULL ? m->subject.components.items[i] : NULL, part, head, i };
    return group;
}

/* Makes a group for each head, and notes in `by_key` where to find it. */
static Groups find_groups(Matcher *m, const Part *part, Entries entries, Map *by_key)
{
    Groups groups = { 0 };
    for (uint32_t i = 0; i < entries.count; i++) {
        const TypedPattern *head = entries.items[i].head;
        if (head == NULL || map_get(by_key, head_key(head)) != NULL)
            continue;
        vec_push(m->arena, &groups, new_group(m, part, head));
        map_put(m->arena, by_key, head_key(head), vec_last(&groups));
    }
    return groups;
}

/* Returns the rows that accept any head. */
static MatchRows fill_groups(Matcher *m, Entries entries, Groups groups, const Map *by_key)
{
    MatchRows others = { 0 };
    for (uint32_t i = 0; i < entries.count; i++) {
        const TypedPattern *head = entries.items[i].head;
        Group *group = head != NULL ? map_get(by_key, head_key(head)) : NULL;
        MatchRow row = advance(m, &entries.items[i], group != NULL ? group->arguments : NULL);
        vec_push(m->arena, group != NULL ? &group->rows : &others, row);
        for (uint32_t j = 0; group == NULL && j < groups.count; j++)
            vec_push(m->arena, &groups.items[j]->rows, row);
        for (uint32_t j = 0; group != NULL && j < head_arity(head); j++) {
            const TypedPattern *argument = head_argument(head, j);
            group->is_wanted[j] |= head->kind == TYPED_PATTERN_LAZY ||
                                   (argument != NULL && argument->kind != TYPED_PATTERN_ANY);
        }
    }
    return others;
}

static void load_part(Matcher *m, LambdaChain *chain, Part *part)
{
    part->variable = chain_name(m->translator->unit, chain, part_value(m, part, NULL), NULL);
}

static Lambda *compile_group(Matcher *m, const Group *group, LambdaLabel *failure)
{
    LambdaChain chain = { 0 };
    for (uint32_t i = 0; i < head_arity(group->head); i++)
        if (group->is_wanted[i] && !match_load_is_stable(group->head, i))
            load_part(m, &chain, &group->arguments[i]);
    return chain_end(&chain, compile_rows(m, group->rows, failure));
}

static Lambda *compile_groups(Matcher *m, const Part *part, Groups groups, MatchRows others,
                              LambdaLabel *failure)
{
    LambdaUnit *unit = m->translator->unit;
    bool is_complete = match_heads_are_complete(groups.items[0]->head, groups.count);
    if (groups.count == 1 && is_complete)
        return compile_group(m, groups.items[0], failure);
    LambdaChain catches = { 0 };
    Branches branches = { 0 };
    Map targets = { 0 };
    for (uint32_t i = 0; i < groups.count; i++) {
        uint64_t key = hash_rows(groups.items[i]->rows);
        if (map_get(&targets, key) == NULL) {
            LambdaLabel *target = lambda_label(unit);
            map_put(m->arena, &targets, key, target);
            Lambda *arm =
                lambda_catch(unit, target, NULL, compile_group(m, groups.items[i], failure));
            chain_append(&catches, arm, &arm->catch_.body);
        }
        vec_push(m->arena, &branches, (Branch){ groups.items[i]->head, map_get(&targets, key) });
    }
    LambdaLabel *otherwise = is_complete ? NULL : failure;
    if (!is_complete && others.count > 0) {
        otherwise = lambda_label(unit);
        Lambda *arm = lambda_catch(unit, otherwise, NULL, compile_rows(m, others, failure));
        chain_append(&catches, arm, &arm->catch_.body);
    }
    return chain_end(&catches, match_test(m->translator, part->variable, branches, otherwise));
}

static bool is_extension(const TypedPattern *head)
{
    return head != NULL && head->kind == TYPED_PATTERN_CONSTRUCT &&
           head->construct.constructor->repr == CONSTRUCTOR_EXTENSION;
}

/* Whether one test can serve all the entries. Each branch then gets a copy of those that accept
 * any head; and two extension constructors may be one at run time. */
static bool can_test_once(Matcher *m, Entries entries, Groups groups)
{
    const TypedPattern *head = groups.items[0]->head;
    if (is_extension(head) && groups.count > 1)
        return false;
    uint64_t copies = groups.count - match_heads_are_complete(head, groups.count), weight = 0;
    for (uint32_t i = 0; copies > 0 && i < entries.count; i++) {
        const Entry *entry = &entries.items[i];
        if (entry->head != NULL)
            continue;
        if (entry->row.action->guard != NULL)
            return false;
        weight += entry_weight(entry);
    }
    return afford(m, copies * weight);
}

static bool share_a_run(const TypedPattern *a, const TypedPattern *b)
{
    if (a == NULL || b == NULL)
        return a == b;
    return !is_extension(a) || head_key(a) == head_key(b);
}

static Lambda *compile_entries(Matcher *m, const Part *part, Entries entries, LambdaLabel *failure);

/* Tries in turn each run of entries that one test can serve without copies. */
static Lambda *compile_runs(Matcher *m, const Part *part, Entries entries, LambdaLabel *failure)
{
    LambdaUnit *unit = m->translator->unit;
    LambdaChain chain = { 0 };
    for (uint32_t start = 0, end = 0;; start = end) {
        while (end < entries.count &&
               share_a_run(entries.items[start].head, entries.items[end].head))
            end++;
        Entries run = { entries.items + start, end - start, 0 };
        if (end == entries.count)
            return chain_end(&chain, compile_entries(m, part, run, failure));
        LambdaLabel *next = lambda_label(unit);
        Lambda *attempt = lambda_catch(unit, next, compile_entries(m, part, run, next), NULL);
        chain_append(&chain, attempt, &attempt->catch_.handler);
    }
}

static Lambda *compile_entries(Matcher *m, const Part *part, Entries entries, LambdaLabel *failure)
{
    Map by_key = { 0 };
    Groups groups = find_groups(m, part, entries, &by_key);
    if (groups.count > 0 && !can_test_once(m, entries, groups))
        return compile_runs(m, part, entries, failure);
    MatchRows others = fill_groups(m, entries, groups, &by_key);
    if (groups.count == 0)
        return compile_rows(m, others, failure);
    return compile_groups(m, part, groups, others, failure);
}

/* ---- Or-patterns ---- */

/* Adds an entry for each alternative of `pattern`. One whose type contradicts that of the first
 * head belongs to a GADT row that cannot match here. */
static void add_entries(Matcher *m, Entries *entries, Entry entry, TypedPattern *pattern,
                        const TypedPattern **first_head)
{
    entry.head = pattern != NULL ? bind_names(m, &entry.row, entry.demand->part, pattern) : NULL;
    if (entry.head != NULL && entry.head->kind == TYPED_PATTERN_OR) {
        add_entries(m, entries, entry, entry.head->either.left, first_head);
        add_entries(m, entries, entry, entry.head->either.right, first_head);
        return;
    }
    if (*first_head == NULL)
        *first_head = entry.head;
    if (entry.head == NULL || heads_are_coherent(*first_head, entry.head))
        vec_push(m->arena, entries, entry);
}

/* A guard must exist once, so all the ways of matching the row at `index` lead to it, and its
 * refusal starts again with the later rows. */
static Lambda *share_guard(Matcher *m, MatchRows rows, uint32_t index, LambdaLabel *failure)
{
    LambdaUnit *unit = m->translator->unit;
    const Action *guarded = rows.items[index].action;
    Action *plain = arena_copy(m->arena, guarded, sizeof *guarded);
    plain->guard = NULL;
    rows.items[index].action = plain;
    LambdaLabel *later = lambda_label(unit);
    Lambda *first = compile_rows(m, rows_between(rows, 0, index + 1), later);
    return lambda_catch(unit, later, attach_guard(m, guarded, first, fail_to(m, later)),
                        compile_rows(m, rows_between(rows, index + 1, rows.count), failure));
}

static Lambda *split_rows(Matcher *m, MatchRows rows, uint32_t index, LambdaLabel *failure)
{
    LambdaUnit *unit = m->translator->unit;
    LambdaLabel *later = lambda_label(unit);
    Lambda *first = compile_rows(m, rows_between(rows, 0, index), later);
    return lambda_catch(unit, later, first,
                        compile_rows(m, rows_between(rows, index, rows.count), failure));
}

/* Matches the row's first demand, an or-pattern, by itself, and joins before the others. */
static Lambda *isolate_alternatives(Matcher *m, MatchRow row, LambdaLabel *failure)
{
    LambdaUnit *unit = m->translator->unit;
    const Demand *demand = row.demands;
    BoundVariables variables = { 0 };
    typed_pattern_variables(m->arena, demand->pattern, &variables);
    Action *join = ARENA_NEW(m->arena, Action);
    join->label = lambda_label(unit);
    row.demands = demand->next;
    for (uint32_t i = 0; i < variables.count; i++) {
        Ident *ident = variables.items[i].ident;
        Part *part = ARENA_NEW(m->arena, Part);
        part->variable = lambda_variable(unit, ident->name, NULL);
        vec_push(m->arena, &join->idents, ident);
        vec_push(m->arena, &join->label->parameters, part->variable);
        row.bound = arena_copy(m->arena, &(Bound){ ident, part, row.bound }, sizeof(Bound));
    }
    MatchRow alone = { .action = join };
    prepend_demand(m, &alone, demand->part, demand->pattern);
    Lambda *alternatives = compile_rows(m, (MatchRows){ &alone, 1, 1 }, failure);
    return lambda_catch(unit, join->label, alternatives,
                        compile_rows(m, (MatchRows){ &row, 1, 1 }, failure));
}

/* ---- Choosing the next test ---- */

static const Demand *demand_on(const MatchRow *row, const Part *part)
{
    const Demand *demand = row->demands;
    while (demand != NULL && demand->part != part)
        demand = demand->next;
    return demand;
}

static Lambda *test_part(Matcher *m, MatchRows rows, const Part *part, LambdaLabel *failure)
{
    Entries entries = { 0 };
    const TypedPattern *first_head = NULL;
    for (uint32_t i = 0; i < rows.count; i++) {
        Entry entry = { rows.items[i], demand_on(&rows.items[i], part), NULL };
        bool is_guarded = entry.row.action->guard != NULL;
        uint32_t before = entries.count;
        add_entries(m, &entries, entry, entry.demand != NULL ? entry.demand->pattern : NULL,
                    &first_head);
        uint64_t alternatives = entries.count - before;
        if (alternatives > 1 && is_guarded)
            return share_guard(m, rows, i, failure);
        if (alternatives > 1 && !afford(m, (alternatives - 1) * entry_weight(&entry)))
            return rows.count > 1 ? split_rows(m, rows, i > 0 ? i : 1, failure)
                                  : isolate_alternatives(m, entry.row, failure);
        if (entry.row.demands == NULL && !is_guarded)
            break;
    }
    return compile_entries(m, part, entries, failure);
}

static Lambda *compile_rows(Matcher *m, MatchRows rows, LambdaLabel *failure)
{
    if (rows.count == 0)
        return fail_to(m, failure);
    if (rows.items[0].demands == NULL)
        return compile_leaf(m, rows, failure);
    Part *part = rows.items[0].demands->part;
    LambdaVariable *outside = part->variable;
    LambdaChain chain = { 0 };
    if (part->parent != NULL)
        load_part(m, &chain, part);
    Lambda *term = chain_end(&chain, test_part(m, rows, part, failure));
    part->variable = outside;
    return term;
}

Action *match_action(Translator *t, const TypedPattern *pattern)
{
    Action *action = ARENA_NEW(t->arena, Action);
    action->idents = translate_binders(t, pattern);
    action->label = lambda_label(t->unit);
    for (uint32_t i = 0; i < action->idents.count; i++)
        vec_push(t->arena, &action->label->parameters,
                 translate_variable(t, action->idents.items[i]));
    return action;
}

Lambda *match_compile(Translator *t, Subject subject, MatchCases cases, Lambda *failure)
{
    Matcher m = { t, t->arena, subject, 0 };
    Part whole = { .variable = subject.variable };
    MatchRows rows = { 0 };
    for (uint32_t i = 0; i < cases.count; i++) {
        MatchRow row = { .action = cases.items[i].action };
        prepend_demand(&m, &row, &whole, cases.items[i].pattern);
        vec_push(t->arena, &rows, row);
        weigh(cases.items[i].pattern, &m.budget, UINT64_MAX);
        if (head_strip(cases.items[i].pattern) != NULL)
            translate_note_type(t, cases.items[i].pattern->env, cases.items[i].pattern->type);
    }
    m.budget = BASE_BUDGET + m.budget * BUDGET_PER_NODE;
    if (failure == NULL)
        return compile_rows(&m, rows, NULL);
    LambdaLabel *label = lambda_label(t->unit);
    return lambda_catch(t->unit, label, compile_rows(&m, rows, label), failure);
}
