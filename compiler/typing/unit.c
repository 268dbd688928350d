#include "compiler/typing/unit.h"

#include "compiler/typing/expression.h"
#include "compiler/typing/interface/cmi.h"
#include "compiler/typing/interface/units.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/modules/packed_units.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/print.h"
#include "compiler/typing/usage.h"

static TypedUnit *unit_begin(Compiler *compiler, Env **env)
{
    Typer *typer = typer_new(compiler);
    predef_init(typer);
    units_init(typer);
    expression_init(typer);
    *env = env_initial(typer);
    TypedUnit *unit = TYPER_NEW(typer, TypedUnit);
    unit->typer = typer;
    return unit;
}

static Loc first_line(const Compiler *compiler)
{
    return (Loc){ .file = compiler->diag.source_name, .line = 1, .end_line = 1 };
}

bool pack_has_member(PackMembers members, const Symbol *name)
{
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i].name == name)
            return true;
    return false;
}

/* Outside a pack, the names of its `members` are free for other units. */
static void encode_interface(TypedUnit *unit, PackMembers members)
{
    Typer *typer = unit->typer;
    InterfaceImports loaded = units_imports(typer), imports = { 0 };
    for (uint32_t i = 0; i < loaded.count; i++)
        if (!pack_has_member(members, loaded.items[i].name))
            vec_push(typer->arena, &imports, loaded.items[i]);
    CompiledInterface interface = { typer->compiler->module_name, unit->interface_hash, imports,
                                    .items = unit->signature };
    unit->cmi = cmi_encode(typer, &interface);
    unit->digest = interface.digest;
}

TypedUnit *type_interface(Compiler *compiler, const AstUnit *syntax)
{
    Env *env;
    TypedUnit *unit = unit_begin(compiler, &env);
    unit->signature = type_signature(unit->typer, env, syntax->items)->signature->items;
    unit->interface_hash = syntax->hash;
    usage_report(unit->typer);
    encode_interface(unit, (PackMembers){ 0 });
    return unit;
}

static void check_interface(TypedUnit *unit, Env *env, const char *cmi_path)
{
    Typer *typer = unit->typer;
    CompiledInterface interface = units_read_own(typer, cmi_path);
    ModuleType *type = module_type_signature(typer, interface.items);
    const char *heading =
        arena_format(typer->arena, "The implementation does not match its interface %s", cmi_path);
    const Coercion *coercion =
        include_or_fail(typer, env, unit->module->type, type, unit->module->loc, heading);
    unit->module = typed_module_coerce(typer, unit->module, coercion, type);
    unit->digest = interface.digest;
    unit->interface_hash = interface.source_hash;
}

TypedUnit *type_implementation(Compiler *compiler, const AstUnit *syntax, const char *cmi_path)
{
    Env *env;
    TypedUnit *unit = unit_begin(compiler, &env);
    Typer *typer = unit->typer;
    unit->module = type_structure(typer, env, syntax->items, (Place){ 0 }, first_line(compiler));
    unit->signature = unit->module->type->signature->items;
    if (cmi_path != NULL) {
        check_interface(unit, env, cmi_path);
    } else {
        require_generalised(typer, env, unit->module->type);
        usage_export(typer, unit->module->type);
        encode_interface(unit, (PackMembers){ 0 });
    }
    expression_finish(typer);
    usage_report(typer);
    return unit;
}

TypedUnit *type_packed_units(Compiler *compiler, PackMembers members, const char *cmi_path)
{
    Env *env;
    TypedUnit *unit = unit_begin(compiler, &env);
    unit->module = type_units_as_modules(unit->typer, env, members, first_line(compiler));
    unit->signature = unit->module->type->signature->items;
    if (cmi_path != NULL)
        check_interface(unit, env, cmi_path);
    else
        encode_interface(unit, members);
    return unit;
}

const char *type_and_print(Compiler *compiler, const AstUnit *syntax, bool is_interface)
{
    Env *env;
    Typer *typer = unit_begin(compiler, &env)->typer;
    ModuleType *type =
        is_interface
            ? type_signature(typer, env, syntax->items)
            : type_structure(typer, env, syntax->items, (Place){ 0 }, first_line(compiler))->type;
    return print_signature(printer_new(typer, env), type->signature->items);
}

InterfaceImports typed_unit_imports(const TypedUnit *unit)
{
    return units_imports(unit->typer);
}
