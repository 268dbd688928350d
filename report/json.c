#include "report/json.h"

#include "compiler/support/printable.h"

#include <string.h>

json_t *json_of_figure(Figure figure)
{
    if (!isfinite(figure))
        return json_null();
    return fabs(figure) < 9e18 && figure == floor(figure) ? json_integer((json_int_t)figure)
                                                          : json_real(figure);
}

/* Bytes that are not UTF-8 become \xNN. NULL becomes null. */
static json_t *json_of_bytes(Bytes text)
{
    if (text.data == NULL)
        return json_null();
    json_t *string = json_stringn(text.data, text.length);
    if (string != NULL)
        return string;
    Buffer printable = { 0 };
    buffer_add_printable(&printable, text.data, text.length);
    string = json_stringn(printable.data, printable.length);
    buffer_free(&printable);
    return string;
}

json_t *json_of_text(const char *text)
{
    return json_of_bytes((Bytes){ text, text ? strlen(text) : 0 });
}

json_t *json_of_symbol(const Symbol *symbol)
{
    return symbol ? json_of_bytes((Bytes){ symbol->text, symbol->length }) : json_null();
}

void json_print_line(FILE *stream, json_t *value)
{
    char *text = checked_memory(
        json_dumps(value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12)));
    fputs(text, stream);
    fputc('\n', stream);
    free(text);
    json_decref(value);
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static void set_text(json_t *object, const char *key, const char *text)
{
    set(object, key, json_of_text(text));
}

static void set_symbol(json_t *object, const char *key, const Symbol *symbol)
{
    set(object, key, json_of_symbol(symbol));
}

static void set_figure(json_t *object, const char *key, Figure figure)
{
    set(object, key, json_of_figure(figure));
}

static void set_if_known(json_t *object, const char *key, Figure figure)
{
    if (is_known(figure))
        set_figure(object, key, figure);
}

/* Adds an array of `convert` applied to each item of a vector. */
#define SET_LIST(object, key, vec, convert) \
    do { \
        json_t *list = json_array(); \
        for (uint32_t index = 0; index < (vec)->count; index++) \
            json_array_append_new(list, convert((vec)->items[index])); \
        set(object, key, list); \
    } while (0)

static json_t *with_loc(json_t *object, Loc loc)
{
    set_symbol(object, "file", loc.file);
    set_figure(object, "line", loc.file ? loc.line : ABSENT);
    set_figure(object, "column", loc.file ? loc.column : ABSENT);
    return object;
}

static json_t *json_of_change(Figure before, Figure after)
{
    return json_pack("{s:o,s:o}", "before", json_of_figure(before), "after", json_of_figure(after));
}

static void set_call_evidence(json_t *object, const Decision *decision)
{
    set_figure(object, "size", decision->size);
    set_figure(object, "benefit", decision->benefit);
    set_figure(object, "threshold", decision->threshold);
    set_figure(object, "margin", decision_margin(decision));
    set_figure(object, "measured", decision->measured);
    if (decision->is_lower_bound)
        set(object, "lower_bound", json_true());
    set_symbol(object, "limit", decision->limit);
    set_figure(object, "depth", decision->depth);
    set(object, "tail", json_boolean(decision->is_tail));
    if (decision->earned_by != NULL || is_known(decision->size_after))
        set_symbol(object, "earned_by", decision->earned_by);
    if (!is_known(decision->size_after))
        return;
    set_figure(object, "size_after", decision->size_after);
    set_figure(object, "weight", decision->weight);
    json_t *removed = json_object();
    for (int saving = 0; saving < SAVING_COUNT; saving++)
        set_figure(removed, saving_key(saving), decision->removed[saving]);
    set(object, "removed", removed);
}

static json_t *json_of_chain(const Site *site)
{
    json_t *chain = json_array();
    for (; site->via != NULL; site = site->via) {
        json_t *link = json_pack("{s:o}", "function", json_of_symbol(site->owner));
        json_array_insert_new(chain, 0, with_loc(link, site->via->loc));
    }
    return chain;
}

static json_t *json_of_decision(const Site *site, const Decision *decision)
{
    json_t *object = json_object();
    set_text(object, "id", site_id(site));
    set_text(object, "kind", site_kind_key(site->kind));
    set_symbol(object, "pass", decision->pass);
    set_symbol(object, "caller", site->caller->name);
    set_symbol(object, "function", decision->function);
    with_loc(object, site->loc);
    set_text(object, "outcome", outcome_key(decision->outcome));
    set_symbol(object, "reason", decision->reason);
    switch (site->kind) {
    case SITE_CALL:
        set_call_evidence(object, decision);
        break;
    case SITE_LOOP:
        set(object, "blocker",
            decision->blocker.file ? with_loc(json_object(), decision->blocker) : json_null());
        SET_LIST(object, "invariant", &decision->invariant, json_of_symbol);
        set(object, "still_recursive", json_boolean(decision->still_recursive));
        break;
    case SITE_ALLOC:
        set_symbol(object, "what", decision->what);
        set_figure(object, "words", decision->words);
        set_if_known(object, "words_allocated", site_words(site));
        break;
    }
    set_figure(object, "loop_depth", decision->loop_depth);
    if (decision->eliminated)
        set(object, "eliminated", json_true());
    set(object, "chain", json_of_chain(site));
    if (site->unit->build->has_profile)
        set_figure(object, "count", site->count);
    return object;
}

json_t *json_of_site(const Site *site)
{
    return json_of_decision(site, site->final);
}

static json_t *json_of_inlined(Inlined inlined)
{
    return json_pack("{s:o,s:o,s:I}", "name", json_of_symbol(inlined.name), "size",
                     json_of_figure(inlined.size), "count", (json_int_t)inlined.count);
}

json_t *json_of_function(const Function *function)
{
    json_t *object = json_object();
    set_symbol(object, "name", function->name);
    set_symbol(object, "symbol", function->symbol);
    set_figure(object, "size", function->size);
    set_figure(object, "bytes", function->bytes);
    set(object, "allocates_in_caller_region", json_boolean(function->allocates_in_caller_region));
    with_loc(object, function->loc);
    set_figure(object, "size_before", function->size_before);
    set_symbol(object, "definition", function->definition);
    set(object, "wrapper", json_boolean(function->is_wrapper));
    set_text(object, "copied_at", function->copied_at ? site_id(function->copied_at) : NULL);
    set_figure(object, "missed_benefit", function_missed_benefit(function));
    SET_LIST(object, "inlined", &function->inlined, json_of_inlined);
    set_if_known(object, "count", function_executions(function));
    return object;
}

static json_t *json_of_budget_line(BudgetLine line)
{
    return json_pack("{s:I,s:I,s:o}", "line", (json_int_t)line.line, "size", (json_int_t)line.size,
                     "text", json_of_bytes(line.text));
}

static json_t *json_of_id(const Site *site)
{
    return json_of_text(site_id(site));
}

json_t *json_of_story(const Story *story, const Sites *others)
{
    const Site *site = story->site;
    json_t *object = json_of_site(site), *history = json_array();
    for (uint32_t i = 0; i < site->history.count; i++)
        json_array_append_new(history, json_of_decision(site, site->history.items[i]));
    set(object, "history", history);
    set(object, "flip", json_null());
    if (story->flip.count > 0)
        SET_LIST(object, "flip", &story->flip, json_of_text);
    set_text(object, "advice", story->advice);
    set(object, "source", story->source.length > 0 ? json_of_bytes(story->source) : json_null());
    SET_LIST(object, "budget", &story->budget, json_of_budget_line);
    SET_LIST(object, "others", others, json_of_id);
    return object;
}

static json_t *json_of_step(Step step)
{
    return json_of_text(step.text);
}

static json_t *json_of_flip(const Flip *flip)
{
    const Site *site = flip->site;
    const Decision *before = flip->before->final, *after = flip->after->final;
    json_t *object = json_object();
    set_text(object, "id", site_id(site));
    set_text(object, "kind", site_kind_key(site->kind));
    set_symbol(object, "caller", site->caller->name);
    set_symbol(object, "function", flip->function);
    set_text(object, "before", outcome_key(before->outcome));
    set_text(object, "after", outcome_key(after->outcome));
    with_loc(object, site->loc);
    set_text(object, "effect", effect_key(flip->effect));
    set_symbol(object, "reason_before", before->reason);
    set_symbol(object, "reason", after->reason);
    if (site->kind == SITE_CALL)
        set(object, "size", json_of_change(before->size, after->size));
    set_symbol(object, "cause", flip->cause->name);
    set_text(object, "follows", flip->parent ? site_id(flip->parent->site) : NULL);
    SET_LIST(object, "steps", &flip->steps, json_of_step);
    set_if_known(object, "count", flip->count);
    return object;
}

static json_t *json_of_cause(const Cause *cause)
{
    json_t *object = json_object();
    set_symbol(object, "cause", cause->name);
    set_text(object, "summary", cause->summary);
    set_text(object, "event", cause->event);
    with_loc(object, cause->loc);
    set_text(object, "effect", effect_key(cause->effect));
    set_figure(object, "bytes", cause->bytes);
    bool knows_allocations = build_is_own(cause->flips.items[0]->site->unit->build);
    set_figure(object, "allocations_gained",
               knows_allocations ? cause->allocations_gained : ABSENT);
    set_figure(object, "allocations_lost", knows_allocations ? cause->allocations_lost : ABSENT);
    set_if_known(object, "count", cause->count);
    set_if_known(object, "words", cause->words);
    SET_LIST(object, "flips", &cause->flips, json_of_flip);
    return object;
}

static json_t *json_of_near_flip(NearFlip near)
{
    json_t *object = json_of_site(near.after);
    set_figure(object, "margin_before", decision_margin(near.before->final));
    return object;
}

static json_t *json_of_edit(Edit edit)
{
    const Definition *definition = edit.after ? edit.after : edit.before;
    json_t *object = json_object();
    set_symbol(object, "name", definition->name);
    set_text(object, "kind", definition_kind_key(definition->kind));
    set_text(object, "change", !edit.before ? "added" : !edit.after ? "removed" : "edited");
    with_loc(object, definition->loc);
    set(object, "executions", json_of_change(edit.executions_before, edit.executions_after));
    set(object, "words", json_of_change(edit.words_before, edit.words_after));
    return object;
}

json_t *json_of_diff(const Diff *diff)
{
    json_t *object = json_object();
    SET_LIST(object, "causes", &diff->causes, json_of_cause);
    SET_LIST(object, "added", &diff->added, json_of_site);
    SET_LIST(object, "removed", &diff->removed, json_of_site);
    set(object, "bytes", json_of_change(diff->bytes_before, diff->bytes_after));
    SET_LIST(object, "near_flips", &diff->near_flips, json_of_near_flip);
    SET_LIST(object, "edits", &diff->edits, json_of_edit);
    set_figure(object, "regressions", diff->regressions);
    set_figure(object, "improvements", diff->improvements);
    set_figure(object, "changed_units", diff->changed_units);
    return object;
}

json_t *json_of_culprits(const Culprits *culprits)
{
    json_t *object = json_object();
    SET_LIST(object, "flips", &culprits->flips, json_of_flip);
    set_figure(object, "searched", culprits->searched);
    set_figure(object, "builds", culprits->builds);
    set_text(object, "problem", culprits->problem);
    return object;
}

json_t *json_of_replay_entry(const Site *site, const Decision *decision)
{
    return json_pack("{s:o,s:s,s:o,s:b}", "id", json_of_id(site), "outcome",
                     outcome_key(decision->outcome), "pass", json_of_symbol(decision->pass),
                     "optional", true);
}

json_t *json_of_timings(const Timing *before, const Timing *after)
{
    json_t *object = json_of_change(before->mean, after->mean);
    set(object, "noise", json_of_change(timing_noise(before), timing_noise(after)));
    set_figure(object, "runs", after->runs);
    return object;
}

static json_t *json_of_violation(Violation violation)
{
    json_t *object = json_object();
    set_text(object, "rule", rule_key(violation.rule));
    set_text(object, "message", violation.message);
    set_text(object, "allow", violation.allow_line);
    set_symbol(object, "cause", violation.flip ? violation.flip->cause->name : NULL);
    set(object, "site", violation.site ? json_of_site(violation.site) : json_null());
    return object;
}

json_t *json_of_gate(const Gate *gate)
{
    json_t *object = json_pack("{s:b}", "passed", gate->violations.count == 0),
           *stale = json_array();
    SET_LIST(object, "failures", &gate->violations, json_of_violation);
    SET_LIST(object, "allowed", &gate->allowed, json_of_violation);
    for (uint32_t i = 0; i < gate->allowances.count; i++)
        if (!gate->allowances.items[i]->is_used)
            json_array_append_new(stale, json_of_text(gate->allowances.items[i]->text));
    set(object, "stale", stale);
    return object;
}

static json_t *json_of_row(IrRow row)
{
    static const char *const kinds[] = { [ROW_SAME] = "same",
                                         [ROW_REMOVED] = "removed",
                                         [ROW_ADDED] = "added",
                                         [ROW_CHANGED] = "changed" };
    return json_pack("{s:s,s:o,s:o}", "kind", kinds[row.kind], "before",
                     json_of_bytes(row.left.text), "after", json_of_bytes(row.right.text));
}

json_t *json_of_ir_diff(const IrDiff *diff, const char *left_title, const char *right_title)
{
    json_t *object = json_object();
    set_text(object, "before", left_title);
    set_text(object, "after", right_title);
    set(object, "same", json_boolean(diff->hunks.count == 0));
    SET_LIST(object, "rows", &diff->rows, json_of_row);
    return object;
}
