FUZZ_SECONDS ?= 600
FRONT_END_FUZZ_FLAGS := -O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link \
    -Wno-missing-field-initializers

$(BUILD)/tests/fuzz-front-end: $(call objects,testsuite/fuzz/front_end/target.c) $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ -ljansson -lm -o $@

.PHONY: fuzz-front-end
fuzz-front-end: toolchain
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FRONT_END_FUZZ_FLAGS)' \
	    $(BUILD)/fuzz/tests/fuzz-front-end
	testsuite/fuzz/front_end/run.sh $(BUILD)/fuzz/tests/fuzz-front-end $(BUILD)/lib/inlay \
	    $(BUILD)/fuzz/front-end $(FUZZ_SECONDS)
