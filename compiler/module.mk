COMPILER_MAIN := compiler/driver/main.c
COMPILER_OBJECTS := $(call objects,$(filter-out $(COMPILER_MAIN),$(call sources,compiler)))
COMPILER_LIBRARY := $(BUILD)/obj/libcompiler.a

$(COMPILER_LIBRARY): $(COMPILER_OBJECTS)
	@rm -f $@
	$(AR) qcsTP $@ $^

all: $(COMPILER_LIBRARY)
