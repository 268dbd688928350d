/* Sys.signal. The system's handler only takes note; OCaml's runs at the next allocation. */
#include <signal.h>

#include "runtime/gc/heap.h"

/* Sys numbers these -1, -2, and so on. */
static const int portable_signals[] = {
    SIGABRT, SIGALRM, SIGFPE,  SIGHUP,  SIGILL,  SIGINT,  SIGKILL, SIGPIPE, SIGQUIT, SIGSEGV,
    SIGTERM, SIGUSR1, SIGUSR2, SIGCHLD, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGVTALRM,
    SIGPROF, SIGBUS,  SIGPOLL, SIGSYS,  SIGTRAP, SIGURG,  SIGXCPU, SIGXFSZ,
};

#define SIGNAL_DEFAULT Val_int(0)
#define SIGNAL_IGNORE Val_int(1)

static volatile sig_atomic_t is_pending[NSIG];
/* A signal waits while its own handler runs. */
static bool is_being_handled[NSIG];
/* Signal_handle values; each is a root once it is set. */
static value behaviours[NSIG];

int caml_convert_signal_number(int number)
{
    size_t index = (size_t)(-1 - number);
    return index < LENGTH_OF(portable_signals) ? portable_signals[index] : number;
}

int caml_rev_convert_signal_number(int number)
{
    for (size_t i = 0; i < LENGTH_OF(portable_signals); i++)
        if (portable_signals[i] == number)
            return -1 - (int)i;
    return number;
}

static void run_handlers(void)
{
    for (int number = 1; number < NSIG; number++) {
        while (is_pending[number] && !is_being_handled[number]) {
            is_pending[number] = false;
            is_being_handled[number] = true;
            value portable = Val_int(caml_rev_convert_signal_number(number));
            value result = caml_callback_exn(Field(behaviours[number], 0), portable);
            is_being_handled[number] = false;
            if (Is_exception_result(result)) {
                caml_request_action(ACTION_SIGNALS, run_handlers);
                caml_raise(Extract_exception(result));
            }
        }
    }
}

static void note_signal(int number)
{
    is_pending[number] = true;
    caml_request_action(ACTION_SIGNALS, run_handlers);
}

value caml_install_signal_handler(value signal_number, value behaviour)
{
    int number = caml_convert_signal_number(Int_val(signal_number));
    if (number <= 0 || number >= NSIG)
        caml_invalid_argument("Sys.signal: unavailable signal");
    struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_ONSTACK };
    if (Is_long(behaviour))
        action.sa_handler = behaviour == SIGNAL_IGNORE ? SIG_IGN : SIG_DFL;
    struct sigaction former;
    if (sigaction(number, &action, &former) != 0)
        caml_raise_errno(NULL);

    CAMLparam0();
    CAMLlocal1(previous);
    previous = former.sa_handler == SIG_IGN ? SIGNAL_IGNORE : SIGNAL_DEFAULT;
    if (former.sa_handler == note_signal)
        previous = behaviours[number];
    if (Is_block(behaviour)) {
        behaviours[number] = behaviour;
        caml_register_global_root(&behaviours[number]);
    }
    caml_process_pending_actions();
    CAMLreturn(previous);
}
