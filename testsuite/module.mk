# One Criterion program for each folder of testsuite/unit, linked as the code that it tests is.
$(BUILD)/tests/compiler-tests: $(call objects,$(call sources,testsuite/unit/compiler)) \
    $(COMPILER_LIBRARY)
$(BUILD)/tests/analyzer-tests: $(call objects,$(call sources,testsuite/unit/analyzer)) \
    $(ANALYZER_LIBRARY) $(ANALYZER_SUPPORT)
UNIT_TESTS := $(patsubst testsuite/unit/%/,$(BUILD)/tests/%-tests,$(dir $(wildcard testsuite/unit/*/*.c)))

$(BUILD)/tests/%-tests:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(ANALYZER_LIBS) -lcriterion -o $@

.PHONY: test sanitize
test: all $(UNIT_TESTS)
	BUILD=$(BUILD) testsuite/run $(TESTS)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize:
	$(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)'

-include $(wildcard testsuite/*/module.mk)
