#include "analyzer/gate.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "compiler/decisions/log_format.h"

#include <ctype.h>
#include <string.h>

const char *rule_key(Rule rule)
{
#define AS_KEY(id, key) key,
    static const char *const keys[] = { GATE_RULES(AS_KEY) };
#undef AS_KEY
    return keys[rule];
}

unsigned gate_parse_rules(Analyzer *analyzer, const Strings *keys)
{
    unsigned set = keys->count == 0 ? 1U << RULE_LOST_INLINE | 1U << RULE_LOST_LOOP : 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        Rule rule = RULE_LOST_INLINE;
        while (rule <= RULE_NEW_ALLOC && strcmp(keys->items[i], rule_key(rule)) != 0)
            rule++;
        if (rule <= RULE_NEW_ALLOC)
            set |= 1U << rule;
        else if (strcmp(keys->items[i], "none") != 0)
            analyzer_fail(analyzer,
                          "--fail-on takes lost-inline, lost-loop, new-alloc or none, not %s",
                          keys->items[i]);
    }
    return set;
}

/* Single spaces, no comment, and no "#2" after a name: inserting a lambda renumbers those. */
static const Symbol *canonical_line(Analyzer *analyzer, Bytes line)
{
    char *text = arena_alloc(&analyzer->arena, line.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < line.length; i++) {
        bool starts_word = length == 0 || text[length - 1] == ' ';
        char byte = line.data[i];
        char next = i + 1 < line.length ? line.data[i + 1] : ' ';
        if (byte == '#' && (length == 0 || (starts_word && next == ' ')))
            break;
        if (byte == '#' && isdigit((uint8_t)next))
            while (i + 1 < line.length && isdigit((uint8_t)line.data[i + 1]))
                i++;
        else if (!isspace((uint8_t)byte))
            text[length++] = byte;
        else if (!starts_word)
            text[length++] = ' ';
    }
    length -= length > 0 && text[length - 1] == ' ';
    return symbol_intern(analyzer->symbols, text, length);
}

static bool starts_with_rule(const char *line)
{
    size_t length = strcspn(line, " ");
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        if (strlen(rule_key(rule)) == length && strncmp(line, rule_key(rule), length) == 0)
            return true;
    return false;
}

void gate_read_allowances(Gate *gate, const char *path)
{
    Arena *arena = &gate->analyzer->arena;
    Bytes rest = analyzer_read(gate->analyzer, arena, path), line;
    for (uint32_t number = 1; log_next_line(&rest, &line); number++) {
        const Symbol *text = canonical_line(gate->analyzer, line);
        if (text->length == 0 || map_get(&gate->allowances_by_text, MAP_KEY(text)) != NULL)
            continue;
        if (!starts_with_rule(text->text))
            analyzer_fail(gate->analyzer,
                          "%s, line %u: expected a line that inlay check printed, such as "
                          "\"lost-inline Vec.dot in Main.run\"",
                          path, number);
        Allowance *allowance = ARENA_NEW(arena, Allowance);
        *allowance = (Allowance){ .path = path, .line = number, .text = text->text };
        vec_push(arena, &gate->allowances, allowance);
        map_put(arena, &gate->allowances_by_text, MAP_KEY(text), allowance);
    }
}

/* `subject` completes the line that would allow it. */
static void report(Gate *gate, Violation violation, const char *subject)
{
    Arena *arena = &gate->analyzer->arena;
    const char *line = arena_format(arena, "%s %s", rule_key(violation.rule), subject);
    const Symbol *text = canonical_line(gate->analyzer, (Bytes){ line, strlen(line) });
    violation.allow_line = text->text;
    Allowance *allowance = map_get(&gate->allowances_by_text, MAP_KEY(text));
    if (allowance != NULL) {
        allowance->is_used = true;
        vec_push(arena, &gate->allowed, violation);
    } else {
        vec_push(arena, &gate->violations, violation);
    }
}

/* Names only, so that it survives edits elsewhere. */
static const char *subject_of(Arena *arena, const Site *site, const Symbol *function)
{
    if (site->kind == SITE_LOOP)
        return describe_name(function);
    const Symbol *what = site->kind == SITE_ALLOC ? site->final->what : function;
    return arena_format(arena, "%s in %s", describe_name(what), site->caller->name->text);
}

/* RULE_COUNT if it breaks none of the `enabled` rules. */
static Rule broken_rule(const Flip *flip, unsigned enabled)
{
    static const Rule by_kind[] = {
        [SITE_CALL] = RULE_LOST_INLINE, [SITE_LOOP] = RULE_LOST_LOOP, [SITE_ALLOC] = RULE_NEW_ALLOC
    };
    Rule rule = by_kind[flip->site->kind];
    bool applies = flip->is_listed && flip->effect == EFFECT_REGRESSION && (enabled >> rule & 1) &&
                   (rule != RULE_NEW_ALLOC || flip->after->final->outcome == OUTCOME_HEAP);
    return applies ? rule : RULE_COUNT;
}

/* Accepting a lost inlining accepts the ones that only follow from it. */
static bool follows_from_violation(const Flip *flip, unsigned enabled)
{
    for (const Flip *parent = flip->parent; parent != NULL; parent = parent->parent)
        if (broken_rule(parent, enabled) == broken_rule(flip, enabled))
            return true;
    return false;
}

void gate_check_diff(Gate *gate, const Diff *diff, unsigned enabled)
{
    Arena *arena = &gate->analyzer->arena;
    for (uint32_t i = 0; i < diff->flips.count; i++) {
        const Flip *flip = diff->flips.items[i];
        Rule rule = broken_rule(flip, enabled);
        if (rule == RULE_COUNT || follows_from_violation(flip, enabled))
            continue;
        const char *message =
            arena_format(arena, "%s: %s", flip_describe(arena, flip), flip_because(arena, flip));
        report(gate, (Violation){ rule, flip->site, flip, message, NULL },
               subject_of(arena, flip->site, flip->function));
    }
    for (uint32_t i = 0; i < diff->added.count && (enabled >> RULE_NEW_ALLOC & 1); i++) {
        const Site *site = diff->added.items[i];
        if (site->final->outcome != OUTCOME_HEAP || site->final->eliminated ||
            diff_function_partner(diff, site->caller) == NULL)
            continue;
        const char *message =
            arena_format(arena, "%s has a new allocation, the %s: %s", site->caller->name->text,
                         describe_site(arena, site), site->final->explanation);
        report(gate, (Violation){ RULE_NEW_ALLOC, site, NULL, message, NULL },
               subject_of(arena, site, NULL));
    }
}

void gate_check_growth(Gate *gate, const Diff *diff, const char *limit)
{
    Arena *arena = &gate->analyzer->arena;
    char *end;
    double amount = strtod(limit, &end);
    if (end == limit || !isfinite(amount) || amount < 0 || (*end && strcmp(end, "%") != 0))
        analyzer_fail(gate->analyzer, "--max-growth takes bytes or a percentage, as in 2%%, not %s",
                      limit);
    Figure before = diff->bytes_before, after = diff->bytes_after;
    if (!is_known(after - before))
        analyzer_fail(gate->analyzer, "--max-growth needs code sizes, which these records lack");
    if (after - before <= (*end ? before * amount / 100 : amount))
        return;
    const char *message = arena_format(
        arena, "machine code %s bytes (%+.1f%%), past the limit of %s",
        describe_resize(arena, before, after), 100 * (after - before) / fmax(before, 1), limit);
    vec_push(arena, &gate->violations, (Violation){ .rule = RULE_MAX_GROWTH, .message = message });
}

static void report_site(Gate *gate, Rule rule, const Site *site, const char *problem)
{
    Arena *arena = &gate->analyzer->arena;
    const char *comparison = describe_comparison(arena, site->final);
    const char *message = arena_format(arena, "%s: %s%s%s%s", problem, site->final->explanation,
                                       *comparison ? " (" : "", comparison, *comparison ? ")" : "");
    report(gate, (Violation){ rule, site, NULL, message, NULL },
           subject_of(arena, site, site->final->function));
}

static void require_outcome(Gate *gate, Build *build, const Filter *filter, Rule rule,
                            const Symbol *name)
{
    Arena *arena = &gate->analyzer->arena;
    Outcome wanted = rule == RULE_REQUIRE_LOOP ? OUTCOME_LOOPIFIED : OUTCOME_INLINED;
    Sites sites = build_sites(build, filter);
    bool has_site = false;
    for (uint32_t i = 0; i < sites.count; i++) {
        const Site *site = sites.items[i];
        if (site->kind != outcome_kind(wanted) || site->final->function != name)
            continue;
        has_site = true;
        if (site->final->outcome == wanted || site->final->eliminated || site_is_unsettled(site))
            continue;
        const char *problem = rule == RULE_REQUIRE_LOOP
                                  ? arena_format(arena, "%s is not a loop", name->text)
                                  : arena_format(arena, "%s is not inlined in %s", name->text,
                                                 site->caller->name->text);
        report_site(gate, rule, site, problem);
    }
    if (!has_site)
        analyzer_fail(gate->analyzer, "--%s %s matches nothing: %s records no %s", rule_key(rule),
                      name->text, build->path,
                      rule == RULE_REQUIRE_LOOP ? "recursion of it" : "call to it");
}

typedef struct {
    Functions pending;
    Map seen;
} Reach;

static void reach(Reach *reached, Function *function)
{
    Arena *arena = unit_arena(function->unit);
    if (map_get(&reached->seen, MAP_KEY(function)) != NULL)
        return;
    map_put(arena, &reached->seen, MAP_KEY(function), function);
    vec_push(arena, &reached->pending, function);
}

/* The bodies that a call which was not inlined may run. False if the logs do not hold them. */
static bool reach_callee(Reach *reached, const Site *call)
{
    Function *callee = site_function(call);
    if (call->final->outcome != OUTCOME_SPECIALISED) {
        if (callee != NULL && !callee->is_imported)
            reach(reached, callee);
        return callee != NULL && !callee->is_imported;
    }
    const Functions *functions = &call->unit->functions;
    for (uint32_t i = 0; i < functions->count; i++)
        if (functions->items[i]->copied_at == call && !functions->items[i]->is_wrapper)
            reach(reached, functions->items[i]);
    return true;
}

/* These lack [@@noalloc] only because they may raise or collect. */
static bool never_allocates(const Symbol *c_function)
{
    static const char *const names[] = {
        "caml_compare",      "caml_equal",      "caml_notequal",
        "caml_lessthan",     "caml_lessequal",  "caml_greaterthan",
        "caml_greaterequal", "caml_array_blit", "caml_array_fill"
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (symbol_is(c_function, names[i]))
            return true;
    return false;
}

static void report_c_calls(Gate *gate, const Symbol *name, const Function *function)
{
    Arena *arena = &gate->analyzer->arena;
    for (uint32_t i = 0; i < function->c_calls.count; i++) {
        const Symbol *callee = function->c_calls.items[i];
        const char *subject = arena_format(arena, "%s in %s", callee->text, function->name->text);
        const char *message =
            arena_format(arena, "%s may allocate in C, at the call to %s", name->text, subject);
        if (!never_allocates(callee))
            report(gate, (Violation){ .rule = RULE_REQUIRE_NO_ALLOC, .message = message }, subject);
    }
}

static void require_no_alloc(Gate *gate, Build *build, const Filter *filter, const Symbol *name)
{
    Arena *arena = &gate->analyzer->arena;
    Functions bodies = select_functions(build, name);
    if (bodies.count == 0 || !build_is_own(build))
        analyzer_fail(gate->analyzer,
                      "--require-no-alloc %s matches nothing: %s does not record its allocations",
                      name->text, build->path);
    Reach reached = { 0 };
    for (uint32_t i = 0; i < bodies.count; i++)
        if (!bodies.items[i]->is_wrapper)
            reach(&reached, bodies.items[i]);
    for (uint32_t i = 0; i < reached.pending.count; i++) {
        const Sites *sites = &reached.pending.items[i]->sites;
        if (filter_accepts_function(filter, reached.pending.items[i]))
            report_c_calls(gate, name, reached.pending.items[i]);
        for (uint32_t j = 0; j < sites->count; j++) {
            const Site *site = sites->items[j];
            Outcome outcome = site->final->outcome;
            bool is_call = outcome == OUTCOME_NOT_INLINED || outcome == OUTCOME_SPECIALISED;
            if (site->final->eliminated ||
                (is_call ? reach_callee(&reached, site) : outcome != OUTCOME_HEAP) ||
                !filter_accepts(filter, site))
                continue;
            const char *verb =
                is_call ? "may allocate in a body that the logs lack, at its" : "allocates the";
            report_site(
                gate, RULE_REQUIRE_NO_ALLOC, site,
                arena_format(arena, "%s %s %s", name->text, verb, describe_site(arena, site)));
        }
    }
}

void gate_require(Gate *gate, Build *build, const Filter *filter, Rule rule, const char *name)
{
    const Symbol *path = select_name(build, NULL, name);
    if (rule == RULE_REQUIRE_NO_ALLOC)
        require_no_alloc(gate, build, filter, path);
    else
        require_outcome(gate, build, filter, rule, path);
}
