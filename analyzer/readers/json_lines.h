/* A cursor over a file of JSON Lines, with typed access to the current record. A line that
 * does not parse, or a field of the wrong type, fails as damage at that file and line. */
#ifndef INLAY_JSON_LINES_H
#define INLAY_JSON_LINES_H
#include "analyzer/model.h"
#include "analyzer/readers/json_value.h"

typedef struct {
    Analyzer *analyzer;
    const char *path;
    Bytes rest;
    Bytes line;
    uint32_t line_number;
    const Value *record;
    ArenaMark mark, record_mark;
} JsonLines;

/* The file stays in the analyzer's scratch arena until lines_close. */
JsonLines lines_open(Analyzer *analyzer, const char *path);
void lines_close(JsonLines *lines);

/* Moves to the next line without parsing it. False at the end. */
bool lines_next(JsonLines *lines);
/* Every record begins with its type, so this needs no parsing either. */
bool lines_type_is(const JsonLines *lines, const char *type);
/* Valid until the next call. */
const Value *lines_parse(JsonLines *lines);

_Noreturn void lines_fail(JsonLines *lines, const char *problem);
/* Fails on a `format` field that is newer than `known`. */
void lines_check_format(JsonLines *lines, uint32_t known);

/* These take a value, which is NULL for a field that is missing. */
const Value *lines_field(const JsonLines *lines, const char *key);
const Symbol *lines_symbol(JsonLines *lines, const Value *value);
const Symbol *lines_optional_symbol(JsonLines *lines, const Value *value);
Names lines_names(JsonLines *lines, const Value *value);
/* A copy in the analyzer's arena. */
Bytes lines_text(JsonLines *lines, const Value *value);
uint64_t lines_hash(JsonLines *lines, const Value *value);
/* 0 if missing. */
uint32_t lines_count(JsonLines *lines, const Value *value);
Figure lines_figure(JsonLines *lines, const Value *value);

#endif
