/* The pairs of texts that views compare: a function's IR across stages and builds, and the
 * source of an edited definition. */
#ifndef INLAY_VERSIONS_H
#define INLAY_VERSIONS_H
#include "analyzer/ir_diff.h"
#include "analyzer/survey.h"

/* What a stage is held against: itself in the other build, or the stage before it. */
typedef enum { ACROSS_BUILDS, WITHIN_NEWER, WITHIN_OLDER, AXIS_COUNT } Axis;

typedef struct {
    const char *left_title, *right_title;
    Bytes left, right;
    bool is_listing; /* there is nothing to hold it against, and both sides are the same */
} Versions;

/* The stages that can be shown along `axis`: none if the builds or their records lack them. */
Stages versions_stages(const Survey *survey, Function *function, Axis axis);
/* The index of the last stage before assembly. `stages` is not empty. */
uint32_t versions_final_stage(const Stages *stages);
/* `stage` indexes the result of versions_stages. */
Versions versions_of_stage(const Survey *survey, Function *function, Axis axis, uint32_t stage);

/* What the edit did to the definition's text, with the files' line numbers. It has no hunks
 * if the cause is no edit, or the records carry no source. */
IrDiff versions_of_edit(Arena *arena, const Cause *cause);

#endif
