/* Operations on the types of classes. */
#ifndef INLAY_CLASS_TYPE_H
#define INLAY_CLASS_TYPE_H
#include "compiler/typing/declaration.h"

Type *object_of_methods(Typer *typer, Methods methods);
/* NULL when there is none. */
const ClassMember *class_member(const ClassType *type, bool is_method, const Symbol *name);
/* Variables come first, and each kind is in the order of its names. */
void class_members_sort(ClassMembers members);

/* Declares as virtual the methods that self has gained since its object was checked. */
void class_adopt_methods(Typer *typer, ClassType *type);
ClassDecl *class_instance(Typer *typer, const ClassDecl *decl);
/* Names an instance's self type after its class, and returns it. */
Type *class_name_self(Typer *typer, const ClassDecl *instance);
/* After level_leave: makes generic just what depends on the rest of self's row, so that
 * instances differ in self and share every other variable. */
void class_generalize_self(Typer *typer, const ClassDecl *decl);

/* After that, and once the whole group has been read: makes the rest generic too. */
void class_generalize(Typer *typer, const ClassDecl *decl);

/* NULL when `actual` may stand for `expected`; otherwise the reason. */
const char *class_decl_mismatch(Typer *typer, Env *env, const ClassDecl *actual,
                                const ClassDecl *expected);

#endif
