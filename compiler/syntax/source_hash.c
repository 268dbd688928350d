#include "compiler/syntax/source_hash.h"

#include "compiler/support/hash.h"
#include "compiler/support/map.h"
#include "compiler/syntax/walk.h"

enum { USE_OWN_LOCAL = 1, USE_OUTER_LOCAL, USE_ITSELF, USE_OUTSIDE };

/* A definition that the walk is inside. */
typedef struct Frame {
    struct Frame *outer;
    /* Most of the source counts for every hash, so only names and literals are kept apart. */
    uint64_t outline, literals, names;
    uint32_t local_count;
    Map first_uses; /* numbers the outside names and the outer locals */
} Frame;

typedef struct {
    AstVisitor visitor;
    Arena *arena;
    Frame *frame;
} Hasher;

static void add_word(AstVisitor *visitor, uint64_t word)
{
    Frame *frame = ((Hasher *)visitor)->frame;
    frame->outline = hash_combine(frame->outline, word);
}

static void add_literal(AstVisitor *visitor, uint64_t value)
{
    Frame *frame = ((Hasher *)visitor)->frame;
    frame->literals = hash_combine(frame->literals, value);
}

static uint64_t hash_path(const AstPath *path)
{
    uint64_t hash = 0;
    for (; path != NULL; path = path->prefix)
        hash = hash_combine(hash, path->name == NULL ? 0 : path->name->hash);
    return hash;
}

static uint64_t first_use(Hasher *hasher, uint64_t key)
{
    Map *uses = &hasher->frame->first_uses;
    void **number = map_slot(hasher->arena, uses, key | 1);
    if (*number == NULL)
        *number = (void *)(uintptr_t)uses->count;
    return (uintptr_t)*number;
}

/* An outer local is known by its order of first use, which survives edits of the function
 * that binds it. */
static void add_use(AstVisitor *visitor, AstNamespace space, const AstPath *path, AstBinder *binder)
{
    Hasher *hasher = (Hasher *)visitor;
    Frame *frame = hasher->frame;
    if (space != AST_NAMESPACE_VALUE) {
        add_word(visitor, hash_path(path));
    } else if (binder != NULL && binder->is_open) {
        add_word(visitor, USE_ITSELF);
    } else if (binder != NULL && binder->is_local && binder->owner == frame) {
        add_word(visitor, (uint64_t)binder->number << 8 | USE_OWN_LOCAL);
    } else if (binder != NULL && binder->is_local) {
        add_word(visitor, first_use(hasher, MAP_KEY(binder)) << 8 | USE_OUTER_LOCAL);
    } else {
        uint64_t name = hash_path(path);
        add_word(visitor, first_use(hasher, name) << 8 | USE_OUTSIDE);
        frame->names = hash_combine(frame->names, name);
    }
}

static void bind_local(AstVisitor *visitor, AstBinder *binder)
{
    Frame *frame = ((Hasher *)visitor)->frame;
    binder->owner = frame;
    binder->number = frame->local_count++;
}

static void begin_definition(AstVisitor *visitor)
{
    Hasher *hasher = (Hasher *)visitor;
    Frame *frame = ARENA_NEW(hasher->arena, Frame);
    frame->outer = hasher->frame;
    hasher->frame = frame;
}

static AstHash end_definition(AstVisitor *visitor, bool stands_alone)
{
    Hasher *hasher = (Hasher *)visitor;
    const Frame *frame = hasher->frame;
    hasher->frame = frame->outer;
    if (!stands_alone) {
        add_word(visitor, frame->outline);
        add_literal(visitor, frame->literals);
        hasher->frame->names = hash_combine(hasher->frame->names, frame->names);
    }
    uint64_t shape = hash_combine(frame->outline, frame->literals);
    return (AstHash){ hash_combine(shape, frame->names), shape, frame->outline };
}

void source_hash_unit(Compiler *compiler, AstUnit *unit, bool is_interface)
{
    ArenaMark mark = arena_mark(&compiler->scratch);
    Hasher hasher = { .arena = &compiler->scratch };
    hasher.visitor = (AstVisitor){ add_word,       add_use, bind_local, begin_definition,
                                   end_definition, false,   add_literal };
    ast_walk(compiler, unit, is_interface, &hasher.visitor);
    arena_rewind(&compiler->scratch, mark);
}
