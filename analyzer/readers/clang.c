/* Reads the YAML documents of clang -fsave-optimization-record. Most are of other passes, and are
 * passed over by their `Pass` line without being parsed. */
#include "analyzer/readers/readers.h"

#include "analyzer/readers/remarks.h"
#include "compiler/decisions/log_format.h"
#include "compiler/support/hash.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <string.h>
#include <yaml.h>

#define SUFFIX ".opt.yaml"

enum { MAX_NESTING = 8 };

#define FIELDS(X) \
    X(NAME, "Name") \
    X(FUNCTION, "Function") \
    X(CALLEE, "Callee") \
    X(CALLER, "Caller") \
    X(COST, "Cost") \
    X(THRESHOLD, "Threshold") \
    X(REASON, "Reason") \
    X(INSTRUCTIONS, "NumInstructions")

#define AS_ENUM(id, key) FIELD_##id,
typedef enum { FIELDS(AS_ENUM) FIELD_COUNT } Field;
#undef AS_ENUM

/* A DebugLoc belongs to the field before it: the call's own follows `Name`. */
typedef struct {
    const Symbol *values[FIELD_COUNT];
    Loc locs[FIELD_COUNT + 1];
    Field latest; /* FIELD_COUNT after one that is of no use */
} Document;

typedef struct {
    Remarks remarks;
    Analyzer *analyzer;
    Bytes rest;
    uint32_t line_number;
    Map loops; /* by subject */
} ClangReader;

static _Noreturn void fail(const ClangReader *r, const char *problem)
{
    analyzer_fail(r->analyzer, "%s is damaged at line %u: %s", r->remarks.unit->path,
                  r->line_number, problem);
}

static void set_field(ClangReader *r, Document *document, const char *key, const char *value)
{
#define AS_KEY(id, key) key,
    static const char *const keys[] = { FIELDS(AS_KEY) };
#undef AS_KEY
    Loc *loc = &document->locs[document->latest];
    if (strcmp(key, "File") == 0) {
        loc->file = symbol_of(r->analyzer->symbols, value);
    } else if (strcmp(key, "Line") == 0) {
        loc->line = loc->end_line = (uint32_t)strtoul(value, NULL, 10);
    } else if (strcmp(key, "Column") == 0) {
        loc->column = loc->end_column = (uint32_t)strtoul(value, NULL, 10);
    } else {
        Field field = 0;
        while (field < FIELD_COUNT && strcmp(keys[field], key) != 0)
            field++;
        if (field < FIELD_COUNT)
            document->values[field] = symbol_of(r->analyzer->symbols, value);
        document->latest = field;
    }
}

/* Every value of use is a scalar that follows its key. */
static Document parse_document(ClangReader *r, Bytes text)
{
    Document document = { .latest = FIELD_COUNT };
    yaml_parser_t parser;
    checked_memory(yaml_parser_initialize(&parser) ? &parser : NULL);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.length);
    yaml_event_t key = { 0 }, event = { 0 };
    int depth = 0;
    while (depth < MAX_NESTING && key.type != YAML_STREAM_END_EVENT &&
           yaml_parser_parse(&parser, &event)) {
        depth += event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
        depth -= event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT;
        if (key.type == YAML_SCALAR_EVENT && event.type == YAML_SCALAR_EVENT) {
            set_field(r, &document, (char *)key.data.scalar.value, (char *)event.data.scalar.value);
            yaml_event_delete(&event);
        }
        yaml_event_delete(&key);
        key = event;
    }
    bool is_whole = key.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&key);
    yaml_parser_delete(&parser);
    if (!is_whole || document.values[FIELD_NAME] == NULL || document.values[FIELD_FUNCTION] == NULL)
        fail(r, "it is not the YAML of a remark");
    return document;
}

/* Demangled, without the numbers of lambdas ($_1, {lambda(int)#2}) or of clones (f.llvm.123). */
static const Symbol *readable_name(SymbolTable *symbols, const Symbol *mangled)
{
    const Symbol *stem = symbol_intern(symbols, mangled->text, 1 + strcspn(mangled->text + 1, "."));
    char *name = cplus_demangle_v3(stem->text, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
    if (name == NULL)
        return stem;
    size_t length = 0;
    for (const char *next = name; *next != '\0';) {
        size_t marker = strncmp(next, "$_", 2) == 0 ? 2 : *next == '#';
        if (marker == 0 || !isdigit((uint8_t)next[marker])) {
            name[length++] = *next++;
            continue;
        }
        if (*next == '$')
            name[length++] = '$';
        next += marker + strspn(next + marker, "0123456789");
    }
    const Symbol *readable = symbol_intern(symbols, name, length);
    free(name);
    return readable;
}

static Subject *subject_of(ClangReader *r, const Symbol *mangled, Loc loc)
{
    if (mangled == NULL || mangled->length == 0)
        fail(r, "a function's name is missing");
    Subject *subject = remarks_subject(&r->remarks, mangled->hash);
    if (subject->name == NULL)
        subject->name = readable_name(r->analyzer->symbols, mangled);
    if (subject->loc.line == 0 && loc.line > 0)
        subject->loc = loc;
    return subject;
}

static Figure figure_of(const Symbol *number)
{
    return number ? (Figure)strtol(number->text, NULL, 10) : ABSENT;
}

static void add_loop(ClangReader *r, Subject *function, Outcome outcome, const char *prose)
{
    static const Phrase phrases[] = { { "not", "non_tail_call" }, { "", "tail_recursive" } };
    Remark *remark = remarks_add(&r->remarks, function, function, function->loc);
    remark->verdict = remarks_verdict(&r->remarks, "tailcallelim", outcome, prose, phrases);
    remark->is_repeated = true;
}

static const char *prose_of(const Document *document, bool is_inlined)
{
    const Symbol *name = document->values[FIELD_NAME];
    if (document->values[FIELD_REASON] != NULL)
        return document->values[FIELD_REASON]->text;
    return symbol_is(name, "AlwaysInline")   ? "always inline attribute"
           : symbol_is(name, "NoDefinition") ? "its definition is unavailable"
           : symbol_is(name, "TooCostly")    ? "it is too costly"
           : is_inlined                      ? "its cost is below the threshold"
                                             : name->text;
}

static void read_call(ClangReader *r, const Document *document, bool is_inlined)
{
    static const Phrase phrases[] = {
        { "always inline", "always_attribute" },
        { "noinline", "never_attribute" },
        { "recursive", "recursive" },
        { "unavailable", "no_definition" },
        { "too costly", "too_costly" },
        { "below the threshold", "beneficial" },
        { "", "other" },
    };
    Subject *caller = subject_of(r, document->values[FIELD_FUNCTION], document->locs[FIELD_CALLER]);
    Subject *callee = subject_of(r, document->values[FIELD_CALLEE], document->locs[FIELD_CALLEE]);
    Remark *remark = remarks_add(&r->remarks, caller, callee, document->locs[FIELD_NAME]);
    remark->is_repeated = symbol_is(document->values[FIELD_NAME], "NoDefinition");
    callee->is_defined |= !remark->is_repeated;
    remark->verdict =
        remarks_verdict(&r->remarks, "inline", is_inlined ? OUTCOME_INLINED : OUTCOME_NOT_INLINED,
                        prose_of(document, is_inlined), phrases);
    remark->verdict.measured = figure_of(document->values[FIELD_COST]);
    remark->verdict.threshold = figure_of(document->values[FIELD_THRESHOLD]);
    remark->verdict.is_lower_bound = !is_inlined && is_known(remark->verdict.measured);
    /* Only a success of the later pass is reported, so recursion is taken to stay until then. */
    if (caller == callee && map_get(&r->loops, MAP_KEY(caller)) == NULL)
        add_loop(r, caller, OUTCOME_NOT_LOOPIFIED, "its recursion was not eliminated");
}

static bool starts_with(Bytes line, const char *prefix)
{
    return line.length >= strlen(prefix) && memcmp(line.data, prefix, strlen(prefix)) == 0;
}

static bool names_pass(Bytes line, const char *pass)
{
    size_t length = strlen(pass);
    return line.length > length && line.data[line.length - length - 1] == ' ' &&
           memcmp(line.data + line.length - length, pass, length) == 0;
}

static void read_document(ClangReader *r, Bytes text, Bytes pass)
{
    bool is_call = names_pass(pass, "inline") || names_pass(pass, "always-inline");
    if (!is_call && !names_pass(pass, "tailcallelim") && !names_pass(pass, "asm-printer"))
        return;
    Document document = parse_document(r, text);
    const Symbol *name = document.values[FIELD_NAME], *function = document.values[FIELD_FUNCTION];
    if (is_call && document.values[FIELD_CALLEE] != NULL) {
        read_call(r, &document, starts_with(text, "--- !Passed"));
    } else if (symbol_is(name, "tailcall-recursion")) {
        Subject *subject = subject_of(r, function, (Loc){ 0 });
        map_put(r->remarks.arena, &r->loops, MAP_KEY(subject), subject);
        add_loop(r, subject, OUTCOME_LOOPIFIED, "its tail recursion was eliminated");
    } else if (symbol_is(name, "InstructionCount")) {
        Subject *subject = subject_of(r, function, document.locs[FIELD_NAME]);
        subject->is_defined = true;
        subject->size = figure_of(document.values[FIELD_INSTRUCTIONS]);
    }
}

static bool next_line(ClangReader *r, Bytes *line)
{
    r->line_number++;
    return log_next_line(&r->rest, line);
}

/* Checks that the file is a series of whole documents, and reads them if `is_loading`. */
static uint64_t scan(ClangReader *r, bool is_loading)
{
    ArenaMark mark = arena_mark(&r->analyzer->scratch);
    r->rest = analyzer_read(r->analyzer, &r->analyzer->scratch, r->remarks.unit->path);
    uint64_t digest = r->rest.length > 0 ? hash_bytes(0, r->rest.data, r->rest.length) | 1 : 0;
    for (Bytes first, pass, line; next_line(r, &first);) {
        if (!starts_with(first, "--- !") || !next_line(r, &pass) || !starts_with(pass, "Pass:"))
            fail(r, "a remark does not begin here");
        do {
            if (!next_line(r, &line) || starts_with(line, "--- "))
                fail(r, "a remark is cut short");
        } while (!starts_with(line, "..."));
        if (is_loading)
            read_document(r, (Bytes){ first.data, (size_t)(line.data - first.data) }, pass);
    }
    arena_rewind(&r->analyzer->scratch, mark);
    return digest;
}

static Unit *open_remarks(Build *build, const char *path)
{
    Unit *unit = remarks_unit(build, &clang_reader, path, strlen(SUFFIX));
    unit->digest =
        scan(&(ClangReader){ .remarks = remarks_begin(unit), .analyzer = build->analyzer }, false);
    if (unit->digest != 0)
        build_set_family(build, "Clang", path);
    return unit;
}

static void load_remarks(Unit *unit)
{
    ClangReader r = { .remarks = remarks_begin(unit), .analyzer = unit->build->analyzer };
    r.remarks.lacks_chains = true;
    scan(&r, true);
    remarks_fold(&r.remarks);
}

const Reader clang_reader = { SUFFIX, open_remarks, load_remarks, NULL, NULL };
