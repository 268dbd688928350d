/* The layout of a .cmx, shared by its writer and its reader.
 *
 *     the offset of the index, or 0 under -opaque
 *     the link information
 *     entries
 *     the index: the units that entries may lead to, then the offset of each entry
 *
 * An entry is read when something first needs it, and begins with its kind. Entry 0 is the
 * module block. Statics, groups and codes have an identity: they stay in the file of the unit
 * that made them, and are named by that unit's place in the index, from 1, or 0 for the file's
 * own, and their number there. Everything else is copied from file to file. */
#ifndef INLAY_CMX_H
#define INLAY_CMX_H
#include "compiler/cps/link_info.h"
#include "compiler/cps/unit.h"

typedef enum {
    ENTRY_STATIC,
    ENTRY_GROUP,
    ENTRY_CODE,
    ENTRY_FACT,
    ENTRY_SHAPE,
    ENTRY_ORIGIN,
    ENTRY_DEFINITION,
} EntryKind;

/* An operand opens with one of these, or with CMX_VAR plus the number of a variable. */
enum { CMX_NOTHING, CMX_TAGGED, CMX_WORD, CMX_FLOAT, CMX_STATIC, CMX_FOREIGN, CMX_VAR };

/* The place of a let or an exit, in the low bits of its origin's number. */
enum { CMX_NOWHERE, CMX_SAME_LOC, CMX_SITE_LOC, CMX_OWN_LOC, CMX_LOC_FORMS };

/* A variable's kind shares a byte with these. */
enum { CMX_KINDS = 4, CMX_IS_CELL = 4, CMX_HAS_NAME = 8, CMX_HAS_SHAPE = 16, CMX_HAS_FACT = 32 };

/* A let's store kind shares a byte with these. */
enum {
    CMX_STORES = 4,
    CMX_IS_MUTABLE = 4,
    CMX_HAS_REGION = 8,
    CMX_IS_DEMOTED = 16,
    CMX_HAS_IMM = 32
};

#define CMX_CODE_FIELDS(X) \
    X(role) \
    X(index) \
    X(param_count) \
    X(attributes.inline_) \
    X(attributes.unroll) \
    X(attributes.specialise) \
    X(attributes.loop) \
    X(attributes.is_cold) \
    X(attributes.is_stub) \
    X(attributes.is_functor) \
    X(attributes.is_probe_handler) \
    X(summary.size) \
    X(summary.nested_size) \
    X(summary.depth) \
    X(summary.is_recursive) \
    X(summary.has_closures) \
    X(summary.has_loop) \
    X(summary.is_specialised) \
    X(summary.uses_closure) \
    X(summary.retains_closure) \
    X(summary.allocates_in_caller_region) \
    X(summary.never_returns) \
    X(summary.invariant_params) \
    X(summary.called_params) \
    X(summary.called_slots) \
    X(summary.tested_params) \
    X(summary.retained_params)

/* Another unit. */
typedef struct {
    const Symbol *name; /* once it is opened, with that of its pack */
    const char *path;   /* NULL if no folder has its .cmx */
    uint64_t digest;
    WireReader offsets; /* of its entries; `file` is NULL until it is opened */
    uint32_t entry_count;
    void **entries;        /* those read so far */
    Dependencies mentions; /* every unit that its entries may lead to, directly or not */
    Atom *module_block;
} CmxFile;

struct Import {
    CmxFile *file;
    uint32_t number; /* of an entry; for a body, its offset */
};

/* Where an imported static, group or code came from. */
const Import *cmx_home(const Unit *unit, const void *imported);

/* Read what the next reference names; NULL stands for none. */
typedef struct {
    Unit *unit;
    CmxFile *file;
    WireReader wire;
} CmxReader;

Atom *cmx_get_constant(CmxReader *reader, uint32_t form);
Group *cmx_get_group(CmxReader *reader);
Code *cmx_get_code(CmxReader *reader);
const Fact *cmx_get_fact(CmxReader *reader);
const Shape *cmx_get_shape(CmxReader *reader);
const Definition *cmx_get_definition(CmxReader *reader);
/* `reference` is one more than the entry's number. */
const Origin *cmx_origin(CmxReader *reader, uint64_t reference);

typedef struct {
    EntryKind kind;
    const void *subject;
} CmxEntry;

typedef struct {
    Unit *unit;
    WireWriter wire;
    VEC(CmxEntry) entries;
    Map references; /* by subject */
    Dependencies mentions;
    Map mention_places; /* by name */
} CmxWriter;

/* These write a reference, and see to it that its entry is written later. */
void cmx_put_constant(CmxWriter *writer, const Atom *constant);
void cmx_put_identity(CmxWriter *writer, EntryKind kind, const void *subject, bool is_imported);
/* A fact about something that is not emitted is written as none. */
void cmx_put_fact(CmxWriter *writer, const Fact *fact);
void cmx_put_shape(CmxWriter *writer, const Shape *shape);
/* One more than the number of the subject's entry, or 0 for NULL. */
uint32_t cmx_reference(CmxWriter *writer, EntryKind kind, const void *subject);

void cmx_put_body(CmxWriter *writer, const Body *body);

#endif
