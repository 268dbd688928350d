/* libFuzzer's way into the compiler: each input is a source file, compiled as far as it will go.
 * An error message is a fine answer; a crash, a failed check or a hang is a finding. */
#include "compiler/driver/driver.h"
#include "compiler/support/process.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = { 0 };
    MemoryFile source;
    CHECK(memory_file_open(&arena, &source));
    CHECK(file_write_descriptor(source.descriptor, data, size));
    /* INLAYC_FLAGS names the library and the output. The length picks the mode, so that mutations
     * reach each. */
    static const char *const modes[] = { "-O3", "-O3", "-Oclassic", "-inlining-report", "-i" };
    const char *arguments[] = { "-c", modes[size % COUNT_OF(modes)],     "-w",
                                "+a", size % 7 == 0 ? "-intf" : "-impl", source.path };
    int status = driver_run(COUNT_OF(arguments), (char **)arguments);
    CHECK(status == 0 || status == DRIVER_FAILURE);
    close(source.descriptor);
    arena_release(&arena);
    return 0;
}
