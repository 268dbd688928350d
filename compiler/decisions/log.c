#include "compiler/decisions/log.h"

#include "compiler/decisions/log_format.h"
#include "compiler/decisions/record.h"
#include "compiler/support/hash.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TYPICAL_EXPANSION = 24 };

typedef struct {
    const LogUnit *unit;
    Buffer body;
    Arena arena;
    Map described; /* the ids whose place is already in the log */
    uint32_t line_count;
    char folder[PATH_MAX];
} Writer;

static void end_line(Writer *w)
{
    record_end(&w->body);
    w->line_count++;
}

/* An absolute path outside the current folder would differ between machines. */
static const char *relative_path(const Writer *w, const Symbol *file)
{
    const char *path = file->text;
    size_t length = strlen(w->folder);
    if (path[0] == '/') {
        bool is_inside = strncmp(path, w->folder, length) == 0 && path[length] == '/';
        path = is_inside ? path + length + 1 : strrchr(path, '/') + 1;
    }
    while (path[0] == '.' && path[1] == '/')
        path += 2;
    return path;
}

/* The unit's own file goes without saying. */
static void add_loc(Writer *w, const char *file_key, const char *span_key, Loc loc)
{
    if (loc.file == NULL)
        return;
    Buffer *out = &w->body;
    if (loc.file != w->unit->compiler->diag.source_name)
        record_text(out, file_key, relative_path(w, loc.file));
    record_open(out, span_key, '[');
    record_int(out, NULL, loc.line);
    record_int(out, NULL, loc.column);
    record_int(out, NULL, loc.end_line);
    record_int(out, NULL, loc.end_column);
    buffer_add_char(out, ']');
}

static void add_symbols(Buffer *out, const char *key, const Symbols *symbols)
{
    if (symbols->count == 0)
        return;
    record_open(out, key, '[');
    for (uint32_t i = 0; i < symbols->count; i++)
        record_symbol(out, NULL, symbols->items[i]);
    buffer_add_char(out, ']');
}

static void write_definition(Writer *w, const Definition *definition)
{
    Buffer *out = &w->body;
    record_begin(out, "definition");
    record_symbol(out, "name", definition->name);
    record_text(out, "kind", definition_kind_key(definition->kind));
    record_symbol(out, "parent", definition->parent ? definition->parent->name : NULL);
    record_hash(out, "hash", definition->hash);
    record_hash(out, "shape", definition->shape);
    if (definition->outline != 0)
        record_hash(out, "outline", definition->outline);
    add_loc(w, "file", "span", definition->loc);
    add_symbols(out, "uses", &definition->uses);
    add_symbols(out, "switches", &definition->switches);
    end_line(w);
}

/* Only the first record with an id says where it is. */
static void add_place(Writer *w, const Origin *origin)
{
    Buffer *out = &w->body;
    record_hash(out, "id", origin->id);
    void **described = map_slot(&w->arena, &w->described, origin->id);
    if (*described != NULL)
        return;
    *described = w;
    record_symbol(out, "owner", origin->site->owner->name);
    record_int(out, "ordinal", origin->site->ordinal);
    add_loc(w, "file", "span", origin->site->loc);
    if (origin->via != NULL)
        record_hash(out, "via", origin->via->id);
}

/* Describes the calls of a chain that no earlier record did, outermost first. */
static void write_links(Writer *w, const Origin *call)
{
    if (call == NULL || map_get(&w->described, call->id) != NULL)
        return;
    write_links(w, call->via);
    record_begin(&w->body, "link");
    if (call->site->kind != SITE_CALL)
        record_text(&w->body, "kind", site_kind_key(call->site->kind));
    add_place(w, call);
    end_line(w);
}

static void add_call_evidence(Buffer *out, const Decision *decision)
{
    const CallEvidence *call = &decision->call;
    record_flag(out, "tail", call->is_tail);
    if (decision->function != NULL)
        record_int(out, "size", call->size);
    if (call->depth > 0)
        record_int(out, "depth", call->depth);
    if (call->threshold_flag != NULL) {
        record_text(out, "limit", call->threshold_flag);
        record_number(out, "threshold", call->threshold);
        record_number(out, "measured", call->measured);
    }
    record_symbol(out, "earned_by", call->earned_by);
    if (!call->speculated)
        return;
    record_int(out, "size_after", call->size_after);
    record_number(out, "benefit", call->benefit);
    record_number(out, "weight", call->weight);
    record_open(out, "removed", '{');
    for (int saving = 0; saving < SAVING_COUNT; saving++)
        if (call->removed[saving] > 0)
            record_int(out, saving_key(saving), call->removed[saving]);
    buffer_add_char(out, '}');
}

static void write_decision(Writer *w, const Decision *decision)
{
    Buffer *out = &w->body;
    SiteKind kind = decision->origin->site->kind;
    write_links(w, decision->origin->via);
    record_begin(out, site_kind_key(kind));
    add_place(w, decision->origin);
    record_text(out, "pass", pass_key(decision->pass));
    record_symbol(out, "function", decision->function);
    record_text(out, "outcome", outcome_key(decision->outcome));
    record_text(out, "reason", reason_key(decision->reason));
    if (decision->loop_depth > 0)
        record_int(out, "loop_depth", decision->loop_depth);
    record_flag(out, "eliminated", decision->eliminated);
    switch (kind) {
    case SITE_CALL:
        add_call_evidence(out, decision);
        break;
    case SITE_LOOP:
        add_loc(w, "blocker_file", "blocker", decision->loop.blocker);
        add_symbols(out, "invariant", &decision->loop.invariant_parameters);
        record_flag(out, "still_recursive", decision->loop.still_recursive);
        break;
    case SITE_ALLOC:
        record_text(out, "what", decision->alloc.what);
        record_int(out, "words", decision->alloc.words);
        break;
    }
    end_line(w);
}

static int compare_lines(const void *left, const void *right)
{
    const LogLine *a = left, *b = right;
    return (a->line > b->line) - (a->line < b->line);
}

static void add_lines(Writer *w, const LogFunction *function)
{
    uint32_t count = function->lines.count;
    if (count == 0)
        return;
    Buffer *out = &w->body;
    LogLine *lines = arena_copy(&w->arena, function->lines.items, count * sizeof *lines);
    qsort(lines, count, sizeof *lines, compare_lines);
    record_open(out, "lines", '[');
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count && lines[i + 1].line == lines[i].line) {
            lines[i + 1].size += lines[i].size;
        } else if (lines[i].size > 0) {
            record_int(out, NULL, lines[i].line);
            record_int(out, NULL, lines[i].size);
        }
    }
    buffer_add_char(out, ']');
}

typedef struct {
    const LogInlined *first;
    uint32_t count, direct;
} InlinedTotal;

static void add_inlined(Writer *w, const LogFunction *function)
{
    if (function->inlined.count == 0)
        return;
    InlinedTotal *totals = ARENA_ARRAY(&w->arena, InlinedTotal, function->inlined.count);
    InlinedTotal *end = totals;
    Map by_name = { 0 };
    for (uint32_t i = 0; i < function->inlined.count; i++) {
        const LogInlined *inlined = &function->inlined.items[i];
        void **slot = map_slot(&w->arena, &by_name, MAP_KEY(inlined->name));
        if (*slot == NULL) {
            end->first = inlined;
            *slot = end++;
        }
        InlinedTotal *total = *slot;
        total->count++;
        total->direct += inlined->direct;
    }
    Buffer *out = &w->body;
    record_open(out, "inlined", '[');
    for (const InlinedTotal *total = totals; total < end; total++) {
        const LogInlined *inlined = total->first;
        record_open(out, NULL, '{');
        record_symbol(out, "name", inlined->name);
        if (inlined->definition->name != inlined->name)
            record_symbol(out, "definition", inlined->definition->name);
        record_hash(out, "hash", inlined->definition->hash);
        record_int(out, "size", inlined->size);
        record_int(out, "count", total->count);
        record_int(out, "direct", total->direct);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void begin_function(Writer *w, const char *type, const LogFunction *function)
{
    Buffer *out = &w->body;
    record_begin(out, type);
    record_symbol(out, "name", function->name);
    if (function->definition->name != function->name)
        record_symbol(out, "definition", function->definition->name);
    record_hash(out, "hash", function->definition->hash);
    add_loc(w, "file", "span", function->definition->loc);
    record_text(out, "role", function->role);
    record_int(out, "size", function->size);
    add_inlined(w, function);
}

static void write_function(Writer *w, const LogFunction *function)
{
    Buffer *out = &w->body;
    write_links(w, function->copied_at);
    begin_function(w, "function", function);
    if (function->copied_at != NULL)
        record_hash(out, "copied_at", function->copied_at->id);
    record_int(out, "size_before", function->size_before);
    record_symbol(out, "symbol", function->symbol);
    record_int(out, "bytes", function->bytes);
    add_symbols(out, "c_calls", &function->c_calls);
    record_flag(out, "allocates_in_caller_region", function->allocates_in_caller_region);
    add_lines(w, function);
    end_line(w);
    for (uint32_t i = 0; i < function->decisions.count; i++)
        write_decision(w, function->decisions.items[i]);
}

static void write_stages(Writer *w, const LogFunction *function, uint32_t index)
{
    Buffer *out = &w->body;
    for (uint32_t i = 0; i < function->stages.count; i++) {
        const LogStage *stage = &function->stages.items[i];
        record_begin(out, "ir");
        record_int(out, "function", index);
        record_text(out, "stage", stage->stage);
        if (i > 0 && stage->text.length > 0 && stage->text.length == stage[-1].text.length &&
            memcmp(stage->text.data, stage[-1].text.data, stage->text.length) == 0)
            record_text(out, "same_as", stage[-1].stage);
        else
            record_bytes(out, "text", stage->text);
        end_line(w);
    }
}

static void add_options(Buffer *out, const Options *options)
{
    static const char *const levels[] = {
        [LEVEL_O0] = "-O0", [LEVEL_CLASSIC] = "-Oclassic", [LEVEL_O2] = "-O2", [LEVEL_O3] = "-O3"
    };
    record_text(out, "level", levels[options->level]);
    record_open(out, "flags", '[');
    for (uint32_t i = 0; i < options->code_flags.count; i++)
        record_text(out, NULL, options->code_flags.items[i]);
    buffer_add_char(out, ']');
    record_open(out, "policy", '{');
#define ADD_PARAMETER(field, flag, classic, o2, o3) record_number(out, flag, options->policy.field);
    POLICY_PARAMETERS(ADD_PARAMETER)
#undef ADD_PARAMETER
    buffer_add_char(out, '}');
}

/* Sums, so that reordering the source leaves a profile valid. */
static uint64_t log_fingerprint(const LogUnit *unit)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < unit->definitions.count; i++) {
        const Definition *definition = unit->definitions.items[i];
        sum += hash_combine(definition->name->hash, definition->hash);
    }
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const Decisions *decisions = &unit->functions.items[i]->decisions;
        for (uint32_t j = 0; j < decisions->count; j++)
            sum += hash_combine(decisions->items[j]->origin->id, decisions->items[j]->outcome);
    }
    return sum;
}

static void write_header(const Writer *w, uint32_t ir_line, Buffer *out)
{
    const LogUnit *unit = w->unit;
    int64_t bytes = 0;
    for (uint32_t i = 0; i < unit->functions.count; i++)
        bytes += unit->functions.items[i]->bytes;
    record_begin(out, "unit");
    record_int(out, "format", LOG_FORMAT);
    record_text(out, "version", INLAY_VERSION);
    record_text(out, "build_id", build_id());
    record_symbol(out, "unit", unit->compiler->unit_name);
    record_symbol(out, "name", unit->name);
    record_text(out, "source", relative_path(w, unit->compiler->diag.source_name));
    add_symbols(out, "imports", &unit->imports);
    add_options(out, unit->compiler->options);
    record_int(out, "bytes", bytes);
    record_hash(out, "fingerprint", log_fingerprint(unit));
    record_hash(out, "digest", log_digest((Bytes){ w->body.data, w->body.length }));
    record_int(out, "ir_line", ir_line);
    record_end(out);
}

void log_write(const LogUnit *unit, Buffer *out)
{
    Writer w = { .unit = unit, .line_count = 1 };
    /* A guess, so that the buffer is not moved again and again as it grows. */
    buffer_reserve(&w.body, TYPICAL_EXPANSION * unit->compiler->diag.source.length);
    if (getcwd(w.folder, sizeof w.folder) == NULL)
        w.folder[0] = '\0';
    for (uint32_t i = 0; i < unit->definitions.count; i++)
        write_definition(&w, unit->definitions.items[i]);
    for (uint32_t i = 0; i < unit->imported.count; i++) {
        begin_function(&w, "imported", unit->imported.items[i]);
        end_line(&w);
    }
    for (uint32_t i = 0; i < unit->functions.count; i++)
        write_function(&w, unit->functions.items[i]);
    record_begin(&w.body, "source");
    record_bytes(&w.body, "text", unit->compiler->diag.source);
    end_line(&w);

    uint32_t ir_line = w.line_count + 1;
    for (uint32_t i = 0; i < unit->functions.count; i++)
        write_stages(&w, unit->functions.items[i], i);
    record_begin(&w.body, "end");
    end_line(&w);

    /* The body is large: moving it along costs less than filling fresh memory with a copy. */
    write_header(&w, ir_line, out);
    buffer_reserve(&w.body, out->length);
    memmove(w.body.data + out->length, w.body.data, w.body.length);
    memcpy(w.body.data, out->data, out->length);
    w.body.length += out->length;
    buffer_free(out);
    *out = w.body;
    arena_release(&w.arena);
}

/* The id that `origin` has in the function that holds the `links`th call of its chain. */
static uint64_t shortened_id(const Origin *origin, uint32_t links)
{
    return origin_id(origin->site->id, links > 0 ? shortened_id(origin->via, links - 1) : 0);
}

void log_describe_counters(const LogUnit *unit, const Origin *const *counters, uint32_t count,
                           Buffer *out)
{
    record_begin(out, "counters");
    record_symbol(out, "unit", unit->compiler->unit_name);
    record_hash(out, "fingerprint", log_fingerprint(unit));
    record_open(out, "sites", '[');
    for (uint32_t i = 0; i < count; i++) {
        record_open(out, NULL, '[');
        for (uint32_t links = counters[i]->depth + 1; links-- > 0;)
            record_hash(out, NULL, shortened_id(counters[i], links));
        buffer_add_char(out, ']');
    }
    buffer_add_char(out, ']');
    record_end(out);
}
