/* Reads the gzipped JSON of gcc -fsave-optimization-record: an array of a header, the passes and
 * the records. A record's message is prose with functions (symbol table nodes) among the words. */
#include "analyzer/readers/readers.h"

#include "analyzer/readers/remarks.h"
#include "compiler/support/hash.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>
#include <zlib.h>

#define SUFFIX ".opt-record.json.gz"

enum { CHUNK = 1 << 16, MAX_UNPACKED = 1 << 30, MAX_NAMESAKES = 256 };

typedef VEC(Subject *) Subjects;

typedef struct {
    Remarks remarks;
    SymbolTable *symbols;
    Map passes;         /* the names of those that inline, by id */
    Map by_name;        /* Subjects */
    Map by_place;       /* the first subject that is defined there */
    Map early_calls;    /* their callees, by caller, place and the callee's place */
    Subject *candidate; /* the callee under consideration, which some refusals leave unnamed */
} GccReader;

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static uint64_t text_key(const char *text)
{
    return hash_bytes(0, text, strlen(text)) | 1;
}

static Loc loc_at(GccReader *r, const json_t *object, const char *key)
{
    const json_t *place = json_object_get(object, key);
    uint32_t line = (uint32_t)json_integer_value(json_object_get(place, "line"));
    uint32_t column = (uint32_t)json_integer_value(json_object_get(place, "column"));
    return (Loc){ place ? symbol_of(r->symbols, text_at(place, "file")) : NULL, line, column, line,
                  column };
}

static uint64_t place_key(uint64_t seed, Loc loc)
{
    return hash_combine(hash_combine(seed, MAP_KEY(loc.file)),
                        (uint64_t)loc.line << 32 | loc.column) |
           1;
}

/* "long int stats::sum(Span<long int>)" without its result type. */
static const Symbol *readable_name(GccReader *r, const char *text, size_t length)
{
    size_t start = 0;
    for (size_t i = 0, depth = 0; i < length && (depth > 0 || text[i] != '('); i++) {
        if (strncmp(text + i, "operator", strlen("operator")) == 0)
            break;
        depth += (text[i] == '<') - (text[i] == '>' && depth > 0);
        start = text[i] == ' ' && depth == 0 ? i + 1 : start;
    }
    start = memchr(text, '(', length) != NULL ? start : 0;
    return symbol_intern(r->symbols, text + start, length - start);
}

static Subject *subject_of(GccReader *r, const Symbol *name, Loc loc)
{
    Arena *arena = r->remarks.arena;
    Subject *subject = remarks_subject(&r->remarks, place_key(name->hash, loc));
    if (subject->name != NULL)
        return subject;
    subject->name = name;
    subject->loc = loc;
    Subjects **namesakes = (Subjects **)map_slot(arena, &r->by_name, MAP_KEY(name));
    if (*namesakes == NULL)
        *namesakes = ARENA_NEW(arena, Subjects);
    vec_push(arena, *namesakes, subject);
    if (loc.file != NULL && map_get(&r->by_place, place_key(0, loc)) == NULL)
        map_put(arena, &r->by_place, place_key(0, loc), subject);
    return subject;
}

/* A node reads "name/12". A clone, "name.isra/31", stands for its original: the function that
 * `call` had as its callee earlier, or else the first with its place. */
static Subject *node_subject(GccReader *r, const json_t *node, uint64_t call)
{
    const char *text = text_at(node, "symtab_node"), *slash = strrchr(text, '/');
    size_t length = slash ? (size_t)(slash - text) : strlen(text), stem = strcspn(text, ".( ");
    Loc loc = loc_at(r, node, "location");
    if (stem >= length || text[stem] != '.')
        return subject_of(r, readable_name(r, text, length), loc);
    if (strstr(text, ".part") != NULL)
        return subject_of(r, symbol_format(r->symbols, "%.*s.part", (int)stem, text), loc);
    Subject *original = map_get(&r->early_calls, place_key(call, loc));
    if (original == NULL)
        original = map_get(&r->by_place, place_key(0, loc));
    return original ? original : subject_of(r, symbol_intern(r->symbols, text, stem), loc);
}

/* Of the functions with a frame's name, the one that begins nearest above `loc`. */
static Subject *frame_subject(GccReader *r, const json_t *frame, Loc loc)
{
    const char *text = text_at(frame, "fndecl");
    const Symbol *name = readable_name(r, text, strlen(text));
    const Subjects *namesakes = map_get(&r->by_name, MAP_KEY(name));
    Subject *best = namesakes ? namesakes->items[0] : subject_of(r, name, (Loc){ 0 });
    for (uint32_t i = 1; namesakes != NULL && i < namesakes->count && i < MAX_NAMESAKES; i++) {
        Subject *other = namesakes->items[i];
        if (other->loc.file == loc.file && loc.line - other->loc.line < loc.line - best->loc.line)
            best = other;
    }
    best->is_defined = true;
    return best;
}

typedef struct {
    const json_t *nodes[2];
    const char *opening, *closing; /* the words before the first node, and after the last */
} Message;

static Message read_message(const json_t *record)
{
    Message message = { .opening = "", .closing = "" };
    const json_t *parts = json_object_get(record, "message");
    for (size_t i = 0, count = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        if (json_object_get(part, "symtab_node") != NULL && count < COUNT_OF(message.nodes))
            message.nodes[count++] = part;
        else if (json_is_string(part) && i == 0)
            message.opening = json_string_value(part);
        else if (json_is_string(part) && count == 2 && *message.closing == '\0')
            message.closing = json_string_value(part);
    }
    return message;
}

static Decision read_verdict(GccReader *r, const Message *message, const char *pass,
                             bool is_inlined)
{
    static const Phrase phrases[] = {
        { "always_inline", "always_attribute" },
        { "it pays", "beneficial" },
        { "recursive", "recursive" },
        { "not available", "no_definition" },
        { "not inlinable", "not_inlinable" },
        { "is cold", "cold" },
        { "is unlikely", "cold" },
        { "growth limit", "growth_limit" },
        { "--param", "too_large" },
        { "", "other" },
    };
    const char *prose = message->nodes[1] ? message->closing : strchrnul(message->opening, ':');
    prose += strspn(prose, ",: ");
    if (is_inlined)
        prose = strstr(prose, "always_inline") ? "it is marked always_inline" : "it pays";
    size_t length = strcspn(prose, "\n");
    length -= length > 0 && prose[length - 1] == '.';
    return remarks_verdict(&r->remarks, pass, is_inlined ? OUTCOME_INLINED : OUTCOME_NOT_INLINED,
                           arena_string(r->remarks.arena, prose, length), phrases);
}

/* The chain lists each function, innermost first, with the place where it calls the one before. */
static void read_chain(GccReader *r, const json_t *frames, Remark *remark)
{
    for (size_t i = json_array_size(frames); i-- > 1;) {
        const json_t *frame = json_array_get(frames, i);
        Loc loc = loc_at(r, frame, "site");
        vec_push(r->remarks.arena, &remark->chain, (Frame){ frame_subject(r, frame, loc), loc });
    }
}

static void read_call(GccReader *r, const json_t *record, const Message *message, const char *pass)
{
    bool is_inlined = strcmp(text_at(record, "kind"), "success") == 0;
    const json_t *frames = json_object_get(record, "inlining_chain");
    const json_t *caller = message->nodes[is_inlined], *callee = message->nodes[!is_inlined];
    Loc loc = loc_at(r, record, "location");
    Subject *owner = caller ? node_subject(r, caller, 0) : NULL;
    if (json_array_size(frames) > 0)
        owner = frame_subject(r, json_array_get(frames, 0), loc);
    uint64_t call = place_key(MAP_KEY(owner), loc);
    Subject *target = callee ? node_subject(r, callee, call) : r->candidate;
    if (owner == NULL || target == NULL)
        return;
    map_put(r->remarks.arena, &r->early_calls, place_key(call, target->loc), target);
    Remark *remark = remarks_add(&r->remarks, owner, target, loc);
    remark->place.owner = owner;
    remark->is_provisional = !is_inlined && strcmp(pass, "einline") == 0;
    remark->verdict = read_verdict(r, message, pass, is_inlined);
    target->is_defined |= !symbol_is(remark->verdict.reason, "no_definition");
    read_chain(r, frames, remark);
}

/* Notes repeat the successes. */
static void read_record(GccReader *r, const json_t *record)
{
    const char *pass = map_get(&r->passes, text_key(text_at(record, "pass")));
    const char *kind = text_at(record, "kind");
    Message message = pass ? read_message(record) : (Message){ .opening = "" };
    bool names_both = message.nodes[1] != NULL;
    if (strstr(message.opening, "Considering inline candidate") && message.nodes[0] != NULL)
        r->candidate = node_subject(r, message.nodes[0], 0);
    else if ((names_both && strcmp(kind, "success") == 0 && strstr(message.opening, "Inlin")) ||
             (strcmp(kind, "failure") == 0 &&
              (names_both || strstr(message.opening, "Not inlining"))))
        read_call(r, record, &message, pass);
    const json_t *children = json_object_get(record, "children");
    for (size_t i = 0; i < json_array_size(children); i++)
        read_record(r, json_array_get(children, i));
}

static void read_passes(GccReader *r, const json_t *passes)
{
    for (size_t i = 0; i < json_array_size(passes); i++) {
        const json_t *pass = json_array_get(passes, i);
        const char *name = text_at(pass, "name");
        if (strcmp(name, "einline") == 0 || strcmp(name, "inline") == 0)
            map_put(r->remarks.arena, &r->passes, text_key(text_at(pass, "id")), name);
        read_passes(r, json_object_get(pass, "children"));
    }
}

static bool take_mark(Bytes *rest, char mark)
{
    while (rest->length > 0 && isspace((uint8_t)*rest->data))
        *rest = (Bytes){ rest->data + 1, rest->length - 1 };
    bool is_there = rest->length > 0 && *rest->data == mark;
    *rest = (Bytes){ rest->data + is_there, rest->length - is_there };
    return is_there;
}

/* The array or object that follows `mark`, or NULL. */
static json_t *take_value(Bytes *rest, char mark)
{
    json_error_t end;
    json_t *value = take_mark(rest, mark)
                        ? json_loadb(rest->data, rest->length, JSON_DISABLE_EOF_CHECK, &end)
                        : NULL;
    if (value != NULL)
        *rest = (Bytes){ rest->data + end.position, rest->length - (size_t)end.position };
    return value;
}

/* One at a time, since a tree of them all is five times the size of their text. */
static bool read_records(GccReader *r, Bytes *rest)
{
    Bytes empty = *rest;
    if (take_mark(&empty, '[') && take_mark(&empty, ']'))
        return take_mark(&empty, ']');
    char mark = '[';
    do {
        json_t *record = take_value(rest, mark);
        if (record == NULL)
            return false;
        read_record(r, record);
        json_decref(record);
        mark = ',';
    } while (!take_mark(rest, ']'));
    return take_mark(rest, ']');
}

static const char cut_short[] = "it is cut short, or is not gzipped JSON";

/* Returns what is wrong with the text, or NULL. */
static const char *read_text(GccReader *r, Unit *unit, Bytes rest)
{
    json_t *header = take_value(&rest, '['), *passes = take_value(&rest, ',');
    const char *problem = NULL;
    if (header != NULL && strcmp(text_at(header, "format"), "1") != 0) {
        problem = "it is not in GCC's format 1";
    } else {
        const char *version = text_at(json_object_get(header, "generator"), "version");
        unit->compiler = symbol_format(r->symbols, "GCC %s", version);
        read_passes(r, passes);
        if (header == NULL || passes == NULL || !take_mark(&rest, ',') || !read_records(r, &rest))
            problem = cut_short;
    }
    json_decref(header);
    json_decref(passes);
    return problem;
}

static void read_file(GccReader *r, Unit *unit)
{
    gzFile file = gzopen(unit->path, "rb");
    Buffer text = { 0 };
    for (int got = file ? CHUNK : 0; got == CHUNK && text.length <= MAX_UNPACKED;) {
        buffer_reserve(&text, CHUNK);
        got = gzread(file, text.data + text.length, CHUNK);
        text.length += got > 0 ? (size_t)got : 0;
    }
    bool is_whole = gzclose(file) == Z_OK;
    const char *problem = text.length > MAX_UNPACKED ? "it unpacks to more than 1 GiB"
                          : !is_whole                ? cut_short
                                      : read_text(r, unit, (Bytes){ text.data, text.length });
    buffer_free(&text);
    if (problem != NULL)
        analyzer_fail(unit->build->analyzer, "cannot read %s: %s", unit->path, problem);
}

/* Passes are identified by address, so no two files are equal: each is read as it is opened. */
static Unit *open_records(Build *build, const char *path)
{
    Unit *unit = remarks_unit(build, &gcc_reader, path, strlen(SUFFIX));
    build_set_family(build, "GCC", path);
    GccReader r = { .remarks = remarks_begin(unit), .symbols = build->analyzer->symbols };
    read_file(&r, unit);
    remarks_fold(&r.remarks);
    unit->is_loaded = true;
    return unit;
}

const Reader gcc_reader = { SUFFIX, open_records, NULL, NULL, NULL };
