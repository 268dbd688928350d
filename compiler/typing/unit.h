/* Type-checking a compilation unit: what the driver calls. The unit's name is
 * `compiler->module_name`. Results live in the front arena, and errors leave by diag_fail.
 * Nothing here writes a file. */
#ifndef INLAY_TYPING_UNIT_H
#define INLAY_TYPING_UNIT_H
#include "compiler/support/compiler.h"
#include "compiler/typing/typedmod.h"

typedef struct {
    const Symbol *name;
    uint64_t digest;
} InterfaceImport;

typedef VEC(InterfaceImport) InterfaceImports;

typedef struct {
    Typer *typer;
    TypedModule *module;    /* a structure, perhaps coerced to the interface; NULL for an .mli */
    SigItems signature;     /* as declared by an .mli, or inferred for an .ml */
    Bytes cmi;              /* to write; empty when the unit was checked against an existing one */
    uint64_t digest;        /* of the unit's interface */
    AstHash interface_hash; /* of the .mli; zero when there is none */
} TypedUnit;

TypedUnit *type_interface(Compiler *compiler, const AstUnit *syntax);
/* `cmi_path` is the compiled .mli to check against, or NULL to infer the interface. */
TypedUnit *type_implementation(Compiler *compiler, const AstUnit *syntax, const char *cmi_path);

typedef struct {
    const Symbol *name;
    bool is_implemented;
} PackMember;

typedef VEC(PackMember) PackMembers;

/* For -pack: the unit whose modules are these other units. The rest is as for an implementation. */
TypedUnit *type_packed_units(Compiler *compiler, PackMembers members, const char *cmi_path);
bool pack_has_member(PackMembers members, const Symbol *name);

/* For -i: the signature as text. Weak type variables are allowed. */
const char *type_and_print(Compiler *compiler, const AstUnit *syntax, bool is_interface);

/* The other interfaces that have been read so far, by name. */
InterfaceImports typed_unit_imports(const TypedUnit *unit);

#endif
