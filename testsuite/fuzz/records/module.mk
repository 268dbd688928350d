# The analyzer's readers under libFuzzer, ASan and UBSan, in a build folder of their own.
RECORD_READERS ?= log profile clang gcc org
FUZZ_SECONDS ?= 600

$(BUILD)/tests/fuzz-records: $(call objects,testsuite/fuzz/records/main.c) $(ANALYZER_LIBRARY) \
    $(ANALYZER_SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(ANALYZER_LIBS) -o $@

.PHONY: fuzz-records
fuzz: fuzz-records
fuzz-records: FUZZER := $(BUILD)/fuzz/records/tests/fuzz-records
fuzz-records:
	$(MAKE) $(FUZZER) BUILD=$(BUILD)/fuzz/records CC=clang \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS) -Wno-missing-field-initializers'
	for reader in $(RECORD_READERS); do \
	    testsuite/fuzz/records/run.sh $(FUZZER) $(BUILD)/fuzz/records $(FUZZ_SECONDS) $$reader || exit; done
