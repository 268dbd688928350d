# One dependency graph: each folder's module.mk adds its objects and rules.
CFLAGS ?= -O2 -g
BUILD ?= _build
STRICT := -std=c11 -Wall -Wextra -Wswitch-enum -Wshadow -Wstrict-prototypes \
          -Wmissing-prototypes -Werror
INCLUDES := -I. -D_GNU_SOURCE
FOLDERS := compiler runtime stdlib analyzer report tui scripts testsuite

# `make -j1` overrides this.
MAKEFLAGS += -j$(shell nproc) --no-builtin-rules

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

.PHONY: all always clean deps lint format
.DELETE_ON_ERROR:
all:

# `make deps test` must install before the rest is even read, as it looks at what is installed.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
ifneq ($(shell scripts/deps.sh >&2 && echo installed),installed)
$(error The packages could not be installed)
endif
endif
deps:
	@:

-include $(FOLDERS:%=%/module.mk)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(INCLUDES) $(CPPFLAGS) $(STRICT) $(CFLAGS) -MMD -MP -c $< -o $@

C_FILES := $(sort $(shell find $(FOLDERS) -name '*.[ch]' 2>/dev/null))
SHELL_FILES := .ci/run testsuite/bench/run testsuite/demo/run testsuite/run \
               $(sort $(shell find $(FOLDERS) -name '*.sh' -o -name '*.bash' 2>/dev/null))

format:
	clang-format -i $(C_FILES)

lint: $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck --shell=bash --severity=warning --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)

$(BUILD)/lint/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- -std=c11 $(INCLUDES) $(LINT_INCLUDES)
	@touch $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
