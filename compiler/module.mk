COMPILER_MAIN := compiler/driver/main.c
COMPILER_OBJECTS := $(call objects,$(filter-out $(COMPILER_MAIN),$(call sources,compiler)))
COMPILER_LIBRARY := $(BUILD)/obj/libcompiler.a

$(COMPILER_LIBRARY): $(COMPILER_OBJECTS)
	@rm -f $@
	$(AR) qcsTP $@ $^

INLAYC := $(BUILD)/bin/inlayc
$(INLAYC): $(call objects,$(COMPILER_MAIN)) $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread -ljansson -lm -o $@

all: $(INLAYC)

# Artifacts and logs name the sources of the compiler that wrote them.
COMPILER_FILES := $(sort $(shell find compiler -name '*.[ch]'))
BUILD_ID_OBJECT := $(BUILD)/obj/compiler/support/build_id.o
$(BUILD_ID_OBJECT): $(COMPILER_FILES)
$(BUILD_ID_OBJECT): INCLUDES += \
    -DINLAY_BUILD_ID='"$(shell cat $(COMPILER_FILES) | sha256sum | cut -c1-16)"'
LINT_INCLUDES += -DINLAY_BUILD_ID='""'
