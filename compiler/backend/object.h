/* An object file under construction: sections of bytes, symbols and relocations. It can be
 * written as ELF, and its data as assembly text. Everything lives in the compiler's arena. */
#ifndef INLAY_OBJECT_H
#define INLAY_OBJECT_H
#include "compiler/backend/amd64/target.h"
#include "compiler/support/compiler.h"
#include "compiler/support/map.h"

/* Name, name in the file, type, flags and alignment. */
#define SECTIONS(X) \
    X(TEXT, ".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 64) \
    X(DATA, ".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 8) \
    X(CONSTANTS, ".rodata", SHT_PROGBITS, SHF_ALLOC, 16) \
    X(UNWIND, ".eh_frame", SHT_PROGBITS, SHF_ALLOC, 8) \
    X(SEMAPHORES, ".probes", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 2) \
    X(PROBE_BASE, ".stapsdt.base", SHT_PROGBITS, SHF_ALLOC, 1) \
    X(PROBE_NOTES, ".note.stapsdt", SHT_NOTE, 0, 4) \
    X(DEBUG_INFO, ".debug_info", SHT_PROGBITS, 0, 1) \
    X(DEBUG_ABBREVIATIONS, ".debug_abbrev", SHT_PROGBITS, 0, 1) \
    X(DEBUG_LINES, ".debug_line", SHT_PROGBITS, 0, 1) \
    X(STACK_NOTE, ".note.GNU-stack", SHT_PROGBITS, 0, 1)

#define AS_ENUM(id, ...) SECTION_##id,
typedef enum { SECTIONS(AS_ENUM) SECTION_COUNT } SectionId;
#undef AS_ENUM

typedef struct {
    const char *name;
    uint32_t type, flags, alignment;
} SectionInfo;

extern const SectionInfo section_info[];

#define AS_ENUM(id, ...) RELOCATION_##id,
typedef enum { RELOCATIONS(AS_ENUM) } RelocationKind;
#undef AS_ENUM

typedef struct {
    uint32_t type, bytes;
    bool is_relative;
} RelocationInfo;

extern const RelocationInfo relocation_info[];

/* An index in Object.symbols; 0 is no symbol. */
typedef uint32_t SymbolId;

typedef struct {
    uint32_t offset;
    RelocationKind kind;
    SymbolId symbol;
    int32_t addend;
} Relocation;

typedef struct {
    Arena *arena;
    VEC(uint8_t) bytes;
    VEC(Relocation) relocations; /* by increasing offset */
    VEC(SymbolId) symbols;       /* likewise */
    SymbolId start;
} Section;

typedef enum { BINDING_UNDEFINED, BINDING_LOCAL, BINDING_FUNCTION, BINDING_DATA } SymbolBinding;

typedef struct {
    const Symbol *name;
    SymbolBinding binding;
    SectionId section;
    uint32_t offset, size;
} ObjectSymbol;

typedef struct {
    Compiler *compiler;
    Section sections[SECTION_COUNT];
    VEC(ObjectSymbol) symbols;
    Map ids;
} Object;

Object *object_new(Compiler *compiler);

/* The same id for the same name; undefined at first. */
SymbolId object_symbol(Object *object, const Symbol *name);
SymbolId object_symbol_named(Object *object, const char *name);
/* Places `symbol` at the end of the section. A local one stays out of the ELF symbol table. */
void object_define(Object *object, SectionId section, SymbolId symbol, SymbolBinding binding,
                   uint32_t size);

static inline uint32_t section_size(const Section *section)
{
    return section->bytes.count;
}

/* Appends `length` zero bytes and returns them; valid until the section next grows. A zeroed
 * Section with its `arena` set is ready. */
uint8_t *section_extend(Section *section, size_t length);
void section_add(Section *section, const void *data, size_t length);
void section_add_number(Section *section, uint64_t number, size_t bytes);
/* With its NUL. */
void section_add_text(Section *section, const char *text);
/* Pads with zeros. */
void section_align(Section *section, uint32_t alignment);
/* Appends a reference, or the bare `addend` when `symbol` is 0. */
void section_add_address(Section *section, RelocationKind kind, SymbolId symbol, int64_t addend);
/* Fills the four bytes at `offset` with the number of bytes that follow them. */
void section_close_length(Section *section, uint32_t offset);

/* Whether the section belongs in the output. */
bool object_has_section(const Object *object, SectionId section);
void object_write_elf(const Object *object, Buffer *out);
/* Every section but the code. */
void object_print_data(const Object *object, Buffer *out);
/* As the assembler spells it, followed by `addend` unless that is 0. */
void object_print_symbol(const Object *object, SymbolId symbol, int64_t addend, Buffer *out);
/* The directives that open a section, and those that define a symbol. */
void object_print_section(SectionId section, Buffer *out);
void object_print_definition(const Object *object, SymbolId symbol, Buffer *out);

#endif
