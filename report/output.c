#include "report/output.h"

#include "report/graph.h"
#include "report/html/html.h"
#include "report/markdown.h"
#include "report/sarif.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

typedef Bytes ReportWriter(Survey *survey);

static bool ends_with(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

static ReportWriter *report_writer(Analyzer *analyzer, const char *path)
{
    static const struct {
        const char *suffix;
        ReportWriter *write;
    } formats[] = { { ".html", html_report },
                    { ".md", markdown_report },
                    { ".sarif", sarif_report },
                    { ".sarif.json", sarif_report } };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (ends_with(path, formats[i].suffix))
            return formats[i].write;
    analyzer_fail(analyzer, "cannot tell the format of %s: a report ends in .html, .md or .sarif",
                  path);
}

static const char *graph_format(Analyzer *analyzer, const char *path)
{
    static const char *const suffixes[] = { ".dot", ".svg", ".png", ".pdf" };
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (ends_with(path, suffixes[i]))
            return suffixes[i] + 1;
    analyzer_fail(analyzer,
                  "cannot tell the format of %s: a graph ends in .dot, .svg, .png or .pdf", path);
}

static void check_folder(Analyzer *analyzer, const char *path)
{
    if (access(dirname(arena_format(&analyzer->arena, "%s", path)), W_OK) != 0)
        analyzer_fail(analyzer, "cannot write %s: %s", path, strerror(errno));
}

void output_check_report(Analyzer *analyzer, const char *path)
{
    report_writer(analyzer, path);
    check_folder(analyzer, path);
}

void output_check_graph(Analyzer *analyzer, const char *path)
{
    graph_format(analyzer, path);
    check_folder(analyzer, path);
}

static void write_whole(Analyzer *analyzer, const char *path, Bytes contents)
{
    if (!file_write(path, contents.data, contents.length))
        analyzer_fail(analyzer, "cannot write %s: %s", path, strerror(errno));
}

void output_report(Survey *survey, const char *path)
{
    Analyzer *analyzer = survey->build->analyzer;
    write_whole(analyzer, path, report_writer(analyzer, path)(survey));
}

void output_graph(const Subgraph *part, const char *path)
{
    Analyzer *analyzer = part->graph->survey->build->analyzer;
    write_whole(analyzer, path, graph_render(part, graph_format(analyzer, path), false));
}
