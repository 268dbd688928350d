/* Printing declarations and module types. What fits on a line is kept on one. */
#include "compiler/typing/env.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/print/printer.h"

#include <string.h>

enum { LINE_WIDTH = 76 };

static bool fits(const char *text)
{
    return strlen(text) <= LINE_WIDTH && strchr(text, '\n') == NULL;
}

/* Starts a new line, and moves each line of the text to the right. */
static const char *indented(Printer *printer, const char *text)
{
    Texts lines = { 0 };
    PUSH_TEXT(printer, &lines, "");
    for (const char *end = text; *end != '\0'; text = end + 1) {
        end = strchrnul(text, '\n');
        PUSH_TEXT(printer, &lines, arena_string(printer->typer->arena, text, (size_t)(end - text)));
    }
    return texts_join(printer, lines, "\n  ");
}

static const char *hang(Printer *printer, const char *head, const char *body)
{
    const char *line = TEXT(printer, "%s %s", head, body);
    return fits(line) ? line : TEXT(printer, "%s%s", head, indented(printer, body));
}

static const char *block(Printer *printer, const char *opening, Texts parts, const char *closing)
{
    if (parts.count == 0)
        return TEXT(printer, "%s %s", opening, closing);
    const char *line = TEXT(printer, "%s %s %s", opening, texts_join(printer, parts, " "), closing);
    return fits(line) ? line
                      : TEXT(printer, "%s%s\n%s", opening,
                             indented(printer, texts_join(printer, parts, "\n")), closing);
}

/* ---- Values ---- */

static const char *value_name(Printer *printer, const Symbol *name)
{
    static const char *const keywords[] = {
        "or", "mod", "land", "lor", "lxor", "lsl", "lsr", "asr"
    };
    bool is_operator = strpbrk(name->text, "!$%&*+-./:<=>?@^|~#") != NULL;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        is_operator |= symbol_is(name, keywords[i]);
    return is_operator ? TEXT(printer, "( %s )", name->text) : name->text;
}

static const char *native_attribute(NativeRepr repr)
{
    return repr == NATIVE_UNTAGGED ? "untagged" : "unboxed";
}

static const char *print_external(Printer *printer, const External *external, Type *type)
{
    bool is_uniform = true;
    const ExternalPosition *positions = external->positions;
    for (uint32_t i = 0; i <= external->arity; i++)
        is_uniform &= positions[i].repr != NATIVE_VALUE && (positions[i].repr == NATIVE_UNTAGGED) ==
                                                               (positions->repr == NATIVE_UNTAGGED);
    Texts parts = { 0 };
    const Mode *result_mode = printer->typer->global;
    for (uint32_t i = 0; i <= external->arity; i++) {
        type = type_repr(type);
        bool is_result = i == external->arity;
        const char *mark = positions[i].local_opt ? "local_opt" : NULL;
        if (!is_uniform && positions[i].repr != NATIVE_VALUE)
            mark = native_attribute(positions[i].repr);
        if (mark != NULL)
            PUSH_TEXT(
                printer, &parts,
                TEXT(printer, "(%s [@%s])%s",
                     print_prepared(printer, is_result ? type : type->arrow.parameter, AT_ALIAS),
                     mark, is_result ? "" : " -> "));
        else
            PUSH_TEXT(printer, &parts,
                      is_result ? print_with_mode(printer, type, result_mode)
                                : print_parameter(printer, type));
        if (!is_result) {
            result_mode = type->arrow.return_mode;
            type = type->arrow.result;
        }
    }
    PUSH_TEXT(printer, &parts, TEXT(printer, " = \"%s\"", external->name->text));
    if (external->native_name != NULL)
        PUSH_TEXT(printer, &parts, TEXT(printer, " \"%s\"", external->native_name->text));
    if (is_uniform)
        PUSH_TEXT(printer, &parts, TEXT(printer, " [@@%s]", native_attribute(positions->repr)));
    PUSH_TEXT(printer, &parts, external->no_alloc ? " [@@noalloc]" : "");
    return texts_join(printer, parts, "");
}

static const char *print_value(Printer *printer, const SigItem *item)
{
    const ValueDesc *value = item->value;
    const char *name = value_name(printer, item->ident->name);
    print_prepare(printer, value->type);
    if (value->kind == VALUE_EXTERNAL)
        return hang(printer, TEXT(printer, "external %s :", name),
                    print_external(printer, value->external, value->type));
    return hang(printer, TEXT(printer, "val %s :", name),
                print_prepared(printer, value->type, AT_ALIAS));
}

/* ---- Types ---- */

static const char *print_labels(Printer *printer, LabelDescs labels)
{
    Texts texts = { 0 };
    for (uint32_t i = 0; i < labels.count; i++) {
        const LabelDesc *label = labels.items[i];
        const char *modifier = label->is_global ? "global_ " : "";
        PUSH_TEXT(printer, &texts,
                  TEXT(printer, "%s%s : %s;", label->is_mutable ? "mutable " : modifier,
                       label->name->text, print_prepared(printer, label->type, AT_ALIAS)));
    }
    return block(printer, "{", texts, "}");
}

static const char *print_arguments(Printer *printer, const ConstructorDesc *constructor)
{
    if (constructor->inline_record != NULL)
        return print_labels(printer, constructor->inline_record->labels);
    Texts texts = { 0 };
    for (uint32_t i = 0; i < constructor->arguments.count; i++) {
        bool is_global = constructor->global_arguments != NULL && constructor->global_arguments[i];
        PUSH_TEXT(printer, &texts,
                  TEXT(printer, "%s%s", is_global ? "global_ " : "",
                       print_prepared(printer, constructor->arguments.items[i], AT_ATOM)));
    }
    return texts_join(printer, texts, " * ");
}

static const char *print_constructor(Printer *printer, const ConstructorDesc *constructor)
{
    const char *name = symbol_is(constructor->name, "::") ? "(::)" : constructor->name->text;
    bool is_constant = constructor->arguments.count == 0;
    if (!constructor->is_gadt)
        return is_constant ? name
                           : TEXT(printer, "%s of %s", name, print_arguments(printer, constructor));
    Naming outer = printer->naming;
    printer->naming = (Naming){ .reserved = outer.reserved };
    const char *arguments = print_arguments(printer, constructor);
    const char *result = print_prepared(printer, constructor->result, AT_ATOM);
    outer.reserved = printer->naming.reserved;
    printer->naming = outer;
    return TEXT(printer, "%s : %s%s%s", name, arguments, is_constant ? "" : " -> ", result);
}

/* Names the parameters, and gathers the constraints on them. */
static Texts name_parameters(Printer *printer, Types parameters, const char **constraints)
{
    Texts names = { 0 }, equations = { 0 };
    for (uint32_t i = 0; i < parameters.count; i++)
        PUSH_TEXT(printer, &names, print_as_variable(printer, parameters.items[i]));
    for (uint32_t i = 0; i < parameters.count; i++) {
        Type *type = type_repr(parameters.items[i]);
        if (type->kind != TYPE_VAR)
            PUSH_TEXT(printer, &equations,
                      TEXT(printer, " constraint %s = %s", names.items[i],
                           print_definition(printer, type)));
    }
    *constraints = texts_join(printer, equations, "");
    return names;
}

static const char *applied_name(Printer *printer, Texts parameters, const char *name)
{
    if (parameters.count == 0)
        return name;
    return TEXT(printer, parameters.count == 1 ? "%s %s" : "(%s) %s",
                texts_join(printer, parameters, ", "), name);
}

/* The annotation is shown only where the definition does not imply it. */
static const char *annotate(Printer *printer, const TypeDecl *decl, uint32_t index,
                            const char *name)
{
    static const char *const signs[] = { "+", "+", "-", "" };
    Type *parameter = type_repr(decl->parameters.items[index]);
    bool is_abstract = decl->kind == DECL_ABSTRACT && decl->manifest == NULL;
    bool is_hidden = is_abstract || decl->is_private || parameter->kind != TYPE_VAR ||
                     (decl->kind == DECL_OPEN && decl->manifest == NULL);
    for (uint32_t i = 0; i < decl->constructors.count; i++)
        is_hidden |= decl->constructors.items[i]->is_gadt;
    if (parameter->kind == TYPE_VAR && parameter->name != NULL && symbol_is(parameter->name, "_"))
        name = "_";
    uint8_t variance = decl->variance[index];
    return TEXT(printer, "%s%s%s",
                is_hidden ? signs[variance & (VARIANCE_MAY_POSITIVE | VARIANCE_MAY_NEGATIVE)] : "",
                is_abstract && (variance & VARIANCE_INJECTIVE) ? "!" : "", name);
}

static const char *with_definition(Printer *printer, const char *head, const TypeDecl *decl)
{
    const char *privacy = decl->is_private ? " private" : "";
    if (decl->manifest != NULL)
        head =
            hang(printer, TEXT(printer, "%s =%s", head, decl->kind == DECL_ABSTRACT ? privacy : ""),
                 print_prepared(printer, decl->manifest, AT_ALIAS));
    switch (decl->kind) {
    case DECL_ABSTRACT:
        return head;
    case DECL_OPEN:
        return TEXT(printer, "%s =%s ..", head, privacy);
    case DECL_RECORD:
        return TEXT(printer, "%s =%s %s", head, privacy, print_labels(printer, decl->labels));
    case DECL_VARIANT:
        break;
    }
    Texts texts = { 0 };
    for (uint32_t i = 0; i < decl->constructors.count; i++)
        PUSH_TEXT(printer, &texts, print_constructor(printer, decl->constructors.items[i]));
    const char *line = TEXT(printer, "%s =%s %s", head, privacy,
                            texts.count > 0 ? texts_join(printer, texts, " | ") : "|");
    if (fits(line))
        return line;
    return TEXT(printer, "%s =%s%s", head, privacy,
                indented(printer, TEXT(printer, "  %s", texts_join(printer, texts, "\n| "))));
}

static const char *print_type_item(Printer *printer, const SigItem *item)
{
    static const char *const keywords[] = { "type nonrec", "type", "and" };
    static const char *const immediacies[] = { "", " [@@immediate]", " [@@immediate64]" };
    const TypeDecl *decl = item->type;
    decl_each_type(decl, print_prepare, printer);
    const char *constraints;
    Texts names = name_parameters(printer, decl->parameters, &constraints);
    for (uint32_t i = 0; i < names.count; i++)
        names.items[i] = annotate(printer, decl, i, names.items[i]);
    const char *head = TEXT(printer, "%s %s", keywords[item->recursion],
                            applied_name(printer, names, item->ident->name->text));
    bool is_abstract = decl->kind == DECL_ABSTRACT && decl->manifest == NULL;
    return TEXT(printer, "%s%s%s%s", with_definition(printer, head, decl), constraints,
                is_abstract ? immediacies[decl->immediacy] : "",
                decl->is_unboxed ? " [@@unboxed]" : "");
}

static const char *print_extension(Printer *printer, const ConstructorDesc *constructor)
{
    Type *result = type_repr(constructor->result);
    print_prepare(printer, result);
    constructor_each_argument(constructor, print_prepare, printer);
    if (predef_is(printer->typer, result, PREDEF_EXN))
        return TEXT(printer, "exception %s", print_constructor(printer, constructor));
    Texts names = { 0 };
    for (uint32_t i = 0; i < result->constr.arguments.count; i++)
        PUSH_TEXT(printer, &names,
                  constructor->is_gadt
                      ? "_"
                      : print_as_variable(printer, result->constr.arguments.items[i]));
    return TEXT(printer, "type %s += %s%s",
                applied_name(printer, names, print_path(printer, result->constr.path)),
                constructor->is_private ? "private " : "", print_constructor(printer, constructor));
}

/* ---- Classes ---- */

static const char *print_member(Printer *printer, const ClassMember *member)
{
    return TEXT(printer, "%s%s%s%s %s : %s", member->is_method ? "method" : "val",
                member->is_mutable ? " mutable" : "", member->is_private ? " private" : "",
                member->is_virtual ? " virtual" : "", member->name->text,
                print_prepared(printer, member->type, AT_ALIAS));
}

static const char *print_class(Printer *printer, const SigItem *item)
{
    const ClassDecl *decl = item->class_decl;
    const ClassType *type = &decl->type;
    for (uint32_t i = 0; i < decl->parameters.count; i++)
        print_prepare(printer, decl->parameters.items[i]);
    print_prepare(printer, type->function);
    for (uint32_t i = 0; i < type->members.count; i++)
        if (!type->members.items[i].is_method || type->members.items[i].is_private)
            print_prepare(printer, type->members.items[i].type);
    const char *constraints;
    Texts names = name_parameters(printer, decl->parameters, &constraints), parts = { 0 };
    const char *opening = print_is_shared(printer, type->self)
                              ? TEXT(printer, "object (%s)", print_as_variable(printer, type->self))
                              : "object";
    for (Type *arrow = type_repr(type->function); arrow->kind == TYPE_ARROW;
         arrow = type_repr(arrow->arrow.result))
        PUSH_TEXT(printer, &parts, print_parameter(printer, arrow));
    Texts members = { 0 };
    if (*constraints != '\0')
        PUSH_TEXT(printer, &members, constraints + 1);
    for (uint32_t i = 0; i < type->members.count; i++)
        PUSH_TEXT(printer, &members, print_member(printer, &type->members.items[i]));
    PUSH_TEXT(printer, &parts, block(printer, opening, members, "end"));
    const char *head =
        TEXT(printer, "%s%s%s %s %s",
             item->recursion == RECURSION_NEXT ? "and" : namespace_text(item->space),
             decl->is_virtual ? " virtual" : "",
             names.count > 0 ? TEXT(printer, " [%s]", texts_join(printer, names, ", ")) : "",
             item->ident->name->text, item->space == NAMESPACE_CLASS ? ":" : "=");
    return hang(printer, head, texts_join(printer, parts, ""));
}

/* ---- Modules ---- */

static Texts print_items(Printer *printer, SigItems items)
{
    Env *outer = printer->env;
    Texts texts = { 0 };
    for (uint32_t i = 0, bound = 0; i < items.count; i++) {
        SigItem *item = items.items[i];
        /* A recursive group is in scope within itself. */
        while (bound < items.count &&
               (bound < i || (bound == i && item->recursion == RECURSION_FIRST) ||
                (bound > i && items.items[bound]->recursion == RECURSION_NEXT)))
            printer->env = env_add_declarations(printer->typer, printer->env,
                                                (SigItems){ &items.items[bound++], 1, 1 }, NULL);
        if (!item->is_ghost && !item->is_hidden)
            PUSH_TEXT(printer, &texts, print_item(printer, item));
    }
    printer->env = outer;
    return texts;
}

static const char *print_functor(Printer *printer, ModuleType *type, bool continues)
{
    Env *outer = printer->env;
    Ident *name = type->functor.name;
    ModuleType *parameter = type->functor.parameter, *result = type->functor.result;
    const char *head = parameter != NULL ? print_module_type(printer, parameter) : "";
    bool is_arrow = name == NULL && parameter != NULL;
    if (name != NULL) {
        head = TEXT(printer, "%s : %s", name->name->text, head);
        printer->env = env_add_parameter(printer->typer, outer, name, parameter);
    }
    if (!is_arrow || parameter->kind == MODULE_TYPE_FUNCTOR)
        head = TEXT(printer, "%s(%s)", is_arrow || continues ? "" : "functor ", head);
    bool goes_on = !is_arrow && result->kind == MODULE_TYPE_FUNCTOR &&
                   (result->functor.name != NULL || result->functor.parameter == NULL);
    const char *text =
        goes_on ? TEXT(printer, "%s %s", head, print_functor(printer, result, true))
                : hang(printer, TEXT(printer, "%s ->", head), print_module_type(printer, result));
    printer->env = outer;
    return text;
}

const char *print_module_type(Printer *printer, ModuleType *type)
{
    switch (type->kind) {
    case MODULE_TYPE_IDENT:
        return print_path_in(printer, NAMESPACE_MODULE_TYPE, type->path);
    case MODULE_TYPE_ALIAS:
        return TEXT(printer, "(module %s)", print_path_in(printer, NAMESPACE_MODULE, type->path));
    case MODULE_TYPE_SIGNATURE:
        return block(printer, "sig",
                     print_items(printer, signature_items(printer->typer, type->signature)), "end");
    case MODULE_TYPE_FUNCTOR:
        return print_functor(printer, type, false);
    }
    UNREACHABLE();
}

static const char *print_module(Printer *printer, const SigItem *item)
{
    static const char *const keywords[] = { "module", "module rec", "and" };
    const char *head = TEXT(printer, "%s %s", keywords[item->recursion], item->ident->name->text);
    if (item->module->kind == MODULE_TYPE_ALIAS)
        return TEXT(printer, "%s = %s", head,
                    print_path_in(printer, NAMESPACE_MODULE, item->module->path));
    return hang(printer, TEXT(printer, "%s :", head), print_module_type(printer, item->module));
}

const char *print_item(Printer *printer, SigItem *item)
{
    item_force(printer->typer, item);
    printer->naming = (Naming){ 0 };
    printer->loops = printer->aliases = (Map){ 0 };
    printer->is_in_signature = true;
    const char *name = item->ident->name->text;
    switch (item->space) {
    case NAMESPACE_VALUE:
        return print_value(printer, item);
    case NAMESPACE_TYPE:
        return print_type_item(printer, item);
    case NAMESPACE_EXTENSION:
        return print_extension(printer, item->extension);
    case NAMESPACE_MODULE:
        return print_module(printer, item);
    case NAMESPACE_MODULE_TYPE:
        return item->module == NULL ? TEXT(printer, "module type %s", name)
                                    : hang(printer, TEXT(printer, "module type %s =", name),
                                           print_module_type(printer, item->module));
    case NAMESPACE_CLASS:
    case NAMESPACE_CLASS_TYPE:
        return print_class(printer, item);
    case NAMESPACE_CONSTRUCTOR:
    case NAMESPACE_LABEL:
        break;
    }
    UNREACHABLE();
}

const char *print_signature(Printer *printer, SigItems items)
{
    Texts texts = print_items(printer, items);
    PUSH_TEXT(printer, &texts, "");
    return texts_join(printer, texts, "\n");
}
