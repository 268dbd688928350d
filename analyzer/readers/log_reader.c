/* Inlay's own logs, as docs/log-format.md describes them. */
#include "analyzer/readers/readers.h"

#include "analyzer/readers/json_lines.h"
#include "compiler/decisions/log_format.h"

#include <string.h>

/* Bounds the work on one site. No policy reaches it. */
enum { MAX_CHAIN = 20000 };

typedef struct {
    JsonLines lines;
    Unit *unit;
    Function *function; /* the one whose decisions are being read */
} Loader;

static const Symbol *get_symbol(Loader *l, const char *key)
{
    return lines_symbol(&l->lines, lines_field(&l->lines, key));
}

static const Symbol *get_optional(Loader *l, const char *key)
{
    return lines_optional_symbol(&l->lines, lines_field(&l->lines, key));
}

static Names get_names(Loader *l, const char *key)
{
    return lines_names(&l->lines, lines_field(&l->lines, key));
}

static uint64_t get_hash(Loader *l, const char *key)
{
    return lines_hash(&l->lines, lines_field(&l->lines, key));
}

static uint32_t get_count(Loader *l, const char *key)
{
    return lines_count(&l->lines, lines_field(&l->lines, key));
}

static Figure get_figure(Loader *l, const char *key)
{
    return lines_figure(&l->lines, lines_field(&l->lines, key));
}

static bool get_flag(const Loader *l, const char *key)
{
    const Value *flag = lines_field(&l->lines, key);
    return flag != NULL && flag->kind == VALUE_TRUE;
}

/* Takes the next item of an array. */
static uint32_t next_count(Loader *l, const Value **item)
{
    uint32_t count = lines_count(&l->lines, *item);
    *item = *item ? (*item)->next : NULL;
    return count;
}

static Loc get_loc(Loader *l, const char *file_key, const char *span_key)
{
    const Value *item = value_first(lines_field(&l->lines, span_key));
    if (item == NULL)
        return (Loc){ 0 };
    const Symbol *file = get_optional(l, file_key);
    Loc loc = { .file = file ? file : l->unit->source };
    loc.line = next_count(l, &item);
    loc.column = next_count(l, &item);
    loc.end_line = next_count(l, &item);
    loc.end_column = next_count(l, &item);
    return loc;
}

/* NULL if the field is missing. */
static Site *get_earlier_site(Loader *l, const char *key)
{
    if (lines_field(&l->lines, key) == NULL)
        return NULL;
    Site *site = unit_site(l->unit, get_hash(l, key));
    if (site == NULL || site->depth >= MAX_CHAIN)
        lines_fail(&l->lines, "an inlining chain is broken");
    return site;
}

static void read_definition(Loader *l)
{
    DefinitionKind kind = DEFINITION_VALUE;
    definition_kind_parse(get_symbol(l, "kind")->text, &kind);
    const Symbol *parent = get_optional(l, "parent");
    Definition *definition = unit_add_definition(
        l->unit, get_symbol(l, "name"), kind,
        parent ? map_get(&l->unit->definitions_by_name, MAP_KEY(parent)) : NULL);
    definition->hash = get_hash(l, "hash");
    definition->shape = get_hash(l, "shape");
    definition->outline = lines_field(&l->lines, "outline") ? get_hash(l, "outline") : 0;
    definition->loc = get_loc(l, "file", "span");
    definition->uses = get_names(l, "uses");
    definition->switches = get_names(l, "switches");
}

static Inlined read_inlined(JsonLines *lines, const Value *item)
{
    const Symbol *name = lines_symbol(lines, value_field(item, "name"));
    const Symbol *definition = lines_optional_symbol(lines, value_field(item, "definition"));
    return (Inlined){ .name = name,
                      .definition = definition ? definition : name,
                      .hash = lines_hash(lines, value_field(item, "hash")),
                      .size = lines_figure(lines, value_field(item, "size")),
                      .count = lines_count(lines, value_field(item, "count")),
                      .direct = lines_count(lines, value_field(item, "direct")) };
}

static Function *read_function(Loader *l, bool is_imported)
{
    Arena *arena = unit_arena(l->unit);
    const Symbol *name = get_symbol(l, "name"), *definition = get_optional(l, "definition");
    definition = definition ? definition : name;
    Function *function = is_imported ? unit_add_imported(l->unit, name, definition)
                                     : unit_add_function(l->unit, name, definition,
                                                         get_earlier_site(l, "copied_at"));
    const Symbol *role = get_optional(l, "role");
    function->is_wrapper = role != NULL && symbol_is(role, "wrapper");
    function->hash = get_hash(l, "hash");
    function->loc = get_loc(l, "file", "span");
    function->symbol = get_optional(l, "symbol");
    function->size = get_figure(l, "size");
    function->size_before = get_figure(l, "size_before");
    function->bytes = get_figure(l, "bytes");
    function->c_calls = get_names(l, "c_calls");
    function->allocates_in_caller_region = get_flag(l, "allocates_in_caller_region");
    for (const Value *item = value_first(lines_field(&l->lines, "lines")); item != NULL;) {
        uint32_t line = next_count(l, &item);
        vec_push(arena, &function->lines, (LineSize){ line, next_count(l, &item) });
    }
    for (const Value *item = value_first(lines_field(&l->lines, "inlined")); item != NULL;
         item = item->next)
        vec_push(arena, &function->inlined, read_inlined(&l->lines, item));
    return function;
}

static Site *read_place(Loader *l, SiteKind kind)
{
    uint64_t id = get_hash(l, "id");
    Site *site = unit_site(l->unit, id);
    if (id == 0 || (site != NULL && site->kind != kind))
        lines_fail(&l->lines, "an id is misused");
    if (site != NULL)
        return site;
    return unit_add_site(l->unit, (Site){ .id = id,
                                          .kind = kind,
                                          .owner = get_symbol(l, "owner"),
                                          .ordinal = get_count(l, "ordinal"),
                                          .loc = get_loc(l, "file", "span"),
                                          .via = get_earlier_site(l, "via") });
}

static void read_link(Loader *l)
{
    SiteKind kind = SITE_CALL;
    const Symbol *key = get_optional(l, "kind");
    if (key != NULL)
        site_kind_parse(key->text, &kind);
    read_place(l, kind);
}

static void read_call_evidence(Loader *l, Decision *decision)
{
    decision->is_tail = get_flag(l, "tail");
    decision->size = get_figure(l, "size");
    decision->depth = get_count(l, "depth");
    decision->limit = get_optional(l, "limit");
    decision->threshold = get_figure(l, "threshold");
    decision->measured = get_figure(l, "measured");
    decision->size_after = get_figure(l, "size_after");
    decision->benefit = or_zero(get_figure(l, "benefit"));
    decision->earned_by = get_optional(l, "earned_by");
    const Value *removed = lines_field(&l->lines, "removed");
    if (removed == NULL)
        return;
    decision->weight = get_figure(l, "weight");
    for (int saving = 0; saving < SAVING_COUNT; saving++)
        decision->removed[saving] =
            lines_count(&l->lines, value_field(removed, saving_key(saving)));
}

/* A site that several bodies share, as in a loop nest, has its verdicts recorded in each. */
static bool is_repeat(const Site *site, const Symbol *pass)
{
    for (uint32_t i = 0; i < site->history.count; i++)
        if (site->history.items[i]->pass == pass)
            return true;
    Pass this, last;
    return site->final != NULL && pass_parse(pass->text, &this) &&
           pass_parse(site->final->pass->text, &last) && this < last;
}

static void read_decision(Loader *l, SiteKind kind)
{
    Outcome outcome;
    if (!outcome_parse(get_symbol(l, "outcome")->text, &outcome) || outcome_kind(outcome) != kind)
        lines_fail(&l->lines, "the outcome is unknown");
    if (l->function == NULL)
        lines_fail(&l->lines, "a decision belongs to no function");
    /* It stands for no call in the source, and nothing can change its outcome. */
    if (symbol_is(get_symbol(l, "reason"), reason_key(REASON_WRAPPER_CALL)))
        return;
    Site *site = read_place(l, kind);
    const Symbol *pass = get_symbol(l, "pass");
    /* Of two copies with one id, the one that knew its callee had something to decide. */
    if (site->final != NULL && site->final->pass == pass && site->final->function == NULL &&
        get_optional(l, "function") != NULL)
        site->history.count--;
    if (is_repeat(site, pass))
        return;
    Decision *decision = site_add_decision(
        site, l->function, decision_of(l->unit->build, pass, outcome, get_symbol(l, "reason")));
    decision->function = get_optional(l, "function");
    decision->loop_depth = get_count(l, "loop_depth");
    decision->eliminated = get_flag(l, "eliminated");
    switch (kind) {
    case SITE_CALL:
        read_call_evidence(l, decision);
        break;
    case SITE_LOOP:
        decision->blocker = get_loc(l, "blocker_file", "blocker");
        decision->invariant = get_names(l, "invariant");
        decision->still_recursive = get_flag(l, "still_recursive");
        break;
    case SITE_ALLOC:
        decision->what = get_optional(l, "what");
        decision->words = get_figure(l, "words");
        break;
    }
}

/* Parses the current line if its record has this type. */
static bool parse_if(Loader *l, const char *type)
{
    return lines_type_is(&l->lines, type) && lines_parse(&l->lines) != NULL;
}

static void read_record(Loader *l)
{
    for (SiteKind kind = 0; kind <= SITE_ALLOC; kind++)
        if (parse_if(l, site_kind_key(kind)))
            read_decision(l, kind);
    if (parse_if(l, "link"))
        read_link(l);
    else if (parse_if(l, "definition"))
        read_definition(l);
    else if (parse_if(l, "function"))
        l->function = read_function(l, false);
    else if (parse_if(l, "imported"))
        read_function(l, true);
}

static bool ends_with_closing_record(JsonLines lines)
{
    Bytes *rest = &lines.rest;
    const char *end = rest->data + rest->length, *start = memrchr(rest->data, '\n', rest->length);
    if (start == NULL)
        return false;
    *rest = (Bytes){ start + 1, (size_t)(end - start - 1) };
    return lines_next(&lines) && lines_type_is(&lines, "end") &&
           lines.line.data[lines.line.length - 1] == '}';
}

static _Noreturn void refuse(Loader *l, const char *problem)
{
    lines_close(&l->lines);
    analyzer_fail(l->lines.analyzer, "%s %s", l->unit->path, problem);
}

/* Checks the whole file against its digest, and leaves the header as the current record. */
static void begin(Loader *l, Unit *unit)
{
    *l = (Loader){ .lines = lines_open(unit->build->analyzer, unit->path), .unit = unit };
    bool is_whole = ends_with_closing_record(l->lines);
    if (!lines_next(&l->lines))
        refuse(l, "is empty");
    if (!lines_type_is(&l->lines, "unit"))
        refuse(l, "is not a log of inlayc: it does not begin with a \"unit\" record");
    if (l->lines.rest.length > 0) {
        lines_parse(&l->lines);
        lines_check_format(&l->lines, LOG_FORMAT);
    }
    if (!is_whole)
        refuse(l, "is cut short: its closing record is missing");
    uint64_t digest = log_digest(l->lines.rest);
    if (digest != get_hash(l, "digest"))
        refuse(l, "is damaged: its contents do not match their digest");
    if (unit->digest != 0 && digest != unit->digest)
        refuse(l, "has changed since it was opened");
    unit->digest = digest;
}

static Unit *open_log(Build *build, const char *path)
{
    Analyzer *analyzer = build->analyzer;
    Unit *unit = unit_create(build, &log_reader, path);
    Loader l;
    begin(&l, unit);
    unit->id = get_symbol(&l, "unit");
    unit->name = get_symbol(&l, "name");
    unit->source = get_symbol(&l, "source");
    unit->compiler =
        symbol_format(analyzer->symbols, "inlayc %s (%s)", get_symbol(&l, "version")->text,
                      get_symbol(&l, "build_id")->text);
    unit->level = get_symbol(&l, "level");
    unit->flags = get_names(&l, "flags");
    unit->imports = get_names(&l, "imports");
    unit->bytes = get_figure(&l, "bytes");
    unit->fingerprint = get_hash(&l, "fingerprint");
    for (const Value *item = value_first(lines_field(&l.lines, "policy")); item != NULL;
         item = item->next) {
        Parameter parameter = { symbol_intern(analyzer->symbols,
                                              item->key.data ? item->key.data : "",
                                              item->key.length),
                                lines_figure(&l.lines, item) };
        vec_push(&analyzer->arena, &unit->policy, parameter);
    }
    lines_close(&l.lines);
    build_set_family(build, OWN_FAMILY, path);
    return unit;
}

static void load_log(Unit *unit)
{
    Loader l;
    begin(&l, unit);
    while (lines_next(&l.lines) && !lines_type_is(&l.lines, "ir"))
        read_record(&l);
    lines_close(&l.lines);
}

static Bytes read_source(Unit *unit)
{
    Loader l;
    begin(&l, unit);
    Bytes text = { 0 };
    while (text.data == NULL && lines_next(&l.lines))
        if (parse_if(&l, "source"))
            text = lines_text(&l.lines, lines_field(&l.lines, "text"));
    lines_close(&l.lines);
    return text;
}

static void read_stage(Loader *l)
{
    uint32_t index = get_count(l, "function");
    if (index >= l->unit->functions.count)
        lines_fail(&l->lines, "its IR belongs to no function");
    Stages *stages = &l->unit->functions.items[index]->stages;
    Stage stage = { .name = get_symbol(l, "stage") };
    const Symbol *same_as = get_optional(l, "same_as");
    if (same_as != NULL && stages->count > 0 && vec_last(stages).name == same_as)
        stage.text = vec_last(stages).text;
    else
        stage.text = lines_text(&l->lines, lines_field(&l->lines, "text"));
    vec_push(unit_arena(l->unit), stages, stage);
}

static void load_stages(Unit *unit)
{
    Loader l;
    begin(&l, unit);
    while (lines_next(&l.lines))
        if (parse_if(&l, "ir"))
            read_stage(&l);
    lines_close(&l.lines);
}

const Reader log_reader = { LOG_SUFFIX, open_log, load_log, read_source, load_stages };
