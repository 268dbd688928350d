FUZZ_PROGRAMS := $(BUILD)/tests/fuzz-programs
$(FUZZ_PROGRAMS): $(call objects,$(call sources,testsuite/fuzz/programs)) $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -ljansson -o $@
test: $(FUZZ_PROGRAMS)
