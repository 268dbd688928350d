/* The Sys module, and opening files. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "runtime/gc/heap.h"

/* No file has a zero byte in its name. */
static const char *c_path(value path)
{
    if (!caml_string_is_c_safe(path)) {
        errno = ENOENT;
        caml_raise_errno(String_val(path));
    }
    return String_val(path);
}

static value check_status(int status, value path)
{
    if (status < 0)
        caml_raise_errno(String_val(path));
    return Val_unit;
}

value caml_sys_exit(value status)
{
    caml_exit(Int_val(status));
}

value caml_sys_open(value path, value flag_list, value permissions)
{
    /* The constructors of open_flag, in order. */
    static const int flags[] = { O_RDONLY, O_WRONLY, O_APPEND | O_WRONLY, O_CREAT, O_TRUNC, O_EXCL,
                                 0,        0,        O_NONBLOCK };
    int descriptor = open(c_path(path), O_CLOEXEC | caml_convert_flag_list(flag_list, flags),
                          Int_val(permissions));
    check_status(descriptor, path);
    return Val_int(descriptor);
}

value caml_sys_close(value descriptor)
{
    close(Int_val(descriptor));
    return Val_unit;
}

value caml_sys_file_exists(value path)
{
    return Val_bool(caml_string_is_c_safe(path) && access(String_val(path), F_OK) == 0);
}

static mode_t file_mode(value path)
{
    struct stat status;
    check_status(stat(c_path(path), &status), path);
    return status.st_mode;
}

value caml_sys_is_directory(value path)
{
    return Val_bool(S_ISDIR(file_mode(path)));
}

value caml_sys_is_regular_file(value path)
{
    return Val_bool(S_ISREG(file_mode(path)));
}

value caml_sys_remove(value path)
{
    return check_status(unlink(c_path(path)), path);
}

value caml_sys_rename(value from, value to)
{
    if (rename(c_path(from), c_path(to)) != 0)
        caml_raise_errno(NULL);
    return Val_unit;
}

value caml_sys_chdir(value path)
{
    return check_status(chdir(c_path(path)), path);
}

value caml_sys_mkdir(value path, value permissions)
{
    return check_status(mkdir(c_path(path), Unsigned_int_val(permissions)), path);
}

value caml_sys_rmdir(value path)
{
    return check_status(rmdir(c_path(path)), path);
}

value caml_sys_getcwd(UNUSED value unit)
{
    char path[PATH_MAX];
    if (getcwd(path, sizeof path) == NULL)
        caml_raise_errno(NULL);
    return caml_copy_string(path);
}

static int is_proper_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

value caml_sys_read_directory(value path)
{
    CAMLparam0();
    CAMLlocal1(names);
    struct dirent **entries;
    int count = scandir(c_path(path), &entries, is_proper_entry, NULL);
    check_status(count, path);
    names = caml_alloc_tuple((size_t)count);
    for (int i = 0; i < count; i++) {
        Store_field(names, i, caml_copy_string(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    CAMLreturn(names);
}

static value read_variable(char *(*look_up)(const char *), value name)
{
    const char *text = caml_string_is_c_safe(name) ? look_up(String_val(name)) : NULL;
    if (text == NULL)
        caml_raise_not_found();
    return caml_copy_string(text);
}

value caml_sys_getenv(value name)
{
    return read_variable(secure_getenv, name);
}

value caml_sys_unsafe_getenv(value name)
{
    return read_variable(getenv, name);
}

value caml_sys_system_command(value command)
{
    errno = EINVAL;
    /* NOLINTNEXTLINE(cert-env33-c): Sys.command is defined as running the shell. */
    int status = caml_string_is_c_safe(command) ? system(String_val(command)) : -1;
    check_status(status, command);
    return Val_int(WIFEXITED(status) ? WEXITSTATUS(status) : 255);
}

double caml_sys_time_unboxed(UNUSED value unit)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

value caml_sys_time(value unit)
{
    return caml_copy_double(caml_sys_time_unboxed(unit));
}

value caml_sys_time_include_children(value with_children)
{
    struct tms spent;
    times(&spent);
    clock_t ticks = Bool_val(with_children) ? spent.tms_cutime + spent.tms_cstime : 0;
    return caml_copy_double(caml_sys_time_unboxed(Val_unit) +
                            (double)ticks / (double)sysconf(_SC_CLK_TCK));
}

value caml_sys_random_seed(UNUSED value unit)
{
    unsigned char bytes[12];
    if (getentropy(bytes, sizeof bytes) != 0)
        caml_raise_errno("getentropy");
    value seed = caml_alloc_tuple(sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++)
        Field(seed, i) = Val_int(bytes[i]);
    return seed;
}

value caml_sys_argv(UNUSED value unit)
{
    static value array;
    if (array == 0) {
        array = caml_copy_string_array((const char *const *)caml_arguments);
        caml_register_global_root(&array);
    }
    return array;
}

value caml_sys_executable_name(UNUSED value unit)
{
    char path[PATH_MAX];
    return caml_copy_string(realpath("/proc/self/exe", path) != NULL ? path : caml_arguments[0]);
}

value caml_sys_get_argv(value unit)
{
    CAMLparam0();
    CAMLlocal1(name);
    name = caml_sys_executable_name(unit);
    value arguments = caml_sys_argv(unit);
    CAMLreturn(ALLOC_FILLED(0, name, arguments));
}

/* The system, the word size and whether it is big endian. */
value caml_sys_get_config(UNUSED value unit)
{
    value system_name = caml_copy_string("Unix");
    return ALLOC_FILLED(0, system_name, Val_int(64), Val_false);
}

value caml_sys_const_naked_pointers_checked(UNUSED value unit)
{
    return Val_false;
}

value caml_runtime_variant(UNUSED value unit)
{
    return caml_copy_string("");
}

value caml_runtime_parameters(UNUSED value unit)
{
    return caml_alloc_sprintf("b=%d,l=%zu,o=%zu,s=%zu", (int)caml_state.backtrace_active,
                              Wsize_bsize(caml_heap.stack.size - GUARD_BYTES),
                              caml_heap.space_overhead, Wsize_bsize(caml_heap.least_nursery_bytes));
}

static value warnings_enabled = Val_false;

value caml_ml_enable_runtime_warnings(value flag)
{
    warnings_enabled = flag;
    return Val_unit;
}

value caml_ml_runtime_warnings_enabled(UNUSED value unit)
{
    return warnings_enabled;
}
