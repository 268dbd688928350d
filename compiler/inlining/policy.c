#include "compiler/inlining/policy.h"

#include "compiler/cps/fact.h"
#include "compiler/decisions/replay.h"
#include "compiler/inlining/copy.h"
#include "compiler/inlining/cost.h"
#include "compiler/inlining/trial.h"
#include "compiler/inlining/version.h"

enum {
    /* Attributes and replay files outrank the policy's limits, but not these. */
    FORCED_DEPTH = 128,
    FORCED_GROWTH = 8000,
    /* Of all the functors that one application leads to. */
    MAX_FUNCTOR_GROWTH = 20000,
    /* A function that makes many calls has a budget to match. */
    GROWTH_PER_CALL = 20,
    CREDIT_PER_LOOP = 2,
    MAX_LOOPS = 2,
    MAX_CREDITED_RECURSION = 400,
    /* A copy of code that does not repeat saves only a few calls each time that it runs. */
    STRAIGHT_LINE_PENALTY = 16,
};

#define AS_FLAG(field, flag, classic, o2, o3) .field = flag,
#define AS_FIELD(field, flag, classic, o2, o3) const char *field;
static const struct {
    POLICY_PARAMETERS(AS_FIELD)
} flags = { POLICY_PARAMETERS(AS_FLAG) };
#undef AS_FLAG
#undef AS_FIELD

typedef struct {
    Inliner *inliner;
    Unit *unit;
    const Policy *policy;
    const Call *call;
    CallAttributes requests;
    Code *callee;
    Verdict *verdict;
    CallEvidence *evidence;
} Case;

/* These return true, so that a rule can end with `return refuse(...)`. */
static bool conclude(Case *c, Outcome outcome, Reason reason)
{
    c->verdict->decision.outcome = outcome;
    c->verdict->decision.reason = reason;
    return true;
}

static bool refuse(Case *c, Reason reason)
{
    return conclude(c, OUTCOME_NOT_INLINED, reason);
}

/* A chain of wrappers can fold to nothing and so stay small, while each link copies the identities
 * of all the others. */
static bool accept(Case *c, Reason reason)
{
    if (c->callee->summary.depth >= FORCED_DEPTH || c->evidence->depth >= FORCED_DEPTH)
        return refuse(c, REASON_TOO_DEEP);
    if (c->callee->attributes.is_functor && c->evidence->depth > 0 &&
        c->inliner->functor_growth > MAX_FUNCTOR_GROWTH)
        return refuse(c, REASON_GROWTH_LIMIT);
    return conclude(c, OUTCOME_INLINED, reason);
}

/* Holds a number against a limit, and keeps both as the evidence. */
static bool within(Case *c, double measured, double limit, const char *flag)
{
    c->evidence->measured = measured;
    c->evidence->threshold = limit;
    c->evidence->threshold_flag = flag;
    return measured <= limit;
}

#define WITHIN(c, measured, field) within(c, measured, (c)->policy->field, flags.field)

/* The part of the caller's growth, with this callee, that its own calls do not excuse. */
static double growth_with(const Case *c, double size)
{
    const Definition *caller = c->inliner->builder->code->definition;
    uint32_t calls = caller != NULL ? caller->site_counts[SITE_CALL] : 0;
    return (double)c->inliner->growth + size - (double)GROWTH_PER_CALL * calls;
}

static bool has_body(const Case *c)
{
    return code_body(c->unit, c->callee) != NULL;
}

static bool is_being_simplified(const Case *c)
{
    return c->inliner->pass == PASS_SIMPLIFY && c->callee->state != CODE_DONE;
}

static bool force(Case *c, Reason reason, uint32_t unroll)
{
    if (!has_body(c))
        return refuse(c, REASON_RECURSIVE);
    double copies = copy_multiplicity(code_body(c->unit, c->callee), unroll);
    if (growth_with(c, copies * c->callee->summary.size) > FORCED_GROWTH + c->policy->max_growth)
        return refuse(c, REASON_GROWTH_LIMIT);
    c->verdict->unroll = unroll;
    return accept(c, reason);
}

static bool obey_attributes(Case *c)
{
    const FunctionAttributes *declared = &c->callee->attributes;
    if (declared->is_probe_handler)
        return refuse(c, REASON_PROBE_HANDLER);
    switch (c->requests.inlined) {
    case INLINED_NEVER:
        return refuse(c, REASON_NEVER_INLINED_ATTRIBUTE);
    case INLINED_UNROLL:
        return c->requests.unroll == 0 ? refuse(c, REASON_UNROLL_LIMIT)
                                       : force(c, REASON_UNROLLED, c->requests.unroll);
    case INLINED_HINT:
        if (is_being_simplified(c))
            break;
        return force(c, REASON_INLINED_ATTRIBUTE, 1);
    case INLINED_ALWAYS:
        return force(c, REASON_INLINED_ATTRIBUTE, 1);
    case INLINED_DEFAULT:
        break;
    }
    if (declared->inline_ == INLINE_NEVER)
        return refuse(c, REASON_NEVER_ATTRIBUTE);
    if (declared->is_cold)
        return refuse(c, REASON_COLD);
    if (is_being_simplified(c))
        return refuse(c, REASON_RECURSIVE);
    if (declared->unroll > 0)
        return force(c, REASON_UNROLLED, declared->unroll);
    return declared->inline_ == INLINE_ALWAYS && force(c, REASON_ALWAYS_ATTRIBUTE, 1);
}

static bool decide_classic(Case *c)
{
    const Summary *summary = &c->callee->summary;
    /* It recurs through a closure, and this pass has no depth limit to stop it. */
    if (inliner_is_within(c->inliner, c->callee))
        return refuse(c, REASON_RECURSIVE);
    if (summary->has_closures)
        return refuse(c, REASON_CLASSIC_HAS_CLOSURES);
    if (!WITHIN(c, summary->size, classic_function_size))
        return refuse(c, REASON_CLASSIC_TOO_LARGE);
    return has_body(c) ? accept(c, REASON_CLASSIC_SMALL) : refuse(c, REASON_OPAQUE);
}

static bool passes_visitor(const Case *c)
{
    uint64_t called = c->callee->summary.called_params;
    for (uint32_t i = 0; i < c->call->arg_count && i < 64; i++)
        if ((called >> i & 1) && version_is_visitor(c->unit, fact_of(c->unit, c->call->args[i])))
            return true;
    return false;
}

/* How many times the call is taken to run. A call that came with an inlined body was refused
 * there already: unless an argument has become known, trying harder here only starts a cascade. */
static double weight_of(const Case *c)
{
    /* Every call that a visitor's member makes would become direct, and be inlined in turn. */
    if (passes_visitor(c))
        return 0;
    const Inliner *inliner = c->inliner;
    const Code *caller = inliner->builder->code;
    uint32_t own_depth = caller->via != NULL ? caller->via->depth + 1 : 0;
    const uint32_t *removed = c->evidence->removed;
    if (c->evidence->depth > own_depth && removed[SAVING_ALLOCATIONS] +
                                                  removed[SAVING_INDIRECT_CALLS] +
                                                  removed[SAVING_POLY_COMPARES] ==
                                              0)
        return 1;
    uint32_t loops = inliner->loop_depth < MAX_LOOPS ? inliner->loop_depth : MAX_LOOPS;
    /* Each call of a large recursive function runs only a small part of it. */
    bool recurs = caller->summary.is_recursive && caller->summary.size <= MAX_CREDITED_RECURSION;
    return 1 + CREDIT_PER_LOOP * loops + recurs;
}

static bool speculate(Case *c)
{
    CallEvidence *evidence = c->evidence;
    trial_run(c->inliner, c->call, c->callee, evidence);
    evidence->weight = weight_of(c);
    evidence->benefit = evidence->weight * cost_benefit(c->policy, evidence->removed);
    return WITHIN(c, evidence->size_after - evidence->benefit, threshold)
               ? accept(c, REASON_BENEFICIAL)
               : refuse(c, REASON_NOT_BENEFICIAL);
}

/* A functor in a functor is inlined when that one is; a copy before then would serve nobody. */
static bool waits_for_caller(const Case *c)
{
    return c->callee->attributes.is_functor && c->inliner->builder->code->attributes.is_functor;
}

/* The slow path of a small function, which would stop that one from being inlined. */
static bool is_slow_path(const Case *c)
{
    const Builder *builder = c->inliner->builder;
    const Code *caller = builder->code;
    return caller->role != ROLE_INITIALISER && caller->use_count != 1 && !c->call->is_tail &&
           caller->summary.size <= c->policy->small_function_size &&
           builder->current->idom != NULL && c->inliner->loop_depth == 0;
}

static bool runs_once(const Case *c)
{
    return c->inliner->builder->code->role == ROLE_INITIALISER && c->inliner->loop_depth == 0;
}

static bool decide_simplify(Case *c)
{
    const Inliner *inliner = c->inliner;
    const Code *callee = c->callee;
    uint32_t size = callee->summary.size;
    /* Code that runs once costs nothing to copy, and its closures become static. */
    if (callee->attributes.is_functor && runs_once(c) && c->evidence->depth < FORCED_DEPTH &&
        has_body(c))
        return accept(c, REASON_FUNCTOR);
    if (waits_for_caller(c) && !WITHIN(c, size + callee->summary.nested_size, small_function_size))
        return refuse(c, REASON_TOO_LARGE);
    bool is_small = size <= c->policy->small_function_size;
    uint32_t depth = c->evidence->depth + 1;
    if (!WITHIN(c, is_small ? (depth + 1) / 2 : depth, max_depth))
        return refuse(c, REASON_TOO_DEEP);
    if (!WITHIN(c, growth_with(c, size), max_growth))
        return refuse(c, REASON_GROWTH_LIMIT);
    c->evidence->threshold_flag = NULL;
    if (inliner->in_cold_code || callee->summary.never_returns)
        return refuse(c, REASON_COLD);
    if (is_small && WITHIN(c, size, small_function_size))
        return has_body(c) ? accept(c, REASON_SMALL) : refuse(c, REASON_OPAQUE);
    if (inliner->in_trial)
        return refuse(c, REASON_NOT_BENEFICIAL);
    /* The original disappears, so the program does not grow. */
    if (callee->use_count == 1 && !callee->was_inlined && !callee->is_imported &&
        !is_slow_path(c) && WITHIN(c, size / 2.0, large_function_size))
        return accept(c, REASON_SOLE_CALLER);
    if (runs_once(c) && c->evidence->depth == 0 && has_body(c) &&
        WITHIN(c, (double)size / INITIALISER_ALLOWANCE, small_function_size))
        return accept(c, REASON_INITIALISER);
    if (callee->attributes.inline_ != INLINE_AVAILABLE && !WITHIN(c, size, large_function_size))
        return refuse(c, REASON_TOO_LARGE);
    return has_body(c) ? speculate(c) : refuse(c, REASON_OPAQUE);
}

static void decide_inlining(Case *c)
{
    if (c->callee->summary.is_specialised)
        refuse(c, REASON_RECURSIVE);
    else if (obey_attributes(c))
        return;
    else if (c->callee->summary.is_recursive)
        refuse(c, REASON_RECURSIVE);
    else if (c->inliner->pass == PASS_SIMPLIFY)
        decide_simplify(c);
    else
        decide_classic(c);
}

static bool asks_specialisation(const Case *c)
{
    if (c->requests.specialised != REQUEST_DEFAULT)
        return c->requests.specialised == REQUEST_ALWAYS;
    return c->callee->attributes.specialise == REQUEST_ALWAYS;
}

static bool forbids_specialisation(const Case *c)
{
    const FunctionAttributes *declared = &c->callee->attributes;
    if (c->requests.specialised != REQUEST_DEFAULT)
        return c->requests.specialised == REQUEST_NEVER;
    if (declared->specialise != REQUEST_DEFAULT)
        return declared->specialise == REQUEST_NEVER;
    return declared->inline_ == INLINE_NEVER || declared->is_cold || declared->is_probe_handler ||
           c->requests.inlined == INLINED_NEVER || c->inliner->in_cold_code || waits_for_caller(c);
}

/* Leaves the verdict alone unless the call goes to a specialised copy. */
static void decide_specialisation(Case *c, bool is_forced)
{
    Code *callee = c->callee;
    bool is_asked = asks_specialisation(c);
    Reason reason = is_forced  ? REASON_FORCED
                    : is_asked ? REASON_SPECIALISE_ATTRIBUTE
                               : REASON_KNOWN_ARGUMENT;
    if (callee->summary.is_specialised)
        conclude(c, OUTCOME_SPECIALISED, reason);
    bool is_classic = c->inliner->pass != PASS_SIMPLIFY;
    if (c->inliner->in_trial || (is_classic && !is_asked))
        return;
    uint32_t earner = 0;
    const Fact **assumed = version_assumptions(c->unit, callee, c->call->args, is_asked, &earner);
    if (assumed == NULL)
        return;
    if (is_classic) {
        refuse(c, REASON_CLASSIC_NO_COPIES);
        return;
    }
    /* The recursive calls within a copy go to that copy, whatever the limits. */
    const Code *existing = version_for_arguments(c->inliner->builder, callee, assumed, NULL);
    if (existing == NULL || existing->state != CODE_SIMPLIFYING) {
        if (c->evidence->depth >= FORCED_DEPTH || (!is_forced && forbids_specialisation(c)))
            return;
        if (existing == NULL && !version_may_be_made(c->inliner->builder->code)) {
            refuse(c, REASON_GROWTH_LIMIT);
            return;
        }
        CallEvidence before = *c->evidence;
        const Summary *summary = &callee->summary;
        uint32_t size = summary->size + summary->nested_size;
        if (!summary->has_loop && !summary->has_closures)
            size *= STRAIGHT_LINE_PENALTY;
        uint32_t depth = c->evidence->depth / 2;
        if (!is_forced && !is_asked &&
            !(WITHIN(c, depth, max_depth) && WITHIN(c, size, max_specialised_size))) {
            if (c->verdict->decision.reason == REASON_RECURSIVE)
                refuse(c, c->evidence->threshold_flag == flags.max_depth ? REASON_TOO_DEEP
                                                                         : REASON_TOO_LARGE);
            else
                *c->evidence = before;
            return;
        }
    }
    c->verdict->assumed = assumed;
    c->evidence->earned_by = code_body(c->unit, callee)->params[earner]->name;
    conclude(c, OUTCOME_SPECIALISED, reason);
}

static bool obey_replay(Case *c)
{
    Outcome outcome;
    const Replay *replay = c->unit->replay;
    if (replay == NULL || !replay_lookup(replay, c->call->origin, c->inliner->pass, &outcome))
        return false;
    if (outcome == OUTCOME_INLINED) {
        bool peels = c->requests.inlined != INLINED_DEFAULT ||
                     c->callee->attributes.inline_ == INLINE_ALWAYS;
        uint32_t unroll = c->requests.inlined == INLINED_UNROLL ? c->requests.unroll : peels;
        return !c->callee->attributes.is_probe_handler && force(c, REASON_FORCED, unroll);
    }
    refuse(c, REASON_FORCED);
    if (outcome == OUTCOME_SPECIALISED)
        decide_specialisation(c, true);
    return true;
}

void policy_decide(Inliner *inliner, const Call *call, Code *callee, Verdict *verdict)
{
    Unit *unit = inliner->builder->unit;
    const Options *options = unit->compiler->options;
    Case c = {
        .inliner = inliner,
        .unit = unit,
        .policy = &options->policy,
        .call = call,
        .requests = call->attributes != NULL ? *call->attributes : (CallAttributes){ 0 },
        .callee = callee,
        .verdict = verdict,
        .evidence = &verdict->decision.call,
    };
    c.evidence->size = callee->summary.size;
    if (obey_replay(&c))
        return;
    if (options->level == LEVEL_O0) {
        refuse(&c, REASON_DISABLED);
        return;
    }
    decide_inlining(&c);
    if (verdict->decision.outcome == OUTCOME_NOT_INLINED)
        decide_specialisation(&c, false);
}

Reason policy_unknown_callee(const Builder *builder, const Atom *closure)
{
    if (closure->form != ATOM_VAR)
        return REASON_UNKNOWN_CALLEE;
    const Let *def = closure->def;
    if (def == NULL) {
        for (uint32_t i = 0; i < builder->body->param_count; i++)
            if (builder->body->params[i] == closure)
                return REASON_UNKNOWN_PARAMETER;
        return REASON_UNKNOWN_JOIN;
    }
    if (def->op == OP_CAPTURED)
        return REASON_UNKNOWN_CAPTURED;
    if (let_is_call(def) || def->op == OP_C_CALL)
        return REASON_UNKNOWN_RESULT;
    if (def->op != OP_FIELD && def->op != OP_MUTABLE_FIELD && def->op != OP_ARRAY_GET)
        return REASON_UNKNOWN_CALLEE;
    const Atom *block = def->args[0];
    while (atom_def(block, OP_FIELD))
        block = block->def->args[0];
    bool is_opaque = block->form == ATOM_STATIC && block->data->kind == STATIC_FOREIGN;
    return is_opaque ? REASON_OPAQUE : REASON_UNKNOWN_FIELD;
}
