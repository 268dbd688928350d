# docs/fuzzing.md describes these targets.
.PHONY: fuzz fuzz-programs fuzz-planted fuzzers fuzz-front-end fuzz-records
fuzz: fuzz-programs fuzz-planted fuzz-front-end fuzz-records

# Generated programs, against ocamlopt.
FIRST_PROGRAM ?= 0
PROGRAMS ?= 20100

FUZZ_PROGRAMS := $(BUILD)/tests/fuzz-programs
$(FUZZ_PROGRAMS): $(call objects,$(call sources,testsuite/fuzz/programs)) $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -ljansson -o $@
test: $(FUZZ_PROGRAMS)

fuzz-programs: toolchain $(FUZZ_PROGRAMS)
	@mkdir -p $(BUILD)/fuzz/programs
	cd $(BUILD)/fuzz/programs && $(abspath $(FUZZ_PROGRAMS) $(INLAYC) testsuite/fuzz/programs/prelude.ml) \
	    $(FIRST_PROGRAM) $(PROGRAMS)

fuzz-planted: toolchain $(FUZZ_PROGRAMS)
	testsuite/fuzz/programs/planted.sh $(BUILD)

# The parsers, under libFuzzer, ASan and UBSan, from a build folder of their own.
FUZZ_SECONDS ?= 600
RECORD_READERS ?= log profile clang gcc org
INSTRUMENTED := $(BUILD)/fuzz/instrumented
LIBFUZZER_CC ?= clang

$(BUILD)/tests/fuzz-front-end: $(call objects,testsuite/fuzz/front_end/target.c) $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ -ljansson -lm -o $@

$(BUILD)/tests/fuzz-records: $(call objects,testsuite/fuzz/records/main.c) $(ANALYZER_LIBRARY) \
    $(ANALYZER_SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(ANALYZER_LIBS) -o $@

fuzzers:
	$(MAKE) $(INSTRUMENTED)/tests/fuzz-front-end $(INSTRUMENTED)/tests/fuzz-records \
	    BUILD=$(INSTRUMENTED) CC='$(LIBFUZZER_CC)' \
	    CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link -Wno-missing-field-initializers'

fuzz-front-end: toolchain fuzzers
	testsuite/fuzz/front_end/run.sh $(INSTRUMENTED)/tests/fuzz-front-end $(BUILD)/lib/inlay \
	    $(BUILD)/fuzz/front-end $(FUZZ_SECONDS)

fuzz-records: fuzzers
	for reader in $(RECORD_READERS); do \
	    testsuite/fuzz/records/run.sh $(INSTRUMENTED)/tests/fuzz-records $(BUILD)/fuzz/records \
	        $(FUZZ_SECONDS) $$reader || exit; done
