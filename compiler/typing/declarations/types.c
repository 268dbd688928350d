/* Type declarations. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/declarations/checks.h"
#include "compiler/typing/declarations/declare.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/print.h"
#include "compiler/typing/representation.h"
#include "compiler/typing/typexpr.h"
#include "compiler/typing/unify.h"
#include "compiler/typing/usage.h"

/* The tags above it have special meanings at run time. */
enum { MAX_BLOCK_CONSTRUCTORS = 246 };

void generalize_visited(void *typer, Type *type)
{
    type_generalize(typer, type);
}

static void require_distinct(Typer *typer, Map *seen, AstName name, Loc loc, const char *what)
{
    void **slot = map_slot(typer->arena, seen, MAP_KEY(name.symbol));
    if (*slot != NULL)
        diag_fail(typer->diag, loc, "Two %s are named %s", what, name.symbol->text);
    *slot = seen;
}

static Type *field_type(Typer *typer, Env *env, const AstField *field, bool is_closed)
{
    return is_closed ? typexpr_translate_closed(typer, env, field->type)
                     : typexpr_translate(typer, env, field->type, false);
}

static LabelDescs declare_labels(Typer *typer, Env *env, AstFields fields, bool is_closed)
{
    LabelDescs labels = { 0 };
    Map seen = { 0 };
    for (uint32_t i = 0; i < fields.count; i++) {
        const AstField *field = &fields.items[i];
        require_distinct(typer, &seen, field->name, field->name.loc, "fields");
        LabelDesc *label = TYPER_NEW(typer, LabelDesc);
        label->name = field->name.symbol;
        label->loc = field->loc;
        label->is_mutable = field->is_mutable;
        label->is_global = field->is_global;
        label->type = field_type(typer, env, field, is_closed);
        Type *type = type_repr(label->type);
        if (type->kind == TYPE_POLY && type->poly.variables.count == 0)
            label->type = type->poly.body;
        vec_push(typer->arena, &labels, label);
    }
    return labels;
}

static void declare_arguments(Typer *typer, Env *env, const AstConstructor *syntax,
                              ConstructorDesc *constructor)
{
    AstFields fields = syntax->arguments;
    bool is_closed = !constructor->is_gadt || syntax->variables.count > 0;
    if (syntax->is_record) {
        constructor->inline_record = TYPER_NEW(typer, TypeDecl);
        constructor->inline_record->loc = syntax->loc;
        constructor->inline_record->labels = declare_labels(typer, env, fields, is_closed);
        return;
    }
    constructor->arguments = types_new(typer, fields.count);
    bool *global = NULL;
    for (uint32_t i = 0; i < fields.count; i++) {
        constructor->arguments.items[i] = field_type(typer, env, &fields.items[i], is_closed);
        if (!fields.items[i].is_global)
            continue;
        if (global == NULL)
            constructor->global_arguments = global = ARENA_ARRAY(typer->arena, bool, fields.count);
        global[i] = true;
    }
}

ConstructorDesc *declare_constructor(Typer *typer, Env *env, const AstConstructor *syntax,
                                     Path *type_path)
{
    ConstructorDesc *constructor = TYPER_NEW(typer, ConstructorDesc);
    constructor->name = syntax->name.symbol;
    constructor->loc = syntax->loc;
    constructor->has_fragile_argument =
        attribute_find(syntax->attributes, "warn_on_literal_pattern") != NULL;
    constructor->is_gadt = syntax->result != NULL;
    if (!constructor->is_gadt) {
        declare_arguments(typer, env, syntax, constructor);
        return constructor;
    }
    VariableScope parameters = typer->variables;
    typer->variables.named = NULL;
    for (uint32_t i = 0; i < syntax->variables.count; i++) {
        AstName name = syntax->variables.items[i];
        typexpr_parameter(
            typer, &(AstType){ AST_TYPE_VARIABLE, .loc = name.loc, .variable = name.symbol });
    }
    declare_arguments(typer, env, syntax, constructor);
    Type *result = type_repr(typexpr_translate(typer, env, syntax->result, false));
    typer->variables = parameters;
    if (result->kind != TYPE_CONSTR || result->constr.path != type_path) {
        Printer *printer = printer_new(typer, env);
        diag_fail(typer->diag, syntax->result->loc,
                  "This constructor must return an instance of %s, not %s",
                  print_path(printer, type_path), print_type(printer, result));
    }
    constructor->result = result;
    return constructor;
}

Types declare_parameters(Typer *typer, AstTypeParameters syntax)
{
    Types parameters = types_new(typer, syntax.count);
    for (uint32_t i = 0; i < syntax.count; i++)
        parameters.items[i] = typexpr_parameter(typer, syntax.items[i].type);
    return parameters;
}

static void apply_constraints(Typer *typer, Env *env, const AstTypeDeclaration *syntax)
{
    for (uint32_t i = 0; i < syntax->constraints.count; i++) {
        const AstTypeConstraint *constraint = &syntax->constraints.items[i];
        Type *left = typexpr_translate(typer, env, constraint->left, false);
        Type *right = typexpr_translate(typer, env, constraint->right, false);
        Mismatch *mismatch = type_unify(typer, env, left, right);
        if (mismatch != NULL)
            mismatch_fail(typer, env, constraint->loc, mismatch,
                          "The constraints are inconsistent. The type", "does not match");
    }
}

/* ---- Private rows ---- */

static bool has_row_variable(const AstType *type)
{
    while (type->kind == AST_TYPE_ALIAS)
        type = type->alias.type;
    return type->kind == AST_TYPE_CLASS ||
           (type->kind == AST_TYPE_OBJECT && type->object.is_open) ||
           (type->kind == AST_TYPE_VARIANT && (type->variant.is_open || type->variant.has_lower));
}

bool declares_private_row(const AstTypeDeclaration *syntax)
{
    return syntax->is_private && syntax->kind == AST_DECLARATION_ABSTRACT &&
           syntax->manifest != NULL && has_row_variable(syntax->manifest);
}

SigItem *declare_row(Typer *typer, const AstTypeDeclaration *syntax, int32_t scope)
{
    const Symbol *name = symbol_format(typer->symbols, "%s" ROW_SUFFIX, syntax->name.symbol->text);
    TypeDecl *decl = decl_abstract(typer, syntax->parameters.count, syntax->loc);
    SigItem *item = item_type(typer, ident_new(typer, IDENT_LOCAL, name, scope), decl);
    GroupMember member = { item->ident->path, decl, syntax->parameters };
    infer_variance(typer, NULL, (TypeGroup){ &member, 1, 1 });
    item->is_ghost = true;
    return item;
}

static void fix_row(Typer *typer, Env *env, TypeDecl *decl, Path *row_path)
{
    Type *type = type_expand_head(typer, env, decl->manifest);
    Type *rest = type->kind == TYPE_OBJECT ? object_row(type) : row_more(row_repr(typer, type));
    if (rest->kind != TYPE_VAR)
        diag_fail(typer->diag, decl->loc, "This private row type has no row variable to hide");
    type_link(typer, rest, type_constr(typer, row_path, decl->parameters));
}

static void declare_manifest(Typer *typer, Env *env, const AstTypeDeclaration *syntax,
                             TypeDecl *decl, Path *row)
{
    if (syntax->manifest == NULL)
        return;
    decl->manifest = row != NULL ? typexpr_translate(typer, env, syntax->manifest, false)
                                 : typexpr_translate_closed(typer, env, syntax->manifest);
    if (row != NULL)
        fix_row(typer, env, decl, row);
}

/* ---- Representation ---- */

static Type *unboxed_contents(const TypeDecl *decl)
{
    if (decl->kind == DECL_RECORD)
        return decl->labels.items[0]->type;
    const ConstructorDesc *constructor = decl->constructors.items[0];
    return constructor->inline_record != NULL ? unboxed_contents(constructor->inline_record)
                                              : constructor->arguments.items[0];
}

static Type *represented_as(Typer *typer, Env *env, Type *type)
{
    TypeDecl *decl;
    return type_representation(typer, env, type, &decl);
}

static RecordRepr record_representation(Typer *typer, Env *env, const TypeDecl *decl)
{
    if (decl->is_unboxed)
        return RECORD_UNBOXED;
    for (uint32_t i = 0; i < decl->labels.count; i++) {
        Type *type = represented_as(typer, env, decl->labels.items[i]->type);
        if (!predef_is(typer, type, PREDEF_FLOAT))
            return RECORD_BOXED;
    }
    return RECORD_FLOAT;
}

static bool is_unboxed(Typer *typer, const AstTypeDeclaration *syntax)
{
    if (attribute_find(syntax->attributes, "unboxed") == NULL)
        return false;
    AstFields fields =
        syntax->constructors.count == 1 ? syntax->constructors.items[0]->arguments : syntax->fields;
    if (fields.count != 1 || fields.items[0].is_mutable)
        diag_fail(typer->diag, syntax->loc,
                  "This type cannot be unboxed: that needs exactly one constructor of one "
                  "argument, or one immutable field");
    return true;
}

/* Arrays tell floats by looking at one element, so a type may not mix them with other values. */
static void check_separable(Typer *typer, Env *env, const TypeDecl *decl)
{
    if (!decl->is_unboxed || decl->kind != DECL_VARIANT)
        return;
    const ConstructorDesc *constructor = decl->constructors.items[0];
    if (constructor->existentials.count == 0)
        return;
    TypeDecl *head;
    Type *contents = type_representation(typer, env, unboxed_contents(decl), &head);
    bool is_opaque = head != NULL && head->kind == DECL_ABSTRACT &&
                     head->immediacy == IMMEDIATE_UNKNOWN &&
                     path_head(contents->constr.path)->kind != IDENT_PREDEF;
    Types deciding = contents->kind == TYPE_VAR || is_opaque ? type_free_variables(typer, contents)
                                                             : (Types){ 0 };
    /* Through another unboxed GADT, any of its arguments may be the contents. */
    for (uint32_t i = 0; i < deciding.count; i++) {
        if (!type_contains(typer, unboxed_contents(decl), deciding.items[i])) {
            deciding = type_free_variables(typer, unboxed_contents(decl));
            break;
        }
    }
    for (uint32_t i = 0; i < deciding.count; i++)
        if (types_contain(constructor->existentials, deciding.items[i]))
            diag_fail(typer->diag, decl->loc,
                      "This type cannot be unboxed: it could hold both floats and other values");
}

static Immediacy declared_immediacy(const AstTypeDeclaration *syntax)
{
    if (attribute_find(syntax->attributes, "immediate") != NULL)
        return IMMEDIATE_ALWAYS;
    return attribute_find(syntax->attributes, "immediate64") != NULL ? IMMEDIATE_ON_64_BITS
                                                                     : IMMEDIATE_UNKNOWN;
}

static void infer_immediacy(Typer *typer, Env *env, const AstTypeDeclaration *syntax,
                            TypeDecl *decl)
{
    Type *same = decl->is_unboxed ? unboxed_contents(decl) : decl->manifest;
    /* Users of an abbreviation see through it, so only a claim needs checking. */
    if (decl->kind == DECL_ABSTRACT &&
        (same == NULL || declared_immediacy(syntax) == IMMEDIATE_UNKNOWN)) {
        decl->immediacy = declared_immediacy(syntax);
        return;
    }
    if (decl->kind == DECL_VARIANT && !decl->is_unboxed)
        decl->immediacy = decl->block_count == 0 ? IMMEDIATE_ALWAYS : IMMEDIATE_UNKNOWN;
    else if (same != NULL && type_is_immediate(typer, env, represented_as(typer, env, same)))
        decl->immediacy = IMMEDIATE_ALWAYS;
    else
        decl->immediacy = IMMEDIATE_UNKNOWN;
    if (decl->immediacy == IMMEDIATE_UNKNOWN && declared_immediacy(syntax) != IMMEDIATE_UNKNOWN)
        diag_fail(typer->diag, syntax->loc,
                  "This type is marked immediate, but some of its values are pointers");
}

/* ---- Declarations ---- */

static void declare_variant(Typer *typer, Env *env, const AstTypeDeclaration *syntax,
                            TypeDecl *decl, Path *path)
{
    Map seen = { 0 };
    uint32_t blocks = 0;
    for (uint32_t i = 0; i < syntax->constructors.count; i++) {
        const AstConstructor *written = syntax->constructors.items[i];
        require_distinct(typer, &seen, written->name, syntax->loc, "constructors");
        blocks += written->arguments.count > 0;
        ConstructorDesc *constructor = declare_constructor(typer, env, written, path);
        vec_push(typer->arena, &decl->constructors, constructor);
    }
    if (blocks > MAX_BLOCK_CONSTRUCTORS)
        diag_fail(typer->diag, syntax->loc,
                  "A type can have at most %d constructors with arguments; this one has %u",
                  MAX_BLOCK_CONSTRUCTORS, blocks);
}

static TypeDecl *declare_one(Typer *typer, Env *env, const AstTypeDeclaration *syntax, Path *path,
                             Path *row)
{
    VariableScope scope = typer->variables;
    typer->variables = (VariableScope){ .level = typer->levels.current };
    TypeDecl *decl = decl_abstract(typer, syntax->parameters.count, syntax->loc);
    decl->is_private = syntax->is_private;
    decl->is_unboxed = is_unboxed(typer, syntax);
    decl->immediacy = declared_immediacy(syntax);
    decl->parameters = declare_parameters(typer, syntax->parameters);
    apply_constraints(typer, env, syntax);
    switch (syntax->kind) {
    case AST_DECLARATION_ABSTRACT:
        decl->kind = DECL_ABSTRACT;
        break;
    case AST_DECLARATION_OPEN:
        decl->kind = DECL_OPEN;
        break;
    case AST_DECLARATION_VARIANT:
        decl->kind = DECL_VARIANT;
        declare_variant(typer, env, syntax, decl, path);
        break;
    case AST_DECLARATION_RECORD:
        decl->kind = DECL_RECORD;
        decl->labels = declare_labels(typer, env, syntax->fields, true);
        decl->record_repr = record_representation(typer, env, decl);
        break;
    }
    declare_manifest(typer, env, syntax, decl, row);
    typer->variables = scope;
    return decl;
}

typedef struct {
    Ident *ident;
    SigItem *row;
    SigItem *placeholder;
} Pending;

/* While a group is read its types are abstract, except that an abbreviation expands to a
 * variable, which notes what the constraints of the others demand of it. */
static Env *add_placeholder(Typer *typer, Env *env, const AstTypeDeclaration *syntax,
                            Pending *pending)
{
    TypeDecl *decl = decl_abstract(typer, syntax->parameters.count, syntax->loc);
    if (syntax->manifest != NULL)
        decl->manifest = type_var(typer);
    pending->placeholder = item_type(typer, pending->ident, decl);
    return env_add_item(typer, env, pending->placeholder);
}

/* That a type mentions itself is no use of it. */
static TypeDecl *declare_pending(Typer *typer, Env *env, const AstTypeDeclaration *syntax,
                                 const Pending *pending)
{
    WarningState warnings = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, syntax->attributes);
    bool was_used = pending->placeholder != NULL && pending->placeholder->is_used;
    TypeDecl *decl = declare_one(typer, env, syntax, pending->ident->path,
                                 pending->row != NULL ? pending->row->ident->path : NULL);
    if (pending->placeholder != NULL)
        pending->placeholder->is_used = was_used;
    typer->diag->warnings = warnings;
    return decl;
}

static void settle_placeholder(Typer *typer, Env *env, const Pending *pending, TypeDecl *decl)
{
    Type *demanded = pending->placeholder != NULL ? pending->placeholder->type->manifest : NULL;
    if (demanded == NULL || demanded->kind == TYPE_VAR)
        return;
    Mismatch *mismatch = type_unify(typer, env, decl->manifest, demanded);
    if (mismatch != NULL)
        mismatch_fail(typer, env, decl->loc, mismatch, "This type is defined as",
                      "but is used within its group as");
}

static void check_group(Typer *typer, Env *env, AstTypeDeclarations syntax, TypeGroup group,
                        bool is_recursive)
{
    if (is_recursive) {
        check_abbreviations(typer, env, group);
        check_constraints(typer, env, group);
    }
    for (uint32_t i = 0; i < group.count; i++)
        check_closed(typer, env, group.items[i].decl);
    infer_variance(typer, env, group);
    /* Variants go first, since the others may abbreviate them. */
    for (uint32_t i = 0; i < group.count; i++)
        if (group.items[i].decl->kind == DECL_VARIANT)
            infer_immediacy(typer, env, syntax.items[i], group.items[i].decl);
    for (uint32_t i = 0; i < group.count; i++) {
        infer_immediacy(typer, env, syntax.items[i], group.items[i].decl);
        check_separable(typer, env, group.items[i].decl);
        check_reexport(typer, env, group.items[i].path, group.items[i].decl);
    }
}

SigItems declare_types(Typer *typer, Env **env, AstTypeDeclarations syntax, bool is_recursive)
{
    int32_t scope = level_new_scope(typer);
    Levels outer = level_enter(typer);
    SigItems items = { 0 };
    Pending *pending = ARENA_ARRAY(typer->arena, Pending, syntax.count);
    for (uint32_t i = 0; i < syntax.count; i++) {
        pending[i].ident = ident_new(typer, IDENT_LOCAL, syntax.items[i]->name.symbol, scope);
        if (declares_private_row(syntax.items[i])) {
            pending[i].row = declare_row(typer, syntax.items[i], scope);
            vec_push(typer->arena, &items, pending[i].row);
            *env = env_add_item(typer, *env, pending[i].row);
        }
    }
    Env *inner = *env;
    for (uint32_t i = 0; is_recursive && i < syntax.count; i++)
        inner = add_placeholder(typer, inner, syntax.items[i], &pending[i]);
    TypeGroup group = { 0 };
    for (uint32_t i = 0; i < syntax.count; i++) {
        TypeDecl *decl = declare_pending(typer, inner, syntax.items[i], &pending[i]);
        vec_push(typer->arena, &group,
                 (GroupMember){ pending[i].ident->path, decl, syntax.items[i]->parameters });
    }
    for (uint32_t i = 0; i < syntax.count; i++)
        settle_placeholder(typer, inner, &pending[i], group.items[i].decl);
    level_leave(typer, outer);
    for (uint32_t i = 0; i < syntax.count; i++) {
        TypeDecl *decl = group.items[i].decl;
        decl_each_type(decl, generalize_visited, typer);
        decl_describe(typer, decl, group.items[i].path);
        SigItem *item = item_type(typer, pending[i].ident, decl);
        item->recursion = i > 0 ? RECURSION_NEXT : is_recursive ? RECURSION_FIRST : RECURSION_NONE;
        item->is_used = is_recursive && pending[i].placeholder->is_used;
        usage_note_deprecation(typer, item, syntax.items[i]->attributes);
        vec_push(typer->arena, &items, item);
    }
    /* Backwards, since a constructor or a label that several types have means the first. */
    for (uint32_t i = 0; i < syntax.count; i++)
        *env = env_add_item(typer, *env, items.items[items.count - 1 - i]);
    check_group(typer, *env, syntax, group, is_recursive);
    return items;
}

/* Keeps the original's constructors or labels, expressed in the new parameters. */
static TypeDecl *refine(Typer *typer, Env *env, const TypeDecl *original, TypeDecl *written)
{
    if (original->parameters.count != written->parameters.count)
        return written;
    Copier copier = copier_begin(typer);
    TypeDecl *decl = decl_map(typer, original, copier_map, &copier);
    for (uint32_t i = 0; i < decl->parameters.count; i++) {
        Mismatch *mismatch =
            type_unify(typer, env, decl->parameters.items[i], written->parameters.items[i]);
        if (mismatch != NULL)
            mismatch_fail(typer, env, written->loc, mismatch,
                          "The constraints are inconsistent. The type", "does not match");
    }
    decl->loc = written->loc;
    decl->manifest = written->manifest;
    decl->is_private = written->is_private || (decl->kind != DECL_ABSTRACT && decl->is_private);
    return decl;
}

TypeDecl *declare_constraint(Typer *typer, Env *env, Env *inner, const AstTypeDeclaration *syntax,
                             const TypeDecl *original, Path *path, Path *row)
{
    Levels outer = level_enter(typer);
    TypeDecl *decl = refine(typer, inner, original, declare_one(typer, env, syntax, path, row));
    level_leave(typer, outer);
    decl_each_type(decl, generalize_visited, typer);
    decl_describe(typer, decl, path);
    check_closed(typer, inner, decl);
    GroupMember member = { path, decl, syntax->parameters };
    infer_variance(typer, inner, (TypeGroup){ &member, 1, 1 });
    infer_immediacy(typer, inner, syntax, decl);
    return decl;
}
