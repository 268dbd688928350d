#include "compiler/cps/finish.h"

#include "compiler/cps/reach.h"
#include "compiler/support/hash.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Unit *unit;
    Buffer text; /* begins with the unit's symbol */
    size_t prefix_length;
    Map namesakes, reboxings;
} Namer;

static void add_hex(Buffer *out, uint64_t number, int digits)
{
    while (digits-- > 0)
        buffer_add_char(out, "0123456789abcdef"[number >> 4 * digits & 15]);
}

static void add_mangled(Buffer *out, const char *name)
{
    for (const char *next = name; *next != '\0'; next++) {
        unsigned char c = (unsigned char)*next;
        bool separates = c == '.' && next != name && next[-1] != '.';
        if (isalnum(c) || c == '_' || separates) {
            buffer_add_char(out, (char)c);
        } else if (c != '(' && c != ')') {
            buffer_add_char(out, '_');
            if (c != '#')
                add_hex(out, c, 2);
        }
    }
}

const Symbol *unit_symbol(SymbolTable *symbols, const Symbol *unit_name, const char *suffix)
{
    Buffer text = { 0 };
    buffer_add_text(&text, "caml");
    add_mangled(&text, unit_name->text);
    /* A dot would let a packed unit be confused with a part of its pack. */
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '.')
            text.data[i] = '$';
    buffer_add_text(&text, suffix);
    const Symbol *symbol = symbol_intern(symbols, text.data, text.length);
    buffer_free(&text);
    return symbol;
}

/* Takes the text written after the prefix. Later namesakes get "..2", "..3". */
static const Symbol *claim(Namer *namer)
{
    Compiler *compiler = namer->unit->compiler;
    Buffer *text = &namer->text;
    uint64_t key = hash_bytes(0, text->data, text->length) | 1;
    uint32_t rank = map_count(&compiler->scratch, &namer->namesakes, key);
    if (rank > 1) {
        buffer_add_text(text, "..");
        buffer_add_int(text, rank);
    }
    const Symbol *symbol = symbol_intern(compiler->symbols, text->data, text->length);
    text->length = namer->prefix_length;
    return symbol;
}

static void add_function_name(Namer *namer, const Code *code)
{
    const Symbol *own = namer->unit->initialiser->name;
    const char *name = code->name->text;
    if (strncmp(name, own->text, own->length) == 0 && name[own->length] == '.')
        name += own->length + 1;
    add_mangled(&namer->text, name);
}

static void name_code(Namer *namer, Code *code)
{
    add_function_name(namer, code);
    if (code->role == ROLE_WRAPPER)
        buffer_add_text(&namer->text, "..wrapper");
    code->symbol = claim(namer);
}

/* Shallow, and enough to keep a constant's symbol when others come and go. */
static uint64_t hash_contents(const Static *data)
{
    uint64_t hash = hash_combine(data->tag, data->text != NULL ? data->text->hash : 0);
    for (uint32_t i = 0; i < data->count; i++) {
        const Atom *field = data->fields[i];
        if (field != NULL && field->form != ATOM_STATIC)
            hash = hash_combine(hash, (uint64_t)field->word);
        else if (field != NULL && !field->data->is_imported && field->data->text != NULL)
            hash = hash_combine(hash, field->data->text->hash);
    }
    return hash;
}

static void name_static(Namer *namer, Static *data)
{
    if (data->kind == STATIC_CLOSURE) {
        add_function_name(namer, data->group->functions[data->index]);
        buffer_add_text(&namer->text, "..closure");
    } else if (data->kind == STATIC_BLOCK && data->text != NULL) {
        add_mangled(&namer->text, data->text->text);
        buffer_add_text(&namer->text, "..value");
    } else {
        buffer_add_text(&namer->text, "constant..");
        add_hex(&namer->text, hash_contents(data), 8);
    }
    data->symbol = claim(namer);
}

static void give_site(Namer *namer, const Definition *owner, Let *let)
{
    SiteTable *sites = namer->unit->sites;
    uint32_t rank = map_count(&sites->compiler->scratch, &namer->reboxings, MAP_KEY(owner->name));
    const Site *site = site_at(sites, owner, SITE_ALLOC, ORDINALS_REBOXED + rank,
                               let->loc != NULL ? *let->loc : owner->loc);
    let->origin = origin_of(sites, site, let->origin);
}

/* The closures that calls ignore were not reached, and so may have no symbol. */
static void finish_body(Namer *namer, const Code *code)
{
    for (uint32_t c = 0; c < code->body->conts.count; c++) {
        for (Let *let = code->body->conts.items[c]->first; let != NULL; let = let->next) {
            if (let_ignores_closure(let) && let->args[0]->form == ATOM_STATIC)
                let->args[0] = unit_int(namer->unit, 0);
            else if (let_allocates(let) && !let_has_allocation_site(let))
                give_site(namer, code->definition, let);
        }
    }
}

/* Codes keep the order in which they were made, which is that of the source. */
static void keep_codes(Namer *namer, const Codes *reached)
{
    Unit *unit = namer->unit;
    Compiler *compiler = unit->compiler;
    Map is_live = { 0 };
    for (uint32_t i = 0; i < reached->count; i++)
        map_put(&compiler->scratch, &is_live, MAP_KEY(reached->items[i]), unit);
    for (uint32_t i = 0; i < unit->codes.count; i++) {
        Code *code = unit->codes.items[i];
        if (map_get(&is_live, MAP_KEY(code)) == NULL)
            continue;
        if (code == unit->initialiser)
            code->symbol = unit_symbol(compiler->symbols, compiler->unit_name, "..entry");
        else
            name_code(namer, code);
        finish_body(namer, code);
        vec_push(&compiler->arena, &unit->live_codes, code);
    }
}

void unit_finish(Unit *unit)
{
    Compiler *compiler = unit->compiler;
    ArenaMark mark = arena_mark(&compiler->scratch);
    Reached reached = reach_unit(unit, &compiler->scratch, NULL, NULL);
    Namer namer = { .unit = unit };
    buffer_add_text(&namer.text, unit->module_block->symbol->text);
    buffer_add_char(&namer.text, '.');
    namer.prefix_length = namer.text.length;

    keep_codes(&namer, &reached.codes);
    for (uint32_t i = 0; i < reached.statics.count; i++) {
        Static *data = reached.statics.items[i];
        if (data != unit->module_block)
            name_static(&namer, data);
        vec_push(&compiler->arena, &unit->live_statics, data);
    }
    buffer_free(&namer.text);
    arena_rewind(&compiler->scratch, mark);
}
