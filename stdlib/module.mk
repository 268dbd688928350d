# The standard library is compiled from the sources of an installed OCaml: 4.13, 4.14 or 5.x.
STDLIB_FLAGS ?= -O3 -g
STDLIB := $(BUILD)/lib/inlay/stdlib.cmxa

# Rewritten only when it changes, so that choosing another library or other flags rebuilds.
STDLIB_CHOICE := $(BUILD)/stdlib.choice
$(STDLIB_CHOICE): always
	@mkdir -p $(@D)
	@echo "$(STDLIB_SOURCE) $(STDLIB_FLAGS)" | cmp -s - $@ || echo "$(STDLIB_SOURCE) $(STDLIB_FLAGS)" > $@
$(VERSION_HEADER): $(STDLIB_CHOICE)

$(STDLIB): $(INLAYC) stdlib/build.sh $(STDLIB_CHOICE)
	stdlib/build.sh '$(STDLIB_SOURCE)' $(BUILD)/stdlib $(INLAYC) $(STDLIB_FLAGS)

# All that compiling and linking a program needs.
.PHONY: toolchain
toolchain: $(STDLIB) $(RUNTIME_LIBRARY) $(RUNTIME_HEADERS)
all: toolchain
