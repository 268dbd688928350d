FUZZ_PROGRAMS := $(BUILD)/tests/fuzz-programs
$(FUZZ_PROGRAMS): $(call objects,$(call sources,testsuite/fuzz/programs)) $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -ljansson -o $@
test: $(FUZZ_PROGRAMS)

FIRST_PROGRAM ?= 0
PROGRAMS ?= 20000

.PHONY: fuzz fuzz-programs fuzz-planted
fuzz: fuzz-programs fuzz-planted

fuzz-programs: toolchain $(FUZZ_PROGRAMS)
	@mkdir -p $(BUILD)/fuzz/programs
	cd $(BUILD)/fuzz/programs && $(abspath $(FUZZ_PROGRAMS) $(INLAYC) testsuite/fuzz/programs/prelude.ml) \
	    $(FIRST_PROGRAM) $(PROGRAMS)

fuzz-planted: toolchain $(FUZZ_PROGRAMS)
	testsuite/fuzz/programs/planted.sh $(BUILD)
