#include "analyzer/cli/commands.h"

#include <locale.h>
#include <signal.h>

int main(int count, char **arguments)
{
    /* A reader that has seen enough, such as head, ends us quietly. */
    signal(SIGPIPE, SIG_DFL);
    setlocale(LC_CTYPE, "");
    return cli_run(count, arguments);
}
