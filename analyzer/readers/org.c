/* Reads the Org outlines that -inlining-report writes in OxCaml (Flambda 2) and in OCaml's Flambda.
 * A unit has a file for each round. org_prose.c reads the text under the headings. */
#include "analyzer/readers/readers.h"

#include "analyzer/readers/org_prose.h"
#include "compiler/decisions/log_format.h"
#include "compiler/support/hash.h"

#include <ctype.h>
#include <string.h>

#define SUFFIX ".inlining.org"

/* What the headings beneath one heading are in. */
typedef struct {
    size_t stars;
    Subject *function;
    const char *path; /* of the enclosing modules and functions */
    Remark *call;
    bool is_discarded; /* a trial that was refused */
} Scope;

typedef struct {
    Remarks remarks;
    Analyzer *analyzer;
    const char *path, *pass;
    uint32_t line_number;
    VEC(Scope) scopes;
} OrgReader;

/* "name{places}" in Flambda, "name at places <<anchor>>" in OxCaml. */
typedef struct {
    char *name, *places;
    const char *anchor;
} Title;

static bool take(char **text, const char *prefix)
{
    bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

/* Cuts `text` at the last `marker`, and returns what follows that. */
static char *cut_at_last(char *text, const char *marker)
{
    char *last = NULL;
    for (char *found = text; (found = strstr(found, marker)) != NULL; found++)
        last = found;
    if (last == NULL)
        return text + strlen(text);
    *last = '\0';
    return last + strlen(marker);
}

static Title split_title(char *text)
{
    Title title = { .name = text, .anchor = "" };
    bool is_braced = *text != '\0' && text[strlen(text) - 1] == '}';
    if (!is_braced && *text != '\0' && text[strlen(text) - 1] == '>')
        title.anchor = cut_at_last(text, " <<");
    title.places = cut_at_last(text, is_braced ? "{" : " at ");
    return title;
}

/* "main.ml:9,46--61" */
static Loc parse_place(OrgReader *r, char *text)
{
    char *numbers = cut_at_last(text, ":");
    if (*numbers == '\0')
        return (Loc){ 0 };
    Loc loc = { .file = symbol_of(r->analyzer->symbols, text) };
    loc.line = loc.end_line = (uint32_t)strtoul(numbers, &numbers, 10);
    loc.column = (uint32_t)strtoul(numbers + strspn(numbers, ","), &numbers, 10);
    loc.end_column = (uint32_t)strtoul(numbers + strspn(numbers, "-"), NULL, 10);
    return loc;
}

/* Without its unit ("Main::"), stamp ("/47"), locations ("[main.ml:3,14--77]") or "Stdlib__". */
static const char *readable_name(Arena *arena, const char *text)
{
    char *name = arena_format(arena, "%s", text), *stamp = strrchr(name, '/');
    if (stamp != NULL && stamp > name && isdigit((uint8_t)stamp[1]) && !strchr(stamp, ']'))
        *stamp = '\0';
    char *unit_end = name + strcspn(name, ":.[");
    if (take(&unit_end, "::"))
        name = unit_end;
    take(&name, "Stdlib__");
    size_t length = 0;
    for (const char *next = name; *next != '\0'; next++) {
        size_t inside = *next == '[' ? strcspn(next + 1, "[]") : 0;
        if (inside > 0 && next[inside + 1] == ']' && memchr(next, ',', inside + 1) != NULL)
            next += inside + 1;
        else
            name[length++] = *next;
    }
    name[length] = '\0';
    return name;
}

/* OxCaml links a call to its callee's anchor. Flambda names both with one stamp. */
static Subject *subject_of(OrgReader *r, const char *anchor, const char *name)
{
    size_t length = strspn(anchor, "0123456789abcdef");
    return remarks_subject(&r->remarks, length > 0 ? hash_bytes(0, anchor, length)
                                                   : hash_bytes(0, name, strlen(name)));
}

static void read_definition(OrgReader *r, Scope *scope, Title title, const char *prose)
{
    Subject *subject = scope->function = subject_of(r, title.anchor, title.name);
    scope->path = arena_format(r->remarks.arena, "%s.%s", scope->path,
                               readable_name(r->remarks.arena, title.name));
    if (!subject->is_defined) {
        char *innermost = strrchr(title.places, ';');
        subject->name = symbol_of(r->analyzer->symbols, scope->path);
        subject->loc = parse_place(r, innermost ? innermost + 1 : title.places);
        subject->is_defined = true;
    }
    prose_read_definition(&r->remarks, prose, subject);
}

static Subject *callee_of(OrgReader *r, Title title, char *prose)
{
    const char *name = readable_name(r->remarks.arena, title.name);
    if (*name == '\0')
        return NULL;
    Subject *callee = subject_of(r, take(&prose, "Defined [[") ? prose : "", title.name);
    if (callee->name == NULL)
        callee->name = symbol_of(r->analyzer->symbols, name);
    return callee;
}

static void read_application(OrgReader *r, Scope *scope, Title title, char *prose)
{
    Decision verdict;
    ProseKind kind = prose_read_call(&r->remarks, r->pass, prose, &verdict);
    if (kind == PROSE_UNKNOWN)
        analyzer_fail(r->analyzer, "%s is damaged at line %u: a call has no verdict", r->path,
                      r->line_number);
    if (kind == PROSE_PLACEHOLDER)
        return;
    Remark *remark = scope->call =
        remarks_add(&r->remarks, scope->function, callee_of(r, title, prose), (Loc){ 0 });
    for (char *place; (place = strsep(&title.places, ";")) != NULL;) {
        remark->place.loc = parse_place(r, place);
        if (title.places != NULL)
            vec_push(r->remarks.arena, &remark->chain, remark->place);
    }
    remark->verdict = verdict;
    scope->is_discarded = verdict.outcome == OUTCOME_NOT_INLINED;
}

static void read_section(OrgReader *r, char *heading, char *prose)
{
    enum { MAX_PATH = 4096 };
    size_t stars = strspn(heading, "*");
    while (vec_last(&r->scopes).stars >= stars)
        r->scopes.count--;
    Scope outer = vec_last(&r->scopes),
          scope = { stars, outer.function, outer.path, NULL, outer.is_discarded };
    heading += stars + strspn(heading + stars, " ");
    if (strlen(outer.path) > MAX_PATH)
        analyzer_fail(r->analyzer, "%s is damaged at line %u: it nests too deeply", r->path,
                      r->line_number);
    if (take(&heading, "Inlining benefit calculation") && outer.call != NULL)
        prose_read_benefit(prose, &outer.call->verdict);
    else if (!outer.is_discarded && take(&heading, "Application of "))
        read_application(r, &scope, split_title(heading), prose);
    else if (!outer.is_discarded && take(&heading, "Definition of "))
        read_definition(r, &scope, split_title(heading), prose);
    else if (take(&heading, "Module ") || take(&heading, "Class "))
        scope.path = arena_format(r->remarks.arena, "%s.%s", outer.path,
                                  readable_name(r->remarks.arena, split_title(heading).name));
    vec_push(r->remarks.arena, &r->scopes, scope);
}

static bool is_heading(Bytes line)
{
    size_t stars = strspn(line.data, "*");
    return stars > 0 && line.data[stars] == ' ';
}

/* Takes the lines up to the next heading, and joins their words. Tables are left out. */
static char *take_prose(Arena *arena, Bytes *rest, uint32_t *line_number)
{
    Bytes ahead = *rest, line;
    while (ahead.length > 0 && !is_heading(ahead))
        log_next_line(&ahead, &line);
    char *prose = arena_alloc(arena, rest->length - ahead.length + 2), *end = prose;
    for (; rest->length > ahead.length && log_next_line(rest, &line); ++*line_number) {
        if (line.data[strspn(line.data, " ")] == '|')
            continue;
        for (size_t i = 0; i <= line.length; i++) {
            bool is_space = i == line.length || isspace((uint8_t)line.data[i]);
            if (!is_space || (end > prose && end[-1] != ' '))
                *end++ = is_space ? ' ' : line.data[i];
        }
    }
    return prose;
}

static void read_round(OrgReader *r)
{
    Arena *scratch = &r->analyzer->scratch;
    ArenaMark mark = arena_mark(scratch);
    Bytes rest = analyzer_read(r->analyzer, scratch, r->path), line;
    uint32_t next_line = 1;
    take_prose(scratch, &rest, &next_line);
    for (r->scopes.count = 1; log_next_line(&rest, &line);) {
        r->line_number = next_line++;
        char *heading = arena_string(scratch, line.data, line.length);
        read_section(r, heading, take_prose(scratch, &rest, &next_line));
    }
    arena_rewind(scratch, mark);
}

/* OxCaml keeps no code for a callee that it will not inline, and then blames a missing .cmx. The
 * true reason, like the callee's size, is in the callee's own report. */
static void consult_definitions(Unit *unit)
{
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        Site *site = unit->sites.items[i];
        const Function *callee = site_function(site);
        const Decision *declared = callee ? callee->verdict : NULL;
        Decision *final = vec_last(&site->history);
        if (declared == NULL)
            continue;
        if (declared->outcome == final->outcome &&
            (decision_is(final, REASON_OPAQUE) || symbol_is(final->reason, "at_definition"))) {
            Decision revised = *declared;
            revised.pass = final->pass;
            revised.function = final->function;
            revised.depth = final->depth;
            *final = revised;
        }
        final->size = declared->size;
    }
}

/* The length of the ".0" or ".cps_conv" before the suffix. */
static size_t round_length(const char *path)
{
    size_t end = strlen(path) - strlen(SUFFIX), start = end;
    while (start > 0 && path[start - 1] != '.' && path[start - 1] != '/')
        start--;
    return start > 0 && path[start - 1] == '.' ? end - start + 1 : 0;
}

static void load_reports(Unit *unit)
{
    OrgReader r = { .remarks = remarks_begin(unit), .analyzer = unit->build->analyzer };
    Arena *arena = r.remarks.arena;
    Subject *top = remarks_subject(&r.remarks, 0);
    top->name = unit->name;
    top->is_defined = true;
    vec_push(arena, &r.scopes, (Scope){ .function = top, .path = unit->name->text });
    for (uint32_t i = 0; i < unit->parts.count; i++) {
        r.path = unit->parts.items[i];
        size_t length = round_length(r.path);
        const char *round = r.path + strlen(r.path) - strlen(SUFFIX) - length + (length > 0);
        r.pass = strcmp(unit->build->family, "OxCaml") != 0
                     ? arena_format(arena, "round_%ld", strtol(round, NULL, 10))
                 : isdigit((uint8_t)*round) ? "simplify"
                                            : "closure_conversion";
        read_round(&r);
    }
    remarks_fold(&r.remarks);
    consult_definitions(unit);
}

static Unit *open_report(Build *build, const char *path)
{
    Analyzer *analyzer = build->analyzer;
    ArenaMark mark = arena_mark(&analyzer->scratch);
    Bytes text = analyzer_read(analyzer, &analyzer->scratch, path);
    const char *start = text.data + strspn(text.data, " \r\n");
    if (*start != '*' && strncmp(start, "Module ", strlen("Module ")) != 0 &&
        start < text.data + text.length)
        analyzer_fail(analyzer, "%s is not an inlining report: it begins with no heading", path);
    if (*start != '\0')
        build_set_family(build, *start == '*' ? "Flambda" : "OxCaml", path);
    uint64_t digest = log_digest(text);
    arena_rewind(&analyzer->scratch, mark);

    Unit *unit = remarks_unit(build, &org_reader, path, round_length(path) + strlen(SUFFIX));
    unit->source = symbol_format(analyzer->symbols, "%s.ml", unit->source->text);
    char *name = arena_format(&analyzer->arena, "%s", unit->name->text);
    *name = (char)toupper((uint8_t)*name);
    unit->id = symbol_of(analyzer->symbols, name);
    unit->name = symbol_of(analyzer->symbols, readable_name(&analyzer->arena, name));
    Unit *last = build->units.count > 0 ? vec_last(&build->units) : NULL;
    bool is_next_round =
        last != NULL && last->reader == &org_reader && last->source == unit->source;
    Unit *whole = is_next_round ? last : unit;
    whole->digest = hash_combine(whole->digest, digest) | 1;
    vec_push(&analyzer->arena, &whole->parts, path);
    return is_next_round ? NULL : unit;
}

const Reader org_reader = { SUFFIX, open_report, load_reports, NULL, NULL };
