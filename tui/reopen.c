#include "tui/reopen.h"

static const Symbol *same_symbol(const Survey *survey, const Symbol *symbol)
{
    SymbolTable *symbols = survey->build->analyzer->symbols;
    return symbol ? symbol_intern(symbols, symbol->text, symbol->length) : NULL;
}

static const Cause *same_cause(const Survey *survey, const Cause *cause)
{
    const Symbol *name = same_symbol(survey, cause->name);
    for (uint32_t i = 0; i < survey->diff->causes.count; i++)
        if (survey->diff->causes.items[i]->name == name)
            return survey->diff->causes.items[i];
    return NULL;
}

static Function *same_function(const CallGraph *graph, const Function *function)
{
    const CallNode *node = call_graph_node_named(graph, same_symbol(graph->survey, function->name));
    return node ? node->function : NULL;
}

static const Entry *same_entry(const Survey *survey, const Entry *entry)
{
    const Symbol *caller = same_symbol(survey, entry->caller->name);
    for (uint32_t i = 0; i < survey->entries.count; i++) {
        const Entry *other = survey->entries.items[i];
        if (other->caller->name == caller && other->site->id == entry->site->id)
            return other;
    }
    return NULL;
}

bool reopen_subject(const CallGraph *graph, Subject *subject)
{
    const Survey *survey = graph->survey;
    Subject old = *subject;
    subject->cause = old.cause ? same_cause(survey, old.cause) : NULL;
    subject->function = old.function ? same_function(graph, old.function) : NULL;
    subject->entry = old.entry ? same_entry(survey, old.entry) : NULL;
    subject->loc.file = same_symbol(survey, old.loc.file);
    if (subject->entry != NULL)
        subject->function = subject->entry->caller;
    return !old.cause == !subject->cause && !old.function == !subject->function;
}

bool subjects_agree(Subject a, Subject b)
{
    return a.cause == b.cause && a.entry == b.entry && a.function == b.function;
}

void reopen_position(View *view, const View *old)
{
    view->options = old->options;
    if (view->ops->refresh != NULL)
        view->ops->refresh(view);
    if (view->ops->adopt != NULL)
        view->ops->adopt(view, old);
    view->top = old->top;
    view->left = old->left;
    view_select(view, old->cursor);
    Subject wanted = view_subject(old);
    if (view->ops->subject_at == NULL || view->row_count == 0 ||
        !reopen_subject(view->graph, &wanted) || (wanted.is_line && wanted.entry == NULL) ||
        subjects_agree(view_subject(view), wanted))
        return;
    for (uint32_t row = view->row_count; row-- > 0;)
        if (subjects_agree(view->ops->subject_at(view, row), wanted))
            view_select(view, row);
}
