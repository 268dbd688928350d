/* An exception that no handler caught. Printexc reports it if the program links that module. */
#include <stdio.h>

#include "runtime/caml/printexc.h"
#include "runtime/frames.h"

static void print_argument(FILE *out, value argument)
{
    if (Is_long(argument))
        fprintf(out, "%ld", Long_val(argument));
    else if (Tag_val(argument) == String_tag)
        fprintf(out, "\"%s\"", String_val(argument));
    else
        fputc('_', out);
}

/* These take one tuple, which is shown as several arguments. */
static bool holds_location(value constructor)
{
    return constructor == (value)caml_exn_Match_failure ||
           constructor == (value)caml_exn_Assert_failure ||
           constructor == (value)caml_exn_Undefined_recursive_module;
}

char *caml_format_exception(value exception)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out == NULL)
        caml_fatal_error("out of memory");
    bool has_arguments = Tag_val(exception) == 0;
    value constructor = has_arguments ? Field(exception, 0) : exception;
    fputs(String_val(Field(constructor, 0)), out);
    if (has_arguments) {
        size_t first = holds_location(constructor) ? 0 : 1;
        value arguments = first == 0 ? Field(exception, 1) : exception;
        for (size_t i = first; i < Wosize_val(arguments); i++) {
            fputs(i == first ? "(" : ", ", out);
            print_argument(out, Field(arguments, i));
        }
        fputc(')', out);
    }
    fclose(out);
    return text;
}

static void report(value exception)
{
    char *text = caml_format_exception(exception);
    bool has_backtrace = caml_state.backtrace_active;
    caml_state.backtrace_active = false;
    const value *at_exit = caml_named_value("Pervasives.do_at_exit");
    if (at_exit != NULL)
        caml_callback_exn(*at_exit, Val_unit);
    fprintf(stderr, "Fatal error: exception %s\n", text);
    free(text);
    if (has_backtrace)
        caml_print_backtrace();
}

void caml_fatal_uncaught_exception(value exception)
{
    const value *handler = caml_named_value("Printexc.handle_uncaught_exception");
    if (handler != NULL)
        caml_callback2_exn(*handler, exception, Val_false);
    else
        report(exception);
    caml_exit(2);
}
