/* Typing classes: what the files of this folder share. */
#ifndef INLAY_CLASSES_H
#define INLAY_CLASSES_H
#include "compiler/typing/class.h"
#include "compiler/typing/classes/class_type.h"
#include "compiler/typing/core/core.h"
#include "compiler/typing/typedclass.h"

/* ---- The members of an object or a class type, as they are met (draft.c) ---- */

typedef struct {
    ClassMember member;
    Ident *slot;
    bool is_defined_here; /* and not just by a parent */
} DraftMember;

/* A private method is in `self`, with its presence undecided. */
typedef struct {
    Typer *typer;
    Type *self;
    Presence *dummy; /* keeps a class's self open; NULL for an immediate object */
    bool is_class_type;
    VEC(DraftMember *) members;
    Map by_name[2];          /* by `is_method` */
    const Symbol *self_name; /* of the methods' first parameter; no source can spell it */
} Draft;

Draft *draft_new(Typer *typer, bool stays_open);
DraftMember *draft_find(const Draft *draft, bool is_method, const Symbol *name);
/* Adds a member, or merges it with the one of its name. Its type may be NULL. */
DraftMember *draft_add(Draft *draft, Env *env, ClassMember member, Loc loc);
void draft_inherit(Draft *draft, Env *env, const ClassType *parent, Loc loc);
void draft_constrain_self(Draft *draft, Env *env, const AstType *syntax);
/* A method that only the type of self mentions is virtual. */
void draft_adopt_methods(Draft *draft, Env *env, Loc loc);
ClassType draft_finish(Draft *draft);

/* What the syntax says of a member; its type is left out. */
ClassMember member_declared(const AstMember *syntax);
/* The annotation of a method, as a POLY. */
Type *method_annotation(Typer *typer, Env *env, const AstType *syntax);
void apply_member_constraint(Typer *typer, Env *env, const AstMember *syntax);
/* Fails if a member is virtual. `what` is "object", "class" or "class type". */
void require_concrete(Typer *typer, const ClassType *type, const char *what, Loc loc);
void class_unify(Typer *typer, Env *env, Loc loc, Type *actual, Type *expected,
                 const char *subject);

/* ---- Syntax ---- */

/* What a name that a class binds stands for. */
typedef struct ClassValue {
    Draft *draft;
    DraftMember *variable;
    TypedMember *ancestor;
} ClassValue;

/* The name under which methods see the self of the innermost object. */
#define INNERMOST_SELF "*self*"

ClassType type_class_type(Typer *typer, Env *env, const AstClassType *syntax);
/* An instance of a class or a class type, with the given type arguments. */
ClassType type_class_name(Typer *typer, Env *env, const SigItem *item, AstTypes arguments, Loc loc);
TypedClass *type_class(Typer *typer, Env *env, const AstClassExpr *syntax);
TypedClass *type_object_body(Typer *typer, Env *env, const AstClassStructure *syntax,
                             bool is_immediate, Loc loc);
/* The type of a class that takes one more argument. */
ClassType class_arrow(Typer *typer, AstLabel label, Type *parameter, ClassType result);

#endif
