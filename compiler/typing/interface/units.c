#include "compiler/typing/interface/units.h"

#include "compiler/typing/interface/cmi.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Ident *ident;
    bool was_sought;
    const char *file; /* once sought; NULL when there is none */
    Binding *binding;
    uint64_t digest;
    const char *witness; /* the file that gave the digest, or NULL */
} Unit;

struct Units {
    Map by_name;
    InterfaceImports loaded;
};

void units_init(Typer *typer)
{
    typer->units = TYPER_NEW(typer, struct Units);
}

static Unit *unit_named(Typer *typer, const Symbol *name)
{
    Unit *unit = map_get(&typer->units->by_name, MAP_KEY(name));
    if (unit == NULL) {
        unit = TYPER_NEW(typer, Unit);
        unit->ident = ident_new(typer, IDENT_UNIT, name, LOWEST_LEVEL);
        map_put(typer->arena, &typer->units->by_name, MAP_KEY(name), unit);
    }
    return unit;
}

Ident *units_ident(Typer *typer, const Symbol *name)
{
    return unit_named(typer, name)->ident;
}

static const char *search(Typer *typer, const Symbol *name)
{
    Strings folders = typer->compiler->options->include_dirs;
    const int initials[] = { tolower((unsigned char)name->text[0]), (unsigned char)name->text[0] };
    for (uint32_t i = 0; i < folders.count; i++) {
        for (size_t j = 0; j < COUNT_OF(initials); j++) {
            const char *path = arena_format(typer->arena, "%s/%c%s.cmi", folders.items[i],
                                            initials[j], name->text + 1);
            if (file_exists(path))
                return path;
        }
    }
    return NULL;
}

bool units_exists(Typer *typer, const Symbol *name)
{
    Unit *unit = unit_named(typer, name);
    if (!unit->was_sought && name != typer->compiler->module_name)
        unit->file = search(typer, name);
    unit->was_sought = true;
    return unit->file != NULL;
}

static void check_digest(Typer *typer, InterfaceImport import, const char *path)
{
    Unit *unit = unit_named(typer, import.name);
    if (unit->witness == NULL) {
        unit->witness = path;
        unit->digest = import.digest;
    } else if (unit->digest != import.digest) {
        diag_fail(typer->diag, (Loc){ 0 },
                  "The files %s and %s make inconsistent assumptions over interface %s; "
                  "recompile the older one",
                  unit->witness, path, import.name->text);
    }
}

static CompiledInterface read_checked(Typer *typer, const Symbol *name, const char *path)
{
    CompiledInterface interface = cmi_read(typer, path);
    if (interface.name != name)
        diag_fail(typer->diag, (Loc){ 0 }, "%s holds the interface of %s, but %s was expected",
                  path, interface.name->text, name->text);
    check_digest(typer, (InterfaceImport){ name, interface.digest }, path);
    for (uint32_t i = 0; i < interface.imports.count; i++)
        check_digest(typer, interface.imports.items[i], path);
    return interface;
}

CompiledInterface units_read_own(Typer *typer, const char *path)
{
    return read_checked(typer, typer->compiler->module_name, path);
}

Binding *units_find(Typer *typer, const Symbol *name)
{
    Unit *unit = unit_named(typer, name);
    if (unit->binding != NULL || !units_exists(typer, name))
        return unit->binding;
    CompiledInterface interface = read_checked(typer, name, unit->file);
    vec_push(typer->arena, &typer->units->loaded, (InterfaceImport){ name, interface.digest });
    unit->binding = TYPER_NEW(typer, Binding);
    unit->binding->path = unit->ident->path;
    unit->binding->item =
        item_module(typer, unit->ident, module_type_signature(typer, interface.items), (Loc){ 0 });
    return unit->binding;
}

static int compare_imports(const void *a, const void *b)
{
    return symbol_compare(((const InterfaceImport *)a)->name, ((const InterfaceImport *)b)->name);
}

InterfaceImports units_imports(Typer *typer)
{
    InterfaceImports imports = typer->units->loaded;
    if (imports.count > 1)
        qsort(imports.items, imports.count, sizeof *imports.items, compare_imports);
    return imports;
}
