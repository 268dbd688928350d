#include "compiler/typing/pattern_head.h"

#include "compiler/support/hash.h"

#include <inttypes.h>
#include <string.h>

TypedPattern *head_strip(TypedPattern *pattern)
{
    while (pattern != NULL && pattern->kind == TYPED_PATTERN_ALIAS)
        pattern = pattern->binding.pattern;
    bool is_wild = pattern == NULL || pattern->kind == TYPED_PATTERN_ANY ||
                   pattern->kind == TYPED_PATTERN_VARIABLE;
    return is_wild ? NULL : pattern;
}

static uint64_t constant_identity(const AstConstant *constant)
{
    if (constant->kind == AST_CONSTANT_STRING)
        return constant->string->id;
    if (constant->kind != AST_CONSTANT_FLOAT)
        return (uint64_t)constant->integer;
    uint64_t bits = 0;
    if (constant->real != 0)
        memcpy(&bits, &constant->real, sizeof bits);
    return bits;
}

static uint64_t head_identity(const TypedPattern *head)
{
    if (head->kind == TYPED_PATTERN_CONSTANT)
        return constant_identity(&head->constant);
    if (head->kind == TYPED_PATTERN_VARIANT)
        return head->variant.tag->id;
    if (head->kind != TYPED_PATTERN_CONSTRUCT)
        return 0;
    const ConstructorDesc *constructor = head->construct.constructor;
    return constructor->repr == CONSTRUCTOR_EXTENSION ? MAP_KEY(constructor->extension)
                                                      : constructor->tag;
}

uint64_t head_key(const TypedPattern *head)
{
    return hash_combine(hash_combine(head->kind, head_arity(head)), head_identity(head));
}

bool heads_are_coherent(const TypedPattern *a, const TypedPattern *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == TYPED_PATTERN_CONSTANT)
        return a->constant.kind == b->constant.kind;
    if (a->kind == TYPED_PATTERN_TUPLE || a->kind == TYPED_PATTERN_RECORD)
        return head_arity(a) == head_arity(b);
    if (a->kind != TYPED_PATTERN_CONSTRUCT)
        return true;
    const TypeDecl *first = a->construct.constructor->owner;
    const TypeDecl *second = b->construct.constructor->owner;
    if (first == NULL || second == NULL)
        return first == second;
    return first->constant_count == second->constant_count &&
           first->block_count == second->block_count;
}

uint32_t head_arity(const TypedPattern *head)
{
    switch (head->kind) {
    case TYPED_PATTERN_CONSTANT:
        return 0;
    case TYPED_PATTERN_TUPLE:
    case TYPED_PATTERN_ARRAY:
        return head->items.count;
    case TYPED_PATTERN_CONSTRUCT:
        return head->construct.arguments.count;
    case TYPED_PATTERN_VARIANT:
        return head->variant.argument != NULL;
    case TYPED_PATTERN_RECORD:
        return head->fields.items[0].label->owner->labels.count;
    case TYPED_PATTERN_LAZY:
        return 1;
    case TYPED_PATTERN_ANY:
    case TYPED_PATTERN_VARIABLE:
    case TYPED_PATTERN_ALIAS:
    case TYPED_PATTERN_OR:
        break;
    }
    UNREACHABLE();
}

static TypedPattern *record_argument(const TypedPattern *record, uint32_t position)
{
    uint32_t low = 0, high = record->fields.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const TypedPatternField *field = &record->fields.items[middle];
        if (field->label->position == position)
            return field->pattern;
        if (field->label->position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

TypedPattern *head_argument(const TypedPattern *head, uint32_t index)
{
    if (head->kind == TYPED_PATTERN_CONSTRUCT)
        return head->construct.arguments.items[index];
    if (head->kind == TYPED_PATTERN_VARIANT)
        return head->variant.argument;
    if (head->kind == TYPED_PATTERN_RECORD)
        return record_argument(head, index);
    return head->kind == TYPED_PATTERN_LAZY ? head->inner : head->items.items[index];
}

static void set_argument(Arena *arena, TypedPattern *head, uint32_t index, TypedPattern *argument)
{
    if (head->kind == TYPED_PATTERN_VARIANT) {
        head->variant.argument = argument;
    } else if (head->kind == TYPED_PATTERN_LAZY) {
        head->inner = argument;
    } else if (head->kind == TYPED_PATTERN_RECORD) {
        TypedPatternField *fields = head->fields.items =
            arena_copy(arena, head->fields.items, head->fields.count * sizeof *fields);
        while (fields->label->position != index)
            fields++;
        fields->pattern = argument;
    } else {
        TypedPatterns *items =
            head->kind == TYPED_PATTERN_CONSTRUCT ? &head->construct.arguments : &head->items;
        items->items = arena_copy(arena, items->items, items->count * sizeof *items->items);
        items->items[index] = argument;
    }
}

TypedPattern *pattern_replace(Arena *arena, TypedPattern *whole, const TypedPattern *part,
                              TypedPattern *replacement)
{
    const TypedPattern *head = head_strip(whole);
    if (head == part)
        return replacement;
    for (uint32_t i = 0; head != NULL && head->kind != TYPED_PATTERN_OR && i < head_arity(head);
         i++) {
        TypedPattern *argument = head_argument(head, i);
        TypedPattern *changed = pattern_replace(arena, argument, part, replacement);
        if (changed != argument) {
            TypedPattern *copy = arena_copy(arena, head, sizeof *head);
            set_argument(arena, copy, i, changed);
            return copy;
        }
    }
    return whole;
}

static void describe_constant(Buffer *out, const AstConstant *constant)
{
    static const char *const suffixes[] = { [AST_CONSTANT_INT] = "",
                                            [AST_CONSTANT_INT32] = "l",
                                            [AST_CONSTANT_INT64] = "L",
                                            [AST_CONSTANT_NATIVEINT] = "n" };
    if (constant->kind == AST_CONSTANT_CHAR) {
        int c = (int)constant->integer;
        buffer_format(out, c < ' ' || c > '~' || c == '\'' || c == '\\' ? "'\\%03d'" : "'%c'", c);
    } else if (constant->kind == AST_CONSTANT_STRING) {
        buffer_add_char(out, '"');
        for (uint32_t i = 0; i < constant->string->length; i++) {
            int c = (unsigned char)constant->string->text[i];
            buffer_format(out, c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\%03d" : "%c", c);
        }
        buffer_add_char(out, '"');
    } else if (constant->kind == AST_CONSTANT_FLOAT) {
        bool is_whole = constant->real > -1e15 && constant->real < 1e15 &&
                        constant->real == (double)(int64_t)constant->real;
        buffer_format(out, is_whole ? "%.0f." : "%.17g", constant->real);
    } else {
        buffer_format(out, "%" PRId64 "%s", constant->integer, suffixes[constant->kind]);
    }
}

static void describe_list(Buffer *out, const char *open, TypedPatterns items, const char *between,
                          const char *close)
{
    buffer_add_text(out, open);
    for (uint32_t i = 0; i < items.count; i++) {
        buffer_add_text(out, i > 0 ? between : "");
        pattern_describe(out, items.items[i]);
    }
    buffer_add_text(out, close);
}

static bool is_cons(const TypedPattern *head)
{
    return head != NULL && head->kind == TYPED_PATTERN_CONSTRUCT && head_arity(head) == 2 &&
           symbol_is(head->construct.constructor->name, "::");
}

/* Where an application needs parentheses. */
static void describe_argument(Buffer *out, TypedPattern *pattern)
{
    TypedPattern *head = head_strip(pattern);
    bool is_applied = head != NULL &&
                      (head->kind == TYPED_PATTERN_CONSTRUCT ||
                       head->kind == TYPED_PATTERN_VARIANT || head->kind == TYPED_PATTERN_LAZY) &&
                      head_arity(head) > 0;
    buffer_add_text(out, is_applied ? " (" : " ");
    pattern_describe(out, head);
    buffer_add_text(out, is_applied ? ")" : "");
}

static void describe_construct(Buffer *out, const TypedPattern *head)
{
    TypedPatterns arguments = head->construct.arguments;
    if (is_cons(head)) {
        bool is_nested = is_cons(head_strip(arguments.items[0]));
        describe_list(out, is_nested ? "(" : "", arguments, is_nested ? ")::" : "::", "");
        return;
    }
    buffer_add_text(out, head->construct.constructor->name->text);
    if (arguments.count == 1)
        describe_argument(out, arguments.items[0]);
    else if (arguments.count > 1)
        describe_list(out, " (", arguments, ", ", ")");
}

static void describe_record(Buffer *out, const TypedPattern *head)
{
    uint32_t shown = 0;
    for (uint32_t i = 0; i < head->fields.count; i++) {
        TypedPatternField field = head->fields.items[i];
        if (head_strip(field.pattern) == NULL)
            continue;
        buffer_format(out, "%s%s=", shown++ == 0 ? "{" : "; ", field.label->name->text);
        pattern_describe(out, field.pattern);
    }
    buffer_add_text(out, shown == 0 ? "_" : shown < head_arity(head) ? "; _ }" : "}");
}

void pattern_describe(Buffer *out, TypedPattern *pattern)
{
    TypedPattern *head = head_strip(pattern);
    switch (head == NULL ? TYPED_PATTERN_ANY : head->kind) {
    case TYPED_PATTERN_ANY:
    case TYPED_PATTERN_VARIABLE:
    case TYPED_PATTERN_ALIAS:
        buffer_add_char(out, '_');
        break;
    case TYPED_PATTERN_CONSTANT:
        describe_constant(out, &head->constant);
        break;
    case TYPED_PATTERN_TUPLE:
        describe_list(out, "(", head->items, ", ", ")");
        break;
    case TYPED_PATTERN_ARRAY:
        describe_list(out, "[| ", head->items, " ; ", " |]");
        break;
    case TYPED_PATTERN_CONSTRUCT:
        describe_construct(out, head);
        break;
    case TYPED_PATTERN_VARIANT:
        buffer_format(out, "`%s", head->variant.tag->text);
        if (head->variant.argument != NULL)
            describe_argument(out, head->variant.argument);
        break;
    case TYPED_PATTERN_RECORD:
        describe_record(out, head);
        break;
    case TYPED_PATTERN_OR:
        for (const char *before = "("; head != NULL && head->kind == TYPED_PATTERN_OR;
             before = "|") {
            buffer_add_text(out, before);
            pattern_describe(out, head->either.left);
            head = head_strip(head->either.right);
        }
        buffer_add_char(out, '|');
        pattern_describe(out, head);
        buffer_add_char(out, ')');
        break;
    case TYPED_PATTERN_LAZY:
        buffer_add_text(out, "lazy");
        describe_argument(out, head->inner);
        break;
    }
}

bool pattern_reads_state(TypedPattern *pattern)
{
    const TypedPattern *head = head_strip(pattern);
    if (head == NULL)
        return false;
    if (head->kind == TYPED_PATTERN_OR)
        return pattern_reads_state(head->either.left) || pattern_reads_state(head->either.right);
    if (head->kind == TYPED_PATTERN_RECORD) {
        for (uint32_t i = 0; i < head->fields.count; i++) {
            TypedPatternField field = head->fields.items[i];
            if ((field.label->is_mutable && field.pattern->kind != TYPED_PATTERN_ANY) ||
                pattern_reads_state(field.pattern))
                return true;
        }
        return false;
    }
    for (uint32_t i = 0; i < head_arity(head); i++)
        if (head->kind == TYPED_PATTERN_LAZY || head->kind == TYPED_PATTERN_ARRAY ||
            pattern_reads_state(head_argument(head, i)))
            return true;
    return false;
}
