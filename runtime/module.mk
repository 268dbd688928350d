RUNTIME_LIBRARY := $(BUILD)/lib/inlay/libinlayrt.a
RUNTIME_OBJECTS := $(call objects,$(call sources,runtime)) $(BUILD)/obj/runtime/amd64.o
RUNTIME_HEADERS := $(patsubst runtime/%,$(BUILD)/lib/inlay/%,$(wildcard runtime/caml/*.h))

# Users' programs link these objects, whatever CFLAGS the tools are built with. Values are read
# under several types, and only generated code calls most functions.
RUNTIME_CFLAGS ?= -O2
$(RUNTIME_OBJECTS): override CFLAGS := $(RUNTIME_CFLAGS) -fno-pie -fno-strict-aliasing \
    -fno-stack-protector -fno-math-errno -Wno-missing-prototypes

# As OCaml numbers them: 41301 for 4.13.1.
STDLIB_SOURCE ?= /usr/lib/ocaml
LIBRARY_VERSION = $(shell awk -F'[".+~]' '/^let ocaml_version/ { print $$2 * 10000 + $$3 * 100 + $$4 }' \
    '$(STDLIB_SOURCE)/sys.ml')
VERSION_HEADER := $(BUILD)/lib/inlay/caml/version.h
$(BUILD)/obj/runtime/version.o: $(VERSION_HEADER)
$(BUILD)/obj/runtime/version.o: INCLUDES += -DOCAML_VERSION=$(LIBRARY_VERSION)
# Stubs include <caml/...>, and clang 14 knows _Float16 only on processors that compute with it.
LINT_INCLUDES += -DOCAML_VERSION=0 -DCAML_NAME_SPACE -Iruntime -mavx512fp16
$(RUNTIME_OBJECTS): INCLUDES += -DCAML_NAME_SPACE

$(VERSION_HEADER):
	@mkdir -p $(@D)
	version=$(LIBRARY_VERSION); printf '#define OCAML_VERSION%s\n' " $$version" \
	    "_MAJOR $$((version / 10000))" "_MINOR $$((version / 100 % 100))" \
	    "_PATCHLEVEL $$((version % 100))" > $@

$(BUILD)/obj/runtime/amd64.o: runtime/amd64.S runtime/abi.h
	@mkdir -p $(@D)
	$(CC) $(INCLUDES) -c $< -o $@

$(RUNTIME_LIBRARY): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) qcsD $@ $^

$(BUILD)/lib/inlay/caml/%.h: runtime/caml/%.h
	install -D -m 644 $< $@

all: $(RUNTIME_LIBRARY) $(RUNTIME_HEADERS)
