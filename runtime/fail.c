/* Raising from C, and errors that end the program. */
#include <errno.h>
#include <stdio.h>

#include "runtime/frames.h"
#include "runtime/gc/heap.h"

extern value caml_bound_exception[];

void caml_fatal_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("Fatal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void caml_raise(value exception)
{
    if (caml_state.trap == NULL)
        caml_fatal_error("exception raised outside OCaml code");
    if (caml_state.backtrace_active)
        caml_record_backtrace_from(exception, (char *)caml_state.stack_top, false);
    unwind_local_roots();
    caml_raise_from_c(exception);
}

value caml_raise_if_exception(value result)
{
    if (Is_exception_result(result))
        caml_raise(Extract_exception(result));
    return result;
}

/* Unlike an exception that passes through C, a new one starts a new backtrace. */
void caml_raise_constant(value constructor)
{
    caml_forget_backtrace();
    caml_raise(constructor);
}

void caml_raise_with_arg(value constructor, value argument)
{
    caml_raise(ALLOC_FILLED(0, constructor, argument));
}

void caml_raise_with_args(value constructor, int count, value arguments[])
{
    CAMLparam1(constructor);
    value exception = alloc_keeping(1 + (size_t)count, 0, arguments, (size_t)count);
    Field(exception, 0) = constructor;
    memcpy(&Field(exception, 1), arguments, Bsize_wsize((size_t)count));
    caml_raise(exception);
}

void caml_raise_with_string(value constructor, const char *message)
{
    CAMLparam1(constructor);
    value text = caml_alloc_sprintf("%s", message);
    caml_raise_with_arg(constructor, text);
}

void caml_failwith(const char *message)
{
    caml_raise_with_string((value)caml_exn_Failure, message);
}

void caml_failwith_value(value message)
{
    caml_raise_with_arg((value)caml_exn_Failure, message);
}

void caml_invalid_argument(const char *message)
{
    caml_raise_with_string((value)caml_exn_Invalid_argument, message);
}

void caml_invalid_argument_value(value message)
{
    caml_raise_with_arg((value)caml_exn_Invalid_argument, message);
}

void caml_raise_sys_error(value message)
{
    caml_raise_with_arg((value)caml_exn_Sys_error, message);
}

void caml_raise_errno(const char *subject)
{
    const char *reason = strerror(errno);
    caml_raise_sys_error(subject == NULL ? caml_copy_string(reason)
                                         : caml_alloc_sprintf("%s: %s", subject, reason));
}

void caml_sys_error(value subject)
{
    caml_raise_errno(subject == NO_ARG ? NULL : String_val(subject));
}

#define DEFINE_RAISE(function, exception) \
    void function(void) \
    { \
        caml_raise_constant((value)(exception)); \
    }

DEFINE_RAISE(caml_raise_out_of_memory, caml_exn_Out_of_memory)
DEFINE_RAISE(caml_raise_stack_overflow, caml_exn_Stack_overflow)
DEFINE_RAISE(caml_raise_end_of_file, caml_exn_End_of_file)
DEFINE_RAISE(caml_raise_zero_divide, caml_exn_Division_by_zero)
DEFINE_RAISE(caml_raise_not_found, caml_exn_Not_found)
DEFINE_RAISE(caml_raise_sys_blocked_io, caml_exn_Sys_blocked_io)
DEFINE_RAISE(caml_array_bound_error, caml_bound_exception)
