#include "report/html/html.h"

#include "report/entry_text.h"
#include "report/graph.h"
#include "report/html/parts.h"
#include "report/markup.h"

#include <string.h>

/* The assembler copies in files of assets/, joined into one string. */
#define ASSET(file) ".incbin \"report/html/assets/" file "\"\n"
#define EMBED(name, assets) \
    __asm__(".pushsection .rodata\n" #name ":\n" assets ".byte 0\n.popsection"); \
    extern const char name[]

EMBED(html_page, ASSET("page.html"));
EMBED(html_style, ASSET("frame.css") ASSET("summary.css") ASSET("sites.css") ASSET("code.css")
                      ASSET("pictures.css"));
EMBED(html_scripts,
      ASSET("data.js") ASSET("sites.js") ASSET("source.js") ASSET("plot.js") ASSET("router.js"));

static void add_title(Buffer *out, Survey *survey)
{
    markup_format(out, "%s", survey_title(survey));
}

static void add_style(Buffer *out, Survey *survey)
{
    (void)survey;
    buffer_add_text(out, html_style);
}

static void add_scripts(Buffer *out, Survey *survey)
{
    (void)survey;
    buffer_add_text(out, html_scripts);
}

static void add_graph(Buffer *out, Survey *survey)
{
    Subgraph part = graph_focus(call_graph_new(survey), (Focus){ .depth = DEFAULT_DEPTH });
    /* Inside HTML, SVG does without its prologue. */
    const char *picture = strstr(graph_render(&part, "svg", true).data, "<svg");
    CHECK(picture != NULL);
    buffer_add_text(out, picture);
}

static const struct {
    const char *mark;
    void (*fill)(Buffer *out, Survey *survey);
} slots[] = {
    { "{{title}}", add_title },     { "{{style}}", add_style }, { "{{summary}}", html_summary },
    { "{{graph}}", add_graph },     { "{{ir}}", html_ir },      { "{{data}}", html_data },
    { "{{scripts}}", add_scripts },
};

Bytes html_report(Survey *survey)
{
    survey_load(survey);
    Buffer out = { 0 };
    const char *rest = html_page;
    for (const char *mark; (mark = strstr(rest, "{{")) != NULL;) {
        buffer_add(&out, rest, (size_t)(mark - rest));
        size_t slot = 0;
        while (strncmp(mark, slots[slot].mark, strlen(slots[slot].mark)) != 0) {
            slot++;
            CHECK(slot < COUNT_OF(slots));
        }
        slots[slot].fill(&out, survey);
        rest = mark + strlen(slots[slot].mark);
    }
    buffer_add_text(&out, rest);
    size_t length = out.length;
    return (Bytes){ analyzer_keep(survey->build->analyzer, &out), length };
}
